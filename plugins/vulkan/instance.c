// Opens the Vulkan loader, an instance, the validation layers and the window's surface.
#include "plugins/vulkan/device.h"

#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <windows.h>

#include <vulkan/vulkan_win32.h>
#define LOADER_NAME "vulkan-1.dll"
#else
// All that Vulkan's header needs of Xlib's.
typedef void Display;
typedef unsigned long Window, VisualID;
#include <vulkan/vulkan_wayland.h>
#include <vulkan/vulkan_xlib.h>
#define LOADER_NAME "libvulkan.so.1"
#endif

static bool open_loader(Device *device, TdError *error) {
    const char *path = getenv("TANDEM_VULKAN_LOADER");
    path = path && *path ? path : LOADER_NAME;
    device->loader = td_library_open_system(path, error);
    if (device->loader)
        device->vk.GetInstanceProcAddr =
            (PFN_vkGetInstanceProcAddr)td_library_function(device->loader, "vkGetInstanceProcAddr");
    return device->vk.GetInstanceProcAddr ||
           td_fail(error, "the Vulkan loader (%s) is missing; " INSTALL_A_DRIVER, path);
}

static const char *surface_extension(const TdNativeWindow *window) {
    return window->platform == TD_NATIVE_X11       ? "VK_KHR_xlib_surface"
           : window->platform == TD_NATIVE_WAYLAND ? "VK_KHR_wayland_surface"
                                                   : "VK_KHR_win32_surface";
}

static VKAPI_ATTR VkBool32 VKAPI_CALL on_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                                 VkDebugUtilsMessageTypeFlagsEXT type,
                                                 const VkDebugUtilsMessengerCallbackDataEXT *data,
                                                 void *user) {
    (void)severity;
    (void)type;
    Device *device = user;
    atomic_fetch_add(&device->validation_messages, 1);
    td_log(&device->base.log, TD_LOG_ERROR, "vulkan: %s", data->pMessage);
    return VK_FALSE;
}

static bool explain(Device *device, VkResult result, const TdNativeWindow *window, TdError *error) {
    if (result == VK_ERROR_LAYER_NOT_PRESENT)
        return td_fail(error, "TANDEM_GPU_VALIDATE is set but Vulkan's validation layers are "
                              "missing; unset it, or install vulkan-validationlayers");
    if (result == VK_ERROR_EXTENSION_NOT_PRESENT && window)
        return td_fail(error, "no Vulkan driver can draw in a window (%s); " INSTALL_A_DRIVER,
                       surface_extension(window));
    if (result == VK_ERROR_INCOMPATIBLE_DRIVER || result == VK_ERROR_INITIALIZATION_FAILED)
        return td_fail(error, "no Vulkan driver was found; " INSTALL_A_DRIVER);
    return check(device, result, "start Vulkan", error);
}

// Asks outright for what it needs: listing the extensions first would load every driver twice.
static bool create_instance(Device *device, const TdNativeWindow *window, TdError *error) {
    const char *extensions[4];
    VkInstanceCreateInfo info = {
        VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pApplicationInfo =
            &(VkApplicationInfo){VK_STRUCTURE_TYPE_APPLICATION_INFO, .pEngineName = "Tandem",
                                 .apiVersion = VK_API_VERSION_1_3},
        .ppEnabledLayerNames = TD_NAMES("VK_LAYER_KHRONOS_validation"),
        .ppEnabledExtensionNames = extensions,
    };
    if (window) {
        extensions[info.enabledExtensionCount++] = VK_KHR_SURFACE_EXTENSION_NAME;
        extensions[info.enabledExtensionCount++] = surface_extension(window);
    }
    VkDebugUtilsMessengerCreateInfoEXT messenger = {
        VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                           VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
        .pfnUserCallback = on_message,
        .pUserData = device,
    };
    VkValidationFeatureEnableEXT hazards =
        VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    VkValidationFeaturesEXT features = {VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT, &messenger,
                                        .enabledValidationFeatureCount = 1,
                                        .pEnabledValidationFeatures = &hazards};
    if (device->base.gpu.is_validating) {
        info.pNext = &features;
        info.enabledLayerCount = 1;
        extensions[info.enabledExtensionCount++] = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
        extensions[info.enabledExtensionCount++] = VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME;
    }

    Functions *vk = &device->vk;
    PFN_vkCreateInstance create =
        (PFN_vkCreateInstance)vk->GetInstanceProcAddr(NULL, "vkCreateInstance");
    VkInstance instance = NULL;
    if (!explain(device, create(&info, NULL, &instance), window, error))
        return false;
    device->instance = instance;
#define LOAD(name) vk->name = (PFN_vk##name)vk->GetInstanceProcAddr(instance, "vk" #name);
    EACH_INSTANCE_FUNCTION(LOAD)
#undef LOAD
    return !device->base.gpu.is_validating ||
           check(device,
                 vk->CreateDebugUtilsMessengerEXT(instance, &messenger, NULL, &device->messenger),
                 "listen to the validation layers", error);
}

static VkResult create_surface(Device *device, const TdNativeWindow *window) {
    // The port carries every system's window as an integer.
    void *pointer = (void *)window->window;
#define CREATE(name, info)                                                                         \
    ((PFN_##name)device->vk.GetInstanceProcAddr(device->instance, #name))(                         \
        device->instance, info, NULL, &device->swapchain.surface)
#ifdef _WIN32
    VkWin32SurfaceCreateInfoKHR win32 = {VK_STRUCTURE_TYPE_WIN32_SURFACE_CREATE_INFO_KHR,
                                         .hinstance = window->display, .hwnd = pointer};
    return CREATE(vkCreateWin32SurfaceKHR, &win32);
#else
    VkWaylandSurfaceCreateInfoKHR wayland = {VK_STRUCTURE_TYPE_WAYLAND_SURFACE_CREATE_INFO_KHR,
                                             .display = window->display, .surface = pointer};
    VkXlibSurfaceCreateInfoKHR xlib = {VK_STRUCTURE_TYPE_XLIB_SURFACE_CREATE_INFO_KHR,
                                       .dpy = window->display, .window = window->window};
    return window->platform == TD_NATIVE_WAYLAND ? CREATE(vkCreateWaylandSurfaceKHR, &wayland)
                                                 : CREATE(vkCreateXlibSurfaceKHR, &xlib);
#endif
#undef CREATE
}

bool instance_open(Device *device, const TdNativeWindow *window, TdError *error) {
    return open_loader(device, error) && create_instance(device, window, error) &&
           (!window || check(device, create_surface(device, window), "draw in the window", error));
}

void instance_close(Device *device) {
    if (device->swapchain.surface)
        device->vk.DestroySurfaceKHR(device->instance, device->swapchain.surface, NULL);
    if (device->messenger)
        device->vk.DestroyDebugUtilsMessengerEXT(device->instance, device->messenger, NULL);
    if (device->instance)
        device->vk.DestroyInstance(device->instance, NULL);
    if (device->loader)
        td_library_close(device->loader);
}
