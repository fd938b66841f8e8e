#include "resources/reload.h"

#include "resources/assets/slots.h"
#include "resources/file_watch.h"
#include "resources/plugin_files.h"
#include "runtime/base/json.h"
#include "runtime/base/text.h"

#define POLL_SECONDS 0.1

struct TdReloader {
    TdReloaderDef def;
    TdGameResource *current, *prepared;
    char root[TD_PATH_SIZE];
    TdFileWatch watch;
    double next_poll;
    TD_ARRAY_OF(TdFileChange) changes;
};

// What is watched -----------------------------------------------------------------------------

// A file that cannot be added for lack of memory is offered again at the next poll.
static void watch_file(void *user, const char *path, const TdFileInfo *seen) {
    TdReloader *reloader = user;
    char full[TD_PATH_SIZE];
    if (td_path_join(reloader->root, path, full))
        (void)td_file_watch_add(&reloader->watch, full, seen);
}

static void watch_plugin_place(void *user, const char *path) {
    (void)td_file_watch_add(&((TdReloader *)user)->watch, path, NULL);
}

static void watch_assets(TdReloader *reloader, const TdGameResource *resource) {
    td_assets_visit_seen(td_resource_assets(resource), watch_file, reloader);
}

// Reads the list from disk, since a project that failed to open may name a plugin yet to be built.
static void watch_project(TdReloader *reloader) {
    const TdRegistry *registry = td_resource_registry(reloader->current);
    const TdPluginFile *plugin;
    for (size_t i = 0; (plugin = td_registry_at(registry, TD_KIND_PLUGIN_FILE, i)); i++)
        (void)td_file_watch_add(&reloader->watch, plugin->path, &plugin->seen);
    watch_file(reloader, TD_PROJECT_FILE, NULL);

    char path[TD_PATH_SIZE];
    TdArena arena = {0};
    TdValue project;
    TdError ignored;
    if (td_path_join(reloader->root, TD_PROJECT_FILE, path) &&
        td_json_read_file(path, &arena, &project, &ignored))
        td_plugins_visit_places(td_value_find(&project, "plugins"), reloader->root,
                                watch_plugin_place, reloader);
    td_arena_free(&arena);
}

TdReloader *td_reloader_create(const TdReloaderDef *def, TdError *error) {
    const TdAssets *assets = td_resource_assets(def->resource);
    bool ok = (assets && assets->root[0] && !assets->pack) ||
              td_fail(error, "the game has no folder to watch");
    TdReloader *reloader = ok ? TD_NEW(NULL, TdReloader) : NULL;
    if (!reloader) {
        (void)(ok && td_fail_memory(error));
        return NULL;
    }
    reloader->def = *def;
    reloader->current = td_resource_retain(def->resource);
    memcpy(reloader->root, assets->root, sizeof reloader->root);
    watch_project(reloader);
    return reloader;
}

void td_reloader_destroy(TdReloader *reloader) {
    if (!reloader)
        return;
    td_resource_release(reloader->prepared);
    td_resource_release(reloader->current);
    td_file_watch_free(&reloader->watch);
    TD_FREE_ARRAY(&reloader->changes, NULL);
    TD_DELETE(NULL, reloader);
}

const TdGameResource *td_reloader_resource(const TdReloader *reloader) {
    return reloader->current;
}

// A file that is gone is no change yet: an editor may be about to put it back, and until then the
// game keeps the version that it has. Nor is one that is being written again.
static bool is_due(const TdWatchedFile *file) {
    return file->changed && !file->stirring && file->seen.kind != TD_FILE_MISSING;
}

bool td_reloader_poll(TdReloader *reloader, double now) {
    if (now < reloader->next_poll)
        return false;
    reloader->next_poll = now + POLL_SECONDS;
    watch_assets(reloader, reloader->current);
    if (!td_file_watch_poll(&reloader->watch))
        return false;
    for (uint32_t i = 0; i < reloader->watch.files.count; i++) {
        if (is_due(&reloader->watch.files.items[i]))
            return true;
    }
    return false;
}

