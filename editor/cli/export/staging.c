#include "editor/cli/export/staging.h"

#include "resources/assets/files.h"
#include "runtime/base/disk.h"
#include "runtime/base/folder_tools.h"

#include <stdio.h>

#define LIST_HEAD "tandem export 1\n"
#define WORK_PREFIX ".tandem-export-"

enum {
    MOST_LIST_BYTES = 16 << 20,
    ABANDONED_AFTER_SECONDS = 24 * 60 * 60
};

// Whether a line of the list is this path, followed by `after`.
static bool is_listed(const char *list, const char *path, char after) {
    char line[TD_PATH_SIZE + 2];
    (void)snprintf(line, sizeof line, "\n%s%c", path, after);
    return strstr(list, line) != NULL;
}

typedef struct Survey {
    const char *root, *list;
    const char *prefix; // of the folder being listed
    char stranger[TD_PATH_SIZE];
} Survey;

static void survey_entry(void *user, const char *name) {
    Survey *survey = user;
    const char *prefix = survey->prefix;
    char path[TD_PATH_SIZE], full[TD_PATH_SIZE];
    if (survey->stranger[0])
        return;
    (void)snprintf(path, sizeof path, "%s%s%s", prefix, *prefix ? "/" : "", name);
    bool known = td_path_join(survey->root, path, full) && !td_path_is_link(full);
    if (known && td_file_info(full).kind == TD_FILE_FOLDER) {
        survey->prefix = path;
        known = is_listed(survey->list, path, '/') &&
                td_folder_list(full, survey_entry, survey, &(TdError){0});
        survey->prefix = prefix;
    } else {
        known = known && is_listed(survey->list, path, '\n');
    }
    if (!known)
        memcpy(survey->stranger, path, sizeof path);
}

// Replacing it would leave the user's shell in a folder that is gone.
static bool holds_current_folder(const char *folder) {
    char target[TD_PATH_SIZE], current[TD_PATH_SIZE];
    TdError ignored;
    if (!td_path_resolve(folder, target, &ignored) || !td_path_resolve(".", current, &ignored))
        return false;
    size_t length = strlen(target);
    return !strncmp(current, target, length) && (!current[length] || current[length] == '/');
}

bool td_staging_check(const char *folder, TdError *error) {
    if (!*folder)
        return td_fail(error, "name a folder to export into");
    TdFileKind kind = td_file_info(folder).kind;
    if (kind != TD_FILE_FOLDER)
        return (kind == TD_FILE_MISSING && !td_path_is_link(folder)) ||
               td_fail_at(error, folder, 0, "is not a folder; export into another");
    char path[TD_PATH_SIZE];
    TdBuffer list = {0};
    bool exported = td_path_join(folder, TD_STAGING_LIST, path) &&
                    td_file_info(path).kind == TD_FILE_REGULAR &&
                    td_file_read(path, MOST_LIST_BYTES, &list, error) &&
                    !strncmp(td_buffer_text(&list), LIST_HEAD, strlen(LIST_HEAD));
    Survey survey = {folder, exported ? td_buffer_text(&list) : "", ""};
    bool listed = td_folder_list(folder, survey_entry, &survey, error);
    td_buffer_free(&list);
    if (!listed)
        return false;
    if (!survey.stranger[0])
        return !holds_current_folder(folder) ||
               td_fail_at(error, folder, 0,
                          "an export replaces its folder, so run it from outside that");
    if (!exported)
        return td_fail_at(error, folder, 0,
                          "is not empty, and no export made it, so it is left alone; export into a "
                          "new or empty folder");
    return td_fail_at(error, folder, 0,
                      "holds \"%.200s\", which no export wrote, so it is left alone; move that "
                      "away, or export into another folder",
                      survey.stranger);
}

// Removes what a killed export left long ago, unless that holds the only copy of the one before.
static void sweep_entry(void *parent, const char *name) {
    char path[TD_PATH_SIZE], old[TD_PATH_SIZE];
    if (!strncmp(name, WORK_PREFIX, strlen(WORK_PREFIX)) && td_path_join(parent, name, path) &&
        td_path_join(path, "old", old) && td_file_info(old).kind == TD_FILE_MISSING &&
        td_file_info(path).modified / 1000000000 < td_calendar_time() - ABANDONED_AFTER_SECONDS)
        td_folder_remove_all(path);
}

// An absolute path whose parent is there, so that the work can be on the same disk.
static bool resolve_target(const char *folder, char target[TD_PATH_SIZE], TdError *error) {
    if (td_file_info(folder).kind != TD_FILE_MISSING)
        return td_path_resolve(folder, target, error);
    if (!td_folder_make(folder, error) || !td_path_resolve(folder, target, error))
        return false;
    (void)td_folder_remove(target); // it was made only to learn its whole path
    return true;
}

