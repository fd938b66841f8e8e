// Making meshes cheap to draw, with meshoptimizer.
#include "plugins/assimp/import.h"

#include <meshoptimizer.h>

enum {
    FEWEST_TO_SIMPLIFY = 32 * 3, // indices
};

// How far one level may stray from the one before, as a share of the mesh's size.
#define MOST_STRAY 0.15F

static TdMeshDef resized(const TdMesh *mesh, size_t vertices, size_t indices) {
    return (TdMeshDef){(uint32_t)vertices, (uint32_t)indices, mesh->joint_count,
                       mesh->target_count};
}

static TdVertexMorph *morph_of(const TdMesh *mesh, size_t target, size_t vertex) {
    return &mesh->morphs[target * mesh->vertex_count + vertex];
}

static void copy_vertex(TdMesh *to, uint32_t at, const TdMesh *from, uint32_t vertex) {
    to->vertices[at] = from->vertices[vertex];
    if (to->skin)
        to->skin[at] = from->skin[vertex];
    for (size_t target = 0; target < to->target_count; target++)
        *morph_of(to, target, at) = *morph_of(from, target, vertex);
}

static void replace(TdMesh **mesh, TdMesh *with) {
    td_mesh_release(*mesh);
    *mesh = with;
}

// As long as twice the triangle's area.
static TdVec3 face(TdVec3 a, TdVec3 b, TdVec3 c) {
    return td_vec3_cross(td_vec3_sub(b, a), td_vec3_sub(c, a));
}

static TdVec3 face_of(const TdMesh *mesh, const uint32_t corners[3]) {
    const TdVertex *all = mesh->vertices;
    return face(all[corners[0]].position, all[corners[1]].position, all[corners[2]].position);
}

static void flatten_triangle(TdMesh *mesh, uint32_t first) {
    TdVertex *corners = mesh->vertices + first;
    TdVertex flat = td_vertex((TdVec3){0}, face_of(mesh, mesh->indices + first), (TdVec2){0});
    for (int i = 0; i < 3; i++) {
        memcpy(corners[i].normal, flat.normal, sizeof flat.normal);
        memset(corners[i].tangent, 0, sizeof flat.tangent);
    }
    for (size_t target = 0; target < mesh->target_count; target++) {
        TdVertexMorph *morphs = morph_of(mesh, target, first);
        TdVec3 moved[3];
        for (int i = 0; i < 3; i++)
            moved[i] = td_vec3_add(corners[i].position, morphs[i].position);
        TdVertex morphed = td_vertex((TdVec3){0}, face(moved[0], moved[1], moved[2]), (TdVec2){0});
        for (int i = 0; i < 3; i++)
            morphs[i].normal = td_vec3_sub(td_vertex_normal(&morphed), td_vertex_normal(&flat));
    }
}

void import_flatten(Import *import, TdMesh **mesh) {
    uint32_t count = (*mesh)->index_count;
    TdMesh *flat = import_new_mesh(import, resized(*mesh, count, count));
    if (!flat)
        return;
    for (uint32_t i = 0; i < count; i++) {
        copy_vertex(flat, i, *mesh, (*mesh)->indices[i]);
        flat->indices[i] = i;
    }
    for (uint32_t i = 0; i < count; i += 3)
        flatten_triangle(flat, i);
    replace(mesh, flat);
}

// No direction is packed as zeros, so they mark a normal that is still to be found.
TdVertex import_vertex(TdVec3 position, TdVec3 normal, TdVec2 uv) {
    TdVertex vertex = td_vertex(position, normal, uv);
    float squared = td_vec3_dot(normal, normal);
    if (!(squared > 0 && isfinite(squared)))
        memset(vertex.normal, 0, sizeof vertex.normal);
    return vertex;
}

// Exporters write both faults, at poles and in faces without area.
static void mend_vertices(Import *import, TdMesh *mesh) {
    bool lost_uvs = false;
    for (uint32_t i = 0; i < mesh->index_count; i++) {
        TdVertex *vertex = &mesh->vertices[mesh->indices[i]];
        if (!(vertex->normal[0] | vertex->normal[1] | vertex->normal[2])) {
            TdVertex flat =
                td_vertex((TdVec3){0}, face_of(mesh, mesh->indices + i - i % 3), (TdVec2){0});
            memcpy(vertex->normal, flat.normal, sizeof flat.normal);
        }
        for (int set = 0; set < 2; set++) {
            if (isfinite(vertex->uv[set].x) && isfinite(vertex->uv[set].y))
                continue;
            vertex->uv[set] = (TdVec2){0};
            lost_uvs = true;
        }
    }
    if (lost_uvs)
        import_remark(import, TD_LOG_WARNING, "some of its UVs are not finite, and are taken as 0");
}

