#include "systems/physics/triangles.h"

#include "systems/physics/internal.h"

static void visit_hull(const TdSolid *solid, const TdHull *hull, TdTriangleVisit *visit,
                       void *user) {
    for (int face = 0; face < hull->face_count; face++) {
        int first = hull->face_start[face];
        for (int next = first + 1; next + 1 < hull->face_start[face + 1]; next++) {
            TdVec3 corners[3];
            for (int i = 0; i < 3; i++) {
                TdVec3 vertex = hull->vertices[hull->corners[i ? next + i - 1 : first]];
                corners[i] = td_matrix_point(&solid->pose, each_times(vertex, solid->extent));
            }
            visit(user, corners);
        }
    }
}

static void visit_mesh(const TdSolid *solid, TdTriangleVisit *visit, void *user) {
    for (uint32_t i = 0; i < solid->mesh->triangle_count; i++) {
        TdVec3 corners[3];
        for (int k = 0; k < 3; k++)
            corners[k] = add(solid->pose.origin,
                             td_soup_vertex(solid, solid->mesh->triangles[i].corners[k]));
        visit(user, corners);
    }
}

bool td_collider_triangles(const TdCollider *collider, const TdGeometry *geometry,
                           const TdTransform *transform, TdTriangleVisit *visit, void *user,
                           TdError *error) {
    TdPhysicsExtension extension = {0};
    td_hull_cylinder(&extension.cylinder);
    TdForm form = {0};
    bool has_form = collider->shape >= TD_SHAPE_HULL, owns_form = has_form && !collider->file;
    if (owns_form
            ? !td_form_open(&form, NULL, NULL, collider, false, error)
            : has_form && !td_form_borrow(&form, geometry, "its file", collider, false, error))
        return false;
    TdSolid solid = td_collider_solid(&extension, collider, has_form ? &form : NULL, transform);
    if (solid.kind == TD_SOLID_MESH) {
        visit_mesh(&solid, visit, user);
    } else if (solid.kind >= TD_SOLID_BOX) {
        visit_hull(&solid, solid.kind == TD_SOLID_BOX ? &td_unit_box : solid.hull, visit, user);
    } else {
        solid.extent = add(solid.extent, splat(solid.radius));
        visit_hull(&solid, &extension.cylinder, visit, user);
    }
    if (owns_form)
        td_form_close(&form, NULL);
    return true;
}
