// Input logs: JSON Lines, each an object with the "tick" at which it enters the game. A log is
// immutable once read, so any thread may look into it.
#pragma once

#include "runtime/game/resource.h"

typedef struct TdInputLog TdInputLog;

// Reads the whole file and checks each line against the inputs that the game's systems declare.
// Lines may come in any order; those of one tick keep theirs. The caller destroys the result.
TD_API TdInputLog *td_input_log_read(const char *path, const TdGameResource *resource,
                                     TdError *error);
TD_API void td_input_log_destroy(TdInputLog *log);

// The list of one tick's lines, for td_instance_step. It lives as long as the log.
TD_API TdValue td_input_log_at(const TdInputLog *log, uint64_t tick);

// The last tick that has a line, or 0.
TD_API uint64_t td_input_log_end(const TdInputLog *log);

// What else the log holds if it is a recording (runtime/app/recording.h); otherwise, or for a NULL
// log, NULL.
const struct TdRecording *td_input_log_recording(const TdInputLog *log);
