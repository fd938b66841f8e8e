// Listing the files of a project.
#include "resources/assets/files.h"
#include "resources/assets/pack.h"

#include <stdlib.h>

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

bool td_folder_stands_apart(const char *folder) {
    return holds(folder, "CMakeCache.txt") || holds(folder, "project.json") ||
           holds(folder, TD_PACK_FILE);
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
    if (td_folder_stands_apart(full) || !td_path_resolve(full, resolved, &(TdError){0}))
        return false;
    if (!walk->follows_links)
        return !strcmp(resolved, full);
    for (int i = 0; i < depth; i++)
        if (!strcmp(walk->open[i], resolved))
            return false;
    walk->open[depth] = td_arena_format(walk->arena, "%s", resolved);
    return walk->open[depth] && td_path_is_inside(walk->root, full);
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
