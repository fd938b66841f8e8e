#include "systems/scene/document.h"

#include "runtime/base/map.h"
#include "runtime/base/project_path.h"
#include "systems/scene/census.h"
#include "systems/scene/template.h"

typedef struct Reading {
    TdAssetLoad *load;
    TdSceneDocument *document;
    TdMap ids;                     // by td_scene_id_key: the link to a node
    TD_ARRAY_OF(uint32_t) entries; // the node of each entry in this file
    TdError *error;
} Reading;

bool td_scene_node_fail(const TdSceneNode *node, TdError *error) {
    if (node->source)
        td_error_locate(error, node->source->file, node->source->line);
    if (node->id[0])
        td_error_prefix(error, "entity \"%s\"", node->id);
    return false;
}

TdName td_scene_path_next(const char **path) {
    char id[TD_NAME_MOST_BYTES + 1];
    const char *start = *path;
    size_t length = strcspn(start, "/");
    *path = start[length] ? start + length + 1 : NULL;
    if (length >= sizeof id)
        return 0;
    memcpy(id, start, length);
    id[length] = 0;
    return td_name(id);
}

// The link to the node that a path names inside a scope, or 0 with an error.
static uint32_t find_node(const Reading *reading, uint32_t scope, const char *id,
                          const TdValue *place) {
    uint32_t link = scope;
    for (const char *path = id; path;) {
        const TdMapEntry *entry =
            td_map_find(&reading->ids, td_scene_id_key(link, td_scene_path_next(&path)));
        if (entry) {
            link = (uint32_t)entry->value;
            continue;
        }
        TdSuggestion suggestion = {.wanted = id};
        for (uint32_t i = 0; i < reading->document->nodes.count; i++)
            if (reading->document->nodes.items[i].scope == scope)
                td_suggestion_offer(&suggestion, reading->document->nodes.items[i].id);
        td_fail_value(reading->error, place, "%s has no entity \"%s\"",
                      scope ? "the prefab" : "this file", id);
        td_error_suggest(reading->error, &suggestion);
        return 0;
    }
    return link;
}

static bool fail_too_many(TdError *error) {
    return td_fail(error, "a scene may have %d entities, those of prefabs included",
                   TD_SCENE_MOST_ENTITIES);
}

static bool add_node(Reading *reading, TdSceneNode node) {
    TdSceneDocument *document = reading->document;
    if (document->nodes.count == TD_SCENE_MOST_ENTITIES)
        return fail_too_many(reading->error);
    if (!TD_APPEND(&document->nodes, NULL, node))
        return td_fail_memory(reading->error);
    if (!node.name)
        return true;
    TdMapEntry *entry = td_map_put(&reading->ids, NULL, td_scene_id_key(node.scope, node.name));
    if (!entry)
        return td_fail_memory(reading->error);
    if (entry->value) {
        const TdValue *first = document->nodes.items[entry->value - 1].source;
        return td_fail(reading->error, "the id \"%s\" is already used at %s:%d", node.id,
                       first->file, first->line);
    }
    entry->value = document->nodes.count;
    return true;
}

// Where a link of a prefab points in its copy: the root comes first, then the rest in order.
static uint32_t copied_link(const TdSceneDocument *prefab, uint32_t root_link, uint32_t link) {
    if (!link || link - 1 == prefab->root)
        return root_link;
    return root_link + link - (link - 1 > prefab->root);
}

static bool expand_prefab(Reading *reading, const TdSceneDocument *prefab, TdAssetId file) {
    TdSceneDocument *document = reading->document;
    uint32_t root_link = document->nodes.count;
    TdSceneNode *root = &document->nodes.items[root_link - 1];
    const TdSceneNode *inner_root = &prefab->nodes.items[prefab->root];
    root->components = td_value_merge(&document->arena, &inner_root->components, &root->components);
    bool ok =
        TD_APPEND(&document->copies, NULL, (TdSceneCopy){root_link - 1, file, inner_root->name});
    for (uint32_t i = 0; ok && i < prefab->copies.count; i++) {
        TdSceneCopy copy = prefab->copies.items[i];
        copy.node = copied_link(prefab, root_link, copy.node + 1) - 1;
        ok = TD_APPEND(&document->copies, NULL, copy);
    }
    if (!ok)
        return td_fail_memory(reading->error);
    for (uint32_t i = 0; i < prefab->nodes.count; i++) {
        TdSceneNode node = prefab->nodes.items[i];
        node.parent = copied_link(prefab, root_link, node.parent);
        node.scope = copied_link(prefab, root_link, node.scope);
        if (i != prefab->root && !add_node(reading, node))
            return false;
    }
    return true;
}

static bool check_object(const TdValue *value, TdError *error) {
    if (!value || td_value_is_object(value))
        return true;
    td_fail_expected(error, value, "an object");
    return td_fail_within(error, "%s", value->key);
}

static bool check_string(const TdValue *value, TdError *error) {
    if (!value || (value->kind == TD_VALUE_STRING && value->count))
        return true;
    td_fail_expected(error, value, "a name in quotes");
    return td_fail_within(error, "%s", value->key);
}

static bool apply_overrides(Reading *reading, uint32_t root_link, const TdValue *overrides) {
    for (uint32_t i = 0; overrides && i < overrides->count; i++) {
        const TdValue *override = &overrides->items[i];
        uint32_t link = find_node(reading, root_link, override->key, override);
        if (!link || !check_object(override, reading->error))
            return td_fail_within(reading->error, "overrides");
        TdValue *components = &reading->document->nodes.items[link - 1].components;
        *components = td_value_merge(&reading->document->arena, components, override);
    }
    return true;
}

