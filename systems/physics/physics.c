// The system's declaration, its settings and state, and the order of a step.
#include "systems/physics/dynamics/step.h"

bool td_physics_register(TdRegistry *registry, TdError *error);

static const TdField settings_fields[] = {
    TD_FIELD(TdPhysicsSettings, gravity, TD_VEC3, .initial.vector = {0, -9.81f, 0}, .minimum = -1e6,
             .maximum = 1e6, .doc = "In units a second, each second."),
    TD_FIELD(TdPhysicsSettings, sleep, TD_BOOL, .initial.number = 1,
             .doc = "Whether bodies at rest are left out of the solver."),
    TD_FIELD(TdPhysicsSettings, dimensions, TD_INT, .initial.number = 3, .minimum = 2, .maximum = 3,
             .doc = "With 2, everything collides in the XY plane, whatever its Z."),
    TD_FIELD(TdPhysicsSettings, length_scale, TD_FLOAT, .initial.number = 1, .minimum = 1e-3,
             .maximum = 1e4,
             .doc =
                 "The units in a metre, such as the pixels of a tile. It scales the tolerances."),
    TD_FIELD(TdPhysicsSettings, substeps, TD_INT, .initial.number = 4, .minimum = 1, .maximum = 64,
             .doc = "In each tick. More make piles and joints stiffer, and take longer."),
    TD_FIELD(TdPhysicsSettings, bounce_threshold, TD_FLOAT, .initial.number = 0.5, .minimum = 0.01,
             .maximum = 1e6, .doc = "Slower impacts do not bounce. In metres a second."),
    TD_FIELD(TdPhysicsSettings, debug_draw, TD_BOOL,
             .doc = "Draws colliders, contacts and joints in every view."),
    TD_FIELD(TdPhysicsSettings, wide_lanes, TD_BOOL, .initial.number = 1,
             .doc = "Uses AVX2 where there is any. The results are the same without."),
};

static bool open_extension(void *data, const TdExtensionOpen *open, TdError *error) {
    (void)open;
    (void)error;
    TdPhysicsExtension *extension = data;
    float metre = extension->settings.length_scale;
    extension->near =
        (TdNearness){0.02f * metre, 0.002f * metre, extension->settings.dimensions == 2};
    extension->wide = extension->settings.wide_lanes && td_wide_lanes_work();
    td_hull_cylinder(&extension->cylinder);
    return true;
}

static const TdExtensionDecl physics_extension = {
    .settings = TD_TYPE("physics", TdPhysicsSettings, settings_fields),
    .doc = "Gravity, units and the solver.",
    .size = sizeof(TdPhysicsExtension),
    .open = open_extension,
};

static const TdField point_fields[] = {
    TD_FIELD(TdContactPoint, arm, TD_VEC3),
    TD_FIELD(TdContactPoint, separation, TD_FLOAT),
    TD_FIELD(TdContactPoint, impulse, TD_FLOAT),
};
static const TdType point_type = TD_TYPE("point", TdContactPoint, point_fields);

static const TdField contact_fields[] = {
    TD_FIELD(TdContact, first, TD_UINT),
    TD_FIELD(TdContact, second, TD_UINT),
    TD_FIELD(TdContact, count, TD_UINT),
    TD_FIELD(TdContact, colour, TD_UINT),
    TD_FIELD(TdContact, touching, TD_BOOL),
    TD_FIELD(TdContact, normal, TD_VEC3),
    TD_FIELD(TdContact, span, TD_VEC3),
    TD_FIELD(TdContact, friction, TD_VEC3),
    TD_FIELD(TdContact, spin, TD_VEC3),
    TD_FIELD(TdContact, speed, TD_FLOAT),
    TD_FIELD(TdContact, impulse, TD_FLOAT),
    TD_FIELD(TdContact, points, TD_FIXED, .element = TD_STRUCT, .type = &point_type),
};
static const TdType contact_type = TD_TYPE("contact", TdContact, contact_fields);

static const TdField overlap_fields[] = {
    TD_FIELD(TdOverlap, first, TD_ENTITY),
    TD_FIELD(TdOverlap, second, TD_ENTITY),
};
static const TdType overlap_type = TD_TYPE("overlap", TdOverlap, overlap_fields);

static const TdField state_fields[] = {
    TD_FIELD(TdPhysicsState, contacts, TD_ARRAY, .element = TD_STRUCT, .type = &contact_type),
    TD_FIELD(TdPhysicsState, overlaps, TD_ARRAY, .element = TD_STRUCT, .type = &overlap_type),
    TD_FIELD(TdPhysicsState, slot_count, TD_UINT),
    TD_FIELD(TdPhysicsState, free_slots, TD_ARRAY, .element = TD_UINT),
    TD_FIELD(TdPhysicsState, retired_slots, TD_ARRAY, .element = TD_UINT),
    TD_FIELD(TdPhysicsState, own_gravity, TD_BOOL),
    TD_FIELD(TdPhysicsState, gravity, TD_VEC3),
};

TdColumn *td_physics_column(const TdPhysics *physics, TdPhysicsComponent component) {
    return td_world_column(physics->context->world, &td_physics_components[component]);
}

TdVec3 td_physics_gravity(const TdPhysics *physics) {
    return physics->state.own_gravity ? physics->state.gravity
                                      : physics->extension->settings.gravity;
}

static bool init(TdGameContext *context, TdError *error) {
    (void)error;
    TdPhysics *physics = context->system;
    physics->context = context;
    physics->scene = td_context_system(context, "scene");
    physics->extension = td_context_extension(context, "physics");
    physics->bodies = td_physics_column(physics, TD_PHYSICS_BODY);
    physics->colliders = td_physics_column(physics, TD_PHYSICS_COLLIDER);
    physics->joints = td_physics_column(physics, TD_PHYSICS_JOINT);
    physics->characters = td_physics_column(physics, TD_PHYSICS_CHARACTER);
    return true;
}

