// Which of a project's files ship. Scripts compute names, so all do, but for those that are plainly
// for the makers; and one of those ships after all once the game is seen to use it.
#include "editor/cli/export/job.h"
#include "editor/cli/export/patterns.h"
#include "editor/cli/script_paths.h"
#include "resources/assets/files.h"
#include "resources/assets/slots.h"
#include "runtime/base/json.h"
#include "runtime/base/text.h"

#include <stdio.h>

static const char *const makers_folders[] = {"tests", "tools", TD_LICENSES};

// No game reads these, unless a plugin gives them a type.
static const char *const makers_files[] = {
    "*.c",
    "*.h",
    "*.cpp",
    "*.hpp",
    "CMakeLists.txt",
    "*.cmake",
    "Makefile",
    "*.so",
    "*.so.*",
    "*.dll",
    "*.exe",
    "*.a",
    "*.o",
    "*.pdb",
    "*.py",
    "*.pyc",
    "*.sh",
    "*.md",
    "*.jsonl",
    "*.save",
    "*.xcf",
    "*.psd",
    "*.kra",
    "*.ase",
    "*.aseprite",
    "*.blend",
    "*.blend1",
    "*.tiled-*",
    "*~",
    "*.bak",
    "*.partial",
    "Thumbs.db",
    "compile_commands.json",
    // Such as the last export, zipped where it lies
    "*.zip",
    "*.7z",
    "*.rar",
    "*.tar",
    "*.tar.*",
    "*.tgz",
    "*.deb",
    "*.AppImage",
};

typedef enum Fate {
    FATE_SHIPS,
    FATE_IN_MAKERS_FOLDER, // ships if a string of the game begins its path
    FATE_MAKERS_FILE,      // ships if one is its path
    FATE_EXCLUDED,         // by the settings; using it is a problem
} Fate;

typedef struct File {
    const char *path;
    Fate fate;
    bool checked;
    bool named;       // by the settings or a string, or read by a loader that runs in the game
    bool cooked_from; // read to cook another
} File;

typedef struct Contents {
    TdExportJob *job;
    TdChecker *checker;
    TD_ARRAY_OF(File) files; // those that are listed, in order; then those that the game asked for
    TdMap places;            // in `files`, by the name of a path
    TdMap folded;            // the same, for paths in lower case
    const char *reading;     // the file whose strings are being visited
    uint32_t checked;
    TdSpellings spellings;
} Contents;

// What is left out -------------------------------------------------------------------------------

static bool is_among(const Contents *contents, const TdName *patterns, uint32_t count,
                     const char *path) {
    TdNames *names = td_resource_names(contents->checker->resource);
    for (uint32_t i = 0; i < count; i++)
        if (td_pattern_matches(td_names_text(names, patterns[i]), path))
            return true;
    return false;
}

static File classify(const Contents *contents, const char *path) {
    const TdExportSettings *settings = contents->job->settings;
    if (!strcmp(path, TD_PROJECT_FILE) ||
        is_among(contents, settings->include.items, settings->include.count, path))
        return (File){path, FATE_SHIPS, .named = true};
    if (is_among(contents, settings->exclude.items, settings->exclude.count, path))
        return (File){path, FATE_EXCLUDED};
    bool typed = td_assets_type_of(contents->checker->assets, path) != NULL;
    for (size_t i = 0; !typed && i < TD_COUNT(makers_files); i++)
        if (td_pattern_matches(makers_files[i], path))
            return (File){path, FATE_MAKERS_FILE};
    for (size_t i = 0; i < TD_COUNT(makers_folders); i++)
        if (td_pattern_begins(makers_folders[i], path))
            return (File){path, FATE_IN_MAKERS_FOLDER};
    return (File){path, FATE_SHIPS};
}

// Files -----------------------------------------------------------------------------------------

// For the Latin, Greek and Cyrillic alphabets.
static uint32_t lower_case(uint32_t code) {
    if ((code >= 'A' && code <= 'Z') || (code >= 0xc0 && code <= 0xde && code != 0xd7) ||
        (code >= 0x391 && code <= 0x3ab) || (code >= 0x410 && code <= 0x42f))
        return code + 0x20;
    if ((code >= 0x100 && code <= 0x137) || (code >= 0x14a && code <= 0x177))
        return code | 1;
    if ((code >= 0x139 && code <= 0x148) || (code >= 0x179 && code <= 0x17e))
        return code + (code & 1);
    return code >= 0x400 && code <= 0x40f ? code + 0x50 : code;
}

static TdName fold(const char *path) {
    uint32_t lower[TD_PROJECT_PATH_SIZE] = {0};
    size_t count = 0;
    for (const unsigned char *at = (const void *)path; *at && count < TD_COUNT(lower); at++) {
        bool is_pair = *at >> 5 == 6 && at[1];
        uint32_t code = is_pair ? (at[0] & 0x1fU) << 6 | (at[1] & 0x3fU) : *at;
        lower[count++] = is_pair || code < 0x80 ? lower_case(code) : code;
        at += is_pair;
    }
    return td_hash(lower, count * sizeof *lower) | 1;
}

