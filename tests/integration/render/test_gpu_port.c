// The GPU port, offscreen, on any back end. test_gpu_3d.c has the parts that only 3D needs.
#include "tests/gpu/rig.h"

static TdError error;

START_TEST(targets_start_empty_and_clear_by_area) {
    open_gpu();
    assert_area(picture(), 0, 0, SIDE, SIDE, 0);
    run(ONTO(target, .clear_color = true, .background = {0, 0, 1, 1}), NULL, 0);
    run(ONTO(target, .area = {2, 3, 4, 5}, true, .background = {1, 0, 0, 1}), NULL, 0);
    run(ONTO(target, .area = {12, -4, 50, 6}, true, .background = {0, 1, 0, 1}), NULL, 0);
    run(ONTO(target, .area = {99, 0, 5, 5}, true, .background = {1, 1, 1, 1}), NULL, 0);
    assert_bounds(picture(), RED, 2, 3, 4, 5);
    assert_bounds(picture(), GREEN, 12, 0, 4, 2);
    assert_area(picture(), 0, 8, SIDE, 8, BLUE);

    const TdGpuTexture *blue_first = target_of(TD_GPU_BGRA8);
    run(ONTO(blue_first, .area = {1, 0, 1, 1}, true, .background = {1, 0, 0, 1}), NULL, 0);
    uint8_t texels[SIDE * SIDE * 4];
    assert_ok(port->read_texture(gpu, blue_first, texels, &error));
    ck_assert_mem_eq(texels, "\0\0\0\0\0\0\xff\xff", 8);
    close_gpu();
}
END_TEST

START_TEST(areas_and_scissors_place_and_cut) {
    open_gpu();
    const TdGpuPipeline *plain = PIPELINE(.fragment = test_color_shader);
    TdGpuDraw cut = BOX(plain, GREEN), hidden = BOX(plain, WHITE);
    cut.scissor = (TdRect){-5, 12, 8, 100};
    hidden.scissor = (TdRect){4, 4, 0, 3};
    DRAW(ONTO_BLACK, cut, hidden, BOX(plain, RED, {1, 2, 3, 4}));
    cut = BOX(plain, YELLOW);
    cut.scissor = (TdRect){0, 14, 100, 100};
    DRAW(ONTO(target, .area = {8, 8, 8, 8}), BOX(plain, BLUE, {-8, -8, 16, 16}), cut);
    assert_bounds(picture(), RED, 1, 2, 3, 4);
    assert_bounds(picture(), GREEN, 0, 12, 3, 4);
    assert_bounds(picture(), BLUE, 8, 8, 4, 4);
    assert_bounds(picture(), YELLOW, 8, 14, 8, 2);
    assert_bounds(picture(), WHITE, 0, 0, 0, 0);
    close_gpu();
}
END_TEST

START_TEST(indices_instances_uniforms_and_storage) {
    open_gpu();
    const TdGpuPipeline *plain = PIPELINE(.fragment = test_color_shader);
    const uint16_t narrow[] = {0, 0, 0, 0, 0, 0, 0, 1, 2, 2, 1, 5};
    const Instance instances[] = {{0, {1, 0, 0, 1}}, {1, {0, 1, 0, 1}}};
    const TdGpuBuffer *indices = port->create_buffer(gpu, narrow, sizeof narrow, &error);
    const TdGpuBuffer *copies = port->create_buffer(gpu, instances, sizeof instances, &error);
    assert_ok(indices && copies);
    TdGpuDraw twice = BOX(plain, WHITE, {0, 0, 4, 4}), wide = BOX(plain, BLUE, {0, 0, 4, 4});
    twice.indices = (TdGpuRange){indices, 12, 12};
    twice.vertices[1] = (TdGpuRange){copies, 0, sizeof instances};
    twice.instances = 2;
    wide.indices = streamed((uint32_t[]){0, 1, 2, 2, 1, 5}, 24);
    wide.wide_indices = true;
    wide.uniforms[0] = streamed((float[4]){0, -1}, 16);

    TdGpuDraw stored = BOX(PIPELINE(.fragment = test_storage_shader), WHITE, {8, 8, 4, 4});
    stored.storage[TD_GPU_STORAGE - 1] = streamed((float[]){0, 0, 0, 0, 1, 1, 0, 1}, 32);
    stored.uniforms[1] = streamed((int32_t[4]){1}, 16);
    DRAW(ONTO_BLACK, twice, wide, stored);
    port->destroy_buffer(gpu, indices); // before the work that uses them has been sent
    port->destroy_buffer(gpu, copies);
    assert_bounds(picture(), RED, 0, 0, 4, 4);
    assert_bounds(picture(), GREEN, 8, 0, 4, 4);
    assert_bounds(picture(), BLUE, 0, 8, 4, 4);
    assert_bounds(picture(), YELLOW, 8, 8, 4, 4);
    close_gpu();
}
END_TEST

