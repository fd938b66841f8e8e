// The parts of the GPU port that only 3D needs, offscreen, on any back end.
#include "tests/gpu/rig.h"

#include <stdlib.h>

static TdError error;

static TdGpuDraw tinted(TdGpuDraw draw, float r, float g, float b, float a) {
    draw.vertices[1] = streamed(&(Instance){0, {r, g, b, a}}, sizeof(Instance));
    return draw;
}

static TdGpuDraw half_a_pixel_right(TdGpuDraw draw) {
    draw.uniforms[0] = streamed((float[4]){1.0f / SIDE}, 16);
    return draw;
}

static const TdGpuTexture *multisampled(TdGpuFormat format) {
    return texture_of((TdGpuTexture){format, SIDE, SIDE, .is_target = true, TD_GPU_SAMPLES});
}

static float depth_at(const TdGpuTexture *depth, int x, int y) {
    float depths[SIDE][SIDE];
    assert_ok(port->read_texture(gpu, depth, depths, &error));
    return depths[y][x];
}

START_TEST(samples_soften_edges_and_have_their_own_depth) {
    open_gpu();
    const TdGpuTexture *color = multisampled(TD_GPU_RGBA8), *depth = multisampled(TD_GPU_DEPTH32F);
    assert_ok(port->resolve(gpu, color, target, &error));
    assert_area(picture(), 0, 0, SIDE, SIDE, 0);
    const TdGpuPipeline *solid = PIPELINE(.fragment = test_color_shader,
                                          .depth = TD_GPU_DEPTH_WRITE, .samples = TD_GPU_SAMPLES);
    DRAW(ONTO(color, depth), half_a_pixel_right(BOX(solid, RED, {2, 0, 4, 8}, 0.25f)));
    DRAW(ONTO(color, depth), BOX(solid, BLUE, .depth = 0.5f));
    run(ONTO(color, depth, {0, 12, SIDE, 4}, true, true, {0, 1, 0, 1}), NULL, 0);
    assert_ok(port->resolve(gpu, color, target, &error));
    assert_bounds(picture(), RED, 3, 0, 3, 8);
    assert_area(picture(), 2, 0, 1, 8, 0x800080ff);
    assert_area(picture(), 6, 0, 1, 8, 0x800080ff);
    assert_bounds(picture(), GREEN, 0, 12, SIDE, 4);

    // The standard pattern has samples 0 and 2 in a pixel's left half.
    const TdGpuPipeline *fetch = PIPELINE(.fragment = test_samples_shader);
    DRAW(ONTO_BLACK, sampling(tinted(BOX(fetch, WHITE, {0, 0, 8, 1}), 0.5f, 0, 0, 0), color, 0),
         sampling(tinted(BOX(fetch, WHITE, {0, 1, 8, 1}), 1.5f, 0, 0, 0), color, 0));
    assert_pixel(picture(), 2, 0, BLUE);
    assert_pixel(picture(), 2, 1, RED);
    close_gpu();
}
END_TEST

START_TEST(bright_samples_are_resolved_and_then_sampled) {
    open_gpu();
    const TdGpuFormat formats[] = {TD_GPU_RGBA16F, TD_GPU_RG11B10F};
    const TdGpuPipeline *textured = PIPELINE(.fragment = test_texture_shader);
    for (size_t i = 0; i < TD_COUNT(formats); i++) {
        const TdGpuTexture *color = multisampled(formats[i]), *resolved = target_of(formats[i]);
        const TdGpuPipeline *glow =
            PIPELINE(.fragment = test_color_shader, .color = formats[i], .samples = TD_GPU_SAMPLES);
        DRAW(ONTO(color, .clear_color = true, .background = {0, 0, 0, 1}),
             half_a_pixel_right(tinted(BOX(glow, WHITE, {2, 0, 4, 8}), 4, 2, 0, 1)));
        assert_ok(port->resolve(gpu, color, resolved, &error));
        DRAW(ONTO_BLACK, sampling(BOX(textured, 0x202020ff), resolved, 0));
        assert_bounds(picture(), 0x804000ff, 3, 0, 3, 8);
        assert_pixel(picture(), 2, 0, 0x402000ff);
    }
    close_gpu();
}
END_TEST

