// The `assets` extension, and the files that a project's settings name.
#include "resources/assets/library.h"
#include "resources/export_settings.h"
#include "resources/image.h"
#include "resources/model.h"
#include "resources/project.h"

typedef struct AssetsExtension {
    double budget_mb;
    TdData manifest;
    TdData aliases;

    TdAssets *library;
} AssetsExtension;

static const TdField assets_fields[] = {
    TD_FIELD(AssetsExtension, budget_mb, TD_DOUBLE, .initial.number = 1024, .minimum = 0,
             .maximum = 1 << 20,
             .doc = "Beyond this many MiB, assets that nothing holds are unloaded, oldest first."),
    TD_FIELD(AssetsExtension, manifest, TD_DATA,
             .doc = "Content names and their files, loaded in the background from the start and "
                    "kept; or just a list of files. A name serves wherever a path does."),
    TD_FIELD(AssetsExtension, aliases, TD_DATA,
             .doc = "Old paths and the files that they now mean, so that saves outlive a rename."),
};

static bool add_names(TdAssets *assets, const TdValue *names, bool is_manifest, TdError *error) {
    if (!names || names->kind == TD_VALUE_NULL)
        return true;
    if (!td_value_is_object(names) && !(is_manifest && names->kind == TD_VALUE_LIST))
        return td_fail_expected(error, names, "an object of names and paths");
    for (uint32_t i = 0; i < names->count; i++) {
        const TdValue *path = &names->items[i];
        if (path->kind != TD_VALUE_STRING)
            return td_fail_expected(error, path, "a path");
        const char *name = names->kind == TD_VALUE_OBJECT ? path->key : path->text;
        if (!td_assets_add_alias(assets, name, path->text, is_manifest, error)) {
            td_error_locate(error, path->file, path->line);
            return false;
        }
    }
    return true;
}

static bool fill_library(TdAssets *assets, const TdExtensionOpen *open, TdError *error) {
    const TdRegistry *registry = td_resource_registry(open->resource);
    const TdAssetTypeDecl *type;
    for (size_t i = 0; (type = td_registry_at(registry, TD_KIND_ASSET_TYPE, i)); i++) {
        if (!td_assets_add_type(assets, type, error))
            return false;
    }
    for (size_t i = 0; i < open->file_count; i++) {
        const TdFileChange *file = &open->files[i];
        if (!td_assets_add_change(assets, file->path, file->bytes, file->size, error))
            return false;
    }
    return add_names(assets, td_value_find(open->source, "aliases"), false, error) &&
           add_names(assets, td_value_find(open->source, "manifest"), true, error);
}

static bool open_assets(void *extension, const TdExtensionOpen *open, TdError *error) {
    AssetsExtension *self = extension;
    TdAssets *base = open->base ? ((const AssetsExtension *)open->base)->library : NULL;
    TdAssetsDef def = {.folder = td_resource_folder(open->resource),
                       .names = td_resource_names(open->resource),
                       .jobs = td_resource_jobs(open->resource),
                       .log = td_resource_log(open->resource),
                       .registry = td_resource_registry(open->resource),
                       .budget = (size_t)(self->budget_mb * (1 << 20))};
    self->library = td_assets_create(&def, base, error);
    return self->library && fill_library(self->library, open, error) &&
           (!base || td_assets_inherit(self->library, base, error));
}

static void close_assets(void *extension) {
    td_assets_destroy(((AssetsExtension *)extension)->library);
}

static const TdExtensionDecl assets_extension = {
    .settings = {"assets", offsetof(AssetsExtension, library), TD_LIST(assets_fields)},
    .doc = "The asset library: its memory budget, what it preloads, and other names for files.",
    .size = sizeof(AssetsExtension),
    .follows_files = true,
    .open = open_assets,
    .close = close_assets,
};

bool td_resources_register(TdRegistry *registry, TdError *error) {
    return td_registry_add_extension(registry, &assets_extension, error) &&
           td_registry_add_extension(registry, &td_export_extension, error) &&
           td_registry_add(registry, TD_KIND_ASSET_TYPE, TD_ASSET_IMAGE, &td_image_asset_type,
                           error) &&
           td_registry_add(registry, TD_KIND_ASSET_TYPE, TD_ASSET_MODEL, &td_model_asset_type,
                           error);
}

TdAssets *td_resource_assets(const TdGameResource *resource) {
    const AssetsExtension *extension = td_resource_extension(resource, "assets");
    return extension ? extension->library : NULL;
}

static bool visit_paths(const TdValue *value, const char *type, const char *setting,
                        TdFileVisit *visit, void *user, TdError *error) {
    if (value && value->kind == TD_VALUE_STRING)
        return !value->count || visit(user, value, type, setting, error);
    for (uint32_t i = 0; value && value->kind >= TD_VALUE_LIST && i < value->count; i++)
        if (!visit_paths(&value->items[i], type, setting, visit, user, error))
            return false;
    return true;
}

bool td_project_visit_files(const TdGameResource *resource, TdFileVisit *visit, void *user,
                            TdError *error) {
    const TdValue *extensions = td_value_find(td_resource_project(resource), "extensions");
    const TdRegistry *registry = td_resource_registry(resource);
    const TdExtensionDecl *extension;
    for (size_t i = 0; (extension = td_registry_at(registry, TD_KIND_EXTENSION, i)); i++) {
        const TdValue *settings = td_value_find(extensions, extension->settings.name);
        for (size_t k = 0; k < extension->settings.fields.count; k++) {
            const TdField *field = &extension->settings.fields.items[k];
            if ((field->kind == TD_ASSET || field->element == TD_ASSET || field->asset_type) &&
                !visit_paths(td_value_find(settings, field->name), field->asset_type, field->name,
                             visit, user, error))
                return false;
        }
    }
    return visit_paths(td_value_find(td_value_find(extensions, "assets"), "manifest"), NULL,
                       "manifest", visit, user, error);
}

static bool check_file(void *assets, const TdValue *path, const char *type, const char *setting,
                       TdError *error) {
    if (td_assets_has_fallback(assets, path->text, type) ||
        td_assets_check_path(assets, path->text, type, error))
        return true;
    td_error_locate(error, path->file, path->line);
    return td_fail_within(error, "%s", setting);
}

bool td_project_check_files(const TdGameResource *resource, TdError *error) {
    return td_project_visit_files(resource, check_file, td_resource_assets(resource), error);
}
