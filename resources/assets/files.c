#include "resources/assets/files.h"

#include "resources/assets/pack.h"
#include "runtime/base/text.h"

#include <stdio.h>
#include <stdlib.h>

bool td_path_join(const char *folder, const char *path, char joined[TD_PATH_SIZE]) {
    return snprintf(joined, TD_PATH_SIZE, "%s/%s", folder, path) < TD_PATH_SIZE;
}

// Finding a path's real spelling --------------------------------------------------------------

typedef enum Match {
    MATCH_NONE,
    MATCH_NEAR,
    MATCH_CASE,    // only the case differs
    MATCH_UNKNOWN, // a folder on the way cannot be listed
    MATCH_EXACT
} Match;

typedef struct NameSearch {
    TdSuggestion suggestion;
    Match match;
    char best[TD_PROJECT_PATH_SIZE];
} NameSearch;

static Match match_name(NameSearch *search, const char *name) {
    const char *wanted = search->suggestion.wanted;
    if (!strcmp(name, wanted))
        return MATCH_EXACT;
    if (strlen(name) == strlen(wanted) && td_text_ends_with(name, wanted))
        return MATCH_CASE;
    td_suggestion_offer(&search->suggestion, name);
    return search->suggestion.best == name ? MATCH_NEAR : MATCH_NONE;
}

static void consider_name(void *user, const char *name) {
    NameSearch *search = user;
    Match match = search->match > MATCH_NEAR && strcmp(name, search->suggestion.wanted) != 0
                      ? MATCH_NONE
                      : match_name(search, name);
    if (match == MATCH_NONE)
        return;
    search->match = match;
    (void)snprintf(search->best, sizeof search->best, "%s", name);
    search->suggestion.best = search->best; // `name` does not outlast this call
}

// Follows the path through the folders' listings, and gives the worst match on the way.
static Match find_spelling(const char *root, const char *path, char real[TD_PATH_SIZE]) {
    Match worst = MATCH_EXACT;
    size_t used = (size_t)snprintf(real, TD_PATH_SIZE, "%s", root);
    for (const char *at = path; *at && worst != MATCH_NONE; at += *at == '/') {
        char name[TD_PROJECT_PATH_SIZE];
        size_t length = strcspn(at, "/");
        (void)snprintf(name, sizeof name, "%.*s", (int)length, at);
        at += length;
        NameSearch search = {.suggestion.wanted = name};
        TdError ignored;
        if (!td_folder_list(real, consider_name, &search, &ignored))
            return worst == MATCH_EXACT ? MATCH_UNKNOWN : MATCH_NONE;
        used += (size_t)snprintf(real + used, TD_PATH_SIZE - used, "/%s", search.best);
        if (used >= TD_PATH_SIZE)
            return MATCH_NONE;
        worst = search.match < worst ? search.match : worst;
    }
    return worst;
}

static bool check_spelling(const char *root, const char *path, bool exists, TdError *error) {
    char real[TD_PATH_SIZE];
    Match match = find_spelling(root, path, real);
    if (match == MATCH_CASE)
        return td_fail(error, "\"%s\" is spelt \"%s\" on disk; the case of a path must match", path,
                       real + strlen(root) + 1);
    // Windows also opens a file by other names: "É" for "é", "a.png." and "LONGNA~1.PNG".
    if (exists && match >= MATCH_UNKNOWN)
        return true;
    if (match == MATCH_NEAR)
        return td_fail(error, "the project has no file \"%s\" (did you mean \"%s\"?)", path,
                       real + strlen(root) + 1);
    return td_fail(error, "the project has no file \"%s\"", path);
}

// Listing folders is slow when they are large, so first ask whether this disk ignores case at all.
static bool case_may_differ(const char *root, const char *path) {
    char swapped[TD_PATH_SIZE];
    if (!td_path_join(root, path, swapped))
        return true;
    for (char *at = swapped + strlen(root); *at; at++) {
        if ((*at >= 'a' && *at <= 'z') || (*at >= 'A' && *at <= 'Z'))
            *at = (char)(*at ^ ('a' ^ 'A'));
    }
    return td_file_info(swapped).kind != TD_FILE_MISSING;
}

static bool is_inside(const char *root, const char *full) {
    char resolved[TD_PATH_SIZE];
    TdError ignored;
    size_t length = strlen(root);
    return td_path_resolve(full, resolved, &ignored) && !strncmp(resolved, root, length) &&
           (resolved[length] == '/' || root[length - 1] == '/');
}

