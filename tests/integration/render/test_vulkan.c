// What only the Vulkan back end can get wrong: its loader, drivers and validation layers.
#include "tests/support/gpu.h"

#include <stdlib.h>

static TdError error;

static const TdGpuBackend *vulkan(void) {
    setenv("TANDEM_RENDERER", "vulkan", true);
    return test_gpu_backend();
}

static TdGpu *open_faulty(TdLog log) {
    setenv("TANDEM_VULKAN_LOADER", TEST_BUILD_DIR "/tests/gpu/faulty_vulkan.so", true);
    return vulkan()->open(&(TdGpuDef){.log = log}, &error);
}

START_TEST(a_missing_loader_says_what_to_install) {
    setenv("TANDEM_VULKAN_LOADER", "./absent.so", true);
    assert_fails(vulkan()->open(&(TdGpuDef){0}, &error), "loader (./absent.so) is missing");
    assert_contains(error.message, "apt install libvulkan1");
}
END_TEST

START_TEST(a_missing_driver_says_what_to_install) {
    setenv("VK_DRIVER_FILES", "absent.json", true);
    assert_fails(vulkan()->open(&(TdGpuDef){0}, &error), "no Vulkan driver");
    assert_contains(error.message, "mesa-vulkan-drivers");
}
END_TEST

START_TEST(missing_validation_layers_are_not_passed_over) {
    setenv("TANDEM_GPU_VALIDATE", "1", true);
    setenv("VK_LAYER_PATH", ".", true);
    assert_fails(vulkan()->open(&(TdGpuDef){0}, &error), "vulkan-validationlayers");
}
END_TEST

START_TEST(each_refused_device_is_named_with_the_reason) {
    setenv("FAULT", "old", true);
    assert_fails(open_faulty(test_gpu_log()), "\" lacks Vulkan 1.3");
}
END_TEST

// Without this, the silence that the other tests assert would prove nothing.
START_TEST(validation_reports_misuse) {
    setenv("TANDEM_GPU_VALIDATE", "1", true);
    setenv("FAULT", "misuse", true);
    TdGpu *gpu = open_faulty((TdLog){td_log_discard});
    assert_ok(gpu);
    ck_assert(gpu->is_validating);
    ck_assert_uint_gt(gpu->backend->statistics(gpu).validation_messages, 0);
    gpu->backend->close(gpu);
}
END_TEST

TEST_MAIN(a_missing_loader_says_what_to_install, a_missing_driver_says_what_to_install,
          missing_validation_layers_are_not_passed_over,
          each_refused_device_is_named_with_the_reason, validation_reports_misuse)
