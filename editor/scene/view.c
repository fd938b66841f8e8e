// A scene's own panel: its viewport, with the grid, the selection and what the mouse does there.
#include "editor/scene/scenes.h"

#include "runtime/app/window_settings.h"

enum {
    MOST_OUTLINES = 2000
};

#define SELECTION_TINT 0xffa23effu

float td_scene_grid_step(const TdSceneTab *tab) {
    const TdViewport *viewport = &tab->viewport;
    if (viewport->free.height <= 0 || viewport->box.height <= 0)
        return 1;
    // Powers of two suit games that count in pixels, and halve a metre well too.
    return exp2f(ceilf(log2f(viewport->free.height / viewport->box.height * td_gui_scaled(24))));
}

bool td_scene_on_plane(const TdViewport *viewport, TdVec2 pixel, TdVec3 point, TdVec3 normal,
                       TdVec3 *hit) {
    TdRay ray = td_viewport_ray(viewport, pixel);
    float facing = td_vec3_dot(ray.direction, normal);
    float along = td_vec3_dot(td_vec3_sub(point, ray.origin), normal) / facing;
    if (fabsf(facing) < 1e-4f || (along < 0 && viewport->camera.projection == TD_PERSPECTIVE))
        return false;
    *hit = td_vec3_add_scaled(ray.origin, ray.direction, along);
    return true;
}

// On the grid's plane: XY in 2D, and the ground in 3D.
static TdVec3 pointed_at(const TdViewport *viewport) {
    TdVec3 hit = viewport->free.focus;
    td_scene_on_plane(viewport, td_gui_pointer(), (TdVec3){0},
                      viewport->free.is_3d ? (TdVec3){0, 1, 0} : (TdVec3){0, 0, 1}, &hit);
    return hit;
}

// Where something new goes: in 3D, on whatever is under the pointer.
static TdVec3 place_pointed_at(const TdSceneTab *tab) {
    TdVec3 place = pointed_at(&tab->viewport);
    if (tab->viewport.free.is_3d)
        td_viewport_surface(&tab->viewport, tab->stage.instance, td_gui_pointer(), &place);
    return place;
}

// Overlays ----------------------------------------------------------------------------------------

static void draw_flat_grid(const TdSceneTab *tab) {
    const TdViewport *viewport = &tab->viewport;
    const TdFreeCamera *free = &viewport->free;
    float step = td_scene_grid_step(tab),
          shape = fmaxf(1, viewport->box.width / viewport->box.height);
    int reach = (int)(free->height * shape / step / 2) + 2;
    float middle[] = {roundf(free->focus.x / step), roundf(free->focus.y / step)};
    for (int axis = 0; axis < 2; axis++) {
        for (int i = -reach; i <= reach; i++) {
            float line = middle[1 - axis] + (float)i;
            TdVec3 ends[2];
            for (int end = 0; end < 2; end++) {
                float along = (middle[axis] + (float)(end ? reach : -reach)) * step;
                ends[end] = axis ? (TdVec3){line * step, along} : (TdVec3){along, line * step};
            }
            TdTint tint = line == 0
                              ? td_tint_alpha(td_tint_axis(axis), 0.45f)
                              : td_tint_alpha(0xb4bed2ff, fmodf(line, 4) == 0 ? 0.13f : 0.055f);
            td_viewport_line(viewport, ends[0], ends[1], tint, 1);
        }
    }
}

// What a camera sees: a rectangle, or the start of a pyramid.
static void draw_sight(const TdViewport *viewport, const TdCamera *camera, float aspect,
                       TdTint tint) {
    bool flat = camera->projection == TD_ORTHOGRAPHIC;
    float depth =
        flat ? 0 : td_viewport_pixel_size(viewport, camera->pose.origin) * td_gui_scaled(70);
    float half = flat ? camera->height / 2 : depth * tanf(camera->fov * (float)TD_PI / 360);
    TdVec3 corners[4];
    for (int i = 0; i < 4; i++)
        corners[i] =
            td_matrix_point(&camera->pose, (TdVec3){(i == 1 || i == 2 ? half : -half) * aspect,
                                                    i < 2 ? half : -half, -depth});
    for (int i = 0; i < 4; i++) {
        td_viewport_line(viewport, corners[i], corners[(i + 1) % 4], tint, 1);
        if (!flat)
            td_viewport_line(viewport, camera->pose.origin, corners[i], tint, 1);
    }
}

