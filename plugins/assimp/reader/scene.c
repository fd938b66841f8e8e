// assimp's nodes and meshes, in metres with Y up.
#include "plugins/assimp/reader/reader.h"

int32_t reader_node(const Reader *reader, const char *name) {
    const TdMapEntry *entry = td_map_find(&reader->nodes, td_name(name) | 1);
    return entry ? (int32_t)entry->value : TD_MODEL_NONE;
}

static TdMatrix matrix_of(const struct aiMatrix4x4 *m, float metres) {
    return (TdMatrix){{m->a1, m->b1, m->c1},
                      {m->a2, m->b2, m->c2},
                      {m->a3, m->b3, m->c3},
                      {m->a4 * metres, m->b4 * metres, m->c4 * metres}};
}

// Units and axes ------------------------------------------------------------------------------

static double setting(const struct aiScene *scene, const char *name, double absent) {
    const struct aiMetadata *all = scene->mMetaData;
    for (unsigned i = 0; all && i < all->mNumProperties; i++) {
        const struct aiMetadataEntry *entry = &all->mValues[i];
        if (strcmp(all->mKeys[i].data, name) != 0)
            continue;
        if (entry->mType == AI_INT32)
            return *(const int32_t *)entry->mData;
        if (entry->mType == AI_FLOAT)
            return *(const float *)entry->mData;
        if (entry->mType == AI_DOUBLE)
            return *(const double *)entry->mData;
    }
    return absent;
}

// Blender writes metres, calls them centimetres, and scales each top object by 100 to make up.
static bool is_scaled_to_make_up(const struct aiNode *root) {
    int votes = 0;
    for (unsigned i = 0; i < root->mNumChildren; i++) {
        TdMatrix top = matrix_of(&root->mChildren[i]->mTransformation, 1);
        votes += td_vec3_length(top.x) > 10 ? 1 : -1;
    }
    return votes > 0;
}

