// For tests that draw. They run on the back end that $TANDEM_RENDERER names (by default the
// system's usual one), with its validation on unless TANDEM_GPU_VALIDATE=0.
#pragma once

#include "runtime/base/library.h"
#include "runtime/render/renderer.h"
#include "tests/support/test.h"

// What a plugin of the build exports.
TdLibraryFunction test_backend_function(const char *plugin, const char *symbol);
const TdGpuBackend *test_gpu_backend(void);

// For a device: fails the test at the first word from validation.
TdLog test_gpu_log(void);

// A renderer with that log, and a target.
typedef struct TestCanvas {
    TdRenderer *renderer;
    const TdGpuTexture *target;
    TdImage *picture; // what test_canvas_finish last read
} TestCanvas;

// `def` is optional, and needs no back end.
TestCanvas test_canvas_open(uint32_t width, uint32_t height, const TdRendererDef *def);
void test_canvas_close(TestCanvas *canvas);

// Submits the frame and reads the target. With $TANDEM_TEST_PICTURES set to a folder, also writes
// it there for a person to look at.
const TdImage *test_canvas_finish(TestCanvas *canvas);

// Colours are written 0xRRGGBBAA.
#define RED 0xff0000ffu
#define GREEN 0x00ff00ffu
#define BLUE 0x0000ffffu
#define YELLOW 0xffff00ffu
#define MAGENTA 0xff00ffffu
#define WHITE 0xffffffffu
#define BLACK 0x000000ffu

// An image for the caller to release.
TdImage *test_image(uint32_t width, uint32_t height, const uint32_t *colors);
uint32_t test_pixel(const TdImage *image, int x, int y);
bool test_colors_near(uint32_t a, uint32_t b, int tolerance);

// Each channel may be off by 2, as rasterisers round differently.
#define assert_pixel(image, x, y, color) assert_area(image, x, y, 1, 1, color)
#define assert_area(image, x, y, width, height, color)                                             \
    test_area(image, (TdRect){x, y, width, height}, color, __FILE__, __LINE__)
void test_area(const TdImage *image, TdRect area, uint32_t color, const char *file, int line);

// The smallest rectangle that holds every pixel of a colour.
#define assert_bounds(image, color, x, y, width, height)                                           \
    test_bounds(image, color, (TdRect){x, y, width, height}, __FILE__, __LINE__)
void test_bounds(const TdImage *image, uint32_t color, TdRect bounds, const char *file, int line);
