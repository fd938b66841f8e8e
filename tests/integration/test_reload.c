// Hot reload: which edits are noticed, what the game keeps, and what a broken edit leaves.
#include "resources/reload.h"
#include "runtime/app/run.h"
#include "systems/builtin.h"
#include "tests/plugins/tally.h"
#include "tests/support/script.h"

#include <stdio.h>

typedef struct Session {
    TdReloader *reloader;
    TdGameInstance *instance;
    double now;
} Session;

static TdRegistry *create_registry(const void *user, TdError *error) {
    (void)user;
    return td_builtin_registry_create(error);
}

static bool poll(Session *session) {
    return td_reloader_poll(session->reloader, ++session->now);
}

static Session start(void) {
    TdError error;
    TdRegistry *registry = create_registry(NULL, &error);
    TdGameResource *resource = td_project_open(
        &(TdProjectDef){.path = ".", .registry = registry, .reloadable = true}, &error);
    assert_ok(resource);
    Session session = {td_reloader_create(&(TdReloaderDef){resource, create_registry}, &error),
                       td_instance_create(resource, NULL, &error)};
    assert_ok(session.reloader && session.instance && td_instance_start(session.instance, &error));
    td_resource_release(resource);
    td_registry_release(registry);
    return session;
}

static void stop(Session *session) {
    td_instance_destroy(session->instance);
    td_reloader_destroy(session->reloader);
}

static bool try_reload(Session *session, TdError *error) {
    ck_assert_msg(!poll(session), "a file must be at rest before it is read");
    ck_assert_msg(poll(session), "the edit was not noticed");
    const TdGameResource *next = td_reloader_prepare(session->reloader, error);
    TdGameInstance *successor =
        next ? td_reload_instance(session->instance, next, NULL, error) : NULL;
    td_reloader_finish(session->reloader, successor != NULL);
    if (successor) {
        td_instance_destroy(session->instance);
        session->instance = successor;
    }
    ck_assert(!poll(session));
    return successor != NULL;
}

// Runs one tick, and then the chunk.
static const char *after_tick(Session *session, const char *chunk) {
    test_step(session->instance, 1);
    return test_eval(session->instance, chunk);
}

// Times are set outright, since two writes can fall within one step of the disk's clock.
static void edit(Session *session, const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    ck_assert(file && fputs(text, file) >= 0 && fclose(file) == 0);
    ck_assert_int_eq(test_run("touch -d @%d '%s'", 1000 + (int)session->now, path).status, 0);
}

static const char *adder(const char *amount) {
    return test_format("local M = {}\nfunction M:start() state.sum = 0; self.ticks = 0 end\n"
                       "function M:update() self.ticks = self.ticks + 1\n"
                       "state.sum = state.sum + %s end\nreturn M",
                       amount);
}

static Session start_adder(const char *amount) {
    test_write("project.json", "{\"start_scene\": \"main.scene.json\"}");
    test_write("main.scene.json", "{\"entities\": [{\"id\": \"a\", \"components\": "
                                  "{\"script\": {\"file\": \"a.lua\"}}}]}");
    test_write("a.lua", adder(amount));
    return start();
}

#define SUM "return state.sum, scene.find('a'):script().ticks"

START_TEST(each_way_of_saving_reloads_and_keeps_the_state) {
    Session session = start_adder("1");
    TdError error;
    ck_assert_str_eq(after_tick(&session, SUM), "1,1");
    edit(&session, "a.lua", adder("2"));
    assert_ok(try_reload(&session, &error));
    ck_assert_str_eq(after_tick(&session, SUM), "3,2");

    edit(&session, "a.lua~", adder("4"));
    ck_assert_int_eq(test_run("mv a.lua~ a.lua").status, 0);
    assert_ok(try_reload(&session, &error));
    ck_assert_str_eq(after_tick(&session, SUM), "7,3");

    ck_assert_int_eq(remove("a.lua"), 0);
    ck_assert(!poll(&session) && !poll(&session) && !poll(&session));
    ck_assert_str_eq(after_tick(&session, SUM), "11,4");
    edit(&session, "a.lua", adder("8"));
    assert_ok(try_reload(&session, &error));
    ck_assert_str_eq(after_tick(&session, SUM), "19,5");
    stop(&session);
}
END_TEST

