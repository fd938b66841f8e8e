// Scene documents and their edits, without a window.
#include "editor/model/edits.h"
#include "runtime/base/random.h"
#include "tests/integration/animation/puppet.h"

static TdError error;
static TdWorkspace *workspace;
static TdStage stage;

// As a person might write it: comments, mixed layouts, a trailing comma and a long number.
static const char level[] =
    "// The first level.\n"
    "{\"format\": 1, \"entities\": [\n"
    "  {\"id\": \"camera\", \"components\": {\"camera\": {\"height\": 7.20e2}}},\n"
    "  /* The hero follows the coin. */\n"
    "  {\"id\": \"hero\",\n"
    "   \"components\": {\n"
    "     \"transform\": {\"position\": [10, 20, 0]}, // by the door\n"
    "     \"sprite\": {\"size\": [16,16]},\n"
    "     \"script\": {\"file\": \"hero.lua\", \"properties\": {\"goal\": \"coin\", \"says\": "
    "\"coin\"}}}},\n"
    "  {\"id\": \"hat\", \"parent\": \"hero\", \"components\": {\"sprite\": {}}} ,\n"
    "  {\"id\": \"coin\", \"components\": {\"transform\": {\"position\": [100, 0, 0], \"scale\": "
    "[2, 2, 2]}}},\n"
    "  {\"id\": \"cart\", \"prefab\": \"cart.scene.json\"},\n"
    "  {\"components\": {\"motion\": {}}},\n"
    "]}\n";

static void write_project(const char *scene) {
    test_write("project.json", SOURCE({"start_scene": "main.scene.json"}));
    test_write("main.scene.json", scene);
    test_write("hero.lua",
               "return {properties = {goal = property.entity(), says = '', speed = 1.5}}");
    test_write("cart.scene.json",
               SOURCE({"entities": [
        {"id": "body", "components": {"sprite": {"layer": 1}}},
        {"id": "wheel", "components": {"sprite": {"layer": 2}}}]}));
}

static void open_scene(void) {
    workspace = td_workspace_open(
        &(TdWorkspaceDef){".", .log = {td_log_discard}, .recovery = ".recovery"}, &error);
    assert_ok(workspace);
    stage = (TdStage){workspace, td_workspace_document(workspace, "main.scene.json", &error)};
    td_stage_sync(&stage);
}

static void close_scene(void) {
    td_stage_free(&stage);
    td_workspace_close(workspace);
}

static TdItem select_id(const char *id) {
    td_stage_sync(&stage);
    const TdStageNode *node =
        td_stage_node_of(&stage, td_scene_find(stage.scene, (TdEntity){0}, id));
    ck_assert_msg(node, "no entity %s", id);
    td_selection_set(&stage.document->selection, node->item);
    return node->item;
}

static bool set(const char *component, const char *field, const char *json) {
    bool ok = td_edit_components(
        &stage, &(TdChange){TD_CHANGE_SET, component, .field = field, .value = *test_json(json)},
        &error);
    td_document_seal(stage.document);
    return ok;
}

static const char *saved(void) {
    assert_ok(td_workspace_save(workspace, stage.document, false, &error));
    return test_read("main.scene.json");
}

static const char *replaced(const char *text, const char *old, const char *new) {
    const char *at = strstr(text, old);
    ck_assert_ptr_nonnull(at);
    return test_format("%.*s%s%s", (int)(at - text), text, new, at + strlen(old));
}

START_TEST(an_edit_changes_only_its_own_text) {
    write_project(level);
    open_scene();
    select_id("hero");
    assert_ok(set("transform", "position", "[10, 25.5, 0]"));
    const char *expected = replaced(level, "10, 20, 0", "10, 25.5, 0");
    ck_assert_str_eq(saved(), expected);
    assert_ok(set("sprite", "layer", "3"));
    expected = replaced(expected, "[16,16]", "[16,16], \"layer\": 3");
    ck_assert_str_eq(saved(), expected);
    assert_fails(set("sprite", "layer", "\"top\""), "expected");
    ck_assert(!td_document_dirty(stage.document));
    close_scene();
}
END_TEST

