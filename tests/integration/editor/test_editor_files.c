// Moving and deleting a project's files: in the workspace, and then in the real window.
#include "editor/model/edits.h"
#include "editor/model/moves.h"
#include "editor/model/values.h"
#include "tests/support/editor.h"

static TdError error;
static TdWorkspace *workspace;
static TdFileUses uses;

static void open_project(void) {
    workspace = td_workspace_open(&(TdWorkspaceDef){".", .log = {td_log_discard}}, &error);
    assert_ok(workspace);
}

static void close_project(void) {
    td_file_uses_free(&uses);
    td_workspace_close(workspace);
}

static bool move(const char *from, const char *to) {
    return td_workspace_move(workspace, from, to, &uses, &error);
}

static bool exists(const char *path) {
    return td_file_info(path).kind != TD_FILE_MISSING;
}

// As "FILE CERTAIN DOUBTFUL;" for each.
static const char *listed(void) {
    const char *text = "";
    for (const TdFileUse *use = uses.files.items; use < uses.files.items + uses.files.count; use++)
        text = test_format("%s%s %d %d;", text, use->path, use->lines.certain, use->lines.doubtful);
    return text;
}

START_TEST(whole_paths_follow_and_all_else_stays) {
    test_write("project.json",
               SOURCE({"extensions": {"assets": {"aliases": {"old.png": "art/a.png"}}}}));
    test_write("art/a.png", "");
    test_write("other/a.png", "");
    test_write("main.scene.json", "\xef\xbb\xbf// \"art/a.png\"\r\n{\"x\":  [\"./art\\/a.png\", "
                                  "\"other/a.png\",], \"art/a.png\": 1}\r\n");
    test_write("hero.lua", "-- it's here\nlocal a = f('art/a.png', \"art/aa.png\")\n");
    test_write("computed.lua", "\n\nreturn 'art/' .. name\n");
    test_write("unrelated.lua", "return 'other/a.png', 'data.png', 'art'");
    test_write("notes.md", "See\n\"art/a.png\".");
    open_project();
    assert_ok(td_workspace_find_uses(workspace, "art/a.png", &uses, &error));
    const char *expected =
        "computed.lua 0 3;hero.lua 2 0;main.scene.json 2 1;notes.md 0 2;project.json 1 0;";
    ck_assert_str_eq(listed(), expected);
    assert_ok(move("art/a.png", "new/b c.png"));
    ck_assert_str_eq(listed(), expected);
    ck_assert(exists("new/b c.png") && !exists("art"));
    ck_assert_str_eq(test_read("main.scene.json"),
                     "\xef\xbb\xbf// \"art/a.png\"\r\n{\"x\":  [\"new/b c.png\", "
                     "\"other/a.png\",], \"art/a.png\": 1}\r\n");
    ck_assert_str_eq(test_read("hero.lua"),
                     "-- it's here\nlocal a = f('new/b c.png', \"art/aa.png\")\n");
    ck_assert_str_eq(test_read("notes.md"), "See\n\"art/a.png\".");
    assert_contains(test_read("project.json"), "\"old.png\": \"new/b c.png\"");

    assert_ok(move("new/b c.png", "Bob's.png"));
    assert_contains(test_read("hero.lua"), "'new/b c.png'");
    assert_contains(listed(), "hero.lua 2 2;");
    close_project();
}
END_TEST

