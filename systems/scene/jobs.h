// Sharing a loop over entities among threads.
#pragma once

#include "runtime/base/api.h"

// How many entities make a light loop over them worth a job of its own.
enum {
    TD_SCENE_ENTITIES_PER_JOB = 1 << 15
};

static inline size_t td_scene_job_count(size_t entities) {
    return (entities + TD_SCENE_ENTITIES_PER_JOB - 1) / TD_SCENE_ENTITIES_PER_JOB;
}
