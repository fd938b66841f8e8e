#include "runtime/render/mesh.h"

#include "runtime/base/memory.h"
#include "runtime/render/counted.h"

enum {
    WHOLE_WEIGHT = 65535,
    MOST_MORPHS = 1 << 25, // vertices times targets
};

static bool check_def(const TdMeshDef *def, TdError *error) {
    if (!def->vertex_count || def->vertex_count > TD_MESH_MOST_VERTICES)
        return td_fail(error, "a mesh has from 1 to %d vertices, not %u", TD_MESH_MOST_VERTICES,
                       def->vertex_count);
    if (!def->index_count || def->index_count % 3 || def->index_count > TD_MESH_MOST_INDICES)
        return td_fail(error, "a mesh has three indices for each of 1 to %d triangles, not %u",
                       TD_MESH_MOST_INDICES / 3, def->index_count);
    if (def->joint_count > TD_MESH_MOST_JOINTS)
        return td_fail(error, "a mesh has at most %d joints, not %u", TD_MESH_MOST_JOINTS,
                       def->joint_count);
    if (def->target_count > TD_MESH_MOST_TARGETS ||
        (uint64_t)def->target_count * def->vertex_count > MOST_MORPHS)
        return td_fail(error,
                       "a mesh of %u vertices cannot have %u morph targets: the limits are %d "
                       "targets, and %d for vertices times targets",
                       def->vertex_count, def->target_count, TD_MESH_MOST_TARGETS, MOST_MORPHS);
    return true;
}

static void *take(char **next, size_t size) {
    *next += size;
    return size ? *next - size : NULL;
}

TdMesh *td_mesh_create(const TdMeshDef *def, TdError *error) {
    if (!check_def(def, error))
        return NULL;
    size_t count = def->vertex_count;
    size_t vertices = count * sizeof(TdVertex), indices = def->index_count * sizeof(uint32_t);
    size_t skin = def->joint_count ? count * sizeof(TdVertexSkin) : 0;
    size_t morphs = count * def->target_count * sizeof(TdVertexMorph);
    size_t bounds = def->joint_count * sizeof(TdMeshBounds);
    size_t reach = def->target_count * sizeof(float);
    TdMesh *mesh = td_counted_create(
        sizeof *mesh + vertices + indices + skin + morphs + bounds + reach, NULL, error);
    if (!mesh)
        return NULL;
    *mesh = (TdMesh){def->vertex_count, def->index_count, def->joint_count,
                     def->target_count, .level_count = 1, .levels = {{0, def->index_count}}};
    char *next = (char *)(mesh + 1);
    mesh->vertices = take(&next, vertices);
    mesh->indices = take(&next, indices);
    mesh->skin = take(&next, skin);
    mesh->morphs = take(&next, morphs);
    mesh->joint_bounds = take(&next, bounds);
    mesh->target_reach = take(&next, reach);
    return mesh;
}

const TdMesh *td_mesh_retain(const TdMesh *mesh) {
    return td_counted_retain(mesh);
}

void td_mesh_release(const TdMesh *mesh) {
    td_counted_release(mesh);
}

static float least(float a, float b) {
    return a < b ? a : b;
}

static float most(float a, float b) {
    return a > b ? a : b;
}

TdMeshBounds td_mesh_bounds_joined(TdMeshBounds a, TdMeshBounds b) {
    return (TdMeshBounds){
        {least(a.low.x, b.low.x), least(a.low.y, b.low.y), least(a.low.z, b.low.z)},
        {most(a.high.x, b.high.x), most(a.high.y, b.high.y), most(a.high.z, b.high.z)}};
}

static TdVec3 absolute(TdVec3 v) {
    return (TdVec3){fabsf(v.x), fabsf(v.y), fabsf(v.z)};
}

TdMeshBounds td_mesh_bounds_moved(TdMeshBounds bounds, const TdMatrix *matrix) {
    if (bounds.low.x > bounds.high.x)
        return bounds;
    TdVec3 half = td_vec3_scale(td_vec3_sub(bounds.high, bounds.low), 0.5f);
    TdVec3 center = td_matrix_point(matrix, td_vec3_add(bounds.low, half));
    TdMatrix spread = {absolute(matrix->x), absolute(matrix->y), absolute(matrix->z)};
    half = td_matrix_direction(&spread, half);
    return (TdMeshBounds){td_vec3_sub(center, half), td_vec3_add(center, half)};
}

