// Buffers. Each is part of a block's resource, and shares its state with the rest of that.
#include "plugins/d3d12/device.h"

#include <string.h>

static void destroy_now(GpuObject *object) {
    TdGpuBuffer *buffer = (TdGpuBuffer *)object;
    gpu_pool_free(&device_of(object->gpu)->base, &buffer->allocation);
    TD_DELETE(NULL, buffer);
}

TdGpuBuffer *buffer_make(Device *device, size_t size, MemoryUse use, TdError *error) {
    TdGpuBuffer *buffer = TD_NEW(NULL, TdGpuBuffer);
    if (!buffer) {
        (void)td_fail_memory(error);
        return NULL;
    }
    buffer->base = (GpuBuffer){{NULL, &device->base.gpu, destroy_now}, size};
    if (!memory_allocate(device, size, TD_GPU_ALIGNMENT, use, &buffer->allocation, error)) {
        destroy_now(&buffer->base.object);
        return NULL;
    }
    buffer->base.mapped = buffer->allocation.block->mapped; // such a block is not shared
    buffer->address =
        ID3D12Resource_GetGPUVirtualAddress(resource_of(buffer)) + buffer->allocation.offset;
    return buffer;
}

GpuBuffer *buffer_make_stream(TdGpu *gpu, size_t size, TdError *error) {
    return (GpuBuffer *)buffer_make(device_of(gpu), size, MEMORY_UPLOAD, error);
}

// A block falls back to the common state after each list of commands. Within one, it is readable
// from its first use on.
static bool is_first_use(const Device *device, GpuBlock *block) {
    bool first = block->last_use <= device->sent;
    block->last_use = device->sent + 1;
    return first;
}

D3D12_GPU_VIRTUAL_ADDRESS buffer_use(Device *device, const TdGpuRange *range) {
    GpuBlock *block = range->buffer->allocation.block;
    if (block->use == MEMORY_BUFFER && is_first_use(device, block))
        memory_transition(device, block->memory, D3D12_RESOURCE_STATE_COMMON,
                          D3D12_RESOURCE_STATE_GENERIC_READ);
    return range->buffer->address + range->offset;
}

const TdGpuBuffer *buffer_create(TdGpu *gpu, const void *bytes, size_t size, TdError *error) {
    Device *device = device_of(gpu);
    TdGpuRange from;
    TdGpuBuffer *buffer = gpu_stage(gpu, bytes, size, &from, error)
                              ? buffer_make(device, size, MEMORY_BUFFER, error)
                              : NULL;
    if (!buffer)
        return NULL;
    ID3D12Resource *to = resource_of(buffer);
    memory_transition(device, to,
                      is_first_use(device, buffer->allocation.block)
                          ? D3D12_RESOURCE_STATE_COMMON
                          : D3D12_RESOURCE_STATE_GENERIC_READ,
                      D3D12_RESOURCE_STATE_COPY_DEST);
    ID3D12GraphicsCommandList_CopyBufferRegion(device->commands, to, buffer->allocation.offset,
                                               resource_of(from.buffer), from.offset, size);
    memory_transition(device, to, D3D12_RESOURCE_STATE_COPY_DEST,
                      D3D12_RESOURCE_STATE_GENERIC_READ);
    device->base.statistics.objects++;
    return buffer;
}

bool buffer_read(Device *device, const TdGpuBuffer *buffer, size_t offset, void *to,
                 size_t row_size, size_t step, size_t rows, TdError *error) {
    D3D12_RANGE range = {offset, offset + (rows - 1) * step + row_size};
    uint8_t *mapped = NULL;
    if (!check(device, ID3D12Resource_Map(resource_of(buffer), 0, &range, (void **)&mapped),
               "read from the graphics card", error))
        return false;
    for (size_t row = 0; row < rows; row++)
        memcpy((uint8_t *)to + row * row_size, mapped + offset + row * step, row_size);
    ID3D12Resource_Unmap(resource_of(buffer), 0, &(D3D12_RANGE){0});
    return true;
}
