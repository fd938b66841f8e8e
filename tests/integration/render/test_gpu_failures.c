// A graphics card that is missing, full or lost, on any back end, down to what the player does.
#include "runtime/base/file.h"
#include "tests/gpu/rig.h"
#include "tests/support/desktop.h"

#include <stdlib.h>

#define GAME "'" TEST_SOURCE_DIR "/projects/hello' "

static TdError error;

static bool is_vulkan(void) {
    return strcmp(test_gpu_backend()->name, "vulkan") == 0;
}

// Puts the stand-in for the driver in place, here and in the programs that the test starts.
static void use_faulty_driver(void) {
    setenv(is_vulkan() ? "TANDEM_VULKAN_LOADER" : "TANDEM_D3D12_LIBRARY",
           test_format(TEST_BUILD_DIR "/tests/gpu/faulty_%s" TD_LIBRARY_SUFFIX,
                       test_gpu_backend()->name),
           true);
}

static TestRun play(const char *fault, const char *flags) {
    return test_run("FAULT=%s tandem-player " GAME "--renderer %s %s", fault,
                    test_gpu_backend()->name, flags);
}

START_TEST(a_card_that_will_not_do_is_explained) {
    use_faulty_driver();
    TestRun ran = play("old", "--headless --ticks 1 --screenshot a.png");
    ck_assert_int_eq(ran.status, 1);
    assert_contains(ran.err, "no graphics device will do");
    assert_contains(ran.err, "install");
    setenv("TANDEM_GPU", "no such card", true);
    assert_fails(test_gpu_backend()->open(&(TdGpuDef){0}, &error),
                 "\" is not what TANDEM_GPU names");
}
END_TEST

START_TEST(running_out_of_memory_can_be_got_over) {
    use_faulty_driver();
    open_gpu();
    TdGpuTexture def = {TD_GPU_RGBA8, 4096, 2048, .is_target = true};
    uint32_t allocations = port->statistics(gpu).allocations;
    setenv("FAULT", "full", true);
    assert_fails(port->create_texture(gpu, &def, &error), "card is out of memory");
    assert_fails(port->create_buffer(gpu, "bytes", 5, &error), "card is out of memory");
    ck_assert_uint_eq(port->statistics(gpu).allocations, allocations);
    unsetenv("FAULT");
    texture_of(def);
    DRAW(ONTO_BLACK, BOX(PIPELINE(.fragment = test_color_shader), RED, {1, 2, 3, 4}));
    assert_bounds(picture(), RED, 1, 2, 3, 4);
    close_gpu();
}
END_TEST

START_TEST(a_lost_device_stays_lost_and_closes_cleanly) {
    use_faulty_driver();
    TestCanvas canvas = test_canvas_open(8, 8, NULL);
    TdRenderer *renderer = canvas.renderer;
    assert_ok(td_renderer_clear(renderer, canvas.target, (TdColor){1, 0, 0, 1}, &error));
    assert_ok(td_renderer_submit(renderer, &error));
    setenv("FAULT", "lost", true);
    assert_fails(td_renderer_submit(renderer, &error), "device was lost");
    unsetenv("FAULT");
    assert_fails(td_renderer_clear(renderer, canvas.target, (TdColor){0}, &error), "was lost");
    assert_fails(td_renderer_create_target(renderer, 8, 8, &error), "was lost");
    assert_fails(td_renderer_read(renderer, canvas.target, &error), "was lost");
    assert_fails(td_renderer_submit(renderer, &error), "start the program again");
    test_canvas_close(&canvas);
}
END_TEST

static const char *hash_after(const char *flags) {
    TestRun ran = test_run("tandem-player " GAME "--headless --report %s", flags);
    const char *hash = strstr(ran.out, "\"hash\":");
    ck_assert_msg(ran.status == 0 && hash, "%s", ran.err);
    return test_format("%.*s", (int)strcspn(hash, ","), hash);
}

// The save goes on to the state of a run that lost nothing.
static void assert_lost_and_saved(TestRun ran, const char *save) {
    ck_assert_msg(ran.status == 1, "%d: %s", ran.status, ran.err);
    assert_contains(ran.err, "the graphics device was lost");
    long tick = strtol(ran.out, NULL, 10);
    ck_assert(tick > 0 && tick < 5000);
    ck_assert_str_eq(hash_after(test_format("--load '%s' --ticks 5", save)),
                     hash_after(test_format("--seed 7 --ticks %ld", tick + 5)));
}

#define SMALL "--seed 7 --size 160x90 --eval 'return game.tick()' "
#define SAVING SMALL "--save kept.save "

START_TEST(a_lost_screenshot_does_not_cost_the_save) {
    use_faulty_driver();
    assert_lost_and_saved(play("lost", SAVING "--headless --ticks 20 --screenshot a.png"),
                          "kept.save");
    ck_assert(td_file_info("a.png").kind == TD_FILE_MISSING);
}
END_TEST

START_TEST(a_device_lost_in_play_ends_the_game_with_its_save) {
#ifndef _WIN32
    if (!is_vulkan()) // Direct3D has windows only on Windows
        return;
    test_desktop_start(1);
#endif
    use_faulty_driver();
    assert_lost_and_saved(play("lost_later", SAVING "--ticks 5000"), "kept.save");

    TestRun unasked = play("lost_later", SMALL "--ticks 5000 --save-dir saves");
    const char *save =
        test_format("saves/faults/seed-7-tick-%ld.save", strtol(unasked.out, NULL, 10));
    assert_contains(unasked.err, test_format("start it with --load \"%s\"", save));
    assert_lost_and_saved(unasked, save);
}
END_TEST

TEST_MAIN(a_card_that_will_not_do_is_explained, running_out_of_memory_can_be_got_over,
          a_lost_device_stays_lost_and_closes_cleanly, a_lost_screenshot_does_not_cost_the_save,
          a_device_lost_in_play_ends_the_game_with_its_save)
