// The ui system's declaration: its settings, events, inputs, script functions and tick.
#include "resources/project.h"
#include "systems/ui/ui_private.h"

void *td_ui_row(const TdUi *ui, int component, TdEntity entity) {
    return td_entity_alive(ui->context->world, entity)
               ? td_component(ui->columns[component], entity)
               : NULL;
}

bool td_ui_load_theme(TdUi *ui, TdError *error) {
    if (ui->theme || !ui->settings->theme)
        return true;
    ui->theme = td_assets_acquire(td_resource_assets(ui->context->resource), ui->settings->theme,
                                  TD_ASSET_THEME, error);
    if (!ui->theme)
        td_error_locate(error, TD_PROJECT_FILE, 0);
    return ui->theme != NULL;
}

// Events --------------------------------------------------------------------------------------

#define ID TD_FIELD(TdUiEvent, id, TD_NAME, .doc = "The widget's id.")
#define WIDGET TD_FIELD(TdUiEvent, widget, TD_ENTITY, .doc = "The widget.")
#define PLAYER TD_FIELD(TdUiEvent, player, TD_INT, .doc = "Who did it.")

static const TdField plain_fields[] = {ID, WIDGET, PLAYER};
static const TdField cancel_fields[] = {PLAYER};
static const TdField revealed_fields[] = {ID, WIDGET};
static const TdField value_fields[] = {
    ID, TD_FIELD(TdUiEvent, value, TD_DATA, .doc = "Its `value` field."), WIDGET, PLAYER};

static const TdEventDecl events[] = {
    [TD_UI_CLICK] = {TD_TYPE("click", TdUiEvent, plain_fields),
                     "A button was pressed. As with all of these, its scripts hear, and then those "
                     "of each ancestor."},
    [TD_UI_CHANGE] = {TD_TYPE("change", TdUiEvent, value_fields),
                      "A player changed a widget's value."},
    [TD_UI_SUBMIT] = {TD_TYPE("submit", TdUiEvent, value_fields),
                      "A player confirmed a text field, or an item of a list."},
    [TD_UI_FOCUS] = {TD_TYPE("focus", TdUiEvent, plain_fields), "A widget took the focus."},
    [TD_UI_CANCEL] =
        {TD_TYPE("cancel", TdUiEvent, cancel_fields),
         "A player wants to go back. It starts at the focus, or at the topmost widgets."},
    [TD_UI_REVEALED] = {TD_TYPE("revealed", TdUiEvent, revealed_fields),
                        "A label has typed its last character."},
};

bool td_ui_raise(TdUi *ui, TdUiEventKind kind, TdEntity widget, TdValue value, int player,
                 TdError *error) {
    TdUiEvent event = {td_scene_id(ui->scene, widget), .widget = widget, .player = player};
    bool ok = td_data_set(&event.value, ui->context->heap, &value) || td_fail_memory(error);
    for (TdEntity at = widget; ok && at.index; at = td_scene_parent(ui->scene, at))
        ok = td_context_raise(ui->context, &events[kind], at, &event, error);
    TD_FREE_ARRAY(&event.value, ui->context->heap);
    return ok;
}

static bool on_event(TdGameContext *context, const TdEvent *event, TdError *error) {
    TdUi *ui = context->system;
    if (event->target.index)
        return true;
    const char *name = event->decl->type.name;
    if (!strcmp(name, TD_EVENT_CONTROL))
        return td_ui_hear_control(ui, td_text(event->data), error);
    if (!strcmp(name, TD_EVENT_BINDINGS_CHANGED))
        return td_ui_read_bindings(ui, error);
    ui->edition += !strcmp(name, "saved");
    return true;
}

// Lines of an input log -----------------------------------------------------------------------

typedef struct TypedLine {
    TdText typed;
} TypedLine;

typedef struct EditLine {
    TdEditKey edit;
} EditLine;

static const TdField typed_fields[] = {
    TD_FIELD(TypedLine, typed, TD_TEXT, .doc = "The characters.")};
static const TdField edit_fields[] = {
    TD_FIELD(EditLine, edit, TD_CHOICE, .choices = TD_NAMES(TD_EDIT_KEY_NAMES), .doc = "The key."),
};

static bool apply_typed(TdGameContext *context, const void *data, TdError *error) {
    return td_ui_type(context->system, td_text(data), error);
}

static bool apply_edit(TdGameContext *context, const void *data, TdError *error) {
    return td_ui_edit(context->system, ((const EditLine *)data)->edit, error);
}

static const TdInputDecl inputs[] = {
    {TD_TYPE("typed", TypedLine, typed_fields), "Types into the text field that has the focus.",
     apply_typed},
    {TD_TYPE("edit", EditLine, edit_fields), "Presses an editing key in it.", apply_edit},
};

// Labels and views ----------------------------------------------------------------------------

