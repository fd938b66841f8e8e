#version 450
// Both atlases are premultiplied by coverage. Built as BLENDED for a backdrop.

#include "frame.glsl"
#define VARYING in
#include "impostor_varyings.glsl"

layout(binding = 0) uniform sampler2D colors;
layout(binding = 1) uniform sampler2D details; // the normal's X and Y, and each tint's share

layout(location = 0) out vec4 pixel;

void main() {
    vec4 base = texture(colors, uv_clearness.xy), detail = texture(details, uv_clearness.xy);
#ifdef BLENDED
    float alpha = base.a, premultiplier = alpha;
#else
    float alpha = uses_coverage > 0.0 ? covered(base.a) : step(0.45, base.a), premultiplier = 1.0;
#endif
    if (alpha < 0.02)
        discard;
    detail /= base.a;
    vec3 normal = vec3(detail.xy * 2.0 - 1.0, 0.0);
    normal.z = sqrt(max(1.0 - dot(normal.xy, normal.xy), 0.0));
    vec3 light = other_light + sun_colors[0].rgb * max(dot(normal, sun), 0.0);
    // The constant stands for the little that a rough surface reflects.
    light *= base.rgb / base.a * (1.0 + first_tint * detail.z + second_tint * detail.w) + 0.02;
    pixel = vec4(srgb_of(tone_mapped(mix(fog.rgb, light, uv_clearness.z))) * premultiplier, alpha);
}
