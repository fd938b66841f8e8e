// `tandem export`: what ships, what is refused, and that the game is the same once exported.
#include "editor/cli/export/export.h"
#include "editor/cli/export/imports.h"
#include "resources/assets/pack.h"
#include "tests/support/test.h"

static const char *output(const char *command) {
    TestRun run = test_run("%s", command);
    ck_assert_msg(run.status == 0, "%s: %d %.1500s", command, run.status, run.err);
    return run.out;
}

static void assert_refused(const char *arguments, const char *part) {
    TestRun run = test_run("tandem export %s", arguments);
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.err, part);
}

static void write_project(const char *export) {
    test_write(
        "game/project.json",
        test_format("{\"name\": \"Zoë's 游戏: 2!\", \"extensions\": {\"export\": {%s}}}", export));
}

static const char *packed(const char *path) {
    TdError error;
    TdValue paths;
    TdPack *pack = td_pack_open(path, &error);
    assert_ok(pack && td_pack_list(pack, test_arena(), &paths, &error));
    td_pack_release(pack);
    return test_json_text(&paths);
}

// A game for Windows is exported on Linux, and compared with the player there.
#ifdef _WIN32
#define LINUX "'" TEST_SOURCE_DIR "/build/'"
#define TARGET " --target windows --runtime '" TEST_BUILD_DIR "'"
#define LAUNCHER "'" TEST_SOURCE_DIR "/cmake/windows/wine' "
#else
#define LINUX ""
#define TARGET ""
#define LAUNCHER ""
#endif

static void assert_plays_alike(const char *sample, const char *flags) {
    output(test_format("cp -r '" TEST_SOURCE_DIR "/projects/%s' game", sample));
    const char *play = test_format("--headless --report %s | cut -d, -f2,3", flags);
    const char *expected = output(test_format(LINUX "tandem-player game --save-dir a %s", play));
    assert_contains(expected, "\"hash\":\"");
    TestRun run = test_run(LINUX "tandem export game out" TARGET);
    ck_assert_msg(!run.status && !strstr(run.err, "warning"), "%.1500s", run.err);
    output("rm -r game && mv out 'Zoë 游戏' && chmod -R a-w Zo*");
    const char *got =
        output(test_format(LAUNCHER "\"$(find Zo* -type f -perm -u+x)\" --save-dir b %s", play));
    output("chmod -R u+w Zo*");
    ck_assert_str_eq(got, expected);
    ck_assert_str_eq(output("find Zo* -name '*assimp*'"), "");
}

START_TEST(the_adventure_plays_alike_with_its_project_gone) {
    assert_plays_alike("adventure",
                       "--input '" TEST_SOURCE_DIR "/projects/adventure/playthrough.jsonl'");
}
END_TEST

START_TEST(football_plays_alike_with_its_project_gone) {
    assert_plays_alike("football", "--ticks 300");
}
END_TEST

START_TEST(libraries_ship_with_their_notices_and_are_the_ones_used) {
    test_needs_linux("the loader's trace");
    write_project("");
    output("cp '" TEST_SOURCE_DIR "/projects/adventure/sounds/coin.ogg' game");
    test_write("game/main.lua", "return {start = function() audio.play('coin.ogg') end}");
    test_write("game/main.scene.json",
               "{\"entities\": [{\"components\": {\"script\": {\"file\": \"main.lua\"}}}]}");
    assert_contains(output("tandem export game out"), "Exported out/Zoës-游戏-2: 4 files");
    assert_contains(output("out/Zo* --help"), "Usage: Zoës-游戏-2 [PROJECT]");
    const char *loaded = output(
        "LD_DEBUG=libs out/Zo* --scene main.scene.json --headless --ticks 1 --audio-out a.wav 2>&1 "
        "| grep 'calling init'");
    const char *index = test_read("out/licenses/README.txt");
    for (const char *const *name = TD_NAMES("openal", "sndio", "sndfile", "vorbis"); *name;
         name++) {
        assert_contains(loaded, test_format("/out/lib/lib%s.so", *name));
        assert_contains(index, test_format("lib/lib%s.so", *name));
    }
    ck_assert_str_eq(output("ls out/lib | grep -c '^lib\\(c\\|m\\|X11\\|asound\\|stdc++\\)\\.'; :"),
                     "0\n");
    assert_contains(index, "liblua5.4.txt");
    assert_contains(index, output("dpkg-query -Wf '(source package ${source:Package} "
                                  "${source:Version})\\n' libopenal1 | head -1"));
    // ALSA's library is the system's, unless that has none that loads.
    ck_assert(!strstr(loaded, "fallback"));
    output("mkdir none && : > none/libasound.so.2 && LD_LIBRARY_PATH=none out/Zo* --scene "
           "main.scene.json --headless --ticks 1 --audio-out b.wav && cmp a.wav b.wav");
    assert_contains(test_read("out/licenses/fonts-inter.txt"), "Open Font License");
    assert_contains(test_read("out/licenses/common-licenses/LGPL-2.1.txt"), "GNU LESSER");
}
END_TEST

