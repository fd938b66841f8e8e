#include "runtime/render/forward/store.h"

#include "runtime/render/counted.h"
#include "runtime/render/crowd_private.h"
#include "runtime/render/forward/impostors.h"
#include "runtime/render/forward/mipmaps.h"
#include "runtime/render/forward/pipelines.h"

_Static_assert(TD_STORED_WAYS <= sizeof(TdImage), "a key is an address within its original");

static uint64_t key_of(const void *original, TdStoredAs way) {
    return (uintptr_t)original + way;
}

static bool is_image(TdStoredAs way) {
    return way <= TD_STORED_MASK;
}

static bool put_buffer(TdGpu *gpu, TdStored *stored, TdGpuRange *range, const void *bytes,
                       size_t size, TdError *error) {
    *range = (TdGpuRange){gpu->backend->create_buffer(gpu, bytes, size, error), 0, (uint32_t)size};
    stored->bytes += size;
    return range->buffer != NULL;
}

static bool put_texture(TdGpu *gpu, TdStored *stored, size_t index, const TdImage *image,
                        TdTexels texels, uint32_t levels, TdError *error) {
    stored->textures[index] = td_mipmapped_texture(gpu, image, texels, levels, error);
    stored->bytes += (size_t)image->width * image->height * 16 / 3;
    return stored->textures[index] != NULL;
}

static bool put_indices(TdGpu *gpu, TdStored *stored, const TdMesh *mesh, TdError *error) {
    stored->wide_indices = mesh->vertex_count > UINT16_MAX;
    if (stored->wide_indices)
        return put_buffer(gpu, stored, &stored->indices, mesh->indices,
                          mesh->index_count * sizeof(uint32_t), error);
    size_t size = mesh->index_count * sizeof(uint16_t);
    uint16_t *narrow = td_alloc(NULL, size);
    if (!narrow)
        return td_fail_memory(error);
    for (uint32_t i = 0; i < mesh->index_count; i++)
        narrow[i] = (uint16_t)mesh->indices[i];
    bool ok = put_buffer(gpu, stored, &stored->indices, narrow, size, error);
    td_free(NULL, narrow, size);
    return ok;
}

// A mesh without a skin hangs wholly on its first joint.
static bool put_deformed(TdGpu *gpu, TdStored *stored, const TdMesh *mesh, TdError *error) {
    size_t size = mesh->vertex_count * sizeof(TdSkinnedVertex);
    TdSkinnedVertex *vertices = td_alloc(NULL, size);
    if (!vertices)
        return td_fail_memory(error);
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        vertices[i] =
            (TdSkinnedVertex){mesh->vertices[i],
                              mesh->skin ? mesh->skin[i] : (TdVertexSkin){.weights = {UINT16_MAX}}};
    bool ok = put_buffer(gpu, stored, &stored->vertices, vertices, size, error);
    td_free(NULL, vertices, size);
    size = (size_t)mesh->vertex_count * mesh->target_count * sizeof(TdVertexMorph);
    return ok && (!size || put_buffer(gpu, stored, &stored->data, mesh->morphs, size, error));
}

static bool put_impostors(TdStore *store, TdStored *stored, const TdFigure *figure,
                          TdError *error) {
    TdGpu *gpu = store->gpu;
    TdImpostors made;
    bool ok =
        td_impostors_draw(&made, figure, store->jobs, error) &&
        put_texture(gpu, stored, 0, made.colors, TD_TEXELS_COLOR, TD_IMPOSTOR_LEVELS, error) &&
        put_texture(gpu, stored, 1, made.details, TD_TEXELS_DATA, TD_IMPOSTOR_LEVELS, error) &&
        put_buffer(gpu, stored, &stored->data, made.outlines,
                   made.cell_count * sizeof *made.outlines, error);
    td_impostors_free(&made);
    return ok;
}

