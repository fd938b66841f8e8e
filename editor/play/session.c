// The life of panes: opening, forking, reloading and closing them.
#include "editor/play/session.h"

#include "editor/play/scratch.h"
#include "resources/reload.h"
#include "runtime/app/window_settings.h"
#include "runtime/base/folder_tools.h"

#include <stdio.h>

enum {
    KEYFRAME_TICKS = 30,
    MOST_SETTINGS = 32
};

#define SCRATCH_FOLDER "tandem-editor/play"

void play_set_game(PlaySession *session, const TdGameResource *game) {
    TdGameResource *old = session->game;
    session->game = game ? td_resource_retain(game) : NULL;
    td_resource_release(old);
}

Pane *play_find(const PlaySession *session, uint32_t id) {
    for (uint32_t i = 0; i < session->panes.count; i++)
        if (session->panes.items[i]->id == id)
            return session->panes.items[i];
    return NULL;
}

static void log_line(void *user, TdLogLevel level, const char *text) {
    const Pane *pane = user;
    ConsoleLine origin = {.level = level, .pane = pane->id};
    origin.tick = pane->run ? pane_tick(pane) : 0;
    memcpy(origin.source, pane->name, sizeof origin.source);
    console_log_add(pane->session->console, &origin, text);
}

void pane_set_fault(Pane *pane, const TdError *error) {
    pane->faulted = true;
    pane->fault = *error;
    pane_leader(pane)->paused = true;
    pane_leader(pane)->searching = false;
    td_log_error(&pane->log, TD_LOG_ERROR, error);
}

static TdGameResource *revise(const TdGameResource *game, PaneSetup setup, TdError *error) {
    const char *settings[MOST_SETTINGS];
    TdRevisionDef def = {*setup.scene ? setup.scene : NULL, settings};
    for (char *line = setup.settings; *(line += strspn(line, " \t\n"));) {
        if (def.setting_count == MOST_SETTINGS) {
            (void)td_fail(error, "a pane takes up to %d settings", MOST_SETTINGS);
            return NULL;
        }
        settings[def.setting_count++] = line;
        line += strcspn(line, "\n");
        if (*line)
            *line++ = 0;
    }
    return td_resource_revise(game, &def, error);
}

static const TdBindings *bindings_of(const TdGameResource *resource) {
    static const TdBindings none;
    const TdBindings *bindings = td_resource_extension(resource, "input");
    return bindings ? bindings : &none;
}

static TdMapper *create_mapper(const PlaySession *session, const TdGameResource *resource) {
    const int32_t *size = td_window_settings(resource)->size;
    TdMapper *mapper =
        td_mapper_create(bindings_of(resource), (TdVec2){(float)size[0], (float)size[1]});
    for (uint32_t i = 0; mapper && i < session->pads.count; i++)
        td_mapper_receive(mapper, &session->pads.items[i]);
    return mapper;
}

void pane_follow_controls(Pane *pane) {
    const TdGameContext *controls = td_instance_context(pane_instance(pane), "controls");
    TdSlots *slots = controls ? td_run_slots(pane->run, &(TdError){0}) : NULL;
    if (controls)
        td_mapper_set_mode(pane->mapper, *(const TdMapperMode *)controls->system);
    if (slots &&
        !td_rebinding_follow(&pane->rebinding, pane->mapper, bindings_of(controls->resource),
                             td_value_find(td_slots_profile(slots), TD_PROFILE_BINDINGS)))
        td_log(&pane->log, TD_LOG_WARNING, "the player's bindings are not used: " TD_OUT_OF_MEMORY);
}

static void end_run(Pane *pane) {
    if (pane == pane->session->focused && pane->session->speakers)
        td_speakers_follow(pane->session->speakers, NULL);
    TdRun *run = pane->run;
    pane->run = NULL;
    td_mapper_destroy(pane->mapper);
    td_rebinding_free(&pane->rebinding);
    td_run_destroy(run);
    td_folder_remove_all(pane->save_folder);
}

