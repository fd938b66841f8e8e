// Tile maps in a running game: objects, colliders, and each instance's own changes.
#include "tests/integration/tilemap/maps.h"

#define MAP "local map = scene.find('map') "
#define SOLID "local function solid(x, y) return #physics.overlap({x, y, 0}) > 0 end "
#define PROPERTY(name, type, value) "<property name='" name "' type='" type "' value='" value "'/>"
#define OBJECTS(objects) "<objectgroup name='things'>" objects "</objectgroup>"
#define OBJECT(attributes, properties)                                                             \
    "<object " attributes "><properties>" properties "</properties></object>"

static void write_chest(void) {
    test_write("chest.lua",
               "return {properties = {gold = 1, spot = {0, 0}, key = property.entity()},"
               "start = function(self) self.found = scene.find('key') ~= nil end}");
    test_write("prefabs/chest.scene.json",
               SOURCE({
                   "entities" : [
                       {"components" : {"script" : {"file" : "chest.lua"}, "sprite" : {"layer" : 4}}},
                       {"id" : "lid"}
                   ]
               }));
}

START_TEST(objects_become_entities) {
    write_chest();
    TestGame game = start_map(
        OBJECTS(OBJECT("id='1' name='box' type='chest' x='10' y='20' width='8' height='4'",
                       PROPERTY("gold", "int", "50") PROPERTY("key", "object", "2")
                           PROPERTY("spot", "string", "[3, 4]")
                               PROPERTY("sprite.color", "color", "#ffff0000"))
                    OBJECT("id='2' name='key' gid='2147483649' x='32' y='32'", "")
                        OBJECT("id='3' name='key' x='5' y='40'", PROPERTY("note", "string", "hi"))
                            OBJECT("id='4' x='0' y='41' width='6' height='2'",
                                   PROPERTY("collider.trigger", "bool", "true"))),
        SOURCE({
            "id" : "watcher",
            "components" : {"script" : {"file" : "chest.lua", "properties" : {"key" : "box/lid"}}}
        }));
    TdGameInstance *instance = game.instance;
    assert_eval(instance, "return scene.find('box'):position()", "14.0,-22.0,0.0");
    assert_eval(instance,
                "local s = scene.find('box'):script() "
                "return s.gold, s.spot, s.key == scene.find('key'), s.found",
                "50,[3,4],true,true");
    assert_eval(
        instance,
        "local e = scene.find('box') return e:get('sprite', 'color'), e:get('sprite', 'layer')",
        "[1.0,0.0,0.0,1.0],4");
    assert_eval(instance, "return scene.find('watcher'):script().key == scene.find('box/lid')",
                "true");
    assert_eval(instance,
                "local e = scene.find('key') return e:get('sprite', 'flip_x'), e:position()",
                "true,40.0,-24.0,0.0");
    assert_eval(instance, "return tilemap.object(scene.find('key#3')).properties.note", "\"hi\"");
    assert_eval(instance, "return scene.find('map#4'):get('collider', 'size')", "[6.0,2.0,16.0]");
    // A second copy of the map keeps its ids to itself.
    assert_eval(instance,
                "local other = scene.spawn{tilemap = {file = 'map.tmx'}} "
                "local key = other:find('box'):script().key "
                "return key:parent() == other, key == scene.find('key')",
                "true,false");
    assert_eval(instance, "scene.find('map'):destroy() return scene.find('box') == nil", "true");
    test_game_close(&game);
}
END_TEST

START_TEST(a_wrong_property_names_its_line) {
    static const char *const cases[][2] = {
        {PROPERTY("gould", "int", "5"), "gold"},
        {PROPERTY("sprite.colour", "color", "#ffff0000"), "did you mean \"color\""},
        {PROPERTY("sprit.layer", "int", "1"), "did you mean \"sprite\""},
        {PROPERTY("sprite.layer", "string", "high"), "high"},
        {PROPERTY("gold", "int", "many"), "property \"gold\""},
        {PROPERTY("prefab", "file", "none.scene.json"), "none.scene.json"},
    };
    write_chest();
    write_project("");
    for (size_t i = 0; i < TD_COUNT(cases); i++) {
        write_map(test_format(OBJECTS(OBJECT("name='box' type='chest'", "\n%s")), cases[i][0]));
        TestRun run = test_run("tandem check .");
        ck_assert_int_eq(run.status, 1);
        assert_contains(run.err, "map.tmx:3: ");
        assert_contains(run.err, cases[i][1]);
    }
}
END_TEST

START_TEST(a_map_that_holds_itself_is_refused) {
    write_project("");
    write_map(OBJECTS(OBJECT("", PROPERTY("tilemap.file", "file", "map.tmx"))));
    TestGame game;
    TdError error;
    assert_fails(test_game_try(".", &game, &error), "over 8 deep");
    test_game_close(&game);
}
END_TEST

