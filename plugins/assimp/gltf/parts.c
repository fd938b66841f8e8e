// A node's mesh: its primitives, skin and morph targets.
#include "plugins/assimp/gltf/gltf.h"

#include <stdio.h>

enum {
    TRIANGLES = 4,
    TRIANGLE_STRIP,
    TRIANGLE_FAN,
    MOST_JOINT_SETS = 8,
    COST_OF_A_PART = 8, // of the budget, as is that of a weight
};

static TdVec3 vector_at(GltfNumbers numbers, size_t index) {
    if (!numbers.count)
        return (TdVec3){0};
    const float *at = numbers.floats + index * numbers.width;
    return (TdVec3){at[0], at[1], numbers.width > 2 ? at[2] : 0};
}

static GltfNumbers attribute(Gltf *gltf, const TdValue *attributes, const char *name,
                             GltfWanted wanted) {
    return gltf_numbers(gltf, td_value_find(attributes, name), wanted);
}

static void read_vertices(Gltf *gltf, const TdValue *attributes, GltfNumbers positions,
                          TdMesh *mesh) {
    uint32_t count = positions.count;
    GltfNumbers normals = attribute(gltf, attributes, "NORMAL", (GltfWanted){3, 3, count});
    GltfNumbers tangents = attribute(gltf, attributes, "TANGENT", (GltfWanted){4, 4, count});
    GltfNumbers colors = attribute(gltf, attributes, "COLOR_0", (GltfWanted){3, 4, count});
    GltfNumbers uvs = attribute(gltf, attributes, "TEXCOORD_0", (GltfWanted){2, 2, count});
    GltfNumbers more_uvs = attribute(gltf, attributes, "TEXCOORD_1", (GltfWanted){2, 2, count});
    for (size_t i = 0; i < count; i++) {
        TdVec3 uv = vector_at(uvs, i), other = more_uvs.count ? vector_at(more_uvs, i) : uv;
        TdVertex *vertex = &mesh->vertices[i];
        *vertex =
            import_vertex(vector_at(positions, i), vector_at(normals, i), (TdVec2){uv.x, uv.y});
        vertex->uv[1] = (TdVec2){other.x, other.y};
        if (tangents.count)
            td_vertex_set_tangent(vertex, vector_at(tangents, i), tangents.floats[i * 4 + 3]);
        if (colors.count) {
            float color[4] = {1, 1, 1, 1};
            memcpy(color, colors.floats + i * colors.width, colors.width * sizeof *color);
            td_vertex_set_color(vertex, color);
        }
    }
}

static void read_weights(Gltf *gltf, const TdValue *attributes, TdMesh *mesh) {
    GltfNumbers joints[MOST_JOINT_SETS], weights[MOST_JOINT_SETS];
    int sets = 0;
    for (; sets < MOST_JOINT_SETS; sets++) {
        char name[32];
        (void)snprintf(name, sizeof name, "JOINTS_%d", sets);
        joints[sets] =
            attribute(gltf, attributes, name, (GltfWanted){4, 4, mesh->vertex_count, true});
        (void)snprintf(name, sizeof name, "WEIGHTS_%d", sets);
        weights[sets] = attribute(gltf, attributes, name, (GltfWanted){4, 4, mesh->vertex_count});
        if (joints[sets].count != weights[sets].count)
            gltf_fail(gltf, attributes, "JOINTS_%d and %s must come together", sets, name);
        if (!joints[sets].count || !weights[sets].count)
            break;
    }
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        Influences influences = {0};
        for (int set = 0; set < sets; set++)
            for (size_t k = i * 4; k < i * 4 + 4; k++)
                influences_add(&influences, joints[set].wholes[k], weights[set].floats[k]);
        mesh->skin[i] = import_skin(gltf->import, &influences);
    }
}

static void read_targets(Gltf *gltf, const TdValue *targets, TdMesh *mesh) {
    GltfWanted wanted = {3, 3, mesh->vertex_count};
    for (size_t target = 0; target < mesh->target_count; target++) {
        const TdValue *source = target < targets->count ? &targets->items[target] : NULL;
        GltfNumbers positions = attribute(gltf, source, "POSITION", wanted);
        GltfNumbers normals = attribute(gltf, source, "NORMAL", wanted);
        if (td_value_find(source, "TEXCOORD_0") || td_value_find(source, "COLOR_0"))
            import_remark(gltf->import, TD_LOG_WARNING,
                          "morph targets move positions and normals only, not UVs or colours");
        for (size_t i = 0; i < mesh->vertex_count; i++)
            mesh->morphs[target * mesh->vertex_count + i] =
                (TdVertexMorph){vector_at(positions, i), vector_at(normals, i)};
    }
}

// Which of a primitive's indices a corner of one of its triangles takes.
static uint32_t corner_of(uint32_t mode, uint32_t triangle, uint32_t corner) {
    if (mode == TRIANGLE_STRIP)
        return triangle + (triangle % 2 && corner ? 3 - corner : corner);
    if (mode == TRIANGLE_FAN)
        return corner == 2 ? 0 : triangle + corner + 1;
    return triangle * 3 + corner;
}

