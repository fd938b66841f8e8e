// A viewport: a widget that shows any instance, through its own cameras or a free one, and finds
// the entity under the pointer. For the main thread.
#pragma once

#include "editor/shell/editor.h"
#include "runtime/app/insets.h"
#include "systems/scene/bounds.h"

// A camera that the user steers: the wheel zooms and the middle button pans. The right button pans
// in 2D. In 3D it orbits, and while it is held W, A, S, D, Q and E fly.
typedef struct TdFreeCamera {
    bool is_3d;
    TdVec3 focus;
    float height;     // world units from the bottom edge to the top, at the focus; 0 until framed
    float yaw, pitch; // in radians
} TdFreeCamera;

#define TD_FREE_FOV 50.0f

static inline TdQuat td_free_camera_turn(const TdFreeCamera *free) {
    return td_quat_multiply(td_quat_around((TdVec3){0, 1, 0}, free->yaw),
                            td_quat_around((TdVec3){1, 0, 0}, -free->pitch));
}

// Start one zeroed, and set what is above the blank line at any time.
typedef struct TdViewport {
    bool is_free; // looks through `free`, and not through the instance's cameras
    TdFreeCamera free;
    float aspect; // width over height, with bars around it; 0 fills the widget
    float lag;    // as in TdGameView, as are the next two
    bool debug, hurried;
    float ground; // the side of the squares of a grid on the ground of a free 3D view, or 0
    bool markers; // shows entities that have no bounds as icons, which can be picked
    TdRun *run;   // the instance's, if it has one: the slots and the past that its widgets show

    // What the last td_viewport_draw found.
    TdGuiBox box;    // of the picture
    TdCamera camera; // the free one, or the instance's first
    bool hovered;
    bool flying;  // a key has moved the camera since the right button went down
    bool clicked; // the left button was let go where it went down
    double flown_at;
    TdGameView view;
    TdInsets insets;
} TdViewport;

// Draws the instance, which may be NULL, at once; so it need not outlive the call. The viewport is
// then the item. A size of 0 is all that is left.
void td_viewport_draw(TdEditor *editor, TdViewport *viewport, const char *name,
                      TdGameInstance *instance, TdVec2 size);
// Only the picture, at the size of `box`, into `view.target`.
bool td_viewport_render(TdEditor *editor, TdViewport *viewport, TdGameInstance *instance,
                        TdError *error);
void td_viewport_free(TdEditor *editor, TdViewport *viewport);

// Between the window's pixels and the world.
TdRay td_viewport_ray(const TdViewport *viewport, TdVec2 pixel);
bool td_viewport_project(const TdViewport *viewport, TdVec3 point, TdVec2 *pixel);
// The world units that a pixel spans at a point.
float td_viewport_pixel_size(const TdViewport *viewport, TdVec3 point);

// The topmost entity at a pixel, or none. If `after` is there too, the next one under that.
TdEntity td_viewport_pick(const TdViewport *viewport, TdGameInstance *instance, TdVec2 pixel,
                          TdEntity after);
bool td_viewport_covers(const TdViewport *viewport, TdGameInstance *instance, TdEntity entity,
                        TdVec2 pixel);
// The nearest point of anything that is seen at a pixel. False, leaving `point`, if there is none.
bool td_viewport_surface(const TdViewport *viewport, TdGameInstance *instance, TdVec2 pixel,
                         TdVec3 *point);

// Draws over the picture: a line through the world, or an entity's bounds.
void td_viewport_line(const TdViewport *viewport, TdVec3 from, TdVec3 to, TdTint tint,
                      float thickness);
void td_viewport_outline(const TdViewport *viewport, TdGameInstance *instance, TdEntity entity,
                         TdTint tint);

void td_viewport_draw_markers(const TdViewport *viewport, TdGameInstance *instance);
// ground.c: a view's `draw_more`.
bool td_viewport_draw_ground(const void *viewport, TdDraw *draw, TdError *error);

// The box around all of an entity's components, in its own space. False if it has none.
bool td_entity_bounds(TdGameInstance *instance, TdEntity entity, TdEntityBounds *bounds);
// Where a widget is laid out, in fractions of the game's view. False for an entity that is no
// widget, or does not show.
bool td_widget_place(TdGameInstance *instance, TdEntity entity, TdRegion *place);
// Whether an instance has anything that is best seen in 3D.
bool td_instance_has_solids(TdGameInstance *instance);

// Moves the free camera to see these entities; with none, what the scene's camera sees, or else
// all.
void td_viewport_frame(TdViewport *viewport, TdGameInstance *instance, const TdEntity *entities,
                       size_t count);

// The camera of an entity that has one, or with no entity the instance's first. False if none.
bool td_viewport_game_camera(TdGameInstance *instance, TdEntity entity, TdCamera *camera,
                             float *aspect);

// The icon of a component, and of an entity by its most telling one.
const char *td_component_icon(const char *component);
const char *td_entity_icon(TdGameInstance *instance, TdEntity entity);
