// The football sample from inside: each rule by value, and what people's presses do.
#include "runtime/base/random.h"
#include "tests/support/script.h"

#include <math.h>
#include <stdlib.h>

#define PROJECT TEST_SOURCE_DIR "/projects/football"

// Runs a chunk that has stage.lua as `Stage`, and `ball`, `red` and `blue` from it.
static const char *ask(TestGame *game, const char *chunk) {
    return test_eval(game->instance,
                     test_format("local Stage = (function() %s end)() "
                                 "local ball, red, blue = Stage.ball, Stage.red, Stage.blue %s",
                                 test_read(TEST_SOURCE_DIR "/tests/integration/football/stage.lua"),
                                 chunk));
}

#define assert_says(game, chunk, json) ck_assert_str_eq(ask(game, chunk), json)

static void play_until(TestGame *game, int most_ticks, const char *condition) {
    const char *chunk = test_format("return %s", condition);
    for (int tick = 0; strcmp(test_eval(game->instance, chunk), "true") != 0; tick++) {
        ck_assert_msg(tick < most_ticks, "not within %d ticks: %s", most_ticks, condition);
        test_step(game->instance, 1);
    }
}

static void hold(TestGame *game, int player, const char *action, int value, int ticks) {
    TdError error;
    const char *line =
        test_format("[{\"player\": %d, \"action\": \"%s\", \"value\": %d}]", player, action, value);
    assert_ok(td_instance_step(game->instance, test_json(line), &error));
    test_step(game->instance, ticks - 1);
}

static void tap(TestGame *game, int player, const char *action) {
    hold(game, player, action, 1, 2);
    hold(game, player, action, 0, 2);
}

// Player 1 joins Red, presses Play, and has the ball at (x, 0) under the side camera.
static TestGame start_with_a_person(int x) {
    TestGame game = test_game_start(PROJECT);
    tap(&game, 1, "ui_accept");
    tap(&game, 1, "ui_accept");
    ask(&game, test_format("Stage.striker(%d, 0)", x));
    test_step(game.instance, 2);
    return game;
}

START_TEST(a_goal_counts_is_celebrated_and_the_other_team_kicks_off) {
    TestGame game = test_game_start(PROJECT);
    ask(&game, "Stage.kick(red, 48, 3, { 20, 3, 0 })");
    play_until(&game, 60, "state.phase ~= 'play'");
    assert_says(&game, "return state.phase, red.score, blue.score, state.scorer.number",
                "\"goal\",1,0,9");
    test_step(game.instance, 90);
    assert_says(&game,
                "local picture = scene.find('match/scoreboard/picture'):get('view') "
                "return ball.x > 52.5 and ball.x < 55, picture.ticks[1] < 0, "
                "scene.find(picture.camera):has('camera'), "
                "scene.find('match/Red'):get('crowd', 'excitement'), "
                "scene.find('match/Blue'):get('crowd', 'excitement'), #scene.with('particles')",
                "true,true,true,1.0,0.0,1");
    play_until(&game, 400, "state.phase == 'restart'");
    assert_says(&game,
                "return Stage.call(), scene.find('match/scoreboard/score'):get('label').text",
                "\"kick_off for 2 at 0 0.0\",\"1 – 0\"");
    ask(&game, "Stage.kick(blue, 48, 0, { 20, 0, 0 })");
    play_until(&game, 60, "state.phase ~= 'play'");
    assert_says(&game, "return red.score, blue.score", "2,0"); // an own goal
    test_game_close(&game);
}
END_TEST

START_TEST(a_ball_out_of_play_goes_to_the_other_team) {
    const char *const cases[][2] = {
        {"red, 10, 30, { 0, 0, 15 }", "throw_in for 2 at 10 33.7"},
        {"blue, -20, -30, { 0, 0, -15 }", "throw_in for 1 at -20 -33.7"},
        {"red, 48, 4.5, { 20, 0, 0 }", "goal_kick for 2 at 47 5.0"},
        {"red, 48, 1, { 14, 13, 0 }", "goal_kick for 2 at 47 5.0"}, // over the bar
        {"blue, 48, -9, { 20, 0, 0 }", "corner for 1 at 52 -33.5"},
        {"red, -48, 9, { -20, 0, 0 }", "corner for 2 at -52 33.5"},
    };
    TestGame game = test_game_start(PROJECT);
    for (size_t i = 0; i < TD_COUNT(cases); i++) {
        ask(&game, test_format("Stage.kick(%s)", cases[i][0]));
        play_until(&game, 60, "state.phase == 'stopped'");
        assert_says(&game, "return Stage.call()", test_format("\"%s\"", cases[i][1]));
        play_until(&game, 600, "state.phase == 'play'");
        assert_says(&game, "return ball.last.team == state.restart.team, ball:speed() > 5",
                    "true,true");
    }
    // On the line is in, and so is back off a post.
    ask(&game, "Stage.clear(0, 34.1)");
    test_step(game.instance, 5);
    assert_says(&game, "Stage.kick(red, 48, 3.735, { 20, 2, 0 }) return red.score", "0");
    test_step(game.instance, 40);
    assert_says(&game, "return state.phase, ball.vx < 0", "\"play\",true");
    test_game_close(&game);
}
END_TEST

