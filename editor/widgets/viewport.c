// A viewport's picture and its cameras.
#include "editor/widgets/viewport.h"

#include "resources/assets/library.h"
#include "runtime/app/window_settings.h"
#include "systems/camera/camera.h"
#include "systems/scene/scene.h"

#define LOADING_POLL_SECONDS 0.1
#define BACKDROP                                                                                   \
    { 0.105f, 0.112f, 0.13f, 1 }

// Cameras -----------------------------------------------------------------------------------------

bool td_viewport_game_camera(TdGameInstance *instance, TdEntity entity, TdCamera *camera,
                             float *aspect) {
    const TdWindowSettings *window = td_window_settings(td_instance_resource(instance));
    *aspect = (float)window->size[0] / (float)window->size[1];
    *camera = td_camera_default((float)window->size[1]);
    TdWorld *world = td_instance_world(instance);
    const TdColumn *column = td_world_find_column(world, "camera", &(TdError){0});
    for (uint32_t i = 0; column && i < column->count; i++) {
        const TdCameraComponent *row = td_column_row(column, i);
        if (entity.index ? column->slots[i] != entity.index : !column->slots[i] || !row->active)
            continue;
        const TdScene *scene = td_instance_context(instance, "scene")->system;
        TdTransform pose = td_scene_world_transform(scene, td_entity_at(world, column->slots[i]));
        *camera = td_camera_from_row(
            row, td_matrix_compose(pose.position, pose.rotation, (TdVec3){1, 1, 1}),
            camera->height);
        *aspect *= row->viewport.width / row->viewport.height;
        return true;
    }
    return false;
}

static TdCamera free_camera(const TdFreeCamera *free) {
    TdCamera camera = td_camera_default(free->height);
    camera.background = (TdColor)BACKDROP;
    camera.pose.origin = free->focus;
    if (!free->is_3d)
        return camera;
    float distance = free->height / 2 / tanf(TD_FREE_FOV * (float)TD_PI / 360);
    camera.pose = td_matrix_compose(free->focus, td_free_camera_turn(free), (TdVec3){1, 1, 1});
    camera.pose.origin = td_vec3_add_scaled(free->focus, camera.pose.z, distance);
    camera.projection = TD_PERSPECTIVE;
    camera.fov = TD_FREE_FOV;
    camera.near_clip = distance / 100;
    camera.far_clip = distance * 1000;
    return camera;
}

static float key_axis(TdControl less, TdControl more) {
    return (float)(td_gui_down(more) - td_gui_down(less));
}

// In a second it covers as much as the view is high, so zooming sets the speed.
static void fly(TdEditor *editor, TdViewport *viewport) {
    TdFreeCamera *free = &viewport->free;
    TdMatrix pose = free_camera(free).pose;
    TdVec3 way = td_matrix_direction(
        &pose, (TdVec3){key_axis(TD_KEY_A, TD_KEY_D), 0, key_axis(TD_KEY_W, TD_KEY_S)});
    way.y += key_axis(TD_KEY_Q, TD_KEY_E);
    float seconds = (float)fmin(editor->now - viewport->flown_at, 0.05);
    viewport->flown_at = editor->now;
    if (td_vec3_length(way) == 0)
        return;
    float haste = td_gui_modifiers() & TD_MODIFIER_SHIFT ? 3 : 1;
    free->focus = td_vec3_add_scaled(free->focus, way, free->height * haste * seconds);
    viewport->flying = true;
    td_editor_redraw(editor, 0);
}

// About the focus, or in flight about the eye.
static void turn(TdViewport *viewport, TdVec2 motion) {
    TdFreeCamera *free = &viewport->free;
    TdVec3 eye = free_camera(free).pose.origin;
    float pixels = td_gui_scaled(viewport->flying ? 320 : 160);
    free->yaw -= motion.x / pixels;
    free->pitch = fmaxf(-1.55f, fminf(free->pitch + motion.y / pixels, 1.55f));
    if (viewport->flying)
        free->focus = td_vec3_add(free->focus, td_vec3_sub(eye, free_camera(free).pose.origin));
}