START_TEST(modules_and_relative_paths_follow) {
    test_write("project.json", "{}");
    test_write("lib/sums.lua", "return {}");
    test_write("a.lua", "require 'lib.sums' require(\"lib.sums\") print('lib.sum')");
    test_write("a.graph.json", SOURCE([{"type": "lib.sums/double"}, {"module": "lib.sums"}]));
    test_write("art/t.png", "");
    test_write("maps/set.tsx", "<image source=\"../art/t.png\"/>");
    test_write("maps/m.tmx", "<tileset source=\"set.tsx\"/><p value=\"a.lua\" class=\"chest\"/>");
    test_write("art/m.gltf", SOURCE({"uri": "t.png"}));
    test_write("art/m.obj", "mtllib m.mtl");
    test_write("prefabs/chest.scene.json", "{}");
    open_project();
    assert_ok(move("lib", "code/shared"));
    ck_assert_str_eq(test_read("a.lua"),
                     "require 'code.shared.sums' require(\"code.shared.sums\") print('lib.sum')");
    ck_assert_str_eq(test_read("a.graph.json"),
                     SOURCE([{"type": "code.shared.sums/double"}, {"module": "code.shared.sums"}]));
    assert_ok(move("art/t.png", "maps/t 1.png"));
    ck_assert_str_eq(test_read("maps/set.tsx"), "<image source=\"t 1.png\"/>");
    ck_assert_str_eq(test_read("art/m.gltf"), SOURCE({"uri": "../maps/t%201.png"}));
    assert_ok(move("maps", "world/maps"));
    ck_assert_str_eq(test_read("world/maps/set.tsx"), "<image source=\"t 1.png\"/>");
    ck_assert_str_eq(test_read("art/m.gltf"), SOURCE({"uri": "../world/maps/t%201.png"}));
    assert_ok(move("world/maps/m.tmx", "levels/m.tmx"));
    ck_assert_str_eq(test_read("levels/m.tmx"), "<tileset source=\"../world/maps/set.tsx\"/>"
                                                "<p value=\"a.lua\" class=\"chest\"/>");
    assert_ok(move("prefabs/chest.scene.json", "prefabs/box.scene.json"));
    ck_assert_str_eq(listed(), "levels/m.tmx 0 1;");
    assert_ok(move("art/m.obj", "art/n.obj"));
    ck_assert_str_eq(listed(), "");
    assert_ok(move("art/n.obj", "n.obj"));
    ck_assert_str_eq(listed(), "n.obj 0 1;");
    close_project();
}
END_TEST

START_TEST(a_maps_paths_follow_as_tiled_reads_them) {
    test_write("project.json", "{}");
    test_write("a.lua", "");
    test_write("t.png", "");
    test_write("prefabs/chest.scene.json", "{}");
    test_write("m.tmx", "<map><p value='a.lua'>x='</p><p value = \"a.lua\" type=\"file\"/>\n"
                        "<image source='t.png'/><object name=\"t.png\" type=\"chest\"/></map>");
    test_write("m.tmj", "[{\"value\": \"a.lua\"}, {\"value\": \"a.lua\", \"type\": \"file\"},\n"
                        "{\"value\": {\"image\": \"t.png\"}}, {\"image\": \"t.png\"}]");
    open_project();
    assert_ok(move("m.tmx", "maps/m.tmx"));
    assert_ok(move("m.tmj", "maps/m.tmj"));
    assert_ok(move("t.png", "R&D/Bob's.png"));
    assert_ok(move("R&D", "Q&Ä"));
    ck_assert_str_eq(test_read("maps/m.tmx"),
                     "<map><p value='a.lua'>x='</p><p value = \"../a.lua\" type=\"file\"/>\n"
                     "<image source='../Q&amp;Ä/Bob&apos;s.png'/>"
                     "<object name=\"t.png\" type=\"chest\"/></map>");
    ck_assert_str_eq(
        test_read("maps/m.tmj"),
        "[{\"value\": \"a.lua\"}, {\"value\": \"../a.lua\", \"type\": \"file\"},\n"
        "{\"value\": {\"image\": \"Q&Ä/Bob's.png\"}}, {\"image\": \"../Q&Ä/Bob's.png\"}]");
    assert_ok(move("prefabs", "things"));
    ck_assert_str_eq(listed(), "maps/m.tmx 0 2;");
    close_project();
}
END_TEST