bool td_project_file_find(const char *root, const char *path, TdFileInfo *info, TdError *error) {
    *info = (TdFileInfo){0};
    char full[TD_PATH_SIZE];
    if (!*root)
        return td_fail(error, "there is no file \"%s\": the game has no folder", path);
    if (!td_path_join(root, path, full))
        return td_fail(error, "the path to \"%s\" is too long", path);
    *info = td_file_info(full);
    bool exists = info->kind != TD_FILE_MISSING;
    if ((!exists || case_may_differ(root, path)) && !check_spelling(root, path, exists, error))
        return false;
    if (info->kind != TD_FILE_REGULAR)
        return td_fail(error, "\"%s\" is %s", path,
                       info->kind == TD_FILE_FOLDER ? "a folder, not a file" : "not a plain file");
    return is_inside(root, full) ||
           td_fail(error, "\"%s\" is a link that leads out of the project; copy the file into it",
                   path);
}

bool td_project_file_read(const char *root, const char *path, size_t limit, TdBuffer *out,
                          TdError *error) {
    char full[TD_PATH_SIZE];
    if (!td_path_join(root, path, full))
        return td_fail_at(error, path, 0, "the path is too long");
    if (td_file_read(full, limit, out, error))
        return true;
    error->file[0] = 0;
    td_error_locate(error, path, 0);
    return false;
}

// Listing -------------------------------------------------------------------------------------

typedef struct Listing {
    TdArena *arena;
    const char *prefix;
    TdValue entries;
} Listing;

static void note_entry(void *user, const char *name) {
    Listing *listing = user;
    const char *path =
        name[0] == '.' ? NULL : td_arena_format(listing->arena, "%s%s", listing->prefix, name);
    if (path)
        td_value_add(listing->arena, &listing->entries, NULL, td_string(path));
}

static bool holds(const char *folder, const char *name) {
    char path[TD_PATH_SIZE];
    return td_path_join(folder, name, path) && td_file_info(path).kind != TD_FILE_MISSING;
}

typedef struct Walk {
    const char *root;
    bool follows_links;
    TdArena *arena;
    TdValue *paths;
    const char *open[TD_PROJECT_MOST_FOLDER_DEPTH + 2]; // the resolved folders being listed
} Walk;

// A link is never followed out of the project, nor in a circle.
static bool enter_folder(Walk *walk, const char *full, int depth) {
    char resolved[TD_PATH_SIZE];
    if (holds(full, "CMakeCache.txt") || holds(full, "project.json") || holds(full, TD_PACK_FILE) ||
        !td_path_resolve(full, resolved, &(TdError){0}))
        return false;
    if (!walk->follows_links)
        return !strcmp(resolved, full);
    for (int i = 0; i < depth; i++)
        if (!strcmp(walk->open[i], resolved))
            return false;
    walk->open[depth] = td_arena_format(walk->arena, "%s", resolved);
    return walk->open[depth] && is_inside(walk->root, full);
}

static bool list_folder(Walk *walk, const char *prefix, int depth, TdError *error) {
    char full[TD_PATH_SIZE];
    if (depth > TD_PROJECT_MOST_FOLDER_DEPTH || !td_path_join(walk->root, prefix, full))
        return td_fail_at(error, prefix, 0, "folders are nested more than %d deep",
                          TD_PROJECT_MOST_FOLDER_DEPTH);
    Listing listing = {walk->arena, prefix, td_list()};
    if (!td_folder_list(full, note_entry, &listing, error))
        return false;
    for (uint32_t i = 0; i < listing.entries.count; i++) {
        const TdValue *entry = &listing.entries.items[i];
        if (!td_path_join(walk->root, entry->text, full))
            continue;
        if (td_file_info(full).kind != TD_FILE_FOLDER) {
            td_value_add(walk->arena, walk->paths, NULL, *entry);
        } else if (enter_folder(walk, full, depth + 1)) {
            const char *inner = td_arena_format(walk->arena, "%s/", entry->text);
            if (inner && !list_folder(walk, inner, depth + 1, error))
                return false;
        }
    }
    return true;
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(((const TdValue *)a)->text, ((const TdValue *)b)->text);
}

static bool list_sorted(Walk *walk, TdError *error) {
    TdValue *paths = walk->paths;
    *paths = td_list();
    walk->open[0] = walk->root;
    if (*walk->root && !list_folder(walk, "", 0, error))
        return false;
    if (paths->count)
        qsort(paths->items, paths->count, sizeof *paths->items, compare_paths);
    return !walk->arena->failed || td_fail_memory(error);
}

bool td_project_file_list(const char *root, TdArena *arena, TdValue *paths, TdError *error) {
    return list_sorted(&(Walk){root, false, arena, paths}, error);
}

bool td_project_file_list_linked(const char *root, TdArena *arena, TdValue *paths, TdError *error) {
    return list_sorted(&(Walk){root, true, arena, paths}, error);
}
