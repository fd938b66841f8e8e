// A member of a crowd: TdSeat in crowd_private.h.
layout(binding = 9) readonly buffer Seats {
    uvec4 seats[];
};

struct Seat {
    vec3 position;
    float scale, yaw;
    vec3 first_tint, second_tint;
    int frame, next_frame;
    float progress; // from the one to the next
};

// From sRGB bytes to linear, by a cubic.
vec3 tint_of(uint bytes) {
    vec3 tint = vec3(float(bytes & 255u), float((bytes >> 8) & 255u), float((bytes >> 16) & 255u));
    tint /= 255.0;
    return tint * (tint * (tint * 0.3053 + 0.6822) + 0.0125);
}

Seat seat_at(uint index) {
    vec4 place = uintBitsToFloat(seats[2u * index]);
    uvec4 rest = seats[2u * index + 1u];
    int group = 2 * int(rest.z >> 24);
    bool keen = (float(rest.w >> 24) + 0.5) / 256.0 < motions[group].w;
    vec4 motion = motions[keen ? group + 1 : group];
    float time = fract(motion.z + uintBitsToFloat(rest.y)) * motion.y;
    float frame = min(floor(time), motion.y - 1.0);

    Seat seat;
    seat.position = place.xyz;
    seat.scale = place.w;
    seat.yaw = uintBitsToFloat(rest.x);
    seat.first_tint = tint_of(rest.z);
    seat.second_tint = tint_of(rest.w);
    seat.frame = int(motion.x + frame);
    seat.next_frame = int(frame + 1.0 < motion.y ? motion.x + frame + 1.0 : motion.x);
    seat.progress = time - frame;
    return seat;
}

vec3 crowd_direction(vec3 v) {
    return crowd_matrix[0].xyz * v.x + crowd_matrix[1].xyz * v.y + crowd_matrix[2].xyz * v.z;
}