START_TEST(a_projects_plugin_ships_with_a_library_of_its_own) {
    test_needs_linux("shared objects");
    test_write("game/project.json", "{\"plugins\": [\"bin/own\"]}");
    test_write("game/extra.c", "int extra(void) { return 1; }");
    test_write("game/own.c", "#include \"resources/plugin.h\"\nint extra(void);\n"
                             "static bool more(TdRegistry *r, TdError *e) { return extra(); }\n"
                             "TD_PLUGIN(own, .register_more = more);");
    output("mkdir far game/bin && cc -shared -fPIC game/extra.c -o far/libextra.so && cc -shared "
           "-fPIC -I '" TEST_SOURCE_DIR "' game/own.c -Lfar -lextra -Wl,-rpath,$PWD/far "
           "-o game/bin/own.so");
    const char *warnings = test_run("tandem export game out").err;
    assert_contains(warnings, "as licenses/libextra.txt");
    assert_contains(warnings, "project.json: warning: the game has no \"name\"");
    test_write("game/project.json", "{\"name\": \"game\", \"plugins\": [\"bin/own\"]}");
    test_write("game/licenses/libextra.txt", "Mine");
    test_write("game/licenses/art/font.txt", "Theirs");
    ck_assert(!strstr(test_run("tandem export game out").err, "warning"));
    ck_assert_str_eq(test_read("out/licenses/game/libextra.txt"), "Mine");
    ck_assert_str_eq(test_read("out/licenses/game/art/font.txt"), "Theirs");
    ck_assert_str_eq(packed("out/game.pack"), "[\"project.json\"]");
    ck_assert_str_eq(output("rm -r far game && out/game --headless --ticks 0 --eval 'return 1'"),
                     "1\n");
}
END_TEST

START_TEST(what_the_game_may_use_ships_and_the_rest_does_not) {
    write_project("\"exclude\": [\"drafts\", \"/art/**/*.raw\"], \"include\": [\"credits.md\"]");
    for (const char *const *path = TD_NAMES(
             ".git/config", ".tandem/a.lua", ".hidden/used.lua", "art/x/y/a.raw", "art/a.raw",
             "art/b.dat", "art/paint.py", "credits.md", "README.md", "deep/drafts/a.lua",
             "levels/7.lua", "old/game.pack", "old/a.txt", "tools/hammer.lua", "tools/item_1.lua",
             "tools/unused.lua", "tests/a.lua", "out.zip", "out.tar.gz", "demo.jsonl", "bug.jsonl");
         *path; path++)
        test_write(test_format("game/%s", *path), "");
    test_write("game/tests/broken.lua", "not Lua");
    test_write("game/main.lua",
               "return function(n) -- \"tools/unused.lua\"\n"
               "return require('levels.' .. n), require 'tools.hammer', "
               "('tools/item_%d.lua'):format(n), '.hidden/used.lua', 'demo.jsonl' end");
    output("tandem export game game/out && tandem export game game/out");
    ck_assert_str_eq(packed("game/out/game.pack"),
                     "[\".hidden/used.lua\",\"art/b.dat\",\"credits.md\",\"demo.jsonl\","
                     "\"levels/7.lua\",\"main.lua\",\"project.json\",\"tools/hammer.lua\","
                     "\"tools/item_1.lua\"]");
}
END_TEST

