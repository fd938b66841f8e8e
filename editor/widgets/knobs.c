#include "editor/widgets/knobs.h"

#include "editor/widgets/choosers.h"

static void begin_row(const char *name) {
    td_gui_push(name);
    td_gui_form_row(name, NULL, TD_TINT_LABEL);
}

static bool end_row(bool changed) {
    td_gui_pop();
    return changed;
}

static bool choice(const TdKnobs *knobs, const char *name, const TdValue *choices,
                   const char **chosen) {
    (void)knobs;
    bool changed = false;
    begin_row(name);
    if (td_gui_begin_combo("##value", *chosen)) {
        for (uint32_t i = 0; i < choices->count; i++) {
            const char *each = choices->items[i].text;
            if (td_gui_selectable(each, !strcmp(each, *chosen))) {
                *chosen = each;
                changed = true;
            }
        }
        td_gui_end_combo();
    }
    return end_row(changed);
}

static bool slider(const TdKnobs *knobs, const char *name, double *value, double low, double high) {
    begin_row(name);
    td_gui_hit_area("value", (TdVec2){fmaxf(1, td_gui_room().x - 1), td_gui_row_height()}, false);
    TdGuiBox box = td_gui_item_box();
    double before = *value;
    if (td_gui_active() && td_gui_down(TD_MOUSE_LEFT))
        *value = low + (high - low) * fmax(0, fmin((td_gui_pointer().x - box.x) / box.width, 1));
    float part = (float)fmax(0, fmin((*value - low) / (high - low), 1)), round = td_gui_scaled(3);
    td_gui_fill(box, TD_TINT_FIELD, round);
    td_gui_fill((TdGuiBox){box.x, box.y, box.width * part, box.height}, TD_TINT_CHOSEN, round);
    const char *text = td_arena_format(knobs->arena, "%.2f", *value);
    td_gui_write_in(box, 0.5f, TD_TINT_TEXT, text ? text : "");
    td_gui_mark("number", box, text);
    return end_row(*value != before);
}

static bool flag(const TdKnobs *knobs, const char *name, bool *value) {
    (void)knobs;
    begin_row(name);
    return end_row(td_gui_checkbox("##value", value));
}

static bool button(const TdKnobs *knobs, const char *name) {
    (void)knobs;
    begin_row(name);
    return end_row(td_gui_button("Trigger"));
}

TdKnobs td_knobs(TdEditor *editor) {
    return (TdKnobs){&editor->frame, choice, slider, flag, button};
}

TdValue td_field_names(const TdFieldContext *context, const TdField *field) {
    TdValue names = td_list();
    const TdWorld *world = context->instance ? td_instance_world(context->instance) : NULL;
    if (!world || !td_entity_alive(world, context->entity))
        return names;
    const TdRegistry *registry = td_resource_registry(td_instance_resource(context->instance));
    const TdNameListDecl *decl;
    for (size_t i = 0; (decl = td_registry_at(registry, TD_KIND_NAME_LIST, i)); i++) {
        // An item of a list is described by a copy of the list's field.
        const TdColumn *column = decl->field->name == field->name && decl->field->doc == field->doc
                                     ? td_world_column(world, decl->component)
                                     : NULL;
        if (column)
            decl->list(column->owner, context->entity, &context->editor->frame, &names);
    }
    return names;
}

bool td_name_chooser(TdEditor *editor, const TdValue *names, TdValue *value) {
    bool has = value->kind == TD_VALUE_STRING && value->count;
    if (!td_gui_begin_combo("##value", has ? value->text : "None"))
        return false;
    int shown = 0;
    const char *chosen = NULL;
    if (!*td_popup_search(editor) && td_popup_offer(editor, TD_ICON_CLOSE, "None", &shown))
        chosen = "";
    for (uint32_t i = 0; i < names->count; i++) {
        td_gui_push_number(i);
        if (td_popup_offer(editor, TD_ICON_DOT, names->items[i].text, &shown))
            chosen = names->items[i].text;
        td_gui_pop();
    }
    td_gui_end_combo();
    *value = chosen ? td_string(td_editor_format(editor, "%s", chosen)) : *value;
    return chosen != NULL;
}
