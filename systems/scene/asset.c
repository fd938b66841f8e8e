// Scene files as an asset type.
#include "runtime/base/json.h"
#include "systems/scene/template.h"

enum {
    MOST_ERRORS_SHOWN = 20
};

void td_scene_asset_destroy(void *data) {
    TdSceneAsset *scene = data;
    TdHeap *heap = scene->document.arena.heap;
    td_template_free(&scene->template);
    td_scene_document_free(&scene->document);
    td_heap_destroy(heap);
}

// Goes on past a faulty entity, so that one run shows them all: the last error is returned, and
// those before it are logged.
static bool build_template(TdAssetLoad *load, TdSceneAsset *scene, TdError *error) {
    TdTemplateSource source = {load->registry, load->assets, load->names, true};
    scene->template.nodes = scene->document.nodes.items;
    int errors = 0;
    for (uint32_t i = 0; i < scene->document.nodes.count && errors < MOST_ERRORS_SHOWN; i++) {
        TdError next;
        if (td_template_add(&scene->template, i, &source, &next))
            continue;
        if (errors++)
            td_log_error(load->log, TD_LOG_ERROR, error);
        *error = next;
    }
    return !errors;
}

TdSceneAsset *td_scene_asset_create(TdAssetLoad *load, const TdValue *authored, TdError *error) {
    TdHeap *heap = td_heap_create(NULL);
    TdSceneAsset *scene = heap ? TD_NEW(heap, TdSceneAsset) : NULL;
    if (!scene) {
        td_heap_destroy(heap);
        (void)td_fail_memory(error);
        return NULL;
    }
    TdSceneDocument *document = &scene->document;
    document->arena.heap = scene->template.heap = heap;
    if (authored)
        document->authored = *authored;
    if ((!authored && !td_json_parse(load->bytes, load->size, load->path, 1, &document->arena,
                                     &document->authored, error)) ||
        !td_scene_document_read(load, document, error) || !build_template(load, scene, error)) {
        td_scene_asset_destroy(scene);
        return NULL;
    }
    load->data_size += td_heap_bytes(heap) + document->nodes.capacity * sizeof(TdSceneNode);
    return scene;
}

static bool load_scene(TdAssetLoad *load, TdError *error) {
    load->data = td_scene_asset_create(load, NULL, error);
    return load->data != NULL;
}

static void describe(const void *data, TdArena *arena, TdValue *object) {
    const TdSceneAsset *scene = data;
    td_value_add(arena, object, "entities", td_integer(scene->document.nodes.count));
}

const TdValue *td_scene_asset_root(const TdSceneAsset *scene) {
    const TdSceneDocument *document = &scene->document;
    return document->nodes.count ? &document->nodes.items[document->root].components : NULL;
}

uint32_t td_scene_asset_count(const TdSceneAsset *scene) {
    return scene->document.nodes.count;
}

TdAuthoredEntity td_scene_asset_entity(const TdSceneAsset *scene, uint32_t place) {
    const TdSceneNode *node = &scene->document.nodes.items[place];
    return (TdAuthoredEntity){node->id, node->parent, node->source};
}

TdAuthoredRows td_scene_asset_rows(const TdSceneAsset *scene, const char *component) {
    for (uint32_t i = 0; i < scene->template.blocks.count; i++) {
        const TdTemplateBlock *block = &scene->template.blocks.items[i];
        if (!strcmp(block->decl->type.name, component))
            return (TdAuthoredRows){block->rows.items, block->owners.items, block->owners.count};
    }
    return (TdAuthoredRows){0};
}

const TdAssetTypeDecl td_scene_asset_type = {
    .name = TD_ASSET_SCENE,
    .doc = "Entities and their components. Any scene can serve as a prefab.",
    .extensions = TD_NAMES(".scene.json"),
    .is_text = true,
    .load = load_scene,
    .unload = td_scene_asset_destroy,
    .describe = describe,
};
