# Turns STEM.spirv, which was compiled from SOURCE, into STEM.shader.h. Given the programs
# SPIRV_CROSS and FXC, adds DXBC, and leaves STEM.hlsl for reading their errors by.

cmake_path(GET STEM FILENAME name)
string(MAKE_C_IDENTIFIER ${name} name)
set(header "#pragma once\n")
set(members)

macro(embed kind)
    file(READ ${STEM}.${kind} words HEX)
    string(REGEX REPLACE "(..)(..)(..)(..)" "0x\\4\\3\\2\\1,\n" words ${words})
    string(APPEND header "static const uint32_t ${name}_${kind}[] = {\n${words}};\n")
    string(APPEND members "${name}_${kind}, sizeof ${name}_${kind}, ")
endmacro()

function(run)
    execute_process(COMMAND ${ARGN} RESULT_VARIABLE failed OUTPUT_VARIABLE said ERROR_VARIABLE said)
    if(failed)
        message(FATAL_ERROR "${SOURCE} does not compile for Direct3D (see docs/gpu.md):\n"
            "${said}${ARGV0} gave: ${failed}")
    endif()
endfunction()

embed(spirv)
if(FXC)
    set(profile ps_5_0)
    if(SOURCE MATCHES "\\.vert$")
        set(profile vs_5_0)
    endif()
    run(${SPIRV_CROSS} --hlsl --shader-model 50 ${STEM}.spirv --output ${STEM}.hlsl)
    run(${FXC} /T ${profile} /Fo ${STEM}.dxbc ${STEM}.hlsl)
    embed(dxbc)
endif()
file(WRITE ${STEM}.shader.h "${header}#define TD_SHADER_${name} {${members}}\n")
