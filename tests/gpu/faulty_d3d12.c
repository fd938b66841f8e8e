// A Direct3D 12 library that passes everything on to the real one, but for a fault.
#include "plugins/d3d12/direct3d.h"
#include "runtime/base/library.h"
#include "tests/gpu/faults.h"

#ifdef _WIN32
#define EXPORTED __declspec(dllexport)
#else
#define EXPORTED TD_API
#endif

static ID3D12DeviceVtbl sound, faulty;

static TdLibraryFunction real(const char *name) {
    static TdLibrary *library;
    library = library ? library : td_library_open_system(D3D12_LIBRARY, &(TdError){0});
    return td_library_function(library, name);
}

static HRESULT WINAPI removed_reason(ID3D12Device *device) {
    return is_lost() ? DXGI_ERROR_DEVICE_REMOVED : sound.GetDeviceRemovedReason(device);
}

static HRESULT WINAPI create_heap(ID3D12Device *device, const D3D12_HEAP_DESC *def, REFIID id,
                                  void **heap) {
    return fault_is("full") ? E_OUTOFMEMORY : sound.CreateHeap(device, def, id, heap);
}

static HRESULT WINAPI create_resource(ID3D12Device *device, const D3D12_HEAP_PROPERTIES *heap,
                                      D3D12_HEAP_FLAGS flags, const D3D12_RESOURCE_DESC *def,
                                      D3D12_RESOURCE_STATES state, const D3D12_CLEAR_VALUE *clear,
                                      REFIID id, void **resource) {
    return fault_is("full") ? E_OUTOFMEMORY
                            : sound.CreateCommittedResource(device, heap, flags, def, state, clear,
                                                            id, resource);
}

// NOLINTBEGIN(readability-identifier-naming)
EXPORTED HRESULT WINAPI D3D12CreateDevice(IUnknown *adapter,
                                          D3D_FEATURE_LEVEL minimum_feature_level, REFIID iid,
                                          void **device) {
    HRESULT result = fault_is("old") ? E_FAIL
                                     : ((CreateDevice)real("D3D12CreateDevice"))(
                                           adapter, minimum_feature_level, iid, device);
    if (FAILED(result))
        return result;
    ID3D12Device *opened = *device;
    sound = sound.Release ? sound : *opened->lpVtbl;
    faulty = sound;
    faulty.GetDeviceRemovedReason = removed_reason;
    faulty.CreateHeap = create_heap;
    faulty.CreateCommittedResource = create_resource;
#ifdef _WIN32 // Wine knows its devices by the address of their table
    (void)VirtualProtect((void *)opened->lpVtbl, sizeof faulty, PAGE_READWRITE, &(DWORD){0});
    memcpy((void *)opened->lpVtbl, &faulty, sizeof faulty);
#else
    opened->lpVtbl = &faulty;
#endif
    return result;
}

EXPORTED HRESULT WINAPI D3D12SerializeRootSignature(
    const D3D12_ROOT_SIGNATURE_DESC *root_signature_desc, D3D_ROOT_SIGNATURE_VERSION version,
    ID3DBlob **blob, ID3DBlob **error_blob) {
    return ((SerializeRootSignature)real("D3D12SerializeRootSignature"))(root_signature_desc,
                                                                         version, blob, error_blob);
}
// NOLINTEND(readability-identifier-naming)
