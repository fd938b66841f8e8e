// What exporters write beside the specification: it is drawn rightly, or the loss is named.
#include "systems/model/model_private.h"
#include "tests/integration/import/models.h"

#define MESH(primitives, more) "\"meshes\": [{\"primitives\": [" primitives "]}]" more
#define ONE_NODE ", \"nodes\": [{\"mesh\": 0}]"
#define PLAIN "{\"attributes\": {\"POSITION\": 0}}"
#define IMAGE ", \"textures\": [{\"source\": 0}], \"images\": [{\"uri\": \"a.png\"}]"

START_TEST(what_should_be_seen_and_is_not_is_a_warning) {
    Gltf gltf = {0};
    gltf_add_triangle(&gltf);
    GLTF_FLOATS(&gltf, "VEC2", 3, 0, 0, 1, 0, 0, 1);
    GLTF_FLOATS(&gltf, "VEC2", 3, 0, 0, NAN, 0, 0, INFINITY);
    write_png("a.png", 1);
    // clang-format off
    const char *const rows[][2] = {
        {MESH("{\"attributes\": {\"POSITION\": 0}, \"material\": 0}", ONE_NODE IMAGE)
         ", \"materials\": [{\"emissiveTexture\": {\"index\": 0}}]",
         "material \"material0\" has a texture, but a mesh with it has no UVs"},
        {MESH("{\"attributes\": {\"POSITION\": 0, \"TEXCOORD_0\": 1}, \"material\": 0}", ONE_NODE IMAGE)
         ", \"materials\": [{\"name\": \"wall\", \"occlusionTexture\": {\"index\": 0, \"texCoord\": 1}}]",
         "material \"wall\" has a texture, but a mesh with it has no second set of UVs"},
        {MESH("{\"attributes\": {\"POSITION\": 0, \"TEXCOORD_0\": 2}}", ONE_NODE),
         "some of its UVs are not finite"},
        {MESH("{\"attributes\": {\"POSITION\": 0}, \"material\": 0}", ONE_NODE)
         ", \"materials\": [{\"extensions\": {\"KHR_materials_pbrSpecularGlossiness\": {}}}]",
         "KHR_materials_pbrSpecularGlossiness is not supported"},
        {MESH(PLAIN, ", \"nodes\": [{\"mesh\": 0, \"extensions\": {\"EXT_mesh_gpu_instancing\": {}}}]"),
         "EXT_mesh_gpu_instancing is not supported"},
        {MESH(PLAIN, ", \"nodes\": [{}, {\"mesh\": 0, \"matrix\": [1,0,0,0, 1,1,0,0, 0,0,1,0, 0,0,0,1]}]"),
         "node \"node1\" is skewed"},
    };
    // clang-format on
    Library library = {0};
    for (size_t i = 0; i < TD_COUNT(rows); i++) {
        gltf_write(&gltf, rows[i][0]);
        const TdMesh *mesh = load_here(&library, "m.gltf")->meshes.items[0];
        assert_contains(library.log, test_format("m.gltf: warning: %s", rows[i][1]));
        for (uint32_t k = 0; k < mesh->vertex_count; k++)
            ck_assert(isfinite(mesh->vertices[k].uv[0].x + mesh->vertices[k].uv[1].y));
    }
    library_close(&library);
}
END_TEST

START_TEST(compressed_meshes_are_refused_even_where_the_file_does_not_require_that) {
    test_write(
        "m.gltf",
        SOURCE({"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}],
        "accessors": [{"type": "VEC3", "componentType": 5126, "count": 3}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "extensions": {"KHR_draco_mesh_compression": {}}}]}]}));
    assert_refused("m.gltf", "its meshes need KHR_draco_mesh_compression");
}
END_TEST

START_TEST(a_lamp_does_not_keep_a_model_out) {
    Gltf gltf = {0};
    gltf_add_triangle(&gltf);
    gltf_write(&gltf, ONE_TRIANGLE ", \"extensionsRequired\": [\"KHR_lights_punctual\"]");
    Library library = {0};
    ck_assert_uint_eq(load_here(&library, "m.gltf")->triangles, 1);
    ck_assert_str_eq(library.log, "m.gltf: its lights (KHR_lights_punctual) are left out\n");
    library_close(&library);

    const char *note = test_run("tandem inspect m.gltf").err;
    ck_assert_msg(strstr(note, "m.gltf: its lights") == note, "%s", note);
}
END_TEST

START_TEST(a_normal_without_a_direction_takes_its_triangles) {
    Gltf gltf = {0};
    gltf_add_triangle(&gltf);
    GLTF_FLOATS(&gltf, "VEC3", 3, 0, 0, 0, NAN, 0, 0, 0, 0, 1);
    gltf_write(&gltf, MESH("{\"attributes\": {\"POSITION\": 0, \"NORMAL\": 1}}", ONE_NODE));
    Library library = {0};
    const TdMesh *mesh = load_here(&library, "m.gltf")->meshes.items[0];
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        assert_vector(td_vertex_normal(&mesh->vertices[i]), 0, 0, 1);
    library_close(&library);
}
END_TEST

START_TEST(a_primitive_without_its_meshs_morph_targets_keeps_still) {
    Gltf gltf = {0};
    gltf_add_triangle(&gltf);
    gltf_write(&gltf,
               MESH(PLAIN ", {\"attributes\": {\"POSITION\": 0}, \"targets\": [{\"POSITION\": 0}]}",
                    ", \"nodes\": [{\"mesh\": 0, \"weights\": [2]}]"));
    Library library = {0};
    Posed posed = pose_model(load_here(&library, "m.gltf"), NULL, 0);
    assert_corner(posed, 1, 0, 0);
    assert_corner(posed, 3, 0, 0);
    library_close(&library);
}
END_TEST

START_TEST(a_heavy_morph_weight_stays_within_what_is_culled_by) {
    Gltf gltf = {0};
    gltf_add_triangle(&gltf);
    GLTF_FLOATS(&gltf, "SCALAR", 2, 0, 100);
    gltf_write(
        &gltf,
        SOURCE("nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "targets": [{"POSITION": 0}]}]}],
        "animations": [{"samplers": [{"input": 1, "output": 1}], "channels": [{"sampler": 0, "target": {"node": 0, "path": "weights"}}]}]));
    Library library = {0};
    const TdModel *model = load_here(&library, "m.gltf");
    float reach;
    assert_corner(pose_model(model, "clip0", 100), 101, 0, 0);
    ck_assert(td_model_reach(model, &reach, &(TdError){0}) && reach >= 101);
    library_close(&library);
}
END_TEST

TEST_MAIN(a_heavy_morph_weight_stays_within_what_is_culled_by,
          what_should_be_seen_and_is_not_is_a_warning,
          compressed_meshes_are_refused_even_where_the_file_does_not_require_that,
          a_lamp_does_not_keep_a_model_out, a_normal_without_a_direction_takes_its_triangles,
          a_primitive_without_its_meshs_morph_targets_keeps_still)
