// Models that other people's programs wrote: whole, cut and altered.
#include "runtime/base/random.h"
#include "runtime/base/text.h"
#include "tests/integration/import/models.h"

#define KHRONOS(name, form, suffix) "gltf/khronos/" name "/" form "/" name suffix
#define GLB(name) KHRONOS(name, "glTF-Binary", ".glb")
#define SAUSAGE "fbx/blender_279_sausage_7400_binary.fbx"
#define Z_UP "fbx/blender_340_z_up_7400_binary.fbx"
#define MAYA_CUBE "fbx/maya_cube_7500_ascii.fbx"

static bool open_samples(Library *library) {
    if (test_samples())
        library_open(library, test_samples());
    return library->assets != NULL;
}

// Reads the "v" lines here, so that the reference owes nothing to the importer.
static void assert_matches_obj(Posed posed, const char *name, float metres) {
    TdVec3 points[1024];
    size_t count = 0;
    const char *at = test_read(test_format("%s/fbx/expected/%s.obj", test_samples(), name));
    while ((at = strstr(at, "\nv "))) {
        float xyz[3];
        at += 3;
        for (int i = 0; i < 3; i++)
            xyz[i] = (float)td_number_parse(at + (*at == ' '), &at) * metres;
        ck_assert_uint_lt(count, TD_COUNT(points));
        points[count++] = (TdVec3){xyz[0], xyz[1], xyz[2]};
    }
    ck_assert_uint_ge(count, 8);
    size_t strays = 0;
    for (size_t i = 0; i < count; i++)
        strays += !has_point(posed.corners, posed.corner_count, points[i], 0.002F * metres);
    for (size_t i = 0; i < posed.corner_count; i++)
        strays += !has_point(points, count, posed.corners[i], 0.002F * metres);
    ck_assert_msg(!strays, "%s: %u points have no twin", name, (unsigned)strays);
}

START_TEST(fbx_geometry_and_skinned_poses_match_the_references) {
    Library library = {0};
    if (!open_samples(&library))
        return;
    assert_matches_obj(pose_model(library_load(&library, MAYA_CUBE), NULL, 0), "maya_cube", 0.01F);
    Posed cube = pose_model(library_load(&library, Z_UP), NULL, 0);
    assert_corner(cube, 0, 4, -1); // the tip of its child, a cone that the reference leaves out
    cube.corner_count = 36;
    assert_matches_obj(cube, "blender_340_z_up", 1);
    const TdModel *model = library_load(&library, SAUSAGE);
    assert_matches_obj(pose_model(model, "Skeleton|Base", 0), "blender_279_sausage_base_0", 1);
    assert_matches_obj(pose_model(model, "Skeleton|Spin", 15.0F / 24),
                       "blender_279_sausage_spin_15", 1);
    assert_matches_obj(pose_model(model, "Skeleton|Wiggle", 20.0F / 24),
                       "blender_279_sausage_wiggle_20", 1);
    TdMatrix bone = model->nodes.items[td_model_find_node(model, "Middle")].rest_world;
    ck_assert_float_eq_tol(td_vec3_length(bone.y), 1, 1e-3F);
    library_close(&library);
}
END_TEST

START_TEST(each_sample_has_its_triangles_clips_and_images) {
    static const struct {
        const char *path;
        unsigned triangles, clips, images;
    } rows[] = {
        {"gltf/kenney/character.glb", 550, 4, 1},
        {GLB("AlphaBlendModeTest"), 61, 0, 4},
        {GLB("AnimatedMorphCube"), 12, 1, 0},
        {GLB("BoxInterleaved"), 12, 0, 0},
        {GLB("Fox"), 576, 3, 1},
        {KHRONOS("Fox", "glTF", ".gltf"), 576, 3, 1},
        {GLB("InterpolationTest"), 110, 9, 1},
        {GLB("NegativeScaleTest"), 7724, 0, 2},
        {GLB("RiggedFigure"), 256, 1, 0},
        {KHRONOS("SimpleSkin", "glTF", ".gltf"), 8, 1, 0},
        {KHRONOS("SimpleSkin", "glTF-Embedded", ".gltf"), 8, 1, 0},
        {GLB("TextureCoordinateTest"), 10, 0, 1},
        {KHRONOS("TriangleWithoutIndices", "glTF", ".gltf"), 1, 0, 0},
        {KHRONOS("Unicode❤♻Test", "glTF", ".gltf"), 2, 0, 1},
        {GLB("VertexColorTest"), 36, 0, 2},
        {"fbx/blender_293_embedded_textures_7400_binary.fbx", 12, 0, 2},
        {"obj/box_without_lineending.obj", 12, 0, 0},
        {"obj/cube_usemtl.obj", 12, 0, 0},
        {"obj/spider.obj", 1368, 0, 4},
    };
    Library library = {0};
    if (!open_samples(&library))
        return;
    for (size_t i = 0; i < TD_COUNT(rows); i++) {
        const TdModel *model = library_load(&library, rows[i].path);
        ck_assert_msg(model->triangles == rows[i].triangles &&
                          model->clips.count == rows[i].clips &&
                          model->images.count == rows[i].images,
                      "%s has %u, %u and %u", rows[i].path, (unsigned)model->triangles,
                      (unsigned)model->clips.count, (unsigned)model->images.count);
        td_model_materials(model, library.assets);
    }
    ck_assert_msg(!strstr(library.log, "warning"), "%s", library.log);
    library_close(&library);
}
END_TEST

