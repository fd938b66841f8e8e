// The components as scene files and scripts see them, and what happens when they change.
#include "systems/physics/dynamics/mass.h"

#define OWN .flags = TD_FIELD_INTERNAL
#define SHOWN .flags = TD_FIELD_READ_ONLY
#define LENGTH .flags = TD_FIELD_POSITIVE, .minimum = 1e-4, .maximum = 1e8
#define PLACE .minimum = -1e8, .maximum = 1e8
#define AMOUNT .minimum = 0, .maximum = 1e6

bool td_physics_blame(const TdPhysics *physics, TdEntity entity, TdError *error) {
    char label[TD_ENTITY_LABEL_SIZE];
    return td_fail_within(error, "%s", td_scene_label(physics->scene, entity, label));
}

static const TdField body_fields[] = {
    TD_FIELD(TdBody, type, TD_CHOICE, .choices = TD_NAMES("dynamic", "kinematic", "static"),
             .doc = "A dynamic body is pushed about, a kinematic one keeps its velocity, a static "
                    "one stays."),
    TD_FIELD(TdBody, mass, TD_FLOAT, .initial.number = 1, .flags = TD_FIELD_POSITIVE,
             .minimum = 1e-6, .maximum = 1e12,
             .doc = "In kilograms, spread evenly through its colliders."),
    TD_FIELD(TdBody, velocity, TD_VEC3, .minimum = -TD_MOST_SPEED, .maximum = TD_MOST_SPEED,
             .doc = "Of its centre of mass, in units a second."),
    TD_FIELD(TdBody, angular_velocity, TD_VEC3, .minimum = -TD_MOST_SPIN, .maximum = TD_MOST_SPIN,
             .doc = "In radians a second, about the world's axes."),
    TD_FIELD(TdBody, linear_damping, TD_FLOAT, AMOUNT,
             .doc = "The rate at which it loses speed, a second."),
    TD_FIELD(TdBody, angular_damping, TD_FLOAT, AMOUNT,
             .doc = "The rate at which it loses spin, a second."),
    TD_FIELD(TdBody, gravity_scale, TD_FLOAT, .initial.number = 1, .minimum = -1e3, .maximum = 1e3,
             .doc = "How much of gravity it feels."),
    TD_FIELD(TdBody, inertia_scale, TD_FLOAT, .initial.number = 1, .minimum = 1e-3, .maximum = 1e6,
             .doc = "How much harder it is to turn than if it were solid: 1.67 for a hollow ball."),
    TD_FIELD(TdBody, lock_position, TD_FIXED, .element = TD_BOOL,
             .doc = "Whether it cannot move along X, Y and Z."),
    TD_FIELD(TdBody, lock_rotation, TD_FIXED, .element = TD_BOOL,
             .doc = "Whether it cannot turn about X, Y and Z."),
    TD_FIELD(TdBody, can_sleep, TD_BOOL, .initial.number = 1,
             .doc = "Whether it may fall asleep at rest."),
    TD_FIELD(TdBody, asleep, TD_BOOL, SHOWN,
             .doc = "Whether it is at rest and left out of the solver."),
    TD_FIELD(TdBody, force, TD_VEC3, OWN),
    TD_FIELD(TdBody, torque, TD_VEC3, OWN),
    TD_FIELD(TdBody, position, TD_VEC3, OWN),
    TD_FIELD(TdBody, rotation, TD_QUAT, OWN),
    TD_FIELD(TdBody, still_time, TD_FLOAT, OWN),
    TD_FIELD(TdBody, shapes_stamp, TD_UINT, OWN),
    TD_FIELD(TdBody, centre, TD_VEC3, OWN),
    TD_FIELD(TdBody, moments, TD_VEC3, OWN),
    TD_FIELD(TdBody, products, TD_VEC3, OWN),
    TD_FIELD(TdBody, outer_radius, TD_FLOAT, OWN),
};

static bool check_mesh_is_fixed(const TdPhysics *physics, TdEntity entity, TdError *error) {
    const TdBody *body = td_component(physics->bodies, entity);
    if (!body || body->type != TD_BODY_DYNAMIC)
        return true;
    for (const TdCollider *collider = td_component(physics->colliders, entity); collider;
         collider = td_component_next(physics->colliders, collider))
        if (collider->shape >= TD_SHAPE_MESH && !collider->trigger)
            return td_fail(error, TD_DYNAMIC_MESH);
    return true;
}

