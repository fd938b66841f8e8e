#include "runtime/game/resource.h"

#include "runtime/game/project_format.h"
#include "runtime/game/schedule.h"

#include <stdatomic.h>

enum {
    CACHED_BLOCK_BYTES = 256 << 20
};

// What all revisions of one game share.
typedef struct Family {
    atomic_int holders;
    TdRegistry *registry;
    const char *folder;
    TdNames *names;
    TdBlockCache *cache;
    TdJobs *jobs;
    TdLog log;
    TdArena arena;
} Family;

// One opened extension, shared by the revisions in which it is the same.
typedef struct Extension {
    atomic_int holders;
    const TdExtensionDecl *decl;
    TdArena arena;
    TdValue source;
    void *data;
    bool opened;
} Extension;

struct TdGameResource {
    atomic_int holders;
    Family *family;
    TdArena arena;
    TdValue project;
    TdSchedule schedule;
    TD_ARRAY_OF(Extension *) extensions;
};

static void family_release(Family *family) {
    if (!family || --family->holders)
        return;
    td_names_destroy(family->names);
    td_block_cache_destroy(family->cache);
    td_arena_free(&family->arena);
    td_registry_release(family->registry);
    TD_DELETE(NULL, family);
}

static void extension_release(Extension *extension) {
    if (--extension->holders)
        return;
    if (extension->opened && extension->decl->close)
        extension->decl->close(extension->data);
    if (extension->data)
        td_type_release(&extension->decl->settings, extension->data, NULL);
    td_arena_free(&extension->arena);
    TD_DELETE(NULL, extension);
}

static Extension *find_extension(const TdGameResource *resource, const char *name) {
    for (uint32_t i = 0; resource && i < resource->extensions.count; i++)
        if (!strcmp(resource->extensions.items[i]->decl->settings.name, name))
            return resource->extensions.items[i];
    return NULL;
}

static bool open_extension(Extension *extension, const TdExtensionOpen *open, TdError *error) {
    const TdExtensionDecl *decl = extension->decl;
    TdNames *names = open->resource->family->names;
    extension->data =
        td_arena_alloc(&extension->arena, decl->size ? decl->size : decl->settings.size);
    if (extension->arena.failed)
        return td_fail_memory(error);
    td_type_init(&decl->settings, extension->data);
    if (!td_type_add_names(&decl->settings, names, error) ||
        !td_type_from_value(&decl->settings, extension->data, open->source,
                            &(TdFromValue){.names = names}, error))
        return false;
    extension->opened = true;
    if (!decl->open || decl->open(extension->data, open, error))
        return true;
    td_error_locate(error, open->source->file, open->source->line);
    return false;
}

static bool add_extension(TdGameResource *resource, const TdExtensionDecl *decl,
                          const TdGameResource *base, const TdRevisionDef *def, TdError *error) {
    const TdValue *source =
        td_value_find(td_value_find(&resource->project, "extensions"), decl->settings.name);
    TdValue empty = td_object();
    source = source ? source : &empty;
    Extension *old = find_extension(base, decl->settings.name);
    bool same =
        old && td_value_equal(&old->source, source) && !(decl->follows_files && def->file_count);
    Extension *extension = same ? old : TD_NEW(NULL, Extension);
    if (!extension)
        return td_fail_memory(error);
    extension->holders++;
    if (!same)
        extension->decl = decl;
    if (!TD_APPEND(&resource->extensions, NULL, extension)) {
        extension_release(extension);
        return td_fail_memory(error);
    }
    if (same)
        return true;
    extension->source = td_value_copy(&extension->arena, source);
    TdExtensionOpen open = {resource, &extension->source, old ? old->data : NULL, def->files,
                            def->file_count};
    return open_extension(extension, &open, error);
}

// Values outlive the revision that first held them, so their file names move to the family.
static bool keep_file_names(TdValue *value, TdNames *names, TdError *error) {
    TdName name = 0;
    if (value->file && !td_names_add(names, value->file, &name, error))
        return false;
    value->file = name ? td_names_text(names, name) : NULL;
    for (uint32_t i = 0; value->kind >= TD_VALUE_LIST && i < value->count; i++)
        if (!keep_file_names(&value->items[i], names, error))
            return false;
    return true;
}

