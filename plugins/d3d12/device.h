// The inside of the Direct3D 12 back end: the device and its objects, and what its files offer each
// other. The rules of runtime/ports/gpu.h hold throughout.
#pragma once

#include "plugins/d3d12/direct3d.h"
#include "plugins/gpu/pool.h"
#include "plugins/gpu/rules.h"
#include "runtime/base/library.h"

enum {
    MOST_TEXTURES = 1 << 14, // at once
};

// A block of the first two is an ID3D12Heap, as some cards keep them apart. Any other is one
// ID3D12Resource that buffers are parts of, since a resource of its own takes at least 64 KiB.
typedef enum MemoryUse {
    MEMORY_TEXTURE,
    MEMORY_TARGET,
    MEMORY_BUFFER,
    MEMORY_UPLOAD,
    MEMORY_READBACK,
} MemoryUse;

typedef struct Texture {
    GpuObject object;
    TdGpuTexture def; // its address is the port's handle
    ID3D12Resource *resource;
    GpuAllocation allocation;
    uint32_t slot;               // of its descriptor in each heap of views; 0 for none
    D3D12_RESOURCE_STATES state; // once all that is queued has run
    bool blank;                  // a target that has yet to get its first contents
    bool in_window;
} Texture;

struct TdGpuBuffer {
    GpuBuffer base;
    GpuAllocation allocation;
    D3D12_GPU_VIRTUAL_ADDRESS address;
};

struct TdGpuPipeline {
    GpuPipeline base;
    ID3D12PipelineState *state;
    uint32_t strides[TD_GPU_VERTEX_BUFFERS];
};

typedef struct Frame {
    GpuFrame base;
    ID3D12CommandAllocator *allocator;
    uint64_t done_at; // the fence's value once it has run; 0 unless in flight
} Frame;

typedef struct Heap {
    ID3D12DescriptorHeap *handle;
    D3D12_CPU_DESCRIPTOR_HANDLE start;
    D3D12_GPU_DESCRIPTOR_HANDLE start_in_shaders;
    uint32_t step;
} Heap;

// Every descriptor stays in one place for life, so a draw points at its own and copies none.
typedef struct Descriptors {
    Heap textures, colors, depths; // by Texture.slot
    Heap samplers;                 // by TdGpuSampling, each made when first used
    bool has_sampler[GPU_SAMPLER_COUNT];
    uint16_t free_slots[MOST_TEXTURES];
    uint32_t free_count;
} Descriptors;

// How texels lie in a buffer, in bytes.
typedef struct Layout {
    size_t row_size, row_step, rows, face_step, faces;
} Layout;

// Texels that the caller writes with no gaps, and that must reach the stream with Direct3D's.
typedef struct Upload {
    TD_ARRAY_OF(uint8_t) texels;
    uint8_t *to; // NULL when there are none
    Layout layout;
} Upload;

typedef struct Device {
    GpuDevice base;
    TdLibrary *library;
    struct System *system;
    ID3D12Device *handle;
    ID3D12CommandQueue *queue;

    ID3D12RootSignature *bindings;
    Descriptors descriptors;

    Frame frames[GPU_FRAMES_IN_FLIGHT], *frame;
    ID3D12GraphicsCommandList *commands;
    ID3D12Fence *fence;
    uint64_t sent; // the last value that the queue was told to signal
    ID3D12QueryHeap *clock;
    TdGpuBuffer *times;       // the start and end of each frame
    double timestamp_seconds; // 0 if the queue has no clock

    Upload upload;
    struct Swapchain *swapchain; // NULL without a window
    Texture *shown;              // the window's picture, once acquired for this frame
} Device;

static inline Device *device_of(TdGpu *gpu) {
    return (Device *)gpu;
}

static inline Texture *texture_of(const TdGpuTexture *handle) {
    return handle ? (Texture *)((const char *)handle - offsetof(Texture, def)) : NULL;
}

static inline ID3D12Resource *resource_of(const TdGpuBuffer *buffer) {
    return buffer->allocation.block->memory;
}

static inline D3D12_CPU_DESCRIPTOR_HANDLE descriptor_at(const Heap *heap, uint32_t index) {
    return (D3D12_CPU_DESCRIPTOR_HANDLE){heap->start.ptr + (size_t)index * heap->step};
}

// failure.c ------------------------------------------------------------------------------------

// True on success. Otherwise says "cannot `doing`" and why; a lost device stays failed.
bool check(Device *device, HRESULT result, const char *doing, TdError *error);
// The same for a call without which no frame can follow, so that any failure stays.
bool check_vital(Device *device, HRESULT result, const char *doing, TdError *error);

// system_windows.c or system_posix.c. Closing undoes as much as opening did. ---------------------

// Chooses a graphics card, and fills in `handle`, the name and `is_software`.
bool system_open(Device *device, CreateDevice create, TdError *error);
void system_close(Device *device);
// Returns when the fence has reached the value.
HRESULT system_await(Device *device, uint64_t value);
// Logs what the debug layer has found since the last time.
void system_report(Device *device);

