// The widget of each kind of field.
#include "editor/widgets/fields.h"

#include "editor/model/json_text.h"
#include "editor/widgets/choosers.h"
#include "editor/widgets/knobs.h"
#include "runtime/base/json.h"
#include "runtime/base/text.h"

#include <ctype.h>
#include <float.h>
#include <stdio.h>

#define DEGREES (180 / TD_PI)

const char *td_field_title(TdEditor *editor, const char *name) {
    char *title = td_arena_text(&editor->frame, name, strlen(name));
    for (char *at = title; at && *at; at++)
        *at = (char)(*at == '_' ? ' ' : at == title ? toupper((uint8_t)*at) : *at);
    return title ? title : name;
}

TdValue td_field_default(TdEditor *editor, const TdField *field) {
    void *object = td_arena_alloc(&editor->frame, (size_t)field->offset + field->size);
    if (!object)
        return (TdValue){0};
    td_field_init(field, object);
    TdToValue how = {&editor->frame, td_resource_names(editor->workspace->resource),
                     .readable = true};
    return td_field_to_value(field, object, &how);
}

// Numbers -----------------------------------------------------------------------------------------

static double number_at(const TdValue *list, uint32_t place, double otherwise) {
    bool has = list->kind == TD_VALUE_LIST && place < list->count &&
               td_value_is_number(&list->items[place]);
    return has ? td_value_number(&list->items[place]) : otherwise;
}

static TdValue list_of(TdEditor *editor, const double *numbers, uint32_t count) {
    TdValue list = td_list();
    for (uint32_t i = 0; i < count; i++)
        td_value_add(&editor->frame, &list, NULL, td_value_tidy(numbers[i]));
    return list;
}

static bool is_whole(TdKind kind) {
    return kind == TD_INT || kind == TD_UINT || kind == TD_INT64;
}

// The step of a drag follows the size of the number as the drag began.
static bool number_widget(const TdField *field, TdKind kind, const char *label, double *number) {
    double low = field->minimum, high = field->maximum < low ? FLT_MAX : field->maximum;
    if (low == 0 && high == 0 && (kind == TD_UINT || field->flags & TD_FIELD_POSITIVE))
        high = FLT_MAX;
    bool narrow = low < high && high - low <= 2;
    double step = is_whole(kind) || (!narrow && td_gui_flag(label, false)) ? 1 : 0.01;
    bool changed = td_gui_number(label, number, step, low, high);
    if (!td_gui_active())
        td_gui_set_flag(label, fabs(*number) >= 20);
    *number = is_whole(kind) ? round(*number) : *number;
    return changed;
}

static uint32_t numbers_widget(const TdField *field, TdKind kind, double *numbers, uint32_t count) {
    static const char *const labels[] = {"##x", "##y", "##z", "##w"};
    float gap = td_gui_scaled(3), room = td_gui_room().x - 1 + gap;
    uint32_t changed = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (i)
            td_gui_same_line_gap(gap);
        td_gui_next_width(floorf(room * (float)(i + 1) / (float)count) -
                          floorf(room * (float)i / (float)count) - gap);
        changed |= (uint32_t)number_widget(field, kind, labels[i], &numbers[i]) << i;
        TdGuiBox box = td_gui_item_box();
        if (count < 4)
            td_gui_fill((TdGuiBox){box.x, box.y + gap, td_gui_scaled(2), box.height - 2 * gap},
                        td_tint_axis((int)i), 1);
    }
    return changed;
}

static uint32_t vector_widget(TdEditor *editor, const TdField *field, TdKind kind, uint32_t count,
                              TdValue *value) {
    double numbers[4];
    for (uint32_t i = 0; i < count; i++)
        numbers[i] = number_at(value, i, 0);
    uint32_t changed = numbers_widget(field, kind, numbers, count);
    if (changed)
        *value = list_of(editor, numbers, count);
    return changed;
}

