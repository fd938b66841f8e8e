// Templates: the components of a document's entities, read once into rows that an instance copies
// as blocks. A scene file's template is shared content; a script's spawn makes one for the moment.
#pragma once

#include "runtime/game/registry.h"
#include "systems/scene/asset.h"
#include "systems/scene/document.h"

// Registering this name, with any declaration, has scenes pass over components that nothing
// declares. It is for a tool that opens a project without one of its plugins.
#define TD_KIND_SCENE_OPTION "scene option"
#define TD_SCENE_SKIP_UNKNOWN "skip unknown components"

// All the rows of one component.
typedef struct TdTemplateBlock {
    const TdComponentDecl *decl;
    TdArray rows;
    TD_ARRAY_OF(uint32_t) owners; // the place of each row's node
    TD_ARRAY_OF(const TdValue *) sources;
    bool has_references;
} TdTemplateBlock;

// Start one as {.heap = heap}. It borrows the nodes and their values.
typedef struct TdTemplate {
    TdHeap *heap;
    const TdSceneNode *nodes;
    TD_ARRAY_OF(TdTemplateBlock) blocks;
    // Ids are looked up when the entities are made. Until then an entity field holds generation 0
    // and, as its index, 1 + the place of its id here.
    TD_ARRAY_OF(const TdValue *) references;
} TdTemplate;

typedef struct TdTemplateSource {
    const TdRegistry *registry;
    TdAssets *assets;
    TdNames *names;
    bool warns; // of files that are missing but have a fallback; otherwise drawing will
} TdTemplateSource;

// Adds the components of `template->nodes[place]`.
bool td_template_add(TdTemplate *template, uint32_t place, const TdTemplateSource *source,
                     TdError *error);
void td_template_free(TdTemplate *template);

struct TdSceneAsset {
    TdSceneDocument document;
    TdTemplate template;
};

extern const TdAssetTypeDecl td_scene_asset_type;
