#include "runtime/render/quad_pipelines.h"

#include "quad_confined.frag.shader.h"
#include "quad_confined.vert.shader.h"
#include "quad_mask.frag.shader.h"
#include "quad_mask.vert.shader.h"
#include "quad_plain.frag.shader.h"
#include "quad_plain.vert.shader.h"
#include "quad_tinted.frag.shader.h"
#include "quad_tinted.vert.shader.h"

const TdGpuPipeline *td_quad_pipeline(TdQuadPipelines *pipelines, TdGpu *gpu, TdQuadPass pass,
                                      TdShading shading, TdError *error) {
    static const TdGpuShader shaders[TD_SHADING_COUNT][2] = {
        {TD_GPU_SHADER(quad_plain_vert), TD_GPU_SHADER(quad_plain_frag)},
        {TD_GPU_SHADER(quad_tinted_vert), TD_GPU_SHADER(quad_tinted_frag)},
        {TD_GPU_SHADER(quad_confined_vert), TD_GPU_SHADER(quad_confined_frag)},
        {TD_GPU_SHADER(quad_mask_vert), TD_GPU_SHADER(quad_mask_frag)},
    };
    static const TdGpuDepth tests[TD_QUAD_DEPTH_COUNT] = {TD_GPU_DEPTH_NONE, TD_GPU_DEPTH_TEST,
                                                          TD_GPU_DEPTH_TEST, TD_GPU_DEPTH_IGNORE};
    size_t kind = ((size_t)pass.color * TD_QUAD_DEPTH_COUNT + pass.depth) * 2 + pass.multisampled;
    const TdGpuPipeline **pipeline = &pipelines->made[kind * TD_SHADING_COUNT + shading];
    if (*pipeline)
        return *pipeline;
    TdGpuPipelineDef def = {
        shaders[shading][0],
        shaders[shading][1],
        .color = pass.color,
        .blend = TD_GPU_BLEND_PREMULTIPLIED,
        .depth = pass.color ? tests[pass.depth] : TD_GPU_DEPTH_WRITE,
        .samples = pass.multisampled ? TD_GPU_SAMPLES : 1,
        .reversed_depth = pass.depth >= TD_QUADS_AMONG_SCENERY,
    };
    *pipeline = gpu->backend->create_pipeline(gpu, &def, error);
    return *pipeline;
}

void td_quad_pipelines_free(TdQuadPipelines *pipelines, TdGpu *gpu) {
    for (size_t i = 0; i < TD_COUNT(pipelines->made); i++)
        gpu->backend->destroy_pipeline(gpu, pipelines->made[i]);
}
