// The "model" asset type: cooking through the importer, loading, and images on demand.
#include "resources/model_derived.h"
#include "resources/model_import.h"

#include "resources/assets/loading.h"
#include "resources/image.h"
#include "resources/plugin_files.h"

#include <stdatomic.h>

// Bounds are exact, which takes a pass over the vertices of each part, up to this many in all.
#define MOST_MEASURED_VERTICES 20000000U

typedef struct Derived {
    const TdModelDerivation *how;
    void *made;
} Derived;

typedef struct Model {
    TdModel model;
    TdModelDraft draft; // owns what the model points to
    const char *path;
    TdAssetId *image_ids; // 0 for one of the model's own

    TdMutex mutex; // over decoding and deriving
    TD_ARRAY_OF(Derived) derived;
    _Atomic(TdMaterial *) materials;
    const TdImage **images;
    TdMaterial *dressed; // the room for `materials`
} Model;

static bool cook_model(TdAssetLoad *load, TdBuffer *out, TdError *error) {
    char folder[TD_PATH_SIZE], path[TD_PATH_SIZE];
    for (size_t i = 0; td_engine_plugin_folder(i, folder); i++) {
        if (!td_path_join(folder, TD_MODEL_IMPORTER TD_LIBRARY_SUFFIX, path) ||
            td_file_info(path).kind != TD_FILE_REGULAR)
            continue;
        TdLibrary *library = td_library_open(path, error);
        if (!library)
            return false;
        TdModelImport *import =
            (TdModelImport *)td_library_function(library, TD_MODEL_IMPORT_FUNCTION);
        bool ok = import ? import(load, folder, out, error)
                         : td_fail_at(error, path, 0, "is not this engine's importer; rebuild it");
        td_library_close(library);
        return ok;
    }
    return td_fail(error,
                   "it is new or has changed, and this program has no importer (plugins/"
                   "" TD_MODEL_IMPORTER TD_LIBRARY_SUFFIX "); run `tandem cook` on the project "
                   "where there is one");
}

static void unload_model(void *data) {
    Model *self = data;
    for (uint32_t i = 0; self->images && i < self->draft.images.count; i++)
        td_image_release(self->images[i]);
    for (uint32_t i = 0; i < self->derived.count; i++)
        self->derived.items[i].how->destroy(self->derived.items[i].made);
    TD_FREE_ARRAY(&self->derived, NULL);
    td_model_draft_free(&self->draft);
    TD_DELETE(NULL, self);
}

// Measuring -----------------------------------------------------------------------------------

static TdMeshBounds measure_part(const TdModel *model, const TdModelPart *part,
                                 const TdMatrix *world, TdMatrix *palette, bool exactly) {
    const TdMesh *mesh = model->meshes.items[part->mesh];
    const TdMatrix *joints = part->skin < 0 ? NULL : palette;
    const float *weights = mesh->target_count
                               ? model->weights.items + model->nodes.items[part->node].first_weight
                               : NULL;
    if (joints)
        td_model_palette(model, (uint32_t)part->skin, world, palette);
    if (!exactly) {
        TdMeshBounds posed = td_mesh_posed_bounds(mesh, joints, weights);
        return joints ? posed : td_mesh_bounds_moved(posed, &world[part->node]);
    }
    TdMeshBounds bounds = TD_MESH_BOUNDS_EMPTY;
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        TdVec3 point = td_mesh_posed_position(mesh, i, joints, weights);
        point = joints ? point : td_matrix_point(&world[part->node], point);
        bounds = td_mesh_bounds_joined(bounds, (TdMeshBounds){point, point});
    }
    return bounds;
}

