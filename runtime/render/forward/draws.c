// The draws of meshes and crowds.
#include "runtime/render/crowd_private.h"
#include "runtime/render/forward/painter.h"

enum {
    INDICES_IN_A_CHUNK = TD_INDICES_IN_A_QUAD * TD_CROWD_CHUNK
};

bool td_paint_draw(TdSceneryPainting *painting, TdGpuDraw *draw, TdPipelineKey key) {
    TdSceneryPainter *painter = painting->painter;
    draw->pipeline = td_forward_pipeline(&painter->pipelines, painter->gpu, key, painting->error);
    return draw->pipeline &&
           (TD_APPEND(&painter->draws, NULL, *draw) || td_fail_memory(painting->error));
}

static const TdStored *stored(TdSceneryPainting *painting, const void *original, TdStoredAs way) {
    return td_store_find(&painting->painter->store, original, way, painting->error);
}

static TdMeshStyle style_of(const TdMaterial *material) {
    for (int slot = TD_MAP_COLOR + 1; slot < TD_MAP_COUNT && !material->unlit; slot++)
        if (material->maps[slot].image)
            return TD_STYLE_MAPPED;
    return material->maps[TD_MAP_COLOR].image ? TD_STYLE_TEXTURED : TD_STYLE_PLAIN;
}

static uint32_t sampling_of(const TdMaterialMap *map, bool anisotropy) {
    uint32_t sampling = (map->wrap_u == TD_WRAP_REPEAT ? TD_GPU_REPEAT_U : 0) |
                        (map->wrap_v == TD_WRAP_REPEAT ? TD_GPU_REPEAT_V : 0) |
                        (map->wrap_u == TD_WRAP_MIRROR ? TD_GPU_MIRROR_U : 0) |
                        (map->wrap_v == TD_WRAP_MIRROR ? TD_GPU_MIRROR_V : 0) |
                        (map->nearest ? TD_GPU_NEAREST_MAG | TD_GPU_NEAREST_MIN : 0) |
                        (map->no_mipmaps ? TD_GPU_NO_MIPMAPS : 0);
    return sampling | (anisotropy && !map->nearest && !map->no_mipmaps ? TD_GPU_ANISOTROPIC : 0);
}

// The first `count` maps, with white for those that are missing. It is bound as an image would be,
// since software devices compile a shader anew for each kind of texture and sampler.
static bool bind_maps(TdSceneryPainting *painting, TdGpuDraw *draw, const TdMaterial *material,
                      int count, bool reads_alpha) {
    for (int slot = 0; slot < count; slot++) {
        const TdMaterialMap *map = &material->maps[slot];
        TdStoredAs way =
            slot == TD_MAP_COLOR || slot == TD_MAP_EMISSIVE ? TD_STORED_COLOR : TD_STORED_DATA;
        if (slot == TD_MAP_COLOR && reads_alpha)
            way = material->alpha_mode == TD_ALPHA_MASK ? TD_STORED_MASK : TD_STORED_CUTOUT;
        const TdStored *image =
            stored(painting, map->image ? map->image : painting->painter->white, way);
        if (!image)
            return false;
        draw->textures[slot].texture = image->textures[0];
        draw->textures[slot].sampling =
            sampling_of(map, way != TD_STORED_DATA && painting->scenery->quality.anisotropy);
    }
    return true;
}

// Draws in a row often have the same, and the GPU is then spared a change of bindings.
static bool bind_surface(TdSceneryPainting *painting, TdGpuDraw *draw,
                         const TdSurfaceUniforms *uniforms) {
    if (!painting->surface_range.buffer ||
        memcmp(painting->surface, (const void *)uniforms, sizeof *uniforms) != 0) {
        memcpy(painting->surface, uniforms, sizeof *uniforms);
        if (!td_stream_bytes(painting->painter->gpu, uniforms, sizeof *uniforms,
                             &painting->surface_range, painting->error))
            return false;
    }
    draw->uniforms[1] = painting->surface_range;
    return true;
}

// A mesh as one vantage sees it, whether its instances are a crowd's or not.
typedef struct Subject {
    TdProgram program;
    const TdMesh *mesh;
    const TdMaterial *material;
    bool mirrored;
    uint32_t vantage, level;
} Subject;

static bool bind_mesh(TdSceneryPainting *painting, TdGpuDraw *draw, const Subject *subject) {
    const TdStored *mesh =
        stored(painting, subject->mesh,
               subject->program == TD_PROGRAM_RIGID ? TD_STORED_RIGID : TD_STORED_DEFORMED);
    if (!mesh)
        return false;
    const TdMeshLevel *level = &subject->mesh->levels[subject->level];
    uint32_t index_size = mesh->wide_indices ? 4 : 2;
    draw->vertices[0] = mesh->vertices;
    draw->indices =
        (TdGpuRange){mesh->indices.buffer, level->first * index_size, level->count * index_size};
    draw->wide_indices = mesh->wide_indices;
    draw->count = level->count;
    if (subject->program == TD_PROGRAM_DEFORMED && mesh->data.buffer)
        draw->storage[1] = mesh->data;
    return true;
}

