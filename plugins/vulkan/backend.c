// The Vulkan 1.3 back end's table, and the life of a device.
#include "plugins/vulkan/device.h"

static void close_device(TdGpu *gpu) {
    Device *device = device_of(gpu);
    if (device->handle) {
        (void)device->vk.DeviceWaitIdle(device->handle); // a lost device is idle too
        frames_close(device);
        swapchain_close(device);
        bindings_close(device);
        gpu_pool_close(&device->base);
        device->vk.DestroyDevice(device->handle, NULL);
    }
    instance_close(device);
    TD_DELETE(NULL, device);
}

static TdGpu *open_device(const TdGpuDef *def, TdError *error) {
    Device *device = TD_NEW(NULL, Device);
    if (!device) {
        (void)td_fail_memory(error);
        return NULL;
    }
    device->base = (GpuDevice){.make_stream = buffer_make_stream, .free_block = memory_free_block};
    gpu_begin(&device->base, def);
    if (instance_open(device, def->window, error) && adapter_open(device, error) &&
        bindings_open(device, error) && frames_open(device, error))
        return &device->base.gpu;
    close_device(&device->base.gpu);
    return NULL;
}

static TdGpuStatistics statistics(TdGpu *gpu) {
    Device *device = device_of(gpu);
    device->base.statistics.validation_messages = atomic_load(&device->validation_messages);
    return device->base.statistics;
}

const TdGpuBackend *td_gpu_backend(void) {
    static const TdGpuBackend backend = {
        .version = TD_GPU_VERSION,
        .name = "vulkan",
        .open = open_device,
        .close = close_device,
        .statistics = statistics,
        .create_texture = texture_create,
        .destroy_texture = texture_destroy,
        .write_texture = texture_write,
        .read_texture = texture_read,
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
