// The palette of nodes, and the popup in which a pin's value is typed.
#include "editor/nodes/view.h"

#include "runtime/base/json.h"

#include <stdio.h>

// The palette -----------------------------------------------------------------------------------

void popups_open_palette(GraphView *view, TdVec2 place, Port from) {
    view->drop = place;
    view->port = from;
    view->filter[0] = 0;
    view->offer = 0;
    td_gui_open_popup("Nodes");
}

// Lower is better; negative for a type that is not offered.
static int rank(const GraphView *view, const TdNodeType *type) {
    if (view->port.kind && !type_port_for(view, type, view->port).kind)
        return -1;
    if (td_gui_matches(type->title, view->filter))
        return strlen(type->title) == strlen(view->filter) ? 0 : 1;
    return td_gui_matches(
               td_editor_format(view->editor, "%s %s %s", type->group, type->title, type->name),
               view->filter)
               ? 2
               : -1;
}

static size_t list_offers(const GraphView *view, const TdNodeType **offers) {
    size_t count = 0;
    for (int wanted = 0; wanted <= 2; wanted++)
        for (uint32_t i = 0; i < view->graph.types.count; i++)
            if (rank(view, &view->graph.types.items[i]) == wanted)
                offers[count++] = &view->graph.types.items[i];
    return count;
}

static bool draw_offer(GraphView *view, const TdNodeType *type, size_t index) {
    const float unit = td_gui_scaled(1);
    td_gui_push_number((int64_t)index);
    const bool chosen =
        td_gui_hit_area(type->name, (TdVec2){td_gui_room().x, td_gui_row_height()}, false);
    td_gui_pop();
    const TdGuiBox box = td_gui_item_box(),
                   text = {box.x + 22 * unit, box.y, box.width - 28 * unit, box.height};
    if (td_gui_hovered() && (td_gui_pointer_motion().x != 0 || td_gui_pointer_motion().y != 0))
        view->offer = index;
    if (view->offer == index)
        td_gui_fill(box, TD_TINT_CHOSEN, 4 * unit);
    td_gui_fill(
        (TdGuiBox){box.x + 6 * unit, box.y + box.height / 2 - 5 * unit, 10 * unit, 10 * unit},
        type_tint(type), 3 * unit);
    td_gui_write_in(text, 0, TD_TINT_TEXT, type->title);
    td_gui_write_in(text, 1, TD_TINT_DIM, type->group);
    return chosen;
}

static void draw_palette(GraphView *view) {
    const TdVec2 size = {td_gui_scaled(340), td_gui_scaled(240)};
    const TdNodeType **offers =
        td_arena_alloc(&view->editor->frame, (view->graph.types.count + 1) * sizeof *offers);
    if (td_gui_appearing())
        td_gui_focus_next();
    td_gui_next_width(size.x);
    const bool typed = td_gui_search("Search nodes", view->filter, sizeof view->filter);
    if (!offers)
        return;
    const size_t count = list_offers(view, offers), before = view->offer;
    view->offer += td_gui_pressed(TD_KEY_DOWN) && view->offer + 1 < count;
    view->offer -= td_gui_pressed(TD_KEY_UP) && view->offer;
    view->offer = typed || view->offer >= count ? 0 : view->offer;
    bool chosen = td_gui_pressed(TD_KEY_ENTER);

    td_gui_begin_child("offers", size, 0);
    td_gui_push_spacing(0, 0);
    if (typed || view->offer != before)
        td_gui_set_scroll(fmaxf(0, (float)view->offer * td_gui_row_height() - size.y / 2));
    const TdRows rows = td_gui_begin_rows(count, td_gui_row_height());
    for (size_t i = rows.first; i < rows.end; i++) {
        if (draw_offer(view, offers[i], i)) {
            view->offer = i;
            chosen = true;
        }
    }
    td_gui_end_rows(rows);
    td_gui_pop_spacing();
    td_gui_end_child();
    td_gui_separator();
    td_gui_begin_child("about", (TdVec2){size.x, 3 * td_gui_line_height()}, TD_CHILD_FIXED);
    td_gui_wrapped(TD_TINT_LABEL, "%s", count ? offers[view->offer]->doc : "No node matches.");
    td_gui_end_child();
    if (chosen && count) {
        edit_add(view, offers[view->offer], view->drop, view->port);
        td_gui_close_popup();
    }
}

// Values ----------------------------------------------------------------------------------------

