// The physics system: rigid bodies, colliders, joints, queries and characters. docs/physics.md is
// its manual. Get it with td_context_system(context, "physics"), and use it on the instance's
// thread; geometry and declarations are for any thread.
//
// C code may write rows directly. After writing a collider or a body's type, call
// td_physics_changed.
#pragma once

#include "runtime/base/maths.h"
#include "runtime/game/context.h"

typedef struct TdPhysics TdPhysics;

// The `physics` extension.
typedef struct TdPhysicsSettings {
    TdVec3 gravity;
    bool sleep;
    int32_t dimensions;
    float length_scale;
    int32_t substeps;
    float bounce_threshold;
    bool debug_draw;
    bool wide_lanes;
} TdPhysicsSettings;

// Components. Each member is described where it is declared, in components.c. ------------------

typedef enum TdBodyType {
    TD_BODY_DYNAMIC,
    TD_BODY_KINEMATIC,
    TD_BODY_STATIC,
} TdBodyType;

typedef struct TdBody {
    TdBodyType type;
    float mass;
    TdVec3 velocity, angular_velocity;
    float linear_damping, angular_damping, gravity_scale, inertia_scale;
    bool lock_position[3], lock_rotation[3];
    bool can_sleep, asleep;
    TdVec3 force, torque; // gathered for the next step

    // The system's own.
    TdVec3 position; // where the last step left it
    TdQuat rotation;
    float still_time;
    uint32_t shapes_stamp; // of the colliders that the rest was measured from
    TdVec3 centre;
    TdVec3 moments, products; // of inertia, for a mass of 1
    float outer_radius;
} TdBody;

typedef enum TdColliderShape {
    TD_SHAPE_BOX,
    TD_SHAPE_SPHERE,
    TD_SHAPE_CAPSULE,
    TD_SHAPE_CYLINDER,
    TD_SHAPE_HULL,
    TD_SHAPE_MESH,
    TD_SHAPE_CHAIN,
} TdColliderShape;

typedef struct TdCollider {
    // The system's own.
    uint32_t slot;                    // its name in contacts, from 1
    uint32_t form_stamp, place_stamp; // as the last step saw it
    bool roams;                       // it has been moved

    bool trigger;
    TdColliderShape shape;
    float radius, height;
    TdVec3 size, offset;
    TdQuat rotation;
    float friction, restitution, rolling_resistance;
    uint32_t layer, mask;
    TdName tag;
    TdAssetId file;
    TD_ARRAY_OF(TdVec3) points;
    TD_ARRAY_OF(uint32_t) triangles;
} TdCollider;

typedef enum TdJointType {
    TD_JOINT_BALL,
    TD_JOINT_HINGE,
    TD_JOINT_FIXED,
    TD_JOINT_DISTANCE,
} TdJointType;

typedef struct TdJoint {
    TdJointType type;
    TdEntity other;
    TdVec3 anchor, other_anchor, axis;
    float length, spring, damping;
    float lower, upper, motor_speed, motor_torque;
    bool slack, limited, collide;
    float angle;

    // The system's own.
    bool bound; // the next three have been taken from where the bodies stood
    TdVec3 far_anchor;
    TdQuat rest_rotation;
    float rest_length;
    TdVec3 last_anchor; // on the side that cannot be pushed
    float impulses[6], drive_impulse, lower_impulse, upper_impulse;
} TdJoint;

enum {
    TD_CHARACTER_TOUCHES = 4
};

typedef struct TdCharacter {
    TdVec3 up;
    float max_slope, step_height, push_force;
    bool on_ground, on_wall, on_ceiling;
    TdVec3 ground_normal;
    TdEntity ground;
    TdEntity touched[TD_CHARACTER_TOUCHES]; // in its last move
} TdCharacter;

// The declarations, for td_world_column. They are named "body", "collider", "joint", "character".
typedef enum TdPhysicsComponent {
    TD_PHYSICS_BODY,
    TD_PHYSICS_COLLIDER,
    TD_PHYSICS_JOINT,
    TD_PHYSICS_CHARACTER,
    TD_PHYSICS_COMPONENT_COUNT,
} TdPhysicsComponent;

