// Pipelines.
#include "plugins/d3d12/device.h"

// Returns how many elements there are. spirv-cross names the input at location N "TEXCOORD<N>".
static UINT describe_input(const TdGpuPipelineDef *def, D3D12_INPUT_ELEMENT_DESC *elements) {
    static const DXGI_FORMAT formats[] = {
        [TD_GPU_FLOAT1] = DXGI_FORMAT_R32_FLOAT,
        [TD_GPU_FLOAT2] = DXGI_FORMAT_R32G32_FLOAT,
        [TD_GPU_FLOAT3] = DXGI_FORMAT_R32G32B32_FLOAT,
        [TD_GPU_FLOAT4] = DXGI_FORMAT_R32G32B32A32_FLOAT,
        [TD_GPU_UNORM8X4] = DXGI_FORMAT_R8G8B8A8_UNORM,
        [TD_GPU_UNORM16X4] = DXGI_FORMAT_R16G16B16A16_UNORM,
        [TD_GPU_UNORM16X2] = DXGI_FORMAT_R16G16_UNORM,
        [TD_GPU_SNORM8X4] = DXGI_FORMAT_R8G8B8A8_SNORM,
        [TD_GPU_SNORM16X2] = DXGI_FORMAT_R16G16_SNORM,
        [TD_GPU_SNORM16X4] = DXGI_FORMAT_R16G16B16A16_SNORM,
        [TD_GPU_HALF2] = DXGI_FORMAT_R16G16_FLOAT,
        [TD_GPU_HALF4] = DXGI_FORMAT_R16G16B16A16_FLOAT,
        [TD_GPU_UINT8X4] = DXGI_FORMAT_R8G8B8A8_UINT,
        [TD_GPU_UINT16X4] = DXGI_FORMAT_R16G16B16A16_UINT,
        [TD_GPU_UINT32] = DXGI_FORMAT_R32_UINT,
    };
    UINT count = 0;
    for (UINT i = 0; i < TD_GPU_ATTRIBUTES; i++) {
        if (!def->attributes[i].type)
            continue;
        bool per_instance = def->buffers[def->attributes[i].buffer].per_instance;
        elements[count++] =
            (D3D12_INPUT_ELEMENT_DESC){"TEXCOORD",
                                       i,
                                       formats[def->attributes[i].type],
                                       def->attributes[i].buffer,
                                       def->attributes[i].offset,
                                       per_instance ? D3D12_INPUT_CLASSIFICATION_PER_INSTANCE_DATA
                                                    : D3D12_INPUT_CLASSIFICATION_PER_VERTEX_DATA,
                                       per_instance};
    }
    return count;
}

static D3D12_RENDER_TARGET_BLEND_DESC describe_blend(TdGpuBlend blend) {
    bool adds = blend == TD_GPU_BLEND_ADD;
    D3D12_BLEND kept = adds ? D3D12_BLEND_ONE : D3D12_BLEND_INV_SRC_ALPHA;
    return (D3D12_RENDER_TARGET_BLEND_DESC){
        .BlendEnable = blend != TD_GPU_BLEND_NONE,
        .SrcBlend = blend == TD_GPU_BLEND_STRAIGHT ? D3D12_BLEND_SRC_ALPHA : D3D12_BLEND_ONE,
        .DestBlend = kept,
        .BlendOp = D3D12_BLEND_OP_ADD,
        .SrcBlendAlpha = adds ? D3D12_BLEND_ZERO : D3D12_BLEND_ONE,
        .DestBlendAlpha = kept,
        .BlendOpAlpha = D3D12_BLEND_OP_ADD,
        .LogicOp = D3D12_LOGIC_OP_NOOP,
        .RenderTargetWriteMask = D3D12_COLOR_WRITE_ENABLE_ALL,
    };
}