static bool takes_text(const TdPin *pin) {
    return pin->type == TD_PARAMETER_STRING || pin->type == TD_PARAMETER_ENTITY;
}

// Text that reads as JSON is that, where the pin takes more than text.
static TdValue read_typed(GraphView *view, const TdPin *pin, const char *text) {
    TdValue value;
    TdError error;
    const bool json = !takes_text(pin) && td_json_parse(text, strlen(text), "", 1,
                                                        &view->editor->frame, &value, &error);
    return json ? value : td_string(text);
}

void popups_open_value(GraphView *view, Port input) {
    const TdPin *pin = port_pin(view, input);
    const TdValue *value = pin->value ? pin->value : &pin->initial;
    if (pin->type == TD_PARAMETER_BOOLEAN) {
        edit_value(view, input,
                   (TdValue[]){td_boolean(value->kind != TD_VALUE_BOOLEAN || !value->boolean)});
        return;
    }
    const char *text = value_text(view->editor, value);
    const bool quoted =
        value->kind == TD_VALUE_STRING && read_typed(view, pin, text).kind != TD_VALUE_STRING;
    if (snprintf(view->typed, sizeof view->typed, quoted ? "\"%s\"" : "%s", text) >=
        (int)sizeof view->typed) {
        td_editor_say(view->editor, TD_LOG_WARNING,
                      "This value is too long to edit here: use a text editor.");
        return;
    }
    view->port = input;
    td_gui_open_popup("Value");
}

static bool offer(GraphView *view, const char *text) {
    if (!td_gui_selectable(text, !strcmp(text, view->typed)))
        return false;
    snprintf(view->typed, sizeof view->typed, "%s", text);
    return true;
}

// The pin's choices; or for a name, the variables or functions that it could mean.
static bool draw_choices(GraphView *view, const TdPin *pin) {
    bool chosen = false;
    for (const char *const *choice = pin->choices; choice && *choice; choice++)
        chosen |= offer(view, *choice);
    const char *type = view_node(view, view->port.node)->type.name;
    const bool variable = !strcmp(type, "get") || !strcmp(type, "set");
    const bool function = !strcmp(type, "call") || !strcmp(type, "return");
    for (uint32_t i = 0; pin->setting && i < view->graph.nodes.count; i++) {
        const TdNode *node = view_node(view, i);
        const char *name = td_node_setting(node, "name"), *is = node->type.name;
        if (*name && ((variable && (!strcmp(is, "variable") || !strcmp(is, "property"))) ||
                      (function && !strcmp(is, "function"))))
            chosen |= offer(view, name);
    }
    return chosen;
}

static void draw_value(GraphView *view) {
    const TdPin *pin = port_pin(view, view->port);
    const bool code = pin->setting && !strcmp(pin->name, "code"),
               lines = code || strchr(view->typed, '\n');
    td_gui_text(TD_TINT_DIM, "%s: %s", pin->name,
                pin->type == TD_PARAMETER_ENTITY ? "an entity's id"
                                                 : td_parameter_type_name(pin->type));
    if (td_gui_appearing())
        td_gui_focus_next();
    td_gui_next_width(td_gui_scaled(lines ? 480 : 260));
    td_gui_push_font(code ? TD_FONT_CODE : TD_FONT_PLAIN);
    bool done = td_gui_input("##value", "The default", view->typed, sizeof view->typed,
                             lines ? TD_TEXT_LINES : TD_TEXT_ENTER | TD_TEXT_SELECT);
    td_gui_pop_font();
    done = lines ? td_gui_button("Apply") : done;
    if (!draw_choices(view, pin) && !done)
        return;
    const TdValue value = read_typed(view, pin, view->typed);
    const bool blank = !*view->typed && (pin->type != TD_PARAMETER_STRING || pin->setting);
    edit_value(view, view->port, blank ? NULL : &value);
    td_gui_close_popup();
}

void popups_draw(GraphView *view) {
    view->has_popup = false;
    if (td_gui_begin_popup("Nodes")) {
        view->has_popup = true;
        draw_palette(view);
        if (td_gui_pressed(TD_KEY_ESCAPE))
            td_gui_close_popup();
        td_gui_end_popup();
    }
    if (td_gui_begin_popup("Value")) {
        view->has_popup = true;
        if (view->port.kind == PORT_INPUT && !td_gui_pressed(TD_KEY_ESCAPE))
            draw_value(view);
        else
            td_gui_close_popup();
        td_gui_end_popup();
    }
}