TD_API TdColumn *td_physics_column(const TdPhysics *physics, TdPhysicsComponent component);

// Events ---------------------------------------------------------------------------------------

typedef struct TdTouch {
    TdVec3 point;
    TdVec3 normal; // out of the other collider
    float speed;   // at which they met
    float impulse;
    float friction, restitution; // of the pair
    TdName tag, other_tag;
} TdTouch;

// The data of a "contact" event; "enter" and "exit" have `other` alone.
typedef struct TdPhysicsEvent {
    TdEntity other;
    TdTouch contact;
} TdPhysicsEvent;

typedef enum TdPhysicsEventKind {
    TD_PHYSICS_CONTACT,
    TD_PHYSICS_ENTER,
    TD_PHYSICS_EXIT,
    TD_PHYSICS_EVENT_COUNT,
} TdPhysicsEventKind;

// To compare with a TdEvent's `decl`.
TD_API const TdEventDecl *td_physics_event(TdPhysicsEventKind kind);

// Bodies ---------------------------------------------------------------------------------------

TD_API TdVec3 td_physics_gravity(const TdPhysics *physics);

typedef struct TdPush {
    TdVec3 linear, angular;
    const TdVec3 *point; // where in the world `linear` acts; NULL for the centre of mass
    bool is_impulse;     // otherwise a force and a torque, which act during the next step
} TdPush;

// Refuses an entity that has no dynamic body.
TD_API bool td_physics_push(TdPhysics *physics, TdEntity entity, const TdPush *push,
                            TdError *error);

// Says that the entity's colliders were written, so that queries see it at once.
TD_API void td_physics_changed(TdPhysics *physics, TdEntity entity);

// Queries. They change no state, and fail only on bad input or when memory runs out. -----------

// What a query is made with: a box if `size` is set, else a capsule, a sphere or a point.
typedef struct TdProbe {
    TdVec3 position;
    TdQuat rotation; // all zero for none
    TdVec3 size;
    float radius, height;
    uint32_t mask;   // 0 for every layer
    TdName tag;      // 0 for any
    TdEntity ignore; // optional
    bool triggers;   // find them too
} TdProbe;

typedef struct TdHit {
    TdEntity entity; // none when nothing was hit
    TdVec3 point, normal;
    float fraction; // of the motion
    float friction, restitution, rolling_resistance;
    TdName tag;
} TdHit;

// The first collider in the probe's way, passing over those that it starts in.
TD_API bool td_physics_cast(TdPhysics *physics, const TdProbe *probe, TdVec3 motion, TdHit *hit,
                            TdError *error);

// Each entity that the probe overlaps, by index. The list lasts until the next query.
TD_API bool td_physics_overlap(TdPhysics *physics, const TdProbe *probe, const TdEntity **entities,
                               size_t *count, TdError *error);

// Moves a character for one tick, and leaves in `velocity` what its surroundings did not stop.
TD_API bool td_physics_move_character(TdPhysics *physics, TdEntity entity, TdVec3 *velocity,
                                      TdError *error);

// Geometry that assets supply ------------------------------------------------------------------

// Points, and optionally triangles, made ready for every kind of collider that they can serve.
// It is immutable, so all instances share it.
typedef struct TdGeometry TdGeometry;

TD_API TdGeometry *td_geometry_create(const TdVec3 *points, size_t point_count,
                                      const uint32_t *indices, size_t index_count, TdError *error);
TD_API void td_geometry_destroy(TdGeometry *geometry);
TD_API size_t td_geometry_bytes(const TdGeometry *geometry);

// Lets a collider's `file` name assets of another type, such as models. Register it under the name
// of that type: td_registry_add(registry, TD_KIND_GEOMETRY_SOURCE, "model", &source, error).
#define TD_KIND_GEOMETRY_SOURCE "geometry source"

typedef struct TdGeometrySourceDecl {
    // What the asset's data holds; or NULL, with the reason.
    const TdGeometry *(*geometry)(const void *asset_data, TdError *error);
} TdGeometrySourceDecl;
