// The navigation plugin: what is baked, what queries answer, and that games stay repeatable.
#include "resources/assets/cooked.h"
#include "resources/project.h"
#include "tests/support/script.h"

#define BOX(x, y, z, width, height, depth)                                                         \
    "\"transform\": {\"position\": [" #x "," #y "," #z "]}, \"collider\": {\"size\": [" #width     \
    "," #height "," #depth "]}"
#define ENTITY(...) ",{\"components\": {" __VA_ARGS__ "}}"

// Across the floor at x = 0, but for a gap from z = 6 to the edge.
#define WALL BOX(0, 1, -2, 1, 2, 16)

// A floor of 20 by 20 at y = 0, more entities, and more members for the mesh's file.
static void write_level(const char *entities, const char *members) {
    test_write("project.json",
               SOURCE({"start_scene": "main.scene.json", "plugins": ["navigation"]}));
    test_write("main.scene.json",
               test_format("{\"entities\": [{\"components\": {\"navmesh\": {\"file\": "
                           "\"a.navmesh.json\"}}}" ENTITY(BOX(0, -0.5, 0, 20, 1, 20)) "%s]}",
                           entities));
    test_write("a.navmesh.json", test_format("{\"level\": \"main.scene.json\"%s}", members));
}

static TestGame start_level(const char *entities, const char *members) {
    write_level(entities, members);
    return test_game_start(".");
}

static double ask(TestGame *game, const char *chunk) {
    const char *answer = test_eval(game->instance, chunk);
    ck_assert_msg(td_value_is_number(test_json(answer)), "%s gave %s", chunk, answer);
    return td_value_number(test_json(answer));
}

// Seen from above; -1 if the way is not complete.
static double way_length(TestGame *game, const char *from_and_to) {
    return ask(game, test_format("local way, complete = navigation.path(%s) local sum = 0 "
                                 "for i = 2, #way do local a, b = way[i - 1], way[i] "
                                 "sum = sum + math.sqrt((a[1] - b[1])^2 + (a[3] - b[3])^2) end "
                                 "return complete and sum or -1",
                                 from_and_to));
}

static double way_across(const char *entities, const char *members) {
    TestGame game = start_level(entities, members);
    double length = way_length(&game, "{-5, 0, 0}, {5, 0, 0}");
    test_game_close(&game);
    return length;
}

// Round the corners at (±0.5, 6), kept 0.4 off.
#define ROUND_THE_WALL 17.0

START_TEST(a_path_goes_round_what_the_agent_cannot_pass) {
    ck_assert_double_eq_tol(way_across("", ""), 10, 1e-4);
    ck_assert_double_eq_tol(way_across(ENTITY(WALL), ""), ROUND_THE_WALL, 0.5);
    ck_assert_double_eq(way_across(ENTITY(WALL), ", \"radius\": 2.1, \"cell_size\": 0.2"), -1);
    const char *kerb = ENTITY(BOX(0, 0, -2, 1, 0.5, 16)), *beam = ENTITY(BOX(0, 2, -2, 1, 1, 16));
    ck_assert_double_eq_tol(way_across(kerb, ""), 10, 0.1);
    ck_assert_double_eq_tol(way_across(kerb, ", \"step_height\": 0.1"), ROUND_THE_WALL, 0.5);
    ck_assert_double_eq_tol(way_across(beam, ""), ROUND_THE_WALL, 0.5);
    ck_assert_double_eq_tol(way_across(beam, ", \"height\": 1.2"), 10, 0.1);
}
END_TEST

START_TEST(only_static_solid_colliders_count_wherever_they_come_from) {
    test_needs_linux("the importer of OBJ");
    ck_assert_double_eq_tol(way_across(ENTITY(WALL ", \"body\": {}"), ""), 10, 1e-4);
    ck_assert_double_eq_tol(
        way_across(ENTITY(SOURCE("collider": {"size": [1, 4, 8], "trigger": true})), ""), 10, 1e-4);
    const char *layered = ENTITY(SOURCE("collider": {"shape": "sphere", "radius": 2, "layer": 2}));
    ck_assert_double_eq_tol(way_across(layered, ", \"mask\": 1"), 10, 1e-4);
    ck_assert_double_eq_tol(way_across(layered, ""), 11.3, 0.4);
    // The wall again: a prefab's child, scaled and turned a quarter, with a model for its shape.
    test_write("slab.obj", "v -4 0 0\nv 4 0 0\nv 4 1 0\nv -4 1 0\nf 1 2 3 4\n");
    test_write("wall.scene.json",
               SOURCE({"entities": [{"id": "root", "components": {}}, {"parent": "root", "components": {
        "transform": {"position": [1, 0, 0]}, "collider": {"shape": "mesh", "file": "slab.obj"}}}]}));
    const char *copy = "," SOURCE({"prefab": "wall.scene.json", "components": {"transform": {"scale": [2, 2, 2], "rotation": [0, 0.70711, 0, 0.70711]}}});
    ck_assert_double_eq_tol(way_across(copy, ""), ROUND_THE_WALL - 0.4, 0.5);
}
END_TEST

