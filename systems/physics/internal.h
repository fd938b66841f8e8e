// What the files of the physics system share. All of it belongs to the instance's thread.
//
// Whatever can affect the future is in the components and in TdPhysicsState. The rest is rebuilt
// from those, and its history never shows in a result: contacts are kept in the order of their
// colliders' slots, and the trees only propose pairs, which exact bounds then accept or refuse.
#pragma once

#include "resources/assets.h"
#include "resources/data_format.h"
#include "runtime/base/map.h"
#include "systems/physics/collision/manifold.h"
#include "systems/physics/collision/sort.h"
#include "systems/physics/collision/tree.h"
#include "systems/physics/physics.h"
#include "systems/scene/bounds.h"
#include "systems/scene/scene.h"

#define TD_STEP ((float)TD_TICK_SECONDS)
#define TD_MOST_LENGTH 1e9f // of any coordinate
#define TD_WORLD_EDGE 1e8f
#define TD_MOST_SPEED 1e6f
#define TD_MOST_SPIN 2000.0f // radians a second

enum {
    TD_COLOURS = 24, // a contact that fits none has this one, and is solved alone
};

typedef struct TdPhysicsExtension {
    TdPhysicsSettings settings;
    TdNearness near;
    bool wide;
    TdHull cylinder;
} TdPhysicsExtension;

// State ----------------------------------------------------------------------------------------

typedef struct TdContactPoint {
    TdVec3 arm; // from the second body's centre
    float separation, impulse;
} TdContactPoint;

// Two colliders that touch or may within the tick. A pair with a mesh may have several.
typedef struct TdContact {
    uint32_t first, second; // slots, the lower first
    uint32_t count, colour;
    bool touching;
    TdVec3 normal;         // from the first to the second
    TdVec3 span;           // the first body's arms, less the second's
    TdVec3 friction, spin; // impulses along the surface, and against turning
    float speed, impulse;  // of approach, and over the whole tick
    TdContactPoint points[TD_MANIFOLD_POINTS];
} TdContact;

typedef struct TdOverlap {
    TdEntity first, second; // the lower index first
} TdOverlap;

typedef TD_ARRAY_OF(TdContact) TdContacts;
typedef TD_ARRAY_OF(TdOverlap) TdOverlaps;
typedef TD_ARRAY_OF(uint32_t) TdIndices;
typedef TD_ARRAY_OF(uint64_t) TdKeys;

typedef struct TdPhysicsState {
    TdContacts contacts;
    TdOverlaps overlaps;
    uint32_t slot_count;
    TdIndices free_slots;
    TdIndices retired_slots; // not free until a step has dropped their contacts
    bool own_gravity;
    TdVec3 gravity;
} TdPhysicsState;

// Derived --------------------------------------------------------------------------------------

// A hull or a mesh, shared by the instance's colliders that have the same one.
typedef struct TdForm {
    uint64_t key;
    uint32_t users, stamp;
    TdAsset *asset; // what holds it, unless the instance does
    const TdHull *hull;
    const TdSoup *mesh;
    struct TdForm *next;
} TdForm;

// A collider as it stands in the world.
typedef struct TdShape {
    TdTransform seen; // its entity's own, when it was last refreshed
    uint32_t form_stamp, place_stamp;
    bool built, stale;
    bool alone;    // its entity had no parent then, so that `seen` is all there is to compare
    bool attached; // to a body that can move
    bool mobile;   // attached, or moved by the game: which tree it is in
    bool trigger;
    bool disturbed; // the game changed or moved it since the last step
    bool unpaired;  // its leaf has changed since pairs were found

    uint32_t mover; // in this step
    uint32_t layer, mask;
    TdBounds reach; // all that it may touch in this step
    TdSolid solid;
    float friction, restitution, rolling_resistance;
    TdEntity entity; // that events and queries name
    TdName tag;

    TdTransform placed; // its entity in the world, or on its body if that can move
    TdEntity body;      // the nearest at or above its entity
    uint32_t leaf;
    TdBounds bounds;
    TdVec3 offset; // on its body, as is the next
    TdQuat rotation;
    TdVec3 body_position; // that `solid` was posed for, as is the next
    TdQuat body_rotation;
    TdVec3 core; // the centre, in the solid's own space, of a sphere that lies inside it
    float core_radius;
    TdForm *form;
} TdShape;

// A body during one step: mover 1 is the first row of the column, and mover 0 all that is static.
typedef struct TdMover {
    bool dynamic, awake;
    bool paused;      // for now it stands as if static
    bool constrained; // by a contact or a joint
    uint32_t island, colours;
    TdVec3 centre;
    TdVec3 motion;  // at its present speed, until the step has been taken
    TdVec3 blocked; // the part of that which goes into static things that it is touching
    float sweep;    // how far turning may carry its surface
    TdVec3 acceleration, inverse_mass;
    TdSymmetric inverse_inertia;
    TdVec3 farthest; // the greatest displacement during the step
    TdBody *body;
    TdEntity entity;
    uint32_t first_shape, shape_count; // in `attached`
} TdMover;

