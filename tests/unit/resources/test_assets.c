// The library of one revision: sharing, dependencies, the budget and loading in the background.
#include "tests/unit/resources/notes.h"

#include <stdatomic.h>

START_TEST(an_asset_loads_when_first_asked_for_and_is_shared) {
    test_write("a.note", "one");
    test_write("unused.note", "bad");
    Notes notes = open_notes("{}");
    TdError error;
    assert_ok(td_assets_check_path(notes.assets, "a.note", "note", &error));
    ck_assert_int_eq(note_loads(notes.resource), 0);
    TdAsset *first = hold_note(notes.resource, "a.note");
    TdAsset *second = hold_note(notes.resource, "a.note");
    ck_assert_str_eq(td_asset_data(first), "one");
    ck_assert_ptr_eq(td_asset_data(first), td_asset_data(second));
    td_asset_release(first);
    td_asset_release(second);
    ck_assert_str_eq(read_note(notes.resource, "a.note"), "one");
    ck_assert_int_eq(note_loads(notes.resource), 1);
    close_notes(&notes);
}
END_TEST

START_TEST(the_longest_extension_picks_the_type_in_any_case) {
    static const char *const long_one[] = {".long.note", NULL}, *const same[] = {".NOTE", NULL};
    TdAssetTypeDecl longer = {"longer", .extensions = long_one, .load = load_note};
    TdAssetTypeDecl rival = {"rival", .extensions = same, .load = load_note};
    TdError error;
    TdRegistry *registry = td_registry_create();
    assert_ok(td_resources_register(registry, &error));
    assert_ok(td_registry_add(registry, TD_KIND_ASSET_TYPE, "note", &note_type, &error));
    assert_ok(td_registry_add(registry, TD_KIND_ASSET_TYPE, "longer", &longer, &error));
    TdResourceDef def = {.registry = registry, .folder = "."};
    TdGameResource *resource = td_resource_create(&def, &error);
    assert_ok(resource);
    TdAssets *assets = td_resource_assets(resource);
    ck_assert_ptr_eq(td_assets_type_of(assets, "A.NoTe"), &note_type);
    ck_assert_ptr_eq(td_assets_type_of(assets, "a.long.note"), &longer);
    ck_assert_ptr_null(td_assets_type_of(assets, "anote"));
    test_write("a.long.note", "");
    test_write("a.unknown", "");
    assert_fails(try_note(resource, "a.long.note", &error), "not a file of type note (.note)");
    assert_fails(td_assets_acquire(assets, note_id(resource, "a.unknown"), NULL, &error),
                 "no asset type loads files like \"a.unknown\"");
    td_resource_release(resource);

    assert_ok(td_registry_add(registry, TD_KIND_ASSET_TYPE, "rival", &rival, &error));
    assert_fails(td_resource_create(&def, &error), "\"note\" and \"rival\" both load");
    td_registry_release(registry);
}
END_TEST

START_TEST(errors_name_the_file_who_asked_and_why) {
    test_write("level/a.note", "fine\nuse gone.note");
    test_write("level/b.note", "use ../broken.note");
    test_write("broken.note", "1\n2\nbad");
    Notes notes = open_notes("{}");
    TdError error;
    assert_fails(try_note(notes.resource, "level/a.note", &error),
                 "level/a.note:2: the project has no file \"level/gone.note\"");
    assert_fails(try_note(notes.resource, "level/b.note", &error),
                 "broken.note:3: a bad line (asked for by level/b.note)");
    assert_fails(try_note(notes.resource, "broken.note", &error), "broken.note:3");
    td_error_asked_by(&error, "main.lua", 7);
    ck_assert_str_eq(error.message, "a bad line (asked for by main.lua:7)");
    td_error_asked_by(&error, "b.note", 0);
    td_error_asked_by(&error, "b.note", 2);
    ck_assert_str_eq(error.message, "a bad line (asked for by main.lua:7) (asked for by b.note:2)");
    assert_fails(try_note(notes.resource, "none.note", &error), "no file \"none.note\"");
    td_error_asked_by(&error, "main.lua", 7);
    ck_assert_str_eq(error.file, "main.lua");
    close_notes(&notes);
}
END_TEST

START_TEST(a_cycle_is_named) {
    test_write("a.note", "use b.note");
    test_write("b.note", "use c.note");
    test_write("c.note", "use a.note");
    test_write("self.note", "use self.note");
    Notes notes = open_notes("{}");
    TdError error;
    assert_fails(
        try_note(notes.resource, "a.note", &error),
        "c.note:1: files need each other in a cycle: a.note -> b.note -> c.note -> a.note");
    assert_fails(try_note(notes.resource, "b.note", &error),
                 "b.note -> c.note -> a.note -> b.note");
    assert_fails(try_note(notes.resource, "self.note", &error), "self.note -> self.note");
    close_notes(&notes);
}
END_TEST

