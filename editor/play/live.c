#include "editor/play/live.h"

#include "runtime/app/window_settings.h"
#include "runtime/base/text.h"
#include "runtime/base/thread.h"
#include "systems/scene/scene.h"

#include <inttypes.h>

// Text ----------------------------------------------------------------------------------------

void problem_draw(const TdError *error) {
    char text[TD_ERROR_TEXT_SIZE];
    td_gui_notice(TD_TINT_ERROR, td_error_text(error, text));
    td_gui_mark("Problem", td_gui_item_box(), text);
}

float game_aspect(const TdGameInstance *instance) {
    const int32_t *size = td_window_settings(td_instance_resource(instance))->size;
    return (float)size[0] / (float)size[1];
}

const char *time_text(TdEditor *editor, uint64_t ticks) {
    uint64_t seconds = ticks / TD_TICKS_PER_SECOND;
    return td_editor_format(editor, "%" PRIu64 ":%02d.%02d", seconds / 60, (int)(seconds % 60),
                            (int)(ticks % TD_TICKS_PER_SECOND * 100 / TD_TICKS_PER_SECOND));
}

const char *bytes_text(TdEditor *editor, double bytes) {
    if (fabs(bytes) < 1024)
        return td_editor_format(editor, "%.0f B", bytes);
    bool large = fabs(bytes) >= 1024 * 1024;
    return td_editor_format(editor, "%.1f %s", bytes / (large ? 1024 * 1024 : 1024),
                            large ? "MiB" : "KiB");
}

// The file that the entity's last component with one names, such as its script.
static const char *main_asset(TdGameInstance *instance, TdEntity entity) {
    const TdWorld *world = td_instance_world(instance);
    const char *found = "";
    for (uint32_t i = 0; i < world->column_count; i++) {
        const TdComponentDecl *decl = world->columns[i].decl;
        const char *row = decl->internal ? NULL : td_component(&world->columns[i], entity);
        if (!row || !decl->type.fields.count || decl->type.fields.items[0].kind != TD_ASSET)
            continue;
        TdAssetId id;
        memcpy(&id, row + decl->type.fields.items[0].offset, sizeof id);
        if (id && (!*found || !strcmp(decl->type.name, "script")))
            found = td_names_text(world->names, id);
    }
    return found;
}

const char *entity_title(TdEditor *editor, TdGameInstance *instance, TdEntity entity) {
    const char *path = td_entity_path(instance, entity, &editor->frame);
    const char *slash = strrchr(path, '/');
    if (*path)
        return slash ? slash + 1 : path;
    const char *asset = main_asset(instance, entity);
    return td_editor_format(editor, "%s %u",
                            *asset ? td_editor_file_title(editor, asset) : "entity", entity.index);
}

// The list of entities ------------------------------------------------------------------------

static uint64_t key_of(TdEntity entity) {
    return (uint64_t)entity.generation << 32 | entity.index;
}

static bool is_unfolded(const EntityList *list, TdEntity entity) {
    const TdMapEntry *entry = td_map_find(&list->unfolded, key_of(entity));
    return entry && entry->value;
}

static void set_unfolded(EntityList *list, TdEntity entity, bool unfolded) {
    TdMapEntry *entry = td_map_put(&list->unfolded, NULL, key_of(entity));
    if (entry)
        entry->value = unfolded;
}

static void add_branch(EntityList *list, const TdScene *scene, TdEntity root) {
    EntityRow row = {root};
    while (TD_APPEND(&list->rows, NULL, row)) {
        TdEntity child = td_scene_first_child(scene, row.entity);
        if (child.index && is_unfolded(list, row.entity)) {
            row = (EntityRow){child, row.depth + 1};
            continue;
        }
        while (row.depth && !td_scene_next_sibling(scene, row.entity).index)
            row = (EntityRow){td_scene_parent(scene, row.entity), row.depth - 1};
        if (!row.depth)
            return;
        row.entity = td_scene_next_sibling(scene, row.entity);
    }
}

static void gather_rows(TdEditor *editor, EntityList *list, TdGameInstance *instance,
                        const TdScene *scene) {
    const TdWorld *world = td_instance_world(instance);
    list->rows.count = 0;
    for (uint32_t i = 1; i < world->generations.count; i++) {
        TdEntity entity = td_entity_at(world, i);
        if (!td_entity_alive(world, entity) || td_entity_dormant(world, i))
            continue;
        if (!*list->filter && !td_scene_parent(scene, entity).index)
            add_branch(list, scene, entity);
        else if (*list->filter &&
                 td_gui_matches(entity_title(editor, instance, entity), list->filter))
            (void)TD_APPEND(&list->rows, NULL, (EntityRow){entity});
    }
}

