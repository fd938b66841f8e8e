// Events, queries, characters and bad input, as scripts and scene files meet them.
#include "tests/support/physics.h"

#define LISTENS "\"script\": {\"file\": \"listen.lua\"}"

static void write_listener(void) {
    test_write("listen.lua",
               "local function note(self, what, other)\n"
               "  state.log = state.log or {}\n"
               "  table.insert(state.log, self.entity:id() .. ' ' .. what .. ' ' .. (other:alive() "
               "and other:id() or 'dead'))\n"
               "end\n"
               "return {on_enter = function(self, other) note(self, 'enter', other) end,\n"
               "  on_exit = function(self, other) note(self, 'exit', other) end,\n"
               "  on_contact = function(self, other, contact) note(self, 'contact', other) "
               "self.contact = contact end}");
}

#define assert_log(instance, text)                                                                 \
    assert_eval(instance,                                                                          \
                "local log = table.concat(state.log or {}, '; ') state.log = {} return log",       \
                "\"" text "\"")

START_TEST(both_sides_hear_a_contact_once) {
    write_listener();
    TestGame game = test_world(
        "",
        TEST_JOIN(
            test_entity("floor", 0, -0.5, 0,
                        "\"collider\": {\"size\": [9, 1, 9], \"tag\": \"stone\"}, " LISTENS),
            test_entity("a", 1, 2.5, 2,
                        "\"body\": {\"mass\": 3}, \"collider\": {\"tag\": \"wood\"}, " LISTENS)));
    test_step(game.instance, 200);
    assert_log(game.instance, "floor contact a; a contact floor");
    assert_eval(game.instance,
                "local c = scene.find('a'):script().contact return c.tag, c.other_tag, "
                "c.normal[2], scene.find('floor'):script().contact.normal[2]",
                "\"wood\",\"stone\",1.0,-1.0");
    assert_near(test_number(game.instance, "e'a':script().contact.speed"), sqrt(4 * 9.81), 0.02);
    assert_near(test_number(game.instance, "e'a':script().contact.impulse"), 3 * sqrt(4 * 9.81), 1);
    assert_near(test_number(game.instance, "e'a':script().contact.point[2]"), 0, 0.01);
    assert_near(test_number(game.instance, "e'a':script().contact.point[3]"), 2, 0.01);
    assert_near(test_number(game.instance, "e'a':contacts()[1].impulse"), 3 * 9.81 / 60, 0.01);
    assert_eval(
        game.instance,
        "local c = scene.find('floor'):contacts() return #c, c[1].other:id(), c[1].other_tag",
        "1,\"a\",\"wood\"");
    test_game_close(&game);
}
END_TEST

START_TEST(a_teleport_gives_one_exit_and_one_enter) {
    write_listener();
    test_write("pad.lua", "return {properties = {to = 0}, on_enter = function(self, other)\n"
                          "  if state.arriving == other then state.arriving = nil return end\n"
                          "  state.arriving = other other:teleport(self.to, 0, 0) end}");
    const char *movers[] = {"\"body\": {\"velocity\": [1, 0, 0]}",
                            "\"body\": {\"type\": \"kinematic\", \"velocity\": [1, 0, 0]}",
                            "\"motion\": {\"velocity\": [1, 0, 0]}"};
    for (size_t i = 0; i < TD_COUNT(movers); i++) {
        TestGame game = test_world(
            "\"gravity\": [0, 0, 0]",
            TEST_JOIN(test_entity(
                "near", 0, 0, 0,
                SOURCE("collider": {"trigger": true}, "script": {"file": "pad.lua", "properties": {"to": 20}})),
                       test_entity(
                           "between", 10, 0, 0, SOURCE("collider": {"trigger": true})),
                           test_entity(
                               "far", 20, 0, 0,
                               SOURCE("collider": {"trigger": true}, "script": {"file": "pad.lua"})),
                               test_entity(
                                   "a",
                                   -1.2, 0, 0,
                                   test_format(
                                       "%s, \"collider\": [{}, {\"shape\": \"sphere\"}], " LISTENS,
                                       movers[i]))));
        test_step(game.instance, 40);
        assert_log(game.instance, "a enter near; a exit near; a enter far");
        assert_eval(game.instance,
                    "local all = scene.find('far'):overlaps() return #all, all[1]:id()", "1,\"a\"");
        test_game_close(&game);
    }
}
END_TEST

