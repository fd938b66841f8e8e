// The components of an entity, as sections of fields.
#include "editor/widgets/choosers.h"
#include "editor/widgets/viewport.h"
#include "systems/script/script.h"

#include <float.h>

typedef struct Inspecting {
    const TdInspection *inspection;
    TdEditor *editor;
    TdChange *change;
    bool asked;
    TdChange place;          // the component and row being drawn
    const TdValue *authored; // of that row, or NULL
} Inspecting;

static void ask(Inspecting *inspecting, TdChangeKind kind, TdChange change) {
    change.kind = kind;
    *inspecting->change = change;
    inspecting->asked = true;
}

static void draw_field(Inspecting *inspecting, const TdField *field, TdValue value,
                       TdChange place) {
    const TdInspection *inspection = inspecting->inspection;
    td_value_name_entities(inspection->context.instance, &value, &inspecting->editor->frame);
    // Outside a prefab's copy, what is authored is marked only where that makes a difference.
    TdValue usual = place.property ? place.value : td_field_default(inspecting->editor, field);
    bool marked = td_value_at(inspecting->authored, TD_NAMES(place.field, place.property)) &&
                  (inspection->is_copy || !td_value_equal(&usual, &value));
    bool reset = false;
    place.parts = td_field_row(&inspection->context, field, &value, marked ? &reset : NULL);
    place.value = value;
    if (reset || place.parts)
        ask(inspecting, reset ? TD_CHANGE_RESET : TD_CHANGE_SET, place);
}

// Script properties
// ---------------------------------------------------------------------------------

static TdKind kind_of_table(const TdValue *initial, const char *name) {
    if (!initial || initial->kind != TD_VALUE_LIST || initial->count < 2 || initial->count > 4)
        return TD_DATA;
    for (uint32_t i = 0; i < initial->count; i++)
        if (!td_value_is_number(&initial->items[i]))
            return TD_DATA;
    bool is_color = initial->count > 2 && (strstr(name, "color") || strstr(name, "colour"));
    return is_color ? TD_COLOR : (TdKind)(TD_VEC2 + initial->count - 2);
}

static TdField field_of_property(TdEditor *editor, const TdValue *property) {
    const char *type = td_value_text(property, "type");
    const TdValue *initial = td_value_find(property, "default"),
                  *choices = td_value_find(property, "choices");
    const TdValue *low = td_value_find(property, "min"), *high = td_value_find(property, "max");
    TdField field = {property->key, .kind = TD_DATA, .doc = td_value_text(property, "doc")};
    if (!strcmp(type, "number")) {
        field.kind = initial && initial->kind == TD_VALUE_INTEGER ? TD_INT64 : TD_DOUBLE;
        field.minimum = low ? td_value_number(low) : high ? -FLT_MAX : 0;
        field.maximum = high ? td_value_number(high) : low ? FLT_MAX : 0;
    } else if (choices) {
        const char **names = td_arena_alloc(&editor->frame, (choices->count + 1) * sizeof(char *));
        for (uint32_t i = 0; names && i < choices->count; i++)
            names[i] = choices->items[i].text;
        field.kind = names ? TD_CHOICE : TD_DATA;
        field.choices = names;
    } else if (!strcmp(type, "asset")) {
        field.kind = TD_ASSET;
        field.asset_type = td_value_text(property, "asset_type");
    } else {
        field.kind = !strcmp(type, "entity")    ? TD_ENTITY
                     : !strcmp(type, "boolean") ? TD_BOOL
                     : !strcmp(type, "string")  ? TD_TEXT
                                                : kind_of_table(initial, property->key);
    }
    return field;
}

static void draw_properties(Inspecting *inspecting, const void *row, TdChange place) {
    TdEditor *editor = inspecting->editor;
    TdValue properties;
    TdError error;
    if (!td_script_properties(inspecting->inspection->context.instance, row, &editor->frame,
                              &properties, &error)) {
        td_gui_notice(TD_TINT_ERROR, error.message);
        return;
    }
    for (uint32_t i = 0; i < properties.count; i++) {
        const TdValue *property = &properties.items[i], *value = td_value_find(property, "value");
        const TdValue *initial = td_value_find(property, "default");
        TdField field = field_of_property(editor, property);
        place.property = property->key;
        place.value = initial ? *initial : (TdValue){0};
        draw_field(inspecting, &field, value ? *value : (TdValue){0}, place);
    }
}

// Components
// ----------------------------------------------------------------------------------------

static void draw_component_menu(Inspecting *inspecting, const TdComponentDecl *decl,
                                TdGuiBox head) {
    TdVec2 below = td_gui_cursor();
    td_gui_set_cursor((TdVec2){head.x + head.width - td_gui_row_height() - 1, head.y + 1});
    if (td_gui_icon_button(TD_ICON_MORE, "More", false))
        td_gui_open_popup("menu");
    td_gui_set_cursor(below);
    if (!td_gui_begin_popup("menu"))
        return;
    const char *reset = inspecting->inspection->is_copy ? "Revert to the prefab's" : "Reset";
    if (td_gui_menu_item(TD_ICON_RESET, reset, NULL, false,
                         inspecting->authored && !decl->repeatable))
        ask(inspecting, TD_CHANGE_RESET, inspecting->place);
    if (td_gui_menu_item(TD_ICON_DELETE, "Remove", NULL, false, !decl->on_every_entity))
        ask(inspecting, TD_CHANGE_REMOVE, inspecting->place);
    td_gui_end_popup();
}

