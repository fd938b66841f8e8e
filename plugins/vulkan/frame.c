// Frames in flight. Each has its commands, its stream of data and the objects that die with it;
// the processor fills one while the device works on the other.
#include "plugins/vulkan/device.h"

static bool create_frame(Device *device, Frame *frame, TdError *error) {
    const Functions *vk = &device->vk;
    VkDevice handle = device->handle;
    VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, NULL,
                                    VK_COMMAND_POOL_CREATE_TRANSIENT_BIT, device->family};
    VkFenceCreateInfo fence = {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    VkSemaphoreCreateInfo semaphore = {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    VkQueryPoolCreateInfo times = {VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                   .queryType = VK_QUERY_TYPE_TIMESTAMP, .queryCount = 2};
    VkResult result = vk->CreateCommandPool(handle, &pool, NULL, &frame->pool);
    VkCommandBufferAllocateInfo commands = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                            .commandPool = frame->pool, .commandBufferCount = 1};
    result = result ? result : vk->AllocateCommandBuffers(handle, &commands, &frame->commands);
    result = result ? result : vk->CreateFence(handle, &fence, NULL, &frame->done);
    result = result ? result : vk->CreateSemaphore(handle, &semaphore, NULL, &frame->acquired);
    result = result ? result : vk->CreateQueryPool(handle, &times, NULL, &frame->times);
    return check(device, result, "prepare a frame", error);
}

static bool await(Device *device, Frame *frame, TdError *error) {
    if (!frame->in_flight)
        return true;
    frame->in_flight = false;
    VkResult result = device->vk.WaitForFences(device->handle, 1, &frame->done, true, UINT64_MAX);
    result = result ? result : device->vk.ResetFences(device->handle, 1, &frame->done);
    return check_vital(device, result, "finish a frame", error);
}

// Waits for a frame that was submitted whole, and takes back what it held.
static bool finish(Device *device, Frame *frame, TdError *error) {
    if (!frame->in_flight)
        return true;
    if (!await(device, frame, error))
        return false;
    uint64_t times[2];
    if (device->timestamp_seconds > 0 &&
        device->vk.GetQueryPoolResults(device->handle, frame->times, 0, 2, sizeof times, times,
                                       sizeof *times, VK_QUERY_RESULT_64_BIT) == VK_SUCCESS &&
        times[1] >= times[0])
        device->base.statistics.frame_seconds =
            (double)(times[1] - times[0]) * device->timestamp_seconds;
    gpu_frame_rewind(&frame->base);
    return true;
}

static bool begin_commands(Device *device, TdError *error) {
    VkCommandBufferBeginInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                     .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    VkResult result = device->vk.ResetCommandPool(device->handle, device->frame->pool, 0);
    result = result ? result : device->vk.BeginCommandBuffer(device->frame->commands, &info);
    return check_vital(device, result, "begin a frame", error);
}

static bool begin_frame(Device *device, Frame *frame, TdError *error) {
    device->frame = frame;
    device->base.frame = &frame->base;
    if (!finish(device, frame, error) || !begin_commands(device, error))
        return false;
    if (device->timestamp_seconds > 0) {
        device->vk.CmdResetQueryPool(frame->commands, frame->times, 0, 2);
        device->vk.CmdWriteTimestamp(frame->commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT,
                                     frame->times, 0);
    }
    return true;
}

// Sends the commands so far; `signal` is optional.
static bool send(Device *device, const VkSemaphore *signal, TdError *error) {
    Frame *frame = device->frame;
    VkSubmitInfo info = {
        VK_STRUCTURE_TYPE_SUBMIT_INFO,
        .waitSemaphoreCount = device->swapchain.awaits_semaphore,
        .pWaitSemaphores = &frame->acquired,
        .pWaitDstStageMask = &(VkPipelineStageFlags){VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT},
        .commandBufferCount = 1,
        .pCommandBuffers = &frame->commands,
        .signalSemaphoreCount = signal != NULL,
        .pSignalSemaphores = signal,
    };
    device->swapchain.awaits_semaphore = false;
    VkResult result = device->vk.EndCommandBuffer(frame->commands);
    result = result ? result : device->vk.QueueSubmit(device->queue, 1, &info, frame->done);
    frame->in_flight = result == VK_SUCCESS;
    return check_vital(device, result, "draw a frame", error);
}

static Frame *next_frame(Device *device, const Frame *frame) {
    return &device->frames[(frame - device->frames + 1) % GPU_FRAMES_IN_FLIGHT];
}

bool frame_submit(TdGpu *gpu, TdError *error) {
    Device *device = device_of(gpu);
    if (!gpu_usable(&device->base, error))
        return false;
    WindowImage *shown = device->swapchain.current;
    if (shown)
        pass_prepare(device, &shown->texture, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
    pass_end_rendering(device);
    if (device->timestamp_seconds > 0)
        device->vk.CmdWriteTimestamp(device->frame->commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT,
                                     device->frame->times, 1);
    return send(device, shown ? &shown->drawn : NULL, error) &&
           (!shown || swapchain_present(device, error)) &&
           begin_frame(device, next_frame(device, device->frame), error);
}

bool frame_wait(TdGpu *gpu, TdError *error) {
    Device *device = device_of(gpu);
    if (!gpu_usable(&device->base, error))
        return false;
    pass_end_rendering(device);
    if (!send(device, NULL, error))
        return false;
    Frame *current = device->frame;
    for (Frame *f = next_frame(device, current); f != current; f = next_frame(device, f))
        if (!finish(device, f, error))
            return false;
    // This frame goes on, and later draws may still use what it has streamed.
    return await(device, current, error) && begin_commands(device, error);
}

bool frames_open(Device *device, TdError *error) {
    for (size_t i = 0; i < GPU_FRAMES_IN_FLIGHT; i++)
        if (!create_frame(device, &device->frames[i], error))
            return false;
    return begin_frame(device, device->frames, error);
}

void frames_close(Device *device) {
    for (Frame *frame = device->frames; frame < device->frames + GPU_FRAMES_IN_FLIGHT; frame++) {
        device->vk.DestroyCommandPool(device->handle, frame->pool, NULL);
        device->vk.DestroyFence(device->handle, frame->done, NULL);
        device->vk.DestroySemaphore(device->handle, frame->acquired, NULL);
        device->vk.DestroyQueryPool(device->handle, frame->times, NULL);
        gpu_frame_close(&frame->base);
    }
}
