// The installed engine, moved elsewhere: its programs, its public API, and building against it.
#include "tests/support/test.h"

#define ENGINE "'Zoë 游戏'"
#define TOOL ENGINE "/bin/tandem "
#define SPIN                                                                                       \
    " game --headless --ticks 60 --eval \"local coin = scene.find('coin') spin.reverse(coin, 4) "  \
    "return coin:get('spin', 'turns_per_second') == -2\""

static const char *output(const char *command) {
    TestRun run = test_run("%s", command);
    ck_assert_msg(run.status == 0, "%.500s: %d %.1500s%.1500s", command, run.status, run.out,
                  run.err);
    return run.out;
}

static void install(void) {
    output("cmake --install '" TEST_BUILD_DIR "' --prefix first > log && mv first " ENGINE);
}

static void make_game(void) {
    output(TOOL "new game --plugin && cp '" TEST_SOURCE_DIR "/tests/outside/main.c' game && "
                "sed -i 's/\"spin\"]/\"spin\", \"teleporter\"]/' game/project.json");
}

START_TEST(the_programs_work_and_name_no_other_place) {
    install();
    ck_assert_str_eq(output("ls " ENGINE "/bin | grep -v editor"), "tandem\ntandem-player\n");
    assert_contains(output(TOOL "test " ENGINE "/share/tandem/projects/adventure --filter save"),
                    "1 passed");
    assert_contains(output(TOOL "new game && PATH= " TOOL "export game out && "
                                "out/game --headless --ticks 1 --report"),
                    "\"tick\":1");
    ck_assert_str_eq(
        output("find . -name 'bricks*'; grep -rlI --exclude-dir=licenses -e '" TEST_SOURCE_DIR
               "/' -e '" TEST_BUILD_DIR "' -e \"$PWD\" " ENGINE "/lib " ENGINE "/include; :"),
        "");
    TestRun run =
        test_run("rm -rf " ENGINE "/lib/tandem/windows; " TOOL "export game out --target windows");
    assert_contains(run.err, "run \"./dev build windows\"");
}
END_TEST

START_TEST(each_header_compiles_alone) {
    install();
    output("for header in $(find " ENGINE "/include/tandem -name '*.h' -printf '%P '); do "
           "echo \"#include <$header>\nint used;\" > $(echo $header | tr / _).c; done; "
           "cc -std=c11 -Wall -Wextra -Wpedantic -Werror -fsyntax-only -I" ENGINE
           "/include/tandem *.c");
}
END_TEST

static void assert_same_names(const char *what, const char *command) {
    const char *differences =
        output(test_format("%s | sort -u | diff declared - | grep '^[<>]'; :", command));
    ck_assert_msg(
        !*differences,
        "%s differs from the headers of cmake/public_headers.txt (<: only declared; >: not "
        "declared there, so list its header or take away its TD_API):\n%.1500s",
        what, differences);
}

START_TEST(exactly_what_the_headers_mark_is_exported) {
    install();
    // The ports also declare the entry points that back ends define.
    output(
        "find " ENGINE "/include/tandem -name '*.h' -printf '#include \"%P\"\\n' > all.c && "
        "cc -E -P -I" ENGINE "/include/tandem all.c | tr -d '\\n' | "
        "grep -oP 'visibility\\(\"default\"\\)\\)\\)[^;(]*?\\K\\btd_\\w+(?=[(;])' | "
        "grep -v '^td_[a-z]*_backend$' | sort -u > declared && grep -x td_instance_fork declared");
    assert_same_names("libtandem.a",
                      "nm -gj --defined-only " ENGINE "/lib/libtandem.a | grep -v ':$\\|^$'");
    // The rest are the C library's.
    assert_same_names("tandem-player", "nm -Dj --defined-only " ENGINE "/bin/tandem-player | "
                                       "grep -v '^_\\|@\\|^data_start$'");
    ck_assert_str_eq(output("cc -c -fkeep-inline-functions -I" ENGINE "/include/tandem all.c && "
                            "nm -uj all.o | grep ^td_ | sort | comm -23 - declared"),
                     "");
}
END_TEST

START_TEST(the_engines_own_plugins_need_no_other_header) {
    const char *private =
        output("cd '" TEST_SOURCE_DIR
               "' && grep -rhoP '^#include \"\\K(?!plugins/)[a-z]+/[^\"]+' plugins | "
               "grep -vxFf cmake/public_headers.txt; :");
    ck_assert_msg(!*private, "plugins/ includes headers that are not public:\n%s", private);
}
END_TEST

START_TEST(the_public_api_is_as_it_was_recorded) {
    output("'" TEST_SOURCE_DIR "/cmake/record_api' --check");
    install();
    TestRun run = test_run("cp -r " ENGINE "/include/tandem copy && cp -r '" TEST_SOURCE_DIR
                           "/cmake' copy && sed -i 's/uint32_t cook_version;/& int more;/' "
                           "copy/resources/assets.h && copy/cmake/record_api --check");
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.err, "type TdAssetTypeDecl\n");
}
END_TEST