START_TEST(a_file_that_never_rests_does_not_hold_up_the_others) {
    test_write("busy.lua", "return {}");
    Session session = start_adder("#{require 'busy'}");
    TdError error;
    ck_assert_str_eq(after_tick(&session, SUM), "1,1");
    edit(&session, "a.lua", adder("#{require 'busy'} + 1"));
    do {
        ck_assert_int_lt((int)session.now, 20);
        edit(&session, "busy.lua", "return { -- half written");
    } while (!poll(&session));
    assert_ok(td_reloader_prepare(session.reloader, &error));
    size_t count;
    ck_assert_str_eq(td_reloader_changes(session.reloader, &count)->path, "a.lua");
    ck_assert_uint_eq(count, 1);
    td_reloader_finish(session.reloader, true);

    edit(&session, "busy.lua", "return {}");
    assert_ok(try_reload(&session, &error));
    ck_assert_str_eq(td_reloader_changes(session.reloader, &count)->path, "busy.lua");
    ck_assert_str_eq(after_tick(&session, SUM), "3,2");
    stop(&session);
}
END_TEST

START_TEST(a_broken_edit_keeps_the_last_good_version) {
    Session session = start_adder("1");
    TdError error;
    uint64_t hash = test_hash(session.instance);
    edit(&session, "a.lua", adder("+"));
    assert_fails(try_reload(&session, &error), "a.lua:4:");
    edit(&session, "a.lua", adder("state.absent"));
    assert_fails(try_reload(&session, &error), "a.lua:4: attempt to perform arithmetic");
    edit(&session, "project.json", "{");
    assert_fails(try_reload(&session, &error), "project.json:1:");
    ck_assert_uint_eq(test_hash(session.instance), hash);
    ck_assert_str_eq(after_tick(&session, SUM), "1,1");

    edit(&session, "project.json", "{\"start_scene\": \"main.scene.json\"}");
    edit(&session, "a.lua", adder("10"));
    assert_ok(try_reload(&session, &error));
    ck_assert_str_eq(after_tick(&session, SUM), "11,2");
    stop(&session);
}
END_TEST

START_TEST(renaming_a_running_game_says_how_to_go_on) {
    Session session = start_adder("1");
    TdError error;
    edit(&session, "project.json", "{\"name\": \"New\"}");
    assert_fails(try_reload(&session, &error), "saves from \"\" to \"New\", so restart it");
    ck_assert_str_eq(after_tick(&session, SUM), "1,1");
    stop(&session);
}
END_TEST

START_TEST(a_file_that_only_the_failed_edit_wanted_is_watched) {
    Session session = start_adder("1");
    TdError error;
    edit(&session, "a.lua",
         test_format("local tuning = require 'tuning' %s", adder("tuning.step")));
    assert_fails(try_reload(&session, &error), "tuning.lua");
    edit(&session, "tuning.lua", "return {step = 5}");
    assert_ok(try_reload(&session, &error));
    ck_assert_str_eq(after_tick(&session, SUM), "5,1");
    edit(&session, "tuning.lua", "return {step = 6}");
    assert_ok(try_reload(&session, &error));
    ck_assert_str_eq(after_tick(&session, SUM), "11,2");
    stop(&session);
}
END_TEST

START_TEST(a_property_that_still_holds_its_default_takes_the_new_one) {
    test_write("project.json", "{\"start_scene\": \"main.scene.json\"}");
    test_write(
        "main.scene.json",
        "{\"entities\": [{\"id\": \"a\", \"components\": {\"script\": {\"file\": \"a.lua\"}}},"
        "{\"id\": \"b\", \"components\": {\"script\": {\"file\": \"a.lua\", "
        "\"properties\": {\"speed\": 7}}}}]}");
    test_write("a.lua", "return {properties = {speed = 1, lives = 3, tint = {1, 0}}}");
    Session session = start();
    after_tick(&session, "scene.find('a'):script().lives = 2");
    edit(&session, "a.lua",
         "return {properties = {speed = 2, lives = 9, tint = {0, 1}, new = 'x'}}");
    TdError error;
    assert_ok(try_reload(&session, &error));
#define PROPERTIES(id)                                                                             \
    "local s = scene.find('" id "'):script() return s.speed, s.lives, s.tint, s.new"
    ck_assert_str_eq(after_tick(&session, PROPERTIES("a")), "2,2,[0,1],\"x\"");
    ck_assert_str_eq(after_tick(&session, PROPERTIES("b")), "7,9,[0,1],\"x\"");
    stop(&session);
}
END_TEST

static const char *scene_of(const char *entities) {
    return test_format("{\"entities\": [%s]}", entities);
}

