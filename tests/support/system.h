// What the rest of this folder needs from the operating system.
#pragma once

#include "tests/support/test.h"

// Long enough for a sanitized build on a busy machine; it only catches a hang.
#define PATIENCE_SECONDS 60

#define TEST_ROOT_PATTERN "/tmp/tandem-test-XXXXXX"

enum {
    TEST_ROOT_SIZE = 64
};

typedef bool TestRunner(const char *file, const TTest *const *tests, size_t count);

// Makes a temporary folder `root`, has `run` called so that each test gets a process of its own,
// and removes the folder. Gives whether all passed.
bool test_system_run(char root[TEST_ROOT_SIZE], TestRunner *run, const char *file,
                     const TTest *const *tests, size_t count);

// Runs a script in the working folder, and gives its exit status, or 128 + a signal.
int test_shell(const char *script);