static D3D12_RASTERIZER_DESC describe_raster(const TdGpuPipelineDef *def) {
    static const D3D12_CULL_MODE culls[] = {[TD_GPU_CULL_NONE] = D3D12_CULL_MODE_NONE,
                                            [TD_GPU_CULL_BACK] = D3D12_CULL_MODE_BACK,
                                            [TD_GPU_CULL_FRONT] = D3D12_CULL_MODE_FRONT};
    return (D3D12_RASTERIZER_DESC){
        .FillMode = D3D12_FILL_MODE_SOLID,
        .CullMode = culls[def->cull],
        .FrontCounterClockwise = true,
        .DepthBias = def->depth_bias,
        .SlopeScaledDepthBias = def->slope_bias,
        .DepthClipEnable = !def->clamp_depth,
    };
}

static D3D12_DEPTH_STENCIL_DESC describe_depth(const TdGpuPipelineDef *def) {
    const D3D12_DEPTH_STENCILOP_DESC unused = {D3D12_STENCIL_OP_KEEP, D3D12_STENCIL_OP_KEEP,
                                               D3D12_STENCIL_OP_KEEP, D3D12_COMPARISON_FUNC_ALWAYS};
    D3D12_COMPARISON_FUNC test = def->depth == TD_GPU_DEPTH_IGNORE ? D3D12_COMPARISON_FUNC_ALWAYS
                                 : def->reversed_depth ? D3D12_COMPARISON_FUNC_GREATER_EQUAL
                                                       : D3D12_COMPARISON_FUNC_LESS_EQUAL;
    return (D3D12_DEPTH_STENCIL_DESC){
        .DepthEnable = def->depth != TD_GPU_DEPTH_NONE,
        .DepthWriteMask = def->depth == TD_GPU_DEPTH_WRITE ? D3D12_DEPTH_WRITE_MASK_ALL
                                                           : D3D12_DEPTH_WRITE_MASK_ZERO,
        .DepthFunc = test,
        .FrontFace = unused,
        .BackFace = unused,
    };
}

static HRESULT build(Device *device, const TdGpuPipelineDef *def, TdGpuPipeline *pipeline) {
    D3D12_INPUT_ELEMENT_DESC elements[TD_GPU_ATTRIBUTES];
    D3D12_GRAPHICS_PIPELINE_STATE_DESC state = {
        .pRootSignature = device->bindings,
        .VS = {def->vertex.dxbc, def->vertex.dxbc_size},
        .PS = {def->fragment.dxbc, def->fragment.dxbc_size},
        .BlendState = {def->alpha_to_coverage, .RenderTarget = {describe_blend(def->blend)}},
        .SampleMask = UINT32_MAX,
        .RasterizerState = describe_raster(def),
        .DepthStencilState = describe_depth(def),
        .InputLayout = {elements, describe_input(def, elements)},
        .PrimitiveTopologyType = D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE,
        .NumRenderTargets = def->color != 0,
        .RTVFormats = {texture_format(def->color)},
        .DSVFormat = def->depth ? DXGI_FORMAT_D32_FLOAT : DXGI_FORMAT_UNKNOWN,
        .SampleDesc = {pipeline->base.samples},
    };
    return ID3D12Device_CreateGraphicsPipelineState(
        device->handle, &state, &IID_ID3D12PipelineState, (void **)&pipeline->state);
}

static void destroy_now(GpuObject *object) {
    TdGpuPipeline *pipeline = (TdGpuPipeline *)object;
    release(pipeline->state);
    TD_DELETE(NULL, pipeline);
}

const TdGpuPipeline *pipeline_create(TdGpu *gpu, const TdGpuPipelineDef *def, TdError *error) {
    Device *device = device_of(gpu);
    if (!gpu_usable(&device->base, error) || !gpu_check_pipeline(def, error) ||
        !signatures_match(def, error))
        return NULL;
    TdGpuPipeline *pipeline = TD_NEW(NULL, TdGpuPipeline);
    if (!pipeline) {
        (void)td_fail_memory(error);
        return NULL;
    }
    pipeline->base = gpu_pipeline_of(def, (GpuObject){NULL, gpu, destroy_now});
    for (size_t i = 0; i < TD_GPU_VERTEX_BUFFERS; i++)
        pipeline->strides[i] = def->buffers[i].stride;
    if (!check(device, build(device, def, pipeline), "compile shaders", error)) {
        destroy_now(&pipeline->base.object);
        return NULL;
    }
    device->base.statistics.objects++;
    return pipeline;
}
