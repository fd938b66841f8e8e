// The declarations of the ui system's components.
#include "resources/font.h"
#include "runtime/game/outside.h"
#include "systems/ui/ui_private.h"

#define LENGTH .maximum = 1e6
#define TEXELS TD_FIXED, .element = TD_INT, .maximum = TD_IMAGE_MOST_SIDE
#define SLICE_DOC                                                                                  \
    "Pixels in from the left, top, right and bottom edges that are not stretched with the rest."
#define CAPTION(Struct, what)                                                                      \
    TD_FIELD(Struct, text, TD_TEXT, .doc = (what)),                                                \
        TD_FIELD(Struct, key, TD_NAME,                                                             \
                 .doc = "A key of the string tables, shown in place of `text`.")
#define NEIGHBOUR(name)                                                                            \
    TD_FIELD(TdWidget, name, TD_ENTITY, .doc = "Where the focus goes that way, if not the nearest.")

static const TdField widget_fields[] = {
    TD_FIELD(TdWidget, anchor, TD_CHOICE, .initial.number = 4,
             .choices = TD_NAMES("top_left", "top", "top_right", "left", "center", "right",
                                 "bottom_left", "bottom", "bottom_right"),
             .doc = "Where it sits in its parent, unless a row or a column places it."),
    TD_FIELD(TdWidget, offset, TD_VEC2, .minimum = -1e6, LENGTH,
             .doc = "Moves it right and down from its place, and disturbs no other."),
    TD_FIELD(TdWidget, size, TD_VEC2, LENGTH, .doc = "Width and height; 0 for what it needs."),
    TD_FIELD(TdWidget, fill, TD_CHOICE, .choices = TD_NAMES("none", "width", "height", "both"),
             .doc = "Takes all the room that its parent has."),
    TD_FIELD(TdWidget, grow, TD_FLOAT, LENGTH,
             .doc = "Its share of the room that is left along a row or a column."),
    TD_FIELD(TdWidget, margin, TD_VEC2, LENGTH,
             .doc = "Room kept free at its sides, and at its top and bottom."),
    TD_FIELD(TdWidget, padding, TD_VEC2, .initial.vector = {-1, -1}, .minimum = -1, LENGTH,
             .doc = "The same inside it; -1 for the style's."),
    TD_FIELD(TdWidget, region, TD_VEC4, .initial.vector = {0, 0, 1, 1}, .maximum = 1,
             .doc = "The part of its parent that it is anchored in, as a camera's viewport."),
    TD_FIELD(TdWidget, floating, TD_BOOL, .doc = "Goes by its anchor even in a row or a column."),
    TD_FIELD(TdWidget, style, TD_NAME, .doc = "A style of the theme, laid over that of its kind."),
    TD_FIELD(TdWidget, opacity, TD_FLOAT, .initial.number = 1, .maximum = 1,
             .doc = "Fades it and its children."),
    TD_FIELD(TdWidget, layer, TD_INT, .doc = "Of a widget in no other: higher ones cover lower."),
    TD_FIELD(TdWidget, visible, TD_BOOL, .initial.number = 1,
             .doc = "False hides it and its children, and frees their room."),
    TD_FIELD(TdWidget, enabled, TD_BOOL, .initial.number = 1,
             .doc = "False dims it and its children, which then take no input."),
    TD_FIELD(TdWidget, player, TD_INT, .maximum = TD_MOST_PLAYERS,
             .doc = "The one player who works it and its children; 0 for its parent's, or all."),
    TD_FIELD(TdWidget, in_pane, TD_BOOL,
             .doc =
                 "Of a widget in no other: lies in the pane of its `player`, while they have one."),
    TD_FIELD(TdWidget, focusable, TD_BOOL, .initial.number = 1,
             .doc = "False leaves it to the mouse."),
    TD_FIELD(TdWidget, autofocus, TD_BOOL, .doc = "Takes the focus first, when none has it."),
    NEIGHBOUR(left),
    NEIGHBOUR(up),
    NEIGHBOUR(right),
    NEIGHBOUR(down),
    TD_FIELD(TdWidget, visit, TD_UINT, .flags = TD_FIELD_INTERNAL),
};

