#include "resources/font.h"

#include "resources/font_kerning.h"
#include "runtime/base/embed.h"

#include <freetype/freetype.h>
#include <freetype/ftadvanc.h>
#include <freetype/ftglyph.h>
#include <freetype/ftoutln.h>
#include <freetype/ftstroke.h>
#include <freetype/tttables.h>
#include <freetype/tttags.h>

enum {
    RECENT_PAIR_BITS = 12,
    DIRECT_CHARACTERS = 0x500, // Latin, Greek and Cyrillic need no search
    FREETYPE_STEP = 64 / TD_GLYPH_STEPS,
};

struct TdFont {
    TdFontMetrics metrics;
    float unit; // one font unit, as a fraction of the size
    uint16_t direct[DIRECT_CHARACTERS];
    TdMap glyphs; // by character
    TD_ARRAY_OF(float) advances;
    TdKerning kerning;
    // Widgets measure their texts in every tick, so pairs are remembered: both glyphs above the
    // kerning. An empty one is the pair of glyphs 0 and 0, which is never kerned.
    _Atomic uint64_t recent_pairs[1 << RECENT_PAIR_BITS];

    // After opening, FreeType is used only under the lock of `stamps`.
    TdStampCache stamps;
    FT_Library library;
    FT_Face face;
    TdBuffer file;
};

// Measuring -----------------------------------------------------------------------------------

TdFontMetrics td_font_metrics(const TdFont *font) {
    return font->metrics;
}

uint32_t td_font_glyph(const TdFont *font, uint32_t character) {
    if (character < DIRECT_CHARACTERS)
        return font->direct[character];
    const TdMapEntry *entry = td_map_find(&font->glyphs, character);
    return entry ? (uint32_t)entry->value : 0;
}

float td_font_advance(const TdFont *font, uint32_t glyph) {
    return glyph < font->advances.count ? font->advances.items[glyph] : 0;
}

float td_font_kerning(const TdFont *font, uint32_t left, uint32_t right) {
    uint32_t pair = left << 16 | (right & 0xffff);
    if (!pair)
        return 0;
    _Atomic uint64_t *recent =
        &((TdFont *)font)->recent_pairs[pair * 0x9e3779b1u >> (32 - RECENT_PAIR_BITS)];
    uint64_t known = atomic_load_explicit(recent, memory_order_relaxed);
    if (known >> 32 != pair) {
        known = (uint64_t)pair << 32 | (uint32_t)td_kerning_find(&font->kerning, left, right);
        atomic_store_explicit(recent, known, memory_order_relaxed);
    }
    return (float)(int32_t)known * font->unit;
}

// Opening -------------------------------------------------------------------------------------

static void close_font(void *data) {
    TdFont *font = data;
    if (!font)
        return;
    td_stamps_free(&font->stamps);
    FT_Done_FreeType(font->library);
    td_buffer_free(&font->file);
    td_map_free(&font->glyphs, NULL);
    TD_FREE_ARRAY(&font->advances, NULL);
    TD_FREE_ARRAY(&font->kerning.table, NULL);
    TD_FREE_ARRAY(&font->kerning.parts, NULL);
    TD_DELETE(NULL, font);
}

static bool read_glyphs(TdFont *font) {
    FT_UInt glyph;
    for (FT_ULong character = FT_Get_First_Char(font->face, &glyph); glyph && character <= 0x10ffff;
         character = FT_Get_Next_Char(font->face, character, &glyph)) {
        if (character < DIRECT_CHARACTERS) {
            font->direct[character] = (uint16_t)glyph;
            continue;
        }
        TdMapEntry *entry = td_map_put(&font->glyphs, NULL, character);
        if (!entry)
            return false;
        entry->value = glyph;
    }
    if (!TD_RESIZE(&font->advances, NULL, (size_t)font->face->num_glyphs))
        return false;
    for (uint32_t i = 0; i < font->advances.count; i++) {
        FT_Fixed units;
        if (!FT_Get_Advance(font->face, i, FT_LOAD_NO_SCALE, &units))
            font->advances.items[i] = (float)units * font->unit;
    }
    return true;
}

