// What only Windows has: drives, back slashes, short paths, locked files and command lines.
#include "runtime/base/disk.h"
#include "runtime/base/process.h"
#include "runtime/base/system_windows.h"
#include "runtime/base/thread.h"
#include "tests/plugins/tally.h"

#define BOX_TEXT_ITEM 0xffff

static const char *resolved(const char *path) {
    char full[TD_PATH_SIZE];
    TdError error;
    assert_ok(td_path_resolve(path, full, &error));
    return test_format("%s", full);
}

static const char *output(const char *command) {
    TestRun run = test_run("%s", command);
    ck_assert_msg(run.status == 0 && !run.err[0], "%s: %d %.1500s", command, run.status, run.err);
    return run.out;
}

START_TEST(a_game_lives_in_a_folder_of_any_script) {
    output("tandem new 'Zoë の 🎲'");
    assert_contains(test_read("Zoë の 🎲/project.json"), "Zoë の 🎲");
    output("tandem-player 'Zoë の 🎲' --headless --ticks 5 --save 'игра.save' && test -f игра.save");
    ck_assert_str_eq(output("tandem-player 'Zoë の 🎲' --headless --load игра.save --ticks 1 "
                            "--eval 'print(\"é\\n🎲\") return game.tick()'"),
                     "é\n🎲\n6\n");
}
END_TEST

START_TEST(paths_may_have_drives_and_back_slashes) {
    output("tandem new 'games\\one' && test -f games/one/project.json");
    const char *here = resolved(".");
    ck_assert_str_eq(resolved("games\\one\\..\\one\\"), test_format("%s/games/one", here));
    ck_assert_str_eq(resolved("Z:\\"), "Z:/");
    output(
        test_format("tandem-player '%s\\games\\one\\project.json' --headless --ticks 2 "
                    "--save-dir 'my\\saves\\' --save '%s\\games\\a.save' && test -f games/a.save",
                    here, here));
}
END_TEST

START_TEST(paths_may_exceed_260_characters) {
    const char *folder = test_format("%0120d/%0120d/%0120d", 1, 2, 3);
    output(test_format("tandem new %s", folder));
    output(test_format("tandem-player %s --headless --ticks 2 --save %s/a.save", folder, folder));
    ck_assert_str_eq(resolved(folder), test_format("%s/%s", resolved("."), folder));
    ck_assert_int_eq(td_file_info(test_format("%s/a.save", folder)).kind, TD_FILE_REGULAR);
}
END_TEST

static void close_soon(void *file) {
    td_sleep(0.05);
    CloseHandle(file);
}

START_TEST(a_file_in_use_is_replaced_when_it_is_free_and_never_lost) {
    TdError error;
    test_write("a", "old");
    HANDLE held = CreateFileW(L"a", GENERIC_READ, FILE_SHARE_READ, NULL, OPEN_EXISTING, 0, NULL);
    assert_fails(td_file_write("a", "new", 3, &error), "a: cannot write the file");
    ck_assert_str_eq(output("ls; cat a"), "a\nold");
    TdThread *scanner = td_thread_start(close_soon, held);
    assert_ok(td_disk_replace(NULL, "a", "a.bak", "new", 3, &error));
    td_thread_join(scanner);
    ck_assert_str_eq(output("cat a a.bak"), "newold");
}
END_TEST

START_TEST(saves_go_to_app_data) {
    char folder[TD_PATH_SIZE];
    TdError error;
    unsetenv("XDG_DATA_HOME");
    assert_ok(td_user_data_folder(folder, &error));
    assert_contains(folder, "C:/users/");
    assert_contains(folder, "/AppData/Roaming");
}
END_TEST

START_TEST(arguments_reach_another_program_unchanged) {
    const char *words[] = {"two words", "a\"b", "end\\", "a\\\\\"b\\c", "%PATH% & é"};
    TdError error;
    for (size_t i = 0; i < TD_COUNT(words); i++)
        assert_fails(td_process_run(TD_NAMES(TEST_BUILD_DIR "/tandem", words[i]), &error),
                     test_format("there is no command \"%s\"", words[i]));
    assert_ok(td_process_run(TD_NAMES(TEST_BUILD_DIR "/tandem", "--version"), &error));
    assert_fails(td_process_start(TD_NAMES("absent"), &error), "absent: cannot start it: No such");
    ck_assert(td_process_available("notepad") && !td_process_available("absent"));
}
END_TEST

START_TEST(one_plugin_serves_a_program_of_any_name) {
    write_tally_project();
    build_plugin(TALLY_SOURCE, "", "plugins/tally.dll");
    output("cp '" TEST_BUILD_DIR "'/*.dll . && cp '" TEST_BUILD_DIR
           "/tandem-player.exe' 'My Game.exe'");
    ck_assert_str_eq(
        output("$TANDEM_WINE 'My Game.exe' . --headless --ticks 10 --eval \"" READ_TALLY "\""),
        "[40,10]\n");
}
END_TEST

START_TEST(the_copy_of_a_plugin_that_a_killed_program_left_is_removed) {
    write_tally_project();
    build_plugin(TALLY_SOURCE, "", "plugins/tally.dll");
    output("cd plugins && touch -d '1 hour ago' .1f-tally.dll .mine-tally.dll");
    output("tandem-player . --headless --watch --ticks 1");
    ck_assert_str_eq(output("ls -A plugins"), ".mine-tally.dll\ntally.dll\n");
}
END_TEST

START_TEST(the_player_and_the_editor_draw_in_a_window) {
    output("tandem new game");
    ck_assert_str_eq(
        output("tandem-player game --size 320x180 --ticks 5 --eval 'return game.tick()'"), "5\n");
    output("tandem-editor game --size 640x400 --frames 3 --probe widgets");
    assert_contains(test_read("widgets"), "Inspector");
}
END_TEST

// As after a double click.
START_TEST(an_error_with_nowhere_to_go_shows_in_a_box) {
    char command[] = "\"" TEST_BUILD_DIR "/tandem-editor.exe\" --size é";
    STARTUPINFOA start = {.cb = sizeof start, .dwFlags = STARTF_USESTDHANDLES};
    PROCESS_INFORMATION editor;
    FreeConsole();
    ck_assert(CreateProcessA(NULL, command, NULL, NULL, false, DETACHED_PROCESS, NULL, NULL, &start,
                             &editor));
    wchar_t wide[2000] = L"";
    while (!*wide) {
        ck_assert_int_eq(WaitForSingleObject(editor.hProcess, 50), WAIT_TIMEOUT);
        GetDlgItemTextW(FindWindowW(NULL, L"tandem-editor.exe"), BOX_TEXT_ITEM, wide,
                        TD_COUNT(wide));
    }
    TerminateProcess(editor.hProcess, 0);
    char text[TD_COUNT(wide)];
    ck_assert(td_text_from_wide(wide, text, sizeof text));
    assert_contains(text, "--size");
}
END_TEST

TEST_MAIN(an_error_with_nowhere_to_go_shows_in_a_box, the_player_and_the_editor_draw_in_a_window,
          the_copy_of_a_plugin_that_a_killed_program_left_is_removed,
          a_game_lives_in_a_folder_of_any_script, paths_may_have_drives_and_back_slashes,
          paths_may_exceed_260_characters, a_file_in_use_is_replaced_when_it_is_free_and_never_lost,
          saves_go_to_app_data, arguments_reach_another_program_unchanged,
          one_plugin_serves_a_program_of_any_name)
