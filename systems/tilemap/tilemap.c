// The system: its components, the maps that it holds, and each entity's changes.
#include "resources/project.h"
#include "systems/scene/bounds.h"
#include "systems/sprite/sprite.h"
#include "systems/tilemap/tilemap_private.h"

#define OWN .flags = TD_FIELD_INTERNAL
#define YES .initial.number = 1

// Maps -----------------------------------------------------------------------------------------

static TdAsset *hold(TdTilemaps *tilemaps, TdAssetId file, TdError *error) {
    const TdGameContext *context = tilemaps->context;
    TdMapEntry *entry = file ? td_map_find(&tilemaps->held, file) : NULL;
    if (entry)
        return entry->pointer;
    TdAsset *asset =
        td_assets_acquire(td_resource_assets(context->resource), file, TD_ASSET_TILE_MAP, error);
    entry = asset ? td_map_put(&tilemaps->held, context->presentation, file) : NULL;
    if (entry)
        return entry->pointer = asset;
    if (asset)
        (void)td_fail_memory(error);
    td_asset_release(asset);
    return NULL;
}

static void release_all(TdTilemaps *tilemaps) {
    for (uint32_t i = 0; i < tilemaps->held.capacity; i++)
        if (tilemaps->held.entries[i].key)
            td_asset_release(tilemaps->held.entries[i].pointer);
    td_map_clear(&tilemaps->held);
}

const TdTileMap *td_tilemaps_load(TdTilemaps *tilemaps, TdAssetId file, TdError *error) {
    const TdAsset *asset = hold(tilemaps, file, error);
    return asset ? td_asset_data(asset) : NULL;
}

bool td_tilemap_open(TdTilemaps *tilemaps, TdEntity entity, TdPlacedMap *placed, TdError *error) {
    char label[TD_ENTITY_LABEL_SIZE];
    *placed = (TdPlacedMap){entity, td_component(tilemaps->column, entity)};
    if (!placed->row)
        return td_fail(error, "%s has no tilemap", td_scene_label(tilemaps->scene, entity, label));
    placed->map = td_tilemaps_load(tilemaps, placed->row->file, error);
    return placed->map != NULL;
}

static bool acquire_objects(TdGameContext *context, const void *data, TdAsset **asset,
                            const TdSceneAsset **entities, TdError *error) {
    const TdTilemapRow *row = data;
    TdAsset *held = hold(context->system, row->file, error);
    if (held && row->objects)
        *entities = ((const TdTileMap *)td_asset_data(held))->entities;
    if (*entities)
        *asset = td_asset_retain(held);
    return held != NULL;
}

// Changes --------------------------------------------------------------------------------------

static bool comes_before(const TdTileChange *a, const TdTileChange *b) {
    if (a->layer != b->layer)
        return a->layer < b->layer;
    return a->row != b->row ? a->row < b->row : a->column < b->column;
}

// Whether that cell has a change, and where it is or would go.
static bool find_change(const TdTilemapRow *row, const TdTileChange *wanted, uint32_t *place) {
    uint32_t low = 0, high = row->changes.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (comes_before(&row->changes.items[middle], wanted))
            low = middle + 1;
        else
            high = middle;
    }
    *place = low;
    return low < row->changes.count && !comes_before(wanted, &row->changes.items[low]);
}

uint32_t td_tilemap_get(const TdPlacedMap *placed, const TdMapLayer *layer, int32_t column,
                        int32_t row) {
    uint32_t place;
    if (!td_cell_range_holds(placed->map->bounds, column, row))
        return 0;
    return find_change(placed->row, &(TdTileChange){layer->key, row, column}, &place)
               ? placed->row->changes.items[place].cell
               : td_tile_map_cell(placed->map, layer, column, row);
}

// Brings this system a turn as soon as the callback that changed tiles is done.
static const TdEventDecl colliders_stale = {.type = {.name = "colliders_stale"}};

static bool mark_stale(TdGameContext *context, TdEntity entity, TdTilemapRow *row, TdError *error) {
    if (!row->stale)
        row->stale = td_context_raise(context, &colliders_stale, entity, NULL, error);
    return row->stale;
}