// swapchain_windows.c, or system_posix.c, which has no windows ---------------------------------

bool swapchain_open(Device *device, const TdNativeWindow *window, TdError *error);
void swapchain_close(Device *device);
bool swapchain_acquire(TdGpu *gpu, uint32_t width, uint32_t height, bool vsync,
                       const TdGpuTexture **target, TdError *error);
HRESULT swapchain_present(Device *device);

// memory.c -------------------------------------------------------------------------------------

bool memory_allocate(Device *device, uint64_t size, uint64_t alignment, MemoryUse use,
                     GpuAllocation *allocation, TdError *error);
void memory_free_block(TdGpu *gpu, GpuBlock *block);
void memory_transition(Device *device, ID3D12Resource *resource, D3D12_RESOURCE_STATES from,
                       D3D12_RESOURCE_STATES to);

// frame.c --------------------------------------------------------------------------------------

bool frames_open(Device *device, TdError *error);
// Returns when the device has finished what was sent, or is lost.
void frames_drain(Device *device);
void frames_close(Device *device);
bool frame_submit(TdGpu *gpu, TdError *error);
bool frame_wait(TdGpu *gpu, TdError *error);

// buffer.c -------------------------------------------------------------------------------------

TdGpuBuffer *buffer_make(Device *device, size_t size, MemoryUse use, TdError *error);
GpuBuffer *buffer_make_stream(TdGpu *gpu, size_t size, TdError *error);
const TdGpuBuffer *buffer_create(TdGpu *gpu, const void *bytes, size_t size, TdError *error);
// Where a range lies, for a draw that is about to read it.
D3D12_GPU_VIRTUAL_ADDRESS buffer_use(Device *device, const TdGpuRange *range);
// From a buffer of MEMORY_READBACK: copies out rows that are `step` apart.
bool buffer_read(Device *device, const TdGpuBuffer *buffer, size_t offset, void *to,
                 size_t row_size, size_t step, size_t rows, TdError *error);

// texture.c, transfer.c ------------------------------------------------------------------------

#define TEXTURE_SAMPLED                                                                            \
    (D3D12_RESOURCE_STATE_NON_PIXEL_SHADER_RESOURCE | D3D12_RESOURCE_STATE_PIXEL_SHADER_RESOURCE)

static inline D3D12_RESOURCE_STATES texture_target_state(const TdGpuTexture *def) {
    return gpu_is_depth(def) ? D3D12_RESOURCE_STATE_DEPTH_WRITE
                             : D3D12_RESOURCE_STATE_RENDER_TARGET;
}

DXGI_FORMAT texture_format(TdGpuFormat format);
// That of the resource, which for depth has no type, so that shaders can read it.
DXGI_FORMAT texture_storage_format(TdGpuFormat format);
void texture_transition(Device *device, Texture *texture, D3D12_RESOURCE_STATES state);
const TdGpuTexture *texture_create(TdGpu *gpu, const TdGpuTexture *def, TdError *error);
void texture_destroy(TdGpu *gpu, const TdGpuTexture *handle);

void *transfer_write(TdGpu *gpu, const TdGpuTexture *handle, uint32_t level, TdRect area,
                     TdError *error);
// Moves the last write's texels into the stream, if they are not there yet.
void transfer_settle(Device *device);
bool transfer_read(TdGpu *gpu, const TdGpuTexture *handle, void *texels, TdError *error);

// descriptors.c --------------------------------------------------------------------------------

bool descriptors_open(Device *device, TdError *error);
void descriptors_close(Device *device);
// Gives a texture its slot and views, and takes them back.
bool descriptors_add(Device *device, Texture *texture, TdError *error);
void descriptors_remove(Device *device, Texture *texture);
// The index of a sampler.
uint32_t descriptors_sampler(Device *device, uint32_t sampling);

// bindings.c -----------------------------------------------------------------------------------

bool bindings_open(Device *device, TdError *error);
void bindings_begin_commands(Device *device);
// Sets what differs from the draw before.
void bindings_set(Device *device, const TdGpuDraw *draw, const TdGpuDraw *before);

// pipeline.c, signature.c ----------------------------------------------------------------------

const TdGpuPipeline *pipeline_create(TdGpu *gpu, const TdGpuPipelineDef *def, TdError *error);
// Whether the fragment stage looks for each input where the vertex stage puts it.
bool signatures_match(const TdGpuPipelineDef *def, TdError *error);

// pass.c ---------------------------------------------------------------------------------------

bool pass_record(TdGpu *gpu, const TdGpuPass *pass, TdError *error);
bool pass_resolve(TdGpu *gpu, const TdGpuTexture *from, const TdGpuTexture *to, TdError *error);
// A transition that first fills a blank target.
void pass_prepare(Device *device, Texture *texture, D3D12_RESOURCE_STATES state);
