// `tandem test`: what it finds, how it tells each kind of failure, and the samples' own tests.
#include "tests/support/test.h"

static void make_game(const char *tests) {
    ck_assert_int_eq(test_run("tandem new . && rm tests/player.lua").status, 0);
    if (tests)
        test_write("tests/a.lua", test_format("local tests = {}\n%s\nreturn tests", tests));
}

// Both streams, less the time.
static const char *run_tests(const char *flags, int status) {
    TestRun run = test_run("tandem test . %s > log 2>&1", flags);
    const char *log = test_run("sed 's/ in [0-9.]* s\\.$//' log").out;
    ck_assert_msg(run.status == status, "status %d: %.1500s", run.status, log);
    return log;
}

START_TEST(a_new_project_and_the_samples_pass) {
    assert_contains(test_run("tandem new . && tandem test . --verify").out, "2 passed, 0 failed");
    TestRun run = test_run("for tests in '" TEST_SOURCE_DIR "'/projects/*/tests; do "
                           "tandem test \"${tests%%/tests}\" --timeout 0 || exit; done");
    ck_assert_msg(run.status == 0, "%.1500s", run.err);
    assert_contains(run.out, "ok   tests/night.lua: a_lost_night_keeps_its_score");
    assert_contains(run.out, "ok   tests/hero.lua: a_save_keeps_the_bag");
}
END_TEST

START_TEST(failures_name_their_line_in_the_order_of_the_file) {
    make_game("function tests.z(t) t.step(3000) t.equal({a = {1, 2}}, {a = {1, 3}}, 'list') end\n"
              "function tests.y(t) print('seen') t.near(1, 1.5, 0.25) end\n"
              "function tests.x(t) print('unseen') t.fails(error) t.near(1, 1.0001) end\n"
              "function tests.w(t) t.wait_until(function() end, 5) end\n"
              "function tests.v(t) t.check(scene.fnd('a')) end\n"
              "function tests.u(t) t.skip('later') t.check(false) end\n"
              "function tests.t(t) t.fails(function() end) end\n"
              "function tests.s(t) t.check(nil) end");
    const char *expected =
        "FAIL tests/a.lua: z\ntests/a.lua:2: list: at .a[2]: expected 3, found 2\n"
        "FAIL tests/a.lua: y\n     | seen\ntests/a.lua:3: expected 1.5 within 0.25, found 1\n"
        "ok   tests/a.lua: x\n"
        "FAIL tests/a.lua: w\ntests/a.lua:5: still not so after 5 ticks\n"
        "FAIL tests/a.lua: v\n"
        "tests/a.lua:6: attempt to call a nil value (field 'fnd') (did you mean \"find\"?)\n"
        "skip tests/a.lua: u\n     later\n"
        "FAIL tests/a.lua: t\ntests/a.lua:8: expected an error, but there was none\n"
        "FAIL tests/a.lua: s\ntests/a.lua:9: expected a true value, found nil\n"
        "1 passed, 6 failed, 1 skipped\n";
    ck_assert_str_eq(run_tests("--jobs 1", 1), expected);
    ck_assert_str_eq(run_tests("--jobs 8", 1), expected);
    ck_assert_str_eq(run_tests("--filter 'a.lua: x' --verbose", 0),
                     "ok   tests/a.lua: x\n     | unseen\n1 passed, 0 failed, 0 skipped\n");
    assert_contains(run_tests("--filter absent", 1), "has no tests that match \"absent\"");
    assert_contains(run_tests("--jobs many", 2), "--jobs needs a number");
}
END_TEST

START_TEST(each_test_has_its_own_game_and_saves) {
    test_write("seeded/project.json", "{}");
    const char *first_random = test_run("tandem-player seeded --headless --ticks 0 --seed 5 "
                                        "--eval 'return math.random(1 << 30)'")
                                   .out;
    const char *body = "t.equal({state.mine, saves.list()}, {nil, {}}) state.mine = true "
                       "saves.write('one') t.step(2) t.equal(#saves.list(), 1) end\n";
    make_game(test_format(
        "function tests.a(t) %sfunction tests.b(t) %s"
        "function tests.c(t) t.start {seed = 5, scene = 'other.scene.json', "
        "settings = {['input.actions.fly'] = {'key:f'}}} t.hold('fly') t.step() "
        "t.equal({math.random(1 << 30), scene.count(), input.down('fly')}, {%s, 0, true}) end",
        body, body, first_random));
    test_write("other.scene.json", "{}");
    test_write("tests/lib/helper.lua", "return 1");
    assert_contains(run_tests("--jobs 1", 0), "3 passed");
}
END_TEST

