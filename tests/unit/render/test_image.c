#include "resources/image.h"
#include "runtime/base/file.h"
#include "runtime/base/text.h"
#include "tests/support/gpu.h"

#include <zlib.h>

static TdError error;

static TdBuffer read_file(const char *path) {
    TdBuffer file = {0};
    assert_ok(td_file_read(path, 1 << 26, &file, &error));
    return file;
}

static TdImage *decode_file(const char *path) {
    TdBuffer file = read_file(path);
    TdImage *image = td_image_decode(file.bytes, file.size, &error);
    td_buffer_free(&file);
    return image;
}

static void check_sample(void *count, const char *name) {
    if (!td_text_ends_with(name, ".png"))
        return;
    TdImage *image = decode_file(test_format("%s/png/%s", test_samples(), name));
    assert_ok(image);
    const TdValue *expected = test_json(test_read(
        test_format("%s/png/expected/%.*s.json", test_samples(), (int)strlen(name) - 4, name)));
    ck_assert_uint_eq(expected->count, (size_t)image->width * image->height * 4);
    int shift = td_text_ends_with(name, "16.png") ? 8 : 0;
    for (uint32_t i = 0; i < expected->count; i++)
        if (image->pixels[i] != expected->items[i].integer >> shift)
            ck_abort_msg("%s: byte %u is %d", name, i, image->pixels[i]);
    td_image_release(image);
    ++*(int *)count;
}

START_TEST(every_kind_of_png_gives_the_expected_pixels) {
    if (!test_samples())
        return;
    int count = 0;
    assert_ok(td_folder_list(test_format("%s/png", test_samples()), check_sample, &count, &error));
    ck_assert_int_ge(count, 26);
}
END_TEST

typedef struct PngForm {
    uint8_t depth, color_type, channels;
} PngForm;

enum {
    PNG_SIDE = 9, // enough for every pass of an interlaced file
    PALETTE = 3
};

static void put_big_endian(TdBuffer *out, uint32_t number) {
    for (int shift = 24; shift >= 0; shift -= 8)
        td_buffer_u8(out, (uint8_t)(number >> shift));
}

static void put_chunk(TdBuffer *out, const char *type, const void *bytes, size_t size) {
    put_big_endian(out, (uint32_t)size);
    td_buffer_write(out, type, 4);
    td_buffer_write(out, bytes, size);
    put_big_endian(out, (uint32_t)crc32_z(0, out->bytes + out->size - size - 4, size + 4));
}

static uint32_t sample_at(PngForm form, uint32_t x, uint32_t y, uint32_t channel) {
    return (x + PNG_SIDE * y + 100 * channel) * 2654435761u >> (32 - form.depth);
}

// The rows of the pixels from {x, y}, in steps of {x, y}.
static void put_pass(TdBuffer *out, PngForm form, const uint8_t pass[4]) {
    for (uint32_t y = pass[1]; y < PNG_SIDE; y += pass[3]) {
        uint32_t bits = 0, count = 0;
        td_buffer_u8(out, 0); // no filter
        for (uint32_t x = pass[0]; x < PNG_SIDE; x += pass[2]) {
            for (uint32_t channel = 0; channel < form.channels; channel++) {
                bits = bits << form.depth | sample_at(form, x, y, channel);
                for (count += form.depth; count >= 8; count -= 8)
                    td_buffer_u8(out, (uint8_t)(bits >> (count - 8)));
            }
        }
        if (count)
            td_buffer_u8(out, (uint8_t)(bits << (8 - count)));
    }
}

// Entry N of a palette is {N, N + 1, N + 2}, with the alpha N + 3.
static TdBuffer make_png(PngForm form, bool interlaced) {
    static const uint8_t passes[][4] = {{0, 0, 1, 1}, {0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8},
                                        {2, 0, 4, 4}, {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}};
    const uint8_t head[13] = {
        [3] = PNG_SIDE, [7] = PNG_SIDE, form.depth, form.color_type, [12] = interlaced};
    uint8_t colors[256][3], alphas[256], packed[2048];
    for (int i = 0; i < 256; i++) {
        memcpy(colors[i], (uint8_t[]){(uint8_t)i, (uint8_t)(i + 1), (uint8_t)(i + 2)}, 3);
        alphas[i] = (uint8_t)(i + 3);
    }
    TdBuffer rows = {0}, file = {0};
    for (size_t pass = interlaced; pass < (interlaced ? TD_COUNT(passes) : 1); pass++)
        put_pass(&rows, form, passes[pass]);
    uLongf size = sizeof packed;
    ck_assert_int_eq(compress(packed, &size, rows.bytes, (uLong)rows.size), Z_OK);
    td_buffer_write(&file, TD_PNG_SIGNATURE, strlen(TD_PNG_SIGNATURE));
    put_chunk(&file, "IHDR", head, sizeof head);
    if (form.color_type == PALETTE) {
        put_chunk(&file, "PLTE", colors, (size_t)3 << form.depth);
        put_chunk(&file, "tRNS", alphas, (size_t)1 << form.depth);
    }
    put_chunk(&file, "IDAT", packed, size);
    put_chunk(&file, "IEND", "", 0);
    td_buffer_free(&rows);
    return file;
}

