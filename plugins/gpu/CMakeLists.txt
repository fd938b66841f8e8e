# Not a plugin: what the GPU back ends share. Each links its own copy.
tandem_sources(sources .)
add_library(tandem_gpu_shared OBJECT ${sources})
tandem_configure(tandem_gpu_shared)
set_target_properties(tandem_gpu_shared PROPERTIES POSITION_INDEPENDENT_CODE ON)