START_TEST(triggers_heed_masks_sleep_and_death_but_not_scenery) {
    write_listener();
    TestGame game = test_world(
        "",
        TEST_JOIN(
            TEST_FLOOR,
            test_entity(
                "zone", 0, 0, 0,
                "\"collider\": {\"trigger\": true, \"size\": [9, 9, 9], \"mask\": 1}, " LISTENS),
            test_entity("a", 0, 0.5, 0, "\"body\": {}, \"collider\": {}"),
            test_entity("masked", 2, 0.5, 0, "\"body\": {}, \"collider\": {\"layer\": 2}")));
    test_step(game.instance, 90);
    ck_assert(test_body(game.instance, "a")->asleep);
    assert_log(game.instance, "zone enter a");
    test_eval(game.instance,
              "scene.find('a'):destroy() scene.spawn{body = {}, collider = {layer = 2}}");
    test_step(game.instance, 2);
    assert_log(game.instance, "zone exit dead");
    test_game_close(&game);
}
END_TEST

START_TEST(queries_find_each_shape) {
    TestGame game = test_world(
        "", TEST_JOIN(
                TEST_FLOOR,
                test_entity("sphere", 0, 2, 0,
                            SOURCE("collider": {"shape": "sphere", "tag": "round", "layer": 2})),
                            test_entity(
                                "capsule", 3, 2, 0, SOURCE("collider": {"shape": "capsule"})),
                                test_entity("cylinder", 6, 2, 0,
                                            SOURCE("collider": {"shape": "cylinder", "height": 3})),
                                            test_entity("mesh", 9, 2, 0,
                                                        SOURCE("collider": {"shape": "mesh", "points": [[-1, -1, -1], [1, 1, -1], [0, 0, 2]], "triangles": [0, 1, 2]})),
                                                            test_entity("zone", 12, 2, 0,
                                                                        SOURCE("collider": {"trigger": true}))));
    const double tops[] = {2.5, 3, 3.5, 2, 0};
    for (int i = 0; i < 5; i++) {
        assert_near(test_number(game.instance,
                                test_format("physics.raycast({%d, 10, 0}, {%d, -10, 0}).point[2]",
                                            3 * i, 3 * i)),
                    tops[i], 1e-3);
        assert_near(
            test_number(
                game.instance,
                test_format(
                    "physics.shape_cast({%d, 10, 0}, {%d, -10, 0}, {radius = 0.25}).distance",
                    3 * i, 3 * i)),
            10 - tops[i] - (i == 3 ? 0.25 * sqrt(2) : 0.25), 1e-3);
    }
    assert_near(test_number(game.instance, "physics.raycast({0.3, 10, 0}, {0.3, 0, 0}).normal[1]"),
                0.6, 1e-3);
    assert_near(
        test_number(game.instance,
                    "physics.raycast({9, -0.0, 0.1}, {9, 9, 0.1}, {ignore = e'floor'}).normal[2]"),
        -sqrt(0.5), 1e-4);
    const char *on_edge = "{size = {1, 1, 1}, rotation = {0, 0, 0.38268343, 0.92387953}}";
    const char *lowered =
        test_format("physics.shape_cast({20, 5, 0}, {20, 0, 0}, %s).distance", on_edge);
    assert_near(test_number(game.instance, lowered), 5 - sqrt(0.5), 1e-3);
    assert_eval(game.instance,
                "local function down(x, options) local hit = physics.raycast({x, 9, 0}, {x, -1, "
                "0}, options) return hit and hit.entity:id() or 'none' end "
                "return down(0, {mask = 1}), down(0, {ignore = scene.find('sphere')}), down(3, "
                "{tag = 'round'}), down(12, {triggers = true})",
                "\"floor\",\"floor\",\"none\",\"zone\"");
    assert_eval(game.instance,
                "return physics.raycast({0, 2, 0}, {0, -2, 0}).entity:id(), physics.raycast({0, 9, "
                "0}, {0, 3, 0})",
                "\"floor\",null");
    assert_eval(game.instance,
                "local ids = {} for i, e in ipairs(physics.overlap({4.5, 2, 0}, {size = {8.1, 1, "
                "1}})) do ids[i] = e:id() end return ids, #physics.overlap({0.4, 2.4, 0})",
                "[\"sphere\",\"capsule\",\"cylinder\",\"mesh\"],0");
    test_game_close(&game);
}
END_TEST

