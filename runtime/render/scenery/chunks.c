// Culls the chunks of a scenery's crowds, gives them their levels of detail and gathers them.
#include "runtime/render/crowd_private.h"
#include "runtime/render/quads.h"
#include "runtime/render/scenery/scenery.h"
#include "runtime/render/sort.h"

// A chunk's order: its remoteness, then three bits for each part's level, then these.
enum {
    LEVELS_SHIFT = 8,
    IMPOSTOR_SHIFT = LEVELS_SHIFT + 3 * TD_FIGURE_MOST_PARTS,
    CROWD_SHIFT = IMPOSTOR_SHIFT + 1,
    VANTAGE_SHIFT = 61,
};

_Static_assert(TD_MESH_MOST_LEVELS <= 8, "a level fits three bits");

// What is the same for all the chunks of a crowd.
typedef struct Survey {
    const TdCrowdInstance *instance;
    uint64_t index;
    float reach; // of a member of scale 1 from its place, as a mesh or as an impostor
    TdVec3 middle;
    float height, stretch;
    float part_stretch[TD_FIGURE_MOST_PARTS];
} Survey;

bool td_scenery_add_crowd(TdScenery *scenery, const TdCrowdInstance *instance) {
    td_scenery_sight(scenery);
    if (!TD_APPEND(&scenery->crowds, NULL, *instance))
        return false;
    td_crowd_retain(instance->crowd);
    td_figure_retain(instance->figure);
    return true;
}

static Survey survey_of(const TdCrowdInstance *instance, uint32_t index) {
    const TdFigure *figure = instance->figure;
    TdFigureFrame frame = td_figure_frame(figure);
    Survey survey = {instance,
                     index,
                     td_figure_reach(frame),
                     {0, frame.middle, 0},
                     2 * (frame.half_height > frame.radius ? frame.half_height : frame.radius),
                     td_matrix_stretch(&instance->matrix)};
    for (uint32_t i = 0; i < figure->part_count; i++) {
        const TdFigurePart *part = &figure->parts[i];
        survey.part_stretch[i] =
            td_matrix_stretch(td_largest_joint(part->mesh, figure->frames + part->first_joint));
    }
    return survey;
}

static TdMeshBounds bounds_of(const Survey *survey, const TdCrowdChunk *chunk) {
    TdVec3 reach = {survey->reach, survey->reach, survey->reach};
    TdMeshBounds own = {
        td_vec3_add_scaled(chunk->bounds.low, td_vec3_sub(survey->middle, reach), chunk->scale),
        td_vec3_add_scaled(chunk->bounds.high, td_vec3_add(survey->middle, reach), chunk->scale)};
    // Smaller members lie between that and their places.
    return td_mesh_bounds_moved(td_mesh_bounds_joined(own, chunk->bounds),
                                &survey->instance->matrix);
}

static uint64_t order_of(const TdScenery *scenery, const Survey *survey, uint32_t vantage,
                         TdMeshBounds bounds, float scale) {
    const TdFigure *figure = survey->instance->figure;
    uint64_t order = (uint64_t)vantage << VANTAGE_SHIFT | survey->index << CROWD_SHIFT |
                     (vantage ? 0 : td_scenery_remoteness(scenery, bounds));
    float grain = td_sight_grain(&scenery->sight, vantage, bounds) / (scale * survey->stretch);
    if (!vantage && survey->height < grain * scenery->quality.impostor_size)
        return order | (uint64_t)1 << IMPOSTOR_SHIFT;
    for (uint32_t i = 0; i < figure->part_count; i++) {
        const TdMesh *mesh = figure->parts[i].mesh;
        uint64_t level =
            vantage ? mesh->level_count - 1
                    : td_sight_level(&scenery->sight, mesh, grain / survey->part_stretch[i]);
        order |= level << (LEVELS_SHIFT + 3 * i);
    }
    return order;
}

static bool add_chunks(TdScenery *scenery, const Survey *survey) {
    const TdCrowd *crowd = survey->instance->crowd;
    uint32_t among =
        td_sight_vantages(&scenery->sight, bounds_of(survey, &crowd->whole),
                          survey->instance->casts_shadow ? TD_FROM_ANYWHERE : TD_FROM_CAMERA);
    scenery->culled += among ? 0 : crowd->member_count;
    for (uint32_t i = 0; among && i < crowd->chunk_count; i++) {
        TdMeshBounds bounds = bounds_of(survey, &crowd->chunks[i]);
        uint32_t vantages = td_sight_vantages(&scenery->sight, bounds, among);
        if (!(vantages & TD_FROM_CAMERA)) {
            scenery->culled += td_crowd_chunk_members(crowd, i);
        } else if (td_occlusion_hides(&scenery->occlusion, bounds)) {
            scenery->occluded += td_crowd_chunk_members(crowd, i);
            vantages ^= TD_FROM_CAMERA;
        }
        td_sight_mark(&scenery->sight, bounds, vantages);
        for (uint32_t vantage = 0; vantages >> vantage; vantage++) {
            if (!(vantages >> vantage & 1))
                continue;
            uint64_t order = order_of(scenery, survey, vantage, bounds, crowd->chunks[i].scale);
            if (!TD_APPEND(&scenery->chunks, NULL, (TdChunkEntry){order, i}))
                return false;
        }
    }
    return true;
}

static TdCrowdBatch batch_of(uint64_t order, uint32_t first) {
    uint64_t crowds = (uint64_t)1 << (VANTAGE_SHIFT - CROWD_SHIFT);
    TdCrowdBatch batch = {(uint32_t)((order >> CROWD_SHIFT) % crowds),
                          (uint32_t)(order >> VANTAGE_SHIFT), order >> IMPOSTOR_SHIFT & 1,
                          .first = first};
    for (int i = 0; i < TD_FIGURE_MOST_PARTS; i++)
        batch.levels[i] = order >> (LEVELS_SHIFT + 3 * i) & 7;
    return batch;
}

bool td_scenery_batch_crowds(TdScenery *scenery) {
    for (uint32_t i = 0; i < scenery->crowds.count; i++) {
        Survey survey = survey_of(&scenery->crowds.items[i], i);
        if (survey.instance->crowd->chunk_count && !add_chunks(scenery, &survey))
            return false;
    }
    TdChunkEntry *chunks = scenery->chunks.items;
    uint32_t count = scenery->chunks.count;
    uint64_t varying = td_orders_unsorted(chunks, count, sizeof *chunks);
    if (varying && !TD_RESERVE(&scenery->chunk_scratch, NULL, count))
        return false;
    if (varying)
        td_orders_sort(chunks, scenery->chunk_scratch.items, count, sizeof *chunks, varying);
    for (uint32_t i = 0; i < count; i++) {
        if ((!i || (chunks[i].order ^ chunks[i - 1].order) >> LEVELS_SHIFT) &&
            !TD_APPEND(&scenery->crowd_batches, NULL, batch_of(chunks[i].order, i)))
            return false;
        scenery->crowd_batches.items[scenery->crowd_batches.count - 1].count++;
    }
    for (uint32_t i = 0; i < scenery->crowd_batches.count; i++) {
        TdCrowdBatch *batch = &scenery->crowd_batches.items[i];
        if (batch->impostors && scenery->crowds.items[batch->crowd].is_backdrop &&
            !td_scenery_order_seats(scenery, batch))
            return false;
    }
    return true;
}
