// The Windows player beside the Linux one of the same source: both must do exactly the same.
#include "tests/support/test.h"

#define FLAGS "--headless --set script.budget_ms=0 "
#define LINUX "'" TEST_SOURCE_DIR "/build/tandem-player' " FLAGS "--save-dir linux "
#define WINDOWS "tandem-player " FLAGS "--save-dir windows "
#define ADVENTURE "'" TEST_SOURCE_DIR "/projects/adventure' "
#define PLAYTHROUGH ADVENTURE "--input '" TEST_SOURCE_DIR "/projects/adventure/playthrough.jsonl' "

static const char *output(const char *player, const char *arguments) {
    TestRun run = test_run("%s%s", player, arguments);
    ck_assert_msg(run.status == 0, "%s%s: %d %.1500s", player, arguments, run.status, run.err);
    return run.out;
}

static const char *hash_after(const char *player, const char *arguments) {
    const char *hash = strstr(output(player, test_format("%s --report", arguments)), "\"hash\":");
    ck_assert_ptr_nonnull(hash);
    return test_format("%.*s", (int)strcspn(hash, ",}"), hash);
}

static void assert_same_hash(const char *arguments) {
    ck_assert_str_eq(hash_after(WINDOWS, arguments), hash_after(LINUX, arguments));
}

// A save from either system, continued on the other, ends where an unbroken run does.
static void assert_saves_cross(const char *project, const char *start, int first, int then) {
    const char *whole =
        hash_after(LINUX, test_format("%s %s --ticks %d", project, start, first + then));
    const char *players[] = {LINUX, WINDOWS};
    for (int i = 0; i < 2; i++) {
        const char *half = hash_after(
            players[i], test_format("%s %s --ticks %d --save %d.save", project, start, first, i));
        ck_assert_str_ne(half, whole);
        ck_assert_str_eq(
            hash_after(players[!i], test_format("%s --load %d.save --ticks %d", project, i, then)),
            whole);
    }
}

static void write_game(const char *script) {
    test_write("project.json", SOURCE({"start_scene" : "main.scene.json"}));
    test_write(
        "main.scene.json",
        "{\"entities\": [{\"id\": \"a\", \"components\": {\"script\": {\"file\": \"a.lua\"}}}]}");
    test_write("a.lua", script);
}

START_TEST(the_recorded_adventure_ends_alike) {
    assert_same_hash(PLAYTHROUGH "--ticks 1500");
    assert_same_hash(PLAYTHROUGH);
    assert_saves_cross(ADVENTURE, "--scene rooms/wood.scene.json", 100, 200);
}
END_TEST

START_TEST(a_pile_of_bodies_collapses_alike) {
    write_game(
        "local shapes = {'box', 'sphere', 'capsule'}\n"
        "return {start = function()\n"
        "  scene.spawn{transform = {position = {0, -0.5, 0}},\n"
        "    collider = {shape = 'box', size = {80, 1, 80}}}\n"
        "  for i = 0, 299 do\n"
        "    state.top = scene.spawn{body = {}, collider = {shape = shapes[i % 3 + 1]},\n"
        "      transform = {position = {i % 5 * 1.1 + math.random() / 3, 1 + i // 25 * 2.1,\n"
        "        i // 5 % 5 * 1.1 + math.sin(i) / 4}}}\n"
        "  end\n"
        "end}");
    ck_assert_str_eq(
        output(WINDOWS,
               ". --ticks 300 --eval 'local _, y = state.top:position() return y > 0, y < 6'"),
        "[true,true]\n");
    assert_same_hash(". --ticks 300");
    assert_saves_cross(".", "", 90, 120);
}
END_TEST

// Not the game in C.
START_TEST(every_sample_runs_alike) {
    const char *projects =
        test_run("ls -d '%s'/projects/*/project.json | grep -v /embedded/", TEST_SOURCE_DIR).out;
    ck_assert(*projects);
    for (const char *at = projects; *at; at = strchr(at, '\n') + 1)
        assert_same_hash(test_format("'%.*s' --ticks 240 --seed 7", (int)strcspn(at, "\n"), at));
}
END_TEST

// A copy of a sample, with all that Linux cooks for it.
static void cook_on_linux(const char *name) {
    output("", test_format("cp -r '" TEST_SOURCE_DIR "/projects/%s' . && rm -rf %s/.tandem && "
                           "'" TEST_SOURCE_DIR "/build/tandem' cook %s",
                           name, name, name));
}

