// The shaders of the GPU port's tests: see test.vert and test.frag.
#pragma once

#include "runtime/ports/gpu.h"

extern const TdGpuShader test_vertex_shader, test_whole_shader, test_skinned_shader;
extern const TdGpuShader test_color_shader, test_texture_shader, test_shadow_shader,
    test_storage_shader, test_cube_shader, test_samples_shader, test_mismatched_shader;