static bool is_finite(TdVec3 v) {
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

static bool check_indices(const TdMesh *mesh, TdError *error) {
    for (uint32_t i = 0; i < mesh->index_count; i++)
        if (mesh->indices[i] >= mesh->vertex_count)
            return td_fail(error, "a triangle uses vertex %u of a mesh that has %u",
                           mesh->indices[i], mesh->vertex_count);
    if (!mesh->level_count || mesh->level_count > TD_MESH_MOST_LEVELS)
        return td_fail(error, "a mesh has from 1 to %d levels of detail, not %u",
                       TD_MESH_MOST_LEVELS, mesh->level_count);
    for (uint32_t i = 0; i < mesh->level_count; i++) {
        const TdMeshLevel *level = &mesh->levels[i];
        if (!level->count || level->count % 3 || level->first % 3 || !(level->error >= 0) ||
            (uint64_t)level->first + level->count > mesh->index_count)
            return td_fail(error, "level of detail %u is not a range of the mesh's triangles", i);
    }
    return true;
}

static bool measure_vertices(TdMesh *mesh, TdError *error) {
    mesh->bounds = TD_MESH_BOUNDS_EMPTY;
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        const TdVertex *vertex = &mesh->vertices[i];
        if (!is_finite(vertex->position))
            return td_fail(error, "vertex %u has a position that is not finite", i);
        mesh->bounds =
            td_mesh_bounds_joined(mesh->bounds, (TdMeshBounds){vertex->position, vertex->position});
        const uint8_t *color = vertex->color;
        mesh->has_colors |= (color[0] & color[1] & color[2] & color[3]) != 255;
    }
    for (uint32_t target = 0; target < mesh->target_count; target++) {
        const TdVertexMorph *morphs = mesh->morphs + (size_t)target * mesh->vertex_count;
        for (uint32_t i = 0; i < mesh->vertex_count; i++) {
            if (!is_finite(morphs[i].position) || !is_finite(morphs[i].normal))
                return td_fail(error, "morph target %u is not finite at vertex %u", target, i);
            mesh->target_reach[target] =
                most(mesh->target_reach[target], td_vec3_length(morphs[i].position));
        }
    }
    return true;
}

// The heaviest joint takes what rounding leaves, or all of a vertex that has no weights.
static void balance(TdVertexSkin *skin) {
    uint32_t sum = 0, left = WHOLE_WEIGHT, heaviest = 0;
    for (uint32_t i = 0; i < 4; i++) {
        sum += skin->weights[i];
        heaviest = skin->weights[i] > skin->weights[heaviest] ? i : heaviest;
    }
    for (uint32_t i = 0; sum && i < 4; i++) {
        skin->weights[i] = (uint16_t)((uint32_t)skin->weights[i] * WHOLE_WEIGHT / sum);
        left -= skin->weights[i];
    }
    skin->weights[heaviest] = (uint16_t)(skin->weights[heaviest] + left);
}

static bool measure_skin(TdMesh *mesh, TdError *error) {
    for (uint32_t joint = 0; joint < mesh->joint_count; joint++)
        mesh->joint_bounds[joint] = TD_MESH_BOUNDS_EMPTY;
    for (uint32_t i = 0; mesh->skin && i < mesh->vertex_count; i++) {
        TdVertexSkin *skin = &mesh->skin[i];
        TdMeshBounds point = {mesh->vertices[i].position, mesh->vertices[i].position};
        balance(skin);
        for (int k = 0; k < 4; k++) {
            if (!skin->weights[k]) {
                skin->joints[k] = 0;
                continue;
            }
            if (skin->joints[k] >= mesh->joint_count)
                return td_fail(error, "vertex %u uses joint %u of a skin that has %u", i,
                               skin->joints[k], mesh->joint_count);
            TdMeshBounds *bounds = &mesh->joint_bounds[skin->joints[k]];
            *bounds = td_mesh_bounds_joined(*bounds, point);
        }
    }
    return true;
}

// The ways in which u grows and v shrinks across the triangles around a vertex.
typedef struct Slopes {
    TdVec3 right, up;
} Slopes;

