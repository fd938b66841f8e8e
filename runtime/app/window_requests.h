// The struct of the `window` system: what the last tick asked of its host. It is not state.
#pragma once

#include "runtime/base/api.h"

typedef struct TdWindowRequests {
    bool quit;
} TdWindowRequests;
