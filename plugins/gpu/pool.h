// Pooled device memory. Drivers allow few allocations and make them slowly, so objects share large
// blocks. The back end gives each block its memory, and frees that in GpuDevice.free_block.
#pragma once

#include "plugins/gpu/device.h"
#include "runtime/base/array.h"

typedef struct GpuSpan {
    uint64_t start, end;
} GpuSpan;

typedef struct GpuNeeds {
    uint64_t size, alignment;
    uint32_t use;   // the back end's own number; a block serves one use
    uint32_t types; // a bit for each type of memory that will do
    bool is_mapped;
} GpuNeeds;

typedef struct GpuBlock {
    struct GpuBlock *next;
    uint64_t size;
    uint32_t use, type;
    bool is_shared;
    TD_ARRAY_OF(GpuSpan) taken; // in order

    // The back end's.
    void *memory;
    uint8_t *mapped;
    uint64_t last_use;
} GpuBlock;

typedef struct GpuAllocation {
    GpuBlock *block; // NULL for none
    uint64_t offset;
} GpuAllocation;

// Finds room in the blocks that there are.
bool gpu_pool_take(GpuDevice *device, const GpuNeeds *needs, GpuAllocation *allocation);
// Allocates in a new block that has no memory yet. If the back end cannot give it any, it frees the
// allocation again. False when the computer is out of memory.
bool gpu_pool_grow(GpuDevice *device, const GpuNeeds *needs, uint32_t type,
                   GpuAllocation *allocation);
// Leaves the allocation empty.
void gpu_pool_free(GpuDevice *device, GpuAllocation *allocation);
void gpu_pool_close(GpuDevice *device);
