// Which thread presents. On Windows a driver may wait there for the window's own thread.
#include "resources/project.h"
#include "runtime/base/disk.h"
#include "runtime/base/thread.h"
#include "systems/builtin.h"
#include "tests/support/fake_window.h"
#include "tests/support/gpu.h"

// The real back end, with a target in place of the window.
static TdGpuBackend watched;
static const TdGpuBackend *real;
static const TdGpuTexture *picture;
static _Atomic uint32_t presenter;
static TdNativeWindow native;

static TdGpu *open_without_window(const TdGpuDef *def, TdError *error) {
    TdGpu *gpu = real->open(&(TdGpuDef){NULL, def->log}, error);
    ck_assert_msg(gpu, "%s", error->message);
    picture = real->create_texture(gpu, &(TdGpuTexture){TD_GPU_BGRA8, 8, 8, 0, true}, error);
    gpu->backend = &watched;
    return gpu;
}

static void close_with_picture(TdGpu *gpu) {
    real->destroy_texture(gpu, picture);
    real->close(gpu);
}

static bool acquire(TdGpu *gpu, uint32_t width, uint32_t height, bool vsync,
                    const TdGpuTexture **target, TdError *error) {
    (void)gpu, (void)width, (void)height, (void)vsync, (void)error;
    *target = picture;
    return true;
}

static bool submit(TdGpu *gpu, TdError *error) {
    presenter = td_thread_id();
    return real->submit(gpu, error);
}

static const TdNativeWindow *native_of(TdWindow *window) {
    (void)window;
    return &native;
}

static bool presents_here(TdNativePlatform platform, bool presents_alone) {
    TdError error;
    watched = *(real = test_gpu_backend());
    ck_assert(real->presents_alone == !strcmp(real->name, "d3d12"));
    watched.presents_alone = presents_alone;
    watched.open = open_without_window;
    watched.close = close_with_picture;
    watched.acquire = acquire;
    watched.submit = submit;
    native.platform = platform;

    test_write("project.json", "{}");
    TdJobs *jobs = td_jobs_create(2);
    TdRegistry *registry = td_builtin_registry_create(&error);
    TdGameResource *game = td_project_open(&(TdProjectDef){".", registry, jobs}, &error);
    assert_ok(game);
    TdAppDef def = fake_app_def(game);
    TdWindowBackend window = *def.window;
    window.native = native_of;
    def.window = &window;
    def.gpu = &watched;
    TdApp *app = td_app_create(&def, &error);
    assert_ok(app);
    presenter = 0;
    fake_frame(app, 1);
    while (!presenter)
        td_sleep(0.001);
    bool here = presenter == td_thread_id();
    td_app_destroy(app);
    td_resource_release(game);
    td_registry_release(registry);
    td_jobs_destroy(jobs);
    return here;
}

START_TEST(vulkan_on_windows_presents_on_the_thread_of_the_window) {
    ck_assert(presents_here(TD_NATIVE_WIN32, false));
    ck_assert(!presents_here(TD_NATIVE_WIN32, true));
    ck_assert(!presents_here(TD_NATIVE_X11, false));
}
END_TEST

TEST_MAIN(vulkan_on_windows_presents_on_the_thread_of_the_window)
