#version 450
// Puts a finished 3D picture in its place. Built as SAMPLED it averages four samples on the way,
// which spares the pass of a resolve.

#ifdef SAMPLED
layout(binding = 0) uniform sampler2DMS picture;
#else
layout(binding = 0) uniform sampler2D picture;
#endif
layout(binding = 13) uniform Copy {
    vec4 least; // raises the alpha of an opaque picture, which coverage has lowered
    vec4 size;
};

layout(location = 0) in vec2 clip;
layout(location = 0) out vec4 pixel;

void main() {
    ivec2 at = ivec2((clip * vec2(0.5, -0.5) + 0.5) * size.xy);
    vec4 color = texelFetch(picture, at, 0);
#ifdef SAMPLED
    color += texelFetch(picture, at, 1) + texelFetch(picture, at, 2) + texelFetch(picture, at, 3);
    color *= 0.25;
#endif
    pixel = max(color, least);
}
