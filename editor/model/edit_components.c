// Edits of components, and what all edits share.
#include "editor/model/edits_private.h"

#include "runtime/base/text.h"

#include <stdio.h>

bool td_editing_begin(TdEditing *editing, TdStage *stage, const char *label, uint64_t gesture,
                      TdError *error) {
    td_stage_sync(stage);
    if (!stage->instance) {
        *error = stage->error;
        return false;
    }
    *editing = (TdEditing){stage, stage->document, .error = error};
    stage->warning.message[0] = 0;
    td_document_begin(stage->document, label, gesture);
    return true;
}

bool td_editing_end(TdEditing *editing, bool ok) {
    TdError later;
    bool spoilt = editing->arena.failed;
    uint64_t version = editing->document->version;
    if (spoilt)
        td_document_spoil(editing->document);
    ok = td_document_end(editing->document, ok ? editing->error : &later) && ok;
    if (editing->document->version != version) // taken back, though the instance has the change
        editing->stage->serial = 0;
    td_arena_free(&editing->arena);
    td_map_free(&editing->ids, NULL);
    td_map_free(&editing->renamed, NULL);
    return ok;
}

uint32_t td_editing_place(const TdEditing *editing, const TdStageNode *node) {
    return (uint32_t)td_document_find(editing->document, td_item_key(node->item));
}

const TdValue *td_edit_entry(TdStage *stage, const TdStageNode *node) {
    int64_t place = td_document_find(stage->document, td_item_key(node->item));
    return place < 0 ? NULL : &stage->document->entries.items[place]->value;
}

const TdValue *td_edit_authored(TdStage *stage, const TdStageNode *node, TdArena *arena) {
    static const TdValue nothing = {TD_VALUE_OBJECT};
    const char *path = node->scope ? td_stage_path(stage, node, true, arena) : NULL;
    const TdValue *entry = td_edit_entry(stage, node);
    const TdValue *found = !node->scope ? td_value_find(entry, "components")
                           : path       ? td_value_at(entry, TD_NAMES("overrides", path))
                                        : NULL;
    return found ? found : &nothing;
}

TdValue td_entity_with(TdArena *arena, const TdValue *entity, const char *key,
                       const TdValue *value) {
    if (!value || td_value_find(entity, key))
        return td_value_with(arena, entity, TD_NAMES(key), value);
    const char *const *order = TD_NAMES("id", "parent", "prefab", "components", "overrides");
    while (*order && strcmp(*order, key) != 0)
        order++;
    TdValue result = td_object();
    for (uint32_t i = 0; entity->kind == TD_VALUE_OBJECT && i < entity->count; i++) {
        for (const char *const *later = order; *later && !td_value_find(&result, key); later++)
            if (!strcmp(*later, entity->items[i].key))
                td_value_add(arena, &result, key, *value);
        td_value_add(arena, &result, entity->items[i].key, entity->items[i]);
    }
    td_value_set(arena, &result, key, *value);
    return result;
}

static bool write_authored(TdEditing *editing, const TdStageNode *node, const TdValue *components) {
    TdArena *arena = &editing->arena;
    const TdValue *entry = td_edit_entry(editing->stage, node);
    const char *path = td_stage_path(editing->stage, node, true, arena);
    if (node->scope && !path)
        return td_fail_memory(editing->error);
    components = components->count ? components : NULL;
    TdValue next = node->scope
                       ? td_value_with(arena, entry, TD_NAMES("overrides", path), components)
                       : td_entity_with(arena, entry, "components", components);
    td_document_replace(editing->document, td_editing_place(editing, node), &next);
    return true;
}

// Changes -----------------------------------------------------------------------------------------

static TdValue changed_row(TdArena *arena, const TdValue *row, const TdChange *change) {
    TdValue next = td_value_with(arena, row, TD_NAMES(change->field, change->property),
                                 change->kind == TD_CHANGE_SET ? &change->value : NULL);
    // Another script has other properties.
    if (!strcmp(change->component, "script") && !strcmp(change->field, "file"))
        next = td_value_with(arena, &next, TD_NAMES("properties"), NULL);
    return next;
}

