#include "editor/model/stage.h"

#include "resources/assets/library.h"
#include "systems/scene/template.h"

#include <stdio.h>

enum {
    MOST_ATTEMPTS = 40
};

// Leaving out what does not load ------------------------------------------------------------------

typedef struct Attempt {
    TdStage *stage;
    const TdGameResource *base;
    TdArena arena;
    int *lines; // by entry
    TdMap troubled;
    TdValue mended;
} Attempt;

const TdError *td_stage_problem(const TdStage *stage, uint32_t key, const char *component) {
    for (uint32_t i = 0; i < stage->problems.count; i++)
        if (stage->problems.items[i].key == key &&
            !strcmp(stage->problems.items[i].component, component))
            return &stage->problems.items[i].error;
    return NULL;
}

static const TdValue *without_problems(void *user, const TdEntry *entry) {
    Attempt *attempt = user;
    if (!td_map_find(&attempt->troubled, entry->key))
        return NULL;
    TdArena *arena = &attempt->arena;
    const TdValue *components = td_value_find(&entry->value, "components");
    const char *id = td_value_text(&entry->value, "id");
    attempt->mended = td_object();
    if (td_stage_problem(attempt->stage, entry->key, "")) {
        // A second fault in so little is the id's own.
        if (*id && td_map_find(&attempt->troubled, entry->key)->value < 2)
            td_value_add(arena, &attempt->mended, "id", td_string(id));
        return &attempt->mended;
    }
    attempt->mended = entry->value;
    const TdRegistry *registry = td_resource_registry(attempt->stage->workspace->resource);
    for (uint32_t i = 0; components && i < components->count; i++) {
        const char *name = components->items[i].key;
        // Null drops the prefab's too.
        bool known = td_registry_find(registry, TD_KIND_COMPONENT, name, NULL) != NULL;
        if (td_stage_problem(attempt->stage, entry->key, name))
            attempt->mended = td_value_with(arena, &attempt->mended, TD_NAMES("components", name),
                                            known ? &(TdValue){0} : NULL);
    }
    return &attempt->mended;
}

static bool leave_out(Attempt *attempt, const TdEntry *entry, const char *component) {
    TdStage *stage = attempt->stage;
    TdStageProblem problem = {entry->key, .error = stage->error};
    (void)snprintf(problem.component, sizeof problem.component, "%s", component);
    TdMapEntry *troubled = td_map_put(&attempt->troubled, NULL, entry->key);
    if (!troubled)
        return false;
    troubled->value += !*component;
    if (td_stage_problem(stage, entry->key, problem.component))
        return troubled->value == 2;
    return TD_APPEND(&stage->problems, NULL, problem);
}

static bool names_file(const TdValue *value, const TdError *error) {
    if (value->kind == TD_VALUE_STRING)
        return strchr(value->text, '.') &&
               (!strcmp(value->text, error->file) || strstr(error->message, value->text));
    for (uint32_t i = 0; value->kind >= TD_VALUE_LIST && i < value->count; i++)
        if (names_file(&value->items[i], error))
            return true;
    return false;
}

// The message without the entity that it begins with.
static const char *cause_of(const TdError *error) {
    const char *end = strstr(error->message, "\": ");
    return end && !strncmp(error->message, "entity", 6) ? end + 3 : error->message;
}

// The first component that is still in and that the error speaks of, or "".
static const char *suspect(const TdStage *stage, const TdEntry *entry, bool by_name) {
    const TdValue *components = td_value_find(&entry->value, "components");
    const char *said = cause_of(&stage->error);
    for (uint32_t i = 0; components && components->kind == TD_VALUE_OBJECT && i < components->count;
         i++) {
        const TdValue *component = &components->items[i];
        if ((names_file(component, &stage->error) || (by_name && strstr(said, component->key))) &&
            !td_stage_problem(stage, entry->key, component->key))
            return component->key;
    }
    return "";
}

static TdGameInstance *try_without_problems(Attempt *attempt) {
    TdStage *stage = attempt->stage;
    TdBuffer text = {0};
    td_document_write(stage->document, without_problems, attempt, NULL, &text);
    TdFileChange file = {stage->document->path, text.bytes, text.size};
    TdGameResource *resource = td_resource_revise(
        attempt->base, &(TdRevisionDef){.files = &file, .file_count = 1}, &stage->error);
    TdGameInstance *instance =
        resource ? td_stage_instance_create(resource, file.path, &stage->error) : NULL;
    td_resource_release(resource);
    td_buffer_free(&text);
    return instance;
}