// As degrees about X, Y and Z, turned in the order Z, X, Y. That leaves the angle which cannot pass
// a quarter turn to pitch, and so those of 2D games and of headings go all the way round.
static uint32_t rotation_widget(TdEditor *editor, TdValue *value) {
    double x = number_at(value, 0, 0), y = number_at(value, 1, 0), z = number_at(value, 2, 0);
    double w = number_at(value, 3, 1), lift = fmax(-1, fmin(2 * (w * x - y * z), 1));
    double angles[] = {asin(lift), atan2(2 * (w * y + x * z), 1 - 2 * (x * x + y * y)),
                       atan2(2 * (w * z + x * y), 1 - 2 * (x * x + z * z))};
    if (fabs(lift) > 0.999999) {
        angles[0] = copysign(TD_PI / 2, lift);
        angles[1] = 2 * atan2(y, w);
        angles[2] = 0;
    }
    for (int i = 0; i < 3; i++)
        angles[i] = round(angles[i] * DEGREES * 100) / 100 + 0.0;
    for (const char *const *label = TD_NAMES("##x", "##y", "##z"); *label; label++)
        td_gui_set_flag(*label, true);
    if (!numbers_widget(&(TdField){0}, TD_FLOAT, angles, 3))
        return 0;
    TdQuat turn =
        td_quat_multiply(td_quat_multiply(td_quat_around((TdVec3){0, 1, 0}, angles[1] / DEGREES),
                                          td_quat_around((TdVec3){1, 0, 0}, angles[0] / DEGREES)),
                         td_quat_around((TdVec3){0, 0, 1}, angles[2] / DEGREES));
    double parts[] = {turn.x, turn.y, turn.z, turn.w};
    for (int i = 0; i < 4; i++)
        parts[i] = round(parts[i] * 1e7) / 1e7;
    *value = list_of(editor, parts, 4);
    return TD_ALL_PARTS;
}

// A flag for each axis.
static uint32_t flags_widget(TdEditor *editor, uint32_t count, TdValue *value) {
    static const char *const labels[] = {"X", "Y", "Z"};
    TdValue list = td_list();
    bool changed = false;
    for (uint32_t i = 0; i < count; i++) {
        bool flag = value->kind == TD_VALUE_LIST && i < value->count &&
                    value->items[i].kind == TD_VALUE_BOOLEAN && value->items[i].boolean;
        if (i)
            td_gui_same_line();
        changed |= td_gui_checkbox(labels[i], &flag);
        td_value_add(&editor->frame, &list, NULL, td_boolean(flag));
    }
    *value = changed ? list : *value;
    return changed ? TD_ALL_PARTS : 0;
}

static uint32_t color_widget(TdEditor *editor, TdValue *value) {
    TdColor color = {(float)number_at(value, 0, 0), (float)number_at(value, 1, 0),
                     (float)number_at(value, 2, 0), (float)number_at(value, 3, 1)};
    if (!td_gui_color("##value", &color))
        return 0;
    double parts[] = {color.r, color.g, color.b, color.a};
    for (int i = 0; i < 4; i++)
        parts[i] = round(fmax(0, fmin(parts[i], 1)) * 1000) / 1000;
    *value = list_of(editor, parts, 4);
    return TD_ALL_PARTS;
}

// Text --------------------------------------------------------------------------------------------

static char *editable(TdEditor *editor, const char *text, size_t *size) {
    *size = strlen(text) + 4096;
    char *copy = td_arena_alloc(&editor->frame, *size);
    return copy ? memcpy(copy, text, strlen(text) + 1) : NULL;
}

static bool text_widget(TdEditor *editor, TdValue *value, bool as_typed) {
    size_t size;
    char *text = editable(editor, value->kind == TD_VALUE_STRING ? value->text : "", &size);
    uint32_t flags = as_typed ? 0 : TD_TEXT_FINISHED;
    if (!text || !td_gui_input("##value", NULL, text, size,
                               flags | (strchr(text, '\n') ? TD_TEXT_LINES : 0)))
        return false;
    *value = td_string(text);
    return true;
}

