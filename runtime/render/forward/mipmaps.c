#include "runtime/render/forward/mipmaps.h"

#include "runtime/render/material.h"

#include <string.h>

enum {
    HALF_ALPHA = 128 // glTF's usual cutoff
};

void td_srgb_tables_fill(TdSrgbTables *tables) {
    for (uint32_t byte = 0; byte <= UINT8_MAX; byte++)
        tables->light[byte] = (uint16_t)lroundf(td_linear_from_srgb((float)byte / 255) * 65535);
    for (uint32_t step = 0, byte = 0; step < TD_COUNT(tables->bytes); step++) {
        while (byte < UINT8_MAX &&
               2 * (step * 8 + 4) > tables->light[byte] + tables->light[byte + 1] + 0u)
            byte++;
        tables->bytes[step] = (uint8_t)byte;
    }
}

// Averages the pixels of `area`, which is two or three wide and high unless the image is less.
static void average(const TdImage *from, TdRect area, TdTexels texels, const TdSrgbTables *tables,
                    uint8_t *to) {
    uint32_t sums[4] = {0}, weights = 0, count = 0;
    for (size_t y = (size_t)area.y; y < (size_t)area.y + (size_t)area.height; y++) {
        const uint8_t *pixel = from->pixels + (y * from->width + (size_t)area.x) * 4;
        for (int x = 0; x < area.width; x++, pixel += 4) {
            uint32_t weight = texels >= TD_TEXELS_CUTOUT ? pixel[3] + 1u : 1;
            for (int i = 0; i < 3; i++)
                sums[i] += weight * (texels == TD_TEXELS_DATA ? pixel[i] : tables->light[pixel[i]]);
            sums[3] += pixel[3];
            weights += weight;
            count++;
        }
    }
    for (int i = 0; i < 3 && weights; i++) {
        uint32_t mean = (sums[i] + weights / 2) / weights;
        to[i] = texels == TD_TEXELS_DATA ? (uint8_t)mean : tables->bytes[mean / 8];
    }
    to[3] = (uint8_t)(count ? (sums[3] + count / 2) / count : 0);
}

static TdImage *halved(const TdImage *from, TdTexels texels, const TdSrgbTables *tables,
                       TdError *error) {
    TdImage *to = td_image_create(from->width > 1 ? from->width / 2 : 1,
                                  from->height > 1 ? from->height / 2 : 1, error);
    for (uint32_t y = 0; to && y < to->height; y++) {
        uint32_t top = y * from->height / to->height, bottom = (y + 1) * from->height / to->height;
        for (uint32_t x = 0, left = 0; x < to->width; x++) {
            uint32_t right = (x + 1) * from->width / to->width;
            average(from, (TdRect){(int)left, (int)top, (int)(right - left), (int)(bottom - top)},
                    texels, tables, to->pixels + ((size_t)y * to->width + x) * 4);
            left = right;
        }
    }
    return to;
}

// Gives the share of the pixels whose alpha is at least each value.
static void measure_cover(const TdImage *image, float shares[256]) {
    size_t count = (size_t)image->width * image->height, counts[256] = {0}, sum = 0;
    for (size_t i = 0; i < count; i++)
        counts[image->pixels[4 * i + 3]]++;
    for (int alpha = UINT8_MAX; alpha >= 0; alpha--) {
        sum += counts[alpha];
        shares[alpha] = (float)sum / (float)count;
    }
}

// Averaging thins leaves and wires until all of them is under the cutoff. So alpha is raised until
// the share that passes is nearest to `cover`.
static void copy_covering(uint8_t *to, const TdImage *image, float cover) {
    float shares[256];
    measure_cover(image, shares);
    uint32_t edge = HALF_ALPHA;
    for (uint32_t alpha = edge - 1; alpha > 0; alpha--)
        if (fabsf(shares[alpha] - cover) < fabsf(shares[edge] - cover))
            edge = alpha;
    for (size_t i = 0; i < (size_t)image->width * image->height * 4; i += 4) {
        uint8_t pixel[4];
        memcpy(pixel, image->pixels + i, sizeof pixel);
        uint32_t alpha = pixel[3] * (uint32_t)HALF_ALPHA / edge;
        pixel[3] = (uint8_t)(alpha < UINT8_MAX ? alpha : UINT8_MAX);
        memcpy(to + i, pixel, sizeof pixel);
    }
}

const TdGpuTexture *td_mipmapped_texture(TdGpu *gpu, const TdImage *image, TdTexels texels,
                                         uint32_t most_levels, TdError *error) {
    TdGpuTexture def = {texels == TD_TEXELS_DATA ? TD_GPU_RGBA8 : TD_GPU_RGBA8_SRGB, image->width,
                        image->height, 1};
    while (def.levels < most_levels && (image->width | image->height) >> def.levels)
        def.levels++;
    const TdGpuTexture *texture = gpu->backend->create_texture(gpu, &def, error);
    TdSrgbTables tables;
    td_srgb_tables_fill(&tables);
    float shares[256] = {0};
    if (texels == TD_TEXELS_MASK)
        measure_cover(image, shares);
    const TdImage *smaller = NULL;
    for (uint32_t level = 0; texture && level < def.levels; level++) {
        if (level) {
            image = halved(image, texels, &tables, error);
            td_image_release(smaller);
            smaller = image;
        }
        void *to =
            image ? gpu->backend->write_texture(gpu, texture, level, (TdRect){0}, error) : NULL;
        if (to && level && texels == TD_TEXELS_MASK) {
            copy_covering(to, image, shares[HALF_ALPHA]);
        } else if (to) {
            memcpy(to, image->pixels, (size_t)image->width * image->height * 4);
        } else {
            gpu->backend->destroy_texture(gpu, texture);
            texture = NULL;
        }
    }
    td_image_release(smaller);
    return texture;
}
