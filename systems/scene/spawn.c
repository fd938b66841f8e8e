// Making entities from templates: whole scenes, copies of prefabs, and components from scripts.
#include "resources/project.h"
#include "systems/scene/scene_private.h"
#include "systems/scene/template.h"

// One template on its way into the world.
typedef struct Stamp {
    const TdTemplate *template;
    const TdEntity *entities; // by node
    const bool *skipped;      // by node: gets none of the template's rows. Optional.
    uint32_t *first_rows;     // by block: where its rows begin in their column
    struct Stamp *next;
    TdAsset *asset; // held, if a component brought these entities
} Stamp;

enum {
    MOST_BRINGING_DEPTH = 8
};

typedef struct Spawning {
    TdScene *scene;
    TdArena arena;
    Stamp stamps[2];
    int stamp_count;
    TdError *error;
    Stamp *last; // of the chain that begins with `stamps`
} Spawning;

static bool is_skipped(const Stamp *stamp, uint32_t node) {
    return stamp->skipped && stamp->skipped[node];
}

static bool fail_row(const Spawning *spawning, const Stamp *stamp, const TdTemplateBlock *block,
                     uint32_t row) {
    const TdValue *source = block->sources.items[row];
    TdEntity entity = stamp->entities[block->owners.items[row]];
    TdError *error = spawning->error;
    td_error_locate(error, source->file, source->line);
    char label[TD_ENTITY_LABEL_SIZE];
    td_scene_label(spawning->scene, entity, label);
    // A fault in another file, such as a script's own, is not about this entity.
    bool is_here = !error->file[0] || (source->file && !strcmp(error->file, source->file));
    if (is_here && !strstr(error->message, label))
        td_error_prefix(error, "%s", label);
    return false;
}

static bool append_block(Spawning *spawning, const Stamp *stamp, uint32_t place) {
    const TdTemplateBlock *block = &stamp->template->blocks.items[place];
    TdWorld *world = spawning->scene->world;
    TdColumn *column = td_world_column(world, block->decl);
    if (!column) {
        td_fail(spawning->error,
                "the system of the %s component is not among this game's \"systems\"",
                block->decl->type.name);
        return !block->rows.count || fail_row(spawning, stamp, block, 0);
    }
    stamp->first_rows[place] = column->count;
    for (uint32_t start = 0, end; start < block->rows.count; start = end + 1) {
        end = stamp->skipped ? start : block->rows.count;
        while (end < block->rows.count && !is_skipped(stamp, block->owners.items[end]))
            end++;
        if (!td_column_append(
                world, column, (const char *)block->rows.items + (size_t)start * column->stride,
                end - start, stamp->entities, block->owners.items + start, spawning->error))
            return false;
    }
    return true;
}

typedef struct Visit {
    const Spawning *spawning;
    const Stamp *stamp;
    const TdColumn *column;
    TdEntity entity;
    const TdValue *source;
    bool failed;
} Visit;

static void resolve_reference(void *user, void *value) {
    Visit *visit = user;
    TdEntity *field = value;
    const TdTemplate *template = visit->stamp->template;
    if (!field->index || field->generation || field->index > template->references.count)
        return;
    const TdValue *id = template->references.items[field->index - 1];
    *field = td_scene_find(visit->spawning->scene, visit->entity, id->text);
    if (!field->index && !visit->failed) {
        visit->failed = true;
        td_fail_value(visit->spawning->error, id, "%s: there is no entity \"%s\"",
                      visit->column->decl->type.name, id->text);
        td_scene_suggest_id(visit->spawning->scene, id->text, visit->spawning->error);
    }
}

static bool resolve_references(Visit *visit, void *row) {
    td_type_visit(&visit->column->decl->type, row, TD_ENTITY, resolve_reference, visit);
    return !visit->failed;
}

static bool run_added_hook(Visit *visit, void *row) {
    return visit->column->decl->added(visit->column->owner, visit->entity, row, visit->source,
                                      visit->spawning->error);
}

// Visits the rows that a stamp put in a column, but for those that a hook has removed since.
static bool visit_rows(const Spawning *spawning, const Stamp *stamp, const TdColumn *column,
                       bool (*act)(Visit *visit, void *row)) {
    const TdTemplateBlock *blocks = stamp->template->blocks.items;
    uint32_t place = 0;
    while (place < stamp->template->blocks.count && blocks[place].decl != column->decl)
        place++;
    if (place == stamp->template->blocks.count ||
        (act == resolve_references && !blocks[place].has_references))
        return true;
    const TdTemplateBlock *block = &blocks[place];
    for (uint32_t i = 0, next_row = stamp->first_rows[place]; i < block->rows.count; i++) {
        uint32_t node = block->owners.items[i];
        if (is_skipped(stamp, node))
            continue;
        Visit visit = {spawning, stamp, column, stamp->entities[node], block->sources.items[i]};
        uint32_t row = column->slots ? next_row++ : visit.entity.index;
        bool present = td_entity_alive(spawning->scene->world, visit.entity) &&
                       (!column->slots || column->slots[row]);
        if (present && !act(&visit, td_column_row(column, row)))
            return fail_row(spawning, stamp, block, i);
    }
    return true;
}

