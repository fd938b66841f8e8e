// What the files of the tilemap system share.
#pragma once

#include "resources/image.h"
#include "systems/scene/scene.h"
#include "systems/scene/template.h"
#include "systems/tilemap/tilemap.h"

struct TdTilemaps {
    TdGameContext *context;
    TdScene *scene;
    TdColumn *column, *objects;
    TdEntitySource source;
    TdMap held; // by id: one count of a map's asset. In the presentation heap, as it is no state.
    TdAssetSet images;
};

// tilemap.c: loads a map if need be.
const TdTileMap *td_tilemaps_load(TdTilemaps *tilemaps, TdAssetId file, TdError *error);

// The change that a script made to a layer's visibility, or NULL.
TdLayerChange *td_tilemap_layer_change(const TdTilemapRow *row, const TdMapLayer *layer);

// colliders.c: replaces the entity's colliders with those of its tiles.
bool td_tilemap_build_colliders(TdTilemaps *tilemaps, const TdPlacedMap *placed, TdError *error);
bool td_tilemap_cell_collides(const TdTileMap *map, const TdMapLayer *layer, uint32_t cell);

// drawing.c
bool td_tilemaps_draw(const TdGameContext *context, TdDraw *draw, TdError *error);

// functions.c, which fails to compile when the count is wrong.
enum {
    TD_TILEMAP_FUNCTION_COUNT = 11
};
extern const TdFunction td_tilemap_functions[];
