// The one root signature that all pipelines share. Each texture and each sampler is a table of one
// descriptor, and buffers are bound by address.
#include "plugins/d3d12/device.h"

// The parameters are numbered as the port's bindings are, and then come the samplers.
enum {
    FIRST_STORAGE = TD_GPU_TEXTURES,
    FIRST_UNIFORM = FIRST_STORAGE + TD_GPU_STORAGE,
    FIRST_SAMPLER = FIRST_UNIFORM + TD_GPU_UNIFORMS,
    PARAMETER_COUNT = FIRST_SAMPLER + TD_GPU_TEXTURES,
};

bool bindings_open(Device *device, TdError *error) {
    D3D12_ROOT_PARAMETER parameters[PARAMETER_COUNT];
    D3D12_DESCRIPTOR_RANGE ranges[PARAMETER_COUNT];
    for (UINT i = 0; i < PARAMETER_COUNT; i++) {
        if (i >= FIRST_STORAGE && i < FIRST_SAMPLER) {
            parameters[i] = (D3D12_ROOT_PARAMETER){
                i < FIRST_UNIFORM ? D3D12_ROOT_PARAMETER_TYPE_SRV : D3D12_ROOT_PARAMETER_TYPE_CBV,
                .Descriptor = {i}};
            continue;
        }
        ranges[i] =
            (D3D12_DESCRIPTOR_RANGE){i < FIRST_SAMPLER ? D3D12_DESCRIPTOR_RANGE_TYPE_SRV
                                                       : D3D12_DESCRIPTOR_RANGE_TYPE_SAMPLER,
                                     1, i % FIRST_SAMPLER};
        parameters[i] = (D3D12_ROOT_PARAMETER){D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE,
                                               .DescriptorTable = {1, &ranges[i]}};
    }
    D3D12_ROOT_SIGNATURE_DESC def = {
        PARAMETER_COUNT, parameters,
        .Flags = D3D12_ROOT_SIGNATURE_FLAG_ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT};
    SerializeRootSignature serialize =
        (SerializeRootSignature)td_library_function(device->library, "D3D12SerializeRootSignature");
    ID3DBlob *bytes = NULL;
    HRESULT result =
        serialize ? serialize(&def, D3D_ROOT_SIGNATURE_VERSION_1_0, &bytes, NULL) : E_NOTIMPL;
    if (SUCCEEDED(result))
        result = ID3D12Device_CreateRootSignature(
            device->handle, 0, ID3D10Blob_GetBufferPointer(bytes), ID3D10Blob_GetBufferSize(bytes),
            &IID_ID3D12RootSignature, (void **)&device->bindings);
    release(bytes);
    return check(device, result, "prepare for shaders", error);
}

static void point_at(Device *device, UINT parameter, const Heap *heap, uint32_t index) {
    D3D12_GPU_DESCRIPTOR_HANDLE table = {heap->start_in_shaders.ptr + (UINT64)index * heap->step};
    ID3D12GraphicsCommandList_SetGraphicsRootDescriptorTable(device->commands, parameter, table);
}

void bindings_begin_commands(Device *device) {
    const Descriptors *all = &device->descriptors;
    ID3D12DescriptorHeap *heaps[] = {all->textures.handle, all->samplers.handle};
    ID3D12GraphicsCommandList_SetDescriptorHeaps(device->commands, TD_COUNT(heaps), heaps);
    ID3D12GraphicsCommandList_SetGraphicsRootSignature(device->commands, device->bindings);
    ID3D12GraphicsCommandList_IASetPrimitiveTopology(device->commands,
                                                     D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
    // The oldest cards want every table set, even those that no shader reads.
    for (UINT i = 0; i < TD_GPU_TEXTURES; i++) {
        point_at(device, i, &all->textures, 0);
        point_at(device, FIRST_SAMPLER + i, &all->samplers, descriptors_sampler(device, 0));
    }
}

void bindings_set(Device *device, const TdGpuDraw *draw, const TdGpuDraw *before) {
    const Descriptors *all = &device->descriptors;
    for (UINT i = 0; i < TD_GPU_TEXTURES; i++) {
        const TdGpuTexture *texture = draw->textures[i].texture;
        uint32_t sampling = draw->textures[i].sampling;
        if (!texture ||
            (texture == before->textures[i].texture && sampling == before->textures[i].sampling))
            continue;
        sampling = gpu_sampling(&device->base.gpu, texture, sampling);
        point_at(device, i, &all->textures, texture_of(texture)->slot);
        point_at(device, FIRST_SAMPLER + i, &all->samplers, descriptors_sampler(device, sampling));
    }
    for (UINT i = 0; i < TD_GPU_STORAGE; i++)
        if (draw->storage[i].buffer && !gpu_same_range(&draw->storage[i], &before->storage[i]))
            ID3D12GraphicsCommandList_SetGraphicsRootShaderResourceView(
                device->commands, FIRST_STORAGE + i, buffer_use(device, &draw->storage[i]));
    for (UINT i = 0; i < TD_GPU_UNIFORMS; i++)
        if (draw->uniforms[i].buffer && !gpu_same_range(&draw->uniforms[i], &before->uniforms[i]))
            ID3D12GraphicsCommandList_SetGraphicsRootConstantBufferView(
                device->commands, FIRST_UNIFORM + i, buffer_use(device, &draw->uniforms[i]));
}
