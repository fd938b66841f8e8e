#include "runtime/render/scenery/scenery.h"

#include <string.h>

// A light without a range ends where it would add this much to a white surface.
#define FAINTEST_LIGHT (1 / 400.0f)

static uint32_t within(uint32_t value, uint32_t low, uint32_t high) {
    return value < low ? low : value > high ? high : value;
}

void td_scenery_start(TdScenery *scenery, const TdCamera *camera, TdVec2 size,
                      const TdQuality *quality) {
    scenery->camera = *camera;
    scenery->size = size;
    scenery->environment = td_environment_default();
    TdQuality *own = &scenery->quality;
    *own = quality ? *quality : td_quality_default();
    own->samples = own->samples > 1 ? 4 : 1;
    own->shadow_size = within(own->shadow_size, 64, 4096);
    own->shadow_cascades =
        own->shadow_distance > 0 ? within(own->shadow_cascades, 0, TD_MOST_CASCADES) : 0;
}

void td_scenery_reset(TdScenery *scenery) {
    td_scenery_release_kinds(scenery);
    for (uint32_t i = 0; i < scenery->crowds.count; i++) {
        td_crowd_release(scenery->crowds.items[i].crowd);
        td_figure_release(scenery->crowds.items[i].figure);
    }
    scenery->sun_count = scenery->lamps.count = scenery->crowds.count = 0;
    scenery->lanes_used = scenery->pose_count = scenery->culled = scenery->occluded = 0;
    scenery->entries.count = scenery->batches.count = 0;
    scenery->chunks.count = scenery->seats.count = scenery->crowd_batches.count = 0;
    scenery->has_sight = scenery->dropped_suns = scenery->dropped_lamps = false;
}

void td_scenery_free(TdScenery *scenery) {
    td_scenery_reset(scenery);
    for (uint32_t i = 0; i < scenery->lanes.count; i++)
        td_meshes_free(&scenery->lanes.items[i]);
    td_mesh_kinds_free(&scenery->kinds);
    td_occlusion_free(&scenery->occlusion);
    TD_FREE_ARRAY(&scenery->lamps, NULL);
    TD_FREE_ARRAY(&scenery->lanes, NULL);
    TD_FREE_ARRAY(&scenery->crowds, NULL);
    TD_FREE_ARRAY(&scenery->entries, NULL);
    TD_FREE_ARRAY(&scenery->entry_scratch, NULL);
    TD_FREE_ARRAY(&scenery->batches, NULL);
    TD_FREE_ARRAY(&scenery->chunks, NULL);
    TD_FREE_ARRAY(&scenery->chunk_scratch, NULL);
    TD_FREE_ARRAY(&scenery->seats, NULL);
    TD_FREE_ARRAY(&scenery->seat_scratch, NULL);
    TD_FREE_ARRAY(&scenery->crowd_batches, NULL);
}

static float brightness(const TdLight *light) {
    float most = light->color.x > light->color.y ? light->color.x : light->color.y;
    return most > light->color.z ? most : light->color.z;
}

bool td_scenery_add_light(TdScenery *scenery, const TdLight *light) {
    TdLight own = *light;
    own.direction = td_vec3_unit_or(own.direction, (TdVec3){0, -1, 0});
    if (own.type != TD_LIGHT_DIRECTIONAL)
        return TD_APPEND(&scenery->lamps, NULL, own);
    scenery->dropped_suns |= scenery->sun_count == TD_MOST_DIRECTIONAL_LIGHTS &&
                             brightness(&own) > 0 &&
                             brightness(&scenery->suns[TD_MOST_DIRECTIONAL_LIGHTS - 1]) > 0;
    // Once meshes have been culled for a sun's shadows, it stays the first.
    uint32_t place = scenery->sun_count, first = scenery->has_sight;
    for (; place > first && brightness(&scenery->suns[place - 1]) < brightness(&own); place--)
        if (place < TD_MOST_DIRECTIONAL_LIGHTS)
            scenery->suns[place] = scenery->suns[place - 1];
    if (place < TD_MOST_DIRECTIONAL_LIGHTS)
        scenery->suns[place] = own;
    scenery->sun_count += scenery->sun_count < TD_MOST_DIRECTIONAL_LIGHTS;
    return true;
}

