// Objects as the entries of a scene file, whose places are those in the map.
#include "plugins/tiled/import.h"
#include "systems/scene/asset.h"

#define CLASS_PREFAB "prefabs/%s.scene.json"

// One object on its way to an entity.
typedef struct Making {
    TiledImport *import;
    const TiledObject *object;
    const TdValue *fields;
    TdMapLayer *layer;
    const TdTile *tile; // or NULL
    const char *class_name;
    TdValue properties, components;
    const TdValue *prefab; // the components of its prefab's root, or NULL
    TdVec2 size, center;   // `center` is where its entity is, from its position and before turning
    TdVec2 position;       // of its entity in the map
    double degrees;
    TdTilePlace place; // of its tile, from `center`
    TdOutline outline; // the same
} Making;

static void add(const Making *making, TdValue *to, const char *key, TdValue value) {
    if (!value.file) {
        value.file = making->fields->file;
        value.line = making->fields->line;
    }
    td_value_add(making->import->kept, to, key, value);
}

static TdValue floats(const Making *making, size_t count, const float *numbers) {
    return td_value_floats(making->import->kept, numbers, count);
}

// From its layer, where they concern entities; then its tile, its template and itself.
static TdValue gather_properties(const Making *making) {
    TiledImport *import = making->import;
    TdValue all = td_object();
    const TdValue *shared = &making->layer->properties;
    for (uint32_t i = 0; i < shared->count; i++) {
        const char *name = shared->items[i].key;
        if (strchr(name, '.') || !strcmp(name, "solid") || !strcmp(name, "prefab"))
            td_value_add(import->kept, &all, name, shared->items[i]);
    }
    if (making->tile && making->tile->properties)
        all = td_value_merge(import->kept, &all, making->tile->properties);
    const TdValue *holders[] = {making->object->template, making->fields};
    for (size_t i = 0; i < TD_COUNT(holders); i++) {
        TdValue own = tiled_properties(import, holders[i]);
        all = td_value_merge(import->kept, &all, &own);
    }
    return all;
}

static void find_prefab(Making *making, TdValue *entry) {
    TiledImport *import = making->import;
    TdAssetLoad *load = import->load;
    const TdValue *given = td_value_find(&making->properties, "prefab");
    const char *path = tiled_text(import, &making->properties, "prefab");
    TdAssetId file;
    TdError absent;
    if (!given && making->class_name[0]) {
        path = td_arena_format(import->kept, CLASS_PREFAB, making->class_name);
        if (!path)
            return;
        if (!td_names_add(load->names, path, &file, &absent) ||
            !td_asset_load_find(load, file, &absent)) {
            tiled_allocated(import, !strstr(absent.message, TD_OUT_OF_MEMORY));
            return;
        }
    }
    if (!path[0] || import->failed)
        return;
    const TdSceneAsset *prefab = NULL;
    if (td_names_add(load->names, path, &file, import->error))
        prefab = td_asset_load_dependency(load, file, TD_ASSET_SCENE, import->error);
    const TdValue *where = given ? given : making->fields;
    if (!prefab)
        td_error_asked_by(import->error, where->file, where->line);
    else
        making->prefab = td_scene_asset_root(prefab);
    import->failed = !prefab;
    add(making, entry, "prefab", td_string(path));
}

static void measure_tile(Making *making, const TdTile *tile) {
    const TiledImport *import = making->import;
    uint32_t cell = making->object->cell & ~(TD_CELL_DIAGONAL | TD_CELL_TURN_120);
    const TiledTileset *tileset = &import->tilesets.items[import->tilesets.count - 1];
    while (tileset->first > (cell & TD_CELL_TILE))
        tileset--;
    TdVec2 *size = &making->size, own = td_tile_size(tile);
    *size = (TdVec2){size->x > 0 ? size->x : own.x, size->y > 0 ? size->y : own.y};
    TdVec2 foot = {-tileset->alignment.x * size->x, (1 - tileset->alignment.y) * size->y};
    making->place = td_tile_place(import->map, tile, cell, foot, *size);
    making->center = making->place.center;
    making->place.center = (TdVec2){0};
}

static void measure(Making *making) {
    TiledImport *import = making->import;
    TdVec2 grid = tiled_object_grid(import->map), *center = &making->center;
    TiledShape shape = tiled_shape(import, making->fields);
    making->size = tiled_vector(import, making->fields, "width", "height", 0);
    making->degrees = tiled_number(import, making->fields, "rotation", 0, 1e6);
    if (making->tile) {
        measure_tile(making, making->tile);
    } else {
        making->outline = tiled_outline(import, making->fields, grid, &import->scratch);
        if (shape <= TILED_ELLIPSE || shape == TILED_TEXT)
            *center = tiled_project(grid, (TdVec2){making->size.x / 2, making->size.y / 2});
        for (uint32_t i = 0; i < making->outline.count; i++) {
            making->outline.points[i].x -= center->x;
            making->outline.points[i].y -= center->y;
        }
    }
    TdVec2 at = making->object->position, turned = tiled_turn(*center, making->degrees);
    at.x += grid.x * (float)import->map->height / 2;
    making->position = (TdVec2){at.x + turned.x + making->layer->offset.x,
                                at.y + turned.y + making->layer->offset.y};
}

