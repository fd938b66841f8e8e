// Orders the impostors of a backdrop from far to near, with a radix sort of two digits.
#include "runtime/render/crowd_private.h"
#include "runtime/render/quads.h"
#include "runtime/render/scenery/scenery.h"

enum {
    DIGITS = 256,
    SEAT_BITS = 24,
};

_Static_assert(TD_CROWD_MOST_MEMBERS <= 1 << SEAT_BITS, "a digit fits above a seat");

// Grades remoteness over the whole crowd, so that what is culled does not reorder the rest.
typedef struct Ruler {
    TdVec3 eye, forward;
    bool perspective;
    float farthest, per_unit;
} Ruler;

// By distance and not by depth, as impostors face the eye.
static inline float remoteness(const Ruler *ruler, TdVec3 point) {
    TdVec3 away = td_vec3_sub(point, ruler->eye);
    return ruler->perspective ? td_vec3_length(away) : td_vec3_dot(away, ruler->forward);
}

static Ruler ruler_of(const TdSight *sight, const TdCrowdInstance *instance, float middle) {
    const TdCrowdChunk *whole = &instance->crowd->whole;
    TdMeshBounds bounds = td_mesh_bounds_moved(whole->bounds, &instance->matrix);
    float radius = td_vec3_length(td_vec3_sub(bounds.high, bounds.low)) / 2 +
                   fabsf(middle) * whole->scale * td_matrix_stretch(&instance->matrix);
    Ruler ruler = {sight->eye, sight->forward, sight->perspective, .per_unit = 0.5f / radius};
    ruler.farthest = remoteness(&ruler, td_vec3_lerp(bounds.low, bounds.high, 0.5f)) + radius;
    return ruler;
}

static void counts_to_places(uint32_t counts[DIGITS]) {
    for (uint32_t digit = 0, place = 0; digit < DIGITS; digit++) {
        uint32_t count = counts[digit];
        counts[digit] = place;
        place += count;
    }
}

bool td_scenery_order_seats(TdScenery *scenery, TdCrowdBatch *batch) {
    const TdCrowdInstance instance = scenery->crowds.items[batch->crowd];
    const TdChunkEntry *chunks = scenery->chunks.items + batch->first;
    size_t most = (size_t)batch->count * TD_CROWD_CHUNK;
    if (!TD_RESERVE(&scenery->seats, NULL, scenery->seats.count + most) ||
        !TD_RESERVE(&scenery->seat_scratch, NULL, most))
        return false;
    uint32_t *sorted = scenery->seats.items + scenery->seats.count;
    uint32_t *half_sorted = scenery->seat_scratch.items;
    const float middle = td_figure_frame(instance.figure).middle;
    const Ruler ruler = ruler_of(&scenery->sight, &instance, middle);

    uint32_t *grades = sorted, count = 0, low[DIGITS] = {0}, high[DIGITS] = {0};
    for (uint32_t i = 0; i < batch->count; i++) {
        const TdSeat *seat = &instance.crowd->seats[(size_t)chunks[i].chunk * TD_CROWD_CHUNK];
        const TdSeat *end = seat + td_crowd_chunk_members(instance.crowd, chunks[i].chunk);
        for (; seat < end; seat++) {
            TdVec3 at = td_vec3_add_scaled(seat->position, (TdVec3){0, middle, 0}, seat->scale);
            float far = remoteness(&ruler, td_matrix_point(&instance.matrix, at));
            uint32_t grade =
                (uint32_t)(td_clamp_unit((ruler.farthest - far) * ruler.per_unit) * UINT16_MAX);
            grades[count++] = grade;
            low[grade % DIGITS]++;
            high[grade / DIGITS]++;
        }
    }
    counts_to_places(low);
    counts_to_places(high);
    for (uint32_t i = 0; i < batch->count; i++) {
        uint32_t seat = chunks[i].chunk * TD_CROWD_CHUNK;
        uint32_t end = seat + td_crowd_chunk_members(instance.crowd, chunks[i].chunk);
        for (; seat < end; seat++, grades++)
            half_sorted[low[*grades % DIGITS]++] = *grades / DIGITS << SEAT_BITS | seat;
    }
    for (uint32_t i = 0; i < count; i++)
        sorted[high[half_sorted[i] >> SEAT_BITS]++] = half_sorted[i] % (1u << SEAT_BITS);

    batch->first_seat = scenery->seats.count;
    batch->seat_count = count;
    scenery->seats.count += count;
    return true;
}
