// Drawing text. Each glyph is made for the pixels that it will cover, so it is sharp at any size.
#include "systems/text/text_private.h"

// From this size on, a quarter of a pixel is too little to see.
#define LARGE_PIXELS 40.0f

// One pass over a text: its shadow, its outline or its letters.
typedef struct Coat {
    TdGlyphLook look;
    float stretch; // pixels to a texel of a stamp
    TdVec2 offset;
    TdColor color;
} Coat;

static uint32_t steps_of(float pixels) {
    pixels = pixels < TD_GLYPH_MOST_PIXELS ? pixels : TD_GLYPH_MOST_PIXELS;
    return pixels > 0 ? (uint32_t)(pixels * TD_GLYPH_STEPS + 0.5f) : 0;
}

static Coat coat_for(const TdTypeface *typeface, float scale, float outline, TdColor color) {
    Coat coat = {.look.sharp = typeface->pixelated, .stretch = 1, .color = color};
    float pixels = typeface->size * scale;
    if (typeface->pixelated)
        coat.stretch = scale;
    else if (pixels > TD_GLYPH_MOST_PIXELS)
        coat.stretch = pixels / TD_GLYPH_MOST_PIXELS;
    pixels /= coat.stretch;
    coat.look.size = steps_of(pixels < LARGE_PIXELS ? pixels : roundf(pixels));
    coat.look.outline = steps_of(outline * scale / coat.stretch);
    return coat;
}

static void draw_glyph(const TdPen *pen, const Coat *coat, const TdTextCursor *cursor, TdVec2 at) {
    TdGlyphLook look = coat->look;
    bool shifts = !look.sharp && (float)look.size < LARGE_PIXELS * TD_GLYPH_STEPS;
    float x = shifts ? roundf(at.x * TD_GLYPH_STEPS) / TD_GLYPH_STEPS : roundf(at.x);
    look.shift = (uint32_t)((x - floorf(x)) * TD_GLYPH_STEPS);
    td_pen_stamp(pen, td_font_stamp(cursor->font, pen->draw->stamps, cursor->glyph, look),
                 (TdVec2){floorf(x), at.y}, coat->stretch, look.sharp ? TD_PAINT_NEAREST : 0,
                 coat->color);
}

static void draw_coat(const TdPen *pen, const TdTypeface *typeface, const TdTextDrawing *drawing,
                      const Coat *coat) {
    float scale = drawing->scale, height = td_text_line_height(typeface);
    TdFontMetrics metrics = td_font_metrics(typeface->font);
    float baseline = (height + (metrics.ascent - metrics.descent) * typeface->size) / 2;
    TdBox near = td_box_inset(pen->clip, -2 * typeface->size * scale, -2 * typeface->size * scale);
    uint32_t left = drawing->reveal < 0 ? UINT32_MAX : (uint32_t)drawing->reveal;
    for (const char *text = drawing->text; text && left;) {
        TdTextLine line = td_text_line(typeface, text, drawing->wraps ? drawing->width : 0);
        TdVec2 start = {(drawing->width - line.width) * (float)drawing->align / 2, baseline};
        if (typeface->pixelated)
            start = (TdVec2){roundf(start.x), roundf(start.y)};
        float y = roundf(drawing->corner.y + (start.y + coat->offset.y) * scale);
        if (y > near.bottom)
            break;
        TdTextCursor cursor = {0};
        for (; *text && text != line.next && left; left--) {
            uint32_t character = td_text_next_character(&text);
            td_text_advance(typeface, &cursor, character);
            TdVec2 at = {drawing->corner.x + (start.x + cursor.at + coat->offset.x) * scale, y};
            if (cursor.font && character != ' ' && td_box_holds(near, at))
                draw_glyph(pen, coat, &cursor, at);
        }
        text = line.next;
        baseline += height;
    }
}

void td_text_draw(const TdPen *pen, const TdTypeface *typeface, const TdTextDrawing *drawing) {
    Coat letters = coat_for(typeface, drawing->scale, 0, drawing->color);
    if (letters.look.size < TD_GLYPH_STEPS || !(drawing->color.a > 0))
        return;
    Coat outline = coat_for(typeface, drawing->scale, drawing->outline, drawing->outline_color);
    Coat shadow = outline;
    shadow.color = drawing->shadow_color;
    shadow.offset = drawing->shadow;
    // Fading the colour fades all of a text.
    outline.color.a *= drawing->color.a;
    shadow.color.a *= drawing->color.a;
    if (shadow.offset.x != 0 || shadow.offset.y != 0)
        draw_coat(pen, typeface, drawing, &shadow);
    if (outline.look.outline)
        draw_coat(pen, typeface, drawing, &outline);
    draw_coat(pen, typeface, drawing, &letters);
}

// The text component ---------------------------------------------------------------------------

typedef struct WorldDrawing {
    TdTexts *texts;
    TdDraw *draw;
} WorldDrawing;

