#version 450
// Distant members of a crowd, as quads that face the camera: see forward/impostors.c. An instance is
// a chunk, but a backdrop's one instance reaches on to all. Shadows, the sky and all lights but the first sun are
// taken once, at the member's middle.

#include "frame.glsl"
#include "lights.glsl"
#include "surface.glsl"
#include "seat.glsl"
#define VARYING out
#include "impostor_varyings.glsl"

layout(binding = 8) readonly buffer Outlines {
    vec2 outlines[]; // four corners for each cell
};

layout(location = 0) in uint in_chunk;

const uint CHUNK = 32u;
const int DIRECTIONS = 8, CELLS_ACROSS = 32;

// What a rounded body shows of a light, on the whole.
float rounded(vec3 front, vec3 toward) {
    float facing_light = dot(front, toward) * 0.5 + 0.5;
    return 0.72 * facing_light * facing_light;
}

vec3 from_other_lights(vec3 position, vec3 front) {
    vec3 light = vec3(0.0);
    for (int i = 1; i < sun_count; i++)
        light += sun_colors[i].rgb * rounded(front, sun_directions[i].xyz);
    for (int word = 0; word < lamp_words; word++) {
        vec4 at = clip_from_world * vec4(position, 1.0);
        ivec3 cell = lamp_cell((at.xy / at.w * vec2(0.5, -0.5) + 0.5) * float(LAMP_CELLS), position);
        for (uint mask = lamps_in(cell, word); mask != 0u; mask &= mask - 1u) {
            vec3 toward, arriving = lamp_light(word, mask, position, toward);
            light += arriving * rounded(front, toward);
        }
    }
    return light;
}

void main() {
    Seat seat = seat_at(in_chunk * CHUNK + uint(gl_VertexIndex >> 2));
    vec3 middle = seat.position + vec3(0.0, impostor_size.w * seat.scale, 0.0);
    vec3 front = normalize(crowd_eye.xyz - middle * crowd_eye.w);
    vec3 right = normalize(vec3(front.z + 1.0e-6, 0.0, -front.x)), up = cross(front, right);

    float turns = (atan(-right.z, right.x) - seat.yaw) / 6.2831853 + 2.0;
    int direction = int(turns * float(DIRECTIONS) + 0.5) & (DIRECTIONS - 1);
    int row = front.y > 0.38 ? 1 : 0;
    int frame = seat.progress < 0.5 ? seat.frame : seat.next_frame;
    int cell = (int((float(frame) + 0.5) * frames_pictured) * 2 + row) * DIRECTIONS + direction;
    vec2 corner = outlines[4 * cell + (gl_VertexIndex & 3)];
    vec2 reach = (corner * 2.0 - 1.0) * seat.scale *
                 vec2(impostor_size.x, row > 0 ? -impostor_size.z : -impostor_size.y);

    middle = crowd_direction(middle) + crowd_matrix[3].xyz;
    right = crowd_direction(right);
    up = crowd_direction(up);
    gl_Position = clip_from_world * vec4(middle + right * reach.x + up * reach.y, 1.0);

    float scale = length(right);
    right /= scale;
    up /= scale;
    front = crowd_direction(front) / scale;
    vec3 toward = sun_directions[0].xyz;
    float lit = 1.0;
    if (cascade_count > 0) // from outside the member, which may be in the shadow map itself
        lit = sunlit(middle + toward * (impostor_size.z * seat.scale * scale), toward);
    vec2 uv = (vec2(cell & (CELLS_ACROSS - 1), cell >> 5) + corner) *
              vec2(1.0 / float(CELLS_ACROSS), atlas_height);
    uv_clearness = vec3(uv, clearness(middle));
    sun = vec3(dot(toward, right), dot(toward, up), dot(toward, front)) * lit;
    first_tint = seat.first_tint - 1.0;
    second_tint = seat.second_tint - 1.0;
    other_light = from_other_lights(middle, front) + sky_irradiance(0.7 * front.y + 0.1);
}
