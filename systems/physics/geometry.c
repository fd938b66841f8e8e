// Hulls and meshes from points: in a collider itself, or in an asset that all instances share.
#include "resources/project.h"
#include "systems/physics/internal.h"

enum {
    // Wrapping more points than this would hold up the loading of a level that only wants its mesh.
    MOST_POINTS_TO_WRAP = 20000,
};

struct TdGeometry {
    uint32_t stamp;
    bool has_hull[2]; // by `flat`, as is the next
    TdHull hulls[2];
    TdSoup *mesh, *chain;
};

static uint64_t hash_of(const TdVec3 *points, size_t point_count, const uint32_t *indices,
                        size_t index_count) {
    uint64_t parts[] = {point_count ? td_hash(points, point_count * sizeof *points) : 0,
                        index_count ? td_hash(indices, index_count * sizeof *indices) : 0};
    return td_hash(parts, sizeof parts);
}

static bool check_points(const TdVec3 *points, size_t count, TdError *error) {
    for (size_t i = 0; i < count; i++)
        if (!is_within(points[i], TD_MOST_LENGTH))
            return td_fail(error, "point %zu is not a number, or is too far from the origin", i);
    return count >= 2 || td_fail(error, "it needs \"points\", or a \"file\" that has them");
}

TdGeometry *td_geometry_create(const TdVec3 *points, size_t point_count, const uint32_t *indices,
                               size_t index_count, TdError *error) {
    if (!check_points(points, point_count, error))
        return NULL;
    TdGeometry *geometry = TD_NEW(NULL, TdGeometry);
    if (!geometry) {
        (void)td_fail_memory(error);
        return NULL;
    }
    geometry->stamp = (uint32_t)hash_of(points, point_count, indices, index_count);
    if (index_count)
        geometry->mesh = td_soup_create(NULL, points, point_count, indices, index_count, error);
    else
        geometry->chain = td_soup_create_chain(NULL, points, point_count, error);
    if (!geometry->mesh && !geometry->chain) {
        td_geometry_destroy(geometry);
        return NULL;
    }
    TdError unfit;
    for (int flat = 0; flat < 2 && (!index_count || point_count <= MOST_POINTS_TO_WRAP); flat++)
        geometry->has_hull[flat] =
            td_hull_build(&geometry->hulls[flat], points, point_count, flat, &unfit);
    return geometry;
}

void td_geometry_destroy(TdGeometry *geometry) {
    if (!geometry)
        return;
    td_soup_destroy(geometry->mesh, NULL);
    td_soup_destroy(geometry->chain, NULL);
    TD_DELETE(NULL, geometry);
}

size_t td_geometry_bytes(const TdGeometry *geometry) {
    return sizeof *geometry + (geometry->mesh ? geometry->mesh : geometry->chain)->size;
}

// The asset type -------------------------------------------------------------------------------

typedef struct ShapeFile {
    TD_ARRAY_OF(TdVec3) points;
    TD_ARRAY_OF(uint32_t) triangles;
} ShapeFile;

static const TdField shape_file_fields[] = {
    TD_FIELD(ShapeFile, points, TD_ARRAY, .element = TD_VEC3,
             .doc = "The corners of a hull or a mesh, or the line of a chain."),
    TD_FIELD(ShapeFile, triangles, TD_ARRAY, .element = TD_UINT,
             .doc = "For a mesh: three indices of points for each, from 0."),
};
const TdDataFormatDecl td_shape_format = {TD_TYPE("shape", ShapeFile, shape_file_fields), 1};

static bool load_shape(TdAssetLoad *load, TdError *error) {
    TdArena arena = {0};
    TdValue value;
    ShapeFile file;
    if (td_data_format_read(&td_shape_format, load, &file, &arena, &value, error))
        load->data = td_geometry_create(file.points.items, file.points.count, file.triangles.items,
                                        file.triangles.count, error);
    td_type_release(&td_shape_format.type, &file, NULL);
    td_arena_free(&arena);
    load->data_size = load->data ? td_geometry_bytes(load->data) : 0;
    return load->data;
}

static void unload_shape(void *data) {
    td_geometry_destroy(data);
}

static void describe_shape(const void *data, TdArena *arena, TdValue *object) {
    const TdGeometry *geometry = data;
    td_value_set(arena, object, "triangles",
                 td_integer(geometry->mesh ? geometry->mesh->triangle_count : 0));
    td_value_set(arena, object, "hull_vertices",
                 td_integer(geometry->has_hull[0] ? geometry->hulls[0].vertex_count : 0));
}

const TdAssetTypeDecl td_shape_asset_type = {
    .name = "shape",
    .doc = "Points and triangles for hull, mesh and chain colliders.",
    .extensions = TD_NAMES(".shape.json"),
    .is_text = true,
    .load = load_shape,
    .unload = unload_shape,
    .describe = describe_shape,
};

static const TdGeometry *shape_geometry(const void *data, TdError *error) {
    (void)error;
    return data;
}

const TdGeometrySourceDecl td_shape_geometry_source = {shape_geometry};

// Forms ----------------------------------------------------------------------------------------

