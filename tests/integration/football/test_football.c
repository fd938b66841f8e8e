// The football sample through the player: whole matches, many at once, and its generator.
#include "tests/support/golden.h"
#include "tests/support/gpu.h"

#define PROJECT "'" TEST_SOURCE_DIR "/projects/football'"
#define FOOTBALL "tandem-player " PROJECT " --headless "

static const char *output(const char *command) {
    TestRun run = test_run("%s", command);
    ck_assert_msg(run.status == 0 && !run.err[0], "%s: %d %.1500s", command, run.status, run.err);
    return run.out;
}

START_TEST(bots_play_a_whole_match_with_goals) {
    // A match lasts some 18,000 ticks, and the next begins by itself.
    const char *told = output(FOOTBALL "--ticks 21000 --eval 'local result = assert(state.result) "
                                       "return result[1] + result[2], state.forks'");
    const TdValue *figures = test_json(told);
    double goals = td_value_number(&figures->items[0]);
    ck_assert_msg(goals >= 1 && goals <= 9, "goals and forks: %s", told);
    ck_assert_double_ge(td_value_number(&figures->items[1]), 5 * goals);
}
END_TEST

START_TEST(a_stretch_with_a_shot_chosen_in_forks_verifies) {
    output(FOOTBALL "--scene four_panes.scene.json --ticks 200 --save attack.save --eval '"
                    "local striker = state.teams[1].players[9] striker:place(40, 2, 1, 0) "
                    "state.teams[2].players[1]:place(50, 12, -1, 0) "
                    "state.ball:place(40.5, 2) state.ball:give(striker)'");
    ck_assert_str_eq(output(FOOTBALL "--load attack.save --verify --ticks 150 --eval "
                                     "'return state.forks, state.teams[1].score, players.count()'"),
                     "[5,1,4]\n");
}
END_TEST

START_TEST(sixty_four_different_matches_play_at_once) {
#define WHERE " --ticks 200 --eval 'return state.phase, state.ball.x, state.ball.z'"
    output(FOOTBALL "--instances 64" WHERE " > all");
    ck_assert_str_eq(output("sort -u all | wc -l"), "64\n");
    ck_assert_str_eq(output(FOOTBALL "--seed 63" WHERE), output("tail -1 all"));
}
END_TEST

// The percentage of an area in which one channel (0 for red) is far stronger than both others.
static int share_of(const TdImage *image, int left, int top, int width, int height, int channel) {
    int count = 0;
    for (int i = 0; i < width * height; i++) {
        uint32_t pixel = test_pixel(image, left + i % width, top + i / width), level[3];
        for (int c = 0; c < 3; c++)
            level[c] = pixel >> (24 - 8 * ((channel + c) % 3)) & 0xff;
        count += level[0] > level[1] + 25 && level[0] > level[2] + 25;
    }
    return 100 * count / (width * height);
}

START_TEST(each_pane_shows_the_pitch_and_the_end_that_it_faces) {
    output(FOOTBALL "--scene four_panes.scene.json --ticks 9 --size 320x180 --screenshot four.png");
    TdImage *image = test_read_image("four.png");
    for (int pane = 0; pane < 4; pane++)
        ck_assert_int_gt(share_of(image, pane % 2 * 160 + 45, pane / 2 * 90 + 50, 70, 35, 1), 60);
    // The third looks at Blue's supporters, and the fourth at Red's.
    ck_assert_int_lt(share_of(image, 40, 104, 80, 8, 0), 4);
    ck_assert_int_gt(share_of(image, 200, 92, 80, 3, 0), 8);
    td_image_release(image);
}
END_TEST

START_TEST(a_goal_is_replayed_in_an_inset) {
    // The inset lies over the stands, which alone are in that corner before it opens.
    output(FOOTBALL "--ticks 155 --save goal.save --eval 'state.ball:place(52, 0) "
                    "state.ball:kick(state.footballers[9], { 20, 0, 0 })'");
    for (int opened = 0; opened < 2; opened++) {
        output(test_format(FOOTBALL "--load goal.save --ticks %d --size 320x180 --screenshot a.png",
                           opened ? 60 : 55));
        TdImage *image = test_read_image("a.png");
        int grass = share_of(image, 220, 40, 90, 18, 1);
        ck_assert_msg(opened ? grass > 40 : grass < 5, "%d%% is grass", grass);
        td_image_release(image);
    }
}
END_TEST

START_TEST(the_generator_makes_the_committed_files) {
    output("python3 -B " PROJECT "/tools/make_football.py made");
    ck_assert_str_eq(output("for folder in art models sounds; do "
                            "diff -rq -x '*.animator.json' made/$folder " PROJECT "/$folder; done"),
                     "");
}
END_TEST

TEST_MAIN(each_pane_shows_the_pitch_and_the_end_that_it_faces, a_goal_is_replayed_in_an_inset,
          bots_play_a_whole_match_with_goals, a_stretch_with_a_shot_chosen_in_forks_verifies,
          sixty_four_different_matches_play_at_once, the_generator_makes_the_committed_files)
