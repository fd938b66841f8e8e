// Cooking: when the cache is used, what spoils it, and that nothing in it is trusted.
#include "resources/assets/clock.h"
#include "resources/assets/cooked.h"
#include "resources/model_import.h"
#include "resources/reload.h"
#include "runtime/base/thread.h"
#include "tests/integration/import/models.h"

#include <inttypes.h>
#include <stdlib.h>

// A type that counts how often it cooks. A file names another, and cooks to that one's text.

static int cooks;
static double cooking_seconds, loading_seconds;

static bool cook_note(TdAssetLoad *load, TdBuffer *out, TdError *error) {
    TdAssetId id, mark;
    TdError absence;
    cooks++;
    td_sleep(cooking_seconds);
    if (!td_asset_load_relative(load, (const char *)load->bytes, &id, error) ||
        !td_asset_load_relative(load, "mark", &mark, error))
        return false;
    td_buffer_format(out, "%s", td_asset_load_find(load, mark, &absence) ? "*" : "");
    return td_asset_load_file(load, id, out, error);
}

static bool load_note(TdAssetLoad *load, TdError *error) {
    td_sleep(loading_seconds);
    if (!strcmp((const char *)load->bytes, "nonsense"))
        return td_fail(error, "it is nonsense");
    load->data = memcpy(malloc(load->size + 1), load->bytes, load->size + 1);
    return true;
}

static TdAssetTypeDecl note_type = {.name = "note",
                                    .extensions = TD_NAMES(".note"),
                                    .is_text = true,
                                    .load = load_note,
                                    .unload = free,
                                    .cook = cook_note};

// Starts the game anew and gives "TEXT cooked", "TEXT cached" or the error.
static const char *start_and_export(const char *folder, TdBuffer *exported) {
    TdError error;
    TdRegistry *registry = td_builtin_registry_create(&error);
    assert_ok(td_registry_add(registry, TD_KIND_ASSET_TYPE, "note", &note_type, &error));
    TdGameResource *game = td_project_open(&(TdProjectDef){folder, registry}, &error);
    TdAssetId id;
    assert_ok(game && td_names_add(td_resource_names(game), "a.note", &id, &error));
    cooks = 0;
    double truly_began = td_clock();
    uint64_t began = td_assets_clock(td_resource_assets(game));
    if (exported)
        assert_ok(td_assets_cook(td_resource_assets(game), "a.note", exported, &error));
    TdAsset *asset = td_assets_acquire(td_resource_assets(game), id, NULL, &error);
    double counted = (double)(td_assets_clock(td_resource_assets(game)) - began) * 1e-6;
    double waited = cooks * cooking_seconds + loading_seconds;
    ck_assert_double_le(counted, td_clock() - truly_began - waited + 0.01);
    const char *result =
        asset
            ? test_format("%s %s", (const char *)td_asset_data(asset), cooks ? "cooked" : "cached")
            : test_format("%s", td_error_text(&error, (char[TD_ERROR_TEXT_SIZE]){0}));
    td_asset_release(asset);
    td_resource_release(game);
    td_registry_release(registry);
    return result;
}

static void assert_start(const char *folder, const char *expected) {
    const char *result = start_and_export(folder, NULL);
    ck_assert_str_eq(result, expected);
}

static void write_notes(const char *folder) {
    test_write(test_format("%s/project.json", folder), "{}");
    test_write(test_format("%s/a.note", folder), "text");
    test_write(test_format("%s/text", folder), "one");
}

static const char *entry_of(const char *folder, const char *path) {
    return test_format("%s/.tandem/cooked/%016" PRIx64, folder, td_name(path));
}

START_TEST(the_cache_serves_until_an_input_or_the_cooker_changes) {
    write_notes(".");
    assert_start(".", "one cooked");
    assert_start(".", "one cached");
    test_write("text", "one");
    assert_start(".", "one cached");
    test_write("text", "two");
    assert_start(".", "two cooked");
    test_write("mark", "");
    assert_start(".", "*two cooked");
    test_write("mark", "only that it is there matters");
    assert_start(".", "*two cached");
    test_write("other", "three");
    test_write("a.note", "other");
    assert_start(".", "*three cooked");
    ck_assert(!remove("text"));
    assert_start(".", "*three cached");
    note_type.cook_version++;
    assert_start(".", "*three cooked");
    test_write("fourth", "four");
    test_write("project.json",
               SOURCE({"extensions": {"assets": {"aliases": {"other": "fourth"}}}}));
    assert_start(".", "*four cooked");
    ck_assert(!remove("fourth"));
    assert_start(".", "a.note: the project has no file \"fourth\"");
}
END_TEST