START_TEST(a_slide_that_misses_the_ball_is_a_foul) {
    const char *const cases[][2] = {{"0", "free_kick for 1"}, {"40", "penalty for 1 at 42 0.0"}};
    for (size_t i = 0; i < TD_COUNT(cases); i++) {
        TestGame game = test_game_start(PROJECT);
        ask(&game,
            test_format("local x = Stage.striker(%s, 0).x "
                        "blue.players[4]:place(x - 1.5, 0, 1, 0) blue.players[4]:slide(1, 0)",
                        cases[i][0]));
        play_until(&game, 20, "state.phase == 'stopped'");
        assert_contains(ask(&game, "return Stage.call()"), cases[i][1]);
        play_until(&game, 90, "animator.state(state.teams[1].players[9].entity) == 'hurt'");
        play_until(&game, 200, "not state.teams[1].players[9].down");
        test_game_close(&game);
    }
}
END_TEST

START_TEST(a_keeper_dives_for_a_shot) {
    TestGame game = test_game_start(PROJECT);
    ask(&game, "Stage.kick(red, 34, 0, { 24, 4, 2.6 }) ball.shot = true "
               "blue.players[1]:place(50.5, 0, -1, 0)");
    play_until(&game, 60, "state.ball.last == state.teams[2].players[1]");
    assert_says(&game, "return ball.last.action, red.score", "\"dive_left\",0");
    test_game_close(&game);
}
END_TEST

START_TEST(a_bot_takes_the_shot_that_did_best_in_a_fork) {
    TestGame game = test_game_start(PROJECT);
    ask(&game, "require('lib.shots').begin(Stage.striker(42, 0)) "
               "for i, shot in ipairs(state.plan.options) do shot.z = i == 4 and -1 or 9 end");
    play_until(&game, 10, "state.ball.shot");
    assert_says(&game, "return state.forks >= 4, red.shots, red.score", "true,1,0");
    play_until(&game, 60, "state.phase == 'goal'");
    test_game_close(&game);
}
END_TEST

START_TEST(teams_change_ends_at_half_time_and_a_rematch_starts_level) {
    TestGame game = start_with_a_person(0);
    ask(&game, "Stage.clear(0, 0) red.score, state.clock = 3, state.half_ticks - 10");
    test_step(game.instance, 9);
    assert_says(&game, "return state.phase", "\"play\"");
    test_step(game.instance, 1);
    assert_says(&game, "return state.phase", "\"half_time\"");
    play_until(&game, 300, "state.phase == 'restart'");
    assert_says(&game, "return state.half, red.way, red.players[1].x > 0, Stage.call()",
                "2,-1,true,\"kick_off for 2 at 0 0.0\"");
    ask(&game, "Stage.clear(0, 0) state.clock = 2 * state.half_ticks");
    test_step(game.instance, 1000);
    assert_says(&game, "return state.phase, state.result", "\"full_time\",[3,0]");
    tap(&game, 1, "ui_accept");
    assert_says(&game, "return state.phase, state.half, state.clock, red.score, red.way",
                "\"restart\",1,0,0,1");
    test_game_close(&game);
}
END_TEST

START_TEST(a_person_runs_with_the_ball_and_passes) {
    TestGame game = start_with_a_person(0);
    hold(&game, 1, "move_y", 1, 60);
    assert_says(&game,
                "local own = state.people[1].footballer "
                "return own.number, own.z < -4 and own.z > -7, math.abs(own.x + 0.5) < 0.5, "
                "ball.owner == own, ball.z < own.z",
                "9,true,true,true,true");
    ask(&game, "red.players[7]:place(3, -20, 0, 1)");
    tap(&game, 1, "pass");
    assert_says(&game, "return state.people[1].footballer.number", "7");
    play_until(&game, 90, "state.ball.owner == state.teams[1].players[7]");
    test_game_close(&game);
}
END_TEST

