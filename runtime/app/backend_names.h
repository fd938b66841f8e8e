// What the back ends for graphics are called.
#pragma once

#include <string.h>

#ifdef _WIN32
#define TD_USUAL_GPU_BACKEND "d3d12"
#else
#define TD_USUAL_GPU_BACKEND "vulkan"
#endif

// The name of its plugin. Windows would mistake one called d3d12.dll for its own.
static inline const char *td_gpu_backend_file(const char *name) {
    return strcmp(name, "d3d12") == 0 ? "direct3d12" : name;
}
