// From the materials of FBX and OBJ, which are mostly Phong's, to metallic-roughness.
#include "plugins/assimp/reader/reader.h"

#include <stdlib.h>

static const struct aiTexture *find_embedded(const struct aiScene *scene, const char *path) {
    for (unsigned i = 0; i < scene->mNumTextures; i++)
        if (*path == '*' ? strtoul(path + 1, NULL, 10) == i
                         : !strcmp(scene->mTextures[i]->mFilename.data, path))
            return scene->mTextures[i];
    for (unsigned i = 0; i < scene->mNumTextures; i++)
        if (!strcmp(import_last_name(scene->mTextures[i]->mFilename.data), import_last_name(path)))
            return scene->mTextures[i];
    return NULL;
}

static bool read_image(Reader *reader, const char *path, TdModelImage *image) {
    const struct aiTexture *embedded = find_embedded(reader->scene, path);
    if (embedded && !embedded->mHeight && embedded->mWidth) { // then the width counts bytes
        *image = (TdModelImage){"", {(const uint8_t *)embedded->pcData, embedded->mWidth}};
        return true;
    }
    TdBuffer answer = {0};
    bool found = reader_ask(WIRE_FIND_IMAGE, path, &answer);
    if (found)
        *image = (TdModelImage){import_text(&reader->import, "%s", td_buffer_text(&answer))};
    else
        import_remark(&reader->import, TD_LOG_WARNING, "an image is left out: %s",
                      td_buffer_text(&answer));
    td_buffer_free(&answer);
    return found;
}

static int32_t image_index(Reader *reader, const char *path) {
    uint64_t key = td_name(path) | 1;
    bool is_new = !td_map_find(&reader->images, key);
    TdMapEntry *memo = td_map_put(&reader->images, NULL, key);
    TdModelImage image;
    if (import_allocated(&reader->import, memo) && is_new && read_image(reader, path, &image) &&
        IMPORT_APPEND(&reader->import, images, image))
        memo->value = reader->import.draft.images.count;
    return memo ? (int32_t)memo->value - 1 : TD_MODEL_NONE;
}

static bool texture_path(const struct aiMaterial *source, enum aiTextureType type,
                         struct aiString *path) {
    return aiGetMaterialString(source, AI_MATKEY_TEXTURE(type, 0), path) == aiReturn_SUCCESS &&
           path->length;
}

// Leaves `out` as it is unless the material has that property.
static bool numbers(const struct aiMaterial *source, const char *key, unsigned type, unsigned index,
                    unsigned count, float *out) {
    return aiGetMaterialFloatArray(source, key, type, index, out, &count) == aiReturn_SUCCESS;
}

static uint8_t wrap_of(const struct aiMaterial *source, const char *key, unsigned type,
                       unsigned index) {
    int mode = aiTextureMapMode_Wrap;
    aiGetMaterialIntegerArray(source, key, type, index, &mode, NULL);
    return mode == aiTextureMapMode_Wrap     ? TD_WRAP_REPEAT
           : mode == aiTextureMapMode_Mirror ? TD_WRAP_MIRROR
                                             : TD_WRAP_CLAMP;
}

static void read_map(Reader *reader, const struct aiMaterial *source, enum aiTextureType type,
                     TdMaterialSlot slot, TdModelMaterial *material) {
    struct aiString path;
    if (material->images[slot] != TD_MODEL_NONE || !texture_path(source, type, &path))
        return;
    material->images[slot] = image_index(reader, path.data);
    TdMaterialMap *map = &material->values.maps[slot];
    map->wrap_u = wrap_of(source, AI_MATKEY_MAPPINGMODE_U(type, 0));
    map->wrap_v = wrap_of(source, AI_MATKEY_MAPPINGMODE_V(type, 0));
    float set = 0, transform[5] = {0, 0, 1, 1, 0}; // offset, scale, angle; with V upward
    numbers(source, AI_MATKEY_UVWSRC(type, 0), 1, &set);
    numbers(source, AI_MATKEY_UVTRANSFORM(type, 0), 5, transform);
    map->uv_set = set == 1;
    map->across = (TdVec2){transform[2], 0};
    map->down = (TdVec2){0, transform[3]};
    map->offset = (TdVec2){transform[0], 1 - transform[3] - transform[1]};
    if (transform[4] != 0 || set > 1)
        import_remark(&reader->import, TD_LOG_WARNING, "material \"%s\": %s is not supported",
                      material->name, set > 1 ? "a third set of UVs" : "a turned texture");
}

