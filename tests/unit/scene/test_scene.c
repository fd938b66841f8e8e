#include "systems/scene/scene.h"
#include "tests/support/game.h"

static TestGame game;
static TdScene *scene;

// JSON with ' for ", which C strings hold more readably.
static const char *json(const char *text) {
    char *copy = td_arena_text(test_arena(), text, strlen(text));
    for (char *quote = copy; (quote = strchr(quote, '\''));)
        *quote = '"';
    return copy;
}

static void write_scene(const char *name, const char *entities) {
    test_write(test_format("%s.scene.json", name),
               test_format("{\"format\": 1, \"entities\": [%s]}", json(entities)));
}

static void start(const char *entities) {
    write_scene("cart", "{'id': 'wheel', 'parent': 'body', 'components': {'transform': "
                        "{'position': [1, 0, 0]}}},"
                        "{'id': 'body', 'components': {'motion': {'velocity': [60, 0, 0]}, "
                        "'transform': {'scale': [2, 2, 2]}}}, {'id': 'flag'}");
    write_scene("main", entities);
    game = test_game_start(".");
    scene = td_instance_context(game.instance, "scene")->system;
}

static TdEntity find(const char *id) {
    return td_scene_find(scene, (TdEntity){0}, id);
}

static const char *place(TdVec3 at) {
    return test_format("%g %g %g", roundf(at.x * 1000) / 1000 + 0.0,
                       roundf(at.y * 1000) / 1000 + 0.0, roundf(at.z * 1000) / 1000 + 0.0);
}

static const char *where(const char *id) {
    ck_assert_msg(find(id).index, "no entity %s", id);
    return place(td_scene_world_matrix(scene, find(id)).origin);
}

static TdAssetId asset(const char *path) {
    TdAssetId id;
    TdError error;
    assert_ok(td_names_add(td_resource_names(game.resource), path, &id, &error));
    return id;
}

static uint32_t entity_count(void) {
    return td_instance_world(game.instance)->entity_count;
}

START_TEST(copies_of_a_prefab_have_their_own_ids_and_overrides) {
    write_scene("train",
                "{'id': 'engine', 'prefab': 'cart.scene.json'},"
                "{'id': 'tail', 'prefab': 'cart.scene.json', 'components': {'motion': null}}");
    start("{'id': 'a', 'prefab': 'cart.scene.json', 'components': {'transform': {'position': [0, "
          "5, 0]}}},"
          "{'id': 'b', 'prefab': 'cart.scene.json', 'components': {'motion': null},"
          " 'overrides': {'wheel': {'transform': {'position': [3, 0, 0]}}}},"
          "{'id': 'lamp', 'parent': 'b/wheel'}, {'id': 'c', 'prefab': 'train.scene.json'}");
    ck_assert_uint_eq(entity_count(), 3 + 3 + 1 + 6);
    test_step(game.instance, 1);
    ck_assert_str_eq(where("a/wheel"), "3 5 0");
    ck_assert_str_eq(where("lamp"), "6 0 0");
    ck_assert_str_eq(where("c/tail/wheel"), "5 0 0");
    ck_assert_uint_eq(find("wheel").index, 0);
    TdEntity wheel = find("c/tail/wheel");
    ck_assert(td_entity_equal(td_scene_find(scene, wheel, "body"), find("c/tail")));
    ck_assert(td_entity_equal(td_scene_find(scene, wheel, "engine"), find("c")));
    ck_assert(td_entity_equal(td_scene_find(scene, wheel, "lamp"), find("lamp")));
    ck_assert_str_eq(td_scene_label(scene, wheel, (char[TD_ENTITY_LABEL_SIZE]){0}),
                     "entity \"c/tail/wheel\"");
    test_game_close(&game);
}
END_TEST

