// The window's images, in DXGI's flip model.
#include "plugins/d3d12/system_windows.h"

enum {
    IMAGE_COUNT = 3
};

typedef struct Swapchain {
    IDXGISwapChain3 *handle;
    Texture images[IMAGE_COUNT];
    uint32_t width, height; // of the images; 0 until there are any
    bool vsync, can_tear;
} Swapchain;

static UINT flags_of(const Swapchain *swapchain) {
    return swapchain->can_tear ? DXGI_SWAP_CHAIN_FLAG_ALLOW_TEARING : 0;
}

// Without this, a window never shows more frames than the screen does.
static bool can_tear(IDXGIFactory4 *factory) {
    IDXGIFactory5 *newer = NULL;
    BOOL can = FALSE;
    if (SUCCEEDED(IDXGIFactory4_QueryInterface(factory, &IID_IDXGIFactory5, (void **)&newer)) &&
        FAILED(IDXGIFactory5_CheckFeatureSupport(newer, DXGI_FEATURE_PRESENT_ALLOW_TEARING, &can,
                                                 sizeof can)))
        can = FALSE;
    release(newer);
    return can;
}

bool swapchain_open(Device *device, const TdNativeWindow *window, TdError *error) {
    Swapchain *swapchain = device->swapchain = TD_NEW(NULL, Swapchain);
    if (!swapchain)
        return td_fail_memory(error);
    IDXGIFactory4 *factory = device->system->factory;
    swapchain->can_tear = can_tear(factory);
    DXGI_SWAP_CHAIN_DESC1 def = {
        .Format = texture_format(TD_GPU_BGRA8),
        .SampleDesc = {1},
        .BufferUsage = DXGI_USAGE_RENDER_TARGET_OUTPUT,
        .BufferCount = IMAGE_COUNT,
        .SwapEffect = DXGI_SWAP_EFFECT_FLIP_DISCARD,
        .AlphaMode = DXGI_ALPHA_MODE_IGNORE,
        .Flags = flags_of(swapchain),
    };
    HWND handle = (HWND)window->window;
    IDXGISwapChain1 *older = NULL;
    HRESULT result = IDXGIFactory4_CreateSwapChainForHwnd(factory, (IUnknown *)device->queue,
                                                          handle, &def, NULL, NULL, &older);
    if (SUCCEEDED(result))
        result = IDXGISwapChain1_QueryInterface(older, &IID_IDXGISwapChain3,
                                                (void **)&swapchain->handle);
    release(older);
    // Full screen is the window back end's business.
    (void)IDXGIFactory4_MakeWindowAssociation(factory, handle,
                                              DXGI_MWA_NO_WINDOW_CHANGES | DXGI_MWA_NO_ALT_ENTER);
    return check(device, result, "draw in the window", error);
}

static void drop_images(Device *device) {
    Swapchain *swapchain = device->swapchain;
    for (Texture *image = swapchain->images; image < swapchain->images + IMAGE_COUNT; image++) {
        descriptors_remove(device, image);
        release(image->resource);
        *image = (Texture){0};
    }
    swapchain->width = swapchain->height = 0;
}

void swapchain_close(Device *device) {
    if (!device->swapchain)
        return;
    drop_images(device);
    release(device->swapchain->handle);
    TD_DELETE(NULL, device->swapchain);
}

static bool resize(Device *device, uint32_t width, uint32_t height, TdError *error) {
    Swapchain *swapchain = device->swapchain;
    TdGpuTexture def = {TD_GPU_BGRA8, width, height, .is_target = true};
    if (!gpu_check_texture(&device->base.gpu, &def, error))
        return false;
    frames_drain(device);
    drop_images(device);
    if (!check(device,
               IDXGISwapChain3_ResizeBuffers(swapchain->handle, IMAGE_COUNT, width, height,
                                             DXGI_FORMAT_UNKNOWN, flags_of(swapchain)),
               "resize the window", error))
        return false;
    for (UINT i = 0; i < IMAGE_COUNT; i++) {
        Texture *image = &swapchain->images[i];
        *image = (Texture){.def = def, .state = D3D12_RESOURCE_STATE_PRESENT, .in_window = true};
        if (!check(device,
                   IDXGISwapChain3_GetBuffer(swapchain->handle, i, &IID_ID3D12Resource,
                                             (void **)&image->resource),
                   "draw in the window", error) ||
            !descriptors_add(device, image, error))
            return false;
    }
    swapchain->width = width;
    swapchain->height = height;
    return true;
}

bool swapchain_acquire(TdGpu *gpu, uint32_t width, uint32_t height, bool vsync,
                       const TdGpuTexture **target, TdError *error) {
    Device *device = device_of(gpu);
    Swapchain *swapchain = device->swapchain;
    *target = NULL;
    if (!gpu_usable(&device->base, error))
        return false;
    if (!swapchain)
        return td_fail(error, GPU_NO_WINDOW);
    if (!width || !height)
        return true;
    swapchain->vsync = vsync;
    if (!device->shown) {
        if ((width != swapchain->width || height != swapchain->height) &&
            !resize(device, width, height, error))
            return false;
        device->shown =
            &swapchain->images[IDXGISwapChain3_GetCurrentBackBufferIndex(swapchain->handle)];
        device->shown->blank = true;
    }
    *target = &device->shown->def;
    return true;
}

HRESULT swapchain_present(Device *device) {
    const Swapchain *swapchain = device->swapchain;
    bool tears = !swapchain->vsync && swapchain->can_tear;
    return IDXGISwapChain3_Present(swapchain->handle, swapchain->vsync,
                                   tears ? DXGI_PRESENT_ALLOW_TEARING : 0);
}
