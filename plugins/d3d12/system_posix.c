// Direct3D 12 on Linux, for tests. vkd3d chooses the card, and there is no DXGI to show a window.
#include "plugins/d3d12/device.h"

#include <stdio.h>
#include <vkd3d.h>
#include <vkd3d_utils.h>

typedef struct System {
    HANDLE event;
} System;

// vkd3d has no adapters, so ask the Vulkan loader that it uses.
static bool describe(Device *device, TdError *error) {
    TdLibrary *loader = td_library_open_system("libvulkan.so.1", error);
    if (!loader)
        return false;
    VkPhysicalDeviceProperties properties;
    ((PFN_vkGetPhysicalDeviceProperties)td_library_function(
        loader, "vkGetPhysicalDeviceProperties"))(vkd3d_get_vk_physical_device(device->handle),
                                                  &properties);
    td_library_close(loader);
    TdGpu *gpu = &device->base.gpu;
    (void)snprintf(gpu->name, sizeof gpu->name, "%s", properties.deviceName);
    gpu->is_software = properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    return gpu_is_wanted(gpu->name) ||
           td_fail(
               error,
               "no graphics device will do: \"%s\" is not what TANDEM_GPU names; unset TANDEM_GPU",
               gpu->name);
}

bool system_open(Device *device, CreateDevice create, TdError *error) {
    device->base.gpu.is_validating = false; // vkd3d has no debug layer
    device->system = TD_NEW(NULL, System);
    if (!device->system || !(device->system->event = vkd3d_create_event()))
        return td_fail_memory(error);
    if (FAILED(create(NULL, D3D_FEATURE_LEVEL_11_0, &IID_ID3D12Device, (void **)&device->handle)))
        return td_fail(error,
                       "no graphics device will do: Direct3D 12 runs on Vulkan here, and needs a "
                       "driver for that (on Debian: sudo apt install mesa-vulkan-drivers)");
    return describe(device, error);
}

void system_close(Device *device) {
    if (!device->system)
        return;
    if (device->system->event)
        vkd3d_destroy_event(device->system->event);
    TD_DELETE(NULL, device->system);
}

HRESULT system_await(Device *device, uint64_t value) {
    HRESULT result = ID3D12Fence_SetEventOnCompletion(device->fence, value, device->system->event);
    if (SUCCEEDED(result))
        (void)vkd3d_wait_event(device->system->event, VKD3D_INFINITE);
    return result;
}

void system_report(Device *device) {
    (void)device;
}

bool swapchain_open(Device *device, const TdNativeWindow *window, TdError *error) {
    (void)device;
    (void)window;
    return td_fail(error, "on Linux, Direct3D 12 cannot draw in a window; run with --headless and "
                          "--screenshot, or with --renderer vulkan");
}

void swapchain_close(Device *device) {
    (void)device;
}

bool swapchain_acquire(TdGpu *gpu, uint32_t width, uint32_t height, bool vsync,
                       const TdGpuTexture **target, TdError *error) {
    (void)gpu;
    (void)width;
    (void)height;
    (void)vsync;
    *target = NULL;
    return td_fail(error, GPU_NO_WINDOW);
}

HRESULT swapchain_present(Device *device) {
    (void)device;
    return E_NOTIMPL;
}