static TdAsset *await_note(Notes *notes, const char *path, TdError *error) {
    for (bool pending;; td_sleep(0.001)) {
        TdAsset *asset = td_assets_try_acquire(notes->assets, note_id(notes->resource, path),
                                               "note", &pending, error);
        if (!pending)
            return asset;
    }
}

static void start_note(Notes *notes, const char *path) {
    bool pending = false;
    TdError error;
    ck_assert(!td_assets_try_acquire(notes->assets, note_id(notes->resource, path), "note",
                                     &pending, &error));
    ck_assert(pending);
}

START_TEST(a_cycle_that_two_threads_enter_is_named_too) {
    test_write("a.note", "wait\nuse b.note");
    test_write("b.note", "wait\nuse a.note");
    Notes notes = open_notes("{}");
    start_note(&notes, "a.note");
    start_note(&notes, "b.note");
    td_sleep(0.05);
    test_write("gate", "");
    TdError error;
    assert_fails(await_note(&notes, "a.note", &error), "in a cycle");
    assert_fails(await_note(&notes, "b.note", &error), "in a cycle");
    close_notes(&notes);
}
END_TEST

START_TEST(too_deep_a_chain_is_refused_whatever_was_loaded_first) {
    for (int i = 0; i < TD_ASSET_MOST_DEPTH; i++)
        test_write(test_format("%d.note", i), test_format("use %d.note", i + 1));
    test_write(test_format("%d.note", TD_ASSET_MOST_DEPTH), "end");
    for (int warm = 0; warm < 2; warm++) {
        Notes notes = open_notes("{}");
        TdError error;
        if (warm)
            ck_assert_str_eq(read_note(notes.resource, "1.note"), "end");
        assert_fails(try_note(notes.resource, "0.note", &error), "more than 64 deep");
        ck_assert_str_eq(read_note(notes.resource, "1.note"), "end");
        close_notes(&notes);
    }
}
END_TEST

static void write_notes(int count) {
    for (int i = 0; i < count; i++)
        test_write(test_format("%d.note", i), test_format("%d", i));
}

START_TEST(the_least_recently_used_goes_first) {
    write_notes(4);
    Notes notes = open_notes(SOURCE({"budget_mb" : 3}));
    static const int order[] = {0, 1, 2, 0, 3, 0, 2, 3};
    for (size_t i = 0; i < TD_COUNT(order); i++)
        read_note(notes.resource, test_format("%d.note", order[i]));
    TdAssetStatistics stats = td_assets_statistics(notes.assets);
    ck_assert_int_eq(stats.loads, 4);
    ck_assert_int_eq(stats.evictions, 1);
    ck_assert_int_eq(stats.bytes, 3 << 20);
    ck_assert_str_eq(read_note(notes.resource, "1.note"), "1");
    ck_assert_int_eq(note_loads(notes.resource), 5);
    close_notes(&notes);
}
END_TEST

START_TEST(what_is_held_or_needed_outlasts_the_budget) {
    write_notes(3);
    test_write("top.note", "use 0.note\nuse 1.note");
    Notes notes = open_notes(SOURCE({"budget_mb" : 0}));
    TdAsset *top = hold_note(notes.resource, "top.note");
    read_note(notes.resource, "2.note");
    ck_assert_str_eq(td_asset_data(top), "01");
    ck_assert_int_eq(td_assets_statistics(notes.assets).loaded, 3);
    td_asset_release(top);
    ck_assert_int_eq(td_assets_statistics(notes.assets).bytes, 0);
    close_notes(&notes);
}
END_TEST

START_TEST(loading_goes_on_in_the_background_even_beyond_the_budget) {
    test_write("slow.note", "wait\nslow");
    test_write("quick.note", "quick");
    Notes notes = open_notes(SOURCE({"budget_mb" : 0}));
    start_note(&notes, "slow.note");
    ck_assert_str_eq(read_note(notes.resource, "quick.note"), "quick");
    start_note(&notes, "slow.note");
    test_write("gate", "");
    TdError error;
    TdAsset *slow = await_note(&notes, "slow.note", &error);
    ck_assert_str_eq(td_asset_data(slow), "slow");
    td_asset_release(slow);
    ck_assert_int_eq(note_loads(notes.resource), 2);
    close_notes(&notes);
}
END_TEST