static bool read_prefab(Reading *reading, const TdValue *entry) {
    const TdValue *path = td_value_find(entry, "prefab");
    const TdValue *overrides = td_value_find(entry, "overrides");
    TdError *error = reading->error;
    if (!path)
        return !overrides || td_fail_value(error, overrides, "\"overrides\" needs a \"prefab\"");
    uint32_t root_link = reading->document->nodes.count;
    TdAssetId file;
    const TdSceneAsset *prefab = NULL;
    if (td_project_path_name(reading->load->names, path->text, &file, error))
        prefab = td_asset_load_dependency(reading->load, file, TD_ASSET_SCENE, error);
    if (!prefab) {
        td_error_asked_by(error, path->file, path->line);
        return false;
    }
    if (!prefab->document.nodes.count)
        return td_fail_value(error, path, "the prefab %s has no entities", path->text);
    return expand_prefab(reading, &prefab->document, file) &&
           apply_overrides(reading, root_link, overrides);
}

static bool read_entry(Reading *reading, const TdValue *entry) {
    TdError *error = reading->error;
    const TdValue *id = td_value_find(entry, "id"),
                  *components = td_value_find(entry, "components");
    TdSceneNode node = {.id = id && id->kind == TD_VALUE_STRING ? id->text : "",
                        .components = components ? *components : td_object(),
                        .source = entry};
    bool ok =
        td_value_check_keys(entry, "an entity",
                            TD_NAMES("id", "parent", "prefab", "components", "overrides"), error) &&
        check_string(id, error) && check_string(td_value_find(entry, "parent"), error) &&
        check_string(td_value_find(entry, "prefab"), error) && check_object(components, error) &&
        check_object(td_value_find(entry, "overrides"), error) &&
        (!strchr(node.id, '/') ||
         td_fail(error, "an id cannot hold \"/\", which leads into a prefab's copy")) &&
        td_names_add(reading->load->names, node.id, &node.name, error) &&
        (TD_APPEND(&reading->entries, NULL, reading->document->nodes.count) ||
         td_fail_memory(error)) &&
        add_node(reading, node) && read_prefab(reading, entry);
    if (!ok && error->file[0] && strcmp(error->file, entry->file) != 0)
        return false; // the fault is the prefab's own, and says who asked for it
    return ok || td_scene_node_fail(&node, error);
}

static bool link_parents(Reading *reading) {
    for (uint32_t i = 0; i < reading->entries.count; i++) {
        TdSceneNode *node = &reading->document->nodes.items[reading->entries.items[i]];
        const TdValue *parent = td_value_find(node->source, "parent");
        node->parent = parent ? find_node(reading, 0, parent->text, parent) : 0;
        if (parent && !node->parent) {
            td_error_prefix(reading->error, "parent");
            return td_scene_node_fail(node, reading->error);
        }
    }
    return true;
}

// Climbs from each node, marking the way; meeting this climb's own mark is a cycle.
static bool find_root(TdSceneDocument *document, TdError *error) {
    const TdSceneNode *nodes = document->nodes.items;
    uint32_t count = document->nodes.count, looped = 0;
    uint32_t *marks = td_alloc_zeroed(NULL, count * sizeof *marks);
    if (!marks)
        return td_fail_memory(error);
    for (uint32_t start = 1; start <= count && !looped; start++) {
        uint32_t link = start;
        for (; link && !marks[link - 1]; link = nodes[link - 1].parent)
            marks[link - 1] = start;
        looped = link && marks[link - 1] == start ? link : 0;
    }
    td_free(NULL, marks, count * sizeof *marks);
    if (looped) {
        td_fail(error, "it is its own ancestor; change a \"parent\"");
        return td_scene_node_fail(&nodes[looped - 1], error);
    }
    while (document->root < count && nodes[document->root].parent)
        document->root++;
    return true;
}

bool td_scene_document_read(TdAssetLoad *load, TdSceneDocument *document, TdError *error) {
    const TdValue *authored = &document->authored;
    if (!td_value_check_format(authored, TD_SCENE_FORMAT, error) ||
        !td_value_check_keys(authored, "a scene", TD_NAMES("format", "entities", "$schema"), error))
        return false;
    const TdValue *entries = td_value_find(authored, "entities");
    if (entries && entries->kind != TD_VALUE_LIST)
        return td_fail_expected(error, entries, "a list of entities");
    const TdValue *excess = entries ? td_scene_first_excess(load, entries) : NULL;
    if (excess) {
        (void)fail_too_many(error);
        td_error_locate(error, excess->file, excess->line);
        return false;
    }
    Reading reading = {.load = load, .document = document, .error = error};
    bool ok = true;
    for (uint32_t i = 0; ok && entries && i < entries->count; i++)
        ok = read_entry(&reading, &entries->items[i]);
    ok = ok && link_parents(&reading) && find_root(document, error) &&
         (!document->arena.failed || td_fail_memory(error));
    td_map_free(&reading.ids, NULL);
    TD_FREE_ARRAY(&reading.entries, NULL);
    return ok;
}

void td_scene_document_free(TdSceneDocument *document) {
    TD_FREE_ARRAY(&document->nodes, NULL);
    TD_FREE_ARRAY(&document->copies, NULL);
    td_arena_free(&document->arena);
}
