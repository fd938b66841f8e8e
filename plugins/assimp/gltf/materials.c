// Materials, with their textures, samplers and images.
#include "plugins/assimp/gltf/gltf.h"

enum {
    NEAREST = 9728,
    LINEAR,
    CLAMP_TO_EDGE = 33071,
    MIRRORED_REPEAT = 33648,
};

static bool read_image(Gltf *gltf, const TdValue *source, TdModelImage *image) {
    const char *uri = gltf_text(gltf, source, "uri", NULL);
    if (uri && strncmp(uri, "data:", 5) != 0) {
        TdAssetId id;
        TdError cause;
        bool named = gltf_file_uri(gltf, uri, &id, &cause);
        if (named)
            image->path = td_names_text(gltf->import->load->names, id);
        else
            import_remark(gltf->import, TD_LOG_WARNING, "an image is left out: %s", cause.message);
        return named;
    }
    const TdValue *view = gltf_pick(gltf, "bufferViews", td_value_find(source, "bufferView"));
    TdReader bytes = uri ? gltf_data_uri(gltf, source, uri) : gltf_view(gltf, view);
    if (!bytes.left)
        return gltf_fail(gltf, source, "image %u has no data", gltf_index(gltf, "images", source));
    if (bytes.left * 16 > gltf->budget)
        return gltf_fail(gltf, source, "its images are far larger than the file could hold");
    gltf->budget -= uri ? 0 : bytes.left * 16;
    uint8_t *copy = import_alloc(gltf->import, bytes.left, 1);
    image->bytes.items = copy ? memcpy(copy, bytes.at, bytes.left) : NULL;
    image->bytes.count = bytes.left;
    return copy != NULL;
}

static int32_t image_index(Gltf *gltf, const TdValue *source) {
    bool is_new;
    TdMapEntry *memo =
        gltf_memo(gltf, &gltf->images, gltf_index(gltf, "images", source) + 1, &is_new);
    TdModelImage image = {.path = ""};
    if (memo && is_new && read_image(gltf, source, &image) &&
        IMPORT_APPEND(gltf->import, images, image))
        memo->value = gltf->import->draft.images.count;
    return memo ? (int32_t)memo->value - 1 : TD_MODEL_NONE;
}

static uint8_t wrap_of(uint32_t mode) {
    return mode == CLAMP_TO_EDGE     ? TD_WRAP_CLAMP
           : mode == MIRRORED_REPEAT ? TD_WRAP_MIRROR
                                     : TD_WRAP_REPEAT;
}

static void read_sampler(Gltf *gltf, const TdValue *sampler, TdMaterialMap *map) {
    uint32_t shrinking = gltf_whole(gltf, sampler, "minFilter", 0);
    map->wrap_u = wrap_of(gltf_whole(gltf, sampler, "wrapS", 0));
    map->wrap_v = wrap_of(gltf_whole(gltf, sampler, "wrapT", 0));
    map->nearest = gltf_whole(gltf, sampler, "magFilter", 0) == NEAREST;
    map->no_mipmaps = shrinking == NEAREST || shrinking == LINEAR;
}

static void read_placement(Gltf *gltf, const TdValue *use, TdMaterialMap *map) {
    const TdValue *transform = gltf_extension(gltf, use, "KHR_texture_transform");
    float offset[2] = {0, 0}, scale[2] = {1, 1}, angle = gltf_float(gltf, transform, "rotation", 0);
    gltf_floats(gltf, transform, "offset", 2, offset);
    gltf_floats(gltf, transform, "scale", 2, scale);
    float sine = (float)td_sin(angle), cosine = (float)td_cos(angle);
    map->across = (TdVec2){cosine * scale[0], -sine * scale[0]};
    map->down = (TdVec2){sine * scale[1], cosine * scale[1]};
    map->offset = (TdVec2){offset[0], offset[1]};
    map->uv_set = gltf_whole(gltf, transform, "texCoord", gltf_whole(gltf, use, "texCoord", 0));
}