static bool paint_subject(TdSceneryPainting *painting, TdGpuDraw *draw, const Subject *subject,
                          const TdSurfaceUniforms *uniforms) {
    const TdMaterial *material = subject->material;
    bool masked = material->alpha_mode == TD_ALPHA_MASK;
    TdPipelineKey key = {(uint8_t)subject->program, TD_STYLE_DEPTH, (uint8_t)material->alpha_mode};
    if (!subject->vantage)
        key.style = (uint8_t)style_of(material);
    int maps = key.style == TD_STYLE_MAPPED
                   ? TD_MAP_COUNT
                   : key.style == TD_STYLE_TEXTURED || (subject->vantage && masked);
    if (!bind_mesh(painting, draw, subject) ||
        !bind_maps(painting, draw, material, maps, uniforms->least_alpha < 1) ||
        !bind_surface(painting, draw, uniforms))
        return false;
    painting->statistics->triangles += (uint64_t)draw->count / 3 * draw->instances;
    if (subject->vantage)
        return td_paint_draw(painting, draw, key);

    key.samples = (uint8_t)painting->scenery->quality.samples;
    key.uses_coverage = masked && painting->uses_coverage;
    bool both_at_once = material->double_sided && material->alpha_mode != TD_ALPHA_BLEND;
    if (material->double_sided && !both_at_once) { // the inside first
        key.cull = subject->mirrored ? TD_GPU_CULL_BACK : TD_GPU_CULL_FRONT;
        if (!td_paint_draw(painting, draw, key))
            return false;
    }
    key.cull = both_at_once        ? TD_GPU_CULL_NONE
               : subject->mirrored ? TD_GPU_CULL_FRONT
                                   : TD_GPU_CULL_BACK;
    return td_paint_draw(painting, draw, key);
}

bool td_paint_meshes(TdSceneryPainting *painting, const TdMeshBatch *batch) {
    const TdMeshKind *kind = &painting->scenery->kinds.kinds.items[batch->kind];
    TdGpuDraw draw = painting->bases[batch->vantage];
    draw.instances = batch->count;
    draw.vertices[1] =
        (TdGpuRange){painting->instances.buffer,
                     painting->instances.offset + batch->first * (uint32_t)sizeof(TdInstanceData),
                     batch->count * (uint32_t)sizeof(TdInstanceData)};
    Subject subject = {kind->deformed ? TD_PROGRAM_DEFORMED : TD_PROGRAM_RIGID,
                       kind->mesh,
                       &kind->material,
                       kind->mirrored,
                       batch->vantage,
                       batch->level};
    TdSurfaceUniforms uniforms = td_surface_uniforms(kind->mesh, &kind->material, kind->mirrored);
    if (kind->faded)
        uniforms.least_alpha = 1;
    painting->statistics->meshes += batch->vantage ? 0 : batch->count;
    return paint_subject(painting, &draw, &subject, &uniforms);
}

// An instance for each chunk.
static bool list_chunks(TdSceneryPainting *painting, const TdCrowdBatch *batch, TdGpuDraw *draw) {
    TdGpu *gpu = painting->painter->gpu;
    const TdGpuBuffer *indices = td_quad_indices(painting->painter->quads, painting->error);
    uint32_t *chunks = indices ? gpu->backend->stream(gpu, batch->count * sizeof *chunks,
                                                      &draw->vertices[0], painting->error)
                               : NULL;
    for (uint32_t i = 0; chunks && i < batch->count; i++)
        chunks[i] = painting->scenery->chunks.items[batch->first + i].chunk;
    draw->indices = (TdGpuRange){indices, 0, INDICES_IN_A_CHUNK * 2};
    draw->count = INDICES_IN_A_CHUNK;
    draw->instances = batch->count;
    return chunks != NULL;
}

// One instance of the first chunk, whose indices reach on to every seat.
static bool list_seats(TdSceneryPainting *painting, const TdCrowdBatch *batch, TdGpuDraw *draw) {
    TdGpu *gpu = painting->painter->gpu;
    const uint32_t *seats = painting->scenery->seats.items + batch->first_seat;
    draw->wide_indices = true;
    draw->count = batch->seat_count * TD_INDICES_IN_A_QUAD;
    draw->instances = 1;
    uint32_t *indices =
        gpu->backend->stream(gpu, draw->count * sizeof *indices, &draw->indices, painting->error);
    for (uint32_t i = 0, count = indices ? batch->seat_count : 0; i < count; i++) {
        uint32_t seat = seats[i];
#pragma GCC unroll 6
        for (uint32_t k = 0; k < TD_INDICES_IN_A_QUAD; k++)
            *indices++ = td_quad_index(seat, k);
    }
    return indices && td_stream_bytes(gpu, &(uint32_t){0}, sizeof(uint32_t), &draw->vertices[0],
                                      painting->error);
}