static void steer(TdEditor *editor, TdViewport *viewport, bool held) {
    TdFreeCamera *free = &viewport->free;
    TdMatrix pose = free_camera(free).pose;
    TdVec2 motion = td_gui_pointer_motion();
    float unit = free->height / viewport->box.height;
    bool right = held && td_gui_down(TD_MOUSE_RIGHT);
    viewport->flying &= !td_gui_pressed(TD_MOUSE_RIGHT);
    if (right && free->is_3d)
        fly(editor, viewport);
    if (right && free->is_3d && (viewport->flying || !(td_gui_modifiers() & TD_MODIFIER_SHIFT))) {
        turn(viewport, motion);
    } else if (right || (held && td_gui_down(TD_MOUSE_MIDDLE))) {
        free->focus = td_vec3_add_scaled(free->focus, pose.x, -motion.x * unit);
        free->focus = td_vec3_add_scaled(free->focus, pose.y, motion.y * unit);
    }
    if (!viewport->hovered || td_gui_wheel() == 0)
        return;
    // What is under the pointer stays there.
    float height = fmaxf(1e-3f, fminf(free->height * powf(0.85f, td_gui_wheel()), 1e7f));
    float shift = (free->height - height) / viewport->box.height;
    TdVec2 at = td_gui_pointer();
    TdGuiBox box = viewport->box;
    free->focus = td_vec3_add_scaled(free->focus, pose.x, (at.x - box.x - box.width / 2) * shift);
    free->focus = td_vec3_add_scaled(free->focus, pose.y, (box.y + box.height / 2 - at.y) * shift);
    free->height = height;
}

TdRay td_viewport_ray(const TdViewport *viewport, TdVec2 pixel) {
    TdGuiBox box = viewport->box;
    return td_camera_ray(&viewport->camera, (TdVec2){box.width, box.height},
                         (TdVec2){pixel.x - box.x, pixel.y - box.y});
}

bool td_viewport_project(const TdViewport *viewport, TdVec3 point, TdVec2 *pixel) {
    TdGuiBox box = viewport->box;
    if (!td_camera_project(&viewport->camera, (TdVec2){box.width, box.height}, point, pixel))
        return false;
    *pixel = (TdVec2){pixel->x + box.x, pixel->y + box.y};
    return isfinite(pixel->x) && isfinite(pixel->y);
}

static float depth_of(const TdCamera *camera, TdVec3 point) {
    return td_vec3_dot(td_vec3_sub(camera->pose.origin, point), camera->pose.z);
}

float td_viewport_pixel_size(const TdViewport *viewport, TdVec3 point) {
    const TdCamera *camera = &viewport->camera;
    if (camera->projection == TD_ORTHOGRAPHIC)
        return camera->height / viewport->box.height;
    return 2 * fabsf(depth_of(camera, point)) * tanf(camera->fov * (float)TD_PI / 360) /
           viewport->box.height;
}

// Cuts a line to a box, since far-off ends would lose their precision in drawing.
static bool clip_line(TdGuiBox box, TdVec2 *from, TdVec2 *to) {
    const double start[] = {from->x, from->y}, way[] = {to->x - start[0], to->y - start[1]};
    const double low[] = {box.x, box.y}, size[] = {box.width, box.height};
    double enter = 0, leave = 1;
    for (int i = 0; i < 2; i++) {
        if (way[i] == 0 && (start[i] < low[i] || start[i] > low[i] + size[i]))
            return false;
        double a = (low[i] - start[i]) / way[i], b = (low[i] + size[i] - start[i]) / way[i];
        enter = way[i] != 0 ? fmax(enter, fmin(a, b)) : enter;
        leave = way[i] != 0 ? fmin(leave, fmax(a, b)) : leave;
    }
    *from = (TdVec2){(float)(start[0] + way[0] * enter), (float)(start[1] + way[1] * enter)};
    *to = (TdVec2){(float)(start[0] + way[0] * leave), (float)(start[1] + way[1] * leave)};
    return enter < leave;
}

void td_viewport_line(const TdViewport *viewport, TdVec3 from, TdVec3 to, TdTint tint,
                      float thickness) {
    const TdCamera *camera = &viewport->camera;
    if (camera->projection == TD_PERSPECTIVE) {
        float a = depth_of(camera, from) - camera->near_clip;
        float b = depth_of(camera, to) - camera->near_clip;
        if (a < 0 && b < 0)
            return;
        if (a < 0 || b < 0)
            *(a < 0 ? &from : &to) = td_vec3_lerp(from, to, a / (a - b));
    }
    TdVec2 start, end;
    if (!td_viewport_project(viewport, from, &start) || !td_viewport_project(viewport, to, &end) ||
        !clip_line(viewport->box, &start, &end))
        return;
    if (fabsf(start.x - end.x) < 0.01f || fabsf(start.y - end.y) < 0.01f) {
        start = (TdVec2){floorf(start.x), floorf(start.y)};
        end = (TdVec2){floorf(end.x), floorf(end.y)};
    }
    td_gui_line(start, end, tint, thickness);
}

