#include "runtime/render/forward/uniforms.h"

#include <string.h>

enum {
    SKY_STEPS = 32
};

#define SHADOW_FADE 0.15f // the share of their distance over which shadows fade out
// Outdoors, light from around has also come off clouds and walls. With the sky's full colour,
// everything in shadow would be deep blue.
#define AMBIENT_SATURATION 0.45f
// An even alpha right at the cutoff is opaque, and not the middle of an edge: see mesh.frag.
#define CUTOFF_SLACK 1e-4f
#define LOG_2_E 1.442695f

// Keep this like sky_radiance in shaders/frame.glsl.
static TdVec3 sky_radiance(const TdFrameUniforms *frame, float y) {
    float low = y > 0 ? (1 - y) * (1 - y) : 1, below = y > 0 ? 0 : y > -1 / 12.0f ? -12 * y : 1;
    return td_vec3_lerp(td_vec3_lerp(frame->zenith.xyz, frame->horizon.xyz, low * low),
                        frame->ground.xyz, below);
}

// A matt surface keeps all of the sky's first Legendre term, 2/3 of the second and 1/4 of the
// third.
static void set_irradiance(TdFrameUniforms *frame) {
    TdVec3 terms[3] = {0};
    for (int i = 0; i < SKY_STEPS; i++) {
        float y = (float)(2 * i + 1) / SKY_STEPS - 1, share = frame->ambient / SKY_STEPS;
        TdVec3 radiance = sky_radiance(frame, y);
        float grey = (radiance.x + radiance.y + radiance.z) / 3;
        radiance = td_vec3_lerp((TdVec3){grey, grey, grey}, radiance, AMBIENT_SATURATION);
        terms[0] = td_vec3_add_scaled(terms[0], radiance, share);
        terms[1] = td_vec3_add_scaled(terms[1], radiance, share * 2 * y);
        terms[2] = td_vec3_add_scaled(terms[2], radiance, share * 1.25f * (1.5f * y * y - 0.5f));
    }
    frame->irradiance[0].xyz = td_vec3_add_scaled(terms[0], terms[2], -0.5f);
    frame->irradiance[1].xyz = terms[1];
    frame->irradiance[2].xyz = td_vec3_scale(terms[2], 1.5f);
}

static void set_environment(TdFrameUniforms *frame, const TdEnvironment *environment) {
    float exposure = frame->exposure = environment->exposure;
    frame->zenith.xyz = td_vec3_scale(environment->zenith, exposure);
    frame->horizon.xyz = td_vec3_scale(environment->horizon, exposure);
    frame->ground.xyz = td_vec3_scale(environment->ground, exposure);
    frame->fog = (TdVec4){td_vec3_scale(environment->fog_color, exposure),
                          environment->fog_density * LOG_2_E};
    frame->ambient = environment->ambient;
    frame->sun_size = environment->sun_size;
    frame->clouds = environment->clouds;
    frame->tone_mapping = (float)environment->tone_mapping;
    set_irradiance(frame);
}

// The cascades lie side by side in the map.
static void set_shadows(TdFrameUniforms *frame, const TdScenery *scenery) {
    const TdSight *sight = &scenery->sight;
    uint32_t count = frame->cascade_count = sight->cascade_count;
    float side = (float)scenery->quality.shadow_size, end = sight->vantages[count].end;
    frame->shadow_axes[0] = (TdVec4){sight->sun.x, sight->vantages[1].start};
    frame->shadow_axes[1].xyz = sight->sun.y;
    frame->shadow_axes[2].xyz = sight->sun.z;
    for (uint32_t i = 0; i < TD_MOST_CASCADES; i++)
        frame->cascade_ends[i] = i + 1 < count ? sight->vantages[i + 1].end : 3e38f;
    for (uint32_t i = 0; i < count; i++) {
        const TdVantage *cascade = &sight->vantages[i + 1];
        TdVec3 scale = {1 / cascade->texel, -1 / cascade->texel, 0.5f / cascade->radius};
        for (int row = 0; row < TD_SHADOW_TILES; row++)
            frame->shadow_tiles[row][i] = cascade->tiles[row];
        frame->cascade_scales[i] = (TdVec4){scale, cascade->texel};
        frame->cascade_offsets[i].xyz =
            (TdVec3){((float)i + 0.5f) * side - cascade->middle.x * scale.x,
                     side / 2 - cascade->middle.y * scale.y, 0.5f - cascade->middle.z * scale.z};
    }
    float width = side * (float)count;
    memcpy(frame->shadow_size, (float[4]){width, side, 1 / width, 1 / side}, sizeof(float[4]));
    frame->shadow_axes[1].w = TD_SHADOW_TILES / side;
    frame->shadow_fade_scale = 1 / (end * SHADOW_FADE);
    frame->shadow_fade_offset = 1 - 1 / SHADOW_FADE;
}

static TdVec4 eye_of(const TdSight *sight) {
    return sight->perspective ? (TdVec4){sight->eye, 1}
                              : (TdVec4){td_vec3_scale(sight->forward, -1)};
}

