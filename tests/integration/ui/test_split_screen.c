// Joining, and the panes that players get: their cameras, widgets and focus.
#include "tests/integration/render/scenes.h"
#include "tests/integration/ui/widgets.h"

static TdError error;

#define SMALL "\"window\": {\"size\": [64, 64]}, \"ui\": {\"height\": 64},"

static TestGame start_lobby(const char *extensions, const char *entities) {
    test_write("lobby.lua",
               "local Lobby = {}\n"
               "function Lobby:start() state.heard = '' players.open('jump') end\n"
               "function Lobby:on_join(player) state.heard = state.heard .. '+' .. player end\n"
               "function Lobby:on_leave(player) state.heard = state.heard .. '-' .. player end\n"
               "function Lobby:update()\n"
               "  if state.toggles and input.pressed('jump', 2) then players.leave(2) end\n"
               "end\n"
               "return Lobby\n");
    return widgets_start(extensions,
                         test_format("[{\"components\": {\"script\": [{\"file\": \"lobby.lua\"}, "
                                     "{\"file\": \"log.lua\"}]}}%s%s]",
                                     *entities ? "," : "", entities));
}

static void tap(const TestGame *game, const char *action, int player) {
    widgets_hold(game, action, player, 1);
    widgets_hold(game, action, player, 0);
}

START_TEST(a_press_joins_once_and_only_while_joining_is_open) {
    TestGame game = start_lobby("", "");
    tap(&game, "jump", 3);
    tap(&game, "jump", 3);
    tap(&game, "ui_accept", 1);
    tap(&game, "jump", 2);
    assert_eval(game.instance, "return {state.heard, players.count(), players.list()}",
                "[\"+3+2\",2,[2,3]]");
    assert_eval(game.instance, "return instance.fork():eval('return players.list()')", "[2,3]");

    (void)test_eval(game.instance, "state.toggles = true");
    tap(&game, "jump", 2); // the press that leaves does not join again
    (void)test_eval(game.instance, "players.close()");
    tap(&game, "jump", 4);
    assert_eval(game.instance, "return {state.heard, players.joined(2), players.joined(3)}",
                "[\"+3+2-2\",false,true]");
    assert_eval_fails(game.instance, "players.join(5)", "players are 1 to 4");
    assert_eval_fails(game.instance, "players.open('jmup')", "did you mean \"jump\"");
    test_game_close(&game);
}
END_TEST

#define PANES                                                                                      \
    "local all = {} for _, player in ipairs(players.list()) do "                                   \
    "all[#all + 1] = ('%g %g %g %g'):format(players.pane(player)) end "                            \
    "return table.concat(all, ', ')"

START_TEST(panes_follow_who_has_joined) {
    TestGame game = start_lobby("", "");
    assert_eval(game.instance, "return players.pane(1) == nil", "true");
    assert_eval(game.instance, "players.join(4) " PANES, "\"0 0 1 1\"");
    assert_eval(game.instance, "players.join(2) " PANES, "\"0 0 0.5 1, 0.5 0 0.5 1\"");
    assert_eval(game.instance, "players.join(1) " PANES,
                "\"0 0 0.5 0.5, 0.5 0 0.5 0.5, 0 0.5 1 0.5\"");
    assert_eval(game.instance, "players.join(3) " PANES,
                "\"0 0 0.5 0.5, 0.5 0 0.5 0.5, 0 0.5 0.5 0.5, 0.5 0.5 0.5 0.5\"");
    test_game_close(&game);

    game = start_lobby("\"players\": {\"split\": \"stacked\"},", "");
    assert_eval(game.instance, "players.join(1) players.join(2) " PANES,
                "\"0 0 1 0.5, 0 0.5 1 0.5\"");
    test_game_close(&game);
}
END_TEST

// A white square at the origin under a blue camera, and far from it a red and a green one.
#define CAMERAS                                                                                    \
    SOURCE({"components": {"sprite": {"size": [8, 8]}}},                                           \
           {"components": {"camera": {"background": [0, 0, 1]}}},                                  \
           {"id": "one", "components": {"transform": {"position": [500, 0, 0]}, "camera": {"player": 1, "background": [1, 0, 0]}}}, \
           {"id": "two", "components": {"transform": {"position": [900, 0, 0]}, "camera": {"player": 2, "background": [0, 1, 0]}}})