// What the solver changes. Each vector is padded to four floats, so that lanes can load it.
typedef struct TdMotion {
    _Alignas(16) TdVec3 velocity;
    _Alignas(16) TdVec3 spin;
    _Alignas(16) TdVec3 shift; // since the step began
    _Alignas(16) TdVec3 turn;
} TdMotion;

// What a substep adds to a motion, and keeps of it.
typedef struct TdDrive {
    TdVec3 velocity, spin;
    float velocity_kept, spin_kept;
} TdDrive;

// A pair to collide, and its contacts from the step before.
typedef struct TdPairing {
    uint32_t first, second, old, old_count;
} TdPairing;

// A run of pairings or of contacts.
typedef struct TdRun {
    uint32_t start, count;
} TdRun;

// A joint during one step.
typedef struct TdLink {
    TdJoint *joint;
    uint32_t first, second;               // the movers of `other`, and of the joint's own entity
    TdVec3 first_arm, second_arm, origin; // `origin` is from the first centre to the second
    TdQuat first_rotation, second_rotation;
} TdLink;

struct TdPhysics {
    TdPhysicsState state;

    TdGameContext *context;
    TdScene *scene;
    const TdPhysicsExtension *extension;
    TdColumn *bodies, *colliders, *joints, *characters;

    TD_ARRAY_OF(TdShape) shapes; // by slot
    TdTree trees[2];             // by `mobile`
    bool fresh;                  // the shapes were refreshed in this part of the tick
    uint64_t moves_seen;         // of the scene's, since then
    TdMap forms_by_key;
    TdForm *forms;
    bool has_idle_forms;

    TdKeys pairs; // of slots whose leaves overlap, in order
    TdIndices unpaired;

    // Room for one step or query, kept so that steady ticks allocate nothing.
    TD_ARRAY_OF(TdMover) movers;
    TD_ARRAY_OF(TdMotion) motions;
    TD_ARRAY_OF(TdDrive) drives;
    TdIndices attached, order;
    TD_ARRAY_OF(TdPairing) pairings;
    TD_ARRAY_OF(TdRun) runs;
    TD_ARRAY_OF(TdLink) links;
    TD_ARRAY_OF(uint8_t) batches;
    TD_ARRAY_OF(TdEntity) found;
    TdMap joined; // what joints keep from colliding, by td_joined_key
    TdContacts next_contacts;
    TdOverlaps next_overlaps;
    TdKeys keys, spare_keys;
    bool has_triggers;
};

static inline bool td_layers_meet(const TdShape *a, const TdShape *b) {
    return (a->layer & b->mask) && (b->layer & a->mask);
}

// All that is static has one mover, so there the entity tells which is meant.
static inline uint64_t td_joined_key(uint32_t a, TdEntity entity_a, uint32_t b, TdEntity entity_b) {
    a = a ? a : ~entity_a.index;
    b = b ? b : ~entity_b.index;
    return a < b ? td_key(a, b) : td_key(b, a);
}

static inline bool td_are_joined(const TdPhysics *physics, const TdShape *a, const TdShape *b) {
    return physics->joined.count &&
           td_map_find(&physics->joined, td_joined_key(a->mover, a->entity, b->mover, b->entity));
}

static inline TdVec3 td_in_plane(const TdPhysics *physics, TdVec3 a) {
    return (TdVec3){a.x, a.y, physics->extension->near.flat ? 0 : a.z};
}

// What falls off a level is stopped at the world's edge, well before its numbers become an error.
static inline bool td_leaves_the_world(TdVec3 position, TdVec3 way) {
    return !is_within(add(position, way), TD_WORLD_EDGE);
}

static inline uint32_t td_mover_of(const TdPhysics *physics, const TdBody *body) {
    return body ? (uint32_t)(body - (const TdBody *)physics->bodies->rows) + 1 : 0;
}

static inline uint64_t td_contact_key(const TdContact *contact) {
    return td_key(contact->first, contact->second);
}

static inline uint64_t td_overlap_key(const TdOverlap *overlap) {
    return td_key(overlap->first.index, overlap->second.index);
}

// The nearest body at or above an entity, which becomes that body's; or NULL and no entity.
static inline TdBody *td_body_above(const TdPhysics *physics, TdEntity *entity) {
    TdBody *body = NULL;
    while (entity->index && !(body = td_component(physics->bodies, *entity)))
        *entity = td_scene_parent(physics->scene, *entity);
    return body;
}

// The index of the nearest character at or above an entity, or 0.
static inline uint32_t td_character_above(const TdPhysics *physics, TdEntity entity) {
    while (entity.index && !td_component(physics->characters, entity))
        entity = td_scene_parent(physics->scene, entity);
    return entity.index;
}

