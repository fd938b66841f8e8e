// Turns Vulkan's result codes into messages.
#include "plugins/vulkan/device.h"

static const char *cause_of(VkResult result) {
    switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY:
        return "the computer is out of memory";
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
        return GPU_FULL;
    case VK_ERROR_DEVICE_LOST:
        return GPU_LOST;
    case VK_ERROR_SURFACE_LOST_KHR:
        return "the window is gone";
    default:
        return GPU_REFUSED;
    }
}

bool check(Device *device, VkResult result, const char *doing, TdError *error) {
    if (result >= VK_SUCCESS)
        return true;
    td_error_set(error, NULL, 0, "cannot %s: %s (VkResult %d)", doing, cause_of(result), result);
    return result == VK_ERROR_DEVICE_LOST && gpu_fail_for_good(&device->base, error);
}

bool check_vital(Device *device, VkResult result, const char *doing, TdError *error) {
    return check(device, result, doing, error) || gpu_fail_for_good(&device->base, error);
}