START_TEST(queries_follow_changes_and_change_nothing) {
    TestGame game = test_world("", test_entity("a", 0, 0, 0, "\"body\": {}, \"collider\": {}"));
    test_step(game.instance, 3);
    uint64_t before = test_hash(game.instance);
    assert_eval(game.instance, "return #physics.overlap({0, 0, 0})", "1");
    ck_assert(test_hash(game.instance) == before);
    assert_eval(
        game.instance,
        "local b = scene.spawn{collider = {}} local both = #physics.overlap({0, 0, 0}) b:destroy() "
        "local a = scene.find('a') a:set('collider', 'size', {9, 1, 1}) local wide = "
        "#physics.overlap({4, 0, 0}) "
        "a:set_position(0, 50, 0) return both, wide, #physics.overlap({0, 0, "
        "0}), #physics.overlap({0, 50, 0})",
        "2,1,0,1");
    test_game_close(&game);
}
END_TEST

START_TEST(queries_see_every_kind_of_move_at_once) {
    TestGame game = test_world("", TEST_FLOOR);
    assert_eval(
        game.instance,
        "local base, other = scene.spawn{}, scene.spawn{transform = {position = {0, 90, 0}}}\n"
        "local a = scene.spawn{body = {}, collider = {}}\n"
        "local function at(x, y) return physics.overlap({x, y, 0})[1] == a end\n"
        "local seen = {at(0, 0.4)}\n"
        "a:set_position(0, 10) seen[2] = at(0, 10)\n"
        "a:set('transform', 'position', {0, 20, 0}) seen[3] = at(0, 20)\n"
        "a:set_parent(other) seen[4] = at(0, 110)\n"
        "a:set_parent(base) seen[5] = at(0, 20)\n"
        "base:set_angle(-math.pi / 2) seen[6] = at(20, 0.4)\n"
        "base:teleport(0, 5) for i = 1, 1000 do other:set_position(i, 0) end seen[7] = at(20, 5)\n"
        "return seen",
        "[true,true,true,true,true,true,true]");
    test_game_close(&game);
}
END_TEST

// A character that walks along X at 3 m/s for two seconds, from the floor at the origin.
static TestGame walk_into(const char *settings, const char *shape, const char *obstacles) {
    test_write(
        "walk.lua",
        "return {properties = {fall = 0.0}, update = function(self, dt)\n"
        "  local _, y = self.entity:move_and_slide(3, self.fall - 9.81 * dt, 0) self.fall = y\n"
        "  state.airborne = (state.airborne or 0) + (self.entity:get('character', 'on_ground') and "
        "0 or 1) end}");
    TestGame game = test_world(
        settings,
        TEST_JOIN(
            TEST_FLOOR, obstacles,
            test_entity(
                "a", 0, 1, 0,
                test_format("\"character\": {}, \"collider\": {\"shape\": \"%s\", \"radius\": 0.4, "
                            "\"size\": [0.8, 2, 0.8]}, \"script\": {\"file\": \"walk.lua\"}",
                            shape))));
    test_step(game.instance, 120);
    return game;
}

static const char *ramp(double degrees) {
    double top = 10 * tan(degrees * TD_PI / 180);
    return test_entity(
        "ramp", 2, 0, 0,
        test_format("\"collider\": {\"shape\": \"hull\", \"points\": [[0, 0, -5], [0, 0, 5], [10, "
                    "0, -5], [10, 0, 5], [10, %g, -5], [10, %g, 5]]}",
                    top, top));
}