static bool paint_impostors(TdSceneryPainting *painting, const TdCrowdBatch *batch,
                            TdGpuDraw *draw) {
    const TdScenery *scenery = painting->scenery;
    const TdCrowdInstance *instance = &scenery->crowds.items[batch->crowd];
    bool blends = instance->is_backdrop;
    const TdStored *atlases = stored(painting, instance->figure, TD_STORED_IMPOSTORS);
    if (!atlases || !(blends ? list_seats : list_chunks)(painting, batch, draw))
        return false;
    draw->textures[0].texture = atlases->textures[0];
    draw->textures[1].texture = atlases->textures[1];
    draw->storage[0] = atlases->data;
    painting->statistics->triangles += (uint64_t)draw->count / 3 * draw->instances;

    TdSurfaceUniforms uniforms = {
        .impostor_size = td_impostor_size(instance->figure),
        .frames_pictured = 1 / (float)td_impostor_stride(instance->figure),
        .atlas_height = TD_IMPOSTOR_CELL / (float)atlases->textures[0]->height};
    td_surface_uniforms_add_crowd(&uniforms, instance, &scenery->sight);
    TdPipelineKey key = {TD_PROGRAM_IMPOSTOR, .alpha_mode = blends ? TD_ALPHA_BLEND : TD_ALPHA_MASK,
                         .samples = (uint8_t)scenery->quality.samples,
                         .uses_coverage = !blends && painting->uses_coverage};
    return bind_surface(painting, draw, &uniforms) && td_paint_draw(painting, draw, key);
}

static bool paint_members(TdSceneryPainting *painting, const TdCrowdBatch *batch, TdGpuDraw *draw) {
    const TdScenery *scenery = painting->scenery;
    const TdCrowdInstance *instance = &scenery->crowds.items[batch->crowd];
    const TdFigure *figure = instance->figure;
    TdGpu *gpu = painting->painter->gpu;
    const TdStored *frames = stored(painting, figure, TD_STORED_FRAMES);
    uint32_t *seats = frames ? gpu->backend->stream(gpu, draw->instances * sizeof *seats,
                                                    &draw->vertices[1], painting->error)
                             : NULL;
    if (!seats)
        return false;
    for (uint32_t i = 0; i < batch->count; i++) {
        uint32_t chunk = scenery->chunks.items[batch->first + i].chunk;
        for (uint32_t k = 0, count = td_crowd_chunk_members(instance->crowd, chunk); k < count; k++)
            *seats++ = chunk * TD_CROWD_CHUNK + k;
    }
    draw->storage[0] = frames->data;
    for (uint32_t i = 0; i < figure->part_count; i++) {
        const TdFigurePart *part = &figure->parts[i];
        const TdMatrix *joint = td_largest_joint(part->mesh, figure->frames + part->first_joint);
        bool mirrored =
            (td_matrix_determinant(&instance->matrix) < 0) != (td_matrix_determinant(joint) < 0);
        TdSurfaceUniforms uniforms = td_surface_uniforms(part->mesh, &part->material, mirrored);
        td_surface_uniforms_add_crowd(&uniforms, instance, &scenery->sight);
        td_surface_uniforms_add_part(&uniforms, part);
        Subject subject = {TD_PROGRAM_CROWD, part->mesh,     &part->material,
                           mirrored,         batch->vantage, batch->levels[i]};
        TdGpuDraw own = *draw;
        if (!paint_subject(painting, &own, &subject, &uniforms))
            return false;
    }
    return true;
}

bool td_paint_crowd(TdSceneryPainting *painting, const TdCrowdBatch *batch) {
    const TdScenery *scenery = painting->scenery;
    const TdCrowd *crowd = scenery->crowds.items[batch->crowd].crowd;
    const TdStored *seats = stored(painting, crowd, TD_STORED_SEATS);
    if (!seats)
        return false;
    TdGpuDraw draw = painting->bases[batch->vantage];
    draw.storage[1] = seats->data;
    for (uint32_t i = 0; i < batch->count; i++)
        draw.instances +=
            td_crowd_chunk_members(crowd, scenery->chunks.items[batch->first + i].chunk);
    painting->statistics->members += batch->vantage ? 0 : draw.instances;
    painting->statistics->impostors += batch->impostors ? draw.instances : 0;
    return batch->impostors ? paint_impostors(painting, batch, &draw)
                            : paint_members(painting, batch, &draw);
}
