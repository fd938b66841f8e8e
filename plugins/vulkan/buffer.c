// Buffers.
#include "plugins/vulkan/device.h"

static void destroy_now(GpuObject *object) {
    TdGpuBuffer *buffer = (TdGpuBuffer *)object;
    Device *device = device_of(object->gpu);
    device->vk.DestroyBuffer(device->handle, buffer->handle, NULL);
    gpu_pool_free(&device->base, &buffer->allocation);
    TD_DELETE(NULL, buffer);
}

static bool build(Device *device, TdGpuBuffer *buffer, MemoryUse use, TdError *error) {
    VkBufferCreateInfo info = {
        VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = buffer->base.size,
        .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                 VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT |
                 VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
    };
    if (!check(device, device->vk.CreateBuffer(device->handle, &info, NULL, &buffer->handle),
               "create a buffer", error))
        return false;
    VkMemoryRequirements needs;
    device->vk.GetBufferMemoryRequirements(device->handle, buffer->handle, &needs);
    return memory_allocate(device, &needs, use, &buffer->allocation, error) &&
           check(device,
                 device->vk.BindBufferMemory(device->handle, buffer->handle,
                                             buffer->allocation.block->memory,
                                             buffer->allocation.offset),
                 "create a buffer", error);
}

TdGpuBuffer *buffer_make(Device *device, size_t size, MemoryUse use, TdError *error) {
    TdGpuBuffer *buffer = TD_NEW(NULL, TdGpuBuffer);
    if (!buffer) {
        (void)td_fail_memory(error);
        return NULL;
    }
    *buffer = (TdGpuBuffer){{{NULL, &device->base.gpu, destroy_now}, size}};
    if (!build(device, buffer, use, error)) {
        destroy_now(&buffer->base.object);
        return NULL;
    }
    buffer->base.mapped = buffer->allocation.block->mapped; // such a block is not shared
    return buffer;
}

GpuBuffer *buffer_make_stream(TdGpu *gpu, size_t size, TdError *error) {
    return (GpuBuffer *)buffer_make(device_of(gpu), size, MEMORY_UPLOAD, error);
}

const TdGpuBuffer *buffer_create(TdGpu *gpu, const void *bytes, size_t size, TdError *error) {
    Device *device = device_of(gpu);
    TdGpuRange from;
    TdGpuBuffer *buffer = gpu_stage(gpu, bytes, size, &from, error)
                              ? buffer_make(device, size, MEMORY_BUFFER, error)
                              : NULL;
    if (!buffer)
        return NULL;

    pass_end_rendering(device);
    VkCommandBuffer commands = device->frame->commands;
    device->vk.CmdCopyBuffer(commands, from.buffer->handle, buffer->handle, 1,
                             &(VkBufferCopy){from.offset, 0, size});
    VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_TRANSFER_WRITE_BIT,
                               VK_ACCESS_INDEX_READ_BIT | VK_ACCESS_VERTEX_ATTRIBUTE_READ_BIT |
                                   VK_ACCESS_UNIFORM_READ_BIT | VK_ACCESS_SHADER_READ_BIT};
    device->vk.CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT,
                                  VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT, 0, 1, &barrier, 0, NULL, 0,
                                  NULL);
    device->base.statistics.objects++;
    return buffer;
}
