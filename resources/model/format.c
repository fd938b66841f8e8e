// A model's cooked form: each list of the draft in turn, as a count and its items.
#include "resources/model_import.h"

#include "runtime/base/text.h"

_Static_assert(sizeof(TdVertex) == 44 && sizeof(TdVertexSkin) == 16 && sizeof(TdVertexMorph) == 24,
               "vertices are stored as they are in memory: raise TD_MODEL_COOK_VERSION");

void td_model_draft_free(TdModelDraft *draft) {
    for (uint32_t i = 0; i < draft->meshes.count; i++)
        td_mesh_release(draft->meshes.items[i]);
    TD_FREE_ARRAY(&draft->nodes, NULL);
    TD_FREE_ARRAY(&draft->parts, NULL);
    TD_FREE_ARRAY(&draft->meshes, NULL);
    TD_FREE_ARRAY(&draft->materials, NULL);
    TD_FREE_ARRAY(&draft->images, NULL);
    TD_FREE_ARRAY(&draft->skins, NULL);
    TD_FREE_ARRAY(&draft->clips, NULL);
    TD_FREE_ARRAY(&draft->weights, NULL);
    TD_FREE_ARRAY(&draft->weight_names, NULL);
    TD_FREE_ARRAY(&draft->remarks, NULL);
    td_arena_free(&draft->arena);
}

// One description of the layout serves both ways: with `out` it writes, and without it reads.
typedef struct Stream {
    TdBuffer *out;
    TdReader in;
    TdArena *arena;
    TdError *error;
    bool failed; // and `error` is set
} Stream;

static bool is_sound(Stream *stream) {
    if (!stream->failed && stream->arena->failed)
        stream->failed = !td_fail_memory(stream->error);
    if (!stream->failed && stream->in.failed)
        stream->failed = !td_fail(stream->error, "the cooked model is cut short");
    return !stream->failed;
}

static void pass_bytes(Stream *stream, void *bytes, size_t size) {
    if (!bytes)
        return; // an empty list
    if (stream->out)
        td_buffer_write(stream->out, bytes, size);
    else
        td_reader_read(&stream->in, bytes, size);
}

#define PASS(stream, value) pass_bytes(stream, &(value), sizeof(value))

static void pass_flag(Stream *stream, bool *flag) {
    uint8_t byte = *flag;
    PASS(stream, byte);
    *flag = byte != 0;
}

// Refuses what the rest of the file is too short for, before any memory is spent on it.
static bool has_room(Stream *stream, uint64_t size) {
    stream->in.failed |= !stream->out && size > stream->in.left;
    return is_sound(stream);
}

// Passes a list's count, and gives its items: new, zeroed ones when reading.
static void *pass_list(Stream *stream, const void *items, size_t *count, size_t item_size,
                       size_t least_stored) {
    uint32_t stored = (uint32_t)*count;
    PASS(stream, stored);
    if (stream->out)
        return (void *)items;
    void *room = stored && has_room(stream, (uint64_t)stored * least_stored)
                     ? td_arena_alloc(stream->arena, stored * item_size)
                     : NULL;
    *count = room ? stored : 0;
    return room;
}

// The same, and passes the items too, which have no pointers or padding.
static void *pass_plain(Stream *stream, const void *items, size_t *count, size_t item_size) {
    void *room = pass_list(stream, items, count, item_size, item_size);
    pass_bytes(stream, room, *count * item_size);
    return room;
}

#define PASS_PLAIN(stream, list)                                                                   \
    ((list).items = pass_plain(stream, (list).items, &(list).count, sizeof *(list).items))

// Other programs write names in any encoding, and scripts and JSON need UTF-8.
static char *pass_text(Stream *stream, const char *text) {
    uint32_t length = text ? (uint32_t)strlen(text) : 0;
    PASS(stream, length);
    if (stream->out) {
        pass_bytes(stream, (char *)text, length);
        return (char *)text;
    }
    const char *from = length ? (const char *)td_reader_take(&stream->in, length) : "";
    char *copy = from ? td_arena_text(stream->arena, from, length) : NULL;
    for (size_t at = 0, step; copy && at < length; at += step ? step : 1)
        if (!(step = td_utf8_length(copy + at, length - at)))
            copy[at] = '?';
    return copy;
}

static void pass_node(Stream *stream, void *item) {
    TdModelNode *node = item;
    node->name = pass_text(stream, node->name);
    PASS(stream, node->parent);
    PASS(stream, node->rest);
    PASS(stream, node->first_weight);
    PASS(stream, node->weight_count);
}

static void pass_part(Stream *stream, void *item) {
    PASS(stream, *(TdModelPart *)item);
}

static void pass_mesh_arrays(Stream *stream, TdMesh *mesh) {
    size_t count = mesh->vertex_count;
    PASS(stream, mesh->level_count);
    PASS(stream, mesh->levels);
    pass_bytes(stream, mesh->vertices, count * sizeof *mesh->vertices);
    pass_bytes(stream, mesh->indices, mesh->index_count * sizeof *mesh->indices);
    pass_bytes(stream, mesh->skin, mesh->joint_count ? count * sizeof *mesh->skin : 0);
    pass_bytes(stream, mesh->morphs, count * mesh->target_count * sizeof *mesh->morphs);
}

