// The port's rules and defaults, so that every back end refuses the same calls in the same words.
#pragma once

#include "plugins/gpu/device.h"

enum {
    GPU_SAMPLER_COUNT = 2 * TD_GPU_COMPARE,
    GPU_MOST_ANISOTROPY = 8,
};

// Also turns the zeros that mean 1 into 1.
bool gpu_check_texture(const TdGpu *gpu, TdGpuTexture *def, TdError *error);
// Also turns a zero `area` into all of the level.
bool gpu_check_write(const TdGpuTexture *texture, uint32_t level, TdRect *area, TdError *error);
bool gpu_check_read(const TdGpuTexture *texture, TdError *error);
bool gpu_check_resolve(const TdGpuTexture *from, const TdGpuTexture *to, TdError *error);
bool gpu_check_pipeline(const TdGpuPipelineDef *def, TdError *error);

// The start of a back end's TdGpuPipeline: what it and the passes that use it must agree on.
typedef struct GpuPipeline {
    GpuObject object;
    TdGpuFormat color;
    uint32_t samples;
    bool has_depth;
} GpuPipeline;

GpuPipeline gpu_pipeline_of(const TdGpuPipelineDef *def, GpuObject object);

// `window` is the window's picture, or NULL.
bool gpu_check_pass(const TdGpuPass *pass, const TdGpuTexture *window, TdError *error);

// Where clip space lands, and the part of that within the targets, which may be empty.
typedef struct GpuArea {
    TdRect viewport, visible;
    bool is_whole;
} GpuArea;

GpuArea gpu_area_of(const TdGpuPass *pass);

// Empty for a draw that can be left out.
static inline TdRect gpu_scissor_of(const TdGpuDraw *draw, TdRect visible) {
    return !draw->count                     ? (TdRect){0}
           : td_rect_is_zero(draw->scissor) ? visible
                                            : td_rect_cut(draw->scissor, visible);
}

// The flags that take effect, which are below GPU_SAMPLER_COUNT.
uint32_t gpu_sampling(const TdGpu *gpu, const TdGpuTexture *texture, uint32_t sampling);
// The highest level of detail for a sampler with those flags.
float gpu_most_detail(uint32_t sampling);

static inline uint32_t gpu_faces(const TdGpuTexture *texture) {
    return texture->is_cube ? 6 : 1;
}

static inline bool gpu_is_depth(const TdGpuTexture *texture) {
    return texture->format == TD_GPU_DEPTH32F;
}

static inline float gpu_far(const TdGpuTexture *depth) {
    return depth->is_reversed ? 0.0f : 1.0f;
}
