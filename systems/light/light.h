// The light system: lights, the sky, and the settings of 3D drawing. It has no state but its rows,
// and does nothing in a tick.
#pragma once

#include "runtime/game/registry.h"
#include "runtime/render/lighting.h"

// A row of the "light" column.
typedef struct TdLightComponent {
    TdLightType type;
    TdColor color;
    float intensity, range;
    float inner_angle, outer_angle; // degrees
    bool shadows;
} TdLightComponent;

// A row of the "sky" column.
typedef struct TdSkyComponent {
    TdColor zenith, horizon, ground, fog_color;
    float ambient, sun_size, clouds, fog, exposure;
    TdToneMapping tone_mapping;
    bool visible;
} TdSkyComponent;

// outline.c
struct TdOutliner;
void td_light_outline(const TdGameContext *context, const void *row,
                      const struct TdOutliner *outliner);

// The extension "graphics" is a TdQuality.
bool td_light_register(TdRegistry *registry, TdError *error);
