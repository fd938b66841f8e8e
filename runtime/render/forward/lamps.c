// Point and spot lights. The picture is cut into columns, rows and slices of depth, each with a bit
// for every lamp that reaches into it, and a pixel is lit by those that all three of its own have.
#include "runtime/render/forward/uniforms.h"

#include <string.h>

enum {
    MOST_WORDS = TD_MOST_LOCAL_LIGHTS / 32
};

typedef struct Sphere {
    TdVec3 center;
    float radius;
} Sphere;

static TdLampData data_of(const TdLight *lamp, float exposure) {
    TdLampData data = {{lamp->position, 1 / (lamp->range * lamp->range)},
                       {td_vec3_scale(lamp->color, exposure)},
                       {.w = 1}};
    if (lamp->type != TD_LIGHT_SPOT)
        return data;
    float outer = (float)td_cos(lamp->outer_angle), edge = (float)td_cos(lamp->inner_angle) - outer;
    float scale = 1 / (edge > 1e-3f ? edge : 1e-3f);
    data.cone = (TdVec4){td_vec3_scale(lamp->direction, -scale), -outer * scale};
    return data;
}

// A narrow spot fits a smaller sphere, through its tip and the rim of its cone.
static Sphere sphere_of(const TdLight *lamp) {
    float cosine = lamp->type == TD_LIGHT_SPOT ? (float)td_cos(lamp->outer_angle) : 0;
    if (cosine <= 0.5f)
        return (Sphere){lamp->position, lamp->range};
    float radius = lamp->range / (2 * cosine);
    return (Sphere){td_vec3_add_scaled(lamp->position, lamp->direction, radius), radius};
}

// The planes between the cells of each of the three kinds, each facing the later cell.
static void cut_grid(const TdScenery *scenery, TdFrameUniforms *frame,
                     TdHalfSpace planes[3][TD_LAMP_CELLS]) {
    const TdSight *sight = &scenery->sight;
    float start = 3e38f, end = -3e38f;
    for (uint32_t i = 0; i < scenery->lamps.count; i++) {
        const TdLight *lamp = &scenery->lamps.items[i];
        float depth = td_sight_depth(sight, lamp->position);
        start = depth - lamp->range < start ? depth - lamp->range : start;
        end = depth + lamp->range > end ? depth + lamp->range : end;
    }
    start = sight->perspective && start < 0 ? 0 : start;
    float slice = (end - start) / TD_LAMP_CELLS + 1e-6f;
    const float grid[4] = {TD_LAMP_CELLS / scenery->size.x, TD_LAMP_CELLS / scenery->size.y,
                           1 / slice, -start / slice};
    memcpy(frame->lamp_grid, grid, sizeof grid);
    for (int i = 1; i < TD_LAMP_CELLS; i++) {
        float clip = (float)(2 * i) / TD_LAMP_CELLS - 1;
        TdHalfSpace above = td_sight_side(sight, 1, -clip);
        planes[0][i] = td_sight_side(sight, 0, clip);
        planes[1][i] = (TdHalfSpace){td_vec3_scale(above.normal, -1), -above.offset};
        planes[2][i] =
            (TdHalfSpace){sight->forward, frame->depth_plane.w - start - slice * (float)i};
    }
}

void td_lamps_write(const TdScenery *scenery, TdFrameUniforms *frame, TdLampData *lamps,
                    uint32_t *masks) {
    TdHalfSpace planes[3][TD_LAMP_CELLS];
    cut_grid(scenery, frame, planes);
    uint32_t bits[3 * TD_LAMP_CELLS * MOST_WORDS] = {0};
    size_t words = frame->lamp_words;
    for (size_t index = 0; index < scenery->lamps.count; index++) {
        lamps[index] = data_of(&scenery->lamps.items[index], frame->exposure);
        Sphere sphere = sphere_of(&scenery->lamps.items[index]);
        for (size_t kind = 0; kind < 3; kind++) {
            float past_start = 0;
            for (size_t cell = 0; cell < TD_LAMP_CELLS; cell++) {
                float past_end = cell + 1 < TD_LAMP_CELLS
                                     ? td_half_space_distance(planes[kind][cell + 1], sphere.center)
                                     : 0;
                if (past_start > -sphere.radius && past_end < sphere.radius)
                    bits[(kind * TD_LAMP_CELLS + cell) * words + index / 32] |= 1u << index % 32;
                past_start = past_end;
            }
        }
    }
    memcpy(masks, bits, words * sizeof(uint32_t[3][TD_LAMP_CELLS]));
}
