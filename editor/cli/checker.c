#include "editor/cli/checker.h"

#include "editor/cli/graph_file.h"
#include "editor/cli/script_paths.h"
#include "resources/model.h"
#include "runtime/base/text.h"
#include "systems/builtin.h"
#include "systems/scene/scene.h"
#include "systems/script/script.h"

// A faulty file is met again through each file that needs it, and is reported once.
static void hear(void *user, TdLogLevel level, const char *line) {
    TdChecker *check = user;
    if (level < TD_LOG_WARNING)
        return;
    const char *asker = strstr(line, " (asked for by ");
    uint64_t key = td_hash(line, asker ? (size_t)(asker - line) : strlen(line)) | 1;
    TdMapEntry *entry = td_map_put(&check->reported, NULL, key);
    if (entry && entry->value++)
        return;
    check->problems++;
    td_log(&check->log, TD_LOG_ERROR, "%s", line);
}

void td_checker_report(TdChecker *check, const TdError *error) {
    td_log_error(&(TdLog){hear, check}, TD_LOG_ERROR, error);
}

static void check_path(TdChecker *check, const TdValue *path, const char *type, const char *what) {
    TdError error;
    if (!path || path->kind != TD_VALUE_STRING || !path->count ||
        td_assets_check_path(check->assets, path->text, type, &error))
        return;
    if (what)
        td_error_prefix(&error, "%s", what);
    td_error_locate(&error, path->file, path->line);
    td_checker_report(check, &error);
}

static bool check_setting(void *check, const TdValue *path, const char *type, const char *setting,
                          TdError *error) {
    (void)error;
    check_path(check, path, type, setting);
    return true;
}

static void check_settings(TdChecker *check) {
    const TdValue *project = td_resource_project(check->resource);
    check_path(check, td_value_find(project, "start_scene"), "scene", "start_scene");
    TdError unused;
    (void)td_project_visit_files(check->resource, check_setting, check, &unused);
    const TdValue *assets = td_value_find(td_value_find(project, "extensions"), "assets");
    const TdValue *aliases = td_value_find(assets, "aliases");
    for (uint32_t i = 0; aliases && i < aliases->count; i++)
        check_path(check, &aliases->items[i], NULL, "aliases");
}

// Scripts -------------------------------------------------------------------------------------

static void check_literal(void *user, const char *text, int line) {
    TdChecker *check = user;
    TdValue path = td_string(text);
    const TdNode *node = check->graph ? td_graph_node_at(check->graph, line) : NULL;
    path.file = node ? node->source->file : check->script;
    path.line = node ? node->source->line : line;
    if (text[0] != '.' && td_assets_type_of(check->assets, text))
        check_path(
            check, &path, NULL,
            node ? td_arena_format(&check->arena, "node \"%s\"", node->id + strlen(node->scope))
                 : NULL);
}

static void check_module(void *user, const char *name, int line) {
    TdChecker *check = user;
    char file[TD_NAME_MOST_BYTES + sizeof ".lua"];
    size_t length = 0;
    for (; name[length]; length++)
        file[length] = (char)(name[length] == '.' ? '/' : name[length]);
    memcpy(file + length, ".lua", sizeof ".lua");
    TdValue path = td_string(file);
    path.file = check->script;
    path.line = line;
    check_path(check, &path, NULL, "require");
}

static void check_script(TdChecker *check, const char *path) {
    TdError error;
    TdGameInstance *instance =
        td_instance_create(check->resource, &(TdInstanceDef){.detached = true}, &error);
    bool loads = instance && td_script_check(instance, path, &error);
    if (!loads)
        td_checker_report(check, &error);
    td_instance_destroy(instance);

    TdBuffer source = {0};
    check->script = path;
    if (td_text_ends_with(path, ".lua") && td_assets_read(check->assets, path, &source, &error) &&
        td_text_decode(&source, path, &error)) {
        td_script_visit_literals(td_buffer_text(&source), td_resource_registry(check->resource),
                                 check_literal, check);
        if (loads) // or the error may have been about one of them
            td_script_visit_modules(td_buffer_text(&source), check_module, check);
    }
    td_buffer_free(&source);
}

// Loading a graph tells only of its first faulty node.
static void check_graph(TdChecker *check, const char *path) {
    TdGraph graph = {0};
    TdError error;
    if (td_graph_open(&graph, check->resource, path, &error)) {
        for (uint32_t i = 0; i < graph.nodes.count; i++)
            if (!td_node_check(&graph.nodes.items[i], &error))
                td_checker_report(check, &error);
        check->script = path;
        check->graph = &graph;
        td_script_visit_literals(td_buffer_text(&graph.lua), td_resource_registry(check->resource),
                                 check_literal, check);
        check->graph = NULL;
    }
    td_graph_free(&graph);
}

// Scenes --------------------------------------------------------------------------------------

static bool find_referred(TdScene *scene, TdEntity from, const char *id, TdError *error) {
    if (td_scene_find(scene, from, id).index)
        return true;
    td_fail(error, "there is no entity \"%s\"", id);
    td_scene_suggest_id(scene, id, error);
    return false;
}