#define STACK_FIELDS(alignment)                                                                    \
    TD_FIELD(TdStack, gap, TD_FLOAT, .initial.number = -1, .minimum = -1, LENGTH,                  \
             .doc = "Between children; -1 for the style's."),                                      \
        TD_FIELD(TdStack, align, TD_CHOICE, .initial.number = (alignment),                         \
                 .choices = TD_NAMES("start", "center", "end", "stretch"),                         \
                 .doc = "Where children sit across it."),                                          \
        TD_FIELD(TdStack, justify, TD_CHOICE,                                                      \
                 .choices = TD_NAMES("start", "center", "end", "spread"),                          \
                 .doc = "Where they sit along it, when there is room to spare."),                  \
        TD_FIELD(TdStack, scroll, TD_BOOL,                                                         \
                 .doc = "Clips what does not fit, and follows the focus and the wheel."),          \
        TD_FIELD(TdStack, scrolled, TD_FLOAT, .maximum = 1e9, .doc = "How far it has scrolled.")

static const TdField row_fields[] = {STACK_FIELDS(TD_PACK_CENTER)};
static const TdField column_fields[] = {STACK_FIELDS(TD_PACK_SPREAD)};

static const TdField panel_fields[] = {
    TD_FIELD(TdPanel, color, TD_COLOR,
             .doc = "Its colour or its picture's tint; all 0 for the style's."),
    TD_FIELD(TdPanel, image, TD_ASSET, .asset_type = TD_ASSET_IMAGE,
             .doc = "A picture in place of the style's look."),
    TD_FIELD(TdPanel, slice, TEXELS, .doc = SLICE_DOC),
};

static const TdField label_fields[] = {
    CAPTION(TdLabel, "What it says."),
    TD_FIELD(TdLabel, font, TD_ASSET, .asset_type = TD_ASSET_FONT,
             .doc = "With none, the style's."),
    TD_FIELD(TdLabel, size, TD_FLOAT, LENGTH, .doc = "Of the font; 0 for the style's."),
    TD_FIELD(TdLabel, color, TD_COLOR, .doc = "All 0 for the style's."),
    TD_FIELD(TdLabel, align, TD_CHOICE, .choices = TD_NAMES("style", "left", "center", "right"),
             .doc = "How lines line up."),
    TD_FIELD(TdLabel, wrap, TD_BOOL, .initial.number = 1, .doc = "Breaks lines that do not fit."),
    TD_FIELD(TdLabel, speed, TD_FLOAT, LENGTH,
             .doc =
                 "Types each new text out at this many characters a second; 0 shows it at once."),
    TD_FIELD(TdLabel, typing, TD_BOOL, .flags = TD_FIELD_READ_ONLY,
             .doc = "Whether some of the text is still to come."),
    TD_FIELD(TdLabel, shown, TD_FLOAT, .flags = TD_FIELD_READ_ONLY,
             .doc = "While typing, the characters so far."),
};

static const TdField picture_fields[] = {
    TD_FIELD(TdPicture, file, TD_ASSET, .asset_type = TD_ASSET_IMAGE,
             .doc = "The picture; with none, a plain box."),
    TD_FIELD(TdPicture, source, TEXELS, .doc = "The part of it to show, as a sprite's."),
    TD_FIELD(TdPicture, slice, TEXELS, .doc = SLICE_DOC),
    TD_FIELD(TdPicture, scale, TD_FLOAT, .initial.number = 1, .maximum = 1000,
             .doc = "Canvas units to one of its pixels."),
    TD_FIELD(TdPicture, color, TD_COLOR, .initial.vector = {1, 1, 1, 1}, .doc = "Multiplies it."),
    TD_FIELD(TdPicture, count, TD_INT, .initial.number = 1, .maximum = 1000,
             .doc = "How many copies stand side by side, as hearts do."),
    TD_FIELD(TdPicture, gap, TD_FLOAT, LENGTH, .doc = "Between the copies."),
    TD_FIELD(TdPicture, filled, TD_FLOAT, .initial.number = 1000, .minimum = -1e9, .maximum = 1e9,
             .doc = "How many of them, from the left, have `color`. A fraction makes a bar."),
    TD_FIELD(TdPicture, empty_color, TD_COLOR, .initial.vector = {0, 0, 0, 0.45f},
             .doc = "Multiplies the rest."),
    TD_FIELD(TdPicture, pixelated, TD_BOOL, .doc = "Shows sharp, square pixels."),
    TD_FIELD(TdPicture, stretch, TD_BOOL,
             .doc = "Fills the widget, whatever that does to its shape."),
};

