// The module "play": its commands, its turn of the loop, and the way of input to the games.
#include "editor/play/mode.h"

#include "runtime/app/backends.h"
#include "runtime/app/window_settings.h"

#include <stdio.h>

enum {
    PREVIEW_COUNT = 4
};

TdTint play_tint(size_t index) {
    static const TdTint tints[] = {0x5b9dffff, 0xf0a04bff, 0x62cc85ff, 0xd583e8ff, 0x4fd0d6ff,
                                   0xf27d98ff, 0xd6d65cff, 0x9c8cffff, 0xc79a7aff, 0x9fb3c8ff};
    return tints[index % TD_COUNT(tints)];
}

PaneView *play_view(PlayMode *mode, const Pane *pane) {
    for (uint32_t i = 0; i < mode->views.count; i++)
        if (mode->views.items[i]->pane == pane->id)
            return mode->views.items[i];
    PaneView *view = TD_NEW(NULL, PaneView);
    if (!view || !TD_APPEND(&mode->views, NULL, view)) {
        TD_DELETE(NULL, view);
        return NULL;
    }
    view->pane = pane->id;
    return view;
}

static void drop_closed_views(TdEditor *editor, PlayMode *mode) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < mode->views.count; i++) {
        PaneView *view = mode->views.items[i];
        Pane *pane = play_find(&mode->session, view->pane);
        if (pane && !view->closing) {
            mode->views.items[kept++] = view;
            continue;
        }
        if (pane)
            play_close(pane);
        td_viewport_free(editor, &view->viewport);
        td_buffer_free(&view->excerpt);
        TD_DELETE(NULL, view);
    }
    mode->views.count = kept;
}

// Panes ---------------------------------------------------------------------------------------

// A reload costs a rewound game its future, so notes and traces in the project must cause none.
static uint64_t stamp_assets(const TdWorkspace *workspace) {
    const TdAssets *assets = td_resource_assets(workspace->resource);
    uint64_t stamp = 0;
    for (uint32_t i = 0; i < workspace->watch.files.count; i++) {
        const TdWatchedFile *file = &workspace->watch.files.items[i];
        const uint64_t parts[] = {td_name(file->path), file->seen.size,
                                  (uint64_t)file->seen.modified};
        stamp ^= td_assets_type_of(assets, file->path) ? td_hash(parts, sizeof parts) : 0;
    }
    return stamp;
}

static void show_games(TdEditor *editor) {
    (void)td_editor_show_panel(editor, PANEL_RUNNING, false);
    (void)td_editor_show_panel(editor, PANEL_GAME, true);
    td_editor_redraw(editor, 0);
}

Pane *play_mode_open(TdEditor *editor, const PaneSetup *setup, const TdSave *from) {
    PlayMode *mode = play_mode(editor);
    TdError error;
    if (!mode->session.panes.count) {
        mode->disk_serial = editor->workspace->disk_serial;
        mode->assets_stamp = stamp_assets(editor->workspace);
    }
    play_set_game(&mode->session, td_workspace_resource(editor->workspace));
    Pane *pane = play_open(&mode->session, setup, from, &error);
    if (pane)
        show_games(editor);
    else
        td_editor_report(editor, &error);
    return pane;
}

bool play_mode_restart(TdEditor *editor, Pane *pane, const PaneSetup *setup, TdError *error) {
    play_set_game(pane->session, td_workspace_resource(editor->workspace));
    td_editor_redraw(editor, 0);
    return play_restart(pane, setup, error);
}

void play_mode_fork(TdEditor *editor, Pane *source, bool beside) {
    PlayMode *mode = play_mode(editor);
    TdError error;
    Pane *fork = play_fork(source, beside, &error);
    if (!fork) {
        td_editor_report(editor, &error);
        return;
    }
    PaneView *from = play_view(mode, source), *to = play_view(mode, fork);
    if (from && to) {
        to->selected = from->selected;
        to->viewport.is_free = from->viewport.is_free;
        to->viewport.free = from->viewport.free;
    }
    mode->alone = false;
    if (beside)
        (void)td_editor_show_panel(editor, PANEL_COMPARE, false);
    show_games(editor);
}

void play_mode_seek(TdEditor *editor, Pane *pane, uint64_t tick) {
    TdError error;
    if (!play_seek(pane, tick, &error))
        td_editor_report(editor, &error);
}

// Commands ------------------------------------------------------------------------------------

