// Quads: the textured parallelograms that sprites, tiles, letters and particles are made of.
// A TdQuads collects them on one thread; a draw list puts those of all threads in order.
#pragma once

#include "runtime/base/array.h"
#include "runtime/base/maths.h"
#include "runtime/ports/gpu.h"
#include "runtime/render/image.h"

#include <string.h>

// As the shader reads it.
typedef struct TdQuad {
    TdVec3 center;
    uint32_t color;   // from td_quad_color
    TdVec3 right, up; // from the centre to the middles of two edges; negate one to flip
    // The left, top, right and bottom edges of what it shows, in texels. No image is 0, 0, 1, 1.
    uint16_t texels[4];
} TdQuad;

enum {
    TD_PAINT_MOST_LEVEL = 6,
    TD_FALLBACK_SIDE = 16, // texels along each side of the picture that TD_PAINT_MISSING shows
};

typedef enum TdPaintFlags {
    TD_PAINT_NEAREST = 1, // no blending between texels
    TD_PAINT_PART = 2,    // of a sheet, whose neighbouring texels must not bleed in
    TD_PAINT_MISSING = 4, // the chequered picture that stands for an image that did not load
    TD_PAINT_TINTED = 8,  // set by td_quads_add
} TdPaintFlags;

// What covers a quad. With no image or target it is plain colour.
typedef struct TdPaint {
    const TdImage *image;       // must live until the list is finished, which then holds it
    const TdGpuTexture *target; // another view's; must live until the list is drawn
    uint32_t flags;             // TdPaintFlags
    uint32_t level; // from td_quad_level: the image is sampled with its sides halved this often
} TdPaint;

// Neighbouring quads that are drawn alike. The members of this and the next are the engine's own.
typedef struct TdQuadRun {
    uint64_t order;
    TdPaint paint;
    uint32_t first, count;
} TdQuadRun;

typedef struct TdQuads {
    TD_ARRAY_OF(TdQuad) quads;
    TD_ARRAY_OF(TdQuadRun) runs;
    bool failed; // memory ran out
} TdQuads;

// Adds the quads of items `first` up to `end`. May run on several threads at once.
typedef void TdQuadSource(const void *user, size_t first, size_t end, TdQuads *quads);

#define TD_QUAD_WHITE 0xffffffffu

static inline float td_clamp_unit(float value) {
    value = value > 0 ? value : 0;
    return value < 1 ? value : 1;
}

// Bytes of red, green, blue and alpha, premultiplied.
static inline uint32_t td_quad_color(TdColor color) {
    float alpha = td_clamp_unit(color.a) * 255;
    return (uint32_t)(td_clamp_unit(color.r) * alpha + 0.5f) |
           (uint32_t)(td_clamp_unit(color.g) * alpha + 0.5f) << 8 |
           (uint32_t)(td_clamp_unit(color.b) * alpha + 0.5f) << 16 | (uint32_t)(alpha + 0.5f) << 24;
}

// Quads are drawn from the lowest order up, and ties as they were added. This order goes by layer,
// and within one by `nearness`: any measure that grows toward the viewer.
static inline uint64_t td_quad_order(int32_t layer, float nearness) {
    uint32_t bits;
    nearness += 0.0f; // so that both zeros tie
    memcpy(&bits, &nearness, sizeof bits);
    bits = bits >> 31 ? ~bits : bits | 0x80000000u;
    return (uint64_t)((uint32_t)layer ^ 0x80000000u) << 32 | bits;
}

// The level at which a quad has under 2.5 texels to a pixel: many more would sparkle, and fewer
// would soften art that is made at twice its size. A pixel is `pixel_size` world units wide.
static inline uint32_t td_quad_level(const TdQuad *quad, float pixel_size) {
    float across = (float)(quad->texels[2] - quad->texels[0]) * pixel_size / 5;
    float down = (float)(quad->texels[3] - quad->texels[1]) * pixel_size / 5;
    uint32_t level = 0;
    while (across * across >= td_vec3_dot(quad->right, quad->right) &&
           down * down >= td_vec3_dot(quad->up, quad->up) && level < TD_PAINT_MOST_LEVEL) {
        across /= 2;
        down /= 2;
        level++;
    }
    return level;
}

// For td_quads_add alone: makes room for a quad and a run.
TD_API bool td_quads_grow(TdQuads *quads);

static inline void td_quads_add(TdQuads *to, const TdPaint *paint, uint64_t order,
                                const TdQuad *quad) {
    if ((to->quads.count == to->quads.capacity || to->runs.count == to->runs.capacity) &&
        !td_quads_grow(to))
        return;
    TdQuadRun *run = &to->runs.items[to->runs.count ? to->runs.count - 1 : 0];
    if (!to->runs.count || run->order != order || run->paint.image != paint->image ||
        run->paint.target != paint->target || run->paint.level != paint->level ||
        (run->paint.flags ^ paint->flags) & ~(uint32_t)TD_PAINT_TINTED) {
        run = &to->runs.items[to->runs.count++];
        *run = (TdQuadRun){order, *paint, to->quads.count, 0};
    }
    run->count++;
    run->paint.flags |= quad->color == TD_QUAD_WHITE ? 0 : TD_PAINT_TINTED;
    to->quads.items[to->quads.count++] = *quad;
}