START_TEST(a_players_camera_fills_their_pane_and_hides_the_shared_one) {
    TestGame game = start_lobby(SMALL, CAMERAS);
    TestCanvas canvas = test_canvas_open(64, 64, NULL);
    const TdImage *picture = scene_show(&canvas, (TdGameView){game.instance});
    assert_bounds(picture, BLUE, 0, 0, 64, 64);
    ck_assert_uint_eq(td_renderer_statistics(canvas.renderer).quads, 1);

    tap(&game, "jump", 2);
    assert_area(scene_show(&canvas, (TdGameView){game.instance}), 0, 0, 64, 64, GREEN);
    ck_assert_uint_eq(td_renderer_statistics(canvas.renderer).quads, 0);

    tap(&game, "jump", 1);
    picture = scene_show(&canvas, (TdGameView){game.instance});
    assert_bounds(picture, RED, 0, 0, 31, 64);
    assert_bounds(picture, BLACK, 31, 0, 2, 64);
    assert_bounds(picture, GREEN, 33, 0, 31, 64);
    ck_assert_uint_eq(td_renderer_statistics(canvas.renderer).quads, 1); // the divider alone
    assert_eval(game.instance,
                "return ('%g %g'):format(camera.world_to_screen(900, 0, 0, scene.find('two')))",
                "\"48 32\"");

    tap(&game, "jump", 3); // has no camera, so the shared one shows there
    assert_area(scene_show(&canvas, (TdGameView){game.instance}), 0, 40, 64, 24, BLUE);
    test_canvas_close(&canvas);
    test_game_close(&game);
}
END_TEST

START_TEST(panes_recorded_on_many_threads_give_the_same_pixels) {
    TestGame game = start_lobby(SMALL, CAMERAS);
    (void)test_eval(game.instance,
                    "for i = 1, 3 do players.join(i) end for i = 1, 400 do scene.spawn { "
                    "transform = { position = { 480 + i * 1.1, i % 23 - 11, 0 } }, "
                    "sprite = { size = { 3, 3 }, color = { i / 400, 0.5, 1 } } } end");
    TestCanvas alone = test_canvas_open(64, 64, NULL), shared = test_canvas_open(64, 64, NULL);
    const TdImage *expected = scene_show(&alone, (TdGameView){game.instance});
    TdJobs *jobs = td_jobs_create(4);
    TdGameView view = {game.instance, shared.target};
    for (int frame = 0; frame < 20; frame++)
        assert_ok(td_views_record(jobs, &view, 1, &error));
    assert_ok(td_views_draw(shared.renderer, &view, 1, &error));
    const TdImage *picture = test_canvas_finish(&shared);
    for (int i = 0; i < 64 * 64; i++)
        ck_assert_uint_eq(test_pixel(picture, i % 64, i / 64),
                          test_pixel(expected, i % 64, i / 64));
    ck_assert_uint_gt(td_renderer_statistics(shared.renderer).quads, 40);
    td_view_free(&view);
    td_jobs_destroy(jobs);
    test_canvas_close(&alone);
    test_canvas_close(&shared);
    test_game_close(&game);
}
END_TEST

START_TEST(a_hud_stays_in_its_pane) {
    TestGame game = start_lobby(
        SMALL, SOURCE({"components": {"widget": {"player": 2, "in_pane": true, "anchor": "top_left", "size": [10, 6], "offset": [-4, 0]},
                               "image": {"color": [1, 1, 0]}}}));
    TestCanvas canvas = test_canvas_open(64, 64, NULL);
    assert_area(scene_show(&canvas, (TdGameView){game.instance}), 0, 0, 64, 64, BLACK);
    tap(&game, "jump", 2);
    assert_pixel(scene_show(&canvas, (TdGameView){game.instance}), 2, 3, YELLOW);
    tap(&game, "jump", 1);
    const TdImage *picture = scene_show(&canvas, (TdGameView){game.instance});
    assert_area(picture, 0, 0, 32, 64, BLACK);
    assert_pixel(picture, 34, 3, YELLOW);
    test_canvas_close(&canvas);
    test_game_close(&game);
}
END_TEST

START_TEST(each_pane_has_a_menu_focus_of_its_own) {
    TestGame game = start_lobby(
        "",
        SOURCE({"id": "m1", "components": {"widget": {"player": 1, "in_pane": true}, "column": {}, "script": {"file": "log.lua"}}},
                   {"id": "a1", "parent": "m1", "components": {"button": {"text": "A"}}},
                   {"id": "b1", "parent": "m1", "components": {"button": {"text": "B"}}},
                   {"id": "m2", "components": {"widget": {"player": 2, "in_pane": true}, "column": {}, "script": {"file": "log.lua"}}},
                   {"id": "a2", "parent": "m2", "components": {"button": {"text": "A"}}},
                   {"id": "b2", "parent": "m2", "components": {"button": {"text": "B"}}}));
    (void)test_eval(game.instance, "players.open()");
    tap(&game, "ui_accept", 1);
    tap(&game, "ui_accept", 2);
    assert_heard(game, ""); // those presses joined, and clicked nothing
    tap(&game, "ui_down", 2);
    tap(&game, "ui_accept", 1);
    tap(&game, "ui_accept", 2);
    assert_heard(game, "click a1 1; click b2 2");
    test_game_close(&game);
}
END_TEST

TEST_MAIN(a_press_joins_once_and_only_while_joining_is_open, panes_follow_who_has_joined,
          a_players_camera_fills_their_pane_and_hides_the_shared_one,
          panes_recorded_on_many_threads_give_the_same_pixels, a_hud_stays_in_its_pane,
          each_pane_has_a_menu_focus_of_its_own)
