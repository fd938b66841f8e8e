// Lets a collider's `file` be a model: its triangles at rest, made once for all instances.
#include "resources/model_derived.h"
#include "systems/model/model_private.h"
#include "systems/physics/physics.h"

typedef struct Soup {
    TD_ARRAY_OF(TdVec3) points;
    TD_ARRAY_OF(uint32_t) indices;
} Soup;

static bool add_part(Soup *soup, const TdMeshInstance *part) {
    const TdMesh *mesh = part->mesh;
    const TdMatrix *m = &part->matrix;
    uint32_t first = soup->points.count, count = mesh->levels[0].count;
    if (!TD_RESERVE(&soup->points, NULL, (size_t)first + mesh->vertex_count) ||
        !TD_RESERVE(&soup->indices, NULL, (size_t)soup->indices.count + count))
        return false;
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        soup->points.items[soup->points.count++] =
            td_matrix_point(m, td_mesh_posed_position(mesh, i, part->joints, part->weights));
    bool mirrored = td_vec3_dot(td_vec3_cross(m->x, m->y), m->z) < 0;
    for (uint32_t i = 0; i < count; i++)
        soup->indices.items[soup->indices.count++] =
            first + mesh->indices[mesh->levels[0].first + (mirrored ? count - 1 - i : i)];
    return true;
}

static void *make_geometry(const TdModel *model, TdError *error) {
    static const TdMatrix own = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    TdStanceLayout layout = td_stance_layout(model);
    size_t size = (layout.size + layout.spare) * sizeof(TdMatrix);
    TdMatrix *stance = td_alloc(NULL, size);
    if (!stance) {
        (void)td_fail_memory(error);
        return NULL;
    }
    td_stance_compute(NULL, (TdEntity){0}, model, stance, stance + layout.size);
    Soup soup = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < model->parts.count; i++) {
        TdMeshInstance part = td_model_place_part(model, &model->parts.items[i], stance, &own);
        ok = add_part(&soup, &part) || td_fail_memory(error);
    }
    ok = ok && (soup.indices.count || td_fail(error, "it has no triangles"));
    TdGeometry *geometry = ok ? td_geometry_create(soup.points.items, soup.points.count,
                                                   soup.indices.items, soup.indices.count, error)
                              : NULL;
    TD_FREE_ARRAY(&soup.points, NULL);
    TD_FREE_ARRAY(&soup.indices, NULL);
    td_free(NULL, stance, size);
    return geometry;
}

static void destroy_geometry(void *geometry) {
    td_geometry_destroy(geometry);
}

static const TdGeometry *geometry_of(const void *model, TdError *error) {
    static const TdModelDerivation derivation = {make_geometry, destroy_geometry};
    return td_model_derived(model, &derivation, error);
}

bool td_model_geometry_register(TdRegistry *registry, TdError *error) {
    static const TdGeometrySourceDecl source = {geometry_of};
    return td_registry_add(registry, TD_KIND_GEOMETRY_SOURCE, TD_ASSET_MODEL, &source, error);
}