static bool finish_typing(TdUi *ui, TdEntity entity, TdLabel *label, TdError *error) {
    label->typing = false;
    label->shown = 0;
    return td_ui_raise(ui, TD_UI_REVEALED, entity, (TdValue){0}, 0, error);
}

static bool type_labels(TdUi *ui, TdError *error) {
    const TdColumn *column = ui->columns[TD_WIDGET_LABEL];
    const TdWorld *world = ui->context->world;
    for (uint32_t row = 0; row < column->count; row++) {
        TdLabel *label = td_column_row(column, row);
        if (!label->typing || td_entity_paused(world, column->slots[row]))
            continue;
        label->shown += label->speed / TD_TICKS_PER_SECOND;
        if (!td_texts_load_strings(ui->texts, error))
            return false;
        bool done = label->speed <= 0 ||
                    label->shown >= (float)td_text_character_count(td_ui_caption(ui, label));
        if (done && !finish_typing(ui, td_entity_at(world, column->slots[row]), label, error))
            return false;
    }
    return true;
}

static void age_views(const TdUi *ui) {
    const TdColumn *column = ui->columns[TD_WIDGET_VIEW];
    for (uint32_t row = 0; row < column->count; row++) {
        TdViewWidget *view = td_column_row(column, row);
        view->age += td_ui_view_runs(ui, view, column->slots[row]);
    }
}

// Script functions ----------------------------------------------------------------------------

static bool fail_on(const TdCall *call, const char *problem) {
    const TdUi *ui = call->context->system;
    return td_fail(
        call->error, "%s %s",
        td_scene_label(ui->scene, call->arguments[0].entity, (char[TD_ENTITY_LABEL_SIZE]){0}),
        problem);
}

static bool call_focus(TdCall *call) {
    TdUi *ui = call->context->system;
    if (!td_ui_lay_out(ui, &ui->layout, call->error))
        return false;
    const TdNode *node = td_ui_find_node(&ui->layout, call->arguments[0].entity);
    if (!node || node->kind < TD_WIDGET_BUTTON || !node->enabled || !node->widget->focusable)
        return fail_on(
            call, "cannot take the focus: that needs a visible, enabled widget such as a button");
    td_ui_scroll_to(&ui->layout, node);
    return td_ui_set_focus(ui, node, node->player ? node->player : 1, call->error);
}

static bool call_focused(TdCall *call) {
    int64_t player = call->arguments[0].integer;
    if (player < 1 || player > TD_MOST_PLAYERS)
        return td_fail(call->error, "players are 1 to %d", TD_MOST_PLAYERS);
    return td_return(call, td_entity_value(td_ui_focused(call->context->system, (int)player)));
}

static bool call_bounds(TdCall *call) {
    TdBox box;
    return td_ui_bounds(call->context->system, call->arguments[0].entity, &box, call->error) &&
           td_return(call, td_number(box.left)) && td_return(call, td_number(box.top)) &&
           td_return(call, td_number(box.right - box.left)) &&
           td_return(call, td_number(box.bottom - box.top));
}

static bool call_size(TdCall *call) {
    const TdUi *ui = call->context->system;
    TdVec2 view = td_input_view(ui->input);
    return td_return(call, td_number(view.x * ui->settings->height / view.y)) &&
           td_return(call, td_number(ui->settings->height));
}

static bool call_under_pointer(TdCall *call) {
    TdUi *ui = call->context->system;
    if (!td_ui_lay_out(ui, &ui->layout, call->error))
        return false;
    const TdNode *node = td_ui_node_at(&ui->layout, td_ui_pointer(ui));
    return td_return(call, td_entity_value(node ? node->entity : (TdEntity){0}));
}

static bool call_reveal(TdCall *call) {
    TdLabel *label = td_ui_row(call->context->system, TD_WIDGET_LABEL, call->arguments[0].entity);
    if (!label)
        return fail_on(call, "has no label");
    return td_return(call, td_boolean(label->typing)) &&
           (!label->typing ||
            finish_typing(call->context->system, call->arguments[0].entity, label, call->error));
}

static const TdFunction functions[] = {
    {"focus(widget: entity)", call_focus, "Gives a widget the focus of whoever works it."},
    {"focused(player: integer = 1) -> entity?", call_focused,
     "The widget that has a player's focus."},
    {"bounds(widget: entity) -> x: number, y: number, width: number, height: number", call_bounds,
     "Where a widget is on the canvas, from its top left corner; all 0 if it is not shown."},
    {"size() -> width: number, height: number", call_size, "Of the canvas."},
    {"under_pointer() -> entity?", call_under_pointer,
     "The panel or control under the mouse, so that a game can pass over a click on one."},
    {"reveal(label: entity) -> boolean", call_reveal,
     "Shows the rest of a label's text at once, and says whether it was still typing."},
};

// The system ----------------------------------------------------------------------------------

