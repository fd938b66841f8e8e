// The script system: Lua scripts on entities. Call these on the instance's thread.
#pragma once

#include "runtime/game/instance.h"

typedef struct TdGraphTracer TdGraphTracer; // scripting/trace.h

// Runs a chunk of Lua between ticks, with a time budget of its own, then settles the instance.
// The chunk may fork. `chunk_name` is the file that errors name, such as "--eval". `results`
// becomes a list of what the chunk returned, in `arena`; a function or a cycle in it is a string
// in angle brackets. An error in the chunk does not fault the instance, which keeps what the chunk
// had changed by then.
TD_API bool td_script_eval(TdGameInstance *instance, const char *source, const char *chunk_name,
                           TdArena *arena, TdValue *results, TdError *error);

// Runs the top level of a script or a module, as `require` does, to see that it loads. This changes
// no state, and the instance need not have started.
TD_API bool td_script_check(TdGameInstance *instance, const char *file, TdError *error);

// Describes what a row of the script component declares, in `arena`: an object with a member for
// each property, which has its `type` and whichever it has of `value`, `default`, `min`, `max`,
// `step`, `doc`, `asset_type` and `choices`. This changes no state.
bool td_script_properties(TdGameInstance *instance, const void *row, TdArena *arena,
                          TdValue *properties, TdError *error);

// For a script function that forks: fails, saying why, unless the caller is `plan` or a chunk.
TD_API bool td_script_may_fork(TdGameInstance *instance, TdError *error);

// For a script function that loops for as long as its caller asks: fails once the time budget of
// the calling script has run out.
TD_API bool td_script_has_time(TdGameInstance *instance, TdError *error);

// Tells a copy of `tracer` what the node graphs of this instance do. Forks do not inherit it.
void td_script_trace(TdGameInstance *instance, const TdGraphTracer *tracer);