START_TEST(alpha_becomes_coverage) {
    open_gpu();
    const TdGpuTexture *color = multisampled(TD_GPU_RGBA8);
    const TdGpuPipeline *net = PIPELINE(.fragment = test_color_shader, .samples = TD_GPU_SAMPLES,
                                        .alpha_to_coverage = true);
    DRAW(ONTO(color), BOX(net, 0xff000000, {0, 0, 1, 1}), BOX(net, 0xff00007f, {1, 0, 1, 1}),
         BOX(net, RED, {2, 0, 1, 1}));
    assert_ok(port->resolve(gpu, color, target, &error));
    assert_pixel(picture(), 0, 0, 0);
    ck_assert(test_colors_near(test_pixel(picture(), 1, 0), 0x80000040, 0x41)); // may be dithered
    assert_pixel(picture(), 2, 0, RED);
    close_gpu();
}
END_TEST

START_TEST(reversed_depth_starts_at_0_and_keeps_the_greater) {
    open_gpu();
    const TdGpuTexture *depth = texture_of(
        (TdGpuTexture){TD_GPU_DEPTH32F, SIDE, SIDE, .is_target = true, .is_reversed = true});
    const TdGpuPipeline *solid = PIPELINE(.fragment = test_color_shader,
                                          .depth = TD_GPU_DEPTH_WRITE, .reversed_depth = true);
    DRAW(ONTO(target, depth), BOX(solid, RED, {0, 0, 8, 8}, 2e-6f),
         BOX(solid, BLUE, .depth = 1e-6f));
    assert_bounds(picture(), RED, 0, 0, 8, 8);
    assert_area(picture(), 8, 0, 8, SIDE, BLUE);
    run(ONTO(target, depth, {0, 0, 4, 4}, .clear_depth = true), NULL, 0);
    ck_assert_float_eq(depth_at(depth, 0, 0), 0);
    ck_assert_float_gt(depth_at(depth, 4, 0), 0);
    close_gpu();
}
END_TEST

START_TEST(depth_is_biased_and_clamped) {
    open_gpu();
    const TdGpuTexture *depth = target_of(TD_GPU_DEPTH32F);
    const TdGpuPipeline *plain = PIPELINE(.depth = TD_GPU_DEPTH_WRITE);
    DRAW(
        ONTO(.depth = depth), BOX(plain, 0, {0, 0, SIDE, 1}, 0.5f, .slant = 0.16f),
        BOX(PIPELINE(.depth = TD_GPU_DEPTH_WRITE, .slope_bias = 2), 0, {0, 1, SIDE, 1}, 0.5f,
            .slant = 0.16f),
        BOX(PIPELINE(.depth = TD_GPU_DEPTH_WRITE, .depth_bias = 1 << 16), 0, {0, 2, SIDE, 1},
            0.75f),
        BOX(plain, 0, {0, 3, SIDE, 1}, -0.5f),
        BOX(PIPELINE(.depth = TD_GPU_DEPTH_WRITE, .clamp_depth = true), 0, {0, 4, SIDE, 1}, -0.5f));
    ck_assert_float_eq_tol(depth_at(depth, 4, 1) - depth_at(depth, 4, 0), 0.02f, 1e-4f);
    // Drivers may take steps of up to twice the least.
    ck_assert_float_eq_tol(depth_at(depth, 4, 2), 0.75f + 1.5f / 256, 0.6f / 256);
    ck_assert_float_eq(depth_at(depth, 4, 3), 1);
    ck_assert_float_eq(depth_at(depth, 4, 4), 0);
    close_gpu();
}
END_TEST

