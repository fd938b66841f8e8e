// Play mode in the editor's window: the module "play", which owns the session and its panels.
// Tools reach the running games through it. For the main thread.
#pragma once

#include "editor/play/live.h"
#include "editor/play/session.h"

#define PANEL_GAME "Game"
#define PANEL_RUNNING "Running"
#define PANEL_COMPARE "Compare"

// How one pane is shown.
typedef struct PaneView {
    uint32_t pane;
    TdViewport viewport;
    TdEntity selected;
    bool closing; // once the frame is built
    // The source around the line of its fault, and the pane's version when that was read.
    TdBuffer excerpt;
    int excerpt_line;
    uint64_t excerpt_version;
} PaneView;

typedef struct PlayMode {
    PlaySession session;
    ConsoleLog console;
    TdSpeakers *speakers;
    TD_ARRAY_OF(PaneView *) views;
    uint64_t disk_serial, assets_stamp; // of the files that the panes have
    double last_turn;                   // 0 when nothing was running

    bool has_keyboard; // the games have
    bool inspecting;   // the Inspector shows the focused pane
    bool selecting;    // a click picks an entity, and is not the game's
    bool alone;        // only the focused pane is shown
    uint32_t pointed;  // the pane under the pointer, or 0
    TdGuiBox pointed_box;

    PaneSetup draft; // in the dialog of a pane's setup
    TdError draft_error;
    EntityList entities;
    LiveState live;
    Differences now; // of the pair in the Compare panel
    uint64_t now_version;
} PlayMode;

static inline PlayMode *play_mode(const TdEditor *editor) {
    return td_editor_state(editor, "play");
}

// NULL when memory runs out.
PaneView *play_view(PlayMode *mode, const Pane *pane);

// These act on the game as it is now edited, show the result, and report what fails.
Pane *play_mode_open(TdEditor *editor, const PaneSetup *setup, const TdSave *from);
void play_mode_fork(TdEditor *editor, Pane *source, bool beside);
void play_mode_seek(TdEditor *editor, Pane *pane, uint64_t tick);
bool play_mode_restart(TdEditor *editor, Pane *pane, const PaneSetup *setup, TdError *error);

// The colour that stands for a pane, or for any other place in a list.
TdTint play_tint(size_t index);

// Differs whenever the pane's instance may, and between panes.
static inline uint64_t pane_stamp(const Pane *pane) {
    return (uint64_t)pane->id << 44 | pane->version;
}

// The panels, and their parts.
TdEditorCall game_panel_draw, running_panel_draw, compare_panel_draw;
bool running_inspect(TdEditor *editor, void *state);
void pane_draw(TdEditor *editor, PlayMode *mode, Pane *pane, TdGuiBox cell);
float pane_header_height(void);
void timeline_draw(TdEditor *editor, Pane *pane);
float timeline_height(void);