static Pane *focused(void *state) {
    return ((PlayMode *)state)->session.focused;
}

static bool is_playing(TdEditor *editor, void *state) {
    (void)editor;
    return focused(state) != NULL;
}

static bool is_stopped(TdEditor *editor, void *state) {
    return !is_playing(editor, state);
}

static bool is_paused(TdEditor *editor, void *state) {
    return is_playing(editor, state) && pane_leader(focused(state))->paused;
}

static bool can_run(TdEditor *editor, void *state) {
    return is_playing(editor, state) && !pane_stopped_member(focused(state));
}

static bool has_past(TdEditor *editor, void *state) {
    return is_playing(editor, state) && focused(state)->started;
}

static PaneSetup edited_scene(const TdEditor *editor) {
    PaneSetup setup = {0};
    (void)snprintf(setup.scene, sizeof setup.scene, "%s", editor->scene ? editor->scene->path : "");
    return setup;
}

static void play_scene(TdEditor *editor, void *state) {
    (void)state;
    PaneSetup setup = edited_scene(editor);
    (void)play_mode_open(editor, &setup, NULL);
}

static void play_game(TdEditor *editor, void *state) {
    (void)state;
    (void)play_mode_open(editor, &(PaneSetup){0}, NULL);
}

static void put_away(TdEditor *editor, PlayMode *mode) {
    play_set_game(&mode->session, NULL);
    entity_list_free(&mode->entities);
    live_state_free(&mode->live);
    differences_clear(&mode->now);
    mode->has_keyboard = mode->inspecting = mode->alone = false;
    for (const char *const *name = TD_NAMES(PANEL_GAME, PANEL_RUNNING, PANEL_COMPARE); *name;
         name++)
        td_editor_close_panel(editor, *name);
    td_editor_redraw(editor, 0);
}

static void stop(TdEditor *editor, void *state) {
    PlayMode *mode = state;
    play_stop(&mode->session);
    put_away(editor, mode);
}

static void add_pane(TdEditor *editor, void *state) {
    PlayMode *mode = state;
    PaneSetup setup = focused(mode) ? focused(mode)->setup : edited_scene(editor);
    for (uint32_t i = 0; i < mode->session.panes.count; i++)
        if (mode->session.panes.items[i]->setup.seed >= setup.seed)
            setup.seed = mode->session.panes.items[i]->setup.seed + 1;
    mode->alone = false;
    (void)play_mode_open(editor, &setup, NULL);
}

static void open_previews(TdEditor *editor, void *state) {
    PlayMode *mode = state;
    play_stop(&mode->session);
    for (int i = 0; i < PREVIEW_COUNT; i++)
        add_pane(editor, mode);
    if (mode->session.panes.count)
        play_focus(&mode->session, mode->session.panes.items[0]);
}

static void restart_all(TdEditor *editor, void *state) {
    const PlaySession *session = &((PlayMode *)state)->session;
    TdError error;
    for (uint32_t i = 0; i < session->panes.count; i++)
        if (!play_mode_restart(editor, session->panes.items[i], &session->panes.items[i]->setup,
                               &error))
            td_editor_report(editor, &error);
}

static void pause_all(TdEditor *editor, void *state) {
    const PlaySession *session = &((PlayMode *)state)->session;
    bool paused = !is_paused(editor, state);
    for (uint32_t i = 0; i < session->panes.count; i++) {
        Pane *pane = session->panes.items[i];
        pane->paused = paused || pane_stopped_member(pane);
        pane->searching = false;
    }
    td_editor_redraw(editor, 0);
}

static void step_all(TdEditor *editor, void *state) {
    (void)editor;
    const PlaySession *session = &((PlayMode *)state)->session;
    for (uint32_t i = 0; i < session->panes.count; i++)
        if (!session->panes.items[i]->leader)
            play_step(session->panes.items[i]);
}

static void step_back(TdEditor *editor, void *state) {
    const PlaySession *session = &((PlayMode *)state)->session;
    for (uint32_t i = 0; i < session->panes.count; i++) {
        Pane *pane = session->panes.items[i];
        if (!pane->leader && pane->started)
            play_mode_seek(editor, pane, pane_tick(pane) ? pane_tick(pane) - 1 : 0);
    }
}

static void fork_alone(TdEditor *editor, void *state) {
    play_mode_fork(editor, focused(state), false);
}