START_TEST(line_ends_and_the_byte_order_mark_are_kept) {
    write_project("\xef\xbb\xbf{\"entities\": [\r\n  {\"id\": \"a\"}\r\n]}\r\n");
    open_scene();
    assert_ok(td_edit_create(&stage, test_json("{}"), 0, &error));
    ck_assert_str_eq(saved(), "\xef\xbb\xbf{\"entities\": [\r\n  {\"id\": \"a\"},\r\n  {\r\n    "
                              "\"id\": \"entity\"\r\n  }\r\n]}\r\n");
    close_scene();
}
END_TEST

static TdItem any_item(TdRandom *random) {
    return stage.nodes.count ? stage.nodes.items[td_random_bits(random) % stage.nodes.count].item
                             : 0;
}

// Some are refused, such as a move under the entity itself; those must leave no trace.
static void edit_at_random(TdRandom *random, TdBuffer *clipboard) {
    uint64_t roll = td_random_bits(random);
    int number = (int)(roll >> 20 & 255);
    td_selection_set(&stage.document->selection, any_item(random));
    if (roll >> 40 & 1)
        td_selection_toggle(&stage.document->selection, any_item(random));
    static const TdChangeKind kinds[] = {TD_CHANGE_ADD, TD_CHANGE_REMOVE, TD_CHANGE_RESET};
    switch (roll % 11) {
    case 0:
        td_edit_create(&stage, test_json(SOURCE({"components": {"sprite": {}}})),
                                         number % 2 ? any_item(random) : 0, &error);
        break;
    case 1:
        td_edit_rename(&stage, any_item(random), test_format("name %d", number), &error);
        break;
    case 2:
        (void)(stage.nodes.count > 12 && td_edit_delete(&stage, &error));
        break;
    case 3:
        (void)(stage.nodes.count < 60 && td_edit_duplicate(&stage, &error));
        break;
    case 4:
        td_edit_reparent(&stage, number % 3 ? any_item(random) : 0,
                         number % 2 ? any_item(random) : 0, &error);
        break;
    case 5:
        clipboard->size = 0;
        (void)(stage.nodes.count < 60 && td_edit_copy(&stage, clipboard, &error) &&
               td_edit_paste(&stage, td_buffer_text(clipboard), &error));
        break;
    case 6:
        td_edit_components(
            &stage,
            &(TdChange){kinds[number % 3], number & 4 ? "sprite" : "motion", .value = td_object()},
            &error);
        break;
    case 7:
        td_edit_components(
            &stage,
            &(TdChange){TD_CHANGE_SET, "script", 0, "properties", "speed", td_integer(number)},
            &error);
        break;
    case 8:
        (void)(number % 2 ? td_document_undo(stage.document) : td_document_redo(stage.document));
        break;
    default:
        set(number % 2 ? "sprite" : "transform", number % 2 ? "color" : "position",
            test_format("[0.%d, 1, 0]", number));
    }
}

static uint64_t hash_of_file(void) {
    td_workspace_refresh(workspace);
    TdWorkspace *fresh = td_workspace_open(&(TdWorkspaceDef){"."}, &error);
    TdGameInstance *instance =
        td_stage_instance_create(td_workspace_resource(fresh), "main.scene.json", &error);
    assert_ok(instance);
    uint64_t hash = test_hash(instance);
    td_instance_destroy(instance);
    td_workspace_close(fresh);
    return hash;
}

START_TEST(random_edits_undone_give_the_original_bytes) {
    for (uint64_t seed = 1; seed <= 6; seed++) {
        write_project(level);
        open_scene();
        TdRandom random = td_random_seeded(seed);
        TdBuffer clipboard = {0};
        for (int i = 1; i <= 250; i++) {
            edit_at_random(&random, &clipboard);
            td_stage_sync(&stage);
            ck_assert_msg(stage.instance && !stage.problems.count, "seed %d, edit %d: %s",
                          (int)seed, i, stage.error.message);
            // What is shown is what would be loaded, whether it was patched or made anew.
            if (i % 50 == 0 && saved())
                ck_assert_uint_eq(test_hash(stage.instance), hash_of_file());
        }
        const char *edited = saved();
        int steps = 0;
        while (td_document_undo(stage.document))
            steps++;
        ck_assert_int_gt(steps, 60);
        ck_assert_str_eq(saved(), level);
        while (steps--)
            ck_assert(td_document_redo(stage.document));
        ck_assert_str_eq(saved(), edited);
        td_buffer_free(&clipboard);
        close_scene();
    }
}
END_TEST

