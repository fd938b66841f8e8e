// FBX and OBJ files made for the purpose, and what becomes of a reader that dies.
#include "tests/integration/import/models.h"

static TdMatrix node_in(const TdModel *model, Posed posed, const char *name) {
    ck_assert_int_ge(td_model_find_node(model, name), 0);
    return posed.world[td_model_find_node(model, name)];
}

// The file's (x, y, z) is (x, z, -y) / 2 here.
START_TEST(units_and_axes_are_converted_once_for_meshes_empties_and_bones) {
    Library library = {0};
    library_open(&library, TEST_SOURCE_DIR "/tests/integration/import");
    const TdModel *model = library_load(&library, "rig.fbx");
    Posed rest = pose_model(model, NULL, 0);
    assert_vector(node_in(model, rest, "empty").origin, 1, 3, -2);
    assert_vector(node_in(model, rest, "empty").z, 0, 1, 0);
    assert_vector(node_in(model, rest, "arm").origin, 10, 0, 0);
    assert_vector(node_in(model, rest, "hand").origin, 10, 0, -1);
    assert_corner(rest, 1, 4, -2); // the door's top
    assert_corner(rest, 11, 0, 0); // the sleeve's end
    library_close(&library);
}
END_TEST

START_TEST(clips_keep_pivots_joint_orientations_and_shapes) {
    Library library = {0};
    library_open(&library, TEST_SOURCE_DIR "/tests/integration/import");
    const TdModel *model = library_load(&library, "rig.fbx");
    ck_assert_float_eq_tol(model->clips.items[0].duration, 1, 1e-4F);
    ck_assert_str_eq(model->weight_names.items[0], "bulge");
    Posed shut = pose_model(model, "open", 0), open = pose_model(model, "open", 1);
    assert_vector(node_in(model, shut, "hand").origin, 10, 0, -1);
    assert_vector(node_in(model, open, "hand").origin, 9, 0, 0);
    assert_corner(open, 10, 0, -1); // the sleeve's end follows the arm,
    assert_corner(open, 10, 1, 0);  // and what has no bone stays
    assert_corner(open, 2, 3, -2);  // the door's hinge
    assert_corner(open, 2, 3, -1);
    assert_corner(open, 2, 6, -1); // its top, with the shape
    library_close(&library);
}
END_TEST

#define TRIANGLE "v 0 0 0\r\nv 1 0 0 \r\nv 0 1 0\r\nvt 0 0.25\r\n"

START_TEST(an_obj_file_finds_its_materials_and_images) {
    test_write("art/m.obj", "\xef\xbb\xbf" TRIANGLE "mtllib my paints.mtl\r\n"
                            "usemtl wood\r\nf 1/1 2/1 3/1\r\nusemtl glass\r\nf 3 2 1\r\nl 1 2\r\n");
    test_write("art/my paints.mtl",
               "newmtl wood\nKd 0 0 0\nmap_Kd C:\\Users\\me\\wood.png\n"
               "newmtl glass\nKd 0.5 0.25 1\nd 0.5\nNs 510\nmap_Ke gone.png\n");
    write_png("art/wood.png", 90);
    Library library = {0};
    const TdModel *model = load_here(&library, "art/m.obj");
    const TdMaterial *materials = td_model_materials(model, library.assets);
    const TdMaterial *wood = &materials[td_model_find_material(model, "wood")];
    const TdMaterial *glass = &materials[td_model_find_material(model, "glass")];
    assert_vector(model->bounds.low, 0, 0, 0);
    ck_assert_uint_eq(model->triangles, 2);
    ck_assert(model->meshes.items[0]->vertices->uv[0].y == 0.75F);
    ck_assert(wood->color[0] == 1 && wood->maps[TD_MAP_COLOR].image->pixels[0] == 90);
    ck_assert(glass->color[1] == 0.25F && glass->color[3] == 0.5F && glass->metallic == 0);
    ck_assert(glass->alpha_mode == TD_ALPHA_BLEND && wood->alpha_mode == TD_ALPHA_OPAQUE);
    ck_assert_float_eq_tol(glass->roughness, 0.25F, 1e-3F);
    assert_contains(library.log, "an image is left out: the project has no file \"art/gone.png\"");
    assert_contains(library.log, "points and lines are not supported");

    ck_assert(!remove("art/my paints.mtl"));
    load_here(&library, "art/m.obj");
    assert_contains(library.log,
                    "its materials are left out: the project has no file \"art/my paints.mtl\"");
    library_close(&library);
}
END_TEST