// Of the entries that share the error's line, the one that it names. NULL in another file.
static const TdEntry *faulty_entry(Attempt *attempt) {
    const TdDocument *document = attempt->stage->document;
    const TdError *error = &attempt->stage->error;
    const TdEntry *culprit = NULL;
    for (uint32_t i = 0; i < document->entries.count && attempt->lines[i] <= error->line; i++) {
        const TdEntry *entry = document->entries.items[i];
        const char *label =
            td_arena_format(&attempt->arena, "entity \"%s\"", td_value_text(&entry->value, "id"));
        if (!culprit || attempt->lines[i] != attempt->lines[i - 1] ||
            (label && strstr(error->message, label)))
            culprit = entry;
    }
    return strcmp(error->file, document->path) != 0 ? NULL : culprit;
}

static bool loads_without(Attempt *attempt, const TdEntry *entry, const char *component) {
    TdStage *stage = attempt->stage;
    TdError fault = stage->error;
    if (td_stage_problem(stage, entry->key, component) || !leave_out(attempt, entry, component))
        return false;
    TdGameInstance *instance = try_without_problems(attempt);
    bool loads = instance || faulty_entry(attempt) != entry;
    td_instance_destroy(instance);
    stage->problems.count--;
    stage->error = fault;
    return loads;
}

// A fault may lie between two components, as when a model lacks its animator's clip, and its words
// then point at the wrong one. So unless it begins with a name, each is tried, the later first.
static const char *faulty_component(Attempt *attempt, const TdEntry *entry) {
    const TdStage *stage = attempt->stage;
    const TdValue *components = td_value_find(&entry->value, "components");
    const char *named = suspect(stage, entry, true);
    if (!components || components->kind != TD_VALUE_OBJECT || *suspect(stage, entry, false) ||
        (*named && !strncmp(cause_of(&stage->error), named, strlen(named))) ||
        td_stage_problem(stage, entry->key, ""))
        return named;
    for (uint32_t i = components->count; i--;)
        if (loads_without(attempt, entry, components->items[i].key))
            return components->items[i].key;
    return named;
}

// Finds what the last error is about. False if leaving things out cannot help.
static bool blame(Attempt *attempt) {
    TdStage *stage = attempt->stage;
    const TdDocument *document = stage->document;
    bool found = false;
    if (!strcmp(stage->error.file, document->path)) {
        const TdEntry *entry = faulty_entry(attempt);
        return entry && leave_out(attempt, entry, faulty_component(attempt, entry));
    }
    // The fault is in another file, so all that names this goes; or failing that, every prefab.
    for (int round = 0; round < 3 && !found; round++) {
        for (uint32_t i = 0; i < document->entries.count; i++) {
            const TdEntry *entry = document->entries.items[i];
            const char *component = round ? "" : suspect(stage, entry, false);
            const TdValue *prefab = td_value_find(&entry->value, "prefab");
            if (round ? prefab && (round == 2 || names_file(prefab, &stage->error)) : *component)
                found |= !td_stage_problem(stage, entry->key, component) &&
                         leave_out(attempt, entry, component);
        }
    }
    return found;
}

static TdGameInstance *load_what_loads(TdStage *stage) {
    const TdGameResource *resource = td_workspace_resource(stage->workspace);
    TdGameInstance *instance =
        td_stage_instance_create(resource, stage->document->path, &stage->error);
    if (instance)
        return instance;
    Attempt attempt = {stage, resource};
    TdBuffer text = {0};
    attempt.lines = td_arena_alloc(&attempt.arena, stage->document->entries.count * sizeof(int));
    td_document_write(stage->document, NULL, NULL, attempt.lines, &text);
    td_buffer_free(&text);
    for (int i = 0; attempt.lines && !instance && i < MOST_ATTEMPTS && blame(&attempt); i++)
        instance = try_without_problems(&attempt);
    td_map_free(&attempt.troubled, NULL);
    td_arena_free(&attempt.arena);
    return instance;
}

// Nodes -------------------------------------------------------------------------------------------