// A table that is absent is left empty.
static bool read_table(TdFont *font, FT_ULong tag) {
    FT_ULong size = 0;
    font->kerning.table.count = 0;
    if (FT_Load_Sfnt_Table(font->face, tag, 0, NULL, &size) || !size)
        return true;
    if (!TD_RESIZE(&font->kerning.table, NULL, size))
        return false;
    if (FT_Load_Sfnt_Table(font->face, tag, 0, font->kerning.table.items, &size))
        font->kerning.table.count = 0;
    return true;
}

// The bytes must outlive the font.
static bool open_face(TdFont *font, const uint8_t *bytes, size_t size, TdError *error) {
    if (FT_Init_FreeType(&font->library))
        return td_fail_memory(error);
    FT_Error failure = FT_New_Memory_Face(font->library, bytes, (FT_Long)size, 0, &font->face);
    if (failure == FT_Err_Out_Of_Memory)
        return td_fail_memory(error);
    if (failure)
        return td_fail(error, "%s; use a TrueType, OpenType or WOFF font",
                       !size ? "the file is empty"
                       : failure == FT_Err_Unknown_File_Format
                           ? "the file is no font, whatever its name says"
                           : "the font is damaged or cut short");
    FT_Face face = font->face;
    if (!FT_IS_SCALABLE(face) || !face->units_per_EM)
        return td_fail(error, "the font has only bitmaps, which are not supported; use one with "
                              "outlines, and set \"pixelated\" for square pixels");
    if (FT_Select_Charmap(face, FT_ENCODING_UNICODE))
        return td_fail(error, "the font has no Unicode table; convert it in a font editor");
    font->unit = 1.0f / (float)face->units_per_EM;
    float gap = (float)(face->height - face->ascender + face->descender) / 2;
    font->metrics = (TdFontMetrics){((float)face->ascender + gap) * font->unit,
                                    (gap - (float)face->descender) * font->unit};
    return (read_glyphs(font) && read_table(font, TTAG_GPOS) && td_kerning_index(&font->kerning) &&
            (font->kerning.parts.count || read_table(font, TTAG_kern))) ||
           td_fail_memory(error);
}

static TdFont *open_font(const uint8_t *bytes, size_t size, bool copy, TdError *error) {
    TdFont *font = TD_NEW(NULL, TdFont);
    if (font && copy)
        td_buffer_write(&font->file, bytes, size);
    if (!font || font->file.failed)
        (void)td_fail_memory(error);
    else if (open_face(font, font->file.size ? font->file.bytes : bytes, size, error))
        return font;
    close_font(font);
    return NULL;
}

static bool load_font(TdAssetLoad *load, TdError *error) {
    load->data = open_font(load->bytes, load->size, true, error);
    load->data_size = load->size;
    return load->data != NULL;
}

static void describe_font(const void *data, TdArena *arena, TdValue *object) {
    const TdFont *font = data;
    const char *family = font->face->family_name, *style = font->face->style_name;
    td_value_set(arena, object, "family", td_string(family ? family : ""));
    td_value_set(arena, object, "style", td_string(style ? style : ""));
    td_value_set(arena, object, "glyphs", td_integer(font->advances.count));
}

const TdAssetTypeDecl td_font_asset_type = {
    .name = TD_ASSET_FONT,
    .doc = "A typeface with outlines: TrueType, OpenType or WOFF.",
    .extensions = TD_NAMES(".ttf", ".otf", ".ttc", ".woff", ".woff2"),

    .load = load_font,
    .unload = close_font,
    .describe = describe_font,
};

// The build names the files.
TD_EMBED(td_regular_font, TD_REGULAR_FONT);
TD_EMBED(td_bold_font, TD_BOLD_FONT);

const TdFont *td_builtin_font(TdBuiltinFonts *set, bool bold, TdError *error) {
    if (set->fonts[bold])
        return set->fonts[bold];
    const uint8_t *bytes = bold ? td_bold_font : td_regular_font;
    uintptr_t end = (uintptr_t)(bold ? td_bold_font_end : td_regular_font_end);
    td_mutex_lock(&set->mutex);
    if (!set->fonts[bold])
        set->fonts[bold] = open_font(bytes, end - (uintptr_t)bytes, false, error);
    const TdFont *font = set->fonts[bold];
    td_mutex_unlock(&set->mutex);
    return font;
}

void td_builtin_fonts_free(TdBuiltinFonts *set) {
    close_font(set->fonts[0]);
    close_font(set->fonts[1]);
}

