#version 450

layout(binding = 12) uniform Placement {
    vec4 offset;
};

layout(location = 0) in vec3 position;
layout(location = 1) in vec2 uv;
layout(location = 2) in vec4 color;
layout(location = 3) in float instance_x;
#if defined(WHOLE)
layout(location = 4) in uvec4 instance_color;
#else
layout(location = 4) in vec4 instance_color;
#endif

#if defined(SKINNED)
layout(binding = 8) readonly buffer Joints {
    mat4 joints[];
};
layout(binding = 0) uniform sampler2D tints;
#endif

layout(location = 0) out vec2 out_uv;
layout(location = 1) out vec4 out_color;

void main() {
    gl_Position = vec4(position + vec3(instance_x, 0.0, 0.0) + offset.xyz, 1.0);
    out_uv = uv;
    out_color = color * vec4(instance_color);
#if defined(SKINNED)
    gl_Position = joints[gl_InstanceIndex] * gl_Position;
    out_color *= texelFetch(tints, ivec2(gl_InstanceIndex, 0), 0);
#endif
}