TdFrameUniforms td_frame_uniforms(const TdScenery *scenery) {
    const TdSight *sight = &scenery->sight;
    // An orthographic camera has one line of sight, but is shown a sky as wide as others see.
    float widen = sight->perspective ? 1 : 0.5f / sight->half_height;
    TdFrameUniforms frame = {
        .eye = eye_of(sight),
        .depth_plane = {sight->forward, -td_vec3_dot(sight->forward, sight->eye)},
        .sky_right = {td_vec3_scale(sight->right, sight->half_width * widen)},
        .sky_up = {td_vec3_scale(sight->up, sight->half_height * widen)},
        .sun_count = scenery->sun_count,
        .lamp_words = (scenery->lamps.count + 31) / 32};
    memcpy(frame.clip_from_world, sight->vantages[0].clip_from_world, sizeof frame.clip_from_world);
    set_environment(&frame, &scenery->environment);
    for (uint32_t i = 0; i < scenery->sun_count; i++) {
        frame.sun_directions[i].xyz = td_vec3_scale(scenery->suns[i].direction, -1);
        frame.sun_colors[i].xyz = td_vec3_scale(scenery->suns[i].color, frame.exposure);
    }
    if (sight->has_casters)
        set_shadows(&frame, scenery);
    return frame;
}

TdSurfaceUniforms td_surface_uniforms(const TdMesh *mesh, const TdMaterial *material,
                                      bool mirrored) {
    TdSurfaceUniforms uniforms = {.normal_scale = material->normal_scale,
                                  .occlusion_strength = material->occlusion_strength,
                                  .alpha_cutoff = material->alpha_cutoff - CUTOFF_SLACK,
                                  .unlit = material->unlit,
                                  .facing = mirrored ? -1 : 1,
                                  .least_alpha = material->alpha_mode == TD_ALPHA_OPAQUE,
                                  .vertex_count = mesh->target_count ? mesh->vertex_count : 0,
                                  .target_count = mesh->target_count};
    for (int slot = 0; slot < TD_MAP_COUNT; slot++) {
        const TdMaterialMap *map = &material->maps[slot];
        uniforms.map_axes[slot][0] = map->across;
        uniforms.map_axes[slot][1] = map->down;
        uniforms.map_offsets[slot] =
            (TdVec4){{map->offset.x, map->offset.y, map->uv_set != 0}, map->image != NULL};
    }
    return uniforms;
}

void td_surface_uniforms_add_part(TdSurfaceUniforms *uniforms, const TdFigurePart *part) {
    const TdMaterial *material = &part->material;
    memcpy(uniforms->part_color, material->color, sizeof material->color);
    if (material->alpha_mode == TD_ALPHA_OPAQUE)
        uniforms->part_color[3] = 1;
    memcpy(uniforms->part_emissive, material->emissive, sizeof material->emissive);
    uniforms->part_emissive[3] = 1; // it receives shadows
    uniforms->part_metallic = material->metallic;
    uniforms->part_roughness = material->roughness;
    uniforms->first_joint = part->first_joint;
    if (part->tint)
        uniforms->tint_shares[part->tint - 1] = 1;
}

// Kept within the figure's frames, whatever was asked.
static TdVec4 motion_of(const TdFigure *figure, TdCrowdMotion motion, float share) {
    uint32_t first = motion.first_frame < figure->frame_count ? motion.first_frame : 0;
    uint32_t left = figure->frame_count - first,
             count = motion.frame_count ? motion.frame_count : 1;
    float position = isfinite(motion.position) ? motion.position - floorf(motion.position) : 0;
    return (TdVec4){{(float)first, (float)(count < left ? count : left), position}, share};
}

void td_surface_uniforms_add_crowd(TdSurfaceUniforms *uniforms, const TdCrowdInstance *instance,
                                   const TdSight *sight) {
    const TdMatrix *m = &instance->matrix;
    uniforms->joint_count = instance->figure->joint_count;
    uniforms->crowd_matrix[0].xyz = m->x;
    uniforms->crowd_matrix[1].xyz = m->y;
    uniforms->crowd_matrix[2].xyz = m->z;
    uniforms->crowd_matrix[3].xyz = m->origin;
    TdVec4 eye = eye_of(sight);
    TdVec3 away = td_vec3_add_scaled(eye.xyz, m->origin, -eye.w);
    uniforms->crowd_eye = (TdVec4){{td_vec3_dot(away, m->x) / td_vec3_dot(m->x, m->x),
                                    td_vec3_dot(away, m->y) / td_vec3_dot(m->y, m->y),
                                    td_vec3_dot(away, m->z) / td_vec3_dot(m->z, m->z)},
                                   eye.w};
    for (int group = 0; group < TD_CROWD_GROUPS; group++) {
        const TdCrowdPlay *play = &instance->plays[group];
        uniforms->motions[group][0] = motion_of(instance->figure, play->motion, play->share);
        uniforms->motions[group][1] = motion_of(instance->figure, play->other, 0);
    }
}
