// Pipelines.
#include "plugins/vulkan/device.h"

typedef struct VertexInput {
    VkPipelineVertexInputStateCreateInfo info;
    VkVertexInputBindingDescription buffers[TD_GPU_VERTEX_BUFFERS];
    VkVertexInputAttributeDescription attributes[TD_GPU_ATTRIBUTES];
} VertexInput;

static void describe_input(const TdGpuPipelineDef *def, VertexInput *input) {
    static const VkFormat formats[] = {
        [TD_GPU_FLOAT1] = VK_FORMAT_R32_SFLOAT,
        [TD_GPU_FLOAT2] = VK_FORMAT_R32G32_SFLOAT,
        [TD_GPU_FLOAT3] = VK_FORMAT_R32G32B32_SFLOAT,
        [TD_GPU_FLOAT4] = VK_FORMAT_R32G32B32A32_SFLOAT,
        [TD_GPU_UNORM8X4] = VK_FORMAT_R8G8B8A8_UNORM,
        [TD_GPU_UNORM16X4] = VK_FORMAT_R16G16B16A16_UNORM,
        [TD_GPU_UNORM16X2] = VK_FORMAT_R16G16_UNORM,
        [TD_GPU_SNORM8X4] = VK_FORMAT_R8G8B8A8_SNORM,
        [TD_GPU_SNORM16X2] = VK_FORMAT_R16G16_SNORM,
        [TD_GPU_SNORM16X4] = VK_FORMAT_R16G16B16A16_SNORM,
        [TD_GPU_HALF2] = VK_FORMAT_R16G16_SFLOAT,
        [TD_GPU_HALF4] = VK_FORMAT_R16G16B16A16_SFLOAT,
        [TD_GPU_UINT8X4] = VK_FORMAT_R8G8B8A8_UINT,
        [TD_GPU_UINT16X4] = VK_FORMAT_R16G16B16A16_UINT,
        [TD_GPU_UINT32] = VK_FORMAT_R32_UINT,
    };
    input->info = (VkPipelineVertexInputStateCreateInfo){
        VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .pVertexBindingDescriptions = input->buffers,
        .pVertexAttributeDescriptions = input->attributes};
    for (uint32_t i = 0; i < TD_GPU_VERTEX_BUFFERS; i++)
        if (def->buffers[i].stride)
            input->buffers[input->info.vertexBindingDescriptionCount++] =
                (VkVertexInputBindingDescription){i, def->buffers[i].stride,
                                                  def->buffers[i].per_instance
                                                      ? VK_VERTEX_INPUT_RATE_INSTANCE
                                                      : VK_VERTEX_INPUT_RATE_VERTEX};
    for (uint32_t i = 0; i < TD_GPU_ATTRIBUTES; i++)
        if (def->attributes[i].type)
            input->attributes[input->info.vertexAttributeDescriptionCount++] =
                (VkVertexInputAttributeDescription){i, def->attributes[i].buffer,
                                                    formats[def->attributes[i].type],
                                                    def->attributes[i].offset};
}

static VkPipelineColorBlendAttachmentState describe_blend(TdGpuBlend blend) {
    bool adds = blend == TD_GPU_BLEND_ADD;
    VkBlendFactor kept = adds ? VK_BLEND_FACTOR_ONE : VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA;
    return (VkPipelineColorBlendAttachmentState){
        .blendEnable = blend != TD_GPU_BLEND_NONE,
        .srcColorBlendFactor =
            blend == TD_GPU_BLEND_STRAIGHT ? VK_BLEND_FACTOR_SRC_ALPHA : VK_BLEND_FACTOR_ONE,
        .dstColorBlendFactor = kept,
        .srcAlphaBlendFactor = adds ? VK_BLEND_FACTOR_ZERO : VK_BLEND_FACTOR_ONE,
        .dstAlphaBlendFactor = kept,
        .colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT |
                          VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT,
    };
}

static VkPipelineRasterizationStateCreateInfo describe_raster(const TdGpuPipelineDef *def) {
    static const VkCullModeFlags culls[] = {
        [TD_GPU_CULL_BACK] = VK_CULL_MODE_BACK_BIT, [TD_GPU_CULL_FRONT] = VK_CULL_MODE_FRONT_BIT};
    return (VkPipelineRasterizationStateCreateInfo){
        VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .depthClampEnable = def->clamp_depth,
        .cullMode = culls[def->cull],
        .frontFace = VK_FRONT_FACE_COUNTER_CLOCKWISE,
        .depthBiasEnable = def->depth_bias || def->slope_bias != 0,
        .depthBiasConstantFactor = (float)def->depth_bias,
        .depthBiasSlopeFactor = def->slope_bias,
        .lineWidth = 1,
    };
}

