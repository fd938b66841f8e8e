// The scene system's declaration.
#include "resources/project.h"
#include "runtime/base/project_path.h"
#include "systems/scene/scene_private.h"
#include "systems/scene/template.h"

static const TdField transform_fields[] = {
    TD_FIELD(TdTransform, position, TD_VEC3, .doc = "Where it is, relative to its parent."),
    TD_FIELD(TdTransform, rotation, TD_QUAT, .doc = "A quaternion: x, y, z, w."),
    TD_FIELD(TdTransform, scale, TD_VEC3, .initial.vector = {1, 1, 1},
             .doc = "Its size along each of its own axes. A negative one mirrors."),
};

static const TdField identity_fields[] = {
    TD_FIELD(TdIdentity, name, TD_NAME, .flags = TD_FIELD_LABEL),
    TD_FIELD(TdIdentity, scope, TD_ENTITY),
};

static const TdField links_fields[] = {
    TD_FIELD(TdLinks, parent, TD_ENTITY),     TD_FIELD(TdLinks, first_child, TD_ENTITY),
    TD_FIELD(TdLinks, last_child, TD_ENTITY), TD_FIELD(TdLinks, previous, TD_ENTITY),
    TD_FIELD(TdLinks, next, TD_ENTITY),
};

static const TdField copy_fields[] = {
    TD_FIELD(TdCopy, file, TD_ASSET, .asset_type = TD_ASSET_SCENE),
    TD_FIELD(TdCopy, inner_name, TD_NAME),
};

static const TdField dormant_fields[] = {
    TD_FIELD(TdDormant, scene, TD_ASSET, .asset_type = TD_ASSET_SCENE),
};

static const TdField persistent_fields[] = {
    TD_FIELD(TdPersistent, enabled, TD_BOOL, .initial.number = true,
             .doc = "False lets the next change of scene remove it after all."),
};

enum {
    TRANSFORM,
    IDENTITY,
    LINKS,
    COPY,
    PERSISTENT,
    DORMANT
};

static bool transform_changed(TdGameContext *context, TdEntity entity, void *row,
                              const TdField *field, TdError *error) {
    (void)row;
    (void)field;
    (void)error;
    td_scene_note_move(context->system, entity);
    return true;
}

static const TdComponentDecl components[] = {
    [TRANSFORM] = {TD_TYPE("transform", TdTransform, transform_fields),
                   .doc = "An entity's place. Every entity has one.", .on_every_entity = true,
                   .changed = transform_changed},
    [IDENTITY] = {TD_TYPE("identity", TdIdentity, identity_fields), .on_every_entity = true,
                  .internal = true, .removing = td_scene_identity_removing},
    [LINKS] = {TD_TYPE("hierarchy", TdLinks, links_fields), .internal = true,
               .stays_when_dormant = true, .removing = td_scene_links_removing},
    [COPY] = {TD_TYPE("prefab_copy", TdCopy, copy_fields), .repeatable = true,
              .stays_when_dormant = true, .internal = true},
    [PERSISTENT] = {TD_TYPE("persistent", TdPersistent, persistent_fields),
                    .doc = "Keeps the entity and its children through a change of scene."},
    [DORMANT] = {TD_TYPE("dormant", TdDormant, dormant_fields), .internal = true,
                 .stays_when_dormant = true},
};

static const TdField state_fields[] = {
    TD_FIELD(TdScene, file, TD_ASSET, .asset_type = TD_ASSET_SCENE),
    TD_FIELD(TdScene, next_file, TD_ASSET, .asset_type = TD_ASSET_SCENE),
    TD_FIELD(TdScene, kept, TD_ARRAY, .element = TD_ASSET, .asset_type = TD_ASSET_SCENE),
    TD_FIELD(TdScene, keeps, TD_BOOL),
};

static const TdField reference_fields[] = {
    TD_FIELD(TdSceneReference, scene, TD_ASSET, .asset_type = TD_ASSET_SCENE,
             .doc = "The entity's scene; without one, the running scene."),
    TD_FIELD(TdSceneReference, entity, TD_NAME, .doc = "The entity's id there."),
};

const TdType td_scene_reference_type =
    TD_TYPE("scene_reference", TdSceneReference, reference_fields);

static const TdField changed_fields[] = {
    TD_FIELD(TdSceneChanged, file, TD_ASSET, .asset_type = TD_ASSET_SCENE, .doc = "The new scene."),
};

static const TdEventDecl events[] = {
    {TD_TYPE("scene_changed", TdSceneChanged, changed_fields),
     .doc = "Another scene's entities have replaced the last one's."},
};

const TdEventDecl *td_scene_changed_event(void) {
    return &events[0];
}

static bool check_asset(void *assets, const TdField *field, const TdValue *path, TdError *error) {
    return td_assets_has_fallback(assets, path->text, field->asset_type) ||
           td_assets_check_path(assets, path->text, field->asset_type, error);
}

static bool init(TdGameContext *context, TdError *error) {
    (void)error;
    TdScene *scene = context->system;
    scene->context = context;
    scene->world = context->world;
    scene->transforms = td_world_column(context->world, &components[TRANSFORM]);
    scene->identities = td_world_column(context->world, &components[IDENTITY]);
    scene->links = td_world_column(context->world, &components[LINKS]);
    scene->copies = td_world_column(context->world, &components[COPY]);
    scene->persistents = td_world_column(context->world, &components[PERSISTENT]);
    context->world->dormant = td_world_column(context->world, &components[DORMANT]);
    context->world->assets = td_resource_assets(context->resource);
    context->world->check_asset = check_asset;
    return true;
}

static bool start(TdGameContext *context, TdError *error) {
    TdScene *scene = context->system;
    const TdValue *path = td_value_find(td_resource_project(context->resource), "start_scene");
    if (!path || !path->count)
        return true;
    if (td_project_path_name(context->names, path->text, &scene->file, error) &&
        td_scene_load(scene, scene->file, error))
        return true;
    td_error_locate(error, path->file, path->line);
    return false;
}

static bool update(TdGameContext *context, TdError *error) {
    TdScene *scene = context->system;
    TdSceneChanged changed = {scene->next_file};
    return !changed.file || (td_scene_replace(scene, error) &&
                             td_context_raise(context, &events[0], (TdEntity){0}, &changed, error));
}

static bool restore(TdGameContext *context, TdReader *reader, TdError *error) {
    (void)reader;
    TdScene *scene = context->system;
    scene->ids_built = false;
    scene->posed.count = 0;
    return td_scene_links_are_sound(scene) ||
           td_fail(error, "the stored state is damaged (the hierarchy)");
}

static const TdGameSystemDecl scene_system = {
    .name = "scene",
    .doc = "Entities: their places, ids, parents and prefabs, and the scene that they come from.",
    .version = 1,
    .phase = TD_PHASE_END,
    .size = sizeof(TdScene),
    .state = {"scene", offsetof(TdScene, context), TD_LIST(state_fields)},
    .components = TD_LIST(components),
    .functions = {td_scene_functions, TD_SCENE_FUNCTION_COUNT},
    .events = TD_LIST(events),
    .init = init,
    .start = start,
    .update = update,
    .restore = restore,
    .reloaded = td_scene_reloaded,
    .derive = td_scene_derive,
};

bool td_scene_register(TdRegistry *registry, TdError *error) {
    return td_registry_add(registry, TD_KIND_ASSET_TYPE, td_scene_asset_type.name,
                           &td_scene_asset_type, error) &&
           td_registry_add_system(registry, &scene_system, error);
}