// Stamps --------------------------------------------------------------------------------------

typedef struct Wanted {
    const TdFont *font;
    uint32_t glyph;
    TdGlyphLook look;
} Wanted;

static uint8_t coverage_at(const FT_Bitmap *bitmap, uint32_t x, uint32_t y) {
    const uint8_t *row = bitmap->buffer + (ptrdiff_t)y * bitmap->pitch;
    if (bitmap->pixel_mode == FT_PIXEL_MODE_MONO)
        return row[x / 8] & 0x80 >> x % 8 ? 255 : 0;
    // Blending is done in sRGB, which makes light letters look thin; this makes up for part of it.
    return (uint8_t)(row[x] + row[x] * (255 - row[x]) / 1020);
}

// The clear rim keeps a glyph's edge soft when it is turned or enlarged.
static TdStamp stamp_of(FT_BitmapGlyph glyph) {
    const FT_Bitmap *bitmap = &glyph->bitmap;
    bool sane = bitmap->width && bitmap->rows && bitmap->width < 8 * TD_GLYPH_MOST_PIXELS &&
                bitmap->rows < 8 * TD_GLYPH_MOST_PIXELS;
    TdImage *image =
        sane ? td_image_create(bitmap->width + 2, bitmap->rows + 2, &(TdError){0}) : NULL;
    for (uint32_t y = 0; image && y < image->height; y++) {
        for (uint32_t x = 0; x < image->width; x++) {
            uint8_t *pixel = memset(image->pixels + ((size_t)y * image->width + x) * 4, 255, 3);
            bool inside = x && y && x <= bitmap->width && y <= bitmap->rows;
            pixel[3] = inside ? coverage_at(bitmap, x - 1, y - 1) : 0;
        }
    }
    return (TdStamp){image, glyph->left - 1, -glyph->top - 1};
}

static bool thicken(const TdFont *font, FT_Glyph *glyph, uint32_t outline) {
    FT_Stroker stroker;
    if (FT_Stroker_New(font->library, &stroker))
        return false;
    FT_Stroker_Set(stroker, (FT_Fixed)outline * FREETYPE_STEP, FT_STROKER_LINECAP_ROUND,
                   FT_STROKER_LINEJOIN_ROUND, 0);
    bool ok = !FT_Glyph_StrokeBorder(glyph, stroker, false, true);
    FT_Stroker_Done(stroker);
    return ok;
}

// Light hinting moves edges only up and down, so it sharpens a glyph and keeps its advance.
static TdStamp make_stamp(const void *user) {
    const Wanted *wanted = user;
    TdGlyphLook look = wanted->look;
    FT_Face face = wanted->font->face;
    FT_Int32 how = FT_LOAD_NO_BITMAP | (look.sharp ? FT_LOAD_TARGET_MONO : FT_LOAD_TARGET_LIGHT);
    FT_Glyph glyph;
    if (FT_Set_Char_Size(face, 0, (FT_F26Dot6)look.size * FREETYPE_STEP, 72, 72) ||
        FT_Load_Glyph(face, wanted->glyph, how) || face->glyph->format != FT_GLYPH_FORMAT_OUTLINE ||
        FT_Get_Glyph(face->glyph, &glyph))
        return (TdStamp){0};
    FT_Vector shift = {(FT_Pos)look.shift * FREETYPE_STEP, 0};
    FT_Render_Mode mode = look.sharp ? FT_RENDER_MODE_MONO : FT_RENDER_MODE_NORMAL;
    bool ok = (!look.outline || thicken(wanted->font, &glyph, look.outline)) &&
              !FT_Glyph_To_Bitmap(&glyph, mode, &shift, true);
    TdStamp stamp = ok ? stamp_of((FT_BitmapGlyph)glyph) : (TdStamp){0};
    FT_Done_Glyph(glyph);
    return stamp;
}

TdStamp td_font_stamp(const TdFont *font, TdStampMemo *memo, uint32_t glyph, TdGlyphLook look) {
    uint64_t key = 1 | (uint64_t)look.sharp << 1 | (uint64_t)look.shift << 2 |
                   (uint64_t)look.size << 4 | (uint64_t)look.outline << 16 | (uint64_t)glyph << 32;
    return td_stamps_find((TdStampCache *)&font->stamps, memo, key, make_stamp,
                          &(Wanted){font, glyph, look});
}
