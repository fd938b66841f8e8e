// What the files of the text system share.
#pragma once

#include "resources/font.h"
#include "systems/scene/bounds.h"
#include "systems/scene/scene.h"
#include "systems/text/text.h"

typedef struct TdLanguage {
    TdName code;
    TdAssetId file;
} TdLanguage;

// The `text` extension.
typedef struct TdTextSettings {
    TdAssetId font, bold_font;
    TD_ARRAY_OF(TdAssetId) fallbacks;
    TdData languages;
    TdName language;

    TD_ARRAY_OF(TdLanguage) parsed;
    TdBuiltinFonts builtin;
} TdTextSettings;

// A row of the "text" column.
typedef struct TdWorldText {
    TdText text;
    TdName key;
    TdAssetId font;
    float size, width, line_spacing, outline;
    TdColor color, outline_color, shadow_color;
    TdVec2 shadow;
    TdTextAlign align;
    int32_t vertical, reveal, layer;
    bool bold, pixelated, visible;
} TdWorldText;

struct TdTexts {
    TdName language; // 0 until the profile has been asked, and in a game without languages

    TdGameContext *context;
    TdTextSettings *settings;
    const TdScene *scene;
    const TdColumn *column;
    TdMap fonts; // by id: one count of an asset, or NULL for one that did not load
    const TdFont *builtin[2];
    const TdFont *fallbacks[TD_MOST_FALLBACK_FONTS + 2];
    TdAsset *tables[2];     // of the language, and of the game's default one
    TdName tables_language; // that they were loaded for
};

// A place in a line, from which the next character is kerned.
typedef struct TdTextCursor {
    const TdFont *font; // of the last character; NULL for one that is not drawn
    uint32_t glyph;
    float at, end; // where that character starts and ends
} TdTextCursor;

// layout.c
void td_text_advance(const TdTypeface *typeface, TdTextCursor *cursor, uint32_t character);

// draw.c
bool td_text_bounds(const TdGameContext *context, const void *data, TdEntityBounds *bounds);
bool td_text_draw_world(const TdGameContext *context, TdDraw *draw, TdError *error);

// strings.c
extern const TdAssetTypeDecl td_strings_asset_type;
bool td_languages_open(TdTextSettings *settings, const TdExtensionOpen *open, TdError *error);
bool td_texts_settle_language(TdTexts *texts, TdError *error);
bool td_texts_call_translate(TdCall *call);
bool td_texts_call_language(TdCall *call);
bool td_texts_call_languages(TdCall *call);
bool td_texts_call_set_language(TdCall *call);
