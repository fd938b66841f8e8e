// Instances, and whole games, that share a process and must not notice.
#include "resources/model.h"
#include "tests/integration/render/scenes.h"
#include "tests/stress/exercise.h"
#include "tests/stress/samples.h"
#include "tests/support/script.h"

#include <inttypes.h>

static TdGameInstance *start(const TdGameResource *game) {
    TdError error;
    TdGameInstance *instance = td_instance_create(game, NULL, &error);
    assert_ok(instance && td_instance_start(instance, &error));
    return instance;
}

#define LOOK                                                                                       \
    "return scene.find('gem'):get('collider', 'points'), "                                         \
    "scene.find('beast'):get('material', 'color'), "                                               \
    "{tilemap.get(scene.find('map'), 'ground', 0, 0)}, require('keeper').properties.marked, "      \
    "state.seen.list"

static uint64_t hash_of_materials(TdAssets *assets, const TdAsset *asset) {
    const TdModel *model = td_asset_data(asset);
    return td_hash(td_model_materials(model, assets), model->materials.count * sizeof(TdMaterial));
}

START_TEST(shapes_materials_tiles_and_tables_change_in_one_instance_alone) {
    TestSample zoo;
    TdError error;
    ck_assert(test_sample_open(TEST_ZOO, NULL, &zoo));
    TdAssets *assets = td_resource_assets(zoo.resource);
    TdGameInstance *first = start(zoo.resource), *older = start(zoo.resource);
    TdAsset *model = td_assets_acquire(assets, td_name("zoo.gltf"), NULL, &error);
    assert_ok(model);
    const char *look = test_eval(first, LOOK);
    uint64_t materials = hash_of_materials(assets, model);
    test_step(first, 20);

    TdGameInstance *vandal = td_instance_fork(older, NULL, &error);
    assert_ok(vandal);
    test_eval(vandal,
              "scene.find('gem'):set('collider', 'points', {{0,0,0}, {5,0,0}, {0,5,0}, {0,0,5}}) "
              "model.set_material(scene.find('beast'), 'fur', {color = {1, 0, 0}}) "
              "tilemap.set(scene.find('map'), 'ground', 0, 0, 2) "
              "require('keeper').properties.marked, state.seen.list[1] = true, 9");
    test_step(vandal, 20);
    assert_ok(test_present(vandal, &error));
    const TdValue *was = test_json(test_format("[%s]", look));
    const TdValue *is = test_json(test_format("[%s]", test_eval(vandal, LOOK)));
    for (uint32_t i = 0; i < was->count; i++)
        ck_assert_str_ne(test_json_text(&is->items[i]), test_json_text(&was->items[i]));

    TdGameInstance *others[] = {older, start(zoo.resource)};
    for (size_t i = 0; i < TD_COUNT(others); i++) {
        ck_assert_str_eq(test_eval(others[i], LOOK), look);
        test_step(others[i], 20);
        ck_assert_uint_eq(test_hash(others[i]), test_hash(first));
        td_instance_destroy(others[i]);
    }
    ck_assert_uint_eq(hash_of_materials(assets, model), materials);
    td_instance_destroy(vandal);
    td_instance_destroy(first);
    td_asset_release(model);
    test_sample_close(&zoo);
}
END_TEST

enum {
    TICKS = 15
};

static void assert_reported(TdGameInstance *instance, const char *report) {
    assert_contains(report, test_format("\"%016" PRIx64 "\"", test_hash(instance)));
}

static const char *report_of(const char *folder, const char *flags) {
    TestRun run = test_run("tandem-player '%s' --headless --set script.budget_ms=0 --ticks %d "
                           "--report %s",
                           folder, TICKS, flags);
    ck_assert_msg(run.status == 0, "%s", run.err);
    return run.out;
}

