// The text system: fonts, translation, and text laid out and drawn for whoever needs it.
// Get it with td_context_system(context, "text"). Text is UTF-8, and a bad byte shows as U+FFFD.
//
// Measuring is exact everywhere, so simulation may use it. Nothing here allocates for a text.
#pragma once

#include "runtime/game/pen.h"

typedef struct TdTexts TdTexts;
typedef struct TdFont TdFont; // the data of an asset of the type "font"

enum {
    TD_MOST_FALLBACK_FONTS = 16
};

typedef enum TdTextAlign {
    TD_TEXT_LEFT,
    TD_TEXT_CENTER,
    TD_TEXT_RIGHT,
} TdTextAlign;

#define TD_TEXT_ALIGN_NAMES TD_NAMES("left", "center", "right")

// What decides where letters go.
typedef struct TdTypeface {
    const TdFont *font;
    const TdFont *const *fallbacks; // ends with NULL
    float size;                     // of the em, in the caller's units
    float line_spacing;             // times the font's own
    bool pixelated;                 // letters are made of whole units
} TdTypeface;

// Fills in the fonts of a typeface, loading them if need be; they live as long as the instance.
// No `font` means the game's default, which also stands in for a missing one. Call it on the
// instance's thread; or from `draw`, for a font that `derive` has asked for.
TD_API bool td_texts_choose_font(TdTexts *texts, TdAssetId font, bool bold, TdTypeface *typeface,
                                 TdError *error);

// Loads the string tables of the game's language, on the instance's thread.
TD_API bool td_texts_load_strings(TdTexts *texts, TdError *error);

// After that, on any thread: a key's text, or the key itself if no table has it.
TD_API const char *td_texts_translate(const TdTexts *texts, const char *key);

// Takes one character from the front of a text that has not ended.
TD_API uint32_t td_text_next_character(const char **text);
TD_API uint32_t td_text_character_count(const char *text);

TD_API float td_text_line_height(const TdTypeface *typeface);

// The width of the text from `start` to `end`, as one line.
TD_API float td_text_width(const TdTypeface *typeface, const char *start, const char *end);

// How many characters of such a line lie mostly before `x`.
TD_API uint32_t td_text_characters_before(const TdTypeface *typeface, const char *text, float x);

typedef struct TdTextLine {
    const char *start, *end; // without the spaces or the newline at its break
    const char *next;        // NULL after the last line
    float width;
} TdTextLine;

// The first line of a text that wraps at `width`, or with 0 only at newlines.
TD_API TdTextLine td_text_line(const TdTypeface *typeface, const char *text, float width);
TD_API TdVec2 td_text_measure(const TdTypeface *typeface, const char *text, float width);

// Lengths are in the typeface's units.
typedef struct TdTextDrawing {
    const char *text;
    TdVec2 corner; // the top left, in the pen's pixels
    float scale;   // pixels to a unit
    float width;   // that lines are aligned in
    bool wraps;    // at that width
    TdTextAlign align;
    int32_t reveal; // how many characters show, all keeping their places; -1 for all
    TdColor color, outline_color, shadow_color;
    float outline;
    TdVec2 shadow; // to the right and down
} TdTextDrawing;

TD_API void td_text_draw(const TdPen *pen, const TdTypeface *typeface,
                         const TdTextDrawing *drawing);

bool td_text_register(TdRegistry *registry, TdError *error);
