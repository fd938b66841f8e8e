// Time in panes: their input, their ticks, and moving through their past.
#include "editor/play/session.h"

#include "runtime/app/pacer.h"
#include "runtime/app/window_requests.h"
#include "runtime/app/window_settings.h"
#include "systems/assets/assets.h"

#include <math.h>

// A frame goes on stepping for this long at most, so that the editor answers at any speed.
#define MOST_SECONDS_STEPPING 0.03

// Groups --------------------------------------------------------------------------------------

static const Pane *leader_of(const Pane *pane) {
    return pane->leader ? pane->leader : pane;
}

bool pane_in_group(const Pane *pane, const Pane *other) {
    return leader_of(pane) == leader_of(other);
}

// The member of the group after `after`, or with NULL its first. A leader is before its followers.
static Pane *next_member(const Pane *pane, const Pane *after) {
    const PlaySession *session = pane->session;
    for (uint32_t i = 0; i < session->panes.count; i++) {
        Pane *other = session->panes.items[i];
        if ((!after || other->id > after->id) && pane_in_group(pane, other))
            return other;
    }
    return NULL;
}

#define EACH_MEMBER(member, pane)                                                                  \
    for (Pane * (member) = next_member(pane, NULL); member; (member) = next_member(pane, member))

bool pane_has_company(const Pane *pane) {
    return next_member(pane, leader_of(pane)) != NULL;
}

Pane *pane_stopped_member(const Pane *pane) {
    EACH_MEMBER(member, pane) {
        if (member->faulted || member->quit)
            return member;
    }
    return NULL;
}

static uint64_t last_of(const Pane *pane) {
    return td_timeline_last(td_run_timeline(pane->run));
}

uint64_t pane_last_tick(const Pane *pane) {
    return last_of(leader_of(pane));
}

uint64_t pane_first_tick(const Pane *pane) {
    uint64_t latest = 0, last = pane_last_tick(pane);
    EACH_MEMBER(member, pane) {
        uint64_t first = td_timeline_first(td_run_timeline(member->run));
        latest = first > latest ? first : latest;
    }
    return latest < last ? latest : last;
}

// Input ---------------------------------------------------------------------------------------

static void let_go(Pane *pane) {
    td_mapper_receive(pane->mapper, &(TdInputEvent){.kind = TD_INPUT_FOCUS_LOST});
    for (uint32_t i = 0; i < pane->session->pads.count; i++) {
        TdInputEvent event = {TD_INPUT_CONTROL, .device = pane->session->pads.items[i].device};
        for (event.control = TD_PAD_A; event.control < TD_CONTROL_COUNT; event.control++)
            td_mapper_receive(pane->mapper, &event);
    }
}

static void update_hearing(PlaySession *session) {
    for (uint32_t i = 0; i < session->panes.count; i++) {
        Pane *pane = session->panes.items[i];
        bool hears = !pane->leader && (session->input_to_all ||
                                       (session->focused && pane_in_group(pane, session->focused)));
        if (pane->hears && !hears)
            let_go(pane);
        pane->hears = hears;
    }
}

void play_focus(PlaySession *session, Pane *pane) {
    if (pane != session->focused && session->speakers)
        td_speakers_follow(session->speakers, NULL);
    session->focused = pane;
}

static void track_pad(PlaySession *session, const TdInputEvent *event) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < session->pads.count; i++)
        if (session->pads.items[i].device != event->device)
            session->pads.items[kept++] = session->pads.items[i];
    session->pads.count = kept;
    if (event->kind == TD_INPUT_PAD_ADDED)
        (void)TD_APPEND(&session->pads, NULL, *event);
}

void play_receive(PlaySession *session, const TdInputEvent *event) {
    bool for_all = event->kind == TD_INPUT_PAD_ADDED || event->kind == TD_INPUT_PAD_REMOVED;
    if (for_all)
        track_pad(session, event);
    update_hearing(session);
    for (uint32_t i = 0; i < session->panes.count; i++)
        if (for_all || session->panes.items[i]->hears)
            td_mapper_receive(session->panes.items[i]->mapper, event);
}

static TdValue take_lines(Pane *pane) {
    td_arena_reset(&pane->lines);
    return td_mapper_take(pane->mapper, &pane->lines);
}

// What is pressed while time stands still must not pile up; what is still held is sent again.
static void discard_input(Pane *pane) {
    while (take_lines(pane).count)
        pane->resends = true;
}

static bool presses_an_action(const TdValue *lines) {
    for (uint32_t i = 0; i < lines->count; i++) {
        const TdValue *value = td_value_find(&lines->items[i], "value");
        if (td_value_find(&lines->items[i], "action") && value && td_value_is_number(value) &&
            td_action_direction((float)td_value_number(value)))
            return true;
    }
    return false;
}

// Ticks ---------------------------------------------------------------------------------------

// Without `lines`, the pane replays its own past if `replays`, and otherwise follows its leader.
static void step_pane(Pane *pane, const TdValue *lines, bool replays) {
    TdError error;
    TdGameInstance *instance = pane_instance(pane);
    if (pane->session->profiling)
        profile_begin(&pane->profile, instance);
    bool ok = lines     ? td_run_step(pane->run, lines, &error)
              : replays ? td_run_replay(pane->run, &error)
                        : td_run_step_beside(pane->run, pane->leader->run, &error);
    if (pane->session->profiling)
        profile_end(&pane->profile, pane_tick(pane));
    pane->version++;
    const TdGameContext *window = td_instance_context(instance, "window");
    if (!ok) {
        pane_set_fault(pane, &error);
    } else if (window && ((const TdWindowRequests *)window->system)->quit) {
        pane->quit = pane_leader(pane)->paused = true;
        td_log(&pane->log, TD_LOG_INFO, "the game has quit");
    }
}