static void draw_overlays(TdEditor *editor, TdSceneTab *tab) {
    TdStage *stage = &tab->stage;
    const TdSelection *selection = &stage->document->selection;
    TdCamera camera;
    float aspect;
    if (td_scenes(editor)->grid && tab->viewport.is_free && !tab->viewport.free.is_3d)
        draw_flat_grid(tab);
    if (tab->viewport.is_free &&
        (td_viewport_game_camera(stage->instance, (TdEntity){0}, &camera, &aspect) ||
         !tab->viewport.free.is_3d))
        draw_sight(&tab->viewport, &camera, aspect, 0xb9a2ffa0);
    for (uint32_t i = 0; i < selection->count && i < MOST_OUTLINES; i++) {
        TdEntity entity = td_stage_entity(stage, td_stage_node(stage, selection->items[i]));
        td_viewport_outline(&tab->viewport, stage->instance, entity, SELECTION_TINT);
        if (entity.index && td_viewport_game_camera(stage->instance, entity, &camera, &aspect))
            draw_sight(&tab->viewport, &camera, aspect, SELECTION_TINT);
    }
    TdVec2 origin;
    if (td_viewport_project(&tab->viewport, (TdVec3){0}, &origin))
        td_gui_mark(
            "origin", (TdGuiBox){origin.x, origin.y},
            td_editor_format(editor, "%g", td_viewport_pixel_size(&tab->viewport, (TdVec3){0})));
}

// The mouse ---------------------------------------------------------------------------------------

// A click takes a copy of a prefab as a whole. Once part of it is selected, clicks reach inside.
static TdItem item_at(TdSceneTab *tab, TdVec2 pixel, bool cycle) {
    TdStage *stage = &tab->stage;
    TdItem primary = td_scene_primary(tab);
    TdEntity after = cycle ? td_stage_entity(stage, td_stage_node(stage, primary)) : (TdEntity){0};
    const TdStageNode *node = NULL;
    // A stand-in has no node, so the click goes to what is beneath.
    for (uint32_t left = td_instance_world(stage->instance)->entity_count; !node && left; left--) {
        after = td_viewport_pick(&tab->viewport, stage->instance, pixel, after);
        if (!after.index)
            break;
        node = td_stage_node_of(stage, after);
    }
    if (!node)
        return 0;
    return cycle && td_item_key(node->item) == td_item_key(primary) ? node->item
                                                                    : td_item_key(node->item);
}

static bool covers_selection(TdSceneTab *tab, TdVec2 pixel) {
    TdStage *stage = &tab->stage;
    const TdSelection *selection = &stage->document->selection;
    for (uint32_t i = 0; i < selection->count; i++) {
        TdEntity root = td_stage_entity(stage, td_stage_node(stage, selection->items[i]));
        for (TdEntity at = root; at.index; at = td_scene_walk(stage->scene, root, at))
            if (td_viewport_covers(&tab->viewport, stage->instance, at, pixel))
                return true;
    }
    return false;
}

static void follow_box(TdSceneTab *tab, bool adds) {
    TdStage *stage = &tab->stage;
    TdVec2 from = td_gui_press_point(TD_MOUSE_LEFT), to = td_gui_pointer();
    TdGuiBox box = {fminf(from.x, to.x), fminf(from.y, to.y), fabsf(from.x - to.x),
                    fabsf(from.y - to.y)};
    td_gui_fill(box, td_tint_alpha(TD_TINT_ACCENT, 0.12f), 0);
    td_gui_outline(box, TD_TINT_ACCENT, 0, 1);
    if (!td_gui_released(TD_MOUSE_LEFT))
        return;
    TdSelection *selection = &stage->document->selection;
    TdSelection before = {.items = selection->items, .count = adds ? selection->count : 0};
    selection->count = before.count;
    for (uint32_t i = 0; i < stage->nodes.count; i++) {
        const TdStageNode *node = &stage->nodes.items[i];
        TdVec2 at;
        before.items = selection->items;
        if (!node->scope &&
            td_viewport_project(
                &tab->viewport,
                td_scene_world_matrix(stage->scene, td_stage_entity(stage, node)).origin, &at) &&
            td_gui_box_holds(box, at) && !td_selection_has(&before, node->item))
            (void)TD_APPEND(selection, NULL, node->item);
    }
}

// Dragging what is selected moves it. So does dragging anything else that is not most of the view.
static void begin_drag(TdEditor *editor, TdSceneTab *tab, bool adds) {
    TdVec2 press = td_gui_press_point(TD_MOUSE_LEFT);
    bool held = !adds && covers_selection(tab, press);
    TdItem item = adds || held ? 0 : item_at(tab, press, false);
    TdGuiBox box = tab->viewport.box;
    for (int side = -1; item && side <= 1; side += 2) {
        TdVec2 far = {press.x + (float)side * box.width / 2, press.y};
        item = item_at(tab, far, false) == item ? 0 : item;
    }
    if (item)
        td_selection_set(&tab->stage.document->selection, item);
    tab->drag.boxing = !held && !item;
    if (!tab->drag.boxing)
        td_gizmo_begin(editor, tab, TD_HANDLE_BODY);
}

