#include "systems/camera/camera.h"

#include "runtime/app/bindings.h"
#include "runtime/game/draw.h"
#include "systems/input/input.h"
#include "systems/scene/scene.h"

typedef struct Cameras {
    const TdColumn *column;
    const TdScene *scene;
    const TdInput *input;
    const TdPlayers *players;
} Cameras;

static const TdField camera_fields[] = {
    TD_FIELD(TdCameraComponent, projection, TD_CHOICE,
             .choices = TD_NAMES("orthographic", "perspective"),
             .doc = "Whether far things look smaller."),
    TD_FIELD(TdCameraComponent, height, TD_FLOAT, .maximum = 1e9,
             .doc = "Orthographic: world units from the bottom edge to the top. Left at 0, a unit "
                    "for each pixel of window.size."),
    TD_FIELD(TdCameraComponent, fov, TD_FLOAT, .initial.number = 60, .minimum = 1, .maximum = 179,
             .doc = "Perspective: degrees from the bottom edge to the top."),
    TD_FIELD(TdCameraComponent, near_clip, TD_FLOAT, .initial.number = 0.1,
             .flags = TD_FIELD_POSITIVE, .doc = "Perspective: sees nothing nearer than this."),
    TD_FIELD(TdCameraComponent, far_clip, TD_FLOAT, .initial.number = 10000,
             .flags = TD_FIELD_POSITIVE, .doc = "Perspective: sees nothing farther than this."),
    TD_FIELD(TdCameraComponent, background, TD_COLOR, .initial.vector = {0, 0, 0, 1},
             .doc = "Fills the viewport first. Earlier cameras show through an alpha below 1."),
    TD_FIELD(TdCameraComponent, viewport, TD_VEC4, .initial.vector = {0, 0, 1, 1}, .maximum = 1,
             .doc = "Its part of the view: x, y, width and height, from 0 to 1 from the top left."),
    TD_FIELD(TdCameraComponent, player, TD_INT, .maximum = TD_MOST_PLAYERS,
             .doc =
                 "1 to 4: draws only while that player has joined, with `viewport` in their pane."),
    TD_FIELD(TdCameraComponent, active, TD_BOOL, .initial.number = 1, .doc = "Whether it draws."),
    TD_FIELD(TdCameraComponent, pixel_perfect, TD_BOOL,
             .doc = "Orthographic: moves by whole pixels of the screen, so that pixel art does not "
                    "shimmer. See also window.pixel_height."),
};

static bool check_camera(const void *row, TdError *error) {
    const TdCameraComponent *camera = row;
    const TdRegion *port = &camera->viewport;
    if (camera->far_clip <= camera->near_clip)
        return td_fail(error, "far_clip must be greater than near_clip");
    // Thirds written in decimals may add up to a little over 1.
    return (port->width > 0 && port->height > 0 && port->x + port->width < 1.001f &&
            port->y + port->height < 1.001f) ||
           td_fail(error, "viewport is [x, y, width, height] and must have an area within the "
                          "view; the right half is [0.5, 0, 0.5, 1]");
}

static const TdComponentDecl components[] = {
    {TD_TYPE("camera", TdCameraComponent, camera_fields), .check = check_camera,
     .doc = "Shows the scene, looking down the entity's -Z."},
};

bool td_camera_place(const TdCameraComponent *row, const TdPlayers *players,
                     TdCameraComponent *placed) {
    *placed = *row;
    TdRegion pane;
    if (!row->player)
        return row->active;
    if (!td_players_pane(players, row->player, &pane))
        return false;
    placed->viewport = td_region_within(pane, row->viewport);
    return row->active;
}

TdCamera td_camera_from_row(const TdCameraComponent *row, TdMatrix pose, float view_height) {
    float natural = view_height * row->viewport.height;
    return (TdCamera){pose,
                      row->projection,
                      row->height > 0 ? row->height : natural,
                      row->fov,
                      row->near_clip,
                      row->far_clip,
                      row->background,
                      row->viewport,
                      row->pixel_perfect};
}

static TdCamera camera_of(const Cameras *cameras, const TdCameraComponent *row, TdMatrix pose) {
    return td_camera_from_row(row, pose, td_input_view(cameras->input).y);
}

// For a scene that has no active camera.
static TdCamera default_camera(const Cameras *cameras) {
    return td_camera_default(td_input_view(cameras->input).y);
}

static bool add_cameras(const TdGameContext *context, TdDraw *draw, TdError *error) {
    const Cameras *cameras = context->system;
    const TdColumn *column = cameras->column;
    TdScenePoses poses = td_scene_poses(cameras->scene);
    bool any = false;
    for (uint32_t i = 0; i < column->count; i++) {
        TdCameraComponent row;
        uint32_t slot = column->slots[i];
        if (!slot || !td_camera_place(td_column_row(column, i), cameras->players, &row))
            continue;
        TdCamera camera = camera_of(
            cameras, &row, td_draw_pose(draw, &poses.previous[slot], &poses.current[slot]));
        if (!td_draw_add_camera(draw, &camera, error))
            return false;
        any = true;
    }
    TdCamera plain = default_camera(cameras);
    return any || td_draw_add_camera(draw, &plain, error);
}

// Script functions -----------------------------------------------------------------------------

