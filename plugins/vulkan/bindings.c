// The one set of bindings that all pipelines share, and its samplers.
#include "plugins/vulkan/device.h"

enum {
    FIRST_STORAGE_BINDING = TD_GPU_TEXTURES,
    FIRST_UNIFORM_BINDING = FIRST_STORAGE_BINDING + TD_GPU_STORAGE,
    BINDING_COUNT = FIRST_UNIFORM_BINDING + TD_GPU_UNIFORMS,
};

static VkDescriptorType binding_type(uint32_t binding) {
    return binding < FIRST_STORAGE_BINDING   ? VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER
           : binding < FIRST_UNIFORM_BINDING ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER
                                             : VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
}

bool bindings_open(Device *device, TdError *error) {
    VkDescriptorSetLayoutBinding bindings[BINDING_COUNT];
    for (uint32_t i = 0; i < BINDING_COUNT; i++)
        bindings[i] = (VkDescriptorSetLayoutBinding){
            i, binding_type(i), 1, VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT};
    VkDescriptorSetLayoutCreateInfo set = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, NULL,
        VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR, BINDING_COUNT, bindings};
    VkPipelineLayoutCreateInfo layout = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                         .setLayoutCount = 1, .pSetLayouts = &device->bindings};
    VkDevice handle = device->handle;
    VkResult result = device->vk.CreateDescriptorSetLayout(handle, &set, NULL, &device->bindings);
    result =
        result ? result : device->vk.CreatePipelineLayout(handle, &layout, NULL, &device->layout);
    return check(device, result, "prepare for shaders", error);
}

void bindings_close(Device *device) {
    for (size_t i = 0; i < GPU_SAMPLER_COUNT; i++)
        device->vk.DestroySampler(device->handle, device->samplers[i], NULL);
    device->vk.DestroyPipelineLayout(device->handle, device->layout, NULL);
    device->vk.DestroyDescriptorSetLayout(device->handle, device->bindings, NULL);
}

static VkSamplerAddressMode edge_of(bool mirrors, bool repeats) {
    return mirrors   ? VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT
           : repeats ? VK_SAMPLER_ADDRESS_MODE_REPEAT
                     : VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
}

bool bindings_prepare(Device *device, const TdGpuTexture *texture, uint32_t sampling,
                      TdError *error) {
    sampling = gpu_sampling(&device->base.gpu, texture, sampling);
    if (device->samplers[sampling])
        return true;
    VkSamplerCreateInfo info = {
        VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
        .magFilter = sampling & TD_GPU_NEAREST_MAG ? VK_FILTER_NEAREST : VK_FILTER_LINEAR,
        .minFilter = sampling & TD_GPU_NEAREST_MIN ? VK_FILTER_NEAREST : VK_FILTER_LINEAR,
        .mipmapMode = sampling & TD_GPU_NEAREST_MIP ? VK_SAMPLER_MIPMAP_MODE_NEAREST
                                                    : VK_SAMPLER_MIPMAP_MODE_LINEAR,
        .addressModeU = edge_of(sampling & TD_GPU_MIRROR_U, sampling & TD_GPU_REPEAT_U),
        .addressModeV = edge_of(sampling & TD_GPU_MIRROR_V, sampling & TD_GPU_REPEAT_V),
        .addressModeW = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
        .anisotropyEnable = sampling & TD_GPU_ANISOTROPIC && device->most_anisotropy > 0,
        .maxAnisotropy = device->most_anisotropy,
        .compareEnable = (sampling & TD_GPU_COMPARE) != 0,
        .compareOp = VK_COMPARE_OP_LESS_OR_EQUAL,
        .maxLod = gpu_most_detail(sampling),
    };
    VkSampler sampler = VK_NULL_HANDLE;
    if (!check(device, device->vk.CreateSampler(device->handle, &info, NULL, &sampler),
               "create a sampler", error))
        return false;
    device->samplers[sampling] = sampler;
    return true;
}

void bindings_push(Device *device, const TdGpuDraw *draw, const TdGpuDraw *before) {
    VkWriteDescriptorSet writes[BINDING_COUNT];
    VkDescriptorImageInfo images[BINDING_COUNT];
    VkDescriptorBufferInfo buffers[BINDING_COUNT];
    uint32_t count = 0;
    for (uint32_t i = 0; i < BINDING_COUNT; i++) {
        if (i < TD_GPU_TEXTURES) {
            const Texture *texture = texture_of(draw->textures[i].texture);
            uint32_t sampling = draw->textures[i].sampling;
            if (!texture || (&texture->def == before->textures[i].texture &&
                             sampling == before->textures[i].sampling))
                continue;
            sampling = gpu_sampling(&device->base.gpu, &texture->def, sampling);
            images[i] =
                (VkDescriptorImageInfo){device->samplers[sampling], texture->view, texture->layout};
        } else {
            bool storage = i < FIRST_UNIFORM_BINDING;
            uint32_t slot = i - (storage ? FIRST_STORAGE_BINDING : FIRST_UNIFORM_BINDING);
            const TdGpuRange *range = storage ? &draw->storage[slot] : &draw->uniforms[slot];
            if (!range->buffer ||
                gpu_same_range(range, storage ? &before->storage[slot] : &before->uniforms[slot]))
                continue;
            buffers[i] =
                (VkDescriptorBufferInfo){range->buffer->handle, range->offset, range->size};
        }
        writes[count++] = (VkWriteDescriptorSet){
            VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
            .dstBinding = i,
            .descriptorCount = 1,
            .descriptorType = binding_type(i),
            .pImageInfo = i < TD_GPU_TEXTURES ? &images[i] : NULL,
            .pBufferInfo = i < TD_GPU_TEXTURES ? NULL : &buffers[i],
        };
    }
    if (count)
        device->vk.CmdPushDescriptorSetKHR(device->frame->commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
                                           device->layout, 0, count, writes);
}