START_TEST(json_within_a_maps_string_follows) {
    test_write("project.json", "{}");
    test_write("a.lua", "");
    test_write("m.tx", "<p value=\"{&quot;f&quot;:&#10;&quot;a.lua&quot;}\"/>");
    test_write("m.tj", "{\"value\": \"[\\\"a.lua\\\",\\n\\\"\\\\t\\\"]\"}");
    open_project();
    assert_ok(move("a.lua", "lib/b.lua"));
    ck_assert_str_eq(listed(), "m.tj 1 0;m.tx 1 0;");
    ck_assert_str_eq(test_read("m.tx"),
                     "<p value=\"{&quot;f&quot;:&#10;&quot;lib/b.lua&quot;}\"/>");
    ck_assert_str_eq(td_value_text(test_json(test_read("m.tj")), "value"),
                     "[\"lib/b.lua\",\n\"\\t\"]");
    close_project();
}
END_TEST

START_TEST(what_cannot_be_followed_is_listed) {
    static const char wide[] = "\xff\xfe<\0i\0 \0s\0o\0u\0r\0c\0e\0=\0'\0t\0.\0p\0'\0>\0";
    test_write("project.json", "{}");
    test_write("t.p", "");
    test_write("a.lua", "return folder .. 't.p',\n\"t.p\"");
    assert_ok(td_file_write("wide.tsx", wide, sizeof wide - 1, &error));
    open_project();
    assert_ok(move("wide.tsx", "maps/wide.tsx"));
    ck_assert_str_eq(listed(), "maps/wide.tsx 0 1;");
    ck_assert_mem_eq(test_read("maps/wide.tsx"), wide, sizeof wide - 1);
    assert_ok(move("t.p", "Bob's.p"));
    ck_assert_str_eq(test_read("a.lua"), "return folder .. 't.p',\n\"Bob's.p\"");
    assert_contains(listed(), "a.lua 2 1;");
    close_project();
}
END_TEST

static void write_game(void) {
    test_write("project.json", SOURCE({"start_scene": "main.scene.json", "extensions": {
        "assets": {"aliases": {"old.lua": "hero.lua", "was/b.lua": "hero.lua"}}}}));
    test_write("hero.lua", "return {}");
    test_write(
        "main.scene.json",
        SOURCE({"entities": [
        {"id": "hero", "components": {"script": {"file": "hero.lua"}}}]}));
}

START_TEST(open_documents_follow_with_their_edits_and_history) {
    write_game();
    open_project();
    TdStage stage = {workspace, td_workspace_document(workspace, "main.scene.json", &error)};
    assert_ok(td_edit_create(&stage, test_json(SOURCE({"id": "unsaved"})), 0, &error));
    assert_ok(move("main.scene.json", "levels/one.scene.json"));
    assert_ok(move("hero.lua", "scripts/hero.lua"));
    ck_assert_str_eq(stage.document->path, "levels/one.scene.json");
    ck_assert_str_eq(td_resource_start_scene(td_workspace_resource(workspace)),
                     "levels/one.scene.json");
    ck_assert(!td_document_dirty(stage.document) && !stage.document->conflicts);
    assert_contains(test_read("levels/one.scene.json"), "\"unsaved\"");
    assert_contains(test_read("levels/one.scene.json"), "\"scripts/hero.lua\"");
    td_stage_sync(&stage);
    ck_assert(stage.nodes.count == 2 && !stage.problems.count);
    assert_fails(
        td_stage_instance_create(td_workspace_resource(workspace), "main.scene.json", &error),
        "main.scene.json");
    ck_assert(td_document_undo(stage.document));
    ck_assert_str_eq(td_document_undo_label(stage.document), "Add an entity");
    td_stage_free(&stage);
    close_project();
}
END_TEST