static const TdField view_fields[] = {
    CAPTION(TdViewWidget, "Shown while there is no picture, as for an empty slot."),
    TD_FIELD(TdViewWidget, slot, TD_NAME, .doc = "A save slot to show."),
    TD_FIELD(TdViewWidget, scene, TD_ASSET, .asset_type = "scene",
             .doc = "Or a scene, started afresh."),
    TD_FIELD(TdViewWidget, ticks, TD_FIXED, .element = TD_INT,
             .doc = "Or the first and last of this game's past ticks. 0 and below count back from "
                    "when they were set."),
    TD_FIELD(TdViewWidget, camera, TD_NAME,
             .doc = "The id of an entity in that game: a camera to look through, or any other to "
                    "centre on."),
    TD_FIELD(TdViewWidget, height, TD_FLOAT, .maximum = 1e9,
             .doc = "The world units seen from bottom to top; 0 for the camera's own."),
    TD_FIELD(TdViewWidget, play, TD_BOOL, .doc = "Lets a slot or a scene run, with no input."),
    TD_FIELD(TdViewWidget, speed, TD_FLOAT, .initial.number = 1, .maximum = 8,
             .doc = "Of what runs; 0.5 is slow motion."),
    TD_FIELD(TdViewWidget, loop, TD_BOOL, .initial.number = 1, .doc = "Past ticks start over."),
    TD_FIELD(TdViewWidget, widgets, TD_BOOL, .doc = "Shows that game's widgets too."),
    TD_FIELD(TdViewWidget, began, TD_INT64, .flags = TD_FIELD_INTERNAL),
    TD_FIELD(TdViewWidget, age, TD_INT64, .flags = TD_FIELD_INTERNAL),
};

static const TdField button_fields[] = {CAPTION(TdCaption, "What it says.")};

static const TdField toggle_fields[] = {
    CAPTION(TdToggle, "What stands before the switch."),
    TD_FIELD(TdToggle, value, TD_BOOL, .doc = "Whether it is on."),
};

static const TdField slider_fields[] = {
    CAPTION(TdSlider, "What stands before the rail."),
    TD_FIELD(TdSlider, value, TD_DOUBLE, .doc = "Where the knob is."),
    TD_FIELD(TdSlider, min, TD_DOUBLE, .minimum = -1e15, .maximum = 1e15, .doc = "The left end."),
    TD_FIELD(TdSlider, max, TD_DOUBLE, .initial.number = 1, .minimum = -1e15, .maximum = 1e15,
             .doc = "The right end."),
    TD_FIELD(TdSlider, step, TD_DOUBLE, .maximum = 1e15,
             .doc = "What it moves by. With 0, a key moves it a twentieth and the mouse freely."),
};

#define CHOICE_FIELDS                                                                              \
    TD_FIELD(TdChoices, items, TD_ARRAY, .element = TD_TEXT, .doc = "The texts to pick from."),    \
        TD_FIELD(TdChoices, value, TD_INT, .initial.number = 1, .maximum = INT32_MAX,              \
                 .doc = "The picked one's number, from 1."),                                       \
        TD_FIELD(TdChoices, translate, TD_BOOL, .doc = "The items are keys of the string tables.")

static const TdField selector_fields[] = {CAPTION(TdChoices, "What stands before it."),
                                          CHOICE_FIELDS};

static const TdField list_fields[] = {
    CAPTION(TdChoices, "Shown while it has no items."),
    CHOICE_FIELDS,
    TD_FIELD(TdChoices, rows, TD_INT, .initial.number = 5, .minimum = 1, .maximum = 1000,
             .doc = "How many items it has room for, unless its height is set."),
    TD_FIELD(TdChoices, top, TD_INT, .flags = TD_FIELD_INTERNAL),
};