static void follow_mouse(TdEditor *editor, TdSceneTab *tab, bool active) {
    TdDrag *drag = &tab->drag;
    TdSelection *selection = &tab->stage.document->selection;
    bool adds = td_gui_modifiers() & (TD_MODIFIER_SHIFT | TD_MODIFIER_CONTROL);
    int handle = td_gizmo_draw(editor, tab);
    if (active && td_gui_pressed(TD_MOUSE_LEFT) && handle)
        td_gizmo_begin(editor, tab, handle);
    else if (active && td_gui_dragging(TD_MOUSE_LEFT) && !drag->handle && !drag->boxing)
        begin_drag(editor, tab, td_gui_modifiers() & TD_MODIFIER_SHIFT);
    if (tab->viewport.clicked && adds)
        td_selection_toggle(selection, item_at(tab, td_gui_pointer(), false));
    else if (tab->viewport.clicked && (!drag->handle || drag->handle == TD_HANDLE_CENTER))
        td_selection_set(selection, item_at(tab, td_gui_pointer(), true));
    else if (drag->boxing)
        follow_box(tab, adds);
    else if (drag->handle && td_gui_dragging(TD_MOUSE_LEFT))
        td_gizmo_follow(editor, tab);
    if (!td_gui_down(TD_MOUSE_LEFT)) {
        drag->handle = 0;
        drag->boxing = false;
    }
}

// Arrow keys move the selection by about a pixel, or with Shift by a square.
static void follow_keys(TdEditor *editor, TdSceneTab *tab) {
    TdStage *stage = &tab->stage;
    float x = (float)(td_gui_pressed(TD_KEY_RIGHT) - td_gui_pressed(TD_KEY_LEFT));
    float y = (float)(td_gui_pressed(TD_KEY_UP) - td_gui_pressed(TD_KEY_DOWN));
    if ((x == 0 && y == 0) || td_gui_typing() || td_gui_any_popup() ||
        strcmp(td_editor_focused_panel(editor), stage->document->path) != 0)
        return;
    float step = td_scene_grid_step(tab);
    step = td_gui_modifiers() & TD_MODIFIER_SHIFT ? step : powf(10, floorf(log10f(step / 10)));
    TdVec3 way = tab->viewport.free.is_3d ? (TdVec3){x, 0, -y} : (TdVec3){x, y, 0};
    TdItem *items;
    size_t count = td_edit_topmost(stage, &editor->frame, &items);
    TdTransform *moved = td_arena_alloc(&editor->frame, (count + 1) * sizeof *moved);
    for (size_t i = 0; moved && i < count; i++) {
        moved[i] = td_scene_transforms(
            stage->scene)[td_stage_entity(stage, td_stage_node(stage, items[i])).index];
        moved[i].position = td_vec3_add_scaled(moved[i].position, way, step);
    }
    TdError error;
    if (moved)
        td_scene_did(editor, td_edit_transforms(stage, "Nudge", items, moved, count, &error),
                     &error);
}

// The panel ---------------------------------------------------------------------------------------

static void draw_tools(TdEditor *editor, TdSceneTab *tab) {
    TdVec2 at = td_gui_cursor();
    float pad = td_gui_scaled(4);
    td_gui_set_cursor((TdVec2){at.x + 2 * pad, at.y + pad});
    td_gui_push_spacing(td_gui_scaled(3), 0);
    for (const char *const *name =
             TD_NAMES("Move", "Rotate", "Scale", "", "Use the entity's own axes", "Snap", "",
                      "Grid", "Colliders and helpers", "3D view", "The game's view, with widgets",
                      "Frame the selection");
         *name; name++) {
        if (**name)
            td_editor_button(editor, *name);
        else
            td_gui_divider();
        td_gui_same_line();
    }
    td_gui_pop_spacing();
    td_gui_push_font(TD_FONT_SMALL);
    TdVec3 point = pointed_at(&tab->viewport);
    int digits = td_scene_grid_step(tab) < 8 ? 2 : 0;
    const char *place = !tab->viewport.hovered
                            ? ""
                            : td_editor_format(editor, "%.*f, %.*f     ", digits, point.x, digits,
                                               tab->viewport.free.is_3d ? point.z : point.y);
    td_gui_write_in(
        (TdGuiBox){td_gui_cursor().x, at.y + pad, td_gui_room().x - 2 * pad, td_gui_row_height()},
        1, TD_TINT_DIM, td_editor_format(editor, "%sGrid %g", place, td_scene_grid_step(tab)));
    td_gui_pop_font();
    td_gui_space(0, 0);
    td_gui_set_cursor((TdVec2){at.x, at.y + td_gui_row_height() + 2 * pad});
}