const TdSight *td_scenery_sight(TdScenery *scenery) {
    if (scenery->has_sight)
        return &scenery->sight;
    const TdLight *sun = scenery->suns;
    bool shadows = scenery->sun_count && sun->casts_shadows && brightness(sun) > 0;
    td_sight_start(&scenery->sight, &scenery->camera, scenery->size, &scenery->quality,
                   shadows ? &sun->direction : NULL);
    scenery->has_sight = true;
    return &scenery->sight;
}

bool td_scenery_shows(const TdScenery *scenery) {
    return scenery->environment.shows_sky || scenery->lanes_used || scenery->crowds.count;
}

uint32_t td_scenery_remoteness(const TdScenery *scenery, TdMeshBounds bounds) {
    const TdSight *sight = &scenery->sight;
    float depth = td_sight_depth(sight, td_bounds_center(bounds));
    depth = depth > 0 ? depth + 1 : 1;
    uint32_t bits; // a float's are nearly its logarithm: 16 steps for each doubling
    memcpy(&bits, &depth, sizeof bits);
    return within((bits - 0x3f800000u) >> 19, 0, UINT8_MAX);
}

static void add_default_light(TdScenery *scenery) {
    const TdSight *sight = &scenery->sight;
    TdMatrix camera = {sight->right, sight->up, sight->forward};
    TdLight light = {.direction = td_matrix_direction(&camera, (TdVec3){0.45f, -0.65f, 0.6f}),
                     .color = {0.85f, 0.83f, 0.79f}};
    (void)td_scenery_add_light(scenery, &light);
}

static float remoteness_of_lamp(const TdScenery *scenery, const TdLight *lamp) {
    return td_vec3_length(td_vec3_sub(lamp->position, scenery->sight.eye)) - lamp->range;
}

// Keeps the lamps that reach into the picture, and of too many the nearest.
static void choose_lamps(TdScenery *scenery) {
    TdLight *lamps = scenery->lamps.items;
    const TdVantage *lens = &scenery->sight.vantages[0];
    float remoteness[TD_MOST_LOCAL_LIGHTS];
    uint32_t kept = 0, farthest = 0;
    for (uint32_t i = 0; i < scenery->lamps.count; i++) {
        TdLight lamp = lamps[i];
        if (!(lamp.range > 0))
            lamp.range = sqrtf(brightness(&lamp) * scenery->environment.exposure / FAINTEST_LIGHT);
        bool seen = lamp.range > 0 && brightness(&lamp) > 0;
        for (uint32_t side = 0; seen && side < lens->side_count; side++)
            seen = td_half_space_distance(lens->sides[side], lamp.position) > -lamp.range;
        bool full = kept == TD_MOST_LOCAL_LIGHTS;
        scenery->dropped_lamps |= seen && full;
        if (!seen || (full && remoteness_of_lamp(scenery, &lamp) >= remoteness[farthest]))
            continue;
        uint32_t place = full ? farthest : kept++;
        lamps[place] = lamp;
        remoteness[place] = remoteness_of_lamp(scenery, &lamp);
        for (uint32_t k = 0; kept == TD_MOST_LOCAL_LIGHTS && k < kept; k++)
            farthest = remoteness[k] > remoteness[farthest] ? k : farthest;
    }
    scenery->lamps.count = kept;
}

bool td_scenery_finish(TdScenery *scenery) {
    td_scenery_sight(scenery);
    if (!scenery->sun_count && !scenery->lamps.count) {
        add_default_light(scenery);
        scenery->environment.sun_size = 0;
    }
    choose_lamps(scenery);
    return td_scenery_occlude(scenery) && td_scenery_batch_meshes(scenery) &&
           td_scenery_batch_crowds(scenery);
}
