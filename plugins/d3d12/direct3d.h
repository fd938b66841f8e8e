// Direct3D 12's declarations: Microsoft's on Windows, and elsewhere those of vkd3d, which runs it
// on Vulkan. The one file that defines INITGUID first gets the identifiers of the interfaces.
#pragma once

#define COBJMACROS

#ifdef _WIN32
#ifdef __MINGW32__
#define __REQUIRED_RPCNDR_H_VERSION__ 475 // NOLINT: what its headers are
#endif
#include <windows.h>

#include <directx/d3d12.h>
#include <dxgi1_6.h>
#define D3D12_LIBRARY "d3d12.dll"
#else
#include <vkd3d_windows.h>

#include <vkd3d_d3d12.h>
#define D3D12_LIBRARY "libvkd3d-utils.so.1"
#endif

#include <stddef.h>

typedef HRESULT(WINAPI *CreateDevice)(IUnknown *adapter, D3D_FEATURE_LEVEL level,
                                      REFIID interface_id, void **device);
typedef HRESULT(WINAPI *SerializeRootSignature)(const D3D12_ROOT_SIGNATURE_DESC *def,
                                                D3D_ROOT_SIGNATURE_VERSION version,
                                                ID3DBlob **bytes, ID3DBlob **errors);

// Takes any interface, or NULL.
static inline void release(void *object) {
    if (object)
        IUnknown_Release((IUnknown *)object);
}
