// How paths resolve, and which files a project touches.
#include "resources/asset_set.h"
#include "resources/assets/files.h"
#include "tests/unit/resources/notes.h"

#include <sys/stat.h>
#include <unistd.h>

#ifndef _WIN32
#include <sys/inotify.h>
#endif

START_TEST(a_path_cannot_leave_the_project) {
    test_write("secret.note", "outside");
    test_write("game/art/a.note", "inside");
    test_write("game/climber.note", "use ../secret.note");
    ck_assert_int_eq(chdir("game"), 0);
    ck_assert_int_eq(symlink("../secret.note", "link.note"), 0);
    ck_assert_int_eq(symlink("..", "up"), 0);
    ck_assert_int_eq(symlink("art", "pictures"), 0);
    ck_assert_int_eq(mkfifo("pipe.note", 0600), 0);
    static const char *const refused[][2] = {
        {"../secret.note", "leads out of the project"},
        {"art/../../secret.note", "leads out of the project"},
        {"..\\secret.note", "leads out of the project"},
        {"climber.note", "climber.note:1: \"../secret.note\" leads out"},
        {"link.note", "a link that leads out"},
        {"up/secret.note", "a link that leads out"},
        {"/art/a.note", "absolute path"},
        {"C:\\art\\a.note", "absolute path"},
        {"art", "a folder, not a file"},
        {"pipe.note", "not a plain file"},
        {"art/a.note\r", "control character (code 13)"},
        {".", "names no file"},
        {"", "no file is named"},
    };
    Notes notes = open_notes("{}");
    TdError error;
    for (size_t i = 0; i < TD_COUNT(refused); i++)
        assert_fails(try_note(notes.resource, refused[i][0], &error), refused[i][1]);
    assert_fails(td_assets_check_path(notes.assets, test_format("%05000d", 0), NULL, &error),
                 "longer than 1023 bytes");
    ck_assert_str_eq(read_note(notes.resource, "pictures/a.note"), "inside");
    close_notes(&notes);
    ck_assert_int_eq(chdir(".."), 0);
}
END_TEST

START_TEST(untidy_spellings_give_one_asset) {
    test_write("art/a.note", "a");
    Notes notes = open_notes("{}");
    static const char *const paths[] = {"art/a.note", "art\\a.note", "./art//a.note",
                                        "maps/../art/a.note"};
    for (size_t i = 0; i < TD_COUNT(paths); i++)
        ck_assert_str_eq(read_note(notes.resource, paths[i]), "a");
    ck_assert_int_eq(note_loads(notes.resource), 1);
    close_notes(&notes);
}
END_TEST

START_TEST(a_wrong_case_names_the_referrer_and_the_real_spelling) {
    test_write("Art/Hero.note", "");
    test_write("level.note", "\nuse art/hero.note");
    Notes notes = open_notes("{}");
    TdError error;
    assert_fails(try_note(notes.resource, "level.note", &error),
                 "level.note:2: \"art/hero.note\" is spelt \"Art/Hero.note\" on disk");
    assert_fails(try_note(notes.resource, "Art/Heor.note", &error),
                 "did you mean \"Art/Hero.note\"?");
    close_notes(&notes);
}
END_TEST

START_TEST(only_a_likely_file_is_suggested) {
    static const char *const files[] = {"art/hero.png",    "art/a.png",          "cave.scene.json",
                                        "main.scene.json", "player_control.lua", "b2.wav",
                                        "b1.wav"};
    static const char *const cases[][2] = {{"art/hreo.png", "art/hero.png"},
                                           {"arts/hero.png", "art/hero.png"},
                                           {"art/hero", "art/hero.png"},
                                           {"art/hero.jpg", "art/hero.png"},
                                           {"art/a.pgn", "art/a.png"},
                                           {"main.json", "main.scene.json"},
                                           {"playr_contrl.lua", "player_control.lua"},
                                           {"art/b.png", NULL},
                                           {"art/tree.png", NULL},
                                           {"art/hero.lua", NULL},
                                           {"town.scene.json", NULL},
                                           {"dungeon.scene.json", NULL},
                                           {"hero.png", NULL},
                                           {"b12.wav", "b1.wav"}};
    for (size_t i = 0; i < TD_COUNT(files); i++)
        test_write(files[i], "");
    Notes notes = open_notes("{}");
    for (size_t i = 0; i < TD_COUNT(cases); i++) {
        const char *wanted = cases[i][0], *meant = cases[i][1];
        TdError error;
        ck_assert(!td_assets_check_path(notes.assets, wanted, NULL, &error));
        ck_assert_str_eq(error.message,
                         test_format("the project has no file \"%s\"%s", wanted,
                                     meant ? test_format(" (did you mean \"%s\"?)", meant) : ""));
        // A pack goes by this.
        size_t near = 0;
        for (size_t k = 0; k < TD_COUNT(files); k++)
            near += td_path_distance(wanted, files[k]) != SIZE_MAX;
        ck_assert_msg(!near == !meant, "%s", wanted);
    }
    close_notes(&notes);
}
END_TEST

