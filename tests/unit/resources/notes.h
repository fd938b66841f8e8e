// An asset type for tests, and a game that has nothing else.
//
// A note is text. A line "use PATH" stands for that note's text, "try PATH" for the same or "-" if
// that fails, and "raw PATH" for a file's bytes; each path is relative to the note. A line "bad"
// is an error, and "wait" holds the loader until the file "gate" exists. A note weighs 1 MiB.
#pragma once

#include "resources/project.h"
#include "runtime/base/file.h"
#include "runtime/base/thread.h"
#include "tests/support/test.h"

#include <stdio.h>
#include <stdlib.h>

static bool expand_note_line(TdAssetLoad *load, const char *line, TdBuffer *out, TdError *error) {
    bool optional = !strncmp(line, "try ", 4), raw = !strncmp(line, "raw ", 4);
    if (!strcmp(line, "bad"))
        return td_fail(error, "a bad line");
    if (!strcmp(line, "wait")) {
        while (td_file_info("gate").kind == TD_FILE_MISSING)
            td_sleep(0.001);
        return true;
    }
    if (!optional && !raw && strncmp(line, "use ", 4) != 0) {
        td_buffer_format(out, "%s", line);
        return true;
    }
    TdAssetId id;
    if (!td_asset_load_relative(load, line + 4, &id, error))
        return false;
    if (raw)
        return td_asset_load_file(load, id, out, error);
    const char *text = td_asset_load_dependency(load, id, "note", error);
    td_buffer_format(out, "%s", text ? text : "-");
    return text || optional;
}

static bool load_note(TdAssetLoad *load, TdError *error) {
    TdBuffer text = {0};
    bool ok = true;
    const char *at = (const char *)load->bytes;
    for (int number = 1; ok && *at; number++, at += *at == '\n') {
        char line[256];
        (void)snprintf(line, sizeof line, "%.*s", (int)strcspn(at, "\n"), at);
        at += strcspn(at, "\n");
        ok = expand_note_line(load, line, &text, error);
        if (!ok)
            td_error_locate(error, load->path, number);
    }
    load->data = ok ? strdup(td_buffer_text(&text)) : NULL;
    load->data_size = 1 << 20;
    td_buffer_free(&text);
    return ok;
}

static const TdAssetTypeDecl note_type = {.name = "note",
                                          .extensions = TD_NAMES(".note"),
                                          .is_text = true,
                                          .load = load_note,
                                          .unload = free};

typedef struct Notes {
    TdRegistry *registry;
    TdJobs *jobs;
    TdGameResource *resource;
    TdAssets *assets;
} Notes;

// Opens the working folder, with these settings of the `assets` extension. Close it either way.
static inline bool try_notes(const char *settings, Notes *notes, TdError *error) {
    test_write("project.json", test_format("{\"extensions\": {\"assets\":\n%s}}", settings));
    *notes = (Notes){.registry = td_registry_create(), .jobs = td_jobs_create(4)};
    ck_assert(td_resources_register(notes->registry, error));
    ck_assert(td_registry_add(notes->registry, TD_KIND_ASSET_TYPE, "note", &note_type, error));
    notes->resource = td_project_open(
        &(TdProjectDef){.path = ".", .registry = notes->registry, .jobs = notes->jobs}, error);
    notes->assets = notes->resource ? td_resource_assets(notes->resource) : NULL;
    return notes->resource != NULL;
}

static inline Notes open_notes(const char *settings) {
    Notes notes;
    TdError error;
    assert_ok(try_notes(settings, &notes, &error));
    return notes;
}

static inline void close_notes(Notes *notes) {
    if (notes->resource)
        td_resource_release(notes->resource);
    td_jobs_destroy(notes->jobs);
    td_registry_release(notes->registry);
}

static inline TdAssetId note_id(const TdGameResource *resource, const char *path) {
    TdAssetId id = 0;
    TdError error;
    assert_ok(td_names_add(td_resource_names(resource), path, &id, &error));
    return id;
}

static inline TdAsset *try_note(const TdGameResource *resource, const char *path, TdError *error) {
    return td_assets_acquire(td_resource_assets(resource), note_id(resource, path), "note", error);
}

static inline TdAsset *hold_note(const TdGameResource *resource, const char *path) {
    TdError error;
    TdAsset *asset = try_note(resource, path, &error);
    assert_ok(asset);
    return asset;
}

static inline const char *read_note(const TdGameResource *resource, const char *path) {
    TdAsset *asset = hold_note(resource, path);
    const char *text = test_format("%s", (const char *)td_asset_data(asset));
    td_asset_release(asset);
    return text;
}

static inline int note_loads(const TdGameResource *resource) {
    return (int)td_assets_statistics(td_resource_assets(resource)).loads;
}
