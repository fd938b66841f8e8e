// Chooses the meshes that may hide others, and takes what they hide from the camera.
#include "runtime/render/scenery/scenery.h"

enum {
    MOST_OCCLUDERS = 48,
    MOST_TRIANGLES_UNASKED = 128, // in one mesh
    TRIANGLES_UNASKED = 768,      // in all
    LEAST_TO_HIDE = 8,            // meshes in sight, below which nothing is tried unasked
};

// The share of the picture's height that the second longest side of an occluder must span.
#define LEAST_SIZE 0.15f

typedef struct Candidate {
    const TdPlacedMesh *placed;
    float size;
} Candidate;

typedef struct Candidates {
    Candidate best[MOST_OCCLUDERS + 1]; // the largest first
    uint32_t count, in_sight;
} Candidates;

static uint32_t triangles_of(const TdMeshKind *kind, const TdPlacedMesh *placed) {
    return kind->mesh->levels[placed->levels[0]].count / 3;
}

static float middle_of(TdVec3 v) {
    float low = v.x < v.y ? v.x : v.y, high = v.x < v.y ? v.y : v.x;
    return v.z < low ? low : v.z > high ? high : v.z;
}

static void consider(const TdScenery *scenery, const TdPlacedMesh *placed, Candidates *all) {
    const TdMeshKind *kind = &scenery->kinds.kinds.items[placed->kind];
    if (kind->deformed || kind->material.alpha_mode != TD_ALPHA_OPAQUE ||
        (!placed->occluder && triangles_of(kind, placed) > MOST_TRIANGLES_UNASKED))
        return;
    float side = middle_of(td_vec3_sub(placed->bounds.high, placed->bounds.low));
    float seen = td_sight_grain(&scenery->sight, 0, placed->bounds) * scenery->size.y;
    if (!(side > seen * LEAST_SIZE))
        return;
    Candidate candidate = {placed, side / (seen + side) + (float)placed->occluder};
    uint32_t place = all->count;
    for (; place > 0 && all->best[place - 1].size < candidate.size; place--)
        all->best[place] = all->best[place - 1];
    all->best[place] = candidate;
    all->count += all->count < MOST_OCCLUDERS;
}

static bool draw_occluders(TdScenery *scenery, const Candidates *all) {
    bool worthwhile = all->in_sight >= LEAST_TO_HIDE || scenery->crowds.count;
    uint32_t left = worthwhile ? TRIANGLES_UNASKED : 0;
    for (uint32_t i = 0; i < all->count; i++) {
        const TdPlacedMesh *placed = all->best[i].placed;
        const TdMeshKind *kind = &scenery->kinds.kinds.items[placed->kind];
        uint32_t cost = placed->occluder ? 0 : triangles_of(kind, placed);
        if (cost > left || td_occlusion_hides(&scenery->occlusion, placed->bounds))
            continue;
        left -= cost;
        if (!td_occlusion_draw(&scenery->occlusion, kind->mesh, placed->levels[0],
                               &placed->data.matrix, kind->material.double_sided))
            return false;
    }
    return true;
}

bool td_scenery_occlude(TdScenery *scenery) {
    td_occlusion_start(&scenery->occlusion, &scenery->sight.vantages[0]);
    if (!scenery->quality.occlusion_culling)
        return true;
    Candidates all = {0};
    for (uint32_t index = 0; index < scenery->lanes_used; index++) {
        const TdMeshes *lane = &scenery->lanes.items[index];
        for (uint32_t i = 0; i < lane->placed.count; i++) {
            if (lane->placed.items[i].vantages & TD_FROM_CAMERA) {
                all.in_sight++;
                consider(scenery, &lane->placed.items[i], &all);
            }
        }
    }
    if (!draw_occluders(scenery, &all))
        return false;
    for (uint32_t index = 0; scenery->occlusion.any && index < scenery->lanes_used; index++) {
        const TdMeshes *lane = &scenery->lanes.items[index];
        for (uint32_t i = 0; i < lane->placed.count; i++) {
            TdPlacedMesh *placed = &lane->placed.items[i];
            if (placed->vantages & TD_FROM_CAMERA &&
                td_occlusion_hides(&scenery->occlusion, placed->bounds)) {
                placed->vantages ^= TD_FROM_CAMERA;
                scenery->occluded++;
            }
        }
    }
    return true;
}
