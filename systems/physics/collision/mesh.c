#include "systems/physics/collision/mesh.h"

#include "runtime/base/arena.h"
#include "runtime/base/map.h"
#include "runtime/base/name.h"
#include "systems/physics/collision/sort.h"

#include <string.h>

enum {
    LEAF_TRIANGLES = 4
};

typedef struct Builder {
    TdSoup *mesh;
    TdSoupTriangle *triangles; // as given
    TdBounds *bounds;          // of each
    uint64_t *order, *spare;   // a sort key above the index of a triangle
} Builder;

static bool has_area(const TdVec3 *points, const uint32_t *corners) {
    TdVec3 u = sub(points[corners[1]], points[corners[0]]);
    TdVec3 v = sub(points[corners[2]], points[corners[0]]);
    return squared(cross(u, v)) > 1e-12f * squared(u) * squared(v);
}

bool td_soup_check(const TdVec3 *points, size_t point_count, const uint32_t *indices,
                   size_t index_count, TdError *error) {
    if (index_count % 3)
        return td_fail(error, "triangles has %zu indices, which is not three for each triangle",
                       index_count);
    for (size_t i = 0; i < index_count; i++)
        if (indices[i] >= point_count)
            return td_fail(error, "triangles names point %u, but there are %zu, counted from 0",
                           indices[i], point_count);
    for (size_t i = 0; i < index_count; i += 3)
        if (has_area(points, indices + i))
            return true;
    return td_fail(error, "a mesh needs points and at least one triangle that has an area");
}

// Maps each point to the first that equals it, so that triangles find their neighbours.
static bool weld(TdHeap *heap, const TdVec3 *points, size_t count, uint32_t *welded) {
    TdMap seen = {0};
    size_t i = 0;
    for (; i < count; i++) {
        TdVec3 point = add(points[i], splat(0)); // makes negative zero positive
        TdMapEntry *entry = td_map_put(&seen, heap, td_hash(&point, sizeof point) | 1);
        if (!entry)
            break;
        if (!entry->value)
            entry->value = i + 1;
        bool same = is_zero(sub(points[entry->value - 1], point));
        welded[i] = (uint32_t)(same ? entry->value - 1 : i);
    }
    td_map_free(&seen, heap);
    return i == count;
}

static bool find_wings(TdHeap *heap, TdSoupTriangle *triangles, size_t count) {
    TdMap open = {0};
    size_t i = 0;
    for (; i < 3 * count; i++) {
        TdSoupTriangle *triangle = &triangles[i / 3];
        uint32_t a = triangle->corners[i % 3], b = triangle->corners[(i + 1) % 3];
        TdMapEntry *entry = td_map_put(&open, heap, a < b ? td_key(a, b) : td_key(b, a));
        if (!entry)
            break;
        triangle->wings[i % 3] = TD_NO_WING;
        if (!entry->value) {
            entry->value = i + 1;
            continue;
        }
        size_t twin = entry->value - 1;
        triangle->wings[i % 3] = triangles[twin / 3].corners[(twin + 2) % 3];
        triangles[twin / 3].wings[twin % 3] = triangle->corners[(i + 2) % 3];
    }
    td_map_free(&open, heap);
    return i == 3 * count;
}

// Halves a run of triangles across the widest spread of their centres.
static void build_node(Builder *builder, uint32_t first, uint32_t count) {
    TdSoup *mesh = builder->mesh;
    TdSoupNode *node = &mesh->nodes[mesh->node_count++];
    uint64_t *order = builder->order + first;
    node->bounds = builder->bounds[(uint32_t)order[0]];
    TdBounds centres = bounds_around(bounds_centre(node->bounds), splat(0));
    for (uint32_t i = 1; i < count; i++) {
        TdBounds bounds = builder->bounds[(uint32_t)order[i]];
        node->bounds = bounds_join(node->bounds, bounds);
        centres = bounds_join(centres, bounds_around(bounds_centre(bounds), splat(0)));
    }
    if (count <= LEAF_TRIANGLES) {
        node->first = first;
        node->count = count;
        for (uint32_t i = 0; i < count; i++)
            mesh->triangles[first + i] = builder->triangles[(uint32_t)order[i]];
        return;
    }
    TdVec3 spread = sub(centres.high, centres.low);
    float widest = greatest_part(spread);
    int axis = spread.x == widest ? 0 : spread.y == widest ? 1 : 2;
    for (uint32_t i = 0; i < count; i++) {
        TdVec3 offset = sub(bounds_centre(builder->bounds[(uint32_t)order[i]]), centres.low);
        float place = widest > 0 ? part(offset, axis) / widest : 0;
        order[i] = td_key((uint32_t)(place * 65535), (uint32_t)order[i]);
    }
    td_sort_keys(order, builder->spare, count, 32);
    build_node(builder, first, count / 2);
    build_node(builder, first + count / 2, count - count / 2);
    node->first = mesh->node_count;
}

