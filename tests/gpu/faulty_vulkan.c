// A Vulkan loader that passes everything on to the real one, but for a fault.
#include "tests/gpu/faults.h"

#include <dlfcn.h>
#include <vulkan/vulkan_core.h>

typedef void (*Function)(void);

static Function real(const char *name) {
    union {
        void *object;
        Function function;
    } symbol = {dlsym(dlopen("libvulkan.so.1", RTLD_NOW), name)};
    return symbol.function;
}
#define REAL(name) ((PFN_##name)real(#name))

static VkResult queue_submit(VkQueue queue, uint32_t count, const VkSubmitInfo *infos,
                             VkFence fence) {
    return is_lost() ? VK_ERROR_DEVICE_LOST : REAL(vkQueueSubmit)(queue, count, infos, fence);
}

static VkResult allocate_memory(VkDevice device, const VkMemoryAllocateInfo *info,
                                const VkAllocationCallbacks *allocator, VkDeviceMemory *memory) {
    return fault_is("full") ? VK_ERROR_OUT_OF_DEVICE_MEMORY
                            : REAL(vkAllocateMemory)(device, info, allocator, memory);
}

static VkResult create_fence(VkDevice device, const VkFenceCreateInfo *info,
                             const VkAllocationCallbacks *allocator, VkFence *fence) {
    VkFenceCreateInfo changed = *info;
    changed.flags |= fault_is("misuse") ? 1 << 20 : 0;
    return REAL(vkCreateFence)(device, &changed, allocator, fence);
}

static void get_properties(VkPhysicalDevice device, VkPhysicalDeviceProperties *properties) {
    REAL(vkGetPhysicalDeviceProperties)(device, properties);
    if (fault_is("old"))
        properties->apiVersion = VK_API_VERSION_1_2;
}

static PFN_vkVoidFunction get_device_function(VkDevice device, const char *name) {
    return strcmp(name, "vkQueueSubmit") == 0      ? (PFN_vkVoidFunction)queue_submit
           : strcmp(name, "vkAllocateMemory") == 0 ? (PFN_vkVoidFunction)allocate_memory
           : strcmp(name, "vkCreateFence") == 0    ? (PFN_vkVoidFunction)create_fence
                                                   : REAL(vkGetDeviceProcAddr)(device, name);
}

TD_API PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char *name) { // NOLINT
    if (strcmp(name, "vkGetDeviceProcAddr") == 0)
        return (PFN_vkVoidFunction)get_device_function;
    if (strcmp(name, "vkGetPhysicalDeviceProperties") == 0)
        return (PFN_vkVoidFunction)get_properties;
    return REAL(vkGetInstanceProcAddr)(instance, name);
}
