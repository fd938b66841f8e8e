# The harness measures with fork, mmap and glibc.
if(WIN32)
    return()
endif()

add_custom_target(tandem_benchmarks)

# Each workloads/NAME.c defines `bench_NAME`; harness/main.c includes this list.
file(GLOB workloads CONFIGURE_DEPENDS workloads/*.c)
list(TRANSFORM workloads REPLACE ".*/(.+)\\.c$" "WORKLOAD(\\1)" OUTPUT_VARIABLE names)
list(JOIN names " " names)
file(CONFIGURE OUTPUT generated/workloads.h CONTENT "#define EACH_WORKLOAD(WORKLOAD) @names@\n" @ONLY)

tandem_sources(harness harness)
tandem_executable(tandem-bench ${harness} ${workloads})
target_include_directories(tandem-bench PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_compile_definitions(tandem-bench PRIVATE _GNU_SOURCE
    BENCH_PEERS_DIR="${CMAKE_CURRENT_SOURCE_DIR}/peers" BENCH_BUILD_DIR="${PROJECT_BINARY_DIR}")
add_dependencies(tandem_benchmarks tandem-bench tandem_programs)

# tandem_peer(NAME sources...): the program peer-NAME, built with the engine's compiler flags.
function(tandem_peer name)
    add_executable(peer-${name} ${ARGN})
    tandem_configure(peer-${name})
    target_link_libraries(peer-${name} PRIVATE m)
    set_target_properties(peer-${name} PROPERTIES
        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bench)
    add_dependencies(tandem_benchmarks peer-${name})
endfunction()

file(GLOB peers CONFIGURE_DEPENDS peers/*.c)
foreach(file ${peers})
    cmake_path(GET file STEM name)
    tandem_peer(${name} ${file})
endforeach()

tandem_add_subdirectories(* peers/*)