static const char *step(double x, double length, double height) {
    return test_entity(test_format("step%g", x), x + length / 2, height / 2, 0,
                       test_format("\"collider\": {\"size\": [%g, %g, 9]}", length, height));
}

static void assert_walked(TestGame game, double x, double y, double tolerance) {
    assert_near(test_transform(game.instance, "a")->position.x, x, tolerance);
    assert_near(test_transform(game.instance, "a")->position.y, y, tolerance);
    assert_near(test_number(game.instance, "state.airborne"), 0, 0.5);
    test_game_close(&game);
}

START_TEST(characters_take_slopes_and_steps_in_2d_and_3d) {
    for (int i = 0; i < 4; i++) {
        const char *settings = i < 2 ? "" : "\"dimensions\": 2", *shape = i % 2 ? "box" : "capsule";
        double slope = tan(TD_PI / 6), lift = i % 2 ? 0.4 * slope : 0.4 / cos(TD_PI / 6) - 0.4;
        assert_walked(walk_into(settings, shape, ramp(30)), 6, 1 + 4 * slope + lift, 0.02);
        assert_walked(walk_into(settings, shape, ramp(60)), i % 2 ? 1.6 : 2 - 0.4 * slope, 1, 0.02);
        assert_walked(walk_into(settings, shape,
                                TEST_JOIN(step(1, 9, 0.25), step(1.5, 9, 0.5), step(2, 9, 0.75))),
                      6, 1.75, 0.02);
        assert_walked(walk_into(settings, shape, step(2, 1, 0.25)), 6, 1, 0.02);
        assert_walked(walk_into(settings, shape, step(2, 9, 0.42)), 1.6, 1, 0.02);
    }
}
END_TEST

START_TEST(characters_slide_along_walls_shove_crates_and_ride_platforms) {
    TestGame game = walk_into(
        "", "capsule",
        test_entity("wall", 2, 2, 0,
                    SOURCE("collider": {"size": [0.2, 4, 40], "rotation": [0, 0.38268343, 0, 0.92387953]})));
    double free_run = 2 - 0.504 * sqrt(2);
    assert_near(test_transform(game.instance, "a")->position.z, (6 - free_run) / 2, 0.02);
    assert_eval(game.instance,
                "return scene.find('a'):get('character', 'on_wall'), "
                "scene.find('a'):get('character', 'ground'):id()",
                "true,\"floor\"");
    assert_walked(game, (6 + free_run) / 2, 1, 0.02);
    write_listener();
    game = walk_into(
        "", "capsule",
        test_entity("crate", 2, 0.5, 0, "\"body\": {\"mass\": 5}, \"collider\": {}, " LISTENS));
    ck_assert_double_gt(test_transform(game.instance, "crate")->position.x, 6);
    assert_contains(test_eval(game.instance, "return state.log"), "crate contact a");
    test_game_close(&game);
    assert_walked(
        walk_into("", "capsule",
                  test_entity("lift", 0, -0.45, 0,
                              SOURCE("body": {"type": "kinematic", "velocity": [-1, 2, 0]}, "collider": {"size": [30, 1, 9]}))),
                              4, 5.05, 0.02);
}
END_TEST

START_TEST(a_character_seen_from_above_slides_into_a_corner) {
    TestGame game = test_world(SOURCE("dimensions": 2, "length_scale": 16),
        TEST_JOIN(test_entity(
            "room", 0, 0, 0,
            SOURCE("collider": [{"size": [16, 16, 1], "offset": [0, 24, 0]}, {"size": [16, 16, 1], "offset": [16, 24, 0]},
            {"size": [16, 16, 1], "offset": [32, 24, 0]}, {"size": [16, 16, 1], "offset": [48, 24, 0]}, {"size": [16, 64, 1], "offset": [64, 0, 0]}])),
                                             test_entity("a", 0, 0, 5,
                                                         SOURCE("character": {"up": [0, 0, 0]}, "collider": {"size": [10, 10, 1]}))));
    assert_eval(game.instance,
                "local x, y for i = 1, 60 do x, y = scene.find('a'):move_and_slide(60, 60) end "
                "return math.abs(x) + math.abs(y) < 0.01",
                "true");
    assert_near(td_vec3_length(
                    td_vec3_sub(test_transform(game.instance, "a")->position, (TdVec3){51, 11, 5})),
                0, 0.15);
    test_game_close(&game);
}
END_TEST

