#version 450
// Puts a finished 3D picture in its place.

layout(binding = 0) uniform sampler2D picture;
layout(binding = 13) uniform Copy {
    vec4 least; // raises the alpha of an opaque picture, which coverage has lowered
};

layout(location = 0) in vec2 clip;
layout(location = 0) out vec4 pixel;

void main() {
    pixel = max(textureLod(picture, clip * vec2(0.5, -0.5) + 0.5, 0.0), least);
}
