// Draw lists into pixels, and the textures that the renderer keeps for them.
#include "resources/image.h"
#include "runtime/base/file.h"
#include "runtime/render/draw_list.h"
#include "tests/support/gpu.h"

enum {
    SIDE = 64
};

static TdError error;

// A quad in the pixels of a target of SIDE by SIDE.
typedef struct Item {
    TdRect pixels;
    TdPaint paint;
    int32_t layer;
    uint32_t color; // packed; 0 means white
} Item;

static void add_items(const void *user, size_t first, size_t end, TdQuads *quads) {
    for (const Item *item = (const Item *)user + first; item < (const Item *)user + end; item++) {
        const TdImage *image = item->paint.image;
        const TdGpuTexture *target = item->paint.target;
        float x = (float)item->pixels.width / 2, y = (float)item->pixels.height / 2;
        TdQuad quad = {
            {(float)item->pixels.x + x - SIDE / 2.0f, SIDE / 2.0f - y - (float)item->pixels.y},
            item->color ? item->color : TD_QUAD_WHITE,
            {x},
            {0, y},
            {0, 0,
             (uint16_t)(image    ? image->width
                        : target ? target->width
                                 : 1),
             (uint16_t)(image    ? image->height
                        : target ? target->height
                                 : 1)}};
        td_quads_add(quads, &item->paint, td_quad_order(item->layer, 0), &quad);
    }
}

static void record(TdDrawList *list, TdJobs *jobs, const Item *items, size_t count) {
    TdCamera camera = td_camera_default(SIDE);
    td_draw_list_reset(list);
    assert_ok(td_draw_list_begin(
        list, &(TdShot){.frustum = td_camera_frustum(&camera, 1), {0, 0, 0, 1}}, &error));
    assert_ok(td_draw_list_add(list, jobs, count, add_items, items, &error));
    assert_ok(td_draw_list_end(list, &error));
}

static const TdImage *show(TestCanvas *canvas, TdJobs *jobs, const Item *items, size_t count) {
    TdDrawList list = {0};
    record(&list, jobs, items, count);
    assert_ok(td_renderer_draw(canvas->renderer, &list, canvas->target, &error));
    td_draw_list_free(&list);
    return test_canvas_finish(canvas);
}

static TdImage *solid(uint32_t side, uint32_t color) {
    uint32_t *colors = td_arena_alloc(test_arena(), sizeof color * side * side);
    for (uint32_t i = 0; i < side * side; i++)
        colors[i] = color;
    return test_image(side, side, colors);
}

START_TEST(different_small_images_make_one_draw_and_do_not_bleed) {
    TestCanvas canvas = test_canvas_open(SIDE, SIDE, NULL);
    const uint32_t colors[] = {RED, GREEN, BLUE, YELLOW};
    Item items[16];
    for (int i = 0; i < 16; i++)
        items[i] = (Item){{i % 4 * 16, i / 4 * 16, 16, 16}, {solid(1 + i % 3, colors[i % 4])}};
    const TdImage *picture = show(&canvas, NULL, items, 16);
    for (int i = 0; i < 4; i++)
        assert_area(picture, i * 16, 0, 16, SIDE, colors[i]);
    TdRenderStatistics statistics = td_renderer_statistics(canvas.renderer);
    ck_assert_uint_eq(statistics.draws, 1);
    ck_assert_uint_eq(statistics.quads, 16);
    for (int i = 0; i < 16; i++)
        td_image_release(items[i].paint.image);
    test_canvas_close(&canvas);
}
END_TEST

START_TEST(images_keep_their_pixels_across_many_pages) {
    TestCanvas canvas = test_canvas_open(SIDE, SIDE, NULL);
    Item items[SIDE];
    for (int i = 0; i < SIDE; i++) {
        uint32_t side = i % 16 ? 256 - (uint32_t)i * 37 % 200 : 300;
        items[i] = (Item){{i, 0, 1, SIDE}, {solid(side, (uint32_t)i << 26 | 0xff)}};
    }
    const TdImage *picture = show(&canvas, NULL, items, SIDE);
    ck_assert_uint_gt(td_renderer_statistics(canvas.renderer).texture_bytes, 8 << 20);
    for (int i = 0; i < SIDE; i++) {
        assert_area(picture, i, 0, 1, SIDE, (uint32_t)i << 26 | 0xff);
        td_image_release(items[i].paint.image);
    }
    test_canvas_close(&canvas);
}
END_TEST