// start_and_export compares that clock with the true one.
START_TEST(the_clock_of_script_budgets_stands_still_while_cooking_and_loading) {
    write_notes(".");
    cooking_seconds = 0.1;
    assert_start(".", "one cooked");
    cooking_seconds = 0;
    loading_seconds = 0.1;
    assert_start(".", "one cached");
    loading_seconds = 0;
}
END_TEST

START_TEST(a_damaged_entry_is_cooked_again) {
    write_notes(".");
    assert_start(".", "one cooked");
    TdBuffer entry = read_bytes(entry_of(".", "a.note"));
    for (size_t at = 0; at < entry.size; at += 7) {
        write_bytes(entry_of(".", "a.note"), entry.bytes, at);
        assert_start(".", "one cooked");
        entry.bytes[at] ^= 1;
        write_bytes(entry_of(".", "a.note"), entry.bytes, entry.size);
        assert_start(".", "one cooked");
        entry.bytes[at] ^= 1;
    }
    TdCooked cooked;
    TdBuffer forged = {0};
    TdError error;
    assert_ok(td_cooked_read(&note_type, &entry, &cooked, &error));
    cooked.payload = (TdReader){(const uint8_t *)"nonsense", 8};
    td_cooked_write(&note_type, cooked, &forged);
    write_bytes(entry_of(".", "a.note"), forged.bytes, forged.size);
    assert_start(".", "one cooked");
    assert_start(".", "one cached");
    td_buffer_free(&entry);
    td_buffer_free(&forged);
}
END_TEST

START_TEST(an_exported_file_needs_nothing_else) {
    write_notes("source");
    TdBuffer exported = {0};
    start_and_export("source", &exported);
    test_write("game/project.json", "{}");
    write_bytes("game/a.note", exported.bytes, exported.size);
    assert_start("game", "one cached");
    ck_assert_int_eq(td_file_info("game/.tandem").kind, TD_FILE_MISSING);
    note_type.cook_version++;
    assert_contains(start_and_export("game", NULL), "a.note: it was cooked in format 1.");
    write_bytes("game/a.note", exported.bytes, exported.size - 1);
    assert_contains(start_and_export("game", NULL), "a.note: the cooked file is damaged");
    td_buffer_free(&exported);
}
END_TEST

// Permissions do not stop root, so a file stands where the folder would be.
START_TEST(a_project_that_cannot_be_written_caches_in_the_users_folder) {
    test_needs_linux("XDG_DATA_HOME and links");
    char here[TD_PATH_SIZE];
    TdError error;
    assert_ok(td_path_resolve(".", here, &error));
    setenv("XDG_DATA_HOME", test_format("%s/user", here), 1);
    write_notes("game");
    test_write("game/.tandem", "");
    assert_start("game", "one cooked");
    assert_start("game", "one cached");

    write_notes("linked");
    ck_assert_int_eq(test_run("mkdir elsewhere && ln -s ../elsewhere linked/.tandem").status, 0);
    assert_start("linked", "one cooked");
    ck_assert_str_eq(test_run("ls -A elsewhere").out, "");

    ck_assert_int_eq(test_run("rm -r user && touch user").status, 0);
    assert_start("game", "one cooked");
    assert_start("game", "one cooked");
}
END_TEST

// Models --------------------------------------------------------------------------------------