static const TdField text_field_fields[] = {
    CAPTION(TdTextField, "A hint, shown while it is empty."),
    TD_FIELD(TdTextField, value, TD_TEXT, .doc = "What has been typed."),
    TD_FIELD(TdTextField, limit, TD_INT, .initial.number = 64, .minimum = 1, .maximum = 65536,
             .doc = "The most characters that can be typed."),
    TD_FIELD(TdTextField, caret, TD_INT, .flags = TD_FIELD_INTERNAL),
};

static const TdField binding_fields[] = {
    CAPTION(TdBindingWidget, "What stands before the control's name."),
    TD_FIELD(TdBindingWidget, action, TD_NAME, .doc = "One of the project's actions."),
    TD_FIELD(TdBindingWidget, device, TD_CHOICE, .choices = TD_NAMES("keyboard", "pad"),
             .doc = "Which of its bindings it shows. The mouse counts as the keyboard."),
    TD_FIELD(TdBindingWidget, negative, TD_BOOL,
             .doc = "Shows one that pushes the action below 0."),
    TD_FIELD(TdBindingWidget, number, TD_INT, .initial.number = 1, .minimum = 1,
             .maximum = TD_MOST_BINDINGS, .doc = "Which of several such."),
    TD_FIELD(TdBindingWidget, player, TD_INT, .initial.number = 1, .minimum = 1,
             .maximum = TD_MOST_PLAYERS, .doc = "Whose key it is."),
    TD_FIELD(TdBindingWidget, value, TD_TEXT, .flags = TD_FIELD_READ_ONLY,
             .doc = "The binding, such as \"key:space\"."),
};

// Hooks ---------------------------------------------------------------------------------------

static bool check_slider(const void *row, TdError *error) {
    const TdSlider *slider = row;
    return slider->min < slider->max || td_fail(error, "a slider's max must be above its min");
}

static bool check_view(const void *row, TdError *error) {
    const TdViewWidget *view = row;
    const int32_t *ticks = view->ticks;
    if (!!view->slot + !!view->scene + (ticks[0] || ticks[1]) > 1)
        return td_fail(error, "a view shows one of slot, scene and ticks; clear the others first");
    return (ticks[0] > 0) != (ticks[1] > 0) || ticks[0] <= ticks[1] ||
           td_fail(error, "a view's ticks are [first, last], as [-180, 0] for the last 3 seconds");
}

static bool check_binding(const void *row, TdError *error) {
    return ((const TdBindingWidget *)row)->action ||
           td_fail(error, "a binding needs an \"action\"");
}

static bool check_style(TdUi *ui, const TdWidget *widget, TdError *error) {
    return !widget->style ||
           (td_ui_load_theme(ui, error) &&
            td_theme_check_style(ui->theme ? td_asset_data(ui->theme) : NULL,
                                 td_names_text(ui->context->names, widget->style), error));
}

static bool is_one_of(const TdField *field, const char *const *names) {
    for (; field && *names; names++)
        if (!strcmp(field->name, *names))
            return true;
    return !field;
}

// `field` is the one that was set, or NULL for a new row.
static bool prepare(TdUi *ui, int component, void *row, const TdField *field, TdError *error) {
    TdLabel *label = row;
    TdViewWidget *view = row;
    if (component == TD_UI_WIDGET && is_one_of(field, TD_NAMES("style")))
        return check_style(ui, row, error);
    if (component == TD_WIDGET_BINDING)
        return td_ui_read_binding(ui, row, error);
    if (component == TD_WIDGET_TEXT_FIELD && is_one_of(field, TD_NAMES("value")))
        ((TdTextField *)row)->caret =
            (int32_t)td_text_character_count(td_text(&((TdTextField *)row)->value));
    if (component == TD_WIDGET_LIST && is_one_of(field, TD_NAMES("value")))
        ((TdChoices *)row)->top = -1;
    if (component == TD_WIDGET_LABEL && is_one_of(field, TD_NAMES("text", "key"))) {
        label->typing = label->speed > 0;
        label->shown = 0;
    }
    if (component == TD_WIDGET_VIEW && is_one_of(field, TD_NAMES("slot", "scene", "ticks"))) {
        view->began = (int64_t)td_context_tick(ui->context);
        view->age = 0;
        return !view->slot ||
               td_slot_name_check(td_names_text(ui->context->names, view->slot), error);
    }
    return true;
}

