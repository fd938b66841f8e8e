// Targets that replace one file of a sample, and play a scene that uses it.
#include "resources/font_kerning.h"
#include "resources/plugin_files.h"
#include "runtime/base/json.h"
#include "runtime/base/text.h"
#include "tests/fuzz/fuzz.h"

#define SCENE_ENDINGS TD_NAMES(".scene.json")
#define GRAPH_ENDINGS TD_NAMES(".graph.json")
#define MAP_ENDINGS TD_NAMES(".tmx", ".tmj", ".tsx", ".tsj", ".tx", ".tj")

static bool mentions(const TestSample *sample, const char *path, const char *text) {
    TdBuffer file = {0};
    test_sample_read(sample, path, &file);
    bool found = strstr(td_buffer_text(&file), text) != NULL;
    td_buffer_free(&file);
    return found;
}

// A scene that names the file, or names a file that does; or NULL.
static const char *scene_using(const TestSample *sample, const char *path, int depth) {
    if (test_ends_in(path, SCENE_ENDINGS))
        return path;
    const char *slash = strrchr(path, '/'), *scene = NULL;
    for (uint32_t i = 0; depth && !scene && i < sample->paths.count; i++) {
        const char *user = sample->paths.items[i].text;
        if ((td_text_ends_with(user, ".json") || test_ends_in(user, MAP_ENDINGS)) &&
            mentions(sample, user, slash ? slash + 1 : path))
            scene = scene_using(sample, user, depth - 1);
    }
    return scene;
}

static void seed_file(const TestSample *sample, const char *path, const FuzzSeeds *seeds) {
    if (!test_sample_owns(sample, path))
        return;
    const char *scene = scene_using(sample, path, 3);
    TdBuffer file = {0};
    test_sample_read(sample, path, &file);
    fuzz_add_seed(seeds, &(FuzzInput){sample, {path, scene}, file.bytes, file.size});
    td_buffer_free(&file);
}

static void seed_files(const TestSample *sample, const char *const *endings,
                       const FuzzSeeds *seeds) {
    for (uint32_t i = 0; i < sample->paths.count; i++)
        if (test_ends_in(sample->paths.items[i].text, endings))
            seed_file(sample, sample->paths.items[i].text, seeds);
}

static void seed_scenes(const TestSample *sample, const FuzzSeeds *seeds) {
    seed_files(sample, SCENE_ENDINGS, seeds);
}

static void seed_graphs(const TestSample *sample, const FuzzSeeds *seeds) {
    seed_files(sample, GRAPH_ENDINGS, seeds);
}

static void seed_maps(const TestSample *sample, const FuzzSeeds *seeds) {
    seed_files(sample, MAP_ENDINGS, seeds);
}

static void seed_assets(const TestSample *sample, const FuzzSeeds *seeds) {
    for (uint32_t i = 0; i < sample->paths.count; i++) {
        const char *path = sample->paths.items[i].text;
        if (td_text_ends_with(path, ".json") && !test_ends_in(path, SCENE_ENDINGS) &&
            !test_ends_in(path, GRAPH_ENDINGS) &&
            td_assets_type_of(td_resource_assets(sample->resource), path))
            seed_file(sample, path, seeds);
    }
}

// A file that is no asset by itself, such as a tileset, is left to the scene.
static bool load_and_describe(TdAssets *assets, const char *path, TdError *error) {
    if (!td_assets_type_of(assets, path))
        return true;
    TdAsset *asset = td_assets_acquire(assets, td_name(path), NULL, error);
    if (asset && td_asset_type(asset)->describe) {
        TdArena arena = {0};
        TdValue facts = td_object();
        td_asset_type(asset)->describe(td_asset_data(asset), &arena, &facts);
        td_arena_free(&arena);
    }
    td_asset_release(asset);
    return asset != NULL;
}

static bool run_file(const FuzzInput *input, TdError *error) {
    TdFileChange file = {input->words[0], input->bytes, input->size};
    const char *scene = *input->words[1] ? input->words[1] : NULL;
    TdGameResource *resource = fuzz_revise(input->sample, scene, &file, error);
    bool ok = resource && load_and_describe(td_resource_assets(resource), file.path, error) &&
              fuzz_play(resource, error);
    td_resource_release(resource);
    return ok;
}

const FuzzTarget fuzz_scene = {"scene", "scenes and prefabs", true, seed_scenes, run_file};
const FuzzTarget fuzz_graph = {"graph", "node graphs", true, seed_graphs, run_file};
const FuzzTarget fuzz_map = {"map", "Tiled's maps, tilesets and templates", true, seed_maps,
                             run_file};
const FuzzTarget fuzz_asset = {"asset", "every other asset that is JSON", true, seed_assets,
                               run_file};

// project.json --------------------------------------------------------------------------------

