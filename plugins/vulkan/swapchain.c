// The window's images: made again whenever its size or the wish for vsync changes.
#include "plugins/vulkan/device.h"

// A hidden window may never hand an image back, and the game should go on meanwhile.
#define ACQUIRE_NANOSECONDS 250000000

static void drop_images(Device *device) {
    Swapchain *swapchain = &device->swapchain;
    for (uint32_t i = 0; i < swapchain->images.count; i++) {
        device->vk.DestroyImageView(device->handle, swapchain->images.items[i].texture.view, NULL);
        device->vk.DestroySemaphore(device->handle, swapchain->images.items[i].drawn, NULL);
    }
    TD_FREE_ARRAY(&swapchain->images, NULL);
}

void swapchain_close(Device *device) {
    drop_images(device);
    if (device->swapchain.handle)
        device->vk.DestroySwapchainKHR(device->handle, device->swapchain.handle, NULL);
    device->swapchain.handle = VK_NULL_HANDLE;
}

// Colours arrive already in sRGB, so the format must not convert them again.
static TdGpuFormat choose_format(const Device *device) {
    VkSurfaceFormatKHR formats[256];
    uint32_t count = TD_COUNT(formats);
    if (device->vk.GetPhysicalDeviceSurfaceFormatsKHR(device->physical, device->swapchain.surface,
                                                      &count, formats) >= 0)
        for (uint32_t i = 0; i < count; i++)
            if (formats[i].format == texture_format(TD_GPU_BGRA8))
                return TD_GPU_BGRA8;
    return TD_GPU_RGBA8;
}

static VkPresentModeKHR choose_mode(const Device *device) {
    VkPresentModeKHR modes[16], best = VK_PRESENT_MODE_FIFO_KHR;
    uint32_t count = TD_COUNT(modes);
    if (device->swapchain.vsync ||
        device->vk.GetPhysicalDeviceSurfacePresentModesKHR(
            device->physical, device->swapchain.surface, &count, modes) < 0)
        return best;
    for (uint32_t i = 0; i < count && best != VK_PRESENT_MODE_IMMEDIATE_KHR; i++)
        if (modes[i] == VK_PRESENT_MODE_IMMEDIATE_KHR || modes[i] == VK_PRESENT_MODE_MAILBOX_KHR)
            best = modes[i];
    return best;
}

static uint32_t clamp(uint32_t value, uint32_t least, uint32_t most) {
    return value < least ? least : value > most ? most : value;
}