static void add_transform(Making *making) {
    const TdValue *own = td_value_find(td_value_find(making->prefab, "transform"), "position");
    float depth = own && own->count == 3 ? (float)td_value_number(&own->items[2]) : 0;
    TdValue transform = td_object();
    add(making, &transform, "position",
        floats(making, 3, (float[]){making->position.x, 0 - making->position.y, depth}));
    TdQuat turn = td_quat_around((TdVec3){0, 0, 1}, -making->degrees * TD_PI / 180);
    if (making->degrees != 0)
        add(making, &transform, "rotation", floats(making, 4, (float[]){0, 0, turn.z, turn.w}));
    add(making, &making->components, "transform", transform);
}

// An entity is in one place for all cameras, so the layer itself draws what has parallax.
static void add_picture(Making *making) {
    TdMapLayer *layer = making->layer;
    TdMapPicture picture = {
        making->tile,
        {{making->position.x - layer->offset.x, making->position.y - layer->offset.y},
         tiled_turn(making->place.right, making->degrees),
         tiled_turn(making->place.up, making->degrees)}};
    if (tiled_flag(making->import, making->fields, "visible", true))
        tiled_allocated(making->import,
                        TD_APPEND(&layer->pictures, making->import->kept->heap, picture));
}

static void add_sprite(Making *making, const TdTile *tile) {
    TiledImport *import = making->import;
    if (tile->frame_count)
        tile = &import->map->tiles.items[tile->frames[0].tile];
    TdVec2 size = td_tile_size(tile);
    TdTilePlace place = making->place;
    TdColor color = making->layer->color;
    color.a *= (float)fabs(tiled_number(import, making->fields, "opacity", 1, 1));
    bool visible = tiled_flag(import, making->fields, "visible", true);
    for (uint32_t link = making->object->layer + 1; link;
         link = import->map->layers.items[link - 1].group)
        visible = visible && import->map->layers.items[link - 1].visible;
    TdValue sprite = td_object();
    add(making, &sprite, "image", td_string(td_names_text(import->load->names, tile->image)));
    add(making, &sprite, "source",
        floats(making, 4, (float[]){tile->texels[0], tile->texels[1], size.x, size.y}));
    add(making, &sprite, "size",
        floats(making, 2, (float[]){2 * fabsf(place.right.x), 2 * fabsf(place.up.y)}));
    add(making, &sprite, "color", floats(making, 4, (float[]){color.r, color.g, color.b, color.a}));
    add(making, &sprite, "layer", td_integer(making->layer->draw_layer));
    add(making, &sprite, "flip_x", td_boolean(place.right.x < 0));
    add(making, &sprite, "flip_y", td_boolean(place.up.y > 0));
    add(making, &sprite, "visible", td_boolean(visible));
    add(making, &making->components, "sprite", sprite);
}

// The colliders of its shape, or of its tile's shapes, as a list.
static TdValue shapes_of(const Making *making) {
    TiledImport *import = making->import;
    const TdTile *tile = making->tile;
    TdValue shapes = td_list();
    TdVec2 size = tile ? td_tile_size(tile) : (TdVec2){0};
    TdVec2 corners[] = {{0, 0}, {size.x, 0}, size, {0, size.y}};
    TdOutline whole = tile ? (TdOutline){TD_OUTLINE_POLYGON, 4, corners} : making->outline;
    uint32_t count = tile ? tile->outline_count : 0;
    for (uint32_t i = 0; i < (count ? count : 1); i++) {
        TdOutline outline = count ? tile->outlines[i] : whole;
        TdVec2 *points = td_arena_alloc(&import->scratch, (outline.count + 1) * sizeof *points);
        if (!tiled_allocated(import, points != NULL))
            break;
        for (uint32_t j = 0; j < outline.count; j++)
            points[j] =
                tile ? td_tile_point(tile, &making->place, outline.points[j]) : outline.points[j];
        outline.points = points;
        TdValue shape = td_outline_collider(&outline, (float)import->map->cell_width, import->kept);
        if (shape.kind != TD_VALUE_NULL)
            add(making, &shapes, NULL, shape);
    }
    return shapes;
}

static bool has_form(const TdValue *collider) {
    return collider && (collider->kind != TD_VALUE_OBJECT || td_value_find(collider, "shape") ||
                        td_value_find(collider, "size") || td_value_find(collider, "radius"));
}