static bool build_project(TdGameResource *resource, const TdValue *project,
                          const TdRevisionDef *def, TdError *error) {
    TdArena *arena = &resource->arena;
    resource->project = project ? td_value_copy(arena, project) : td_object();
    if (def->start_scene) {
        TdValue scene = td_string(def->start_scene);
        td_value_set(arena, &resource->project, "start_scene", td_value_copy(arena, &scene));
    }
    if (arena->failed)
        return td_fail_memory(error);
    for (size_t i = 0; i < def->setting_count; i++)
        if (!td_project_override(&resource->project, def->settings[i], arena, error))
            return false;
    return keep_file_names(&resource->project, resource->family->names, error) &&
           td_project_check(&resource->project, resource->family->registry, error);
}

static TdGameResource *build(Family *family, const TdValue *project, const TdGameResource *base,
                             const TdRevisionDef *def, TdError *error) {
    TdGameResource *resource = TD_NEW(NULL, TdGameResource);
    if (!resource) {
        td_fail_memory(error);
        return NULL;
    }
    resource->holders = 1;
    resource->family = family;
    family->holders++;
    bool ok = build_project(resource, project, def, error) &&
              td_schedule_build(family->registry, td_value_find(&resource->project, "systems"),
                                family->names, &resource->arena, &resource->schedule, error);
    const TdExtensionDecl *decl;
    for (size_t i = 0; ok && (decl = td_registry_at(family->registry, TD_KIND_EXTENSION, i)); i++)
        ok = add_extension(resource, decl, base, def, error);
    if (ok)
        return resource;
    td_resource_release(resource);
    return NULL;
}

TdGameResource *td_resource_create(const TdResourceDef *def, TdError *error) {
    Family *family = TD_NEW(NULL, Family);
    if (family) {
        *family = (Family){.holders = 1,
                           .registry = td_registry_retain(def->registry),
                           .names = td_names_create(),
                           .cache = td_block_cache_create(CACHED_BLOCK_BYTES),
                           .jobs = def->jobs,
                           .log = def->log};
        if (def->folder)
            family->folder = td_arena_text(&family->arena, def->folder, strlen(def->folder));
    }
    TdGameResource *resource = NULL;
    if (family && family->names && family->cache && !family->arena.failed)
        resource = build(family, def->project, NULL, &(TdRevisionDef){0}, error);
    else
        td_fail_memory(error);
    family_release(family);
    return resource;
}

TdGameResource *td_resource_revise(const TdGameResource *base, const TdRevisionDef *def,
                                   TdError *error) {
    return build(base->family, &base->project, base, def, error);
}

TdGameResource *td_resource_retain(const TdGameResource *resource) {
    TdGameResource *held = (TdGameResource *)resource;
    held->holders++;
    return held;
}

void td_resource_release(TdGameResource *resource) {
    if (!resource || --resource->holders)
        return;
    for (uint32_t i = resource->extensions.count; i--;)
        extension_release(resource->extensions.items[i]);
    TD_FREE_ARRAY(&resource->extensions, NULL);
    td_arena_free(&resource->arena);
    family_release(resource->family);
    TD_DELETE(NULL, resource);
}

const void *td_resource_extension(const TdGameResource *resource, const char *name) {
    const Extension *extension = find_extension(resource, name);
    return extension ? extension->data : NULL;
}

const TdValue *td_resource_project(const TdGameResource *resource) {
    return &resource->project;
}

static const char *project_text(const TdGameResource *resource, const char *key) {
    const TdValue *value = td_value_find(&resource->project, key);
    return value ? value->text : "";
}

const char *td_resource_name(const TdGameResource *resource) {
    return project_text(resource, "name");
}

const char *td_resource_start_scene(const TdGameResource *resource) {
    return project_text(resource, "start_scene");
}

const TdSchedule *td_resource_schedule(const TdGameResource *resource) {
    return &resource->schedule;
}

const TdGameSystemDecl *td_resource_system(const TdGameResource *resource, size_t index) {
    return index < resource->schedule.count ? resource->schedule.systems[index].decl : NULL;
}

const TdRegistry *td_resource_registry(const TdGameResource *resource) {
    return resource->family->registry;
}

const char *td_resource_folder(const TdGameResource *resource) {
    return resource->family->folder;
}

TdNames *td_resource_names(const TdGameResource *resource) {
    return resource->family->names;
}

TdJobs *td_resource_jobs(const TdGameResource *resource) {
    return resource->family->jobs;
}

const TdLog *td_resource_log(const TdGameResource *resource) {
    return &resource->family->log;
}

TdBlockCache *td_resource_block_cache(const TdGameResource *resource) {
    return resource->family->cache;
}
