// Filling a draft, whatever the format.
#include "plugins/assimp/import.h"

#include <stdarg.h>
#include <stdio.h>

enum {
    MOST_REMARKS = 32
};

bool import_finish(Import *import, TdBuffer *out) {
    import->failed = import->failed || !td_model_draft_check(&import->draft, import->error);
    for (uint32_t i = 0; !import->failed && i < import->draft.meshes.count; i++)
        import_optimize(import, &import->draft.meshes.items[i]);
    if (!import->failed)
        td_model_draft_write(&import->draft, out);
    td_model_draft_free(&import->draft);
    td_map_free(&import->clip_names, NULL);
    return import_allocated(import, !out->failed) && !import->failed;
}

const char *import_last_name(const char *path) {
    for (const char *at = path; *at; at++)
        path = *at == '/' || *at == '\\' ? at + 1 : path;
    return path;
}

bool import_fail_with(Import *import, const TdError *cause) {
    if (!import->failed)
        *import->error = *cause;
    import->failed = true;
    return false;
}

#define FORMAT_INTO(text, format)                                                                  \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        (void)vsnprintf(text, sizeof(text), format, arguments);                                    \
        va_end(arguments);                                                                         \
    } while (0)

bool import_fail(Import *import, const char *format, ...) {
    TdError cause = {0};
    FORMAT_INTO(cause.message, format);
    return import_fail_with(import, &cause);
}

bool import_allocated(Import *import, bool allocated) {
    return allocated || import_fail(import, TD_OUT_OF_MEMORY);
}

void *import_alloc(Import *import, size_t count, size_t item_size) {
    void *items = td_arena_alloc(&import->draft.arena, (count ? count : 1) * item_size);
    if (!items)
        import_fail(import, TD_OUT_OF_MEMORY);
    return items;
}

char *import_text(Import *import, const char *format, ...) {
    char text[TD_NAME_MOST_BYTES];
    FORMAT_INTO(text, format);
    char *copy = td_arena_text(&import->draft.arena, text, strlen(text));
    if (!copy)
        import_fail(import, TD_OUT_OF_MEMORY);
    return copy ? copy : "";
}

void import_remark(Import *import, TdLogLevel level, const char *format, ...) {
    char text[512];
    FORMAT_INTO(text, format);
    for (uint32_t i = 0; i < import->draft.remarks.count; i++)
        if (!strcmp(import->draft.remarks.items[i].text, text))
            return;
    if (import->draft.remarks.count < (level == TD_LOG_WARNING ? MOST_REMARKS : MOST_REMARKS / 2))
        IMPORT_APPEND(import, remarks, (TdModelRemark){level, import_text(import, "%s", text)});
}

TdMesh *import_new_mesh(Import *import, TdMeshDef def) {
    TdError cause;
    TdMesh *mesh = import->failed ? NULL : td_mesh_create(&def, &cause);
    if (!mesh && !import->failed)
        import_fail_with(import, &cause);
    return mesh;
}

uint32_t import_add_mesh(Import *import, TdMesh *mesh) {
    if (mesh && !IMPORT_APPEND(import, meshes, mesh))
        td_mesh_release(mesh);
    return import->draft.meshes.count - 1;
}

void import_add_weight(Import *import, const char *name, float weight) {
    TdModelNode *node = &import->draft.nodes.items[import->draft.nodes.count - 1];
    if (!node->weight_count++)
        node->first_weight = import->draft.weights.count;
    IMPORT_APPEND(import, weights, weight);
    IMPORT_APPEND(import, weight_names, import_text(import, "%s", name));
}

void import_add_clip(Import *import, TdModelClip clip) {
    for (size_t i = 0; i < clip.tracks.count; i++) {
        const TdModelTrack *track = &clip.tracks.items[i];
        if (track->times.count && track->times.items[track->times.count - 1] > clip.duration)
            clip.duration = track->times.items[track->times.count - 1];
    }
    uint32_t index = import->draft.clips.count;
    clip.name = *clip.name ? import_text(import, "%.900s", clip.name)
                           : import_text(import, "clip%u", index);
    if (td_map_find(&import->clip_names, td_name(clip.name) | 1))
        clip.name = import_text(import, "%s.%u", clip.name, index);
    if (!td_map_put(&import->clip_names, NULL, td_name(clip.name) | 1))
        import_fail(import, TD_OUT_OF_MEMORY);
    IMPORT_APPEND(import, clips, clip);
}

