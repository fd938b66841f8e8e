#include "systems/follow/follow.h"

#include "systems/camera/camera.h"
#include "systems/input/input.h"
#include "systems/scene/scene.h"

typedef struct Follow {
    TdEntity target;
    TdVec3 offset;
    TdVec2 dead_zone;
    float bounds[4];
    float smoothing, shake;
    TdVec3 focus;      // where it is without the shake
    TdVec3 rest, left; // of its own transform: the same, and where this system last put it
    bool placed;
} Follow;

typedef struct Follows {
    TdScene *scene;
    const TdInput *input;
    const TdPlayers *players;
    TdColumn *column, *cameras;
} Follows;

static const TdField fields[] = {
    TD_FIELD(Follow, target, TD_ENTITY,
             .doc = "What it follows. Without one, it stays where it is put, and still shakes."),
    TD_FIELD(Follow, offset, TD_VEC3, .doc = "From the target to where it wants to be."),
    TD_FIELD(Follow, dead_zone, TD_VEC2, .maximum = -1,
             .doc = "The width and height within which the target moves without it."),
    TD_FIELD(Follow, smoothing, TD_FLOAT, .maximum = 60,
             .doc = "The seconds in which it closes about two thirds of the gap; 0 for at once."),
    TD_FIELD(Follow, bounds, TD_VEC4,
             .doc = "Left, bottom, right and top edges that it stays within, and with an "
                    "orthographic camera all that it sees. All zero for none."),
    TD_FIELD(Follow, shake, TD_FLOAT, .maximum = -1,
             .doc = "How far it trembles. Set it, and it dies away in a moment."),
    TD_FIELD(Follow, focus, TD_VEC3, .flags = TD_FIELD_INTERNAL),
    TD_FIELD(Follow, rest, TD_VEC3, .flags = TD_FIELD_INTERNAL),
    TD_FIELD(Follow, left, TD_VEC3, .flags = TD_FIELD_INTERNAL),
    TD_FIELD(Follow, placed, TD_BOOL, .flags = TD_FIELD_INTERNAL),
};

static float outside(float gap, float zone) {
    return fabsf(gap) > zone / 2 ? gap - copysignf(zone / 2, gap) : 0;
}

// What is wider than its bounds is centred in them.
static float confine(float at, float low, float high, float half) {
    if (high - low <= 2 * half)
        return (low + high) / 2;
    at = at < low + half ? low + half : at;
    return at > high - half ? high - half : at;
}

static void keep_in_bounds(const Follows *follows, TdEntity entity, Follow *follow) {
    const float *bounds = follow->bounds;
    if (!(bounds[2] > bounds[0] && bounds[3] > bounds[1]))
        return;
    const TdCameraComponent *camera = td_component(follows->cameras, entity);
    TdVec2 half = {0, 0};
    if (camera && camera->projection == TD_ORTHOGRAPHIC) {
        TdVec2 view = td_input_view(follows->input);
        TdCameraComponent placed;
        (void)td_camera_place(camera, follows->players, &placed);
        view = (TdVec2){view.x * placed.viewport.width, view.y * placed.viewport.height};
        half.y = (camera->height > 0 ? camera->height : view.y) / 2;
        half.x = half.y * view.x / view.y;
    }
    follow->focus.x = confine(follow->focus.x, bounds[0], bounds[2], half.x);
    follow->focus.y = confine(follow->focus.y, bounds[1], bounds[3], half.y);
}

static void pursue(const Follows *follows, Follow *follow) {
    TdVec3 goal = td_vec3_add(td_scene_world_transform(follows->scene, follow->target).position,
                              follow->offset);
    TdVec3 gap = td_vec3_sub(goal, follow->focus);
    gap = (TdVec3){outside(gap.x, follow->dead_zone.x), outside(gap.y, follow->dead_zone.y), gap.z};
    float part =
        follow->smoothing > 0 ? (float)(1 - td_exp(-TD_TICK_SECONDS / follow->smoothing)) : 1;
    follow->focus = follow->placed ? td_vec3_add_scaled(follow->focus, gap, part) : goal;
}

// Where the shake has it now, which then dies down.
static TdVec3 tremble(const TdGameContext *context, Follow *follow, TdVec3 rest) {
    double tick = (double)td_context_tick(context);
    TdVec3 way = {(float)td_sin(tick * 2.4), (float)td_sin(tick * 1.7 + 1), 0};
    TdVec3 position = td_vec3_add_scaled(rest, way, follow->shake);
    follow->shake = follow->shake > 1e-3F ? follow->shake * 0.85F : 0;
    return position;
}