START_TEST(each_axis_wraps_in_its_own_way) {
    open_gpu();
    const TdGpuPipeline *textured = PIPELINE(.fragment = test_texture_shader);
    const TdGpuTexture *four = texture_of((TdGpuTexture){TD_GPU_RGBA8, 2, 2});
    fill(four, 0, (TdRect){0}, "\xff\0\0\xff\0\xff\0\xff\0\0\xff\xff\xff\xff\xff\xff", 16);
    static const struct {
        uint32_t flags, across[2], down[2]; // the third and fourth pixels
    } cases[] = {
        {TD_GPU_REPEAT_U, {RED, GREEN}, {BLUE, BLUE}},
        {TD_GPU_REPEAT_V, {GREEN, GREEN}, {RED, BLUE}},
        {TD_GPU_MIRROR_U | TD_GPU_REPEAT_V, {GREEN, RED}, {RED, BLUE}},
        {TD_GPU_MIRROR_V, {GREEN, GREEN}, {BLUE, RED}},
    };
    for (size_t i = 0; i < TD_COUNT(cases); i++) {
        DRAW(ONTO_BLACK, sampling(BOX(textured, WHITE, {0, 0, 4, 4}, 0, 2), four, cases[i].flags));
        for (int at = 0; at < 2; at++) {
            assert_pixel(picture(), 2 + at, 0, cases[i].across[at]);
            assert_pixel(picture(), 0, 2 + at, cases[i].down[at]);
        }
    }
    close_gpu();
}
END_TEST

// Columns of full red and none, over levels of a quarter and then three quarters.
static const TdGpuTexture *stripes(void) {
    const TdGpuTexture *texture = texture_of((TdGpuTexture){TD_GPU_R8, 4, 4, .levels = 3});
    fill(texture, 0, (TdRect){0}, "\xff\0\xff\0\xff\0\xff\0\xff\0\xff\0\xff\0\xff\0", 16);
    fill(texture, 1, (TdRect){0}, "\x40\x40\x40\x40", 4);
    fill(texture, 2, (TdRect){0}, "\xc0", 1);
    return texture;
}

static unsigned red_of(const TdGpuPipeline *textured, const TdGpuTexture *texture, Box box,
                       uint32_t flags) {
    DRAW(ONTO_BLACK, sampling(box_of(textured, box), texture, flags | TD_GPU_REPEAT));
    return test_pixel(picture(), 0, 0) >> 24;
}

START_TEST(the_three_filters_are_separate) {
    setenv("TANDEM_GPU_ANISOTROPY", "1", true);
    open_gpu();
    const TdGpuPipeline *textured = PIPELINE(.fragment = test_texture_shader);
    const TdGpuTexture *texture = stripes();
#define RED_OF(box, flags) red_of(textured, texture, box, flags)
    Box large = {WHITE, {0, 0, 8, 8}}, small = {WHITE, {0, 0, 1, 1}, .repeats = 0.625f};
    ck_assert_uint_eq(RED_OF(large, TD_GPU_NEAREST_MAG), 0xff);
    ck_assert_double_eq_tol(RED_OF(large, TD_GPU_NEAREST_MIN), 0xbf, 3);
    ck_assert_uint_eq(RED_OF(small, TD_GPU_NO_MIPMAPS | TD_GPU_NEAREST_MIN), 0);
    ck_assert_double_eq_tol(RED_OF(small, TD_GPU_NO_MIPMAPS | TD_GPU_NEAREST_MAG), 0x40, 3);
    ck_assert_uint_eq(RED_OF(small, TD_GPU_NEAREST_MIP), 0x40);
    ck_assert_double_eq_tol(RED_OF(small, 0), 0x68, 0x20); // level 1.3, roughly

    // Squeezed from above, the columns blur into the last level unless the filter is anisotropic.
    Box squeezed = {WHITE, {0, 0, 4, 1}};
    ck_assert_uint_eq(RED_OF(squeezed, 0), 0xc0);
    unsigned sharper = RED_OF(squeezed, TD_GPU_ANISOTROPIC); // drivers mix in more or less black
    ck_assert(sharper > 0x88 && (sharper < 0xb0 || sharper > 0xd0));
    close_gpu();
}
END_TEST

