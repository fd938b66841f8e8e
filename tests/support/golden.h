// Golden images: the pictures in tests/golden, which every GPU back end must draw.
//
// A test that fails leaves what it drew, and a map of where that differs, in the build folder's
// golden/. With TANDEM_GOLDEN=write it replaces the golden image instead: look before committing.
#pragma once

#include "tests/support/gpu.h"

enum {
    TEST_GOLDEN_TOLERANCE = 3 // of each channel, as rasterisers filter and round differently
};

// Every pixel is within the tolerance of tests/golden/NAME.png.
#define assert_golden(image, name) assert_golden_but(image, name, 0)

// The same for all but `strays` pixels. Slanted edges and shadows may need a few.
#define assert_golden_but(image, name, strays) test_golden(image, name, strays, __FILE__, __LINE__)
void test_golden(const TdImage *image, const char *name, size_t strays, const char *file, int line);

// An image for the caller to release.
TdImage *test_read_image(const char *path);

// How many pixels of two images of one size are beyond the tolerance. `map` is optional, and gets
// those in red over a dim copy of `a`.
size_t test_image_differences(const TdImage *a, const TdImage *b, TdImage *map);