START_TEST(links_are_followed_and_strays_only_warned_of) {
    test_needs_linux("links");
    write_project("\"exclude\": [\"darfts\"]");
    test_write("game/.store/1.lua", "return 7");
    output(
        "cd game && ln -s .store levels && ln -s ../levels .store/again && ln -s .. .store/up && "
        "ln -s .. outside && ln -s gone dead && mkfifo pipe && touch 'a\\b'");
    TestRun run = test_run("tandem export game out");
    ck_assert_int_eq(run.status, 0);
    for (const char *const *part =
             TD_NAMES("dead: warning: cannot ship", "pipe: warning", "a\\b: warning",
                      "project.json:1: warning: export.exclude: \"darfts\" matches no file");
         *part; part++)
        assert_contains(run.err, *part);
    ck_assert_str_eq(packed("out/game.pack"), "[\"levels/1.lua\",\"project.json\"]");
    ck_assert_str_eq(
        output("out/Zo* --headless --ticks 0 --eval 'return require(\"levels.\" .. 1)'"), "7\n");
    test_write("game/a.lua", "return 'dead'");
    assert_refused("game out", "dead: cannot ship");
    output("rm game/a.lua && truncate -s 1025M game/film");
    assert_refused("game out", "film: is over 1 GiB");
}
END_TEST

START_TEST(a_player_of_another_version_is_refused) {
    test_needs_linux("sed on a program");
    write_project("");
    output("sed 's/\\(Tandem player\\x7f\\x00\\)[0-9]/\\1X/' '" TEST_BUILD_DIR
           "/tandem-player' > other");
    assert_refused("game out --player other", "other: is from Tandem X.");
    assert_refused("game out --player /bin/true", "holds no player");
}
END_TEST

START_TEST(a_model_ships_cooked_without_its_sources) {
    test_needs_linux("a program that runs without its DLL");
    write_project("");
    test_write("game/a.gltf",
               "{\"asset\": {\"version\": \"2.0\"}, \"scenes\": [{\"nodes\": [0]}], \"nodes\": "
               "[{\"mesh\": 0}],"
               "\"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}}]}],"
               "\"accessors\": [{\"bufferView\": 0, \"componentType\": 5126, \"count\": 3, "
               "\"type\": \"VEC3\"}],"
               "\"bufferViews\": [{\"buffer\": 0, \"byteLength\": 36}],"
               "\"buffers\": [{\"uri\": \"a.bin\", \"byteLength\": 36}]}");
    TdError error;
    assert_ok(td_file_write("game/a.bin", (float[]){0, 0, 0, 1, 0, 0, 0, 1, 0}, 36, &error));
    output("tandem export game fresh && tandem export game cached && diff -r fresh cached");
    ck_assert_str_eq(packed("fresh/game.pack"), "[\"a.gltf\",\"project.json\"]");
    assert_contains(output("rm -r game; cp '" TEST_BUILD_DIR "/tandem' . && "
                           "./tandem check fresh/game.pack"),
                    "2 files: no problems");
}
END_TEST

START_TEST(the_same_files_give_the_same_bytes) {
    output("tandem new a && cp -r a b && touch -d 2001-01-01 b/* && tandem export a one && "
           "cd b && tandem export . ../two && diff -r ../one ../two");
}
END_TEST

START_TEST(a_broken_project_is_refused) {
    output("tandem new game");
    test_write("game/a.scene.json",
               "{\"entities\": [\n{\"components\": {\"script\": {\"file\": \"Player.lua\"}}}]}");
    assert_refused("game out", "a.scene.json:2: ");
    test_write("game/a.scene.json", "{}");
    test_write("game/b.lua", "\nreturn {next = 'A.scene.json'}");
    assert_refused("game out", "b.lua:2: \"A.scene.json\" is spelt \"a.scene.json\"");
    test_write("game/b.lua", "return function() scene.spawn('gone.scene.json') end");
    assert_refused("game out", "b.lua:1: the project has no file \"gone.scene.json\"");
    test_write("game/b.lua", "return function()\nreturn require 'Player', require('b') end");
    assert_refused("game out", "b.lua:2: require: \"Player.lua\" is spelt");
    test_write("game/\xc3\x89.lua", "");
    test_write("game/b.lua", "return '\xc3\xa9.lua'");
    assert_refused("game out", "b.lua:1: ");
    output("rm game/b.lua");
    write_project("\"exclude\": [\"player.*\"]");
    assert_refused("game out", "player.lua: the game uses this file");
    write_project("\"program\": \"../up\"");
    assert_refused("game out", "project.json:1: export.program");
    assert_refused("game out --runtime game", "game/tandem-player");
    ck_assert_int_eq(test_run("tandem export game out --target mac").status, 2);
    ck_assert_str_eq(output("ls -A"), "game\n");
}
END_TEST

