// Draws the layers of each map: only the chunks in view, and their tiles in the map's own order.
#include "systems/sprite/sprite.h"
#include "systems/tilemap/tilemap_private.h"

enum {
    MOST_REPEATS = 1024 // along each axis
};

// One layer as one camera sees it.
typedef struct Drawing {
    TdTilemaps *tilemaps;
    const TdDraw *draw;
    const TdSpriteSettings *settings;
    TdPlacedMap placed;
    const TdMapLayer *layer;
    TdMatrix pose; // from the layer's pixels to the world
    uint32_t color;
    TdCellRange seen; // cells, or repeats of a picture
} Drawing;

// The image that one thread last looked up, which spares it the set's lock.
typedef struct Brush {
    TdQuads *quads;
    TdAssetId id;
    const TdImage *image;
    bool pending;
} Brush;

static TdVec3 direction(const Drawing *drawing, TdVec2 v) {
    return td_vec3_add_scaled(td_vec3_scale(drawing->pose.x, v.x), drawing->pose.y, v.y);
}

static bool paint_with(const Drawing *drawing, Brush *brush, const TdTile *tile, TdQuad *quad,
                       TdPaint *paint) {
    TdAssetSet *images = &drawing->tilemaps->images;
    if (brush->id != tile->image) {
        *brush = (Brush){brush->quads, tile->image};
        brush->image = drawing->draw->hurried ? td_image_set_try(images, brush->id, &brush->pending)
                                              : td_image_set_find(images, brush->id);
    }
    const TdImage *image = brush->image;
    if (!image || tile->texels[2] > image->width || tile->texels[3] > image->height) {
        *paint = (TdPaint){.flags = TD_PAINT_MISSING | TD_PAINT_NEAREST};
        quad->texels[2] = quad->texels[3] = TD_FALLBACK_SIDE;
        return !brush->pending;
    }
    memcpy(quad->texels, tile->texels, sizeof quad->texels);
    bool sharp = drawing->placed.row->pixelated || drawing->settings->pixelated;
    *paint = (TdPaint){image, .flags = TD_PAINT_PART | (sharp ? TD_PAINT_NEAREST : 0),
                       td_quad_level(quad, td_draw_pixel_size(drawing->draw, quad->center))};
    return true;
}

static void add_tile(const Drawing *drawing, Brush *brush, const TdTile *tile, TdTilePlace place) {
    TdQuad quad = {td_vec3_add(drawing->pose.origin, direction(drawing, place.center)),
                   drawing->color, direction(drawing, place.right), direction(drawing, place.up)};
    const TdTile *frame = td_tile_map_frame(drawing->placed.map, tile, drawing->placed.row->ticks);
    TdPaint paint;
    if (!td_frustum_sees(&drawing->draw->frustum, quad.center, quad.right, quad.up) ||
        !paint_with(drawing, brush, frame, &quad, &paint))
        return;
    // Its bottom edge, however it is turned.
    float drop = fabsf(place.up.y) + fabsf(place.right.y);
    TdQuad standing = {quad.center, .up = direction(drawing, (TdVec2){0, drop})};
    standing.center.y += drawing->pose.y.y * tile->sort_offset;
    uint64_t order =
        td_sprite_order(drawing->settings, drawing->draw, drawing->layer->draw_layer, &standing);
    td_quads_add(brush->quads, &paint, order, &quad);
}

// Tile layers ----------------------------------------------------------------------------------

static void add_cell(const Drawing *drawing, Brush *brush, int32_t column, int32_t row) {
    const TdTileMap *map = drawing->placed.map;
    uint32_t cell = td_tilemap_get(&drawing->placed, drawing->layer, column, row);
    const TdTile *tile = td_tile_map_tile(map, cell);
    if (tile)
        add_tile(drawing, brush, tile, td_tile_place_in_cell(map, tile, cell, column, row));
}