static void destroy(TdGameContext *context) {
    td_forms_sweep(context->system, true);
}

static bool begin_tick(TdGameContext *context, TdError *error) {
    (void)error;
    ((TdPhysics *)context->system)->fresh = false;
    return true;
}

static bool all_paused(const TdWorld *world, const TdColumn *column) {
    for (uint32_t row = 0; row < column->count; row++)
        if (!td_entity_paused(world, column->slots[row]))
            return false;
    return true;
}

static bool move_bodies(TdPhysics *physics, TdError *error) {
    if (!td_pairs_update(physics, error) || !td_contacts_update(physics, error))
        return false;
    td_islands_find(physics);
    td_bodies_launch(physics);
    if (!td_solve(physics, error) || !td_bodies_land(physics, error) ||
        !td_contact_events_raise(physics, error))
        return false;
    td_islands_sleep(physics);
    return true;
}

static bool update(TdGameContext *context, TdError *error) {
    TdPhysics *physics = context->system;
    TdPhysicsState *state = &physics->state;
    physics->fresh = false;
    if (all_paused(context->world, physics->colliders) &&
        all_paused(context->world, physics->bodies) && !state->retired_slots.count &&
        (physics->colliders->count || !state->overlaps.count))
        return true;
    if (!td_shapes_refresh(physics, true, error) || !td_bodies_gather(physics, error) ||
        !td_joints_gather(physics, error) ||
        (td_islands_stir(physics) && !move_bodies(physics, error)) ||
        !td_trigger_events_raise(physics, error))
        return false;
    for (; state->retired_slots.count; state->retired_slots.count--)
        if (!TD_APPEND(&state->free_slots, context->heap,
                       state->retired_slots.items[state->retired_slots.count - 1]))
            return td_fail_memory(error);
    td_forms_sweep(physics, false);
    return true;
}

static bool claim_slot(uint32_t *owners, uint32_t count, uint32_t slot) {
    return slot && slot <= count && !owners[slot]++;
}

// Every slot must belong to exactly one collider or list.
static bool slots_are_sound(const TdPhysics *physics, uint32_t *owners) {
    const TdPhysicsState *state = &physics->state;
    bool sound = true;
    for (uint32_t row = 0; row < physics->colliders->count; row++)
        sound &= claim_slot(owners, state->slot_count,
                            ((const TdCollider *)physics->colliders->rows)[row].slot);
    for (uint32_t i = 0; i < state->free_slots.count; i++)
        sound &= claim_slot(owners, state->slot_count, state->free_slots.items[i]);
    for (uint32_t i = 0; i < state->retired_slots.count; i++)
        sound &= claim_slot(owners, state->slot_count, state->retired_slots.items[i]);
    return sound;
}

static bool lists_are_sound(const TdPhysicsState *state) {
    for (uint32_t i = 0; i < state->contacts.count; i++) {
        const TdContact *contact = &state->contacts.items[i];
        if (!contact->first || contact->first >= contact->second ||
            contact->second > state->slot_count || !contact->count ||
            contact->count > TD_MANIFOLD_POINTS || contact->colour > TD_COLOURS ||
            (i && td_contact_key(contact) < td_contact_key(contact - 1)))
            return false;
    }
    for (uint32_t i = 1; i < state->overlaps.count; i++)
        if (td_overlap_key(&state->overlaps.items[i]) <=
            td_overlap_key(&state->overlaps.items[i - 1]))
            return false;
    return is_within(state->gravity, 1e6f);
}

static bool restore(TdGameContext *context, TdReader *reader, TdError *error) {
    (void)reader;
    TdPhysics *physics = context->system;
    const TdPhysicsState *state = &physics->state;
    td_shapes_clear(physics);
    td_forms_sweep(physics, true);
    size_t claims =
        (size_t)physics->colliders->count + state->free_slots.count + state->retired_slots.count;
    physics->order.count = 0;
    if (claims && !TD_RESIZE(&physics->order, context->heap, claims + 1))
        return td_fail_memory(error);
    if (claims != state->slot_count ||
        (claims && !slots_are_sound(physics, physics->order.items)) || !lists_are_sound(state))
        return td_fail(error, "the state of physics is damaged");
    return true;
}

static const TdGameSystemDecl physics_system = {
    .name = "physics",
    .doc = "Rigid bodies, colliders, joints, triggers, queries and characters.",
    .version = 1,
    .needs = TD_NAMES("scene"),
    .phase = TD_PHASE_PHYSICS,
    .size = sizeof(TdPhysics),
    .state = TD_TYPE("physics", TdPhysicsState, state_fields),
    .components = TD_LIST(td_physics_components),
    .functions = TD_LIST(td_physics_functions),
    .events = TD_LIST(td_physics_events),
    .init = init,
    .begin_tick = begin_tick,
    .update = update,
    .destroy = destroy,
    .restore = restore,
    .draw = td_physics_draw,
};

bool td_physics_register(TdRegistry *registry, TdError *error) {
    const char *shape = td_shape_asset_type.name;
    return td_registry_add_extension(registry, &physics_extension, error) &&
           td_registry_add(registry, TD_KIND_ASSET_TYPE, shape, &td_shape_asset_type, error) &&
           td_registry_add(registry, TD_KIND_DATA_FORMAT, shape, &td_shape_format, error) &&
           td_registry_add(registry, TD_KIND_GEOMETRY_SOURCE, shape, &td_shape_geometry_source,
                           error) &&
           td_registry_add(registry, TD_KIND_BOUNDS, "collider", &td_collider_bounds, error) &&
           td_registry_add_system(registry, &physics_system, error);
}