START_TEST(references_follow_a_rename_and_end_with_a_deletion) {
    write_project(level);
    open_scene();
    assert_fails(td_edit_rename(&stage, select_id("coin"), "hero", &error), "another entity has");
    assert_ok(td_edit_rename(&stage, select_id("coin"), "gem", &error));
    assert_ok(td_edit_rename(&stage, select_id("hero"), "ann", &error));
    assert_contains(saved(), "{\"goal\": \"gem\", \"says\": \"coin\"}");
    assert_contains(saved(), "\"parent\": \"ann\"");
    select_id("gem");
    assert_ok(td_edit_delete(&stage, &error));
    assert_contains(saved(), "{\"goal\": null, \"says\": \"coin\"}");
    select_id("ann");
    assert_ok(td_edit_duplicate(&stage, &error));
    assert_contains(saved(), "\"id\": \"hat2\",\n    \"parent\": \"ann2\"");
    close_scene();
}
END_TEST

START_TEST(reparenting_keeps_the_place_in_the_world) {
    write_project(level);
    open_scene();
    TdItem coin = select_id("coin"), hat = select_id("hat");
    select_id("hero");
    assert_fails(td_edit_reparent(&stage, hat, 0, &error), "under itself");
    assert_ok(td_edit_reparent(&stage, coin, 0, &error));
    assert_contains(saved(), "{\"position\": [-45, 10, 0], \"scale\": [0.5, 0.5, 0.5]}");
    ck_assert(strstr(saved(), "\"id\": \"coin\"") < strstr(saved(), "\"id\": \"hero\""));
    close_scene();
}
END_TEST

START_TEST(prefabs_are_made_overridden_and_applied_to) {
    write_project(level);
    open_scene();
    select_id("cart/wheel");
    assert_fails(td_edit_delete(&stage, &error), "open the prefab");
    assert_ok(set("sprite", "layer", "7"));
    assert_contains(saved(), "\"overrides\": {\"wheel\": {\"sprite\": {\"layer\": 7}}}");
    assert_ok(td_edit_apply_overrides(&stage, select_id("cart"), &error));
    ck_assert_str_eq(saved(), level);
    assert_ok(td_workspace_save(workspace, td_workspace_find(workspace, "cart.scene.json"), false,
                                &error));
    assert_contains(test_read("cart.scene.json"), "{\"layer\": 7}");

    select_id("hero");
    assert_fails(td_edit_make_prefab(&stage, "cart.scene.json", &error), "exists already");
    assert_fails(td_edit_make_prefab(&stage, "../out.scene.json", &error), "project");
    assert_ok(td_edit_make_prefab(&stage, "prefabs/hero.scene.json", &error));
    select_id("hero/hat");
    ck_assert_uint_eq(stage.problems.count, 0);
    assert_contains(saved(), "\"prefab\": \"prefabs/hero.scene.json\"");
    close_scene();
}
END_TEST

START_TEST(a_missing_plugin_keeps_its_data) {
    write_project(SOURCE({"entities": [{"id": "a", "components": {"wings": {"span": 2.50}}}]}));
    test_write("project.json",
               SOURCE({"plugins": ["birds"], "extensions": {"birds": {"count": 3}}}));
    open_scene();
    assert_contains(workspace->trouble.message, "birds");
    select_id("a");
    assert_ok(set("transform", "position", "[1, 2, 3]"));
    assert_contains(saved(), "[1, 2, 3]}, \"wings\": {\"span\": 2.50}");
    close_scene();
}
END_TEST

START_TEST(what_does_not_load_is_left_out_and_kept) {
    const char *faulty =
        replaced(replaced(level, "\"size\"", "\"sise\""), "cart.scene", "gone.scene");
    write_project(faulty);
    test_write("hero.lua", "return {");
    open_scene();
    ck_assert_uint_eq(stage.problems.count, 3);
    assert_contains(td_stage_problem(&stage, td_item_key(select_id("hero")), "sprite")->message,
                    "did you mean \"size\"");
    ck_assert_str_eq(td_stage_problem(&stage, td_item_key(select_id("hero")), "script")->file,
                     "hero.lua");
    assert_contains(td_stage_problem(&stage, td_item_key(select_id("cart")), "")->message,
                    "gone.scene.json");
    select_id("hero");
    assert_ok(set("transform", "position", "[11, 20, 0]"));
    ck_assert_str_eq(saved(), replaced(faulty, "[10,", "[11,"));
    close_scene();
}
END_TEST