// Gives the shot's speed, and how far toward +Z it is turned after half a second.
static void shoot(int charge, int stick, double *speed, double *bend) {
    TestGame game = start_with_a_person(20);
    hold(&game, 1, "shoot", 1, charge);
    hold(&game, 1, "shoot", 0, 1);
    *speed = strtod(ask(&game, "return ball:speed()"), NULL);
    *bend = -strtod(ask(&game, "return ball.vz"), NULL);
    hold(&game, 1, "move_y", stick, 30);
    *bend += strtod(ask(&game, "return ball.vz"), NULL);
    test_game_close(&game);
}

START_TEST(a_shot_is_charged_and_then_bent) {
    double soft, hard, straight, up, down;
    shoot(5, 0, &soft, &straight);
    shoot(40, 1, &hard, &up);
    shoot(40, -1, &hard, &down);
    ck_assert_double_gt(hard, soft + 6);
    ck_assert_double_lt(fabs(straight), 0.7);
    ck_assert_double_lt(up, -2);
    ck_assert_double_gt(down, 2);
}
END_TEST

START_TEST(each_who_joins_gets_a_pane_and_a_menu) {
    TestGame game = test_game_start(PROJECT);
    tap(&game, 1, "ui_accept");
    assert_says(&game, "return players.pane(1)", "0.0,0.0,1.0,1.0");
    tap(&game, 3, "ui_accept");
    assert_says(
        &game,
        "local third = state.people[2] "
        "return { players.pane(3) }, third.camera:get('camera', 'player'), third.team.index",
        "[0.5,0.0,0.5,1.0],3,2");
    // Only the third changes sides, and the match waits for both.
    tap(&game, 3, "ui_down");
    tap(&game, 3, "ui_left");
    tap(&game, 1, "ui_accept");
    const char *stopped = ask(&game, "return state.tick");
    test_step(game.instance, 5);
    assert_says(&game, "return state.tick", stopped);
    tap(&game, 3, "pause");
    assert_says(
        &game,
        "local first, third = table.unpack(state.people) "
        "return red.people, first.footballer ~= third.footballer, third.footballer.team.index",
        "2,true,1");
    const char *const leave[] = {"pause", "ui_up", "ui_accept"};
    for (size_t i = 0; i < TD_COUNT(leave); i++)
        tap(&game, 1, leave[i]);
    assert_says(&game, "return players.list(), #scene.with('camera'), state.ball.entity:paused()",
                "[3],3,false");
    test_game_close(&game);
}
END_TEST

// A gamepad's A and B each work the menus and the ball.
static void hold_both(TestGame *game, const char *first, const char *second, int ticks) {
    for (int value = 1; value >= 0; value--) {
        TdError error;
        const char *lines = test_format("[{\"action\": \"%s\", \"value\": %d}, "
                                        "{\"action\": \"%s\", \"value\": %d}]",
                                        first, value, second, value);
        assert_ok(td_instance_step(game->instance, test_json(lines), &error));
        test_step(game->instance, ticks - 1);
    }
}

#define KEEPS_THE_BALL "return ball.owner == state.people[1].footballer, state.phase"

START_TEST(the_press_that_works_a_menu_is_no_kick) {
    TestGame game = start_with_a_person(0);
    tap(&game, 1, "pause");
    hold_both(&game, "ui_accept", "pass", 6);
    assert_says(&game, KEEPS_THE_BALL, "true,\"play\"");
    tap(&game, 1, "pause");
    hold_both(&game, "ui_cancel", "shoot", 6);
    assert_says(&game, KEEPS_THE_BALL, "true,\"play\"");
    ask(&game, "state.half, state.clock = 2, 2 * state.half_ticks");
    test_step(game.instance, 100);
    hold_both(&game, "ui_accept", "pass", 6);
    assert_says(&game, KEEPS_THE_BALL, "true,\"restart\"");
    tap(&game, 1, "pass");
    assert_says(&game, KEEPS_THE_BALL, "false,\"play\"");
    test_game_close(&game);
}
END_TEST

