// Frames in flight. Each has its commands, its stream of data and the objects that die with it;
// the processor fills one while the device works on the other.
#include "plugins/d3d12/device.h"

static UINT first_timestamp(const Device *device, const Frame *frame) {
    return (UINT)(frame - device->frames) * 2;
}

static HRESULT await(Device *device, uint64_t value) {
    return ID3D12Fence_GetCompletedValue(device->fence) >= value ? S_OK
                                                                 : system_await(device, value);
}

// A lost device seems to have finished everything, so only asking tells.
static bool await_work(Device *device, uint64_t value, TdError *error) {
    HRESULT result = await(device, value);
    return check_vital(
        device, FAILED(result) ? result : ID3D12Device_GetDeviceRemovedReason(device->handle),
        "finish a frame", error);
}

// Waits for a frame that was submitted whole, and takes back what it held.
static bool finish(Device *device, Frame *frame, TdError *error) {
    if (!frame->done_at)
        return true;
    if (!await_work(device, frame->done_at, error))
        return false;
    frame->done_at = 0;
    uint64_t times[2];
    if (device->timestamp_seconds > 0 &&
        buffer_read(device, device->times, first_timestamp(device, frame) * sizeof *times, times,
                    sizeof times, 0, 1, error) &&
        times[1] >= times[0])
        device->base.statistics.frame_seconds =
            (double)(times[1] - times[0]) * device->timestamp_seconds;
    gpu_frame_rewind(&frame->base);
    return true;
}

static bool begin_commands(Device *device, TdError *error) {
    HRESULT result = ID3D12CommandAllocator_Reset(device->frame->allocator);
    if (SUCCEEDED(result))
        result = ID3D12GraphicsCommandList_Reset(device->commands, device->frame->allocator, NULL);
    if (!check_vital(device, result, "begin a frame", error))
        return false;
    bindings_begin_commands(device);
    return true;
}

static bool begin_frame(Device *device, Frame *frame, TdError *error) {
    device->frame = frame;
    device->base.frame = &frame->base;
    if (!finish(device, frame, error) || !begin_commands(device, error))
        return false;
    if (device->timestamp_seconds > 0)
        ID3D12GraphicsCommandList_EndQuery(device->commands, device->clock,
                                           D3D12_QUERY_TYPE_TIMESTAMP,
                                           first_timestamp(device, frame));
    return true;
}

// Sends the commands so far. The fence is signalled after presenting, to cover that too.
static bool send_commands(Device *device, bool presents, TdError *error) {
    transfer_settle(device);
    if (!check_vital(device, ID3D12GraphicsCommandList_Close(device->commands), "draw a frame",
                     error))
        return false;
    ID3D12CommandQueue_ExecuteCommandLists(device->queue, 1,
                                           (ID3D12CommandList **)&device->commands);
    HRESULT shown = presents ? swapchain_present(device) : S_OK;
    // With two signals pending, vkd3d spins on a core that a software device needs for drawing.
    if (device->base.gpu.is_software)
        (void)await(device, device->sent);
    HRESULT signalled = ID3D12CommandQueue_Signal(device->queue, device->fence, device->sent + 1);
    device->sent += SUCCEEDED(signalled);
    system_report(device);
    return check_vital(device, shown, "show a frame", error) &&
           check_vital(device,
                       FAILED(signalled) ? signalled
                                         : ID3D12Device_GetDeviceRemovedReason(device->handle),
                       "draw a frame", error);
}

static Frame *next_frame(Device *device, const Frame *frame) {
    return &device->frames[(frame - device->frames + 1) % GPU_FRAMES_IN_FLIGHT];
}

bool frame_submit(TdGpu *gpu, TdError *error) {
    Device *device = device_of(gpu);
    if (!gpu_usable(&device->base, error))
        return false;
    Texture *shown = device->shown;
    device->shown = NULL;
    if (shown)
        pass_prepare(device, shown, D3D12_RESOURCE_STATE_PRESENT);
    if (device->timestamp_seconds > 0) {
        UINT first = first_timestamp(device, device->frame);
        ID3D12GraphicsCommandList_EndQuery(device->commands, device->clock,
                                           D3D12_QUERY_TYPE_TIMESTAMP, first + 1);
        ID3D12GraphicsCommandList_ResolveQueryData(
            device->commands, device->clock, D3D12_QUERY_TYPE_TIMESTAMP, first, 2,
            resource_of(device->times), first * sizeof(uint64_t));
    }
    if (!send_commands(device, shown != NULL, error))
        return false;
    device->frame->done_at = device->sent;
    return begin_frame(device, next_frame(device, device->frame), error);
}

bool frame_wait(TdGpu *gpu, TdError *error) {
    Device *device = device_of(gpu);
    if (!gpu_usable(&device->base, error) || !send_commands(device, false, error))
        return false;
    Frame *current = device->frame;
    for (Frame *f = next_frame(device, current); f != current; f = next_frame(device, f))
        if (!finish(device, f, error))
            return false;
    // This frame goes on, and later draws may still use what it has streamed.
    return await_work(device, device->sent, error) && begin_commands(device, error);
}

static bool open_clock(Device *device, TdError *error) {
    UINT64 ticks_per_second = 0;
    D3D12_QUERY_HEAP_DESC def = {D3D12_QUERY_HEAP_TYPE_TIMESTAMP, 2 * GPU_FRAMES_IN_FLIGHT};
    if (FAILED(ID3D12CommandQueue_GetTimestampFrequency(device->queue, &ticks_per_second)) ||
        !ticks_per_second)
        return true;
    device->timestamp_seconds = 1 / (double)ticks_per_second;
    device->times = buffer_make(device, def.Count * sizeof(uint64_t), MEMORY_READBACK, error);
    return device->times &&
           check(device,
                 ID3D12Device_CreateQueryHeap(device->handle, &def, &IID_ID3D12QueryHeap,
                                              (void **)&device->clock),
                 "prepare a frame", error);
}

bool frames_open(Device *device, TdError *error) {
    const D3D12_COMMAND_LIST_TYPE type = D3D12_COMMAND_LIST_TYPE_DIRECT;
    HRESULT result = ID3D12Device_CreateFence(device->handle, 0, D3D12_FENCE_FLAG_NONE,
                                              &IID_ID3D12Fence, (void **)&device->fence);
    for (size_t i = 0; i < GPU_FRAMES_IN_FLIGHT && SUCCEEDED(result); i++)
        result =
            ID3D12Device_CreateCommandAllocator(device->handle, type, &IID_ID3D12CommandAllocator,
                                                (void **)&device->frames[i].allocator);
    if (SUCCEEDED(result))
        result = ID3D12Device_CreateCommandList(
            device->handle, 0, type, device->frames[0].allocator, NULL,
            &IID_ID3D12GraphicsCommandList, (void **)&device->commands);
    if (SUCCEEDED(result))
        result = ID3D12GraphicsCommandList_Close(device->commands); // it starts open
    return check(device, result, "prepare a frame", error) && open_clock(device, error) &&
           begin_frame(device, device->frames, error);
}

void frames_drain(Device *device) {
    if (device->fence)
        (void)await(device, device->sent);
}

void frames_close(Device *device) {
    release(device->commands);
    for (size_t i = 0; i < GPU_FRAMES_IN_FLIGHT; i++) {
        release(device->frames[i].allocator);
        gpu_frame_close(&device->frames[i].base);
    }
    if (device->times)
        device->times->base.object.destroy(&device->times->base.object);
    release(device->clock);
    release(device->fence);
}