START_TEST(a_name_that_a_model_lacks_leaves_out_only_the_component_that_says_it) {
    puppet_write();
    write_project(SOURCE({"entities": [
        {"id": "a", "components": {"model": {"file": "puppet.gltf"}, "animator": {"state": "fly"}, "motion": {}}},
        {"id": "b", "components": {"model": {"file": "puppet.gltf"}, "material": {"name": "fur"}}},
        {"id": "c", "parent": "b", "components": {"attachment": {"bone": "tail"}, "model": {}}}]}));
    open_scene();
    static const char *const rows[][3] = {
        {"a", "animator", "fly"}, {"b", "material", "fur"}, {"c", "attachment", "tail"}};
    ck_assert_uint_eq(stage.problems.count, TD_COUNT(rows));
    for (size_t i = 0; i < TD_COUNT(rows); i++) {
        const TdError *problem =
            td_stage_problem(&stage, td_item_key(select_id(rows[i][0])), rows[i][1]);
        ck_assert_ptr_nonnull(problem);
        assert_contains(problem->message, rows[i][2]);
    }
    close_scene();
}
END_TEST

static uint64_t navigation_mesh_serial(void) {
    td_stage_sync(&stage);
    TdAsset *mesh = td_assets_acquire(td_resource_assets(td_instance_resource(stage.instance)),
                                      td_name("a.navmesh.json"), NULL, &error);
    assert_ok(mesh);
    uint64_t serial = td_asset_serial(mesh);
    td_asset_release(mesh);
    return serial;
}

START_TEST(a_navigation_mesh_follows_its_level_when_a_drag_ends) {
    test_needs_linux("the navigation plugin");
    write_project(SOURCE({"entities": [{"id": "floor", "components": {
        "collider": {"size": [4, 1, 4]}, "navmesh": {"file": "a.navmesh.json"}}}]}));
    test_write("project.json", SOURCE({"plugins": ["navigation"]}));
    test_write("a.navmesh.json", SOURCE({"level": "main.scene.json"}));
    open_scene();
    uint64_t before = navigation_mesh_serial();
    select_id("floor");
    assert_ok(set("transform", "position", "[1, 0, 0]"));
    ck_assert(navigation_mesh_serial() == before);
    td_stage_rest(&stage);
    ck_assert(navigation_mesh_serial() != before);
    td_stage_rest(&stage);
    td_stage_sync(&stage);
    ck_assert_uint_eq(stage.builds, 2);
    close_scene();
}
END_TEST

START_TEST(a_prefab_opens_alone_with_what_it_names_outside_itself) {
    const char *prefab = SOURCE({"entities": [{"id": "gem", "components": {"script": [
        {"file": "hero.lua", "properties": {"goal": "hero"}},
        {"file": "hero.lua", "properties": {"goal": "coin"}}]}}]});
    write_project(level);
    test_write("gem.scene.json", prefab);
    test_write("typo.scene.json", replaced(prefab, "\"coin\"", "\"cion\""));
    open_scene();
    TdStage gem = {workspace, td_workspace_document(workspace, "gem.scene.json", &error)};
    TdStage typo = {workspace, td_workspace_document(workspace, "typo.scene.json", &error)};
    td_stage_sync(&gem);
    td_stage_sync(&typo);
    ck_assert_uint_eq(gem.problems.count, 0);
    ck_assert_uint_eq(gem.nodes.count, 1);
    ck_assert(!td_document_dirty(gem.document));
    ck_assert_uint_eq(typo.problems.count, 1);
    assert_contains(typo.problems.items[0].error.message, "\"cion\"");
    // With a second root it counts as a prefab only once a scene holds it.
    assert_ok(td_edit_create(&gem, test_json("{}"), 0, &error));
    td_stage_sync(&gem);
    ck_assert_uint_eq(gem.problems.count, 1);
    td_stage_sync(&stage);
    assert_ok(td_edit_create(&stage, test_json(SOURCE({"prefab": "gem.scene.json"})), 0, &error));
    td_stage_sync(&gem);
    ck_assert_uint_eq(gem.problems.count, 0);
    td_stage_free(&gem);
    td_stage_free(&typo);
    close_scene();
}
END_TEST