START_TEST(blending_and_culling) {
    open_gpu();
    TdGpuShader color = test_color_shader;
    DRAW(
        ONTO(target, .clear_color = true, .background = {0, 0, 1, 1}),
        BOX(PIPELINE(.fragment = color), 0x80000080, {0, 0, 1, 1}),
        BOX(PIPELINE(.fragment = color, .blend = TD_GPU_BLEND_PREMULTIPLIED), 0x80000080,
            {1, 0, 1, 1}),
        BOX(PIPELINE(.fragment = color, .blend = TD_GPU_BLEND_STRAIGHT), 0x80000080, {2, 0, 1, 1}));
    DRAW(ONTO(target), BOX(PIPELINE(.fragment = color), 0x40404040, {3, 0, 1, 1}),
         BOX(PIPELINE(.fragment = color, .blend = TD_GPU_BLEND_ADD), 0x20f00080, {3, 0, 1, 1}));
    assert_pixel(picture(), 3, 0, 0x60ff4040);
    assert_pixel(picture(), 0, 0, 0x80000080);
    assert_pixel(picture(), 1, 0, 0x80007fff);
    assert_pixel(picture(), 2, 0, 0x40007fff);

    const TdGpuPipeline *back = PIPELINE(.fragment = color, .cull = TD_GPU_CULL_BACK);
    const TdGpuPipeline *front = PIPELINE(.fragment = color, .cull = TD_GPU_CULL_FRONT);
    DRAW(ONTO_BLACK, BOX(back, RED, {0, 0, 2, 2}), BOX(back, RED, {8, 0, -2, 2}),
         BOX(front, GREEN, {0, 4, 2, 2}), BOX(front, GREEN, {8, 4, -2, 2}));
    assert_bounds(picture(), RED, 0, 0, 2, 2);
    assert_bounds(picture(), GREEN, 6, 4, 2, 2);
    close_gpu();
}
END_TEST

START_TEST(depth_tests_writes_and_clears) {
    open_gpu();
    const TdGpuTexture *depth = target_of(TD_GPU_DEPTH32F);
    TdGpuShader color = test_color_shader;
    const TdGpuPipeline *write = PIPELINE(.fragment = color, .depth = TD_GPU_DEPTH_WRITE);
    const TdGpuPipeline *test = PIPELINE(.fragment = color, .depth = TD_GPU_DEPTH_TEST);
    const TdGpuPipeline *ignore = PIPELINE(.fragment = color, .depth = TD_GPU_DEPTH_IGNORE);
    DRAW(ONTO(target, depth), BOX(write, RED, {0, 0, 8, 16}, 0.25f),
         BOX(write, GREEN, .depth = 0.75f), BOX(test, BLUE, {0, 0, 16, 2}, 0.5f),
         BOX(ignore, WHITE, {0, 14, 16, 2}, 0.9f), BOX(test, YELLOW, {0, 4, 16, 2}, 0.25f));
    assert_bounds(picture(), RED, 0, 0, 8, 14);
    assert_bounds(picture(), BLUE, 8, 0, 8, 2);
    assert_bounds(picture(), WHITE, 0, 14, 16, 2);
    assert_bounds(picture(), YELLOW, 0, 4, 16, 2);

    run(ONTO(target, depth, {0, 8, 4, 4}, .clear_depth = true), NULL, 0);
    float depths[SIDE][SIDE];
    assert_ok(port->read_texture(gpu, depth, depths, &error));
    ck_assert_float_eq_tol(depths[0][0], 0.25f, 1e-6f);
    ck_assert_float_eq_tol(depths[0][15], 0.75f, 1e-6f);
    ck_assert_float_eq(depths[8][0], 1);
    close_gpu();
}
END_TEST

START_TEST(a_shadow_map_is_drawn_and_compared) {
    open_gpu();
    const TdGpuTexture *depth = target_of(TD_GPU_DEPTH32F);
    const TdGpuPipeline *caster = PIPELINE(.depth = TD_GPU_DEPTH_WRITE);
    DRAW(ONTO(.depth = depth, .clear_depth = true), BOX(caster, 0, {2, 2, 4, 6}, 0.25f),
         BOX(caster, 0, {10, 2, 4, 6}, 0.75f));
    DRAW(ONTO(target),
         sampling(BOX(PIPELINE(.fragment = test_shadow_shader), WHITE), depth, TD_GPU_COMPARE));
    assert_bounds(picture(), BLACK, 2, 2, 4, 6);
    assert_area(picture(), 8, 0, 8, SIDE, WHITE);
    close_gpu();
}
END_TEST