START_TEST(scripts_read_and_change_tiles) {
    TestGame game = start_map(LAYER("1,0,0,0, 0,3221225474,0,0, 0,0,0,0"), "");
    TdGameInstance *instance = game.instance;
    assert_eval(instance, MAP "return tilemap.get(map, 'ground', 1, 1)", "2,\"xy\"");
    assert_eval(instance, MAP "return tilemap.get(map, 'ground', -1, 1 << 40)", "0,\"\"");
    assert_eval(instance,
                MAP "return tilemap.tile(map, 'wall').properties.hardness, tilemap.size(map)",
                "3,4,3,0,0");
    assert_eval(instance,
                MAP "tilemap.set(map, 'ground', 3, 2, 'wall', 'd') "
                    "return tilemap.get(map, 'ground', 3, 2)",
                "2,\"d\"");
    assert_eval(instance, MAP "map:set_position(100, 50, 0) return tilemap.bounds(map)",
                "100.0,2.0,164.0,50.0");
    assert_eval(instance, MAP "return tilemap.to_world(map, 1, 2)", "124.0,10.0,0.0");
    assert_eval(instance, MAP "return tilemap.to_cell(map, 99, 33)", "-1,1");
    assert_eval_fails(instance, MAP "tilemap.get(map, 'grund', 0, 0)", "did you mean \"ground\"");
    assert_eval_fails(instance, MAP "tilemap.set(map, 'ground', 4, 0, 1)", "outside the map");
    assert_eval_fails(instance, MAP "tilemap.set(map, 'ground', 0, 0, 17)", "no tile 17");
    assert_eval_fails(instance, MAP "tilemap.set(map, 'ground', 0, 0, 'wal')",
                      "did you mean \"wall\"");
    assert_eval_fails(instance, "tilemap.size(scene.spawn{})", "has no tilemap");
    test_game_close(&game);
}
END_TEST

START_TEST(cells_are_found_in_every_orientation) {
    // Each with a point just inside and one just outside a slanted edge of cell 1, 1.
    static const char *const cases[][3] = {
        {"orientation='isometric'", "57, -22", "55, -18"},
        {"orientation='staggered' staggeraxis='y' staggerindex='odd'", "57, -13", "55, -11"},
        {"orientation='staggered' staggeraxis='x' staggerindex='even'", "25, -21", "23, -19"},
        {"orientation='hexagonal' hexsidelength='8' staggerindex='even'", "41, -15", "39, -13"},
        {"orientation='hexagonal' hexsidelength='16' staggeraxis='x'", "29, -29", "27, -27"},
    };
    write_project("");
    for (size_t i = 0; i < TD_COUNT(cases); i++) {
        test_write("map.tmx",
                   test_format("<map width='4' height='4' tilewidth='32' tileheight='16' %s/>",
                               cases[i][0]));
        TestGame game = test_game_start(".");
        assert_eval(game.instance,
                    MAP "local wrong = 0 for x = -3, 6 do for y = -3, 6 do "
                        "local c, r = tilemap.to_cell(map, tilemap.to_world(map, x, y)) "
                        "if c ~= x or r ~= y then wrong = wrong + 1 end end end return wrong",
                    "0");
        assert_eval(game.instance, test_format(MAP "return tilemap.to_cell(map, %s)", cases[i][1]),
                    "1,1");
        ck_assert_str_ne(test_eval(game.instance,
                                   test_format(MAP "return tilemap.to_cell(map, %s)", cases[i][2])),
                         "1,1");
        test_game_close(&game);
    }
}
END_TEST

START_TEST(flipped_tiles_collide_where_they_are_drawn) {
    // The ledge: plain, mirrored, transposed, and transposed and flipped down. Then two slopes.
    TestGame game =
        start_map(LAYER("3,2147483651,536870915,1610612739, 0,0,0,0, 4,0,2147483652,0"), "");
    assert_eval(
        game.instance,
        SOLID
        "local found = {} for cell = 0, 3 do local x = cell * 16 "
        "found[cell + 1] = (solid(x + 2, -8) and 'L' or '') .. (solid(x + 14, -8) and 'R' or '') "
        ".. (solid(x + 8, -2) and 'T' or '') .. (solid(x + 8, -14) and 'B' or '') end return found",
        "[\"L\",\"R\",\"T\",\"B\"]");
    assert_eval(game.instance,
                SOLID "return solid(14, -40), solid(2, -40), solid(46, -40), solid(34, -40)",
                "true,false,false,true");
    test_game_close(&game);
}
END_TEST

