// What the files of the shell share. Main thread only.
#pragma once

#include "editor/gui/painter.h"
#include "editor/shell/editor.h"
#include "runtime/base/thread.h"

typedef struct TdEditorDef {
    const char *project;    // NULL for the start screen
    const char *screenshot; // optional
    const char *probe;      // optional
    int64_t frames;         // to draw before leaving; 0 for no end
    int32_t width, height;  // 0 for the last size
    float scale;            // 0 for the display's
} TdEditorDef;

// Runs the editor until it is closed.
bool td_editor_main(const TdEditorDef *def, TdError *error);

typedef struct TdLoadedModule {
    const TdEditorModule *module;
    void *state;
} TdLoadedModule;

typedef struct TdOpenPanel {
    TdPanel panel; // its strings are those below
    char name[1100], title[256], icon[8];
    void *state;
    TdDock dock;
    uint64_t raised; // the highest in a dock is in front
    bool added, open, closing, visible;
} TdOpenPanel;

enum {
    TD_SPLIT_LEFT,
    TD_SPLIT_RIGHT,
    TD_SPLIT_BOTTOM,
    TD_SPLIT_CENTER,
    TD_SPLIT_LEFT_LOWER,
    TD_SPLIT_RIGHT_LOWER,
    TD_SPLIT_BOTTOM_RIGHT,
    TD_SPLIT_COUNT
};

typedef struct TdLayout {
    TD_ARRAY_OF(TdOpenPanel *) panels; // in the order of their tabs
    TdOpenPanel *focused, *maximised;
    float splits[TD_SPLIT_COUNT]; // fractions
    uint64_t raises;
} TdLayout;

// What waits for the user to decide about unsaved work.
typedef enum TdLeaving {
    TD_STAYING,
    TD_LEAVING_PANEL,
    TD_LEAVING_PROJECT,
    TD_LEAVING_EDITOR,
} TdLeaving;

typedef struct TdDialogs {
    const char *opening; // the one to open in the next frame
    TdLeaving leaving;
    TdDocument *leaving_document;
    TdQuestion question;
    char title[128], doc[256], verb[32], answer[1024];
    TdError error;
    char filter[128];
    int chosen;
    bool lists_files;
} TdDialogs;

typedef struct TdStartScreen {
    char folder[TD_PATH_SIZE], name[128];
    TdError error;
    TdArena listing;
    TdValue folders;
    uint64_t listed; // the name of the folder that they are in
    bool creating;
} TdStartScreen;

typedef struct TdShell {
    TdEditorDef def;
    const TdWindowBackend *backend;
    TdWindow *window;
    TdGuiPainter painter;
    TdPointerShape pointer;
    char title[512];
    TD_ARRAY_OF(TdInputEvent) events;
    TD_ARRAY_OF(const TdGpuTexture *) retired;
    double due, last_frame; // on the clock
    double overrun;         // seconds by which drawing the last frame exceeded LONGEST_FRAME
    int frames_owed;
    int64_t frames;
    bool quit, keyboard_held;
    TdLeaving left;                  // decided, and done between frames
    char next_project[TD_PATH_SIZE]; // likewise

    TD_ARRAY_OF(TdLoadedModule) modules;
    TD_ARRAY_OF(const char *) queued; // commands
    TdMutex log_mutex;
    TdLayout layout;
    TdDialogs dialogs;
    TdStartScreen start;
    char message[TD_ERROR_TEXT_SIZE];
    TdLogLevel message_level;
    double message_until;

    char data_folder[TD_PATH_SIZE]; // "" if the user has none
    TdArena remembered;
    TdValue preferences;
    double preferences_due; // 0 while they are as on disk

    TdBuffer probe;
    uint32_t probe_marks;
} TdShell;

// project.c: opens and closes the workspace and the modules.
bool td_shell_open_project(TdEditor *editor, const char *path, TdError *error);
void td_shell_close_project(TdEditor *editor);
void td_shell_log(void *editor, TdLogLevel level, const char *line);

// preferences.c
void td_shell_read_preferences(TdEditor *editor);
void td_shell_write_preferences(TdEditor *editor);

// panels.c
bool td_shell_add_module_panels(TdEditor *editor);
void td_shell_reset_layout(TdEditor *editor);
void td_shell_remember_layout(TdEditor *editor);
void td_shell_focus(TdEditor *editor, TdOpenPanel *panel);
void td_shell_ask_to_close(TdEditor *editor, TdOpenPanel *panel);
void td_shell_sweep_panels(TdEditor *editor, bool all);

// docks.c
void td_shell_draw_docks(TdEditor *editor, TdGuiBox box);

// commands.c
typedef struct TdBoundCommand {
    const TdEditorCommand *command;
    void *state;
    bool enabled;
} TdBoundCommand;

// Each name once, as the first of that name that is enabled. Lasts for this turn of the loop.
size_t td_shell_commands(TdEditor *editor, TdBoundCommand **commands);
const char *td_shell_shortcut_text(TdEditor *editor, TdShortcut shortcut);
void td_shell_run_commands(TdEditor *editor);

// chrome.c: all of a frame's widgets.
void td_shell_draw(TdEditor *editor, TdVec2 size);

// dialogs.c
#define TD_DIALOG_PALETTE "Palette"
#define TD_DIALOG_SHORTCUTS "Shortcuts"
void td_shell_leave(TdEditor *editor, TdLeaving leaving, TdDocument *document);
bool td_shell_save(TdEditor *editor, TdDocument *document);
void td_shell_draw_dialogs(TdEditor *editor);
// The last row of a dialog, at its right. Gives the place of the button that was pressed, or -1.
int td_shell_buttons(const char *const *labels);

// start.c
void td_shell_draw_start(TdEditor *editor, TdVec2 size);
void td_shell_note_recent(TdEditor *editor);