START_TEST(misuse_and_faults_are_told_apart) {
    static const char *const cases[][2] = {
        {"t.start 'Main.scene.json'", "a.lua:3: \"Main.scene.json\" is spelt"},
        {"t.start {sed = 1}", "did you mean \"seed\"?"},
        {"t.start {seed = 'a'}", "a.lua:3: t.start: seed: expected a whole number"},
        {"t.step() t.start {}", "a.lua:3: t.start must come first"},
        {"t.step(0.5)", "a.lua:3: expected a whole number of ticks"},
        {"t.press 'move_z'", "tests/a.lua:3"},
        {"t:step()", "a.lua:3: call t's functions with a dot"},
        {"t:check(false)", "a.lua:3: call t's functions with a dot"},
        {"t:fails(print)", "a.lua:3: call t's functions with a dot"},
        {"t.fails(nil)", "a.lua:3: t.fails takes a function"},
        {"t.near(1, 1, 'note')", "a.lua:3: expected a tolerance"},
        {"t.equal(0.1 + 0.2, 0.3)", "expected 0.3, found 0.30000000000000004 (t.near"},
        {"local _ = state.score == 5", "a.lua:2: the test ran no tick and checked nothing"},
        {"t.step() return state.score == 5", "a.lua:2: the test returned false"},
        {"coroutine.wrap(function() t.step() end)() t.check(true)", "not another coroutine"},
        {"t.eqal(1, 1)", "a.lua:3: t has no \"eqal\"; it has check, equal,"},
        {"local function f() t.check() end\nf()",
         "found nil\n  called from tests/a.lua:4\n0 passed"},
        {"coroutine.yield()", "a.lua:2: a test must not yield"},
        {"scene.find('coin'):destroy() t.step()", "player.lua:20: "},
        {"scene.find('coin'):destroy() t.step()", "in tick 1\n  asked for by tests/a.lua:3\n"},
        {"saves.write('a') t.step(2) saves.load('a') t.step()", "a.lua:3: the game loaded a save"},
        {"t.start {settings = {['script.budget_ms'] = 50}} while true do end", "a.lua:3: "},
        {"end end", "FAIL tests/a.lua: (loading)\ntests/a.lua:3: "},
        {"end tests[1] = function()", "tests/a.lua: 1 is no test"},
    };
    make_game(NULL);
    assert_contains(run_tests("", 1), "has no tests; they are");
    for (size_t i = 0; i < TD_COUNT(cases); i++) {
        test_write("tests/a.lua", test_format("local tests = {}\nfunction tests.a(t)\n%s\nend\n"
                                              "return tests",
                                              cases[i][0]));
        assert_contains(run_tests("", 1), cases[i][1]);
    }
    test_write("tests/a.lua", "return {a = function(t) t.step(1e15) end}");
    assert_contains(run_tests("--timeout 0.05", 1), "a.lua:1: the test ran out of time");
}
END_TEST

START_TEST(a_bug_report_becomes_a_regression_test) {
    make_game(NULL);
    test_write("keys.jsonl", "{\"tick\": 1, \"action\": \"move_x\"}\n"
                             "{\"tick\": 1, \"action\": \"move_y\", \"value\": 0.5}\n");
#define PLAY "tandem-player . --headless --input keys.jsonl --ticks 90 --seed 4 --save-dir .saves "
    test_run(PLAY "--record tests/good.jsonl; cp player.lua .mended; "
                  "sed -i 's/state.score + 1/state.scor + 1/' player.lua; " PLAY
                  "; cp .saves/faults/*.jsonl tests/bug.jsonl");
    assert_contains(run_tests("--filter bug", 1), "FAIL tests/bug.jsonl: replay\nplayer.lua:22: ");
    test_run("cp .mended player.lua");
    test_write("tests/a.lua", "return {a = function(t) t.start {replay = 'tests/bug.jsonl'} "
                              "t.equal({state.score, game.tick()}, {1, 33}) end}");
    assert_contains(run_tests("", 0), "3 passed");
    test_run("sed -i 's/speed = 360/speed = 361/' player.lua");
    assert_contains(run_tests("--filter good", 1), "\ntests/good.jsonl: the replay has drifted");
}
END_TEST

START_TEST(junit_is_xml_whatever_was_printed) {
    make_game("tests['a <\"&>'] = function(t) print('\\1\\255]]>é') t.check(false, '<\\n') end\n"
              "function tests.b(t) t.skip() end function tests.c(t) t.step() end");
    run_tests("--junit new/out.xml", 1);
    test_write("read.py", "import xml.etree.ElementTree as E\n"
                          "all = E.parse('new/out.xml').getroot()\n"
                          "case = all[0][0]\n"
                          "print(ascii([*map(all.get, ['tests', 'failures', 'skipped']), "
                          "case.get('name'), case[0].get('message')[:18], case[1].text]))");
    ck_assert_str_eq(test_run("/usr/bin/python3 read.py").out,
                     "['3', '1', '1', 'a <\"&>', 'tests/a.lua:2: <\\n:', "
                     "'\\ufffd\\ufffd]]>\\xe9\\n']\n");
}
END_TEST

TEST_MAIN(a_new_project_and_the_samples_pass, failures_name_their_line_in_the_order_of_the_file,
          each_test_has_its_own_game_and_saves, misuse_and_faults_are_told_apart,
          a_bug_report_becomes_a_regression_test, junit_is_xml_whatever_was_printed)
