// Targets for what is cooked: models and navigation meshes behind their checksums, and glTF as it
// is imported. Each is the one asset of a small game that has no folder, so no cache is written.
#include "resources/assets/cooked.h"
#include "tests/fuzz/fuzz.h"

#define MODEL_FILE "model.gltf"
#define MESH_FILE "floor.navmesh.json"

typedef struct Subject {
    const char *file;
    const char *script; // that uses it
} Subject;

// Not every model has clips, or can be a collider.
static const Subject model = {
    MODEL_FILE,
    "return {start = function()"
    "  scene.spawn{transform = {position = {0, 0, 9}}, camera = {projection = 'perspective'}}"
    "  scene.spawn{light = {type = 'directional', shadows = true}}"
    "  local shown = scene.spawn{model = {file = '" MODEL_FILE "'}}"
    "  pcall(shown.add, shown, 'animator', {state = 'walk', speed = 20})"
    "  for _, shape in ipairs{'hull', 'mesh'} do"
    "    pcall(scene.spawn, {collider = {shape = shape, file = '" MODEL_FILE "'}})"
    "  end "
    "end}"};

static const Subject mesh = {
    MESH_FILE, "return {start = function()"
               "  scene.spawn{navmesh = {file = '" MESH_FILE "'}}"
               "end, update = function()"
               "  local from, to = navigation.random_point(), navigation.random_point()"
               "  navigation.path(from, to) navigation.raycast(from, to)"
               "  navigation.nearest({0, 1, 0}) navigation.random_point_near(from, 3) "
               "end}"};

static bool play(const TestSample *sample, const Subject *subject, const void *bytes, size_t size,
                 TdError *error) {
    const char *scene = "{\"entities\": [{\"components\": {\"script\": {\"file\": \"use.lua\"}}}]}";
    const TdFileChange files[] = {{subject->file, bytes, size},
                                  {"use.scene.json", scene, strlen(scene)},
                                  {"use.lua", subject->script, strlen(subject->script)}};
    TdResourceDef def = {td_resource_registry(sample->resource), .log = {td_log_discard}};
    TdRevisionDef revision = {files[1].path, TD_NAMES("script.budget_ms=0"), 1, files,
                              TD_COUNT(files)};
    TdGameResource *empty = td_resource_create(&def, error);
    TdGameResource *game = empty ? td_resource_revise(empty, &revision, error) : NULL;
    // A game goes on without a model that is damaged, so playing alone would take every input.
    TdAssets *assets = game ? td_resource_assets(game) : NULL;
    TdName id;
    TdAsset *asset =
        game && td_names_add(td_resource_names(game), subject->file, &id, error)
            ? td_assets_acquire(assets, id, td_assets_type_of(assets, subject->file)->name, error)
            : NULL;
    bool ok = asset && fuzz_play(game, error);
    td_asset_release(asset);
    td_resource_release(game);
    td_resource_release(empty);
    return ok;
}

static const TdAssetTypeDecl *type_of(const TestSample *sample, const Subject *subject) {
    return td_assets_type_of(td_resource_assets(sample->resource), subject->file);
}

// The zoo's own are tiny. In a real model nearly every mutation would only move a vertex.
static void seed_cooked(const TestSample *sample, const Subject *subject, const char *path,
                        const FuzzSeeds *seeds) {
    if (strcmp(sample->name, TEST_ZOO) != 0)
        return;
    TdBuffer file = {0};
    TdCooked cooked = {0};
    TdError error;
    test_require(td_assets_cook(td_resource_assets(sample->resource), path, &file, &error) &&
                     td_cooked_read(type_of(sample, subject), &file, &cooked, &error),
                 &error);
    fuzz_add_seed(seeds, &(FuzzInput){sample, {path}, cooked.payload.at, cooked.payload.left});
    td_buffer_free(&file);
}

static bool run_cooked(const FuzzInput *input, const Subject *subject, TdError *error) {
    TdBuffer file = {0};
    td_cooked_write(type_of(input->sample, subject),
                    (TdCooked){.payload = {input->bytes, input->size}}, &file);
    bool ok = play(input->sample, subject, file.bytes, file.size, error);
    td_buffer_free(&file);
    return ok;
}

static void seed_model(const TestSample *sample, const FuzzSeeds *seeds) {
    seed_cooked(sample, &model, "zoo.gltf", seeds);
}

static bool run_model(const FuzzInput *input, TdError *error) {
    return run_cooked(input, &model, error);
}

const FuzzTarget fuzz_model = {"model", "cooked models", false, seed_model, run_model};

static void seed_mesh(const TestSample *sample, const FuzzSeeds *seeds) {
    seed_cooked(sample, &mesh, "zoo.navmesh.json", seeds);
}

static bool run_mesh(const FuzzInput *input, TdError *error) {
    return run_cooked(input, &mesh, error);
}

const FuzzTarget fuzz_navmesh = {"navmesh", "baked navigation meshes", false, seed_mesh, run_mesh};

static void seed_gltf(const TestSample *sample, const FuzzSeeds *seeds) {
    if (strcmp(sample->name, TEST_ZOO) != 0)
        return;
    TdBuffer file = {0};
    test_sample_read(sample, "zoo.gltf", &file);
    fuzz_add_seed(seeds, &(FuzzInput){sample, .bytes = file.bytes, .size = file.size});
    td_buffer_free(&file);
}

static bool run_gltf(const FuzzInput *input, TdError *error) {
    return play(input->sample, &model, input->bytes, input->size, error);
}

const FuzzTarget fuzz_gltf = {"gltf", "the importer of glTF", true, seed_gltf, run_gltf};
