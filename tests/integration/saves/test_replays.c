// --record, --input and --verify, and the recording that a fault leaves.
#include "runtime/app/app.h"
#include "runtime/game/timeline_private.h"
#include "tests/integration/saves/quest.h"
#include "tests/support/desktop.h"
#include "tests/support/game.h"

START_TEST(a_recording_replays_without_the_slots_and_profile_that_it_read) {
    copy_quest();
    quest("--ticks 500 --seed 1 --save-dir saves --eval 'saves.write(\"one\"); "
          "profile.set(\"volume\", 0.5)'");
    write_presses("5:walk 10:look 70:load 100:save 110:look 130:load 140:look");
    const char *played = quest("--input log.jsonl --ticks 200 --seed 99 --save-dir saves --verify "
                               "--record run.jsonl --report");
    assert_contains(played, "loaded tick 500\nsaved one\nloaded tick 530\n");
    test_run("rm -r saves");
    const char *replayed = quest("--input run.jsonl --verify --record again.jsonl --report");
    assert_contains(replayed, "loaded tick 500\nsaved one\nloaded tick 530\n");
    ck_assert_str_eq(reported_hash(replayed), reported_hash(played));
    ck_assert_int_eq(test_run("cmp run.jsonl again.jsonl").status, 0);
    // Watching a replay leaves one's own saves alone.
    ck_assert_str_eq(test_run("find \"$XDG_DATA_HOME\" -type f").out, "");
}
END_TEST

START_TEST(a_recording_carries_how_the_run_began) {
    copy_quest();
    test_run("sed s/30/90/ quest/main.scene.json >quest/other.scene.json");
    test_write("log.jsonl", "{\"tick\":3,\"action\":\"jump\",\"value\":1}\n");
    const char *hash = reported_hash(
        quest("--ticks 70 --seed 18446744073709551615 --scene other.scene.json "
              "--set 'input.actions={\"walk\":[],\"save\":[],\"load\":[],\"look\":[],\"jump\":[]}' "
              "--input log.jsonl --record a.jsonl --save a.save --report"));
    ck_assert_str_eq(reported_hash(quest("--input a.jsonl --report")), hash);
    const char *output = quest("--input a.jsonl --instances 2 --report");
    ck_assert_str_eq(reported_hash(strchr(output, '\n')), hash);

    hash = reported_hash(quest("--load a.save --ticks 100 --record b.jsonl --report"));
    test_run("rm a.save");
    ck_assert_str_eq(reported_hash(quest("--input b.jsonl --report")), hash);
}
END_TEST

START_TEST(a_changed_game_drifts) {
    copy_quest();
    write_presses("130:walk");
    quest("--input log.jsonl --ticks 300 --record run.jsonl");
    test_run("sed -i 's/speed \\* dt/speed/' quest/hero.lua");
    TestRun run = try_quest("--input run.jsonl");
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.err, "run.jsonl: the replay has drifted at tick 180");
    assert_contains(run.err, "up to tick 120");

    test_run("sed -i 's/\"simulation\":1/\"simulation\":0/' run.jsonl");
    assert_contains(try_quest("--input run.jsonl --ticks 1").err,
                    "run.jsonl:1: warning: recorded with simulation version 0");
    assert_contains(try_quest("--ticks 1 --record nowhere/run.jsonl").err,
                    "nowhere/run.jsonl: cannot write the recording");
}
END_TEST

