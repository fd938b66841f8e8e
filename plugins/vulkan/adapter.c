// Chooses a graphics card and creates the logical device on it.
#include "plugins/vulkan/device.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Adapter {
    VkPhysicalDevice handle;
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceFeatures features;
    uint32_t family;
    bool has_clock;
} Adapter;

static bool has_extension(const Device *device, const Adapter *adapter, const char *name) {
    uint32_t count = 0;
    (void)device->vk.EnumerateDeviceExtensionProperties(adapter->handle, NULL, &count, NULL);
    size_t size = (count + 1) * sizeof(VkExtensionProperties);
    VkExtensionProperties *list = td_alloc_zeroed(NULL, size);
    if (!list)
        return false;
    (void)device->vk.EnumerateDeviceExtensionProperties(adapter->handle, NULL, &count, list);
    bool found = false;
    for (uint32_t i = 0; i < count; i++)
        found |= strcmp(list[i].extensionName, name) == 0;
    td_free(NULL, list, size);
    return found;
}

static bool find_family(const Device *device, Adapter *adapter) {
    VkQueueFamilyProperties families[32];
    uint32_t count = TD_COUNT(families);
    device->vk.GetPhysicalDeviceQueueFamilyProperties(adapter->handle, &count, families);
    for (uint32_t i = 0; i < count; i++) {
        VkSurfaceKHR surface = device->swapchain.surface;
        VkBool32 presents = !surface;
        if (surface)
            (void)device->vk.GetPhysicalDeviceSurfaceSupportKHR(adapter->handle, i, surface,
                                                                &presents);
        if (presents && (families[i].queueFlags & VK_QUEUE_GRAPHICS_BIT)) {
            adapter->family = i;
            adapter->has_clock = families[i].timestampValidBits > 0;
            return true;
        }
    }
    return false;
}

// Why the card will not do, or NULL.
static const char *objection_to(const Device *device, Adapter *adapter) {
    if (!gpu_is_wanted(adapter->properties.deviceName))
        return "is not what TANDEM_GPU names";
    if (adapter->properties.apiVersion < VK_API_VERSION_1_3)
        return "lacks Vulkan 1.3";
    if (!has_extension(device, adapter, VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME))
        return "lacks " VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME;
    if (!adapter->features.depthClamp)
        return "cannot clamp depth";
    if (!find_family(device, adapter))
        return device->swapchain.surface ? "cannot draw in this window" : "cannot draw";
    return NULL;
}

static int rank_of(const Adapter *adapter) {
    switch (adapter->properties.deviceType) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU:
        return 3;
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU:
        return 2;
    case VK_PHYSICAL_DEVICE_TYPE_CPU:
        return 0;
    default:
        return 1;
    }
}

static bool choose(const Device *device, Adapter *best, TdError *error) {
    VkPhysicalDevice handles[32];
    uint32_t count = TD_COUNT(handles);
    if (device->vk.EnumeratePhysicalDevices(device->instance, &count, handles) < 0 || !count)
        return td_fail(error, "no Vulkan driver found a device; " INSTALL_A_DRIVER);
    td_error_set(error, NULL, 0, "no graphics device will do:");
    for (uint32_t i = 0; i < count; i++) {
        Adapter adapter = {handles[i]};
        device->vk.GetPhysicalDeviceProperties(adapter.handle, &adapter.properties);
        device->vk.GetPhysicalDeviceFeatures(adapter.handle, &adapter.features);
        const char *objection = objection_to(device, &adapter);
        if (objection)
            td_error_append(error, " \"%s\" %s;", adapter.properties.deviceName, objection);
        else if (!best->handle || rank_of(&adapter) > rank_of(best))
            *best = adapter;
    }
    td_error_append(error, " %s", getenv("TANDEM_GPU") ? "unset TANDEM_GPU" : INSTALL_A_DRIVER);
    return best->handle != NULL;
}

static bool create_device(Device *device, TdError *error) {
    VkDeviceCreateInfo info = {
        VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        &(VkPhysicalDeviceVulkan13Features){VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                            .dynamicRendering = VK_TRUE},
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos =
            &(VkDeviceQueueCreateInfo){VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                       .queueFamilyIndex = device->family, .queueCount = 1,
                                       .pQueuePriorities = &(float){1}},
        .enabledExtensionCount = device->swapchain.surface ? 2 : 1,
        .ppEnabledExtensionNames =
            TD_NAMES(VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME, VK_KHR_SWAPCHAIN_EXTENSION_NAME),
        .pEnabledFeatures =
            &(VkPhysicalDeviceFeatures){.depthClamp = VK_TRUE,
                                        .samplerAnisotropy = device->most_anisotropy > 0},
    };
    Functions *vk = &device->vk;
    VkDevice handle = NULL;
    if (!check(device, vk->CreateDevice(device->physical, &info, NULL, &handle),
               "open the graphics device", error))
        return false;
    device->handle = handle;
#define LOAD(name) vk->name = (PFN_vk##name)vk->GetDeviceProcAddr(handle, "vk" #name);
    EACH_DEVICE_FUNCTION(LOAD)
#undef LOAD
    vk->GetDeviceQueue(handle, device->family, 0, &device->queue);
    return true;
}

bool adapter_open(Device *device, TdError *error) {
    Adapter adapter = {0};
    TdError refusal;
    if (!choose(device, &adapter, &refusal)) {
        *error = refusal;
        return false;
    }
    const VkPhysicalDeviceLimits *limits = &adapter.properties.limits;
    device->physical = adapter.handle;
    device->family = adapter.family;
    device->timestamp_seconds = adapter.has_clock ? limits->timestampPeriod * 1e-9 : 0;
    if (adapter.features.samplerAnisotropy)
        device->most_anisotropy = limits->maxSamplerAnisotropy < GPU_MOST_ANISOTROPY
                                      ? limits->maxSamplerAnisotropy
                                      : GPU_MOST_ANISOTROPY;
    device->vk.GetPhysicalDeviceMemoryProperties(adapter.handle, &device->memory);
    (void)snprintf(device->base.gpu.name, sizeof device->base.gpu.name, "%s",
                   adapter.properties.deviceName);
    device->base.gpu.is_software = adapter.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    device->base.gpu.most_texture_size = limits->maxImageDimension2D;
    return create_device(device, error);
}
