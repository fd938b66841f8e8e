#include "plugins/gpu/device.h"

#include <stdlib.h>
#include <string.h>

enum {
    LEAST_STREAM_SIZE = 1 << 20,
    MOST_STREAM_SIZE = 1 << 30,
    LEAN_TURNS_BEFORE_SHRINKING = 120,
};

static bool is_on(const char *variable, bool usually) {
    const char *value = getenv(variable);
    return value && *value ? strcmp(value, "0") != 0 : usually;
}

void gpu_begin(GpuDevice *device, const TdGpuDef *def) {
    device->gpu.is_validating = is_on("TANDEM_GPU_VALIDATE", false);
    device->anisotropy[false] = is_on("TANDEM_GPU_ANISOTROPY", true);
    device->anisotropy[true] = is_on("TANDEM_GPU_ANISOTROPY", false);
    device->gpu.backend = td_gpu_backend();
    device->log = def->log;
}

bool gpu_is_wanted(const char *name) {
    const char *wanted = getenv("TANDEM_GPU");
    return !wanted || strstr(name, wanted);
}

bool gpu_fail_for_good(GpuDevice *device, const TdError *error) {
    if (!device->failed)
        device->failure = *error;
    device->failed = true;
    return false;
}

bool gpu_usable(const GpuDevice *device, TdError *error) {
    if (device->failed)
        *error = device->failure;
    return !device->failed;
}

void gpu_retire(GpuObject *object) {
    GpuFrame *frame = ((GpuDevice *)object->gpu)->frame;
    object->next = frame->retired;
    frame->retired = object;
}

void gpu_destroy(const GpuObject *object) {
    if (!object)
        return;
    ((GpuDevice *)object->gpu)->statistics.objects--;
    gpu_retire((GpuObject *)object);
}

void gpu_destroy_buffer(TdGpu *gpu, const TdGpuBuffer *buffer) {
    (void)gpu;
    gpu_destroy((const GpuObject *)buffer);
}

void gpu_destroy_pipeline(TdGpu *gpu, const TdGpuPipeline *pipeline) {
    (void)gpu;
    gpu_destroy((const GpuObject *)pipeline);
}

void *gpu_stream(TdGpu *gpu, size_t size, TdGpuRange *range, TdError *error) {
    GpuDevice *device = (GpuDevice *)gpu;
    GpuFrame *frame = device->frame;
    if (!gpu_usable(device, error))
        return NULL;
    if (size > MOST_STREAM_SIZE) {
        (void)td_fail(error, "cannot send %zu bytes to the graphics card at once; the most is %d",
                      size, MOST_STREAM_SIZE);
        return NULL;
    }
    size_t padded = gpu_align(size, TD_GPU_ALIGNMENT);
    frame->streamed += padded;
    if (!frame->stream || padded > frame->stream->size - frame->stream_used) {
        // Large enough for the whole of a frame like this one, so the next makes no buffer.
        size_t capacity = LEAST_STREAM_SIZE;
        while (capacity < frame->streamed && capacity < MOST_STREAM_SIZE)
            capacity *= 2;
        GpuBuffer *buffer = device->make_stream(gpu, capacity, error);
        if (!buffer)
            return NULL;
        if (frame->stream)
            gpu_retire(&frame->stream->object);
        frame->stream = buffer;
        frame->stream_used = 0;
    }
    *range = (TdGpuRange){(const TdGpuBuffer *)frame->stream, (uint32_t)frame->stream_used,
                          (uint32_t)size};
    frame->stream_used += padded;
    return frame->stream->mapped + range->offset;
}

bool gpu_stage(TdGpu *gpu, const void *bytes, size_t size, TdGpuRange *range, TdError *error) {
    if (!size)
        return td_fail(error, "a buffer cannot be empty");
    void *staged = gpu_stream(gpu, size, range, error);
    if (staged)
        memcpy(staged, bytes, size);
    return staged != NULL;
}

static void destroy_retired(GpuFrame *frame) {
    while (frame->retired) {
        GpuObject *object = frame->retired;
        frame->retired = object->next;
        object->destroy(object);
    }
}

static void drop_stream(GpuFrame *frame) {
    if (frame->stream)
        frame->stream->object.destroy(&frame->stream->object);
    frame->stream = NULL;
    frame->lean_turns = 0;
}

void gpu_frame_rewind(GpuFrame *frame) {
    destroy_retired(frame);
    // A burst, such as a level's textures, does not hold its memory for ever.
    bool lean = frame->stream && frame->stream->size > LEAST_STREAM_SIZE &&
                frame->streamed < frame->stream->size / 8;
    frame->lean_turns = lean ? frame->lean_turns + 1 : 0;
    if (frame->lean_turns == LEAN_TURNS_BEFORE_SHRINKING)
        drop_stream(frame);
    frame->stream_used = frame->streamed = 0;
}

void gpu_frame_close(GpuFrame *frame) {
    destroy_retired(frame);
    drop_stream(frame);
}
