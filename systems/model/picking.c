// For tools: the box around a model as it now stands, and where a ray meets its triangles.
#include "systems/model/model_private.h"

#include <float.h>

typedef void Visit(void *user, const TdMeshInstance *part);

static void visit_parts(TdModels *models, const TdModelComponent *row, Visit *visit, void *user) {
    static const TdMatrix own = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const TdModel *model =
        row->file ? td_asset_set_find(&models->assets, row->file, TD_ASSET_MODEL, NULL) : NULL;
    if (!model) {
        td_models_find_shapes(models);
        TdShapePiece pieces[TD_MOST_SHAPE_PIECES];
        size_t count = td_shape_pieces(models->shapes, row->file ? TD_MODEL_BOX : row->shape,
                                       row->file ? (TdVec3){1, 1, 1} : row->size, &own, pieces);
        for (size_t i = 0; i < count; i++)
            visit(user, &(TdMeshInstance){pieces[i].mesh, .matrix = pieces[i].matrix});
        return;
    }
    uint32_t slot = models->column->slots[row - (const TdModelComponent *)models->column->rows];
    const TdMatrix *stance =
        td_stance_now(models, td_entity_at(models->context->world, slot), model);
    for (size_t i = 0; stance && i < model->parts.count; i++) {
        TdMeshInstance part = td_model_place_part(model, &model->parts.items[i], stance, &own);
        if (!td_model_hides(row, model, model->parts.items[i].node))
            visit(user, &part);
    }
}

static void take_in(void *user, const TdMeshInstance *part) {
    TdMeshBounds *all = user, one = td_mesh_posed_bounds(part->mesh, part->joints, part->weights);
    *all = td_mesh_bounds_joined(*all, td_mesh_bounds_moved(one, &part->matrix));
}

bool td_models_measure(const TdGameContext *context, const void *row, TdEntityBounds *bounds) {
    TdMeshBounds all = TD_MESH_BOUNDS_EMPTY;
    if (((const TdModelComponent *)row)->visible)
        visit_parts(context->system, row, take_in, &all);
    *bounds = (TdEntityBounds){all.low, all.high};
    return all.low.x <= all.high.x;
}

typedef struct Search {
    TdRay ray;
    float nearest;
} Search;

// By Möller and Trumbore's method, from either side.
static void meet_triangle(Search *search, const TdVec3 corners[3]) {
    TdVec3 b = td_vec3_sub(corners[1], corners[0]), c = td_vec3_sub(corners[2], corners[0]);
    TdVec3 from = td_vec3_sub(search->ray.origin, corners[0]);
    TdVec3 p = td_vec3_cross(search->ray.direction, c), q = td_vec3_cross(from, b);
    float volume = td_vec3_dot(b, p);
    if (volume == 0)
        return;
    float u = td_vec3_dot(from, p) / volume, v = td_vec3_dot(search->ray.direction, q) / volume;
    float distance = td_vec3_dot(c, q) / volume;
    if (u >= -1e-5f && v >= -1e-5f && u + v <= 1 + 1e-5f && distance >= 0 &&
        distance < search->nearest)
        search->nearest = distance;
}

static void meet_part(void *user, const TdMeshInstance *part) {
    const TdMesh *mesh = part->mesh;
    const uint32_t *indices = mesh->indices + mesh->levels[0].first;
    for (uint32_t i = 0; i + 2 < mesh->levels[0].count; i += 3) {
        TdVec3 corners[3];
        for (uint32_t j = 0; j < 3; j++)
            corners[j] =
                td_matrix_point(&part->matrix, td_mesh_posed_position(mesh, indices[i + j],
                                                                      part->joints, part->weights));
        meet_triangle(user, corners);
    }
}

bool td_models_meet(const TdGameContext *context, const void *row, TdRay ray, float *distance) {
    Search search = {ray, FLT_MAX};
    visit_parts(context->system, row, meet_part, &search);
    *distance = search.nearest;
    return search.nearest < FLT_MAX;
}
