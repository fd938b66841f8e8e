// The target for entries of a project's cache of cooked files: their header and their recipe, with
// a right checksum again.
#include "resources/assets/cooked.h"
#include "runtime/base/file.h"
#include "tests/fuzz/fuzz.h"

#include <inttypes.h>
#include <stdio.h>

#define FOLDER "cached"
#define DISH "soup.dish"

enum {
    CHECKSUM_AT = 8,
    CHECKED_FROM = 16
};

// It has an input of each kind: one that is read, one that is only found, and one that is missing.
static bool cook(TdAssetLoad *load, TdBuffer *out, TdError *error) {
    TdAssetId read, found, missing;
    return td_asset_load_relative(load, "salt", &read, error) &&
           td_asset_load_relative(load, "pot", &found, error) &&
           td_asset_load_relative(load, "pepper", &missing, error) &&
           td_asset_load_file(load, read, out, error) && td_asset_load_find(load, found, error) &&
           !td_asset_load_find(load, missing, error);
}

static bool refuse_to_cook(TdAssetLoad *load, TdBuffer *out, TdError *error) {
    (void)load, (void)out;
    return td_fail(error, "the entry was not used");
}

static bool load(TdAssetLoad *asset, TdError *error) {
    (void)error;
    asset->data = (void *)DISH;
    return true;
}

static void unload(void *data) {
    (void)data;
}

static bool serve(bool may_cook, TdError *error) {
    const TdAssetTypeDecl type = {
        "dish",       "A test.",        TD_NAMES(".dish"),
        .load = load, .unload = unload, .cook = may_cook ? cook : refuse_to_cook};
    TdProjectDef def = {FOLDER, td_registry_create(), .log = {td_log_discard}};
    test_require(td_resources_register(def.registry, error) &&
                     td_registry_add(def.registry, TD_KIND_ASSET_TYPE, type.name, &type, error),
                 error);
    TdGameResource *game = td_project_open(&def, error);
    test_require(game, error);
    TdBuffer cooked = {0};
    bool ok = td_assets_cook(td_resource_assets(game), DISH, &cooked, error);
    td_buffer_free(&cooked);
    td_resource_release(game);
    td_registry_release(def.registry);
    return ok;
}

// Writes the project if it is not there, and gives the place of its one entry.
static void prepare(char entry[TD_PATH_SIZE]) {
    TdError error;
    (void)snprintf(entry, TD_PATH_SIZE, FOLDER "/.tandem/cooked/%016" PRIx64, td_name(DISH));
    if (td_file_info(entry).kind != TD_FILE_MISSING)
        return;
    test_require(td_folder_make(FOLDER "/.tandem/cooked", &error), &error);
    for (const char *const *path =
             TD_NAMES(FOLDER "/" TD_PROJECT_FILE, FOLDER "/" DISH, FOLDER "/salt", FOLDER "/pot");
         *path; path++)
        fuzz_write_file(*path, (const uint8_t *)"{}", 2);
}

static void seed_cache(const TestSample *sample, const FuzzSeeds *seeds) {
    if (strcmp(sample->name, TEST_ZOO) != 0)
        return;
    char entry[TD_PATH_SIZE];
    TdBuffer file = {0};
    TdError error;
    prepare(entry);
    fuzz_write_file(entry, NULL, 0); // an earlier run may have left any
    test_require(serve(true, &error) && td_file_read(entry, SIZE_MAX, &file, &error), &error);
    fuzz_add_seed(seeds, &(FuzzInput){sample, .bytes = file.bytes, .size = file.size});
    td_buffer_free(&file);
}

static bool run_cache(const FuzzInput *input, TdError *error) {
    char entry[TD_PATH_SIZE];
    TdBuffer file = {0};
    prepare(entry);
    td_buffer_write(&file, input->bytes, input->size);
    if (file.size >= CHECKED_FROM) {
        const uint64_t checksum = td_hash(file.bytes + CHECKED_FROM, file.size - CHECKED_FROM);
        memcpy(file.bytes + CHECKSUM_AT, &checksum, sizeof checksum);
    }
    fuzz_write_file(entry, file.bytes, file.size);
    td_buffer_free(&file);
    return serve(false, error);
}

const FuzzTarget fuzz_cache = {"cache", "the header and recipe of a cooked file in the cache",
                               false, seed_cache, run_cache};
