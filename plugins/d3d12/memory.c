// Gives the pool's blocks their memory.
#include "plugins/d3d12/device.h"

void memory_transition(Device *device, ID3D12Resource *resource, D3D12_RESOURCE_STATES from,
                       D3D12_RESOURCE_STATES to) {
    D3D12_RESOURCE_BARRIER barrier = {
        D3D12_RESOURCE_BARRIER_TYPE_TRANSITION,
        .Transition = {resource, D3D12_RESOURCE_BARRIER_ALL_SUBRESOURCES, from, to}};
    ID3D12GraphicsCommandList_ResourceBarrier(device->commands, 1, &barrier);
}

static HRESULT create_heap(Device *device, GpuBlock *block) {
    bool targets = block->use == MEMORY_TARGET;
    D3D12_HEAP_DESC def = {
        block->size,
        {D3D12_HEAP_TYPE_DEFAULT},
        targets ? D3D12_DEFAULT_MSAA_RESOURCE_PLACEMENT_ALIGNMENT
                : D3D12_DEFAULT_RESOURCE_PLACEMENT_ALIGNMENT,
        targets ? D3D12_HEAP_FLAG_ALLOW_ONLY_RT_DS_TEXTURES
                : D3D12_HEAP_FLAG_ALLOW_ONLY_NON_RT_DS_TEXTURES,
    };
    return ID3D12Device_CreateHeap(device->handle, &def, &IID_ID3D12Heap, &block->memory);
}

static HRESULT create_buffer(Device *device, GpuBlock *block) {
    static const struct {
        D3D12_HEAP_PROPERTIES heap;
        D3D12_RESOURCE_STATES state;
    } kinds[] = {
        [MEMORY_BUFFER] = {{D3D12_HEAP_TYPE_DEFAULT}, D3D12_RESOURCE_STATE_COMMON},
        [MEMORY_UPLOAD] = {{D3D12_HEAP_TYPE_UPLOAD}, D3D12_RESOURCE_STATE_GENERIC_READ},
        [MEMORY_READBACK] = {{D3D12_HEAP_TYPE_READBACK}, D3D12_RESOURCE_STATE_COPY_DEST},
    };
    D3D12_RESOURCE_DESC def = {D3D12_RESOURCE_DIMENSION_BUFFER,
                               .Width = block->size,
                               .Height = 1,
                               .DepthOrArraySize = 1,
                               .MipLevels = 1,
                               .SampleDesc = {1},
                               .Layout = D3D12_TEXTURE_LAYOUT_ROW_MAJOR};
    HRESULT result = ID3D12Device_CreateCommittedResource(
        device->handle, &kinds[block->use].heap, D3D12_HEAP_FLAG_NONE, &def,
        kinds[block->use].state, NULL, &IID_ID3D12Resource, &block->memory);
    return SUCCEEDED(result) && block->use == MEMORY_UPLOAD
               ? ID3D12Resource_Map((ID3D12Resource *)block->memory, 0, &(D3D12_RANGE){0},
                                    (void **)&block->mapped)
               : result;
}

bool memory_allocate(Device *device, uint64_t size, uint64_t alignment, MemoryUse use,
                     GpuAllocation *allocation, TdError *error) {
    GpuNeeds needs = {gpu_align(size, alignment), alignment, use, 1, use >= MEMORY_UPLOAD};
    if (gpu_pool_take(&device->base, &needs, allocation))
        return true;
    if (!gpu_pool_grow(&device->base, &needs, 0, allocation))
        return td_fail_memory(error);
    HRESULT result = (use < MEMORY_BUFFER ? create_heap : create_buffer)(device, allocation->block);
    if (FAILED(result))
        gpu_pool_free(&device->base, allocation);
    return check(device, result, "allocate graphics memory", error);
}

void memory_free_block(TdGpu *gpu, GpuBlock *block) {
    (void)gpu;
    release(block->memory);
}