static bool build_nodes(TdStage *stage, const TdSceneDocument *loaded) {
    // Stand-ins come after the document's entries, and get no node.
    uint32_t count = 0;
    for (uint32_t entries = 0; count < loaded->nodes.count; count++)
        if (!loaded->nodes.items[count].scope && entries++ == stage->document->entries.count)
            break;
    if (!TD_RESIZE(&stage->nodes, NULL, count))
        return false;
    TdStageNode *nodes = stage->nodes.items;
    for (uint32_t i = 0, entry = 0; i < count; i++) {
        const TdSceneNode *node = &loaded->nodes.items[i];
        nodes[i] = (TdStageNode){node->scope ? nodes[i - 1].item + (1ULL << 32)
                                             : stage->document->entries.items[entry++]->key,
                                 node->id, node->parent, .scope = node->scope,
                                 .components = &node->components};
        TdMapEntry *link = node->scope ? NULL : td_map_put(&stage->links, NULL, nodes[i].item);
        if (link)
            link->value = i + 1;
        else if (!node->scope)
            return false;
    }
    for (uint32_t i = count; i--;) {
        uint32_t *first =
            nodes[i].parent ? &nodes[nodes[i].parent - 1].first_child : &stage->first_root;
        nodes[i].next_sibling = *first;
        *first = i + 1;
    }
    for (uint32_t i = 0; i < loaded->copies.count; i++)
        nodes[loaded->copies.items[i].node].is_copy = true;
    for (uint32_t i = 0; i < stage->problems.count; i++)
        nodes[td_map_find(&stage->links, stage->problems.items[i].key)->value - 1].has_problem =
            true;
    return true;
}

static void clear(TdStage *stage) {
    stage->instance = NULL;
    stage->asset = NULL;
    stage->scene = NULL;
    stage->nodes.count = stage->problems.count = stage->first_root = 0;
    td_map_clear(&stage->links);
}

static void drop_lost_selection(const TdStage *stage) {
    TdSelection *selection = &stage->document->selection;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < selection->count; i++)
        if (td_stage_node(stage, selection->items[i]))
            selection->items[kept++] = selection->items[i];
    selection->count = kept;
}

void td_stage_sync(TdStage *stage) {
    uint64_t serial = td_workspace_serial(stage->workspace);
    if (stage->serial == serial)
        return;
    // The old instance goes last, so that the images which it holds stay loaded.
    TdGameInstance *old = stage->instance;
    td_asset_release(stage->asset);
    clear(stage);
    stage->serial = serial;
    stage->builds++;
    stage->patched = false;
    stage->error = stage->document->error;
    TdGameInstance *instance = stage->document->broken ? NULL : load_what_loads(stage);
    TdAsset *asset =
        instance ? td_assets_acquire(td_resource_assets(td_instance_resource(instance)),
                                     td_name(stage->document->path), TD_ASSET_SCENE, &stage->error)
                 : NULL;
    if (asset && (build_nodes(stage, &((const TdSceneAsset *)td_asset_data(asset))->document) ||
                  td_fail_memory(&stage->error))) {
        stage->instance = instance;
        stage->asset = asset;
        stage->scene = td_instance_context(instance, "scene")->system;
        drop_lost_selection(stage);
    } else {
        td_asset_release(asset);
        td_instance_destroy(instance);
        clear(stage);
    }
    td_instance_destroy(old);
}

void td_stage_rest(TdStage *stage) {
    if (stage->patched && stage->instance &&
        td_assets_has_cooked_from(td_resource_assets(td_instance_resource(stage->instance)),
                                  td_name(stage->document->path)))
        stage->serial = 0;
    stage->patched = false;
}

void td_stage_free(TdStage *stage) {
    td_asset_release(stage->asset);
    td_instance_destroy(stage->instance);
    TD_FREE_ARRAY(&stage->nodes, NULL);
    TD_FREE_ARRAY(&stage->problems, NULL);
    td_map_free(&stage->links, NULL);
}

const TdStageNode *td_stage_node(const TdStage *stage, TdItem item) {
    const TdMapEntry *link = item ? td_map_find(&stage->links, td_item_key(item)) : NULL;
    uint64_t place = link ? link->value - 1 + (item >> 32) : UINT64_MAX;
    return place < stage->nodes.count && stage->nodes.items[place].item == item
               ? &stage->nodes.items[place]
               : NULL;
}

const TdStageNode *td_stage_node_of(const TdStage *stage, TdEntity entity) {
    while (stage->scene && entity.index > stage->nodes.count)
        entity = td_scene_parent(stage->scene, entity);
    return stage->scene && entity.index ? &stage->nodes.items[entity.index - 1] : NULL;
}

TdEntity td_stage_entity(const TdStage *stage, const TdStageNode *node) {
    return node ? td_entity_at(td_instance_world(stage->instance),
                               (uint32_t)(node - stage->nodes.items) + 1)
                : (TdEntity){0};
}

const char *td_stage_path(const TdStage *stage, const TdStageNode *node, bool within,
                          TdArena *arena) {
    const TdStageNode *scope = node->scope ? &stage->nodes.items[node->scope - 1] : NULL;
    if (!node->id[0])
        return NULL;
    if (!scope || (within && !scope->scope))
        return node->id;
    const char *outer = td_stage_path(stage, scope, within, arena);
    return outer ? td_arena_format(arena, "%s/%s", outer, node->id) : NULL;
}
