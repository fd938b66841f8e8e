// The gizmo: handles that move, turn and scale the selection, in 2D and 3D alike.
#include "editor/scene/scenes.h"

#include <float.h>

#define ARM_PIXELS 76
#define REACH_PIXELS 7
#define HOT_TINT 0xffe066ffu
#define SNAP_RADIANS ((float)TD_PI / 12)

enum {
    RING_POINTS = 48
};

typedef struct Gizmo {
    const TdViewport *viewport;
    TdTool tool;
    TdVec3 pivot, axes[3];
    TdVec2 center;
    float arm; // in the world
    int hot;
    bool painting; // and not looking for the nearest handle
    float nearest;
} Gizmo;

static bool locate(TdEditor *editor, TdSceneTab *tab, Gizmo *gizmo) {
    const TdStageNode *node = td_stage_node(&tab->stage, td_scene_primary(tab));
    // A widget is laid out by its own fields.
    if (!node ||
        td_widget_place(tab->stage.instance, td_stage_entity(&tab->stage, node), &(TdRegion){0}))
        return false;
    const TdScenes *scenes = td_scenes(editor);
    TdTransform world =
        td_scene_world_transform(tab->stage.scene, td_stage_entity(&tab->stage, node));
    TdQuat turn =
        scenes->local || scenes->tool == TD_TOOL_SCALE ? world.rotation : (TdQuat){0, 0, 0, 1};
    TdMatrix frame = td_matrix_compose(world.position, turn, (TdVec3){1, 1, 1});
    *gizmo = (Gizmo){&tab->viewport, scenes->tool, world.position, {frame.x, frame.y, frame.z}};
    gizmo->arm = td_viewport_pixel_size(&tab->viewport, gizmo->pivot) * td_gui_scaled(ARM_PIXELS);
    return td_viewport_project(&tab->viewport, gizmo->pivot, &gizmo->center);
}

// Handles: each is visited once to find the one under the pointer, and once to be drawn
// -------------

static float distance_to(TdVec2 from, TdVec2 to) {
    TdVec2 at = td_gui_pointer(), way = {to.x - from.x, to.y - from.y};
    float part = ((at.x - from.x) * way.x + (at.y - from.y) * way.y) /
                 fmaxf(way.x * way.x + way.y * way.y, 1e-6f);
    part = fmaxf(0, fminf(part, 1));
    return hypotf(from.x + way.x * part - at.x, from.y + way.y * part - at.y);
}

static void offer(Gizmo *gizmo, int handle, float distance) {
    if (!gizmo->painting && distance < gizmo->nearest) {
        gizmo->nearest = distance;
        gizmo->hot = handle;
    }
}

static TdVec2 project(const Gizmo *gizmo, int a, float along_a, int b, float along_b) {
    TdVec3 point = td_vec3_add_scaled(gizmo->pivot, gizmo->axes[a % 3], along_a * gizmo->arm);
    TdVec2 pixel = gizmo->center;
    td_viewport_project(gizmo->viewport,
                        td_vec3_add_scaled(point, gizmo->axes[b % 3], along_b * gizmo->arm),
                        &pixel);
    return pixel;
}

static TdTint tint_of(const Gizmo *gizmo, int handle, int axis) {
    return gizmo->hot == handle ? HOT_TINT : td_tint_axis(axis);
}

static void mark(const char *name, int axis, TdVec2 at) {
    char label[] = {"xyz"[axis], 0};
    td_gui_push(name);
    td_gui_mark(label, (TdGuiBox){at.x, at.y}, NULL);
    td_gui_pop();
}

static void visit_arm(Gizmo *gizmo, int axis) {
    TdVec2 from = gizmo->center, tip = project(gizmo, axis, 1, 0, 0);
    float length = hypotf(tip.x - from.x, tip.y - from.y), size = td_gui_scaled(5);
    if (length < td_gui_scaled(14))
        return;
    TdVec2 way = {(tip.x - from.x) / length * size, (tip.y - from.y) / length * size};
    from = (TdVec2){from.x + 2 * way.x, from.y + 2 * way.y};
    offer(gizmo, TD_HANDLE_X + axis,
          distance_to(from, (TdVec2){tip.x + 2 * way.x, tip.y + 2 * way.y}));
    if (!gizmo->painting)
        return;
    TdTint tint = tint_of(gizmo, TD_HANDLE_X + axis, axis);
    td_gui_polyline((TdVec2[]){from, tip}, 2, 0x00000060, td_gui_scaled(4), false);
    td_gui_polyline((TdVec2[]){from, tip}, 2, tint, td_gui_scaled(2), false);
    if (gizmo->tool == TD_TOOL_SCALE)
        td_gui_fill((TdGuiBox){tip.x - size, tip.y - size, 2 * size, 2 * size}, tint, 1);
    else
        td_gui_polygon((TdVec2[]){{tip.x + way.y, tip.y - way.x},
                                  {tip.x + 2.8f * way.x, tip.y + 2.8f * way.y},
                                  {tip.x - way.y, tip.y + way.x}},
                       3, tint);
    mark("arm", axis, tip);
}