// Numbers the vertices so that equal ones get one number and unused ones UINT32_MAX, and says how
// many numbers there are. Without `shading`, normals and tangents may differ.
static size_t classify(const TdMesh *mesh, bool shading, uint64_t *keys, uint32_t *classes) {
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        struct {
            uint64_t so_far;
            TdVertexMorph morph;
        } link = {mesh->skin ? td_hash(&mesh->skin[i], sizeof *mesh->skin) : 0};
        for (size_t target = 0; target < mesh->target_count; target++) {
            link.morph = *morph_of(mesh, target, i);
            link.morph.normal = shading ? link.morph.normal : (TdVec3){0};
            link.so_far = td_hash(&link, sizeof link);
        }
        keys[i] = link.so_far;
    }
    const TdVertex *first = mesh->vertices;
    struct meshopt_Stream streams[] = {
        {keys, sizeof *keys, sizeof *keys},
        {&first->position, sizeof first->position, sizeof *first},
        {first->color, sizeof first->color, sizeof *first},
        {first->uv, sizeof first->uv, sizeof *first},
        {first->normal, sizeof first->normal, sizeof *first},
        {first->tangent, sizeof first->tangent, sizeof *first},
    };
    return meshopt_generateVertexRemapMulti(classes, mesh->indices, mesh->index_count,
                                            mesh->vertex_count, streams, shading ? 6 : 4);
}

// Room to work in, with an item for each vertex unless noted.
typedef struct Work {
    uint64_t *keys;
    uint32_t *classes, *order;
    uint32_t *first_member, *next_member; // of a class
    TdVec3 *places;                       // of each class
    uint32_t *simple;                     // a level, as classes
    uint32_t *levels;                     // the indices of all levels
} Work;

// Merges equal vertices, orders triangles for the GPU's cache, and vertices by their first use.
static TdMesh *weld(Import *import, TdMesh *mesh, const Work *work) {
    size_t count = classify(mesh, true, work->keys, work->classes), indices = mesh->index_count;
    TdMesh *welded = import_new_mesh(import, resized(mesh, count, indices));
    if (!welded)
        return NULL;
    meshopt_remapIndexBuffer(work->simple, mesh->indices, indices, work->classes);
    meshopt_optimizeVertexCache(welded->indices, work->simple, indices, count);
    meshopt_optimizeVertexFetchRemap(work->order, welded->indices, indices, count);
    meshopt_remapIndexBuffer(welded->indices, welded->indices, indices, work->order);
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        if (work->classes[i] != UINT32_MAX)
            copy_vertex(welded, work->order[work->classes[i]], mesh, i);
    return welded;
}

// Levels of detail ----------------------------------------------------------------------------

// Gives each corner the vertex of its class that faces most as the triangle does.
static void choose_vertices(const TdMesh *mesh, const Work *work, size_t count, uint32_t *out) {
    enum {
        MOST_TRIED = 32
    };
    for (size_t i = 0; i < count; i++) {
        const uint32_t *corners = work->simple + i / 3 * 3;
        TdVec3 normal =
            face(work->places[corners[0]], work->places[corners[1]], work->places[corners[2]]);
        uint32_t member = out[i] = work->first_member[work->simple[i]];
        float best = -INFINITY;
        for (int tried = 0; member != UINT32_MAX && tried < MOST_TRIED; tried++) {
            float likeness = td_vec3_dot(td_vertex_normal(&mesh->vertices[member]), normal);
            if (likeness > best) {
                best = likeness;
                out[i] = member;
            }
            member = work->next_member[member];
        }
    }
}

// The simplifier measures only the shape at rest, so it takes a painted floor or a straight arm for
// free to remove. A level's error is therefore at least a share of its triangles' size.
static float least_error(const TdMesh *mesh, const uint32_t *indices, size_t count) {
    double squares = 0;
    for (size_t i = 0; i < count; i += 3)
        squares += td_vec3_length(face_of(mesh, indices + i));
    bool painted = false;
    for (size_t i = 0; mesh->has_colors && i < mesh->index_count; i++) {
        const uint8_t *color = mesh->vertices[mesh->indices[i]].color;
        painted |= memcmp(color, mesh->vertices[mesh->indices[i / 3 * 3]].color, 4) != 0;
    }
    float share = painted ? 0.25F : mesh->skin || mesh->morphs ? 0.08F : 0.01F;
    return share * (float)sqrt(squares * 3 / (double)count);
}

