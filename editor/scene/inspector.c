// The Inspector panel, for the selection in the edited scene.
#include "editor/scene/scenes.h"

#include "editor/widgets/fields.h"

#include <stdio.h>

static void draw_prefab_bar(TdEditor *editor, const char *prefab) {
    float side = td_gui_row_height(), gap = td_gui_scaled(2);
    td_gui_space(td_gui_room().x - 3 * (side + gap), side);
    td_gui_write_in(td_gui_item_box(), 0, 0x8dbcffff,
                    td_editor_format(editor, TD_ICON_PREFAB "  %s", prefab));
    for (const char *const *name =
             TD_NAMES("Open the prefab", "Apply overrides to the prefab", "Revert overrides");
         *name; name++) {
        td_gui_same_line_gap(gap);
        td_editor_button(editor, *name);
    }
}

// Gives the id that the user has typed, or NULL.
static const char *draw_head(TdEditor *editor, TdStage *stage, const TdStageNode *node) {
    char id[TD_NAME_MOST_BYTES + 1];
    (void)snprintf(id, sizeof id, "%s", node->id);
    td_gui_align_text();
    td_gui_text(TD_TINT_ACCENT, "%s",
                td_entity_icon(stage->instance, td_stage_entity(stage, node)));
    td_gui_same_line();
    td_gui_next_width(-1);
    td_gui_push_font(TD_FONT_BOLD);
    td_gui_begin_disabled(node->scope != 0);
    bool renamed = td_gui_input("##Id", "No id", id, sizeof id, TD_TEXT_FINISHED | TD_TEXT_SELECT);
    td_gui_end_disabled();
    td_gui_pop_font();
    td_gui_tip("The id, by which scripts and other entities find this one.");
    const char *prefab = td_value_text(td_edit_entry(stage, node), "prefab");
    if (*prefab)
        draw_prefab_bar(editor, prefab);
    if (stage->document->selection.count > 1)
        td_gui_wrapped(TD_TINT_WARNING, "Changes go to all %u selected entities.",
                       stage->document->selection.count);
    return renamed ? td_editor_format(editor, "%s", id) : NULL;
}

// The fields of a component that did not load, from what was authored.
static bool draw_unloaded_fields(const TdFieldContext *context, const TdComponentDecl *decl,
                                 TdValue *authored) {
    bool changed = false;
    for (size_t i = 0; i < decl->type.fields.count; i++) {
        const TdField *field = &decl->type.fields.items[i];
        const TdValue *own = td_value_find(authored, field->name);
        TdValue value = own ? *own : td_field_default(context->editor, field);
        if (!(field->flags & TD_FIELD_INTERNAL) && td_field_row(context, field, &value, NULL)) {
            *authored =
                td_value_with(&context->editor->frame, authored, TD_NAMES(field->name), &value);
            changed = true;
        }
    }
    return changed;
}

static bool has_only_known_fields(const TdComponentDecl *decl, const TdValue *authored) {
    for (uint32_t i = 0; decl && authored->kind == TD_VALUE_OBJECT && i < authored->count; i++)
        if (!td_type_find(&decl->type, authored->items[i].key, &(TdError){0}))
            return false;
    return decl && authored->kind == TD_VALUE_OBJECT;
}

static void draw_problem(TdEditor *editor, const TdError *error) {
    td_gui_notice(TD_TINT_ERROR, td_error_text(error, (char[TD_ERROR_TEXT_SIZE]){0}));
    if (error->file[0] &&
        td_gui_button(td_editor_format(editor, TD_ICON_OPEN " Open %s", error->file)))
        td_editor_open_outside(editor, error->file, error->line);
}

// What the document has and the instance lacks: a component with a fault, or an absent plugin's.
static bool draw_unloaded(const TdFieldContext *context, TdStage *stage, const TdStageNode *node,
                          const TdValue *authored, TdChange *change) {
    TdEditor *editor = context->editor;
    const TdComponentDecl *decl =
        td_registry_find(td_resource_registry(td_instance_resource(stage->instance)),
                         TD_KIND_COMPONENT, authored->key, NULL);
    const TdError *error = td_stage_problem(stage, td_item_key(node->item), authored->key);
    if (decl && (!error || node->scope))
        return false;
    TdValue value = *authored;
    bool changed = false;
    td_gui_push(authored->key);
    if (td_gui_section(TD_ICON_ALERT, td_field_title(editor, authored->key), true)) {
        if (error)
            draw_problem(editor, error);
        else
            td_gui_notice(TD_TINT_WARNING, "Its plugin is not loaded. The data is kept as it is.");
        td_gui_next_width(-1);
        changed = decl && has_only_known_fields(decl, authored)
                      ? draw_unloaded_fields(context, decl, &value)
                      : td_json_widget(editor, &value);
        if (td_gui_button(TD_ICON_DELETE " Remove")) {
            value = (TdValue){0};
            changed = true;
        }
    }
    td_gui_pop();
    if (changed)
        *change = (TdChange){TD_CHANGE_WHOLE, td_editor_format(editor, "%s", authored->key),
                             .value = value};
    return changed;
}

