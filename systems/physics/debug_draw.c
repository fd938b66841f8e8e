// Outlines of colliders, with contacts and joints. They are drawn from the components alone, so an
// instance that has never ticked shows them too, and drawing builds nothing in its heap.
#include "runtime/game/draw.h"
#include "systems/physics/dynamics/mass.h"

enum {
    CIRCLE_SIDES = 24
};

typedef struct Pen {
    const TdPhysics *physics;
    const TdDraw *draw;
    TdQuads *quads;
    TdColor color;
    float depth; // in 2D, the Z at which everything is drawn
} Pen;

static void line(const Pen *pen, TdVec3 from, TdVec3 to) {
    if (pen->physics->extension->near.flat)
        from.z = to.z = pen->depth;
    if (is_within(from, TD_MOST_LENGTH) && is_within(to, TD_MOST_LENGTH) && !is_zero(sub(from, to)))
        td_draw_line(pen->draw, pen->quads, from, to, pen->color);
}

static void half_circle(const Pen *pen, TdVec3 centre, TdVec3 start, TdVec3 bulge) {
    const float cosine = 0.96592583f, sine = 0.25881905f; // of one side's turn
    for (int i = 0; i < CIRCLE_SIDES / 2; i++) {
        TdVec3 next = add_times(times(start, cosine), bulge, sine);
        line(pen, add(centre, start), add(centre, next));
        bulge = add_times(times(bulge, cosine), start, -sine);
        start = next;
    }
}

static void draw_round(const Pen *pen, const TdSolid *solid) {
    const TdMatrix *pose = &solid->pose;
    bool flat = pen->physics->extension->near.flat;
    TdVec3 sides[] = {times(pose->x, solid->radius), times(pose->z, solid->radius)};
    for (int end = -1; end <= 1; end += 2) {
        float sign = (float)end;
        TdVec3 centre = add_times(pose->origin, pose->y, sign * solid->extent.y);
        TdVec3 other = add_times(pose->origin, pose->y, -sign * solid->extent.y);
        for (int i = 0; i < (flat ? 1 : 2); i++) {
            half_circle(pen, centre, sides[i], times(pose->y, sign * solid->radius));
            line(pen, add_times(centre, sides[i], sign), add_times(other, sides[i], sign));
        }
        if (!flat) {
            half_circle(pen, centre, sides[0], sides[1]);
            half_circle(pen, centre, sides[0], negate(sides[1]));
        }
    }
    if (flat && solid->kind == TD_SOLID_SPHERE) // a spoke shows it rolling
        line(pen, pose->origin, add(pose->origin, sides[0]));
}

static void draw_hull(const Pen *pen, const TdSolid *solid) {
    const TdHull *hull = solid->kind == TD_SOLID_BOX ? &td_unit_box : solid->hull;
    for (const TdHullEdge *edge = hull->edges; edge < hull->edges + hull->edge_count; edge++)
        if (!pen->physics->extension->near.flat || hull->vertices[edge->from].z > 0)
            line(
                pen,
                td_matrix_point(&solid->pose,
                                each_times(hull->vertices[edge->from], solid->extent)),
                td_matrix_point(&solid->pose, each_times(hull->vertices[edge->to], solid->extent)));
}

// Only where the surface bends or ends, since the seams of flat parts do not collide.
static void draw_mesh(const Pen *pen, const TdSolid *solid) {
    for (uint32_t i = 0; i < 3 * solid->mesh->triangle_count; i++) {
        const TdSoupTriangle *triangle = &solid->mesh->triangles[i / 3];
        TdVec3 from = td_soup_vertex(solid, triangle->corners[i % 3]);
        TdVec3 to = td_soup_vertex(solid, triangle->corners[(i + 1) % 3]);
        uint32_t wing = triangle->wings[i % 3], apex = triangle->corners[(i + 2) % 3];
        TdVec3 normal = unit(cross(sub(to, from), sub(td_soup_vertex(solid, apex), from)));
        if (wing == TD_NO_WING ||
            (wing > apex &&
             fabsf(dot(normal, unit(sub(td_soup_vertex(solid, wing), from)))) > 1e-4f))
            line(pen, add(solid->pose.origin, from), add(solid->pose.origin, to));
    }
}

static TdColor color_of(const TdPhysics *physics, TdEntity entity, const TdCollider *collider) {
    bool walks = td_component(physics->characters, entity);
    const TdBody *body = td_body_above(physics, &entity);
    if (collider->trigger)
        return (TdColor){1, 0.85f, 0.25f, 1};
    if (walks || (body ? body->type == TD_BODY_KINEMATIC : collider->roams))
        return (TdColor){0.4f, 0.7f, 1, 1};
    if (!body || body->type == TD_BODY_STATIC)
        return (TdColor){0.35f, 0.7f, 0.45f, 1};
    return body->asleep ? (TdColor){0.6f, 0.6f, 0.68f, 1} : (TdColor){1, 0.55f, 0.4f, 1};
}

