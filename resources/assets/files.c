#include "resources/assets/files.h"

#include "runtime/base/text.h"

#include <stdio.h>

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

// How many slips turn one name into the other, or SIZE_MAX if too many to have been meant. Endings
// are mostly alike, so only the length of what comes before them earns slips.
static size_t name_distance(const char *wanted, const char *name) {
    size_t stem = strcspn(wanted, ".");
    TdSuggestion whole = {.wanted = wanted};
    td_suggestion_offer(&whole, name);
    if (whole.best && whole.distance <= (stem + 1) / 4)
        return whole.distance;
    if (!stem || strncmp(wanted, name, stem) != 0 || name[stem] != '.')
        return SIZE_MAX;
    // The right stem, with an ending that is cut short or is much like the real one.
    TdSuggestion ending = {.wanted = wanted + stem};
    td_suggestion_offer(&ending, name + stem);
    return ending.best || td_text_ends_with(name, wanted + stem) ? strlen(name) : SIZE_MAX;
}

// Copies a tidy path's first name, and gives the rest.
static const char *take_name(const char *path, char name[TD_PROJECT_PATH_SIZE]) {
    size_t length = strcspn(path, "/");
    memcpy(name, path, length);
    name[length] = 0;
    return path + length + (path[length] == '/');
}

size_t td_path_distance(const char *wanted, const char *path) {
    size_t sum = 0;
    while (*wanted && *path) {
        char ours[TD_PROJECT_PATH_SIZE], theirs[TD_PROJECT_PATH_SIZE];
        wanted = take_name(wanted, ours);
        path = take_name(path, theirs);
        size_t distance = strcmp(ours, theirs) != 0 ? name_distance(ours, theirs) : 0;
        if (distance == SIZE_MAX)
            return SIZE_MAX;
        sum += distance;
    }
    return *wanted || *path ? SIZE_MAX : sum;
}

typedef struct NameSearch {
    char wanted[TD_PROJECT_PATH_SIZE], best[TD_PROJECT_PATH_SIZE];
    Match match;
    size_t distance;
} NameSearch;

// A listing has no fixed order, so ties go to the first name.
static void consider_name(void *user, const char *name) {
    NameSearch *search = user;
    bool alike = strlen(name) == strlen(search->wanted) && td_text_ends_with(name, search->wanted);
    Match match = !alike ? MATCH_NEAR : strcmp(name, search->wanted) ? MATCH_CASE : MATCH_EXACT;
    if (match < search->match)
        return;
    size_t distance = alike ? 0 : name_distance(search->wanted, name);
    bool better = match > search->match || distance < search->distance ||
                  (distance == search->distance && strcmp(name, search->best) < 0);
    if (distance == SIZE_MAX || !better)
        return;
    search->match = match;
    search->distance = distance;
    (void)snprintf(search->best, sizeof search->best, "%s", name);
}

// Follows the path through the folders' listings, and gives the worst match on the way.
static Match find_spelling(const char *root, const char *path, char real[TD_PATH_SIZE]) {
    Match worst = MATCH_EXACT;
    size_t used = (size_t)snprintf(real, TD_PATH_SIZE, "%s", root);
    for (const char *at = path; *at && worst != MATCH_NONE;) {
        NameSearch search = {.match = MATCH_NONE};
        at = take_name(at, search.wanted);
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

typedef struct Learning {
    TdMap *paths;
    uint64_t folder;
} Learning;

static uint64_t key_of(uint64_t folder, const char *name) {
    return td_hash((uint64_t[]){folder, td_name(name)}, 2 * sizeof folder) | 1;
}

static void learn_name(void *user, const char *name) {
    const Learning *learning = user;
    (void)td_map_put(learning->paths, NULL, key_of(learning->folder, name));
}

// Lists only the folders in which a name of the path has not been seen.
static bool is_known(TdSpellings *spellings, const char *root, const char *path) {
    Learning learning = {&spellings->paths};
    bool known = true;
    td_mutex_lock(&spellings->mutex);
    for (const char *at = path; known && *at;) {
        char name[TD_PROJECT_PATH_SIZE], folder[TD_PATH_SIZE];
        (void)snprintf(folder, sizeof folder, "%s/%.*s", root, (int)(at - path), path);
        at = take_name(at, name);
        uint64_t key = key_of(learning.folder, name);
        if (!td_map_find(learning.paths, key))
            (void)td_folder_list(folder, learn_name, &learning, &(TdError){0});
        known = td_map_find(learning.paths, key);
        learning.folder = key;
    }
    td_mutex_unlock(&spellings->mutex);
    return known;
}

bool td_path_is_inside(const char *root, const char *full) {
    char resolved[TD_PATH_SIZE];
    TdError ignored;
    size_t length = strlen(root);
    return td_path_resolve(full, resolved, &ignored) && !strncmp(resolved, root, length) &&
           (resolved[length] == '/' || root[length - 1] == '/');
}

bool td_project_file_find(const char *root, const char *path, TdSpellings *spellings,
                          TdFileInfo *info, TdError *error) {
    *info = (TdFileInfo){0};
    char full[TD_PATH_SIZE];
    if (!*root)
        return td_fail(error, "there is no file \"%s\": the game has no folder", path);
    if (!td_path_join(root, path, full))
        return td_fail(error, "the path to \"%s\" is too long", path);
    *info = td_file_info(full);
    bool exists = info->kind != TD_FILE_MISSING;
    bool is_exact = exists && (!case_may_differ(root, path) || is_known(spellings, root, path));
    if (!is_exact && !check_spelling(root, path, exists, error))
        return false;
    if (info->kind != TD_FILE_REGULAR)
        return td_fail(error, "\"%s\" is %s", path,
                       info->kind == TD_FILE_FOLDER ? "a folder, not a file" : "not a plain file");
    return td_path_is_inside(root, full) ||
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
