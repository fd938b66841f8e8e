// A seat: one of an app's instances, and the one place where that is made, stepped and finished.
// One thread at a time may use a seat; different seats run on different threads.
#pragma once

#include "runtime/app/app.h"
#include "runtime/app/window_requests.h"

typedef enum TdSeatState {
    TD_SEAT_RUNNING,
    TD_SEAT_QUIT,    // the game asked to end
    TD_SEAT_FAULTED, // and that has been logged
} TdSeatState;

typedef struct TdSeat {
    const TdAppDef *def;
    size_t index;
    const TdLog *log;

    TdRun *run;               // NULL if it could not be made
    TdGameInstance *instance; // the run's
    TdSeatState state;
    const struct TdWindowRequests *requests;
} TdSeat;

// Makes and starts the instance of a seat whose first three members are set.
void td_seat_open(TdSeat *seat);

// Runs one tick, if the seat is running. `live` is the devices' lines for it, or NULL.
void td_seat_step(TdSeat *seat, const TdValue *live);

// Prepares this tick for drawing, so that the next can be drawn sliding from it.
void td_seat_derive(TdSeat *seat);

// Notices a fault, after something else has used the instance.
void td_seat_check(TdSeat *seat);

// Takes over another instance and destroys the present one.
void td_seat_replace(TdSeat *seat, TdGameInstance *instance);

bool td_seat_seek(TdSeat *seat, uint64_t tick, TdError *error);

// Ends its recording and waits for its saves. Logs a failure.
bool td_seat_finish(TdSeat *seat);
void td_seat_close(TdSeat *seat);
