#version 450
// The sky: a gradient, the sun and a flat layer of cloud.

#include "frame.glsl"

layout(binding = 0) uniform sampler2D noise;

layout(location = 0) in vec2 clip;
layout(location = 0) out vec4 pixel;

const float FOG_HEIGHT = 20.0; // of the layer that the sky is seen through

void main() {
    vec3 ray = normalize(depth_plane.xyz + sky_right.xyz * clip.x + sky_up.xyz * clip.y);
    vec3 light = sky_radiance(ray.y, 12.0);
    float above = clamp(ray.y * 60.0 + 0.5, 0.0, 1.0);

    float away = length(ray - sun_directions[0].xyz);
    vec3 sun = sun_size > 0.0 ? sun_colors[0].rgb * above : vec3(0.0);
    float halo = 0.45 * exp2(-away * 14.0) + 0.12 * exp2(-away * 3.0);
    float disc = clamp((0.5 * sun_size - away) / (0.1 * sun_size + 1.0e-4), 0.0, 1.0);
    light += sun * (halo + 12.0 * disc);

    if (clouds > 0.0) {
        vec2 at = ray.xz / (max(ray.y, 0.0) + 0.18) * 0.11;
        float fine = 0.16 * textureLod(noise, at * 4.3, 0.0).r - 0.08 + clouds - 1.0;
        float density = textureLod(noise, at, 0.0).r + fine;
        float sunward = textureLod(noise, at + sun_directions[0].xz * 0.012, 0.0).r + fine;
        float lit = clamp(0.85 + (density - sunward) * 2.0 - density * 0.7, 0.25, 1.0);
        vec3 cloud = horizon.rgb * 0.62 + sun_colors[0].rgb * (0.3 * lit + halo * 0.5);
        light = mix(light, cloud, smoothstep(0.0, 0.3, density) * smoothstep(0.0, 0.16, ray.y));
    }
    light = mix(fog.rgb, light, exp2(-FOG_HEIGHT * fog.w / max(ray.y, 1.0e-3)));

    // Half a step of noise hides the bands of so smooth a gradient.
    float dither = fract(dot(floor(gl_FragCoord.xy), vec2(0.75, 0.375)) + 0.0625) - 0.5;
    pixel = vec4(srgb_of(tone_mapped(light)) + dither / 255.0, 1.0);
}
