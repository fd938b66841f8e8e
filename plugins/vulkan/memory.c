// Gives the pool's blocks their memory.
#include "plugins/vulkan/device.h"

static VkResult add_block(Device *device, const GpuNeeds *needs, uint32_t type,
                          GpuAllocation *allocation) {
    if (!gpu_pool_grow(&device->base, needs, type, allocation))
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    GpuBlock *block = allocation->block;
    VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, block->size, type};
    VkDeviceMemory memory = VK_NULL_HANDLE;
    VkResult result = device->vk.AllocateMemory(device->handle, &info, NULL, &memory);
    block->memory = result == VK_SUCCESS ? memory : NULL;
    if (block->memory && needs->is_mapped)
        result = device->vk.MapMemory(device->handle, memory, 0, VK_WHOLE_SIZE, 0,
                                      (void **)&block->mapped);
    if (result != VK_SUCCESS)
        gpu_pool_free(&device->base, allocation);
    return result;
}

bool memory_allocate(Device *device, const VkMemoryRequirements *requirements, MemoryUse use,
                     GpuAllocation *allocation, TdError *error) {
    GpuNeeds needs = {requirements->size, requirements->alignment, use,
                      requirements->memoryTypeBits, use >= MEMORY_UPLOAD};
    if (gpu_pool_take(&device->base, &needs, allocation))
        return true;

    // What each use would like, then what it can make do with.
    enum {
        MAPPED = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT
    };
    static const VkMemoryPropertyFlags wishes[][2] = {
        [MEMORY_IMAGE] = {VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0},
        [MEMORY_BUFFER] = {VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0},
        [MEMORY_UPLOAD] = {MAPPED | VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, MAPPED},
        [MEMORY_READBACK] = {MAPPED | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, MAPPED},
    };
    VkResult result = VK_ERROR_OUT_OF_DEVICE_MEMORY;
    for (size_t wish = 0; wish < TD_COUNT(wishes[use]); wish++) {
        VkMemoryPropertyFlags flags = wishes[use][wish];
        for (uint32_t type = 0; type < device->memory.memoryTypeCount; type++) {
            if (!(needs.types >> type & 1) ||
                (device->memory.memoryTypes[type].propertyFlags & flags) != flags)
                continue;
            result = add_block(device, &needs, type, allocation);
            if (result == VK_SUCCESS)
                return true;
        }
    }
    return check(device, result, "allocate graphics memory", error);
}

void memory_free_block(TdGpu *gpu, GpuBlock *block) {
    Device *device = device_of(gpu);
    device->vk.FreeMemory(device->handle, block->memory, NULL);
}