static bool draw_row(TdEditor *editor, EntityList *list, TdGameInstance *instance, EntityRow row,
                     TdEntity *selected) {
    const TdScene *scene = td_instance_context(instance, "scene")->system;
    const char *title = entity_title(editor, instance, row.entity);
    float height = td_gui_row_height();
    bool clicked = td_gui_hit_area(td_editor_format(editor, "%s##%u", title, row.entity.index),
                                   (TdVec2){td_gui_room().x, height}, false);
    bool hovered = td_gui_hovered(), chosen = td_entity_equal(*selected, row.entity);
    TdGuiBox box = td_gui_item_box();
    if (chosen || hovered)
        td_gui_fill(box, chosen ? TD_TINT_CHOSEN : TD_TINT_RAISED, td_gui_scaled(3));
    TdGuiBox arrow = {box.x + (float)row.depth * td_gui_scaled(14), box.y, height * 0.8f, height};
    bool folds = !*list->filter && td_scene_first_child(scene, row.entity).index;
    if (folds)
        td_gui_write_in(arrow, 0.5f, TD_TINT_DIM,
                        is_unfolded(list, row.entity) ? TD_ICON_DOWN : TD_ICON_RIGHT);
    TdGuiBox icon = {arrow.x + arrow.width, box.y, height, height};
    td_gui_write_in(icon, 0, TD_TINT_LABEL, td_entity_icon(instance, row.entity));
    float left = icon.x + height * 0.9f;
    td_gui_write_in((TdGuiBox){left, box.y, box.x + box.width - left, height}, 0, TD_TINT_TEXT,
                    title);
    bool on_arrow = folds && td_gui_box_holds(arrow, td_gui_pointer());
    if (clicked && on_arrow)
        set_unfolded(list, row.entity, !is_unfolded(list, row.entity));
    else if (clicked)
        list->shown = *selected = row.entity;
    return hovered && chosen && !on_arrow && td_gui_double_clicked();
}

static void scroll_to(const EntityList *list, TdEntity entity) {
    float pitch = td_gui_row_height(), height = td_gui_area().height;
    for (uint32_t i = 0; i < list->rows.count; i++) {
        float y = (float)i * pitch;
        if (td_entity_equal(list->rows.items[i].entity, entity) &&
            (y < td_gui_scroll() || y + pitch > td_gui_scroll() + height))
            td_gui_set_scroll(fmaxf(0, y - height / 2));
    }
}

bool entity_list_draw(TdEditor *editor, EntityList *list, TdGameInstance *instance,
                      TdEntity *selected) {
    const TdGameContext *context = td_instance_context(instance, "scene");
    if (!context)
        return false;
    const TdScene *scene = context->system;
    td_gui_next_width(-1);
    (void)td_gui_search("Search", list->filter, sizeof list->filter);
    bool reveals = !td_entity_equal(*selected, list->shown) &&
                   td_entity_alive(td_instance_world(instance), *selected);
    list->shown = *selected;
    for (TdEntity above = *selected; reveals && (above = td_scene_parent(scene, above)).index;)
        set_unfolded(list, above, true);
    gather_rows(editor, list, instance, scene);

    td_gui_begin_child("Entities", (TdVec2){0}, 0);
    td_gui_push_spacing(0, 0);
    if (reveals)
        scroll_to(list, *selected);
    bool taken = false;
    TdRows rows = td_gui_begin_rows(list->rows.count, td_gui_row_height());
    for (size_t i = rows.first; i < rows.end; i++)
        taken |= draw_row(editor, list, instance, list->rows.items[i], selected);
    td_gui_end_rows(rows);
    td_gui_pop_spacing();
    td_gui_end_child();
    return taken;
}

void entity_list_free(EntityList *list) {
    td_map_free(&list->unfolded, NULL);
    TD_FREE_ARRAY(&list->rows, NULL);
    *list = (EntityList){0};
}

// Inspecting ----------------------------------------------------------------------------------

static void describe_system(TdGameContext *context, LiveState *state) {
    const TdGameSystemDecl *decl = context->decl;
    TdToValue how = {&state->arena, context->names, .readable = true};
    TdValue value = td_type_to_value(&decl->state, context->system, &how);
    if (decl->snapshot && decl->describe) {
        TdBuffer bytes = {0};
        TdError error;
        if (!decl->snapshot(context, true, &bytes, &error) ||
            !decl->describe(&(TdReader){bytes.bytes, bytes.size}, &state->arena, &value, &error))
            value = td_string(error.message);
        value = td_value_copy(&state->arena, &value);
        td_buffer_free(&bytes);
    }
    if (value.count)
        td_value_add(&state->arena, &state->systems,
                     td_arena_format(&state->arena, "%s", decl->name), value);
}

