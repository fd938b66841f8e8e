// The GPU port's window, on any back end.
#include "runtime/base/thread.h"
#include "runtime/ports/window.h"
#include "tests/support/desktop.h"
#include "tests/support/gpu.h"

#ifdef _WIN32
#include <windows.h>
#endif

static TdError error;

static void resize(const TdNativeWindow *window, int width, int height) {
#ifdef _WIN32
    HWND handle = (HWND)window->window;
    RECT frame = {0, 0, width, height};
    ck_assert(AdjustWindowRect(&frame, (DWORD)GetWindowLongW(handle, GWL_STYLE), FALSE));
    ck_assert(SetWindowPos(handle, NULL, 0, 0, frame.right - frame.left, frame.bottom - frame.top,
                           SWP_NOMOVE | SWP_NOZORDER));
#else
    test_await("xdotool windowsize %zu %d %d", (size_t)window->window, width, height);
#endif
}

static void ignore_event(void *user, const TdInputEvent *event) {
    (void)user;
    (void)event;
}

static void show_frame(TdRenderer *renderer, int width, int height, bool vsync) {
    const TdGpuTexture *target = NULL, *again;
    for (int tries = 0; !target && tries < 100; tries++)
        assert_ok(td_renderer_window(renderer, width, height, vsync, &target, &error));
    ck_assert(target && (int)target->width == width && (int)target->height == height);
    assert_ok(td_renderer_window(renderer, width, height, vsync, &again, &error));
    ck_assert_ptr_eq(again, target);

    TdGpu *gpu = td_renderer_gpu(renderer);
    TdGpuPass pass = {target, .area = {2, 3, 4, 5}, true, .background = {1, 0, 0, 1}};
    assert_ok(gpu->backend->pass(gpu, &pass, &error));
    TdImage *picture = td_renderer_read(renderer, target, &error);
    assert_ok(picture);
    assert_bounds(picture, RED, 2, 3, 4, 5);
    assert_area(picture, 8, 0, width - 8, height, BLACK);
    td_image_release(picture);
    assert_ok(td_renderer_clear(renderer, target, (TdColor){0, 1, 0, 1}, &error));
    assert_ok(td_renderer_submit(renderer, &error));
}

START_TEST(the_target_follows_the_window_and_starts_each_frame_black) {
#ifndef _WIN32
    test_desktop_start(1);
#endif
    const TdWindowBackend *port = ((const TdWindowBackend *(*)(void))test_backend_function(
        "glfw", TD_WINDOW_BACKEND_SYMBOL))();
    TdWindow *window = port->open(&(TdWindowDef){"Swapchain", 160, 120, true}, &error);
    assert_ok(window);
    TestCanvas canvas = test_canvas_open(1, 1, &(TdRendererDef){.window = port->native(window)});
    for (int frame = 0; frame < 8; frame++)
        show_frame(canvas.renderer, 160, 120, frame < 4);

    const TdGpuTexture *target;
    assert_ok(td_renderer_window(canvas.renderer, 0, 0, true, &target, &error));
    ck_assert_ptr_null(target);
    assert_ok(td_renderer_submit(canvas.renderer, &error));

    // Frames go on at the old size until the news arrives.
    resize(port->native(window), 201, 99);
    for (double end = td_clock() + 60; td_clock() < end;) {
        assert_ok(td_renderer_window(canvas.renderer, 160, 120, true, &target, &error));
        assert_ok(td_renderer_submit(canvas.renderer, &error));
        if (port->poll(window, 0.05, &(TdInputSink){ignore_event}).width == 201)
            break;
    }
    show_frame(canvas.renderer, 201, 99, true);

    // Closing with a picture acquired and never shown.
    assert_ok(td_renderer_window(canvas.renderer, 201, 99, true, &target, &error));
    test_canvas_close(&canvas);
    port->close(window);
}
END_TEST

TEST_MAIN(the_target_follows_the_window_and_starts_each_frame_black)