START_TEST(a_floor_has_no_seams) {
    TestGame game =
        start_map(LAYER("0,0,0,0, 2,2,2,2, 2,2,2,2"),
                  SOURCE({
                                  "id" : "crate",
                                  "components" : {
                                      "transform" : {"position" : [ 4, -12, 0 ]},
                                      "body" : {"velocity" : [ 50, 0, 0 ]},
                                      "collider" : {"size" : [ 8, 8, 8 ], "friction" : 0}
                                  }
                              }));
    assert_eval(game.instance, MAP "return map:get('collider', 'size')", "[64.0,32.0,16.0]");
    test_step(game.instance, 60);
    assert_eval(game.instance,
                "local x, y = scene.find('crate'):position() return math.floor(x + 0.5), "
                "math.floor(y + 0.5)",
                "54,-12");
    test_eval(game.instance, MAP "scene.find('crate'):set('body', 'velocity', {0, 0, 0})");
    test_step(game.instance, 90);
    test_eval(game.instance, MAP "tilemap.set(map, 'ground', 3, 1, 0)");
    test_step(game.instance, 60);
    assert_eval(game.instance, "return math.floor(select(2, scene.find('crate'):position()) + 0.5)",
                "-28");
    test_game_close(&game);
}
END_TEST

START_TEST(other_tiles_keep_their_contacts) {
    test_write("wader.lua",
               "return {on_enter = function() state.log = (state.log or '') .. 'in ' end,"
               "on_exit = function() state.log = state.log .. 'out' end}");
    TestGame game = start_map(
        "<layer name='pond' width='4' height='3'><properties>" PROPERTY("solid", "bool", "true")
            PROPERTY(
                "collider.trigger", "bool",
                "true") "</properties>"
                        "<data encoding='csv'>1,0,0,0, 0,0,0,0, 0,0,0,0</data></layer>" OBJECTS(
                            OBJECT("x='4' y='4' width='8' height='8'",
                                   PROPERTY("solid", "bool", "true")
                                       PROPERTY("body.gravity_scale", "int", "0")
                                           PROPERTY("script.file", "file", "wader.lua"))),
        "");
    test_step(game.instance, 2);
    test_eval(game.instance, MAP "tilemap.set(map, 'pond', 3, 2, 1)");
    test_step(game.instance, 2);
    assert_eval(game.instance, "return state.log", "\"in \"");
    test_eval(game.instance, MAP "tilemap.set(map, 'pond', 0, 0, 0)");
    test_step(game.instance, 2);
    assert_eval(game.instance, "return state.log", "\"in out\"");
    test_game_close(&game);
}
END_TEST

START_TEST(a_character_slides_along_a_ragged_wall) {
    test_write("walker.lua",
               "return {update = function(self) self.entity:move_and_slide(-40, -30) end}");
    TestGame game =
        start_map(LAYER("2,2,0,0, 0,2,0,0, 2,2,0,0") // three boxes share its right face
                  OBJECTS(OBJECT("name='walker' x='33' y='0' width='8' height='8'",
                                 PROPERTY("solid", "bool", "true")
                                     PROPERTY("character.up", "string", "[0, 0, 0]")
                                         PROPERTY("script.file", "file", "walker.lua"))),
                  "");
    test_step(game.instance, 80);
    assert_eval(game.instance,
                "local x, y = scene.find('walker'):position() return math.floor(x + 0.5), "
                "math.floor(y + 0.5)",
                "36,-44");
    test_game_close(&game);
}
END_TEST

START_TEST(changes_stay_in_their_instance) {
    TestGame game = start_map(LAYER("2,0,0,0, 0,0,0,0, 0,0,0,0"), "");
    const char *look =
        MAP SOLID "return (tilemap.get(map, 'ground', 0, 0)), solid(8, -8), solid(24, -8)";
    TdError error;
    TdGameInstance *fork = td_instance_fork(game.instance, NULL, &error);
    assert_ok(fork);
    test_eval(fork, MAP "tilemap.set(map, 'ground', 0, 0, 1) tilemap.set(map, 'ground', 1, 0, 2)");
    test_step(fork, 1);
    TdGameInstance *later = td_instance_fork(fork, NULL, &error);
    TdGameInstance *fresh = td_instance_create(game.resource, NULL, &error);
    assert_ok(later && fresh && td_instance_start(fresh, &error));
    assert_eval(fork, look, "1,false,true");
    assert_eval(later, look, "1,false,true");
    assert_eval(fresh, look, "2,true,false");
    assert_eval(game.instance, look, "2,true,false");
    td_instance_destroy(fresh);
    td_instance_destroy(later);
    td_instance_destroy(fork);
    test_game_close(&game);
}
END_TEST

