// The meshes of simple shapes. Each fills the cube from -0.5 to 0.5, and a matrix gives it its
// size, so all shapes of a kind are drawn together. A capsule is three, whose ends then stay round.
#include "systems/model/model_private.h"

#include <stdatomic.h>

#define KIND "shape meshes"

typedef enum Piece {
    PIECE_TUBE = TD_MODEL_CAPSULE,
    PIECE_TOP = TD_MODEL_PLANE + 1,
    PIECE_BOTTOM,
    PIECE_COUNT,
} Piece;

enum {
    SEGMENTS = 48,
    ARC_STEPS = 24, // from pole to pole
    LEVELS = 3,     // each with half the segments of the last
};

typedef struct TdShapeMeshes {
    _Atomic(TdMesh *) meshes[PIECE_COUNT];
} TdShapeMeshes;

// A ring of a shape that is turned about Y. They run from its top to its bottom.
typedef struct Ring {
    float radius, y;
    TdVec2 normal; // outward and up
    float v;       // negative on a flat end, where the picture lies flat too
} Ring;

// Faces -------------------------------------------------------------------------------------------

static TdMesh *make_faces(uint32_t count, float depth, TdError *error) {
    // Outward, and to the right in the picture.
    static const TdVec3 faces[][2] = {{{0, 1, 0}, {1, 0, 0}},  {{0, -1, 0}, {1, 0, 0}},
                                      {{0, 0, 1}, {1, 0, 0}},  {{0, 0, -1}, {-1, 0, 0}},
                                      {{1, 0, 0}, {0, 0, -1}}, {{-1, 0, 0}, {0, 0, 1}}};
    static const uint32_t corners[] = {0, 2, 1, 1, 2, 3};
    TdMesh *mesh = td_mesh_create(&(TdMeshDef){4 * count, 6 * count}, error);
    for (uint32_t face = 0; mesh && face < count; face++) {
        TdVec3 normal = faces[face][0], right = faces[face][1], up = td_vec3_cross(normal, right);
        for (uint32_t i = 0; i < 4; i++) {
            TdVec2 uv = {(float)(i & 1), (float)(i >> 1)};
            TdVec3 at = td_vec3_add_scaled(td_vec3_scale(normal, depth), right, uv.x - 0.5f);
            mesh->vertices[4 * face + i] =
                td_vertex(td_vec3_add_scaled(at, up, 0.5f - uv.y), normal, uv);
        }
        for (uint32_t i = 0; i < 6; i++)
            mesh->indices[6 * face + i] = 4 * face + corners[i];
    }
    return mesh;
}

// Round shapes ------------------------------------------------------------------------------------

// Writes the triangles between two rings, unless `out` is NULL, and counts their indices.
static uint32_t join(const Ring *rings, uint32_t upper, uint32_t lower, uint32_t step,
                     uint32_t *out) {
    if (rings[upper].radius == rings[lower].radius && rings[upper].y == rings[lower].y)
        return 0;
    uint32_t count = 0;
    for (uint32_t i = 0; i < SEGMENTS; i += step) {
        uint32_t a = upper * (SEGMENTS + 1) + i, b = lower * (SEGMENTS + 1) + i;
        const uint32_t triangles[2][3] = {{a, b, b + step}, {a, b + step, a + step}};
        for (int half = 0; half < 2; half++) {
            if (rings[half ? upper : lower].radius == 0)
                continue;
            if (out)
                memcpy(out + count, triangles[half], sizeof triangles[half]);
            count += 3;
        }
    }
    return count;
}

static uint32_t join_all(const Ring *rings, uint32_t count, uint32_t level, uint32_t *out) {
    uint32_t step = 1u << level, ring_step = count > ARC_STEPS / 2 ? step : 1, written = 0;
    for (uint32_t i = 0; i + ring_step < count; i += ring_step)
        written += join(rings, i, i + ring_step, step, out ? out + written : NULL);
    return written;
}

static TdVertex ring_vertex(const Ring *ring, uint32_t segment) {
    double angle = 2 * TD_PI * (segment % SEGMENTS) / SEGMENTS;
    float x = (float)-td_sin(angle), z = (float)-td_cos(angle);
    TdVec3 at = {x * ring->radius, ring->y, z * ring->radius};
    TdVec2 uv = ring->v < 0 ? (TdVec2){at.x + 0.5f, 0.5f + at.z * ring->normal.y}
                            : (TdVec2){(float)segment / SEGMENTS, ring->v};
    return td_vertex(at, (TdVec3){x * ring->normal.x, ring->normal.y, z * ring->normal.x}, uv);
}

static TdMesh *make_round(const Ring *rings, uint32_t count, TdError *error) {
    TdMeshDef def = {count * (SEGMENTS + 1)};
    for (uint32_t level = 0; level < LEVELS; level++)
        def.index_count += join_all(rings, count, level, NULL);
    TdMesh *mesh = td_mesh_create(&def, error);
    if (!mesh)
        return NULL;
    for (uint32_t i = 0; i < def.vertex_count; i++)
        mesh->vertices[i] = ring_vertex(&rings[i / (SEGMENTS + 1)], i % (SEGMENTS + 1));
    mesh->level_count = LEVELS;
    for (uint32_t level = 0, first = 0; level < LEVELS; level++) {
        float stray = level ? (float)(1 - td_cos(TD_PI * (1 << level) / SEGMENTS)) : 0;
        mesh->levels[level] =
            (TdMeshLevel){first, join_all(rings, count, level, mesh->indices + first), stray};
        first += mesh->levels[level].count;
    }
    return mesh;
}

