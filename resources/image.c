#include "resources/image.h"

#include <limits.h>
#include <stb/stb_image.h>
#include <zlib.h>

#define JPEG_SIGNATURE "\xff\xd8\xff"
#define SAVE_AGAIN "; export it again from an image editor"

static uint32_t big_endian(const uint8_t *bytes) {
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

// stb_image skips the checksums, and would turn a damaged file into wrong pixels without a word.
static bool check_png(TdReader reader, TdError *error) {
    td_reader_take(&reader, strlen(TD_PNG_SIGNATURE));
    for (;;) {
        const uint8_t *head = td_reader_take(&reader, 8);
        size_t size = head ? big_endian(head) : 0;
        if (!head || !td_reader_take(&reader, size + 4))
            return td_fail(error, "the PNG file is cut short" SAVE_AGAIN);
        const uint8_t *type = head + 4;
        bool critical = !(type[0] & 0x20);
        if (critical && crc32_z(0, type, size + 4) != big_endian(type + 4 + size))
            return td_fail(error, "the PNG file is damaged (a checksum is wrong)" SAVE_AGAIN);
        if (memcmp(type, "IHDR", 4) == 0 && size >= 8 &&
            !td_image_check_size(big_endian(type + 4), big_endian(type + 8), error))
            return false;
        if (memcmp(type, "IEND", 4) == 0)
            return true;
    }
}

// A JPEG marker's segment of Huffman tables, with what follows it in the file.
static bool tables_fit(TdReader reader, size_t size) {
    for (size_t used = 0; used < size;) {
        uint8_t head[17]; // which table, then how many codes have each length
        td_reader_read(&reader, head, sizeof head);
        size_t codes = 0;
        for (size_t i = 1; i < sizeof head; i++)
            codes += head[i];
        if (codes > 256)
            return false;
        td_reader_take(&reader, codes);
        used += sizeof head + codes;
    }
    return true;
}

// Before version 2.28, stb_image writes past its tables when a file declares too many codes.
static bool jpeg_tables_fit(TdReader reader) {
    enum {
        MARK = 0xff,
        HUFFMAN_TABLES = 0xc4,
        FIRST_RESTART = 0xd0,
        START_OF_IMAGE = 0xd8,
        END_OF_IMAGE = 0xd9
    };
    while (reader.left) {
        if (td_reader_u8(&reader) != MARK)
            continue;
        uint8_t marker = MARK;
        while (marker == MARK)
            marker = td_reader_u8(&reader);
        if (marker == END_OF_IMAGE)
            break;
        if (!marker || (marker >= FIRST_RESTART && marker <= START_OF_IMAGE))
            continue;
        size_t size = (size_t)td_reader_u8(&reader) << 8;
        size += td_reader_u8(&reader);
        size = size < 2 ? 0 : size - 2;
        if (marker == HUFFMAN_TABLES && !tables_fit(reader, size))
            return false;
        td_reader_take(&reader, size);
    }
    return true;
}

static bool starts_with(const uint8_t *bytes, size_t size, const char *signature) {
    return size >= strlen(signature) && memcmp(bytes, signature, strlen(signature)) == 0;
}

static bool fail_decoding(TdError *error) {
    const char *reason = stbi_failure_reason();
    if (reason && !strcmp(reason, "Out of memory"))
        return td_fail_memory(error);
    return td_fail(error, "the image is damaged or of a kind that is not supported (%s)" SAVE_AGAIN,
                   reason && *reason ? reason : "no cause given");
}

// Refuses what it can before any memory is spent on pixels.
static bool check_file(const uint8_t *bytes, size_t size, TdError *error) {
    if (size > INT_MAX)
        return td_fail(error, "an image's file can hold at most %d bytes", INT_MAX);
    if (starts_with(bytes, size, TD_PNG_SIGNATURE))
        return check_png((TdReader){bytes, size}, error);
    if (!starts_with(bytes, size, JPEG_SIGNATURE))
        return td_fail(error, "%s; save the image as a PNG or a JPEG",
                       size ? "the file is neither PNG nor JPEG, whatever its name says"
                            : "the file is empty");
    if (!jpeg_tables_fit((TdReader){bytes, size}))
        return td_fail(error, "the JPEG file is damaged (a table is too long)" SAVE_AGAIN);
    int width, height;
    if (!stbi_info_from_memory(bytes, (int)size, &width, &height, NULL))
        return td_fail(error, "the JPEG file is damaged, or is not 8-bit baseline or "
                              "progressive" SAVE_AGAIN);
    return td_image_check_size((uint32_t)width, (uint32_t)height, error);
}

TdImage *td_image_decode(const uint8_t *bytes, size_t size, TdError *error) {
    if (!check_file(bytes, size, error))
        return NULL;
    int width, height, channels;
    uint8_t *pixels = stbi_load_from_memory(bytes, (int)size, &width, &height, &channels, 4);
    if (!pixels) {
        fail_decoding(error);
        return NULL;
    }
    TdImage *image = td_image_create((uint32_t)width, (uint32_t)height, error);
    if (image)
        memcpy(image->pixels, pixels, (size_t)width * (size_t)height * 4);
    stbi_image_free(pixels);
    return image;
}

static bool load_image(TdAssetLoad *load, TdError *error) {
    TdImage *image = td_image_decode(load->bytes, load->size, error);
    load->data = image;
    load->data_size = image ? (size_t)image->width * image->height * 4 : 0;
    return image != NULL;
}

static void unload_image(void *data) {
    td_image_release(data);
}

static void describe_image(const void *data, TdArena *arena, TdValue *object) {
    const TdImage *image = data;
    uLong checksum = crc32_z(0, image->pixels, (size_t)image->width * image->height * 4);
    td_value_set(arena, object, "width", td_integer(image->width));
    td_value_set(arena, object, "height", td_integer(image->height));
    td_value_set(arena, object, "rgba8_crc32", td_integer((int64_t)checksum));
}

const TdAssetTypeDecl td_image_asset_type = {
    .name = TD_ASSET_IMAGE,
    .doc = "A picture: PNG or JPEG.",
    .extensions = TD_NAMES(".png", ".jpg", ".jpeg"),
    .has_fallback = true,
    .load = load_image,
    .unload = unload_image,
    .describe = describe_image,
};