// The picture -------------------------------------------------------------------------------------

static void aim(TdViewport *viewport, TdGameInstance *instance) {
    TdCamera game = td_camera_default(viewport->box.height);
    if (instance)
        td_viewport_game_camera(instance, (TdEntity){0}, &game, &(float){0});
    viewport->camera =
        viewport->is_free && viewport->free.height > 0 ? free_camera(&viewport->free) : game;
    // A free camera has the game's background too, unless that is black.
    if (game.background.r + game.background.g + game.background.b > 0)
        viewport->camera.background =
            (TdColor){game.background.r, game.background.g, game.background.b, 1};
}

bool td_viewport_render(TdEditor *editor, TdViewport *viewport, TdGameInstance *instance,
                        TdError *error) {
    aim(viewport, instance);
    TdGameView *view = &viewport->view;
    uint32_t width = (uint32_t)viewport->box.width, height = (uint32_t)viewport->box.height;
    if (!view->target || view->target->width != width || view->target->height != height) {
        td_editor_retire_target(editor, view->target);
        view->target = td_renderer_create_target(editor->renderer, width, height, error);
    }
    view->instance = instance;
    view->camera = viewport->is_free ? &viewport->camera : NULL;
    view->bare = viewport->is_free;
    view->lag = viewport->lag;
    view->debug = viewport->debug;
    view->hurried = viewport->hurried;
    bool has_ground = viewport->is_free && viewport->free.is_3d && viewport->ground > 0;
    view->draw_more = has_ground ? td_viewport_draw_ground : NULL;
    view->user = viewport;
    const TdAssets *assets = instance ? td_resource_assets(td_instance_resource(instance)) : NULL;
    unsigned deferrals = assets ? assets->deferrals : 0;
    bool again;
    bool ok =
        view->target && td_views_record(editor->jobs, view, 1, error) &&
        td_insets_update(&viewport->insets, editor->renderer, viewport->run, view, &again, error) &&
        (!again || td_views_record(editor->jobs, view, 1, error)) &&
        td_views_draw(editor->renderer, view, 1, error);
    view->instance = NULL;
    if (assets && assets->deferrals != deferrals)
        td_editor_redraw(editor, LOADING_POLL_SECONDS);
    return ok;
}

void td_viewport_draw(TdEditor *editor, TdViewport *viewport, const char *name,
                      TdGameInstance *instance, TdVec2 size) {
    TdVec2 room = td_gui_room();
    size.x = fmaxf(1, floorf(size.x > 0 ? size.x : room.x + size.x));
    size.y = fmaxf(1, floorf(size.y > 0 ? size.y : room.y + size.y));
    bool pressed = td_gui_hit_area(name, size, true);
    TdGuiBox whole = td_gui_item_box(), box = whole;
    if (viewport->aspect > 0) {
        box.width = fmaxf(1, floorf(fminf(size.x, size.y * viewport->aspect)));
        box.height = fmaxf(1, floorf(fminf(size.y, size.x / viewport->aspect)));
        box.x += floorf((size.x - box.width) / 2);
        box.y += floorf((size.y - box.height) / 2);
        td_gui_fill(whole, TD_TINT_FRAME, 0);
    }
    viewport->box = box;
    viewport->hovered = td_gui_hovered();
    viewport->clicked = pressed && !td_gui_dragging(TD_MOUSE_LEFT);
    if (viewport->is_free && instance && viewport->free.height <= 0)
        td_viewport_frame(viewport, instance, NULL, 0);
    if (viewport->is_free && viewport->free.height > 0)
        steer(editor, viewport, td_gui_active());
    TdError error;
    if (td_viewport_render(editor, viewport, instance, &error))
        td_gui_picture(viewport->view.target, box);
    else
        td_gui_write_in(box, 0.5f, TD_TINT_ERROR, error.message);
    if (instance && viewport->markers)
        td_viewport_draw_markers(viewport, instance);
}

void td_viewport_free(TdEditor *editor, TdViewport *viewport) {
    td_editor_retire_target(editor, viewport->view.target);
    td_insets_free(&viewport->insets, editor->renderer);
    td_view_free(&viewport->view);
    viewport->view.target = NULL;
}
