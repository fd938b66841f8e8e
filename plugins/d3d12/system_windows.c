// Chooses a graphics card through DXGI, waits for it, and listens to the debug layer.
#include "plugins/d3d12/system_windows.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define INSTALL_A_DRIVER "install the latest driver for your graphics card"

static bool enable_debug_layer(Device *device, TdError *error) {
    typedef HRESULT(WINAPI * GetDebug)(REFIID, void **);
    GetDebug get = (GetDebug)td_library_function(device->library, "D3D12GetDebugInterface");
    ID3D12Debug *debug = NULL;
    HRESULT result = get ? get(&IID_ID3D12Debug, (void **)&debug) : E_NOTIMPL;
    if (SUCCEEDED(result))
        ID3D12Debug_EnableDebugLayer(debug);
    release(debug);
    return SUCCEEDED(result) ||
           td_fail(error, "TANDEM_GPU_VALIDATE is set but Direct3D's debug layer is missing; unset "
                          "it, or add the optional feature \"Graphics Tools\" to Windows");
}

// In the order of speed, which also heeds the card that the user chose in Windows' settings.
static IDXGIAdapter1 *adapter_at(IDXGIFactory4 *factory, UINT index) {
    IDXGIAdapter1 *adapter = NULL;
    IDXGIFactory6 *newer = NULL;
    if (FAILED(IDXGIFactory4_QueryInterface(factory, &IID_IDXGIFactory6, (void **)&newer)) ||
        FAILED(IDXGIFactory6_EnumAdapterByGpuPreference(newer, index,
                                                        DXGI_GPU_PREFERENCE_HIGH_PERFORMANCE,
                                                        &IID_IDXGIAdapter1, (void **)&adapter)))
        (void)IDXGIFactory4_EnumAdapters1(factory, index, &adapter);
    release(newer);
    return adapter;
}

// Opens the card, or adds to `refusal` why it will not do.
static void try_adapter(Device *device, CreateDevice create, IDXGIAdapter1 *adapter,
                        TdError *refusal) {
    TdGpu *gpu = &device->base.gpu;
    DXGI_ADAPTER_DESC1 about = {0};
    (void)IDXGIAdapter1_GetDesc1(adapter, &about);
    if (!WideCharToMultiByte(CP_UTF8, 0, about.Description, -1, gpu->name, sizeof gpu->name, NULL,
                             NULL))
        (void)snprintf(gpu->name, sizeof gpu->name, "a graphics card");
    gpu->is_software = about.Flags & DXGI_ADAPTER_FLAG_SOFTWARE;
    if (!gpu_is_wanted(gpu->name))
        td_error_append(refusal, " \"%s\" is not what TANDEM_GPU names;", gpu->name);
    // Windows always has this one. A card that only has Vulkan would be far quicker.
    else if (gpu->is_software && !getenv("TANDEM_GPU"))
        td_error_append(refusal,
                        " \"%s\" runs on the processor, so only TANDEM_GPU=Basic picks it;",
                        gpu->name);
    else if (FAILED(create((IUnknown *)adapter, D3D_FEATURE_LEVEL_11_0, &IID_ID3D12Device,
                           (void **)&device->handle)))
        td_error_append(refusal, " \"%s\" lacks Direct3D 12;", gpu->name);
}

static bool choose(Device *device, CreateDevice create, TdError *error) {
    TdError refusal;
    td_error_set(&refusal, NULL, 0, "no graphics device will do:");
    IDXGIAdapter1 *adapter;
    for (UINT i = 0; !device->handle && (adapter = adapter_at(device->system->factory, i)); i++) {
        try_adapter(device, create, adapter, &refusal);
        release(adapter);
    }
    if (device->handle)
        return true;
    td_error_append(&refusal, " %s", getenv("TANDEM_GPU") ? "unset TANDEM_GPU" : INSTALL_A_DRIVER);
    *error = refusal;
    return false;
}

static void listen_to_debug_layer(Device *device) {
    System *system = device->system;
    if (FAILED(ID3D12Device_QueryInterface(device->handle, &IID_ID3D12InfoQueue,
                                           (void **)&system->messages)))
        return;
    // A pass may clear to any colour, which the layer calls slow.
    D3D12_MESSAGE_ID ids[] = {D3D12_MESSAGE_ID_CLEARRENDERTARGETVIEW_MISMATCHINGCLEARVALUE};
    D3D12_MESSAGE_SEVERITY chatter[] = {D3D12_MESSAGE_SEVERITY_INFO,
                                        D3D12_MESSAGE_SEVERITY_MESSAGE};
    D3D12_INFO_QUEUE_FILTER filter = {
        .DenyList = {.NumSeverities = TD_COUNT(chatter), chatter, TD_COUNT(ids), ids}};
    (void)ID3D12InfoQueue_PushStorageFilter(system->messages, &filter);
}

bool system_open(Device *device, CreateDevice create, TdError *error) {
    System *system = device->system = TD_NEW(NULL, System);
    if (!system || !(system->event = CreateEventW(NULL, FALSE, FALSE, NULL)))
        return td_fail_memory(error);
    if (device->base.gpu.is_validating && !enable_debug_layer(device, error))
        return false;
    if (FAILED(CreateDXGIFactory1(&IID_IDXGIFactory4, (void **)&system->factory)))
        return td_fail(error, "no graphics device will do: Windows lists none; " INSTALL_A_DRIVER);
    if (!choose(device, create, error))
        return false;
    if (device->base.gpu.is_validating)
        listen_to_debug_layer(device);
    return true;
}

void system_close(Device *device) {
    System *system = device->system;
    if (!system)
        return;
    release(system->messages);
    release(system->factory);
    if (system->event)
        (void)CloseHandle(system->event);
    TD_DELETE(NULL, system);
}

// Losing the device signals every fence, so this cannot hang.
HRESULT system_await(Device *device, uint64_t value) {
    HRESULT result = ID3D12Fence_SetEventOnCompletion(device->fence, value, device->system->event);
    if (SUCCEEDED(result))
        (void)WaitForSingleObject(device->system->event, INFINITE);
    return result;
}

void system_report(Device *device) {
    ID3D12InfoQueue *messages = device->system ? device->system->messages : NULL;
    if (!messages)
        return;
    for (UINT64 i = 0; i < ID3D12InfoQueue_GetNumStoredMessages(messages); i++) {
        struct {
            D3D12_MESSAGE head;
            char text[4096];
        } message;
        bool whole = SUCCEEDED(
            ID3D12InfoQueue_GetMessage(messages, i, &message.head, &(SIZE_T){sizeof message}));
        device->base.statistics.validation_messages++;
        td_log(&device->base.log, TD_LOG_ERROR, "d3d12: %s",
               whole ? message.head.pDescription : "a message too long to show");
    }
    ID3D12InfoQueue_ClearStoredMessages(messages);
}