// A list replaces its prefab's, so all the rows are written out.
static TdValue changed_rows(TdArena *arena, const TdValue *rows, const TdChange *change) {
    TdValue list = td_list();
    uint32_t count = rows->kind == TD_VALUE_LIST ? rows->count : 1;
    for (uint32_t i = 0; i < count; i++) {
        const TdValue *row = rows->kind == TD_VALUE_LIST ? &rows->items[i] : rows;
        if (change->kind == TD_CHANGE_ADD || i != change->row)
            td_value_add(arena, &list, NULL, *row);
        else if (change->kind != TD_CHANGE_REMOVE)
            td_value_add(arena, &list, NULL, changed_row(arena, row, change));
    }
    if (change->kind == TD_CHANGE_ADD)
        td_value_add(arena, &list, NULL, change->value);
    return list;
}

static TdValue changed_components(TdEditing *editing, const TdStageNode *node,
                                  const TdChange *change) {
    TdArena *arena = &editing->arena;
    const TdValue *authored = td_edit_authored(editing->stage, node, arena);
    const TdValue *own = td_value_find(authored, change->component);
    const TdValue *loaded = td_value_find(node->components, change->component);
    bool inherits = node->is_copy || node->scope;
    TdValue all = own      ? td_value_merge(arena, inherits ? loaded : NULL, own)
                  : loaded ? *loaded
                           : (TdValue){0};
    TdValue next = change->value;
    bool keep = true;
    if (change->kind == TD_CHANGE_RESET && !change->field) {
        next = td_object();
        keep = !inherits && strcmp(change->component, "transform") != 0;
    } else if (change->kind == TD_CHANGE_WHOLE) {
        keep = next.kind != TD_VALUE_NULL;
    } else if (all.kind == TD_VALUE_LIST ||
               (change->kind == TD_CHANGE_ADD && all.kind != TD_VALUE_NULL)) {
        next = changed_rows(arena, &all, change);
        keep = next.count || inherits;
    } else if (change->kind == TD_CHANGE_REMOVE) {
        next = (TdValue){0};
        keep = inherits;
    } else if (change->kind != TD_CHANGE_ADD) {
        next = changed_row(arena, own, change);
        keep = next.count || (!inherits && strcmp(change->component, "transform") != 0);
    }
    if (keep && !own && !strcmp(change->component, "transform")) { // it leads, as people write it
        TdValue first = td_value_with(arena, NULL, TD_NAMES("transform"), &next);
        return td_value_merge(arena, &first, authored);
    }
    return td_value_with(arena, authored, TD_NAMES(change->component), keep ? &next : NULL);
}

// With several selected, each keeps those numbers of a vector that the user did not touch.
static TdValue blend(TdArena *arena, const TdColumn *column, const void *row,
                     const TdChange *change) {
    const TdField *field = td_type_find(&column->decl->type, change->field, &(TdError){0});
    if (!field || change->property || !change->parts || change->parts == TD_ALL_PARTS)
        return change->value;
    TdValue own =
        td_field_to_value(field, row, &(TdToValue){arena, column->owner->names, .readable = true});
    for (uint32_t i = 0; own.kind == TD_VALUE_LIST && i < own.count && i < change->value.count; i++)
        own.items[i] = change->parts & 1U << i ? change->value.items[i]
                                               : td_value_tidy(td_value_number(&own.items[i]));
    return own;
}

// Setting a field is tried on the instance, which checks it and spares making that anew. Any other
// change clears `*in_step`.
static bool change_node(TdEditing *editing, const TdStageNode *node, TdChange change,
                        bool *in_step) {
    TdStage *stage = editing->stage;
    TdEntity entity = td_stage_entity(stage, node);
    const TdColumn *column =
        td_world_find_column(td_instance_world(stage->instance), change.component, &(TdError){0});
    const void *row = column ? td_change_row(column, entity, change.row) : NULL;
    if (change.kind == TD_CHANGE_ADD ? !column || (row && !column->decl->repeatable)
                                     : !row && change.kind != TD_CHANGE_WHOLE)
        return true;
    if (node->scope && !td_stage_path(stage, node, true, &editing->arena))
        return td_fail(editing->error, "give this entity an id in its prefab, to override it here");
    const TdField *field = change.kind == TD_CHANGE_SET
                               ? td_type_find(&column->decl->type, change.field, editing->error)
                               : NULL;
    bool tried = field && field->kind != TD_ASSET;
    if (tried) {
        change.value = blend(&editing->arena, column, row, &change);
        if (!td_change_apply(stage->instance, entity, &change, editing->error))
            return false;
    } else if (change.kind == TD_CHANGE_SET && !field) {
        return false;
    }
    *in_step &= tried;
    TdValue components = changed_components(editing, node, &change);
    return write_authored(editing, node, &components);
}