START_TEST(a_refused_or_failed_move_changes_nothing) {
    write_game();
    test_write("a/b.lua", "return {}");
    test_write("build/CMakeCache.txt", "");
    open_project();
    const char *scene = test_read("main.scene.json");
    assert_fails(move("hero.lua", "a/b.lua"), "exists already");
    assert_fails(move("hero.lua", "hero.txt"), "end in .lua");
    assert_fails(move("hero.lua", "hero.graph.json"), "end in .lua");
    assert_fails(move("hero.lua", "old.lua"), "stands for");
    assert_fails(move("hero.lua", "a/.b/hero.lua"), "hidden");
    assert_fails(move("hero.lua", "what?.lua"), "Windows");
    assert_fails(move("hero.lua", ""), "give it a name");
    assert_fails(move("a", "a/c"), "into itself");
    assert_fails(move("project.json", "other.json"), "needs its");
    assert_fails(move("absent.lua", "other.lua"), "has no");
    ck_assert(!move("hero.lua", "../hero.lua"));
    assert_fails(move("hero.lua", "a/b.lua/hero.lua"), "not a folder");
    assert_fails(move("hero.lua", "a/B.lua"), "only in case from a/b.lua");
    assert_fails(move("a/b.lua", "A/b.lua"), "only in case from a;");
    assert_fails(move("a", "b "), "ends in a space");
    assert_fails(move("a", "was"), "stands for");
    assert_fails(move("hero.lua", "build/hero.lua"), "no part of the project");
    // This one fails last of all, when the scene has been rewritten: no disk takes such a name.
    assert_fails(move("hero.lua", test_format("%0300d.lua", 0)), "move it");
    ck_assert_str_eq(test_read("main.scene.json"), scene);
    ck_assert(exists("hero.lua") && exists("a/b.lua"));
    assert_ok(move("hero.lua", "Hero.lua"));
    assert_contains(test_read("main.scene.json"), "\"Hero.lua\"");
    assert_ok(move("a", "A"));
    close_project();
}
END_TEST

START_TEST(read_only_files_and_links_are_respected) {
    test_needs_linux("links and modes");
    write_game();
    const char *scene = test_read("main.scene.json");
    ck_assert_int_eq(
        test_run("chmod a-w main.scene.json && ln -s hero.lua link.lua && ln -s .. out").status, 0);
    open_project();
    assert_fails(move("hero.lua", "other.lua"), "main.scene.json would have to change");
    assert_fails(move("link.lua", "lib/link.lua"), "is a link");
    assert_fails(move("hero.lua", "out/hero.lua"), "is a link");
    TdStage stage = {workspace, td_workspace_document(workspace, "main.scene.json", &error)};
    assert_ok(td_edit_create(&stage, test_json(SOURCE({"id": "unsaved"})), 0, &error));
    assert_fails(td_workspace_save(workspace, stage.document, true, &error), "read-only");
    ck_assert_str_eq(test_read("main.scene.json"), scene);
    ck_assert(exists("hero.lua") && td_document_dirty(stage.document));
    td_stage_free(&stage);
    close_project();
}
END_TEST

START_TEST(what_is_deleted_can_be_brought_back) {
    write_game();
    open_project();
    TdStage stage = {workspace, td_workspace_document(workspace, "main.scene.json", &error)};
    uint32_t first, second;
    assert_ok(td_workspace_delete(workspace, "hero.lua", &first, &error));
    td_stage_sync(&stage);
    ck_assert_uint_eq(stage.problems.count, 1);
    assert_ok(td_workspace_create_file(workspace, "hero.lua", "return {2}", &error));
    assert_fails(td_workspace_restore(workspace, "hero.lua", first, &error), "stays in");
    assert_ok(td_workspace_delete(workspace, "hero.lua", &second, &error));
    assert_ok(td_workspace_restore(workspace, "hero.lua", first, &error));
    ck_assert_str_eq(test_read("hero.lua"), "return {}");
    ck_assert_str_eq(test_read(test_format(TD_TRASH_FOLDER "/%u/hero.lua", second)), "return {2}");
    td_stage_sync(&stage);
    ck_assert_uint_eq(stage.problems.count, 0);

    assert_ok(td_edit_create(&stage, test_json(SOURCE({"id": "unsaved"})), 0, &error));
    assert_ok(td_workspace_delete(workspace, "main.scene.json", &first, &error));
    assert_contains(test_read(test_format(TD_TRASH_FOLDER "/%u/main.scene.json", first)),
                    "unsaved");
    td_stage_free(&stage);
    close_project();
}
END_TEST

