// The play session without a window: panes, their input, time travel, faults and profiles.
#include "editor/play/session.h"
#include "resources/project.h"
#include "systems/builtin.h"
#include "tests/integration/editor/play_game.h"
#include "tests/support/audio.h"
#include "tests/support/script.h"

#include <malloc.h>
#include <stdlib.h>

typedef struct Bench {
    PlaySession session;
    ConsoleLog console;
    TdJobs *jobs;
} Bench;

static PlaySession *begin(Bench *bench) {
    TdError error;
    *bench = (Bench){.session.console = &bench->console, .jobs = td_jobs_create(4)};
    TdRegistry *registry = td_builtin_registry_create(&error);
    TdGameResource *game = td_project_open(&(TdProjectDef){"game", registry, bench->jobs}, &error);
    assert_ok(game);
    play_set_game(&bench->session, game);
    td_resource_release(game);
    td_registry_release(registry);
    return &bench->session;
}

static void end(Bench *bench) {
    play_free(&bench->session);
    console_log_clear(&bench->console);
    td_jobs_destroy(bench->jobs);
}

static Pane *open_pane(PlaySession *session, uint64_t seed) {
    TdError error;
    Pane *pane = play_open(session, &(PaneSetup){.seed = seed}, NULL, &error);
    assert_ok(pane);
    return pane;
}

static void run(PlaySession *session, int ticks) {
    while (ticks--)
        play_advance(session, TD_TICK_SECONDS);
}

static void hold(PlaySession *session, bool down) {
    play_receive(session, &(TdInputEvent){TD_INPUT_CONTROL, TD_KEY_RIGHT, down});
}

// Stands for 20 ticks, walks for 10 and stands for 20.
static void walk(PlaySession *session) {
    run(session, 20);
    hold(session, true);
    run(session, 10);
    hold(session, false);
    run(session, 20);
}

static void change_hero(PlaySession *session, const char *extra) {
    TdError error;
    write_hero(extra);
    TdRevisionDef def = {.files = &(TdFileChange){"hero.lua"}, .file_count = 1};
    TdGameResource *next = td_resource_revise(session->game, &def, &error);
    assert_ok(next);
    play_set_game(session, next);
    td_resource_release(next);
    play_reload(session);
}

static const char *place_of(const Pane *pane) {
    return test_eval(pane_instance(pane), "return math.floor(scene.find('hero'):position() + 0.5)");
}

static const char *last_line(const Bench *bench) {
    return bench->console.lines.items[bench->console.lines.count - 1].text;
}

START_TEST(panes_have_their_own_scene_seed_settings_and_speed) {
    write_play_game("");
    Bench bench;
    TdError error;
    PlaySession *session = begin(&bench);
    Pane *a = open_pane(session, 1), *b = open_pane(session, 2), *twin = open_pane(session, 1);
    Pane *cave = play_open(session, &(PaneSetup){"cave.scene.json", "\nwindow.size=[64,48]\n"},
                           NULL, &error);
    assert_ok(cave);
    cave->speed = 0.5f;
    run(session, 10);
    ck_assert_uint_eq(test_hash(pane_instance(a)), test_hash(pane_instance(twin)));
    ck_assert_uint_ne(test_hash(pane_instance(a)), test_hash(pane_instance(b)));
    ck_assert_uint_eq(pane_tick(cave), 5);
    assert_eval(pane_instance(cave), "return scene.find('exit') ~= nil", "true");
    assert_contains(test_json_text(td_resource_project(td_instance_resource(pane_instance(cave)))),
                    "[64,48]");

    assert_fails(play_restart(a, &(PaneSetup){.settings = "window.sise=[1,1]"}, &error), "size");
    play_step(a);
    run(session, 3);
    ck_assert_uint_eq(pane_tick(a), 11);
    ck_assert_uint_eq(pane_tick(b), 13);
    end(&bench);
}

START_TEST(input_goes_to_the_focused_pane_or_to_all) {
    write_play_game("");
    Bench bench;
    PlaySession *session = begin(&bench);
    Pane *a = open_pane(session, 1), *b = open_pane(session, 2);
    hold(session, true);
    run(session, 10);
    play_focus(session, a); // which lets go of the key in the other
    run(session, 10);
    ck_assert_str_eq(place_of(a), "0");
    ck_assert_str_eq(place_of(b), "10");
    session->input_to_all = true;
    walk(session);
    ck_assert_str_eq(place_of(a), "10");
    ck_assert_str_eq(place_of(b), "20");
    end(&bench);
}