// Where the entity is drawn, which between ticks is short of where it is.
static TdTransform drawn_transform(Pen *pen, TdEntity entity) {
    TdScenePoses poses = td_scene_poses(pen->physics->scene);
    TdVec3 origin =
        td_draw_pose(pen->draw, &poses.previous[entity.index], &poses.current[entity.index]).origin;
    TdTransform transform = td_physics_transform(pen->physics, entity);
    transform.position = td_in_plane(pen->physics, origin);
    pen->depth = origin.z;
    return transform;
}

static void draw_collider(Pen *pen, TdEntity entity, const TdCollider *collider) {
    const TdPhysics *physics = pen->physics;
    const TdForm *form = NULL;
    TdForm own;
    TdError error;
    if (collider->shape >= TD_SHAPE_HULL && !(form = td_forms_peek(physics, collider))) {
        if (!td_form_open(&own, physics->context->resource, NULL, collider,
                          physics->extension->near.flat, &error))
            return; // the simulation reports it
        form = &own;
    }
    TdTransform transform = drawn_transform(pen, entity);
    TdSolid solid = td_collider_solid(physics->extension, collider, form, &transform);
    pen->color = color_of(physics, entity, collider);
    (solid.kind <= TD_SOLID_CAPSULE ? draw_round
     : solid.kind == TD_SOLID_MESH  ? draw_mesh
                                    : draw_hull)(pen, &solid);
    if (form == &own)
        td_form_close(&own, NULL);
}

static void draw_cross(const Pen *pen, TdVec3 centre) {
    for (int axis = 0; axis < 3; axis++) {
        TdVec3 arm = times(unit_axis(axis), 3 * td_draw_pixel_size(pen->draw, centre));
        line(pen, sub(centre, arm), add(centre, arm));
    }
}

static void draw_joint(Pen *pen, TdEntity entity, const TdJoint *joint) {
    TdTransform other = {.rotation.w = 1};
    if (td_entity_alive(pen->physics->context->world, joint->other))
        other = drawn_transform(pen, joint->other);
    else if (joint->other.index)
        return;
    TdTransform own = drawn_transform(pen, entity);
    TdVec3 anchor =
        add(own.position, td_quat_rotate(own.rotation, each_times(joint->anchor, own.scale)));
    TdVec3 far_anchor =
        add(other.position,
            td_quat_rotate(other.rotation, joint->bound ? joint->far_anchor : joint->other_anchor));
    far_anchor = joint->bound || joint->type == TD_JOINT_DISTANCE ? far_anchor : anchor;
    pen->color = (TdColor){0.85f, 0.55f, 1, 1};
    line(pen, own.position, anchor);
    line(pen, anchor, far_anchor);
    draw_cross(pen, anchor);
    draw_cross(pen, far_anchor);
}

static void draw_contact(Pen *pen, const TdContact *contact) {
    const TdPhysics *physics = pen->physics;
    if (!contact->touching || contact->second >= physics->shapes.count ||
        !physics->shapes.items[contact->second].built)
        return;
    TdVec3 centre = td_shape_centre(physics, &physics->shapes.items[contact->second]);
    pen->color = (TdColor){1, 1, 1, 0.8f};
    for (uint32_t i = 0; i < contact->count; i++) {
        TdVec3 point = add(centre, contact->points[i].arm),
               arm = times(contact->normal, 3 * td_draw_pixel_size(pen->draw, point));
        line(pen, sub(point, arm), add(point, arm));
    }
}

// The items are the colliders, then the joints, then the contacts.
static void add_lines(const void *user, size_t first, size_t end, TdQuads *quads) {
    Pen pen = *(const Pen *)user;
    const TdPhysics *physics = pen.physics;
    const TdColumn *colliders = physics->colliders, *joints = physics->joints;
    const TdWorld *world = physics->context->world;
    pen.quads = quads;
    for (uint32_t item = (uint32_t)first; item < end; item++) {
        uint32_t joint = item - colliders->count;
        pen.depth = 0;
        if (item < colliders->count)
            draw_collider(&pen, td_entity_at(world, colliders->slots[item]),
                          td_column_row(colliders, item));
        else if (joint < joints->count)
            draw_joint(&pen, td_entity_at(world, joints->slots[joint]),
                       td_column_row(joints, joint));
        else
            draw_contact(&pen, &physics->state.contacts.items[joint - joints->count]);
    }
}

bool td_physics_draw(const TdGameContext *context, TdDraw *draw, TdError *error) {
    const TdPhysics *physics = context->system;
    size_t count =
        (size_t)physics->colliders->count + physics->joints->count + physics->state.contacts.count;
    return !count || !(draw->debug || physics->extension->settings.debug_draw) ||
           td_draw_quads(draw, count, add_lines, &(Pen){physics, draw}, error);
}