// True if the tick was one of its past.
static bool step_leader(Pane *pane) {
    bool in_past = pane_tick(pane) < last_of(pane);
    if (pane->resends && !in_past)
        td_mapper_resend(pane->mapper);
    TdValue lines = take_lines(pane);
    bool replays = in_past && !presses_an_action(&lines);
    pane->resends = in_past;
    if (!replays)
        td_assets_report_progress(pane_instance(pane), &pane->lines, &lines);
    step_pane(pane, replays ? NULL : &lines, replays);
    if (!replays)
        pane_follow_controls(pane);
    return replays;
}

static void step_follower(Pane *pane, bool leader_replays) {
    uint64_t tick = pane_tick(pane);
    bool replays = leader_replays && tick < last_of(pane);
    step_pane(pane, NULL, replays);
    if (replays || pane->faulted)
        return;
    TdError error;
    comparison_cut(&pane->comparison, tick);
    if (!comparison_check(&pane->comparison, tick + 1, pane_instance(pane->leader),
                          pane_instance(pane), &error))
        pane_set_fault(pane, &error);
}

static bool step_group(Pane *leader) {
    if (pane_stopped_member(leader))
        return false;
    bool replays = step_leader(leader);
    EACH_MEMBER(member, leader) {
        if (member != leader && !leader->faulted)
            step_follower(member, replays);
    }
    return !pane_stopped_member(leader);
}

void play_step(Pane *pane) {
    Pane *leader = pane_leader(pane);
    leader->paused = true;
    leader->searching = false;
    (void)step_group(leader);
}

static bool is_search_over(const Pane *leader) {
    bool over = pane_tick(leader) >= last_of(leader);
    EACH_MEMBER(member, leader) {
        over |= member->comparison.differs && member->comparison.first_tick == pane_tick(leader);
    }
    return over;
}

static void search(Pane *leader, double deadline) {
    leader->paused = true;
    leader->searching = pane_tick(leader) < last_of(leader);
    discard_input(leader);
    while (leader->searching && td_clock() < deadline)
        leader->searching = step_group(leader) && !is_search_over(leader);
}

static void present_tick(const Pane *leader, bool derives) {
    const PlaySession *session = leader->session;
    TdError ignored; // drawing meets it again
    EACH_MEMBER(member, leader) {
        if (derives)
            (void)td_instance_derive(pane_instance(member), &ignored);
        if (member == session->focused && session->speakers && leader->speed == 1)
            td_speakers_tick(session->speakers, pane_instance(member));
    }
}

typedef struct Advance {
    PlaySession *session;
    double seconds;
} Advance;

static void advance_group(void *user, size_t index) {
    const Advance *advance = user;
    Pane *pane = advance->session->panes.items[index];
    if (pane->leader)
        return;
    double deadline = td_clock() + MOST_SECONDS_STEPPING;
    if (pane->searching)
        search(pane, deadline);
    if (pane->paused) {
        discard_input(pane);
        pane->owed = 0;
        return;
    }
    double due = fmin(advance->seconds * TD_TICKS_PER_SECOND, TD_MOST_TICKS_PER_FRAME);
    // The margin keeps a frame of exactly one tick from being rounded down to none.
    for (pane->owed += due * pane->speed; pane->owed > 1 - 1e-6 && !pane->paused;) {
        pane->owed = td_clock() < deadline ? pane->owed - 1 : 0;
        pane->paused |= !step_group(pane);
        present_tick(pane, pane->owed < 2); // a frame is drawn between its last two ticks
    }
}

bool play_advance(PlaySession *session, double seconds) {
    if (!session->panes.count)
        return false;
    update_hearing(session);
    td_jobs_run(td_resource_jobs(session->game), session->panes.count, advance_group,
                &(Advance){session, seconds});
    const Pane *heard = session->focused ? leader_of(session->focused) : NULL;
    if (session->speakers && heard && (heard->paused || heard->speed != 1))
        td_speakers_follow(session->speakers, NULL);
    bool running = false;
    for (uint32_t i = 0; i < session->panes.count; i++) {
        const Pane *pane = session->panes.items[i];
        running |= !pane->leader && (!pane->paused || pane->searching);
    }
    return running;
}

bool play_seek(Pane *pane, uint64_t tick, TdError *error) {
    Pane *leader = pane_leader(pane);
    if (!leader->started)
        return td_fail(error, "%s failed as it started, so it has no past", leader->name);
    uint64_t first = pane_first_tick(pane), last = pane_last_tick(pane);
    tick = tick < first ? first : tick > last ? last : tick;
    // A follower may not have come that far yet.
    uint64_t shared = tick;
    EACH_MEMBER(member, leader) {
        shared = last_of(member) < shared ? last_of(member) : shared;
    }
    leader->paused = leader->resends = true;
    leader->searching = false;
    discard_input(leader);
    EACH_MEMBER(member, leader) {
        if (!td_run_seek(member->run, shared, error))
            return false;
        member->faulted = member->quit = false;
        member->version++;
    }
    while (pane_tick(leader) < tick && step_group(leader)) {
    }
    return true;
}
