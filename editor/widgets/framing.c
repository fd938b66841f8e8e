// Moves a viewport's free camera to see entities.
#include "editor/widgets/viewport.h"

#include "runtime/render/mesh.h"
#include "systems/scene/scene.h"

// In the world. One that shows nothing is a point.
static TdMeshBounds room_of(TdGameInstance *instance, const TdScene *scene, TdEntity entity) {
    const TdWorld *world = td_instance_world(instance);
    if (!td_entity_alive(world, entity) || td_entity_dormant(world, entity.index))
        return TD_MESH_BOUNDS_EMPTY;
    TdEntityBounds bounds = {0};
    td_entity_bounds(instance, entity, &bounds);
    TdMatrix pose = td_scene_world_matrix(scene, entity);
    return td_mesh_bounds_moved((TdMeshBounds){bounds.low, bounds.high}, &pose);
}

// In 3D a floor may reach to the horizon and a light hang anywhere, so what is flat or has no size
// counts only if there is nothing else.
static TdMeshBounds room_of_all(TdGameInstance *instance, const TdScene *scene, bool is_3d) {
    const TdWorld *world = td_instance_world(instance);
    TdMeshBounds things = TD_MESH_BOUNDS_EMPTY, others = things;
    for (uint32_t i = 1; i < world->generations.count; i++) {
        TdMeshBounds one = room_of(instance, scene, td_entity_at(world, i));
        TdVec3 size = td_vec3_sub(one.high, one.low);
        if (!(size.x >= 0))
            continue;
        TdMeshBounds *all = is_3d && 50 * size.y <= fminf(size.x, size.z) ? &others : &things;
        *all = td_mesh_bounds_joined(*all, one);
    }
    return things.low.x <= things.high.x ? things : others;
}

// The least `height` at which the camera sees all of a box around its focus.
static float height_for(const TdFreeCamera *free, TdVec3 size, float shape) {
    if (!free->is_3d)
        return fmaxf(size.y, size.x / shape);
    TdQuat back = td_quat_inverse(td_free_camera_turn(free));
    float height = 0;
    for (int i = 0; i < 8; i++) {
        TdVec3 corner =
            td_quat_rotate(back, (TdVec3){i & 1 ? size.x : -size.x, i & 2 ? size.y : -size.y,
                                          i & 4 ? size.z : -size.z});
        height = fmaxf(height, fmaxf(fabsf(corner.y), fabsf(corner.x) / shape) +
                                   corner.z * tanf(TD_FREE_FOV * (float)TD_PI / 360));
    }
    return height;
}

void td_viewport_frame(TdViewport *viewport, TdGameInstance *instance, const TdEntity *entities,
                       size_t count) {
    TdFreeCamera *free = &viewport->free;
    TdCamera game;
    float aspect, shape = viewport->box.height > 0 ? viewport->box.width / viewport->box.height : 1;
    bool has_camera = td_viewport_game_camera(instance, (TdEntity){0}, &game, &aspect);
    if (free->height <= 0) {
        bool is_3d =
            has_camera ? game.projection == TD_PERSPECTIVE : td_instance_has_solids(instance);
        *free = (TdFreeCamera){is_3d, .yaw = 0.6f, .pitch = 0.45f};
        free->height = free->is_3d ? 10 : game.height * fmaxf(1, aspect / shape) * 1.12f;
    }
    if (!count && has_camera && game.projection == TD_ORTHOGRAPHIC) {
        free->focus = game.pose.origin;
        free->height = game.height * fmaxf(1, aspect / shape) * 1.12f;
        return;
    }
    const TdGameContext *context = td_instance_context(instance, "scene");
    if (!context)
        return;
    const TdScene *scene = context->system;
    TdMeshBounds all = count ? TD_MESH_BOUNDS_EMPTY : room_of_all(instance, scene, free->is_3d);
    for (size_t i = 0; i < count && td_entity_alive(context->world, entities[i]); i++)
        for (TdEntity at = entities[i]; at.index; at = td_scene_walk(scene, entities[i], at))
            all = td_mesh_bounds_joined(all, room_of(instance, scene, at));
    TdVec3 size = td_vec3_sub(all.high, all.low);
    if (!(size.x >= 0) || !isfinite(td_vec3_length(size)))
        return;
    free->focus = td_vec3_lerp(all.low, all.high, 0.5f);
    float height = height_for(free, size, shape);
    free->height = height > 0 ? height * (count ? 1.5f : free->is_3d ? 1.05f : 1.2f) : free->height;
}