START_TEST(a_scene_edit_changes_only_what_was_edited) {
    test_write("project.json", "{\"start_scene\": \"main.scene.json\"}");
    test_write("hello.lua", "return {start = function() state.greeted = true end}");
    test_write("main.scene.json",
               scene_of("{\"id\": \"a\", \"components\": {\"motion\": {\"velocity\": [60, 0, 0]},"
                        "  \"sprite\": {\"layer\": 1, \"flip_x\": true}}},"
                        "{\"id\": \"b\", \"components\": {\"sprite\": {}}},"
                        "{\"id\": \"removed\"}, {\"id\": \"killed\"}, {}"));
    Session session = start();
    after_tick(&session, "scene.find('killed'):destroy()");
    edit(&session, "main.scene.json",
         scene_of("{\"id\": \"new\", \"components\": {\"script\": {\"file\": \"hello.lua\"}}},"
                  "{\"parent\": \"new\"},"
                  "{\"id\": \"a\", \"components\": {\"motion\": {\"velocity\": [60, 0, 0]},"
                  "  \"sprite\": {\"layer\": 5}}},"
                  "{\"id\": \"b\", \"parent\": \"a\", \"components\": {\"motion\": {},"
                  "  \"transform\": {\"position\": [0, 4, 0]}}},"
                  "{\"id\": \"killed\", \"components\": {\"sprite\": {}}}, {}"));
    TdError error;
    assert_ok(try_reload(&session, &error));
    ck_assert_str_eq(after_tick(&session, "local a = scene.find('a') return a:position(), "
                                          "a:get('sprite', 'layer'), a:get('sprite', 'flip_x')"),
                     "2.0,5,false");
    assert_eval(session.instance,
                "local b = scene.find('b') return b:has('sprite'), b:has('motion'), "
                "b:parent():id(), b:position()",
                "false,true,\"a\",0.0,4.0,0.0");
    assert_eval(session.instance,
                "return scene.find('removed'), scene.find('killed'), state.greeted, "
                "#scene.find('new'):children(), scene.count()",
                "null,null,true,1,5");
    stop(&session);
}
END_TEST

START_TEST(a_prefab_edit_reaches_its_copies_and_spares_their_overrides) {
    test_write("project.json", "{\"start_scene\": \"main.scene.json\"}");
    test_write("main.scene.json", scene_of("{\"id\": \"placed\", \"prefab\": \"orb.scene.json\"}"));
    test_write("orb.scene.json", scene_of("{\"components\": {\"sprite\": {\"layer\": 1}}}"));
    Session session = start();
    after_tick(&session, "state.orbs = {scene.find('placed'), scene.spawn('orb.scene.json'),"
                         "scene.spawn('orb.scene.json', {sprite = {layer = 8}})}");
    edit(&session, "orb.scene.json",
         scene_of("{\"components\": {\"sprite\": {\"layer\": 2}}}, {\"id\": \"glow\"}"));
    TdError error;
    assert_ok(try_reload(&session, &error));
    ck_assert_str_eq(after_tick(&session, "local seen = {} for i, orb in ipairs(state.orbs) do "
                                          "seen[i] = {orb:get('sprite', 'layer'), #orb:children()} "
                                          "end return seen, scene.count()"),
                     "[[2,1],[2,1],[8,1]],6");
    edit(&session, "orb.scene.json",
         scene_of("{\"components\": {\"sprite\": {\"layer\": \"top\"}}}"));
    assert_fails(try_reload(&session, &error), "orb.scene.json:1: ");
    stop(&session);
}
END_TEST

START_TEST(a_run_lets_go_of_old_revisions) {
    Session session = start_adder("1");
    TdError error;
    TdRun *run = td_run_create(&(TdRunDef){td_reloader_resource(session.reloader)}, &error);
    assert_ok(run && td_run_start(run, &error));
    for (int i = 1; i <= 200; i++) {
        const char *text = adder(test_format("%d", i));
        TdFileChange change = {"a.lua", text, strlen(text)};
        TdGameResource *next =
            td_resource_revise(td_instance_resource(td_run_instance(run)),
                               &(TdRevisionDef){.files = &change, .file_count = 1}, &error);
        TdGameInstance *successor = td_reload_instance(td_run_instance(run), next, NULL, &error);
        assert_ok(successor && td_run_changed(run, successor, &error) &&
                  td_run_step(run, NULL, &error));
        td_resource_release(next);
    }
    assert_eval(td_run_instance(run), SUM, "20100,200");
    // The scene, the session's script, and one script for each revision within reach.
    TdAssets *assets = td_resource_assets(td_reloader_resource(session.reloader));
    ck_assert_int_eq(td_assets_statistics(assets).loaded, 2 + TD_TIMELINE_MOST_RELOADS + 1);
    ck_assert_int_eq(td_timeline_first(td_run_timeline(run)), 199 - TD_TIMELINE_MOST_RELOADS);
    assert_ok(td_run_seek(run, 195, &error));
    assert_eval(td_run_instance(run), SUM, "19110,195");
    td_run_destroy(run);
    stop(&session);
}
END_TEST