START_TEST(a_broken_scene_is_never_written_and_opens_once_mended) {
    write_project("{\"entities\": [\n{\"id\" 3}]}");
    open_scene();
    ck_assert(!stage.instance && stage.error.line == 2);
    assert_fails(td_edit_create(&stage, test_json("{}"), 0, &error), "main.scene.json:2");
    assert_fails(td_workspace_save(workspace, stage.document, true, &error), "could not be read");
    test_write("main.scene.json", level);
    td_workspace_refresh(workspace);
    select_id("hero");
    close_scene();
}
END_TEST

START_TEST(a_change_on_disk_under_edits_is_not_overwritten) {
    write_project(level);
    open_scene();
    assert_ok(td_edit_rename(&stage, select_id("hat"), "cap", &error));
    test_write("main.scene.json", "{}");
    assert_fails(td_workspace_save(workspace, stage.document, false, &error), "changed on disk");
    td_workspace_poll(workspace, 1);
    close_scene();

    open_scene();
    ck_assert_uint_eq(td_workspace_recover(workspace), 1);
    ck_assert(stage.document->conflicts);
    ck_assert_str_eq(test_read("main.scene.json"), "{}");
    assert_ok(td_workspace_save(workspace, stage.document, true, &error));
    assert_contains(test_read("main.scene.json"), "\"cap\"");
    close_scene();
}
END_TEST

// Ends as a kill would, with an entity gone from the middle and a later one renamed.
static const char *leave_unsaved_work(void) {
    write_project(level);
    open_scene();
    select_id("camera");
    assert_ok(td_edit_delete(&stage, &error));
    assert_ok(td_edit_rename(&stage, select_id("cart"), "wagon", &error));
    td_workspace_poll(workspace, 1);
    TdBuffer text = {0};
    td_document_write(stage.document, NULL, NULL, NULL, &text);
    const char *unsaved = test_format("%s", td_buffer_text(&text));
    td_buffer_free(&text);
    close_scene();
    return unsaved;
}

START_TEST(recovery_gives_the_very_text_that_was_unsaved) {
    const char *unsaved = leave_unsaved_work();
    open_scene();
    ck_assert_uint_eq(td_workspace_recover(workspace), 1);
    ck_assert_str_eq(saved(), unsaved);
    ck_assert(td_document_undo(stage.document));
    ck_assert_str_eq(saved(), level);
    close_scene();
}
END_TEST

START_TEST(an_autosave_waits_for_its_broken_scene_to_be_mended) {
    const char *unsaved = leave_unsaved_work();
    test_write("main.scene.json", "<<<<<<< ours");
    open_scene();
    ck_assert_uint_eq(td_workspace_recover(workspace), 0);
    td_workspace_forget_autosaves(workspace);
    test_write("main.scene.json", level);
    td_workspace_refresh(workspace);
    td_workspace_poll(workspace, 1);
    ck_assert_str_eq(saved(), unsaved);
    close_scene();
}
END_TEST

START_TEST(a_scene_that_goes_from_disk_is_unsaved_work) {
    write_project(level);
    open_scene();
    test_run("mv main.scene.json away");
    td_workspace_refresh(workspace);
    ck_assert(td_document_dirty(stage.document));
    test_run("mv away main.scene.json");
    td_workspace_refresh(workspace);
    ck_assert(!td_document_dirty(stage.document));

    test_run("rm main.scene.json");
    td_workspace_refresh(workspace);
    td_workspace_poll(workspace, 1);
    close_scene();
    open_scene();
    ck_assert_uint_eq(td_workspace_recover(workspace), 1);
    select_id("hero");
    ck_assert_str_eq(saved(), level);
    ck_assert(!td_document_dirty(stage.document));
    close_scene();
}
END_TEST

START_TEST(an_autosave_that_another_editor_drops_is_written_again) {
    const char *unsaved = leave_unsaved_work();
    open_scene();
    TdWorkspace *other = td_workspace_open(&(TdWorkspaceDef){".", .recovery = ".recovery"}, &error);
    td_workspace_recover(other);
    td_workspace_forget_autosaves(other);
    td_workspace_close(other);
    td_workspace_poll(workspace, 1);
    close_scene();
    open_scene();
    ck_assert_str_eq(saved(), unsaved);
    close_scene();
}
END_TEST

