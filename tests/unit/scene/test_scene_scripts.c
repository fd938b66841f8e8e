// Scenes and entities as scripts see them.
#include "tests/support/script.h"

START_TEST(an_entity_yaws_and_looks_at_a_point) {
    TestGame game = test_script_game(NULL, "return {}");
    assert_eval(
        game.instance,
        "local eye, ahead = scene.spawn {}, scene.spawn {} ahead:set_parent(eye) "
        "local function seen() return ('%.0f %.0f %.0f'):format(ahead:world_position()) end "
        "eye:set_position(1, 1, 1) ahead:set_position(0, 0, 5) "
        "eye:set_yaw(math.atan(3, -4)) "
        "local faced, yaw = seen(), math.floor(eye:yaw() * 100) "
        "ahead:set_position(0, 0, -7) eye:look_at(5, -5, 13) "
        "local looked = seen() ahead:set_position(9, 0, 0) "
        "return faced, yaw, looked, ('%.3f'):format(select(2, ahead:world_position()))",
        "\"4 1 -3\",249,\"3 -2 7\",\"1.000\"");
    test_game_close(&game);
}
END_TEST

START_TEST(components_are_got_set_added_and_removed) {
    TestGame game = test_script_game(NULL, "return {}");
    TdGameInstance *run = game.instance;
    assert_eval(run,
                "state.e = scene.spawn { transform = { position = { 1, 2, 3 } }, motion = {} } "
                "state.e:set_position(4, 5) return state.e:get('transform', 'position')",
                "[4.0,5.0,3.0]");
    assert_eval(run, "state.e:set('motion', 'velocity', { 60, 0, 0 }) return state.e:get('motion')",
                "{\"velocity\":[60.0,0.0,0.0]}");
    test_step(run, 2);
    assert_eval(run, "return game.tick(), scene.count(), math.floor(state.e:position() + 0.5)",
                "2,2,6");
    assert_eval(run,
                "state.e:remove('motion') state.e:add('sprite', { size = { 2, 2 } }) "
                "return state.e:has('motion'), scene.with('sprite')[1] == state.e, state.e:id()",
                "false,true,null");
    assert_eval(
        run,
        "local main = scene.find('main') main:set_angle(math.pi / 2) state.e:set_parent(main) "
        "return math.floor(state.e:world_position() + 0.5), #main:children(), "
        "state.e:parent():id(), math.floor(main:angle() * 100)",
        "-5,1,\"main\",157");

    const char *cases[][2] = {
        {"state.e:get('sprit')", "chunk:1: "},
        {"state.e:get('sprit')", "no component \"sprit\" (did you mean \"sprite\"?)"},
        {"state.e:get('motion')", "entity 2: it has no motion component"},
        {"state.e:set('sprite', 'colour', {})", "did you mean \"color\"?"},
        {"state.e:set('sprite', 'color', { 2, 0, 0 })",
         "sprite.color: expected a number from 0 to 1"},
        {"state.e:set_position(0 / 0, 0)", "a finite number"},
        {"state.e:add('sprite')", "it already has a sprite component"},
        {"state.e:remove('transform')", "cannot be removed"},
        {"scene.find('main'):set_parent(state.e)", "its own ancestor"},
        {"scene.spawn(3)", "a prefab's path or a table of components"},
        {"scene.spawn { script = { file = 'none.lua' } }", "none.lua"},
    };
    for (size_t i = 0; i < TD_COUNT(cases); i++)
        assert_eval_fails(run, cases[i][0], cases[i][1]);
    assert_eval(run, "scene.find('main'):destroy() return state.e:alive(), scene.count()",
                "false,0");
    test_game_close(&game);
}
END_TEST

static void write_rooms(void) {
    test_write("chest.lua",
               "local Chest = {}\n"
               "function Chest:start() state.starts = (state.starts or 0) + 1\n"
               "  self.ticks, self.heard = 0, 0 self:after(0.1, 'ring') end\n"
               "function Chest:update() self.ticks = self.ticks + 1 end\n"
               "function Chest:ring() self.rang = self.ticks end\n"
               "function Chest:on_scene_changed() self.heard = self.heard + 1 end\n"
               "function Chest:on_destroy() state.gone = self.entity:has('sprite') end\n"
               "return Chest");
    const char *room = SOURCE({"entities": [
        {"id": "chest", "components": {"script": {"file": "chest.lua"}, "sprite": {"image": "only-here.png"},
                                       "motion": {"velocity": [60, 0, 0]}}},
        {"id": "lid", "parent": "chest", "components": {"sprite": {}}},
        {"id": "hero", "components": {"persistent": {}}}]});
    test_write("main.scene.json", room);
    test_write("cave.scene.json", room);
}

