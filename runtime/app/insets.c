#include "runtime/app/insets.h"

#include "runtime/game/timeline_private.h"
#include "runtime/render/quads.h"

#include <math.h>

enum {
    MOST_INSETS = 64,
    MOST_TICKS_IN_A_HURRY = 16, // in one frame, so that catching up does not stall the game
};

#define STOPPED UINT64_MAX

typedef struct TdShownInset {
    TdInset asked;            // as last drawn
    TdGameResource *resource; // one count of the revision that it was built for
    TdGameInstance *instance; // NULL if it could not be built
    uint64_t ticks;           // that it has run
    uint64_t place;           // the ticks last asked for, within the stretch of the past

    TdGameInstance *start; // of the past, to loop from
    uint64_t first, last;  // as the run counts ticks

    TdGameView view;
    bool wanted, stale;
} TdShownInset;

static void warn(const TdGameInstance *asker, TdError *error) {
    td_error_prefix(error, "a view widget has nothing to show");
    td_log_error(td_instance_context_at(asker, 0)->log, TD_LOG_WARNING, error);
}

// Building ------------------------------------------------------------------------------------

static const TdLog silence = {td_log_discard};
static const TdInstanceDef only_seen = {.log = &silence, .detached = true};

// An empty or damaged slot is no news: the game knows of it from saves.list.
static bool open_slot(TdShownInset *shown, TdRun *run, const char *slot, TdError *error) {
    TdSlots *slots = run ? td_run_slots(run, error) : NULL;
    TdSave *save = slots ? td_slots_read(slots, slot, false, error) : NULL;
    if (!save)
        return true;
    shown->instance = td_save_open(save, shown->resource, &only_seen, error);
    td_save_destroy(save);
    return shown->instance != NULL;
}

static bool open_scene(TdShownInset *shown, const char *scene, TdError *error) {
    TdGameResource *revision = td_resource_revise(shown->resource, &(TdRevisionDef){scene}, error);
    TdGameInstance *instance = revision ? td_instance_create(revision, &only_seen, error) : NULL;
    if (revision)
        td_resource_release(revision);
    if (instance && td_instance_start(instance, error))
        shown->instance = instance;
    else
        td_instance_destroy(instance);
    return shown->instance != NULL;
}

// Loading a save turns the game's count of ticks back, and not the run's.
static uint64_t run_tick_of(const TdRun *run, int64_t tick) {
    const TdTimeline *timeline = td_run_timeline(run);
    uint64_t now = td_instance_tick(td_run_instance(run)),
             reach = td_run_tick(run) - td_timeline_first(timeline);
    uint64_t ago = tick > 0 && (uint64_t)tick > now ? 0 : now - (uint64_t)tick;
    return td_run_tick(run) - (ago < reach ? ago : reach);
}

static bool start_over(TdShownInset *shown, TdError *error) {
    td_instance_destroy(shown->instance);
    shown->instance = td_instance_fork(shown->start, &(TdForkDef){only_seen}, error);
    shown->ticks = 0;
    shown->stale = true;
    return shown->instance != NULL;
}

static bool open_past(TdShownInset *shown, const TdRun *run, TdError *error) {
    if (!run)
        return true;
    shown->first = run_tick_of(run, shown->asked.source.first);
    shown->last = run_tick_of(run, shown->asked.source.last);
    shown->last = shown->last > shown->first ? shown->last : shown->first;
    shown->start = td_timeline_open(td_run_timeline(run), shown->first, error);
    return shown->start && start_over(shown, error);
}

static void unbuild(TdShownInset *shown) {
    td_instance_destroy(shown->instance);
    td_instance_destroy(shown->start);
    if (shown->resource)
        td_resource_release(shown->resource);
    *shown =
        (TdShownInset){shown->asked, .view = shown->view, .wanted = shown->wanted, .stale = true};
}

static bool build(TdShownInset *shown, TdRun *run, const TdGameResource *resource, TdError *error) {
    unbuild(shown);
    shown->resource = td_resource_retain(resource);
    const TdInsetSource *source = &shown->asked.source;
    const char *name = td_names_text(td_resource_names(resource), source->name);
    if (source->kind == TD_INSET_SLOT)
        return open_slot(shown, run, name, error);
    return source->kind == TD_INSET_SCENE ? open_scene(shown, name, error)
                                          : open_past(shown, run, error);
}

// Running and drawing -------------------------------------------------------------------------

// Runs to the first tick that is not before the moment to draw, and draws back from there. One that
// faults stays as it stopped.
static bool catch_up(TdShownInset *shown, const TdRun *run, bool hurried, TdError *error) {
    uint64_t place = shown->asked.ticks, length = shown->last - shown->first;
    if (shown->start && shown->asked.loops)
        place %= length + 1;
    if (shown->start && place < shown->place && !start_over(shown, error))
        return false;
    shown->place = place;
    double moment = fmax((double)place + shown->asked.offset, 0);
    moment = shown->start ? fmin(moment, (double)length) : moment;
    uint64_t goal = (uint64_t)ceil(moment);
    if (hurried && goal > shown->ticks + MOST_TICKS_IN_A_HURRY)
        goal = shown->ticks + MOST_TICKS_IN_A_HURRY;
    while (shown->ticks < goal && !td_instance_fault(shown->instance)) {
        shown->ticks++;
        shown->stale = true;
        if (shown->start ? !td_timeline_replay(td_run_timeline(run), shown->first + shown->ticks,
                                               shown->instance, error)
                         : !td_instance_step(shown->instance, NULL, error)) {
            td_instance_destroy(shown->start);
            shown->start = NULL;
            shown->ticks = STOPPED;
            return false;
        }
    }
    float lag = shown->ticks == STOPPED ? 0 : td_clamp_unit((float)((double)shown->ticks - moment));
    shown->stale |= lag != shown->view.lag;
    shown->view.lag = lag;
    return true;
}

