// File > Export, in the editor's real window.
#include "runtime/base/file.h"
#include "tests/support/editor.h"
#include "tests/support/test.h"

#include <stdlib.h>

START_TEST(the_dialog_shows_problems_and_then_exports) {
    ck_assert_int_eq(test_run("tandem new game").status, 0);
    test_write("game/a.lua", "return function() scene.spawn('Main.scene.json') end");
    setenv("HOME", test_run("printf %%s \"$PWD\"").out, true);
    int editor = editor_start("game");
    editor_command("Export");
    editor_await("Export/Export", NULL);
    editor_picture("export-open");
    editor_click("Export/Export");
    editor_await("progress", "failed");
    editor_await("problem", "a.lua:1: \"Main.scene.json\" is spelt");
    editor_picture("export-failed");
    ck_assert_int_eq(td_file_info("game/export").kind, TD_FILE_MISSING);

    test_write("game/a.lua", "");
    editor_click("Export/Export");
    editor_await("progress", "done");
    editor_picture("export-done");
    ck_assert_str_eq(
        test_run("game/export/linux/game --headless --ticks 1 --eval 'return state.score'").out,
        "0\n");
    editor_fill("Export/folder", "~/mine");
    editor_click("Export/Export");
    test_await("ls mine/game.pack");
    editor_await("Export/Close", NULL);
    editor_click("Export/Close");
    editor_quit(editor);
}
END_TEST

// The script keeps the check busy until its time is up, and the window must answer meanwhile.
START_TEST(a_running_export_can_be_cancelled) {
    test_write("game/project.json", "{\"extensions\": {\"script\": {\"budget_ms\": 500}}}");
    for (int i = 0; i < 500; i++)
        test_write(test_format("game/slow/%d.lua", i), "while true do end");
    int editor = editor_start("game");
    editor_command("Export");
    editor_await("Export/Export", NULL);
    editor_click("Export/Export");
    editor_await("problem", "slow/");
    editor_await("progress", "running");
    editor_picture("export-running");
    editor_click("Export/Cancel");
    editor_await("progress", "failed");
    ck_assert_int_eq(td_file_info("game/export").kind, TD_FILE_MISSING);
    editor_click("Export/Close");
    editor_quit(editor);
}
END_TEST

TEST_MAIN(the_dialog_shows_problems_and_then_exports, a_running_export_can_be_cancelled)
