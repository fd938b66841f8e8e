// Where entities are in the world: worked out on demand for the simulation, and for all of them at
// once for drawing.
#include "systems/scene/jobs.h"
#include "systems/scene/scene_private.h"

static TdMatrix local_matrix(const TdTransform *transform) {
    return td_matrix_compose(transform->position, transform->rotation, transform->scale);
}

TdTransform *td_scene_transforms(const TdScene *scene) {
    return scene->transforms->rows;
}

void td_scene_note_move(TdScene *scene, TdEntity entity) {
    scene->moves[scene->move_count++ % TD_SCENE_MOVES_KEPT] = entity;
}

uint64_t td_scene_move_count(const TdScene *scene) {
    return scene->move_count;
}

TdEntity td_scene_moved(const TdScene *scene, uint64_t number) {
    return scene->move_count - number <= TD_SCENE_MOVES_KEPT
               ? scene->moves[number % TD_SCENE_MOVES_KEPT]
               : (TdEntity){0};
}

TdMatrix td_scene_world_matrix(const TdScene *scene, TdEntity entity) {
    const TdTransform *transforms = td_scene_transforms(scene);
    TdMatrix world = local_matrix(&transforms[entity.index]);
    while ((entity = td_scene_parent(scene, entity)).index) {
        TdMatrix above = local_matrix(&transforms[entity.index]);
        world = td_matrix_multiply(&above, &world);
    }
    return world;
}

static TdVec3 times(TdVec3 a, TdVec3 b) {
    return (TdVec3){a.x * b.x, a.y * b.y, a.z * b.z};
}

TdTransform td_scene_world_transform(const TdScene *scene, TdEntity entity) {
    const TdTransform *transforms = td_scene_transforms(scene);
    TdTransform world = transforms[entity.index];
    while ((entity = td_scene_parent(scene, entity)).index) {
        const TdTransform *above = &transforms[entity.index];
        world.position = td_vec3_add(
            above->position, td_quat_rotate(above->rotation, times(above->scale, world.position)));
        world.rotation = td_quat_multiply(above->rotation, world.rotation);
        world.scale = times(above->scale, world.scale);
    }
    return world;
}

// A parent that has been squashed flat leaves the child at its origin.
static TdVec3 to_local(const TdMatrix *parent, TdVec3 point) {
    TdVec3 offset = td_vec3_sub(point, parent->origin),
           across = td_vec3_cross(parent->y, parent->z);
    float scale = 1 / td_vec3_dot(parent->x, across);
    TdVec3 local = {td_vec3_dot(offset, across),
                    td_vec3_dot(offset, td_vec3_cross(parent->z, parent->x)),
                    td_vec3_dot(offset, td_vec3_cross(parent->x, parent->y))};
    return td_vec3_scale(local, isfinite(scale) ? scale : 0);
}

void td_scene_set_world_pose(TdScene *scene, TdEntity entity, TdVec3 position, TdQuat rotation) {
    TdEntity parent = td_scene_parent(scene, entity);
    if (parent.index) {
        TdMatrix above = td_scene_world_matrix(scene, parent);
        position = to_local(&above, position);
        rotation = td_quat_normalize(td_quat_multiply(
            td_quat_inverse(td_scene_world_transform(scene, parent).rotation), rotation));
    }
    TdTransform *transform = &td_scene_transforms(scene)[entity.index];
    transform->position = position;
    transform->rotation = rotation;
    td_scene_note_move(scene, entity);
}

// Forgetting that it was posed makes it new, and what is new has nowhere to slide from.
void td_scene_mark_jump(TdScene *scene, TdEntity entity) {
    for (TdEntity at = entity; at.index && scene->posed.count;
         at = td_scene_walk(scene, entity, at))
        if (at.index < scene->posed.count)
            scene->posed.items[at.index] = 0;
}

typedef float Lanes __attribute__((vector_size(16), aligned(4), may_alias));

#define PICK __builtin_shufflevector

static inline void transpose(Lanes *a, Lanes *b, Lanes *c, Lanes *d) {
    const Lanes ab_low = PICK(*a, *b, 0, 4, 1, 5), ab_high = PICK(*a, *b, 2, 6, 3, 7);
    const Lanes cd_low = PICK(*c, *d, 0, 4, 1, 5), cd_high = PICK(*c, *d, 2, 6, 3, 7);
    *a = PICK(ab_low, cd_low, 0, 1, 4, 5);
    *b = PICK(ab_low, cd_low, 2, 3, 6, 7);
    *c = PICK(ab_high, cd_high, 0, 1, 4, 5);
    *d = PICK(ab_high, cd_high, 2, 3, 6, 7);
}

static inline Lanes load(const TdTransform *transform, size_t offset) {
    return *(const Lanes *)((const char *)transform + offset);
}

// These move four floats in a row, of each of four entities, from or to a lane for each entity.
static inline void gather(const TdTransform *from, size_t offset, Lanes *a, Lanes *b, Lanes *c,
                          Lanes *d) {
    *a = load(&from[0], offset);
    *b = load(&from[1], offset);
    *c = load(&from[2], offset);
    *d = load(&from[3], offset);
    transpose(a, b, c, d);
}