START_TEST(a_cube_has_six_faces_with_levels) {
    open_gpu();
    const TdGpuTexture *cube = texture_of((TdGpuTexture){TD_GPU_R8, 2, 2, 2, .is_cube = true});
    uint8_t texels[6 * 4];
    for (size_t i = 0; i < sizeof texels; i++)
        texels[i] = (uint8_t)(i * 10);
    fill(cube, 0, (TdRect){0}, texels, sizeof texels);
    fill(cube, 1, (TdRect){0}, "\x10\x20\x30\x40\x50\x60", 6);
    const TdGpuPipeline *sky = PIPELINE(.fragment = test_cube_shader);
    // At the top left texel of each face.
    static const float towards[6][3] = {{2, 1, 1},   {-2, 1, -1}, {-1, 2, -1},
                                        {-1, -2, 1}, {-1, 1, 2},  {1, 1, -2}};
    for (int i = 0; i < 12; i++) {
        const float *to = towards[i % 6];
        int level = i / 6;
        TdGpuDraw draw =
            tinted(BOX(sky, WHITE, {i % 6, level, 1, 1}), to[0], to[1], to[2], (float)level);
        DRAW(ONTO(target), sampling(draw, cube, TD_GPU_NEAREST));
    }
    for (uint32_t face = 0; face < 6; face++) {
        assert_pixel(picture(), face, 0, face * 40 << 24 | 0xff);
        assert_pixel(picture(), face, 1, (face + 1) << 28 | 0xff);
    }
    close_gpu();
}
END_TEST

START_TEST(compact_attributes_are_unpacked) {
    open_gpu();
    static const struct {
        TdGpuAttributeType type;
        char bytes[9];
        uint32_t color;
    } cases[] = {
        {TD_GPU_UNORM16X4, "\0\x40\0\x80\0\xc0\xff\xff", 0x4080bfff},
        {TD_GPU_UNORM16X2, "\0\x40\0\x80\xff\xff", 0x408000ff},
        {TD_GPU_SNORM8X4, "\x20\xc0\x60\x7f", 0x4000c1ff},
        {TD_GPU_SNORM16X2, "\0\xc0\0\x40\0\x40", 0x008000ff},
        {TD_GPU_SNORM16X4, "\0\x20\0\xc0\0\x60\xff\x7f", 0x4000bfff},
        {TD_GPU_HALF2, "\0\x34\0\x38\0\x38", 0x408000ff},
        {TD_GPU_HALF4, "\0\x34\0\x38\0\x3a\0\x3c", 0x4080bfff},
        {TD_GPU_UINT8X4, "\x10\x80\xc0\xff", 0x1080c0ff},
        {TD_GPU_UINT16X4, "\x10\0\0\x01\xc0\0\x20\0", 0x10ffc020},
        {TD_GPU_UINT32, "\x30\0\0\0\x30", 0x30000001},
    };
    for (size_t i = 0; i < TD_COUNT(cases); i++) {
        bool whole = cases[i].type >= TD_GPU_UINT8X4;
        TdGpuDraw draw =
            BOX(PIPELINE(whole ? test_whole_shader : test_vertex_shader, test_color_shader,
                         .attributes[4] = {cases[i].type, 1, offsetof(Instance, color)}),
                whole ? 0x01010101 : WHITE);
        Instance instance = {0};
        memcpy(instance.color, cases[i].bytes, sizeof cases[i].bytes);
        draw.vertices[1] = streamed(&instance, sizeof instance);
        DRAW(ONTO(target), draw);
        assert_pixel(picture(), 0, 0, cases[i].color);
    }
    close_gpu();
}
END_TEST

