// Instances that a script makes to ask a question, and saves opened beside the running game.
#include "resources/project.h"
#include "runtime/app/save_disk.h"
#include "runtime/game/view.h"
#include "tests/integration/saves/quest.h"
#include "tests/support/game.h"
#include "tests/support/gpu.h"

START_TEST(an_open_save_is_noticed_by_nobody) {
    copy_quest();
    quest("--ticks 100 --save-dir saves --eval 'saves.write(\"one\")'");
    test_run("cp -r saves before");
    const char *untouched = reported_hash(quest("--ticks 5 --report"));
    test_write("chunk.lua",
               "local other = instance.open_save('one')\n"
               "other:step(20, {{action = 'walk', value = 1}, {action = 'save', value = 1}})\n"
               "other:eval('print(1); saves.remove(\"one\"); profile.set(\"a\", 1)')\n"
               "return other:eval('return game.tick(), (scene.find(\"hero\"):position()),"
               " instance.detached()')");
    const char *output = quest("--ticks 5 --save-dir saves --eval \"$(cat chunk.lua)\" --report");
    ck_assert_msg(!strncmp(output, "[120,10.0,true]\n", 16), "%s", output);
    ck_assert_str_eq(reported_hash(output), untouched);
    ck_assert_int_eq(test_run("diff -r saves before").status, 0);
}
END_TEST

START_TEST(forks_and_new_instances_run_as_the_game_would) {
    copy_quest();
    const char *later = reported_hash(quest("--ticks 200 --seed 4 --report"));
    ck_assert_str_eq(
        quest("--ticks 50 --seed 4 --eval 'local a, b = instance.fork(), instance.create()\n"
              "a:step(150); b:step(200); return a:hash(), b:hash()'"),
        test_format("[\"%s\",\"%s\"]\n", later, later));
    ck_assert_str_eq(
        quest_eval("local a = instance.create{seed = 4}; a:step(200); return a:hash()"),
        test_format("\"%s\"\n", later));
    test_write("quest/empty.scene.json", "{}");
    ck_assert_str_eq(quest_eval("return instance.create{scene = 'empty.scene.json'}"
                                ":eval('return scene.count()')"),
                     "0\n");
}
END_TEST

START_TEST(misuse_is_an_error_that_leaves_the_game_running) {
    copy_quest();
    const char *const cases[][2] = {
        {"local a = instance.fork(); a:destroy(); a:step()", "instance"},
        {"instance.fork():step(-1)", "cannot step back"},
        {"instance.fork():step(1, {action = 'walk'})", "a list of inputs"},
        {"instance.fork():step(1, {{action = 'fly', value = 1}})", "fly"},
        {"instance.fork():eval('error(\"inner\")')", "inner"},
        {"instance.create{sead = 1}", "did you mean"},
        {"instance.create{seed = 'x'}", "seed: expected a whole number"},
        {"instance.create{systems = {'nope'}}", "nope"},
        {"instance.open_save('../x')", "cannot be a slot's name"},
        {"state.go = 'instance.fork():eval(state.go)'; instance.fork():eval(state.go)", "nest"},
    };
    for (size_t i = 0; i < TD_COUNT(cases); i++) {
        const char *output =
            quest_eval(test_format("return pcall(function() %s end)", cases[i][0]));
        assert_contains(output, "[false,");
        assert_contains(output, cases[i][1]);
    }
}
END_TEST

START_TEST(their_time_and_memory_are_the_scripts_own) {
    copy_quest();
    TestRun run =
        try_quest("--ticks 0 --set script.budget_ms=100 --eval 'instance.fork():step(1 << 60)'");
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.err, "budget");
    run = try_quest(
        "--ticks 0 --set script.memory_mb=8 --eval 'for _ = 1, 1e5 do instance.fork() end'");
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.err, "memory");
    quest("--ticks 0 --set script.memory_mb=8 --set script.budget_ms=0 "
          "--eval 'for _ = 1, 300 do instance.fork():destroy() end'");
}
END_TEST

START_TEST(a_bot_tries_its_moves_in_plan) {
    copy_quest();
    test_write("quest/hero.lua", "local Bot = { properties = { speed = 1 } }\n"
                                 "function Bot:start() state.x, state.move = 0, 0 end\n"
                                 "function Bot:update()\n"
                                 "  state.x = state.x + state.move\n"
                                 "  state.forked_in_update = pcall(instance.fork)\n"
                                 "end\n"
                                 "function Bot:plan()\n"
                                 "  local best, choice = math.huge, 0\n"
                                 "  for move = -1, 1 do\n"
                                 "    local future = instance.fork()\n"
                                 "    future:eval('state.move = ' .. move)\n"
                                 "    future:step()\n"
                                 "    local miss = math.abs(future:eval('return state.x') + 12)\n"
                                 "    if miss < best then best, choice = miss, move end\n"
                                 "  end\n"
                                 "  state.move = choice\n"
                                 "end\n"
                                 "return Bot\n");
    ck_assert_str_eq(quest("--ticks 30 --verify --record bot.jsonl "
                           "--eval 'return state.x, state.forked_in_update'"),
                     "[-12,false]\n");
    ck_assert_str_eq(quest("--input bot.jsonl --eval 'return state.x'"), "-12\n");
}
END_TEST