START_TEST(a_recording_that_was_cut_plays_as_far_as_it_goes) {
    copy_quest();
    write_presses("30:walk");
    const char *hash = reported_hash(quest("--input log.jsonl --ticks 60 --report"));
    quest("--input log.jsonl --ticks 130 --record run.jsonl");
    const char *whole = test_read("run.jsonl"), *next = strstr(whole, "\n{\"tick\":120");
    ck_assert_ptr_nonnull(next);
    const char *const ends[] = {"{", "{\"tick\":120,\"ha", "{\"tick\":61,\"typed\":\"\xC3"};
    for (size_t i = 0; i < TD_COUNT(ends); i++) {
        test_write("cut.jsonl", test_format("%.*s\n%s", (int)(next - whole), whole, ends[i]));
        TestRun run = try_quest("--input cut.jsonl --report");
        assert_contains(run.err, "warning: the recording is cut short here");
        ck_assert_int_eq(run.status, 0);
        ck_assert_str_eq(reported_hash(run.out), hash);
    }
    // A slip in a log that somebody typed is still an error.
    test_write("typed.jsonl", "{\"tick\": 1, \"action\": \"walk\"}\n{\"tick\": 2");
    ck_assert_int_eq(try_quest("--input typed.jsonl --ticks 5").status, 1);
}
END_TEST

START_TEST(a_fault_leaves_a_recording_that_repeats_it) {
    copy_quest();
    test_run(
        "sed -i 's/^function Hero:update(dt)/& if input.down(\"walk\") and math.random(50) == 1 "
        "then error(\"tripped\") end/' quest/hero.lua");
    write_presses("5:save 20:load 40:walk");
    TestRun first = try_quest("--input log.jsonl --ticks 5000 --seed 12");
    ck_assert_int_eq(first.status, 1);
    assert_contains(first.err, "tripped");
    const char *flag = strstr(first.err, "--input ");
    ck_assert_msg(flag, "%s", first.err);
    test_run("rm \"$XDG_DATA_HOME\"/tandem/Quest/one.save");
    TestRun second = try_quest(flag);
    ck_assert_int_eq(second.status, 1);
    ck_assert_str_eq(second.err, first.err);
}
END_TEST

START_TEST(an_app_rewinds_an_instance_out_of_its_fault) {
    TdError error;
    copy_quest();
    test_run("sed -i 's/^function Hero:update(dt)/& assert(game.tick() < 100)/' quest/hero.lua");
    TestGame game = test_game_start("quest");
    test_step(game.instance, 80);
    TdAppDef def = {game.resource, .limited = true, .ticks = 200,
                    .run.timeline.keyframe_ticks = 30};
    TdApp *app = td_app_create(&def, &error);
    assert_ok(app && td_app_run(app, &error));
    ck_assert(td_app_faulted(app, 0));
    assert_fails(td_app_seek(app, 0, 100, &error), "has 0 to 99");
    assert_ok(td_app_seek(app, 0, 80, &error));
    ck_assert(!td_app_faulted(app, 0));
    ck_assert_uint_eq(test_hash(td_app_instance(app, 0)), test_hash(game.instance));
    td_app_destroy(app);
    test_game_close(&game);
}
END_TEST

START_TEST(a_project_can_ask_for_keyframes) {
    TdError error;
    test_write("main.scene.json", "{\"format\": 1, \"entities\": []}");
    test_write("project.json", "{\"format\": 1, \"start_scene\": \"main.scene.json\", "
                               "\"extensions\": {\"saves\": {\"keyframe_ticks\": 7}}}");
    TestGame game = test_game_start(".");
    TdRun *run = td_run_create(&(TdRunDef){.resource = game.resource}, &error);
    assert_ok(run && td_run_start(run, &error));
    while (td_run_tick(run) < 15)
        assert_ok(td_run_step(run, NULL, &error));
    ck_assert_int_eq(td_timeline_keyframe(td_run_timeline(run), 14), TD_KEYFRAME_PERIODIC);
    ck_assert_int_ne(td_timeline_keyframe(td_run_timeline(run), 15), TD_KEYFRAME_PERIODIC);
    td_run_destroy(run);
    test_game_close(&game);
}
END_TEST

