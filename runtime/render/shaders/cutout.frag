#version 450
// The shadow of a masked material.

#define TEXTURED
#include "surface.glsl"
#define VARYING in
#include "mesh_varyings.glsl"

layout(binding = 0) uniform sampler2D color_map;

void main() {
    if (texture(color_map, color_uv).a * color.a < alpha_cutoff)
        discard;
}
