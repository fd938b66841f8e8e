// Moves texels in and out of textures. The port's rows have no gaps, while Direct3D wants each row
// and each face of a cube aligned.
#include "plugins/d3d12/device.h"

#include <string.h>

enum {
    MOST_KEPT_TEXELS = 1 << 20 // bytes of the spare copy that outlast a write
};

static D3D12_TEXTURE_COPY_LOCATION in_buffer(const TdGpuBuffer *buffer, uint64_t offset,
                                             const TdGpuTexture *texture, TdRect area,
                                             size_t row_step) {
    return (D3D12_TEXTURE_COPY_LOCATION){
        resource_of(buffer), D3D12_TEXTURE_COPY_TYPE_PLACED_FOOTPRINT,
        .PlacedFootprint = {offset,
                            {texture_storage_format(texture->format), (UINT)area.width,
                             (UINT)area.height, 1, (UINT)row_step}}};
}

static D3D12_TEXTURE_COPY_LOCATION in_texture(const Texture *texture, uint32_t level,
                                              uint32_t face) {
    return (D3D12_TEXTURE_COPY_LOCATION){texture->resource,
                                         D3D12_TEXTURE_COPY_TYPE_SUBRESOURCE_INDEX,
                                         .SubresourceIndex = face * texture->def.levels + level};
}

static Layout layout_of(const TdGpuTexture *texture, TdRect area) {
    size_t row_size = (size_t)area.width * td_gpu_texel_size(texture->format);
    size_t row_step = gpu_align(row_size, D3D12_TEXTURE_DATA_PITCH_ALIGNMENT);
    return (Layout){
        row_size, row_step, (size_t)area.height,
        gpu_align(row_step * (size_t)area.height, D3D12_TEXTURE_DATA_PLACEMENT_ALIGNMENT),
        gpu_faces(texture)};
}

void transfer_settle(Device *device) {
    Upload *upload = &device->upload;
    if (!upload->to)
        return;
    const Layout *layout = &upload->layout;
    const uint8_t *from = upload->texels.items;
    for (size_t face = 0; face < layout->faces; face++)
        for (size_t row = 0; row < layout->rows; row++, from += layout->row_size)
            memcpy(upload->to + face * layout->face_step + row * layout->row_step, from,
                   layout->row_size);
    upload->to = NULL;
    if (upload->texels.capacity > MOST_KEPT_TEXELS)
        TD_FREE_ARRAY(&upload->texels, NULL);
}

void *transfer_write(TdGpu *gpu, const TdGpuTexture *handle, uint32_t level, TdRect area,
                     TdError *error) {
    Device *device = device_of(gpu);
    Texture *texture = texture_of(handle);
    transfer_settle(device);
    if (!gpu_check_write(handle, level, &area, error))
        return NULL;
    Layout layout = layout_of(handle, area);
    TdGpuRange from;
    uint8_t *to = gpu_stream(gpu,
                             layout.face_step * layout.faces +
                                 D3D12_TEXTURE_DATA_PLACEMENT_ALIGNMENT - TD_GPU_ALIGNMENT,
                             &from, error);
    if (!to)
        return NULL;
    uint64_t offset = gpu_align(from.offset, D3D12_TEXTURE_DATA_PLACEMENT_ALIGNMENT);
    to += offset - from.offset;
    if (layout.face_step != layout.row_size * layout.rows) {
        Upload *upload = &device->upload;
        if (!TD_RESERVE(&upload->texels, NULL, layout.row_size * layout.rows * layout.faces)) {
            (void)td_fail_memory(error);
            return NULL;
        }
        upload->to = to;
        upload->layout = layout;
        to = upload->texels.items;
    }
    pass_prepare(device, texture, D3D12_RESOURCE_STATE_COPY_DEST);
    for (uint32_t face = 0; face < layout.faces; face++, offset += layout.face_step) {
        D3D12_TEXTURE_COPY_LOCATION source =
            in_buffer(from.buffer, offset, handle, area, layout.row_step);
        D3D12_TEXTURE_COPY_LOCATION target = in_texture(texture, level, face);
        ID3D12GraphicsCommandList_CopyTextureRegion(device->commands, &target, (UINT)area.x,
                                                    (UINT)area.y, 0, &source, NULL);
    }
    texture_transition(device, texture, TEXTURE_SAMPLED); // which also orders writes that overlap
    return to;
}

bool transfer_read(TdGpu *gpu, const TdGpuTexture *handle, void *texels, TdError *error) {
    Device *device = device_of(gpu);
    Texture *texture = texture_of(handle);
    if (!gpu_usable(&device->base, error) || !gpu_check_read(handle, error))
        return false;
    TdRect area = td_gpu_texture_rect(handle);
    Layout layout = layout_of(handle, area);
    TdGpuBuffer *buffer = buffer_make(device, layout.face_step, MEMORY_READBACK, error);
    if (!buffer)
        return false;
    pass_prepare(device, texture, D3D12_RESOURCE_STATE_COPY_SOURCE);
    D3D12_TEXTURE_COPY_LOCATION source = in_texture(texture, 0, 0);
    D3D12_TEXTURE_COPY_LOCATION target = in_buffer(buffer, 0, handle, area, layout.row_step);
    ID3D12GraphicsCommandList_CopyTextureRegion(device->commands, &target, 0, 0, 0, &source, NULL);
    if (!frame_wait(gpu, error)) {
        gpu_retire(&buffer->base.object);
        return false;
    }
    bool ok = buffer_read(device, buffer, 0, texels, layout.row_size, layout.row_step, layout.rows,
                          error);
    buffer->base.object.destroy(&buffer->base.object);
    return ok;
}
