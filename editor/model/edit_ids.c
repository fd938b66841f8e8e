// Ids: finding a free one, and following a change of one through all that names it.
#include "editor/model/edits_private.h"

#include "resources/assets/files.h"
#include "runtime/base/json.h"
#include "runtime/base/text.h"
#include "systems/scene/template.h"
#include "systems/script/script.h"

#include <ctype.h>

const char *td_editing_free_id(TdEditing *editing, const char *wanted) {
    const TdDocument *document = editing->document;
    for (uint32_t i = 0, known = editing->ids.count; !known && i < document->entries.count; i++) {
        TdName name = td_name(td_value_text(&document->entries.items[i]->value, "id"));
        editing->arena.failed |= name && !td_map_put(&editing->ids, NULL, name);
    }
    int length = (int)strlen(wanted);
    while (length > 1 && isdigit((uint8_t)wanted[length - 1]))
        length--;
    // Each stem remembers how far it has counted, under a key that no id is likely to have.
    TdName counter = ~td_hash(wanted, (size_t)length);
    const TdMapEntry *counted = td_map_find(&editing->ids, counter);
    uint32_t number = counted ? (uint32_t)counted->value : 2;
    const char *id = wanted;
    while (id && td_map_find(&editing->ids, td_name(id)))
        id = td_arena_format(&editing->arena, "%.*s%u", length, wanted, number++);
    TdMapEntry *entry = id && td_map_put(&editing->ids, NULL, td_name(id))
                            ? td_map_put(&editing->ids, NULL, counter)
                            : NULL;
    if (entry)
        entry->value = number;
    editing->arena.failed |= !entry;
    return id ? id : wanted;
}

void td_editing_note_rename(TdEditing *editing, const char *from, const char *to) {
    TdMapEntry *entry = *from ? td_map_put(&editing->renamed, NULL, td_name(from)) : NULL;
    if (entry)
        entry->pointer = td_arena_text(&editing->arena, to, strlen(to));
    editing->arena.failed |= *from && !entry;
}

// What the first id of a path has become, or NULL.
static const char *renamed(TdEditing *editing, const TdValue *value) {
    if (value->kind != TD_VALUE_STRING || !value->count)
        return NULL;
    const char *first = td_arena_text(&editing->arena, value->text, strcspn(value->text, "/"));
    const TdMapEntry *entry =
        first && *first ? td_map_find(&editing->renamed, td_name(first)) : NULL;
    return entry ? entry->pointer : NULL;
}

static bool may_name(TdEditing *editing, const TdValue *value) {
    for (uint32_t i = 0; value->kind >= TD_VALUE_LIST && i < value->count; i++)
        if (may_name(editing, &value->items[i]))
            return true;
    return renamed(editing, value) != NULL;
}

static void follow(TdEditing *editing, TdValue *value) {
    const char *id = renamed(editing, value);
    const char *path = id && *id ? td_arena_format(&editing->arena, "%s%s", id,
                                                   value->text + strcspn(value->text, "/"))
                                 : NULL;
    if (id)
        *value = path ? (TdValue){TD_VALUE_STRING, (uint32_t)strlen(path), .text = path,
                                  .key = value->key}
                      : (TdValue){.key = value->key};
}

static void follow_in_field(TdEditing *editing, const TdField *field, TdValue *value) {
    if (field->kind == TD_ENTITY)
        follow(editing, value);
    bool is_list = field->kind == TD_ARRAY || field->kind == TD_FIXED;
    for (uint32_t i = 0; value->kind >= TD_VALUE_LIST && i < value->count; i++) {
        TdValue *item = &value->items[i];
        TdField element = is_list ? td_field_element(field) : (TdField){0};
        const TdField *inner = field->kind == TD_STRUCT && item->key
                                   ? td_type_find(field->type, item->key, &(TdError){0})
                                   : &element;
        if (inner)
            follow_in_field(editing, inner, item);
    }
    if (field->kind != TD_STRUCT || field->type != &td_scene_reference_type)
        return;
    const char *scene = td_value_text(value, "scene");
    TdValue *id = (TdValue *)td_value_find(value, "entity");
    const char *next = id ? renamed(editing, id) : NULL;
    if (next && *next && (!*scene || !strcmp(scene, editing->document->path)))
        follow(editing, id);
}

// Asks the scripts of the stage: that file's, or with "" any. What none declares, as when pasting
// from another scene, is taken to name an entity.
static bool is_entity_property(TdEditing *editing, const char *file, const char *name) {
    TdGameInstance *instance = editing->stage->instance;
    const TdColumn *column =
        td_world_find_column(td_instance_world(instance), "script", &(TdError){0});
    TdAssetId last = 0;
    bool declared = false;
    for (uint32_t i = 0; column && i < column->count; i++) {
        const TdAssetId *row = td_column_row(column, i); // a row begins with its file
        TdValue properties;
        if (*row == last || (*file && *row != td_name(file)) ||
            !td_script_properties(instance, row, &editing->arena, &properties, &(TdError){0}))
            continue;
        last = *row;
        const char *type = td_value_text(td_value_find(&properties, name), "type");
        if (!strcmp(type, "entity"))
            return true;
        declared |= *type != 0;
    }
    return !declared;
}

