#include "plugins/gpu/rules.h"

#include <string.h>

static bool check_samples(uint32_t samples, TdError *error) {
    return samples <= 1 || samples == TD_GPU_SAMPLES ||
           td_fail(error, "a pixel has 1 or %d samples, not %u", TD_GPU_SAMPLES, samples);
}

bool gpu_check_texture(const TdGpu *gpu, TdGpuTexture *def, TdError *error) {
    def->levels += !def->levels;
    def->samples += !def->samples;
    uint32_t side = def->width > def->height ? def->width : def->height;
    if (!def->width || !def->height || side > gpu->most_texture_size)
        return td_fail(error, "cannot make a texture of %ux%u: %s takes sides from 1 to %u",
                       def->width, def->height, gpu->name, gpu->most_texture_size);
    if (def->levels > 1 && (def->is_target || def->levels > 32 || !(side >> (def->levels - 1))))
        return td_fail(error, "a %s of %ux%u cannot have %u levels",
                       def->is_target ? "target" : "texture", def->width, def->height, def->levels);
    if (def->format < TD_GPU_BGRA8 || def->format > TD_GPU_DEPTH32F)
        return td_fail(error, "a texture needs a format");
    if (def->is_cube && (def->is_target || def->width != def->height))
        return td_fail(error, "a cube has square faces, and cannot be a target");
    if (!def->is_target && (def->samples > 1 || gpu_is_depth(def)))
        return td_fail(error, "only a target can be multisampled or hold depth");
    return check_samples(def->samples, error);
}

static int32_t side_at(uint32_t side, uint32_t level) {
    return side >> level ? (int32_t)(side >> level) : 1;
}

bool gpu_check_write(const TdGpuTexture *texture, uint32_t level, TdRect *area, TdError *error) {
    if (texture->samples > 1 || gpu_is_depth(texture))
        return td_fail(error, "only passes can change a depth or multisampled target");
    if (level >= texture->levels)
        return td_fail(error, "the texture has no level %u", level);
    int32_t width = side_at(texture->width, level), height = side_at(texture->height, level);
    if (td_rect_is_zero(*area))
        *area = (TdRect){0, 0, width, height};
    return (area->x >= 0 && area->y >= 0 && area->width > 0 && area->height > 0 &&
            area->width <= width - area->x && area->height <= height - area->y) ||
           td_fail(error, "%dx%d texels at %d, %d are not within the texture's %dx%d", area->width,
                   area->height, area->x, area->y, width, height);
}

bool gpu_check_read(const TdGpuTexture *texture, TdError *error) {
    return (texture->samples <= 1 && !texture->is_cube) ||
           td_fail(error, "a cube or a multisampled target cannot be read back");
}

static bool same_size(const TdGpuTexture *a, const TdGpuTexture *b) {
    return a->width == b->width && a->height == b->height;
}

bool gpu_check_resolve(const TdGpuTexture *from, const TdGpuTexture *to, TdError *error) {
    return (from->samples > 1 && !gpu_is_depth(from) && to->is_target && to->samples <= 1 &&
            from->format == to->format && same_size(from, to)) ||
           td_fail(error, "a multisampled colour target resolves into a plain one of the same "
                          "size and format");
}

bool gpu_check_pipeline(const TdGpuPipelineDef *def, TdError *error) {
    if (!def->vertex.spirv || (def->color && !def->fragment.spirv))
        return td_fail(error, "a pipeline needs a vertex shader, and a fragment shader for colour");
    for (uint32_t i = 0; i < TD_GPU_ATTRIBUTES; i++)
        if (def->attributes[i].type &&
            (def->attributes[i].type > TD_GPU_UINT32 || def->attributes[i].offset % 4 ||
             def->attributes[i].buffer >= TD_GPU_VERTEX_BUFFERS ||
             !def->buffers[def->attributes[i].buffer].stride ||
             def->buffers[def->attributes[i].buffer].stride % 4))
            return td_fail(error,
                           "attribute %u needs a known type, and an offset and a buffer's stride "
                           "that are multiples of 4",
                           i);
    return check_samples(def->samples, error);
}

GpuPipeline gpu_pipeline_of(const TdGpuPipelineDef *def, GpuObject object) {
    return (GpuPipeline){object, def->color, def->samples + !def->samples,
                         def->depth != TD_GPU_DEPTH_NONE};
}