// Lengths are converted where they stand, and the root takes the axes. The root also undoes a
// scale that only makes up for the unit, so that nodes and bones end with a scale of 1.
static TdMatrix choose_space(Reader *reader) {
    const struct aiScene *scene = reader->scene;
    static const char *const names[][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
    double unit = setting(scene, "UnitScaleFactor", 1) / 100;
    if (!(unit > 1e-9 && unit < 1e9)) {
        import_fail(&reader->import, "its unit is %g metres, so it must be damaged", unit);
        unit = 1;
    }
    float undone = is_scaled_to_make_up(scene->mRootNode) ? 100 : 1, goes_to[3][3] = {0};
    reader->metres = (float)(unit * undone);
    unsigned used = 0;
    for (int ours = 0; ours < 3; ours++) {
        double axis = setting(scene, names[ours][0], ours);
        int theirs = axis >= 0 && axis < 3 ? (int)axis : 0;
        goes_to[theirs][ours] = (setting(scene, names[ours][1], 1) < 0 ? -1 : 1) / undone;
        used |= 1U << theirs;
    }
    if (used != 7)
        import_fail(&reader->import, "its up, front and side axes are not three different ones");
    TdMatrix space = {0};
    memcpy(&space, goes_to, sizeof goes_to);
    return space;
}

// Meshes --------------------------------------------------------------------------------------

static TdVertex vertex_of(const Reader *reader, const struct aiMesh *source, unsigned i) {
    TdVec3 normal = source->mNormals ? reader_vector(source->mNormals[i], 1) : (TdVec3){0};
    TdVertex vertex =
        import_vertex(reader_vector(source->mVertices[i], reader->metres), normal, (TdVec2){0});
    for (int set = 0; set < 2; set++) {
        const struct aiVector3D *uvs =
            source->mTextureCoords[source->mTextureCoords[set] ? set : 0];
        if (uvs)
            vertex.uv[set] = (TdVec2){uvs[i].x, 1 - uvs[i].y};
    }
    if (source->mTangents && source->mBitangents) {
        TdVec3 tangent = reader_vector(source->mTangents[i], 1);
        td_vertex_set_tangent(
            &vertex, tangent,
            td_vec3_dot(td_vec3_cross(normal, tangent), reader_vector(source->mBitangents[i], 1)));
    }
    if (source->mColors[0]) {
        struct aiColor4D color = source->mColors[0][i];
        TdVec3 linear = td_color_linear((TdColor){color.r, color.g, color.b});
        td_vertex_set_color(&vertex, (float[]){linear.x, linear.y, linear.z, color.a});
    }
    return vertex;
}

static void read_targets(Reader *reader, const struct aiMesh *source, TdMesh *mesh) {
    for (size_t target = 0; target < mesh->target_count; target++) {
        const struct aiAnimMesh *shape = source->mAnimMeshes[target];
        for (unsigned i = 0; i < mesh->vertex_count && i < shape->mNumVertices; i++) {
            TdVertexMorph *morph = &mesh->morphs[target * mesh->vertex_count + i];
            if (shape->mVertices)
                morph->position = td_vec3_sub(reader_vector(shape->mVertices[i], reader->metres),
                                              mesh->vertices[i].position);
            if (shape->mNormals && source->mNormals)
                morph->normal = td_vec3_sub(reader_vector(shape->mNormals[i], 1),
                                            reader_vector(source->mNormals[i], 1));
        }
    }
}

// The joint after the bones is the mesh's own node, for vertices that no bone moves.
static void read_weights(Reader *reader, const struct aiMesh *source, TdMesh *mesh) {
    Influences *all = import_alloc(&reader->import, mesh->vertex_count, sizeof *all);
    for (unsigned joint = 0; all && joint < source->mNumBones; joint++) {
        const struct aiBone *bone = source->mBones[joint];
        for (unsigned i = 0; i < bone->mNumWeights; i++)
            if (bone->mWeights[i].mVertexId < mesh->vertex_count)
                influences_add(&all[bone->mWeights[i].mVertexId], joint, bone->mWeights[i].mWeight);
    }
    for (uint32_t i = 0; all && i < mesh->vertex_count; i++) {
        if (all[i].total == 0)
            influences_add(&all[i], source->mNumBones, 1);
        mesh->skin[i] = import_skin(&reader->import, &all[i]);
    }
}

static void read_triangles(Reader *reader, const struct aiMesh *source, TdMesh *mesh) {
    for (unsigned i = 0, used = 0; i < source->mNumFaces; i++) {
        for (unsigned k = 0; source->mFaces[i].mNumIndices == 3 && k < 3; k++) {
            mesh->indices[used] = source->mFaces[i].mIndices[k];
            if (mesh->indices[used++] >= mesh->vertex_count)
                import_fail(&reader->import, "mesh \"%s\" has a face with a vertex that it lacks",
                            source->mName.data);
        }
    }
}

// NULL for one that draws nothing.
static TdMesh *read_mesh(Reader *reader, const struct aiMesh *source) {
    Import *import = &reader->import;
    uint32_t triangles = 0;
    for (unsigned i = 0; i < source->mNumFaces; i++)
        triangles += source->mFaces[i].mNumIndices == 3;
    if (triangles < source->mNumFaces || !triangles)
        import_remark(import, TD_LOG_WARNING,
                      "mesh \"%s\": its points and lines are not supported, and are left out",
                      source->mName.data);
    TdMeshDef def = {source->mNumVertices, triangles * 3,
                     source->mNumBones ? source->mNumBones + 1 : 0, source->mNumAnimMeshes};
    TdMesh *mesh = triangles ? import_new_mesh(import, def) : NULL;
    if (!mesh)
        return NULL;
    for (unsigned i = 0; i < source->mNumVertices; i++)
        mesh->vertices[i] = vertex_of(reader, source, i);
    read_triangles(reader, source, mesh);
    read_targets(reader, source, mesh);
    if (mesh->skin)
        read_weights(reader, source, mesh);
    if (!source->mNormals && !import->failed)
        import_flatten(import, &mesh);
    return mesh;
}

static int32_t add_skin(Reader *reader, const struct aiMesh *source, uint32_t node) {
    unsigned count = source->mNumBones;
    TdModelJoint *joints = count ? import_alloc(&reader->import, count + 1, sizeof *joints) : NULL;
    if (!joints)
        return TD_MODEL_NONE;
    for (unsigned i = 0; i < count; i++) {
        const struct aiBone *bone = source->mBones[i];
        joints[i] = (TdModelJoint){(uint32_t)reader_node(reader, bone->mName.data),
                                   matrix_of(&bone->mOffsetMatrix, reader->metres)};
    }
    joints[count] = (TdModelJoint){node, {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    IMPORT_APPEND(&reader->import, skins, (TdModelSkin){{joints, count + 1}});
    return (int32_t)reader->import.draft.skins.count - 1;
}

static void add_part(Reader *reader, uint32_t node, unsigned index) {
    const struct aiMesh *source = reader->scene->mMeshes[index];
    bool is_new = !td_map_find(&reader->meshes, index + 1);
    TdMapEntry *memo = td_map_put(&reader->meshes, NULL, index + 1);
    if (!import_allocated(&reader->import, memo))
        return;
    TdMesh *mesh = is_new ? read_mesh(reader, source) : NULL;
    if (mesh)
        memo->value = import_add_mesh(&reader->import, mesh) + 1;
    if (!memo->value)
        return;
    TdModelPart part = {node, (uint32_t)memo->value - 1,
                        reader_material(reader, source->mMaterialIndex),
                        add_skin(reader, source, node)};
    if (!reader->import.failed && IMPORT_APPEND(&reader->import, parts, part))
        import_check_uvs(&reader->import, part.material,
                         (bool[]){source->mTextureCoords[0], source->mTextureCoords[1]});
}

// Nodes ---------------------------------------------------------------------------------------

#define HELPER_MARK "_$AssimpFbx$_"

typedef TD_ARRAY_OF(const struct aiNode *) Sources;

static void add_node(Reader *reader, Sources *sources, const struct aiNode *source, int32_t parent,
                     TdMatrix matrix) {
    Import *import = &reader->import;
    TdModelNode node = {source->mName.data, parent,
                        import_pose(import, &matrix, source->mName.data)};
    TdMapEntry *named = reader_node(reader, node.name) < 0
                            ? td_map_put(&reader->nodes, NULL, td_name(node.name) | 1)
                            : NULL;
    if (named)
        named->value = sources->count;
    if (!import_allocated(import, TD_APPEND(sources, NULL, source)) ||
        !IMPORT_APPEND(import, nodes, node))
        return;
    const struct aiMesh *mesh =
        source->mNumMeshes ? reader->scene->mMeshes[*source->mMeshes] : NULL;
    for (unsigned i = 0; mesh && i < mesh->mNumAnimMeshes; i++) {
        // assimp joins the names of the channel and the shape, and has no true weight at rest.
        const char *name = mesh->mAnimMeshes[i]->mName.data, *dot = strchr(name, '.');
        import_add_weight(import, dot ? dot + 1 : name, 0);
    }
}

static bool is_animated(const struct aiScene *scene, const char *name) {
    for (unsigned i = 0; i < scene->mNumAnimations; i++)
        for (unsigned k = 0; k < scene->mAnimations[i]->mNumChannels; k++)
            if (!strcmp(scene->mAnimations[i]->mChannels[k]->mNodeName.data, name))
                return true;
    return false;
}

// assimp puts a chain of helpers above a node with pivots or a joint orientation. Where it does not
// animate those, the node's own keys hold them too, so they must be folded into it.
static void add_child(Reader *reader, Sources *sources, const struct aiNode *child,
                      int32_t parent) {
    TdMatrix own = matrix_of(&child->mTransformation, reader->metres), folded = own;
    const struct aiNode *last = child;
    bool folds = !strstr(sources->items[parent]->mName.data, HELPER_MARK) ||
                 strstr(sources->items[parent]->mName.data, HELPER_MARK "Geometric");
    while (folds && strstr(last->mName.data, HELPER_MARK)) {
        folds = last->mNumChildren == 1 && !strstr(last->mName.data, HELPER_MARK "Geometric") &&
                !is_animated(reader->scene, last->mName.data);
        if (folds) {
            last = last->mChildren[0];
            TdMatrix next = matrix_of(&last->mTransformation, reader->metres);
            folded = td_matrix_multiply(&folded, &next);
        }
    }
    add_node(reader, sources, folds ? last : child, parent, folds ? folded : own);
}

void reader_convert(Reader *reader, bool is_fbx) {
    Import *import = &reader->import;
    const struct aiScene *scene = reader->scene;
    Sources sources = {0};
    reader->metres = 1;
    add_node(reader, &sources, scene->mRootNode, TD_MODEL_NONE,
             is_fbx ? choose_space(reader) : (TdMatrix){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}});
    for (uint32_t i = 0; !import->failed && i < sources.count; i++)
        for (unsigned k = 0; k < sources.items[i]->mNumChildren; k++)
            add_child(reader, &sources, sources.items[i]->mChildren[k], (int32_t)i);
    for (uint32_t i = 0; !import->failed && i < sources.count; i++)
        for (unsigned k = 0; k < sources.items[i]->mNumMeshes; k++)
            add_part(reader, i, sources.items[i]->mMeshes[k]);
    for (unsigned i = 0; !import->failed && i < scene->mNumAnimations; i++)
        reader_add_clip(reader, scene->mAnimations[i]);
    if (!import->draft.parts.count && (!is_fbx || sources.count < 2))
        import_fail(import, "it has no faces, so it is damaged or not a model");
    if (!import->failed)
        import->draft.nodes.items[0].name = ""; // assimp's own, from the file's name
    TD_FREE_ARRAY(&sources, NULL);
}
