#include "tests/support/golden.h"

#include "resources/image.h"
#include "runtime/base/file.h"

#include <stdlib.h>

#define GOLDEN TEST_SOURCE_DIR "/tests/golden"
#define FAILURES TEST_BUILD_DIR "/golden"

TdImage *test_read_image(const char *path) {
    TdError error;
    TdBuffer file = {0};
    assert_ok(td_file_read(path, SIZE_MAX, &file, &error));
    TdImage *image = td_image_decode(file.bytes, file.size, &error);
    td_buffer_free(&file);
    assert_ok(image);
    return image;
}

size_t test_image_differences(const TdImage *a, const TdImage *b, TdImage *map) {
    size_t count = 0;
    for (size_t at = 0; at < (size_t)a->width * a->height * 4; at += 4) {
        bool differs = false;
        for (size_t i = at; i < at + 4; i++)
            differs |= abs(a->pixels[i] - b->pixels[i]) > TEST_GOLDEN_TOLERANCE;
        count += differs;
        uint8_t dim = a->pixels[at + 1] / 3;
        if (map)
            memcpy(map->pixels + at, (uint8_t[]){differs ? 255 : dim, dim, dim, 255}, 4);
    }
    return count;
}

static void keep_failure(const TdImage *image, const TdImage *golden, const char *name) {
    TdError error;
    TdImage *map = td_image_create(image->width, image->height, &error);
    assert_ok(map && td_folder_make(FAILURES, &error));
    test_image_differences(golden, image, map);
    assert_ok(td_image_write_png(image, test_format(FAILURES "/%s.png", name), &error));
    assert_ok(td_image_write_png(map, test_format(FAILURES "/%s.where.png", name), &error));
    td_image_release(map);
}

void test_golden(const TdImage *image, const char *name, size_t strays, const char *file,
                 int line) {
    TdError error;
    const char *path = test_format(GOLDEN "/%s.png", name);
    const char *mode = getenv("TANDEM_GOLDEN");
    if (mode && strcmp(mode, "write") == 0)
        assert_ok(td_folder_make(GOLDEN, &error) && td_image_write_png(image, path, &error));
    ck_assert_msg(td_file_info(path).kind != TD_FILE_MISSING,
                  "%s:%d: there is no %s; TANDEM_GOLDEN=write makes it", file, line, path);
    TdImage *golden = test_read_image(path);
    ck_assert_msg(image->width == golden->width && image->height == golden->height,
                  "%s:%d: the picture is %ux%u, and %s is %ux%u", file, line, image->width,
                  image->height, path, golden->width, golden->height);
    size_t count = test_image_differences(image, golden, NULL);
    if (count > strays)
        keep_failure(image, golden, name);
    td_image_release(golden);
    ck_assert_msg(count <= strays, "%s:%d: %u pixels differ from %s; see " FAILURES "/%s.png", file,
                  line, (unsigned)count, path, name);
}
