// Textures: making them, moving texels in and out, and ordering their uses.
#include "plugins/vulkan/device.h"

#include <string.h>

VkFormat texture_format(TdGpuFormat format) {
    static const VkFormat formats[] = {
        [TD_GPU_BGRA8] = VK_FORMAT_B8G8R8A8_UNORM,
        [TD_GPU_RGBA8] = VK_FORMAT_R8G8B8A8_UNORM,
        [TD_GPU_RGBA8_SRGB] = VK_FORMAT_R8G8B8A8_SRGB,
        [TD_GPU_R8] = VK_FORMAT_R8_UNORM,
        [TD_GPU_RGBA16F] = VK_FORMAT_R16G16B16A16_SFLOAT,
        [TD_GPU_RG11B10F] = VK_FORMAT_B10G11R11_UFLOAT_PACK32,
        [TD_GPU_DEPTH32F] = VK_FORMAT_D32_SFLOAT,
    };
    return (size_t)format < TD_COUNT(formats) ? formats[format] : VK_FORMAT_UNDEFINED;
}

static VkImageSubresourceRange all_of(const Texture *texture) {
    bool depth = gpu_is_depth(&texture->def);
    return (VkImageSubresourceRange){depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT,
                                     0, texture->def.levels, 0, gpu_faces(&texture->def)};
}

typedef struct Use {
    VkPipelineStageFlags stages;
    VkAccessFlags access;
} Use;

static Use use_of(VkImageLayout layout) {
    switch (layout) {
    case VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL:
        return (Use){VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
                     VK_ACCESS_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT};
    case VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL:
        return (Use){VK_PIPELINE_STAGE_EARLY_FRAGMENT_TESTS_BIT |
                         VK_PIPELINE_STAGE_LATE_FRAGMENT_TESTS_BIT,
                     VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_READ_BIT |
                         VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT};
    case VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL:
        return (Use){VK_PIPELINE_STAGE_VERTEX_SHADER_BIT | VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT,
                     VK_ACCESS_SHADER_READ_BIT};
    case VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL:
        return (Use){VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_READ_BIT};
    case VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL:
        return (Use){VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT};
    default: // new, or the window's: the stage at which a submission waits for its image
        return (Use){VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT, 0};
    }
}

void texture_transition(Device *device, Texture *texture, VkImageLayout layout) {
    if (layout == texture->layout && layout == VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL)
        return;
    pass_end_rendering(device);
    Use from = use_of(texture->layout), to = use_of(layout);
    VkImageMemoryBarrier barrier = {
        VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = from.access,
        .dstAccessMask = to.access,
        .oldLayout = texture->layout,
        .newLayout = layout,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = texture->image,
        .subresourceRange = all_of(texture),
    };
    device->vk.CmdPipelineBarrier(device->frame->commands, from.stages, to.stages, 0, 0, NULL, 0,
                                  NULL, 1, &barrier);
    texture->layout = layout;
}

bool texture_make_view(Device *device, Texture *texture, TdError *error) {
    VkImageViewCreateInfo info = {
        VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = texture->image,
        .viewType = texture->def.is_cube ? VK_IMAGE_VIEW_TYPE_CUBE : VK_IMAGE_VIEW_TYPE_2D,
        .format = texture_format(texture->def.format),
        .subresourceRange = all_of(texture),
    };
    return check(device, device->vk.CreateImageView(device->handle, &info, NULL, &texture->view),
                 "create a texture", error);
}

static void destroy_now(GpuObject *object) {
    Texture *texture = (Texture *)object;
    Device *device = device_of(object->gpu);
    device->vk.DestroyImageView(device->handle, texture->view, NULL);
    device->vk.DestroyImage(device->handle, texture->image, NULL);
    gpu_pool_free(&device->base, &texture->allocation);
    TD_DELETE(NULL, texture);
}

static bool build(Device *device, Texture *texture, TdError *error) {
    const TdGpuTexture *def = &texture->def;
    VkImageCreateInfo info = {
        VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .flags = def->is_cube ? VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT : 0,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = texture_format(def->format),
        .extent = {def->width, def->height, 1},
        .mipLevels = def->levels,
        .arrayLayers = gpu_faces(def),
        .samples = (VkSampleCountFlagBits)def->samples,
        .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                 VK_IMAGE_USAGE_TRANSFER_DST_BIT,
    };
    if (def->is_target)
        info.usage |= gpu_is_depth(def) ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT
                                        : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    if (!check(device, device->vk.CreateImage(device->handle, &info, NULL, &texture->image),
               "create a texture", error))
        return false;
    VkMemoryRequirements needs;
    device->vk.GetImageMemoryRequirements(device->handle, texture->image, &needs);
    return memory_allocate(device, &needs, MEMORY_IMAGE, &texture->allocation, error) &&
           check(device,
                 device->vk.BindImageMemory(device->handle, texture->image,
                                            texture->allocation.block->memory,
                                            texture->allocation.offset),
                 "create a texture", error) &&
           texture_make_view(device, texture, error);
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

static VkBufferImageCopy region_of(const Texture *texture, uint32_t level, TdRect area) {
    return (VkBufferImageCopy){
        .imageSubresource = {all_of(texture).aspectMask, level, 0, gpu_faces(&texture->def)},
        .imageOffset = {area.x, area.y, 0},
        .imageExtent = {(uint32_t)area.width, (uint32_t)area.height, 1},
    };
}

void *texture_write(TdGpu *gpu, const TdGpuTexture *handle, uint32_t level, TdRect area,
                    TdError *error) {
    Device *device = device_of(gpu);
    Texture *texture = texture_of(handle);
    if (!gpu_check_write(handle, level, &area, error))
        return NULL;
    TdGpuRange from;
    size_t size = (size_t)area.width * (size_t)area.height * gpu_faces(handle) *
                  td_gpu_texel_size(handle->format);
    void *texels = gpu_stream(gpu, size, &from, error);
    if (!texels)
        return NULL;
    VkBufferImageCopy region = region_of(texture, level, area);
    region.bufferOffset = from.offset;
    pass_prepare(device, texture, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    device->vk.CmdCopyBufferToImage(device->frame->commands, from.buffer->handle, texture->image,
                                    texture->layout, 1, &region);
    return texels;
}

bool texture_read(TdGpu *gpu, const TdGpuTexture *handle, void *texels, TdError *error) {
    Device *device = device_of(gpu);
    Texture *texture = texture_of(handle);
    size_t size = (size_t)handle->width * handle->height * td_gpu_texel_size(handle->format);
    if (!gpu_usable(&device->base, error) || !gpu_check_read(handle, error))
        return false;
    TdGpuBuffer *buffer = buffer_make(device, size, MEMORY_READBACK, error);
    if (!buffer)
        return false;
    VkBufferImageCopy region = region_of(texture, 0, td_gpu_texture_rect(handle));
    pass_prepare(device, texture, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    VkCommandBuffer commands = device->frame->commands;
    device->vk.CmdCopyImageToBuffer(commands, texture->image, texture->layout, buffer->handle, 1,
                                    &region);
    VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_TRANSFER_WRITE_BIT,
                               VK_ACCESS_HOST_READ_BIT};
    device->vk.CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT,
                                  VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0, NULL, 0, NULL);
    if (!frame_wait(gpu, error)) {
        gpu_retire(&buffer->base.object);
        return false;
    }
    memcpy(texels, buffer->base.mapped, size);
    buffer->base.object.destroy(&buffer->base.object);
    return true;
}
