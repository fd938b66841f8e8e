// The scenery of a shot: its meshes, crowds, lights and sky, as part of a draw list.
//
// One thread at a time builds it: start, add lights, add meshes and crowds, and finish. By then all
// is culled, sorted and gathered in batches, which leaves the renderer's thread little to do.
#pragma once

#include "runtime/base/jobs.h"
#include "runtime/render/meshes.h"
#include "runtime/render/scenery/occlusion.h"

// An instance as shaders read it.
typedef struct TdInstanceData {
    TdMatrix matrix;
    float color[4];
    float emissive[3], shadowed;
    float metallic, roughness;
    float joints, weights; // where they start among the poses, in fours of floats
    TdVec2 uv_offset;      // of the colour map, so that picks from one atlas are one draw
} TdInstanceData;

// What instances must share to be drawn together.
typedef struct TdMeshKind {
    const TdMesh *mesh;
    bool mirrored, deformed;
    bool faded;          // it is opaque but for its tint
    TdMaterial material; // but for the members that TdInstanceData has
    uint32_t number;     // a lane's: its index in the scenery. The scenery's: its turn to be drawn.
} TdMeshKind;

typedef struct TdMeshKinds {
    TD_ARRAY_OF(TdMeshKind) kinds;
    TdMap places;
} TdMeshKinds;

typedef struct TdPlacedMesh {
    TdInstanceData data;
    TdMeshBounds bounds;
    uint32_t kind;
    uint8_t vantages, levels[TD_VANTAGES];
    bool occluder; // was asked to be one
} TdPlacedMesh;

// A lane, filled by one thread.
struct TdMeshes {
    const TdSight *sight;
    TdMeshKinds kinds;
    TD_ARRAY_OF(TdPlacedMesh) placed;
    TD_ARRAY_OF(float) poses;
    TD_ARRAY_OF(TdMatrix) scratch;
    uint32_t first_pose; // among the scenery's, in fours of floats
    uint32_t culled;
    bool failed; // memory ran out
};

// An instance from one vantage.
typedef struct TdMeshEntry {
    uint64_t order;
    const TdPlacedMesh *placed;
} TdMeshEntry;

// Entries that are one draw.
typedef struct TdMeshBatch {
    uint32_t kind, vantage, level;
    uint32_t first, count;
    uint64_t order; // if it blends: among the shot's quads
} TdMeshBatch;

// Chunks of a crowd that are one draw for each part of its figure, or one in all as impostors.
typedef struct TdCrowdBatch {
    uint32_t crowd, vantage;
    bool impostors;
    uint8_t levels[TD_FIGURE_MOST_PARTS];
    uint32_t first, count;
    uint32_t first_seat, seat_count; // of a backdrop's impostors: among the scenery's `seats`
} TdCrowdBatch;

typedef struct TdChunkEntry {
    uint64_t order;
    uint32_t chunk;
} TdChunkEntry;

typedef struct TdScenery {
    TdCamera camera;
    TdVec2 size; // in pixels
    TdQuality quality;
    TdEnvironment environment;
    TdLight suns[TD_MOST_DIRECTIONAL_LIGHTS]; // the brightest first
    uint32_t sun_count;
    TD_ARRAY_OF(TdLight) lamps;       // point and spot lights
    bool dropped_suns, dropped_lamps; // for being too many
    bool has_sight;
    TdSight sight;

    TD_ARRAY_OF(TdMeshes) lanes;
    uint32_t lanes_used, pose_count;
    TdMeshKinds kinds;                   // each holds its mesh and images
    TD_ARRAY_OF(TdCrowdInstance) crowds; // each holds its crowd and figure

    // Once finished:
    TD_ARRAY_OF(TdMeshEntry) entries, entry_scratch;
    TD_ARRAY_OF(TdMeshBatch) batches; // by vantage; the camera's that blend follow its others
    TD_ARRAY_OF(TdChunkEntry) chunks, chunk_scratch;
    TD_ARRAY_OF(uint32_t) seats, seat_scratch; // each batch's from far to near
    TD_ARRAY_OF(TdCrowdBatch) crowd_batches;
    uint32_t culled, occluded; // instances and members that the camera is spared
    TdOcclusion occlusion;
} TdScenery;

// A zeroed scenery is empty. One keeps its memory from a reset to the next start.
void td_scenery_start(TdScenery *scenery, const TdCamera *camera, TdVec2 size,
                      const TdQuality *quality);
void td_scenery_reset(TdScenery *scenery);
void td_scenery_free(TdScenery *scenery);

// These return false when memory runs out.
bool td_scenery_add_light(TdScenery *scenery, const TdLight *light);
bool td_scenery_add_meshes(TdScenery *scenery, TdJobs *jobs, size_t count, TdMeshSource *source,
                           const void *user);
bool td_scenery_add_crowd(TdScenery *scenery, const TdCrowdInstance *instance);
bool td_scenery_finish(TdScenery *scenery);

// Whether it has anything to draw, in sight or not. A shot without is drawn as in 2D.
bool td_scenery_shows(const TdScenery *scenery);

// Between the files of this folder:
const TdSight *td_scenery_sight(TdScenery *scenery);
bool td_scenery_occlude(TdScenery *scenery);
bool td_scenery_batch_meshes(TdScenery *scenery);
bool td_scenery_batch_crowds(TdScenery *scenery);
bool td_scenery_order_seats(TdScenery *scenery, TdCrowdBatch *batch);
void td_scenery_release_kinds(TdScenery *scenery);
void td_mesh_kinds_free(TdMeshKinds *kinds);
void td_meshes_free(TdMeshes *meshes);

// Eight bits that grow with the distance from the camera, for drawing near things first.
uint32_t td_scenery_remoteness(const TdScenery *scenery, TdMeshBounds bounds);