static void pass_mesh(Stream *stream, void *item) {
    TdMesh **mesh = item;
    TdMeshDef def = {0};
    if (stream->out)
        def = (TdMeshDef){(*mesh)->vertex_count, (*mesh)->index_count, (*mesh)->joint_count,
                          (*mesh)->target_count};
    PASS(stream, def);
    uint64_t morphs = (uint64_t)def.target_count * def.vertex_count;
    if (!has_room(stream, morphs) ||
        !has_room(stream, morphs * sizeof(TdVertexMorph) + def.vertex_count * sizeof(TdVertex) +
                              def.index_count * sizeof(uint32_t)))
        return;
    if (!stream->out && !(*mesh = td_mesh_create(&def, stream->error))) {
        stream->failed = true;
        return;
    }
    pass_mesh_arrays(stream, *mesh);
    if (!stream->out && is_sound(stream))
        stream->failed = !td_mesh_finish(*mesh, stream->error);
}

static void pass_map(Stream *stream, TdMaterialMap *map) {
    PASS(stream, map->across);
    PASS(stream, map->down);
    PASS(stream, map->offset);
    PASS(stream, map->wrap_u);
    PASS(stream, map->wrap_v);
    pass_flag(stream, &map->nearest);
    pass_flag(stream, &map->no_mipmaps);
    PASS(stream, map->uv_set);
}

static void pass_material(Stream *stream, void *item) {
    TdModelMaterial *material = item;
    TdMaterial *values = &material->values;
    if (!stream->out)
        *values = td_material_default();
    material->name = pass_text(stream, material->name);
    PASS(stream, material->images);
    PASS(stream, values->color);
    PASS(stream, values->emissive);
    PASS(stream, values->metallic);
    PASS(stream, values->roughness);
    PASS(stream, values->normal_scale);
    PASS(stream, values->occlusion_strength);
    PASS(stream, values->alpha_cutoff);
    PASS(stream, values->alpha_mode);
    pass_flag(stream, &values->double_sided);
    pass_flag(stream, &values->unlit);
    for (int i = 0; i < TD_MAP_COUNT; i++)
        pass_map(stream, &values->maps[i]);
}

static void pass_image(Stream *stream, void *item) {
    TdModelImage *image = item;
    image->path = pass_text(stream, image->path);
    PASS_PLAIN(stream, image->bytes);
}

static void pass_skin(Stream *stream, void *item) {
    PASS_PLAIN(stream, ((TdModelSkin *)item)->joints);
}

static void pass_clip(Stream *stream, void *item) {
    TdModelClip *clip = item;
    clip->name = pass_text(stream, clip->name);
    PASS(stream, clip->duration);
    TdModelTrack *tracks = pass_list(stream, clip->tracks.items, &clip->tracks.count,
                                     sizeof *tracks, 5 * sizeof(uint32_t));
    clip->tracks.items = tracks;
    for (size_t i = 0; i < clip->tracks.count; i++) {
        PASS(stream, tracks[i].node);
        PASS(stream, tracks[i].target);
        PASS(stream, tracks[i].interpolation);
        PASS_PLAIN(stream, tracks[i].times);
        PASS_PLAIN(stream, tracks[i].values);
    }
}

static void pass_weight(Stream *stream, void *item) {
    PASS(stream, *(float *)item);
}

static void pass_weight_name(Stream *stream, void *item) {
    *(char **)item = pass_text(stream, *(char **)item);
}

static void pass_remark(Stream *stream, void *item) {
    TdModelRemark *remark = item;
    bool is_warning = remark->level == TD_LOG_WARNING;
    pass_flag(stream, &is_warning);
    remark->level = is_warning ? TD_LOG_WARNING : TD_LOG_INFO;
    remark->text = pass_text(stream, remark->text);
}

// A list grows only as its items arrive, so a false count costs nothing.
static void pass_array(Stream *stream, TdArray *array, size_t item_size,
                       void (*pass_item)(Stream *stream, void *item)) {
    uint32_t count = array->count;
    PASS(stream, count);
    for (uint32_t i = 0; is_sound(stream) && i < count; i++) {
        if (stream->out || td_array_push(array, NULL, item_size))
            pass_item(stream, (char *)array->items + i * item_size);
        else
            stream->failed = !td_fail_memory(stream->error);
    }
}

#define PASS_ARRAY(stream, array, pass_item)                                                       \
    pass_array(stream, &(array).any, sizeof *(array).items, pass_item)

static void pass_draft(Stream *stream, TdModelDraft *draft) {
    PASS_ARRAY(stream, draft->nodes, pass_node);
    PASS_ARRAY(stream, draft->parts, pass_part);
    PASS_ARRAY(stream, draft->meshes, pass_mesh);
    PASS_ARRAY(stream, draft->materials, pass_material);
    PASS_ARRAY(stream, draft->images, pass_image);
    PASS_ARRAY(stream, draft->skins, pass_skin);
    PASS_ARRAY(stream, draft->clips, pass_clip);
    PASS_ARRAY(stream, draft->weights, pass_weight);
    PASS_ARRAY(stream, draft->weight_names, pass_weight_name);
    PASS_ARRAY(stream, draft->remarks, pass_remark);
}

void td_model_draft_write(TdModelDraft *draft, TdBuffer *out) {
    TdError unused;
    pass_draft(&(Stream){.out = out, .arena = &draft->arena, .error = &unused}, draft);
}

bool td_model_draft_read(TdModelDraft *draft, TdReader reader, TdError *error) {
    Stream stream = {.in = reader, .arena = &draft->arena, .error = error};
    pass_draft(&stream, draft);
    return is_sound(&stream) &&
           (!stream.in.left || td_fail(error, "the cooked model goes on past its end")) &&
           td_model_draft_check(draft, error);
}
