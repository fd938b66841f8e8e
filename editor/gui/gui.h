// The editor's widgets: a thin C face on Dear ImGui, for the main thread while a frame is built.
//
// Sizes are in pixels; td_gui_scaled turns a size on an unscaled display into those. A label may
// end in "##id", which is not shown. Each begin that returns true needs its end. "The item" is the
// widget that was added last. Tests find a widget by its label, under the names of the panel and of
// each td_gui_push around it.
#pragma once

#include "editor/gui/icons.h"
#include "runtime/base/maths.h"
#include "runtime/ports/gpu.h"
#include "runtime/ports/input.h"

// 0xRRGGBBAA, in sRGB.
typedef uint32_t TdTint;

#define TD_TINT_FRAME 0x121317ffu // between panels
#define TD_TINT_BAR 0x191b20ffu
#define TD_TINT_PANEL 0x212329ffu
#define TD_TINT_FIELD 0x16181cffu
#define TD_TINT_RAISED 0x2e313affu
#define TD_TINT_HOVER 0x3b3f4affu
#define TD_TINT_LINE 0x34373fffu
#define TD_TINT_TEXT 0xdfe2e8ffu
#define TD_TINT_LABEL 0xb0b5c0ffu
#define TD_TINT_DIM 0x808694ffu
#define TD_TINT_ACCENT 0x5b9dffffu
#define TD_TINT_CHOSEN 0x2f5591ffu
#define TD_TINT_GOOD 0x62cc85ffu
#define TD_TINT_WARNING 0xf0b849ffu
#define TD_TINT_ERROR 0xf26d6dffu

static inline TdTint td_tint_alpha(TdTint tint, float alpha) {
    return (tint & 0xffffff00u) | (uint32_t)(alpha * 255);
}

// Red, green and blue for X, Y and Z.
static inline TdTint td_tint_axis(int axis) {
    return axis == 0   ? 0xf0606affu
           : axis == 1 ? 0x84cc4fffu
           : axis == 2 ? 0x559af5ffu
                       : TD_TINT_DIM;
}

// A rectangle of the window.
typedef struct TdGuiBox {
    float x, y, width, height;
} TdGuiBox;

static inline bool td_gui_box_holds(TdGuiBox box, TdVec2 point) {
    return point.x >= box.x && point.y >= box.y && point.x < box.x + box.width &&
           point.y < box.y + box.height;
}

// Layout ----------------------------------------------------------------------------------------

float td_gui_scaled(float size);
float td_gui_row_height(void);  // of a button or a field
float td_gui_line_height(void); // of text
TdVec2 td_gui_text_size(const char *text);
TdVec2 td_gui_room(void);   // from the cursor to the end of the panel
TdVec2 td_gui_cursor(void); // where the next widget goes, in the window
void td_gui_set_cursor(TdVec2 at);
TdGuiBox td_gui_area(void); // of the panel, child or popup being filled

void td_gui_same_line(void);
void td_gui_same_line_gap(float gap);
void td_gui_same_line_right(float width); // leaves `width` before the right edge
void td_gui_next_width(float width);      // negative: all that is left, less that much
void td_gui_space(float width, float height);
void td_gui_separator(void);
void td_gui_indent(float by); // negative to go back
void td_gui_align_text(void); // lowers text to sit beside fields

void td_gui_push(const char *name);
void td_gui_push_number(int64_t number);
void td_gui_pop(void);
uint32_t td_gui_id(const char *label);
void td_gui_begin_group(void);
void td_gui_end_group(void);
void td_gui_begin_disabled(bool disabled);
void td_gui_end_disabled(void);
void td_gui_push_spacing(float x, float y);
void td_gui_pop_spacing(void);

typedef enum TdFont {
    TD_FONT_PLAIN,
    TD_FONT_BOLD,
    TD_FONT_CODE,
    TD_FONT_SMALL,
    TD_FONT_TITLE,
    TD_FONT_PICTURE, // large, and only TD_PICTURE_ICONS
} TdFont;

void td_gui_push_font(TdFont font);
void td_gui_pop_font(void);

typedef enum TdChildFlags {
    TD_CHILD_PADDED = 1,
    TD_CHILD_FIXED = 2,    // never scrolls
    TD_CHILD_SUNKEN = 4,   // has the background of a field
    TD_CHILD_SIDEWAYS = 8, // scrolls sideways too
} TdChildFlags;