static void fork_beside(TdEditor *editor, void *state) {
    play_mode_fork(editor, focused(state), true);
}

#define IN_TOOLBAR (TD_COMMAND_TOOLBAR | TD_COMMAND_GLOBAL)

static const TdEditorCommand commands[] = {
    {"Play",
     "Play",
     TD_ICON_PLAY,
     play_scene,
     {TD_KEY_F5},
     .enabled = is_stopped,
     .flags = IN_TOOLBAR},
    {"Play from the start scene",
     "Play",
     NULL,
     play_game,
     {TD_KEY_F5, TD_MODIFIER_CONTROL},
     .flags = TD_COMMAND_GLOBAL},
    {"Stop", "Play", TD_ICON_STOP, stop, {TD_KEY_F5}, .enabled = is_playing, .flags = IN_TOOLBAR},
    {"Restart",
     "Play",
     TD_ICON_REFRESH,
     restart_all,
     {TD_KEY_F5, TD_MODIFIER_SHIFT},
     .enabled = is_playing,
     .flags = TD_COMMAND_GLOBAL},
    {"Pause",
     "Play",
     TD_ICON_PAUSE,
     pause_all,
     {TD_KEY_F6},
     .enabled = can_run,
     .checked = is_paused,
     .flags = IN_TOOLBAR | TD_COMMAND_SEPARATED},
    {"Step", "Play", TD_ICON_STEP, step_all, {TD_KEY_F7}, .enabled = can_run, .flags = IN_TOOLBAR},
    {"Step back",
     "Play",
     TD_ICON_HISTORY,
     step_back,
     {TD_KEY_F7, TD_MODIFIER_SHIFT},
     .enabled = has_past,
     .flags = TD_COMMAND_GLOBAL},
    {"Four previews",
     "Play",
     TD_ICON_PANES,
     open_previews,
     {TD_KEY_F8, TD_MODIFIER_SHIFT},
     .flags = IN_TOOLBAR | TD_COMMAND_SEPARATED},
    {"Add a pane", "Play", TD_ICON_ADD, add_pane, {TD_KEY_F8}, .flags = TD_COMMAND_GLOBAL},
    {"Fork",
     "Play",
     TD_ICON_FORK,
     fork_alone,
     {TD_KEY_F9},
     .enabled = has_past,
     .flags = TD_COMMAND_GLOBAL},
    {"Fork and compare",
     "Play",
     TD_ICON_COMPARE,
     fork_beside,
     {TD_KEY_F9, TD_MODIFIER_SHIFT},
     .enabled = has_past,
     .flags = TD_COMMAND_GLOBAL},
};

// The module ----------------------------------------------------------------------------------

static void open_module(TdEditor *editor, void *state) {
    PlayMode *mode = state;
    TdError error;
    TdSpeakersDef def = {.load = td_audio_backend_load, .log = editor->log};
    mode->session.console = &mode->console;
    mode->session.speakers = mode->speakers = td_speakers_create(&def, &error);
    if (!mode->speakers)
        td_editor_report(editor, &error);
    put_away(editor, mode); // the layout may be from a time of play
}

static void close_module(TdEditor *editor, void *state) {
    PlayMode *mode = state;
    stop(editor, mode);
    drop_closed_views(editor, mode);
    play_free(&mode->session);
    td_speakers_destroy(mode->speakers);
    TD_FREE_ARRAY(&mode->views, NULL);
    console_log_clear(&mode->console);
}

static void follow_files(TdEditor *editor, PlayMode *mode) {
    TdWorkspace *workspace = editor->workspace;
    bool reopened =
        td_resource_registry(workspace->resource) != td_resource_registry(mode->session.game);
    if (mode->disk_serial == workspace->disk_serial && !reopened)
        return;
    mode->disk_serial = workspace->disk_serial;
    uint64_t before = mode->assets_stamp;
    mode->assets_stamp = stamp_assets(workspace);
    if (mode->assets_stamp == before && !reopened)
        return;
    play_set_game(&mode->session, td_workspace_resource(workspace));
    play_reload(&mode->session);
    td_editor_redraw(editor, 0);
}

