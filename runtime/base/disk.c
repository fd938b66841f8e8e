#include "runtime/base/disk.h"

#include "runtime/base/system.h"
#include "runtime/base/text.h"

#include <errno.h>
#include <stdio.h>
#include <time.h>

#define TEMPORARY_SUFFIX ".partial"

enum {
    STALE_AFTER_SECONDS = 600
};

const TdDisk *td_disk(void) {
    static const TdDisk disk = {.create = td_system_create,
                                .write = td_system_write,
                                .flush = td_system_flush,
                                .close = td_system_close,
                                .link = td_system_link,
                                .rename = td_system_rename,
                                .remove = td_system_remove,
                                .flush_folder = td_system_flush_folder};
    return &disk;
}

int64_t td_calendar_time(void) {
    return time(NULL);
}

bool td_disk_fail(TdError *error, const char *path, const char *action, int code) {
    return td_fail_at(error, path, 0, "cannot %s: %s", action, strerror(code));
}

bool td_fail_too_large(TdError *error, const char *path, size_t limit) {
    return td_fail_at(error, path, 0, "the file is larger than the limit of %zu %s",
                      limit >> 20 ? limit >> 20 : limit, limit >> 20 ? "MiB" : "bytes");
}

static bool temporary_name(const char *path, char name[TD_PATH_SIZE], TdError *error) {
    return snprintf(name, TD_PATH_SIZE, "%s.%u" TEMPORARY_SUFFIX, path, td_thread_id()) <
               TD_PATH_SIZE ||
           td_disk_fail(error, path, "write the file", ENAMETOOLONG);
}

// `model` is optional: a file whose permissions this one takes, if it is there.
static int write_flushed(const TdDisk *disk, const char *path, const char *model, const void *bytes,
                         size_t size) {
    intptr_t file;
    int code = disk->create(disk->user, path, &file);
    if (code)
        return code;
    if (model)
        td_system_copy_permissions(model, path);
    code = disk->write(disk->user, file, bytes, size);
    if (!code)
        code = disk->flush(disk->user, file);
    int close_code = disk->close(disk->user, file);
    return code ? code : close_code;
}

// Renaming the file itself would leave a moment with none at `path`, so the backup is a second
// name for it or, where the file system has no such thing, a copy.
static bool keep_backup(const TdDisk *disk, const char *path, const char *backup, TdError *error) {
    char temporary[TD_PATH_SIZE];
    if (!temporary_name(backup, temporary, error))
        return false;
    int code = disk->link(disk->user, path, temporary);
    if (code) {
        TdBuffer old = {0};
        if (!td_file_read(path, SIZE_MAX / 2, &old, error)) {
            td_buffer_free(&old);
            return false;
        }
        // A leftover of this name may be a link to the file, which must not be emptied.
        (void)disk->remove(disk->user, temporary);
        code = write_flushed(disk, temporary, path, old.bytes, old.size);
        td_buffer_free(&old);
    }
    if (!code)
        code = disk->rename(disk->user, temporary, backup);
    // A rename between two names of one file leaves both.
    (void)disk->remove(disk->user, temporary);
    return !code || td_disk_fail(error, backup, "write the file", code);
}

static int flush_parent(const TdDisk *disk, const char *path) {
    const char *slash = strrchr(path, '/');
    char folder[TD_PATH_SIZE] = ".";
    if (slash)
        (void)snprintf(folder, sizeof folder, "%.*s", (int)(slash - path + 1), path);
    return disk->flush_folder(disk->user, folder);
}

bool td_disk_replace(const TdDisk *disk, const char *path, const char *backup, const void *bytes,
                     size_t size, TdError *error) {
    disk = disk ? disk : td_disk();
    TdFileKind kind = td_file_info(path).kind;
    if (kind == TD_FILE_OTHER || kind == TD_FILE_FOLDER) {
        int code = write_flushed(disk, path, NULL, bytes, size);
        return !code || td_disk_fail(error, path, "write the file", code);
    }
    char resolved[TD_PATH_SIZE], temporary[TD_PATH_SIZE];
    TdError unresolved;
    const char *target = td_path_resolve(path, resolved, &unresolved) ? resolved : path;
    if (!temporary_name(target, temporary, error))
        return false;
    int code = write_flushed(disk, temporary, target, bytes, size);
    bool ready =
        !code && (!backup || kind == TD_FILE_MISSING || keep_backup(disk, target, backup, error));
    if (ready)
        code = disk->rename(disk->user, temporary, target);
    if (!ready || code) {
        (void)disk->remove(disk->user, temporary);
        return code ? td_disk_fail(error, path, "write the file", code) : false;
    }
    code = flush_parent(disk, target);
    return !code || td_disk_fail(error, path, "flush its folder", code);
}

bool td_file_write(const char *path, const void *bytes, size_t size, TdError *error) {
    return td_disk_replace(NULL, path, NULL, bytes, size, error);
}

typedef struct Sweep {
    const TdDisk *disk;
    const char *folder;
    int64_t before;
} Sweep;

static void sweep_file(void *user, const char *name) {
    const Sweep *sweep = user;
    char path[TD_PATH_SIZE];
    if (td_text_ends_with(name, TEMPORARY_SUFFIX) &&
        snprintf(path, sizeof path, "%s/%s", sweep->folder, name) < TD_PATH_SIZE &&
        td_file_info(path).modified / 1000000000 < sweep->before)
        (void)sweep->disk->remove(sweep->disk->user, path);
}

void td_disk_sweep(const TdDisk *disk, const char *folder) {
    Sweep sweep = {disk ? disk : td_disk(), folder, td_calendar_time() - STALE_AFTER_SECONDS};
    TdError ignored;
    (void)td_folder_list(folder, sweep_file, &sweep, &ignored);
}