START_TEST(the_manifest_names_preloads_and_keeps_its_files) {
    test_write("art/slow.note", "wait\nslow");
    test_write("quick.note", "quick");
    Notes notes = open_notes(
        SOURCE({"budget_mb" : 0, "manifest" : {"hero" : "art/slow.note", "hud" : "quick.note"}}));
    ck_assert_int_eq(note_loads(notes.resource), 0);
    while (td_assets_preload(notes.assets).done < 1)
        td_sleep(0.001);
    TdAssetProgress progress = td_assets_preload(notes.assets);
    ck_assert(progress.done == 1 && progress.total == 2);
    test_write("gate", "");
    while (td_assets_preload(notes.assets).done < 2)
        td_sleep(0.001);
    ck_assert_str_eq(read_note(notes.resource, "hero"), "slow");
    ck_assert_str_eq(read_note(notes.resource, "art/slow.note"), "slow");
    ck_assert_str_eq(read_note(notes.resource, "hud"), "quick");
    ck_assert_int_eq(note_loads(notes.resource), 2);
    close_notes(&notes);
}
END_TEST

START_TEST(an_alias_keeps_an_old_id) {
    test_write("new.note", "here");
    Notes notes =
        open_notes(SOURCE({"aliases" : {"oldest.note" : "old.note", "old.note" : "new.note"}}));
    ck_assert_str_eq(read_note(notes.resource, "oldest.note"), "here");
    ck_assert_str_eq(read_note(notes.resource, "new.note"), "here");
    ck_assert_int_eq(note_loads(notes.resource), 1);
    close_notes(&notes);

    static const char *const refused[][2] = {
        {SOURCE({"aliases" : {"a" : "b", "b" : "a"}}),
                 "project.json:2: \"b\" leads back to itself"},
         {SOURCE({"aliases" : {"a" : "../b"}}),
                  "project.json:2: \"../b\" leads out of the project"},
          {SOURCE({"aliases" : {"a" : 3}}), "expected a path"},
           {SOURCE({"aliases" : ["a"]}), "expected an object of names and paths"},
            {SOURCE({"aliases" : {"a" : "b"}, "manifest" : {"a" : "c"}}), "\"a\" is given twice"},
           };
    for (size_t i = 0; i < TD_COUNT(refused); i++) {
        TdError error;
        assert_fails(try_notes(refused[i][0], &notes, &error), refused[i][1]);
        close_notes(&notes);
    }
}
END_TEST

enum {
    CROWD_NOTES = 200
};

typedef struct Crowd {
    TdGameResource *resource;
    TdAssetId ids[CROWD_NOTES];
    atomic_int wrong;
} Crowd;

static void use_notes(void *user, size_t index) {
    Crowd *crowd = user;
    TdError error;
    TdFileChange change = {"0.note", "0", 1};
    TdGameResource *resource =
        index % 2 ? td_resource_retain(crowd->resource)
                  : td_resource_revise(crowd->resource,
                                       &(TdRevisionDef){.files = &change, .file_count = 1}, &error);
    TdAssets *assets = td_resource_assets(resource);
    for (size_t i = 0; i < 400; i++) {
        size_t which = (i * 7 + index) % (i % 2 ? CROWD_NOTES : 4);
        bool pending = false;
        TdAsset *asset =
            i % 5 ? td_assets_acquire(assets, crowd->ids[which], "note", &error)
                  : td_assets_try_acquire(assets, crowd->ids[which], "note", &pending, &error);
        crowd->wrong += !pending && (!asset || strtoul(td_asset_data(asset), NULL, 10) != which);
        td_asset_release(asset);
    }
    td_resource_release(resource);
}

START_TEST(threads_may_acquire_evict_and_revise_at_once) {
    write_notes(CROWD_NOTES);
    Notes notes = open_notes(SOURCE({"budget_mb" : 20}));
    Crowd crowd = {.resource = notes.resource};
    for (int i = 0; i < CROWD_NOTES; i++)
        crowd.ids[i] = note_id(notes.resource, test_format("%d.note", i));
    td_jobs_run(notes.jobs, 16, use_notes, &crowd);
    ck_assert_int_eq(crowd.wrong, 0);
    ck_assert_int_gt(td_assets_statistics(notes.assets).evictions, 0);
    close_notes(&notes);
}
END_TEST

TEST_MAIN(an_asset_loads_when_first_asked_for_and_is_shared,
          the_longest_extension_picks_the_type_in_any_case, errors_name_the_file_who_asked_and_why,
          a_cycle_is_named, a_cycle_that_two_threads_enter_is_named_too,
          too_deep_a_chain_is_refused_whatever_was_loaded_first, the_least_recently_used_goes_first,
          what_is_held_or_needed_outlasts_the_budget,
          loading_goes_on_in_the_background_even_beyond_the_budget,
          the_manifest_names_preloads_and_keeps_its_files, an_alias_keeps_an_old_id,
          threads_may_acquire_evict_and_revise_at_once)
