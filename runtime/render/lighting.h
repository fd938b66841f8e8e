// Lights, surroundings and quality of a 3D picture, as plain data. Colours here are linear.
#pragma once

#include "runtime/base/maths.h"

enum {
    TD_MOST_DIRECTIONAL_LIGHTS = 4, // in one shot; the brightest are kept
    TD_MOST_LOCAL_LIGHTS = 256,     // point and spot lights that reach into one shot; the nearest
    TD_MOST_CASCADES = 4,
};

typedef enum TdLightType {
    TD_LIGHT_DIRECTIONAL,
    TD_LIGHT_POINT,
    TD_LIGHT_SPOT,
} TdLightType;

typedef struct TdLight {
    TdLightType type;
    TdVec3 position;
    TdVec3 direction; // in which it shines; any length
    // What a matt white surface that faces it shows: anywhere, or for a point or spot at 1 unit.
    TdVec3 color;
    float range;                    // where it ends; 0 for where it is too dim to see
    float inner_angle, outer_angle; // radians from a spot's axis: full within, none beyond
    bool casts_shadows;             // heeded for the brightest directional light
} TdLight;

typedef enum TdToneMapping {
    TD_TONE_NEUTRAL, // Khronos PBR Neutral: keeps colours, and rolls off only highlights
    TD_TONE_FILMIC,  // more contrast
    TD_TONE_NONE,    // clips
} TdToneMapping;

// The sky lights every surface, whether or not it is shown.
typedef struct TdEnvironment {
    bool shows_sky; // in place of the camera's background
    TdVec3 zenith, horizon, ground;
    float ambient;  // scales the sky's light
    float sun_size; // radians across the disc of the brightest directional light; 0 for none
    float clouds;   // the share of the sky that they cover
    TdVec3 fog_color;
    float fog_density; // what is d units away keeps exp(-d * density) of its own colour
    float exposure;    // scales all light
    TdToneMapping tone_mapping;
} TdEnvironment;

// An even grey light from above, with no sky shown and no fog.
TD_API TdEnvironment td_environment_default(void);

typedef struct TdQuality {
    uint32_t samples;         // for each pixel: 1 or 4
    bool anisotropy;          // keeps textures sharp at a slant
    uint32_t shadow_cascades; // 0 for no shadows
    uint32_t shadow_size;     // texels along the side of each cascade
    float shadow_distance;    // from the camera, at which shadows have faded out
    float detail_error;       // pixels by which a level of detail may stray; 0 for full detail
    float impostor_size;      // pixels of height below which a crowd's member is a quad
    bool frustum_culling, occlusion_culling;
} TdQuality;

TD_API TdQuality td_quality_default(void);