// Gives the object that names the texture, for its other members.
static const TdValue *read_map(Gltf *gltf, const TdValue *owner, const char *key,
                               TdMaterialSlot slot, TdModelMaterial *material) {
    const TdValue *use = gltf_object(gltf, owner, key);
    const TdValue *texture = gltf_pick(gltf, "textures", td_value_find(use, "index"));
    if (!texture)
        return use;
    const TdValue *source = gltf_pick(gltf, "images", td_value_find(texture, "source"));
    TdMaterialMap map = material->values.maps[slot];
    read_sampler(gltf, gltf_pick(gltf, "samplers", td_value_find(texture, "sampler")), &map);
    read_placement(gltf, use, &map);
    if (!source || map.uv_set > 1) {
        import_remark(gltf->import, TD_LOG_WARNING, "material \"%s\": its %s is left out: %s",
                      material->name, key,
                      source ? "only the first two sets of UVs are supported"
                             : "it has no PNG or JPEG image");
        return use;
    }
    material->values.maps[slot] = map;
    material->images[slot] = image_index(gltf, source);
    return use;
}

static void read_alpha(Gltf *gltf, const TdValue *source, TdMaterial *values) {
    const char *mode = gltf_text(gltf, source, "alphaMode", "OPAQUE");
    values->alpha_cutoff = gltf_float(gltf, source, "alphaCutoff", 0.5F);
    if (!strcmp(mode, "MASK"))
        values->alpha_mode = TD_ALPHA_MASK;
    else if (!strcmp(mode, "BLEND"))
        values->alpha_mode = TD_ALPHA_BLEND;
    else if (strcmp(mode, "OPAQUE") != 0)
        gltf_fail(gltf, source, "alphaMode is \"%s\", not OPAQUE, MASK or BLEND", mode);
}

static TdModelMaterial read_material(Gltf *gltf, const TdValue *source) {
    TdModelMaterial material =
        import_material(gltf->import, gltf_name(gltf, "materials", source, "material"));
    TdMaterial *values = &material.values;
    const TdValue *metal = gltf_object(gltf, source, "pbrMetallicRoughness");
    if (!metal)
        gltf_miss_extension(gltf, source, "KHR_materials_pbrSpecularGlossiness",
                            "its materials have no colour");
    gltf_floats(gltf, metal, "baseColorFactor", 4, values->color);
    values->metallic = gltf_float(gltf, metal, "metallicFactor", 1);
    values->roughness = gltf_float(gltf, metal, "roughnessFactor", 1);
    read_map(gltf, metal, "baseColorTexture", TD_MAP_COLOR, &material);
    read_map(gltf, metal, "metallicRoughnessTexture", TD_MAP_METALLIC_ROUGHNESS, &material);
    read_map(gltf, source, "emissiveTexture", TD_MAP_EMISSIVE, &material);
    values->normal_scale = gltf_float(
        gltf, read_map(gltf, source, "normalTexture", TD_MAP_NORMAL, &material), "scale", 1);
    values->occlusion_strength =
        gltf_float(gltf, read_map(gltf, source, "occlusionTexture", TD_MAP_OCCLUSION, &material),
                   "strength", 1);
    gltf_floats(gltf, source, "emissiveFactor", 3, values->emissive);
    const TdValue *glow = gltf_extension(gltf, source, "KHR_materials_emissive_strength");
    for (int i = 0; i < 3; i++)
        values->emissive[i] *= gltf_float(gltf, glow, "emissiveStrength", 1);
    read_alpha(gltf, source, values);
    values->double_sided = gltf_flag(gltf, source, "doubleSided");
    values->unlit = gltf_extension(gltf, source, "KHR_materials_unlit") != NULL;
    return material;
}

uint32_t gltf_material(Gltf *gltf, const TdValue *material) {
    bool is_new;
    uint64_t key = material ? gltf_index(gltf, "materials", material) + 1 : UINT64_MAX;
    TdMapEntry *memo = gltf_memo(gltf, &gltf->materials, key, &is_new);
    if (memo && is_new) {
        TdModelMaterial made = read_material(gltf, material);
        memo->value = gltf->import->draft.materials.count;
        IMPORT_APPEND(gltf->import, materials, made);
    }
    return memo ? (uint32_t)memo->value : 0;
}