static bool adopt_images(Device *device, const TdGpuTexture *def, TdError *error) {
    Swapchain *swapchain = &device->swapchain;
    VkImage images[32];
    uint32_t count = 0;
    VkResult result =
        device->vk.GetSwapchainImagesKHR(device->handle, swapchain->handle, &count, NULL);
    count = count < TD_COUNT(images) ? count : TD_COUNT(images);
    result = result ? result
                    : device->vk.GetSwapchainImagesKHR(device->handle, swapchain->handle, &count,
                                                       images);
    if (result != VK_SUCCESS)
        return check(device, result < 0 ? result : VK_ERROR_UNKNOWN, "draw in the window", error);
    if (!TD_RESIZE(&swapchain->images, NULL, count))
        return td_fail_memory(error);
    for (uint32_t i = 0; i < count; i++) {
        WindowImage *image = &swapchain->images.items[i];
        image->texture = (Texture){.def = *def, .image = images[i], .in_window = true};
        VkSemaphoreCreateInfo info = {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
        if (!texture_make_view(device, &image->texture, error) ||
            !check(device, device->vk.CreateSemaphore(device->handle, &info, NULL, &image->drawn),
                   "draw in the window", error))
            return false;
    }
    return true;
}

// Leaves the swapchain stale when the window has no area.
static bool rebuild(Device *device, TdError *error) {
    Swapchain *swapchain = &device->swapchain;
    VkSurfaceCapabilitiesKHR can;
    if (!check(device,
               device->vk.GetPhysicalDeviceSurfaceCapabilitiesKHR(device->physical,
                                                                  swapchain->surface, &can),
               "draw in the window", error))
        return false;
    TdGpuTexture def = {
        choose_format(device),
        clamp(swapchain->width, can.minImageExtent.width, can.maxImageExtent.width),
        clamp(swapchain->height, can.minImageExtent.height, can.maxImageExtent.height),
        .levels = 1,
        .is_target = true,
        .samples = 1};
    if (!def.width || !def.height)
        return true;
    if (!check(device, device->vk.DeviceWaitIdle(device->handle), "resize the window", error))
        return false;

    VkCompositeAlphaFlagsKHR alphas = can.supportedCompositeAlpha;
    VkSwapchainCreateInfoKHR info = {
        VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
        .surface = swapchain->surface,
        .minImageCount = clamp(3, can.minImageCount, can.maxImageCount ? can.maxImageCount : 32),
        .imageFormat = texture_format(def.format),
        .imageColorSpace = VK_COLOR_SPACE_SRGB_NONLINEAR_KHR,
        .imageExtent = {def.width, def.height},
        .imageArrayLayers = 1,
        .imageUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT |
                      (can.supportedUsageFlags & VK_IMAGE_USAGE_TRANSFER_SRC_BIT),
        .preTransform = can.currentTransform,
        .compositeAlpha = alphas & (~alphas + 1), // the lowest bit, which is opaque if it can be
        .presentMode = choose_mode(device),
        .oldSwapchain = swapchain->handle,
    };
    VkSwapchainKHR handle = VK_NULL_HANDLE;
    VkResult result = device->vk.CreateSwapchainKHR(device->handle, &info, NULL, &handle);
    swapchain_close(device);
    if (result == VK_ERROR_OUT_OF_DATE_KHR) // resized again meanwhile
        return true;
    if (!check(device, result, "draw in the window", error))
        return false;
    swapchain->handle = handle;
    swapchain->stale = !adopt_images(device, &def, error);
    return !swapchain->stale;
}

static bool take_image(Device *device, TdError *error) {
    Swapchain *swapchain = &device->swapchain;
    uint32_t index = 0;
    VkResult result =
        device->vk.AcquireNextImageKHR(device->handle, swapchain->handle, ACQUIRE_NANOSECONDS,
                                       device->frame->acquired, VK_NULL_HANDLE, &index);
    swapchain->stale = result == VK_SUBOPTIMAL_KHR || result == VK_ERROR_OUT_OF_DATE_KHR;
    if (result != VK_SUCCESS && result != VK_SUBOPTIMAL_KHR)
        return swapchain->stale || check(device, result, "draw in the window", error);
    swapchain->current = &swapchain->images.items[index];
    swapchain->current->texture.layout = VK_IMAGE_LAYOUT_UNDEFINED;
    swapchain->current->texture.blank = true;
    swapchain->awaits_semaphore = true;
    return true;
}

bool swapchain_acquire(TdGpu *gpu, uint32_t width, uint32_t height, bool vsync,
                       const TdGpuTexture **target, TdError *error) {
    Device *device = device_of(gpu);
    Swapchain *swapchain = &device->swapchain;
    *target = NULL;
    if (!gpu_usable(&device->base, error))
        return false;
    if (!swapchain->surface)
        return td_fail(error, GPU_NO_WINDOW);
    if (!width || !height)
        return true;
    swapchain->stale |=
        width != swapchain->width || height != swapchain->height || vsync != swapchain->vsync;
    swapchain->width = width;
    swapchain->height = height;
    swapchain->vsync = vsync;
    // The second try is for a swapchain that only acquiring shows to be out of date.
    for (int tries = 0; tries < 2 && !swapchain->current; tries++) {
        if (swapchain->stale && !rebuild(device, error))
            return false;
        if (!swapchain->stale && !take_image(device, error))
            return false;
        if (!swapchain->stale)
            break;
    }
    if (swapchain->current)
        *target = &swapchain->current->texture.def;
    return true;
}

bool swapchain_present(Device *device, TdError *error) {
    Swapchain *swapchain = &device->swapchain;
    VkPresentInfoKHR info = {
        VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
        .waitSemaphoreCount = 1,
        .pWaitSemaphores = &swapchain->current->drawn,
        .swapchainCount = 1,
        .pSwapchains = &swapchain->handle,
        .pImageIndices = &(uint32_t){(uint32_t)(swapchain->current - swapchain->images.items)},
    };
    swapchain->current = NULL;
    VkResult result = device->vk.QueuePresentKHR(device->queue, &info);
    swapchain->stale |= result == VK_SUBOPTIMAL_KHR || result == VK_ERROR_OUT_OF_DATE_KHR;
    return result == VK_ERROR_OUT_OF_DATE_KHR || check_vital(device, result, "show a frame", error);
}
