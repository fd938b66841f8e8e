// Brings the edits of a reloaded scene or prefab to the entities that were made from it.
//
// Only what differs between the two versions of the file is touched, so the game keeps the rest of
// its state. Entities are matched by id; one without an id is left as it is.
#include "resources/project.h"
#include "systems/scene/scene_private.h"
#include "systems/scene/template.h"

typedef struct Editing {
    TdScene *scene;
    TdArena arena;
    TdEntity top; // the root of the copy, or none for the scene itself
    TdError *error;
} Editing;

// Fields --------------------------------------------------------------------------------------

static bool is_present(const TdValue *value) {
    return value && value->kind != TD_VALUE_NULL;
}

// A field's authored value or its default, as td_component_set takes it.
static TdValue field_value(Editing *editing, TdEntity entity, const TdColumn *column,
                           const TdField *field, const TdValue *authored) {
    if (!authored)
        return td_field_to_value(field, column->initial,
                                 &(TdToValue){&editing->arena, editing->scene->context->names});
    bool is_id = field->kind == TD_ENTITY && authored->kind == TD_VALUE_STRING;
    TdEntity found = is_id ? td_scene_find(editing->scene, entity, authored->text) : (TdEntity){0};
    return found.index ? td_entity_value(found) : *authored;
}

static bool still_holds(Editing *editing, const TdColumn *column, const void *row,
                        const TdField *field, const TdValue *value) {
    void *scratch = td_arena_alloc(&editing->arena, column->stride);
    if (!scratch)
        return false;
    TdNames *names = editing->scene->context->names;
    TdToValue how = {&editing->arena, names};
    TdError ignored;
    td_field_init(field, scratch);
    bool ok = td_field_from_value(field, scratch, value, &(TdFromValue){.names = names}, &ignored);
    TdValue then = td_field_to_value(field, scratch, &how),
            now = td_field_to_value(field, row, &how);
    td_field_release(field, scratch, NULL);
    return ok && td_value_equal(&then, &now);
}

// False if the component must be made anew instead.
static bool edit_fields(Editing *editing, TdEntity entity, TdColumn *column, const TdValue *before,
                        const TdValue *after) {
    if (before->kind != TD_VALUE_OBJECT || after->kind != TD_VALUE_OBJECT)
        return false;
    for (size_t i = 0; i < column->decl->type.fields.count; i++) {
        const TdField *field = &column->decl->type.fields.items[i];
        const TdValue *old = td_value_find(before, field->name);
        const TdValue *new = td_value_find(after, field->name);
        void *row = td_component(column, entity);
        if (!row || (old && new ? td_value_equal(old, new) : old == new))
            continue;
        // A copy keeps what was overridden or has changed, or each would jump to the prefab's
        // place.
        TdValue value = field_value(editing, entity, column, field, old);
        if (editing->top.index && !still_holds(editing, column, row, field, &value))
            continue;
        value = field_value(editing, entity, column, field, new);
        if (!td_component_set(editing->scene->world, column, entity, row, field, &value,
                              editing->error))
            return false;
    }
    return true;
}

static bool edit_component(Editing *editing, TdEntity entity, const char *name,
                           const TdValue *before, const TdValue *after) {
    TdWorld *world = editing->scene->world;
    if (!td_entity_alive(world, entity) || (before && after && td_value_equal(before, after)))
        return true;
    TdError unknown;
    TdColumn *column = td_world_find_column(world, name, after ? editing->error : &unknown);
    if (!column)
        return !after;
    TdValue empty = td_object();
    if (column->decl->on_every_entity)
        return edit_fields(editing, entity, column, is_present(before) ? before : &empty,
                           is_present(after) ? after : &empty);
    bool has_one = td_component(column, entity) != NULL;
    if (has_one != is_present(before))
        return true; // the game has added or removed it since
    if (has_one && is_present(after) && edit_fields(editing, entity, column, before, after))
        return true;
    return td_component_remove(world, column, entity, editing->error) &&
           (!is_present(after) || !td_entity_alive(world, entity) ||
            td_scene_add_component(editing->scene, entity, column, after, editing->error));
}

static bool edit_entity(Editing *editing, TdEntity entity, const TdSceneNode *before,
                        const TdSceneNode *after) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < before->components.count; i++) {
        const TdValue *old = &before->components.items[i];
        ok = td_value_find(&after->components, old->key) ||
             edit_component(editing, entity, old->key, old, NULL);
    }
    for (uint32_t i = 0; ok && i < after->components.count; i++) {
        const TdValue *new = &after->components.items[i];
        ok = edit_component(editing, entity, new->key, td_value_find(&before->components, new->key),
                            new);
    }
    return ok || td_scene_node_fail(after, editing->error);
}

// Entities ------------------------------------------------------------------------------------

// One version of the file, and by node, who it is in the game.
typedef struct Version {
    const TdSceneDocument *document;
    TdEntity *entities; // none for one that is gone, or cannot be told
    uint64_t *keys;     // the same in both versions for the same id; 0 for one that cannot be told
    TdMap nodes;        // by key: the node's place
} Version;