// Part of a sphere, which takes the picture from `top` to `bottom`.
static TdMesh *make_arc(uint32_t first, uint32_t steps, float top, float bottom, TdError *error) {
    Ring rings[ARC_STEPS + 1];
    for (uint32_t i = 0; i <= steps; i++) {
        double angle = TD_PI * (first + i) / ARC_STEPS;
        TdVec2 normal = {(first + i) % ARC_STEPS ? (float)td_sin(angle) : 0, (float)td_cos(angle)};
        rings[i] = (Ring){normal.x / 2, normal.y / 2, normal,
                          top + (bottom - top) * (float)i / (float)steps};
    }
    return make_round(rings, steps + 1, error);
}

static TdMesh *make(int piece, TdError *error) {
    static const Ring cylinder[] = {{0, 0.5f, {0, 1}, -1},      {0.5f, 0.5f, {0, 1}, -1},
                                    {0.5f, 0.5f, {1, 0}, 0},    {0.5f, -0.5f, {1, 0}, 1},
                                    {0.5f, -0.5f, {0, -1}, -1}, {0, -0.5f, {0, -1}, -1}};
    // The ring near the tip keeps the light on its side smooth.
    static const Ring cone[] = {{0, 0.5f, {2, 1}, 0},
                                {0.05f, 0.4f, {2, 1}, 0.1f},
                                {0.5f, -0.5f, {2, 1}, 1},
                                {0.5f, -0.5f, {0, -1}, -1},
                                {0, -0.5f, {0, -1}, -1}};
    static const Ring tube[] = {{0.5f, 0.5f, {1, 0}, 0.25f}, {0.5f, -0.5f, {1, 0}, 0.75f}};
    switch (piece) {
    case TD_MODEL_SPHERE:
        return make_arc(0, ARC_STEPS, 0, 1, error);
    case PIECE_TOP:
        return make_arc(0, ARC_STEPS / 2, 0, 0.25f, error);
    case PIECE_BOTTOM:
        return make_arc(ARC_STEPS / 2, ARC_STEPS / 2, 0.75f, 1, error);
    case PIECE_TUBE:
        return make_round(tube, TD_COUNT(tube), error);
    case TD_MODEL_CYLINDER:
        return make_round(cylinder, TD_COUNT(cylinder), error);
    case TD_MODEL_CONE:
        return make_round(cone, TD_COUNT(cone), error);
    case TD_MODEL_PLANE:
        return make_faces(1, 0, error);
    default:
        return make_faces(6, 0.5f, error);
    }
}

// Sharing them ------------------------------------------------------------------------------------

static const TdMesh *mesh_of(TdShapeMeshes *shapes, int piece) {
    TdMesh *known = atomic_load(&shapes->meshes[piece]);
    if (known)
        return known;
    TdError error;
    TdMesh *made = make(piece, &error);
    if (made && td_mesh_finish(made, &error) &&
        atomic_compare_exchange_strong(&shapes->meshes[piece], &known, made))
        return made;
    td_mesh_release(made);
    return known;
}

static size_t place(TdShapeMeshes *shapes, int piece, TdVec3 size, float lift, const TdMatrix *pose,
                    TdShapePiece *out) {
    *out = (TdShapePiece){mesh_of(shapes, piece),
                          {td_vec3_scale(pose->x, size.x), td_vec3_scale(pose->y, size.y),
                           td_vec3_scale(pose->z, size.z),
                           td_vec3_add_scaled(pose->origin, pose->y, lift)}};
    return out->mesh != NULL;
}

size_t td_shape_pieces(TdShapeMeshes *shapes, TdModelShape shape, TdVec3 size, const TdMatrix *pose,
                       TdShapePiece pieces[TD_MOST_SHAPE_PIECES]) {
    if (shape != TD_MODEL_CAPSULE) {
        size.y = shape == TD_MODEL_PLANE ? 1 : size.y;
        return place(shapes, (int)shape, size, 0, pose, pieces);
    }
    float across = size.x < size.z ? size.x : size.z, middle = size.y - across;
    if (!(middle > 0))
        return place(shapes, TD_MODEL_SPHERE, size, 0, pose, pieces);
    TdVec3 end = {size.x, across, size.z};
    size_t count = place(shapes, PIECE_TUBE, (TdVec3){size.x, middle, size.z}, 0, pose, pieces);
    count += place(shapes, PIECE_TOP, end, middle / 2, pose, pieces + count);
    return count + place(shapes, PIECE_BOTTOM, end, -middle / 2, pose, pieces + count);
}

void td_models_find_shapes(TdModels *models) {
    if (!models->shapes)
        models->shapes = (TdShapeMeshes *)td_registry_find(
            td_resource_registry(models->context->resource), KIND, "model", NULL);
}

static void free_shapes(void *user) {
    TdShapeMeshes *shapes = user;
    for (int i = 0; i < PIECE_COUNT; i++)
        td_mesh_release(atomic_load(&shapes->meshes[i]));
    TD_DELETE(NULL, shapes);
}

bool td_shapes_register(TdRegistry *registry, TdError *error) {
    TdShapeMeshes *shapes = TD_NEW(NULL, TdShapeMeshes);
    if (shapes && td_registry_on_destroy(registry, free_shapes, shapes))
        return td_registry_add(registry, KIND, "model", shapes, error);
    if (shapes)
        free_shapes(shapes);
    return td_fail_memory(error);
}