// A line is a row of cells, or in an isometric map those that stand side by side.
static void add_line(const Drawing *drawing, Brush *brush, int32_t line) {
    const TdTileMap *map = drawing->placed.map;
    TdCellRange seen = drawing->seen;
    int32_t width = seen.right - seen.left, height = seen.bottom - seen.top;
    if (map->orientation == TD_MAP_ISOMETRIC) {
        for (int32_t i = line < height ? 0 : line - height + 1; i <= line && i < width; i++)
            add_cell(drawing, brush, seen.left + i, seen.top + line - i);
    } else if (map->staggers_columns) {
        int32_t raised = td_tile_map_shifts(map, seen.left);
        for (int32_t pass = 0; pass < 2; pass++)
            for (int32_t i = raised ^ pass; i < width; i += 2)
                add_cell(drawing, brush, seen.left + i, seen.top + line);
    } else {
        int32_t row = map->draws_upward ? seen.bottom - 1 - line : seen.top + line;
        for (int32_t i = 0; i < width; i++)
            add_cell(drawing, brush, map->draws_leftward ? seen.right - 1 - i : seen.left + i, row);
    }
}

static void add_lines(const void *user, size_t first, size_t end, TdQuads *quads) {
    Brush brush = {quads};
    for (size_t line = first; line < end; line++)
        add_line(user, &brush, (int32_t)line);
}

static bool sees(const Drawing *drawing, TdCellRange range) {
    const TdTileMap *map = drawing->placed.map;
    TdVec2 low, high;
    float reach = map->reach;
    if (drawing->layer->chunks) {
        td_tile_map_extent(map, range, &low, &high);
    } else {
        TdTilePlace place = drawing->layer->pictures.items[0].place;
        TdVec2 size = td_tile_size(drawing->layer->pictures.items[0].tile);
        low = (TdVec2){place.center.x + size.x * ((float)range.left - 0.5f),
                       place.center.y + size.y * ((float)range.top - 0.5f)};
        high = (TdVec2){low.x + size.x * (float)(range.right - range.left),
                        low.y + size.y * (float)(range.bottom - range.top)};
        reach = 0;
    }
    TdVec3 center = direction(drawing, (TdVec2){(low.x + high.x) / 2, (low.y + high.y) / 2});
    return td_frustum_sees(&drawing->draw->frustum, td_vec3_add(drawing->pose.origin, center),
                           direction(drawing, (TdVec2){(high.x - low.x) / 2 + reach, 0}),
                           direction(drawing, (TdVec2){0, (high.y - low.y) / 2 + reach}));
}

// Widens `seen` to the parts of a range that are in view, by halving it down to `least` a side.
static void find_seen(Drawing *drawing, TdCellRange range, int32_t least) {
    TdCellRange *seen = &drawing->seen;
    int32_t width = range.right - range.left, height = range.bottom - range.top;
    bool known = td_cell_range_holds(*seen, range.left, range.top) &&
                 td_cell_range_holds(*seen, range.right - 1, range.bottom - 1);
    if (known || !width || !height || !sees(drawing, range))
        return;
    if (width > least || height > least) {
        TdCellRange first = range, second = range;
        if (width > height)
            first.right = second.left = range.left + width / 2;
        else
            first.bottom = second.top = range.top + height / 2;
        find_seen(drawing, first, least);
        find_seen(drawing, second, least);
    } else if (seen->left == seen->right) {
        *seen = range;
    } else {
        seen->left = range.left < seen->left ? range.left : seen->left;
        seen->top = range.top < seen->top ? range.top : seen->top;
        seen->right = range.right > seen->right ? range.right : seen->right;
        seen->bottom = range.bottom > seen->bottom ? range.bottom : seen->bottom;
    }
}

// Pictures -------------------------------------------------------------------------------------

static void add_pictures(const void *user, size_t first, size_t end, TdQuads *quads) {
    const Drawing *drawing = user;
    TdCellRange seen = drawing->seen;
    Brush brush = {quads};
    for (size_t i = first; i < end; i++) {
        const TdMapPicture *picture = &drawing->layer->pictures.items[i];
        TdVec2 size = td_tile_size(picture->tile);
        for (int32_t y = seen.top; y < seen.bottom && y < seen.top + MOST_REPEATS; y++)
            for (int32_t x = seen.left; x < seen.right && x < seen.left + MOST_REPEATS; x++) {
                TdTilePlace place = picture->place;
                place.center.x += size.x * (float)x;
                place.center.y += size.y * (float)y;
                add_tile(drawing, &brush, picture->tile, place);
            }
    }
}

// Layers ---------------------------------------------------------------------------------------