static void visit_plane(Gizmo *gizmo, int axis) {
    if (fabsf(td_vec3_dot(gizmo->axes[axis],
                          td_viewport_ray(gizmo->viewport, gizmo->center).direction)) < 0.2f)
        return;
    TdVec2 corners[4], middle = project(gizmo, axis + 1, 0.4f, axis + 2, 0.4f);
    for (int i = 0; i < 4; i++)
        corners[i] = project(gizmo, axis + 1, i == 1 || i == 2 ? 0.52f : 0.28f, axis + 2,
                             i < 2 ? 0.28f : 0.52f);
    offer(gizmo, TD_HANDLE_PLANE_X + axis, distance_to(middle, middle) - td_gui_scaled(4));
    if (!gizmo->painting)
        return;
    TdTint tint = tint_of(gizmo, TD_HANDLE_PLANE_X + axis, axis);
    td_gui_polygon(corners, 4, td_tint_alpha(tint, 0.35f));
    td_gui_polyline(corners, 4, tint, 1, true);
}

static void visit_ring(Gizmo *gizmo, int axis) {
    TdVec2 points[RING_POINTS];
    for (int i = 0; i < RING_POINTS; i++) {
        float angle = (float)i * 2 * (float)TD_PI / RING_POINTS;
        points[i] = project(gizmo, axis + 1, cosf(angle), axis + 2, sinf(angle));
    }
    for (int i = 0; i < RING_POINTS; i++)
        offer(gizmo, TD_HANDLE_X + axis, distance_to(points[i], points[(i + 1) % RING_POINTS]));
    if (!gizmo->painting)
        return;
    td_gui_polyline(points, RING_POINTS, 0x00000060, td_gui_scaled(4), true);
    td_gui_polyline(points, RING_POINTS, tint_of(gizmo, TD_HANDLE_X + axis, axis), td_gui_scaled(2),
                    true);
    mark("ring", axis, points[0]);
}

static void visit_handles(Gizmo *gizmo) {
    bool is_3d = gizmo->viewport->free.is_3d;
    for (int axis = 0; axis < 3; axis++) {
        if (gizmo->tool != TD_TOOL_ROTATE)
            visit_arm(gizmo, axis);
        else if (is_3d || axis == 2)
            visit_ring(gizmo, axis);
        if (gizmo->tool == TD_TOOL_MOVE && is_3d)
            visit_plane(gizmo, axis);
    }
    if (gizmo->tool != TD_TOOL_ROTATE)
        offer(gizmo, TD_HANDLE_CENTER,
              distance_to(gizmo->center, gizmo->center) - td_gui_scaled(3));
    if (gizmo->painting) {
        td_gui_circle(gizmo->center, td_gui_scaled(6), 0x00000080, 0);
        td_gui_circle(gizmo->center, td_gui_scaled(4),
                      gizmo->hot == TD_HANDLE_CENTER ? HOT_TINT : 0xffffffff, 0);
        td_gui_mark("center", (TdGuiBox){gizmo->center.x, gizmo->center.y}, NULL);
    }
}

int td_gizmo_draw(TdEditor *editor, TdSceneTab *tab) {
    Gizmo gizmo;
    if (!locate(editor, tab, &gizmo))
        return 0;
    gizmo.hot = tab->drag.handle;
    gizmo.nearest = td_gui_scaled(REACH_PIXELS);
    if (!gizmo.hot && tab->viewport.hovered && !tab->drag.boxing)
        visit_handles(&gizmo);
    gizmo.painting = true;
    td_gui_push("Gizmo");
    visit_handles(&gizmo);
    td_gui_pop();
    return gizmo.hot;
}

// Dragging ----------------------------------------------------------------------------------------

