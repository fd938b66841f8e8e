// What every GPU back end's device does alike: staying failed, keeping objects until the work that
// uses them is done, and streaming each frame's data.
#pragma once

#include "runtime/ports/gpu.h"

enum {
    GPU_FRAMES_IN_FLIGHT = 2
};

#define GPU_LOST                                                                                   \
    "the graphics device was lost, as when its driver restarts; start the program again, and "     \
    "update the driver if this keeps happening"
#define GPU_FULL "the graphics card is out of memory; close other programs or use smaller images"
#define GPU_NO_WINDOW "the graphics device was opened without a window"
#define GPU_REFUSED "the graphics driver refused; updating it may help"

// The start of each thing that queued work may still use after its owner has let it go.
typedef struct GpuObject {
    struct GpuObject *next;
    TdGpu *gpu;
    void (*destroy)(struct GpuObject *object);
} GpuObject;

// The start of a back end's TdGpuBuffer.
typedef struct GpuBuffer {
    GpuObject object;
    size_t size;
    uint8_t *mapped; // NULL in the device's own memory
} GpuBuffer;

// What a frame holds until the device has finished it.
typedef struct GpuFrame {
    GpuObject *retired;
    GpuBuffer *stream;
    size_t stream_used;  // of that buffer
    size_t streamed;     // in this frame, counting buffers that filled up
    uint32_t lean_turns; // frames in a row that used little of it
} GpuFrame;

// The start of a back end's device.
typedef struct GpuDevice {
    TdGpu gpu;
    TdLog log;
    TdGpuStatistics statistics;
    GpuFrame *frame; // being recorded
    struct GpuBlock *blocks;
    bool anisotropy[2]; // whether samplers may use it, by `is_software`
    bool failed;
    TdError failure;

    // From the back end.
    GpuBuffer *(*make_stream)(TdGpu *gpu, size_t size, TdError *error);
    void (*free_block)(TdGpu *gpu, struct GpuBlock *block);
} GpuDevice;

// Takes what `def` and the environment say.
void gpu_begin(GpuDevice *device, const TdGpuDef *def);
// Whether $TANDEM_GPU, if set, is in the name of this graphics card.
bool gpu_is_wanted(const char *name);

// Makes this the error of every later call, unless there is one already. Returns false.
bool gpu_fail_for_good(GpuDevice *device, const TdError *error);
// False, with that error, once the device has failed.
bool gpu_usable(const GpuDevice *device, TdError *error);

// Destroys the object once the work queued so far is done.
void gpu_retire(GpuObject *object);
// The same for one that the port's caller was given.
void gpu_destroy(const GpuObject *object);

// These three are the port's.
void gpu_destroy_buffer(TdGpu *gpu, const TdGpuBuffer *buffer);
void gpu_destroy_pipeline(TdGpu *gpu, const TdGpuPipeline *pipeline);
void *gpu_stream(TdGpu *gpu, size_t size, TdGpuRange *range, TdError *error);

// Streams the first contents of a buffer.
bool gpu_stage(TdGpu *gpu, const void *bytes, size_t size, TdGpuRange *range, TdError *error);

// For a frame that the device has finished: readies it for another turn, or frees all it holds.
void gpu_frame_rewind(GpuFrame *frame);
void gpu_frame_close(GpuFrame *frame);

// `alignment` is a power of two.
static inline uint64_t gpu_align(uint64_t size, uint64_t alignment) {
    return (size + alignment - 1) & ~(alignment - 1);
}

static inline bool gpu_same_range(const TdGpuRange *a, const TdGpuRange *b) {
    return a->buffer == b->buffer && a->offset == b->offset && a->size == b->size;
}
