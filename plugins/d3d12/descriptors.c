// The heaps of descriptors: the views of each texture, and the samplers.
#include "plugins/d3d12/device.h"

static bool open_heap(Device *device, Heap *heap, D3D12_DESCRIPTOR_HEAP_TYPE type, UINT count,
                      TdError *error) {
    bool in_shaders = type == D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV ||
                      type == D3D12_DESCRIPTOR_HEAP_TYPE_SAMPLER;
    D3D12_DESCRIPTOR_HEAP_DESC def = {type, count,
                                      in_shaders ? D3D12_DESCRIPTOR_HEAP_FLAG_SHADER_VISIBLE
                                                 : D3D12_DESCRIPTOR_HEAP_FLAG_NONE};
    if (!check(device,
               ID3D12Device_CreateDescriptorHeap(device->handle, &def, &IID_ID3D12DescriptorHeap,
                                                 (void **)&heap->handle),
               "prepare for textures", error))
        return false;
    heap->step = ID3D12Device_GetDescriptorHandleIncrementSize(device->handle, type);
    heap->handle->lpVtbl->GetCPUDescriptorHandleForHeapStart(heap->handle, &heap->start);
    if (in_shaders)
        heap->handle->lpVtbl->GetGPUDescriptorHandleForHeapStart(heap->handle,
                                                                 &heap->start_in_shaders);
    return true;
}

// `resource` is NULL for the view of nothing.
static void make_shader_view(Device *device, ID3D12Resource *resource, const TdGpuTexture *def,
                             uint32_t slot) {
    D3D12_SHADER_RESOURCE_VIEW_DESC view = {
        gpu_is_depth(def) ? DXGI_FORMAT_R32_FLOAT : texture_format(def->format),
        def->is_cube       ? D3D12_SRV_DIMENSION_TEXTURECUBE
        : def->samples > 1 ? D3D12_SRV_DIMENSION_TEXTURE2DMS
                           : D3D12_SRV_DIMENSION_TEXTURE2D,
        D3D12_DEFAULT_SHADER_4_COMPONENT_MAPPING,
    };
    if (def->is_cube)
        view.TextureCube = (D3D12_TEXCUBE_SRV){.MipLevels = def->levels};
    else
        view.Texture2D = (D3D12_TEX2D_SRV){.MipLevels = def->levels};
    ID3D12Device_CreateShaderResourceView(device->handle, resource, &view,
                                          descriptor_at(&device->descriptors.textures, slot));
}

bool descriptors_open(Device *device, TdError *error) {
    Descriptors *all = &device->descriptors;
    if (!open_heap(device, &all->textures, D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV, MOST_TEXTURES,
                   error) ||
        !open_heap(device, &all->colors, D3D12_DESCRIPTOR_HEAP_TYPE_RTV, MOST_TEXTURES, error) ||
        !open_heap(device, &all->depths, D3D12_DESCRIPTOR_HEAP_TYPE_DSV, MOST_TEXTURES, error) ||
        !open_heap(device, &all->samplers, D3D12_DESCRIPTOR_HEAP_TYPE_SAMPLER, GPU_SAMPLER_COUNT,
                   error))
        return false;
    for (uint32_t slot = MOST_TEXTURES - 1; slot > 0; slot--)
        all->free_slots[all->free_count++] = (uint16_t)slot;
    make_shader_view(device, NULL, &(TdGpuTexture){TD_GPU_RGBA8, .levels = 1}, 0);
    return true;
}

void descriptors_close(Device *device) {
    release(device->descriptors.textures.handle);
    release(device->descriptors.colors.handle);
    release(device->descriptors.depths.handle);
    release(device->descriptors.samplers.handle);
}

bool descriptors_add(Device *device, Texture *texture, TdError *error) {
    Descriptors *all = &device->descriptors;
    const TdGpuTexture *def = &texture->def;
    if (!all->free_count)
        return td_fail(error,
                       "cannot have more than %d textures at once; gather small images into sheets",
                       MOST_TEXTURES - 1);
    texture->slot = all->free_slots[--all->free_count];
    if (!texture->in_window)
        make_shader_view(device, texture->resource, def, texture->slot);
    if (gpu_is_depth(def)) {
        D3D12_DEPTH_STENCIL_VIEW_DESC view = {DXGI_FORMAT_D32_FLOAT,
                                              def->samples > 1 ? D3D12_DSV_DIMENSION_TEXTURE2DMS
                                                               : D3D12_DSV_DIMENSION_TEXTURE2D};
        ID3D12Device_CreateDepthStencilView(device->handle, texture->resource, &view,
                                            descriptor_at(&all->depths, texture->slot));
    } else if (def->is_target) {
        ID3D12Device_CreateRenderTargetView(device->handle, texture->resource, NULL,
                                            descriptor_at(&all->colors, texture->slot));
    }
    return true;
}

void descriptors_remove(Device *device, Texture *texture) {
    Descriptors *all = &device->descriptors;
    if (texture->slot)
        all->free_slots[all->free_count++] = (uint16_t)texture->slot;
    texture->slot = 0;
}

static D3D12_TEXTURE_ADDRESS_MODE edge_of(bool mirrors, bool repeats) {
    return mirrors   ? D3D12_TEXTURE_ADDRESS_MODE_MIRROR
           : repeats ? D3D12_TEXTURE_ADDRESS_MODE_WRAP
                     : D3D12_TEXTURE_ADDRESS_MODE_CLAMP;
}

// A filter's number is a set of bits, each of which is one of these.
static D3D12_FILTER filter_of(uint32_t sampling) {
    return (sampling & TD_GPU_NEAREST_MIN ? 0 : D3D12_FILTER_MIN_LINEAR_MAG_MIP_POINT) |
           (sampling & TD_GPU_NEAREST_MAG ? 0 : D3D12_FILTER_MIN_POINT_MAG_LINEAR_MIP_POINT) |
           (sampling & TD_GPU_NEAREST_MIP ? 0 : D3D12_FILTER_MIN_MAG_POINT_MIP_LINEAR) |
           (sampling & TD_GPU_ANISOTROPIC ? D3D12_FILTER_ANISOTROPIC : 0) |
           (sampling & TD_GPU_COMPARE ? D3D12_FILTER_COMPARISON_MIN_MAG_MIP_POINT : 0);
}

uint32_t descriptors_sampler(Device *device, uint32_t sampling) {
    Descriptors *all = &device->descriptors;
    if (all->has_sampler[sampling])
        return sampling;
    D3D12_SAMPLER_DESC def = {
        filter_of(sampling),
        edge_of(sampling & TD_GPU_MIRROR_U, sampling & TD_GPU_REPEAT_U),
        edge_of(sampling & TD_GPU_MIRROR_V, sampling & TD_GPU_REPEAT_V),
        D3D12_TEXTURE_ADDRESS_MODE_CLAMP,
        .MaxAnisotropy = sampling & TD_GPU_ANISOTROPIC ? GPU_MOST_ANISOTROPY : 1,
        .ComparisonFunc = sampling & TD_GPU_COMPARE ? D3D12_COMPARISON_FUNC_LESS_EQUAL
                                                    : D3D12_COMPARISON_FUNC_NEVER,
        .MaxLOD = gpu_most_detail(sampling),
    };
    ID3D12Device_CreateSampler(device->handle, &def, descriptor_at(&all->samplers, sampling));
    all->has_sampler[sampling] = true;
    return sampling;
}