TdModelMaterial import_material(Import *import, const char *name) {
    TdModelMaterial material = {import_text(import, "%s", name), td_material_default()};
    for (int i = 0; i < TD_MAP_COUNT; i++)
        material.images[i] = TD_MODEL_NONE;
    return material;
}

void import_check_uvs(Import *import, uint32_t material, const bool has_set[2]) {
    const TdModelMaterial *made = &import->draft.materials.items[material];
    for (int i = 0; i < TD_MAP_COUNT; i++)
        if (made->images[i] != TD_MODEL_NONE && !has_set[made->values.maps[i].uv_set])
            import_remark(import, TD_LOG_WARNING,
                          "material \"%s\" has a texture, but a mesh with it has no %sUVs; export "
                          "them",
                          made->name, made->values.maps[i].uv_set ? "second set of " : "");
}

// Poses ---------------------------------------------------------------------------------------

// Of three axes at right angles, by whichever part of the result is largest.
static TdQuat rotation_of(TdVec3 x, TdVec3 y, TdVec3 z) {
    TdQuat q;
    if (x.x + y.y + z.z > 0)
        q = (TdQuat){y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z};
    else if (x.x >= y.y && x.x >= z.z)
        q = (TdQuat){1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y};
    else if (y.y >= z.z)
        q = (TdQuat){x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z};
    else
        q = (TdQuat){z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x};
    return td_quat_normalize(q);
}

TdNodePose import_pose(Import *import, const TdMatrix *matrix, const char *node) {
    TdVec3 axes[] = {matrix->x, matrix->y, matrix->z};
    float lengths[3];
    for (int i = 0; i < 3; i++)
        lengths[i] = td_vec3_length(axes[i]);
    if (td_vec3_dot(td_vec3_cross(axes[0], axes[1]), axes[2]) < 0)
        lengths[0] = -lengths[0];
    for (int i = 0; i < 3; i++)
        axes[i] = td_vec3_scale(axes[i], lengths[i] != 0 ? 1 / lengths[i] : 0);
    for (int i = 0; i < 3; i++) {
        if (lengths[i] == 0)
            axes[i] = td_vec3_cross(axes[(i + 1) % 3], axes[(i + 2) % 3]);
        if (fabsf(td_vec3_dot(axes[i], axes[(i + 1) % 3])) > 0.01F)
            import_remark(import, TD_LOG_WARNING,
                          "node \"%s\" is skewed, which is not supported; apply its transform to "
                          "its mesh",
                          node);
    }
    return (TdNodePose){matrix->origin,
                        rotation_of(axes[0], axes[1], axes[2]),
                        {lengths[0], lengths[1], lengths[2]}};
}

// Skins ---------------------------------------------------------------------------------------

void influences_add(Influences *influences, uint32_t joint, float weight) {
    if (!(weight > 0 && weight < 1e30F))
        return;
    influences->total += weight;
    for (int i = 0; i < 4; i++) {
        if (weight <= influences->weights[i])
            continue;
        float lighter = influences->weights[i];
        uint32_t its_joint = influences->joints[i];
        influences->weights[i] = weight;
        influences->joints[i] = joint;
        weight = lighter;
        joint = its_joint;
    }
}

TdVertexSkin import_skin(Import *import, const Influences *influences) {
    const float *weights = influences->weights;
    float kept = weights[0] + weights[1] + weights[2] + weights[3];
    if (kept < 0.95F * influences->total)
        import_remark(import, TD_LOG_INFO,
                      "some vertices follow more than 4 joints; each keeps its heaviest 4");
    TdVertexSkin skin = {0};
    for (int i = 0; kept > 0 && i < 4; i++) {
        uint32_t joint = influences->joints[i];
        skin.joints[i] = joint < UINT16_MAX ? (uint16_t)joint : UINT16_MAX;
        skin.weights[i] = (uint16_t)(weights[i] / kept * UINT16_MAX + 0.5F);
    }
    return skin;
}
