// A game's own tests: finding them, running one, and reporting on all.
#pragma once

#include "runtime/base/array.h"
#include "runtime/game/resource.h"

typedef enum TdVerdict {
    TD_TEST_PASSED,
    TD_TEST_FAILED,
    TD_TEST_SKIPPED,
} TdVerdict;

typedef struct TdTestCase {
    const char *file, *name;
    int line;
    const char *module; // as a Lua string; NULL for a recording
    uint32_t number;    // in its module's list

    TdVerdict verdict; // failed from the start for a file that does not load
    TdError error;     // why it failed, or was skipped
    TdBuffer output;   // what its game printed and warned of
    bool warned;
    double seconds;
} TdTestCase;

typedef struct TdTestSuite {
    TdGameResource *game; // with the runner among its files
    TD_ARRAY_OF(TdTestCase) cases;
    TdArena arena;
    const char *scratch; // a folder for the games' saves
    double time_limit;   // in seconds, for each test; 0 for none
    bool verify;
} TdTestSuite;

// Fills `game` and `cases`, with the tests whose "FILE: NAME" holds `filter`. Free it either way.
bool td_tests_find(TdTestSuite *suite, const TdGameResource *project, const char *filter,
                   TdError *error);
void td_tests_free(TdTestSuite *suite);

// Different cases may run on different threads at once.
void td_test_run(const TdTestSuite *suite, size_t index);

// Takes the lines about the runner's own calls out of an error that came through it.
void td_test_tidy_error(TdError *error, const char *file, int line);

bool td_tests_write_junit(const TdTestSuite *suite, double seconds, const char *path,
                          TdError *error);