// It has one of everything that a model can hold.
static void write_model(float height) {
    Gltf gltf = {0};
    GLTF_FLOATS(&gltf, "VEC3", 3, 0, 0, 0, 1, 0, 0, 0, height, 0);
    gltf_add(&gltf, "VEC4", GLTF_UNSIGNED_BYTE, 3, "", (uint8_t[12]){0}, 12);
    GLTF_FLOATS(&gltf, "VEC4", 3, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0);
    GLTF_FLOATS(&gltf, "SCALAR", 3, 0, 1, 2);
    GLTF_FLOATS(&gltf, "VEC2", 3, 0, 0, 1, 0, 0, 1);
    gltf_write(
        &gltf,
        SOURCE("nodes": [{"mesh": 0, "skin": 0, "children": [1]}, {"name": "bone"}], "skins": [{"joints": [1]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2, "TEXCOORD_0": 4}, "material": 0, "targets": [{"POSITION": 0}]}]}],
        "materials": [{"emissiveTexture": {"index": 0}}], "textures": [{"source": 0}], "images": [{"uri": "glow.png"}],
        "animations": [{"samplers": [{"input": 3, "output": 2}, {"input": 3, "output": 3}], "channels": [
          {"sampler": 0, "target": {"node": 1, "path": "rotation"}}, {"sampler": 1, "target": {"node": 0, "path": "weights"}}]}]));
}