START_TEST(textures_filter_wrap_and_change_in_order) {
    open_gpu();
    const TdGpuPipeline *textured = PIPELINE(.fragment = test_texture_shader);
    const TdGpuTexture *two = texture_of((TdGpuTexture){TD_GPU_RGBA8, 2, 1});
    fill(two, 0, (TdRect){0}, "\xff\0\0\xff\0\0\xff\xff", 8);
    DRAW(ONTO_BLACK, sampling(BOX(textured, WHITE, {0, 0, 8, 1}, 0, 2), two, TD_GPU_NEAREST),
         sampling(BOX(textured, WHITE, {0, 1, 8, 1}, 0, 2), two, TD_GPU_NEAREST | TD_GPU_REPEAT),
         sampling(BOX(textured, WHITE, {0, 2, 3, 1}), two, 0));
    fill(two, 0, (TdRect){1, 0, 1, 1}, "\0\xff\0\xff", 4);
    DRAW(ONTO(target), sampling(BOX(textured, WHITE, {0, 3, 2, 1}), two, 0));
    const TdImage *image = picture();
    assert_area(image, 0, 0, 2, 2, RED);
    assert_area(image, 2, 0, 6, 1, BLUE);
    assert_area(image, 4, 1, 2, 1, RED);
    assert_pixel(image, 1, 2, 0x800080ff);
    assert_pixel(image, 0, 3, RED);
    assert_pixel(image, 1, 3, GREEN);
    close_gpu();
}
END_TEST

START_TEST(formats_and_mipmaps) {
    open_gpu();
    const TdGpuPipeline *textured = PIPELINE(.fragment = test_texture_shader);
    const TdGpuTexture *srgb = texture_of((TdGpuTexture){TD_GPU_RGBA8_SRGB, 1, 1});
    fill(srgb, 0, (TdRect){0}, "\xbc\xbc\xbc\xff", 4);
    const TdGpuTexture *levels = texture_of((TdGpuTexture){TD_GPU_R8, 4, 4, .levels = 3});
    for (uint32_t level = 0; level < 3; level++) {
        uint8_t texels[16];
        memset(texels, (int)(0x40 + 0x50 * level), sizeof texels);
        fill(levels, level, (TdRect){0}, texels, 16u >> 2 * level);
    }
    DRAW(ONTO_BLACK, sampling(BOX(textured, WHITE, {0, 8, 1, 1}), srgb, 0),
         sampling(BOX(textured, WHITE, {0, 0, 4, 4}), levels, 0),
         sampling(BOX(textured, WHITE, {4, 0, 2, 2}), levels, 0),
         sampling(BOX(textured, WHITE, {8, 0, 1, 1}), levels, TD_GPU_NEAREST));
    assert_pixel(picture(), 0, 8, 0x808080ff);
    assert_area(picture(), 0, 0, 4, 4, 0x400000ff);
    assert_area(picture(), 4, 0, 2, 2, 0x900000ff);
    assert_pixel(picture(), 8, 0, 0xe00000ff);
    close_gpu();
}
END_TEST

START_TEST(a_float_target_holds_more_than_white_and_is_sampled) {
    open_gpu();
    const TdGpuTexture *bright = target_of(TD_GPU_RGBA16F), *untouched = target_of(TD_GPU_BGRA8);
    TdGpuDraw glow =
        BOX(PIPELINE(.fragment = test_color_shader, .color = TD_GPU_RGBA16F), WHITE, {0, 0, 8, 4});
    glow.vertices[1] = streamed(&(Instance){0, {4, 2, 0, 1}}, sizeof(Instance));
    DRAW(ONTO(bright), glow);
    const TdGpuPipeline *textured = PIPELINE(.fragment = test_texture_shader);
    DRAW(ONTO_BLACK, sampling(BOX(textured, 0x202020ff), bright, 0),
         sampling(BOX(textured, WHITE, {0, 15, 1, 1}), untouched, 0));
    assert_bounds(picture(), 0x804000ff, 0, 0, 8, 4);
    assert_pixel(picture(), 0, 15, 0);
    uint16_t halves[SIDE * SIDE * 4];
    assert_ok(port->read_texture(gpu, bright, halves, &error));
    ck_assert_uint_eq(halves[0], 0x4400);
    close_gpu();
}
END_TEST