static void read_triangles(Gltf *gltf, const TdValue *primitive, uint32_t mode, GltfNumbers indices,
                           TdMesh *mesh) {
    for (uint32_t i = 0; !gltf->import->failed && i < mesh->index_count; i++) {
        uint32_t at = corner_of(mode, i / 3, i % 3);
        mesh->indices[i] = indices.count ? indices.wholes[at] : at;
        if (mesh->indices[i] >= mesh->vertex_count)
            gltf_fail(gltf, primitive, "a triangle uses vertex %u of a primitive that has %u",
                      mesh->indices[i], mesh->vertex_count);
    }
}

// A file should require this extension where it has nothing else, but not all do.
static void check_uncompressed(Gltf *gltf, const TdValue *primitive, const TdValue *attributes) {
    static const char draco[] = "KHR_draco_mesh_compression";
    const TdValue *positions = gltf_pick(gltf, "accessors", td_value_find(attributes, "POSITION"));
    if (gltf_extension(gltf, primitive, draco) && !td_value_find(positions, "bufferView"))
        gltf_fail(gltf, primitive, "its meshes need %s, which is not supported; export it without",
                  draco);
}

// NULL for one that draws nothing.
static TdMesh *read_primitive(Gltf *gltf, const TdValue *primitive, const char *name,
                              uint32_t joint_count) {
    const TdValue *attributes = gltf_object(gltf, primitive, "attributes");
    const TdValue *targets = gltf_list(gltf, primitive, "targets");
    const TdModelDraft *draft = &gltf->import->draft;
    uint32_t mode = gltf_whole(gltf, primitive, "mode", TRIANGLES);
    td_arena_reset(&gltf->scratch);
    check_uncompressed(gltf, primitive, attributes);
    GltfNumbers positions = attribute(gltf, attributes, "POSITION", (GltfWanted){3, 3});
    GltfNumbers indices = attribute(gltf, primitive, "indices", (GltfWanted){1, 1, .wholes = true});
    uint32_t count = indices.count ? indices.count : positions.count;
    if (mode < TRIANGLES || !positions.count) {
        import_remark(
            gltf->import, TD_LOG_WARNING, "mesh \"%s\": a primitive is left out: %s", name,
            positions.count ? "points and lines are not supported" : "it has no POSITION");
        return NULL;
    }
    if (mode > TRIANGLE_FAN || count < 3 || (mode == TRIANGLES && count % 3))
        gltf_fail(gltf, primitive, "mesh \"%s\": %u corners make no triangles of mode %u", name,
                  count, mode);
    TdMesh *mesh = import_new_mesh(
        gltf->import,
        (TdMeshDef){positions.count, mode == TRIANGLES ? count : (count - 2) * 3, joint_count,
                    draft->nodes.items[draft->nodes.count - 1].weight_count});
    if (!mesh)
        return NULL;
    read_triangles(gltf, primitive, mode, indices, mesh);
    read_vertices(gltf, attributes, positions, mesh);
    read_targets(gltf, targets, mesh);
    if (joint_count)
        read_weights(gltf, attributes, mesh);
    if (!gltf->import->failed && !td_value_find(attributes, "NORMAL"))
        import_flatten(gltf->import, &mesh);
    return mesh;
}