bool td_json_widget(TdEditor *editor, TdValue *value) {
    TdBuffer json = {0};
    td_json_compose(value, 0, -1, &json);
    bool long_one = json.size > 36 && value->kind == TD_VALUE_OBJECT;
    json.size = 0;
    if (value->kind != TD_VALUE_NULL)
        td_json_compose(value, long_one, long_one ? 0 : -1, &json);
    size_t size;
    char *text = editable(editor, td_buffer_text(&json), &size);
    td_buffer_free(&json);
    td_gui_push_font(TD_FONT_CODE);
    bool changed = text && td_gui_input("##value", "JSON", text, size,
                                        TD_TEXT_FINISHED | (long_one ? TD_TEXT_LINES : 0));
    td_gui_pop_font();
    TdValue parsed = {0};
    TdError error;
    if (changed && *text &&
        !td_json_parse(text, strlen(text), "", 0, &editor->frame, &parsed, &error)) {
        td_gui_set_clipboard(text);
        td_editor_say(editor, TD_LOG_ERROR, "%s. What you typed is on the clipboard.",
                      error.message);
        return false;
    }
    *value = changed ? parsed : *value;
    return changed;
}

static bool choice_widget(const TdField *field, TdValue *value) {
    int index = -1;
    for (int i = 0; value->kind == TD_VALUE_STRING && field->choices[i]; i++)
        index = strcmp(field->choices[i], value->text) == 0 ? i : index;
    if (!td_gui_choice("##value", &index, field->choices))
        return false;
    *value = td_string(field->choices[index]);
    return true;
}

// Structs and lists
// ---------------------------------------------------------------------------------

static bool struct_widget(const TdFieldContext *context, const TdType *type, TdValue *value) {
    bool changed = false;
    td_gui_space(0, td_gui_row_height());
    td_gui_indent(td_gui_scaled(12));
    for (size_t i = 0; i < type->fields.count; i++) {
        const TdField *field = &type->fields.items[i];
        const TdValue *member = td_value_find(value, field->name);
        TdValue part = member ? *member : td_field_default(context->editor, field);
        if (!(field->flags & TD_FIELD_INTERNAL) && td_field_row(context, field, &part, NULL)) {
            *value = td_value_with(&context->editor->frame, value, TD_NAMES(field->name), &part);
            changed = true;
        }
    }
    td_gui_indent(-td_gui_scaled(12));
    return changed;
}

static bool list_widget(const TdFieldContext *context, const TdField *field, TdValue *value) {
    TdEditor *editor = context->editor;
    TdField element = td_field_element(field);
    uint32_t count = value->kind == TD_VALUE_LIST ? value->count : 0;
    bool grows = field->kind == TD_ARRAY, changed = false;
    td_gui_align_text();
    td_gui_text(TD_TINT_DIM, "%u item%s", count, count == 1 ? "" : "s");
    td_gui_same_line_right(td_gui_row_height());
    td_gui_begin_disabled(!grows);
    bool added = td_gui_icon_button(TD_ICON_ADD, "Add an item", false);
    td_gui_end_disabled();
    TdValue list = td_list();
    td_gui_indent(td_gui_scaled(12));
    for (uint32_t i = 0; i < count; i++) {
        TdValue item = value->items[i];
        td_gui_push_number(i + 1);
        TdVec2 at = td_gui_cursor();
        bool removed = grows && td_gui_icon_button(TD_ICON_CLOSE, "Remove this item", false);
        td_gui_set_cursor((TdVec2){at.x + td_gui_row_height() + td_gui_scaled(4), at.y});
        td_gui_form_row(td_editor_format(editor, "%u", i + 1), NULL, TD_TINT_DIM);
        changed |= td_field_widget(context, &element, &item) || removed;
        td_gui_pop();
        if (!removed)
            td_value_add(&editor->frame, &list, NULL, item);
    }
    td_gui_indent(-td_gui_scaled(12));
    if (added)
        td_value_add(&editor->frame, &list, NULL, td_field_default(editor, &element));
    *value = changed || added ? list : *value;
    return changed || added;
}