// Gives its shape to a collider that has none of its own.
static void shape_collider(Making *making) {
    TiledImport *import = making->import;
    const TdValue *own = td_value_find(&making->components, "collider");
    const TdValue *inherited = td_value_find(making->prefab, "collider");
    bool implied = own || inherited || (making->tile && making->tile->solid);
    if (!tiled_flag(import, &making->properties, "solid", implied)) {
        if (own || inherited)
            td_value_set(import->kept, &making->components, "collider", (TdValue){0});
        return;
    }
    if (has_form(own) || has_form(inherited))
        return;
    TdValue shapes = shapes_of(making), base = own ? *own : td_object();
    base = td_value_merge(import->kept, inherited, &base);
    for (uint32_t i = 0; i < shapes.count; i++) {
        shapes.items[i] = td_value_merge(import->kept, &base, &shapes.items[i]);
        shapes.items[i].file = shapes.file = making->fields->file;
        shapes.items[i].line = shapes.line = making->fields->line;
    }
    if (shapes.count)
        td_value_set(import->kept, &making->components, "collider", shapes);
}

static TdValue describe(const Making *making) {
    TiledImport *import = making->import;
    TiledShape shape = tiled_shape(import, making->fields);
    TdValue facts = td_object(), points = td_list();
    add(making, &facts, "name",
        td_string(tiled_keep(import, tiled_text(import, making->fields, "name"))));
    add(making, &facts, "class", td_string(tiled_keep(import, making->class_name)));
    add(making, &facts, "layer", td_string(making->layer->name));
    add(making, &facts, "shape",
        td_string(making->tile ? "tile" : tiled_keep(import, TILED_SHAPES[shape])));
    add(making, &facts, "width", td_number(making->size.x));
    add(making, &facts, "height", td_number(making->size.y));
    add(making, &facts, "properties", making->properties);
    if (making->tile)
        add(making, &facts, "tile", td_integer(making->object->cell & TD_CELL_TILE));
    if (shape == TILED_POLYGON || shape == TILED_POLYLINE) {
        for (uint32_t i = 0; i < making->outline.count; i++) {
            TdVec2 point = tiled_turn(making->outline.points[i], making->degrees);
            add(making, &points, NULL, floats(making, 2, (float[]){point.x, 0 - point.y}));
        }
        add(making, &facts, "points", points);
    }
    if (shape == TILED_TEXT) {
        const char *text = tiled_text(import, td_value_find(making->fields, "text"), "text");
        add(making, &facts, "text", td_string(tiled_keep(import, text)));
        if (!making->prefab && !td_value_find(&making->components, "script"))
            tiled_warn(import, making->fields,
                       "text objects are not drawn; a script can read this one by tilemap.object");
    }
    return facts;
}

static TdValue make_entry(TiledImport *import, uint32_t index) {
    const TiledObject *object = &import->objects.items[index];
    Making making = {import,
                     object,
                     &object->fields,
                     &import->map->layers.items[object->layer],
                     td_tile_map_tile(import->map, object->cell),
                     tiled_class(import, &object->fields),
                     .components = td_object()};
    if (!making.class_name[0] && making.tile && making.tile->class_name)
        making.class_name = making.tile->class_name;
    making.properties = gather_properties(&making);
    TdValue entry = td_object(), mark = td_object();
    add(&making, &entry, "id", td_string(object->id));
    find_prefab(&making, &entry);
    measure(&making);
    add_transform(&making);
    add(&making, &mark, "file", td_string(import->load->path));
    add(&making, &mark, "index", td_integer(index));
    if (making.tile && !making.prefab &&
        (making.layer->parallax.x != 1 || making.layer->parallax.y != 1)) {
        add_picture(&making);
    } else if (making.tile && !td_value_find(making.prefab, "sprite")) {
        add_sprite(&making, making.tile);
        if (making.tile->frame_count)
            add(&making, &mark, "animation", td_integer(object->cell & TD_CELL_TILE));
    }
    add(&making, &making.components, "map_object", mark);
    tiled_apply_properties(import, &making.properties, making.prefab, &making.components);
    shape_collider(&making);
    add(&making, &entry, "components", making.components);
    add(&making, &import->map->objects, NULL, describe(&making));
    entry.file = object->fields.file;
    entry.line = object->fields.line;
    return entry;
}

void tiled_make_entities(TiledImport *import) {
    TdValue entries = td_list(), scene = td_object();
    for (uint32_t i = 0; i < import->objects.count && tiled_allocated(import, true); i++)
        td_value_add(import->kept, &entries, NULL, make_entry(import, i));
    td_value_add(import->kept, &scene, "entities", entries);
    if (!entries.count || !tiled_allocated(import, true))
        return;
    import->map->entities = td_scene_asset_create(import->load, &scene, import->error);
    import->failed = !import->map->entities;
}