static int component_of(const TdUi *ui, TdEntity entity, const void *row) {
    int component = 0;
    while (td_component(ui->columns[component], entity) != row)
        component++;
    return component;
}

static bool added(TdGameContext *context, TdEntity entity, void *row, const TdValue *source,
                  TdError *error) {
    (void)source;
    TdUi *ui = context->system;
    int component = component_of(ui, entity, row);
    bool stacks = component >= TD_UI_ROW;
    for (int other = TD_WIDGET_LABEL; component >= TD_WIDGET_LABEL && other < TD_UI_COMPONENT_COUNT;
         other++)
        if (other != component && (other >= TD_UI_ROW) == stacks &&
            td_component(ui->columns[other], entity))
            return td_fail(error, "a widget cannot be both a %s and a %s; make one a child",
                           td_ui_components[component].type.name,
                           td_ui_components[other].type.name);
    return prepare(ui, component, row, NULL, error) &&
           (td_component(ui->columns[TD_UI_WIDGET], entity) ||
            td_component_add(context->world, ui->columns[TD_UI_WIDGET], entity, NULL, error));
}

static bool changed(TdGameContext *context, TdEntity entity, void *row, const TdField *field,
                    TdError *error) {
    return prepare(context->system, component_of(context->system, entity, row), row, field, error);
}

#define COMPONENT(name, Struct, fields, ...)                                                       \
    { TD_TYPE(name, Struct, fields), .added = added, .changed = changed, .doc = __VA_ARGS__ }

const TdComponentDecl td_ui_components[] = {
    [TD_UI_WIDGET] = COMPONENT(
        "widget", TdWidget, widget_fields,
        "A widget's place, style and focus. The components of widgets add it by themselves."),
    [TD_WIDGET_PANEL] =
        COMPONENT("panel", TdPanel, panel_fields, "A widget's background, which stops clicks."),
    [TD_WIDGET_LABEL] = COMPONENT("label", TdLabel, label_fields, "A widget that shows text."),
    [TD_WIDGET_IMAGE] = COMPONENT("image", TdPicture, picture_fields,
                                  "A widget that shows a picture, a row of them or a bar."),
    [TD_WIDGET_VIEW] =
        COMPONENT("view", TdViewWidget, view_fields,
                  "A widget that shows another instance of the game.", .check = check_view),
    [TD_WIDGET_BUTTON] =
        COMPONENT("button", TdCaption, button_fields, "A widget that raises `click`."),
    [TD_WIDGET_TOGGLE] =
        COMPONENT("toggle", TdToggle, toggle_fields, "A widget that is on or off."),
    [TD_WIDGET_SLIDER] = COMPONENT("slider", TdSlider, slider_fields,
                                   "A widget that picks a number.", .check = check_slider),
    [TD_WIDGET_SELECTOR] = COMPONENT("selector", TdChoices, selector_fields,
                                     "A widget that shows one of some items, between arrows."),
    [TD_WIDGET_LIST] =
        COMPONENT("list", TdChoices, list_fields, "A widget that scrolls through items."),
    [TD_WIDGET_TEXT_FIELD] = COMPONENT("text_field", TdTextField, text_field_fields,
                                       "A widget that takes a line of typing."),
    [TD_WIDGET_BINDING] =
        COMPONENT("binding", TdBindingWidget, binding_fields,
                  "A widget with which the player rebinds an action.", .check = check_binding),
    [TD_UI_ROW] =
        COMPONENT("row", TdStack, row_fields, "Lays a widget's children out from left to right."),
    [TD_UI_COLUMN] = COMPONENT("column", TdStack, column_fields,
                               "Lays a widget's children out from top to bottom."),
};