static bool body_added(TdGameContext *context, TdEntity entity, void *row, const TdValue *source,
                       TdError *error) {
    (void)row;
    (void)source;
    td_physics_changed(context->system, entity);
    return check_mesh_is_fixed(context->system, entity, error);
}

static bool body_changed(TdGameContext *context, TdEntity entity, void *row, const TdField *field,
                         TdError *error) {
    td_body_wake(row);
    return field->offset != offsetof(TdBody, type) || body_added(context, entity, row, NULL, error);
}

static bool body_removing(TdGameContext *context, TdEntity entity, void *row, TdError *error) {
    (void)row;
    (void)error;
    td_physics_changed(context->system, entity);
    return true;
}

static const TdField collider_fields[] = {
    TD_FIELD(TdCollider, shape, TD_CHOICE,
             .choices = TD_NAMES("box", "sphere", "capsule", "cylinder", "hull", "mesh", "chain"),
             .doc = "Capsules and cylinders stand along Y. A chain is a wall along a line in XY."),
    TD_FIELD(TdCollider, size, TD_VEC3, .initial.vector = {1, 1, 1}, LENGTH,
             .doc = "The full extents of a box. Its Z is also the depth of a chain in 3D."),
    TD_FIELD(TdCollider, radius, TD_FLOAT, .initial.number = 0.5, LENGTH,
             .doc = "Of a sphere, a capsule or a cylinder."),
    TD_FIELD(TdCollider, height, TD_FLOAT, .initial.number = 2, LENGTH,
             .doc = "Of a capsule or a cylinder, from end to end."),
    TD_FIELD(TdCollider, points, TD_ARRAY, .element = TD_VEC3, PLACE,
             .doc = "Of a hull, a mesh or a chain."),
    TD_FIELD(TdCollider, triangles, TD_ARRAY, .element = TD_UINT,
             .doc = "Of a mesh: three indices of points for each, counted from 0."),
    TD_FIELD(TdCollider, file, TD_ASSET,
             .doc = "A model or a .shape.json file that gives the points and triangles instead."),
    TD_FIELD(TdCollider, offset, TD_VEC3, PLACE, .doc = "Where it sits on its entity."),
    TD_FIELD(TdCollider, rotation, TD_QUAT, .doc = "How it is turned on its entity."),
    TD_FIELD(TdCollider, friction, TD_FLOAT, .initial.number = 0.5, AMOUNT,
             .doc = "A pair has the geometric mean of theirs."),
    TD_FIELD(TdCollider, restitution, TD_FLOAT, .maximum = 1,
             .doc = "The share of speed that a bounce gives back. A pair has the larger."),
    TD_FIELD(TdCollider, rolling_resistance, TD_FLOAT, AMOUNT,
             .doc = "The force against rolling, as a share of the load. A pair has the larger."),
    TD_FIELD(TdCollider, trigger, TD_BOOL,
             .doc = "Stops nothing, and tells of what enters and leaves it."),
    TD_FIELD(TdCollider, layer, TD_UINT, .initial.number = 1,
             .doc = "The layers that it is on, a bit for each."),
    TD_FIELD(TdCollider, mask, TD_UINT, .initial.number = UINT32_MAX,
             .doc = "The layers that it meets. Each of a pair must meet the other."),
    TD_FIELD(TdCollider, tag, TD_NAME,
             .doc = "Any name, for contacts and queries to report and to filter by."),
    TD_FIELD(TdCollider, slot, TD_UINT, OWN),
    TD_FIELD(TdCollider, form_stamp, TD_UINT, OWN),
    TD_FIELD(TdCollider, place_stamp, TD_UINT, OWN),
    TD_FIELD(TdCollider, roams, TD_BOOL, OWN),
};

static bool check_collider(const void *row, TdError *error) {
    const TdCollider *collider = row;
    if (collider->shape < TD_SHAPE_HULL || collider->file)
        return true;
    if (!collider->points.count)
        return td_fail(error, "a hull, a mesh or a chain needs \"points\" or a \"file\"");
    return collider->shape != TD_SHAPE_MESH ||
           td_soup_check(collider->points.items, collider->points.count, collider->triangles.items,
                         collider->triangles.count, error);
}

static bool collider_changed(TdGameContext *context, TdEntity entity, void *row,
                             const TdField *field, TdError *error) {
    (void)field;
    TdPhysics *physics = context->system;
    const TdCollider *collider = row;
    td_shape_changed(physics, entity, collider->slot);
    // Building it now puts an error where the points were written, and not in a later tick.
    return collider->shape < TD_SHAPE_HULL ||
           ((td_forms_find(physics, collider, error) || td_fail_within(error, "collider")) &&
            check_mesh_is_fixed(physics, entity, error));
}