START_TEST(frames_in_flight_keep_their_own_data) {
    open_gpu();
    const TdGpuPipeline *textured = PIPELINE(.fragment = test_texture_shader);
    for (int frame = 0; frame < SIDE; frame++) {
        const TdGpuTexture *texel =
            port->create_texture(gpu, &(TdGpuTexture){TD_GPU_R8, 1, 1}, &error);
        assert_ok(texel);
        fill(texel, 0, (TdRect){0}, &(uint8_t){(uint8_t)(frame * 16)}, 1);
        TdGpuDraw draw = sampling(BOX(textured, WHITE, {frame, 0, 1, SIDE}), texel, 0);
        // The stream outgrows its buffer while a draw still points into that.
        assert_ok(port->stream(gpu, (size_t)frame << 18, &(TdGpuRange){0}, &error));
        if (frame % 5 == 0)
            assert_ok(port->wait(gpu, &error));
        DRAW(ONTO(target), draw);
        port->destroy_texture(gpu, texel);
        assert_ok(port->submit(gpu, &error));
    }
    const TdImage *image = picture();
    for (int frame = 0; frame < SIDE; frame++)
        assert_area(image, frame, 0, 1, SIDE, (uint32_t)frame << 28 | 0xff);
    ck_assert_double_gt(port->statistics(gpu).frame_seconds, 0);
    close_gpu();
}
END_TEST

START_TEST(memory_is_pooled_and_given_back) {
    open_gpu();
    texture_of((TdGpuTexture){TD_GPU_RGBA8, 1, 1});
    uint64_t before = port->statistics(gpu).bytes;
    const TdGpuTexture *many[400];
    for (size_t i = 0; i < TD_COUNT(many); i++)
        assert_ok(many[i] =
                      port->create_texture(gpu, &(TdGpuTexture){TD_GPU_RGBA8, 256, 256}, &error));
    ck_assert_uint_le(port->statistics(gpu).allocations, 8);
    assert_ok(port->stream(gpu, 64 << 20, &(TdGpuRange){0}, &error));
    uint64_t most = port->statistics(gpu).bytes;
    ck_assert_uint_ge(most, 164 << 20);
    for (size_t i = 0; i < TD_COUNT(many); i++)
        port->destroy_texture(gpu, many[i]);
    for (int frame = 0; frame < 250; frame++)
        assert_ok(port->submit(gpu, &error));
    ck_assert_uint_le(port->statistics(gpu).bytes, 2 * before);
    close_gpu();
}
END_TEST

START_TEST(impossible_requests_are_refused) {
    open_gpu();
#define TEXTURE(...) port->create_texture(gpu, &(TdGpuTexture){__VA_ARGS__}, &error)
    assert_fails(TEXTURE(TD_GPU_RGBA8, 0, 4), "texture of 0x4");
    assert_fails(TEXTURE(TD_GPU_RGBA8, gpu->most_texture_size + 1, 4), "takes sides from 1");
    assert_fails(TEXTURE(TD_GPU_RGBA8, 4, 4, 4), "cannot have 4 levels");
    assert_fails(TEXTURE(0, 4, 4), "needs a format");
    assert_fails(port->write_texture(gpu, target, 1, (TdRect){0}, &error), "no level 1");
    assert_fails(port->write_texture(gpu, target, 0, (TdRect){9, 0, 8, 1}, &error), "not within");
    assert_fails(port->create_buffer(gpu, "", 0, &error), "empty");
    assert_fails(port->stream(gpu, SIZE_MAX, &(TdGpuRange){0}, &error), "at once");
    assert_fails(port->create_pipeline(gpu, &(TdGpuPipelineDef){0}, &error), "vertex shader");
    assert_fails(port->pass(gpu, &ONTO(0), &error), "needs a colour target");
    const TdGpuTexture *small = texture_of((TdGpuTexture){TD_GPU_DEPTH32F, 2, 2, 0, true}), *shown;
    assert_fails(port->pass(gpu, &ONTO(target, small), &error), "differ in size");
    TdGpuDraw itself = sampling((TdGpuDraw){0}, target, 0);
    assert_fails(port->pass(gpu, &ONTO(target, .draws = &itself, 1), &error), "its own target");
    assert_fails(port->acquire(gpu, 8, 8, true, &shown, &error), "without a window");
    TdGpuDraw deep = BOX(PIPELINE(.fragment = test_color_shader, .depth = TD_GPU_DEPTH_TEST), RED);
    assert_fails(port->pass(gpu, &ONTO(target, .draws = &deep, 1), &error), "of its pass");
    TdGpuRange room;
    assert_ok(port->stream(gpu, 512, &room, &error));
    TdGpuRange askew = {room.buffer, room.offset + 16, 16},
               odd = {room.buffer, room.offset + 2, 16}, beyond = {room.buffer, 256, UINT32_MAX};
    const TdGpuPipeline *flat = PIPELINE(.fragment = test_color_shader);
    const TdGpuDraw strays[] = {{flat, .uniforms = {askew}, .count = 3},
                                {flat, .storage = {[3] = askew}, .count = 3},
                                {flat, .storage = {beyond}, .count = 3},
                                {flat, .vertices = {odd}, .count = 3},
                                {flat, .indices = odd, .wide_indices = true, .count = 3}};
    for (size_t i = 0; i < TD_COUNT(strays); i++)
        assert_fails(port->pass(gpu, &ONTO(target, .draws = &strays[i], 1), &error),
                     "draw's ranges");
    assert_ok(port->submit(gpu, &error));
    close_gpu();
}
END_TEST

