// Opening a folder of models in a test, writing small glTF files, and looking at the results.
#pragma once

#include "resources/model.h"
#include "resources/project.h"
#include "runtime/base/file.h"
#include "systems/builtin.h"
#include "tests/support/test.h"

#include <stdio.h>

// One start of a game, which has a cache only if its folder has a project.json.
typedef struct Library {
    TdRegistry *registry;
    TdGameResource *resource;
    TdAssets *assets;
    TdAsset *asset; // the last one loaded
    const char *log;
} Library;

static inline void library_hear(void *user, TdLogLevel level, const char *line) {
    (void)level;
    Library *library = user;
    library->log = test_format("%s%s\n", library->log, line);
}

static inline void library_close(Library *library) {
    td_asset_release(library->asset);
    td_resource_release(library->resource);
    td_registry_release(library->registry);
    *library = (Library){0};
}

// Start with a zeroed library. Opening it again is a new start.
static inline void library_open(Library *library, const char *folder) {
    TdError error;
    if (library->registry)
        library_close(library);
    *library = (Library){td_builtin_registry_create(&error), .log = ""};
    TdResourceDef def = {library->registry, .folder = folder, .log = {library_hear, library}};
    assert_ok(library->resource = td_resource_create(&def, &error));
    library->assets = td_resource_assets(library->resource);
}

static inline const TdModel *library_try(Library *library, const char *path, TdError *error) {
    TdAssetId id;
    ck_assert(td_names_add(td_resource_names(library->resource), path, &id, error));
    td_asset_release(library->asset);
    library->asset = td_assets_acquire(library->assets, id, TD_ASSET_MODEL, error);
    return library->asset ? td_asset_data(library->asset) : NULL;
}

static inline const TdModel *library_load(Library *library, const char *path) {
    TdError error;
    const TdModel *model = library_try(library, path, &error);
    assert_ok(model);
    return model;
}

// A new start in the working folder.
static inline const TdModel *load_here(Library *library, const char *path) {
    library_open(library, ".");
    return library_load(library, path);
}

static inline void assert_refused(const char *path, const char *part) {
    Library library = {0};
    TdError error;
    library_open(&library, ".");
    assert_fails(library_try(&library, path, &error), part);
    ck_assert_str_eq(error.file, path);
    library_close(&library);
}

static inline TdBuffer read_bytes(const char *path) {
    TdError error;
    TdBuffer bytes = {0};
    assert_ok(td_file_read(path, TD_ASSET_MOST_BYTES, &bytes, &error));
    return bytes;
}

// Without the flush of td_file_write, since some tests write hundreds.
static inline void write_bytes(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    ck_assert(file && fwrite(bytes, 1, size, file) == size && !fclose(file));
}

// Posing --------------------------------------------------------------------------------------

typedef struct Posed {
    TdNodePose *pose;
    TdMatrix *world;
    float *weights;
    TdVec3 *corners; // of every triangle, in the model's space
    size_t corner_count;
} Posed;

// A NULL clip is the rest pose.
static inline Posed pose_model(const TdModel *model, const char *clip, float seconds) {
    TdArena *arena = test_arena();
    Posed posed = {td_arena_alloc(arena, model->nodes.count * sizeof(TdNodePose) + 1),
                   td_arena_alloc(arena, model->nodes.count * sizeof(TdMatrix) + 1),
                   td_arena_alloc(arena, model->weights.count * sizeof(float) + 1),
                   td_arena_alloc(arena, model->triangles * 3 * sizeof(TdVec3) + 1)};
    td_model_rest(model, posed.pose, posed.weights);
    if (clip) {
        ck_assert_msg(td_model_find_clip(model, clip) >= 0, "there is no clip %s", clip);
        td_model_sample(model, td_model_find_clip(model, clip), seconds, posed.pose, posed.weights);
    }
    td_model_compose(model, posed.pose, posed.world);
    for (size_t i = 0; i < model->parts.count; i++) {
        const TdModelPart *part = &model->parts.items[i];
        const TdMesh *mesh = model->meshes.items[part->mesh];
        TdMatrix *palette = td_arena_alloc(arena, mesh->joint_count * sizeof *palette + 1);
        if (part->skin >= 0)
            td_model_palette(model, part->skin, posed.world, palette);
        for (uint32_t k = 0; k < mesh->levels[0].count; k++) {
            TdVec3 point =
                td_mesh_posed_position(mesh, mesh->indices[mesh->levels[0].first + k], palette,
                                       posed.weights + model->nodes.items[part->node].first_weight);
            posed.corners[posed.corner_count++] =
                part->skin >= 0 ? point : td_matrix_point(&posed.world[part->node], point);
        }
    }
    return posed;
}

