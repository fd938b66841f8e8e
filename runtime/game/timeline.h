// A timeline: a run's past, as keyframes and a journal within a memory budget. Any past tick is a
// keyframe plus replayed input. Ticks here are the run's, which loading a save does not turn back.
//
// A TdRun (runtime/app/run.h) fills one. Between its ticks, any number of threads may read it.
#pragma once

#include "runtime/game/instance.h"

typedef struct TdTimeline TdTimeline;

// A keyframe keeps its revision alive, with that one's assets and plugins, which the budget cannot
// count. So a timeline reaches back across this many reloads at most.
enum {
    TD_TIMELINE_MOST_RELOADS = 8
};

typedef struct TdTimelineDef {
    // In bytes; 0 for 64 MiB. Past it keyframes are thinned, so that seeking gets slower, and only
    // when that is not enough is the oldest time forgotten.
    size_t budget;
    // The ticks between keyframes. With 0 it takes only those that it must, which costs a running
    // game nothing, and a seek replays from far back.
    uint32_t keyframe_ticks;
} TdTimelineDef;

// The ticks that can be reached; the first is past the last when there are none.
TD_API uint64_t td_timeline_first(const TdTimeline *timeline);
TD_API uint64_t td_timeline_last(const TdTimeline *timeline);

// What counts against the budget.
TD_API size_t td_timeline_bytes(const TdTimeline *timeline);

// Puts an instance of the game, new or used, in the state after `tick`. The ticks on the way are
// replayed in silence, by the revision that first ran them. If they fail, the instance is
// untouched.
TD_API bool td_timeline_seek(const TdTimeline *timeline, uint64_t tick, TdGameInstance *instance,
                             TdError *error);

// Steps an instance with what entered the run in `tick`: to show a replay, or to try the same input
// on a changed game. It writes no saves, and edits that were made between ticks are not repeated.
TD_API bool td_timeline_replay(const TdTimeline *timeline, uint64_t tick, TdGameInstance *instance,
                               TdError *error);