// The samples list different systems and plugins.
START_TEST(games_in_one_process_match_their_solo_runs_in_any_order) {
    TdValue names = test_sample_names(test_arena());
    const uint32_t count = names.count - 1; // the player cannot open the zoo
    struct Game {
        TestSample sample;
        TdGameInstance *instance;
        const char *solo;
    } *games = td_arena_alloc(test_arena(), count * sizeof *games);
    for (int backwards = 0; backwards < 2; backwards++) {
        for (uint32_t i = 0; i < count; i++) {
            uint32_t at = backwards ? count - 1 - i : i;
            ck_assert(test_sample_open(names.items[1 + at].text, NULL, &games[at].sample));
            games[at].instance = start(games[at].sample.resource);
        }
        for (uint32_t i = 0; i < TICKS * count; i++)
            test_step(games[i % count].instance, 1);
        for (struct Game *game = games; game < games + count; game++) {
            if (!game->solo)
                game->solo = report_of(td_resource_folder(game->sample.resource), "");
            assert_reported(game->instance, game->solo);
            td_instance_destroy(game->instance);
            test_sample_close(&game->sample);
        }
    }
}
END_TEST

// Stock Lua seeds its tables from addresses and its sort from the clock, so processes would differ.
START_TEST(table_order_ties_and_random_numbers_are_alike_in_another_process) {
    TestGame game = test_script_game(
        "{\"budget_ms\": 0}", "return {update = function()\n"
                              "  local set, list = {}, {}\n"
                              "  for i = 1, 200 do set['k' .. math.random(999)] = i % 3 end\n"
                              "  for key in pairs(set) do list[#list + 1] = key end\n"
                              "  table.sort(list, function(a, b) return set[a] < set[b] end)\n"
                              "  state.order = table.concat(list)\n"
                              "end}");
    test_step(game.instance, TICKS);
    assert_reported(game.instance, report_of(".", "--verify --save half.save"));
    test_step(game.instance, TICKS);
    assert_reported(game.instance, report_of(".", "--load half.save"));
    test_game_close(&game);
}
END_TEST

START_TEST(a_user_of_any_name_keeps_saves_and_a_profile) {
    test_write_script_project(NULL, NULL);
    const char *player = "XDG_DATA_HOME=\"$PWD/Zoë 游戏\" tandem-player . --headless --ticks 0";
    ck_assert_str_eq(test_run("%s --eval 'saves.write(\"one\") profile.set(\"a\", 7)'", player).err,
                     "");
    assert_contains(test_run("find Zo* -type f").out, "/one.save");
    ck_assert_str_eq(
        test_run("%s --eval 'saves.load(\"one\") return profile.get(\"a\")'", player).out, "7\n");
}
END_TEST

// What Play and Stop do, as far as the GPU can tell.
START_TEST(a_hundred_games_drawn_in_turn_leave_nothing_on_the_gpu) {
    TestSample zoo;
    ck_assert(test_sample_open(TEST_ZOO, NULL, &zoo));
    TestCanvas canvas = test_canvas_open(32, 32, NULL);
    TdGpu *gpu = td_renderer_gpu(canvas.renderer);
    TdGpuStatistics early = {0};
    for (int round = 0; round < 100; round++) {
        TdGameInstance *instance = start(zoo.resource);
        test_step(instance, 1);
        scene_show(&canvas, (TdGameView){instance});
        td_instance_destroy(instance);
        if (round == 20)
            early = gpu->backend->statistics(gpu);
    }
    ck_assert_uint_le(gpu->backend->statistics(gpu).objects, early.objects);
    ck_assert_uint_le(gpu->backend->statistics(gpu).bytes, early.bytes);
    test_canvas_close(&canvas);
    test_sample_close(&zoo);
}
END_TEST

TEST_MAIN(shapes_materials_tiles_and_tables_change_in_one_instance_alone,
          games_in_one_process_match_their_solo_runs_in_any_order,
          table_order_ties_and_random_numbers_are_alike_in_another_process,
          a_user_of_any_name_keeps_saves_and_a_profile,
          a_hundred_games_drawn_in_turn_leave_nothing_on_the_gpu)
