# Only the headers: the loader is opened at run time, so that its absence can be explained.
find_path(VULKAN_INCLUDE_DIR vulkan/vulkan_core.h REQUIRED)

tandem_plugin(vulkan tandem_gpu_shared)
target_include_directories(tandem_plugin_vulkan SYSTEM PRIVATE ${VULKAN_INCLUDE_DIR})