START_TEST(verify_catches_state_outside_self) {
    const char *const hidden[] = {
        "local count = 0\nlocal function bump() count = count + 1; return count end\n",
        "local Items = require 'lib.items'\n"
        "local function bump() Items.n = (Items.n or 0) + 1; return Items.n end\n"};
    copy_quest();
    for (size_t i = 0; i < TD_COUNT(hidden); i++) {
        test_write("quest/hero.lua",
                   test_format("%slocal Hero = { properties = { speed = 1 } }\n"
                               "function Hero:update() self.stats = { steps = bump() } end\n"
                               "return Hero\n",
                               hidden[i]));
        quest("--ticks 10");
        TestRun run = try_quest("--ticks 10 --verify");
        ck_assert_int_eq(run.status, 1);
        assert_contains(run.err, "verify failed at tick 2");
        assert_contains(run.err,
                        "system \"script\", entity \"hero\", field self.stats.steps: 2 -> 1");
    }
}
END_TEST

// Presses the project's own actions at random, so that more than a title screen is verified.
static void write_random_input(const char *project) {
    const TdValue *extensions = td_value_find(test_json(test_read(project)), "extensions");
    const TdValue *actions = td_value_find(td_value_find(extensions, "input"), "actions");
    TdRandom random = td_random_seeded(2);
    const char *log = "";
    for (int tick = 10; actions && actions->count && tick < 200; tick += 5) {
        const char *action = actions->items[td_random_below(&random, actions->count)].key;
        if (strcmp(action, "back") != 0 && strcmp(action, "quit") != 0)
            log = test_format("%s{\"tick\":%d,\"action\":\"%s\",\"value\":%d}\n", log, tick, action,
                              td_random_below(&random, 3) != 0);
    }
    test_write("log.jsonl", log);
}

static void verify_sample(void *count, const char *name) {
    const char *project = test_format(TEST_SOURCE_DIR "/projects/%s/project.json", name);
    if (td_file_info(project).kind != TD_FILE_REGULAR)
        return;
    write_random_input(project);
    TestRun run = test_run(
        "tandem-player '%s' --headless --verify --ticks 200 --input log.jsonl --report", project);
    ck_assert_msg(!run.status, "%s: %.1500s", name, run.err);
    ++*(int *)count;
}

START_TEST(every_sample_project_verifies) {
    TdError error;
    int count = 0;
    assert_ok(td_folder_list(TEST_SOURCE_DIR "/projects", verify_sample, &count, &error));
    ck_assert_int_gt(count, 0);
}
END_TEST

START_TEST(a_windowed_run_replays_headless) {
    copy_quest();
    test_run("sed -i 's/^function Hero:update(dt)/& state.x, state.y = input.pointer() "
             "if game.tick() == 5 then print(\"up\") end "
             "if input.released(\"look\") then game.quit() end/' quest/hero.lua");
    test_desktop_start(1);
    int player =
        test_spawn("tandem-player quest --size 160x120 --record run.jsonl --report >out 2>err");
    const char *window =
        test_await("cat err >&2; grep -q up out && xdotool search --onlyvisible --name '^Quest'");
    test_run("xdotool windowactivate --sync %s mousemove --window %s 31 17 keydown d key s", window,
             window);
    test_await("grep saved out");
    test_run("xdotool key l");
    test_await("grep loaded out");
    test_run("xdotool sleep 0.1 keyup d key o");
    ck_assert_msg(!test_join(player), "%.1500s", test_read("err"));
    test_run("rm -r \"$XDG_DATA_HOME\"/tandem");
    const char *replayed =
        quest("--input run.jsonl --eval 'return scene.find(\"hero\"):position() > 0' --report");
    assert_contains(replayed, "\ntrue\n");
    ck_assert_str_eq(reported_hash(replayed), reported_hash(test_read("out")));
}
END_TEST

TEST_MAIN(a_project_can_ask_for_keyframes,
          a_recording_replays_without_the_slots_and_profile_that_it_read,
          a_recording_carries_how_the_run_began, a_changed_game_drifts,
          a_recording_that_was_cut_plays_as_far_as_it_goes,
          a_fault_leaves_a_recording_that_repeats_it, an_app_rewinds_an_instance_out_of_its_fault,
          verify_catches_state_outside_self, every_sample_project_verifies,
          a_windowed_run_replays_headless)