// With every setting spelt out, since mutation changes values far more easily than it finds keys.
static TdValue full_project(const TdGameResource *resource, TdArena *arena) {
    TdValue project = td_value_copy(arena, td_resource_project(resource)), all = td_object();
    TdToValue how = {.arena = arena, .names = td_resource_names(resource), .readable = true};
    const TdRegistry *registry = td_resource_registry(resource);
    const TdExtensionDecl *extension;
    for (size_t i = 0; (extension = td_registry_at(registry, TD_KIND_EXTENSION, i)); i++) {
        const TdType *type = &extension->settings;
        td_value_add(arena, &all, type->name,
                     td_type_to_value(type, td_resource_extension(resource, type->name), &how));
    }
    td_value_set(arena, &project, "extensions", all);
    return project;
}

static void seed_project(const TestSample *sample, const FuzzSeeds *seeds) {
    TdArena arena = {0};
    TdBuffer text = {0};
    TdValue project = full_project(sample->resource, &arena);
    td_json_write(&project, TD_JSON_COMPACT, &text);
    fuzz_add_seed(seeds, &(FuzzInput){sample, .bytes = text.bytes, .size = text.size});
    td_buffer_free(&text);
    td_arena_free(&arena);
}

static void ignore_place(void *user, const char *path) {
    (void)user, (void)path;
}

// The list of plugins is read but not loaded, since that would run whatever it names.
static bool run_project(const FuzzInput *input, TdError *error) {
    const TdGameResource *sample = input->sample->resource;
    TdArena arena = {0};
    TdValue project;
    TdResourceDef def = {td_resource_registry(sample), &project, td_resource_folder(sample),
                         .log = {td_log_discard}};
    TdGameResource *resource = NULL;
    if (td_json_parse(input->bytes, input->size, TD_PROJECT_FILE, 1, &arena, &project, error)) {
        td_plugins_visit_places(td_value_find(&project, "plugins"), def.folder, ignore_place, NULL);
        resource = td_resource_create(&def, error);
    }
    td_arena_free(&arena);
    bool ok = resource && td_project_check_files(resource, error) && fuzz_play(resource, error);
    td_resource_release(resource);
    return ok;
}

const FuzzTarget fuzz_project = {"project", "project.json", true, seed_project, run_project};

// Kerning -------------------------------------------------------------------------------------

static void seed_table(const TestSample *sample, const uint16_t *words, size_t count,
                       const FuzzSeeds *seeds) {
    TdBuffer table = {0};
    for (size_t i = 0; i < count; i++) {
        td_buffer_u8(&table, (uint8_t)(words[i] >> 8));
        td_buffer_u8(&table, (uint8_t)words[i]);
    }
    fuzz_add_seed(seeds, &(FuzzInput){sample, .bytes = table.bytes, .size = table.size});
    td_buffer_free(&table);
}

// Each table moves glyph 2 nearer to glyph 1.
static void seed_kerning(const TestSample *sample, const FuzzSeeds *seeds) {
    // clang-format off
    static const uint16_t kern[] = {0, 1,  0, 20, 1, 1, 6, 0, 0,  1, 2, 0xffce};
    static const uint16_t gpos[] = {
        1, 0, 0, 10, 26,                                // header
        1, 0x6b65, 0x726e, 8,  0, 2, 0, 1,              // the feature "kern"
        2, 6, 38,                                       // its lookups
        2, 0, 1, 8,                                     // by pairs
        1, 12, 4, 0, 1, 18,  1, 1, 1,  1, 2, 0xffce,
        9, 0, 1, 8,  1, 2, 0, 8,                        // by classes, behind an extension
        2, 24, 4, 0, 34, 42, 2, 2,  0, 0, 0, 0xffce,  2, 1, 1, 3, 0,  1, 1, 1, 1,  2, 1, 2, 3, 1};
    // clang-format on
    if (strcmp(sample->name, TEST_ZOO) != 0)
        return;
    seed_table(sample, kern, TD_COUNT(kern), seeds);
    seed_table(sample, gpos, TD_COUNT(gpos), seeds);
}

static bool run_kerning(const FuzzInput *input, TdError *error) {
    const uint32_t glyphs[] = {0, 1, 2, 3, 255, 65535};
    // A copy of just the right size, so that a read past its end is seen.
    TdKerning kerning = {.table.any = {td_alloc(NULL, input->size), (uint32_t)input->size}};
    memcpy(kerning.table.items, input->bytes, input->size);
    bool kerns = false;
    if (td_kerning_index(&kerning))
        for (size_t left = 0; left < TD_COUNT(glyphs); left++)
            for (size_t right = 0; right < TD_COUNT(glyphs); right++)
                kerns |= td_kerning_find(&kerning, glyphs[left], glyphs[right]) != 0;
    td_free(NULL, kerning.table.items, input->size);
    TD_FREE_ARRAY(&kerning.parts, NULL);
    return kerns || td_fail(error, "the table moves no glyph");
}

const FuzzTarget fuzz_kerning = {"kerning", "a font's GPOS and kern tables", false, seed_kerning,
                                 run_kerning};
