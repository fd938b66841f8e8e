// Vectors of LANES floats, for a file that defines LANES (4 or 8) and LANE_TARGET (the attribute
// that lets a function use that width). Each operation is an IEEE basic one, done lane by lane, so
// every width gives the same bits.
#pragma once

#include "systems/physics/dynamics/step.h"

#ifndef LANES
#define LANES 4
#define LANE_TARGET
#endif

#ifdef __SANITIZE_ADDRESS__ // whose checks in one huge function take minutes to compile
#define LANE_FUNCTION static inline LANE_TARGET
#else
#define LANE_FUNCTION static inline __attribute__((always_inline)) LANE_TARGET
#endif

typedef float Quad __attribute__((vector_size(16), may_alias));
typedef float Wide __attribute__((vector_size(4 * LANES)));
typedef int32_t Mask __attribute__((vector_size(4 * LANES)));

typedef struct Wide3 {
    Wide x, y, z;
} Wide3;

LANE_FUNCTION Wide wide_of(float value) {
    return value - (Wide){0};
}

LANE_FUNCTION Wide choose(Mask mask, Wide yes, Wide no) {
    return (Wide)(((Mask)yes & mask) | ((Mask)no & ~mask));
}

LANE_FUNCTION Wide only(Mask mask, Wide value) {
    return (Wide)((Mask)value & mask);
}

LANE_FUNCTION bool any(Mask mask) {
    int32_t all = 0;
    for (int lane = 0; lane < LANES; lane++)
        all |= mask[lane];
    return all;
}

#if defined(__SSE2__) && LANES == 8
#define wide_max __builtin_ia32_maxps256
#define wide_sqrt __builtin_ia32_sqrtps256
#elif defined(__SSE2__)
#define wide_max __builtin_ia32_maxps
#define wide_sqrt __builtin_ia32_sqrtps
#else
LANE_FUNCTION Wide wide_max(Wide a, Wide b) {
    return choose(a > b, a, b);
}

LANE_FUNCTION Wide wide_sqrt(Wide a) {
    for (int lane = 0; lane < LANES; lane++)
        a[lane] = sqrtf(a[lane]);
    return a;
}
#endif

// 1 / a, or 0 where there is nothing to divide by.
LANE_FUNCTION Wide wide_inverse(Wide a) {
    return only(a > 1e-30f, 1 / wide_max(a, wide_of(1e-30f)));
}

LANE_FUNCTION Wide3 plus(Wide3 a, Wide3 b) {
    return (Wide3){a.x + b.x, a.y + b.y, a.z + b.z};
}

LANE_FUNCTION Wide3 minus(Wide3 a, Wide3 b) {
    return (Wide3){a.x - b.x, a.y - b.y, a.z - b.z};
}

LANE_FUNCTION Wide3 scaled(Wide3 a, Wide s) {
    return (Wide3){a.x * s, a.y * s, a.z * s};
}

LANE_FUNCTION Wide3 product(Wide3 a, Wide3 b) {
    return (Wide3){a.x * b.x, a.y * b.y, a.z * b.z};
}

LANE_FUNCTION Wide inner(Wide3 a, Wide3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

LANE_FUNCTION Wide3 crossed(Wide3 a, Wide3 b) {
    return (Wide3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

LANE_FUNCTION void set_lane(Wide3 *wide, uint32_t lane, TdVec3 value) {
    wide->x[lane] = value.x;
    wide->y[lane] = value.y;
    wide->z[lane] = value.z;
}

LANE_FUNCTION TdVec3 get_lane(const Wide3 *wide, uint32_t lane) {
    return (TdVec3){wide->x[lane], wide->y[lane], wide->z[lane]};
}

// Shuffles that work within each group of four lanes, as the hardware's do.
#if LANES == 8
#define SHUFFLE(a, b, i, j, k, l)                                                                  \
    __builtin_shufflevector(a, b, PICK(i), PICK(j), PICK(k), PICK(l), PICK(i) + 4, PICK(j) + 4,    \
                            PICK(k) + 4, PICK(l) + 4)
#define PICK(i) ((i) + ((i)&4))
#else
#define SHUFFLE __builtin_shufflevector
#endif

// Reads one padded vector of each lane's motion: 0 velocity, 1 spin, 2 shift, 3 turn.
LANE_FUNCTION Wide3 gather(TdMotion *const from[LANES], int vector) {
    Wide rows[4];
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        Quad low = ((const Quad *)from[i])[vector];
#if LANES == 8
        rows[i] = __builtin_ia32_vinsertf128_ps256(
            __builtin_shufflevector(low, low, 0, 1, 2, 3, -1, -1, -1, -1),
            ((const Quad *)from[i + 4])[vector], 1);
#else
        rows[i] = low;
#endif
    }
    Wide xy01 = SHUFFLE(rows[0], rows[1], 0, 4, 1, 5), xy23 = SHUFFLE(rows[2], rows[3], 0, 4, 1, 5);
    Wide z01 = SHUFFLE(rows[0], rows[1], 2, 6, 3, 7), z23 = SHUFFLE(rows[2], rows[3], 2, 6, 3, 7);
    return (Wide3){SHUFFLE(xy01, xy23, 0, 1, 4, 5), SHUFFLE(xy01, xy23, 2, 3, 6, 7),
                   SHUFFLE(z01, z23, 0, 1, 4, 5)};
}

LANE_FUNCTION void scatter(TdMotion *const to[LANES], int vector, Wide3 value) {
    Wide xy01 = SHUFFLE(value.x, value.y, 0, 4, 1, 5), xy23 = SHUFFLE(value.x, value.y, 2, 6, 3, 7);
    Wide rows[] = {SHUFFLE(xy01, value.z, 0, 1, 4, 4), SHUFFLE(xy01, value.z, 2, 3, 5, 5),
                   SHUFFLE(xy23, value.z, 0, 1, 6, 6), SHUFFLE(xy23, value.z, 2, 3, 7, 7)};
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        ((Quad *)to[i])[vector] = __builtin_shufflevector(rows[i], rows[i], 0, 1, 2, 3);
#if LANES == 8
        ((Quad *)to[i + 4])[vector] = __builtin_shufflevector(rows[i], rows[i], 4, 5, 6, 7);
#endif
    }
}
