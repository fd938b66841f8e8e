// Records passes. Rendering stays open from one pass to the next while the targets are the same, so
// many views of one window cost no barrier and no reload between them.
#include "plugins/vulkan/device.h"

#include <assert.h>

#include <string.h>

void pass_end_rendering(Device *device) {
    if (device->color || device->depth)
        device->vk.CmdEndRendering(device->frame->commands);
    device->color = device->depth = NULL;
}

static VkClearValue background_of(const TdGpuPass *pass) {
    VkClearValue value;
    memcpy(value.color.float32, pass->background, sizeof pass->background);
    return value;
}

// `clear` is optional.
static VkRenderingAttachmentInfo attach(Device *device, Texture *texture,
                                        const VkClearValue *clear) {
    VkRenderingAttachmentInfo info = {VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO};
    if (!texture)
        return info;
    bool depth = gpu_is_depth(&texture->def);
    texture_transition(device, texture,
                       depth ? VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL
                             : VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
    info.imageView = texture->view;
    info.imageLayout = texture->layout;
    info.loadOp =
        clear || texture->blank ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD;
    if (depth)
        info.clearValue.depthStencil.depth = gpu_far(&texture->def);
    else if (clear)
        info.clearValue = *clear;
    else
        info.clearValue.color.float32[3] = texture->in_window;
    texture->blank = false;
    return info;
}

// With `clears`, does the pass's clearing over the whole of the targets. `resolved` is optional.
static void begin_rendering(Device *device, const TdGpuPass *pass, bool clears, Texture *resolved) {
    Texture *color = texture_of(pass->color), *depth = texture_of(pass->depth);
    const TdGpuTexture *either = pass->color ? pass->color : pass->depth;
    assert(either);
    VkClearValue value = background_of(pass);
    VkRenderingAttachmentInfo colors =
        attach(device, color, clears && pass->clear_color ? &value : NULL);
    VkRenderingAttachmentInfo depths =
        attach(device, depth, clears && pass->clear_depth ? &value : NULL);
    if (resolved) {
        colors.resolveMode = VK_RESOLVE_MODE_AVERAGE_BIT;
        colors.resolveImageView = attach(device, resolved, NULL).imageView;
        colors.resolveImageLayout = resolved->layout;
    }
    VkRenderingInfo info = {
        VK_STRUCTURE_TYPE_RENDERING_INFO,
        .renderArea.extent = {either->width, either->height},
        .layerCount = 1,
        .colorAttachmentCount = color != NULL,
        .pColorAttachments = &colors,
        .pDepthAttachment = depth ? &depths : NULL,
    };
    device->vk.CmdBeginRendering(device->frame->commands, &info);
    device->color = color;
    device->depth = depth;
}

void pass_prepare(Device *device, Texture *texture, VkImageLayout layout) {
    if (texture->blank) {
        TdGpuPass pass = {0};
        *(gpu_is_depth(&texture->def) ? &pass.depth : &pass.color) = &texture->def;
        begin_rendering(device, &pass, false, NULL);
    }
    texture_transition(device, texture, layout);
}

static VkRect2D rect_of(TdRect rect) {
    return (VkRect2D){{rect.x, rect.y}, {(uint32_t)rect.width, (uint32_t)rect.height}};
}

static void clear_area(Device *device, const TdGpuPass *pass, TdRect area) {
    VkClearAttachment clears[2];
    uint32_t count = 0;
    if (pass->color && pass->clear_color)
        clears[count++] = (VkClearAttachment){VK_IMAGE_ASPECT_COLOR_BIT, 0, background_of(pass)};
    if (pass->depth && pass->clear_depth)
        clears[count++] = (VkClearAttachment){
            VK_IMAGE_ASPECT_DEPTH_BIT, 0, {.depthStencil = {gpu_far(pass->depth)}}};
    if (count)
        device->vk.CmdClearAttachments(device->frame->commands, count, clears, 1,
                                       &(VkClearRect){rect_of(area), 0, 1});
}

static void record_draw(Device *device, const TdGpuDraw *draw, const TdGpuDraw *before) {
    const Functions *vk = &device->vk;
    VkCommandBuffer commands = device->frame->commands;
    if (draw->pipeline != before->pipeline)
        vk->CmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, draw->pipeline->handle);
    bindings_push(device, draw, before);
    for (uint32_t i = 0; i < TD_GPU_VERTEX_BUFFERS; i++) {
        const TdGpuRange *range = &draw->vertices[i];
        if (range->buffer && !gpu_same_range(range, &before->vertices[i]))
            vk->CmdBindVertexBuffers(commands, i, 1, &range->buffer->handle,
                                     &(VkDeviceSize){range->offset});
    }
    uint32_t instances = draw->instances ? draw->instances : 1;
    if (!draw->indices.buffer) {
        vk->CmdDraw(commands, draw->count, instances, 0, 0);
        return;
    }
    if (draw->indices.buffer != before->indices.buffer ||
        draw->wide_indices != before->wide_indices)
        vk->CmdBindIndexBuffer(commands, draw->indices.buffer->handle, 0,
                               draw->wide_indices ? VK_INDEX_TYPE_UINT32 : VK_INDEX_TYPE_UINT16);
    uint32_t first = draw->indices.offset / (draw->wide_indices ? 4 : 2);
    vk->CmdDrawIndexed(commands, draw->count, instances, first, 0, 0);
}

