// Textures: making them, and ordering their uses.
#include "plugins/d3d12/device.h"

DXGI_FORMAT texture_format(TdGpuFormat format) {
    static const DXGI_FORMAT formats[] = {
        [TD_GPU_BGRA8] = DXGI_FORMAT_B8G8R8A8_UNORM,
        [TD_GPU_RGBA8] = DXGI_FORMAT_R8G8B8A8_UNORM,
        [TD_GPU_RGBA8_SRGB] = DXGI_FORMAT_R8G8B8A8_UNORM_SRGB,
        [TD_GPU_R8] = DXGI_FORMAT_R8_UNORM,
        [TD_GPU_RGBA16F] = DXGI_FORMAT_R16G16B16A16_FLOAT,
        [TD_GPU_RG11B10F] = DXGI_FORMAT_R11G11B10_FLOAT,
        [TD_GPU_DEPTH32F] = DXGI_FORMAT_D32_FLOAT,
    };
    return (size_t)format < TD_COUNT(formats) ? formats[format] : DXGI_FORMAT_UNKNOWN;
}

DXGI_FORMAT texture_storage_format(TdGpuFormat format) {
    return format == TD_GPU_DEPTH32F ? DXGI_FORMAT_R32_TYPELESS : texture_format(format);
}

void texture_transition(Device *device, Texture *texture, D3D12_RESOURCE_STATES state) {
    if (state != texture->state)
        memory_transition(device, texture->resource, texture->state, state);
    texture->state = state;
}

static void destroy_now(GpuObject *object) {
    Texture *texture = (Texture *)object;
    Device *device = device_of(object->gpu);
    descriptors_remove(device, texture);
    release(texture->resource);
    gpu_pool_free(&device->base, &texture->allocation);
    TD_DELETE(NULL, texture);
}

static bool build(Device *device, Texture *texture, TdError *error) {
    const TdGpuTexture *def = &texture->def;
    bool depth = gpu_is_depth(def);
    D3D12_RESOURCE_DESC resource = {
        D3D12_RESOURCE_DIMENSION_TEXTURE2D,
        .Width = def->width,
        .Height = def->height,
        .DepthOrArraySize = (UINT16)gpu_faces(def),
        .MipLevels = (UINT16)def->levels,
        .Format = texture_storage_format(def->format),
        .SampleDesc = {def->samples},
        .Flags = depth            ? D3D12_RESOURCE_FLAG_ALLOW_DEPTH_STENCIL
                 : def->is_target ? D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET
                                  : D3D12_RESOURCE_FLAG_NONE,
    };
    texture->state = def->is_target ? texture_target_state(def) : D3D12_RESOURCE_STATE_COPY_DEST;
    D3D12_CLEAR_VALUE farthest = {DXGI_FORMAT_D32_FLOAT, .DepthStencil = {gpu_far(def)}};
    D3D12_RESOURCE_ALLOCATION_INFO needs;
    device->handle->lpVtbl->GetResourceAllocationInfo(device->handle, &needs, 0, 1, &resource);
    if (!needs.SizeInBytes || needs.SizeInBytes == UINT64_MAX)
        return check(device, E_INVALIDARG, "create a texture", error);
    GpuAllocation *at = &texture->allocation;
    return memory_allocate(device, needs.SizeInBytes, needs.Alignment,
                           def->is_target ? MEMORY_TARGET : MEMORY_TEXTURE, at, error) &&
           check(device,
                 ID3D12Device_CreatePlacedResource(
                     device->handle, at->block->memory, at->offset, &resource, texture->state,
                     depth ? &farthest : NULL, &IID_ID3D12Resource, (void **)&texture->resource),
                 "create a texture", error) &&
           descriptors_add(device, texture, error);
}

const TdGpuTexture *texture_create(TdGpu *gpu, const TdGpuTexture *def, TdError *error) {
    Device *device = device_of(gpu);
    TdGpuTexture full = *def;
    if (!gpu_usable(&device->base, error) || !gpu_check_texture(gpu, &full, error))
        return NULL;
    Texture *texture = TD_NEW(NULL, Texture);
    if (!texture) {
        (void)td_fail_memory(error);
        return NULL;
    }
    *texture = (Texture){{NULL, gpu, destroy_now}, full, .blank = def->is_target};
    if (!build(device, texture, error)) {
        destroy_now(&texture->object);
        return NULL;
    }
    device->base.statistics.objects++;
    return &texture->def;
}

void texture_destroy(TdGpu *gpu, const TdGpuTexture *handle) {
    (void)gpu;
    gpu_destroy((const GpuObject *)texture_of(handle));
}
