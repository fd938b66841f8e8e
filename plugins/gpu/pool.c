#include "plugins/gpu/pool.h"

#include <string.h>

enum {
    BLOCK_SIZE = 32 << 20
};

// Takes the first gap that fits.
static bool take(GpuBlock *block, const GpuNeeds *needs, GpuAllocation *allocation) {
    if (!TD_RESERVE(&block->taken, NULL, (size_t)block->taken.count + 1))
        return false;
    GpuSpan *spans = block->taken.items;
    for (uint32_t i = 0; i <= block->taken.count; i++) {
        uint64_t start = gpu_align(i ? spans[i - 1].end : 0, needs->alignment);
        if (start + needs->size > (i < block->taken.count ? spans[i].start : block->size))
            continue;
        memmove(spans + i + 1, spans + i, (block->taken.count++ - i) * sizeof *spans);
        spans[i] = (GpuSpan){start, start + needs->size};
        *allocation = (GpuAllocation){block, start};
        return true;
    }
    return false;
}

bool gpu_pool_take(GpuDevice *device, const GpuNeeds *needs, GpuAllocation *allocation) {
    for (GpuBlock *block = device->blocks; block; block = block->next)
        if (block->is_shared && block->use == needs->use && (needs->types >> block->type & 1) &&
            take(block, needs, allocation))
            return true;
    return false;
}

static void destroy_block(GpuDevice *device, GpuBlock *block) {
    for (GpuBlock **link = &device->blocks; *link; link = &(*link)->next) {
        if (*link == block) {
            *link = block->next;
            break;
        }
    }
    device->statistics.allocations--;
    device->statistics.bytes -= block->size;
    if (block->memory)
        device->free_block(&device->gpu, block);
    TD_FREE_ARRAY(&block->taken, NULL);
    TD_DELETE(NULL, block);
}

bool gpu_pool_grow(GpuDevice *device, const GpuNeeds *needs, uint32_t type,
                   GpuAllocation *allocation) {
    GpuBlock *block = TD_NEW(NULL, GpuBlock);
    if (!block)
        return false;
    // Mapped memory is pinned when it is allocated, which is slow, and a frame's stream is a pool
    // already; so that gets no more than it asks for.
    bool is_shared = !needs->is_mapped && needs->size <= BLOCK_SIZE / 2;
    *block = (GpuBlock){device->blocks, is_shared ? BLOCK_SIZE : needs->size, needs->use, type,
                        is_shared};
    device->blocks = block;
    device->statistics.allocations++;
    device->statistics.bytes += block->size;
    if (take(block, needs, allocation))
        return true;
    destroy_block(device, block);
    return false;
}

// One empty block of each use stays, so that an object that comes and goes costs no allocation.
static bool worth_keeping(const GpuDevice *device, const GpuBlock *empty) {
    for (const GpuBlock *block = device->blocks; block; block = block->next)
        if (block != empty && block->use == empty->use && !block->taken.count)
            return false;
    return empty->is_shared && empty->memory;
}

void gpu_pool_free(GpuDevice *device, GpuAllocation *allocation) {
    GpuBlock *block = allocation->block;
    if (!block)
        return;
    GpuSpan *spans = block->taken.items;
    uint32_t i = 0;
    while (spans[i].start != allocation->offset)
        i++;
    memmove(spans + i, spans + i + 1, (--block->taken.count - i) * sizeof *spans);
    if (!block->taken.count && !worth_keeping(device, block))
        destroy_block(device, block);
    *allocation = (GpuAllocation){0};
}

void gpu_pool_close(GpuDevice *device) {
    while (device->blocks)
        destroy_block(device, device->blocks);
}
