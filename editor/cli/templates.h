// The files under templates/, which are built into the tool.
#pragma once

#include "runtime/base/api.h"

typedef struct TdTemplate {
    const char *path; // "SET/PATH"
    const char *text;
} TdTemplate;

// In the order of their paths; NULL past the last.
const TdTemplate *td_template_at(size_t index);

// The Lua module that runs a game's tests, and its source.
#define TD_TEST_RUNNER "tandem_test"
const char *td_test_runner_source(void);
