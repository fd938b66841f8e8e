// Turns Direct3D's result codes into messages.
#include "plugins/d3d12/device.h"

bool check(Device *device, HRESULT result, const char *doing, TdError *error) {
    if (SUCCEEDED(result))
        return true;
    // Calls on a lost device fail with all sorts of codes; this one tells why it was lost.
    HRESULT loss = device->handle ? ID3D12Device_GetDeviceRemovedReason(device->handle) : S_OK;
    bool lost = FAILED(loss) || result == DXGI_ERROR_DEVICE_REMOVED;
    const char *cause = lost ? GPU_LOST : result == E_OUTOFMEMORY ? GPU_FULL : GPU_REFUSED;
    td_error_set(error, NULL, 0, "cannot %s: %s (HRESULT 0x%08x)", doing, cause,
                 (unsigned)(FAILED(loss) ? loss : result));
    system_report(device);
    return lost && gpu_fail_for_good(&device->base, error);
}

bool check_vital(Device *device, HRESULT result, const char *doing, TdError *error) {
    return check(device, result, doing, error) || gpu_fail_for_good(&device->base, error);
}