START_TEST(loading_a_changed_file_can_be_undone) {
    write_project(level);
    open_scene();
    const char *theirs =
        replaced(replaced(level, "\"hat\"", "\"cap\""), "  {\"components\": {\"motion\": {}}},\n",
                 "  {\"id\": \"new\"},\n  {\"id\": \"newer\"},\n");
    test_write("main.scene.json", theirs);
    td_workspace_refresh(workspace);
    ck_assert(!td_document_dirty(stage.document));
    ck_assert_str_eq(saved(), theirs);
    ck_assert(td_document_undo(stage.document) && td_document_dirty(stage.document));
    ck_assert_str_eq(saved(), level);
    ck_assert(td_document_redo(stage.document));
    ck_assert_str_eq(saved(), theirs);
    close_scene();
}
END_TEST

START_TEST(losing_an_id_that_other_scenes_use_is_warned_of) {
    write_project(level);
    test_write("cave.scene.json", SOURCE({"entities": [{"components": {"teleporter": {"target": {"scene": "main.scene.json", "entity": "coin"}}}}]}));
    test_write("world.scene.json", SOURCE({"entities": [{"prefab": "main.scene.json", "overrides": {"cart/wheel": {}}}]}));
    open_scene();
    assert_ok(td_edit_rename(&stage, select_id("hat"), "cap", &error));
    ck_assert_str_eq(stage.warning.message, "");
    assert_ok(td_edit_rename(&stage, select_id("coin"), "gem", &error));
    assert_contains(stage.warning.message, "mend cave.scene.json");
    select_id("cart");
    assert_ok(td_edit_delete(&stage, &error));
    assert_contains(stage.warning.message, "mend world.scene.json");
    close_scene();
}
END_TEST

START_TEST(a_drag_in_a_large_scene_is_one_step_and_rebuilds_nothing) {
    TdBuffer text = {0};
    for (int i = 0; i < 10000; i++)
        td_buffer_format(&text, "{\"id\": \"e%d\", \"components\": {\"sprite\": {}}},\n", i);
    write_project(test_format("{\"entities\": [%s]}", td_buffer_text(&text)));
    td_buffer_free(&text);
    open_scene();
    TdItem item = select_id("e5000");
    for (int i = 1; i <= 100; i++)
        assert_ok(td_edit_transforms(&stage, "Move", &item,
                                     &(TdTransform){{(float)i}, {.w = 1}, {1, 1, 1}}, 1, &error));
    td_stage_rest(&stage);
    td_stage_sync(&stage);
    ck_assert_uint_eq(stage.builds, 1);
    assert_contains(saved(), "{\"transform\": {\"position\": [100, 0, 0]}, \"sprite\": {}}");
    ck_assert(td_document_undo(stage.document) && !td_document_undo(stage.document));
    close_scene();
}
END_TEST

TEST_MAIN(an_edit_changes_only_its_own_text, line_ends_and_the_byte_order_mark_are_kept,
          random_edits_undone_give_the_original_bytes,
          references_follow_a_rename_and_end_with_a_deletion,
          reparenting_keeps_the_place_in_the_world, prefabs_are_made_overridden_and_applied_to,
          a_missing_plugin_keeps_its_data, what_does_not_load_is_left_out_and_kept,
          a_name_that_a_model_lacks_leaves_out_only_the_component_that_says_it,
          a_navigation_mesh_follows_its_level_when_a_drag_ends,
          a_prefab_opens_alone_with_what_it_names_outside_itself,
          a_broken_scene_is_never_written_and_opens_once_mended,
          a_change_on_disk_under_edits_is_not_overwritten,
          recovery_gives_the_very_text_that_was_unsaved,
          an_autosave_waits_for_its_broken_scene_to_be_mended,
          a_scene_that_goes_from_disk_is_unsaved_work,
          an_autosave_that_another_editor_drops_is_written_again,
          loading_a_changed_file_can_be_undone, losing_an_id_that_other_scenes_use_is_warned_of,
          a_drag_in_a_large_scene_is_one_step_and_rebuilds_nothing)
