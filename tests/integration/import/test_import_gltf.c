// glTF files against what the specification says of them, by value.
#include "tests/integration/import/models.h"

static TdVec3 face_normal(const TdVec3 *corners) {
    return td_vec3_cross(td_vec3_sub(corners[1], corners[0]), td_vec3_sub(corners[2], corners[0]));
}

static const TdVertex *vertex_at(const TdMesh *mesh, TdVec3 position) {
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        if (is_near(mesh->vertices[i].position, position, 1e-5F))
            return &mesh->vertices[i];
    ck_abort_msg("there is no vertex at (%g, %g, %g)", position.x, position.y, position.z);
    return NULL;
}

START_TEST(a_bare_primitive_gets_flat_normals_and_the_default_material) {
    Gltf gltf = {0};
    GLTF_FLOATS(&gltf, "VEC3", 4, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1);
    gltf_add(&gltf, "SCALAR", GLTF_UNSIGNED_BYTE, 6, "", GLTF_ITEMS(uint8_t, 0, 1, 2, 0, 2, 3));
    gltf_write(&gltf, SOURCE("nodes": [{"mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}]));
    Library library = {0};
    const TdModel *model = load_here(&library, "m.gltf");
    const TdMesh *mesh = model->meshes.items[0];
    ck_assert_uint_eq(mesh->vertex_count, 6);
    assert_vector(td_vertex_normal(vertex_at(mesh, (TdVec3){1, 0, 0})), 0, 0, 1);
    assert_vector(td_vertex_normal(vertex_at(mesh, (TdVec3){0, 0, 1})), 1, 0, 0);
    const TdMaterial *material = td_model_materials(model, library.assets);
    ck_assert(material->metallic == 1 && material->roughness == 1 && material->color[0] == 1);
    ck_assert(!material->double_sided && material->alpha_mode == TD_ALPHA_OPAQUE);
    ck_assert_str_eq(library.log, "");
    library_close(&library);
}
END_TEST

START_TEST(strips_and_fans_keep_their_winding_and_lines_are_named) {
    Gltf gltf = {0};
    GLTF_FLOATS(&gltf, "VEC3", 5, 0, 1, 0, 0, 0, 0, 1, 1, 0, 1, 0, 0, 2, 1, 0);
    GLTF_FLOATS(&gltf, "VEC3", 4, 0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0);
    gltf_write(&gltf,
               SOURCE("nodes": [{"mesh": 0}], "meshes": [{"name": "kite", "primitives": [
        {"attributes": {"POSITION": 0}, "mode": 5}, {"attributes": {"POSITION": 1}, "mode": 6},
        {"attributes": {"POSITION": 1}, "mode": 1}]}]));
    Library library = {0};
    Posed posed = pose_model(load_here(&library, "m.gltf"), NULL, 0);
    ck_assert_uint_eq(posed.corner_count, 15);
    for (size_t i = 0; i < posed.corner_count; i += 3)
        assert_vector(face_normal(posed.corners + i), 0, 0, 1);
    assert_contains(library.log, "m.gltf: warning: mesh \"kite\"");
    assert_contains(library.log, "points and lines are not supported");
    library_close(&library);
}
END_TEST

START_TEST(normalised_and_sparse_attributes_are_read) {
    const char *normalized = ", \"normalized\": true";
    Gltf gltf = {0};
    gltf_add(&gltf, "VEC3", GLTF_FLOAT, 3,
             "," SOURCE("sparse": {"count": 1, "indices": {"bufferView": 1, "componentType": 5121}, "values": {"bufferView": 2}}),
                                   GLTF_ITEMS(float, 0, 0, 0, 1, 0, 0, 0, 1, 0));
    gltf_add(&gltf, "SCALAR", GLTF_UNSIGNED_BYTE, 1, "", GLTF_ITEMS(uint8_t, 2));
    GLTF_FLOATS(&gltf, "VEC3", 1, 0, 7, 0);
    gltf_add(&gltf, "VEC2", GLTF_UNSIGNED_SHORT, 3, normalized,
             GLTF_ITEMS(uint16_t, 0, 0, 0, 0, 65535, 13107));
    gltf_add(&gltf, "VEC2", GLTF_BYTE, 3, normalized, GLTF_ITEMS(int8_t, 0, 0, 0, 0, -128, 127));
    gltf_add(&gltf, "VEC3", GLTF_UNSIGNED_BYTE, 3, normalized,
             GLTF_ITEMS(uint8_t, 0, 0, 0, 0, 0, 0, 255, 51, 0));
    gltf_write(&gltf, SOURCE("nodes": [{"mesh": 0}], "meshes": [{"primitives": [{"attributes":
        {"POSITION": 0, "TEXCOORD_0": 3, "TEXCOORD_1": 4, "COLOR_0": 5}}]}]));
    Library library = {0};
    const TdVertex *vertex =
        vertex_at(load_here(&library, "m.gltf")->meshes.items[0], (TdVec3){0, 7, 0});
    ck_assert(vertex->uv[0].x == 1 && vertex->uv[0].y == 0.2F);
    ck_assert(vertex->uv[1].x == -1 && vertex->uv[1].y == 1);
    float color[4];
    td_vertex_color(vertex, color);
    ck_assert(color[0] == 1 && fabsf(color[1] - 0.2F) < 0.005F && color[2] == 0 && color[3] == 1);
    library_close(&library);
}
END_TEST

START_TEST(materials_keep_their_factors_samplers_and_extensions) {
    Gltf gltf = {0};
    gltf_add_triangle(&gltf);
    write_png("skin 1.png", 200);
    gltf_write(&gltf,
               SOURCE("nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "extensionsUsed": ["KHR_texture_transform", "KHR_materials_sheen"],
        "extensionsRequired": ["KHR_texture_transform"],
        "materials": [{"name": "sign", "alphaMode": "MASK", "alphaCutoff": 0.25, "doubleSided": true,
          "emissiveFactor": [1, 0.5, 0], "occlusionTexture": {"index": 0, "strength": 0.5, "texCoord": 1},
          "extensions": {"KHR_materials_unlit": {}, "KHR_materials_emissive_strength": {"emissiveStrength": 4}},
          "pbrMetallicRoughness": {"metallicFactor": 0.125, "baseColorTexture": {"index": 0, "extensions":
            {"KHR_texture_transform": {"offset": [0, 1], "rotation": 1.57079632679, "scale": [0.5, 0.25]}}}}}],
        "textures": [{"source": 0, "sampler": 0}], "images": [{"uri": "skin%201.png"}],
        "samplers": [{"wrapS": 33071, "wrapT": 33648, "magFilter": 9728, "minFilter": 9729}]));
    Library library = {0};
    const TdModel *model = load_here(&library, "m.gltf");
    ck_assert_uint_eq(td_assets_statistics(library.assets).loads, 1); // no image until one is drawn
    const TdMaterial *sign =
        &td_model_materials(model, library.assets)[td_model_find_material(model, "sign")];
    const TdMaterialMap *map = &sign->maps[TD_MAP_COLOR];
    ck_assert(sign->unlit && sign->double_sided && sign->alpha_mode == TD_ALPHA_MASK);
    ck_assert(sign->alpha_cutoff == 0.25F && sign->metallic == 0.125F && sign->emissive[1] == 2);
    ck_assert(sign->occlusion_strength == 0.5F && sign->maps[TD_MAP_OCCLUSION].uv_set == 1);
    ck_assert(map->image->pixels[0] == 200 && map->image == sign->maps[TD_MAP_OCCLUSION].image);
    ck_assert(map->wrap_u == TD_WRAP_CLAMP && map->wrap_v == TD_WRAP_MIRROR);
    ck_assert(map->nearest && map->no_mipmaps);
    // As in the extension's own example, the result stays in the image's lower left quarter.
    assert_vector(((TdVec3){map->across.x, map->across.y, map->offset.y}), 0, -0.5, 1);
    assert_vector(((TdVec3){map->down.x, map->down.y, map->offset.x}), 0.25, 0, 0);
    assert_contains(library.log, "extension KHR_materials_sheen is not supported");
    library_close(&library);
}
END_TEST

START_TEST(each_interpolation_gives_its_own_values) {
    Gltf gltf = {0};
    GLTF_FLOATS(&gltf, "SCALAR", 2, 1, 3);
    GLTF_FLOATS(&gltf, "VEC3", 2, 0, 0, 0, 8, 0, 0);
    GLTF_FLOATS(&gltf, "VEC3", 6, 9, 9, 9, 0, 0, 0, 0, 1, 0, 0, 0, 1, 8, 0, 0, 9, 9, 9);
    // 120 degrees about Z, written the long way round.
    gltf_add(&gltf, "VEC4", GLTF_SHORT, 2, ", \"normalized\": true",
             GLTF_ITEMS(int16_t, 0, 0, 0, 32767, 0, 0, -28377, -16384));
    const char *clips = "";
    const char *const rows[][4] = {{"step", "STEP", "1", "translation"},
                                   {"linear", "LINEAR", "1", "translation"},
                                   {"cubic", "CUBICSPLINE", "2", "translation"},
                                   {"step", "LINEAR", "3", "rotation"}};
    for (size_t i = 0; i < TD_COUNT(rows); i++)
        clips = test_format("%s%s" SOURCE({"name": "%s", "samplers": [{"interpolation": "%s", "input": 0, "output": %s}], "channels": [{"sampler": 0, "target": {"node": 0, "path": "%s"}}]}),
                          clips, i ? "," : "", rows[i][0], rows[i][1], rows[i][2], rows[i][3]);
    gltf_write(&gltf,
               test_format(SOURCE("nodes": [{"scale": [1, 1, 2]}], "animations": [%s]), clips));
    Library library = {0};
    const TdModel *model = load_here(&library, "m.gltf");
    ck_assert(model->clips.items[0].duration == 3);
    assert_vector(pose_model(model, "step", 2.99F).pose->position, 0, 0, 0);
    assert_vector(pose_model(model, "step", 3).pose->position, 8, 0, 0);
    assert_vector(pose_model(model, "linear", 0).pose->position, 0, 0, 0);
    assert_vector(pose_model(model, "linear", 1.5F).pose->position, 2, 0, 0);
    assert_vector(pose_model(model, "linear", 1.5F).pose->scale, 1, 1, 2);
    // A quarter of the way, Hermite's weights are 5/32, and 9/64 and -3/64 times the two seconds.
    assert_vector(pose_model(model, "cubic", 1.5F).pose->position, 1.25, 18.0 / 64, -6.0 / 64);
    assert_vector(pose_model(model, "cubic", 9).pose->position, 8, 0, 0);
    assert_vector(pose_model(model, "step.3", 1.5F).world->x, sqrt(3) / 2, 0.5, 0);
    library_close(&library);
}
END_TEST

START_TEST(skins_and_morph_targets_pose_their_meshes) {
    Gltf gltf = {0};
    gltf_add_triangle(&gltf);
    gltf_add(&gltf, "VEC4", GLTF_UNSIGNED_BYTE, 3, "",
             GLTF_ITEMS(uint8_t, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0));
    GLTF_FLOATS(&gltf, "VEC4", 3, 1, 0, 0, 0, 1, 0, 0, 0, 0.5F, 0.5F, 0, 0);
    GLTF_FLOATS(&gltf, "VEC3", 3, 0, 0, 4, 0, 0, 0, 0, 0, 0);
    GLTF_FLOATS(&gltf, "SCALAR", 2, 0, 1);
    // The joints share a name and come before their parent. A skinned node's own place is ignored.
    gltf_write(
        &gltf,
        SOURCE("nodes": [{"name": "bone", "translation": [10, 0, 0]},
          {"name": "bone", "children": [0]}, {"mesh": 0, "skin": 0, "translation": [0, 99, 0]}, {"mesh": 0}],
        "scenes": [{"nodes": [2, 1]}], "skins": [{"joints": [1, 0]}],
        "meshes": [{"weights": [0.25], "extras": {"targetNames": ["poke"]}, "primitives": [{"attributes":
          {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2}, "targets": [{"POSITION": 3}]}]}],
        "animations": [{"samplers": [{"input": 4, "output": 4}], "channels": [{"sampler": 0, "target": {"node": 2, "path": "weights"}}]}]));
    Library library = {0};
    const TdModel *model = load_here(&library, "m.gltf");
    ck_assert_uint_eq(model->triangles, 1); // the last node is in no scene
    ck_assert_str_eq(model->weight_names.items[0], "poke");
    Posed posed = pose_model(model, NULL, 0);
    assert_corner(posed, 0, 0, 1);
    assert_corner(posed, 11, 0, 0);
    assert_corner(posed, 5, 1, 0);
    assert_vector(model->bounds.high, 11, 1, 1);
    posed = pose_model(model, "clip0", 0.75F);
    assert_corner(posed, 0, 0, 3);
    library_close(&library);
}
END_TEST

START_TEST(a_mirroring_matrix_stays_one) {
    Gltf gltf = {0};
    gltf_add_triangle(&gltf);
    gltf_write(&gltf, SOURCE("nodes": [{"mesh": 0, "matrix": [0, 2, 0, 0, 3, 0, 0, 0, 0, 0, 4, 0, 5, 6, 7, 1]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}]));
    Library library = {0};
    TdMatrix world = load_here(&library, "m.gltf")->nodes.items[0].rest_world;
    assert_vector(world.x, 0, 2, 0);
    assert_vector(world.y, 3, 0, 0);
    assert_vector(world.z, 0, 0, 4);
    assert_vector(world.origin, 5, 6, 7);
    library_close(&library);
}
END_TEST

static float distance_to_centre(const TdMesh *mesh, const uint32_t *corners) {
    TdVec3 sum = {0};
    for (int i = 0; i < 3; i++)
        sum = td_vec3_add(sum, mesh->vertices[corners[i]].position);
    return td_vec3_length(sum) / 3;
}

// Without normals it is flat-shaded, so no two triangles share a vertex.
START_TEST(levels_of_detail_stay_within_their_errors) {
    enum {
        RINGS = 24,
        AROUND = 48
    };
    TdVec3 points[(RINGS + 1) * AROUND];
    uint16_t indices[RINGS * AROUND * 6], *next = indices;
    for (int i = 0; i < (RINGS + 1) * AROUND; i++) {
        int ring = i / AROUND, after = ring * AROUND + (i + 1) % AROUND;
        double down = (0.02 + 0.96 * ring / RINGS) * TD_PI, round = i * 2 * TD_PI / AROUND;
        points[i] = td_vec3_scale((TdVec3){(float)(sin(down) * cos(round)), (float)cos(down),
                                           (float)(sin(down) * sin(round))},
                                  10);
        int quad[] = {i, after, i + AROUND, after, after + AROUND, i + AROUND};
        for (int k = 0; ring < RINGS && k < 6; k++)
            *next++ = (uint16_t)quad[k];
    }
    Gltf gltf = {0};
    gltf_add(&gltf, "VEC3", GLTF_FLOAT, TD_COUNT(points), "", points, sizeof points);
    gltf_add(&gltf, "SCALAR", GLTF_UNSIGNED_SHORT, TD_COUNT(indices), "", indices, sizeof indices);
    gltf_write(&gltf, SOURCE("nodes": [{"mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}]));
    Library library = {0};
    const TdMesh *mesh = load_here(&library, "m.gltf")->meshes.items[0];
    ck_assert_uint_ge(mesh->level_count, 5);
    ck_assert(mesh->levels[0].count == TD_COUNT(indices) && mesh->levels[0].error == 0);
    for (uint32_t i = 1; i < mesh->level_count; i++) {
        TdMeshLevel level = mesh->levels[i];
        ck_assert(level.count < mesh->levels[i - 1].count &&
                  level.error > mesh->levels[i - 1].error);
        float sunk = 0;
        for (uint32_t k = 0; k < level.count; k += 3)
            sunk = fmaxf(sunk, 10 - distance_to_centre(mesh, mesh->indices + level.first + k));
        ck_assert_msg(sunk < 2 * level.error + 0.05F && sunk > level.error / 3,
                      "level %u has sunk by %g, and says %g", i, sunk, level.error);
    }
    library_close(&library);
}
END_TEST

#define PRIMITIVE(...)                                                                             \
    "\"nodes\": [{\"mesh\": 0}], \"meshes\": [{\"primitives\": [" #__VA_ARGS__ "]}]"

START_TEST(a_bad_file_names_its_line_and_cause) {
    Gltf gltf = {0};
    gltf_add_triangle(&gltf);
    gltf_add(&gltf, "SCALAR", GLTF_UNSIGNED_BYTE, 3, "", GLTF_ITEMS(uint8_t, 0, 1, 3));
    GLTF_FLOATS(&gltf, "VEC3", 4, 0, 0, 0);
    GLTF_FLOATS(&gltf, "VEC3", 3, 0, 0, 0, 1, 0, 0, NAN, 1, 0);
    GLTF_FLOATS(&gltf, "SCALAR", 3, 0, 2, 1);
    gltf_add(&gltf, "VEC4", GLTF_UNSIGNED_BYTE, 3, "",
             GLTF_ITEMS(uint8_t, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1));
    const char *joints = "0";
    for (int i = 0; i < TD_MESH_MOST_JOINTS; i++)
        joints = test_format("%s,0", joints);
    const char *skinned = SOURCE("nodes": [{"mesh": 0, "skin": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "JOINTS_0": 5, "WEIGHTS_0": 5}}]}]);
    const char *const rows[][2] = {
        {SOURCE("extensionsRequired": ["KHR_draco_mesh_compression"]),
                "m.gltf:2: it requires the extension KHR_draco_mesh_compression"},
         {PRIMITIVE({"attributes" : {"POSITION" : 9}}),
          "m.gltf:2: POSITION: there is no item 9 among the 6 accessors"},
         {PRIMITIVE({"attributes" : {"POSITION" : 0}, "indices" : 1}),
          "uses vertex 3 of a primitive that has 3"},
         {PRIMITIVE({"attributes" : {"POSITION" : 2}}),
          "m.gltf:5: an accessor of 4 elements does not fit"},
         {PRIMITIVE({"attributes" : {"POSITION" : 1}}), "cannot serve as POSITION"},
         {PRIMITIVE({"attributes" : {"POSITION" : 3}}), "not finite"},
         {PRIMITIVE({"attributes" : {"POSITION" : 0, "NORMAL" : 2}}),
          "NORMAL has 4 elements where 3 are needed"},
         {PRIMITIVE({"attributes" : {"POSITION" : "0"}}), "POSITION: expected a whole number"},
         {SOURCE("nodes": [{"children": [1]}, {"children": [0]}], "scenes": [{"nodes": [0]}]), "in a cycle"},
              {SOURCE("nodes": [{"children": [2]}, {"children": [2]}, {}]), "node 2 has two parents"},
                  {SOURCE("nodes": [{"scale": [1, 2]}]), "scale: expected 3 numbers, found 2"},
                   {SOURCE("nodes": [{"name": "arm"}], "animations": [{"name": "wave", "samplers": [{"input": 4, "output": 0}],
           "channels": [{"sampler": 0, "target": {"node": 0, "path": "scale"}}]}]),
                                   "clip \"wave\": the keys of node \"arm\" go back in time"},
                                  {test_format("%s, \"skins\": [{\"joints\": [0]}]", skinned),
                                   "uses joint 1 of a skin that has 1"},
                                  {test_format("%s, \"skins\": [{\"joints\": [%s]}]", skinned,
                                               joints),
                                   "a skin has 1025 joints, and may have from 1 to 1024"},
                                  {"\"nodes\": [", "it is damaged, or not glTF"},
                       };
    for (size_t i = 0; i < TD_COUNT(rows); i++) {
        gltf_write(&gltf, rows[i][0]);
        assert_refused("m.gltf", rows[i][1]);
    }
    gltf_write(&gltf, ONE_TRIANGLE);
    write_bytes("m data.bin", gltf.bytes, 10);
    assert_refused("m.gltf", "buffer 0 (m%20data.bin) is cut short: it has 10 of its");
    ck_assert(!remove("m data.bin"));
    assert_refused("m.gltf", "the project has no file \"m data.bin\"");
    test_write(
        "m.gltf",
        SOURCE({"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"type": "VEC3", "componentType": 5126, "count": 2000000000}]}));
    assert_refused("m.gltf", "far more elements than the file could hold");
    test_write("m.gltf", SOURCE({"asset": {"version": "1.0"}}));
    assert_refused("m.gltf", "it is glTF 1.0");
}
END_TEST

TEST_MAIN(a_bare_primitive_gets_flat_normals_and_the_default_material,
          strips_and_fans_keep_their_winding_and_lines_are_named,
          normalised_and_sparse_attributes_are_read,
          materials_keep_their_factors_samplers_and_extensions,
          each_interpolation_gives_its_own_values, skins_and_morph_targets_pose_their_meshes,
          a_mirroring_matrix_stays_one, levels_of_detail_stay_within_their_errors,
          a_bad_file_names_its_line_and_cause)