// Describing a large game takes a while, so it gets a twentieth of the time at most.
static void refresh(TdEditor *editor, LiveState *state, TdGameInstance *instance,
                    uint64_t version) {
    if (state->version == version && state->systems.kind == TD_VALUE_OBJECT)
        return;
    if (editor->now < state->next_refresh) {
        td_editor_redraw(editor, state->next_refresh - editor->now);
        return;
    }
    double start = td_clock();
    td_arena_reset(&state->arena);
    state->systems = td_object();
    TdGameContext *context;
    for (size_t i = 0; (context = td_instance_context_at(instance, i)); i++)
        describe_system(context, state);
    if (state->arena.failed)
        state->systems = td_object();
    state->version = version;
    state->next_refresh = start + 20 * (td_clock() - start);
}

static const TdValue *part_of(const TdValue *system, const char *entity) {
    return entity ? td_value_find(td_value_find(system, "entities"), entity) : system;
}

static void show_members(TdEditor *editor, const TdValue *object) {
    if (object->kind != TD_VALUE_OBJECT)
        td_value_tree(editor, "scripts", object, true);
    for (uint32_t i = 0; object->kind == TD_VALUE_OBJECT && i < object->count; i++)
        if (strcmp(object->items[i].key, "entities") != 0)
            td_value_tree(editor, object->items[i].key, &object->items[i], true);
}

bool live_inspect(const TdInspection *inspection, LiveState *state, uint64_t version,
                  TdChange *change) {
    TdEditor *editor = inspection->context.editor;
    TdGameInstance *instance = inspection->context.instance;
    TdEntity entity = inspection->context.entity;
    refresh(editor, state, instance, version);
    bool alive = td_entity_alive(td_instance_world(instance), entity), changed = false;
    if (alive) {
        td_gui_text(TD_TINT_LABEL, "%s", td_entity_icon(instance, entity));
        td_gui_same_line();
        td_gui_heading(entity_title(editor, instance, entity));
        changed = td_inspect_entity(inspection, change);
    }
    const char *key = td_editor_format(editor, "entity:%u.%u", entity.index, entity.generation);
    const TdValue *scripts = part_of(td_value_find(&state->systems, "script"), alive ? key : NULL);
    if (scripts && td_gui_section(TD_ICON_SCRIPT, "Script state", true))
        show_members(editor, scripts);
    if (alive || !td_gui_section(TD_ICON_COMPONENT, "Systems", false))
        return changed;
    for (uint32_t i = 0; i < state->systems.count; i++)
        if (&state->systems.items[i] != scripts)
            td_value_tree(editor, state->systems.items[i].key, &state->systems.items[i], false);
    return changed;
}

void live_state_free(LiveState *state) {
    td_arena_free(&state->arena);
    *state = (LiveState){0};
}

const char *differences_draw(TdEditor *editor, const Differences *differences, const char *a,
                             const char *b) {
    const char *clicked = NULL;
    if (!td_gui_begin_table("Differences", TD_NAMES("Entity", "Field", a, b), td_gui_room().y))
        return NULL;
    for (uint32_t i = 0; i < differences->rows.count; i++) {
        const DifferenceRow *row = &differences->rows.items[i];
        td_gui_push_number(i);
        td_gui_next_cell();
        if (!*row->entity)
            td_gui_text(TD_TINT_DIM, "%s", *row->system ? row->system : "game");
        else if (td_gui_selectable(row->entity, false))
            clicked = row->entity;
        td_gui_pop();
        td_gui_push_font(TD_FONT_CODE);
        td_gui_next_cell();
        td_gui_text(TD_TINT_LABEL, "%s", row->field);
        td_gui_tip(row->field);
        td_gui_mark(td_editor_format(editor, "%s %s", row->entity, row->field), td_gui_item_box(),
                    td_editor_format(editor, "%s -> %s", row->a, row->b));
        td_gui_next_cell();
        td_gui_text(TD_TINT_TEXT, "%s", row->a);
        td_gui_tip(row->a);
        td_gui_next_cell();
        td_gui_text(TD_TINT_WARNING, "%s", row->b);
        td_gui_tip(row->b);
        td_gui_pop_font();
    }
    if (differences->total > differences->rows.count) {
        td_gui_next_cell();
        td_gui_text(TD_TINT_DIM, "and %zu more", differences->total - differences->rows.count);
    }
    td_gui_end_table();
    return clicked;
}