static bool end_changes(TdEditing *editing, bool ok, bool in_step) {
    editing->stage->serial = in_step ? td_workspace_serial(editing->stage->workspace) : 0;
    editing->stage->patched = in_step;
    return td_editing_end(editing, ok);
}

bool td_edit_components(TdStage *stage, const TdChange *change, TdError *error) {
    static const char *const verbs[] = {"Set", "Reset", "Add", "Remove", "Edit"};
    const char *detail = change->property ? change->property : change->field;
    char label[128];
    (void)snprintf(label, sizeof label, "%s %s%s%s", verbs[change->kind], change->component,
                   detail ? "." : "", detail ? detail : "");
    const TdSelection *selection = &stage->document->selection;
    bool joins = change->kind == TD_CHANGE_SET || change->kind == TD_CHANGE_WHOLE;
    TdEditing editing;
    if (!td_editing_begin(&editing, stage, label, joins ? td_name(label) : 0, error))
        return false;
    bool ok = true, in_step = true;
    // A whole component is one entity's own: the last selected, which the inspector shows.
    uint32_t first = change->kind == TD_CHANGE_WHOLE && selection->count ? selection->count - 1 : 0;
    for (uint32_t i = first; ok && i < selection->count; i++) {
        const TdStageNode *node = td_stage_node(stage, selection->items[i]);
        ok = !node || change_node(&editing, node, *change, &in_step);
    }
    return end_changes(&editing, ok, in_step);
}

// Transforms --------------------------------------------------------------------------------------

// The change to one of the three fields, or false if it is much the same in both.
static bool transform_change(TdArena *arena, const TdTransform *before, const TdTransform *after,
                             int which, TdChange *change) {
    static const struct {
        const char *name;
        size_t offset, count;
    } fields[] = {{"position", offsetof(TdTransform, position), 3},
                  {"rotation", offsetof(TdTransform, rotation), 4},
                  {"scale", offsetof(TdTransform, scale), 3}};
    float old[4], new[4];
    size_t count = fields[which].count;
    memcpy(old, (const char *)before + fields[which].offset, count * sizeof(float));
    memcpy(new, (const char *)after + fields[which].offset, count * sizeof(float));
    bool differs = false;
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(new[i]))
            return false;
        differs |= fabsf(old[i] - new[i]) > 1e-6f;
    }
    if (differs)
        *change = (TdChange){TD_CHANGE_SET, "transform", .field = fields[which].name,
                             .value = td_value_short_floats(arena, new, count)};
    return differs;
}

TdValue td_entity_placed(TdArena *arena, const TdValue *entity, TdTransform before,
                         TdTransform after) {
    TdValue result = *entity;
    TdChange change;
    for (int i = 0; i < 3; i++)
        if (transform_change(arena, &before, &after, i, &change))
            result = td_value_with(
                arena, &result, TD_NAMES("components", "transform", change.field), &change.value);
    return result;
}

bool td_edit_transforms(TdStage *stage, const char *label, const TdItem *items,
                        const TdTransform *transforms, size_t count, TdError *error) {
    TdEditing editing;
    if (!td_editing_begin(&editing, stage, label, td_name(label), error))
        return false;
    bool ok = true, in_step = true;
    for (size_t i = 0; ok && i < count; i++) {
        const TdStageNode *node = td_stage_node(stage, items[i]);
        TdChange change;
        for (int field = 0; node && ok && field < 3; field++) {
            const TdTransform *now =
                &td_scene_transforms(stage->scene)[td_stage_entity(stage, node).index];
            if (transform_change(&editing.arena, now, &transforms[i], field, &change))
                ok = change_node(&editing, node, change, &in_step);
        }
    }
    return end_changes(&editing, ok, in_step);
}

TdTransform td_transform_under(const TdScene *scene, TdEntity parent, TdTransform world) {
    if (!parent.index)
        return world;
    TdTransform above = td_scene_world_transform(scene, parent);
    TdQuat back = td_quat_inverse(above.rotation);
    TdVec3 at = td_quat_rotate(back, td_vec3_sub(world.position, above.position)), by = above.scale;
    return (TdTransform){{at.x / by.x, at.y / by.y, at.z / by.z},
                         td_quat_multiply(back, world.rotation),
                         {world.scale.x / by.x, world.scale.y / by.y, world.scale.z / by.z}};
}
