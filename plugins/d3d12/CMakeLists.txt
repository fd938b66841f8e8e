if(NOT TANDEM_D3D12)
    file(REMOVE ${PROJECT_BINARY_DIR}/plugins/direct3d12${CMAKE_SHARED_MODULE_SUFFIX}) # from before
    return()
endif()

# The plugin is not called d3d12, since Windows would hand it to whoever asks for its own d3d12.dll.
# That library is opened at run time, so that its absence can be explained.
add_library(tandem_direct3d INTERFACE)
if(WIN32)
    find_path(DIRECTX_INCLUDE_DIR directx/d3d12.h REQUIRED)
    target_include_directories(tandem_direct3d SYSTEM INTERFACE ${DIRECTX_INCLUDE_DIR})
    target_link_libraries(tandem_direct3d INTERFACE dxgi)
else()
    pkg_check_modules(VKD3D REQUIRED IMPORTED_TARGET libvkd3d-utils libvkd3d)
    target_link_libraries(tandem_direct3d INTERFACE PkgConfig::VKD3D)
endif()
tandem_plugin(direct3d12 tandem_gpu_shared tandem_direct3d)