// A region that clips and scrolls. A size of 0 is all that is left, and a negative one that less
// so much. It always needs its end.
void td_gui_begin_child(const char *name, TdVec2 size, uint32_t flags);
void td_gui_end_child(void);
bool td_gui_area_hovered(void); // this panel or child, or one within
float td_gui_scroll(void);
float td_gui_scroll_end(void);
void td_gui_set_scroll(float y);

// For a long list of rows that are `pitch` apart: gives those that show and moves to the first.
// Draw them, then pass the result to td_gui_end_rows.
typedef struct TdRows {
    size_t first, end;
    float bottom;
} TdRows;

TdRows td_gui_begin_rows(size_t count, float pitch);
void td_gui_end_rows(TdRows rows);

// Text and buttons ------------------------------------------------------------------------------

void td_gui_text(TdTint tint, const char *format, ...) TD_PRINTF(2, 3);
void td_gui_wrapped(TdTint tint, const char *format, ...) TD_PRINTF(2, 3);

bool td_gui_button(const char *label);
bool td_gui_tinted_button(const char *label, TdTint background, float width); // 0 fits the label
// A square button with no frame, lit while `on`. `name` is its tool tip.
bool td_gui_icon_button(const char *icon, const char *name, bool on);
bool td_gui_selectable(const char *label, bool selected);
// An item that draws nothing, and takes any mouse button. True when the left one is let go on it.
// With `overlap`, items that follow it can lie on top.
bool td_gui_hit_area(const char *name, TdVec2 size, bool overlap);
void td_gui_plot(const char *label, const float *values, size_t count, float low, float high,
                 TdVec2 size, bool bars);

// Values. Each returns true when the user has changed it. ---------------------------------------

bool td_gui_checkbox(const char *label, bool *value);
// Dragged in multiples of `step`, or clicked and typed. No range if `low` is not below `high`.
bool td_gui_number(const char *label, double *value, double step, double low, double high);
bool td_gui_color(const char *label, TdColor *color);
bool td_gui_choice(const char *label, int *index, const char *const *choices); // TD_NAMES(...)
bool td_gui_begin_combo(const char *label, const char *shown);
void td_gui_end_combo(void);

typedef enum TdTextFlags {
    TD_TEXT_ENTER = 1,    // true on Enter, and not on each change
    TD_TEXT_FINISHED = 2, // true once, on leaving it changed; `text` may be refilled each frame
    TD_TEXT_SELECT = 4,   // all is selected on entering
    TD_TEXT_LINES = 8,    // several lines, as high as they are
    TD_TEXT_READ_ONLY = 16,
    TD_TEXT_SELECT_STEM = 32, // on entering, a path without its folder and ending is selected
} TdTextFlags;

bool td_gui_input(const char *label, const char *hint, char *text, size_t size, uint32_t flags);
// A line that is true on Enter. Up and Down call `recall` with -1 or 1 for other text, or NULL.
bool td_gui_prompt(const char *label, const char *hint, char *text, size_t size,
                   const char *(*recall)(void *user, int direction), void *user);
void td_gui_focus_next(void); // gives the next field the keyboard

// Containers ------------------------------------------------------------------------------------

bool td_gui_begin_tree(const char *label, bool open_at_first);
void td_gui_end_tree(void);
// A flag that the current panel keeps under a name, such as whether a section is open.
bool td_gui_flag(const char *name, bool at_first);
void td_gui_set_flag(const char *name, bool value);

// `columns` is TD_NAMES(...). With a `height` other than 0 it scrolls under its headings.
bool td_gui_begin_table(const char *name, const char *const *columns, float height);
void td_gui_next_cell(void); // before each cell
void td_gui_end_table(void);

bool td_gui_begin_tabs(const char *name);
bool td_gui_begin_tab(const char *label);
void td_gui_end_tab(void);
void td_gui_end_tabs(void);

void td_gui_open_popup(const char *name);
bool td_gui_begin_popup(const char *name);
bool td_gui_begin_context_menu(const char *name); // opens on a right click on the item
// In the middle of the window, over all else. A height of 0 fits what is in it.
bool td_gui_begin_dialog(const char *name, TdVec2 size);
void td_gui_close_popup(void);
void td_gui_end_popup(void); // for all three
bool td_gui_appearing(void); // this popup has just opened
bool td_gui_any_popup(void);

bool td_gui_begin_menu(const char *label);
void td_gui_end_menu(void);
// `icon` and `shortcut` may be NULL.
bool td_gui_menu_item(const char *icon, const char *label, const char *shortcut, bool checked,
                      bool enabled);

// Shows when the pointer has rested on the item. NULL or "" shows none.
void td_gui_tip(const char *text);

