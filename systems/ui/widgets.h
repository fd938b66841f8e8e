// The rows of the ui system's components. Their fields are described in widgets.c.
#pragma once

#include "systems/ui/theme.h"

enum {
    TD_ACROSS,
    TD_DOWN
};

typedef enum TdDirection {
    TD_TOWARD_LEFT,
    TD_TOWARD_UP,
    TD_TOWARD_RIGHT,
    TD_TOWARD_DOWN,
    TD_DIRECTION_COUNT
} TdDirection;

// Every widget has one, given to it if it was not written.
typedef struct TdWidget {
    TdName style;
    TdEntity left, up, right, down;
    float offset[2], size[2], padding[2], margin[2], region[4];
    float grow, opacity;
    int32_t anchor; // its column and row in a grid of three by three
    int32_t fill;   // a bit for each axis
    int32_t layer, player;
    uint32_t visit; // when it last had the focus
    bool visible, enabled, focusable, autofocus, floating, in_pane;
} TdWidget;

typedef enum TdPacking {
    TD_PACK_START,
    TD_PACK_CENTER,
    TD_PACK_END,
    TD_PACK_SPREAD, // across a stack, it stretches its children
} TdPacking;

// A row or a column.
typedef struct TdStack {
    float gap, scrolled;
    TdPacking align, justify;
    bool scroll;
} TdStack;

typedef struct TdPanel {
    TdAssetId image;
    TdColor color;
    int32_t slice[4];
} TdPanel;

// What the rows of widgets with a text begin with.
#define TD_CAPTION_MEMBERS                                                                         \
    TdText text;                                                                                   \
    TdName key

typedef struct TdCaption {
    TD_CAPTION_MEMBERS;
} TdCaption;

typedef struct TdLabel {
    TD_CAPTION_MEMBERS;
    TdAssetId font;
    TdColor color;
    float size, speed, shown;
    int32_t align; // 1 + a TdTextAlign, or 0 for the style's
    bool wrap, typing;
} TdLabel;

typedef struct TdPicture {
    TdAssetId file;
    TdColor color, empty_color;
    int32_t source[4], slice[4], count;
    float scale, filled, gap;
    bool pixelated, stretch;
} TdPicture;

typedef struct TdViewWidget {
    TD_CAPTION_MEMBERS;
    TdName slot, camera;
    TdAssetId scene;
    int64_t began, age;
    int32_t ticks[2];
    float height, speed;
    bool play, loop, widgets;
} TdViewWidget;

typedef struct TdToggle {
    TD_CAPTION_MEMBERS;
    bool value;
} TdToggle;

typedef struct TdSlider {
    TD_CAPTION_MEMBERS;
    double value, min, max, step;
} TdSlider;

// A list or a selector.
typedef struct TdChoices {
    TD_CAPTION_MEMBERS;
    TD_ARRAY_OF(TdText) items;
    int32_t value, rows, top;
    bool translate;
} TdChoices;

// The caption is what shows while the value is empty.
typedef struct TdTextField {
    TD_CAPTION_MEMBERS;
    TdText value;
    int32_t limit, caret;
} TdTextField;

typedef struct TdBindingWidget {
    TD_CAPTION_MEMBERS;
    TdText value;
    TdName action;
    int32_t device, number, player;
    bool negative;
} TdBindingWidget;

// The components of the kinds have the kinds' numbers, with `widget` in the place of the box.
enum {
    TD_UI_WIDGET = TD_WIDGET_BOX,
    TD_UI_ROW = TD_WIDGET_KIND_COUNT,
    TD_UI_COLUMN,
    TD_UI_COMPONENT_COUNT
};

extern const TdComponentDecl td_ui_components[TD_UI_COMPONENT_COUNT];