static void move(TdGameContext *context, TdEntity entity, Follow *follow) {
    const Follows *follows = context->system;
    TdTransform now = td_scene_world_transform(follows->scene, entity);
    TdVec3 *own = &td_scene_transforms(follows->scene)[entity.index].position;
    if (td_entity_alive(context->world, follow->target)) {
        pursue(follows, follow);
        if (!follow->placed)
            td_scene_mark_jump(follows->scene, entity);
        follow->placed = true;
        keep_in_bounds(follows, entity, follow);
        td_scene_set_world_pose(follows->scene, entity, tremble(context, follow, follow->focus),
                                now.rotation);
        follow->rest = *own;
    } else { // a script or a tween may move it, and a later target is approached from there
        if (own->x != follow->left.x || own->y != follow->left.y || own->z != follow->left.z)
            follow->rest = *own;
        follow->focus = now.position;
        *own = tremble(context, follow, follow->rest);
    }
    follow->left = *own;
}

static void move_all(TdGameContext *context, bool anew) {
    const TdColumn *column = ((const Follows *)context->system)->column;
    for (uint32_t row = 0; row < column->count; row++) {
        Follow *follow = td_column_row(column, row);
        uint32_t index = column->slots[row];
        follow->placed &= !anew;
        if (index && (anew || !td_entity_paused(context->world, index)))
            move(context, td_entity_at(context->world, index), follow);
    }
}

static bool update(TdGameContext *context, TdError *error) {
    (void)error;
    move_all(context, false);
    return true;
}

static bool start(TdGameContext *context, TdError *error) {
    (void)error;
    move_all(context, true);
    return true;
}

static bool snap(TdCall *call) {
    move_all(call->context, true);
    return true;
}

void td_follow_snap(const TdGameContext *context, TdEntity target) {
    const Follows *follows = td_context_system(context, "follow");
    for (uint32_t row = 0; follows && row < follows->column->count; row++) {
        Follow *follow = td_column_row(follows->column, row);
        follow->placed &= !td_entity_equal(follow->target, target);
    }
}

// A new scene is not approached from the old place. That waits for the end of the
// tick, by when scripts have put everything where it belongs.
static bool on_event(TdGameContext *context, const TdEvent *event, TdError *error) {
    (void)error;
    const TdColumn *column = ((const Follows *)context->system)->column;
    for (uint32_t row = 0; event->decl == td_scene_changed_event() && row < column->count; row++)
        ((Follow *)td_column_row(column, row))->placed = false;
    return true;
}

static bool end_tick(TdGameContext *context, TdError *error) {
    (void)error;
    const TdColumn *column = ((const Follows *)context->system)->column;
    for (uint32_t row = 0; row < column->count; row++) {
        Follow *follow = td_column_row(column, row);
        if (!follow->placed && td_entity_alive(context->world, follow->target))
            move(context, td_entity_at(context->world, column->slots[row]), follow);
    }
    return true;
}

static const TdComponentDecl components[] = {
    {TD_TYPE("follow", Follow, fields), .doc = "Keeps the entity, such as a camera, with another."},
};

static const TdFunction functions[] = {
    {"snap()", snap, "Puts everything that follows at its target at once, as after a teleport."},
};

static bool init(TdGameContext *context, TdError *error) {
    Follows *follows = context->system;
    *follows = (Follows){td_context_system(context, "scene"), td_context_system(context, "input"),
                         td_context_system(context, "players"),
                         td_world_column(context->world, &components[0]),
                         td_world_find_column(context->world, "camera", error)};
    return follows->cameras != NULL;
}

static const TdGameSystemDecl follow_system = {
    .name = "follow",
    .doc = "Cameras and other entities that keep up with a target.",
    .version = 1,
    .needs = TD_NAMES("scene", "camera", "input"),
    .phase = TD_PHASE_LATE,
    .size = sizeof(Follows),
    .components = TD_LIST(components),
    .functions = TD_LIST(functions),
    .init = init,
    .start = start,
    .update = update,
    .end_tick = end_tick,
    .on_event = on_event,
};

bool td_follow_register(TdRegistry *registry, TdError *error) {
    return td_registry_add_system(registry, &follow_system, error);
}
