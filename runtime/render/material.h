// How a surface looks: glTF's metallic-roughness material, as plain data. Colours here are linear.
#pragma once

#include "runtime/base/maths.h"
#include "runtime/render/image.h"

typedef enum TdMaterialSlot {
    TD_MAP_COLOR,              // sRGB, with alpha
    TD_MAP_METALLIC_ROUGHNESS, // roughness in green, metalness in blue
    TD_MAP_NORMAL,             // in tangent space, green toward the image's top
    TD_MAP_OCCLUSION,          // in red
    TD_MAP_EMISSIVE,           // sRGB
    TD_MAP_COUNT,
} TdMaterialSlot;

typedef enum TdWrap {
    TD_WRAP_REPEAT,
    TD_WRAP_CLAMP,
    TD_WRAP_MIRROR,
} TdWrap;

// An image on a surface. It is sampled at `offset + across * u + down * v`, from its top left.
typedef struct TdMaterialMap {
    const TdImage *image; // NULL for none. The material does not hold a count of it.
    TdVec2 across, down, offset;
    uint8_t wrap_u, wrap_v; // TdWrap
    bool nearest;           // no blending between texels
    bool no_mipmaps;
    uint32_t uv_set; // 0 or 1
} TdMaterialMap;

typedef enum TdAlphaMode {
    TD_ALPHA_OPAQUE,
    TD_ALPHA_MASK,  // nothing where alpha is below the cutoff, and opaque elsewhere
    TD_ALPHA_BLEND, // drawn from far to near, and casts no shadow
} TdAlphaMode;

typedef struct TdMaterial {
    // Instances that differ only in these, or in the colour map's offset, are still drawn together.
    float color[4];
    float emissive[3]; // may exceed 1
    float metallic, roughness;

    float normal_scale, occlusion_strength, alpha_cutoff;
    TdAlphaMode alpha_mode;
    bool double_sided;
    bool unlit; // shows its colour as it is, like a sprite
    TdMaterialMap maps[TD_MAP_COUNT];
} TdMaterial;

// White, opaque, not metal, of roughness 0.6, and with maps that are ready for an image.
TD_API TdMaterial td_material_default(void);

// From one channel of an sRGB colour, and back.
TD_API float td_linear_from_srgb(float value);
TD_API float td_srgb_from_linear(float value);

static inline TdVec3 td_color_linear(TdColor color) {
    return (TdVec3){td_linear_from_srgb(color.r), td_linear_from_srgb(color.g),
                    td_linear_from_srgb(color.b)};
}