static bool init(TdGameContext *context, TdError *error) {
    (void)error;
    TdUi *ui = context->system;
    ui->context = context;
    // Only the cache in it changes, under its own lock.
    ui->settings = (TdUiSettings *)td_context_extension(context, "ui");
    ui->scene = td_context_system(context, "scene");
    ui->input = td_context_system(context, "input");
    ui->players = td_context_system(context, "players");
    ui->states = td_context_system(context, "states");
    ui->texts = td_context_system(context, "text");
    ui->controls = td_context_system(context, "controls");
    for (int i = 0; i < TD_UI_COMPONENT_COUNT; i++)
        ui->columns[i] = td_world_column(context->world, &td_ui_components[i]);
    ui->images = (TdAssetSet){td_resource_assets(context->resource), context->presentation};
    ui->layout.heap = context->heap;
    ui->drawn.heap = context->presentation;
    return true;
}

// A faulty theme is to stop the game here, and not when it is first drawn.
static bool start(TdGameContext *context, TdError *error) {
    return td_ui_load_theme(context->system, error);
}

static bool update(TdGameContext *context, TdError *error) {
    age_views(context->system);
    return type_labels(context->system, error) && td_ui_interact(context->system, error);
}

static bool end_tick(TdGameContext *context, TdError *error) {
    (void)error;
    const TdUi *ui = context->system;
    td_controls_set_typing(ui->controls, td_ui_field_in_use(ui).index != 0);
    return true;
}

static bool derive(TdGameContext *context, TdError *error) {
    TdUi *ui = context->system;
    td_asset_set_age(&ui->images);
    return td_ui_lay_out(ui, &ui->drawn, error);
}

static void destroy(TdGameContext *context) {
    TdUi *ui = context->system;
    td_asset_release(ui->theme);
    td_asset_set_free(&ui->images);
}

static const TdField repeat_fields[] = {
    TD_FIELD(TdRepeat, direction, TD_INT),
    TD_FIELD(TdRepeat, ticks, TD_INT),
};

static const TdType repeat_type = TD_TYPE("repeat", TdRepeat, repeat_fields);

static const TdField state_fields[] = {
    TD_FIELD(TdUi, focus, TD_FIXED, .element = TD_ENTITY),
    TD_FIELD(TdUi, repeats, TD_FIXED, .element = TD_STRUCT, .type = &repeat_type,
             .flags = TD_FIELD_TRANSIENT),
    TD_FIELD(TdUi, hovered, TD_ENTITY, .flags = TD_FIELD_TRANSIENT),
    TD_FIELD(TdUi, dragged, TD_ENTITY, .flags = TD_FIELD_TRANSIENT),
    TD_FIELD(TdUi, held, TD_ENTITY, .flags = TD_FIELD_TRANSIENT),
    TD_FIELD(TdUi, listener, TD_ENTITY, .flags = TD_FIELD_TRANSIENT),
    TD_FIELD(TdUi, pointer, TD_VEC2, .flags = TD_FIELD_OUTSIDE),
    TD_FIELD(TdUi, listening_ticks, TD_INT, .flags = TD_FIELD_TRANSIENT),
    TD_FIELD(TdUi, visits, TD_UINT),
};

static const TdGameSystemDecl ui_system = {
    .name = "ui",
    .doc = "Widgets over the view: menus, dialogue and the HUD.",
    .version = 1,
    .needs = TD_NAMES("scene", "input", "controls", "players", "states", "text"),
    .phase = TD_PHASE_INPUT,
    .size = sizeof(TdUi),
    .state = {"ui", offsetof(TdUi, context), TD_LIST(state_fields)},
    .components = TD_LIST(td_ui_components),
    .functions = TD_LIST(functions),
    .events = TD_LIST(events),
    .inputs = TD_LIST(inputs),
    .init = init,
    .start = start,
    .update = update,
    .end_tick = end_tick,
    .on_event = on_event,
    .destroy = destroy,
    .derive = derive,
    .overlay = td_ui_overlay,
};

static const TdField setting_fields[] = {
    TD_FIELD(TdUiSettings, theme, TD_ASSET, .asset_type = TD_ASSET_THEME,
             .doc = "Changes to the built-in look of widgets."),
    TD_FIELD(TdUiSettings, height, TD_FLOAT, .initial.number = TD_THEME_HEIGHT, .minimum = 16,
             .maximum = 16384,
             .doc = "Of the canvas that widgets are laid out on, whatever the window's."),
};

static void close_settings(void *extension) {
    td_stamps_free(&((TdUiSettings *)extension)->corners);
}

static const TdExtensionDecl extension = {
    .settings = {"ui", offsetof(TdUiSettings, corners), TD_LIST(setting_fields)},
    .doc = "The look and the scale of widgets.",
    .size = sizeof(TdUiSettings),
    .close = close_settings,
};

bool td_ui_register(TdRegistry *registry, TdError *error) {
    return td_registry_add(registry, TD_KIND_ASSET_TYPE, TD_ASSET_THEME, &td_theme_asset_type,
                           error) &&
           td_registry_add_extension(registry, &extension, error) &&
           td_registry_add_system(registry, &ui_system, error);
}