// Gives the pane a run that has yet to start. `saves` is the folder that it gets a copy of, or NULL
// for the player's.
static bool replace_run(Pane *pane, const TdGameResource *resource, uint64_t seed,
                        const TdSave *from, const char *saves, TdError *error) {
    char players[TD_PATH_SIZE];
    if (!saves && !td_slots_default_folder(resource, players, error))
        return false;
    TdRunDef def = {resource,
                    seed,
                    &pane->log,
                    .from = from,
                    .save_folder = pane->save_folder,
                    .timeline.keyframe_ticks = KEYFRAME_TICKS};
    TdRun *run = td_run_create(&def, error);
    TdMapper *mapper = run ? create_mapper(pane->session, resource) : NULL;
    if (!mapper) {
        bool out_of_memory = run != NULL;
        td_run_destroy(run);
        return out_of_memory && td_fail_memory(error);
    }
    end_run(pane);
    pane->run = run;
    pane->mapper = mapper;
    pane->faulted = pane->quit = pane->stale = pane->searching = false;
    pane->resends = from != NULL;
    pane->owed = 0;
    pane->version++;
    TdError problem;
    if (!scratch_fill(pane->save_folder, saves ? saves : players, &problem))
        td_log_error(&pane->log, TD_LOG_WARNING, &problem);
    return true;
}

static bool start(Pane *pane, const PaneSetup *setup, const TdSave *from, TdError *error) {
    TdGameResource *resource = revise(pane->session->game, *setup, error);
    bool ok = resource && replace_run(pane, resource, setup->seed, from, NULL, error);
    td_resource_release(resource);
    if (!ok)
        return false;
    pane->setup = *setup;
    TdError fault;
    pane->started = td_run_start(pane->run, &fault);
    if (!pane->started)
        pane_set_fault(pane, &fault);
    return true;
}

static bool is_named(const PlaySession *session, const char *name) {
    for (uint32_t i = 0; i < session->panes.count; i++)
        if (!strcmp(session->panes.items[i]->name, name))
            return true;
    return false;
}

static Pane *add_pane(PlaySession *session, const char *kind, TdError *error) {
    char data[TD_PATH_SIZE], parent[TD_PATH_SIZE + sizeof SCRATCH_FOLDER];
    if (!td_user_data_folder(data, error))
        return NULL;
    (void)snprintf(parent, sizeof parent, "%s/" SCRATCH_FOLDER, data);
    if (!session->last_id)
        scratch_sweep(parent);
    Pane *pane = TD_NEW(NULL, Pane);
    if (!pane || !TD_RESERVE(&session->panes, NULL, session->panes.count + 1)) {
        TD_DELETE(NULL, pane);
        (void)td_fail_memory(error);
        return NULL;
    }
    pane->session = session;
    pane->id = ++session->last_id;
    pane->log = (TdLog){log_line, pane};
    pane->speed = 1;
    if (snprintf(pane->save_folder, TD_PATH_SIZE, "%s/pane-%u-%u", parent, td_thread_id(),
                 pane->id) >= TD_PATH_SIZE) {
        TD_DELETE(NULL, pane);
        (void)td_fail_at(error, parent, 0, "the path is too long");
        return NULL;
    }
    int number = 1;
    do
        (void)snprintf(pane->name, sizeof pane->name, "%s %d", kind, number++);
    while (is_named(session, pane->name));
    session->panes.items[session->panes.count++] = pane;
    return pane;
}

static Pane *finish_opening(Pane *pane, bool ok) {
    if (ok)
        play_focus(pane->session, pane);
    else if (pane)
        play_close(pane);
    return ok ? pane : NULL;
}

Pane *play_open(PlaySession *session, const PaneSetup *setup, const TdSave *from, TdError *error) {
    Pane *pane = add_pane(session, "Game", error);
    return finish_opening(pane, pane && start(pane, setup, from, error));
}

static void disband(Pane *pane) {
    for (uint32_t i = 0; i < pane->session->panes.count; i++)
        if (pane->session->panes.items[i]->leader == pane)
            play_detach(pane->session->panes.items[i]);
    play_detach(pane);
}

bool play_restart(Pane *pane, const PaneSetup *setup, TdError *error) {
    if (!start(pane, setup, NULL, error))
        return false;
    disband(pane);
    pane->paused = pane->faulted;
    pane->forked_at = 0;
    profile_clear(&pane->profile);
    return true;
}

void play_detach(Pane *pane) {
    Pane *leader = pane->leader;
    if (!leader)
        return;
    pane->leader = NULL;
    pane->paused = leader->paused;
    pane->speed = leader->speed;
    pane->resends = true;
    comparison_clear(&pane->comparison);
    // What has changed meanwhile waits for the next reload, which would otherwise cut its future.
    leader->pinned &= pane_has_company(leader) || leader->stale;
    leader->searching = false;
}