static bool identify(Editing *editing, const TdSceneAsset *asset, Version *version) {
    const TdSceneDocument *document = version->document = &asset->document;
    version->entities = td_arena_alloc(&editing->arena, document->nodes.count * sizeof(TdEntity));
    version->keys = td_arena_alloc(&editing->arena, document->nodes.count * sizeof(uint64_t));
    for (uint32_t i = 0; !editing->arena.failed && i < document->nodes.count; i++) {
        const TdSceneNode *node = &document->nodes.items[i];
        bool is_top = editing->top.index && i == document->root;
        uint64_t scope_key = node->scope ? version->keys[node->scope - 1] : 1;
        TdEntity scope = node->scope ? version->entities[node->scope - 1] : editing->top;
        if (!is_top && (!node->name || !scope_key))
            continue;
        version->keys[i] = is_top ? 1 : td_scene_id_key(scope_key, node->name);
        if (is_top)
            version->entities[i] = editing->top;
        else if (scope.index || !node->scope)
            version->entities[i] = td_scene_find_in(editing->scene, scope, node->name);
        TdMapEntry *entry = td_map_put(&version->nodes, NULL, version->keys[i]);
        if (!entry)
            return td_fail_memory(editing->error);
        entry->value = i;
    }
    return !editing->arena.failed || td_fail_memory(editing->error);
}

static const TdSceneNode *find_twin(const Version *other, uint64_t key) {
    const TdMapEntry *entry = key ? td_map_find(&other->nodes, key) : NULL;
    return entry ? &other->document->nodes.items[entry->value] : NULL;
}

// Makes the entities whose ids are new, and all that the file puts under those.
static bool add_entities(Editing *editing, const Version *before, const Version *after,
                         const TdSceneAsset *asset) {
    const TdSceneNode *nodes = after->document->nodes.items;
    uint32_t count = after->document->nodes.count;
    bool *skipped = td_arena_alloc(&editing->arena, count), any = false;
    if (editing->arena.failed)
        return td_fail_memory(editing->error);
    memset(skipped, true, count);
    for (bool again = true; again;) {
        again = false;
        for (uint32_t i = 0; i < count; i++) {
            uint32_t parent = nodes[i].parent;
            bool is_new = after->keys[i] && !find_twin(before, after->keys[i]);
            bool due = parent && !skipped[parent - 1];
            due |= is_new && (!parent || after->entities[parent - 1].index);
            if (!due || after->entities[i].index)
                continue;
            if (!td_entities_create(editing->scene->world, 1, &after->entities[i], editing->error))
                return false;
            skipped[i] = false;
            again = any = true;
        }
    }
    return !any || td_scene_fill(editing->scene, asset, after->entities, skipped, editing->top,
                                 editing->error);
}

static bool edit_parent(Editing *editing, const Version *before, const Version *after,
                        uint32_t place, const TdSceneNode *twin) {
    uint32_t parent = after->document->nodes.items[place].parent;
    uint64_t old_key = twin->parent ? before->keys[twin->parent - 1] : 1;
    uint64_t new_key = parent ? after->keys[parent - 1] : 1;
    TdEntity entity = after->entities[place],
             to = parent ? after->entities[parent - 1] : editing->top;
    const TdWorld *world = editing->scene->world;
    return old_key == new_key || !td_entity_alive(world, entity) ||
           (parent && !td_entity_alive(world, to)) ||
           td_scene_set_parent(editing->scene, entity, to, editing->error);
}

static bool edit_entities(Editing *editing, const Version *before, const Version *after) {
    for (uint32_t i = 0; i < after->document->nodes.count; i++) {
        const TdSceneNode *twin = find_twin(before, after->keys[i]);
        if (twin &&
            !(edit_parent(editing, before, after, i, twin) &&
              edit_entity(editing, after->entities[i], twin, &after->document->nodes.items[i])))
            return false;
    }
    for (uint32_t i = 0; i < before->document->nodes.count; i++) {
        if (!find_twin(after, before->keys[i]) &&
            !td_entity_destroy(editing->scene->world, before->entities[i], editing->error))
            return false;
    }
    return true;
}

// A project that was opened anew shares no asset with the old one, edited or not.
static bool are_alike(const TdSceneAsset *a, const TdSceneAsset *b) {
    bool alike = a->document.nodes.count == b->document.nodes.count;
    for (uint32_t i = 0; alike && a != b && i < a->document.nodes.count; i++) {
        const TdSceneNode *x = &a->document.nodes.items[i], *y = &b->document.nodes.items[i];
        alike = x->name == y->name && x->parent == y->parent && x->scope == y->scope &&
                td_value_equal(&x->components, &y->components);
    }
    return alike;
}

// Files ---------------------------------------------------------------------------------------

typedef struct Edit {
    TdAsset *old, *new;
} Edit;

typedef struct Reload {
    TdScene *scene;
    const TdScene *old;
    TdAssets *old_assets;
    TdMap edited; // by file: 1 if it was edited, and otherwise 0
} Reload;

