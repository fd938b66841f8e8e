// The tilemap system: shows a shared map (map.h) on an entity, with that entity's own changes.
// Get it with td_context_system(context, "tilemap"), and use it on the instance's thread.
#pragma once

#include "runtime/game/context.h"
#include "runtime/game/registry.h"
#include "systems/tilemap/map.h"

typedef struct TdTilemaps TdTilemaps;

typedef struct TdTileChange {
    TdName layer;
    int32_t row, column;
    uint32_t cell;
} TdTileChange;

typedef struct TdLayerChange {
    TdName layer;
    bool visible;
} TdLayerChange;

// A row of the "tilemap" column.
typedef struct TdTilemapRow {
    TdAssetId file;
    TdColor color;
    bool visible, pixelated, parallax, collide, objects;

    // The system's own.
    bool stale; // its colliders are
    uint64_t ticks;
    uint64_t digest;                   // of the colliders that it last made
    TD_ARRAY_OF(TdTileChange) changes; // in the order of their members
    TD_ARRAY_OF(TdLayerChange) layer_changes;
} TdTilemapRow;

// A row of the "map_object" column.
typedef struct TdMapObject {
    TdAssetId file;
    uint32_t index, animation;
} TdMapObject;

// An entity's map. Valid until a tilemap component is added or removed.
typedef struct TdPlacedMap {
    TdEntity entity;
    TdTilemapRow *row;
    const TdTileMap *map;
} TdPlacedMap;

TD_API bool td_tilemap_open(TdTilemaps *tilemaps, TdEntity entity, TdPlacedMap *placed,
                            TdError *error);

// A cell of a tile layer with this entity's changes; 0 outside the map.
TD_API uint32_t td_tilemap_get(const TdPlacedMap *placed, const TdMapLayer *layer, int32_t column,
                               int32_t row);

// Changes it for this entity alone. Colliders follow when the running callback returns.
TD_API bool td_tilemap_set(TdTilemaps *tilemaps, const TdPlacedMap *placed, const TdMapLayer *layer,
                           int32_t column, int32_t row, uint32_t cell, TdError *error);

bool td_tilemap_register(TdRegistry *registry, TdError *error);