START_TEST(a_plugin_reaches_input_cameras_panes_and_assets) {
    install();
    output(TOOL "new game && sed -i 's/\"plugins\": \\[/&\"radar\"/' game/project.json && "
                "cc -std=c11 -Wall -Werror -shared -fPIC -I" ENGINE
                "/include/tandem '" TEST_SOURCE_DIR "/tests/outside/radar.c' -o game/radar.so");
    test_write("game/far.range", "1234567");
    test_write(
        "game/tests/radar.lua",
        "return {a = function(t)\n"
        "t.hold('move_x', 1, 2) t.step() t.near(radar.reach(), camera.screen_to_world(0, 0) + 7)\n"
        "local coin = scene.find('coin')\n"
        "radar.relay('entity:set_position', coin, 1, 2, 3)\n"
        "t.equal(radar.relay('entity:position', coin), {1, 2, 3})\n"
        "local function refuses(part, ...) local all = {...} "
        "t.fails(function() radar.relay(table.unpack(all)) end, part) end\n"
        "refuses('has a function', 'scene.fnd')\n"
        "refuses('expected a string', 'scene.find', 1)\n"
        "refuses('takes up to 0', 'game.tick', 1)\n"
        "refuses('only a script', 'instance.fork')\n"
        "refuses('only a script', 'instance:step')\n"
        "refuses('only a script', '_G.require', 'player')\n"
        "coin:destroy() refuses('destroyed', 'entity:position', coin)\n"
        "end}");
    assert_contains(output(TOOL "test game --filter radar"), "1 passed");
}
END_TEST

START_TEST(a_game_and_a_plugin_build_with_cmake) {
    install();
    make_game();
    output("cp '" TEST_SOURCE_DIR
           "/tests/outside/project.cmake' game/CMakeLists.txt && cmake -S game "
           "-B build -G Ninja -DCMAKE_PREFIX_PATH=\"$PWD\"/" ENGINE " && cmake --build build");
    ck_assert_str_eq(output(ENGINE "/bin/tandem-player" SPIN), "true\n");
    output(
        TOOL
        "export game out --player build/outside && rm -r game/plugins out/plugins/spin.so " ENGINE);
    ck_assert_str_eq(output("build/outside" SPIN), "true\n");
    ck_assert_str_eq(output("out/game --headless --ticks 1 --eval 'return spin ~= nil'"), "true\n");
}
END_TEST

START_TEST(a_game_and_a_plugin_build_with_pkg_config) {
    install();
    make_game();
    // A shell would split the flags at a space.
    output("mv " ENGINE " moved && export PKG_CONFIG_PATH=$PWD/moved/lib/pkgconfig && "
           "cc -shared -fPIC $(pkg-config --cflags tandem) game/spin.c -o game/spin.so && "
           "cc game/main.c game/spin.c $(pkg-config --cflags --libs tandem) -o outside && "
           "ln -s $(pkg-config --variable=plugindir tandem) plugins");
    ck_assert_str_eq(output("moved/bin/tandem-player" SPIN), "true\n");
    ck_assert_str_eq(output("rm game/spin.so && ./outside" SPIN), "true\n");
    assert_contains(test_run("moved/bin/tandem export moved/share/tandem/projects/hello out "
                             "--player outside")
                        .err,
                    "would not find the libraries");
}
END_TEST

START_TEST(a_game_and_a_plugin_build_as_cpp) {
    install();
    output("mv " ENGINE " moved && moved/bin/tandem new game && "
           "sed -i 's/\"plugins\": \\[/&\"beacon\"/' game/project.json && "
           "find moved/include/tandem -name '*.h' -printf '#include \"%P\"\\n' > all.h");
    output("export PKG_CONFIG_PATH=$PWD/moved/lib/pkgconfig && compile() { "
           "c++ -std=c++20 -Wall -Werror -include all.h $(pkg-config --cflags tandem) "
           "'" TEST_SOURCE_DIR "/tests/outside/beacon.cpp' \"$@\"; } && "
           "compile -shared -fPIC -fvisibility=hidden -o game/beacon.so && "
           "compile -DWITH_MAIN $(pkg-config --libs tandem) -o outside");
    ck_assert_str_eq(
        output("moved/bin/tandem-player game --headless --ticks 30 --eval 'return beacon.count()'"),
        "4\n");
    ck_assert_str_eq(output("rm game/beacon.so && ./outside game"), "28\n");
}
END_TEST

TEST_MAIN(the_programs_work_and_name_no_other_place, each_header_compiles_alone,
          exactly_what_the_headers_mark_is_exported, the_engines_own_plugins_need_no_other_header,
          the_public_api_is_as_it_was_recorded, a_plugin_reaches_input_cameras_panes_and_assets,
          a_game_and_a_plugin_build_with_cmake, a_game_and_a_plugin_build_with_pkg_config,
          a_game_and_a_plugin_build_as_cpp)