void td_gizmo_begin(TdEditor *editor, TdSceneTab *tab, int handle) {
    TdDrag *drag = &tab->drag;
    TdStage *stage = &tab->stage;
    Gizmo gizmo;
    TdItem *items;
    size_t count = td_edit_topmost(stage, &editor->frame, &items);
    if (!locate(editor, tab, &gizmo) || !TD_RESIZE(&drag->items, NULL, count) ||
        !TD_RESIZE(&drag->starts, NULL, count))
        return;
    drag->handle = handle;
    drag->tool = handle == TD_HANDLE_BODY ? TD_TOOL_MOVE : gizmo.tool;
    drag->pivot = gizmo.pivot;
    memcpy(drag->axes, gizmo.axes, sizeof drag->axes);
    for (size_t i = 0; i < count; i++) {
        drag->items.items[i] = items[i];
        drag->starts.items[i] = td_scene_world_transform(
            stage->scene, td_stage_entity(stage, td_stage_node(stage, items[i])));
    }
}

// What the drag has come to so far, about its pivot.
typedef struct Motion {
    TdVec3 shift, scale;
    TdQuat turn;
    const char *text;
} Motion;

// Where the press and the pointer are on a plane through the pivot, as seen from that.
static bool on_plane(const TdSceneTab *tab, TdVec3 normal, TdVec3 *from, TdVec3 *to) {
    TdVec3 pivot = tab->drag.pivot;
    if (!td_scene_on_plane(&tab->viewport, td_gui_press_point(TD_MOUSE_LEFT), pivot, normal,
                           from) ||
        !td_scene_on_plane(&tab->viewport, td_gui_pointer(), pivot, normal, to))
        return false;
    *from = td_vec3_sub(*from, pivot);
    *to = td_vec3_sub(*to, pivot);
    return true;
}

// The plane that the handle moves in. An arm's holds the arm and faces the camera best.
static TdVec3 normal_of(const TdSceneTab *tab) {
    const TdDrag *drag = &tab->drag;
    TdVec3 eye = tab->viewport.camera.pose.z;
    if (drag->handle == TD_HANDLE_BODY && tab->viewport.free.is_3d)
        return (TdVec3){0, 1, 0};
    if (drag->handle >= TD_HANDLE_CENTER)
        return eye;
    TdVec3 axis = drag->axes[(drag->handle - TD_HANDLE_X) % 3];
    return drag->handle >= TD_HANDLE_PLANE_X || drag->tool == TD_TOOL_ROTATE
               ? axis
               : td_vec3_add_scaled(eye, axis, -td_vec3_dot(eye, axis));
}

static float rounded(float value, float unit) {
    return (float)(round((double)value / unit) * unit);
}

