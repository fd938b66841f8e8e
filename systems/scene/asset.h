// The "scene" asset type, and files of other types that hold entities.
#pragma once

#include "resources/assets.h"
#include "runtime/game/world.h"

#define TD_ASSET_SCENE "scene"

// The data of a scene asset. It is immutable, so any thread may read it.
typedef struct TdSceneAsset TdSceneAsset;

// For a loader. `authored` is shaped as a scene file, and must outlive the result; with NULL the
// file being loaded is one. Adds to the load's `data_size`.
TD_API TdSceneAsset *td_scene_asset_create(TdAssetLoad *load, const TdValue *authored,
                                           TdError *error);
TD_API void td_scene_asset_destroy(void *data);

// The components of the entity that is its root as a prefab; NULL if it has no entity.
TD_API const TdValue *td_scene_asset_root(const TdSceneAsset *scene);

// An entity of a scene whose prefabs are expanded. Places count from 0, in scene order.
typedef struct TdAuthoredEntity {
    const char *id;        // "" without one
    uint32_t parent;       // 1 + its place, or 0 for none
    const TdValue *source; // its entry in the file that wrote it
} TdAuthoredEntity;

TD_API uint32_t td_scene_asset_count(const TdSceneAsset *scene);
TD_API TdAuthoredEntity td_scene_asset_entity(const TdSceneAsset *scene, uint32_t place);

// The rows that a scene gives a component. Their entity fields mean nothing yet.
typedef struct TdAuthoredRows {
    const void *rows;
    const uint32_t *owners; // the place of each row's entity
    uint32_t count;
} TdAuthoredRows;

TD_API TdAuthoredRows td_scene_asset_rows(const TdSceneAsset *scene, const char *component);

// A component whose file holds entities, as a tile map holds objects. They are made together with
// the component's entity, as its children, and their ids join those around it.
typedef struct TdEntitySource {
    const TdColumn *column;
    // Gives one count of the asset that keeps `*entities` alive, or leaves both NULL for none.
    bool (*acquire)(TdGameContext *context, const void *row, TdAsset **asset,
                    const TdSceneAsset **entities, TdError *error);
    struct TdEntitySource *next; // the scene's own
} TdEntitySource;

// For a system's `init`. The source must last as long as the instance.
struct TdScene;
TD_API void td_scene_add_entity_source(struct TdScene *scene, TdEntitySource *source);