static inline void scatter(TdMatrix *to, size_t offset, Lanes a, Lanes b, Lanes c, Lanes d) {
    transpose(&a, &b, &c, &d);
    *(Lanes *)((char *)&to[0] + offset) = a;
    *(Lanes *)((char *)&to[1] + offset) = b;
    *(Lanes *)((char *)&to[2] + offset) = c;
    *(Lanes *)((char *)&to[3] + offset) = d;
}

// td_matrix_compose for four entities at once.
static inline void compose_four(const TdTransform *from, TdMatrix *to) {
    Lanes x, y, z, w, scale_x, scale_y, scale_z;
    gather(from, offsetof(TdTransform, rotation.w), &w, &scale_x, &scale_y, &scale_z);
    gather(from, offsetof(TdTransform, rotation), &x, &y, &z, &w);
    const Lanes x2 = x + x, y2 = y + y, z2 = z + z;
    const Lanes xx = x * x2, yy = y * y2, zz = z * z2;
    const Lanes xy = x * y2, xz = x * z2, yz = y * z2;
    const Lanes wx = w * x2, wy = w * y2, wz = w * z2;
    scatter(to, offsetof(TdMatrix, x), (1 - (yy + zz)) * scale_x, (xy + wz) * scale_x,
            (xz - wy) * scale_x, (xy - wz) * scale_y);
    scatter(to, offsetof(TdMatrix, y.y), (1 - (xx + zz)) * scale_y, (yz + wx) * scale_y,
            (xz + wy) * scale_z, (yz - wx) * scale_z);
    const Lanes last = (1 - (xx + yy)) * scale_z;
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        to[i].z.z = last[i];
        to[i].origin = from[i].position;
    }
}

// The loop waits for memory, and the processor's own look-ahead stops at the end of each page.
static void compose_all(const TdTransform *from, TdMatrix *to, size_t count) {
    enum {
        AHEAD = 32
    };
    size_t i = 0;
    for (; i + 4 <= count; i += 4) {
        if (i + AHEAD + 4 <= count) {
#pragma GCC unroll 3
            for (size_t line = 0; line < 3; line++) {
                __builtin_prefetch((const char *)&from[i + AHEAD] + line * 64);
                __builtin_prefetch((const char *)&to[i + AHEAD] + line * 64, 1);
            }
        }
        compose_four(&from[i], &to[i]);
    }
    for (; i < count; i++)
        to[i] = local_matrix(&from[i]);
}

static void compose_part(void *user, size_t part) {
    const TdScene *scene = user;
    size_t first = part * TD_SCENE_ENTITIES_PER_JOB, left = scene->current.count - first;
    compose_all(td_scene_transforms(scene) + first, scene->current.items + first,
                left < TD_SCENE_ENTITIES_PER_JOB ? left : TD_SCENE_ENTITIES_PER_JOB);
}

static void place_children(TdScene *scene) {
    TdMatrix *matrices = scene->current.items;
    for (uint32_t row = 0; row < scene->links->count; row++) {
        if (((const TdLinks *)td_column_row(scene->links, row))->parent.index)
            continue;
        TdEntity root = td_entity_at(scene->world, scene->links->slots[row]);
        for (TdEntity at = root; (at = td_scene_walk(scene, root, at)).index;)
            matrices[at.index] = td_matrix_multiply(&matrices[td_scene_parent(scene, at).index],
                                                    &matrices[at.index]);
    }
}

bool td_scene_derive(TdGameContext *context, TdError *error) {
    TdScene *scene = context->system;
    uint64_t tick = td_context_tick(context);
    if (tick != scene->posed_tick || !scene->posed.count)
        scene->has_previous = scene->posed.count && tick == scene->posed_tick + 1;
    if (scene->has_previous && tick != scene->posed_tick) {
        TdMatrices older = scene->previous;
        scene->previous = scene->current;
        scene->current = older;
    }
    scene->posed_tick = tick;

    uint32_t count = scene->transforms->count;
    if (!TD_RESERVE(&scene->current, context->presentation, count) ||
        !TD_RESIZE(&scene->posed, context->presentation, count) ||
        (scene->has_previous && !TD_RESIZE(&scene->previous, context->presentation, count))) {
        scene->posed.count = 0;
        return td_fail_memory(error);
    }
    scene->current.count = count;
    td_jobs_run(context->jobs, td_scene_job_count(count), compose_part, scene);
    place_children(scene);

    const uint32_t *generations = scene->world->generations.items;
    if (memcmp(scene->posed.items, generations, count * sizeof *generations) != 0) {
        for (uint32_t i = 0; scene->has_previous && i < count; i++)
            if (scene->posed.items[i] != generations[i])
                scene->previous.items[i] = scene->current.items[i];
        memcpy(scene->posed.items, generations, count * sizeof *generations);
    }
    return true;
}

TdScenePoses td_scene_poses(const TdScene *scene) {
    return (TdScenePoses){scene->current.items,
                          scene->has_previous ? scene->previous.items : scene->current.items};
}