START_TEST(vertices_read_matrices_and_textures) {
    open_gpu();
    float joints[2][16] = {{1, [5] = 1, [10] = 1, [15] = 1},
                           {1, [5] = 1, [10] = 1, [12] = 1, -0.5f, [15] = 1}};
    const TdGpuBuffer *first =
        port->create_buffer(gpu, "so that the next has an offset", 30, &error);
    const TdGpuBuffer *stored = port->create_buffer(gpu, joints, sizeof joints, &error);
    assert_ok(first && stored);
    const TdGpuTexture *tints = texture_of((TdGpuTexture){TD_GPU_RGBA8, 2, 1});
    fill(tints, 0, (TdRect){0}, "\xff\0\0\xff\0\xff\0\xff", 8);
    TdGpuDraw draw = BOX(PIPELINE(test_skinned_shader, test_color_shader), WHITE, {0, 0, 2, 2});
    draw.vertices[1] =
        streamed((Instance[]){{0, {1, 1, 1, 1}}, {0, {1, 1, 1, 1}}}, 2 * sizeof(Instance));
    draw.instances = 2;
    draw.storage[0] = (TdGpuRange){stored, 0, sizeof joints};
    draw.textures[0].texture = tints;
    DRAW(ONTO_BLACK, draw);
    assert_bounds(picture(), RED, 0, 0, 2, 2);
    assert_bounds(picture(), GREEN, 8, 4, 2, 2);
    port->destroy_buffer(gpu, first);
    port->destroy_buffer(gpu, stored);
    close_gpu();
}
END_TEST

START_TEST(what_a_back_end_cannot_do_is_refused) {
    open_gpu();
#define TEXTURE(...) port->create_texture(gpu, &(TdGpuTexture){__VA_ARGS__}, &error)
    assert_fails(TEXTURE(TD_GPU_RGBA8, 4, 4, .samples = 4), "only a target");
    assert_fails(TEXTURE(TD_GPU_DEPTH32F, 4, 4), "only a target");
    assert_fails(TEXTURE(TD_GPU_RGBA8, 4, 4, .is_target = true, 2), "1 or 4 samples, not 2");
    assert_fails(TEXTURE(TD_GPU_RGBA8, 4, 2, .is_cube = true), "square faces");
    const TdGpuTexture *color = multisampled(TD_GPU_RGBA16F), *depth = target_of(TD_GPU_DEPTH32F);
    assert_fails(port->write_texture(gpu, color, 0, (TdRect){0}, &error), "only passes");
    assert_fails(port->read_texture(gpu, color, NULL, &error), "cannot be read back");
    assert_fails(port->resolve(gpu, color, target, &error), "same size and format");
    assert_fails(port->pass(gpu, &ONTO(color, depth), &error), "size or samples");
    TdGpuPipelineDef odd = {test_vertex_shader, .buffers = {{8}}, {{TD_GPU_HALF2, 0, 2}}};
    assert_fails(port->create_pipeline(gpu, &odd, &error), "attribute 0 needs");
    TdGpuPipelineDef apart = {test_vertex_shader, test_mismatched_shader, .color = TD_GPU_RGBA8};
    if (strcmp(port->name, "d3d12") == 0) // which alone can tell
        assert_fails(port->create_pipeline(gpu, &apart, &error), "location 1 is not where");
    close_gpu();
}
END_TEST

TEST_MAIN(samples_soften_edges_and_have_their_own_depth,
          bright_samples_are_resolved_and_then_sampled, alpha_becomes_coverage,
          reversed_depth_starts_at_0_and_keeps_the_greater, depth_is_biased_and_clamped,
          each_axis_wraps_in_its_own_way, the_three_filters_are_separate,
          a_cube_has_six_faces_with_levels, compact_attributes_are_unpacked,
          vertices_read_matrices_and_textures, what_a_back_end_cannot_do_is_refused)
