#include "tests/gpu/shaders.h"

#include "test.vert.shader.h"
#include "test_color.frag.shader.h"
#include "test_cube.frag.shader.h"
#include "test_mismatched.frag.shader.h"
#include "test_samples.frag.shader.h"
#include "test_shadow.frag.shader.h"
#include "test_skinned.vert.shader.h"
#include "test_storage.frag.shader.h"
#include "test_texture.frag.shader.h"
#include "test_whole.vert.shader.h"

const TdGpuShader test_vertex_shader = TD_GPU_SHADER(test_vert);
const TdGpuShader test_color_shader = TD_GPU_SHADER(test_color_frag);
const TdGpuShader test_texture_shader = TD_GPU_SHADER(test_texture_frag);
const TdGpuShader test_shadow_shader = TD_GPU_SHADER(test_shadow_frag);
const TdGpuShader test_storage_shader = TD_GPU_SHADER(test_storage_frag);
const TdGpuShader test_whole_shader = TD_GPU_SHADER(test_whole_vert);
const TdGpuShader test_skinned_shader = TD_GPU_SHADER(test_skinned_vert);
const TdGpuShader test_cube_shader = TD_GPU_SHADER(test_cube_frag);
const TdGpuShader test_samples_shader = TD_GPU_SHADER(test_samples_frag);
const TdGpuShader test_mismatched_shader = TD_GPU_SHADER(test_mismatched_frag);
