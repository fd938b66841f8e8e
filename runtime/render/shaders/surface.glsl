// What is the same for all of one draw: TdSurfaceUniforms in forward/uniforms.h.
layout(binding = 13) uniform Surface {
    vec4 map_axes[5], map_offsets[5]; // an offset's z picks the set of UVs; w is 1 if there is a map
    float normal_scale, occlusion_strength, alpha_cutoff, unlit;
    float facing, least_alpha, surface_unused, surface_unused_too; // 1 ignores maps' and vertices'
    int vertex_count, target_count, first_joint, joint_count;

    // A crowd's:
    vec4 crowd_matrix[4];
    vec4 crowd_eye;  // as `eye`, in the crowd's space
    vec4 motions[8]; // two for each group: first frame, frames, position, share
    vec4 part_color, part_emissive;
    float part_metallic, part_roughness, first_tint_share, second_tint_share;
    vec4 impostor_size;                  // half the width, half the height in each row; the middle
    float frames_pictured, atlas_height; // for each frame of the figure; the inverse, in cells
};

vec2 map_uv(int map, vec4 uvs) {
    vec2 uv = mix(uvs.xy, uvs.zw, map_offsets[map].z);
    return map_offsets[map].xy + map_axes[map].xy * uv.x + map_axes[map].zw * uv.y;
}
