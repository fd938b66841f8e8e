// Starting other programs, for tools. Any thread may call these.
#pragma once

#include "runtime/base/error.h"

// For td_process_start: the program that opens a file or a folder as a double click would.
#ifdef _WIN32
#define TD_PROCESS_OPENER "start"
#else
#define TD_PROCESS_OPENER "xdg-open"
#endif

// Starts a program, found by PATH unless its name has a "/", with no shell. `arguments` is
// TD_NAMES(program, ...). It outlives this one if it likes.
bool td_process_start(const char *const *arguments, TdError *error);

// The same, and waits. If the program fails, the error is the first line that it wrote.
bool td_process_run(const char *const *arguments, TdError *error);

// Whether PATH has a program of this name.
bool td_process_available(const char *name);
