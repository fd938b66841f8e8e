#include "editor/scene/thumbnails.h"

#include "editor/scene/scenes.h"
#include "runtime/base/thread.h"
#include "systems/scene/template.h"

#define FRAME_BUDGET 0.012

// An instance with the file in it, or NULL if nothing shows such a file.
static TdGameInstance *stage_file(TdEditor *editor, const char *path, const char *type) {
    const TdGameResource *resource = td_workspace_resource(editor->workspace);
    TdError ignored;
    if (!strcmp(type, TD_ASSET_SCENE))
        return td_stage_instance_create(resource, path, &ignored);
    const TdRegistry *registry = td_resource_registry(resource);
    const TdField *field;
    const TdComponentDecl *decl = td_scene_component_for(registry, type, &field);
    if (!decl || !td_registry_find(registry, TD_KIND_BOUNDS, decl->type.name, NULL) ||
        !strcmp(type, "font"))
        return NULL;
    TdValue file = td_string(path);
    TdValue components =
        td_value_with(&editor->frame, NULL, TD_NAMES(decl->type.name, field->name), &file);
    TdGameInstance *instance =
        td_instance_create(resource, &(TdInstanceDef){.detached = true}, &ignored);
    const TdGameContext *scene = instance ? td_instance_context(instance, "scene") : NULL;
    if (scene &&
        td_scene_spawn(scene->system, &(TdSpawnDef){.components = &components}, &(TdEntity){0},
                       &ignored) &&
        td_instance_settle(instance, &ignored))
        return instance;
    td_instance_destroy(instance);
    return NULL;
}

static const TdGpuTexture *draw(TdEditor *editor, const char *path, const char *type, TdVec2 size) {
    TdGameInstance *instance = stage_file(editor, path, type);
    if (!instance)
        return NULL;
    TdViewport viewport = {.is_free = true, .box = {0, 0, size.x, size.y}};
    // Some assets, such as a navigation mesh, are nothing but helper lines.
    viewport.debug = strcmp(type, TD_ASSET_SCENE) != 0;
    td_viewport_frame(&viewport, instance, NULL, 0);
    bool drawn = td_viewport_render(editor, &viewport, instance, &(TdError){0});
    const TdGpuTexture *target = drawn ? viewport.view.target : NULL;
    viewport.view.target = drawn ? NULL : viewport.view.target;
    td_viewport_free(editor, &viewport);
    td_instance_destroy(instance);
    return target;
}

const TdGpuTexture *td_thumbnail(TdEditor *editor, TdThumbnails *thumbnails, const char *path,
                                 TdVec2 size) {
    TdWorkspace *workspace = editor->workspace;
    const TdAssetTypeDecl *type = td_assets_type_of(td_resource_assets(workspace->resource), path);
    if (!type || !strcmp(type->name, "script") || !strcmp(type->name, "sound"))
        return NULL;
    TdName name = td_name(path);
    struct TdThumbnail *slot = thumbnails->all;
    for (struct TdThumbnail *each = slot;
         each < thumbnails->all + TD_MOST_THUMBNAILS && slot->path != name; each++)
        slot = each->path == name || each->used < slot->used ? each : slot;
    if (slot->path != name) {
        td_editor_retire_target(editor, slot->target);
        *slot = (struct TdThumbnail){name};
    }
    slot->used = editor->now;
    // A file may show others, so all are drawn again after any change on disk, and a scene after a
    // save.
    const TdDocument *document = td_workspace_find(workspace, path);
    if (document && !td_document_dirty(document))
        slot->version = document->version;
    uint64_t stamp = workspace->disk_serial + slot->version + (uint64_t)size.x;
    if (slot->stamp == stamp)
        return slot->target;
    if (thumbnails->frame != editor->now) {
        thumbnails->frame = editor->now;
        thumbnails->deadline = td_clock() + FRAME_BUDGET;
    } else if (td_clock() > thumbnails->deadline) {
        td_editor_redraw(editor, 0);
        return slot->target;
    }
    td_editor_retire_target(editor, slot->target);
    slot->target = draw(editor, path, type->name, size);
    slot->stamp = stamp;
    return slot->target;
}

void td_thumbnails_free(TdEditor *editor, TdThumbnails *thumbnails) {
    for (size_t i = 0; i < TD_MOST_THUMBNAILS; i++)
        td_editor_retire_target(editor, thumbnails->all[i].target);
}