static void read_maps(Reader *reader, const struct aiMaterial *source, TdModelMaterial *material) {
    static const struct {
        enum aiTextureType type;
        TdMaterialSlot slot;
    } kept[] = {
        {aiTextureType_BASE_COLOR, TD_MAP_COLOR},
        {aiTextureType_DIFFUSE, TD_MAP_COLOR},
        {aiTextureType_NORMALS, TD_MAP_NORMAL},
        {aiTextureType_NORMAL_CAMERA, TD_MAP_NORMAL},
        {aiTextureType_EMISSIVE, TD_MAP_EMISSIVE},
        {aiTextureType_EMISSION_COLOR, TD_MAP_EMISSIVE},
        {aiTextureType_AMBIENT_OCCLUSION, TD_MAP_OCCLUSION},
    };
    static const struct {
        enum aiTextureType type;
        const char *name;
    } lost[] = {
        {aiTextureType_SPECULAR, "specular"},
        {aiTextureType_SHININESS, "shininess"},
        {aiTextureType_HEIGHT, "bump"},
        {aiTextureType_DISPLACEMENT, "displacement"},
        {aiTextureType_METALNESS, "metalness"},
        {aiTextureType_REFLECTION, "reflection"},
        {aiTextureType_DIFFUSE_ROUGHNESS, "roughness"},
    };
    for (size_t i = 0; i < TD_COUNT(kept); i++)
        read_map(reader, source, kept[i].type, kept[i].slot, material);
    struct aiString path, color;
    for (size_t i = 0; i < TD_COUNT(lost); i++)
        if (texture_path(source, lost[i].type, &path))
            import_remark(&reader->import, TD_LOG_INFO,
                          "material \"%s\": its %s map is not supported, and is ignored",
                          material->name, lost[i].name);
    if (!texture_path(source, aiTextureType_OPACITY, &path))
        return;
    if (texture_path(source, aiTextureType_DIFFUSE, &color) && !strcmp(color.data, path.data))
        material->values.alpha_mode = TD_ALPHA_BLEND;
    else
        import_remark(&reader->import, TD_LOG_INFO,
                      "material \"%s\": its opacity map is ignored; use the colour map's alpha",
                      material->name);
}

static TdModelMaterial read_material(Reader *reader, const struct aiMaterial *source) {
    struct aiString name = {0};
    aiGetMaterialString(source, AI_MATKEY_NAME, &name);
    TdModelMaterial material = import_material(&reader->import, name.data);
    TdMaterial *values = &material.values;
    reader_check_defined(reader, material.name);
    read_maps(reader, source, &material);
    // In these formats a map stands in for its colour.
    if (material.images[TD_MAP_COLOR] == TD_MODEL_NONE)
        numbers(source, AI_MATKEY_COLOR_DIFFUSE, 3, values->color);
    if (material.images[TD_MAP_EMISSIVE] == TD_MODEL_NONE)
        numbers(source, AI_MATKEY_COLOR_EMISSIVE, 3, values->emissive);
    else
        values->emissive[0] = values->emissive[1] = values->emissive[2] = 1;
    numbers(source, AI_MATKEY_OPACITY, 1, &values->color[3]);
    if (values->color[3] < 1)
        values->alpha_mode = TD_ALPHA_BLEND;
    float shininess = 0;
    numbers(source, AI_MATKEY_SHININESS, 1, &shininess);
    if (!numbers(source, AI_MATKEY_ROUGHNESS_FACTOR, 1, &values->roughness))
        values->roughness = sqrtf(sqrtf(2 / (fmaxf(shininess, 0) + 2)));
    values->roughness = fminf(fmaxf(values->roughness, 0), 1);
    numbers(source, AI_MATKEY_METALLIC_FACTOR, 1, &values->metallic);
    return material;
}

uint32_t reader_material(Reader *reader, unsigned index) {
    TdMapEntry *memo = td_map_put(&reader->materials, NULL, index + 1);
    if (import_allocated(&reader->import, memo) && !memo->value &&
        IMPORT_APPEND(&reader->import, materials,
                      read_material(reader, reader->scene->mMaterials[index])))
        memo->value = reader->import.draft.materials.count;
    return memo ? (uint32_t)memo->value - 1 : 0;
}