START_TEST(what_assimp_misreads_in_an_mtl_file_is_mended_or_named) {
    test_write("m.obj", TRIANGLE "mtllib m.mtl\nusemtl old\nf 1/1 2/1 3/1\nusemtl lost\nf 3 2 1\n");
    test_write("m.mtl", "newmtl old \r\n  d 1\r\n  Tr 1\r\n  map_Kd -s 2 2 1 a.png\r\n");
    write_png("a.png", 1);
    Library library = {0};
    const TdModel *model = load_here(&library, "m.obj");
    ck_assert(model->materials.items[td_model_find_material(model, "old")].values.color[3] == 1);
    ck_assert_str_eq(library.log,
                     "m.obj: warning: \"map_Kd -s 2 2 1 a.png\": a texture's -s and -o are not "
                     "supported; apply them to its UVs\n"
                     "m.obj: material \"lost\" is not in its .mtl file, and is plain grey\n");
    test_write("m.mtl", "newmtl old\nTr 0.25\n");
    model = load_here(&library, "m.obj");
    ck_assert(model->materials.items[td_model_find_material(model, "old")].values.color[3] ==
              0.75F);
    library_close(&library);
}
END_TEST

START_TEST(blanks_that_end_a_line_are_no_part_of_a_name) {
    test_write("m.obj", TRIANGLE "mtllib m.mtl \t\nusemtl wood \ng left door \r\nf 1/1 2/1 3/1\n"
                                 "g lid\t \nf 3/1 2/1 1/1 ");
    test_write("m.mtl", "newmtl wood \t\nmap_Kd a.png  ");
    write_png("a.png", 7);
    Library library = {0};
    const TdModel *model = load_here(&library, "m.obj");
    ck_assert_int_ne(td_model_find_node(model, "left door"), TD_MODEL_NONE);
    ck_assert_int_ne(td_model_find_node(model, "lid"), TD_MODEL_NONE);
    ck_assert_uint_eq(model->triangles, 2);
    const TdMaterial *materials = td_model_materials(model, library.assets);
    const TdMaterial *wood = &materials[td_model_find_material(model, "wood")];
    ck_assert_uint_eq(wood->maps[TD_MAP_COLOR].image->pixels[0], 7);
    ck_assert_str_eq(library.log, "");
    library_close(&library);
}
END_TEST

START_TEST(a_bad_file_names_its_cause) {
    test_write("m.obj", "");
    assert_refused("m.obj", "the file is empty");
    test_write("m.obj", "This is a letter, and no model at all.\n");
    assert_refused("m.obj", "damaged");
    test_write("m.obj", TRIANGLE "f 1 2 4\n");
    assert_refused("m.obj", "index out of range");
    test_write("m.fbx", TRIANGLE "f 1 2 3\n");
    assert_refused("m.fbx", "damaged");
}
END_TEST

// A copy of the tool, with a script in the reader's place.
START_TEST(a_reader_that_crashes_or_runs_out_of_time_is_survived) {
    test_needs_linux("the model importer");
    test_write("m.obj", TRIANGLE "f 1 2 3\n");
    ck_assert_int_eq(test_run("mkdir -p bin/plugins && cp " TEST_BUILD_DIR
                              "/tandem bin && cp " TEST_BUILD_DIR "/plugins/assimp.so bin/plugins")
                         .status,
                     0);
    assert_contains(test_run("bin/tandem inspect m.obj").err,
                    "m.obj: FBX and OBJ need plugins/tandem-assimp");
    const char *const rows[][2] = {{"SEGV", "m.obj: the file is damaged: assimp crashed"},
                                   {"XCPU", "m.obj: the file is damaged: assimp did not finish"}};
    for (size_t i = 0; i < TD_COUNT(rows); i++) {
        test_write("bin/plugins/tandem-assimp",
                   test_format("#!/bin/sh\nulimit -c 0\nkill -s %s $$\n", rows[i][0]));
        TestRun run = test_run("chmod +x bin/plugins/tandem-assimp && bin/tandem inspect m.obj");
        ck_assert_int_eq(run.status, 1);
        assert_contains(run.err, rows[i][1]);
    }
}
END_TEST

TEST_MAIN(units_and_axes_are_converted_once_for_meshes_empties_and_bones,
          clips_keep_pivots_joint_orientations_and_shapes,
          an_obj_file_finds_its_materials_and_images,
          what_assimp_misreads_in_an_mtl_file_is_mended_or_named,
          blanks_that_end_a_line_are_no_part_of_a_name, a_bad_file_names_its_cause,
          a_reader_that_crashes_or_runs_out_of_time_is_survived)