// Vertices that differ only in shading count as one here, or nothing flat-shaded could be reduced.
static size_t gather_classes(const TdMesh *mesh, const Work *work) {
    size_t count = classify(mesh, false, work->keys, work->classes);
    memset(work->first_member, 0xff, count * sizeof *work->first_member);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        uint32_t class = work->classes[i];
        work->places[class] = mesh->vertices[i].position;
        work->next_member[i] = work->first_member[class];
        work->first_member[class] = i;
    }
    meshopt_remapIndexBuffer(work->simple, mesh->indices, mesh->index_count, work->classes);
    return count;
}

// Fills `work->levels`, which has room for four times the mesh's indices, and gives their count.
// Open edges stay, since another mesh may meet this one there.
static uint32_t make_levels(const TdMesh *mesh, const Work *work, TdMeshLevel *levels) {
    size_t classes = gather_classes(mesh, work);
    float size = meshopt_simplifyScale(&work->places->x, classes, sizeof(TdVec3)), strayed = 0;
    memcpy(work->levels, mesh->indices, mesh->index_count * sizeof *mesh->indices);
    levels[0] = mesh->levels[0];
    uint32_t made = 1;
    for (; made < TD_MESH_MOST_LEVELS && levels[made - 1].count >= FEWEST_TO_SIMPLIFY; made++) {
        TdMeshLevel last = levels[made - 1];
        uint32_t first = last.first + last.count, *indices = work->levels + first;
        float stray = 0;
        size_t count = meshopt_simplify(work->simple, work->simple, last.count, &work->places->x,
                                        classes, sizeof(TdVec3), last.count / 6 * 3, MOST_STRAY,
                                        meshopt_SimplifyLockBorder, &stray);
        if (!count || count > last.count / 4 * 3 || first + count > TD_MESH_MOST_INDICES)
            break;
        choose_vertices(mesh, work, count, indices);
        meshopt_optimizeVertexCache(indices, indices, count, mesh->vertex_count);
        strayed += stray * size;
        float error = fmaxf(fmaxf(strayed, last.error), least_error(mesh, indices, count));
        levels[made] = (TdMeshLevel){first, (uint32_t)count, error};
    }
    return made;
}

static TdMesh *with_levels(Import *import, const TdMesh *mesh, const Work *work) {
    TdMeshLevel levels[TD_MESH_MOST_LEVELS] = {0};
    uint32_t count = make_levels(mesh, work, levels);
    size_t indices = levels[count - 1].first + levels[count - 1].count;
    TdMesh *whole = import_new_mesh(import, resized(mesh, mesh->vertex_count, indices));
    if (!whole)
        return NULL;
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        copy_vertex(whole, i, mesh, i);
    memcpy(whole->indices, work->levels, indices * sizeof *whole->indices);
    memcpy(whole->levels, levels, sizeof levels);
    whole->level_count = count;
    return whole;
}

// meshoptimizer takes finite positions for granted, and squares them.
static bool finish(Import *import, TdMesh *mesh) {
    TdError cause;
    if (!td_mesh_finish(mesh, &cause))
        return import_fail_with(import, &cause);
    return td_vec3_length(td_vec3_sub(mesh->bounds.high, mesh->bounds.low)) < 1e9F ||
           import_fail(import, "a mesh is more than a billion units across, so it must be damaged");
}

void import_optimize(Import *import, TdMesh **mesh) {
    size_t vertices = (*mesh)->vertex_count, indices = (*mesh)->index_count;
    TdArena scratch = {0};
    Work work = {
        .keys = td_arena_alloc(&scratch, vertices * sizeof(uint64_t)),
        .classes = td_arena_alloc(&scratch, vertices * sizeof(uint32_t)),
        .order = td_arena_alloc(&scratch, vertices * sizeof(uint32_t)),
        .first_member = td_arena_alloc(&scratch, vertices * sizeof(uint32_t)),
        .next_member = td_arena_alloc(&scratch, vertices * sizeof(uint32_t)),
        .places = td_arena_alloc(&scratch, vertices * sizeof(TdVec3)),
        .simple = td_arena_alloc(&scratch, indices * sizeof(uint32_t)),
        .levels = td_arena_alloc(&scratch, 4 * indices * sizeof(uint32_t)),
    };
    if (scratch.failed)
        import_fail(import, TD_OUT_OF_MEMORY);
    mend_vertices(import, *mesh);
    TdMesh *welded = import->failed ? NULL : weld(import, *mesh, &work);
    TdMesh *whole = welded && finish(import, welded) ? with_levels(import, welded, &work) : NULL;
    if (whole)
        replace(mesh, whole);
    td_mesh_release(welded);
    td_arena_free(&scratch);
}
