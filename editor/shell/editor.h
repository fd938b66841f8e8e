// The editor's shell: its window and loop, and how a feature joins in from a file of its own.
//
//   static const TdPanel panels[] = {{"Notes", TD_ICON_EDIT, TD_DOCK_RIGHT, draw_notes}};
//   TD_EDITOR_MODULE(notes, .size = sizeof(Notes), .panels = TD_LIST(panels));
//
// Everything here is for the main thread, but for a module's `log`.
#pragma once

#include "editor/gui/gui.h"
#include "editor/model/workspace.h"
#include "runtime/game/instance.h"
#include "runtime/ports/window.h"
#include "runtime/render/renderer.h"

// Read these members freely.
typedef struct TdEditor {
    TdJobs *jobs;
    TdRenderer *renderer;
    TdWindowState window;
    TdLog log;              // to standard error and to each module's `log`
    TdWorkspace *workspace; // there whenever a module is called
    TdDocument *document;   // what Undo and Save act on; may be NULL
    TdDocument *scene;      // the scene that was last worked on; may be NULL
    TdArena frame;          // emptied before each turn of the loop
    bool attended;          // false in a run of so many frames, whose last must lack nothing
    double now;             // td_clock at the start of this turn

    struct TdShell *shell; // the shell's own
} TdEditor;

// Each callback gets its module's state.
typedef void TdEditorCall(TdEditor *editor, void *state);

// Panels ------------------------------------------------------------------------------------------

typedef enum TdDock {
    TD_DOCK_CENTER,
    TD_DOCK_BESIDE, // to the right of the centre
    TD_DOCK_LEFT,
    TD_DOCK_LEFT_LOWER,
    TD_DOCK_RIGHT,
    TD_DOCK_RIGHT_LOWER,
    TD_DOCK_BOTTOM,
    TD_DOCK_BOTTOM_RIGHT,
    TD_DOCK_COUNT
} TdDock;

typedef enum TdPanelFlags {
    TD_PANEL_CLOSED = 1, // until the user opens it from the Window menu, or it is shown
    TD_PANEL_BARE = 2,   // no padding and no scrolling, as for a viewport
} TdPanelFlags;

typedef struct TdPanel {
    const char *name; // unique; its title, and what its place is remembered by
    const char *icon;
    TdDock dock; // until the user moves it
    TdEditorCall *draw;
    uint32_t flags;
    // The rest is for a panel that is added while the editor runs.
    const char *title;    // optional
    TdDocument *document; // focusing it makes this the active one, and closing it asks to save
    TdEditorCall *closed; // it is gone, by the user's hand or with the project
} TdPanel;

// Copies the panel and its strings, and shows it. Its callbacks get `state`.
bool td_editor_add_panel(TdEditor *editor, const TdPanel *panel, void *state);
// Closes one of a module's panels, or removes one that was added, when the frame ends.
void td_editor_close_panel(TdEditor *editor, const char *name);
// Names each document's panel after its path again, when files have been moved.
void td_editor_follow_documents(TdEditor *editor);
// Opens the panel and brings its tab to the front. False if there is none of that name.
bool td_editor_show_panel(TdEditor *editor, const char *name, bool focus);
bool td_editor_panel_visible(const TdEditor *editor, const char *name);
// The name of the panel that was last clicked in, or "".
const char *td_editor_focused_panel(const TdEditor *editor);

// Commands ----------------------------------------------------------------------------------------

typedef enum TdCommandFlags {
    TD_COMMAND_SEPARATED = 1, // has a line above it in its menu
    TD_COMMAND_TOOLBAR = 2,   // has a button in the middle of the toolbar
    TD_COMMAND_GLOBAL = 4,    // its shortcut works while a field or a game has the keyboard
} TdCommandFlags;

typedef struct TdShortcut {
    TdControl key;
    uint32_t modifiers; // TdModifier
} TdShortcut;

// Every command is in the command palette. Several may share a name or a shortcut: the first that
// is enabled runs, so each kind of document can have its own Copy.
typedef struct TdEditorCommand {
    const char *name; // "Save all"
    const char *menu; // "File", "Edit", "Scene", "View", "Play", "Tools", "Window", "Help" or NULL
    const char *icon;
    TdEditorCall *run;
    TdShortcut shortcut, other_shortcut;
    bool (*enabled)(TdEditor *editor, void *state); // optional, as is the next
    bool (*checked)(TdEditor *editor, void *state);
    uint32_t flags;
} TdEditorCommand;

// Runs a command once the panels of this frame are drawn, so that it may destroy what they show.
void td_editor_run(TdEditor *editor, const char *command);
// A command as an item of the current menu, or as a button with its icon.
void td_editor_menu_item(TdEditor *editor, const char *command);
void td_editor_button(TdEditor *editor, const char *command);

// Modules -----------------------------------------------------------------------------------------

typedef struct TdFieldContext TdFieldContext; // editor/widgets/fields.h

// Draws the value of some fields in every inspector, in place of the usual widget.
typedef struct TdFieldEditor {
    bool (*takes)(const TdField *field);
    // The value is shaped as in a scene file. To change it, replace it with one in `editor->frame`
    // and return true.
    bool (*draw)(const TdFieldContext *context, void *state, const TdField *field, TdValue *value);
} TdFieldEditor;

