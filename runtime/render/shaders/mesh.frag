#version 450
// Built as PLAIN, TEXTURED or MAPPED, each also as MASKED: see TdMeshStyle. It tone-maps and writes
// sRGB itself, so samples are averaged as they are seen and no pass over the picture follows.

#include "frame.glsl"
#include "lights.glsl"
#include "surface.glsl"
#define VARYING in
#include "mesh_varyings.glsl"

#ifndef PLAIN
layout(binding = 0) uniform sampler2D color_map;
#endif
#ifdef MAPPED
layout(binding = 1) uniform sampler2D metallic_roughness_map;
layout(binding = 2) uniform sampler2D normal_map;
layout(binding = 3) uniform sampler2D occlusion_map;
layout(binding = 4) uniform sampler2D emissive_map;
#endif

layout(location = 0) out vec4 pixel;

struct Point {
    vec3 normal, view, diffuse, reflectance;
    float roughness, alpha, facing_view;
};

// Lambert and GGX, times pi: a white matt surface that faces a light of 1 shows 1.
vec3 reflected(Point point, vec3 toward) {
    float facing_light = max(dot(point.normal, toward), 0.0);
    vec3 halfway = toward + point.view;
    halfway *= inversesqrt(max(dot(halfway, halfway), 1.0e-8));
    float peak = dot(point.normal, halfway), square = point.alpha * point.alpha;
    float spread = max(1.0 - peak * peak, 0.0) + peak * peak * square;
    float hiding = mix(4.0 * facing_light * point.facing_view,
                       2.0 * (facing_light + point.facing_view), point.alpha);
    float slant = 1.0 - max(dot(point.view, halfway), 0.0), slant_squared = slant * slant;
    vec3 fresnel = mix(point.reflectance, vec3(1.0), slant_squared * slant_squared * slant);
    return (point.diffuse + fresnel * (square / (spread * spread * hiding))) * facing_light;
}

vec3 from_sky(Point point) {
    // Karis's fit of what a rough surface reflects of an even light.
    vec4 r = point.roughness * vec4(-1.0, -0.0275, -0.572, 0.022) + vec4(1.0, 0.0425, 1.04, -0.04);
    float grazing = min(r.x * r.x, exp2(-9.28 * point.facing_view)) * r.x + r.y;
    vec3 gloss = point.reflectance * (r.z - 1.04 * grazing) + max(r.w + 1.04 * grazing, 0.0);
    float mirrored = 2.0 * point.facing_view * point.normal.y - point.view.y;
    vec3 sharp = sky_radiance(mirrored, 1.0 / (0.04 + point.roughness)) * ambient;
    vec3 blurred = sky_irradiance(mix(mirrored, point.normal.y, point.alpha));
    return point.diffuse * sky_irradiance(point.normal.y) +
           gloss * mix(sharp, blurred, min(1.5 * point.roughness, 1.0));
}

vec3 from_lights(Point point, vec3 position, vec3 smooth_normal) {
    vec3 light = vec3(0.0);
    float toward_sun = dot(smooth_normal, sun_directions[0].xyz);
    if (dot(point.normal, sun_directions[0].xyz) > 0.0) {
        light = sun_colors[0].rgb * reflected(point, sun_directions[0].xyz);
        if (cascade_count > 0 && position_shadowed.w > 0.5)
            light *= sunlit(position, smooth_normal * (1.5 - 1.0 * toward_sun * toward_sun));
    }
    for (int sun = 1; sun < sun_count; sun++)
        light += sun_colors[sun].rgb * reflected(point, sun_directions[sun].xyz);
    for (int word = 0; word < lamp_words; word++) {
        ivec3 cell = lamp_cell(gl_FragCoord.xy * lamp_grid.xy, position);
        for (uint mask = lamps_in(cell, word); mask != 0u; mask &= mask - 1u) {
            vec3 toward, arriving = lamp_light(word, mask, position, toward);
            light += arriving * reflected(point, toward);
        }
    }
    return light;
}

void main() {
    vec4 base = max(color, 0.0);
    vec3 emissive = emissive_roughness.rgb, position = position_shadowed.xyz;
    float metallic = normal_metallic.w, roughness = emissive_roughness.w, occlusion = 1.0;
    float side = gl_FrontFacing ? facing : -facing;
    vec3 smooth_normal = normalize(normal_metallic.xyz) * side, normal = smooth_normal;
#ifndef PLAIN
    vec4 texel = texture(color_map, color_uv);
    base *= vec4(texel.rgb, max(texel.a, least_alpha));
#endif
#ifdef MAPPED
    if (map_offsets[1].w > 0.0) {
        vec2 finish = texture(metallic_roughness_map, map_uv(1, uvs)).gb;
        roughness *= finish.x;
        metallic *= finish.y;
    }
    if (map_offsets[2].w > 0.0) {
        vec3 bump = texture(normal_map, map_uv(2, uvs)).rgb * 2.0 - 1.0;
        vec3 along = tangent.xyz * bump.x * side + cross(normal, tangent.xyz) * tangent.w * bump.y;
        normal = normalize(along * normal_scale + normal * max(bump.z, 0.01));
    }
    if (map_offsets[3].w > 0.0)
        occlusion = mix(1.0, texture(occlusion_map, map_uv(3, uvs)).r, occlusion_strength);
    if (map_offsets[4].w > 0.0)
        emissive *= texture(emissive_map, map_uv(4, uvs)).rgb;
#endif

#ifndef MASKED
    float alpha = min(base.a, 1.0), premultiplier = alpha;
#else
    // An edge one pixel wide, where samples can show it.
    float coverage = (base.a - alpha_cutoff) / max(fwidth(base.a), 1.0e-4) + 0.5;
    float alpha = uses_coverage > 0.0 ? covered(coverage) : step(alpha_cutoff, base.a);
    float premultiplier = 1.0;
    if (alpha == 0.0)
        discard;
#endif

    float kept = clearness(position);
    vec3 shown = fog.rgb;
    if (unlit == 0.0) {
        Point point;
        point.normal = normal;
        point.view = toward_eye(position);
        point.diffuse = base.rgb * (1.0 - metallic);
        point.reflectance = mix(vec3(0.04), base.rgb, metallic);
        point.roughness = clamp(roughness, 0.06, 1.0);
        point.alpha = point.roughness * point.roughness;
        point.facing_view = max(dot(normal, point.view), 1.0e-3);
        vec3 light = from_sky(point) * occlusion + from_lights(point, position, smooth_normal);
        shown = mix(shown, light + emissive * exposure, kept);
    }
    shown = mix(tone_mapped(shown), base.rgb, kept * unlit);
    pixel = vec4(srgb_of(shown) * premultiplier, alpha);
}
