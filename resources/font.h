// The "font" asset type, whose data is a TdFont, and the fonts built into the engine.
//
// Measuring reads tables in unhinted font units, so it gives the same answer at any size, on any
// thread and with any FreeType: simulation may do it. Stamps are for drawing only.
#pragma once

#include "resources/assets.h"
#include "runtime/render/stamps.h"

#define TD_ASSET_FONT "font"

extern const TdAssetTypeDecl td_font_asset_type;

typedef struct TdFont TdFont;

// Lengths are fractions of the font's size.
typedef struct TdFontMetrics {
    float ascent, descent; // above and below the baseline, with the line gap shared between them
} TdFontMetrics;

TdFontMetrics td_font_metrics(const TdFont *font);

// 0 for a character that the font lacks, which is also the glyph that shows a lack.
uint32_t td_font_glyph(const TdFont *font, uint32_t character);
float td_font_advance(const TdFont *font, uint32_t glyph);
float td_font_kerning(const TdFont *font, uint32_t left, uint32_t right);

enum {
    TD_GLYPH_STEPS = 4,        // a TdGlyphLook counts in quarters of a pixel
    TD_GLYPH_MOST_PIXELS = 400 // of a size, and of an outline
};

typedef struct TdGlyphLook {
    uint32_t size, outline;
    uint32_t shift; // to the right, less than a pixel
    bool sharp;     // each pixel is all or nothing
} TdGlyphLook;

// A white glyph, placed from its origin on the baseline. It lives until the memo next ages.
TdStamp td_font_stamp(const TdFont *font, TdStampMemo *memo, uint32_t glyph, TdGlyphLook look);

// Inter, regular and semibold; each is opened when first asked for. Start one zeroed.
typedef struct TdBuiltinFonts {
    TdMutex mutex;
    TdFont *_Atomic fonts[2];
} TdBuiltinFonts;

// On any thread. The font lives until the set is freed.
const TdFont *td_builtin_font(TdBuiltinFonts *set, bool bold, TdError *error);
void td_builtin_fonts_free(TdBuiltinFonts *set);