START_TEST(characters_slide_past_the_seams_between_tiles) {
    for (int i = 0; i < 4; i++) {
        TestGame game = test_world(i < 2 ? "" : "\"dimensions\": 2", TEST_FLOOR);
        assert_eval(
            game.instance,
            test_format(
                "local function at(x, y, c) c.transform = {position = {x, y, 0}} return "
                "scene.spawn(c) end\n"
                "for k = 0, 12 do at(1, 10 + k, {collider = {}}) at(10 + k, 30, {collider = {}}) "
                "end\n"
                "local function worst(x, y, up, dx, dy)\n"
                "  local e, off = at(x, y, {character = {up = up}, collider = {shape = '%s'}}), 0\n"
                "  for _ = 1, 60 do\n"
                "    local u, v = e:move_and_slide(dx, dy)\n"
                "    off = math.max(off, math.abs(dx == 7 and u - dx or v - dy))\n"
                "  end\n"
                "  e:destroy() return off < 0.001\n"
                "end\n"
                "return worst(-0.1, 21, nil, 3, -7), worst(-0.1, 11, nil, 3, 7),\n"
                "  worst(11, 28.4, nil, 7, 3), worst(11, 28.4, {0, 0, 0}, 7, 3)",
                i % 2 ? "box" : "capsule"),
            "true,true,true,true");
        test_game_close(&game);
    }
}
END_TEST

START_TEST(a_character_ignores_what_it_carries) {
    TestGame game =
        test_world("", TEST_JOIN(TEST_FLOOR,
                                 test_entity("a", 0, 2, 0, "\"character\": {}, \"collider\": {}")));
    assert_eval(game.instance,
                "local a = scene.find('a')\n"
                "for i = 1, 2 do scene.spawn{collider = {offset = {0.8, 0, 0}, trigger = i == "
                "2}}:set_parent(a) end\n"
                "for _ = 1, 60 do a:move_and_slide(3, 0) end return #a:children()",
                "2");
    test_step(game.instance, 2);
    assert_near(test_transform(game.instance, "a")->position.x, 3, 1e-3);
    assert_eval(game.instance, "return #scene.find('a'):overlaps()", "0");
    test_game_close(&game);
}
END_TEST

START_TEST(what_falls_for_ever_stops_at_the_edge_of_the_world) {
    test_write(
        "fall.lua",
        "return {properties = {rise = 0.0}, update = function(self, dt)\n"
        "  self.rise = select(2, self.entity:move_and_slide(0, self.rise - 4000 * dt)) end}");
    TestGame game = test_world(
        "\"gravity\": [0, -1e5, 0]",
        TEST_JOIN(
            test_entity("crate", 0, -9e7, 0, "\"body\": {}, \"collider\": {}"),
            test_entity(
                "hero", 9, -9e7, 0,
                "\"character\": {}, \"collider\": {}, \"script\": {\"file\": \"fall.lua\"}")));
    test_step(game.instance, 6000);
    assert_near(test_transform(game.instance, "crate")->position.y, -1e8, 1e3);
    assert_near(test_transform(game.instance, "hero")->position.y, -1e8, 1e3);
    test_game_close(&game);
}
END_TEST

