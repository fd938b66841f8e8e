// What is the same for all that a camera draws: TdFrameUniforms in forward/uniforms.h. Light is
// already scaled by the exposure.
layout(binding = 12) uniform Frame {
    mat4 clip_from_world;
    vec4 eye; // a point, or with w = 0 the direction toward an orthographic camera
    vec4 depth_plane;
    vec4 sky_right, sky_up;
    vec4 sun_directions[4], sun_colors[4];
    vec4 zenith, horizon, ground;
    vec4 irradiance[3]; // a polynomial in the normal's Y
    vec4 fog; // w is its density
    vec4 shadow_axes[3]; // in w: the depth at which shadows start; tiles to a texel
    vec4 cascade_ends;
    vec4 cascade_scales[4], cascade_offsets[4]; // a scale's w is the texel's size
    vec4 shadow_size;                           // in texels, then the inverse
    vec4 lamp_grid;                             // cells to a pixel; slice by depth
    float shadow_fade_scale, shadow_fade_offset, sun_size, clouds;
    float ambient, tone_mapping, uses_coverage, exposure;
    int sun_count, lamp_words, cascade_count, frame_unused;
    uvec4 shadow_tiles[32]; // a row of each cascade: see TdVantage
};

vec3 toward_eye(vec3 position) {
    return normalize(eye.xyz - position * eye.w);
}

float depth_of(vec3 position) {
    return dot(depth_plane.xyz, position) + depth_plane.w;
}

// Keep this like sky_radiance in forward/uniforms.c. `sharpness` is that of the horizon.
vec3 sky_radiance(float y, float sharpness) {
    float low = 1.0 - max(y, 0.0);
    low *= low;
    return mix(mix(zenith.rgb, horizon.rgb, low * low), ground.rgb,
               clamp(-y * sharpness, 0.0, 1.0));
}

vec3 sky_irradiance(float y) {
    return irradiance[0].rgb + (irradiance[1].rgb + irradiance[2].rgb * y) * y;
}

// The share of its own colour that a point keeps.
float clearness(vec3 position) {
    float kept = 1.0;
    if (fog.w > 0.0) {
        float away = eye.w > 0.0 ? length(eye.xyz - position) : max(depth_of(position), 0.0);
        kept = exp2(-away * fog.w);
    }
    return kept;
}

// Rounded to whole samples here, since GPUs each round in a way of their own.
float covered(float alpha) {
    return floor(clamp(alpha, 0.0, 1.0) * 4.0 + 0.5) / 4.0;
}

// The curve of Khronos PBR Neutral.
vec3 tone_neutral(vec3 light) {
    float darkest = min(min(light.r, min(light.g, light.b)), 0.08);
    light -= darkest - 6.25 * darkest * darkest;
    float peak = max(max(light.r, light.g), max(light.b, 0.76));
    float shown = 1.0 - 0.0576 / (peak - 0.52);
    return mix(vec3(shown), light * (shown / peak), 1.0 / (0.15 * (peak - shown) + 1.0));
}

// Narkowicz's fit of the ACES curve.
vec3 tone_filmic(vec3 light) {
    light *= 0.6;
    return light * (2.51 * light + 0.03) / (light * (2.43 * light + 0.59) + 0.14);
}

vec3 srgb_of(vec3 color) {
    color = clamp(color, 0.0, 1.0);
    return min(12.92 * color, 1.055 * pow(max(color, 0.0031308), vec3(1.0 / 2.4)) - 0.055);
}

vec3 tone_mapped(vec3 light) {
    light = max(light, 0.0);
    if (tone_mapping == 0.0)
        light = tone_neutral(light);
    else if (tone_mapping == 1.0)
        light = tone_filmic(light);
    return light;
}