static uint8_t expected_byte(PngForm form, uint32_t x, uint32_t y, uint32_t channel) {
    if (form.color_type == PALETTE)
        return (uint8_t)(sample_at(form, x, y, 0) + channel);
    if (channel == 3 && form.channels % 2)
        return 255;
    const uint32_t sample = sample_at(form, x, y, form.channels > 2 ? channel : channel == 3);
    return (uint8_t)(form.depth == 16 ? sample >> 8 : sample * 255 / ((1u << form.depth) - 1));
}

// All that the standard allows, of which the public samples have only some.
START_TEST(every_depth_palette_and_interlacing_gives_its_pixels) {
    const PngForm forms[] = {{1, 0, 1},  {2, 0, 1}, {4, 0, 1},  {8, 0, 1}, {16, 0, 1},
                             {1, 3, 1},  {2, 3, 1}, {4, 3, 1},  {8, 3, 1}, {8, 2, 3},
                             {16, 2, 3}, {8, 4, 2}, {16, 4, 2}, {8, 6, 4}, {16, 6, 4}};
    for (size_t i = 0; i < 2 * TD_COUNT(forms); i++) {
        TdBuffer file = make_png(forms[i / 2], i % 2);
        TdImage *image = td_image_decode(file.bytes, file.size, &error);
        assert_ok(image);
        for (uint32_t at = 0; at < PNG_SIDE * PNG_SIDE * 4; at++)
            if (image->pixels[at] !=
                expected_byte(forms[i / 2], at / 4 % PNG_SIDE, at / 4 / PNG_SIDE, at % 4))
                ck_abort_msg("form %d: byte %u is %d", (int)i, at, image->pixels[at]);
        td_image_release(image);
        td_buffer_free(&file);
    }
}
END_TEST

// The expected pixels are libjpeg's.
START_TEST(a_jpeg_gives_its_pixels_and_a_cut_one_an_error) {
    if (!test_samples())
        return;
    TdBuffer file = read_file(test_format("%s/obj/wal67ar_small.jpg", test_samples()));
    TdImage *image = td_image_decode(file.bytes, file.size, &error);
    assert_ok(image);
    ck_assert(image->width == 250 && image->height == 250);
    assert_pixel(image, 3, 5, 0x3b3320ff);
    assert_pixel(image, 125, 83, 0x645c47ff);
    assert_pixel(image, 249, 249, 0x393021ff);
    assert_fails(td_image_decode(file.bytes, file.size / 2, &error), "damaged");
    assert_fails(td_image_decode(file.bytes, 20, &error), "JPEG file is damaged");
    td_image_release(image);
    td_buffer_free(&file);
}
END_TEST

static TdBuffer noisy_png(void) {
    uint32_t colors[7 * 5];
    for (uint32_t i = 0; i < TD_COUNT(colors); i++)
        colors[i] = (i + 1) * 2654435761u;
    TdImage *image = test_image(7, 5, colors);
    assert_ok(td_image_write_png(image, "noise.png", &error));
    TdImage *read = decode_file("noise.png");
    assert_ok(read);
    ck_assert(read->width == 7 && read->height == 5);
    ck_assert_mem_eq(read->pixels, image->pixels, sizeof colors);
    td_image_release(read);
    td_image_release(image);
    return read_file("noise.png");
}

START_TEST(any_cut_or_changed_byte_of_a_png_is_noticed) {
    TdBuffer file = noisy_png();
    for (size_t i = 0; i < file.size; i++) {
        ck_assert_msg(!td_image_decode(file.bytes, i, &error), "cut at %zu", i);
        file.bytes[i] ^= 0x10;
        ck_assert_msg(!td_image_decode(file.bytes, file.size, &error), "changed at %zu", i);
        file.bytes[i] ^= 0x10;
    }
    assert_fails(td_image_decode(file.bytes, 60, &error), "cut short");
    td_buffer_free(&file);
}
END_TEST

START_TEST(other_files_and_huge_images_are_refused_by_name) {
    assert_fails(td_image_decode((const uint8_t *)"", 0, &error), "the file is empty");
    assert_fails(td_image_decode((const uint8_t *)"GIF89a", 6, &error), "neither PNG nor JPEG");
    static const uint8_t jpeg[] = {0xff, 0xd8, 0xff, 0xc0, 0, 11,   8, 0x27,
                                   0x10, 0x27, 0x10, 1,    1, 0x11, 0};
    assert_fails(td_image_decode(jpeg, sizeof jpeg, &error), "cannot be 10000x10000");

    static const uint8_t long_table[64] = {0xff, 0xd8, 0xff, 0xc4, 0, 40, 0, 200, 200};
    assert_fails(td_image_decode(long_table, sizeof long_table, &error), "a table is too long");

    TdImage wide = {TD_IMAGE_MOST_SIDE + 1, 1};
    wide.pixels = td_arena_alloc(test_arena(), (size_t)wide.width * 4);
    assert_ok(td_image_write_png(&wide, "wide.png", &error));
    assert_fails(decode_file("wide.png"), "cannot be 16385x1");
}
END_TEST

TEST_MAIN(every_kind_of_png_gives_the_expected_pixels,
          every_depth_palette_and_interlacing_gives_its_pixels,
          a_jpeg_gives_its_pixels_and_a_cut_one_an_error,
          any_cut_or_changed_byte_of_a_png_is_noticed,
          other_files_and_huge_images_are_refused_by_name)
