// Themes: how widgets look. A theme file only changes the built-in look, field by field.
// A loaded theme is immutable, so any thread may read it.
#pragma once

#include "resources/assets.h"
#include "systems/text/text.h"

#define TD_ASSET_THEME "theme"

// The height of the canvas that the built-in look was drawn for.
#define TD_THEME_HEIGHT 720.0f

// The widget that an entity is, by its main component. Those from the button on take input.
typedef enum TdWidgetKind {
    TD_WIDGET_BOX,
    TD_WIDGET_PANEL,
    TD_WIDGET_LABEL,
    TD_WIDGET_IMAGE,
    TD_WIDGET_VIEW,
    TD_WIDGET_BUTTON,
    TD_WIDGET_TOGGLE,
    TD_WIDGET_SLIDER,
    TD_WIDGET_SELECTOR,
    TD_WIDGET_LIST,
    TD_WIDGET_TEXT_FIELD,
    TD_WIDGET_BINDING,
    TD_WIDGET_KIND_COUNT
} TdWidgetKind;

typedef enum TdMood {
    TD_MOOD_NORMAL,
    TD_MOOD_FOCUSED,
    TD_MOOD_PRESSED,
    TD_MOOD_DISABLED,
    TD_MOOD_COUNT
} TdMood;

// Lengths are in canvas units. docs/ui.md describes each field.
typedef struct TdStyle {
    TdAssetId font, image;
    TdColor color, outline_color, shadow_color;
    TdColor background, border_color, glow_color, tint, accent, track;
    TdVec2 shadow, padding, least_size;
    float size, line_spacing, outline;
    float border, radius, glow, gap, image_scale;
    int32_t source[4], slice[4];
    TdTextAlign align;
    bool bold, pixelated;
} TdStyle;

typedef struct TdTheme TdTheme;

extern const TdAssetTypeDecl td_theme_asset_type;

// `theme` may be NULL, and `name` 0. `unit` scales the built-in look's lengths.
TdStyle td_theme_style(const TdTheme *theme, float unit, TdWidgetKind kind, TdName name,
                       TdMood mood);

// Fails, with the nearest name, unless the theme or the built-in look has this style.
bool td_theme_check_style(const TdTheme *theme, const char *name, TdError *error);