static void follow_in_row(TdEditing *editing, const TdComponentDecl *decl, TdValue *row) {
    follow_in_field(editing, &(TdField){.kind = TD_STRUCT, .type = &decl->type}, row);
    const TdValue *properties =
        strcmp(decl->type.name, "script") == 0 ? td_value_find(row, "properties") : NULL;
    for (uint32_t i = 0; properties && properties->kind == TD_VALUE_OBJECT && i < properties->count;
         i++)
        if (renamed(editing, &properties->items[i]) &&
            is_entity_property(editing, td_value_text(row, "file"), properties->items[i].key))
            follow(editing, &properties->items[i]);
}

static void follow_in_components(TdEditing *editing, const TdValue *components) {
    const TdRegistry *registry =
        td_resource_registry(td_instance_resource(editing->stage->instance));
    for (uint32_t i = 0; components && components->kind == TD_VALUE_OBJECT && i < components->count;
         i++) {
        TdValue *rows = &components->items[i];
        const TdComponentDecl *decl =
            td_registry_find(registry, TD_KIND_COMPONENT, rows->key, NULL);
        for (uint32_t j = 0; decl && j < (rows->kind == TD_VALUE_LIST ? rows->count : 1); j++)
            follow_in_row(editing, decl, rows->kind == TD_VALUE_LIST ? &rows->items[j] : rows);
    }
}

TdValue td_editing_follow_renames(TdEditing *editing, const TdValue *entity) {
    if (!may_name(editing, entity))
        return *entity;
    TdValue copy = td_value_copy(&editing->arena, entity);
    if (editing->arena.failed)
        return *entity;
    follow_in_components(editing, td_value_find(&copy, "components"));
    const TdValue *overrides = td_value_find(&copy, "overrides");
    for (uint32_t i = 0; overrides && overrides->kind == TD_VALUE_OBJECT && i < overrides->count;
         i++)
        follow_in_components(editing, &overrides->items[i]);
    TdValue *parent = (TdValue *)td_value_find(&copy, "parent");
    if (parent)
        follow(editing, parent);
    return parent && parent->kind == TD_VALUE_NULL
               ? td_entity_with(&editing->arena, &copy, "parent", NULL)
               : copy;
}

// Other scenes ------------------------------------------------------------------------------------

// Whether it links to an entity of the edited scene that has lost its id, or overrides one.
static bool dangles(TdEditing *editing, const TdValue *value) {
    const char *path = editing->document->path;
    const TdValue *target = td_value_find(value, "entity");
    const TdValue *overrides = td_value_find(value, "overrides");
    if (target && !strcmp(td_value_text(value, "scene"), path) && renamed(editing, target))
        return true;
    if (overrides && overrides->kind == TD_VALUE_OBJECT &&
        !strcmp(td_value_text(value, "prefab"), path)) {
        for (uint32_t i = 0; i < overrides->count; i++) {
            TdValue id = td_string(overrides->items[i].key);
            if (renamed(editing, &id))
                return true;
        }
    }
    for (uint32_t i = 0; value->kind >= TD_VALUE_LIST && i < value->count; i++)
        if (dangles(editing, &value->items[i]))
            return true;
    return false;
}

static bool scene_dangles(TdEditing *editing, const char *path) {
    const TdWorkspace *workspace = editing->stage->workspace;
    TdDocument *open = td_workspace_find(workspace, path);
    char file[TD_PATH_SIZE];
    TdBuffer text = {0};
    TdArena arena = {0};
    TdValue root;
    TdError ignored;
    if (open)
        td_document_write(open, NULL, NULL, NULL, &text);
    else if (td_path_join(workspace->folder, path, file) &&
             td_file_read(file, TD_JSON_MOST_BYTES, &text, &ignored))
        (void)td_text_decode(&text, path, &ignored);
    bool found = strstr(td_buffer_text(&text), editing->document->path) &&
                 td_json_parse(text.bytes, text.size, path, 1, &arena, &root, &ignored) &&
                 dangles(editing, &root);
    td_arena_free(&arena);
    td_buffer_free(&text);
    return found;
}

void td_editing_warn_of_other_scenes(TdEditing *editing) {
    const TdValue *files = &editing->stage->workspace->files;
    TdError *warning = &editing->stage->warning;
    for (uint32_t i = 0; editing->renamed.count && i < files->count; i++) {
        const char *path = files->items[i].text;
        if (!td_is_scene_path(path) || !strcmp(path, editing->document->path) ||
            !scene_dangles(editing, path))
            continue;
        if (warning->message[0])
            td_error_append(warning, ", %s", path);
        else
            td_fail(warning, "Other scenes use an id that is now gone. Undo, or mend %s", path);
    }
}
