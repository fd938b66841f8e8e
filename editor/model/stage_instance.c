// A never-started instance of a scene file, with stand-ins for what a prefab names outside itself.
#include "editor/model/stage.h"

#include "runtime/base/json.h"
#include "runtime/base/text.h"
#include "systems/scene/template.h"

enum {
    MOST_STAND_INS = 16
};

static TdGameInstance *load(const TdGameResource *resource, const char *path, TdError *error) {
    TdGameInstance *instance =
        td_instance_create(resource, &(TdInstanceDef){.detached = true}, error);
    TdGameContext *scene = instance ? td_instance_context(instance, "scene") : NULL;
    TdAssetId file;
    if (instance && (scene || td_fail(error, "this game's \"systems\" leave out the scene")) &&
        td_names_add(td_resource_names(resource), path, &file, error) &&
        td_scene_load(scene->system, file, error) && td_instance_settle(instance, error))
        return instance;
    td_instance_destroy(instance);
    return NULL;
}

// Standing in for what is around a prefab ---------------------------------------------------------

// The id that an error says was not found, or NULL.
static const char *missing_id(const TdError *error, TdArena *arena) {
    const char *said = strstr(error->message, "there is no entity \"");
    said = said ? said : strstr(error->message, "no entity has the id \"");
    const char *quote = said ? strchr(said, '"') : NULL;
    return quote ? td_arena_format(arena, "%.*s", (int)strcspn(quote + 1, "\""), quote + 1) : NULL;
}

// The list of a scene file's entities, or NULL. It belongs to `root`.
static const TdValue *read_entities(TdAssets *assets, const char *path, TdArena *arena,
                                    TdValue *root) {
    TdBuffer text = {0};
    TdError ignored;
    bool ok = td_assets_read(assets, path, &text, &ignored) &&
              td_json_parse(text.bytes, text.size, path, 1, arena, root, &ignored);
    td_buffer_free(&text);
    const TdValue *entities = ok ? td_value_find(root, "entities") : NULL;
    return entities && entities->kind == TD_VALUE_LIST ? entities : NULL;
}

static bool has_one_root(const TdValue *entities) {
    uint32_t roots = 0;
    for (uint32_t i = 0; i < entities->count; i++)
        roots += !td_value_find(&entities->items[i], "parent");
    return roots == 1;
}

static bool has_entry(const TdValue *entities, const char *key, const char *text) {
    for (uint32_t i = 0; i < entities->count; i++)
        if (!strcmp(td_value_text(&entities->items[i], key), text))
            return true;
    return false;
}

// Whether a scene that may hold the file has the id. With one root, a script may spawn it in any.
static bool is_around(TdAssets *assets, const char *path, const TdValue *own, const char *id) {
    TdArena arena = {0};
    TdValue files, root;
    bool found = false, listed = td_assets_list(assets, &arena, &files, &(TdError){0});
    for (uint32_t i = 0; listed && !found && i < files.count; i++) {
        const char *other = files.items[i].text;
        if (!td_is_scene_path(other) || !strcmp(other, path))
            continue;
        const TdValue *entities = read_entities(assets, other, &arena, &root);
        found = entities && has_entry(entities, "id", id) &&
                (has_one_root(own) || has_entry(entities, "prefab", path));
    }
    td_arena_free(&arena);
    return found;
}

// Writes each value on the line that it was read from, so that errors point into the real file.
static void write_on_its_lines(const TdValue *value, int *line, TdBuffer *text) {
    for (; *line < value->line; ++*line)
        td_buffer_format(text, "\n");
    if (value->kind < TD_VALUE_LIST) {
        td_json_write(value, TD_JSON_COMPACT, text);
        return;
    }
    bool is_list = value->kind == TD_VALUE_LIST;
    td_buffer_format(text, is_list ? "[" : "{");
    for (uint32_t i = 0; i < value->count; i++) {
        if (!is_list) {
            TdValue key = td_string(value->items[i].key);
            td_json_write(&key, TD_JSON_COMPACT, text);
            td_buffer_format(text, ":");
        }
        write_on_its_lines(&value->items[i], line, text);
        td_buffer_format(text, ",");
    }
    td_buffer_format(text, is_list ? "]" : "}");
}

static TdGameInstance *load_as(const TdGameResource *base, const char *path, const TdBuffer *text,
                               TdError *error) {
    TdFileChange file = {path, text->bytes, text->size};
    TdGameResource *resource =
        td_resource_revise(base, &(TdRevisionDef){.files = &file, .file_count = 1}, error);
    TdGameInstance *instance = resource ? load(resource, path, error) : NULL;
    td_resource_release(resource);
    return instance;
}

// A prefab may name an entity of the scene that it is put in. Each such id gets an empty entity
// after the file's own. An id that no scene has is a mistake, and stays one.
static TdGameInstance *load_with_stand_ins(const TdGameResource *resource, const char *path,
                                           TdError *error) {
    TdAssets *assets = td_resource_assets(resource);
    TdArena arena = {0};
    TdValue root;
    TdGameInstance *instance = NULL;
    const char *id = missing_id(error, &arena);
    const TdValue *own = id ? read_entities(assets, path, &arena, &root) : NULL;
    bool may_be_prefab = own && strcmp(path, td_resource_start_scene(resource)) != 0;
    TdValue entities = may_be_prefab ? td_value_copy(&arena, own) : (TdValue){0};
    for (int i = 0; may_be_prefab && id && i < MOST_STAND_INS && is_around(assets, path, own, id);
         i++) {
        TdValue stand_in = td_object();
        td_value_add(&arena, &stand_in, "id", td_string(id));
        td_value_add(&arena, &entities, NULL, stand_in);
        root = td_value_with(&arena, &root, TD_NAMES("entities"), &entities);
        TdBuffer text = {0};
        int line = 1;
        write_on_its_lines(&root, &line, &text);
        instance = load_as(resource, path, &text, error);
        td_buffer_free(&text);
        id = instance ? NULL : missing_id(error, &arena);
    }
    td_arena_free(&arena);
    return instance;
}

TdGameInstance *td_stage_instance_create(const TdGameResource *resource, const char *path,
                                         TdError *error) {
    TdGameInstance *instance = load(resource, path, error);
    return instance ? instance : load_with_stand_ins(resource, path, error);
}
