#version 450
// Built as RIGID, DEFORMED or CROWD, and for DEPTH, PLAIN, TEXTURED or MAPPED: see TdMeshStyle.

layout(binding = 12) uniform Vantage {
    mat4 clip_from_world;
};
#include "surface.glsl"
#define VARYING out
#include "mesh_varyings.glsl"

layout(location = 0) in vec3 in_position;
layout(location = 1) in vec4 in_normal;
layout(location = 2) in vec4 in_tangent;
layout(location = 3) in vec4 in_color;
layout(location = 4) in vec4 in_uvs;
#ifndef RIGID
layout(location = 5) in uvec4 in_joints;
layout(location = 6) in vec4 in_weights;
#endif
#ifdef CROWD
layout(location = 7) in uint in_seat;
#include "seat.glsl"
#else
// TdInstanceData
layout(location = 7) in vec4 in_matrix_a;
layout(location = 8) in vec4 in_matrix_b;
layout(location = 9) in vec4 in_matrix_c;
layout(location = 10) in vec4 in_tint;
layout(location = 11) in vec4 in_emissive;
layout(location = 12) in vec4 in_rest;
layout(location = 13) in vec2 in_uv_offset;
#endif

struct Matrix {
    vec3 x, y, z, origin;
};

// From the twelve floats of a TdMatrix.
Matrix matrix_of(vec4 a, vec4 b, vec4 c) {
    Matrix m;
    m.x = a.xyz;
    m.y = vec3(a.w, b.xy);
    m.z = vec3(b.zw, c.x);
    m.origin = c.yzw;
    return m;
}

vec3 turned(Matrix m, vec3 v) {
    return m.x * v.x + m.y * v.y + m.z * v.z;
}

Matrix product(Matrix a, Matrix b) {
    Matrix m;
    m.x = turned(a, b.x);
    m.y = turned(a, b.y);
    m.z = turned(a, b.z);
    m.origin = turned(a, b.origin) + a.origin;
    return m;
}

#ifndef RIGID
layout(binding = 8) readonly buffer Poses {
    vec4 poses[];
};

// One of the three parts of the vertex's blend of joints, in the palette that starts at `first`.
vec4 skin_part(int first) {
    ivec4 at = first + 3 * ivec4(in_joints);
    return poses[at.x] * in_weights.x + poses[at.y] * in_weights.y + poses[at.z] * in_weights.z +
           poses[at.w] * in_weights.w;
}
#endif

#ifdef DEFORMED
layout(binding = 9) readonly buffer Morphs {
    float morphs[];
};

void morph(inout vec3 position, inout vec3 normal) {
    int count = in_rest.w < 0.0 ? 0 : target_count;
    for (int target = 0; target < count; target++) {
        vec4 four = poses[int(in_rest.w) + (target >> 2)];
        float weight = dot(four, vec4(equal(ivec4(target & 3), ivec4(0, 1, 2, 3))));
        if (weight != 0.0) {
            int at = 6 * (target * vertex_count + gl_VertexIndex);
            position += weight * vec3(morphs[at], morphs[at + 1], morphs[at + 2]);
            normal += weight * vec3(morphs[at + 3], morphs[at + 4], morphs[at + 5]);
        }
    }
}
#endif

#ifdef CROWD
Matrix seated(Seat seat) {
    int now = 3 * (seat.frame * joint_count + first_joint);
    int next = 3 * (seat.next_frame * joint_count + first_joint);
    Matrix skin = matrix_of(mix(skin_part(now), skin_part(next), seat.progress),
                            mix(skin_part(now + 1), skin_part(next + 1), seat.progress),
                            mix(skin_part(now + 2), skin_part(next + 2), seat.progress));
    float c = cos(seat.yaw) * seat.scale, s = sin(seat.yaw) * seat.scale;
    Matrix place;
    place.x = crowd_direction(vec3(c, 0.0, -s));
    place.y = crowd_matrix[1].xyz * seat.scale;
    place.z = crowd_direction(vec3(s, 0.0, c));
    place.origin = crowd_direction(seat.position) + crowd_matrix[3].xyz;
    return product(place, skin);
}
#endif

void main() {
    vec3 position = in_position, normal = in_normal.xyz * (65535.0 / 32767.0) - 1.0;
#ifdef CROWD
    Seat seat = seat_at(in_seat);
    Matrix m = seated(seat);
    vec4 tint = part_color, emissive = part_emissive;
    tint.rgb *= 1.0 + (seat.first_tint - 1.0) * first_tint_share +
                (seat.second_tint - 1.0) * second_tint_share;
    vec2 finish = vec2(part_metallic, part_roughness), uv_offset = vec2(0.0);
#else
    Matrix m = matrix_of(in_matrix_a, in_matrix_b, in_matrix_c);
    vec4 tint = in_tint, emissive = in_emissive;
    vec2 finish = in_rest.xy, uv_offset = in_uv_offset;
#endif
#ifdef DEFORMED
    morph(position, normal);
    int first = int(in_rest.z);
    m = product(m, matrix_of(skin_part(first), skin_part(first + 1), skin_part(first + 2)));
#endif
    position = turned(m, position) + m.origin;
    gl_Position = clip_from_world * vec4(position, 1.0);

#ifndef DEPTH
    // The cofactors turn a normal under any scale, but turn it inward under a mirror.
    vec3 across = cross(m.y, m.z);
    float mirror = dot(m.x, across) < 0.0 ? -1.0 : 1.0;
    normal = across * normal.x + cross(m.z, m.x) * normal.y + cross(m.x, m.y) * normal.z;
    normal *= mirror * inversesqrt(max(dot(normal, normal), 1.0e-36));
    position_shadowed = vec4(position, emissive.w);
    normal_metallic = vec4(normal, finish.x);
    emissive_roughness = vec4(emissive.rgb, finish.y);
    color = tint * vec4(in_color.rgb * in_color.rgb, max(in_color.a, least_alpha));
#endif
#if defined(TEXTURED) || defined(MAPPED)
    color_uv = map_uv(0, in_uvs) + uv_offset;
#endif
#ifdef MAPPED
    uvs = in_uvs;
    vec3 along = turned(m, in_tangent.xyz * (255.0 / 127.0) - 1.0);
    tangent = vec4(along * inversesqrt(max(dot(along, along), 1.0e-36)),
                   in_tangent.w < 0.5 ? -mirror : mirror);
#endif
}