START_TEST(a_list_outlives_its_images_and_textures_follow_them_out) {
    TestCanvas canvas = test_canvas_open(SIDE, SIDE, NULL);
    TdDrawList list = {0};
    // Each new image may well get the address of the last, which must not bring its texture back.
    for (uint32_t round = 1; round <= 8; round++) {
        Item item = {{0, 0, SIDE, SIDE}, {solid(round % 2 ? 300 : 200, round << 28 | 0xff)}};
        record(&list, NULL, &item, 1);
        td_image_release(item.paint.image);
        assert_ok(td_renderer_draw(canvas.renderer, &list, canvas.target, &error));
        assert_pixel(test_canvas_finish(&canvas), 5, 5, round << 28 | 0xff);
        ck_assert_uint_eq(td_renderer_statistics(canvas.renderer).images, 1);
    }
    td_draw_list_free(&list);
    test_canvas_finish(&canvas);
    ck_assert_uint_eq(td_renderer_statistics(canvas.renderer).images, 0);
    ck_assert_uint_eq(td_renderer_statistics(canvas.renderer).texture_bytes, 0);
    test_canvas_close(&canvas);
}
END_TEST

START_TEST(textures_over_the_budget_go_and_come_back) {
    size_t each = (size_t)512 * 512 * 4;
    TestCanvas canvas = test_canvas_open(SIDE, SIDE, &(TdRendererDef){.texture_budget = 2 * each});
    const uint32_t colors[] = {RED, GREEN, BLUE, YELLOW};
    Item items[4];
    for (int i = 0; i < 4; i++)
        items[i] = (Item){{i * 8, 0, 8, 8}, {solid(512, colors[i])}};
    for (int frame = 0; frame < 8; frame++) {
        assert_bounds(show(&canvas, NULL, &items[frame % 4], 1), colors[frame % 4], frame % 4 * 8,
                      0, 8, 8);
        ck_assert_uint_eq(td_renderer_statistics(canvas.renderer).images, frame ? 2 : 1);
    }
    show(&canvas, NULL, items, 4);
    ck_assert_uint_eq(td_renderer_statistics(canvas.renderer).texture_bytes, 4 * each);
    for (int i = 0; i < 4; i++)
        td_image_release(items[i].paint.image);
    test_canvas_close(&canvas);
}
END_TEST

START_TEST(many_quads_draw_in_order_on_any_number_of_threads) {
    enum {
        PIXELS = SIDE * SIDE,
        COUNT = 10 * PIXELS
    };
    Item *items = td_arena_alloc(test_arena(), COUNT * sizeof *items);
    uint32_t expected[PIXELS];
    int32_t top[PIXELS];
    for (uint32_t i = 0; i < COUNT; i++) {
        uint32_t at = i % PIXELS, scrambled = i * 2654435761u, red = scrambled >> 24;
        int32_t layer = (int32_t)(scrambled >> 13 & 3) * 1000 - 2000;
        items[i] = (Item){{(int)at % SIDE, (int)at / SIDE, 1, 1}, {0}, layer, 0xff000000 | red};
        if (i < PIXELS || layer >= top[at]) {
            top[at] = layer;
            expected[at] = red << 24 | 0xff;
        }
    }
    for (int threads = 1; threads <= 4; threads += 3) {
        TdJobs *jobs = td_jobs_create(threads);
        TestCanvas canvas = test_canvas_open(SIDE, SIDE, &(TdRendererDef){.jobs = jobs});
        const TdImage *picture = show(&canvas, jobs, items, COUNT);
        for (int at = 0; at < PIXELS; at++)
            assert_pixel(picture, at % SIDE, at / SIDE, expected[at]);
        ck_assert_uint_eq(td_renderer_statistics(canvas.renderer).draws, 1);
        test_canvas_close(&canvas);
        td_jobs_destroy(jobs);
    }
}
END_TEST

