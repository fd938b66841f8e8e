#include "runtime/render/forward/pipelines.h"

#include "runtime/render/scenery/scenery.h"

#include "copy.frag.shader.h"
#include "copy_sampled.frag.shader.h"
#include "cutout.frag.shader.h"
#include "impostor.frag.shader.h"
#include "impostor.vert.shader.h"
#include "impostor_blended.frag.shader.h"
#include "mesh_crowd_depth.vert.shader.h"
#include "mesh_crowd_mapped.vert.shader.h"
#include "mesh_crowd_plain.vert.shader.h"
#include "mesh_crowd_textured.vert.shader.h"
#include "mesh_deformed_depth.vert.shader.h"
#include "mesh_deformed_mapped.vert.shader.h"
#include "mesh_deformed_plain.vert.shader.h"
#include "mesh_deformed_textured.vert.shader.h"
#include "mesh_mapped.frag.shader.h"
#include "mesh_mapped_masked.frag.shader.h"
#include "mesh_plain.frag.shader.h"
#include "mesh_plain_masked.frag.shader.h"
#include "mesh_rigid_depth.vert.shader.h"
#include "mesh_rigid_mapped.vert.shader.h"
#include "mesh_rigid_plain.vert.shader.h"
#include "mesh_rigid_textured.vert.shader.h"
#include "mesh_textured.frag.shader.h"
#include "mesh_textured_masked.frag.shader.h"
#include "screen.vert.shader.h"
#include "sky.frag.shader.h"

#include <string.h>

enum {
    FIRST_SKIN_ATTRIBUTE = 5,
    FIRST_INSTANCE_ATTRIBUTE = 7,
};