// The item --------------------------------------------------------------------------------------

bool td_gui_hovered(void);
bool td_gui_active(void); // held, or being typed in
bool td_gui_activated(void);
bool td_gui_deactivated(void);
TdGuiBox td_gui_item_box(void);
bool td_gui_any_active(void);

// While this is true the item is being dragged, with `label` beside the pointer.
bool td_gui_drag(const char *kind, const void *data, size_t size, const char *label);
// What is being dragged, if it is of this kind.
const void *td_gui_dragged(const char *kind);
// The same, once it is let go on the item. `over` (optional) is set while it is held there;
// without that, the item is outlined meanwhile.
const void *td_gui_drop(const char *kind, bool *over);

#define TD_DRAG_ASSET "asset"   // a terminated path within the project
#define TD_DRAG_ENTITY "entity" // a terminated id in the edited scene, or ""

// Gives tests something to find and read that is not a widget. `value` may be NULL.
void td_gui_mark(const char *name, TdGuiBox box, const char *value);

// Mouse and keyboard ----------------------------------------------------------------------------

TdVec2 td_gui_pointer(void);
TdVec2 td_gui_pointer_motion(void); // in this frame
float td_gui_wheel(void);
// Of keys and mouse buttons. A held key is pressed again as it repeats. A letter is the one printed
// on the key.
bool td_gui_down(TdControl control);
bool td_gui_pressed(TdControl control);
bool td_gui_released(TdControl control);
bool td_gui_double_clicked(void);
// Whether the pointer has moved since the button went down, also in the frame of its release.
bool td_gui_dragging(TdControl button);
TdVec2 td_gui_press_point(TdControl button);
uint32_t td_gui_modifiers(void); // TdModifier
bool td_gui_typing(void);        // a field has the keyboard
// If a TD_TEXT_FINISHED field holds text that it has not given yet, it does so in the next frame.
bool td_gui_finish_typing(void);
void td_gui_set_pointer(TdPointerShape shape);
const char *td_gui_clipboard(void); // valid until the next call
void td_gui_set_clipboard(const char *text);

// Drawing, in the window's coordinates, clipped to the current panel ------------------------------

void td_gui_line(TdVec2 from, TdVec2 to, TdTint tint, float thickness);
void td_gui_polyline(const TdVec2 *points, size_t count, TdTint tint, float thickness, bool closed);
void td_gui_curve(const TdVec2 points[4], TdTint tint, float thickness); // a cubic Bézier
void td_gui_polygon(const TdVec2 *points, size_t count, TdTint tint);    // convex, filled
void td_gui_fill(TdGuiBox box, TdTint tint, float rounding);
void td_gui_outline(TdGuiBox box, TdTint tint, float rounding, float thickness);
void td_gui_circle(TdVec2 center, float radius, TdTint tint, float thickness); // 0 fills it
void td_gui_write(TdVec2 at, TdTint tint, const char *text);
// Centred from top to bottom, and cut short with an ellipsis. `align` is 0 for left to 1 for right.
void td_gui_write_in(TdGuiBox box, float align, TdTint tint, const char *text);
// In the current font at another size, for a canvas that zooms.
void td_gui_write_sized(TdVec2 at, float size, TdTint tint, const char *text);
// `target` is any texture with premultiplied alpha, and must last until the frame is drawn.
void td_gui_picture(const TdGpuTexture *target, TdGuiBox box);
void td_gui_push_clip(TdGuiBox box);
void td_gui_pop_clip(void);
// Between these, drawing goes over every panel.
void td_gui_draw_on_top(bool on_top);

// Made of the above, in composites.c --------------------------------------------------------------

// A field for a filter, as wide as td_gui_next_width said, and the test that goes with it.
bool td_gui_search(const char *hint, char *text, size_t size);
bool td_gui_matches(const char *text, const char *filter);
// Begins a row of a form: a name on the left, with the next widget filling the right.
void td_gui_form_row(const char *name, const char *doc, TdTint tint);
// A line of bold text.
void td_gui_heading(const char *text);
// A heading that folds what follows. True while open. Items after it may lie on top of it.
bool td_gui_section(const char *icon, const char *title, bool open_at_first);
// What an empty panel shows. `icon` is among TD_PICTURE_ICONS.
void td_gui_placeholder(const char *icon, const char *text);
// A tinted box of wrapped text, across the panel.
void td_gui_notice(TdTint tint, const char *text);
// An upright line between groups in a toolbar.
void td_gui_divider(void);