START_TEST(a_model_is_a_level_and_slopes_have_a_limit) {
    test_needs_linux("the importer of OBJ");
    write_level("", "");
    test_write("hill.obj",
               "v 0 0 0\nv 0 0 4\nv 4 0 4\nv 4 0 0\nv 8 2 4\nv 8 2 0\nv 12 2 4\nv 12 2 0\n"
               "f 1 2 3 4\nf 4 3 5 6\nf 6 5 7 8\n");
    test_write("hill.navmesh.json", SOURCE({"level": "hill.obj"}));
    test_write("flat.navmesh.json", SOURCE({"level": "hill.obj", "max_slope": 20}));
    TestGame game = test_game_start(".");
    ck_assert_double_eq_tol(way_length(&game, "{1, 0, 2}, {11, 2, 2}, 'hill.navmesh.json'"), 10,
                            0.1);
    ck_assert_double_eq_tol(
        ask(&game, "return navigation.nearest({6, 1.5, 2}, 1, 'hill.navmesh.json')[2]"), 1, 0.15);
    ck_assert_double_eq(way_length(&game, "{1, 0, 2}, {11, 2, 2}, 'flat.navmesh.json'"), -1);
    ck_assert_double_eq_tol(ask(&game, "local way = navigation.path({1, 0, 2}, {11, 2, 2}, "
                                       "'flat.navmesh.json') return way[#way][1]"),
                            3.6, 0.3);
    test_game_close(&game);
}
END_TEST

START_TEST(nearest_points_and_rays_stop_a_radius_from_a_wall) {
    TestGame game = start_level(ENTITY(WALL), "");
    ck_assert_double_eq_tol(ask(&game, "return navigation.nearest({0.3, 0, 0})[1]"), 0.95, 0.2);
    assert_eval(game.instance, "return navigation.nearest({15, 0, 0})", "null");
    assert_eval(game.instance, "return navigation.nearest({15, 0, 0}, 1e9) ~= nil", "true");
    ck_assert_double_eq_tol(ask(&game, "return navigation.nearest({15, 0, 0}, 6)[1]"), 9.5, 0.2);
    assert_eval(game.instance, "return navigation.path({5, 0, 0}, {1e30, 0, 0})", "null,false");
    const char *hit = "local hit = navigation.raycast({-5, 0, 0}, {5, 0, 0}) return hit.";
    double x = ask(&game, test_format("%spoint[1]", hit));
    ck_assert_double_eq_tol(x, -0.95, 0.2);
    ck_assert_double_eq_tol(ask(&game, test_format("%sfraction", hit)), (x + 5) / 10, 1e-4);
    ck_assert_double_eq_tol(ask(&game, test_format("%snormal[1]", hit)), -1, 0.01);
    assert_eval(game.instance, "return navigation.raycast({-9, 0, 8}, {9, 0, 7})", "null");
    ck_assert_double_eq(ask(&game, "return navigation.raycast({50, 0, 0}, {5, 0, 0}).fraction"), 0);
    test_game_close(&game);
}
END_TEST

static double share_of(TestGame *game, const char *point, const char *condition) {
    return ask(
        game,
        test_format("local n = 0 for _ = 1, 1000 do local x, y, z = table.unpack(navigation.%s) "
                    "if %s then n = n + 1 end end return n / 1000",
                    point, condition));
}

START_TEST(random_points_are_even_and_only_where_one_can_be) {
    const char *block = ENTITY(BOX(0, 2, 0, 10, 4, 10));
    TestGame game = start_level(block, "");
    ck_assert_double_eq(share_of(&game, "random_point()", "y < 1 and math.max(x, -x, z, -z) < 5"),
                        0);
    ck_assert_double_eq_tol(share_of(&game, "random_point()", "y > 1"), 0.25, 0.05);
    test_game_close(&game);
    game = start_level(block, ", \"seeds\": [[8, 0, 8]]");
    ck_assert_double_eq(share_of(&game, "random_point()", "y > 1"), 0);
    ck_assert_double_eq_tol(share_of(&game, "random_point()", "x > 0 and z > 0"), 0.25, 0.05);
    assert_eval(game.instance, "return navigation.nearest({0, 4, 0})", "null");
    test_game_close(&game);
    game = start_level(ENTITY(WALL), "");
    ck_assert_double_eq(
        share_of(&game, "random_point_near({2, 0, 0}, 4)", "x < 0.5 or (x - 2)^2 + z^2 > 16.01"),
        0);
    ck_assert_double_eq_tol(
        share_of(&game, "random_point_near({5, 0, 0}, 1)", "(x - 5)^2 + z^2 < 0.25"), 0.25, 0.05);
    ck_assert_double_eq_tol(share_of(&game, "random_point_near({5, 0, 0}, 1000)", "x < 0"), 0.5,
                            0.06);
    test_game_close(&game);
}
END_TEST