void play_close(Pane *pane) {
    PlaySession *session = pane->session;
    disband(pane);
    end_run(pane);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < session->panes.count; i++)
        if (session->panes.items[i] != pane)
            session->panes.items[kept++] = session->panes.items[i];
    session->panes.count = kept;
    if (session->focused == pane)
        session->focused = kept ? session->panes.items[kept - 1] : NULL;
    td_arena_free(&pane->lines);
    profile_clear(&pane->profile);
    TD_DELETE(NULL, pane);
}

void play_stop(PlaySession *session) {
    while (session->panes.count)
        play_close(session->panes.items[session->panes.count - 1]);
}

void play_free(PlaySession *session) {
    play_stop(session);
    play_set_game(session, NULL);
    TD_FREE_ARRAY(&session->panes, NULL);
    TD_FREE_ARRAY(&session->pads, NULL);
}

static bool is_at_last_good_tick(Pane *pane, TdError *error) {
    const Pane *stopped = pane_stopped_member(pane);
    return !stopped || !stopped->faulted ||
           play_seek(pane, td_timeline_last(td_run_timeline(stopped->run)), error);
}

Pane *play_fork(Pane *source, bool beside, TdError *error) {
    if (!source->started) {
        (void)td_fail(error, "%s failed as it started, so it has no moment to fork", source->name);
        return NULL;
    }
    TdSlots *slots = td_run_slots(source->run, error);
    if (!slots || !is_at_last_good_tick(source, error))
        return NULL;
    (void)td_slots_flush(slots);
    Pane *fork = add_pane(source->session, "Fork", error), *leader = pane_leader(source);
    TdGameInstance *original = pane_instance(source);
    bool ok = fork &&
              replace_run(fork, td_instance_resource(original), source->setup.seed, NULL,
                          source->save_folder, error) &&
              td_run_start_as(fork->run, source->run, pane_tick(source), error) &&
              (!beside || comparison_begin(&fork->comparison, pane_instance(leader),
                                           pane_instance(fork), error));
    if (ok) {
        fork->setup = source->setup;
        fork->forked_at = pane_tick(source);
        fork->started = fork->paused = fork->resends = leader->paused = true;
        fork->leader = beside ? leader : NULL;
        leader->pinned |= beside;
    } else if (fork) {
        comparison_clear(&fork->comparison);
    }
    return finish_opening(fork, ok);
}

// Reloading -----------------------------------------------------------------------------------

static bool carry_over(Pane *pane, TdError *error) {
    bool resumes = pane->faulted;
    TdError fault = pane->fault;
    TdGameResource *next = revise(pane->session->game, pane->setup, error);
    TdGameInstance *successor =
        next && is_at_last_good_tick(pane, error)
            ? td_reload_instance(pane_instance(pane), next, &pane->log, error)
            : NULL;
    bool ok =
        successor && (td_mapper_rebind(pane->mapper, bindings_of(next)) || td_fail_memory(error));
    td_resource_release(next);
    if (!ok) {
        td_instance_destroy(successor);
        pane->faulted = resumes;
        pane->fault = successor || !resumes ? fault : *error;
        return false;
    }
    td_rebinding_free(&pane->rebinding);
    pane_leader(pane)->paused &= !resumes;
    return td_run_changed(pane->run, successor, error) && play_changed(pane, error);
}

static void reload_pane(Pane *pane) {
    TdError error;
    pane->stale = pane->pinned;
    if (pane->pinned)
        return;
    if (pane->started ? carry_over(pane, &error) : play_restart(pane, &pane->setup, &error)) {
        td_log(&pane->log, TD_LOG_INFO, "reloaded");
    } else {
        td_log_error(&pane->log, TD_LOG_ERROR, &error);
        td_log(&pane->log, TD_LOG_INFO, "not reloaded; the game keeps its last good version");
    }
}

void play_reload(PlaySession *session) {
    for (uint32_t i = 0; i < session->panes.count; i++)
        reload_pane(session->panes.items[i]);
}

void play_pin(Pane *pane, bool pinned) {
    pane->pinned = pinned;
    if (pane->stale)
        reload_pane(pane);
}