static bool covers(const TdRegion *port, TdVec2 size, TdVec2 pixel) {
    float x = pixel.x / size.x - port->x, y = pixel.y / size.y - port->y;
    return x >= 0 && y >= 0 && x < port->width && y < port->height;
}

// The topmost active camera that hides what is under `pixel` (optional), or else the first.
// A camera that lets earlier ones show through is an overlay, so it is not picked by pointing.
static TdEntity pick_camera(const TdGameContext *context, const TdVec2 *pixel) {
    const Cameras *cameras = context->system;
    TdVec2 size = td_input_view(cameras->input);
    uint32_t picked = 0;
    for (uint32_t i = 0; i < cameras->column->count; i++) {
        TdCameraComponent row;
        uint32_t slot = cameras->column->slots[i];
        if (slot && td_camera_place(td_column_row(cameras->column, i), cameras->players, &row) &&
            (!picked || (pixel && row.background.a >= 1 && covers(&row.viewport, size, *pixel))))
            picked = slot;
    }
    return picked ? td_entity_at(context->world, picked) : (TdEntity){0};
}

// The camera that the call's argument `index` names, or else the one picked.
static bool camera_for(const TdCall *call, int index, const TdVec2 *pixel, TdCamera *camera) {
    const Cameras *cameras = call->context->system;
    const TdValue *given = &call->arguments[index];
    TdEntity entity =
        given->kind == TD_VALUE_ENTITY ? given->entity : pick_camera(call->context, pixel);
    if (!entity.index) {
        *camera = default_camera(cameras);
        return true;
    }
    const TdCameraComponent *row = td_component(cameras->column, entity);
    if (!row)
        return td_fail(call->error, "%s has no camera",
                       td_scene_label(cameras->scene, entity, (char[TD_ENTITY_LABEL_SIZE]){0}));
    TdCameraComponent placed;
    (void)td_camera_place(row, cameras->players, &placed);
    *camera = camera_of(cameras, &placed, td_scene_world_matrix(cameras->scene, entity));
    return true;
}

static float float_at(const TdCall *call, int index) {
    return (float)call->arguments[index].number;
}

static TdVec2 view_size(const TdCall *call) {
    return td_input_view(((const Cameras *)call->context->system)->input);
}

static bool ray_for(const TdCall *call, int camera_at, TdCamera *camera, TdRay *ray) {
    TdVec2 pixel = {float_at(call, 0), float_at(call, 1)};
    if (!camera_for(call, camera_at, &pixel, camera))
        return false;
    *ray = td_camera_ray(camera, view_size(call), pixel);
    return true;
}

static bool call_screen_to_world(TdCall *call) {
    TdCamera camera;
    TdRay ray;
    if (!ray_for(call, 3, &camera, &ray))
        return false;
    float z = float_at(call, 2), distance = (z - ray.origin.z) / ray.direction.z;
    if (!isfinite(distance) || (camera.projection == TD_PERSPECTIVE && distance < 0))
        return td_return(call, (TdValue){0});
    TdVec3 point = td_vec3_add_scaled(ray.origin, ray.direction, distance);
    return td_return_xyz(call, (TdVec3){point.x, point.y, z});
}

static bool call_screen_ray(TdCall *call) {
    TdCamera camera;
    TdRay ray;
    return ray_for(call, 2, &camera, &ray) && td_return_xyz(call, ray.origin) &&
           td_return_xyz(call, ray.direction);
}

static bool call_world_to_screen(TdCall *call) {
    TdCamera camera;
    if (!camera_for(call, 3, NULL, &camera))
        return false;
    TdVec3 point = {float_at(call, 0), float_at(call, 1), float_at(call, 2)};
    TdVec2 pixel;
    if (!td_camera_project(&camera, view_size(call), point, &pixel))
        return td_return(call, (TdValue){0});
    return td_return(call, td_number(pixel.x)) && td_return(call, td_number(pixel.y));
}

static const TdFunction functions[] = {
    {"screen_to_world(x: number, y: number, z: number = 0, camera: entity?) -> "
     "x: number?, y: number?, z: number?",
     call_screen_to_world,
     .doc = "The point in the world at depth z that a pixel of the view shows, or nil if none."},
    {"screen_ray(x: number, y: number, camera: entity?) -> "
     "x: number, y: number, z: number, dx: number, dy: number, dz: number",
     call_screen_ray, .doc = "The start and direction of the line of sight through a pixel."},
    {"world_to_screen(x: number, y: number, z: number = 0, camera: entity?) -> "
     "x: number?, y: number?",
     call_world_to_screen,
     .doc = "The pixel of the view that shows a point, or nil behind a perspective camera."},
};

// The system -----------------------------------------------------------------------------------

static bool init(TdGameContext *context, TdError *error) {
    (void)error;
    *(Cameras *)context->system = (Cameras){
        td_world_column(context->world, &components[0]), td_context_system(context, "scene"),
        td_context_system(context, "input"), td_context_system(context, "players")};
    return true;
}

static const TdGameSystemDecl camera_system = {
    .name = "camera",
    .doc = "Cameras, and conversion between the screen and the world.",
    .version = 1,
    .needs = TD_NAMES("scene", "input", "players"),
    .size = sizeof(Cameras),
    .components = TD_LIST(components),
    .functions = TD_LIST(functions),
    .init = init,
    .cameras = add_cameras,
};

bool td_camera_register(TdRegistry *registry, TdError *error) {
    return td_registry_add_system(registry, &camera_system, error);
}
