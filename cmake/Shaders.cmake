# Compiles GLSL for the GPU back ends: to SPIR-V, and for Direct3D on through HLSL to DXBC.

option(TANDEM_D3D12 "Build the Direct3D 12 back end (on Linux, against vkd3d)" ${WIN32})

find_program(GLSLC_PROGRAM glslc REQUIRED)
if(TANDEM_D3D12)
    find_program(SPIRV_CROSS_PROGRAM spirv-cross REQUIRED)
    if(CMAKE_HOST_WIN32)
        file(GLOB kits "C:/Program Files (x86)/Windows Kits/10/bin/*/x64")
        list(REVERSE kits)
        find_program(FXC_PROGRAM fxc HINTS ${kits} REQUIRED)
    else()
        set(script ${CMAKE_CURRENT_LIST_DIR}/shaders/build-dxbc)
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
            ${script} ${CMAKE_CURRENT_LIST_DIR}/shaders/main.c)
        execute_process(COMMAND ${script} OUTPUT_VARIABLE program
            OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
        set(FXC_PROGRAM ${program} CACHE INTERNAL "Stands in for fxc")
    endif()
endif()

# tandem_shader(TARGET NAME SOURCE [DEFINITIONS...]): compiles a .vert or .frag file, with whatever
# it includes, into "NAME.shader.h". See TD_GPU_SHADER.
function(tandem_shader target name source)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/shaders)
    set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/shaders/compile.cmake)
    file(MAKE_DIRECTORY ${folder})
    list(TRANSFORM ARGN PREPEND -D OUTPUT_VARIABLE definitions)
    set(direct3d)
    if(TANDEM_D3D12)
        set(direct3d -DSPIRV_CROSS=${SPIRV_CROSS_PROGRAM} -DFXC=${FXC_PROGRAM})
    endif()
    # Optimising would strip unused inputs, which Direct3D needs in place. Drivers optimise anyway.
    add_custom_command(OUTPUT ${folder}/${name}.shader.h
        COMMAND ${GLSLC_PROGRAM} -Werror ${definitions} ${CMAKE_CURRENT_SOURCE_DIR}/${source}
            -o ${folder}/${name}.spirv -MD -MF ${folder}/${name}.d -MT ${folder}/${name}.shader.h
        COMMAND ${CMAKE_COMMAND} -DSOURCE=${source} -DSTEM=${folder}/${name} ${direct3d} -P ${script}
        DEPENDS ${source} ${script} DEPFILE ${folder}/${name}.d VERBATIM)
    target_sources(${target} PRIVATE ${folder}/${name}.shader.h)
    target_include_directories(${target} PRIVATE ${folder})
endfunction()
