// The textures of images, made when first drawn. Private to the renderer, and on its thread.
//
// Small images share pages, so that quads with different images can still be one draw. Each has a
// border that repeats its edge, which makes it filter as if it were alone. A large image has a page
// to itself. Whole pages are evicted; their images come back when they are next drawn.
//
// What is drawn small gets a reduced copy of its image, kept like any other. Unlike mipmaps, that
// suits shared pages, and takes no memory or time where it is not used.
#pragma once

#include "runtime/base/map.h"
#include "runtime/render/quads.h"

typedef struct TdTextureCache {
    TdGpu *gpu;
    size_t budget, bytes;
    uint64_t frame;
    TD_ARRAY_OF(struct TdPage *) pages;
    TdMap places; // by image and level; each holds one count of its image
} TdTextureCache;

// Where an image is. Valid until the frame ends. On a page, places are measured in fractions of a
// texel, which `(texels << shift) + x` gives for a quad's own texels whatever the level.
typedef struct TdPlace {
    const TdGpuTexture *texture;
    uint32_t fractions; // in a texel of the page
    uint16_t x, y;
    uint32_t shift;
    float opaque_share; // of its texels
} TdPlace;

bool td_texture_cache_find(TdTextureCache *cache, const TdImage *image, uint32_t level,
                           TdPlace *place, TdError *error);

// The counts of an image that the cache does not hold. With none, nobody could draw it again.
size_t td_texture_cache_others(const TdTextureCache *cache, const TdImage *image);

// Drops the images that nobody else holds, and then the stalest pages while over the budget.
void td_texture_cache_end_frame(TdTextureCache *cache);
void td_texture_cache_free(TdTextureCache *cache);