static bool visit_columns(const Spawning *spawning, bool (*act)(Visit *visit, void *row)) {
    const TdWorld *world = spawning->scene->world;
    for (uint32_t i = 0; i < world->column_count; i++) {
        const TdColumn *column = &world->columns[i];
        for (const Stamp *stamp = spawning->stamps; stamp; stamp = stamp->next)
            if ((act == run_added_hook ? column->decl->added != NULL
                                       : stamp->template->references.count > 0) &&
                !visit_rows(spawning, stamp, column, act))
                return false;
    }
    return true;
}

// Gives a document's new entities their ids, parents and prefabs. Links of 0 lead to the
// parent `top` and the scope `outer`.
static bool arrange(TdScene *scene, const TdSceneDocument *document, const Stamp *stamp,
                    TdEntity top, TdEntity outer, TdError *error) {
    const TdEntity *entities = stamp->entities;
    for (uint32_t i = 0; i < document->nodes.count; i++) {
        const TdSceneNode *node = &document->nodes.items[i];
        if (is_skipped(stamp, i) || entities[i].index == top.index)
            continue;
        TdEntity scope = node->scope ? entities[node->scope - 1] : outer;
        TdEntity parent = node->parent ? entities[node->parent - 1] : top;
        td_scene_set_identity(scene, entities[i], (TdIdentity){node->name, scope});
        if (parent.index && !td_scene_link(scene, entities[i], parent, error))
            return false;
    }
    for (uint32_t i = 0; i < document->copies.count; i++) {
        const TdSceneCopy *copy = &document->copies.items[i];
        if (!is_skipped(stamp, copy->node) &&
            !td_component_add(scene->world, scene->copies, entities[copy->node],
                              &(TdCopy){copy->file, copy->inner_name}, error))
            return false;
    }
    return true;
}

// Finds the entities that are already there. What the file puts under them is passed over too.
static void match_survivors(TdScene *scene, const TdSceneDocument *document, TdEntity *entities,
                            bool *skipped) {
    const TdSceneNode *nodes = document->nodes.items;
    for (uint32_t i = 0; i < document->nodes.count; i++) {
        if (!nodes[i].scope || skipped[nodes[i].scope - 1])
            entities[i] = td_scene_find_in(
                scene, nodes[i].scope ? entities[nodes[i].scope - 1] : (TdEntity){0},
                nodes[i].name);
        skipped[i] = entities[i].index || (nodes[i].scope && skipped[nodes[i].scope - 1]);
    }
    for (uint32_t i = 0; i < document->nodes.count; i++)
        for (uint32_t above = nodes[i].parent; above && !skipped[i];
             above = nodes[above - 1].parent)
            skipped[i] = skipped[above - 1];
}

void td_scene_add_entity_source(TdScene *scene, TdEntitySource *source) {
    source->next = scene->entity_sources;
    scene->entity_sources = source;
}

// The scope of the ids that a component brings: that of its entity, unless this is the root of a
// copy or one of them is taken there.
static TdEntity scope_for(TdScene *scene, const TdSceneDocument *document, TdEntity owner) {
    TdEntity scope = ((const TdIdentity *)td_component(scene->identities, owner))->scope;
    if (td_component(scene->copies, owner))
        return owner;
    for (uint32_t i = 0; i < document->nodes.count; i++) {
        const TdSceneNode *node = &document->nodes.items[i];
        TdEntity holder = node->scope ? (TdEntity){0} : td_scene_find_in(scene, scope, node->name);
        if (holder.index && (scope.index || !td_component(scene->persistents, holder)))
            return owner;
    }
    return scope;
}

static bool append_stamp(Spawning *spawning, Stamp *stamp, int depth);

