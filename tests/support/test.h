// What test programs share. Each test_*.c file is one program: its Check tests, then TEST_MAIN.
// Check runs each test in a process of its own. The functions here fail the test on any trouble.
#pragma once

#include "runtime/game/snapshot.h"

#include <check.h>

#ifdef _WIN32
#include "tests/support/posix_for_windows.h"
#endif

// TEST_MAIN(first_test, second_test)
#define TEST_MAIN(...)                                                                             \
    int main(void) {                                                                               \
        const TTest *tests[] = {__VA_ARGS__};                                                      \
        return test_main(__FILE__, tests, TD_COUNT(tests));                                        \
    }

int test_main(const char *file, const TTest *const *tests, size_t count);

// On Windows, reports that the test is skipped because it needs `what`, and ends it.
void test_needs_linux(const char *what);

// Asserts that a call succeeded; if not, shows the TdError named `error` that is in scope.
#define assert_ok(call)                                                                            \
    ck_assert_msg((call), "%s: %s", #call, td_error_text(&error, (char[TD_ERROR_TEXT_SIZE]){0}))

// Asserts that a call failed, and that "file:line: message" of `error` holds `part`.
#define assert_fails(call, part)                                                                   \
    do {                                                                                           \
        ck_assert_msg(!(call), "%s succeeded", #call);                                             \
        assert_contains(td_error_text(&error, (char[TD_ERROR_TEXT_SIZE]){0}), part);               \
    } while (0)

#define assert_contains(text, part) test_contains(text, part, __FILE__, __LINE__)
void test_contains(const char *text, const char *part, const char *file, int line);

// Writes JSON or Lua in C without escapes: SOURCE({"format": 1}). It is one line.
#define SOURCE(...) #__VA_ARGS__

// Memory that lasts until the test ends, and text and values in it.
TdArena *test_arena(void);
const char *test_format(const char *format, ...) TD_PRINTF(1, 2);
const TdValue *test_json(const char *text);
const char *test_json_text(const TdValue *value);

// Each test runs in a new, empty working folder, which is removed afterwards.
// Writes a file, making its folders; and reads one.
void test_write(const char *path, const char *text);
const char *test_read(const char *path);

// TEST_SOURCE_DIR and TEST_BUILD_DIR are defined as the checkout and the build folder.
// The folder of public sample files, or NULL after reporting that the test is skipped.
const char *test_samples(void);

typedef struct TestRun {
    int status; // the exit status, or 128 + a signal
    const char *out, *err;
} TestRun;

// Runs a shell command, with the built programs on its PATH. Under Wine it is Linux's shell.
TestRun test_run(const char *format, ...) TD_PRINTF(1, 2);

uint64_t test_hash(TdGameInstance *instance);
void test_step(TdGameInstance *instance, int ticks);
