// Records passes. Passes on the same targets need no barrier between them.
#include "plugins/d3d12/device.h"

#include <assert.h>
#include <string.h>

static D3D12_RECT rect_of(TdRect rect) {
    return (D3D12_RECT){rect.x, rect.y, rect.x + rect.width, rect.y + rect.height};
}

static D3D12_CPU_DESCRIPTOR_HANDLE view_of(const Device *device, const Texture *target) {
    const Descriptors *all = &device->descriptors;
    return descriptor_at(gpu_is_depth(&target->def) ? &all->depths : &all->colors, target->slot);
}

// `area` is NULL for the whole target.
static void clear(Device *device, Texture *target, const float color[4], const D3D12_RECT *area) {
    texture_transition(device, target, texture_target_state(&target->def));
    if (gpu_is_depth(&target->def))
        ID3D12GraphicsCommandList_ClearDepthStencilView(
            device->commands, view_of(device, target), D3D12_CLEAR_FLAG_DEPTH,
            gpu_far(&target->def), 0, area != NULL, area);
    else
        ID3D12GraphicsCommandList_ClearRenderTargetView(device->commands, view_of(device, target),
                                                        color, area != NULL, area);
    target->blank = false;
}

// Direct3D demands this too: a target in pooled memory must be cleared whole before any other use.
void pass_prepare(Device *device, Texture *texture, D3D12_RESOURCE_STATES state) {
    if (texture->blank)
        clear(device, texture, (float[4]){0, 0, 0, texture->in_window}, NULL);
    texture_transition(device, texture, state);
}

// Readies one of a pass's targets, if it has that one.
static void attach(Device *device, Texture *target, bool clears, const TdGpuPass *pass,
                   const GpuArea *area) {
    if (!target)
        return;
    if (!clears || !area->is_whole)
        pass_prepare(device, target, texture_target_state(&target->def));
    D3D12_RECT rect = rect_of(area->visible);
    if (clears)
        clear(device, target, pass->background, area->is_whole ? NULL : &rect);
}

// As on Vulkan, a draw may read on to the end of a range's buffer.
static UINT size_from(const TdGpuRange *range) {
    return (UINT)(range->buffer->base.size - range->offset);
}

static void record_draw(Device *device, const TdGpuDraw *draw, const TdGpuDraw *before) {
    ID3D12GraphicsCommandList *commands = device->commands;
    assert(draw->pipeline); // gpu_check_pass saw to that
    if (draw->pipeline != before->pipeline)
        ID3D12GraphicsCommandList_SetPipelineState(commands, draw->pipeline->state);
    bindings_set(device, draw, before);
    for (UINT i = 0; i < TD_GPU_VERTEX_BUFFERS; i++) {
        const TdGpuRange *range = &draw->vertices[i];
        uint32_t stride = draw->pipeline->strides[i];
        bool same_stride = before->pipeline && stride == before->pipeline->strides[i];
        if (!range->buffer || (same_stride && gpu_same_range(range, &before->vertices[i])))
            continue;
        D3D12_VERTEX_BUFFER_VIEW view = {buffer_use(device, range), size_from(range), stride};
        ID3D12GraphicsCommandList_IASetVertexBuffers(commands, i, 1, &view);
    }
    uint32_t instances = draw->instances ? draw->instances : 1;
    if (!draw->indices.buffer) {
        ID3D12GraphicsCommandList_DrawInstanced(commands, draw->count, instances, 0, 0);
        return;
    }
    if (!gpu_same_range(&draw->indices, &before->indices) ||
        draw->wide_indices != before->wide_indices) {
        D3D12_INDEX_BUFFER_VIEW view = {
            buffer_use(device, &draw->indices), size_from(&draw->indices),
            draw->wide_indices ? DXGI_FORMAT_R32_UINT : DXGI_FORMAT_R16_UINT};
        ID3D12GraphicsCommandList_IASetIndexBuffer(commands, &view);
    }
    ID3D12GraphicsCommandList_DrawIndexedInstanced(commands, draw->count, instances, 0, 0, 0);
}

static void record_draws(Device *device, const TdGpuPass *pass, const GpuArea *area) {
    static const TdGpuDraw nothing = {0};
    TdRect at = area->viewport;
    D3D12_VIEWPORT viewport = {(float)at.x, (float)at.y, (float)at.width, (float)at.height, 0, 1};
    ID3D12GraphicsCommandList_RSSetViewports(device->commands, 1, &viewport);
    const TdGpuDraw *before = &nothing;
    TdRect scissor = {0};
    for (const TdGpuDraw *draw = pass->draws; draw < pass->draws + pass->draw_count; draw++) {
        TdRect wanted = gpu_scissor_of(draw, area->visible);
        if (!wanted.width)
            continue;
        if (memcmp(&wanted, &scissor, sizeof scissor) != 0) {
            scissor = wanted;
            D3D12_RECT rect = rect_of(scissor);
            ID3D12GraphicsCommandList_RSSetScissorRects(device->commands, 1, &rect);
        }
        record_draw(device, draw, before);
        before = draw;
    }
}

static void set_targets(Device *device, const Texture *color, const Texture *depth) {
    D3D12_CPU_DESCRIPTOR_HANDLE colors = view_of(device, color ? color : depth);
    D3D12_CPU_DESCRIPTOR_HANDLE depths = view_of(device, depth ? depth : color);
    ID3D12GraphicsCommandList_OMSetRenderTargets(
        device->commands, color != NULL, color ? &colors : NULL, false, depth ? &depths : NULL);
}

bool pass_record(TdGpu *gpu, const TdGpuPass *pass, TdError *error) {
    Device *device = device_of(gpu);
    if (!gpu_usable(&device->base, error) ||
        !gpu_check_pass(pass, device->shown ? &device->shown->def : NULL, error))
        return false;
    GpuArea area = gpu_area_of(pass);
    if (!area.visible.width)
        return true;
    for (size_t i = 0; i < pass->draw_count; i++)
        for (size_t slot = 0; slot < TD_GPU_TEXTURES; slot++)
            if (pass->draws[i].textures[slot].texture)
                pass_prepare(device, texture_of(pass->draws[i].textures[slot].texture),
                             TEXTURE_SAMPLED);
    Texture *color = texture_of(pass->color), *depth = texture_of(pass->depth);
    attach(device, color, pass->clear_color, pass, &area);
    attach(device, depth, pass->clear_depth, pass, &area);
    if (pass->draw_count) {
        set_targets(device, color, depth);
        record_draws(device, pass, &area);
    }
    return true;
}

bool pass_resolve(TdGpu *gpu, const TdGpuTexture *from, const TdGpuTexture *to, TdError *error) {
    Device *device = device_of(gpu);
    if (!gpu_usable(&device->base, error) || !gpu_check_resolve(from, to, error))
        return false;
    pass_prepare(device, texture_of(from), D3D12_RESOURCE_STATE_RESOLVE_SOURCE);
    pass_prepare(device, texture_of(to), D3D12_RESOURCE_STATE_RESOLVE_DEST);
    ID3D12GraphicsCommandList_ResolveSubresource(device->commands, texture_of(to)->resource, 0,
                                                 texture_of(from)->resource, 0,
                                                 texture_format(from->format));
    return true;
}