static File *find_file(const Contents *contents, TdName name) {
    const TdMapEntry *place = name ? td_map_find(&contents->places, name) : NULL;
    return place ? &contents->files.items[place->value] : NULL;
}

static void add_file(Contents *contents, const char *path) {
    File *file = td_array_push(&contents->files.any, NULL, sizeof *file);
    if (file)
        *file = classify(contents, path);
    TdMapEntry *place = file ? td_map_put(&contents->places, NULL, td_name(path)) : NULL;
    if (place)
        place->value = contents->files.count - 1;
    contents->job->arena.failed |= !place || !td_map_put(&contents->folded, NULL, fold(path));
}

static void use(File *file) {
    file->named = true;
    file->fate = file->fate == FATE_EXCLUDED ? FATE_EXCLUDED : FATE_SHIPS;
}

// What the library has found, the game uses; be it hidden, or in a folder that is not listed.
static void note_seen(void *user, const char *path, const TdFileInfo *seen) {
    Contents *contents = user;
    if (seen->kind == TD_FILE_REGULAR && !find_file(contents, td_name(path)))
        add_file(contents, path);
    File *file = find_file(contents, td_name(path));
    if (file && file->fate == FATE_EXCLUDED)
        file->named = true;
    else if (file)
        file->fate = FATE_SHIPS;
}

// Strings ---------------------------------------------------------------------------------------

static void use_all_that_begin(Contents *contents, const char *start, size_t length) {
    bool in_folder = false;
    for (size_t i = 0; i < TD_COUNT(makers_folders); i++)
        in_folder |= strchr(start, '/') && td_pattern_begins(makers_folders[i], start);
    for (uint32_t i = 0; in_folder && i < contents->files.count; i++) {
        File *file = &contents->files.items[i];
        if (file->fate == FATE_IN_MAKERS_FOLDER && !strncmp(file->path, start, length))
            use(file);
    }
}

static void note_string(void *user, const char *text, int line) {
    Contents *contents = user;
    TdAssets *assets = contents->checker->assets;
    File *file = find_file(contents, td_name(text));
    TdError error;
    if (file) {
        use(file);
    } else if (strlen(text) < TD_PROJECT_PATH_SIZE && td_assets_type_of(assets, text)) {
        bool miscased = td_map_find(&contents->folded, fold(text)) != NULL;
        // Asking for an unlisted file is what lets note_seen hear of it.
        if ((miscased || strchr(text, '/')) && !td_assets_check_path(assets, text, NULL, &error) &&
            miscased) {
            td_error_locate(&error, contents->reading, line);
            td_checker_report(contents->checker, &error);
        }
    }
    // The start of a computed path, or the name of a module.
    char start[TD_PROJECT_PATH_SIZE];
    (void)snprintf(start, sizeof start, "%s", text);
    for (char *dot = strchr(text, '/') ? NULL : strchr(start, '.'); dot; dot = strchr(dot, '.'))
        *dot = '/';
    use_all_that_begin(contents, start, strcspn(start, "%"));
}

static void note_strings(Contents *contents, const TdValue *value) {
    if (value->kind == TD_VALUE_STRING)
        note_string(contents, value->text, value->line);
    for (uint32_t i = 0; value->kind >= TD_VALUE_LIST && i < value->count; i++)
        note_strings(contents, &value->items[i]);
}

static void read_strings(Contents *contents, const char *path) {
    bool is_lua = td_text_ends_with(path, ".lua");
    TdBuffer text = {0};
    TdArena arena = {0};
    TdValue json;
    TdError ignored; // the checker has told
    contents->reading = path;
    if ((is_lua || (td_text_ends_with(path, ".json") && strcmp(path, TD_PROJECT_FILE) != 0)) &&
        td_assets_read(contents->checker->assets, path, &text, &ignored) &&
        td_text_decode(&text, path, &ignored)) {
        if (is_lua)
            td_script_visit_literals(td_buffer_text(&text), NULL, note_string, contents);
        else if (td_json_parse(text.bytes, text.size, path, 1, &arena, &json, &ignored))
            note_strings(contents, &json);
    }
    contents->job->arena.failed |= text.failed || arena.failed;
    td_arena_free(&arena);
    td_buffer_free(&text);
}

// Choosing --------------------------------------------------------------------------------------

static void note_inputs(Contents *contents, const char *path) {
    TdAssets *assets = contents->checker->assets;
    const TdAssetTypeDecl *type = td_assets_type_of(assets, path);
    TdAsset *asset = type ? td_assets_acquire(assets, td_name(path), NULL, &(TdError){0}) : NULL;
    for (uint32_t i = 0; asset && i < asset->inputs.capacity; i++) {
        File *input = find_file(contents, asset->inputs.entries[i].key);
        if (input && type->cook)
            input->cooked_from = true;
        else if (input)
            input->named = true;
    }
    td_asset_release(asset);
}