// A module's state lives from the opening of a project to its closing. Any member may be left out.
typedef struct TdEditorModule {
    const char *name;
    int order;   // lower ones come first in menus and among tabs; the shell's own are below 0
    size_t size; // of its state, which starts zeroed
    TD_LIST_OF(TdPanel) panels;
    TD_LIST_OF(TdEditorCommand) commands;
    TD_LIST_OF(TdFieldEditor) field_editors;

    TdEditorCall *open, *close;
    TdEditorCall *update;  // each turn of the loop, drawn or not; it must call no td_gui function
    TdEditorCall *toolbar; // after the buttons in the middle of the toolbar
    TdEditorCall *status;  // in the right half of the status bar
    TdEditorCall *overlay; // after the panels: for dialogs
    // Sees each event as it comes, gamepads included.
    void (*input)(TdEditor *editor, void *state, const TdInputEvent *event);
    // Hears all that is logged, on any thread but one at a time, even before `open`. It must not
    // log.
    void (*log)(void *state, TdLogLevel level, const char *line);
    // Opens a file of the project in a panel, or returns false for a kind that it does not know.
    bool (*open_file)(TdEditor *editor, void *state, const char *path);
    // Draws the Inspector panel and returns true, to show something other than the edited scene.
    bool (*inspect)(TdEditor *editor, void *state);
    // Adds items to the context menu of a file in the asset browser.
    void (*file_menu)(TdEditor *editor, void *state, const char *path);
    // Hears that a file or a folder has been moved. Open documents follow by themselves.
    void (*file_moved)(TdEditor *editor, void *state, const char *from, const char *to);
} TdEditorModule;

#ifdef _WIN32
#define TD_MODULE_SECTION ".rdata$td_modules_2"
#else
#define TD_MODULE_SECTION "td_modules"
#endif

// Defines a module. The linker gathers them, so there is no list to add it to.
#define TD_EDITOR_MODULE(id, ...)                                                                  \
    static const TdEditorModule id##_module = {.name = #id, __VA_ARGS__};                          \
    __attribute__((used,                                                                           \
                   section(TD_MODULE_SECTION))) static const TdEditorModule *const id##_entry =    \
        &id##_module

// Another module's state, or NULL.
void *td_editor_state(const TdEditor *editor, const char *module);
// The modules in order, with their states; NULL past the last.
const TdEditorModule *td_editor_module(const TdEditor *editor, size_t index, void **state);

// Services ----------------------------------------------------------------------------------------

// The editor sleeps until there is input. This asks for a frame within `seconds`; whatever moves
// calls it with 0 on each turn.
void td_editor_redraw(TdEditor *editor, double seconds);

// For this frame the keyboard is a game's, so that only global shortcuts work.
void td_editor_hold_keyboard(TdEditor *editor);

// Logs a line, and shows it in the status bar for a while.
void td_editor_say(TdEditor *editor, TdLogLevel level, const char *format, ...) TD_PRINTF(3, 4);
void td_editor_report(TdEditor *editor, const TdError *error);

// Opens a file of the project in the module that knows its kind, or else as the next does.
void td_editor_open_file(TdEditor *editor, const char *path);
// Opens a file in the user's own editor, at a line unless that is 0.
void td_editor_open_outside(TdEditor *editor, const char *path, int line);

// The icon of a file's kind, which is among TD_PICTURE_ICONS.
const char *td_editor_file_icon(TdEditor *editor, const char *path);
// "title" for "scenes/title.scene.json". It lasts for this turn of the loop, as do the next two.
const char *td_editor_file_title(TdEditor *editor, const char *path);
// A name from the user as a path that ends in `suffix`, or NULL. The second also makes the file.
const char *td_editor_file_path(TdEditor *editor, const char *name, const char *suffix,
                                TdError *error);
const char *td_editor_create_file(TdEditor *editor, const char *name, const char *suffix,
                                  const char *text, TdError *error);

// Asks for a line of text in a dialog, which stays, with the error, until `accept` succeeds.
typedef struct TdQuestion {
    const char *title, *doc, *initial, *verb; // copied
    bool (*accept)(TdEditor *editor, void *state, const char *answer, TdError *error);
    void *state;
    TdEditorCall *draw_more; // optional, under the field
    bool only_confirms;      // there is no field
    bool is_path;            // typing replaces only its name
} TdQuestion;

void td_editor_ask(TdEditor *editor, const TdQuestion *question);

// What is kept between runs, for this user. Recalling gives NULL or a value that lasts for this
// turn of the loop; remembering copies it.
const TdValue *td_editor_recall(const TdEditor *editor, const char *key);
void td_editor_remember(TdEditor *editor, const char *key, TdValue value);

// Destroys a render target once the frame that may show it has been drawn. Takes NULL.
void td_editor_retire_target(TdEditor *editor, const TdGpuTexture *target);

// Text that lasts for this turn of the loop; "" when memory runs out.
const char *td_editor_format(TdEditor *editor, const char *format, ...) TD_PRINTF(2, 3);