// Free data. An object, such as the actions of input, gets a row for each member.
static bool data_widget(TdEditor *editor, TdValue *value) {
    if (value->kind != TD_VALUE_OBJECT)
        return td_json_widget(editor, value);
    char key[128] = "";
    const TdValue before = *value;
    bool changed =
        td_gui_input("##new", TD_ICON_ADD " New name", key, sizeof key, TD_TEXT_FINISHED) &&
        !td_value_find(value, key);
    if (changed) { // it starts as its neighbour does, which is known to be valid
        TdValue first = before.count ? before.items[before.count - 1] : td_string("");
        first = first.kind == TD_VALUE_LIST ? td_list() : first;
        *value = td_value_with(&editor->frame, value, TD_NAMES(td_editor_format(editor, "%s", key)),
                               &first);
    }
    td_gui_indent(td_gui_scaled(12));
    for (uint32_t i = 0; i < before.count; i++) {
        TdValue member = before.items[i];
        const char *name = member.key;
        td_gui_push(name);
        td_gui_form_row(name, NULL, TD_TINT_LABEL);
        td_gui_next_width(-td_gui_row_height() - td_gui_scaled(3));
        bool edited = td_json_widget(editor, &member);
        td_gui_same_line_gap(td_gui_scaled(2));
        bool removed = td_gui_icon_button(TD_ICON_CLOSE, "Remove", false);
        if (edited || removed)
            *value = td_value_with(&editor->frame, value, TD_NAMES(name), removed ? NULL : &member);
        changed |= edited || removed;
        td_gui_pop();
    }
    td_gui_indent(-td_gui_scaled(12));
    return changed;
}

// Any field ---------------------------------------------------------------------------------------

static bool plain_widget(const TdFieldContext *context, const TdField *field, TdValue *value) {
    double number = td_value_is_number(value) ? td_value_number(value) : 0;
    bool flag = value->kind == TD_VALUE_BOOLEAN && value->boolean;
    switch (field->kind) {
    case TD_BOOL:
        if (!td_gui_checkbox("##value", &flag))
            return false;
        *value = td_boolean(flag);
        return true;
    case TD_CHOICE:
        return choice_widget(field, value);
    case TD_ENTITY:
        return td_entity_chooser(context, value);
    case TD_ASSET:
        return td_asset_chooser(context->editor, field->asset_type, value);
    case TD_NAME: {
        TdValue names = td_field_names(context, field);
        return names.count ? td_name_chooser(context->editor, &names, value)
                           : text_widget(context->editor, value, false);
    }
    case TD_TEXT:
        return text_widget(context->editor, value, true);
    case TD_DATA:
        return data_widget(context->editor, value);
    case TD_STRUCT:
        return struct_widget(context, field->type, value);
    case TD_FIXED:
    case TD_ARRAY:
        return list_widget(context, field, value);
    default:
        if (!number_widget(field, field->kind, "##value", &number))
            return false;
        *value = td_value_tidy(number);
        return true;
    }
}

uint32_t td_field_widget(const TdFieldContext *context, const TdField *field, TdValue *value) {
    TdEditor *editor = context->editor;
    void *state;
    const TdEditorModule *module;
    for (size_t i = 0; (module = td_editor_module(editor, i, &state)); i++)
        for (size_t j = 0; j < module->field_editors.count; j++)
            if (module->field_editors.items[j].takes(field))
                return module->field_editors.items[j].draw(context, state, field, value)
                           ? TD_ALL_PARTS
                           : 0;
    if (field->kind >= TD_VEC2 && field->kind <= TD_VEC4)
        return vector_widget(editor, field, TD_FLOAT, field->kind - TD_VEC2 + 2, value);
    if (field->kind == TD_FIXED && field->element >= TD_INT && field->element <= TD_DOUBLE &&
        field->size / td_field_element(field).size <= 4)
        return vector_widget(editor, field, field->element,
                             field->size / td_field_element(field).size, value);
    if (field->kind == TD_FIXED && field->element == TD_BOOL && field->size <= 3)
        return flags_widget(editor, field->size, value);
    if (field->kind == TD_QUAT)
        return rotation_widget(editor, value);
    if (field->kind == TD_COLOR)
        return color_widget(editor, value);
    return plain_widget(context, field, value) ? TD_ALL_PARTS : 0;
}

