// Scene editing: the open scenes, and what their panels share. Main thread only.
#pragma once

#include "editor/model/edits.h"
#include "editor/widgets/viewport.h"

typedef enum TdTool {
    TD_TOOL_MOVE,
    TD_TOOL_ROTATE,
    TD_TOOL_SCALE,
} TdTool;

// A drag of the gizmo, or of the selection itself.
typedef struct TdDrag {
    int handle; // 0 when there is none
    TdTool tool;
    TdVec3 pivot, axes[3];
    TD_ARRAY_OF(TdItem) items;
    TD_ARRAY_OF(TdTransform) starts; // in the world
    bool boxing;                     // it selects instead
} TdDrag;

// An open scene: its document's `view`.
typedef struct TdSceneTab {
    TdStage stage;
    TdViewport viewport;
    TdDrag drag;
    TdMap folded;     // by item: whether it is the other way from how it starts
    char filter[128]; // of the tree
    TdVec3 pointed;   // where the viewport's menu was opened
} TdSceneTab;

typedef struct TdScenes {
    TdTool tool;
    bool grid, snap, local, shapes;
    TdItem renaming, dragged;
    bool renaming_begins, focus_search;
    char name[TD_NAME_MOST_BYTES + 1];
    TdItem revealed, anchor; // the last that the tree scrolled to, and where a range begins
} TdScenes;

TdScenes *td_scenes(const TdEditor *editor);

// The scene being edited, with its stage up to date; or NULL.
TdSceneTab *td_scene_tab(TdEditor *editor);

// The item that the inspector shows: the last that was selected, or 0.
TdItem td_scene_primary(const TdSceneTab *tab);

// Reports the error unless `ok`, and draws again either way.
bool td_scene_did(TdEditor *editor, bool ok, const TdError *error);

// A round length in the world, some tens of pixels long in the view.
float td_scene_grid_step(const TdSceneTab *tab);

// What a component starts with when the user adds it.
TdValue td_scene_first_fields(TdEditor *editor, const TdSceneTab *tab, const char *component);
// The component that shows a type of asset, with its field for the file; or NULL.
const TdComponentDecl *td_scene_component_for(const TdRegistry *registry, const char *type,
                                              const TdField **field);

// Adds an entity with one component, or none, at a point of the world.
void td_scene_add(TdEditor *editor, TdSceneTab *tab, const char *component, TdItem parent,
                  TdVec3 at);
// Adds what shows a file; a script goes on `target` if there is one.
void td_scene_add_asset(TdEditor *editor, TdSceneTab *tab, const char *path, TdItem parent,
                        TdItem target, TdVec3 at);
// The items of a menu that adds entities, and of one about the selection.
void td_scene_add_menu(TdEditor *editor, TdSceneTab *tab, TdItem parent, TdVec3 at);
void td_scene_selection_menu(TdEditor *editor);

// Ask for a name, and give the selection a new script or make a prefab of it.
TdEditorCall td_scene_ask_for_script, td_scene_ask_for_prefab;

// The panels.
void td_scene_draw_view(TdEditor *editor, void *state); // a TdSceneTab
void td_scene_draw_tree(TdEditor *editor, void *state);
void td_scene_draw_inspector(TdEditor *editor, void *scenes);

// gizmo.c. Drawing gives the handle under the pointer, or 0; the selection itself is
// TD_HANDLE_BODY.
enum {
    TD_HANDLE_X = 1,       // then Y and Z
    TD_HANDLE_PLANE_X = 4, // across X; then Y and Z
    TD_HANDLE_CENTER = 7,
    TD_HANDLE_BODY
};

int td_gizmo_draw(TdEditor *editor, TdSceneTab *tab);
void td_gizmo_begin(TdEditor *editor, TdSceneTab *tab, int handle);
void td_gizmo_follow(TdEditor *editor, TdSceneTab *tab);

// Where the ray through a pixel meets a plane.
bool td_scene_on_plane(const TdViewport *viewport, TdVec2 pixel, TdVec3 point, TdVec3 normal,
                       TdVec3 *hit);