START_TEST(a_wrong_scene_gives_file_line_and_cause) {
    write_scene("loop", "{'prefab': 'main.scene.json'}");
    write_scene("bad", "\n\n{'id': 'x', 'components': {'motion': {'speed': 1}}}");
    write_scene("empty", "");
    write_scene("one", "{'id': 'top'}, {'id': 'inner'}");
    const char *cases[][2] = {
        {"{'id': 'door', 'components': {\n'transform': {\n'positon': [0, 0, 0]}}}",
         "main.scene.json:3: entity 'door': transform has no field 'positon' (did you mean "
         "'position'?)"},
        {"{'components': {\n'moton': {}}}",
         "main.scene.json:2: there is no component 'moton' (did"},
        {"{'components': {'hierarchy': {}}}", "is the engine"},
        {"{'components': {'motion': [{}, {}]}}", "motion: expected an object, found a list of 2"},
        {"{'components': {'motion': {}, 'motion': {}}}", "the component 'motion' twice"},
        {"{'components': 3}", "components: expected an object"},
        {"{'component': {}}", "an entity has no field 'component' (did you mean 'components'?)"},
        {"7", "an entity: expected an object, found 7"},
        {"{'id': 3}", "id: expected a name in quotes"},
        {"{'id': 'a/b'}", "an id cannot hold"},
        {"{'id': 'a'},\n{'id': 'a'}",
         "main.scene.json:2: entity 'a': the id 'a' is already used at main.scene.json:1"},
        {"{'id': 'tree'}, {'parent': 'tre'}",
         "parent: this file has no entity 'tre' (did you mean 'tree'?)"},
        {"{'id': 'a', 'parent': 'b'}, {'id': 'b', 'parent': 'a'}", "its own ancestor"},
        {"\n{'prefab': 'none.scene.json'}", "main.scene.json:2: "},
        {"{'prefab': 'loop.scene.json'}", "loop.scene.json"},
        {"{'prefab': 'bad.scene.json'}",
         "bad.scene.json:3: entity 'x': motion has no field 'speed'"},
        {"{'prefab': 'empty.scene.json'}", "has no entities"},
        {"{'prefab': 'one.scene.json', 'overrides': {'iner': {}}}",
         "the prefab has no entity 'iner' (did"},
        {"{'overrides': {}}", "needs a 'prefab'"},
    };
    for (size_t i = 0; i < TD_COUNT(cases); i++) {
        write_scene("main", cases[i][0]);
        TdError error;
        assert_fails(test_game_try(".", &game, &error), json(cases[i][1]));
        test_game_close(&game);
    }
    write_scene("main", "\n{'components': {'motion': {}}}");
    test_write("project.json", json("{'start_scene': 'main.scene.json', 'systems': ['scene']}"));
    TdError error;
    assert_fails(test_game_try(".", &game, &error),
                 "main.scene.json:2: entity 1: the system of the motion");
    test_game_close(&game);
}
END_TEST

START_TEST(spawning_makes_a_whole_copy_or_nothing) {
    start("");
    TdError error;
    TdEntity root;
    TdSpawnDef def = {asset("cart.scene.json"),
                      test_json(json("{'transform': {'position': [0, 1, 0]}}"))};
    assert_ok(td_scene_spawn(scene, &def, &root, &error));
    test_step(game.instance, 1);
    ck_assert_str_eq(
        place(td_scene_world_transform(scene, td_scene_find(scene, root, "wheel")).position),
        "3 1 0");
    ck_assert(td_entity_equal(td_scene_parent(scene, td_scene_find(scene, root, "flag")), root));
    ck_assert_uint_eq(find("body").index, 0);
    def.components = test_json(json("{'motion': {'velocity': 1}}"));
    assert_fails(td_scene_spawn(scene, &def, &(TdEntity){0}, &error), "motion.velocity: expected");
    ck_assert_uint_eq(entity_count(), 3);
    assert_ok(td_entity_destroy(td_instance_world(game.instance), root, &error));
    ck_assert_uint_eq(entity_count(), 0);
    test_game_close(&game);
}
END_TEST

START_TEST(a_long_chain_forks_derives_and_is_destroyed) {
    enum {
        LENGTH = 100000
    };
    start("{'id': 'top'}");
    TdError error;
    TdEntity last = find("top");
    TdSpawnDef def = {.components = test_json(json("{'transform': {'position': [1, 0, 0]}}"))};
    bool ok = true;
    for (int i = 0; ok && i < LENGTH; i++) {
        def.parent = last;
        ok = td_scene_spawn(scene, &def, &last, &error);
    }
    assert_ok(ok && td_instance_derive(game.instance, &error));
    ck_assert_str_eq(place(td_scene_poses(scene).current[last.index].origin), "100000 0 0");
    assert_fails(td_scene_set_parent(scene, find("top"), last, &error), "its own ancestor");
    TdGameInstance *fork = td_instance_fork(game.instance, NULL, &error);
    assert_ok(fork);
    td_instance_destroy(fork);
    assert_ok(td_entity_destroy(td_instance_world(game.instance), find("top"), &error));
    ck_assert_uint_eq(entity_count(), 0);
    test_game_close(&game);
}
END_TEST

START_TEST(drawn_poses_match_the_simulation) {
    start("{'id': 'a', 'components': {'transform': {'position': [1, 2, 3], 'scale': [2, -3, 4],"
          " 'rotation': [0.1, -0.5, 0.3, 0.8]}}}, {'id': 'b', 'parent': 'a', 'components':"
          " {'transform': {'position': [4, 5, 6], 'rotation': [0.7, 0.2, -0.4, 0.1]}}}");
    TdError error;
    assert_ok(td_instance_derive(game.instance, &error));
    TdMatrix expected = td_scene_world_matrix(scene, find("b"));
    const TdMatrix *drawn = &td_scene_poses(scene).current[find("b").index];
    for (int i = 0; i < 12; i++)
        ck_assert_float_eq_tol(((const float *)drawn)[i], ((const float *)&expected)[i], 1e-4F);
    ck_assert_str_eq(place(td_scene_world_transform(scene, find("b")).position), where("b"));
    td_scene_set_world_pose(scene, find("b"), (TdVec3){7, 8, 9}, (TdQuat){0, 0, 0, 1});
    ck_assert_str_eq(where("b"), "7 8 9");
    ck_assert_float_eq_tol(td_scene_world_transform(scene, find("b")).rotation.w, 1, 1e-5F);
    test_game_close(&game);
}
END_TEST