static void draw_component(Inspecting *inspecting, const TdColumn *column, const void *row) {
    const TdInspection *inspection = inspecting->inspection;
    TdEditor *editor = inspecting->editor;
    const TdType *type = &column->decl->type;
    uint32_t place = inspecting->place.row;
    const TdValue *authored = td_value_find(inspection->authored, type->name);
    if (authored && authored->kind == TD_VALUE_LIST)
        authored = place < authored->count ? &authored->items[place] : NULL;
    inspecting->authored = authored;
    td_gui_push(place ? td_editor_format(editor, "%s %u", type->name, place + 1) : type->name);
    bool open =
        td_gui_section(td_component_icon(type->name), td_field_title(editor, type->name), true);
    td_gui_tip(column->decl->doc);
    td_gui_begin_disabled(inspection->read_only);
    draw_component_menu(inspecting, column->decl, td_gui_item_box());
    TdToValue how = {&editor->frame, column->owner->names, .readable = true};
    for (size_t i = 0; open && i < type->fields.count; i++) {
        const TdField *field = &type->fields.items[i];
        TdChange change = inspecting->place;
        change.field = field->name;
        if (field->kind == TD_DATA && !strcmp(type->name, "script"))
            draw_properties(inspecting, row, change);
        else if (!(field->flags & TD_FIELD_INTERNAL))
            draw_field(inspecting, field, td_field_to_value(field, row, &how), change);
    }
    td_gui_end_disabled();
    td_gui_space(0, open ? td_gui_scaled(1) : 0);
    td_gui_pop();
}

// A script has to have its file from the start, so each is offered by name.
static void offer_scripts(Inspecting *inspecting, int *shown) {
    TdEditor *editor = inspecting->editor;
    const TdValue *files = &editor->workspace->files;
    const TdAssets *assets = td_resource_assets(editor->workspace->resource);
    if (inspecting->inspection->authored &&
        td_popup_offer(editor, TD_ICON_ADD, "New script", shown))
        td_editor_run(editor, "Attach a new script");
    for (uint32_t i = 0; i < files->count; i++) {
        const TdAssetTypeDecl *type = td_assets_type_of(assets, files->items[i].text);
        if (type && !strcmp(type->name, "script") &&
            td_popup_offer(editor, TD_ICON_SCRIPT, files->items[i].text, shown))
            ask(inspecting, TD_CHANGE_ADD,
                (TdChange){.component = "script",
                           .value = td_value_with(&editor->frame, NULL, TD_NAMES("file"),
                                                  &files->items[i])});
    }
}

static void draw_adding(Inspecting *inspecting, TdWorld *world, TdEntity entity) {
    TdEditor *editor = inspecting->editor;
    if (td_gui_tinted_button(TD_ICON_ADD " Add component", TD_TINT_RAISED, -1))
        td_gui_open_popup("Components");
    if (!td_gui_begin_popup("Components"))
        return;
    td_popup_search(editor);
    td_gui_begin_child("list", (TdVec2){0, td_gui_scaled(300)}, 0);
    const TdRegistry *registry =
        td_resource_registry(td_instance_resource(inspecting->inspection->context.instance));
    const TdComponentDecl *decl;
    int shown = 0;
    bool runs_scripts = false;
    for (size_t i = 0; (decl = td_registry_at(registry, TD_KIND_COMPONENT, i)); i++) {
        const TdColumn *column = td_world_column(world, decl);
        bool is_script = !strcmp(decl->type.name, "script");
        runs_scripts |= is_script && column;
        if (!column || decl->internal || is_script ||
            (!decl->repeatable && td_component(column, entity)))
            continue;
        int before = shown;
        if (td_popup_offer(editor, td_component_icon(decl->type.name),
                           td_field_title(editor, decl->type.name), &shown))
            ask(inspecting, TD_CHANGE_ADD,
                (TdChange){.component = decl->type.name, .value = td_object()});
        td_gui_tip(shown > before ? decl->doc : NULL);
    }
    if (runs_scripts)
        offer_scripts(inspecting, &shown);
    td_gui_end_child();
    td_gui_end_popup();
}

static uint32_t most_rows(const TdInspection *inspection, const TdComponentDecl *decl) {
    const TdValue *rows = td_value_find(inspection->loaded, decl->type.name);
    if (!inspection->loaded || !decl->repeatable)
        return UINT32_MAX;
    return !rows ? 0 : rows->kind == TD_VALUE_LIST ? rows->count : 1;
}

bool td_inspect_entity(const TdInspection *inspection, TdChange *change) {
    Inspecting inspecting = {inspection, inspection->context.editor, change};
    TdWorld *world = td_instance_world(inspection->context.instance);
    TdEntity entity = inspection->context.entity;
    if (!td_entity_alive(world, entity))
        return false;
    // What every entity has comes first, and what it may have several of comes last.
    for (uint32_t i = 0; i < 3 * world->column_count; i++) {
        const TdColumn *column = &world->columns[i % world->column_count];
        uint32_t pass = column->decl->on_every_entity ? 0 : 1 + column->decl->repeatable;
        if (column->decl->internal || pass != i / world->column_count)
            continue;
        const void *row;
        for (inspecting.place = (TdChange){.component = column->decl->type.name};
             inspecting.place.row < most_rows(inspection, column->decl) &&
             (row = td_change_row(column, entity, inspecting.place.row));
             inspecting.place.row++)
            draw_component(&inspecting, column, row);
    }
    if (!inspection->read_only)
        draw_adding(&inspecting, world, entity);
    return inspecting.asked;
}