// The polygon is a ring, and a fan of triangles would cover its hole.
START_TEST(a_concave_face_keeps_its_area) {
    Library library = {0};
    if (!open_samples(&library))
        return;
    Posed posed = pose_model(library_load(&library, "obj/concave_polygon.obj"), NULL, 0);
    float area = 0, signed_area = 0;
    for (const TdVec3 *at = posed.corners; at < posed.corners + posed.corner_count; at += 3) {
        float twice = td_vec3_cross(td_vec3_sub(at[1], at[0]), td_vec3_sub(at[2], at[0])).x;
        area += fabsf(twice) / 2;
        signed_area += twice / 2;
    }
    ck_assert_msg(area > 0.1F && area - fabsf(signed_area) < 1e-4F, "%g, %g", area, signed_area);
    library_close(&library);
}
END_TEST

// Whether it loaded. If so it is posed; if not, the error must name it.
static bool survives(const char *name, const void *bytes, size_t size) {
    write_bytes(name, bytes, size);
    Library library = {0};
    TdError error;
    library_open(&library, ".");
    const TdModel *model = library_try(&library, name, &error);
    if (model)
        pose_model(model, model->clips.count ? model->clips.items[0].name : NULL, 0.3F);
    else
        ck_assert_msg(!strcmp(error.file, name) && *error.message, "%s", error.message);
    library_close(&library);
    return model != NULL;
}

START_TEST(cut_and_altered_files_are_refused_by_name_or_load) {
    static const struct {
        const char *path;
        size_t tries;
    } rows[] = {{GLB("AnimatedMorphCube"), 150},
                {KHRONOS("SimpleSkin", "glTF-Embedded", ".gltf"), 150},
                {Z_UP, 8},
                {MAYA_CUBE, 4}};
    TdRandom random = td_random_seeded(1);
    for (size_t i = 0; test_samples() && i < TD_COUNT(rows); i++) {
        TdBuffer file = read_bytes(test_format("%s/%s", test_samples(), rows[i].path));
        const char *name = test_format("m%s", strrchr(rows[i].path, '.'));
        ck_assert(survives(name, file.bytes, file.size));
        for (size_t quarters = 0; quarters < 4; quarters++)
            ck_assert_msg(!survives(name, file.bytes, file.size * quarters / 4), "%s at %u/4", name,
                          (unsigned)quarters);
        for (size_t k = 0; k < rows[i].tries; k++) {
            uint8_t *byte = &file.bytes[td_random_below(&random, file.size)], was = *byte;
            *byte = was >= '0' && was <= '9' ? (uint8_t)('0' + td_random_below(&random, 10))
                                             : (uint8_t)~was;
            survives(name, file.bytes, file.size);
            *byte = was;
        }
        td_buffer_free(&file);
    }
}
END_TEST

START_TEST(inspect_gives_triangles_bounds_and_clips) {
    test_needs_linux("the model importer");
    if (!test_samples())
        return;
    TestRun run = test_run("tandem inspect '%s/" GLB("AnimatedMorphCube") "'", test_samples());
    const TdValue *facts = test_json(run.out), *bounds = td_value_find(facts, "bounds");
    ck_assert_int_eq(td_value_find(facts, "triangles")->integer, 12);
    ck_assert_str_eq(test_json_text(td_value_find(facts, "clips")), "[\"Square\"]");
    ck_assert_str_eq(test_json_text(td_value_find(facts, "clip_seconds")), "{\"Square\":4.2}");
    ck_assert_double_eq_tol(td_value_number(&bounds->items[0].items[1]), -1, 1e-5);
    ck_assert_double_eq_tol(td_value_number(&bounds->items[1].items[2]), 1, 1e-5);
}
END_TEST

TEST_MAIN(fbx_geometry_and_skinned_poses_match_the_references,
          each_sample_has_its_triangles_clips_and_images, a_concave_face_keeps_its_area,
          cut_and_altered_files_are_refused_by_name_or_load,
          inspect_gives_triangles_bounds_and_clips)
