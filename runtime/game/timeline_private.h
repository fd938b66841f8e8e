// Filling a timeline, which is what a run does. One thread at a time.
#pragma once

#include "runtime/game/timeline.h"

typedef struct TdJournal TdJournal; // runtime/game/journal.h

TdTimeline *td_timeline_create(const TdTimelineDef *def);
void td_timeline_destroy(TdTimeline *timeline);

// Put a tick's inputs and answers here, and when it has run, advance.
TdJournal *td_timeline_journal(TdTimeline *timeline);
bool td_timeline_advance(TdTimeline *timeline, TdGameInstance *instance, TdError *error);

// Begins at tick 0 with an instance that is about to start; its seed stands for a keyframe.
bool td_timeline_begin(TdTimeline *timeline, const TdGameInstance *instance, TdError *error);

// Ends the timeline at `tick` with a keyframe of a state that no tick led to: a load, an edit or a
// reload.
bool td_timeline_mark(TdTimeline *timeline, uint64_t tick, TdGameInstance *instance,
                      TdError *error);

// Forgets what came after `tick`, for a branch.
void td_timeline_cut(TdTimeline *timeline, uint64_t tick);

typedef enum TdKeyframeKind {
    TD_KEYFRAME_NONE,
    TD_KEYFRAME_START,    // the seed alone
    TD_KEYFRAME_PERIODIC, // only saves time
    TD_KEYFRAME_EDIT,
    TD_KEYFRAME_RELOAD, // an edit that also changed the revision
} TdKeyframeKind;

TdKeyframeKind td_timeline_keyframe(const TdTimeline *timeline, uint64_t tick);

// The seed that the run began with, which a loaded save may since have replaced.
uint64_t td_timeline_seed(const TdTimeline *timeline);

// The earliest tick from which the latest revision alone replays to the end.
uint64_t td_timeline_last_reload(const TdTimeline *timeline);

// A new, silent instance in the state after `tick`, on the revision of that time.
TdGameInstance *td_timeline_open(const TdTimeline *timeline, uint64_t tick, TdError *error);