START_TEST(the_whistle_ends_a_charge_and_waits_for_a_shot) {
    TestGame game = start_with_a_person(0);
    hold(&game, 1, "shoot", 1, 10);
    ask(&game, "state.half, state.clock = 2, 2 * state.half_ticks");
    hold(&game, 1, "shoot", 1, 2);
    hold(&game, 1, "shoot", 0, 2);
    assert_says(&game, "return state.phase, state.people[1].power", "\"full_time\",0");
    ask(&game, "Stage.kick(red, 42, 0, { 20, 2, 0 }) "
               "ball.shot, state.clock = true, 2 * state.half_ticks + 595");
    play_until(&game, 60, "state.phase ~= 'play'");
    assert_says(&game, "return state.phase", "\"goal\"");
    test_game_close(&game);
}
END_TEST

START_TEST(a_person_who_only_aims_cannot_hold_up_a_penalty) {
    TestGame game = start_with_a_person(44);
    ask(&game, "red.players[10]:place(45, 3, 1, 0) require('lib.rules').foul(red.players[10])");
    play_until(&game, 400, "state.phase == 'restart' and state.restart.ready ~= nil");
    hold(&game, 1, "move_x", 1, 470);
    assert_says(&game, "return state.phase, state.restart.kind, state.restart.taker.person.player",
                "\"restart\",\"penalty\",1");
    play_until(&game, 30, "state.phase == 'play'");
    test_game_close(&game);
}
END_TEST

START_TEST(a_new_match_shows_nothing_of_the_last) {
    for (int ticks = 30; ticks < 200; ticks += 90) { // before the replay opens, and during it
        TestGame game = test_game_start(PROJECT);
        ask(&game, "Stage.kick(red, 52, 0, { 20, 0, 0 })");
        test_step(game.instance, ticks);
        tap(&game, 1, "ui_accept");
        test_step(game.instance, 40);
        assert_says(&game,
                    "local board = scene.find('match/scoreboard') "
                    "return red.score, board:find('banner'):get('widget', 'visible'), "
                    "board:find('replay'):get('widget', 'visible'), #scene.with('particles')",
                    "0,false,false,0");
        test_game_close(&game);
    }
}
END_TEST

// Four people press anything, menus included. A fault in a script fails the step.
START_TEST(no_presses_break_the_match_or_hold_it_up) {
    const char *const actions[] = {"move_x", "move_y",    "move_x",   "pass",    "shoot", "lob",
                                   "sprint", "ui_accept", "ui_right", "ui_down", "pause"};
    TestGame game = test_game_start(PROJECT);
    ask(&game, "state.half_ticks = 300");
    TdRandom random = td_random_seeded(1);
    for (int round = 0; round < 600; round++) {
        size_t choices = TD_COUNT(actions) - (round % 200 >= 30);
        const char *action = actions[td_random_below(&random, choices)];
        int player = 1 + (int)td_random_below(&random, 4);
        if (action[0] == 'm')
            hold(&game, player, action, (int)td_random_below(&random, 3) - 1, 4);
        else
            tap(&game, player, action);
        if (round % 200 == 60)
            ask(&game, "for _, person in ipairs(state.people) do if person.menu then "
                       "scene.find('match/lobby'):send('close_menu', person) end end");
        if (round % 50 == 0)
            assert_says(&game,
                        "return state.phase == 'play' or state.phase == 'full_time' or "
                        "state.tick - state.phase_began < 720",
                        "true");
    }
    ck_assert_double_gt(strtod(ask(&game, "return state.tick"), NULL), 1200);
    test_game_close(&game);
}
END_TEST

TEST_MAIN(a_goal_counts_is_celebrated_and_the_other_team_kicks_off,
          a_ball_out_of_play_goes_to_the_other_team, a_slide_that_misses_the_ball_is_a_foul,
          a_keeper_dives_for_a_shot, a_bot_takes_the_shot_that_did_best_in_a_fork,
          teams_change_ends_at_half_time_and_a_rematch_starts_level,
          a_person_runs_with_the_ball_and_passes, a_shot_is_charged_and_then_bent,
          each_who_joins_gets_a_pane_and_a_menu, the_press_that_works_a_menu_is_no_kick,
          the_whistle_ends_a_charge_and_waits_for_a_shot,
          a_person_who_only_aims_cannot_hold_up_a_penalty, a_new_match_shows_nothing_of_the_last,
          no_presses_break_the_match_or_hold_it_up)
