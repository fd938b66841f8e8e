#include "tests/stress/samples.h"

#include "resources/assets/files.h"
#include "resources/plugin_files.h"
#include "runtime/base/json.h"
#include "runtime/base/text.h"
#include "systems/builtin.h"

#include <stdlib.h>

#define PROJECTS TEST_SOURCE_DIR "/projects"

void test_require(bool ok, const TdError *error) {
    if (ok)
        return;
    td_log_error(NULL, TD_LOG_ERROR, error);
    abort();
}

typedef struct Listing {
    TdArena *arena;
    TdValue names;
} Listing;

static void add_project(void *user, const char *name) {
    Listing *listing = user;
    const char *file = td_arena_format(listing->arena, PROJECTS "/%s/" TD_PROJECT_FILE, name);
    if (td_file_info(file).kind == TD_FILE_REGULAR)
        td_value_add(listing->arena, &listing->names, NULL,
                     td_string(td_arena_text(listing->arena, name, strlen(name))));
}

static int by_text(const void *a, const void *b) {
    return strcmp(((const TdValue *)a)->text, ((const TdValue *)b)->text);
}

TdValue test_sample_names(TdArena *arena) {
    Listing listing = {arena, td_list()};
    TdError error;
    td_value_add(arena, &listing.names, NULL, td_string(TEST_ZOO));
    test_require(td_folder_list(PROJECTS, add_project, &listing, &error), &error);
    qsort(listing.names.items + 1, listing.names.count - 1, sizeof(TdValue), by_text);
    return listing.names;
}

static bool has_path(const TestSample *sample, const char *path) {
    for (uint32_t i = 0; i < sample->paths.count; i++)
        if (!strcmp(sample->paths.items[i].text, path))
            return true;
    return false;
}

typedef TD_ARRAY_OF(TdFileChange) Files;

// Where two samples have a file of one name, the first keeps it. Cooking goes through the lender,
// whose cache has the result.
static void borrow_files(TestSample *zoo, const char *name, TdArena *scratch, Files *files) {
    TestSample lender;
    TdError error;
    test_require(test_sample_open(name, NULL, &lender) || td_fail(&error, "%s is gone", name),
                 &error);
    TdAssets *assets = td_resource_assets(lender.resource);
    for (uint32_t i = 0; i < lender.paths.count; i++) {
        TdValue path = td_value_copy(&zoo->arena, &lender.paths.items[i]);
        if (has_path(zoo, path.text))
            continue;
        const TdAssetTypeDecl *type = td_assets_type_of(assets, path.text);
        TdBuffer file = {0};
        test_require((type && type->cook ? td_assets_cook : td_assets_read)(assets, path.text,
                                                                            &file, &error),
                     &error);
        const char *bytes = td_arena_text(scratch, td_buffer_text(&file), file.size);
        test_require(TD_APPEND(files, NULL, (TdFileChange){path.text, bytes, file.size}) ||
                         td_fail_memory(&error),
                     &error);
        td_value_add(&zoo->arena, &zoo->paths, NULL, path);
        td_buffer_free(&file);
    }
    test_sample_close(&lender);
}

static void revise(TestSample *sample, const TdRevisionDef *def) {
    TdError error;
    TdGameResource *revision = td_resource_revise(sample->resource, def, &error);
    test_require(revision, &error);
    td_resource_release(sample->resource);
    sample->resource = revision;
}

static void stock_zoo(TestSample *zoo) {
    TdArena scratch = {0};
    Files files = {0};
    TdValue names = test_sample_names(&scratch);
    for (uint32_t i = 1; i < names.count; i++)
        borrow_files(zoo, names.items[i].text, &scratch, &files);
    revise(zoo, &(TdRevisionDef){.files = files.items, .file_count = files.count});
    TD_FREE_ARRAY(&files, NULL);
    td_arena_free(&scratch);
}

static void load_game_plugins(TdRegistry *registry, TdArena *arena) {
    TdValue list = td_list();
    TdError error;
    for (const char *const *name = TD_NAMES(TEST_GAME_PLUGINS); *name; name++)
        td_value_add(arena, &list, NULL, td_string(*name));
    test_require(td_plugins_load(registry, &list, NULL, false, &error), &error);
}

bool test_sample_open(const char *name, TdJobs *jobs, TestSample *sample) {
    bool is_zoo = !strcmp(name, TEST_ZOO);
    TdError error;
    *sample = (TestSample){0};
    sample->name = td_arena_text(&sample->arena, name, strlen(name));
    const char *folder = is_zoo ? TEST_SOURCE_DIR "/tests/stress/zoo"
                                : td_arena_format(&sample->arena, PROJECTS "/%s", name);
    if (td_file_info(folder).kind != TD_FILE_FOLDER) {
        test_sample_close(sample);
        return false;
    }
    TdRegistry *registry = td_builtin_registry_create(&error);
    test_require(registry, &error);
    if (is_zoo)
        load_game_plugins(registry, &sample->arena);
    TdProjectDef def = {
        .path = folder, .registry = registry, .jobs = jobs, .log = {td_log_discard}};
    sample->resource = td_project_open(&def, &error);
    td_registry_release(registry);
    test_require(sample->resource && td_assets_list(td_resource_assets(sample->resource),
                                                    &sample->arena, &sample->paths, &error),
                 &error);
    revise(sample, &(TdRevisionDef){NULL, TD_NAMES("script.budget_ms=0"), 1});
    if (is_zoo)
        stock_zoo(sample);
    return true;
}

void test_sample_close(TestSample *sample) {
    td_resource_release(sample->resource);
    td_arena_free(&sample->arena);
    *sample = (TestSample){0};
}

void test_sample_read(const TestSample *sample, const char *path, TdBuffer *out) {
    TdError error;
    test_require(td_assets_read(td_resource_assets(sample->resource), path, out, &error), &error);
}

bool test_sample_owns(const TestSample *sample, const char *path) {
    char file[TD_PATH_SIZE];
    return td_path_join(td_resource_folder(sample->resource), path, file) &&
           td_file_info(file).kind != TD_FILE_MISSING;
}

bool test_ends_in(const char *path, const char *const *endings) {
    while (*endings && !td_text_ends_with(path, *endings))
        endings++;
    return *endings != NULL;
}
