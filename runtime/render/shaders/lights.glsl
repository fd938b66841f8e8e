// Shadows, and the point and spot lights: see forward/lamps.c.
layout(binding = 5) uniform sampler2DShadow shadow_map;
layout(binding = 10) readonly buffer Lamps {
    vec4 lamps[];
};
layout(binding = 11) readonly buffer LampMasks {
    uint lamp_masks[];
};

const int LAMP_CELLS = 32;

float shadow_tap(vec2 texel, float depth) {
    return 1.0 - textureLod(shadow_map, vec3(texel * shadow_size.zw, depth), 0.0);
}

// A tent over four by four texels, from four filtered taps.
float shadow_at(vec3 at) {
    vec2 corner = floor(at.xy + 0.5), part = at.xy + 0.5 - corner;
    vec2 low_weight = 0.75 - 0.5 * part, high_weight = 0.25 + 0.5 * part;
    vec2 low = corner - 1.5 + (0.5 - 0.25 * part) / low_weight;
    vec2 high = corner + 0.5 + 0.25 * part / high_weight;
    return low_weight.y * (low_weight.x * shadow_tap(low, at.z) +
                           high_weight.x * shadow_tap(vec2(high.x, low.y), at.z)) +
           high_weight.y * (low_weight.x * shadow_tap(vec2(low.x, high.y), at.z) +
                            high_weight.x * shadow_tap(high, at.z));
}

// How much of the first sun reaches a point, which is looked up `lift` texels away from itself.
float sunlit(vec3 position, vec3 lift) {
    float depth = depth_of(position);
    int cascade = int(dot(step(cascade_ends.xyz, vec3(depth)), vec3(1.0)));
    vec4 scale = cascade_scales[cascade];
    position += lift * scale.w;
    vec3 at = vec3(dot(shadow_axes[0].xyz, position), dot(shadow_axes[1].xyz, position),
                   dot(shadow_axes[2].xyz, position)) * scale.xyz + cascade_offsets[cascade].xyz;

    // Most of a picture is far from any shadow, and then reads no texel.
    uvec2 tile = uvec2(max(at.xy * shadow_axes[1].w, 0.0)) & 31u;
    uvec4 rows = shadow_tiles[tile.y];
    uint row = cascade < 2 ? (cascade == 0 ? rows.x : rows.y) : (cascade == 2 ? rows.z : rows.w);
    float lit = 1.0;
    if (((row >> tile.x) & 1u) != 0u && depth >= shadow_axes[0].w)
        lit -= shadow_at(at) * (1.0 - clamp(depth * shadow_fade_scale + shadow_fade_offset, 0.0, 1.0));
    return lit;
}

// Where the masks of a cell's column, row and slice start. `cell` may be out of range.
ivec3 lamp_cell(vec2 cell, vec3 position) {
    vec3 at = vec3(cell, depth_of(position) * lamp_grid.z + lamp_grid.w);
    return (ivec3(clamp(at, 0.0, float(LAMP_CELLS - 1))) + ivec3(0, 1, 2) * LAMP_CELLS) * lamp_words;
}

uint lamps_in(ivec3 cell, int word) {
    return lamp_masks[cell.x + word] & lamp_masks[cell.y + word] & lamp_masks[cell.z + word];
}

// The light of the lowest lamp in a mask, and the direction toward it.
vec3 lamp_light(int word, uint mask, vec3 position, out vec3 toward) {
    uint lowest = mask & (~mask + 1u);
    int lamp = 3 * (word * 32 + int(floatBitsToUint(float(lowest)) >> 23) - 127);
    vec4 place = lamps[lamp], cone = lamps[lamp + 2];
    toward = place.xyz - position;
    float square = max(dot(toward, toward), 1.0e-4), share = square * place.w;
    toward *= inversesqrt(square);
    float window = clamp(1.0 - share * share, 0.0, 1.0);
    window *= clamp(dot(cone.xyz, toward) + cone.w, 0.0, 1.0);
    return lamps[lamp + 1].rgb * (window * window / square);
}