// Names in both cases make the disk look like one that ignores case.
START_TEST(a_folder_is_listed_once_for_all_its_files) {
    test_needs_linux("inotify");
#ifndef _WIN32
    for (int i = 0; i < 20; i++) {
        test_write(test_format("art/%d.note", i), "");
        test_write(test_format("ART/%d.NOTE", i), "");
    }
    Notes notes = open_notes("{}");
    int watch = inotify_init1(IN_NONBLOCK), listings = 0;
    ck_assert_int_ge(inotify_add_watch(watch, "art", IN_OPEN), 0);
    TdError error;
    for (int i = 0; i < 20; i++) {
        assert_ok(td_assets_check_path(notes.assets, test_format("art/%d.note", i), NULL, &error));
        listings += read(watch, (char[1024]){0}, 1024) > 0;
    }
    ck_assert_int_eq(listings, 1);
    test_write("art/new.note", "new");
    test_write("ART/NEW.NOTE", "");
    ck_assert_str_eq(read_note(notes.resource, "art/new.note"), "new");
    close(watch);
    close_notes(&notes);
#endif
}
END_TEST

START_TEST(a_field_that_names_no_file_draws_nothing) {
    Notes notes = open_notes("{}");
    TdAssetSet set = {.assets = notes.assets};
    bool pending = true;
    ck_assert_ptr_null(td_asset_set_find(&set, 0, "note", NULL));
    ck_assert_ptr_null(td_asset_set_find(&set, 0, "note", &pending));
    ck_assert(!pending);
    td_asset_set_free(&set);
    close_notes(&notes);
}
END_TEST

START_TEST(text_loads_alike_however_it_was_saved) {
    test_write("b.note", "b");
    test_write("windows.note", "\xEF\xBB\xBF"
                               "a\r\nuse b.note\r\nc\r\n");
    test_write("broken.note", "\xEF\xBB\xBF"
                              "a\r\n\r\nbad\r\n");
    test_write("latin1.note", "a\nZo\xEB");
    TdError error;
    assert_ok(td_file_write("wide.note", "\xFF\xFEh\0i\0\r\0\n\0", 10, &error));
    Notes notes = open_notes("{}");
    ck_assert_str_eq(read_note(notes.resource, "windows.note"), "abc");
    ck_assert_str_eq(read_note(notes.resource, "wide.note"), "hi");
    assert_fails(try_note(notes.resource, "broken.note", &error), "broken.note:3: a bad line");
    assert_fails(try_note(notes.resource, "latin1.note", &error), "latin1.note:2:");
    close_notes(&notes);
}
END_TEST

START_TEST(a_file_beyond_the_limit_is_refused_unread) {
    test_write("huge.note", "");
    ck_assert_int_eq(truncate("huge.note", (off_t)TD_ASSET_MOST_BYTES + 1), 0);
    Notes notes = open_notes("{}");
    TdError error;
    assert_fails(try_note(notes.resource, "huge.note", &error), "limit");
    ck_assert_str_eq(error.file, "huge.note");
    close_notes(&notes);
}
END_TEST

// What keeps the start of a project with any number of files as quick as an empty one's.
START_TEST(unused_files_are_neither_opened_nor_listed) {
    test_needs_linux("inotify");
#ifndef _WIN32
    test_write("art/used.note", "used");
    test_write("art/unused.note", "unused");
    int watch = inotify_init1(IN_NONBLOCK);
    ck_assert_int_ge(inotify_add_watch(watch, "art", IN_OPEN), 0);
    Notes notes = open_notes("{}");
    union {
        struct inotify_event first;
        char bytes[1024];
    } events;
    ck_assert_int_eq(read(watch, &events, sizeof events), -1);
    read_note(notes.resource, "art/used.note");
    ssize_t size = read(watch, &events, sizeof events);
    ck_assert_int_eq(size, sizeof events.first + events.first.len);
    ck_assert_str_eq(events.first.name, "used.note");
    close(watch);
    close_notes(&notes);
#endif
}
END_TEST

START_TEST(the_list_leaves_out_what_is_not_content) {
    static const char *const files[] = {
        "b.note",       "a/z.txt",           ".git/x", "build/x.note", "build/CMakeCache.txt",
        "other/y.note", "other/project.json"};
    for (size_t i = 0; i < TD_COUNT(files); i++)
        test_write(files[i], "");
    ck_assert_int_eq(symlink("..", "a/loop"), 0);
    Notes notes = open_notes("{}");
    TdValue paths;
    TdError error;
    assert_ok(td_assets_list(notes.assets, test_arena(), &paths, &error));
    ck_assert_str_eq(test_json_text(&paths), "[\"a/z.txt\",\"b.note\",\"project.json\"]");
    close_notes(&notes);
}
END_TEST

START_TEST(what_is_no_project_is_explained) {
    test_write("empty/readme.txt", "");
    test_write("broken/project.json", "{\n\"name\": }");
    static const char *const refused[][2] = {
        {"nowhere", "nowhere: there is no such project"},
        {"empty", "empty: this folder has no project.json"},
        {"empty/readme.txt", "empty/readme.txt: is not a project"},
        {"broken/", "broken/project.json:2:"},
        {"broken/project.json", "broken/project.json:2:"},
    };
    TdRegistry *registry = td_registry_create();
    TdError error;
    for (size_t i = 0; i < TD_COUNT(refused); i++)
        assert_fails(
            td_project_open(&(TdProjectDef){.path = refused[i][0], .registry = registry}, &error),
            refused[i][1]);
    td_registry_release(registry);
}
END_TEST

TEST_MAIN(only_a_likely_file_is_suggested, a_folder_is_listed_once_for_all_its_files,
          a_field_that_names_no_file_draws_nothing, a_path_cannot_leave_the_project,
          untidy_spellings_give_one_asset, a_wrong_case_names_the_referrer_and_the_real_spelling,
          text_loads_alike_however_it_was_saved, a_file_beyond_the_limit_is_refused_unread,
          unused_files_are_neither_opened_nor_listed, the_list_leaves_out_what_is_not_content,
          what_is_no_project_is_explained)