static bool same_source(const TdInsetSource *a, const TdInsetSource *b) {
    return a->kind == b->kind && a->edition == b->edition && a->name == b->name &&
           a->first == b->first && a->last == b->last;
}

static void follow(TdShownInset *shown, const TdInset *inset, TdRun *run, const TdGameView *view) {
    const TdGameResource *resource = td_instance_resource(view->instance);
    const TdInset before = shown->asked;
    shown->asked = *inset;
    shown->stale |= before.subject != inset->subject || before.extent != inset->extent ||
                    before.overlays != inset->overlays;
    bool anew = shown->resource != resource || !same_source(&before.source, &inset->source) ||
                (inset->source.kind != TD_INSET_PAST && inset->ticks < before.ticks);
    TdError error;
    if ((anew && !build(shown, run, resource, &error)) ||
        (shown->instance && !catch_up(shown, run, view->hurried, &error)))
        warn(view->instance, &error);
}

static void drop_target(TdShownInset *shown, TdRenderer *renderer) {
    if (shown->view.target)
        td_renderer_destroy_target(renderer, shown->view.target);
    shown->view.target = NULL;
}

static bool paint(TdShownInset *shown, TdRenderer *renderer, bool *again, TdError *error) {
    const TdInset *inset = &shown->asked;
    TdGameView *view = &shown->view;
    if (view->target && (!shown->instance || view->target->width != inset->width ||
                         view->target->height != inset->height)) {
        drop_target(shown, renderer);
        *again = true;
    }
    if (!shown->instance || (view->target && !shown->stale))
        return true;
    if (!view->target) {
        view->target = td_renderer_create_target(renderer, inset->width, inset->height, error);
        *again = true;
    }
    TdCamera camera;
    view->instance = shown->instance;
    view->camera = inset->aim && inset->aim(inset, shown->instance, &camera) ? &camera : NULL;
    view->bare = !inset->overlays;
    shown->stale = false;
    bool ok = view->target && td_views_record(td_resource_jobs(shown->resource), view, 1, error) &&
              td_views_draw(renderer, view, 1, error);
    view->camera = NULL;
    return ok;
}

// The set -------------------------------------------------------------------------------------

static void drop(TdShownInset *shown, TdRenderer *renderer) {
    unbuild(shown);
    drop_target(shown, renderer);
    td_view_free(&shown->view);
    TD_DELETE(NULL, shown);
}

static TdShownInset *find_or_add(TdInsets *insets, uint64_t key) {
    for (uint32_t i = 0; i < insets->shown.count; i++)
        if (insets->shown.items[i]->asked.key == key)
            return insets->shown.items[i];
    TdShownInset *shown = TD_NEW(NULL, TdShownInset);
    if (shown && TD_APPEND(&insets->shown, NULL, shown))
        return shown;
    TD_DELETE(NULL, shown);
    return NULL;
}

// Drops what was not asked for, and lists the pictures of the rest.
static void sweep(TdInsets *insets, TdRenderer *renderer) {
    uint32_t kept = insets->pictures.count = 0;
    for (uint32_t i = 0; i < insets->shown.count; i++) {
        TdShownInset *shown = insets->shown.items[i];
        if (!shown->wanted) {
            drop(shown, renderer);
            continue;
        }
        shown->wanted = false;
        insets->shown.items[kept++] = shown;
        if (shown->view.target)
            (void)TD_APPEND(&insets->pictures, NULL,
                            (TdInsetPicture){shown->asked.key, shown->view.target});
    }
    insets->shown.count = kept;
}

bool td_insets_update(TdInsets *insets, TdRenderer *renderer, TdRun *run, TdGameView *view,
                      bool *again, TdError *error) {
    bool ok = true;
    const TdInset *inset;
    *again = false;
    for (size_t i = 0; ok && i < MOST_INSETS && (inset = td_view_inset(view, i)); i++) {
        TdShownInset *shown = find_or_add(insets, inset->key);
        if (shown) {
            shown->wanted = true;
            follow(shown, inset, run, view);
        }
        ok = shown ? paint(shown, renderer, again, error) : td_fail_memory(error);
    }
    sweep(insets, renderer);
    view->pictures.items = insets->pictures.items;
    view->pictures.count = insets->pictures.count;
    return ok;
}

void td_insets_free(TdInsets *insets, TdRenderer *renderer) {
    sweep(insets, renderer);
    TD_FREE_ARRAY(&insets->shown, NULL);
    TD_FREE_ARRAY(&insets->pictures, NULL);
}