static void draw_failure(TdEditor *editor, TdStage *stage) {
    td_gui_begin_child("Failure", (TdVec2){0}, TD_CHILD_PADDED);
    td_gui_notice(TD_TINT_ERROR, td_error_text(&stage->error, (char[TD_ERROR_TEXT_SIZE]){0}));
    td_gui_wrapped(TD_TINT_LABEL,
                   "The file is left as it is, and opens here as soon as it is mended.");
    if (td_gui_button(TD_ICON_OPEN " Open in the text editor"))
        td_editor_open_outside(editor,
                               stage->error.file[0] ? stage->error.file : stage->document->path,
                               stage->error.line);
    td_gui_end_child();
}

// A strip that leads to what was left out of the stage.
static void draw_problems(TdEditor *editor, TdStage *stage) {
    const TdStageProblem *first = stage->problems.items;
    TdVec2 at = td_gui_cursor();
    if (td_gui_hit_area("Problems",
                        (TdVec2){td_gui_room().x, td_gui_row_height() + td_gui_scaled(4)}, false))
        td_selection_set(&stage->document->selection, first->key);
    TdGuiBox box = td_gui_item_box();
    const char *text = td_editor_format(
        editor, TD_ICON_ERROR "  %s%s", td_error_text(&first->error, (char[TD_ERROR_TEXT_SIZE]){0}),
        stage->problems.count > 1
            ? td_editor_format(editor, " (and %u more)", stage->problems.count - 1)
            : "");
    td_gui_mark("problem", box, text);
    td_gui_fill(box, td_gui_hovered() ? 0x63302fff : 0x512a2bff, 0);
    td_gui_write_in(
        (TdGuiBox){box.x + td_gui_scaled(10), box.y, box.width - td_gui_scaled(20), box.height}, 0,
        TD_TINT_TEXT, text);
    td_gui_set_cursor((TdVec2){at.x, box.y + box.height});
}

void td_scene_draw_view(TdEditor *editor, void *state) {
    TdSceneTab *tab = state;
    TdStage *stage = &tab->stage;
    if (!td_gui_down(TD_MOUSE_LEFT))
        td_stage_rest(stage);
    td_stage_sync(stage);
    if (!stage->instance) {
        draw_failure(editor, stage);
        return;
    }
    draw_tools(editor, tab);
    if (stage->problems.count)
        draw_problems(editor, stage);
    // The free camera is framed even while it is not used, since it sets the grid's step.
    if (tab->viewport.free.height <= 0) {
        tab->viewport.box = (TdGuiBox){.width = td_gui_room().x, .height = td_gui_room().y};
        td_viewport_frame(&tab->viewport, stage->instance, NULL, 0);
    }
    const int32_t *size = td_window_settings(td_instance_resource(stage->instance))->size;
    tab->viewport.aspect = tab->viewport.is_free ? 0 : (float)size[0] / (float)size[1];
    tab->viewport.ground = td_scenes(editor)->grid ? td_scene_grid_step(tab) : 0;
    tab->viewport.debug = td_scenes(editor)->shapes;
    tab->viewport.hurried = editor->attended;
    td_viewport_draw(editor, &tab->viewport, "Viewport", stage->instance, (TdVec2){0});
    bool active = td_gui_active();
    const char *asset = td_gui_drop(TD_DRAG_ASSET, NULL);
    if (tab->viewport.hovered && td_gui_pressed(TD_MOUSE_RIGHT))
        tab->pointed = place_pointed_at(tab);
    td_gui_push_clip(tab->viewport.box);
    draw_overlays(editor, tab);
    follow_mouse(editor, tab, active);
    td_gui_pop_clip();
    follow_keys(editor, tab);
    if (asset)
        td_scene_add_asset(editor, tab, asset, 0, item_at(tab, td_gui_pointer(), false),
                           place_pointed_at(tab));
    if (!tab->viewport.flying && td_gui_begin_context_menu("Menu")) {
        if (td_gui_begin_menu("Add here")) {
            td_scene_add_menu(editor, tab, 0, tab->pointed);
            td_gui_end_menu();
        }
        td_gui_separator();
        td_scene_selection_menu(editor);
        td_gui_end_popup();
    }
}