static Edit open_edit(const Reload *reload, TdAssetId file) {
    TdAssets *assets = td_resource_assets(reload->scene->context->resource);
    TdError ignored;
    return (Edit){td_assets_acquire(reload->old_assets, file, TD_ASSET_SCENE, &ignored),
                  td_assets_acquire(assets, file, TD_ASSET_SCENE, &ignored)};
}

static void close_edit(Edit edit) {
    td_asset_release(edit.old);
    td_asset_release(edit.new);
}

// A version that does not load has nothing to compare; the reload itself reports the new one's
// fault.
static bool was_edited(Reload *reload, TdAssetId file) {
    const TdMapEntry *known = file ? td_map_find(&reload->edited, file) : NULL;
    if (known || !file)
        return known && known->value;
    Edit edit = open_edit(reload, file);
    bool edited =
        edit.old && edit.new && !are_alike(td_asset_data(edit.old), td_asset_data(edit.new));
    close_edit(edit);
    TdMapEntry *entry = td_map_put(&reload->edited, NULL, file);
    if (entry)
        entry->value = edited;
    return edited;
}

static bool edit_from_file(Reload *reload, TdAssetId file, TdEntity top, TdError *error) {
    if (!was_edited(reload, file))
        return true;
    Edit edit = open_edit(reload, file);
    Editing editing = {.scene = reload->scene, .top = top, .error = error};
    Version before = {0}, after = {0};
    bool ok = !edit.old || !edit.new ||
              (identify(&editing, td_asset_data(edit.old), &before) &&
               identify(&editing, td_asset_data(edit.new), &after) &&
               add_entities(&editing, &before, &after, td_asset_data(edit.new)) &&
               edit_entities(&editing, &before, &after));
    td_map_free(&before.nodes, NULL);
    td_map_free(&after.nodes, NULL);
    td_arena_free(&editing.arena);
    close_edit(edit);
    return ok;
}

// Scenes --------------------------------------------------------------------------------------

// The root of a copy in the old instance, if that was in the kept scene, or with 0 in play.
static TdEntity root_in(const TdScene *old, const TdColumn *copies, uint32_t row, TdAssetId kept) {
    TdEntity root = td_entity_at(old->world, copies->slots[row]);
    const TdDormant *mark = td_component(old->world->dormant, root);
    return (mark ? mark->scene : 0) == kept ? root : (TdEntity){0};
}

static bool has_edits(Reload *reload, TdAssetId kept) {
    bool any = was_edited(reload, kept);
    for (const TdColumn *copies = reload->old->copies; copies; copies = copies->shelf)
        for (uint32_t row = 0; !any && row < copies->count; row++)
            any = root_in(reload->old, copies, row, kept).index &&
                  was_edited(reload, ((const TdCopy *)td_column_row(copies, row))->file);
    return any;
}

// The scene goes first, since it knows the overrides of the copies that it placed.
static bool edit_scene(Reload *reload, TdAssetId kept, TdError *error) {
    bool ok = edit_from_file(reload, reload->scene->file, (TdEntity){0}, error);
    for (const TdColumn *copies = reload->old->copies; copies; copies = copies->shelf) {
        for (uint32_t row = 0; ok && row < copies->count; row++) {
            TdEntity root = root_in(reload->old, copies, row, kept);
            const TdCopy *copy = td_column_row(copies, row);
            ok = !td_entity_alive(reload->scene->world, root) ||
                 edit_from_file(reload, copy->file, root, error);
        }
    }
    return ok;
}

static void open_source(const TdScene *scene, TdAssetId file) {
    TdError ignored;
    td_asset_release(td_assets_acquire(td_resource_assets(scene->context->resource), file,
                                       TD_ASSET_SCENE, &ignored));
}

void td_scene_open_sources(const TdScene *scene) {
    if (scene->file)
        open_source(scene, scene->file);
    for (uint32_t i = 0; i < scene->kept.count; i++)
        open_source(scene, scene->kept.items[i]);
    for (const TdColumn *column = scene->copies; column; column = column->shelf) {
        const TdCopy *copies = column->rows;
        for (uint32_t row = 0; row < column->count; row++)
            if (!row || copies[row].file != copies[row - 1].file)
                open_source(scene, copies[row].file);
    }
}

bool td_scene_reloaded(TdGameContext *context, const TdGameContext *before, TdError *error) {
    TdScene *scene = context->system;
    Reload reload = {scene, before->system, td_resource_assets(before->resource)};
    TdAssetId playing = scene->file;
    bool ok = edit_scene(&reload, 0, error);
    // A kept scene is visited for its edit, so that its ids are found and its systems hear of it.
    for (uint32_t i = 0; ok && i < reload.old->kept.count; i++) {
        TdAssetId kept = reload.old->kept.items[i];
        ok = !has_edits(&reload, kept) ||
             (td_scene_swap(scene, kept, error) && edit_scene(&reload, kept, error) &&
              td_scene_swap(scene, playing, error));
    }
    td_map_free(&reload.edited, NULL);
    return ok;
}