// The next revision ---------------------------------------------------------------------------

static bool gather_changes(TdReloader *reloader, bool *reopen, TdError *error) {
    size_t root_length = strlen(reloader->root);
    reloader->changes.count = 0;
    for (uint32_t i = 0; i < reloader->watch.files.count; i++) {
        const TdWatchedFile *file = &reloader->watch.files.items[i];
        if (!is_due(file))
            continue;
        bool is_plugin = td_text_ends_with(file->path, TD_LIBRARY_SUFFIX);
        bool is_inside =
            !strncmp(file->path, reloader->root, root_length) && file->path[root_length] == '/';
        TdFileChange change = {.path = is_inside ? file->path + root_length + 1 : file->path};
        *reopen |= is_plugin || !strcmp(change.path, TD_PROJECT_FILE);
        if (!TD_APPEND(&reloader->changes, NULL, change))
            return td_fail_memory(error);
    }
    return true;
}

static TdGameResource *open_again(const TdReloader *reloader, TdError *error) {
    TdRegistry *registry = reloader->def.create_registry(reloader->def.user, error);
    if (!registry)
        return NULL;
    TdGameResource *project =
        td_project_open(&(TdProjectDef){.path = reloader->root,
                                        .registry = registry,
                                        .jobs = td_resource_jobs(reloader->current),
                                        .log = *td_resource_log(reloader->current),
                                        .reloadable = true},
                        error);
    td_registry_release(registry); // the project has a count of its own
    TdGameResource *next =
        project ? td_resource_revise(project, &reloader->def.overrides, error) : NULL;
    td_resource_release(project);
    return next;
}

// Loads the changed files, and whatever else the game had loaded that the new revision cannot
// share, so that no error waits for the moment when it is next used.
static bool load_changes(const TdReloader *reloader, TdError *error) {
    TdAssets *next = td_resource_assets(reloader->prepared);
    TdArena arena = {0};
    TdValue paths = td_assets_loaded_paths(td_resource_assets(reloader->current), &arena);
    for (uint32_t i = 0; i < reloader->changes.count; i++)
        td_value_add(&arena, &paths, NULL, td_string(reloader->changes.items[i].path));
    bool ok = !arena.failed || td_fail_memory(error);
    for (uint32_t i = 0; ok && i < paths.count; i++) {
        const char *path = paths.items[i].text;
        TdError ignored;
        if (!td_assets_type_of(next, path) || !td_assets_check_path(next, path, NULL, &ignored) ||
            td_assets_shares(next, td_name(path)))
            continue;
        TdAsset *asset = td_assets_acquire(next, td_name(path), NULL, error);
        ok = asset != NULL;
        td_asset_release(asset);
    }
    td_arena_free(&arena);
    return ok;
}

const TdGameResource *td_reloader_prepare(TdReloader *reloader, TdError *error) {
    bool reopen = false;
    if (!gather_changes(reloader, &reopen, error))
        return NULL;
    td_resource_release(reloader->prepared);
    TdRevisionDef def = {.files = reloader->changes.items, .file_count = reloader->changes.count};
    reloader->prepared =
        reopen ? open_again(reloader, error) : td_resource_revise(reloader->current, &def, error);
    if (reopen)
        watch_project(reloader);
    return reloader->prepared && load_changes(reloader, error) ? reloader->prepared : NULL;
}

const TdFileChange *td_reloader_changes(const TdReloader *reloader, size_t *count) {
    *count = reloader->changes.count;
    return reloader->changes.items;
}

void td_reloader_finish(TdReloader *reloader, bool taken) {
    TdGameResource *dropped = reloader->prepared;
    if (!dropped)
        return;
    // What failed may be a file that only the new revision has asked for.
    watch_assets(reloader, reloader->prepared);
    if (taken) {
        dropped = reloader->current;
        reloader->current = reloader->prepared;
        for (uint32_t i = 0; i < reloader->watch.files.count; i++)
            reloader->watch.files.items[i].changed = false;
    }
    reloader->prepared = NULL;
    td_resource_release(dropped);
}