static TdSoup *allocate_mesh(TdHeap *heap, size_t point_count, uint32_t triangle_count) {
    // Every leaf of a tree that was split has two triangles or more.
    size_t size = sizeof(TdSoup) + point_count * sizeof(TdVec3) +
                  triangle_count * (sizeof(TdSoupTriangle) + sizeof(TdSoupNode));
    TdSoup *mesh = td_alloc_zeroed(heap, size);
    if (!mesh)
        return NULL;
    mesh->size = size;
    mesh->triangle_count = triangle_count;
    mesh->vertices = (void *)(mesh + 1);
    mesh->triangles = (void *)(mesh->vertices + point_count);
    mesh->nodes = (void *)(mesh->triangles + triangle_count);
    return mesh;
}

static TdSoup *build(TdArena *arena, const TdVec3 *points, size_t point_count,
                     const uint32_t *indices, size_t most) {
    uint32_t *welded = td_arena_alloc(arena, point_count * sizeof *welded), count = 0;
    Builder builder = {.triangles = td_arena_alloc(arena, most * sizeof(TdSoupTriangle)),
                       .bounds = td_arena_alloc(arena, most * sizeof(TdBounds)),
                       .order = td_arena_alloc(arena, most * sizeof(uint64_t)),
                       .spare = td_arena_alloc(arena, most * sizeof(uint64_t))};
    if (arena->failed || !weld(arena->heap, points, point_count, welded))
        return NULL;
    for (const uint32_t *given = indices; given < indices + 3 * most; given += 3) {
        if (!has_area(points, given))
            continue;
        TdVec3 corners[3];
        for (int k = 0; k < 3; k++) {
            builder.triangles[count].corners[k] = welded[given[k]];
            corners[k] = points[given[k]];
        }
        builder.bounds[count] = bounds_of_points(corners, 3);
        builder.order[count] = count;
        count++;
    }
    if (!find_wings(arena->heap, builder.triangles, count))
        return NULL;
    builder.mesh = allocate_mesh(arena->heap, point_count, count);
    if (builder.mesh) {
        memcpy(builder.mesh->vertices, points, point_count * sizeof *points);
        build_node(&builder, 0, count);
    }
    return builder.mesh;
}

TdSoup *td_soup_create(TdHeap *heap, const TdVec3 *points, size_t point_count,
                       const uint32_t *indices, size_t index_count, TdError *error) {
    if (!td_soup_check(points, point_count, indices, index_count, error))
        return NULL;
    TdArena arena = {.heap = heap};
    TdSoup *mesh = build(&arena, points, point_count, indices, index_count / 3);
    td_arena_free(&arena);
    if (!mesh)
        (void)td_fail_memory(error);
    return mesh;
}

TdSoup *td_soup_create_chain(TdHeap *heap, const TdVec3 *points, size_t count, TdError *error) {
    TdArena arena = {.heap = heap};
    TdVec3 *posts = td_arena_alloc(&arena, (2 * count + 1) * sizeof *posts);
    uint32_t *indices = td_arena_alloc(&arena, (6 * count + 1) * sizeof *indices);
    TdSoup *mesh = NULL;
    if (posts && indices) {
        for (uint32_t i = 0; i < 2 * count; i++) {
            posts[i] = (TdVec3){points[i / 2].x, points[i / 2].y, i % 2 ? 1.0f : -1.0f};
            for (uint32_t k = 0; k < 3; k++)
                indices[3 * i + k] = i + k;
        }
        mesh = td_soup_create(heap, posts, 2 * count, indices, count ? 6 * (count - 1) : 0, error);
    } else {
        (void)td_fail_memory(error);
    }
    td_arena_free(&arena);
    return mesh;
}

void td_soup_destroy(TdSoup *mesh, TdHeap *heap) {
    if (mesh)
        td_free(heap, mesh, mesh->size);
}