bool td_form_borrow(TdForm *form, const TdGeometry *geometry, const char *path,
                    const TdCollider *collider, bool flat, TdError *error) {
    if (!geometry)
        return td_fail(error, "%s has no shape to collide with: use a .shape.json file or a model",
                       path);
    form->stamp = geometry->stamp;
    if (collider->shape == TD_SHAPE_HULL) {
        form->hull = geometry->has_hull[flat] ? &geometry->hulls[flat] : NULL;
        return form->hull ||
               td_fail(
                   error,
                   "%s makes no hull: its points enclose nothing, or it is a mesh of more than %d",
                   path, MOST_POINTS_TO_WRAP);
    }
    form->mesh = collider->shape == TD_SHAPE_MESH ? geometry->mesh : geometry->chain;
    return form->mesh || td_fail(error, "%s has %s", path,
                                 geometry->mesh ? "triangles, so it is a mesh and no chain"
                                                : "no triangles, which a mesh needs");
}

static bool open_file(TdForm *form, const TdGameResource *resource, const TdCollider *collider,
                      bool flat, TdError *error) {
    form->asset = td_assets_acquire(td_resource_assets(resource), collider->file, NULL, error);
    if (!form->asset)
        return false;
    const char *path = td_asset_path(form->asset);
    const TdGeometrySourceDecl *source =
        td_registry_find(td_resource_registry(resource), TD_KIND_GEOMETRY_SOURCE,
                         td_asset_type(form->asset)->name, NULL);
    const TdGeometry *geometry =
        source ? source->geometry(td_asset_data(form->asset), error) : NULL;
    if (source && !geometry)
        return td_fail_within(error, "%s", path);
    return td_form_borrow(form, geometry, path, collider, flat, error);
}

static bool open_points(TdForm *form, TdHeap *heap, const TdCollider *collider, bool flat,
                        TdError *error) {
    const TdVec3 *points = collider->points.items;
    size_t count = collider->points.count;
    if (!check_points(points, count, error))
        return false;
    form->stamp =
        (uint32_t)hash_of(points, count, collider->triangles.items, collider->triangles.count);
    if (collider->shape == TD_SHAPE_HULL) {
        TdHull *hull = TD_NEW(heap, TdHull);
        form->hull = hull;
        return hull ? td_hull_build(hull, points, count, flat, error) : td_fail_memory(error);
    }
    form->mesh = collider->shape == TD_SHAPE_CHAIN
                     ? td_soup_create_chain(heap, points, count, error)
                     : td_soup_create(heap, points, count, collider->triangles.items,
                                      collider->triangles.count, error);
    return form->mesh;
}

bool td_form_open(TdForm *form, const TdGameResource *resource, TdHeap *heap,
                  const TdCollider *collider, bool flat, TdError *error) {
    *form = (TdForm){0};
    if (flat && collider->shape == TD_SHAPE_MESH)
        return td_fail(error, "a mesh needs three dimensions: use a chain, or hulls");
    if (collider->file ? open_file(form, resource, collider, flat, error)
                       : open_points(form, heap, collider, flat, error))
        return true;
    td_form_close(form, heap);
    return false;
}

void td_form_close(TdForm *form, TdHeap *heap) {
    if (form->asset)
        td_asset_release(form->asset);
    else if (form->hull)
        td_free(heap, (TdHull *)form->hull, sizeof(TdHull));
    else
        td_soup_destroy((TdSoup *)form->mesh, heap);
}

static uint64_t key_of(const TdCollider *collider) {
    uint64_t source = collider->file
                          ? collider->file
                          : hash_of(collider->points.items, collider->points.count,
                                    collider->triangles.items, collider->triangles.count);
    return source << 3 | collider->shape;
}

const TdForm *td_forms_peek(const TdPhysics *physics, const TdCollider *collider) {
    const TdMapEntry *entry = td_map_find(&physics->forms_by_key, key_of(collider));
    return entry ? entry->pointer : NULL;
}

TdForm *td_forms_find(TdPhysics *physics, const TdCollider *collider, TdError *error) {
    TdHeap *heap = physics->context->heap;
    uint64_t key = key_of(collider);
    TdMapEntry *entry = td_map_find(&physics->forms_by_key, key);
    if (entry)
        return entry->pointer;
    TdForm opened;
    if (!td_form_open(&opened, physics->context->resource, heap, collider,
                      physics->extension->near.flat, error))
        return NULL;
    TdForm *form = TD_NEW(heap, TdForm);
    entry = form ? td_map_put(&physics->forms_by_key, heap, key) : NULL;
    if (!entry) {
        td_form_close(&opened, heap);
        if (form)
            TD_DELETE(heap, form);
        (void)td_fail_memory(error);
        return NULL;
    }
    *form = opened;
    form->key = key;
    form->next = physics->forms;
    physics->has_idle_forms = true;
    return entry->pointer = physics->forms = form;
}

void td_forms_sweep(TdPhysics *physics, bool all) {
    for (TdForm **link = &physics->forms; *link && (all || physics->has_idle_forms);) {
        TdForm *form = *link;
        if (form->users && !all) {
            link = &form->next;
            continue;
        }
        *link = form->next;
        td_map_remove(&physics->forms_by_key, form->key);
        td_form_close(form, physics->context->heap);
        TD_DELETE(physics->context->heap, form);
    }
    physics->has_idle_forms = false;
}
