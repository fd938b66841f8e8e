// What the forward renderer's shaders read, laid out as they do.
#pragma once

#include "runtime/render/forward/impostors.h"
#include "runtime/render/scenery/scenery.h"

enum {
    TD_LAMP_CELLS = 32 // along each of the picture's width, height and depth
};

typedef struct TdVec4 {
    TdVec3 xyz;
    float w;
} TdVec4;

// shaders/frame.glsl
typedef struct TdFrameUniforms {
    float clip_from_world[4][4];
    TdVec4 eye, depth_plane, sky_right, sky_up;
    TdVec4 sun_directions[TD_MOST_DIRECTIONAL_LIGHTS], sun_colors[TD_MOST_DIRECTIONAL_LIGHTS];
    TdVec4 zenith, horizon, ground, irradiance[3], fog;
    TdVec4 shadow_axes[3];
    float cascade_ends[TD_MOST_CASCADES];
    TdVec4 cascade_scales[TD_MOST_CASCADES], cascade_offsets[TD_MOST_CASCADES];
    float shadow_size[4], lamp_grid[4];
    float shadow_fade_scale, shadow_fade_offset, sun_size, clouds;
    float ambient, tone_mapping, uses_coverage, exposure;
    uint32_t sun_count, lamp_words, cascade_count, unused;
    uint32_t shadow_tiles[TD_SHADOW_TILES][TD_MOST_CASCADES];
} TdFrameUniforms;

// shaders/surface.glsl
typedef struct TdSurfaceUniforms {
    TdVec2 map_axes[TD_MAP_COUNT][2];
    TdVec4 map_offsets[TD_MAP_COUNT];
    float normal_scale, occlusion_strength, alpha_cutoff, unlit;
    float facing, least_alpha, unused[2];
    uint32_t vertex_count, target_count, first_joint, joint_count;

    TdVec4 crowd_matrix[4], crowd_eye, motions[TD_CROWD_GROUPS][2];
    float part_color[4], part_emissive[4];
    float part_metallic, part_roughness, tint_shares[TD_CROWD_TINTS];
    TdImpostorSize impostor_size;
    float frames_pictured, atlas_height, unused_too[2];
} TdSurfaceUniforms;

// shaders/lights.glsl
typedef struct TdLampData {
    TdVec4 place; // w is the inverse of its range, squared
    TdVec4 color;
    TdVec4 cone; // `dot(xyz, toward it) + w` goes from 0 to 1 across a spot's edge
} TdLampData;

// All but the lamps' grid.
TdFrameUniforms td_frame_uniforms(const TdScenery *scenery);

TdSurfaceUniforms td_surface_uniforms(const TdMesh *mesh, const TdMaterial *material,
                                      bool mirrored);
void td_surface_uniforms_add_part(TdSurfaceUniforms *uniforms, const TdFigurePart *part);
void td_surface_uniforms_add_crowd(TdSurfaceUniforms *uniforms, const TdCrowdInstance *instance,
                                   const TdSight *sight);

// Writes a TdLampData for each lamp. Then, for each column, row and slice of the grid,
// `frame->lamp_words` words with a bit for each lamp that reaches into it.
void td_lamps_write(const TdScenery *scenery, TdFrameUniforms *frame, TdLampData *lamps,
                    uint32_t *masks);
