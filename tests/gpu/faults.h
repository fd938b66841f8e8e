// The faults that the stand-ins for drivers show: the one that the variable FAULT names at the time
// of the call.
#pragma once

#include "runtime/base/api.h"

#include <stdlib.h>
#include <string.h>

static inline bool fault_is(const char *name) {
    const char *fault = getenv("FAULT");
    return fault && strcmp(fault, name) == 0;
}

// "lost" is so at once, and "lost_later" after some frames.
static inline bool is_lost(void) {
    static int questions;
    return fault_is("lost") || (fault_is("lost_later") && ++questions > 20);
}
