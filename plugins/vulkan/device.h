// The inside of the Vulkan back end: the device and its objects, and what its files offer each
// other. The rules of runtime/ports/gpu.h hold throughout.
#pragma once

#include "plugins/gpu/pool.h"
#include "plugins/gpu/rules.h"
#include "plugins/vulkan/functions.h"
#include "runtime/base/library.h"

#include <stdatomic.h>

// A block of memory serves one use, which keeps images and buffers off each other's pages.
typedef enum MemoryUse {
    MEMORY_IMAGE,
    MEMORY_BUFFER,
    MEMORY_UPLOAD,   // mapped
    MEMORY_READBACK, // mapped, and quick to read
} MemoryUse;

typedef struct Texture {
    GpuObject object;
    TdGpuTexture def; // its address is the port's handle
    VkImage image;
    VkImageView view;
    GpuAllocation allocation;
    VkImageLayout layout; // once all that is queued has run
    bool blank;           // a target that has yet to get its first contents
    bool in_window;
} Texture;

struct TdGpuBuffer {
    GpuBuffer base;
    VkBuffer handle;
    GpuAllocation allocation;
};

struct TdGpuPipeline {
    GpuPipeline base;
    VkPipeline handle;
};

typedef struct Frame {
    GpuFrame base;
    VkCommandPool pool;
    VkCommandBuffer commands;
    VkFence done;
    VkSemaphore acquired;
    VkQueryPool times;
    bool in_flight;
} Frame;

typedef struct WindowImage {
    Texture texture;
    VkSemaphore drawn;
} WindowImage;

typedef struct Swapchain {
    VkSurfaceKHR surface;
    VkSwapchainKHR handle;
    TD_ARRAY_OF(WindowImage) images;
    uint32_t width, height; // as asked for
    bool vsync, stale;
    WindowImage *current;  // acquired for this frame
    bool awaits_semaphore; // no submission has yet waited for it
} Swapchain;

typedef struct Device {
    GpuDevice base;
    TdLibrary *loader;
    Functions vk;
    VkInstance instance;
    VkDebugUtilsMessengerEXT messenger;
    atomic_uint validation_messages;

    VkPhysicalDevice physical;
    VkPhysicalDeviceMemoryProperties memory;
    uint32_t family;
    double timestamp_seconds; // 0 if the queue has no clock
    float most_anisotropy;    // 0 if it has none
    VkDevice handle;
    VkQueue queue;

    VkDescriptorSetLayout bindings;
    VkPipelineLayout layout;
    VkSampler samplers[GPU_SAMPLER_COUNT]; // by TdGpuSampling, each made when first used

    Frame frames[GPU_FRAMES_IN_FLIGHT], *frame;
    Swapchain swapchain;
    Texture *color, *depth; // being rendered to; passes on the same targets share one rendering
} Device;

static inline Device *device_of(TdGpu *gpu) {
    return (Device *)gpu;
}

static inline Texture *texture_of(const TdGpuTexture *handle) {
    return handle ? (Texture *)((const char *)handle - offsetof(Texture, def)) : NULL;
}

// failure.c ------------------------------------------------------------------------------------

#ifdef _WIN32
#define INSTALL_A_DRIVER "install the latest driver for your graphics card"
#else
#define INSTALL_A_DRIVER                                                                           \
    "install your graphics card's driver (on Debian: sudo apt install libvulkan1 "                 \
    "mesa-vulkan-drivers, which also draws without a card)"
#endif

// True on success. Otherwise says "cannot `doing`" and why; a lost device stays failed.
bool check(Device *device, VkResult result, const char *doing, TdError *error);
// The same for a call without which no frame can follow, so that any failure stays.
bool check_vital(Device *device, VkResult result, const char *doing, TdError *error);

// instance.c, adapter.c. Closing undoes as much as opening did. ----------------------------------

bool instance_open(Device *device, const TdNativeWindow *window, TdError *error);
void instance_close(Device *device);
bool adapter_open(Device *device, TdError *error);

// memory.c -------------------------------------------------------------------------------------

bool memory_allocate(Device *device, const VkMemoryRequirements *requirements, MemoryUse use,
                     GpuAllocation *allocation, TdError *error);
void memory_free_block(TdGpu *gpu, GpuBlock *block);

// frame.c --------------------------------------------------------------------------------------

bool frames_open(Device *device, TdError *error);
void frames_close(Device *device);
bool frame_submit(TdGpu *gpu, TdError *error);
bool frame_wait(TdGpu *gpu, TdError *error);

// buffer.c -------------------------------------------------------------------------------------

TdGpuBuffer *buffer_make(Device *device, size_t size, MemoryUse use, TdError *error);
GpuBuffer *buffer_make_stream(TdGpu *gpu, size_t size, TdError *error);
const TdGpuBuffer *buffer_create(TdGpu *gpu, const void *bytes, size_t size, TdError *error);

// texture.c ------------------------------------------------------------------------------------

VkFormat texture_format(TdGpuFormat format);
bool texture_make_view(Device *device, Texture *texture, TdError *error);
// Makes the next use wait for those before. Ends any rendering, unless there is nothing to do.
void texture_transition(Device *device, Texture *texture, VkImageLayout layout);
const TdGpuTexture *texture_create(TdGpu *gpu, const TdGpuTexture *def, TdError *error);
void texture_destroy(TdGpu *gpu, const TdGpuTexture *handle);
void *texture_write(TdGpu *gpu, const TdGpuTexture *handle, uint32_t level, TdRect area,
                    TdError *error);
bool texture_read(TdGpu *gpu, const TdGpuTexture *handle, void *texels, TdError *error);

// bindings.c -----------------------------------------------------------------------------------

bool bindings_open(Device *device, TdError *error);
void bindings_close(Device *device);
// Makes sure that there is a sampler for a texture of a draw.
bool bindings_prepare(Device *device, const TdGpuTexture *texture, uint32_t sampling,
                      TdError *error);
// Pushes the descriptors that differ from those of the draw before.
void bindings_push(Device *device, const TdGpuDraw *draw, const TdGpuDraw *before);

// pipeline.c -----------------------------------------------------------------------------------

const TdGpuPipeline *pipeline_create(TdGpu *gpu, const TdGpuPipelineDef *def, TdError *error);

// pass.c ---------------------------------------------------------------------------------------

bool pass_record(TdGpu *gpu, const TdGpuPass *pass, TdError *error);
bool pass_resolve(TdGpu *gpu, const TdGpuTexture *from, const TdGpuTexture *to, TdError *error);
void pass_end_rendering(Device *device);
// A transition for a use other than being drawn into, which first fills a blank target.
void pass_prepare(Device *device, Texture *texture, VkImageLayout layout);

// swapchain.c ----------------------------------------------------------------------------------

bool swapchain_acquire(TdGpu *gpu, uint32_t width, uint32_t height, bool vsync,
                       const TdGpuTexture **target, TdError *error);
bool swapchain_present(Device *device, TdError *error);
void swapchain_close(Device *device);