START_TEST(bad_scenes_are_refused_with_the_entity_and_the_line) {
    test_write("flat.shape.json", SOURCE({"points": [[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0]]}));
    const char *cases[][2] = {
        {SOURCE("body": {"mass": 0}), "mass"},
         {SOURCE("body": {"mass": -1}), "mass"},
          {SOURCE("body": {"velocity": [1e39, 0, 0]}), "velocity"},
           {SOURCE("collider": {"size": [1, 0, 1]}), "size"},
            {SOURCE("collider": {"shape": "sphere", "radius": -2}), "radius"},
             {SOURCE("collider": {"restitution": 1.5}), "restitution"},
              {SOURCE("collider": {"shape": "hull"}), "needs \"points\""},
               {SOURCE("collider": {"shape": "hull", "points": [[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0]]}), "not in one plane"},
                   {SOURCE("collider": {"shape": "hull", "file": "flat.shape.json"}),
                           "makes no hull"},
                    {SOURCE("collider": {"shape": "mesh", "file": "flat.shape.json"}),
                            "no triangles"},
                     {SOURCE("collider": {"shape": "mesh", "points": [[0, 0, 0], [1, 0, 0], [0, 1, 0]], "triangles": [0, 1, 3]}),
                                     "names point 3"},
                         {SOURCE("body": {}, "collider": {"shape": "chain", "file": "flat.shape.json"}),
                                      "a dynamic body cannot"},
                          {SOURCE("joint": {"axis": [0, 0, 0]}), "axis"},
                           {SOURCE("joint": {"other": "crate"}), "another entity"},
                          };
    for (size_t i = 0; i < TD_COUNT(cases); i++) {
        TestGame game;
        TdError error;
        test_write_world("", test_entity("crate", 0, 0, 0, cases[i][0]));
        assert_fails(test_game_try(".", &game, &error), cases[i][1]);
        assert_contains(td_error_text(&error, (char[TD_ERROR_TEXT_SIZE]){0}),
                        "main.scene.json:2: entity \"crate\"");
        test_game_close(&game);
    }
}
END_TEST

START_TEST(a_shape_file_is_read_like_other_data_files) {
    test_write("line.shape.json", "{\"$schema\": \"s.json\", \"points\": [[0, 0, 0], [1, 0, 0]]}");
    const char *line = "\"collider\": {\"shape\": \"chain\", \"file\": \"line.shape.json\"}";
    TestGame game = test_world("", test_entity("line", 0, 0, 0, line));
    test_game_close(&game);
    test_write("line.shape.json", "{\"format\": 2}");
    TdError error;
    assert_fails(test_game_try(".", &game, &error), "update Tandem");
    test_game_close(&game);
}
END_TEST

START_TEST(bad_calls_are_refused_with_the_entity_and_change_nothing) {
    TestGame game = test_world(
        "",
        TEST_JOIN(TEST_FLOOR, test_entity("crate", 0, 0.5, 0, "\"body\": {}, \"collider\": {}")));
    test_step(game.instance, 1);
    uint64_t before = test_hash(game.instance);
    const char *calls[] = {"set('body', 'mass', 0)",
                           "set('body', 'velocity', {0/0, 0, 0})",
                           "set('collider', 'size', {1, 1, math.huge})",
                           "set_velocity(1e30, 0)",
                           "set_velocity(0/0, 0)",
                           "apply_force(math.huge, 0)",
                           "apply_impulse(1e30, 0)",
                           "apply_impulse(1, 0, 0, {0, 1e30, 0})",
                           "move_and_slide(1, 0)"};
    for (size_t i = 0; i < TD_COUNT(calls); i++)
        assert_eval_fails(game.instance, test_format("scene.find('crate'):%s", calls[i]),
                          "entity \"crate\"");
    assert_eval_fails(game.instance, "scene.find('floor'):apply_force(1, 0)",
                      "entity \"floor\": only a dynamic body");
    assert_eval_fails(game.instance, "physics.raycast({0, 0, 0}, {1e30, 0, 0})", "shorter than");
    assert_eval_fails(game.instance, "physics.overlap({0, 0, 0}, {raduis = 1})",
                      "did you mean \"radius\"");
    assert_eval_fails(game.instance, "physics.overlap({0, 0, 0}, {radius = -1})", "radius");
    ck_assert(test_hash(game.instance) == before);
    test_game_close(&game);
}
END_TEST