// Direct3D wants rows of a multiple of 256 bytes, and the port's have no gap.
START_TEST(rows_of_any_length_go_in_and_come_out) {
    open_gpu();
    static uint8_t in[300 * 5], out[300 * 5];
    const uint32_t widths[] = {1, 3, 255, 256, 300};
    for (size_t i = 0; i < TD_COUNT(widths); i++) {
        const TdGpuTexture *texture = texture_of((TdGpuTexture){TD_GPU_R8, widths[i], 5});
        for (size_t at = 0; at < sizeof in; at++)
            in[at] = (uint8_t)(at % 251 + i);
        streamed("to move the next offset", i % 2 * 20);
        fill(texture, 0, (TdRect){0}, in, (size_t)widths[i] * 5);
        in[widths[i] * 3 - 1] = in[widths[i] * 4 - 1] = 7;
        fill(texture, 0, (TdRect){(int32_t)widths[i] - 1, 2, 1, 2}, "\7\7", 2);
        assert_ok(port->read_texture(gpu, texture, out, &error));
        ck_assert_mem_eq(out, in, (size_t)widths[i] * 5);
    }
    close_gpu();
}
END_TEST

// More textures in all than a back end has descriptors for at once.
START_TEST(objects_that_come_and_go_leave_nothing_behind) {
    open_gpu();
    const TdGpuPipeline *textured = PIPELINE(.fragment = test_texture_shader);
    uint64_t settled = 0;
    for (int frame = 0; frame < 100; frame++) {
        for (int i = 0; i < 170; i++)
            port->destroy_texture(
                gpu, port->create_texture(gpu, &(TdGpuTexture){TD_GPU_R8, 1, 1}, &error));
        const TdGpuTexture *passing = port->create_texture(gpu, target, &error);
        const TdGpuBuffer *tint =
            port->create_buffer(gpu, &(Instance){0, {0, 1, 0, 1}}, sizeof(Instance), &error);
        assert_ok(passing && tint);
        run(ONTO(passing, .clear_color = true, .background = {1, 1, 1, 1}), NULL, 0);
        TdGpuDraw draw = sampling(BOX(textured, WHITE), passing, 0);
        draw.vertices[1] = (TdGpuRange){tint, 0, sizeof(Instance)};
        DRAW(ONTO_BLACK, draw);
        port->destroy_texture(gpu, passing);
        port->destroy_buffer(gpu, tint);
        assert_ok(port->submit(gpu, &error));
        settled = frame == 4 ? port->statistics(gpu).bytes : settled;
    }
    ck_assert_uint_le(port->statistics(gpu).bytes, settled);
    assert_area(picture(), 0, 0, SIDE, SIDE, GREEN);
    close_gpu();
}
END_TEST

TEST_MAIN(rows_of_any_length_go_in_and_come_out, objects_that_come_and_go_leave_nothing_behind,
          targets_start_empty_and_clear_by_area, areas_and_scissors_place_and_cut,
          indices_instances_uniforms_and_storage, blending_and_culling,
          depth_tests_writes_and_clears, a_shadow_map_is_drawn_and_compared,
          textures_filter_wrap_and_change_in_order, formats_and_mipmaps,
          a_float_target_holds_more_than_white_and_is_sampled, frames_in_flight_keep_their_own_data,
          memory_is_pooled_and_given_back, impossible_requests_are_refused)