static const char *slide(TdEntity entity) {
    TdError error;
    assert_ok(td_instance_derive(game.instance, &error));
    TdScenePoses poses = td_scene_poses(scene);
    return test_format("%g to %g", poses.previous[entity.index].origin.x,
                       poses.current[entity.index].origin.x);
}

// They are made four at a time, and those that are left over one by one.
START_TEST(a_drawn_pose_has_the_same_bits_wherever_its_entity_lies) {
    enum {
        COUNT = 42
    };
    const char *entities = "";
    for (int i = 0; i < COUNT; i++)
        entities = test_format("%s%s{'id': 'e%d', 'components': {'transform': {'position': "
                               "[%d, 2, 3], 'scale': [0.3, -%d.7, 4], "
                               "'rotation': [0.1, -0.5, 0.%d3, 0.8]}}}",
                               entities, i ? "," : "", i, i, i, i);
    start(entities);
    TdError error;
    assert_ok(td_instance_derive(game.instance, &error));
    for (int i = 0; i < COUNT; i++) {
        const TdEntity entity = find(test_format("e%d", i));
        const TdMatrix expected = td_scene_world_matrix(scene, entity);
        ck_assert_mem_eq(&td_scene_poses(scene).current[entity.index], &expected, sizeof expected);
    }
    test_game_close(&game);
}
END_TEST

START_TEST(only_what_moved_smoothly_is_interpolated) {
    start("{'id': 'a', 'prefab': 'cart.scene.json'}");
    TdEntity wheel = find("a/wheel"), made;
    ck_assert_str_eq(slide(wheel), "2 to 2");
    test_step(game.instance, 1);
    ck_assert_str_eq(slide(wheel), "2 to 3");
    td_scene_mark_jump(scene, find("a"));
    test_step(game.instance, 1);
    ck_assert_str_eq(slide(wheel), "4 to 4");
    test_step(game.instance, 2);
    ck_assert_str_eq(slide(wheel), "6 to 6");
    TdError error;
    assert_ok(td_entity_destroy(td_instance_world(game.instance), wheel, &error));
    assert_ok(td_scene_spawn(scene, &(TdSpawnDef){0}, &made, &error));
    test_step(game.instance, 1);
    ck_assert_uint_eq(made.index, wheel.index);
    ck_assert_str_eq(slide(made), "0 to 0");
    ck_assert_str_eq(slide(find("a")), "4 to 5");
    test_game_close(&game);
}
END_TEST

START_TEST(a_change_of_scene_keeps_what_is_persistent_once) {
    write_scene("cave", "{'id': 'bat'}");
    start("{'id': 'hill', 'components': {'transform': {'position': [0, 9, 0]}}},"
          "{'id': 'hero', 'parent': 'hill', 'prefab': 'cart.scene.json', 'components': "
          "{'persistent': {}}},"
          "{'id': 'hat', 'parent': 'hero/flag'}");
    TdEntity hero = find("hero");
    TdError error;
    assert_fails(td_scene_change(scene, asset("none.scene.json"), false, &error),
                 "none.scene.json");
    assert_ok(td_scene_change(scene, asset("cave.scene.json"), false, &error));
    ck_assert_uint_eq(find("bat").index, 0);
    TdGameInstance *fork = td_instance_fork(game.instance, NULL, &error);
    test_step(game.instance, 1);
    test_step(fork, 1);
    ck_assert_uint_eq(test_hash(fork), test_hash(game.instance));
    td_instance_destroy(fork);
    ck_assert(find("bat").index && !find("hill").index);
    ck_assert_str_eq(where("hat"), "1 9 0");

    assert_ok(td_scene_change(scene, asset("main.scene.json"), false, &error));
    test_step(game.instance, 1);
    ck_assert(td_entity_equal(find("hero"), hero) && find("hill").index && !find("bat").index);
    ck_assert_uint_eq(entity_count(), 5);
    ck_assert_str_eq(where("hero/wheel"), "4 9 0");
    test_game_close(&game);
}
END_TEST

TEST_MAIN(copies_of_a_prefab_have_their_own_ids_and_overrides,
          a_wrong_scene_gives_file_line_and_cause, spawning_makes_a_whole_copy_or_nothing,
          a_long_chain_forks_derives_and_is_destroyed, drawn_poses_match_the_simulation,
          a_drawn_pose_has_the_same_bits_wherever_its_entity_lies,
          only_what_moved_smoothly_is_interpolated, a_change_of_scene_keeps_what_is_persistent_once)