START_TEST(the_past_replays_until_a_key_takes_over) {
    write_play_game("");
    Bench bench;
    TdError error;
    PlaySession *session = begin(&bench);
    Pane *pane = open_pane(session, 1);
    walk(session);
    ck_assert(play_eval(pane, "state.luck = 7"));
    run(session, 5);
    uint64_t hash = test_hash(pane_instance(pane));

    assert_ok(play_seek(pane, 25, &error));
    ck_assert(play_eval(pane, "game.tick(), 1 + 1"));
    ck_assert_str_eq(last_line(&bench), "25, 2");
    ck_assert_str_eq(place_of(pane), "5");
    pane->paused = false;
    run(session, 30);
    ck_assert_uint_eq(test_hash(pane_instance(pane)), hash);

    assert_ok(play_seek(pane, 5, &error));
    pane->paused = false;
    hold(session, true);
    run(session, 3);
    ck_assert_uint_eq(pane_last_tick(pane), 8);
    ck_assert_str_eq(place_of(pane), "3");
    end(&bench);
}

START_TEST(a_changed_property_shows_where_it_first_matters) {
    write_play_game("");
    Bench bench;
    TdError error;
    PlaySession *session = begin(&bench);
    Pane *original = open_pane(session, 1);
    walk(session);
    assert_ok(play_seek(original, 10, &error));
    Pane *same = play_fork(original, true, &error), *fork = play_fork(original, true, &error);
    assert_ok(same && fork);
    ck_assert(play_eval(fork, "scene.find('hero'):script().speed = 120.0"));
    ck_assert_str_eq(fork->comparison.changes.rows.items[0].field, "self.speed");
    original->searching = true;
    while (play_advance(session, 0)) {
    }
    ck_assert_uint_eq(pane_tick(fork), 21);
    ck_assert_uint_eq(fork->comparison.first_tick, 21);
    ck_assert_uint_eq(fork->comparison.first.total, 1);
    ck_assert_str_eq(fork->comparison.first.rows.items[0].entity, "hero");
    ck_assert_str_eq(fork->comparison.first.rows.items[0].field, "transform.position");

    assert_ok(play_seek(fork, 50, &error));
    original->paused = false;
    walk(session); // live input reaches followers too
    ck_assert_str_eq(place_of(original), "20");
    ck_assert_str_eq(place_of(fork), "40");
    ck_assert(!same->comparison.differs);
    ck_assert_uint_eq(test_hash(pane_instance(same)), test_hash(pane_instance(original)));

    play_close(original);
    run(session, 1);
    ck_assert_uint_eq(pane_tick(fork), 101);
    end(&bench);
}

START_TEST(a_changed_script_reaches_only_the_fork) {
    write_play_game("");
    Bench bench;
    TdError error;
    PlaySession *session = begin(&bench);
    Pane *original = open_pane(session, 1);
    walk(session);
    assert_ok(play_seek(original, 0, &error));
    Pane *fork = play_fork(original, true, &error);
    assert_ok(fork);
    change_hero(session, "if x > 4.5 then state.far = true end");
    assert_ok(play_seek(fork, 50, &error));
    ck_assert(original->stale);
    ck_assert_uint_eq(fork->comparison.first_tick, 25);
    ck_assert_str_eq(fork->comparison.first.rows.items[0].field, "state.far");
    play_pin(original, false);
    play_step(original);
    assert_eval(pane_instance(original), "return state.far", "true");
    end(&bench);
}

START_TEST(a_fault_pauses_and_a_mend_goes_on) {
    write_play_game("");
    write_hero("if game.tick() == 25 then error('oops') end");
    Bench bench;
    TdError error;
    PlaySession *session = begin(&bench);
    Pane *other = open_pane(session, 1);
    other->paused = true;
    Pane *pane = open_pane(session, 1);
    walk(session);
    ck_assert(pane->faulted && pane->paused && !other->faulted);
    ck_assert_uint_eq(pane_tick(pane), 25);
    ck_assert_int_eq(pane->fault.line, 7);
    ck_assert(console_find_place(bench.console.lines.items[0].text, &error));
    ck_assert_str_eq(error.file, "hero.lua");
    ck_assert_int_eq(error.line, 7);

    change_hero(session, "if game.tick() == 25 then error('again') end");
    ck_assert(pane->faulted);
    assert_contains(pane->fault.message, "again");
    change_hero(session, "");
    run(session, 10);
    ck_assert(!pane->faulted);
    ck_assert_uint_eq(pane_tick(pane), 34);
    ck_assert_str_eq(place_of(pane), "4");
    end(&bench);
}

START_TEST(a_game_that_fails_to_start_starts_once_mended) {
    write_play_game("");
    write_hero("not Lua");
    Bench bench;
    TdError error;
    PlaySession *session = begin(&bench);
    Pane *pane = open_pane(session, 1);
    ck_assert(pane->faulted);
    assert_fails(play_fork(pane, true, &error), "failed as it started");
    change_hero(session, "");
    run(session, 2);
    ck_assert_uint_eq(pane_tick(pane), 2);
    end(&bench);
}