START_TEST(a_plugin_crosses_a_reload_that_adds_a_field) {
    write_tally_project();
    build_plugin(TALLY_SOURCE, "", "plugins/tally" SO);
    build_plugin(TALLY_SOURCE, "-DTALLY_SECOND", "second" SO);
    Session session = start();
    TdError error;
    ck_assert_str_eq(after_tick(&session, READ_TALLY), "4,1");

    edit(&session, "a.step", "three");
    assert_fails(try_reload(&session, &error), "a.step:1: a step is a small whole number");
    edit(&session, "a.step", "9");
    assert_ok(try_reload(&session, &error));
    ck_assert_str_eq(after_tick(&session, READ_TALLY), "14,2");

    // Written in place, as `cp` does, and at first only in part.
    ck_assert_int_eq(test_run("head -c 5000 second" SO " > plugins/tally" SO).status, 0);
    assert_fails(try_reload(&session, &error), "cut short");
    ck_assert_str_eq(after_tick(&session, READ_TALLY), "24,3");
    ck_assert_int_eq(test_run("cat second" SO " > plugins/tally" SO).status, 0);
    assert_ok(try_reload(&session, &error));
    ck_assert_str_eq(after_tick(&session, READ_TALLY), "1024,4");
    ck_assert_str_eq(after_tick(&session, "return scene.find('a'):get('tally', 'factor')"),
                     "100.0");

#ifndef _WIN32
    const char *count = "grep tally.so /proc/$PPID/maps | awk '{print $5}' | sort -u | wc -l";
    ck_assert_str_eq(test_run("%s", count).out, "1\n");
#endif
    stop(&session);
    ck_assert_str_eq(test_run("ls -A plugins").out, "tally" SO "\n");
}
END_TEST

START_TEST(an_edit_reaches_a_kept_scene) {
    const char room[] = "{\"entities\": [{\"id\": \"a\", \"components\": "
                        "{\"sprite\": {\"layer\": %d}}}, "
                        "{\"id\": \"copy\", \"prefab\": \"part.scene.json\"}%s]}";
    const char part[] = "{\"entities\": [{\"components\": {\"sprite\": {\"layer\": %d}}}]}";
    const char *layers = "return scene.count(), scene.find('a'):get('sprite', 'layer'), "
                         "scene.find('copy'):get('sprite', 'layer')";
    test_write("project.json", "{\"start_scene\": \"main.scene.json\"}");
    test_write("main.scene.json", test_format(room, 1, ""));
    test_write("cave.scene.json", test_format(room, 2, ""));
    test_write("part.scene.json", test_format(part, 3));
    Session session = start();
    test_eval(session.instance, "scene.change('cave.scene.json', true)");
    ck_assert_str_eq(after_tick(&session, layers), "2,2,3");
    TdError error;
    edit(&session, "main.scene.json", test_format(room, 4, ", {\"id\": \"new\"}"));
    assert_ok(try_reload(&session, &error));
    test_eval(session.instance, "state.spawned = scene.spawn('part.scene.json') "
                                "scene.change('main.scene.json', true)");
    ck_assert_str_eq(after_tick(&session, layers), "3,4,3");
    edit(&session, "part.scene.json", test_format(part, 5));
    assert_ok(try_reload(&session, &error));
    test_eval(session.instance, "scene.change('cave.scene.json', true)");
    ck_assert_str_eq(after_tick(&session, layers), "3,2,5");
    assert_eval(session.instance, "return state.spawned:get('sprite', 'layer')", "5");
    stop(&session);
}
END_TEST

START_TEST(a_raised_save_version_migrates_the_running_game) {
    Session session = start_adder("1 end function M:migrate(from) state.sum = state.sum * 100");
    ck_assert_str_eq(after_tick(&session, SUM), "1,1");
    TdError error;
    const char project[] = "{\"start_scene\": \"main.scene.json\", "
                           "\"extensions\": {\"saves\": {\"version\": %d}}}";
    edit(&session, "project.json", test_format(project, 1));
    assert_ok(try_reload(&session, &error));
    ck_assert_str_eq(after_tick(&session, SUM), "2,2");
    edit(&session, "project.json", test_format(project, 2));
    assert_ok(try_reload(&session, &error));
    ck_assert_str_eq(after_tick(&session, SUM), "201,3");
    stop(&session);
}
END_TEST

TEST_MAIN(each_way_of_saving_reloads_and_keeps_the_state,
          a_file_that_never_rests_does_not_hold_up_the_others, a_run_lets_go_of_old_revisions,
          a_broken_edit_keeps_the_last_good_version, renaming_a_running_game_says_how_to_go_on,
          a_file_that_only_the_failed_edit_wanted_is_watched,
          a_property_that_still_holds_its_default_takes_the_new_one,
          a_scene_edit_changes_only_what_was_edited,
          a_prefab_edit_reaches_its_copies_and_spares_their_overrides,
          a_plugin_crosses_a_reload_that_adds_a_field, an_edit_reaches_a_kept_scene,
          a_raised_save_version_migrates_the_running_game)
