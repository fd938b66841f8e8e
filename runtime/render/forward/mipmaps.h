// Textures with their chains of ever smaller copies.
#pragma once

#include "runtime/ports/gpu.h"
#include "runtime/render/image.h"

typedef enum TdTexels {
    TD_TEXELS_DATA,   // averaged as they are
    TD_TEXELS_COLOR,  // sRGB, averaged as light
    TD_TEXELS_CUTOUT, // the same, but what is transparent lends no colour
    TD_TEXELS_MASK,   // as a cutout, and about as much of each copy is over half opaque
} TdTexels;

// With at most `most_levels`.
const TdGpuTexture *td_mipmapped_texture(TdGpu *gpu, const TdImage *image, TdTexels texels,
                                         uint32_t most_levels, TdError *error);

// sRGB bytes to light from 0 to 65535, and back from that in steps of 8.
typedef struct TdSrgbTables {
    uint16_t light[256];
    uint8_t bytes[8192];
} TdSrgbTables;

void td_srgb_tables_fill(TdSrgbTables *tables);