// The size and offset of a box around what the selected entity shows in 3D; empty if nothing.
static TdValue box_around(TdEditor *editor, const TdSceneTab *tab) {
    const TdStage *stage = &tab->stage;
    TdEntityBounds bounds;
    TdValue fields = td_object();
    if (!td_entity_bounds(stage->instance,
                          td_stage_entity(stage, td_stage_node(stage, td_scene_primary(tab))),
                          &bounds) ||
        bounds.layer == TD_BOUNDS_UNSEEN || bounds.low.z == bounds.high.z)
        return fields;
    TdVec3 size = td_vec3_sub(bounds.high, bounds.low);
    TdVec3 middle = td_vec3_lerp(bounds.low, bounds.high, 0.5f);
    const float sides[] = {fmaxf(size.x, 0.01f), fmaxf(size.y, 0.01f), fmaxf(size.z, 0.01f)};
    td_value_add(&editor->frame, &fields, "size", td_value_short_floats(&editor->frame, sides, 3));
    if (td_vec3_length(middle) > 1e-4f)
        td_value_add(
            &editor->frame, &fields, "offset",
            td_value_short_floats(&editor->frame, (float[]){middle.x, middle.y, middle.z}, 3));
    return fields;
}

// A collider begins as a box around the entity's model, or its sprite where that has a size: its
// own default is a speck in a game that counts in pixels.
static TdValue first_fields(TdEditor *editor, const TdSceneTab *tab, const TdValue *authored,
                            const char *component) {
    if (strcmp(component, "collider") != 0)
        return td_scene_first_fields(editor, tab, component);
    const TdValue *sprite = td_value_find(authored, "sprite");
    const TdValue *flat = sprite ? td_value_find(sprite, "size") : NULL;
    if (!flat || flat->kind != TD_VALUE_LIST || flat->count != 2)
        return box_around(editor, tab);
    TdValue size = td_list();
    for (uint32_t axis = 0; axis < 3; axis++)
        td_value_add(&editor->frame, &size, NULL, flat->items[axis % 2]);
    return td_value_with(&editor->frame, NULL, TD_NAMES("size"), &size);
}

static void inspect(TdEditor *editor, TdSceneTab *tab, const TdStageNode *node) {
    TdStage *stage = &tab->stage;
    const TdValue *authored = td_edit_authored(stage, node, &editor->frame);
    TdInspection inspection = {{editor, stage->instance, td_stage_entity(stage, node)},
                               .authored = authored,
                               .loaded = node->components,
                               .is_copy = node->is_copy || node->scope};
    const char *id = draw_head(editor, stage, node);
    const TdError *whole = td_stage_problem(stage, td_item_key(node->item), "");
    if (whole)
        draw_problem(editor, whole);
    TdChange change;
    bool changed = false;
    for (uint32_t i = 0; !whole && authored->kind == TD_VALUE_OBJECT && i < authored->count; i++)
        changed |= draw_unloaded(&inspection.context, stage, node, &authored->items[i], &change);
    changed |= !whole && td_inspect_entity(&inspection, &change);
    td_gui_hit_area("Below", (TdVec2){td_gui_room().x, td_gui_room().y}, false);
    const char *asset = td_gui_drop(TD_DRAG_ASSET, NULL);
    TdError error;
    if (changed && change.kind == TD_CHANGE_ADD && !change.value.count)
        change.value = first_fields(editor, tab, authored, change.component);
    if (changed)
        td_scene_did(editor, td_edit_components(stage, &change, &error), &error);
    else if (id)
        td_scene_did(editor, td_edit_rename(stage, node->item, id, &error), &error);
    else if (asset)
        td_scene_add_asset(editor, tab, asset, node->item, node->item, (TdVec3){0});
}

void td_scene_draw_inspector(TdEditor *editor, void *scenes) {
    void *state;
    const TdEditorModule *module;
    for (size_t i = 0; (module = td_editor_module(editor, i, &state)); i++)
        if (module->inspect && module->inspect(editor, state))
            return;
    TdSceneTab *tab = td_scene_tab(editor);
    const TdStageNode *node = tab ? td_stage_node(&tab->stage, td_scene_primary(tab)) : NULL;
    if (!node) {
        td_gui_placeholder(TD_ICON_SLIDERS, "Select an entity\nto see its components");
        return;
    }
    if (td_gui_area_hovered() && td_gui_pressed(TD_MOUSE_LEFT))
        editor->document = editor->scene;
    inspect(editor, tab, node);
}