bool td_staging_open(TdStaging *staging, const char *folder, TdError *error) {
    char parent[TD_PATH_SIZE], work[TD_PATH_SIZE];
    if (!resolve_target(folder, staging->target, error))
        return false;
    (void)snprintf(parent, sizeof parent, "%.*s",
                   (int)(strrchr(staging->target, '/') - staging->target + 1), staging->target);
    (void)td_folder_list(parent, sweep_entry, parent, &(TdError){0});
    uint32_t number = td_thread_id();
    do {
        if (snprintf(work, sizeof work, "%s" WORK_PREFIX "%u", parent, number++) >= TD_PATH_SIZE)
            return td_fail_at(error, folder, 0, "the path is too long");
    } while (td_file_info(work).kind != TD_FILE_MISSING);
    if (!td_folder_make(work, error))
        return false;
    memcpy(staging->work, work, sizeof work);
    td_buffer_format(&staging->list, LIST_HEAD TD_STAGING_LIST "\n");
    return true;
}

void td_staging_close(TdStaging *staging) {
    if (staging->work[0])
        td_folder_remove_all(staging->work);
    td_buffer_free(&staging->list);
}

void td_staging_blame_target(const TdStaging *staging, TdError *error) {
    if (staging->work[0] && !strncmp(error->file, staging->work, strlen(staging->work))) {
        error->file[0] = 0;
        td_error_locate(error, staging->target, 0);
    }
}

bool td_staging_has(TdStaging *staging, const char *path) {
    return is_listed(td_buffer_text(&staging->list), path, '\n');
}

static bool make_place(const TdStaging *staging, const char *path, char place[TD_PATH_SIZE],
                       TdError *error) {
    if (snprintf(place, TD_PATH_SIZE, "%s/new/%s", staging->work, path) >= TD_PATH_SIZE)
        return td_fail_at(error, staging->target, 0, "the path is too long");
    char *slash = strrchr(place, '/');
    *slash = 0;
    bool ok = td_folder_make(place, error);
    *slash = '/';
    return ok;
}

bool td_staging_add(TdStaging *staging, const char *path, char place[TD_PATH_SIZE],
                    TdError *error) {
    if (!make_place(staging, path, place, error))
        return false;
    if (td_file_info(place).kind != TD_FILE_MISSING)
        return td_fail(error, "two parts of the export would be \"%s\"; rename one", path);
    td_buffer_format(&staging->list, "%s\n", path);
    return true;
}

bool td_staging_write(TdStaging *staging, const char *path, const TdBuffer *bytes, bool executable,
                      TdError *error) {
    char place[TD_PATH_SIZE];
    staging->bytes += bytes->size;
    return (!bytes->failed || td_fail_memory(error)) &&
           td_staging_add(staging, path, place, error) &&
           td_file_write(place, bytes->bytes, bytes->size, error) &&
           (!executable || td_file_make_executable(place, error));
}

static bool swap(TdStaging *staging, const char *new, const char *old, TdError *error) {
    const TdDisk *disk = td_disk();
    const char *target = staging->target;
    bool replaces = td_file_info(target).kind != TD_FILE_MISSING;
    if (replaces && td_path_exchange(new, target))
        return true;
    int code = replaces ? disk->rename(disk->user, target, old) : 0;
    if (code) {
        (void)td_disk_fail(error, target, "replace the folder", code);
        td_error_append(error, "; close what uses it, or if it is a drive, export into a folder "
                               "inside it");
        return false;
    }
    if (!(code = disk->rename(disk->user, new, target)))
        return true;
    (void)td_disk_fail(error, target, "make the folder", code);
    if (replaces && disk->rename(disk->user, old, target)) {
        td_error_append(error, "; the last export is now in %s", old);
        staging->work[0] = 0;
    }
    return false;
}

bool td_staging_commit(TdStaging *staging, TdError *error) {
    char list[TD_PATH_SIZE], new[TD_PATH_SIZE], old[TD_PATH_SIZE];
    // The folder is checked again, since somebody may have put a file there meanwhile.
    return (!staging->list.failed || td_fail_memory(error)) &&
           make_place(staging, TD_STAGING_LIST, list, error) &&
           td_file_write(list, staging->list.bytes, staging->list.size, error) &&
           td_path_join(staging->work, "new", new) && td_path_join(staging->work, "old", old) &&
           td_staging_check(staging->target, error) && swap(staging, new, old, error);
}
