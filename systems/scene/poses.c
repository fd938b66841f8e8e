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

// td_matrix_compose with a column to a vector: the identity plus two products of the quaternion's
// parts. Each store's last lane spills onto the next column, which then overwrites it.
static void compose_all(const TdTransform *from, TdMatrix *to, size_t count) {
    for (size_t i = 0; i < count; i++) {
        Lanes q = *(const Lanes *)&from[i].rotation, twice = q + q;
        Lanes scale = *(const Lanes *)&from[i].rotation.w;
        Lanes a = PICK(twice, twice, 0, 0, 0, 0), b = PICK(twice, twice, 1, 1, 1, 1);
        Lanes c = PICK(twice, twice, 2, 2, 2, 2);
        Lanes by_x = a * (PICK(q, q, 1, 0, 3, 3) * (Lanes){1, -1, 1, 0});
        Lanes by_y = b * (PICK(q, q, 1, 0, 3, 3) * (Lanes){-1, 1, -1, 0});
        Lanes by_z = c * (PICK(q, q, 2, 3, 0, 0) * (Lanes){-1, 1, 1, 0});
        Lanes x = (Lanes){1, 0, 0, 0} + by_y + by_z;
        Lanes y = (Lanes){0, 1, 0, 0} + by_x + c * (PICK(q, q, 3, 2, 1, 1) * (Lanes){-1, -1, 1, 0});
        Lanes z = (Lanes){0, 0, 1, 0} + a * (PICK(q, q, 2, 3, 0, 0) * (Lanes){1, -1, -1, 0}) +
                  b * (PICK(q, q, 3, 2, 1, 1) * (Lanes){1, 1, -1, 0});
        TdVec3 position = from[i].position;
        *(Lanes *)&to[i].x = x * PICK(scale, scale, 1, 1, 1, 1);
        *(Lanes *)&to[i].y = y * PICK(scale, scale, 2, 2, 2, 2);
        *(Lanes *)&to[i].z = z * PICK(scale, scale, 3, 3, 3, 3);
        to[i].origin = position;
    }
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
