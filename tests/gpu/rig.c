#include "tests/gpu/rig.h"

static TdError error;
const TdGpuBackend *port;
TdGpu *gpu;
const TdGpuTexture *target;
static TD_ARRAY_OF(const TdGpuTexture *) textures;
static TD_ARRAY_OF(const TdGpuPipeline *) pipelines;

const TdGpuTexture *texture_of(TdGpuTexture def) {
    const TdGpuTexture *texture = port->create_texture(gpu, &def, &error);
    assert_ok(texture && TD_APPEND(&textures, NULL, texture));
    return texture;
}

const TdGpuTexture *target_of(TdGpuFormat format) {
    return texture_of((TdGpuTexture){format, SIDE, SIDE, .is_target = true});
}

void open_gpu(void) {
    port = test_gpu_backend();
    assert_ok(gpu = port->open(&(TdGpuDef){.log = test_gpu_log()}, &error));
    target = target_of(TD_GPU_RGBA8);
}

void close_gpu(void) {
    ck_assert_uint_eq(port->statistics(gpu).objects, textures.count + pipelines.count);
    while (textures.count)
        port->destroy_texture(gpu, textures.items[--textures.count]);
    while (pipelines.count)
        port->destroy_pipeline(gpu, pipelines.items[--pipelines.count]);
    ck_assert_uint_eq(port->statistics(gpu).objects, 0);
    port->close(gpu);
}

static TdGpuPipelineDef completed(TdGpuPipelineDef def) {
    static const TdGpuPipelineDef usual = {
        .buffers = {{sizeof(Vertex)}, {sizeof(Instance), true}},
        .attributes = {{TD_GPU_FLOAT3, 0, offsetof(Vertex, position)},
                       {TD_GPU_FLOAT2, 0, offsetof(Vertex, uv)},
                       {TD_GPU_UNORM8X4, 0, offsetof(Vertex, color)},
                       {TD_GPU_FLOAT1, 1, offsetof(Instance, x)},
                       {TD_GPU_FLOAT4, 1, offsetof(Instance, color)}},
    };
    memcpy(def.buffers, usual.buffers, sizeof def.buffers);
    for (size_t i = 0; i < TD_GPU_ATTRIBUTES; i++)
        if (!def.attributes[i].type)
            def.attributes[i] = usual.attributes[i];
    def.vertex = def.vertex.spirv ? def.vertex : test_vertex_shader;
    def.color = def.color || !def.fragment.spirv ? def.color : TD_GPU_RGBA8;
    return def;
}

const TdGpuPipeline *pipeline_of(TdGpuPipelineDef def) {
    def = completed(def);
    const TdGpuPipeline *pipeline = port->create_pipeline(gpu, &def, &error);
    assert_ok(pipeline && TD_APPEND(&pipelines, NULL, pipeline));
    return pipeline;
}

TdGpuRange streamed(const void *bytes, size_t size) {
    TdGpuRange range;
    void *to = port->stream(gpu, size, &range, &error);
    assert_ok(to);
    ck_assert_uint_eq(range.offset % TD_GPU_ALIGNMENT, 0);
    memcpy(to, bytes, size);
    return range;
}

TdGpuDraw box_of(const TdGpuPipeline *pipeline, Box box) {
    static const int corners[6][2] = {{0, 0}, {0, 1}, {1, 0}, {1, 0}, {0, 1}, {1, 1}};
    TdRect at = td_rect_is_zero(box.pixels) ? (TdRect){0, 0, SIDE, SIDE} : box.pixels;
    float repeats = box.repeats > 0 ? box.repeats : 1;
    Vertex vertices[6];
    for (int i = 0; i < 6; i++) {
        int u = corners[i][0], v = corners[i][1];
        vertices[i] = (Vertex){{(float)(at.x + u * at.width) * 2 / SIDE - 1,
                                1 - (float)(at.y + v * at.height) * 2 / SIDE,
                                box.depth + box.slant * (float)u},
                               {(float)u * repeats, (float)v * repeats}};
        for (int channel = 0; channel < 4; channel++)
            vertices[i].color[channel] = (uint8_t)(box.color >> (24 - 8 * channel));
    }
    return (TdGpuDraw){pipeline, .uniforms = {streamed((float[4]){0}, 16)},
                       .vertices = {streamed(vertices, sizeof vertices),
                                    streamed(&(Instance){0, {1, 1, 1, 1}}, sizeof(Instance))},
                       .count = 6};
}

TdGpuDraw sampling(TdGpuDraw draw, const TdGpuTexture *texture, uint32_t flags) {
    draw.textures[TD_GPU_TEXTURES - 1].texture = texture;
    draw.textures[TD_GPU_TEXTURES - 1].sampling = flags;
    return draw;
}

void run(TdGpuPass pass, const TdGpuDraw *draws, size_t count) {
    pass.draws = draws;
    pass.draw_count = count;
    assert_ok(port->pass(gpu, &pass, &error));
}

void fill(const TdGpuTexture *texture, uint32_t level, TdRect area, const void *bytes,
          size_t size) {
    void *to = port->write_texture(gpu, texture, level, area, &error);
    assert_ok(to);
    memcpy(to, bytes, size);
}

const TdImage *picture(void) {
    static uint8_t pixels[SIDE * SIDE * 4];
    static const TdImage image = {SIDE, SIDE, pixels};
    assert_ok(port->read_texture(gpu, target, pixels, &error));
    return &image;
}