static void move(TdEditor *editor, const TdSceneTab *tab, TdVec3 way, bool snap, Motion *motion) {
    const TdDrag *drag = &tab->drag;
    static const TdVec3 world[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const TdVec3 *axes = drag->handle >= TD_HANDLE_CENTER ? world : drag->axes;
    float unit = td_scene_grid_step(tab);
    unit = snap ? unit : powf(10, floorf(log10f(unit / 10)));
    for (int i = 0; i < 3; i++) {
        float start = td_vec3_dot(drag->pivot, axes[i]), along = td_vec3_dot(way, axes[i]);
        bool free = drag->handle >= TD_HANDLE_PLANE_X
                        ? fabsf(td_vec3_dot(axes[i], normal_of(tab))) < 0.999f
                        : drag->handle == TD_HANDLE_X + i;
        if (free)
            motion->shift =
                td_vec3_add_scaled(motion->shift, axes[i], rounded(start + along, unit) - start);
    }
    TdVec3 at = td_vec3_add(drag->pivot, motion->shift);
    motion->text = tab->viewport.free.is_3d
                       ? td_editor_format(editor, "%.5g, %.5g, %.5g", at.x, at.y, at.z)
                       : td_editor_format(editor, "%.5g, %.5g", at.x, at.y);
}

static bool measure(TdEditor *editor, const TdSceneTab *tab, Motion *motion) {
    const TdDrag *drag = &tab->drag;
    bool snap = td_scenes(editor)->snap != ((td_gui_modifiers() & TD_MODIFIER_CONTROL) != 0);
    TdVec3 from, to, normal = normal_of(tab);
    *motion = (Motion){.scale = {1, 1, 1}, .turn.w = 1};
    if (!on_plane(tab, normal, &from, &to))
        return false;
    if (drag->tool == TD_TOOL_MOVE) {
        move(editor, tab, td_vec3_sub(to, from), snap, motion);
    } else if (drag->tool == TD_TOOL_ROTATE) {
        float angle = atan2f(td_vec3_dot(td_vec3_cross(from, to), normal), td_vec3_dot(from, to));
        angle = rounded(angle, snap ? SNAP_RADIANS : SNAP_RADIANS / 15);
        motion->turn = td_quat_around(normal, angle);
        motion->text = td_editor_format(editor, "%.0f\u00b0", angle * 180 / TD_PI);
    } else {
        int axis = drag->handle - TD_HANDLE_X;
        TdVec2 press = td_gui_press_point(TD_MOUSE_LEFT), at = td_gui_pointer();
        float factor = axis < 3
                           ? td_vec3_dot(to, drag->axes[axis]) / td_vec3_dot(from, drag->axes[axis])
                           : exp2f((at.x - press.x + press.y - at.y) / td_gui_scaled(100));
        factor = fmaxf(rounded(factor, snap ? 0.25f : 0.01f), snap ? 0.25f : 0.01f);
        motion->scale = (TdVec3){axis == 0 || axis > 2 ? factor : 1,
                                 axis == 1 || axis > 2 ? factor : 1, axis >= 2 ? factor : 1};
        motion->text = td_editor_format(editor, "\u00d7 %.3g", factor);
    }
    return true;
}

static TdTransform moved(const TdDrag *drag, const Motion *motion, TdTransform world) {
    const float factors[] = {motion->scale.x, motion->scale.y, motion->scale.z};
    TdVec3 offset = td_vec3_sub(world.position, drag->pivot), scaled = offset;
    for (int i = 0; i < 3; i++)
        scaled = td_vec3_add_scaled(scaled, drag->axes[i],
                                    td_vec3_dot(offset, drag->axes[i]) * (factors[i] - 1));
    TdVec3 shift =
        td_vec3_add(motion->shift, td_vec3_sub(td_quat_rotate(motion->turn, scaled), offset));
    return (TdTransform){
        td_vec3_add(world.position, shift),
        td_quat_multiply(motion->turn, world.rotation),
        {world.scale.x * factors[0], world.scale.y * factors[1], world.scale.z * factors[2]}};
}

// Sums of floats leave dust in the last digits, which a file is better without.
static TdVec3 dusted(TdVec3 vector) {
    return (TdVec3){(float)(round(vector.x * 1e4) / 1e4), (float)(round(vector.y * 1e4) / 1e4),
                    (float)(round(vector.z * 1e4) / 1e4)};
}

void td_gizmo_follow(TdEditor *editor, TdSceneTab *tab) {
    static const char *const labels[] = {"Move", "Rotate", "Scale"};
    const TdDrag *drag = &tab->drag;
    TdStage *stage = &tab->stage;
    Motion motion;
    TdTransform *next = td_arena_alloc(&editor->frame, (drag->items.count + 1) * sizeof *next);
    if (!next || !measure(editor, tab, &motion))
        return;
    for (uint32_t i = 0; i < drag->items.count; i++) {
        TdEntity entity = td_stage_entity(stage, td_stage_node(stage, drag->items.items[i]));
        if (!entity.index)
            return;
        TdTransform local = td_transform_under(stage->scene, td_scene_parent(stage->scene, entity),
                                               moved(drag, &motion, drag->starts.items[i]));
        // Only what the tool is for is written, whatever the round trip did to the rest.
        next[i] = td_scene_transforms(stage->scene)[entity.index];
        if (drag->tool == TD_TOOL_MOVE || drag->items.count > 1)
            next[i].position = dusted(local.position);
        if (drag->tool == TD_TOOL_ROTATE)
            next[i].rotation = local.rotation;
        if (drag->tool == TD_TOOL_SCALE)
            next[i].scale = dusted(local.scale);
    }
    TdError error;
    uint64_t version = stage->document->version;
    if (!td_edit_transforms(stage, labels[drag->tool], drag->items.items, next, drag->items.count,
                            &error))
        td_editor_report(editor, &error);
    if (stage->document->version != version)
        td_editor_redraw(editor, 0);
    TdVec2 at = td_gui_pointer();
    TdGuiBox label = {at.x + td_gui_scaled(18), at.y + td_gui_scaled(14),
                      td_gui_text_size(motion.text).x + td_gui_scaled(14), td_gui_row_height()};
    td_gui_fill(label, 0x121317e0, td_gui_scaled(4));
    td_gui_write_in(label, 0.5f, TD_TINT_TEXT, motion.text);
}