static bool suits(const GpuPipeline *pipeline, const TdGpuPass *pass) {
    return pipeline && pipeline->color == (pass->color ? pass->color->format : 0) &&
           pipeline->samples == (pass->color ? pass->color : pass->depth)->samples &&
           pipeline->has_depth == (pass->depth != NULL);
}

static bool all_fit(const TdGpuRange *ranges, size_t count, uint32_t alignment) {
    for (const TdGpuRange *range = ranges; range < ranges + count; range++)
        if (range->buffer &&
            (range->offset % alignment ||
             (uint64_t)range->offset + range->size > ((const GpuBuffer *)range->buffer)->size))
            return false;
    return true;
}

// Direct3D binds these by bare address. Software devices forgive a wrong one, but a card is lost.
static bool check_ranges(const TdGpuDraw *draw, TdError *error) {
    return (all_fit(draw->uniforms, TD_GPU_UNIFORMS, TD_GPU_ALIGNMENT) &&
            all_fit(draw->storage, TD_GPU_STORAGE, TD_GPU_ALIGNMENT) &&
            all_fit(draw->vertices, TD_GPU_VERTEX_BUFFERS, 4) &&
            all_fit(&draw->indices, 1, draw->wide_indices ? 4 : 2)) ||
           td_fail(error,
                   "a draw's ranges must lie within their buffers, and start at a multiple of %d "
                   "for uniforms and storage, of 4 for vertices, and of their size for indices",
                   TD_GPU_ALIGNMENT);
}

static bool check_draw(const TdGpuPass *pass, const TdGpuDraw *draw, const TdGpuTexture *window,
                       TdError *error) {
    for (size_t slot = 0; slot < TD_GPU_TEXTURES; slot++) {
        const TdGpuTexture *texture = draw->textures[slot].texture;
        if (texture && (texture == pass->color || texture == pass->depth || texture == window))
            return td_fail(error, "a pass cannot sample its own target, nor the window's");
    }
    if (!draw->count)
        return true;
    return suits((const GpuPipeline *)draw->pipeline, pass)
               ? check_ranges(draw, error)
               : td_fail(error, "a draw needs a pipeline with the colour format, depth and samples "
                                "of its pass");
}

bool gpu_check_pass(const TdGpuPass *pass, const TdGpuTexture *window, TdError *error) {
    const TdGpuTexture *color = pass->color, *depth = pass->depth;
    if ((!color && !depth) || (color && (!color->is_target || gpu_is_depth(color))) ||
        (depth && !gpu_is_depth(depth)))
        return td_fail(error, "a pass needs a colour target, a depth target or both");
    if (color && depth && (!same_size(color, depth) || color->samples != depth->samples))
        return td_fail(error, "a pass's colour and depth targets differ in size or samples");
    for (size_t i = 0; i < pass->draw_count; i++)
        if (!check_draw(pass, &pass->draws[i], window, error))
            return false;
    return true;
}

GpuArea gpu_area_of(const TdGpuPass *pass) {
    TdRect whole = td_gpu_texture_rect(pass->color ? pass->color : pass->depth);
    TdRect viewport = td_rect_is_zero(pass->area) ? whole : pass->area;
    TdRect visible = td_rect_cut(viewport, whole);
    return (GpuArea){viewport, visible, memcmp(&visible, &whole, sizeof whole) == 0};
}

uint32_t gpu_sampling(const TdGpu *gpu, const TdGpuTexture *texture, uint32_t sampling) {
    // Saying that a texture has no mipmaps lets a software rasteriser skip them.
    if (texture->levels == 1 || sampling & TD_GPU_NO_MIPMAPS)
        sampling |= TD_GPU_NO_MIPMAPS | TD_GPU_NEAREST_MIP;
    if (!((const GpuDevice *)gpu)->anisotropy[gpu->is_software] || sampling & TD_GPU_NEAREST)
        sampling &= ~(uint32_t)TD_GPU_ANISOTROPIC;
    return sampling % GPU_SAMPLER_COUNT;
}

float gpu_most_detail(uint32_t sampling) {
    if (!(sampling & TD_GPU_NO_MIPMAPS))
        return 1000;
    // At 0 nothing would count as minified. A quarter still rounds to the first level.
    return !(sampling & TD_GPU_NEAREST_MAG) == !(sampling & TD_GPU_NEAREST_MIN) ? 0 : 0.25f;
}