static bool is_finite(TdVec3 v) {
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

static bool place_nodes(Model *self, TdArena *scratch, TdMatrix **world, TdError *error) {
    size_t count = self->model.nodes.count;
    TdNodePose *pose = td_arena_alloc(scratch, (count + 1) * sizeof *pose);
    *world = td_arena_alloc(scratch, (count + 1) * sizeof **world);
    if (!pose || !*world)
        return td_fail_memory(error);
    td_model_rest(&self->model, pose, NULL);
    td_model_compose(&self->model, pose, *world);
    for (size_t i = 0; i < count; i++) {
        TdMatrix m = self->draft.nodes.items[i].rest_world = (*world)[i];
        if (!is_finite(m.x) || !is_finite(m.y) || !is_finite(m.z) || !is_finite(m.origin))
            return td_fail(error, "node \"%s\" is scaled beyond all measure",
                           self->draft.nodes.items[i].name);
    }
    return true;
}

static bool measure(Model *self, TdError *error) {
    TdModel *model = &self->model;
    TdArena scratch = {0};
    TdMatrix *world, *palette = td_arena_alloc(&scratch, TD_MESH_MOST_JOINTS * sizeof *palette);
    bool ok = palette ? place_nodes(self, &scratch, &world, error) : td_fail_memory(error);
    uint64_t work = 0;
    for (size_t i = 0; ok && i < model->parts.count; i++) {
        const TdModelPart *part = &model->parts.items[i];
        const TdMesh *mesh = model->meshes.items[part->mesh];
        work += (uint64_t)mesh->vertex_count * (1 + mesh->target_count);
        TdMeshBounds bounds =
            measure_part(model, part, world, palette, work <= MOST_MEASURED_VERTICES);
        model->bounds = i ? td_mesh_bounds_joined(model->bounds, bounds) : bounds;
        model->triangles += mesh->levels[0].count / 3;
        ok = (is_finite(bounds.low) && is_finite(bounds.high)) ||
             td_fail(error, "node \"%s\" is scaled beyond all measure",
                     model->nodes.items[part->node].name);
    }
    td_arena_free(&scratch);
    return ok;
}

// Loading -------------------------------------------------------------------------------------

// A missing image is told of when it is wanted, but its arrival must load the model again.
static bool follow_images(Model *self, TdAssetLoad *load, TdError *error) {
    TdModelDraft *draft = &self->draft;
    size_t count = draft->images.count + 1;
    self->image_ids = td_arena_alloc(&draft->arena, count * sizeof *self->image_ids);
    self->images = td_arena_alloc(&draft->arena, count * sizeof *self->images);
    self->dressed =
        td_arena_alloc(&draft->arena, (draft->materials.count + 1) * sizeof *self->dressed);
    if (draft->arena.failed)
        return td_fail_memory(error);
    for (uint32_t i = 0; i < draft->images.count; i++) {
        const char *path = draft->images.items[i].path;
        TdError absence;
        if (*path && !td_names_add(load->names, path, &self->image_ids[i], error))
            return false;
        if (*path && !td_asset_load_find(load, self->image_ids[i], &absence) &&
            strstr(absence.message, TD_OUT_OF_MEMORY))
            return td_fail_memory(error);
    }
    return true;
}

static void prepare_model(const void *model, TdAssets *assets, TdAssetId id) {
    (void)id;
    td_model_materials(model, assets);
}

#define LIST_OF(array)                                                                             \
    { (array).items, (array).count }

static bool load_model(TdAssetLoad *load, TdError *error) {
    Model *self = TD_NEW(NULL, Model);
    if (!self)
        return td_fail_memory(error);
    TdModelDraft *draft = &self->draft;
    bool ok = td_model_draft_read(draft, (TdReader){load->bytes, load->size}, error);
    self->path = load->path;
    self->model = (TdModel){
        .nodes = LIST_OF(draft->nodes),
        .parts = LIST_OF(draft->parts),
        .meshes = {(const TdMesh **)draft->meshes.items, draft->meshes.count},
        .materials = LIST_OF(draft->materials),
        .images = LIST_OF(draft->images),
        .skins = LIST_OF(draft->skins),
        .clips = LIST_OF(draft->clips),
        .weights = LIST_OF(draft->weights),
        .weight_names = {(const char **)draft->weight_names.items, draft->weight_names.count},
    };
    if (!ok || !measure(self, error) || !follow_images(self, load, error)) {
        unload_model(self);
        return false;
    }
    for (uint32_t i = 0; i < draft->remarks.count; i++) {
        TdError remark;
        td_error_set(&remark, load->path, 0, "%s", draft->remarks.items[i].text);
        td_log_error(load->log, draft->remarks.items[i].level, &remark);
    }
    load->data = self;
    load->data_size = sizeof *self + load->size;
    load->prepare = draft->images.count ? prepare_model : NULL;
    return true;
}

// Images --------------------------------------------------------------------------------------

// An image that is a file goes through the library, so that models share its pixels.
static const TdImage *decode_image(const Model *self, uint32_t index, TdAssets *assets) {
    const TdModelImage *source = &self->model.images.items[index];
    TdAssetId id = self->image_ids[index];
    TdError error;
    const TdImage *image = NULL;
    TdAsset *file = NULL;
    if (id) {
        file = td_assets_acquire(assets, id, TD_ASSET_IMAGE, &error);
        image = file ? td_image_retain(td_asset_data(file)) : NULL;
    } else if (!(image = td_image_decode(source->bytes.items, source->bytes.count, &error))) {
        td_error_prefix(&error, "its image %u", index);
    }
    if (image) {
        size_t own = file ? 0 : (size_t)image->width * image->height * 4;
        td_assets_charge(assets, td_name(self->path), self, own, file);
    } else {
        td_error_asked_by(&error, self->path, 0);
        td_assets_warn(assets, id ? id : td_name(self->path) + index + 1, &error);
    }
    return image;
}

const TdMaterial *td_model_materials(const TdModel *model, TdAssets *assets) {
    Model *self = (Model *)model;
    TdMaterial *materials = atomic_load_explicit(&self->materials, memory_order_acquire);
    if (materials)
        return materials;
    td_mutex_lock(&self->mutex);
    for (uint32_t i = 0; !self->materials && i < model->images.count; i++)
        self->images[i] = decode_image(self, i, assets);
    for (size_t i = 0; !self->materials && i < model->materials.count; i++) {
        const TdModelMaterial *material = &model->materials.items[i];
        self->dressed[i] = material->values;
        for (int slot = 0; slot < TD_MAP_COUNT; slot++)
            if (material->images[slot] != TD_MODEL_NONE)
                self->dressed[i].maps[slot].image = self->images[material->images[slot]];
    }
    self->materials = self->dressed;
    td_mutex_unlock(&self->mutex);
    return self->dressed;
}

const void *td_model_derived(const TdModel *model, const TdModelDerivation *how, TdError *error) {
    Model *self = (Model *)model;
    void *made = NULL;
    td_mutex_lock(&self->mutex);
    for (uint32_t i = 0; i < self->derived.count; i++)
        made = self->derived.items[i].how == how ? self->derived.items[i].made : made;
    if (!made &&
        (TD_RESERVE(&self->derived, NULL, self->derived.count + 1) || td_fail_memory(error)) &&
        (made = how->make(model, error)))
        self->derived.items[self->derived.count++] = (Derived){how, made};
    td_mutex_unlock(&self->mutex);
    return made;
}

// Describing ----------------------------------------------------------------------------------

static void describe_model(const void *data, TdArena *arena, TdValue *object) {
    const TdModel *model = data;
    TdValue bounds = td_list(), clips = td_list(), materials = td_list(), nodes = td_list();
    TdValue targets = td_list(), seconds = td_object();
    for (int side = 0; side < 2; side++) {
        TdVec3 corner = side ? model->bounds.high : model->bounds.low;
        td_value_add(arena, &bounds, NULL,
                     td_value_floats(arena, (float[]){corner.x, corner.y, corner.z}, 3));
    }
    for (size_t i = 0; i < model->clips.count; i++) {
        const TdModelClip *clip = &model->clips.items[i];
        td_value_add(arena, &clips, NULL, td_string(clip->name));
        td_value_add(arena, &seconds, clip->name, td_number(round(clip->duration * 1e4) / 1e4));
    }
    for (size_t i = 0; i < model->materials.count; i++)
        td_value_add(arena, &materials, NULL, td_string(model->materials.items[i].name));
    for (size_t i = 0; i < model->nodes.count; i++)
        td_value_add(arena, &nodes, NULL, td_string(model->nodes.items[i].name));
    for (size_t i = 0; i < model->weight_names.count; i++)
        td_value_add(arena, &targets, NULL, td_string(model->weight_names.items[i]));
    td_value_set(arena, object, "triangles", td_integer((int64_t)model->triangles));
    td_value_set(arena, object, "bounds", bounds);
    td_value_set(arena, object, "clips", clips);
    td_value_set(arena, object, "clip_seconds", seconds);
    td_value_set(arena, object, "materials", materials);
    td_value_set(arena, object, "nodes", nodes);
    td_value_set(arena, object, "morph_targets", targets);
}

const TdAssetTypeDecl td_model_asset_type = {
    .name = TD_ASSET_MODEL,
    .doc = "A 3D model with its materials, skins and clips: glTF, GLB, FBX or OBJ.",
    .extensions = TD_NAMES(".gltf", ".glb", ".fbx", ".obj"),
    .load = load_model,
    .unload = unload_model,
    .describe = describe_model,
    .cook = cook_model,
    .cook_version = TD_MODEL_COOK_VERSION,
};