// What a contact's arms start from: the centre of the shape's body, or for a static one the origin.
static inline TdVec3 td_shape_centre(const TdPhysics *physics, const TdShape *shape) {
    const TdBody *body = shape->attached ? td_component(physics->bodies, shape->body) : NULL;
    return body ? add(body->position, td_quat_rotate(body->rotation, body->centre)) : splat(0);
}

// components.c
extern const TdBoundsDecl td_collider_bounds;
extern const TdComponentDecl td_physics_components[TD_PHYSICS_COMPONENT_COUNT];

// Puts the entity's name before the error's message, and returns false.
bool td_physics_blame(const TdPhysics *physics, TdEntity entity, TdError *error);

// functions.c
enum {
    TD_PHYSICS_FUNCTION_COUNT = 14
};
extern const TdFunction td_physics_functions[TD_PHYSICS_FUNCTION_COUNT];

// geometry.c
extern const TdAssetTypeDecl td_shape_asset_type;
extern const TdDataFormatDecl td_shape_format;
extern const TdGeometrySourceDecl td_shape_geometry_source;

// Fills a form for a collider that is a hull, a mesh or a chain; closing it gives back what it
// took.
bool td_form_open(TdForm *form, const TdGameResource *resource, TdHeap *heap,
                  const TdCollider *collider, bool flat, TdError *error);
void td_form_close(TdForm *form, TdHeap *heap);

// The same from the geometry of a file that the caller holds, and `path` names. Do not close it.
bool td_form_borrow(TdForm *form, const TdGeometry *geometry, const char *path,
                    const TdCollider *collider, bool flat, TdError *error);

// The instance's form for such a collider. It lasts while it has users, and at least for the tick.
TdForm *td_forms_find(TdPhysics *physics, const TdCollider *collider, TdError *error);
const TdForm *td_forms_peek(const TdPhysics *physics, const TdCollider *collider); // or NULL
void td_forms_sweep(TdPhysics *physics, bool all);

// shapes.c

// An entity's place as physics sees it: in 2D, without depth or tilt.
TdTransform td_physics_transform(const TdPhysics *physics, TdEntity entity);

// The solid of a collider whose entity has that transform. `form` is NULL for the simple shapes.
TdSolid td_collider_solid(const TdPhysicsExtension *extension, const TdCollider *collider,
                          const TdForm *form, const TdTransform *transform);

// Brings every shape up to date; for a step, also notes which of them the game has disturbed.
bool td_shapes_refresh(TdPhysics *physics, bool for_step, TdError *error);

// The least that a query needs.
bool td_shapes_prepare(TdPhysics *physics, TdError *error);

// Appends to `attached` the slots of the colliders on an entity and on what hangs from it without
// a body of its own. With `refresh`, brings those up to date.
bool td_shapes_collect(TdPhysics *physics, TdEntity entity, bool refresh, TdError *error);
void td_shape_pose(TdShape *shape, TdVec3 body_position, TdQuat body_rotation);

// Makes sure that the shape's leaf holds these bounds.
bool td_shape_cover(TdPhysics *physics, uint32_t slot, TdBounds bounds, TdVec3 motion,
                    TdError *error);
void td_shape_changed(TdPhysics *physics, TdEntity entity, uint32_t slot);
void td_shape_remove(TdPhysics *physics, uint32_t slot);
void td_shapes_clear(TdPhysics *physics);

// Walks the shapes whose leaves a moving box meets, in no fixed order.
typedef struct TdShapeWalk {
    const TdPhysics *physics;
    TdSweep sweep;
    int tree;
    TdTreeWalk walk;
} TdShapeWalk;

void td_shapes_near(TdShapeWalk *walk, const TdPhysics *physics, TdBounds bounds, TdVec3 motion);
const TdShape *td_shapes_next(TdShapeWalk *walk, float limit);

// Sorts `keys`, using `spare_keys`.
bool td_physics_sort_keys(TdPhysics *physics, TdError *error);

// events.c
extern const TdEventDecl td_physics_events[TD_PHYSICS_EVENT_COUNT];
extern const TdType td_touch_type;

// Fills in what follows from the two shapes; `touch` is as `own` feels it.
TdTouch td_touch_between(const TdShape *own, const TdShape *other, TdTouch touch);

bool td_touch_raise(TdPhysics *physics, const TdShape *own, const TdShape *other, TdTouch touch,
                    TdError *error);
// The middle of the points that touch, from the second body's centre.
TdVec3 td_contact_arm(const TdContact *contact, float slop);
bool td_contact_events_raise(TdPhysics *physics, TdError *error);
bool td_trigger_events_raise(TdPhysics *physics, TdError *error);

// debug_draw.c
bool td_physics_draw(const TdGameContext *context, TdDraw *draw, TdError *error);