static inline bool is_near(TdVec3 a, TdVec3 b, float within) {
    return td_vec3_length(td_vec3_sub(a, b)) <= within;
}

static inline bool has_point(const TdVec3 *points, size_t count, TdVec3 point, float within) {
    for (size_t i = 0; i < count; i++)
        if (is_near(points[i], point, within))
            return true;
    return false;
}

#define assert_vector(vector, X, Y, Z)                                                             \
    do {                                                                                           \
        TdVec3 found = (vector);                                                                   \
        ck_assert_msg(is_near(found, (TdVec3){(float)(X), (float)(Y), (float)(Z)}, 1e-3F),         \
                      "%s is (%g, %g, %g)", #vector, found.x, found.y, found.z);                   \
    } while (0)

#define assert_corner(posed, X, Y, Z)                                                              \
    ck_assert(has_point((posed).corners, (posed).corner_count,                                     \
                        (TdVec3){(float)(X), (float)(Y), (float)(Z)}, 1e-3F))

// Writing glTF --------------------------------------------------------------------------------

enum {
    GLTF_BYTE = 5120,
    GLTF_UNSIGNED_BYTE,
    GLTF_SHORT,
    GLTF_UNSIGNED_SHORT,
    GLTF_FLOAT = 5126
};

// Start one zeroed. Each accessor gets a buffer view of the same index.
typedef struct Gltf {
    uint8_t bytes[1 << 16];
    unsigned size, count;
    const char *views, *accessors;
} Gltf;

// `more` is further members of the accessor, after a comma.
static inline void gltf_add(Gltf *gltf, const char *type, int component, unsigned count,
                            const char *more, const void *bytes, size_t size) {
    ck_assert(gltf->size + size + 4 <= sizeof gltf->bytes);
    memcpy(gltf->bytes + gltf->size, bytes, size);
    gltf->views = test_format("%s%s{\"buffer\": 0, \"byteOffset\": %u, \"byteLength\": %u}",
                              gltf->count ? gltf->views : "", gltf->count ? "," : "", gltf->size,
                              (unsigned)size);
    gltf->accessors = test_format(
        "%s%s{\"bufferView\": %u, \"type\": \"%s\", \"componentType\": %d, \"count\": %u%s}",
        gltf->count ? gltf->accessors : "", gltf->count ? "," : "", gltf->count, type, component,
        count, more);
    gltf->size += ((unsigned)size + 3) / 4 * 4;
    gltf->count++;
}

#define GLTF_ITEMS(Type, ...) (const Type[]){__VA_ARGS__}, sizeof((const Type[]){__VA_ARGS__})
#define GLTF_FLOATS(gltf, type, count, ...)                                                        \
    gltf_add(gltf, type, GLTF_FLOAT, count, "", GLTF_ITEMS(float, __VA_ARGS__))

static inline void gltf_add_triangle(Gltf *gltf) {
    GLTF_FLOATS(gltf, "VEC3", 3, 0, 0, 0, 1, 0, 0, 0, 1, 0);
}

#define ONE_TRIANGLE                                                                               \
    SOURCE("nodes": [{"mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}])

// Writes m.gltf, with `members` on its second line, and "m data.bin".
static inline void gltf_write(const Gltf *gltf, const char *members) {
    write_bytes("m data.bin", gltf->bytes, gltf->size);
    test_write("m.gltf",
               test_format("{\"asset\": {\"version\": \"2.0\"},\n%s,\n"
                           "\"buffers\": [{\"uri\": \"m%%20data.bin\", \"byteLength\": %u}],\n"
                           "\"bufferViews\": [%s],\n\"accessors\": [%s]}",
                           members, gltf->size, gltf->views, gltf->accessors));
}

static inline void write_png(const char *path, uint8_t red) {
    TdError error;
    TdImage *image = td_image_create(1, 1, &error);
    memcpy(image->pixels, (uint8_t[]){red, 0, 0, 255}, 4);
    assert_ok(td_image_write_png(image, path, &error));
    td_image_release(image);
}
