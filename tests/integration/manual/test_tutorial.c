// The tutorial, followed step by step. After each, the game must do what the text says of it.
#include "tests/support/manual.h"

#define HOLD(tick, action, value)                                                                  \
    "{\"tick\": " #tick ", \"action\": \"" action "\", \"value\": " #value "}\n"
#define TO_THE_COIN HOLD(1, "move_x", 1) HOLD(1, "move_y", 0.5)

// What a chunk returns after the game has been given that input.
static const char *play(const char *input, int ticks, const char *flags, const char *chunk) {
    test_write("../keys.jsonl", input);
    test_write("../chunk.lua", chunk);
    TestRun run = test_run("tandem-player . --headless --input ../keys.jsonl --ticks %d %s "
                           "--eval \"$(cat ../chunk.lua)\"",
                           ticks, flags);
    ck_assert_msg(run.status == 0 && !*run.err, "%s", run.err);
    return test_format("%.*s", (int)strlen(run.out) - 1, run.out);
}

static void assert_walls_hold_and_coins_ring(void) {
    ck_assert_str_eq(play(HOLD(1, "move_x", -1) HOLD(1, "move_y", -1), 170, "",
                          "local x, y = scene.find('player'):position() "
                          "return math.floor(x + 0.5), math.floor(y + 0.5)"),
                     "[-616,-336]");
    ck_assert_str_eq(play("", 40, "--audio-out ../quiet.wav", "return state.score"), "0");
    ck_assert_str_eq(play(TO_THE_COIN, 40, "--audio-out ../coin.wav", "return state.score"), "1");
    ck_assert_int_eq(test_run("cmp ../quiet.wav ../coin.wav").status, 1);
}

static void assert_mines_come_and_keep_their_speed(void) {
    ck_assert_str_eq(play("", 179, "", "return #scene.with('body')"), "1");
    ck_assert_str_eq(play(HOLD(1, "move_y", 1), 530, "",
                          "local bodies = scene.with('body') "
                          "return #bodies, math.floor(bodies[2]:velocity() + 0.5)"),
                     "[3,260]");
}

static void assert_scores_show_and_saves_return(void) {
    const char *label = "return scene.find('hud'):get('label', 'text')";
    ck_assert_str_eq(play(TO_THE_COIN, 40, "--save-dir ../kept", label), "\"Score 1    Best 1\"");
    ck_assert_str_eq(play("", 1, "--save-dir ../kept", label), "\"Score 0    Best 1\"");

    const char *mines = "local bodies = scene.with('body') "
                        "return game.tick(), #bodies, bodies[2]:position()";
    ck_assert_str_eq(play(HOLD(200, "save", 1) HOLD(300, "load", 1), 470, "", mines),
                     play(HOLD(1, "load", 1), 370, "--save-dir ../empty", mines));
}

START_TEST(each_step_of_the_tutorial_does_what_it_says) {
    test_needs_linux("the reader's shell and an export for Linux");
    TestPage page = test_page_open("tutorial.md");
    test_page_follow(&page, "## 2. Walls and collisions");
    ck_assert_str_eq(play(TO_THE_COIN, 40, "", "return state.score"), "Score: 1\n1");
    test_page_follow(&page, "## 3. Mines");
    assert_walls_hold_and_coins_ring();
    test_page_follow(&page, "## 4. The score, and saving");
    assert_mines_come_and_keep_their_speed();
    test_page_follow(&page, "## 5. A bot that sees the future");
    assert_scores_show_and_saves_return();
    test_page_follow(&page, NULL);
}
END_TEST

TEST_MAIN(each_step_of_the_tutorial_does_what_it_says)