static bool collider_added(TdGameContext *context, TdEntity entity, void *row,
                           const TdValue *source, TdError *error) {
    (void)source;
    TdPhysicsState *state = context->system;
    TdCollider *collider = row;
    collider->slot = state->free_slots.count ? state->free_slots.items[--state->free_slots.count]
                                             : ++state->slot_count;
    collider->form_stamp = collider->place_stamp = 0;
    collider->roams = false;
    return collider_changed(context, entity, row, NULL, error);
}

static bool collider_returned(TdGameContext *context, TdEntity entity, void *row, TdError *error) {
    return collider_added(context, entity, row, NULL, error);
}

static bool collider_removing(TdGameContext *context, TdEntity entity, void *row, TdError *error) {
    (void)entity;
    TdPhysics *physics = context->system;
    TdCollider *collider = row;
    uint32_t slot = collider->slot;
    if (!slot)
        return true;
    collider->slot = 0;
    td_shape_remove(physics, slot);
    return TD_APPEND(&physics->state.retired_slots, context->heap, slot) || td_fail_memory(error);
}

static const TdField joint_fields[] = {
    TD_FIELD(TdJoint, type, TD_CHOICE, .choices = TD_NAMES("ball", "hinge", "fixed", "distance"),
             .doc =
                 "A ball joint turns every way, a hinge about one axis, a fixed joint not at all."),
    TD_FIELD(TdJoint, other, TD_ENTITY, .doc = "What it joins this body to; none for the world."),
    TD_FIELD(TdJoint, anchor, TD_VEC3, PLACE, .doc = "Where it holds, in this entity's own space."),
    TD_FIELD(TdJoint, other_anchor, TD_VEC3, PLACE,
             .doc = "The far end of a distance joint, in the other's space or the world's."),
    TD_FIELD(TdJoint, axis, TD_VEC3, .initial.vector = {0, 0, 1}, PLACE,
             .doc = "Of a hinge, in this entity's own space."),
    TD_FIELD(TdJoint, length, TD_FLOAT, .maximum = 1e8,
             .doc = "Of a distance joint; 0 keeps the length that it starts with."),
    TD_FIELD(TdJoint, slack, TD_BOOL, .doc = "Makes a distance joint a rope, which only pulls."),
    TD_FIELD(TdJoint, spring, TD_FLOAT, .maximum = 1e3,
             .doc = "Makes a distance joint or a hinge a spring with this many swings a second."),
    TD_FIELD(TdJoint, damping, TD_FLOAT, .initial.number = 0.5, .maximum = 1e3,
             .doc = "Of the spring; at 1 it just fails to overshoot."),
    TD_FIELD(TdJoint, limited, TD_BOOL, .doc = "Keeps a hinge between `lower` and `upper`."),
    TD_FIELD(TdJoint, lower, TD_FLOAT, .initial.number = -45, .minimum = -175, .maximum = 175,
             .doc = "In degrees from where it started."),
    TD_FIELD(TdJoint, upper, TD_FLOAT, .initial.number = 45, .minimum = -175, .maximum = 175,
             .doc = "In degrees from where it started."),
    TD_FIELD(TdJoint, motor_speed, TD_FLOAT, .minimum = -1e5, .maximum = 1e5,
             .doc = "At which a hinge's motor turns this body, in degrees a second."),
    TD_FIELD(TdJoint, motor_torque, TD_FLOAT, .maximum = 1e15,
             .doc = "The most that the motor gives, in place of the spring; 0 for no motor."),
    TD_FIELD(TdJoint, collide, TD_BOOL, .doc = "Whether the two bodies still collide."),
    TD_FIELD(TdJoint, angle, TD_FLOAT, SHOWN,
             .doc = "Of a hinge, in degrees from where it started."),
    TD_FIELD(TdJoint, bound, TD_BOOL, OWN),
    TD_FIELD(TdJoint, far_anchor, TD_VEC3, OWN),
    TD_FIELD(TdJoint, rest_rotation, TD_QUAT, OWN),
    TD_FIELD(TdJoint, rest_length, TD_FLOAT, OWN),
    TD_FIELD(TdJoint, last_anchor, TD_VEC3, OWN),
    TD_FIELD(TdJoint, impulses, TD_FIXED, .element = TD_FLOAT, OWN),
    TD_FIELD(TdJoint, drive_impulse, TD_FLOAT, OWN),
    TD_FIELD(TdJoint, lower_impulse, TD_FLOAT, OWN),
    TD_FIELD(TdJoint, upper_impulse, TD_FLOAT, OWN),
};