START_TEST(named_differences_are_kept_however_many_others_there_are) {
    Differences differences = {0};
    for (int i = 0; i <= DIFFERENCES_MOST_ROWS; i++)
        differences_add(&differences, &(TdDifference){"scene", "entity:9.1", "transform"});
    differences_add(&differences, &(TdDifference){"script", "", "state.gold"});
    ck_assert_str_eq(differences.rows.items[0].field, "state.gold");
    ck_assert_uint_eq(differences.rows.count, DIFFERENCES_MOST_ROWS);
    ck_assert_uint_eq(differences.total, DIFFERENCES_MOST_ROWS + 2);
    differences_clear(&differences);
}

static void write_beep(void) {
    test_run("python3 -c \"import wave; w = wave.open('game/beep.wav', 'w'); "
             "w.setparams((1, 2, 8000, 0, 'NONE', '')); w.writeframes(bytes(32000)); w.close()\"");
}

static const char *files_now(void) {
    return test_run("find game \"$XDG_DATA_HOME\" -type f | sort | xargs cksum").out;
}

START_TEST(a_hundred_rounds_give_one_trace_and_leave_nothing) {
    write_play_game("");
    write_beep();
    write_hero("if game.tick() == 1 then audio.play('beep.wav') "
               "state.runs = profile.get('runs', 0) + #saves.list() profile.set('runs', 5) "
               "saves.write('quick') end");
    Bench bench;
    TdError error;
    PlaySession *session = begin(&bench);
    char folder[TD_PATH_SIZE];
    assert_ok(td_slots_default_folder(session->game, folder, &error));
    test_write(test_format("%s/quick.save", folder), "the player's own");
    setenv("ALSOFT_DRIVERS", "null", true);
    session->speakers = td_speakers_create(&(TdSpeakersDef){test_audio_backend}, &error);
    const char *files = files_now();
    uint64_t trace = 0;
    size_t held = 0;
    for (int round = 0; round < 100; round++) {
        Pane *pane = open_pane(session, 3);
        hold(session, true);
        run(session, 5);
        ck_assert_msg(!pane->faulted, "%s", pane->fault.message);
        ck_assert_uint_eq(td_speakers_voices(session->speakers), 1);
        trace = round ? trace : test_hash(pane_instance(pane));
        ck_assert_uint_eq(test_hash(pane_instance(pane)), trace);
        if (!round)
            assert_eval(pane_instance(pane), "return state.runs", "1");
        play_stop(session);
        ck_assert_uint_eq(td_speakers_voices(session->speakers), 0);
        if (round == 20)
            held = mallinfo2().uordblks;
    }
    ck_assert_uint_le(mallinfo2().uordblks, held + 8192);
    ck_assert_str_eq(files_now(), files);
    td_speakers_destroy(session->speakers);
    session->speakers = NULL;
    end(&bench);
}

START_TEST(a_trace_holds_each_system_of_each_pane_and_changes_nothing) {
    write_play_game("");
    Bench bench;
    TdError error;
    PlaySession *session = begin(&bench);
    Pane *unwatched = open_pane(session, 1);
    run(session, 3);
    unwatched->paused = session->profiling = true;
    Pane *pane = open_pane(session, 1);
    run(session, 3);
    ck_assert_uint_eq(test_hash(pane_instance(pane)), test_hash(pane_instance(unwatched)));
    ck_assert_uint_eq(profile_count(&unwatched->profile), 0);
    assert_ok(play_write_trace(session, "trace.json", &error));
    TestRun check =
        test_run("python3 -c \"import json; all = json.load(open('trace.json'))['traceEvents']; "
                 "ticks = [e for e in all if e['name'] == 'tick']; "
                 "spans = [e for e in all if e['name'] == 'script']; "
                 "print([t['args']['tick'] for t in ticks], sum(s['dur'] for s in spans) > 0, "
                 "{any(t['ts'] <= s['ts'] <= t['ts'] + t['dur'] for t in ticks) for s in spans}, "
                 "[e['args']['script'] > 0 for e in all if e['name'] == 'state'])\"");
    ck_assert_str_eq(check.out, "[1, 2, 3] True {True} [True]\n");
    end(&bench);
}

TEST_MAIN(panes_have_their_own_scene_seed_settings_and_speed,
          input_goes_to_the_focused_pane_or_to_all, the_past_replays_until_a_key_takes_over,
          a_changed_property_shows_where_it_first_matters, a_changed_script_reaches_only_the_fork,
          a_fault_pauses_and_a_mend_goes_on, a_game_that_fails_to_start_starts_once_mended,
          named_differences_are_kept_however_many_others_there_are,
          a_hundred_rounds_give_one_trace_and_leave_nothing,
          a_trace_holds_each_system_of_each_pane_and_changes_nothing)