#define VERTEX_SHADERS(shape)                                                                      \
    {                                                                                              \
        TD_GPU_SHADER(mesh_##shape##_depth_vert), TD_GPU_SHADER(mesh_##shape##_plain_vert),        \
            TD_GPU_SHADER(mesh_##shape##_textured_vert), TD_GPU_SHADER(mesh_##shape##_mapped_vert) \
    }

static void set_attribute(TdGpuPipelineDef *def, size_t location, TdGpuAttributeType type,
                          uint32_t buffer, size_t offset) {
    def->attributes[location].type = type;
    def->attributes[location].buffer = buffer;
    def->attributes[location].offset = (uint32_t)offset;
}

static void lay_out_mesh(TdGpuPipelineDef *def, TdProgram program) {
    def->buffers[0].stride = sizeof(TdVertex);
    set_attribute(def, 0, TD_GPU_FLOAT3, 0, offsetof(TdVertex, position));
    set_attribute(def, 1, TD_GPU_UNORM16X4, 0, offsetof(TdVertex, normal));
    set_attribute(def, 2, TD_GPU_UNORM8X4, 0, offsetof(TdVertex, tangent));
    set_attribute(def, 3, TD_GPU_UNORM8X4, 0, offsetof(TdVertex, color));
    set_attribute(def, 4, TD_GPU_FLOAT4, 0, offsetof(TdVertex, uv));
    if (program != TD_PROGRAM_RIGID) {
        def->buffers[0].stride = sizeof(TdSkinnedVertex);
        set_attribute(def, FIRST_SKIN_ATTRIBUTE, TD_GPU_UINT16X4, 0,
                      offsetof(TdSkinnedVertex, skin.joints));
        set_attribute(def, FIRST_SKIN_ATTRIBUTE + 1, TD_GPU_UNORM16X4, 0,
                      offsetof(TdSkinnedVertex, skin.weights));
    }
    def->buffers[1].per_instance = true;
    if (program == TD_PROGRAM_CROWD) {
        def->buffers[1].stride = sizeof(uint32_t);
        set_attribute(def, FIRST_INSTANCE_ATTRIBUTE, TD_GPU_UINT32, 1, 0);
        return;
    }
    def->buffers[1].stride = sizeof(TdInstanceData);
    for (size_t i = 0; i < sizeof(TdInstanceData) / sizeof(float[4]); i++)
        set_attribute(def, FIRST_INSTANCE_ATTRIBUTE + i, TD_GPU_FLOAT4, 1, i * sizeof(float[4]));
    set_attribute(def, FIRST_INSTANCE_ATTRIBUTE + sizeof(TdInstanceData) / sizeof(float[4]),
                  TD_GPU_FLOAT2, 1, offsetof(TdInstanceData, uv_offset));
}

static void define_mesh(TdGpuPipelineDef *def, TdPipelineKey key) {
    static const TdGpuShader vertex[][4] = {VERTEX_SHADERS(rigid), VERTEX_SHADERS(deformed),
                                            VERTEX_SHADERS(crowd)};
    static const TdGpuShader fragment[][2] = {
        {{0}, TD_GPU_SHADER(cutout_frag)},
        {TD_GPU_SHADER(mesh_plain_frag), TD_GPU_SHADER(mesh_plain_masked_frag)},
        {TD_GPU_SHADER(mesh_textured_frag), TD_GPU_SHADER(mesh_textured_masked_frag)},
        {TD_GPU_SHADER(mesh_mapped_frag), TD_GPU_SHADER(mesh_mapped_masked_frag)},
    };
    bool masked = key.alpha_mode == TD_ALPHA_MASK, shadow = key.style == TD_STYLE_DEPTH;
    if (shadow)
        *def =
            (TdGpuPipelineDef){.depth = TD_GPU_DEPTH_WRITE, .slope_bias = 1, .clamp_depth = true};
    def->vertex = vertex[key.program][shadow && masked ? TD_STYLE_TEXTURED : key.style];
    def->fragment = fragment[key.style][masked];
    lay_out_mesh(def, key.program);
}

static TdGpuPipelineDef define(TdPipelineKey key) {
    bool blends = key.alpha_mode == TD_ALPHA_BLEND;
    TdGpuPipelineDef def = {.vertex = TD_GPU_SHADER(screen_vert),
                            .color = TD_SCENERY_FORMAT,
                            .blend = blends ? TD_GPU_BLEND_PREMULTIPLIED : TD_GPU_BLEND_NONE,
                            .cull = key.cull,
                            .depth = blends ? TD_GPU_DEPTH_TEST : TD_GPU_DEPTH_WRITE,
                            .samples = key.samples,
                            .reversed_depth = true,
                            .alpha_to_coverage = key.uses_coverage};
    switch (key.program) {
    case TD_PROGRAM_IMPOSTOR:
        def.vertex = (TdGpuShader)TD_GPU_SHADER(impostor_vert);
        def.fragment = blends ? (TdGpuShader)TD_GPU_SHADER(impostor_blended_frag)
                              : (TdGpuShader)TD_GPU_SHADER(impostor_frag);
        def.buffers[0].stride = sizeof(uint32_t);
        def.buffers[0].per_instance = true;
        set_attribute(&def, 0, TD_GPU_UINT32, 0, 0);
        break;
    case TD_PROGRAM_SKY:
        def.fragment = (TdGpuShader)TD_GPU_SHADER(sky_frag);
        def.depth = TD_GPU_DEPTH_TEST;
        break;
    case TD_PROGRAM_COPY:
        def = (TdGpuPipelineDef){def.vertex, TD_GPU_SHADER(copy_frag), .color = key.format,
                                 .blend = def.blend};
        if (key.samples > 1)
            def.fragment = (TdGpuShader)TD_GPU_SHADER(copy_sampled_frag);
        break;
    default:
        define_mesh(&def, key);
    }
    return def;
}

const TdGpuPipeline *td_forward_pipeline(TdMap *pipelines, TdGpu *gpu, TdPipelineKey key,
                                         TdError *error) {
    uint64_t bits = 0;
    memcpy(&bits, &key, sizeof key);
    TdMapEntry *entry = td_map_put(pipelines, NULL, ~bits);
    if (!entry) {
        (void)td_fail_memory(error);
        return NULL;
    }
    if (!entry->pointer) {
        TdGpuPipelineDef def = define(key);
        entry->pointer = (void *)gpu->backend->create_pipeline(gpu, &def, error);
    }
    return entry->pointer;
}

void td_forward_pipelines_free(TdMap *pipelines, TdGpu *gpu) {
    for (uint32_t i = 0; i < pipelines->capacity; i++)
        if (pipelines->entries[i].key)
            gpu->backend->destroy_pipeline(gpu, pipelines->entries[i].pointer);
    td_map_free(pipelines, NULL);
}
