// What the files of the ui system share.
#pragma once

#include "resources/image.h"
#include "systems/controls/controls.h"
#include "systems/input/input.h"
#include "systems/players/players.h"
#include "systems/scene/scene.h"
#include "systems/states/states.h"
#include "systems/ui/ui.h"
#include "systems/ui/widgets.h"

// The `ui` extension.
typedef struct TdUiSettings {
    TdAssetId theme;
    float height;

    TdStampCache corners;
} TdUiSettings;

// A widget that is shown. Its pointers last until the world next changes.
typedef struct TdNode {
    TdEntity entity;
    TdWidgetKind kind;
    TdWidget *widget;
    void *row;      // of its kind's component
    TdPanel *panel; // optional, as is `stack`
    TdStack *stack;
    int axis;          // along which its stack runs
    uint32_t parent;   // 1 + a node's index, or 0
    uint32_t scroller; // the same, of the nearest stack above it that scrolls
    uint32_t end;      // the index after its last descendant

    TdStyle style; // in the normal mood
    TdTypeface typeface;
    const char *text;
    float opacity;
    int player;   // whose it is; 0 for everybody's
    bool enabled; // as are all above it
    bool live;    // not covered or paused

    float natural[2], at[2], size[2];
    float content; // the length of its stack's children
    TdBox clip;
} TdNode;

// Where all widgets are: a pure function of the state. Nodes are in the order of drawing.
typedef struct TdLayout {
    TdHeap *heap;
    TD_ARRAY_OF(TdNode) nodes;
    TD_ARRAY_OF(TdEntity) roots;
    float canvas[2];
} TdLayout;

// A direction that a player holds down, which repeats.
typedef struct TdRepeat {
    int32_t direction, ticks; // no ticks for none
} TdRepeat;

struct TdUi {
    TdEntity focus[TD_MOST_PLAYERS + 1]; // first the one that all share, then each player's own
    TdRepeat repeats[TD_MOST_PLAYERS];
    TdEntity hovered, dragged; // by the pointer
    TdEntity held;             // by a key or a gamepad's button
    TdEntity listener;         // the binding widget that waits for a control
    TdVec2 pointer;
    int32_t listening_ticks;
    uint32_t visits;

    TdGameContext *context;
    TdUiSettings *settings;
    TdScene *scene;
    const TdInput *input;
    const TdPlayers *players;
    const TdStates *states;
    TdTexts *texts;
    TdControls *controls;
    TdColumn *columns[TD_UI_COMPONENT_COUNT];
    TdAsset *theme;
    TdAssetSet images;
    TdLayout layout, drawn; // the simulation's, and drawing's own
    uint32_t edition;       // counts written slots, for drawing alone
};

typedef enum TdUiEventKind {
    TD_UI_CLICK,
    TD_UI_CHANGE,
    TD_UI_SUBMIT,
    TD_UI_FOCUS,
    TD_UI_CANCEL,
    TD_UI_REVEALED,
} TdUiEventKind;

static inline float td_ui_least(float a, float b) {
    return a < b ? a : b;
}

static inline float td_ui_most(float a, float b) {
    return a > b ? a : b;
}

static inline int32_t td_ui_within(int64_t value, int64_t low, int64_t high) {
    value = value < high ? value : high;
    return (int32_t)(value > low ? value : low);
}

static inline TdBox td_node_box(const TdNode *node) {
    return (TdBox){node->at[0], node->at[1], node->at[0] + node->size[0],
                   node->at[1] + node->size[1]};
}

static inline TdBox td_node_inner(const TdNode *node) {
    return td_box_inset(td_node_box(node), node->style.padding.x, node->style.padding.y);
}

// ui.c
bool td_ui_load_theme(TdUi *ui, TdError *error);
bool td_ui_raise(TdUi *ui, TdUiEventKind kind, TdEntity widget, TdValue value, int player,
                 TdError *error);
void *td_ui_row(const TdUi *ui, int component, TdEntity entity); // NULL for a dead entity

// tree.c: fills in the nodes, but for their places.
bool td_ui_gather(TdUi *ui, TdLayout *layout, TdError *error);
TdStyle td_ui_style(const TdUi *ui, const TdNode *node, TdMood mood);
const char *td_ui_caption(const TdUi *ui, const void *row);
const char *td_ui_item(const TdUi *ui, const TdChoices *choices, int32_t number);
TdNode *td_ui_find_node(const TdLayout *layout, TdEntity entity);

// layout.c
bool td_ui_lay_out(TdUi *ui, TdLayout *layout, TdError *error);
float td_node_scroll_range(const TdNode *node);
float td_node_scrolled(const TdNode *node);

// parts.c: the sizes of what widgets show, and where their parts are.
float td_ui_content_length(TdUi *ui, const TdNode *node, int axis);
TdBox td_ui_texels(const TdImage *image, const int32_t source[4]);
TdBox td_node_control(const TdNode *node); // the part beside its caption
TdBox td_node_rail(const TdNode *node);    // what the middle of a slider's knob moves along
TdBox td_node_item(const TdNode *node, int32_t number);
int32_t td_node_list_rows(const TdNode *node);
int32_t td_node_list_top(const TdNode *node); // how many items are above those shown
float td_node_field_shift(const TdNode *node, float *caret);
const char *td_ui_skip_characters(const char *text, int32_t count);

// focus.c
bool td_ui_can_focus(const TdNode *node);
bool td_ui_set_focus(TdUi *ui, const TdNode *node, int player, TdError *error);
void td_ui_scroll_to(const TdLayout *layout, const TdNode *node);
bool td_ui_mend_focus(TdUi *ui, TdError *error);
const TdNode *td_ui_neighbour(const TdLayout *layout, const TdNode *from, TdDirection direction);
const TdNode *td_ui_next_in_order(const TdLayout *layout, const TdNode *from);

// interact.c
bool td_ui_interact(TdUi *ui, TdError *error);
TdVec2 td_ui_pointer(const TdUi *ui);
const TdNode *td_ui_node_at(const TdLayout *layout, TdVec2 point);

// values.c: what input does to each kind of widget.
bool td_ui_activate(TdUi *ui, const TdNode *node, int player, TdError *error);
bool td_ui_adjust(TdUi *ui, const TdNode *node, TdDirection direction, int player, bool *taken,
                  TdError *error);
bool td_ui_drag(TdUi *ui, const TdNode *node, TdVec2 point, TdError *error);
bool td_ui_click(TdUi *ui, const TdNode *node, TdVec2 point, TdError *error);
bool td_ui_type(TdUi *ui, const char *text, TdError *error);
bool td_ui_edit(TdUi *ui, TdEditKey key, TdError *error);
TdEntity td_ui_field_in_use(const TdUi *ui);

// rebinding.c
bool td_ui_read_binding(TdUi *ui, TdBindingWidget *row, TdError *error);
bool td_ui_read_bindings(TdUi *ui, TdError *error);
void td_ui_listen(TdUi *ui, TdEntity listener); // no entity stops
bool td_ui_hear_control(TdUi *ui, const char *control, TdError *error);

// draw.c
bool td_ui_overlay(const TdGameContext *context, TdDraw *draw, TdError *error);

// view.c
bool td_ui_view_runs(const TdUi *ui, const TdViewWidget *view, uint32_t slot);
// False for a view widget without a source.
bool td_ui_describe_inset(const TdUi *ui, const TdNode *node, float lag, TdInset *inset);