START_TEST(a_bad_file_says_what_to_change) {
    const char *const rows[][2] = {
        {",\n\"raduis\": 1", "a.navmesh.json:2: "},
        {", \"radius\": 11", "a.navmesh.json: the level has no floor that is wide"},
        {", \"cell_size\": 0.004", "raise cell_size"},
        {", \"cell_height\": 1", "cell_height must be from"},
        {", \"mask\": 2", "the level has no static collider"},
        {", \"seeds\": [[0, 50, 0]]", "seed 1 is farther than snap_distance"},
    };
    for (size_t i = 0; i < TD_COUNT(rows); i++) {
        write_level("", rows[i][0]);
        assert_contains(test_run("tandem check .").err, rows[i][1]);
    }
    test_write("a.navmesh.json", "{\n\"level\": \"mian.scene.json\"}");
    assert_contains(test_run("tandem check .").err, "a.navmesh.json:2: ");
    test_write("main.scene.json", "{}");
    TestGame game = test_game_start(".");
    assert_eval_fails(game.instance, "navigation.random_point()",
                      "the scene has no navigation mesh");
    assert_eval_fails(game.instance, "navigation.random_point('a.navmesh.json')",
                      "did you mean \"main.scene.json\"");
    test_game_close(&game);
}
END_TEST

START_TEST(a_forged_mesh_is_refused_or_safe) {
    TestGame game = start_level(ENTITY(BOX(0, 1, 0, 4, 2, 4)), ", \"seeds\": [[8, 0, 8]]");
    TdAssets *assets = td_resource_assets(game.resource);
    const TdAssetTypeDecl *type = td_assets_type_of(assets, "a.navmesh.json");
    TdBuffer exported = {0}, forged = {0};
    TdCooked cooked;
    TdError error;
    assert_ok(td_assets_cook(assets, "a.navmesh.json", &exported, &error) &&
              td_cooked_read(type, &exported, &cooked, &error));
    uint8_t *payload = (uint8_t *)cooked.payload.at;
    size_t refused = 0;
    for (size_t at = 0; at < cooked.payload.left; at++) {
        uint8_t flip = at % 3 ? 0x41 : 1;
        payload[at] ^= flip;
        forged.size = 0;
        td_cooked_write(type, cooked, &forged);
        payload[at] ^= flip;
        TdFileChange change = {"a.navmesh.json", forged.bytes, forged.size};
        TdGameResource *altered = td_resource_revise(
            game.resource, &(TdRevisionDef){.files = &change, .file_count = 1}, &error);
        TdGameInstance *instance = td_instance_create(altered, NULL, &error);
        assert_ok(instance && td_instance_start(instance, &error));
        refused +=
            *test_eval(instance,
                       "return (pcall(function() for _ = 1, 8 do "
                       "local a, b = navigation.random_point(), navigation.random_point() "
                       "navigation.path(a, b) "
                       "navigation.raycast(a, b) navigation.random_point_near(a, 3) end end))") ==
            'f';
        td_instance_destroy(instance);
        td_resource_release(altered);
    }
    ck_assert(refused > 100 && refused < cooked.payload.left);
    td_buffer_free(&exported);
    td_buffer_free(&forged);
    test_game_close(&game);
}
END_TEST

static const char *play_maze(const char *flags) {
    TestRun run = test_run("tandem-player maze --headless --report %s | cut -d, -f1-3", flags);
    ck_assert_msg(!*run.err && strstr(run.out, "hash"), "%s", run.err);
    return run.out;
}

// The first run bakes, on whichever thread asks first, and the others load what it baked.
START_TEST(the_maze_plays_alike_on_any_threads_and_in_forks) {
    ck_assert_int_eq(test_run("mkdir maze && cp '" TEST_SOURCE_DIR "'/projects/maze/* maze").status,
                     0);
    const char *many = play_maze("--ticks 900 --instances 8 --jobs 4");
    const char *serial = play_maze("--ticks 900 --instances 8 --jobs 1");
    ck_assert_str_eq(many, serial);
    play_maze("--ticks 120 --verify");

    TestGame game = test_game_start("maze");
    TdError error;
    TdGameInstance *fork = td_instance_fork(game.instance, NULL, &error);
    test_step(game.instance, 900);
    test_step(fork, 900);
    ck_assert_uint_eq(test_hash(fork), test_hash(game.instance));
    ck_assert_double_ge(ask(&game, "return state.arrivals"), 4);
    td_instance_destroy(fork);
    test_game_close(&game);
}
END_TEST

TEST_MAIN(a_path_goes_round_what_the_agent_cannot_pass,
          only_static_solid_colliders_count_wherever_they_come_from,
          a_model_is_a_level_and_slopes_have_a_limit,
          nearest_points_and_rays_stop_a_radius_from_a_wall,
          random_points_are_even_and_only_where_one_can_be, a_bad_file_says_what_to_change,
          a_forged_mesh_is_refused_or_safe, the_maze_plays_alike_on_any_threads_and_in_forks)