static void move_folders_of(const char *sample, const char *const *folders) {
    ck_assert_int_eq(test_run("cp -r '" TEST_SOURCE_DIR "'/projects/%s .", sample).status, 0);
    workspace = td_workspace_open(&(TdWorkspaceDef){sample, .log = {td_log_discard}}, &error);
    assert_ok(workspace);
    for (; *folders; folders++)
        assert_ok(move(*folders, test_format("%s_2/deeper", *folders)));
    close_project();
    TestRun run = test_run("tandem check %s", sample);
    ck_assert_msg(run.status == 0, "%.2000s%.1000s", run.err, run.out);
}

START_TEST(samples_still_pass_their_check_with_their_folders_moved) {
    move_folders_of("adventure",
                    TD_NAMES("art", "maps", "sounds", "lib", "scripts", "rooms", "ui"));
    move_folders_of("football", TD_NAMES("art", "models", "lib", "prefabs", "scripts", "ui"));
}
END_TEST

START_TEST(the_browser_renames_moves_and_deletes) {
    ck_assert_int_eq(test_run("tandem new game").status, 0);
    test_write("game/scripts/extra.lua", "-- Like player.lua.\nreturn {}");
    int editor = editor_start("game");
    editor_click("Entities/coin");
    editor_drag("Assets/player.lua", "Assets/scripts", 0, 0);
    editor_await("Uses/scripts/extra.lua:1", "check by hand");
    editor_picture("move");
    editor_keys("Return");
    editor_await("message", "It is now scripts/player.lua, and 1 file followed.");

    editor_click("Assets/main.scene.json");
    editor_keys("F2");
    editor_type("first\r");
    editor_await("title", "first.scene.json");
    ck_assert(editor_find("Tabs/first.scene.json/tab").found);

    editor_click("Assets/first.scene.json");
    editor_keys("Delete");
    editor_picture("delete");
    editor_keys("Return");
    editor_await("message", "Deleted");
    ck_assert(!exists("game/first.scene.json") && !editor_find("Tabs/first.scene.json/tab").found);
    test_write("game/first.scene.json", "{}");
    editor_command("Restore from the trash");
    editor_await("message", "there is another");
    ck_assert_int_eq(test_run("rm game/first.scene.json").status, 0);
    editor_command("Restore from the trash");
    editor_await("Assets/first.scene.json", NULL);
    editor_click_with("Assets/scripts", NULL, 3, 1);
    editor_picture("menu");
    editor_click("Rename or move");
    editor_type("code\r");
    editor_click_with("Assets/code", NULL, 1, 2);
    editor_click_with("Assets/extra.lua", NULL, 3, 1);
    editor_click("Menu/Preview");
    editor_click("Assets/extra.lua");
    editor_keys("F2");
    editor_type("../code/spare\r");
    editor_await("message", "It is now code/spare.lua.");
    editor_await("Preview/File", "code/spare.lua");
    editor_click("Assets/spare.lua");
    editor_keys("F2");
    editor_keys("ctrl+a");
    editor_type("lib/\r");
    editor_await("message", "It is now lib/spare.lua");
    editor_keys("ctrl+p");
    editor_type("extra");
    editor_await("offers/text", "No file matches");
    editor_keys("Escape");
    editor_quit(editor);
    assert_contains(test_read("game/first.scene.json"), "\"coin\"");
    assert_contains(test_read("game/first.scene.json"), "\"code/player.lua\"");
    ck_assert_int_eq(test_run("tandem check game && tandem test game").status, 0);
}
END_TEST

TEST_MAIN(whole_paths_follow_and_all_else_stays, modules_and_relative_paths_follow,
          a_maps_paths_follow_as_tiled_reads_them, json_within_a_maps_string_follows,
          what_cannot_be_followed_is_listed, open_documents_follow_with_their_edits_and_history,
          read_only_files_and_links_are_respected, a_refused_or_failed_move_changes_nothing,
          what_is_deleted_can_be_brought_back,
          samples_still_pass_their_check_with_their_folders_moved,
          the_browser_renames_moves_and_deletes)
