#include "tests/support/gpu.h"

#include "runtime/app/backend_names.h"
#include "runtime/app/backends.h"

#include <stdlib.h>

enum {
    TOLERANCE = 2
};

TdLibraryFunction test_backend_function(const char *plugin, const char *symbol) {
    TdError error;
    TdLibrary *library = td_library_open(
        test_format(TEST_BUILD_DIR "/plugins/%s" TD_LIBRARY_SUFFIX, plugin), &error);
    assert_ok(library);
    return td_library_function(library, symbol);
}

const TdGpuBackend *test_gpu_backend(void) {
#ifndef _WIN32 // Wine has no validation layers
    setenv("TANDEM_GPU_VALIDATE", "1", false);
#endif
    setenv("TANDEM_GPU_ANISOTROPY", "0", false); // each driver does it in its own way
    const char *name = getenv("TANDEM_RENDERER");
    name = name && *name ? name : TD_USUAL_GPU_BACKEND;
    return ((const TdGpuBackend *(*)(void))test_backend_function(td_gpu_backend_file(name),
                                                                 TD_GPU_BACKEND_SYMBOL))();
}

static void fail_on_message(void *user, TdLogLevel level, const char *line) {
    (void)user;
    (void)level;
    ck_abort_msg("%.1000s", line);
}

TdLog test_gpu_log(void) {
    return (TdLog){fail_on_message};
}

TestCanvas test_canvas_open(uint32_t width, uint32_t height, const TdRendererDef *def) {
    TdRendererDef full = def ? *def : (TdRendererDef){0};
    full.backend = test_gpu_backend();
    full.log = test_gpu_log();
    TdError error;
    TestCanvas canvas = {td_renderer_create(&full, &error)};
    assert_ok(canvas.renderer);
    assert_ok(canvas.target = td_renderer_create_target(canvas.renderer, width, height, &error));
    return canvas;
}

void test_canvas_close(TestCanvas *canvas) {
    td_image_release(canvas->picture);
    td_renderer_destroy_target(canvas->renderer, canvas->target);
    td_renderer_destroy(canvas->renderer);
}

const TdImage *test_canvas_finish(TestCanvas *canvas) {
    TdError error;
    td_image_release(canvas->picture);
    assert_ok(td_renderer_submit(canvas->renderer, &error));
    assert_ok(canvas->picture = td_renderer_read(canvas->renderer, canvas->target, &error));
    const char *folder = getenv("TANDEM_TEST_PICTURES");
    if (folder)
        assert_ok(td_image_write_png(canvas->picture,
                                     test_format("%s/%s.png", folder, tcase_name()), &error));
    return canvas->picture;
}

TdImage *test_image(uint32_t width, uint32_t height, const uint32_t *colors) {
    TdError error;
    TdImage *image = td_image_create(width, height, &error);
    assert_ok(image);
    for (size_t i = 0; i < (size_t)width * height * 4; i++)
        image->pixels[i] = (uint8_t)(colors[i / 4] >> (24 - i % 4 * 8));
    return image;
}

uint32_t test_pixel(const TdImage *image, int x, int y) {
    const uint8_t *at = image->pixels + ((size_t)y * image->width + (size_t)x) * 4;
    return (uint32_t)at[0] << 24 | (uint32_t)at[1] << 16 | (uint32_t)at[2] << 8 | at[3];
}

bool test_colors_near(uint32_t a, uint32_t b, int tolerance) {
    for (int shift = 0; shift < 32; shift += 8)
        if (abs((int)(a >> shift & 0xff) - (int)(b >> shift & 0xff)) > tolerance)
            return false;
    return true;
}

void test_area(const TdImage *image, TdRect area, uint32_t color, const char *file, int line) {
    for (int y = area.y; y < area.y + area.height; y++)
        for (int x = area.x; x < area.x + area.width; x++)
            if (!test_colors_near(test_pixel(image, x, y), color, TOLERANCE))
                ck_abort_msg("%s:%d: pixel %d, %d is %08x, not %08x", file, line, x, y,
                             test_pixel(image, x, y), color);
}

void test_bounds(const TdImage *image, uint32_t color, TdRect bounds, const char *file, int line) {
    int left = (int)image->width, top = (int)image->height, right = 0, bottom = 0;
    for (int y = 0; y < (int)image->height; y++) {
        for (int x = 0; x < (int)image->width; x++) {
            if (!test_colors_near(test_pixel(image, x, y), color, TOLERANCE))
                continue;
            left = x < left ? x : left;
            top = y < top ? y : top;
            right = x >= right ? x + 1 : right;
            bottom = y + 1;
        }
    }
    TdRect found = right ? (TdRect){left, top, right - left, bottom - top} : (TdRect){0};
    ck_assert_msg(memcmp(&found, &bounds, sizeof found) == 0, "%s:%d: %08x spans %dx%d at %d, %d",
                  file, line, color, found.width, found.height, found.x, found.y);
}
