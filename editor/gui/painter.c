#include "editor/gui/painter.h"

#include <string.h>

#include "gui.vert.shader.h"
#include "gui_coverage.frag.shader.h"
#include "gui_picture.frag.shader.h"

bool td_gui_painter_scale(TdGuiPainter *painter, float scale, TdError *error) {
    if (painter->scale == scale)
        return true;
    const TdGpuBackend *backend = painter->gpu->backend;
    TdGpuTexture def = {TD_GPU_R8};
    const uint8_t *texels = td_gui_set_scale(scale, &def.width, &def.height);
    painter->scale = scale;
    backend->destroy_texture(painter->gpu, painter->fonts);
    painter->fonts = backend->create_texture(painter->gpu, &def, error);
    void *to = painter->fonts
                   ? backend->write_texture(painter->gpu, painter->fonts, 0, (TdRect){0}, error)
                   : NULL;
    if (to)
        memcpy(to, texels, (size_t)def.width * def.height);
    return to != NULL;
}

static const TdGpuPipeline *create_pipeline(TdGpu *gpu, TdGpuShader fragment, TdGpuFormat format,
                                            TdError *error) {
    TdGpuPipelineDef def = {.vertex = TD_GPU_SHADER(gui_vert),
                            .fragment = fragment,
                            .buffers = {{sizeof(TdGuiVertex)}},
                            .attributes = {{TD_GPU_FLOAT2, 0, offsetof(TdGuiVertex, position)},
                                           {TD_GPU_FLOAT2, 0, offsetof(TdGuiVertex, uv)},
                                           {TD_GPU_UNORM8X4, 0, offsetof(TdGuiVertex, color)}},
                            .color = format,
                            .blend = TD_GPU_BLEND_PREMULTIPLIED};
    return gpu->backend->create_pipeline(gpu, &def, error);
}

static bool upload(TdGpu *gpu, const void *bytes, size_t size, TdGpuRange *range, TdError *error) {
    void *to = gpu->backend->stream(gpu, size, range, error);
    if (to)
        memcpy(to, bytes, size);
    return to != NULL;
}

static TdGpuRange skip(TdGpuRange range, size_t bytes) {
    return (TdGpuRange){range.buffer, range.offset + (uint32_t)bytes, range.size - (uint32_t)bytes};
}

static bool add_list(TdGuiPainter *painter, size_t index, TdGpuRange uniforms, TdRect whole,
                     TdError *error) {
    TdGuiList list = td_gui_list(index);
    TdGpuRange vertices, indices;
    if (!list.index_count)
        return true;
    if (!upload(painter->gpu, list.vertices, list.vertex_count * sizeof *list.vertices, &vertices,
                error) ||
        !upload(painter->gpu, list.indices, list.index_count * sizeof *list.indices, &indices,
                error))
        return false;
    for (size_t i = 0; i < list.batch_count; i++) {
        TdGuiBatch batch = td_gui_batch(index, i);
        TdGpuDraw draw = {.pipeline = batch.texture ? painter->picture : painter->coverage,
                          .textures = {{batch.texture ? batch.texture : painter->fonts}},
                          .uniforms = {uniforms},
                          .vertices = {skip(vertices, batch.first_vertex * sizeof *list.vertices)},
                          .indices = skip(indices, batch.first_index * sizeof *list.indices),
                          .scissor = td_rect_cut(batch.clip, whole),
                          .count = batch.index_count};
        if (draw.count && !td_rect_is_zero(draw.scissor) && !TD_APPEND(&painter->draws, NULL, draw))
            return td_fail_memory(error);
    }
    return true;
}

bool td_gui_paint(TdGuiPainter *painter, const TdGuiFrame *frame, const TdGpuTexture *target,
                  TdError *error) {
    TdGpu *gpu = painter->gpu;
    if (!painter->coverage)
        painter->coverage = create_pipeline(gpu, (TdGpuShader)TD_GPU_SHADER(gui_coverage_frag),
                                            target->format, error);
    if (painter->coverage && !painter->picture)
        painter->picture = create_pipeline(gpu, (TdGpuShader)TD_GPU_SHADER(gui_picture_frag),
                                           target->format, error);
    float size[4] = {(float)target->width, (float)target->height};
    TdGpuRange uniforms;
    bool ok = painter->picture && upload(gpu, size, sizeof size, &uniforms, error);
    painter->draws.count = 0;
    for (size_t i = 0; ok && i < frame->list_count; i++)
        ok = add_list(painter, i, uniforms, td_gpu_texture_rect(target), error);
    TdGpuPass pass = {.color = target,
                      .clear_color = true,
                      .draws = painter->draws.items,
                      .draw_count = painter->draws.count};
    for (int i = 0; i < 4; i++)
        pass.background[i] = (float)(TD_TINT_FRAME >> (24 - 8 * i) & 255) / 255;
    return ok && gpu->backend->pass(gpu, &pass, error);
}

void td_gui_painter_free(TdGuiPainter *painter) {
    const TdGpuBackend *backend = painter->gpu->backend;
    backend->destroy_texture(painter->gpu, painter->fonts);
    backend->destroy_pipeline(painter->gpu, painter->coverage);
    backend->destroy_pipeline(painter->gpu, painter->picture);
    TD_FREE_ARRAY(&painter->draws, NULL);
}