START_TEST(a_kept_scene_comes_back_as_it_was_left) {
    write_rooms();
    TestGame game = test_game_start(".");
    test_step(game.instance, 2);
    assert_eval(game.instance,
                "state.chest = scene.find('chest') state.chest:set('sprite', 'layer', 7) "
                "scene.find('lid'):destroy() scene.change('cave.scene.json', true)",
                "");
    test_step(game.instance, 20);
    assert_eval(game.instance,
                "return state.chest:dormant(), scene.find('chest') == state.chest, "
                "scene.count(), #scene.with('sprite'), #scene.with('script'), state.starts",
                "true,false,3,2,1,2");
    assert_eval_fails(game.instance, "state.chest:get('sprite')", "in a scene that was left");
    assert_eval_fails(game.instance, "state.chest:add('sprite')", "in a scene that was left");

    TdError error;
    TdGameInstance *both[] = {game.instance, td_instance_fork(game.instance, NULL, &error)};
    for (int i = 0; i < 2; i++) {
        assert_eval(both[i], "scene.change('main.scene.json', true)", "");
        test_step(both[i], 1);
        assert_eval(both[i],
                    "local chest = scene.find('chest') return chest == state.chest, "
                    "chest:get('sprite', 'layer'), math.floor(chest:position() + 0.5), "
                    "chest:script().ticks, chest:script().heard, scene.find('lid'), state.starts",
                    "true,7,3,3,1,null,2");
        test_step(both[i], 10);
        assert_eval(both[i], "return state.chest:script().rang, state.gone", "5,null");
    }
    ck_assert_uint_eq(test_hash(both[0]), test_hash(both[1]));
    td_instance_destroy(both[1]);

    assert_eval(game.instance,
                "scene.forget() scene.change('cave.scene.json') "
                "return state.gone, scene.find('chest') == state.chest",
                "true,true");
    test_step(game.instance, 1);
    assert_eval(game.instance, "return state.starts, scene.count(), state.chest:alive()",
                "3,3,false");
    ck_assert_uint_eq(td_instance_world(game.instance)->entity_count, 3);
    test_game_close(&game);
}
END_TEST

START_TEST(kept_scenes_go_through_saves) {
    write_rooms();
    test_write("project.json", SOURCE({"name": "Rooms", "start_scene": "main.scene.json"}));
    test_write("cave.scene.json",
               SOURCE({"entities": [{"components": {"script": {"file": "back.lua"}}}]}));
    test_write("back.lua", "return { update = function() if game.tick() == 20 then\n"
                           "scene.change('main.scene.json', true) end end }");
    TestRun run = test_run("tandem-player . --headless --ticks 2 --save a.save");
    ck_assert_int_eq(run.status, 0);
    test_write("chest.lua",
               "return { on_load = function(self) if not self.entity:dormant() then\n"
               "self.entity:set('sprite', 'image', 'made-up.png')\n"
               "scene.change('cave.scene.json', true) end end, ring = function() end }");
    run = test_run("tandem-player . --headless --load a.save --ticks 8 --verify --save b.save && "
                   "tandem-player . --headless --load b.save --ticks 15 --verify "
                   "--eval \"return scene.find('chest'):get('sprite', 'image')\"");
    ck_assert_msg(run.status == 0, "%s", run.err);
    ck_assert_str_eq(run.out, "\"made-up.png\"\n");
}
END_TEST

START_TEST(a_kept_scene_is_known_by_any_of_its_names) {
    write_rooms();
    TestGame game = test_game_start(".");
    assert_eval(game.instance,
                "state.chest = scene.find('chest') scene.change('./cave.scene.json', true)", "");
    test_step(game.instance, 1);
    assert_eval(game.instance,
                "state.other = scene.find('chest') scene.change('./main.scene.json', true)", "");
    test_step(game.instance, 1);
    assert_eval_fails(game.instance, "scene.forget('cav.scene.json')",
                      "no file \"cav.scene.json\"");
    assert_eval(game.instance,
                "scene.forget('cave.scene.json') return scene.find('chest') == state.chest, "
                "state.other:alive()",
                "true,false");
    test_game_close(&game);
}
END_TEST

START_TEST(a_missing_file_is_refused_and_changes_nothing) {
    TestGame game = test_script_game(NULL, "return {properties = {kept = 1}}");
    test_eval(game.instance,
              "state.e = scene.find('main') state.e:add('sprite') state.e:add('text')");
    assert_eval_fails(game.instance, "state.e:set('script', 'file', 'none.lua')",
                      "no file \"none.lua\"");
    assert_eval_fails(game.instance, "state.e:set('text', 'font', 'none.ttf')",
                      "no file \"none.ttf\"");
    assert_eval(game.instance,
                "state.e:set('sprite', 'image', 'none.png') return state.e:get('script', 'file'), "
                "state.e:script().kept",
                "\"main.lua\",1");
    test_game_close(&game);
}
END_TEST

TEST_MAIN(an_entity_yaws_and_looks_at_a_point, components_are_got_set_added_and_removed,
          a_kept_scene_comes_back_as_it_was_left, kept_scenes_go_through_saves,
          a_kept_scene_is_known_by_any_of_its_names, a_missing_file_is_refused_and_changes_nothing)