bool td_tilemap_set(TdTilemaps *tilemaps, const TdPlacedMap *placed, const TdMapLayer *layer,
                    int32_t column, int32_t row, uint32_t cell, TdError *error) {
    const TdTileMap *map = placed->map;
    TdTilemapRow *own = placed->row;
    if (!td_cell_range_holds(map->bounds, column, row))
        return td_fail(
            error, "column %d, row %d is outside the map: columns %d to %d, rows %d to %d", column,
            row, map->bounds.left, map->bounds.right - 1, map->bounds.top, map->bounds.bottom - 1);
    if (cell && !td_tile_map_tile(map, cell))
        return td_fail(error, "the map has no tile %u", cell & TD_CELL_TILE);
    TdTileChange change = {layer->key, row, column, cell};
    uint32_t place, before = td_tilemap_get(placed, layer, column, row);
    if (before == cell)
        return true;
    if (!find_change(own, &change, &place)) {
        if (!TD_APPEND(&own->changes, tilemaps->context->heap, change))
            return td_fail_memory(error);
        memmove(own->changes.items + place + 1, own->changes.items + place,
                (own->changes.count - 1 - place) * sizeof change);
    }
    own->changes.items[place] = change;
    if (cell == td_tile_map_cell(map, layer, column, row))
        memmove(own->changes.items + place, own->changes.items + place + 1,
                (--own->changes.count - place) * sizeof change);
    bool matters =
        td_tilemap_cell_collides(map, layer, before) || td_tilemap_cell_collides(map, layer, cell);
    return !matters || !own->collide || mark_stale(tilemaps->context, placed->entity, own, error);
}

TdLayerChange *td_tilemap_layer_change(const TdTilemapRow *row, const TdMapLayer *layer) {
    for (uint32_t i = 0; i < row->layer_changes.count; i++)
        if (row->layer_changes.items[i].layer == layer->key)
            return &row->layer_changes.items[i];
    return NULL;
}

// Components -----------------------------------------------------------------------------------

static const TdField tile_change_fields[] = {
    TD_FIELD(TdTileChange, layer, TD_NAME),
    TD_FIELD(TdTileChange, row, TD_INT),
    TD_FIELD(TdTileChange, column, TD_INT),
    TD_FIELD(TdTileChange, cell, TD_UINT),
};
static const TdType tile_change_type = TD_TYPE("tile_change", TdTileChange, tile_change_fields);

static const TdField layer_change_fields[] = {
    TD_FIELD(TdLayerChange, layer, TD_NAME),
    TD_FIELD(TdLayerChange, visible, TD_BOOL),
};
static const TdType layer_change_type = TD_TYPE("layer_change", TdLayerChange, layer_change_fields);

static const TdField tilemap_fields[] = {
    TD_FIELD(TdTilemapRow, file, TD_ASSET, .asset_type = TD_ASSET_TILE_MAP,
             .doc = "The map. Tiled's files need \"tiled\" among the project's plugins."),
    TD_FIELD(TdTilemapRow, color, TD_COLOR, .initial.vector = {1, 1, 1, 1},
             .doc = "Multiplies its tile and image layers."),
    TD_FIELD(TdTilemapRow, visible, TD_BOOL, YES, .doc = "Whether those layers are drawn."),
    TD_FIELD(TdTilemapRow, pixelated, TD_BOOL, .doc = "Draws them with sharp, square pixels."),
    TD_FIELD(TdTilemapRow, parallax, TD_BOOL, YES, .doc = "Whether their parallax factors apply."),
    TD_FIELD(TdTilemapRow, collide, TD_BOOL, YES, .doc = "Whether its tiles become colliders."),
    TD_FIELD(TdTilemapRow, objects, TD_BOOL, YES, .doc = "Whether its objects become entities."),
    TD_FIELD(TdTilemapRow, stale, TD_BOOL, OWN),
    TD_FIELD(TdTilemapRow, ticks, TD_INT64, OWN),
    TD_FIELD(TdTilemapRow, digest, TD_INT64, OWN),
    TD_FIELD(TdTilemapRow, changes, TD_ARRAY, .element = TD_STRUCT, .type = &tile_change_type, OWN),
    TD_FIELD(TdTilemapRow, layer_changes, TD_ARRAY, .element = TD_STRUCT,
             .type = &layer_change_type, OWN),
};