START_TEST(what_a_hook_refuses_is_undone) {
    write_listener();
    test_write("broken.lua", "error('not today')");
    TestGame game = test_world(
        "",
        TEST_JOIN(TEST_FLOOR,
                  test_entity("rock", 0, 0, 0,
                              LISTENS
                              ", \"body\": {}, \"joint\": {}, \"collider\": {\"shape\": \"hull\", "
                              "\"points\": [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]}")));
    test_step(game.instance, 60);
    uint64_t before = test_hash(game.instance);
    const char *cases[][2] = {
        {"set('collider', 'points', {{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {3, 0, 0}})", "one plane"},
        {"set('collider', 'shape', 'chain')", "a dynamic body cannot"},
        {"set('script', 'file', 'broken.lua')", "not today"},
        {"set('joint', 'other', scene.find('rock'))", "another entity"},
    };
    for (size_t i = 0; i < TD_COUNT(cases); i++) {
        assert_eval_fails(game.instance, test_format("scene.find('rock'):%s", cases[i][0]),
                          cases[i][1]);
        ck_assert_msg(test_hash(game.instance) == before, "%s", cases[i][0]);
    }
    assert_eval_fails(game.instance,
                      "scene.find('rock'):add('collider', {{}, {shape = 'hull', points = {{0, 0, "
                      "0}, {1, 0, 0}}}})",
                      "one plane");
    assert_eval_fails(game.instance,
                      "scene.find('rock'):add('joint', {other = scene.find('rock')})",
                      "another entity");
    assert_eval_fails(game.instance, "scene.find('rock'):get('collider', 'shape', 2)", "number 2");
    assert_eval_fails(game.instance, "scene.find('rock'):get('joint', 'type', 2)", "number 2");
    test_step(game.instance, 2);
    test_game_close(&game);
}
END_TEST

START_TEST(cruel_scenes_stay_finite) {
    test_write(
        "cruel.lua",
        "return {start = function() local last for i = 1, 60 do\n"
        "  local size = ({1e-4, 1, 300})[i % 3 + 1]\n"
        "  local e = scene.spawn{transform = {scale = {i % 7 == 0 and 0 or 1, i % 5 == 0 and -1 or "
        "1, 1}},\n"
        "    body = {mass = ({1e-6, 1, 1e12, 5})[i % 4 + 1], velocity = {i % 11 == 0 and 1e6 or 0, "
        "0, 0}, angular_velocity = {0, i % 13 == 0 and 2000 or 0, 0}},\n"
        "    collider = {shape = ({'box', 'sphere', 'capsule', 'cylinder', 'box'})[i % 5 + 1], "
        "size = {size, 1, size}, radius = size, friction = i % 2 * 1e6, restitution = 1}}\n"
        "  if i % 3 == 0 then e:add('joint', {type = ({'ball', 'hinge', 'fixed', 'distance'})[i % "
        "4 + 1], other = last, anchor = {1e4, 0, 0}}) end\n"
        "  last = e end end}");
    TestGame game =
        test_world("", TEST_JOIN(TEST_FLOOR, test_entity("main", 0, 0, 0,
                                                         SOURCE("script": {"file": "cruel.lua"}))));
    test_step(game.instance, 120);
    assert_eval(game.instance,
                "for _, e in ipairs(scene.with('body')) do local x, y, z = e:position() local a, "
                "b, c = e:velocity() "
                "if not (math.abs(x + y + z + a + b + c + e:get('transform', 'rotation')[4]) < "
                "1e9) then return false end end return true",
                "true");
    test_game_close(&game);
}
END_TEST

TEST_MAIN(both_sides_hear_a_contact_once, a_teleport_gives_one_exit_and_one_enter,
          triggers_heed_masks_sleep_and_death_but_not_scenery, queries_find_each_shape,
          queries_follow_changes_and_change_nothing, characters_take_slopes_and_steps_in_2d_and_3d,
          characters_slide_along_walls_shove_crates_and_ride_platforms,
          a_character_seen_from_above_slides_into_a_corner,
          bad_scenes_are_refused_with_the_entity_and_the_line,
          a_shape_file_is_read_like_other_data_files,
          bad_calls_are_refused_with_the_entity_and_change_nothing, cruel_scenes_stay_finite,
          what_a_hook_refuses_is_undone, queries_see_every_kind_of_move_at_once,
          characters_slide_past_the_seams_between_tiles,
          what_falls_for_ever_stops_at_the_edge_of_the_world, a_character_ignores_what_it_carries)
