// The fixed step: how many ticks each frame owes. Plain arithmetic on the times that it is given.
#pragma once

#include "runtime/base/api.h"

// After a stall the game loses time rather than running more than this in one frame, which would
// make the next frame later still.
enum {
    TD_MOST_TICKS_PER_FRAME = 5
};

// Start one zeroed. Its first frame runs one tick.
typedef struct TdPacer {
    bool started;
    double last_time;
    double owed; // in ticks; below one between frames
} TdPacer;

// The ticks to run in a frame that begins at `now`, in seconds.
int td_pacer_advance(TdPacer *pacer, double now);

// How far back toward the tick before this frame should be drawn, from 0 to 1.
float td_pacer_lag(const TdPacer *pacer);