static const TdField object_fields[] = {
    TD_FIELD(TdMapObject, file, TD_ASSET, .asset_type = TD_ASSET_TILE_MAP, .doc = "Its map."),
    TD_FIELD(TdMapObject, index, TD_UINT, .doc = "Its place among the map's objects, from 0."),
    TD_FIELD(TdMapObject, animation, TD_UINT,
             .doc = "The animated tile that its sprite follows, or 0 for none."),
};

static bool check_tilemap(const void *row, TdError *error) {
    return ((const TdTilemapRow *)row)->file || td_fail(error, "a tilemap needs a \"file\"");
}

static bool rebuild(TdTilemaps *tilemaps, TdEntity entity, TdError *error) {
    TdPlacedMap placed;
    if (!td_tilemap_open(tilemaps, entity, &placed, error))
        return false;
    placed.row->stale = false;
    return td_tilemap_build_colliders(tilemaps, &placed, error);
}

static bool added(TdGameContext *context, TdEntity entity, void *row, const TdValue *source,
                  TdError *error) {
    (void)row;
    (void)source;
    return rebuild(context->system, entity, error);
}

static bool changed(TdGameContext *context, TdEntity entity, void *row, const TdField *field,
                    TdError *error) {
    if (field->offset == offsetof(TdTilemapRow, file) ||
        field->offset == offsetof(TdTilemapRow, objects))
        return td_fail(error, "a tilemap's %s cannot change; destroy the entity and spawn another",
                       field->name);
    return field->offset != offsetof(TdTilemapRow, collide) ||
           mark_stale(context, entity, row, error);
}

// The maps that are still in use are taken again when next wanted.
static bool leaving(TdGameContext *context, TdEntity entity, void *row, TdError *error) {
    (void)entity;
    (void)row;
    (void)error;
    release_all(context->system);
    return true;
}

static bool removing(TdGameContext *context, TdEntity entity, void *row, TdError *error) {
    ((TdTilemapRow *)row)->collide = false;
    return (td_entity_dying(context->world, entity) || rebuild(context->system, entity, error)) &&
           leaving(context, entity, row, error);
}

// Its file may have changed while it was away.
static bool returned(TdGameContext *context, TdEntity entity, void *row, TdError *error) {
    (void)row;
    return td_context_raise(context, &colliders_stale, entity, NULL, error);
}

static const TdComponentDecl components[] = {
    {TD_TYPE("tilemap", TdTilemapRow, tilemap_fields),
     .doc = "A tile map with its top left corner on the entity, a unit to each pixel.",
     .check = check_tilemap, .added = added, .changed = changed, .removing = removing,
     .leaving = leaving, .returned = returned},
    {TD_TYPE("map_object", TdMapObject, object_fields),
     .doc = "On each entity that a tile map's object became; see tilemap.object."},
};

// The system -----------------------------------------------------------------------------------

static bool init(TdGameContext *context, TdError *error) {
    (void)error;
    TdTilemaps *tilemaps = context->system;
    TdColumn *column = td_world_column(context->world, &components[0]);
    *tilemaps = (TdTilemaps){
        .context = context,
        .scene = td_context_system(context, "scene"),
        .column = column,
        .objects = td_world_column(context->world, &components[1]),
        .source = {column, acquire_objects},
        .images = {td_resource_assets(context->resource), context->presentation},
    };
    td_scene_add_entity_source(tilemaps->scene, &tilemaps->source);
    return true;
}

// Keeps a tile object's sprite in step with the same tile in its map's layers.
static bool animate(TdTilemaps *tilemaps, const TdMapObject *object, TdEntity entity,
                    TdError *error) {
    TdEntity parent = td_scene_parent(tilemaps->scene, entity);
    const TdTilemapRow *row = td_component(tilemaps->column, parent);
    const TdColumn *sprites = td_world_find_column(tilemaps->context->world, "sprite", error);
    TdSprite *sprite = sprites ? td_component(sprites, entity) : NULL;
    if (!row || !sprite || row->file != object->file)
        return true;
    const TdTileMap *map = td_tilemaps_load(tilemaps, row->file, error);
    const TdTile *tile = map ? td_tile_map_tile(map, object->animation) : NULL;
    if (tile) {
        tile = td_tile_map_frame(map, tile, row->ticks);
        sprite->image = tile->image;
        for (int i = 0; i < 4; i++)
            sprite->source[i] = tile->texels[i] - (i < 2 ? 0 : tile->texels[i - 2]);
    }
    return map != NULL;
}