static void write_model_project(void) {
    test_needs_linux("the model importer");
    test_write("project.json", SOURCE({"plugins": ["assimp"]}));
    test_write("box.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    write_model(1);
    write_png("glow.png", 10);
}

START_TEST(a_program_without_the_importer_uses_what_was_cooked_anywhere) {
    write_model_project();
    ck_assert_int_eq(
        test_run("mkdir -p .bare/bin && cp " TEST_BUILD_DIR "/tandem .bare/bin").status, 0);
    TestRun bare = test_run(".bare/bin/tandem check .");
    assert_contains(bare.err, "m.gltf: it is new or has changed, and this program has no importer");
    TestRun together = test_run("for i in 1 2 3; do tandem cook . & done; wait");
    ck_assert_str_eq(together.out, "Cooked 2 files.\nCooked 2 files.\nCooked 2 files.\n");
    ck_assert_str_eq(together.err, "");
    write_png("glow.png", 20);
    bare = test_run("mkdir .moved && cp -r * .tandem .moved && .bare/bin/tandem check .moved");
    ck_assert_msg(!bare.status, "%s", bare.err);
    TestRun again =
        test_run("rm -r .moved/.tandem && tandem cook .moved && diff -r .tandem .moved/.tandem");
    ck_assert_msg(!again.status, "%s", again.out);
}
END_TEST

START_TEST(check_and_cook_name_each_bad_model) {
    write_model_project();
    test_write("glow.png", "not a picture");
    test_write("bad.glb", "glTF");
    TestRun check = test_run("tandem check ."), cook = test_run("tandem cook .");
    assert_contains(check.err, "bad.glb: the file is cut short");
    assert_contains(check.err, "glow.png: ");
    ck_assert(check.status == 1 && cook.status == 1);
    ck_assert_str_eq(cook.out, "Cooked 2 of 3 files.\n");
    ck_assert(!remove("glow.png"));
    assert_contains(test_run("tandem check .").err,
                    "m.gltf: warning: the project has no file \"glow.png\"");
}
END_TEST

START_TEST(the_entries_of_files_that_are_gone_are_removed) {
    write_model_project();
    const char *count = "tandem cook . >/dev/null && ls .tandem/cooked | wc -l";
    ck_assert_str_eq(test_run("%s", count).out, "2\n");
    ck_assert(!rename("box.obj", "crate.obj"));
    test_write(".tandem/cooked/notes.txt", "not an entry");
    ck_assert_str_eq(test_run("%s", count).out, "3\n");
    TdBuffer kept = {0};
    char root[TD_PATH_SIZE];
    ck_assert(td_path_resolve(".", root, &(TdError){0}));
    ck_assert(td_cache_read(root, "m.gltf", 0, &kept) &&
              td_cache_read(root, "crate.obj", 0, &kept));
    ck_assert(!td_cache_read(root, "box.obj", 0, &kept));
    td_buffer_free(&kept);
}
END_TEST

static TdRegistry *create_registry(const void *user, TdError *error) {
    (void)user;
    return td_builtin_registry_create(error);
}

static void assert_reloaded(TdReloader *reloader, double *now, float height, int red) {
    TdError error;
    if (*now) {
        ck_assert(!td_reloader_poll(reloader, *now) && td_reloader_poll(reloader, *now + 1));
        assert_ok(td_reloader_prepare(reloader, &error));
        td_reloader_finish(reloader, true);
    }
    *now += 2;
    TdGameResource *game = (TdGameResource *)td_reloader_resource(reloader);
    Library library = {.resource = game, .assets = td_resource_assets(game)};
    const TdModel *model = library_load(&library, "m.gltf");
    ck_assert(model->bounds.high.y == height);
    ck_assert_int_eq(
        td_model_materials(model, library.assets)->maps[TD_MAP_EMISSIVE].image->pixels[0], red);
    td_asset_release(library.asset);
}

// It starts from the cache, which must pass on what to watch.
START_TEST(editing_a_buffer_or_a_texture_reloads_the_model) {
    write_model_project();
    ck_assert_int_eq(test_run("tandem cook . && touch -d yesterday *").status, 0);
    TdError error;
    TdRegistry *registry = create_registry(NULL, &error);
    TdGameResource *game =
        td_project_open(&(TdProjectDef){".", registry, .reloadable = true}, &error);
    TdReloader *reloader = td_reloader_create(&(TdReloaderDef){game, create_registry}, &error);
    double now = 0;
    assert_reloaded(reloader, &now, 1, 10);
    write_png("glow.png", 20);
    assert_reloaded(reloader, &now, 1, 20);
    write_bytes("m data.bin", (float[42]){0, 0, 0, 1, 0, 0, 0, 5, 0}, sizeof(float[42]));
    assert_reloaded(reloader, &now, 5, 20);
    td_reloader_destroy(reloader);
    td_resource_release(game);
    td_registry_release(registry);
}
END_TEST

START_TEST(a_forged_model_with_a_right_checksum_is_refused_or_safe) {
    write_model_project();
    Library library = {0};
    TdBuffer exported = {0}, forged = {0};
    TdCooked cooked;
    TdError error;
    library_open(&library, ".");
    assert_ok(td_assets_cook(library.assets, "m.gltf", &exported, &error));
    assert_ok(td_cooked_read(&td_model_asset_type, &exported, &cooked, &error));
    uint8_t *payload = (uint8_t *)cooked.payload.at;
    size_t refused = 0;
    for (size_t at = 0; at < cooked.payload.left; at++) {
        TdModelDraft draft = {0};
        assert_fails(td_model_draft_read(&draft, (TdReader){payload, at}, &error), "cut short");
        td_model_draft_free(&draft);

        payload[at] ^= 0x7f;
        forged.size = 0;
        td_cooked_write(&td_model_asset_type, cooked, &forged);
        payload[at] ^= 0x7f;
        TdFileChange change = {"m.gltf", forged.bytes, forged.size};
        Library altered = {
            .resource = td_resource_revise(
                library.resource, &(TdRevisionDef){.files = &change, .file_count = 1}, &error)};
        altered.assets = td_resource_assets(altered.resource);
        const TdModel *model = library_try(&altered, "m.gltf", &error);
        if (model && td_model_materials(model, altered.assets))
            pose_model(model, model->clips.items[0].name, 1.5F);
        refused += !model;
        td_asset_release(altered.asset);
        td_resource_release(altered.resource);
    }
    ck_assert_uint_gt(refused, cooked.payload.left / 8);
    td_buffer_free(&exported);
    td_buffer_free(&forged);
    library_close(&library);
}
END_TEST

TEST_MAIN(the_clock_of_script_budgets_stands_still_while_cooking_and_loading,
          the_cache_serves_until_an_input_or_the_cooker_changes, a_damaged_entry_is_cooked_again,
          an_exported_file_needs_nothing_else,
          a_project_that_cannot_be_written_caches_in_the_users_folder,
          a_program_without_the_importer_uses_what_was_cooked_anywhere,
          check_and_cook_name_each_bad_model, the_entries_of_files_that_are_gone_are_removed,
          editing_a_buffer_or_a_texture_reloads_the_model,
          a_forged_model_with_a_right_checksum_is_refused_or_safe)