static VkResult link_stages(Device *device, const TdGpuPipelineDef *def,
                            const VkPipelineShaderStageCreateInfo *stages, VkPipeline *pipeline) {
    static const VkDynamicState dynamic[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    VertexInput input;
    describe_input(def, &input);
    VkPipelineColorBlendAttachmentState blend = describe_blend(def->blend);
    VkFormat color = texture_format(def->color);
    VkPipelineRenderingCreateInfo targets = {
        VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO, .colorAttachmentCount = def->color != 0,
        .pColorAttachmentFormats = &color,
        .depthAttachmentFormat = def->depth ? VK_FORMAT_D32_SFLOAT : VK_FORMAT_UNDEFINED};
    VkPipelineInputAssemblyStateCreateInfo assembly = {
        VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    VkPipelineViewportStateCreateInfo viewport = {
        VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1,
        .scissorCount = 1};
    VkPipelineRasterizationStateCreateInfo raster = describe_raster(def);
    VkPipelineMultisampleStateCreateInfo samples = {
        VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = def->samples > 1 ? VK_SAMPLE_COUNT_4_BIT : VK_SAMPLE_COUNT_1_BIT,
        .alphaToCoverageEnable = def->alpha_to_coverage};
    VkPipelineDepthStencilStateCreateInfo depth = {
        VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = def->depth >= TD_GPU_DEPTH_TEST,
        .depthWriteEnable = def->depth == TD_GPU_DEPTH_WRITE,
        .depthCompareOp =
            def->reversed_depth ? VK_COMPARE_OP_GREATER_OR_EQUAL : VK_COMPARE_OP_LESS_OR_EQUAL};
    VkPipelineColorBlendStateCreateInfo blends = {
        VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = def->color != 0, .pAttachments = &blend};
    VkPipelineDynamicStateCreateInfo dynamics = {
        VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
        .dynamicStateCount = TD_COUNT(dynamic), .pDynamicStates = dynamic};
    VkGraphicsPipelineCreateInfo info = {
        VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        &targets,
        .stageCount = def->fragment.spirv ? 2 : 1,
        .pStages = stages,
        .pVertexInputState = &input.info,
        .pInputAssemblyState = &assembly,
        .pViewportState = &viewport,
        .pRasterizationState = &raster,
        .pMultisampleState = &samples,
        .pDepthStencilState = &depth,
        .pColorBlendState = &blends,
        .pDynamicState = &dynamics,
        .layout = device->layout,
    };
    return device->vk.CreateGraphicsPipelines(device->handle, NULL, 1, &info, NULL, pipeline);
}

static VkResult build(Device *device, const TdGpuPipelineDef *def, VkPipeline *pipeline) {
    const TdGpuShader *shaders[] = {&def->vertex, &def->fragment};
    VkPipelineShaderStageCreateInfo stages[TD_COUNT(shaders)];
    VkResult result = VK_SUCCESS;
    for (size_t i = 0; i < TD_COUNT(stages); i++) {
        stages[i] = (VkPipelineShaderStageCreateInfo){
            VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
            .stage = i ? VK_SHADER_STAGE_FRAGMENT_BIT : VK_SHADER_STAGE_VERTEX_BIT,
            .pName = "main"};
        VkShaderModuleCreateInfo module = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                           .codeSize = shaders[i]->spirv_size,
                                           .pCode = shaders[i]->spirv};
        if (module.pCode && !result)
            result =
                device->vk.CreateShaderModule(device->handle, &module, NULL, &stages[i].module);
    }
    result = result ? result : link_stages(device, def, stages, pipeline);
    for (size_t i = 0; i < TD_COUNT(stages); i++)
        device->vk.DestroyShaderModule(device->handle, stages[i].module, NULL);
    return result;
}

static void destroy_now(GpuObject *object) {
    TdGpuPipeline *pipeline = (TdGpuPipeline *)object;
    Device *device = device_of(object->gpu);
    device->vk.DestroyPipeline(device->handle, pipeline->handle, NULL);
    TD_DELETE(NULL, pipeline);
}

const TdGpuPipeline *pipeline_create(TdGpu *gpu, const TdGpuPipelineDef *def, TdError *error) {
    Device *device = device_of(gpu);
    if (!gpu_usable(&device->base, error) || !gpu_check_pipeline(def, error))
        return NULL;
    TdGpuPipeline *pipeline = TD_NEW(NULL, TdGpuPipeline);
    if (!pipeline) {
        (void)td_fail_memory(error);
        return NULL;
    }
    pipeline->base = gpu_pipeline_of(def, (GpuObject){NULL, gpu, destroy_now});
    if (!check(device, build(device, def, &pipeline->handle), "compile shaders", error)) {
        destroy_now(&pipeline->base.object);
        return NULL;
    }
    device->base.statistics.objects++;
    return pipeline;
}