static void record_draws(Device *device, const TdGpuPass *pass, TdRect area, TdRect visible) {
    static const TdGpuDraw nothing = {0};
    VkCommandBuffer commands = device->frame->commands;
    // A negative height turns Vulkan's Y upward, as the port and Direct3D have it.
    VkViewport viewport = {(float)area.x,
                           (float)area.y + (float)area.height,
                           (float)area.width,
                           -(float)area.height,
                           0,
                           1};
    device->vk.CmdSetViewport(commands, 0, 1, &viewport);
    const TdGpuDraw *before = &nothing;
    TdRect scissor = {0};
    for (const TdGpuDraw *draw = pass->draws; draw < pass->draws + pass->draw_count; draw++) {
        TdRect wanted = gpu_scissor_of(draw, visible);
        if (!wanted.width)
            continue;
        if (memcmp(&wanted, &scissor, sizeof scissor) != 0) {
            scissor = wanted;
            VkRect2D rect = rect_of(scissor);
            device->vk.CmdSetScissor(commands, 0, 1, &rect);
        }
        record_draw(device, draw, before);
        before = draw;
    }
}

static bool prepare_textures(Device *device, const TdGpuPass *pass, TdError *error) {
    for (const TdGpuDraw *draw = pass->draws; draw < pass->draws + pass->draw_count; draw++) {
        for (size_t slot = 0; slot < TD_GPU_TEXTURES; slot++) {
            const TdGpuTexture *texture = draw->textures[slot].texture;
            if (!texture)
                continue;
            if (!bindings_prepare(device, texture, draw->textures[slot].sampling, error))
                return false;
            pass_prepare(device, texture_of(texture), VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL);
        }
    }
    return true;
}

bool pass_record(TdGpu *gpu, const TdGpuPass *pass, TdError *error) {
    Device *device = device_of(gpu);
    const WindowImage *window = device->swapchain.current;
    if (!gpu_usable(&device->base, error) ||
        !gpu_check_pass(pass, window ? &window->texture.def : NULL, error) ||
        !prepare_textures(device, pass, error))
        return false;
    GpuArea area = gpu_area_of(pass);
    if (!area.visible.width)
        return true;

    bool begins =
        device->color != texture_of(pass->color) || device->depth != texture_of(pass->depth);
    bool clears_on_load = begins && area.is_whole;
    if (begins)
        begin_rendering(device, pass, clears_on_load, NULL);
    if (!clears_on_load)
        clear_area(device, pass, area.visible);
    if (pass->draw_count)
        record_draws(device, pass, area.viewport, area.visible);
    return true;
}

// As the end of a rendering, since the window's images need not take transfers.
bool pass_resolve(TdGpu *gpu, const TdGpuTexture *from, const TdGpuTexture *to, TdError *error) {
    Device *device = device_of(gpu);
    if (!gpu_usable(&device->base, error) || !gpu_check_resolve(from, to, error))
        return false;
    begin_rendering(device, &(TdGpuPass){from}, false, texture_of(to));
    pass_end_rendering(device);
    return true;
}