// The pixels that a unit of the entity covers. In perspective that changes with every step, so it
// goes up a coarse ladder, on which glyphs are reused.
static float pixels_in_a_unit(const TdDraw *draw, const TdMatrix *pose) {
    float pixels = td_vec3_length(pose->y) / td_draw_pixel_size(draw, pose->origin);
    if (draw->camera->projection == TD_ORTHOGRAPHIC)
        return pixels;
    int exponent;
    float fraction = (float)frexp((double)pixels, &exponent);
    return (float)ldexp(ceilf(fraction * 8) / 8, exponent);
}

// Moves an upright pen by less than a pixel, onto the screen's own, and clips it to the view.
static void align_with_screen(TdPen *pen) {
    const TdDraw *draw = pen->draw;
    TdVec2 size = {(float)draw->area.width, (float)draw->area.height}, at, next;
    TdVec3 far = td_vec3_add_scaled(pen->origin, td_vec3_add(pen->across, pen->down), 1000);
    if (draw->camera->projection != TD_ORTHOGRAPHIC ||
        !td_camera_project(draw->camera, size, pen->origin, &at) ||
        !td_camera_project(draw->camera, size, far, &next) ||
        !(fabsf(next.x - at.x - 1000) < 1 && fabsf(next.y - at.y - 1000) < 1))
        return;
    TdVec2 whole = {roundf(at.x), roundf(at.y)};
    pen->origin = td_vec3_add_scaled(td_vec3_add_scaled(pen->origin, pen->across, whole.x - at.x),
                                     pen->down, whole.y - at.y);
    pen->clip = (TdBox){-whole.x, -whole.y, size.x - whole.x, size.y - whole.y};
}

// A row laid out in its entity's units, with Y down.
typedef struct Block {
    TdTypeface typeface;
    const char *text;
    TdVec2 corner, size;
} Block;

static bool lay_out(TdTexts *texts, const TdWorldText *row, Block *block) {
    block->typeface = (TdTypeface){
        .size = row->size, .line_spacing = row->line_spacing, .pixelated = row->pixelated};
    if (!td_texts_choose_font(texts, row->font, row->bold, &block->typeface, &(TdError){0}))
        return false;
    block->text = row->key
                      ? td_texts_translate(texts, td_names_text(texts->context->names, row->key))
                      : td_text(&row->text);
    TdVec2 size = td_text_measure(&block->typeface, block->text, row->width);
    size.x = row->width > 0 ? row->width : size.x;
    block->size = size;
    block->corner = (TdVec2){-size.x * (float)row->align / 2, -size.y * (float)row->vertical / 2};
    return true;
}

bool td_text_bounds(const TdGameContext *context, const void *data, TdEntityBounds *bounds) {
    const TdWorldText *row = data;
    Block block;
    if (!row->visible || !lay_out(context->system, row, &block) || !block.text[0])
        return false;
    *bounds = (TdEntityBounds){{block.corner.x, -block.corner.y - block.size.y},
                               {block.corner.x + block.size.x, -block.corner.y},
                               row->layer};
    return true;
}

static void add_text(const WorldDrawing *world, const TdWorldText *row, const TdMatrix *pose,
                     TdQuads *quads) {
    float scale = pixels_in_a_unit(world->draw, pose);
    Block block;
    if (!(scale > 0 && isfinite(scale)) || !lay_out(world->texts, row, &block))
        return;
    TdVec2 corner = block.corner, size = block.size;
    float margin = row->size + row->outline;
    if (!td_frustum_sees(&world->draw->frustum, pose->origin,
                         td_vec3_scale(pose->x, size.x + margin),
                         td_vec3_scale(pose->y, size.y + margin)))
        return;
    TdPen pen = {world->draw,
                 quads,
                 pose->origin,
                 td_vec3_scale(pose->x, 1 / scale),
                 td_vec3_scale(pose->y, -1 / scale),
                 td_draw_order(world->draw, row->layer, pose->origin),
                 TD_BOX_BOUNDLESS,
                 1};
    align_with_screen(&pen);
    td_text_draw(&pen, &block.typeface,
                 &(TdTextDrawing){block.text,
                                  {roundf(corner.x * scale), roundf(corner.y * scale)},
                                  scale,
                                  size.x,
                                  row->width > 0,
                                  row->align,
                                  row->reveal,
                                  row->color,
                                  row->outline_color,
                                  row->shadow_color,
                                  row->outline,
                                  row->shadow});
}

static void add_texts(const void *user, size_t first, size_t end, TdQuads *quads) {
    (void)first, (void)end;
    const WorldDrawing *world = user;
    const TdColumn *column = world->texts->column;
    TdScenePoses poses = td_scene_poses(world->texts->scene);
    for (uint32_t i = 0; i < column->count; i++) {
        const TdWorldText *row = td_column_row(column, i);
        uint32_t slot = column->slots[i];
        if (!slot || !row->visible)
            continue;
        TdMatrix pose = td_draw_pose(world->draw, &poses.previous[slot], &poses.current[slot]);
        add_text(world, row, &pose, quads);
    }
}

bool td_text_draw_world(const TdGameContext *context, TdDraw *draw, TdError *error) {
    TdTexts *texts = context->system;
    return !texts->column->count ||
           td_draw_quads(draw, 1, add_texts, &(WorldDrawing){texts, draw}, error);
}