static bool is_shown(const TdPlacedMap *placed, const TdMapLayer *layer) {
    const TdLayerChange *change = td_tilemap_layer_change(placed->row, layer);
    return (change ? change->visible : layer->visible) &&
           (!layer->group || is_shown(placed, &placed->map->layers.items[layer->group - 1]));
}

static float along(TdVec3 v, TdVec3 axis) {
    float square = td_vec3_dot(axis, axis);
    return square > 0 ? td_vec3_dot(v, axis) / square : 0;
}

static bool draw_layer(Drawing drawing, TdDraw *draw, TdError *error) {
    const TdMapLayer *layer = drawing.layer;
    const TdTileMap *map = drawing.placed.map;
    TdColor a = layer->color, b = drawing.placed.row->color;
    drawing.color = td_quad_color((TdColor){a.r * b.r, a.g * b.g, a.b * b.b, a.a * b.a});
    if (!drawing.color || !is_shown(&drawing.placed, layer))
        return true;
    TdVec2 shift = layer->offset;
    if (drawing.placed.row->parallax) {
        TdVec3 eye = td_vec3_sub(draw->camera->pose.origin, drawing.pose.origin);
        shift.x += (along(eye, drawing.pose.x) - map->parallax_origin.x) * (1 - layer->parallax.x);
        shift.y += (along(eye, drawing.pose.y) - map->parallax_origin.y) * (1 - layer->parallax.y);
    }
    drawing.pose.origin = td_vec3_add(drawing.pose.origin, direction(&drawing, shift));
    if (layer->chunks) {
        find_seen(&drawing, map->bounds, TD_CHUNK_SIDE);
        int32_t lines = drawing.seen.bottom - drawing.seen.top;
        if (map->orientation == TD_MAP_ISOMETRIC)
            lines += drawing.seen.right - drawing.seen.left;
        return td_draw_quads(draw, (size_t)lines, add_lines, &drawing, error);
    }
    int32_t x = layer->repeat_x ? TD_MAP_MOST_COORDINATE : 0;
    int32_t y = layer->repeat_y ? TD_MAP_MOST_COORDINATE : 0;
    // From near the camera only, since a horizon would show repeats without end.
    if ((x || y) && layer->pictures.count) {
        TdVec3 eye = td_vec3_sub(draw->camera->pose.origin, drawing.pose.origin);
        TdVec2 size = td_tile_size(layer->pictures.items[0].tile);
        float column = along(eye, drawing.pose.x) / size.x,
              row = along(eye, drawing.pose.y) / size.y;
        int32_t left = fabsf(column) < (float)x ? (int32_t)column : 0;
        int32_t top = fabsf(row) < (float)y ? (int32_t)row : 0;
        x = x ? MOST_REPEATS / 2 : 0;
        y = y ? MOST_REPEATS / 2 : 0;
        find_seen(&drawing, (TdCellRange){left - x, top - y, left + x + 1, top + y + 1}, 1);
    } else {
        drawing.seen = (TdCellRange){0, 0, 1, 1};
    }
    return td_draw_quads(draw, layer->pictures.count, add_pictures, &drawing, error);
}

bool td_tilemaps_draw(const TdGameContext *context, TdDraw *draw, TdError *error) {
    TdTilemaps *tilemaps = context->system;
    for (uint32_t i = 0; i < tilemaps->column->count; i++) {
        TdTilemapRow *row = td_column_row(tilemaps->column, i);
        uint32_t slot = tilemaps->column->slots[i];
        const TdMapEntry *held = td_map_find(&tilemaps->held, row->file);
        if (!slot || !row->visible || !held)
            continue;
        TdScenePoses poses = td_scene_poses(tilemaps->scene);
        Drawing drawing = {tilemaps, draw, td_context_extension(context, "sprite"),
                           .placed = {.row = row, .map = td_asset_data(held->pointer)},
                           .pose = td_draw_pose(draw, &poses.previous[slot], &poses.current[slot])};
        drawing.pose.y = td_vec3_scale(drawing.pose.y, -1);
        for (uint32_t j = 0; j < drawing.placed.map->layers.count; j++) {
            drawing.layer = &drawing.placed.map->layers.items[j];
            if (!draw_layer(drawing, draw, error))
                return false;
        }
    }
    return true;
}
