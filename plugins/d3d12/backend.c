// The Direct3D 12 back end's table, and the life of a device.
#define INITGUID
#include "plugins/d3d12/device.h"

#include <stdlib.h>

static void close_device(TdGpu *gpu) {
    Device *device = device_of(gpu);
    frames_drain(device);
    system_report(device);
    swapchain_close(device);
    frames_close(device);
    gpu_pool_close(&device->base);
    descriptors_close(device);
    release(device->bindings);
    release(device->queue);
    system_close(device);
    release(device->handle);
    td_library_close(device->library);
    TD_FREE_ARRAY(&device->upload.texels, NULL);
    TD_DELETE(NULL, device);
}

static bool open_adapter(Device *device, TdError *error) {
    const char *path = getenv("TANDEM_D3D12_LIBRARY");
    path = path && *path ? path : D3D12_LIBRARY;
    device->library = td_library_open_system(path, error);
    CreateDevice create =
        device->library ? (CreateDevice)td_library_function(device->library, "D3D12CreateDevice")
                        : NULL;
    if (!create)
        return td_fail(error, "Direct3D 12 (%s) is missing; it comes with Windows 10 and later",
                       path);
    D3D12_COMMAND_QUEUE_DESC queue = {D3D12_COMMAND_LIST_TYPE_DIRECT};
    return system_open(device, create, error) &&
           check(device,
                 ID3D12Device_CreateCommandQueue(device->handle, &queue, &IID_ID3D12CommandQueue,
                                                 (void **)&device->queue),
                 "open the graphics device", error);
}

static TdGpu *open_device(const TdGpuDef *def, TdError *error) {
    Device *device = TD_NEW(NULL, Device);
    if (!device) {
        (void)td_fail_memory(error);
        return NULL;
    }
    device->base = (GpuDevice){.gpu.most_texture_size = D3D12_REQ_TEXTURE2D_U_OR_V_DIMENSION,
                               .make_stream = buffer_make_stream,
                               .free_block = memory_free_block};
    gpu_begin(&device->base, def);
    if (open_adapter(device, error) && descriptors_open(device, error) &&
        bindings_open(device, error) && frames_open(device, error) &&
        (!def->window || swapchain_open(device, def->window, error)))
        return &device->base.gpu;
    close_device(&device->base.gpu);
    return NULL;
}

static TdGpuStatistics statistics(TdGpu *gpu) {
    Device *device = device_of(gpu);
    system_report(device);
    return device->base.statistics;
}

const TdGpuBackend *td_gpu_backend(void) {
    static const TdGpuBackend backend = {
        .version = TD_GPU_VERSION,
        .name = "d3d12",
        .presents_alone = true, // DXGI waits only in exclusive full screen, which is never entered
        .open = open_device,
        .close = close_device,
        .statistics = statistics,
        .create_texture = texture_create,
        .destroy_texture = texture_destroy,
        .write_texture = transfer_write,
        .read_texture = transfer_read,
        .create_buffer = buffer_create,
        .destroy_buffer = gpu_destroy_buffer,
        .stream = gpu_stream,
        .create_pipeline = pipeline_create,
        .destroy_pipeline = gpu_destroy_pipeline,
        .acquire = swapchain_acquire,
        .pass = pass_record,
        .resolve = pass_resolve,
        .submit = frame_submit,
        .wait = frame_wait,
    };
    return &backend;
}
