#version 450
// Uses the last binding of each kind, which the engine's own shaders leave untried.

#if !defined(MISMATCHED)
layout(location = 0) in vec2 uv;
#endif
layout(location = 1) in vec4 color;
layout(location = 0) out vec4 pixel;

#if defined(TEXTURE)
layout(binding = 7) uniform sampler2D picture;
#elif defined(SHADOW)
layout(binding = 7) uniform sampler2DShadow depths;
#elif defined(CUBE)
layout(binding = 7) uniform samplerCube faces;
#elif defined(SAMPLES)
layout(binding = 7) uniform sampler2DMS samples;
#elif defined(STORAGE)
layout(binding = 11) readonly buffer Palette {
    vec4 palette[];
};
layout(binding = 13) uniform Choice {
    ivec4 choice;
};
#endif

void main() {
#if defined(TEXTURE)
    pixel = color * texture(picture, uv);
#elif defined(SHADOW)
    pixel = vec4(color.rgb * texture(depths, vec3(uv, 0.5)), 1.0);
#elif defined(STORAGE)
    pixel = color * palette[choice.x];
#elif defined(CUBE)
    pixel = textureLod(faces, color.xyz, color.w);
#elif defined(SAMPLES)
    pixel = texelFetch(samples, ivec2(gl_FragCoord.xy), int(color.x));
#else
    pixel = color;
#endif
}