static void update(TdEditor *editor, void *state) {
    PlayMode *mode = state;
    drop_closed_views(editor, mode);
    if (!mode->session.panes.count) {
        if (mode->session.game)
            put_away(editor, mode);
        mode->last_turn = 0;
        return;
    }
    follow_files(editor, mode);
    bool was_running = mode->last_turn > 0;
    bool running = play_advance(&mode->session, was_running ? editor->now - mode->last_turn : 0);
    mode->last_turn = running ? editor->now : 0;
    if (running || was_running)
        td_editor_redraw(editor, 0);
}

static void receive(TdEditor *editor, void *state, const TdInputEvent *given) {
    (void)editor;
    PlayMode *mode = state;
    TdInputEvent event = *given;
    const Pane *pointed = play_find(&mode->session, mode->pointed);
    bool wanted = mode->has_keyboard;
    if (event.kind == TD_INPUT_POINTER && pointed) {
        const int32_t *size =
            td_window_settings(td_instance_resource(pane_instance(pointed)))->size;
        event.x = (event.x - mode->pointed_box.x) * (float)size[0] / mode->pointed_box.width;
        event.y = (event.y - mode->pointed_box.y) * (float)size[1] / mode->pointed_box.height;
    }
    if (event.kind == TD_INPUT_POINTER || event.kind == TD_INPUT_WHEEL)
        wanted = pointed != NULL;
    else if (event.kind == TD_INPUT_CONTROL && td_control_on_mouse(event.control))
        wanted = pointed || event.value == 0;
    else if (event.kind == TD_INPUT_CONTROL)
        wanted |= td_control_on_pad(event.control) || event.value == 0;
    else if (event.kind != TD_INPUT_TEXT && event.kind != TD_INPUT_REPEAT)
        wanted = true;
    if (wanted)
        play_receive(&mode->session, &event);
}

// Runs after the panels, of which a hidden one is not drawn at all.
static void after_panels(TdEditor *editor, void *state) {
    PlayMode *mode = state;
    const char *panel = td_editor_focused_panel(editor);
    bool visible = td_editor_panel_visible(editor, PANEL_GAME) && focused(mode);
    bool in_game = !strcmp(panel, PANEL_GAME);
    mode->has_keyboard = visible && in_game && !td_gui_typing() && !td_gui_any_popup();
    if (mode->has_keyboard)
        td_editor_hold_keyboard(editor);
    if (!visible)
        mode->pointed = 0;
    bool inspecting = visible && (td_editor_panel_visible(editor, PANEL_RUNNING) || in_game ||
                                  (mode->inspecting && !strcmp(panel, "Inspector")));
    if (inspecting != mode->inspecting)
        td_editor_redraw(editor, 0);
    mode->inspecting = inspecting;
}

static void hear(void *state, TdLogLevel level, const char *line) {
    PlayMode *mode = state;
    console_log_add(&mode->console, &(ConsoleLine){.level = level, .source = "Editor"}, line);
}

static void show_status(TdEditor *editor, void *state) {
    uint32_t count = ((PlayMode *)state)->session.panes.count;
    if (count)
        td_gui_text(TD_TINT_GOOD, "Playing %u %s", count, count == 1 ? "game" : "games");
    td_gui_mark("Panes", td_gui_item_box(), td_editor_format(editor, "%u", count));
}

static void add_file_items(TdEditor *editor, void *state, const char *path) {
    (void)state;
    PaneSetup setup = {0};
    (void)snprintf(setup.scene, sizeof setup.scene, "%s", path);
    if (td_is_scene_path(path) &&
        td_gui_menu_item(TD_ICON_PLAY, "Play in a pane", NULL, false, true))
        (void)play_mode_open(editor, &setup, NULL);
}

static const TdPanel panels[] = {
    {PANEL_GAME, TD_ICON_GAMEPAD, TD_DOCK_CENTER, game_panel_draw, TD_PANEL_CLOSED | TD_PANEL_BARE},
    {PANEL_RUNNING, TD_ICON_PLAY, TD_DOCK_LEFT, running_panel_draw, TD_PANEL_CLOSED},
    {PANEL_COMPARE, TD_ICON_COMPARE, TD_DOCK_BOTTOM, compare_panel_draw, TD_PANEL_CLOSED},
};

TD_EDITOR_MODULE(play, .order = 1, .size = sizeof(PlayMode), .panels = TD_LIST(panels),
                 .commands = TD_LIST(commands), .open = open_module, .close = close_module,
                 .update = update, .status = show_status, .overlay = after_panels, .input = receive,
                 .log = hear, .inspect = running_inspect, .file_menu = add_file_items);