// Drawn a few thousand at a time, the same quads get no mask.
START_TEST(masking_a_deep_pile_changes_no_pixel) {
    enum {
        COUNT = 12000,
        PART = 4000
    };
    TdImage *soft = test_image(3, 2, (uint32_t[]){RED, GREEN, 0x0000ff80, YELLOW, WHITE, 0});
    Item *items = td_arena_alloc(test_arena(), COUNT * sizeof *items);
    for (int i = 0; i < COUNT; i++) {
        // The top ones keep to the left, so that the right shows what is beneath.
        uint32_t scrambled = (uint32_t)i * 2654435761u;
        int x = (int)(scrambled >> 8) % (i < 2 * PART ? SIDE : SIDE / 2),
            y = (int)(scrambled >> 26);
        items[i] = (Item){{x - 4, y - 4, 9, 8}, {soft}, i / 100, i % 7 == 6 ? 0x80008080 : 0};
    }
    TestCanvas masked = test_canvas_open(SIDE, SIDE, NULL),
               plain = test_canvas_open(SIDE, SIDE, NULL);
    TdDrawList list = {0};
    record(&list, NULL, items, COUNT);
    TdGpu *gpu = td_renderer_gpu(masked.renderer), truth = *gpu;
    gpu->is_software = false; // only a card gets a mask
    assert_ok(td_renderer_draw(masked.renderer, &list, masked.target, &error));
    gpu->is_software = truth.is_software;
    test_canvas_finish(&masked);
    ck_assert_uint_eq(td_renderer_statistics(masked.renderer).draws, 3);
    for (int first = 0; first < COUNT; first += PART) {
        record(&list, NULL, items + first, PART);
        list.shots.items[0].replaces = !first;
        assert_ok(td_renderer_draw(plain.renderer, &list, plain.target, &error));
    }
    test_canvas_finish(&plain);
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            ck_assert_msg(test_colors_near(test_pixel(masked.picture, x, y),
                                           test_pixel(plain.picture, x, y), 4),
                          "%d, %d is %08x, not %08x", x, y, test_pixel(masked.picture, x, y),
                          test_pixel(plain.picture, x, y));
    td_draw_list_free(&list);
    td_image_release(soft);
    test_canvas_close(&masked);
    test_canvas_close(&plain);
}
END_TEST

START_TEST(a_target_can_be_the_paint_of_a_quad) {
    TestCanvas canvas = test_canvas_open(SIDE, SIDE, NULL);
    const TdGpuTexture *inner = td_renderer_create_target(canvas.renderer, 16, 16, &error);
    assert_ok(inner);
    TdDrawList list = {0};
    record(&list, NULL, &(Item){{0, 0, 16, 32}}, 1);
    assert_ok(td_renderer_draw(canvas.renderer, &list, inner, &error));
    const TdImage *picture = show(&canvas, NULL, &(Item){{20, 30, 16, 16}, {.target = inner}}, 1);
    assert_bounds(picture, WHITE, 20, 30, 4, 8);
    td_draw_list_free(&list);
    td_renderer_destroy_target(canvas.renderer, inner);
    test_canvas_close(&canvas);
}
END_TEST

START_TEST(a_screenshot_has_straight_alpha) {
    TestCanvas canvas = test_canvas_open(5, 3, NULL);
    assert_ok(
        td_renderer_clear(canvas.renderer, canvas.target, (TdColor){1, 0.5f, 0, 0.5f}, &error));
    assert_ok(td_renderer_screenshot(canvas.renderer, canvas.target, "shot.png", &error));
    TdBuffer file = {0};
    assert_ok(td_file_read("shot.png", 1 << 20, &file, &error));
    TdImage *image = td_image_decode(file.bytes, file.size, &error);
    assert_ok(image);
    assert_bounds(image, 0xff800080, 0, 0, 5, 3);
    assert_fails(td_renderer_screenshot(canvas.renderer, canvas.target, "absent/shot.png", &error),
                 "absent/shot.png");
    assert_fails(td_renderer_create_target(canvas.renderer, 20000, 1, &error), "20000x1");
    td_image_release(image);
    td_buffer_free(&file);
    test_canvas_close(&canvas);
}
END_TEST

START_TEST(a_back_end_of_another_version_is_refused) {
    TdGpuBackend other = {TD_GPU_VERSION + 1, "other"};
    assert_fails(td_renderer_create(&(TdRendererDef){&other}, &error), "other back end is for");
}
END_TEST

TEST_MAIN(different_small_images_make_one_draw_and_do_not_bleed,
          images_keep_their_pixels_across_many_pages,
          a_list_outlives_its_images_and_textures_follow_them_out,
          textures_over_the_budget_go_and_come_back,
          many_quads_draw_in_order_on_any_number_of_threads, masking_a_deep_pile_changes_no_pixel,
          a_target_can_be_the_paint_of_a_quad, a_screenshot_has_straight_alpha,
          a_back_end_of_another_version_is_refused)
