// An app's window: its events, its pace and its frames.
#include "runtime/app/app_private.h"

#include <stdio.h>

// Presenting does not always wait for the display (software drivers, hidden windows), so frames
// are also held to its rate. The margin leaves the timing to vsync wherever that does work.
#define RATE_MARGIN 1.05

static const char *game_title(const TdApp *app) {
    const char *title = td_text(&app->screen.settings->title);
    if (!title[0])
        title = td_resource_name(app->resource);
    return title[0] ? title : "Tandem";
}

bool td_app_open_window(TdApp *app, TdError *error) {
    const TdWindowSettings *settings = app->screen.settings;
    TdVec2 view = {(float)settings->size[0], (float)settings->size[1]};
    app->mapper = td_mapper_create(td_app_bindings(app->resource), view);
    if (app->mapper && app->def.run.from) // a save holds the keys that were down then
        td_mapper_resend(app->mapper);
    if (!app->mapper)
        return td_fail_memory(error);
    TdWindowDef def = {game_title(app), app->def.size[0], app->def.size[1], settings->resizable,
                       settings->fullscreen};
    app->window = app->def.window->open(&def, error);
    return app->window != NULL;
}

void td_app_close_window(TdApp *app) {
    if (app->window)
        app->def.window->close(app->window);
    td_mapper_destroy(app->mapper);
    td_rebinding_free(&app->rebinding);
    TD_FREE_ARRAY(&app->events, NULL);
    td_arena_free(&app->lines);
}

static void keep_event(void *user, const TdInputEvent *event) {
    TdApp *app = user;
    (void)TD_APPEND(&app->events, NULL, *event);
}

static bool toggles_fullscreen(const TdInputEvent *event) {
    bool enter = event->control == TD_KEY_ENTER || event->control == TD_KEY_KEYPAD_ENTER;
    return event->kind == TD_INPUT_CONTROL && event->value != 0 &&
           (event->control == TD_KEY_F11 || (enter && (event->modifiers & TD_MODIFIER_ALT)));
}

// Events are kept until the poll returns, since placing the pointer needs the window's new size.
static void read_devices(TdApp *app) {
    app->events.count = 0;
    TdWindowState *state = &app->window_state;
    *state = app->def.window->poll(app->window, 0, &(TdInputSink){keep_event, app});
    app->closed |= state->close_requested;
    bool visible = state->width > 0 && state->height > 0, live = !app->def.input;
    if (visible && live)
        td_mapper_set_view(app->mapper, td_screen_view_size(&app->screen, state));

    bool fullscreen = state->fullscreen;
    for (uint32_t i = 0; i < app->events.count; i++) {
        TdInputEvent event = app->events.items[i];
        if (event.kind == TD_INPUT_POINTER) {
            if (!visible)
                continue;
            TdVec2 place = td_screen_locate(&app->screen, state, (TdVec2){event.x, event.y});
            event.x = place.x;
            event.y = place.y;
        }
        if (toggles_fullscreen(&event))
            fullscreen = !fullscreen;
        else if (live)
            td_mapper_receive(app->mapper, &event);
    }
    if (fullscreen != state->fullscreen)
        app->def.window->set_fullscreen(app->window, fullscreen);
}

// The devices serve every instance alike, so the first says what it wants of them.
static bool follow_controls(TdApp *app) {
    const TdSeat *seat = &app->seats[0];
    const TdGameContext *controls =
        seat->instance ? td_instance_context(seat->instance, "controls") : NULL;
    if (!controls || app->def.input)
        return true;
    td_mapper_set_mode(app->mapper, *(const TdMapperMode *)controls->system);
    TdSlots *slots = td_run_slots(seat->run, &(TdError){0});
    return !slots ||
           td_rebinding_follow(&app->rebinding, app->mapper, td_app_bindings(app->resource),
                               td_value_find(td_slots_profile(slots), TD_PROFILE_BINDINGS));
}

static bool run_ticks(TdApp *app, uint64_t ticks, TdError *error) {
    for (uint64_t left = ticks; left > 0; left--) {
        td_arena_reset(&app->lines);
        TdValue lines = td_mapper_take(app->mapper, &app->lines);
        if (app->lines.failed)
            return td_fail_memory(error);
        // The frame is drawn between its last two ticks.
        td_app_step(app, 1, app->def.input ? NULL : &lines, left <= 2);
        if (!follow_controls(app))
            return td_fail_memory(error);
    }
    return true;
}

static void show_title(TdApp *app) {
    size_t faults = app->faults_in_title = td_app_fault_count(app);
    char title[512 + sizeof app->notice];
    if (app->notice[0])
        (void)snprintf(title, sizeof title, "%.500s: %s", game_title(app), app->notice);
    else
        (void)snprintf(title, sizeof title, "%s: %zu of %zu stopped by an error; see the terminal",
                       game_title(app), faults, app->def.instances);
    app->def.window->set_title(app->window, faults || app->notice[0] ? title : game_title(app));
}

void td_app_set_notice(TdApp *app, const char *notice) {
    (void)snprintf(app->notice, sizeof app->notice, "%s", notice);
    if (app->window)
        show_title(app);
}

// The least time from the start of one frame to the start of the next.
static double frame_seconds(const TdApp *app, bool shown) {
    if (!shown)
        return TD_TICK_SECONDS;
    if (app->def.unpaced || !app->screen.settings->vsync)
        return 0;
    return 1 / (RATE_MARGIN * fmax(app->window_state.refresh_rate, TD_TICKS_PER_SECOND));
}

bool td_app_window_frame(TdApp *app, TdError *error) {
    const TdClock *clock = &app->def.clock;
    double now = clock->now(clock->user);
    if (now < app->next_frame) {
        // With time to spare, the last frame need not wait for a free thread.
        if (!td_screen_finish(&app->screen, error))
            return false;
        now = clock->now(clock->user);
    }
    if (now < app->next_frame) {
        clock->sleep(clock->user, app->next_frame - now);
        now = clock->now(clock->user);
    }
    read_devices(app);

    bool paced = !app->def.unpaced, shown;
    uint64_t due = paced ? (uint64_t)td_pacer_advance(&app->pacer, now) : 1;
    uint64_t left = td_app_ticks_left(app);
    if (!run_ticks(app, due < left ? due : left, error))
        return false;
    if (td_app_fault_count(app) != app->faults_in_title)
        show_title(app);
    app->screen.hurried = paced;
    if (!td_screen_show(&app->screen, &app->window_state, paced && app->screen.settings->vsync,
                        paced ? td_pacer_lag(&app->pacer) : 0, &shown, error))
        return false;
    app->next_frame = now + frame_seconds(app, shown);
    return td_app_running(app) || td_screen_finish(&app->screen, error);
}