START_TEST(only_its_own_folder_is_replaced) {
    write_project("\"program\": \"first\"");
    test_write("mine/notes", "precious");
    assert_refused("game mine", "mine: is not empty, and no export made it");
    assert_refused("game mine/notes", "is not a folder");
    assert_refused("game game", "no export made it");
    assert_refused("game mine/absent/..", "no export made it");
    assert_contains(test_run("mkdir out && cd out && tandem export ../game .").err,
                    "run it from outside");
    output("tandem export game out/");
    write_project("\"program\": \"second\"");
    test_write("out/plugins/notes", "precious");
    assert_refused("game out", "holds \"plugins/notes\", which no export wrote");
    ck_assert_str_eq(test_read("mine/notes"), test_read("out/plugins/notes"));
    ck_assert_str_eq(output("rm out/plugins/notes; tandem export game out >&2; ls -A; "
                            "ls out | grep -o 'first\\|second'"),
                     "game\nmine\nout\nsecond\n");
    assert_refused("out/game.pack again", "is a pack");
}
END_TEST

typedef struct Watcher {
    const char *cancel_at;
    float done;
} Watcher;

static bool watch(void *user, float done, const char *verb, const char *file) {
    (void)file;
    Watcher *watcher = user;
    ck_assert(done >= watcher->done && done <= 1);
    watcher->done = done;
    return strcmp(verb, watcher->cancel_at) != 0;
}

START_TEST(a_cancelled_export_leaves_the_last_one_whole) {
    write_project("");
    output("tandem export game out && cp -r out before");
    test_write("game/new.lua", "");
    for (const char *const *step = TD_NAMES("Checking", "Copying", "Packing", "Finishing"); *step;
         step++) {
        TdExportDef def = {"game",
                           "out",
                           TD_EXPORT_HOST,
                           TEST_BUILD_DIR,
                           .progress = watch,
                           .user = &(Watcher){*step}};
        TdError error;
        assert_fails(td_export(&def, &(TdExportResult){0}, &error), "cancelled");
        ck_assert_str_eq(output("diff -r out before && ls -A"), "before\ngame\nout\n");
    }
}
END_TEST

START_TEST(a_damaged_binary_is_never_read_past_its_end) {
    bool windows = TD_EXPORT_HOST == TD_EXPORT_WINDOWS;
    const char *path = test_format(TEST_BUILD_DIR "/plugins/openal.%s", windows ? "dll" : "so");
    TdBuffer file = {0};
    TdError error;
    TdImports imports;
    assert_ok(td_file_read(path, 1 << 30, &file, &error));
    ck_assert((windows ? td_pe_imports : td_elf_imports)(&file, test_arena(), &imports));
    assert_contains(test_json_text(&imports.libraries),
                    windows ? "OpenAL32.dll" : "libopenal.so.1");
    ck_assert(!(windows ? td_elf_imports : td_pe_imports)(&file, test_arena(), &imports));
    for (size_t i = 0; i < 1024; i++) {
        TdBuffer copy = {0};
        td_buffer_write(&copy, file.bytes,
                        i % 2 ? file.size : (file.size - 1024) * i / 1024 + 1024);
        ck_assert_ptr_nonnull(copy.bytes);
        copy.bytes[i / 2] = 0xff;
        if (td_elf_imports(&copy, test_arena(), &imports))
            td_elf_drop_search(&copy);
        if (td_pe_imports(&copy, test_arena(), &imports))
            td_pe_drop_console(&copy);
        td_buffer_free(&copy);
    }
    td_buffer_free(&file);
}
END_TEST

TEST_MAIN(the_adventure_plays_alike_with_its_project_gone,
          football_plays_alike_with_its_project_gone,
          libraries_ship_with_their_notices_and_are_the_ones_used,
          a_projects_plugin_ships_with_a_library_of_its_own,
          what_the_game_may_use_ships_and_the_rest_does_not,
          links_are_followed_and_strays_only_warned_of, a_player_of_another_version_is_refused,
          a_model_ships_cooked_without_its_sources, the_same_files_give_the_same_bytes,
          a_broken_project_is_refused, only_its_own_folder_is_replaced,
          a_cancelled_export_leaves_the_last_one_whole, a_damaged_binary_is_never_read_past_its_end)