START_TEST(a_kept_room_returns_through_a_save) {
    write_map(LAYER("2,0,0,0, 0,0,0,0, 0,0,0,0") OBJECTS(
        OBJECT("name='hero' x='3' y='4'", PROPERTY("persistent.enabled", "bool", "true")
                                              PROPERTY("script.file", "file", "hero.lua"))));
    write_project("");
    test_write("other.scene.json", "{}");
    test_write("hero.lua",
               "return {update = function() " MAP SOLID "local tick = game.tick() "
               "if tick == 1 then tilemap.set(map, 'ground', 0, 0, 0) "
               "tilemap.set(map, 'ground', 1, 0, 2) scene.change('other.scene.json', true) "
               "elseif tick == 3 then assert(not solid(24, -8)) "
               "elseif tick == 5 then scene.change('main.scene.json') "
               "elseif tick == 6 then print(tilemap.get(map, 'ground', 1, 0), solid(8, -8), "
               "solid(24, -8), scene.count()) scene.change('main.scene.json') "
               "elseif tick == 7 then print(solid(8, -8), scene.count()) end end}");
    TestRun run = test_run("tandem-player . --headless --verify --ticks 4 --save a.save && "
                           "tandem-player . --headless --verify --ticks 3 --load a.save");
    ck_assert_str_eq(run.err, "");
    ck_assert_str_eq(run.out, "2\tfalse\ttrue\t2\ntrue\t2\n");
}
END_TEST

START_TEST(animation_stops_under_a_menu) {
    test_write("menu.scene.json", SOURCE({"entities" : [ {"id" : "menu"} ]}));
    TestGame game = start_map(OBJECTS("<object name='torch' gid='5'/>"), "");
    const char *frame = "return scene.find('torch'):get('sprite', 'source')";
    test_step(game.instance, 5);
    assert_eval(game.instance, frame, "[0,32,16,16]");
    test_eval(game.instance, "states.push('menu.scene.json')");
    test_step(game.instance, 10);
    assert_eval(game.instance, frame, "[0,32,16,16]");
    test_eval(game.instance, "states.pop()");
    test_step(game.instance, 4);
    assert_eval(game.instance, frame, "[16,32,16,16]");
    test_game_close(&game);
}
END_TEST

START_TEST(an_old_save_gets_the_walls_of_a_changed_map) {
    write_project("{\"components\": {\"persistent\": {}, \"script\": {\"file\": \"hero.lua\"}}}");
    test_write("other.scene.json", "{}");
    test_write("hero.lua", "return {update = function() " SOLID "local tick = game.tick() "
                           "if tick == 2 or tick == 5 then print(solid(8, -8), solid(24, -8)) end "
                           "if tick == 2 then scene.change('other.scene.json', true) end "
                           "if tick == 4 then scene.change('main.scene.json') end end}");
    for (int ticks = 1; ticks <= 3; ticks += 2) { // saved in the room, and away from it
        write_map(LAYER("2,0,0,0, 0,0,0,0, 0,0,0,0"));
        ck_assert_int_eq(
            test_run("tandem-player . --headless --ticks %d --save a.save", ticks).status, 0);
        write_map(LAYER("0,2,0,0, 0,0,0,0, 0,0,0,0"));
        ck_assert_str_eq(
            test_run("tandem-player . --headless --verify --ticks 2 --load a.save").out,
            "false\ttrue\n");
    }
}
END_TEST

// A spot at (3, 6) from the tile's top left has another place under each of the eight flips.
START_TEST(each_of_the_eight_flips_moves_a_tiles_shape) {
    const int spots[][2] = {{3, 6}, {6, 3}, {3, 10}, {6, 13}, {13, 6}, {10, 3}, {13, 10}, {10, 13}};
    for (uint32_t flips = 0; flips < TD_COUNT(spots); flips++) {
        TestGame game = start_map(
            test_format("<tileset firstgid='17' tilewidth='16' tileheight='16'>"
                        "<image source='tiles.png' width='64' height='64'/><tile id='0'>"
                        "<objectgroup><object x='2' y='5' width='2' height='2'/></objectgroup>"
                        "</tile></tileset>" LAYER("%u,0,0,0, 0,0,0,0, 0,0,0,0"),
                        flips << 29 | 17),
            "");
        for (uint32_t i = 0; i < TD_COUNT(spots); i++)
            assert_eval(game.instance,
                        test_format(SOLID "return solid(%d, -%d)", spots[i][0], spots[i][1]),
                        i == flips ? "true" : "false");
        test_game_close(&game);
    }
}
END_TEST

TEST_MAIN(objects_become_entities, a_wrong_property_names_its_line,
          a_map_that_holds_itself_is_refused, scripts_read_and_change_tiles,
          cells_are_found_in_every_orientation, flipped_tiles_collide_where_they_are_drawn,
          a_floor_has_no_seams, other_tiles_keep_their_contacts,
          a_character_slides_along_a_ragged_wall, changes_stay_in_their_instance,
          a_kept_room_returns_through_a_save, animation_stops_under_a_menu,
          an_old_save_gets_the_walls_of_a_changed_map, each_of_the_eight_flips_moves_a_tiles_shape)