static bool put(TdStore *store, TdStored *stored, TdError *error) {
    TdGpu *gpu = store->gpu;
    const TdMesh *mesh = stored->original;
    const TdCrowd *crowd = stored->original;
    const TdFigure *figure = stored->original;
    switch (stored->way) {
    case TD_STORED_RIGID:
        return put_buffer(gpu, stored, &stored->vertices, mesh->vertices,
                          mesh->vertex_count * sizeof(TdVertex), error) &&
               put_indices(gpu, stored, mesh, error);
    case TD_STORED_DEFORMED:
        return put_deformed(gpu, stored, mesh, error) && put_indices(gpu, stored, mesh, error);
    case TD_STORED_SEATS:
        return put_buffer(gpu, stored, &stored->data, crowd->seats,
                          crowd->chunk_count * sizeof(TdSeat[TD_CROWD_CHUNK]), error);
    case TD_STORED_FRAMES:
        return put_buffer(gpu, stored, &stored->data, figure->frames,
                          sizeof(TdMatrix) * figure->joint_count * figure->frame_count, error);
    case TD_STORED_IMPOSTORS:
        return put_impostors(store, stored, figure, error);
    default:
        return put_texture(gpu, stored, 0, stored->original, (TdTexels)stored->way, UINT32_MAX,
                           error);
    }
}

static void destroy(TdGpu *gpu, TdStored *stored) {
    gpu->backend->destroy_buffer(gpu, stored->vertices.buffer);
    gpu->backend->destroy_buffer(gpu, stored->indices.buffer);
    gpu->backend->destroy_buffer(gpu, stored->data.buffer);
    gpu->backend->destroy_texture(gpu, stored->textures[0]);
    gpu->backend->destroy_texture(gpu, stored->textures[1]);
    if (is_image(stored->way))
        td_image_release(stored->original);
    else
        td_counted_release(stored->original);
    TD_DELETE(NULL, stored);
}

static TdStored *admit(TdStore *store, const void *original, TdStoredAs way, TdError *error) {
    TdStored *stored = TD_RESERVE(&store->items, NULL, (size_t)store->items.count + 1)
                           ? TD_NEW(NULL, TdStored)
                           : NULL;
    if (!stored) {
        (void)td_fail_memory(error);
        return NULL;
    }
    stored->original = is_image(way) ? td_image_retain(original) : td_counted_retain(original);
    stored->way = way;
    TdMapEntry *entry = NULL;
    if (put(store, stored, error)) {
        entry = td_map_put(&store->places, NULL, key_of(original, way));
        if (!entry)
            (void)td_fail_memory(error);
    }
    if (!entry) {
        destroy(store->gpu, stored);
        return NULL;
    }
    store->bytes += stored->bytes;
    entry->pointer = store->items.items[store->items.count++] = stored;
    return stored;
}

const TdStored *td_store_find(TdStore *store, const void *original, TdStoredAs way,
                              TdError *error) {
    const TdMapEntry *entry = td_map_find(&store->places, key_of(original, way));
    TdStored *stored = entry ? entry->pointer : admit(store, original, way, error);
    if (stored)
        stored->last_drawn = store->frame;
    return stored;
}

static void drop(TdStore *store, uint32_t index) {
    TdStored *stored = store->items.items[index];
    store->items.items[index] = store->items.items[--store->items.count];
    td_map_remove(&store->places, key_of(stored->original, stored->way));
    store->bytes -= stored->bytes;
    destroy(store->gpu, stored);
}

// Whether anybody but the renderer holds the original, and so could draw it again.
static bool is_wanted(const TdStore *store, const TdTextureCache *sprites, const TdStored *stored) {
    size_t others = is_image(stored->way) ? td_texture_cache_others(sprites, stored->original)
                                          : td_counted_holders(stored->original);
    for (TdStoredAs way = 0; way < TD_STORED_WAYS; way++)
        others -= td_map_find(&store->places, key_of(stored->original, way)) != NULL;
    return others > 0;
}

// What this frame drew stays whatever the budget, or every frame would upload it again.
static bool drop_stalest(TdStore *store) {
    uint32_t stalest = 0;
    for (uint32_t i = 1; i < store->items.count; i++)
        if (store->items.items[i]->last_drawn < store->items.items[stalest]->last_drawn)
            stalest = i;
    if (store->items.items[stalest]->last_drawn == store->frame)
        return false;
    drop(store, stalest);
    return true;
}

void td_store_end_frame(TdStore *store, const TdTextureCache *sprites) {
    for (uint32_t i = store->items.count; i-- > 0;) {
        const TdStored *stored = store->items.items[i];
        if (stored->last_drawn != store->frame && !is_wanted(store, sprites, stored))
            drop(store, i);
    }
    while (store->bytes > store->budget && drop_stalest(store))
        continue;
    store->frame++;
}

void td_store_free(TdStore *store) {
    while (store->items.count)
        drop(store, store->items.count - 1);
    TD_FREE_ARRAY(&store->items, NULL);
    td_map_free(&store->places, NULL);
}