START_TEST(a_football_match_goes_alike_on_what_linux_cooked) {
    cook_on_linux("football");
    assert_same_hash("football --seed 3 --ticks 3600");
    assert_saves_cross("football", "--seed 3", 300, 300);
}
END_TEST

// Recast is a later version on Windows, so only the searches are held to be the same.
START_TEST(the_maze_is_walked_alike_on_what_linux_baked) {
    cook_on_linux("maze");
    assert_same_hash("maze --seed 3 --ticks 6000");
    assert_saves_cross("maze", "--seed 3", 300, 300);
}
END_TEST

// Lua takes all of these from the C library.
START_TEST(numbers_are_written_read_and_rounded_alike) {
    write_game("return {}");
    test_write(
        "numbers.lua",
        "local values = {0.0, -0.0, 0.5, 1.5, 2.5, -2.5, 0.1, 1e15, 1e100, 5e-324, 1.7e308, 1 / "
        "0,\n"
        "  -1 / 0, 0 / 0, -(0 / 0), 2 ^ 53, 0.125, 99999.5, 1e-5, 2 ^ -1022, 1 - 2 ^ -53}\n"
        "for i = 1, 300 do values[#values + 1] = (math.random() - 0.5) * 10 ^ (i % 40 - 20) end\n"
        "for _, x in ipairs(values) do\n"
        "  local y = values[math.random(#values)]\n"
        "  print(x, ('%.17g %a %.3A %.0f %5.2f %e %#g %+08.1f %G %q'):format(x, x, x, x, x, x, x, "
        "x, x, x))\n"
        "  print(('%a %a %a %a'):format(math.sqrt(x), x % y, math.fmod(x, y), x // y),\n"
        "    math.floor(x), math.ceil(x), ('%a'):format(math.log(x, 2)), math.modf(x))\n"
        "  print(('%q %q'):format(tonumber(('%.20e'):format(x)), tonumber(('%a'):format(x))))\n"
        "end\n"
        "for _, text in ipairs{'2.2250738585072011e-308', '9007199254740993.0', '1e400', "
        "'1e-400',\n"
        "  '0x1.fffffffffffff8p0', '0x.1p-1070', '2.4703282292062328e-324', '1e23', '.5', '1e'} "
        "do\n"
        "  print(('%q'):format(tonumber(text)))\n"
        "end\n"
        "print(('%5d %x %o %c %-5s| %.2s'):format(-7, -1, 8, 65, 'é', 'abc'), 'Z' < 'a', 'z' < "
        "'é',\n"
        "  ('é'):upper(), ('é'):find('%a'), string.packsize('l'), string.packsize('!i1L'),\n"
        "  string.packsize('Tjn'))");
    output(LINUX, ". --ticks 0 --eval \"$(cat numbers.lua)\" >linux.txt");
    output(WINDOWS, ". --ticks 0 --eval \"$(cat numbers.lua)\" >windows.txt");
    ck_assert_uint_gt(strlen(test_read("linux.txt")), 50000);
    TestRun run = test_run("diff linux.txt windows.txt");
    ck_assert_msg(run.status == 0, "%.3000s", run.out);
}
END_TEST

// Windows would open all of these.
START_TEST(a_misspelt_path_is_refused_alike) {
    write_game("return {}");
    test_write("Été.scene.json", "{}");
    test_write("rooms/a.scene.json", "{}");
    const char *paths[] = {"MAIN.scene.json", "été.scene.json", "Rooms/a.scene.json",
                           "rooms./a.scene.json"};
    for (size_t i = 0; i < TD_COUNT(paths); i++) {
        TestRun windows = test_run(WINDOWS ". --ticks 1 --scene '%s'", paths[i]);
        ck_assert_msg(windows.status == 1, "%s was opened", paths[i]);
        ck_assert_str_eq(windows.err, test_run(LINUX ". --ticks 1 --scene '%s'", paths[i]).err);
    }
}
END_TEST

TEST_MAIN(the_recorded_adventure_ends_alike, a_pile_of_bodies_collapses_alike,
          a_football_match_goes_alike_on_what_linux_cooked,
          the_maze_is_walked_alike_on_what_linux_baked, every_sample_runs_alike,
          numbers_are_written_read_and_rounded_alike, a_misspelt_path_is_refused_alike)