static bool bring(Spawning *spawning, const TdEntitySource *source, TdEntity owner, int depth) {
    TdScene *scene = spawning->scene;
    TdError *error = spawning->error;
    Stamp *stamp = td_arena_alloc(&spawning->arena, sizeof *stamp);
    const TdSceneAsset *brought = NULL;
    if (!stamp)
        return td_fail_memory(error);
    if (depth == MOST_BRINGING_DEPTH)
        return td_fail(error, "the entities of its %s hold another, over %d deep",
                       source->column->decl->type.name, MOST_BRINGING_DEPTH);
    if (!source->acquire(source->column->owner, td_component(source->column, owner), &stamp->asset,
                         &brought, error))
        return false;
    if (!brought)
        return true;
    spawning->last = spawning->last->next = stamp;
    uint32_t count = brought->document.nodes.count;
    TdEntity *entities = td_arena_alloc(&spawning->arena, count * sizeof *entities);
    bool *skipped = td_arena_alloc(&spawning->arena, count);
    if (spawning->arena.failed)
        return td_fail_memory(error);
    TdEntity scope = scope_for(scene, &brought->document, owner);
    if (!scope.index)
        match_survivors(scene, &brought->document, entities, skipped);
    for (uint32_t i = 0; i < count; i++)
        if (!skipped[i] && !td_entities_create(scene->world, 1, &entities[i], error))
            return false;
    *stamp = (Stamp){&brought->template, entities, skipped, .asset = stamp->asset};
    return arrange(scene, &brought->document, stamp, owner, scope, error) &&
           append_stamp(spawning, stamp, depth + 1);
}

static bool append_stamp(Spawning *spawning, Stamp *stamp, int depth) {
    uint32_t blocks = stamp->template->blocks.count;
    stamp->first_rows = td_arena_alloc(&spawning->arena, blocks * sizeof *stamp->first_rows);
    if (spawning->arena.failed)
        return td_fail_memory(spawning->error);
    for (uint32_t place = 0; place < blocks; place++)
        if (!append_block(spawning, stamp, place))
            return false;
    for (const TdEntitySource *source = spawning->scene->entity_sources; source;
         source = source->next)
        for (uint32_t place = 0; place < blocks; place++) {
            const TdTemplateBlock *block = &stamp->template->blocks.items[place];
            for (uint32_t i = 0; block->decl == source->column->decl && i < block->rows.count; i++)
                if (!is_skipped(stamp, block->owners.items[i]) &&
                    !bring(spawning, source, stamp->entities[block->owners.items[i]], depth))
                    return fail_row(spawning, stamp, block, i);
        }
    return true;
}

// Every row is in place, and every id resolved, before the first hook runs.
static bool apply_stamps(Spawning *spawning) {
    spawning->last = &spawning->stamps[spawning->stamp_count - 1];
    if (spawning->last != spawning->stamps)
        spawning->stamps[0].next = spawning->last;
    bool ok = true;
    for (int i = 0; ok && i < spawning->stamp_count; i++)
        ok = append_stamp(spawning, &spawning->stamps[i], 0);
    ok = ok && visit_columns(spawning, resolve_references) &&
         visit_columns(spawning, run_added_hook);
    for (const Stamp *stamp = spawning->stamps; stamp; stamp = stamp->next)
        td_asset_release(stamp->asset);
    return ok;
}

bool td_scene_fill(TdScene *scene, const TdSceneAsset *asset, const TdEntity *entities,
                   const bool *skipped, TdEntity top, TdError *error) {
    Spawning spawning = {
        scene, {.heap = scene->world->heap}, {{&asset->template, entities, skipped}}, 1, error};
    bool ok = arrange(scene, &asset->document, spawning.stamps, top, top, error) &&
              apply_stamps(&spawning);
    td_arena_free(&spawning.arena);
    return ok;
}

static bool load_document(Spawning *spawning, const TdSceneAsset *asset) {
    TdScene *scene = spawning->scene;
    uint32_t count = asset->document.nodes.count;
    TdEntity *entities = td_arena_alloc(&spawning->arena, count * sizeof *entities);
    bool *skipped = scene->world->entity_count ? td_arena_alloc(&spawning->arena, count) : NULL;
    if (spawning->arena.failed)
        return td_fail_memory(spawning->error);
    if (skipped)
        match_survivors(scene, &asset->document, entities, skipped);
    else if (!td_entities_create(scene->world, count, entities, spawning->error))
        return false;
    for (uint32_t i = 0; skipped && i < count; i++)
        if (!skipped[i] && !td_entities_create(scene->world, 1, &entities[i], spawning->error))
            return false;
    return td_scene_fill(scene, asset, entities, skipped, (TdEntity){0}, spawning->error);
}

static TdAsset *acquire_scene(const TdScene *scene, TdAssetId file, TdError *error) {
    return td_assets_acquire(td_resource_assets(scene->context->resource), file, TD_ASSET_SCENE,
                             error);
}

bool td_scene_load(TdScene *scene, TdAssetId file, TdError *error) {
    TdAsset *asset = acquire_scene(scene, file, error);
    Spawning spawning = {.scene = scene, .arena = {.heap = scene->world->heap}, .error = error};
    bool ok = asset && load_document(&spawning, td_asset_data(asset));
    td_arena_free(&spawning.arena);
    td_asset_release(asset);
    return ok;
}

