// Meshes and crowds as plain data: what they refuse, and what they work out.
#include "runtime/render/crowd.h"
#include "tests/support/test.h"

static TdError error;

// A triangle in the XY plane with two joints and one morph target.
static TdMesh *triangle(void) {
    TdMesh *mesh = td_mesh_create(&(TdMeshDef){3, 3, 2, 1}, &error);
    assert_ok(mesh);
    for (uint32_t i = 0; i < 3; i++) {
        TdVec3 at = {i == 1, i == 2, 0};
        mesh->vertices[i] = td_vertex(at, (TdVec3){0, 0, 5}, (TdVec2){at.x, 1 - at.y});
        mesh->indices[i] = i;
    }
    return mesh;
}

START_TEST(a_damaged_mesh_is_refused_with_its_cause) {
    assert_fails(td_mesh_create(&(TdMeshDef){3, 4}, &error), "three indices for each");
    assert_fails(td_mesh_create(&(TdMeshDef){3, 3, 5000}, &error), "at most 1024 joints");
    TdMesh *mesh = triangle();
    mesh->indices[2] = 3;
    assert_fails(td_mesh_finish(mesh, &error), "uses vertex 3 of a mesh that has 3");
    mesh->indices[2] = 2;
    mesh->levels[0].first = 3;
    assert_fails(td_mesh_finish(mesh, &error), "level of detail 0 is not a range");
    mesh->levels[0].first = 0;
    mesh->vertices[1].position.z = NAN;
    assert_fails(td_mesh_finish(mesh, &error), "vertex 1 has a position that is not finite");
    mesh->vertices[1].position.z = 0;
    mesh->skin[2] = (TdVertexSkin){{2}, {1}};
    assert_fails(td_mesh_finish(mesh, &error), "vertex 2 uses joint 2 of a skin that has 2");
    td_mesh_release(mesh);
}
END_TEST

START_TEST(a_pose_morphs_then_skins_within_its_bounds) {
    TdMesh *mesh = triangle();
    mesh->skin[1] = (TdVertexSkin){{0, 1}, {30, 10}};
    mesh->morphs[1].position.x = 2;
    assert_ok(td_mesh_finish(mesh, &error));
    const TdMatrix joints[2] = {{{2, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                                {{2, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 8}}};
    const float weight = 0.5f;
    TdVec3 at = td_mesh_posed_position(mesh, 1, joints, &weight);
    ck_assert_float_eq_tol(at.x, 4, 1e-3f);
    ck_assert_float_eq_tol(at.z, 2, 1e-3f);
    TdMeshBounds bounds = td_mesh_posed_bounds(mesh, joints, &weight);
    ck_assert_float_eq(bounds.high.x, 4);
    ck_assert_float_eq(bounds.high.z, 9);
    td_mesh_release(mesh);
}
END_TEST

START_TEST(a_damaged_crowd_is_refused) {
    assert_fails(td_crowd_create(&(TdCrowdMember){.scale = -1}, 1, &error), "negative scale");
    assert_fails(td_crowd_create(&(TdCrowdMember){.group = 4}, 1, &error), "from 0 to 3");
    TdMesh *mesh = triangle();
    assert_ok(td_mesh_finish(mesh, &error));
    const TdMatrix frames[2] = {0};
    TdFigure figure = {1, {{mesh, .first_joint = 1}}, 2, 1, frames};
    assert_fails(td_figure_create(&figure, &error), "needs joints that it lacks");
    td_mesh_release(mesh);
}
END_TEST

TEST_MAIN(a_damaged_mesh_is_refused_with_its_cause, a_pose_morphs_then_skins_within_its_bounds,
          a_damaged_crowd_is_refused)
