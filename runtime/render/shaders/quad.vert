#version 450
// Four vertices for each TdQuad, which they fetch themselves: cards run instances that small at a
// fraction of their speed. Built as PLAIN, TINTED, CONFINED or MASK: see TdShading.

layout(binding = 12) uniform Camera {
    mat4 clip_from_world;
};
layout(binding = 13) uniform Batch { // BatchUniforms in quad_painter.c
    vec2 uv_from_place;              // places are in fractions of a texel: see TdPlace
    float half_texel;
    uint first_part, quads_in_instance, quad_count;
};
layout(binding = 8) readonly buffer Quads {
    uvec4 parts[]; // three for each
};

// llvmpipe draws rectangles much faster than triangles, but only if no output is flat and the
// texture coordinates are part of a wider vector.
layout(location = 0) out vec4 out_uv;
#ifndef PLAIN
layout(location = 1) out vec4 out_color;
#endif
#if defined(CONFINED) || defined(MASK)
layout(location = 2) out vec4 out_bounds;
#endif
#ifdef MASK
layout(location = 3) out float out_past_far;
#endif

void main() {
    uint quad = uint(gl_InstanceIndex) * quads_in_instance + uint(gl_VertexIndex >> 2);
    uint at = first_part + 3u * min(quad, quad_count - 1u);
    uvec4 a = parts[at], b = parts[at + 1u], c = parts[at + 2u];
    vec3 right = uintBitsToFloat(b.xyz), up = uintBitsToFloat(uvec3(b.w, c.xy));
    vec4 source = vec4(uvec4(c.z & 65535u, c.z >> 16, c.w & 65535u, c.w >> 16));

    // What the last instance has too many of shrinks to a point.
    int vertex = quad < quad_count ? gl_VertexIndex & 3 : 0;
    vec2 corner = vec2(vertex & 1, vertex >> 1);
    vec3 position =
        uintBitsToFloat(a.xyz) + right * (corner.x * 2.0 - 1.0) + up * (1.0 - corner.y * 2.0);
    gl_Position = clip_from_world * vec4(position, 1.0);

    out_uv = (mix(source.xy, source.zw, corner) * uv_from_place).xyxy;
#ifndef PLAIN
    out_color = vec4((uvec4(a.w) >> uvec4(0u, 8u, 16u, 24u)) & 255u) / 255.0;
#endif
#if defined(CONFINED) || defined(MASK)
    out_bounds = (source + vec4(1.0, 1.0, -1.0, -1.0) * half_texel) * uv_from_place.xyxy;
#endif
#ifdef MASK
    // In front of all else, which leaves the far plane for the fragment shader to clip at.
    out_past_far = gl_Position.z - gl_Position.w;
    gl_Position.z *= 1.0e-6;
#endif
}