static void add_slopes(const TdMesh *mesh, const uint32_t corners[3], Slopes *slopes) {
    const TdVertex *a = &mesh->vertices[corners[0]], *b = &mesh->vertices[corners[1]];
    const TdVertex *c = &mesh->vertices[corners[2]];
    TdVec3 ab = td_vec3_sub(b->position, a->position), ac = td_vec3_sub(c->position, a->position);
    TdVec2 to_b = {b->uv[0].x - a->uv[0].x, b->uv[0].y - a->uv[0].y};
    TdVec2 to_c = {c->uv[0].x - a->uv[0].x, c->uv[0].y - a->uv[0].y};
    float sign = to_b.x * to_c.y < to_c.x * to_b.y ? -1 : 1;
    TdVec3 right = td_vec3_add_scaled(td_vec3_scale(ab, to_c.y), ac, -to_b.y);
    TdVec3 up = td_vec3_add_scaled(td_vec3_scale(ab, to_c.x), ac, -to_b.x);
    for (int i = 0; i < 3; i++) {
        Slopes *sum = &slopes[corners[i]];
        *sum = (Slopes){td_vec3_add_scaled(sum->right, right, sign),
                        td_vec3_add_scaled(sum->up, up, sign)};
    }
}

static bool make_tangents(TdMesh *mesh, TdError *error) {
    uint32_t first = 0;
    while (first < mesh->vertex_count && mesh->vertices[first].tangent[3])
        first++;
    if (first == mesh->vertex_count)
        return true;
    Slopes *slopes = td_alloc_zeroed(NULL, mesh->vertex_count * sizeof *slopes);
    if (!slopes)
        return td_fail_memory(error);
    for (uint32_t i = 0; i < mesh->levels[0].count; i += 3)
        add_slopes(mesh, mesh->indices + mesh->levels[0].first + i, slopes);
    for (uint32_t i = first; i < mesh->vertex_count; i++) {
        TdVertex *vertex = &mesh->vertices[i];
        if (vertex->tangent[3])
            continue;
        TdVec3 normal = td_vertex_normal(vertex), right = slopes[i].right;
        TdVec3 tangent = td_vec3_add_scaled(right, normal, -td_vec3_dot(right, normal));
        if (!(td_vec3_dot(tangent, tangent) > 0))
            tangent =
                td_vec3_cross(normal, (TdVec3){fabsf(normal.x) < 0.9f, fabsf(normal.x) >= 0.9f});
        td_vertex_set_tangent(vertex, tangent,
                              td_vec3_dot(td_vec3_cross(normal, tangent), slopes[i].up));
    }
    td_free(NULL, slopes, mesh->vertex_count * sizeof *slopes);
    return true;
}

bool td_mesh_finish(TdMesh *mesh, TdError *error) {
    return check_indices(mesh, error) && measure_vertices(mesh, error) &&
           measure_skin(mesh, error) && make_tangents(mesh, error);
}

TdVec3 td_mesh_posed_position(const TdMesh *mesh, uint32_t vertex, const TdMatrix *joints,
                              const float *weights) {
    TdVec3 position = mesh->vertices[vertex].position, posed = {0};
    for (size_t target = 0; weights && target < mesh->target_count; target++)
        position = td_vec3_add_scaled(
            position, mesh->morphs[target * mesh->vertex_count + vertex].position, weights[target]);
    if (!joints || !mesh->skin)
        return position;
    const TdVertexSkin *skin = &mesh->skin[vertex];
    for (int i = 0; i < 4; i++)
        posed = td_vec3_add_scaled(posed, td_matrix_point(&joints[skin->joints[i]], position),
                                   (float)skin->weights[i] / WHOLE_WEIGHT);
    return posed;
}

static TdMeshBounds widened(TdMeshBounds bounds, float by) {
    TdVec3 margin = {by, by, by};
    return (TdMeshBounds){td_vec3_sub(bounds.low, margin), td_vec3_add(bounds.high, margin)};
}

// A skinned vertex lies between the places where its joints would each put it.
TdMeshBounds td_mesh_posed_bounds(const TdMesh *mesh, const TdMatrix *joints,
                                  const float *weights) {
    float reach = 0;
    for (uint32_t target = 0; weights && target < mesh->target_count; target++)
        reach += fabsf(weights[target]) * mesh->target_reach[target];
    if (!joints || !mesh->skin)
        return widened(mesh->bounds, reach);
    TdMeshBounds all = TD_MESH_BOUNDS_EMPTY;
    for (uint32_t joint = 0; joint < mesh->joint_count; joint++)
        all = td_mesh_bounds_joined(
            all, td_mesh_bounds_moved(widened(mesh->joint_bounds[joint], reach), &joints[joint]));
    return all;
}