uint32_t td_field_row(const TdFieldContext *context, const TdField *field, TdValue *value,
                      bool *reset) {
    const char *title = td_field_title(context->editor, field->name);
    float side = td_gui_row_height();
    TdVec2 start = td_gui_cursor();
    td_gui_push(title);
    td_gui_form_row(title, field->doc, reset ? TD_TINT_TEXT : TD_TINT_LABEL);
    TdVec2 at = td_gui_cursor();
    if (reset) {
        td_gui_fill(
            (TdGuiBox){
                td_gui_area().x +
                    fmaxf(0, fminf(start.x - td_gui_area().x - td_gui_scaled(5), td_gui_scaled(5))),
                start.y + td_gui_scaled(4), td_gui_scaled(2), side - td_gui_scaled(8)},
            TD_TINT_ACCENT, 1);
        TdGuiBox row = {start.x, start.y, at.x - start.x, side};
        td_gui_mark("reset", (TdGuiBox){at.x - side - 2, at.y, side, side}, NULL);
        if (td_gui_area_hovered() && td_gui_box_holds(row, td_gui_pointer())) {
            td_gui_set_cursor((TdVec2){at.x - side - 2, at.y});
            td_gui_fill((TdGuiBox){at.x - side - 2, at.y, side, side}, TD_TINT_PANEL, 0);
            *reset = td_gui_icon_button(TD_ICON_RESET, "Back to the default", false);
            td_gui_same_line();
            td_gui_set_cursor(at);
            td_gui_next_width(-1);
        }
    }
    bool locked = field->flags & TD_FIELD_READ_ONLY;
    td_gui_begin_disabled(locked);
    uint32_t changed = td_field_widget(context, field, value);
    td_gui_end_disabled();
    td_gui_pop();
    return changed;
}

void td_value_tree(TdEditor *editor, const char *name, const TdValue *value, bool open_at_first) {
    enum {
        MOST_ITEMS = 2000
    };
    bool flat =
        value->kind < TD_VALUE_LIST || !value->count ||
        (value->kind == TD_VALUE_LIST && value->count <= 4 && value->items[0].kind < TD_VALUE_LIST);
    if (flat) {
        TdBuffer text = {0};
        td_json_compose(value, 0, -1, &text);
        td_gui_push(name);
        td_gui_set_cursor((TdVec2){td_gui_cursor().x + td_gui_scaled(20), td_gui_cursor().y});
        td_gui_text(TD_TINT_LABEL, "%s", name);
        td_gui_same_line();
        td_gui_text(value->kind == TD_VALUE_STRING ? TD_TINT_GOOD : TD_TINT_ACCENT, "%.200s",
                    td_buffer_text(&text));
        td_gui_mark("value", td_gui_item_box(), td_buffer_text(&text));
        td_gui_pop();
        td_buffer_free(&text);
    } else if (td_gui_begin_tree(name, open_at_first)) {
        for (uint32_t i = 0; i < value->count && i < MOST_ITEMS; i++)
            td_value_tree(editor,
                          value->kind == TD_VALUE_OBJECT ? value->items[i].key
                                                         : td_editor_format(editor, "%u", i + 1),
                          &value->items[i], false);
        if (value->count > MOST_ITEMS)
            td_gui_text(TD_TINT_DIM, "and %u more", value->count - MOST_ITEMS);
        td_gui_end_tree();
    }
}
