// When a model's images are decoded, and what they count as.
#include "resources/asset_set.h"
#include "resources/image.h"
#include "runtime/base/jobs.h"
#include "tests/integration/import/models.h"

#include <stdatomic.h>

enum {
    SIDE = 64,
    IMAGE_BYTES = SIDE * SIDE * 4
};

// It has one image of its own, and one that is a file.
static void write_model(void) {
    TdError error;
    TdImage *image = td_image_create(SIDE, SIDE, &error);
    memset(image->pixels, 7, IMAGE_BYTES);
    assert_ok(td_image_write_png(image, "a.png", &error));
    td_image_release(image);
    TdBuffer png = read_bytes("a.png");
    Gltf gltf = {0};
    gltf_add_triangle(&gltf);
    GLTF_FLOATS(&gltf, "VEC2", 3, 0, 0, 1, 0, 0, 1);
    gltf_add(&gltf, "SCALAR", GLTF_BYTE, 1, "", png.bytes, png.size);
    td_buffer_free(&png);
    gltf_write(
        &gltf,
        SOURCE("nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
        "materials": [{"emissiveTexture": {"index": 0}, "normalTexture": {"index": 1}}],
        "textures": [{"source": 0}, {"source": 1}], "images": [{"bufferView": 2}, {"uri": "a.png"}]));
}

START_TEST(images_count_towards_the_budget_while_their_model_is_held) {
    write_model();
    test_write("project.json", SOURCE({"extensions": {"assets": {"budget_mb": 0.001}}}));
    TdError error;
    Library library = {td_builtin_registry_create(&error)};
    assert_ok(library.resource = td_project_open(&(TdProjectDef){".", library.registry}, &error));
    library.assets = td_resource_assets(library.resource);
    const TdModel *model = library_load(&library, "m.gltf");
    size_t bare = td_assets_statistics(library.assets).bytes;
    td_model_materials(model, library.assets);
    ck_assert_uint_eq(td_assets_statistics(library.assets).bytes, bare + (size_t)2 * IMAGE_BYTES);
    td_asset_release(library.asset);
    library.asset = NULL;
    ck_assert_uint_eq(td_assets_statistics(library.assets).bytes, 0);
    library_close(&library);
}
END_TEST

static void keep_busy(void *released) {
    while (!atomic_load((atomic_bool *)released))
        td_sleep(0.001);
}

// The simulation has loaded the model already, as it does for an animator.
START_TEST(a_hurried_view_leaves_decoding_to_the_background) {
    write_model();
    TdError error;
    TdJobs *jobs = td_jobs_create(2);
    atomic_bool released = false;
    TdTask busy = {keep_busy, &released};
    td_jobs_submit(jobs, &busy);
    Library library = {td_builtin_registry_create(&error)};
    TdResourceDef def = {library.registry, .folder = ".", .jobs = jobs};
    assert_ok(library.resource = td_resource_create(&def, &error));
    library.assets = td_resource_assets(library.resource);
    TdAssetSet set = {library.assets};
    const TdModel *model = library_load(&library, "m.gltf");
    ck_assert_ptr_eq(td_asset_set_get(&set, td_name("m.gltf"), TD_ASSET_MODEL, &error), model);
    size_t bare = td_assets_statistics(library.assets).bytes;

    bool pending;
    const void *early = td_asset_set_find(&set, td_name("m.gltf"), TD_ASSET_MODEL, &pending);
    size_t meanwhile = td_assets_statistics(library.assets).bytes;
    released = true;
    ck_assert(!early && pending && meanwhile == bare);
    while (pending && !td_asset_set_find(&set, td_name("m.gltf"), TD_ASSET_MODEL, &pending))
        td_sleep(0.001);
    ck_assert_uint_eq(td_assets_statistics(library.assets).bytes, bare + (size_t)2 * IMAGE_BYTES);
    td_asset_set_free(&set);
    library_close(&library);
    td_jobs_destroy(jobs);
}
END_TEST

TEST_MAIN(images_count_towards_the_budget_while_their_model_is_held,
          a_hurried_view_leaves_decoding_to_the_background)