START_TEST(a_partial_load_reads_statistics_and_no_image) {
    TdError error;
    copy_quest();
    test_run("cp '" TEST_SOURCE_DIR "/projects/hello/art/bat.png' quest/hero.png");
    quest("--ticks 70 --save-dir saves --eval 'scene.find(\"hero\"):set(\"sprite\", \"image\", "
          "\"hero.png\")\n"
          "saves.write(\"one\")'");
    test_run("sed -i 's/^function Hero:on_load()/local down = input.down\\n& down(\"walk\")/' "
             "quest/hero.lua");
    ck_assert_str_eq(
        quest_eval(
            "return instance.open_save('one', {systems = {}}):eval([[\n"
            "  local hero = scene.find('hero')\n"
            "  return hero:script().bag.coins, (pcall(hero.get, hero, 'sprite', 'size'))]])"),
        "[5,false]\n");

    TestGame game = test_game_start("quest");
    TdAssets *assets = td_resource_assets(game.resource);
    uint64_t loads = td_assets_statistics(assets).loads;
    TdSave *save = td_save_read("saves/one.save", &error);
    assert_ok(save);
    TdInstanceDef def = {.detached = true, .systems = TD_NAMES("motion")};
    TdGameInstance *part = td_save_open(save, game.resource, &def, &error);
    assert_ok(part);
    ck_assert(!td_instance_context(part, "sprite") && !td_instance_context(part, "script"));
    ck_assert_uint_eq(td_world_find_column(td_instance_world(part), "motion", &error)->count, 1);
    test_step(part, 1);
    ck_assert_uint_eq(td_instance_tick(part), 71);
    td_instance_destroy(part);

    def = (TdInstanceDef){.log = &(TdLog){td_log_discard}, .systems = TD_NAMES("script")};
    assert_ok(part = td_save_open(save, game.resource, &def, &error));
    ck_assert_uint_eq(td_assets_statistics(assets).loads, loads);
    // The count does see an image that is opened.
    TdAssetId id;
    assert_ok(td_names_add(td_resource_names(game.resource), "hero.png", &id, &error));
    TdAsset *image = td_assets_acquire(assets, id, "image", &error);
    assert_ok(image);
    ck_assert_uint_eq(td_assets_statistics(assets).loads, loads + 1);
    td_asset_release(image);
    td_instance_destroy(part);
    td_save_destroy(save);
    test_game_close(&game);
}
END_TEST

START_TEST(a_save_is_drawn_beside_the_running_game) {
    TdError error;
    copy_quest();
    quest("--ticks 9 --save a.save --eval 'scene.find(\"hero\"):set(\"sprite\", \"color\", {0, 1, "
          "0})'");
    TestGame game = test_game_start("quest");
    uint64_t before = test_hash(game.instance);
    TdSave *save = td_save_read("a.save", &error);
    TdGameInstance *preview =
        save ? td_save_open(save, game.resource,
                            &(TdInstanceDef){.detached = true, .log = &(TdLog){td_log_discard}},
                            &error)
             : NULL;
    assert_ok(preview);

    TestCanvas canvas = test_canvas_open(1440, 720, NULL);
    TdGameView views[] = {{game.instance, canvas.target, {0, 0, 720, 720}},
                          {preview, canvas.target, {720, 0, 720, 720}}};
    assert_ok(td_views_record(NULL, views, 2, &error) &&
              td_views_draw(canvas.renderer, views, 2, &error));
    const TdImage *picture = test_canvas_finish(&canvas);
    assert_pixel(picture, 360, 360, 0xff8000ffU);
    assert_pixel(picture, 1080, 360, GREEN);
    ck_assert_uint_eq(test_hash(game.instance), before);
    td_view_free(&views[0]);
    td_view_free(&views[1]);
    test_canvas_close(&canvas);
    td_instance_destroy(preview);
    td_save_destroy(save);
    test_game_close(&game);
}
END_TEST

TEST_MAIN(an_open_save_is_noticed_by_nobody, forks_and_new_instances_run_as_the_game_would,
          misuse_is_an_error_that_leaves_the_game_running,
          their_time_and_memory_are_the_scripts_own, a_bot_tries_its_moves_in_plan,
          a_partial_load_reads_statistics_and_no_image, a_save_is_drawn_beside_the_running_game)