// A scene that cannot be made is reported in its own turn.
static bool follow_reference(const TdChecker *check, const TdGameContext *from, TdEntity entity,
                             const TdSceneReference *reference, TdError *error) {
    const char *id = td_names_text(from->names, reference->entity);
    if (!reference->entity || !reference->scene)
        return !reference->entity || find_referred(from->system, entity, id, error);
    TdInstanceDef def = {.detached = true, .log = &(TdLog){td_log_discard}};
    TdGameInstance *instance = td_instance_create(check->resource, &def, error);
    TdScene *scene = instance ? td_instance_context(instance, "scene")->system : NULL;
    bool ok =
        scene && (!td_scene_load(scene, reference->scene, error) ||
                  find_referred(scene, (TdEntity){0}, id, error) ||
                  td_fail_within(error, "in %s", td_names_text(from->names, reference->scene)));
    td_instance_destroy(instance);
    return ok;
}

// A running game looks for the entity of a TdSceneReference only when it is wanted.
static bool follow_references(const TdChecker *check, const TdGameContext *context,
                              const TdColumn *column, TdError *error) {
    const TdType *type = &column->decl->type;
    for (size_t i = 0; i < type->fields.count; i++) {
        const TdField *field = &type->fields.items[i];
        bool refers = field->kind == TD_STRUCT && field->type == &td_scene_reference_type;
        for (uint32_t row = 0; refers && column->slots && row < column->count; row++) {
            TdEntity entity = td_entity_at(context->world, column->slots[row]);
            const void *reference = (char *)td_column_row(column, row) + field->offset;
            if (!entity.index || follow_reference(check, context, entity, reference, error))
                continue;
            return td_fail_within(
                error, "%s: %s.%s",
                td_scene_label(context->system, entity, (char[TD_ENTITY_LABEL_SIZE]){0}),
                type->name, field->name);
        }
    }
    return true;
}

// Makes a scene's entities, and then those of a prefab if there is one.
static bool try_scene(const TdChecker *check, const char *path, const char *prefab,
                      TdError *error) {
    TdInstanceDef def = {.detached = true, .log = prefab ? &(TdLog){td_log_discard} : NULL};
    TdGameInstance *instance = td_instance_create(check->resource, &def, error);
    const TdGameContext *context = instance ? td_instance_context(instance, "scene") : NULL;
    TdEntity root;
    bool ok = context ? td_scene_load(context->system, td_name(path), error) : instance != NULL;
    if (ok && context && prefab)
        ok =
            td_scene_spawn(context->system, &(TdSpawnDef){.prefab = td_name(prefab)}, &root, error);
    for (uint32_t i = 0; ok && context && i < context->world->column_count; i++)
        if (!(ok = follow_references(check, context, &context->world->columns[i], error)))
            td_error_locate(error, path, 0);
    td_instance_destroy(instance);
    return ok;
}

// A prefab may name an entity of the scene around it, so it passes if it fits into any.
static void check_scene(TdChecker *check, const char *path) {
    TdError error, ignored;
    if (try_scene(check, path, NULL, &error))
        return;
    bool may_be_prefab = strcmp(path, td_resource_start_scene(check->resource)) != 0 &&
                         strstr(error.message, "no entity");
    for (uint32_t i = 0; may_be_prefab && i < check->scenes.count; i++) {
        if (try_scene(check, check->scenes.items[i].text, path, &ignored))
            return;
    }
    td_error_asked_by(&error, strcmp(error.file, path) != 0 ? path : NULL, 0);
    td_checker_report(check, &error);
}

// The project ---------------------------------------------------------------------------------

void td_checker_file(TdChecker *check, const char *path) {
    const TdAssetTypeDecl *type = td_assets_type_of(check->assets, path);
    if (!type)
        return;
    check->files++;
    TdError error;
    const char *meant = td_assets_resolve(check->assets, path, &error);
    TdAsset *asset = NULL;
    if (meant && strcmp(meant, path) != 0)
        td_error_set(&error, NULL, 0, "cannot be reached, since its name stands for \"%s\"", meant);
    else if (meant)
        asset = td_assets_acquire(check->assets, td_name(path), NULL, &error);
    if (!asset) {
        td_error_locate(&error, path, 0);
        td_checker_report(check, &error);
    } else if (!strcmp(type->name, "scene")) {
        td_value_add(&check->arena, &check->scenes, NULL, td_string(path));
    } else if (!strcmp(type->name, "script")) {
        check_script(check, path);
    } else if (type == &td_model_asset_type) {
        td_model_materials(td_asset_data(asset), check->assets); // which logs each bad image
    }
    if (td_text_ends_with(path, TD_GRAPH_EXTENSION))
        check_graph(check, path);
    td_asset_release(asset);
}

void td_checker_scenes(TdChecker *check) {
    for (uint32_t i = 0; i < check->scenes.count; i++)
        check_scene(check, check->scenes.items[i].text);
}

bool td_checker_open(TdChecker *check, const char *project, const TdLog *log, TdError *error) {
    *check = (TdChecker){.log = log ? *log : (TdLog){0}, .scenes = td_list(), .files = 1};
    check->registry = td_builtin_registry_create(error);
    TdProjectDef def = {.path = project, .registry = check->registry, .log = {hear, check}};
    check->resource = check->registry ? td_project_open(&def, error) : NULL;
    if (!check->resource)
        return false;
    check->assets = td_resource_assets(check->resource);
    check_settings(check);
    return td_assets_list(check->assets, &check->arena, &check->paths, error);
}

void td_checker_close(TdChecker *check) {
    td_resource_release(check->resource);
    td_registry_release(check->registry);
    td_map_free(&check->reported, NULL);
    td_arena_free(&check->arena);
}
