// What a revision shares with its base, and what each of them keeps.
#include "tests/unit/resources/notes.h"

#include <malloc.h>

// With NULL `text` the file is read from disk again.
static TdGameResource *revise(const TdGameResource *base, const char *path, const char *text) {
    TdError error;
    TdFileChange change = {path, text, text ? strlen(text) : 0};
    TdGameResource *revision =
        td_resource_revise(base, &(TdRevisionDef){.files = &change, .file_count = 1}, &error);
    assert_ok(revision);
    return revision;
}

START_TEST(only_the_change_and_what_depends_on_it_load_again) {
    test_write("top.note", "use middle.note\nuse other.note");
    test_write("middle.note", "use leaf.note");
    test_write("leaf.note", "old ");
    test_write("other.note", "other");
    Notes notes = open_notes("{}");
    ck_assert_str_eq(read_note(notes.resource, "top.note"), "old other");
    test_write("leaf.note", "new ");
    TdGameResource *revision = revise(notes.resource, "leaf.note", NULL);
    ck_assert_str_eq(read_note(revision, "top.note"), "new other");
    ck_assert_str_eq(read_note(notes.resource, "top.note"), "old other");
    ck_assert_int_eq(note_loads(revision), 4 + 3);
    td_resource_release(revision);
    ck_assert_int_eq(td_assets_statistics(notes.assets).loaded, 4);
    close_notes(&notes);
}
END_TEST

START_TEST(what_loads_after_a_revision_is_made_is_shared_too) {
    test_write("late.note", "late");
    Notes notes = open_notes("{}");
    TdGameResource *revision = revise(notes.resource, "unsaved.note", "use late.note");
    ck_assert_str_eq(read_note(revision, "unsaved.note"), "late");
    ck_assert_str_eq(read_note(notes.resource, "late.note"), "late");
    ck_assert_int_eq(note_loads(revision), 2);
    TdError error;
    assert_fails(try_note(notes.resource, "unsaved.note", &error), "no file");
    td_resource_release(revision);
    close_notes(&notes);
}
END_TEST

START_TEST(the_base_never_evicts_a_version_that_the_disk_has_lost) {
    test_write("a.note", "old");
    test_write("b.note", "b");
    Notes notes = open_notes(SOURCE({"budget_mb" : 1}));
    read_note(notes.resource, "a.note");
    test_write("a.note", "bad");
    td_resource_release(revise(notes.resource, "a.note", NULL));
    read_note(notes.resource, "b.note");
    ck_assert_str_eq(read_note(notes.resource, "a.note"), "old");
    close_notes(&notes);
}
END_TEST

START_TEST(a_failure_holds_for_its_revision_and_is_retried_by_the_next) {
    test_write("top.note", "try late.note\nraw data.bin");
    test_write("data.bin", "1");
    Notes notes = open_notes("{}");
    ck_assert_str_eq(read_note(notes.resource, "top.note"), "-1");
    test_write("late.note", "late");
    TdError error;
    assert_fails(try_note(notes.resource, "late.note", &error), "no file");
    TdGameResource *second = revise(notes.resource, "late.note", NULL);
    ck_assert_str_eq(read_note(second, "top.note"), "late1");
    TdGameResource *third = revise(second, "data.bin", "2");
    td_resource_release(second);
    ck_assert_str_eq(read_note(third, "top.note"), "late2");
    td_resource_release(third);
    close_notes(&notes);
}
END_TEST

START_TEST(other_aliases_reload_what_asked_by_name) {
    test_write("top.note", "use theme.note");
    test_write("day.note", "day");
    test_write("night.note", "night");
    Notes notes = open_notes(SOURCE({"aliases" : {"theme.note" : "day.note"}}));
    ck_assert_str_eq(read_note(notes.resource, "top.note"), "day");
    TdError error;
    const char *setting = "assets.aliases={\"theme.note\": \"night.note\"}";
    TdGameResource *revision = td_resource_revise(
        notes.resource, &(TdRevisionDef){.settings = &setting, .setting_count = 1}, &error);
    assert_ok(revision);
    ck_assert_str_eq(read_note(revision, "top.note"), "night");
    td_resource_release(revision);
    close_notes(&notes);
}
END_TEST

START_TEST(a_count_outlives_its_revision) {
    Notes notes = open_notes("{}");
    TdGameResource *revision = revise(notes.resource, "a.note", "kept");
    TdAsset *asset = hold_note(revision, "a.note");
    td_resource_release(revision);
    ck_assert_str_eq(td_asset_data(asset), "kept");
    td_asset_release(asset);
    ck_assert_int_eq(td_assets_statistics(notes.assets).loaded, 0);
    close_notes(&notes);
}
END_TEST

START_TEST(a_long_chain_of_reloads_stays_flat) {
    test_write("top.note", "use leaf.note");
    test_write("leaf.note", "0");
    test_write("steady.note", "steady");
    Notes notes = open_notes("{}");
    read_note(notes.resource, "steady.note");
    size_t memory_early = 0;
    for (int i = 1; i <= 1000; i++) {
        char text[16];
        (void)snprintf(text, sizeof text, "%d", i);
        TdGameResource *next = revise(notes.resource, "leaf.note", text);
        td_resource_release(notes.resource);
        notes.resource = next;
        TdAsset *top = hold_note(next, "top.note");
        ck_assert_str_eq(td_asset_data(top), text);
        td_asset_release(top);
        if (i == 100)
            memory_early = mallinfo2().uordblks;
    }
    ck_assert_uint_le(mallinfo2().uordblks, memory_early + 4096);
    ck_assert_str_eq(read_note(notes.resource, "steady.note"), "steady");
    TdAssetStatistics stats = td_assets_statistics(td_resource_assets(notes.resource));
    ck_assert_int_eq(stats.loaded, 3);
    ck_assert_int_eq(stats.loads, 1 + 2 * 1000);
    close_notes(&notes);
}
END_TEST

TEST_MAIN(only_the_change_and_what_depends_on_it_load_again,
          what_loads_after_a_revision_is_made_is_shared_too,
          the_base_never_evicts_a_version_that_the_disk_has_lost,
          a_failure_holds_for_its_revision_and_is_retried_by_the_next,
          other_aliases_reload_what_asked_by_name, a_count_outlives_its_revision,
          a_long_chain_of_reloads_stays_flat)
