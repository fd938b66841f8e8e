#include "editor/cli/export/job.h"
#include "resources/assets/pack.h"
#include "runtime/game/save_file.h"

#include <stdlib.h>

bool td_export_step(TdExportJob *job, float done, const char *verb, const char *file,
                    TdError *error) {
    const TdExportDef *def = job->def;
    job->done = done > job->done ? done : job->done;
    if (job->arena.failed || job->checker.arena.failed)
        return td_fail_memory(error);
    return !def->progress || def->progress(def->user, job->done, verb, file) ||
           td_fail_at(error, def->folder, 0, "the export was cancelled, and nothing was written");
}

static int compare_strings(const void *a, const void *b) {
    return strcmp(((const TdValue *)a)->text, ((const TdValue *)b)->text);
}

void td_export_sort(TdValue *strings) {
    if (strings->count)
        qsort(strings->items, strings->count, sizeof *strings->items, compare_strings);
}

typedef struct Listing {
    TdExportJob *job;
    TdValue names;
} Listing;

static void add_name(void *user, const char *name) {
    Listing *listing = user;
    if (name[0] != '.')
        td_value_add(&listing->job->arena, &listing->names, NULL,
                     td_string(td_export_format(listing->job, "%s", name)));
}

TdValue td_export_list(TdExportJob *job, const char *folder) {
    Listing listing = {job, td_list()};
    (void)td_folder_list(folder, add_name, &listing, &(TdError){0});
    td_export_sort(&listing.names);
    return listing.names;
}

// The pack --------------------------------------------------------------------------------------

static bool is_cooked(const TdAssets *assets, const char *path) {
    const TdAssetTypeDecl *type = td_assets_type_of(assets, path);
    return type && type->cook;
}

static bool pack_file(TdExportJob *job, TdPackWriter *writer, const char *path, TdError *error) {
    TdAssets *assets = job->checker.assets;
    TdBuffer bytes = {0};
    bool ok =
        (is_cooked(assets, path) ? td_assets_cook : td_assets_read)(assets, path, &bytes, error) &&
        td_pack_add(writer, path, bytes.bytes, bytes.size, error);
    td_buffer_free(&bytes);
    if (!ok)
        td_error_locate(error, path, 0);
    return ok;
}

// Cooked files were checked with their sources at hand, which the pack does without.
static bool try_cooked(const TdExportJob *job, const char *pack, TdError *error) {
    TdResourceDef def = {.registry = job->checker.registry,
                         .project = td_resource_project(job->checker.resource),
                         .folder = pack,
                         .log = job->def->log};
    TdGameResource *game = td_resource_create(&def, error);
    bool ok = game != NULL;
    for (uint32_t i = 0; ok && i < job->files.count; i++) {
        const char *path = job->files.items[i].text;
        TdAssets *assets = td_resource_assets(game);
        if (!is_cooked(assets, path))
            continue;
        TdAsset *asset = td_assets_check_path(assets, path, NULL, error)
                             ? td_assets_acquire(assets, td_name(path), NULL, error)
                             : NULL;
        ok = asset || td_fail_within(error, "%s does not load from the pack", path);
        td_asset_release(asset);
    }
    td_resource_release(game);
    return ok;
}

static bool write_pack(TdExportJob *job, TdError *error) {
    char pack[TD_PATH_SIZE];
    if (!td_staging_add(&job->staging, TD_PACK_FILE, pack, error))
        return false;
    TdPackWriter writer;
    bool ok = td_pack_begin(&writer, NULL, pack, error);
    for (uint32_t i = 0; ok && i < job->files.count; i++) {
        const char *path = job->files.items[i].text;
        float done = TD_EXPORT_COPIED + (1 - TD_EXPORT_COPIED) * (float)i / (float)job->files.count;
        ok = td_export_step(job, done, "Packing", path, error) &&
             pack_file(job, &writer, path, error);
    }
    ok = td_pack_end(&writer, ok, error) && try_cooked(job, pack, error);
    job->result->packed = job->files.count;
    job->result->bytes = job->staging.bytes + td_file_info(pack).size;
    return ok;
}

// The whole -------------------------------------------------------------------------------------

static bool open_project(TdExportJob *job, TdError *error) {
    const TdExportDef *def = job->def;
    if (!td_checker_open(&job->checker, def->project, &def->log, error))
        return false;
    job->settings = td_resource_extension(job->checker.resource, td_export_extension.settings.name);
    if (!*td_save_game_id(job->checker.resource))
        td_log(&def->log, TD_LOG_WARNING,
               TD_PROJECT_FILE ": warning: the game has no \"name\", so its saves would share a "
                               "folder with those of every other such game");
    return td_file_info(td_resource_folder(job->checker.resource)).kind == TD_FILE_FOLDER ||
           td_fail_at(error, def->project, 0, "is a pack; export the project that it was made of");
}

static bool check_no_problem(const TdExportJob *job, TdError *error) {
    size_t count = job->checker.problems;
    return !count ||
           td_fail_at(error, job->def->project, 0, "has %zu problem%s, so nothing was exported",
                      count, count == 1 ? "" : "s");
}

bool td_export(const TdExportDef *def, TdExportResult *result, TdError *error) {
    TdExportJob job = {.def = def,
                       .result = result,
                       .files = td_list(),
                       .plugins = td_list(),
                       .libraries = td_object()};
    bool ok = td_export_find_runtime(&job, error) && td_staging_check(def->folder, error) &&
              open_project(&job, error) && td_export_choose_files(&job, error) &&
              check_no_problem(&job, error) && td_staging_open(&job.staging, def->folder, error) &&
              td_export_programs(&job, error) && td_export_notices(&job, error) &&
              write_pack(&job, error) && td_export_step(&job, 1, "Finishing", "", error) &&
              td_staging_commit(&job.staging, error);
    if (!ok)
        td_staging_blame_target(&job.staging, error);
    td_staging_close(&job.staging);
    td_checker_close(&job.checker);
    td_arena_free(&job.arena);
    return ok;
}