static bool check_joint(const void *row, TdError *error) {
    const TdJoint *joint = row;
    if (squared(joint->axis) < 1e-12f)
        return td_fail(error, "axis must have a direction, and cannot be all zero");
    return joint->lower <= joint->upper || td_fail(error, "lower must not be above upper");
}

static void wake_carrier(const TdPhysics *physics, TdEntity entity) {
    TdBody *body =
        td_entity_alive(physics->context->world, entity) ? td_body_above(physics, &entity) : NULL;
    if (body)
        td_body_wake(body);
}

static bool joint_removing(TdGameContext *context, TdEntity entity, void *row, TdError *error) {
    (void)error;
    wake_carrier(context->system, entity);
    wake_carrier(context->system, ((const TdJoint *)row)->other);
    return true;
}

static bool joint_added(TdGameContext *context, TdEntity entity, void *row, const TdValue *source,
                        TdError *error) {
    (void)context;
    (void)source;
    TdJoint *joint = row;
    joint->bound = false;
    return !td_entity_equal(joint->other, entity) ||
           td_fail(error, "joint: other must be another entity");
}

static bool joint_changed(TdGameContext *context, TdEntity entity, void *row, const TdField *field,
                          TdError *error) {
    TdJoint *joint = row;
    if (field->offset < offsetof(TdJoint, motor_speed) ||
        field->offset > offsetof(TdJoint, motor_torque))
        joint->drive_impulse = joint->lower_impulse = joint->upper_impulse = 0;
    return (field->offset > offsetof(TdJoint, axis) ||
            joint_added(context, entity, row, NULL, error)) &&
           joint_removing(context, entity, row, error);
}

static const TdField character_fields[] = {
    TD_FIELD(TdCharacter, up, TD_VEC3, .initial.vector = {0, 1, 0}, PLACE,
             .doc = "Away from the ground; all zero for a game seen from above."),
    TD_FIELD(TdCharacter, max_slope, TD_FLOAT, .initial.number = 45, .maximum = 89,
             .doc = "The steepest ground that it stands on, in degrees."),
    TD_FIELD(TdCharacter, step_height, TD_FLOAT, .initial.number = 0.3, AMOUNT,
             .doc = "The highest step that it walks up or down, in metres."),
    TD_FIELD(TdCharacter, push_force, TD_FLOAT, .initial.number = 200, AMOUNT,
             .doc = "With which it shoves dynamic bodies, in newtons."),
    TD_FIELD(TdCharacter, on_ground, TD_BOOL, SHOWN,
             .doc = "Whether its last move left it standing."),
    TD_FIELD(TdCharacter, on_wall, TD_BOOL, SHOWN,
             .doc = "Whether a wall or a steep slope hindered its last move."),
    TD_FIELD(TdCharacter, on_ceiling, TD_BOOL, SHOWN,
             .doc = "Whether it hit its head in its last move."),
    TD_FIELD(TdCharacter, ground_normal, TD_VEC3, SHOWN, .doc = "Of what it stands on."),
    TD_FIELD(TdCharacter, ground, TD_ENTITY, SHOWN, .doc = "What it stands on."),
    TD_FIELD(TdCharacter, touched, TD_FIXED, .element = TD_ENTITY, OWN),
};

const TdComponentDecl td_physics_components[TD_PHYSICS_COMPONENT_COUNT] = {
    {TD_TYPE("body", TdBody, body_fields),
     "Moves the entity, with its colliders and those of its children, as one rigid thing.",
     .added = body_added, .changed = body_changed, .removing = body_removing,
     .leaving = body_removing, .returned = body_removing},
    {TD_TYPE("collider", TdCollider, collider_fields),
     "A shape that things run into. Static without a body; a list of them is a compound.",
     .repeatable = true, .check = check_collider, .added = collider_added,
     .changed = collider_changed, .removing = collider_removing, .leaving = collider_removing,
     .returned = collider_returned},
    {TD_TYPE("joint", TdJoint, joint_fields),
     "Holds this body to another, or to the world, as they stand in its first tick.",
     .repeatable = true, .check = check_joint, .added = joint_added, .changed = joint_changed,
     .removing = joint_removing},
    {TD_TYPE("character", TdCharacter, character_fields),
     "Lets entity:move_and_slide walk the entity's first solid collider through the world."},
};