// Checking a file may bring in others, so this is repeated until it finds none to check.
static bool check_new_files(Contents *contents, TdError *error) {
    for (uint32_t i = 0; i < contents->files.count; i++) {
        File *file = &contents->files.items[i];
        if (file->fate != FATE_SHIPS || file->checked)
            continue;
        file->checked = true;
        float done = TD_EXPORT_CHECKED * (float)contents->checked++ / (float)contents->files.count;
        if (!td_export_step(contents->job, done, "Checking", file->path, error))
            return false;
        td_checker_file(contents->checker, file->path);
        note_inputs(contents, file->path);
        read_strings(contents, file->path);
    }
    return true;
}

// A stray file that no game could read, such as a dead link, is no reason to refuse.
static bool can_ship(Contents *contents, const File *file) {
    char tidy[TD_PROJECT_PATH_SIZE];
    TdFileInfo info;
    TdError error;
    bool readable = td_project_path_tidy(file->path, tidy, &error) && !strcmp(tidy, file->path) &&
                    td_project_file_find(td_resource_folder(contents->checker->resource),
                                         file->path, &contents->spellings, &info, &error);
    if (readable && info.size <= TD_ASSET_MOST_BYTES)
        return true;
    (void)td_fail_at(&error, file->path, 0, "%s",
                     readable ? "is over 1 GiB, which no game can read; split it, or add it to "
                                "export.exclude"
                              : "cannot ship: it is no plain file within the project, or has \\ or "
                                ": in its name");
    if (readable || file->named)
        td_checker_report(contents->checker, &error);
    else
        td_log_error(&contents->job->def->log, TD_LOG_WARNING, &error);
    return false;
}

static void settle(Contents *contents, const File *file) {
    bool only_a_source = file->cooked_from && !file->named &&
                         !td_assets_type_of(contents->checker->assets, file->path);
    if (file->fate == FATE_SHIPS && !only_a_source && can_ship(contents, file))
        td_value_add(&contents->job->arena, &contents->job->files, NULL, td_string(file->path));
    if (file->fate != FATE_EXCLUDED || !file->named ||
        (file->cooked_from && !td_assets_type_of(contents->checker->assets, file->path)))
        return;
    TdError error;
    (void)td_fail_at(&error, file->path, 0,
                     "the game uses this file, but export.exclude leaves it out");
    td_checker_report(contents->checker, &error);
}

// A slip in a pattern would ship what was to be kept back, or lose what was to ship.
static void warn_of_idle_patterns(const Contents *contents, const char *setting) {
    const TdValue *project = td_resource_project(contents->checker->resource);
    const TdValue *patterns =
        td_value_find(td_value_find(td_value_find(project, "extensions"), "export"), setting);
    for (uint32_t i = 0; patterns && i < patterns->count; i++) {
        const TdValue *pattern = &patterns->items[i];
        bool idle = pattern->kind == TD_VALUE_STRING;
        for (uint32_t k = 0; idle && k < contents->files.count; k++)
            idle = !td_pattern_matches(pattern->text, contents->files.items[k].path);
        if (!idle)
            continue;
        TdError error;
        (void)td_fail_value(&error, pattern, "export.%s: \"%.200s\" matches no file", setting,
                            pattern->text);
        td_log_error(&contents->job->def->log, TD_LOG_WARNING, &error);
    }
}

bool td_export_choose_files(TdExportJob *job, TdError *error) {
    Contents contents = {.job = job, .checker = &job->checker};
    TdValue paths;
    bool ok = td_project_file_list_linked(td_resource_folder(job->checker.resource), &job->arena,
                                          &paths, error);
    for (uint32_t i = 0; ok && i < paths.count; i++)
        add_file(&contents, paths.items[i].text);
    for (uint32_t before = UINT32_MAX, scenes = 0; ok && before != contents.checked;) {
        before = contents.checked;
        ok = check_new_files(&contents, error);
        if (ok && scenes != job->checker.scenes.count)
            td_checker_scenes(&job->checker);
        scenes = job->checker.scenes.count;
        td_assets_visit_seen(job->checker.assets, note_seen, &contents);
    }
    for (uint32_t i = 0; ok && i < contents.files.count; i++)
        settle(&contents, &contents.files.items[i]);
    for (const char *const *name = TD_NAMES("exclude", "include"); ok && *name; name++)
        warn_of_idle_patterns(&contents, *name);
    td_export_sort(&job->files);
    td_map_free(&contents.spellings.paths, NULL);
    td_map_free(&contents.folded, NULL);
    td_map_free(&contents.places, NULL);
    TD_FREE_ARRAY(&contents.files, NULL);
    return ok;
}