static TdModelSkin read_skin(Gltf *gltf, const TdValue *source) {
    const TdValue *nodes = gltf_list(gltf, source, "joints");
    td_arena_reset(&gltf->scratch);
    GltfNumbers binds = attribute(gltf, source, "inverseBindMatrices", (GltfWanted){16, 16});
    if (!nodes->count || nodes->count > TD_MESH_MOST_JOINTS)
        gltf_fail(gltf, source, "a skin has %u joints, and may have from 1 to %d", nodes->count,
                  TD_MESH_MOST_JOINTS);
    if (binds.count && binds.count < nodes->count)
        gltf_fail(gltf, source, "a skin has %u joints but %u inverse bind matrices", nodes->count,
                  binds.count);
    TdModelJoint *joints = import_alloc(gltf->import, nodes->count, sizeof *joints);
    for (size_t i = 0; joints && i < nodes->count; i++) {
        const TdValue *node = gltf_pick(gltf, "nodes", &nodes->items[i]);
        if (!node)
            break;
        GltfNumbers columns = {binds.count * 4, 4, {binds.floats}};
        joints[i].node = (uint32_t)gltf->node_indices[gltf_index(gltf, "nodes", node)];
        joints[i].inverse_bind =
            binds.count ? (TdMatrix){vector_at(columns, i * 4), vector_at(columns, i * 4 + 1),
                                     vector_at(columns, i * 4 + 2), vector_at(columns, i * 4 + 3)}
                        : (TdMatrix){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    }
    return (TdModelSkin){{joints, nodes->count}};
}

static int32_t skin_index(Gltf *gltf, const TdValue *skin) {
    bool is_new;
    TdMapEntry *memo = gltf_memo(gltf, &gltf->skins, gltf_index(gltf, "skins", skin) + 1, &is_new);
    if (memo && is_new && IMPORT_APPEND(gltf->import, skins, read_skin(gltf, skin)))
        memo->value = gltf->import->draft.skins.count;
    return memo ? (int32_t)memo->value - 1 : TD_MODEL_NONE;
}

// Tangents that the file lacks are made from the first UVs.
static void check_attributes(Gltf *gltf, const TdValue *attributes, uint32_t material) {
    const TdModelMaterial *made = &gltf->import->draft.materials.items[material];
    import_check_uvs(
        gltf->import, material,
        (bool[]){td_value_find(attributes, "TEXCOORD_0"), td_value_find(attributes, "TEXCOORD_1")});
    if (made->values.maps[TD_MAP_NORMAL].uv_set && !td_value_find(attributes, "TANGENT"))
        import_remark(gltf->import, TD_LOG_WARNING,
                      "material \"%s\": a normal map on the second set of UVs needs tangents; "
                      "export them",
                      made->name);
}

static void add_part(Gltf *gltf, const TdValue *node, const TdValue *mesh, uint32_t index) {
    TdModelDraft *draft = &gltf->import->draft;
    const TdValue *primitive = &gltf_list(gltf, mesh, "primitives")->items[index];
    const TdValue *attributes = gltf_object(gltf, primitive, "attributes");
    const TdValue *skin = gltf_pick(gltf, "skins", td_value_find(node, "skin"));
    TdModelPart part = {.node = draft->nodes.count - 1, .skin = TD_MODEL_NONE};
    if (skin && td_value_find(attributes, "JOINTS_0"))
        part.skin = skin_index(gltf, skin);
    uint32_t joints = part.skin < 0 ? 0 : (uint32_t)draft->skins.items[part.skin].joints.count;
    uint32_t key[] = {gltf_index(gltf, "meshes", mesh), index, joints};
    bool is_new;
    TdMapEntry *memo = gltf_memo(gltf, &gltf->meshes, td_hash(key, sizeof key) | 1, &is_new);
    TdMesh *made = memo && is_new ? read_primitive(gltf, primitive,
                                                   gltf_name(gltf, "meshes", mesh, "mesh"), joints)
                                  : NULL;
    if (made)
        memo->value = import_add_mesh(gltf->import, made) + 1;
    if (!memo || !memo->value)
        return;
    part.mesh = (uint32_t)memo->value - 1;
    part.material =
        gltf_material(gltf, gltf_pick(gltf, "materials", td_value_find(primitive, "material")));
    if (!gltf->import->failed && IMPORT_APPEND(gltf->import, parts, part))
        check_attributes(gltf, attributes, part.material);
}

static void add_weights(Gltf *gltf, const TdValue *node, const TdValue *mesh, uint32_t count) {
    float weights[TD_MESH_MOST_TARGETS] = {0};
    if (count > TD_MESH_MOST_TARGETS) {
        gltf_fail(gltf, mesh, "a mesh has %u morph targets, and the limit is %d", count,
                  TD_MESH_MOST_TARGETS);
        return;
    }
    if (count && !gltf_floats(gltf, node, "weights", count, weights))
        gltf_floats(gltf, mesh, "weights", count, weights);
    // Not in the specification, but what it suggests and exporters do.
    const TdValue *names = td_value_find(td_value_find(mesh, "extras"), "targetNames");
    for (uint32_t i = 0; i < count; i++) {
        bool named = names && names->kind == TD_VALUE_LIST && i < names->count &&
                     names->items[i].kind == TD_VALUE_STRING;
        import_add_weight(gltf->import,
                          named ? names->items[i].text : import_text(gltf->import, "target%u", i),
                          weights[i]);
    }
}

// Some exporters leave the targets out of the primitives that they do not move.
static uint32_t count_targets(Gltf *gltf, const TdValue *primitives) {
    uint32_t most = 0;
    for (uint32_t i = 0; i < primitives->count; i++) {
        uint32_t count = gltf_list(gltf, &primitives->items[i], "targets")->count;
        if (count && most && count != most)
            gltf_fail(gltf, &primitives->items[i],
                      "the primitives of a mesh have %u and %u morph targets", most, count);
        most = count ? count : most;
    }
    return most;
}

void gltf_add_parts(Gltf *gltf, const TdValue *node) {
    const TdValue *mesh = gltf_pick(gltf, "meshes", td_value_find(node, "mesh"));
    const TdValue *primitives = gltf_list(gltf, mesh, "primitives");
    if (mesh && !primitives->count)
        gltf_fail(gltf, mesh, "mesh %u has no primitives", gltf_index(gltf, "meshes", mesh));
    uint32_t targets = count_targets(gltf, primitives);
    uint64_t cost = ((uint64_t)primitives->count + targets) * COST_OF_A_PART;
    if (cost > gltf->budget) {
        gltf_fail(gltf, node, "its nodes repeat far more primitives than the file could need");
        return;
    }
    gltf->budget -= cost;
    gltf_miss_extension(gltf, node, "EXT_mesh_gpu_instancing", "the copies of a mesh are left out");
    add_weights(gltf, node, mesh, targets);
    for (uint32_t i = 0; !gltf->import->failed && i < primitives->count; i++)
        add_part(gltf, node, mesh, i);
}