static bool update(TdGameContext *context, TdError *error) {
    TdTilemaps *tilemaps = context->system;
    const TdWorld *world = context->world;
    for (uint32_t i = 0; i < tilemaps->column->count; i++)
        if (!td_entity_paused(world, tilemaps->column->slots[i]))
            ((TdTilemapRow *)td_column_row(tilemaps->column, i))->ticks++;
    for (uint32_t i = 0; i < tilemaps->objects->count; i++) {
        const TdMapObject *object = td_column_row(tilemaps->objects, i);
        uint32_t slot = tilemaps->objects->slots[i];
        if (object->animation && !td_entity_paused(world, slot) &&
            !animate(tilemaps, object, td_entity_at(world, slot), error))
            return false;
    }
    return true;
}

static bool on_event(TdGameContext *context, const TdEvent *event, TdError *error) {
    TdTilemaps *tilemaps = context->system;
    return event->decl != &colliders_stale || !td_entity_alive(context->world, event->target) ||
           !td_component(tilemaps->column, event->target) ||
           rebuild(tilemaps, event->target, error);
}

static bool reloaded(TdGameContext *context, const TdGameContext *before, TdError *error) {
    TdTilemaps *tilemaps = context->system;
    for (uint32_t i = 0; i < tilemaps->column->count; i++) {
        TdAssetId file = ((const TdTilemapRow *)td_column_row(tilemaps->column, i))->file;
        uint32_t slot = tilemaps->column->slots[i];
        if (slot && hold(before->system, file, error) != hold(tilemaps, file, error) &&
            !rebuild(tilemaps, td_entity_at(context->world, slot), error))
            return false;
    }
    return true;
}

// A save holds the walls of the map as it was then, and the tiles are drawn as they are now.
static bool loaded(TdGameContext *context, const TdLoaded *versions, TdError *error) {
    (void)versions;
    TdTilemaps *tilemaps = context->system;
    for (uint32_t i = 0; i < tilemaps->column->count; i++) {
        uint32_t slot = tilemaps->column->slots[i];
        if (slot && !rebuild(tilemaps, td_entity_at(context->world, slot), error))
            return false;
    }
    return true;
}

static bool derive(TdGameContext *context, TdError *error) {
    TdTilemaps *tilemaps = context->system;
    td_asset_set_age(&tilemaps->images);
    for (uint32_t i = 0; i < tilemaps->column->count; i++)
        if (!hold(tilemaps, ((const TdTilemapRow *)td_column_row(tilemaps->column, i))->file,
                  error))
            return false;
    return true;
}

static void destroy(TdGameContext *context) {
    TdTilemaps *tilemaps = context->system;
    release_all(tilemaps);
    td_asset_set_free(&tilemaps->images);
}

static const TdGameSystemDecl tilemap_system = {
    .name = "tilemap",
    .doc = "Draws tile maps, and makes their objects and colliders.",
    .version = 1,
    .needs = TD_NAMES("scene", "sprite"),
    .size = sizeof(TdTilemaps),
    .components = TD_LIST(components),
    .functions = {td_tilemap_functions, TD_TILEMAP_FUNCTION_COUNT},
    .init = init,
    .update = update,
    .on_event = on_event,
    .loaded = loaded,
    .reloaded = reloaded,
    .destroy = destroy,
    .derive = derive,
    .draw = td_tilemaps_draw,
};

// A map is picked after whatever stands on it.
static bool measure(const TdGameContext *context, const void *data, TdEntityBounds *bounds) {
    const TdTilemapRow *row = data;
    const TdMapEntry *held =
        row->file ? td_map_find(&((const TdTilemaps *)context->system)->held, row->file) : NULL;
    if (!held || !row->visible)
        return false;
    const TdTileMap *map = td_asset_data(held->pointer);
    TdVec2 low, high;
    td_tile_map_extent(map, map->bounds, &low, &high);
    *bounds = (TdEntityBounds){{low.x, -high.y}, {high.x, -low.y}, INT32_MIN};
    return true;
}

static const TdBoundsDecl tilemap_bounds = {components, measure};

bool td_tilemap_register(TdRegistry *registry, TdError *error) {
    return td_registry_add(registry, TD_KIND_BOUNDS, "tilemap", &tilemap_bounds, error) &&
           td_registry_add_system(registry, &tilemap_system, error);
}