static bool read_components(const TdScene *scene, TdTemplate *template, TdError *error) {
    const TdGameResource *resource = scene->context->resource;
    TdTemplateSource source = {td_resource_registry(resource), td_resource_assets(resource),
                               scene->context->names};
    if (!td_value_is_object(&template->nodes->components))
        return td_fail_expected(error, &template->nodes->components, "a table of components");
    return td_template_add(template, 0, &source, error);
}

// `own` holds the root's components when they are not the prefab's as they stand.
static bool spawn_copy(Spawning *spawning, const TdSpawnDef *def, const TdSceneAsset *prefab,
                       const TdTemplate *own, TdEntity *root) {
    TdScene *scene = spawning->scene;
    TdError *error = spawning->error;
    uint32_t count = prefab ? prefab->document.nodes.count : 1;
    uint32_t root_node = prefab ? prefab->document.root : 0;
    TdEntity *entities = td_arena_alloc(&spawning->arena, count * sizeof *entities);
    bool *skipped = td_arena_alloc(&spawning->arena, count);
    if (spawning->arena.failed)
        return td_fail_memory(error);
    if (!td_entities_create(scene->world, count, entities, error))
        return false;
    *root = entities[root_node];
    if (def->parent.index && !td_scene_set_parent(scene, *root, def->parent, error))
        return false;
    if (own)
        spawning->stamps[spawning->stamp_count++] = (Stamp){own, &entities[root_node]};
    if (prefab) {
        Stamp stamp = {&prefab->template, entities};
        TdCopy copy = {def->prefab, prefab->document.nodes.items[root_node].name};
        if (!td_component_add(scene->world, scene->copies, *root, &copy, error) ||
            !arrange(scene, &prefab->document, &stamp, *root, *root, error))
            return false;
        skipped[root_node] = true;
        stamp.skipped = own ? skipped : NULL;
        spawning->stamps[spawning->stamp_count++] = stamp;
    }
    return apply_stamps(spawning);
}

bool td_scene_spawn(TdScene *scene, const TdSpawnDef *def, TdEntity *root, TdError *error) {
    *root = (TdEntity){0};
    TdAsset *asset = def->prefab ? acquire_scene(scene, def->prefab, error) : NULL;
    if (def->prefab && !asset)
        return false;
    const TdSceneAsset *prefab = asset ? td_asset_data(asset) : NULL;
    bool ok = !prefab || prefab->document.nodes.count ||
              td_fail(error, "the prefab %s has no entities", td_asset_path(asset));
    Spawning spawning = {.scene = scene, .arena = {.heap = scene->world->heap}, .error = error};
    TdSceneNode node = {.id = ""};
    TdTemplate own = {.heap = scene->world->heap, .nodes = &node};
    if (ok && def->components) {
        const TdSceneDocument *document = prefab ? &prefab->document : NULL;
        node.components = td_value_merge(
            &spawning.arena, document ? &document->nodes.items[document->root].components : NULL,
            def->components);
        ok = read_components(scene, &own, error);
    }
    ok = ok && spawn_copy(&spawning, def, prefab, def->components || !prefab ? &own : NULL, root);
    if (!ok) { // a script may catch the error, so leave no half-made entity behind
        TdError later;
        td_entity_destroy(scene->world, *root, &later);
        *root = (TdEntity){0};
    }
    td_template_free(&own);
    td_arena_free(&spawning.arena);
    td_asset_release(asset);
    return ok;
}

bool td_scene_add_component(TdScene *scene, TdEntity entity, TdColumn *column,
                            const TdValue *fields, TdError *error) {
    uint32_t first = column->count;
    if (td_component(column, entity) && !column->decl->repeatable)
        return td_fail(error, "it already has a %s component", column->decl->type.name);
    if (td_entity_dying(scene->world, entity))
        return td_fail(error, "it is being destroyed");
    if (td_entity_dormant(scene->world, entity.index))
        return td_fail(error, "it is in a scene that was left, and can gain no component there");
    TdValue component = *fields;
    component.key = column->decl->type.name;
    TdSceneNode node = {.id = "", .components = {TD_VALUE_OBJECT, 1, .items = &component}};
    TdTemplate own = {.heap = scene->world->heap, .nodes = &node};
    Spawning spawning = {scene, {.heap = own.heap}, {{&own, &entity}}, 1, error};
    bool ok = read_components(scene, &own, error) && apply_stamps(&spawning);
    if (!ok)
        td_component_take_back(scene->world, column, entity, first);
    td_template_free(&own);
    td_arena_free(&spawning.arena);
    return ok;
}
