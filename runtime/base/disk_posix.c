#define _GNU_SOURCE
#include "runtime/base/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static int code_of(int result) {
    return result < 0 ? errno : 0;
}

static int create_file(void *user, const char *path, intptr_t *file) {
    (void)user;
    *file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    return code_of((int)*file);
}

static int write_file(void *user, intptr_t file, const void *bytes, size_t size) {
    (void)user;
    for (const char *at = bytes; size;) {
        ssize_t written = write((int)file, at, size);
        if (written < 0 && errno == EINTR)
            continue;
        if (written <= 0)
            return written ? errno : EIO;
        at += written;
        size -= (size_t)written;
    }
    return 0;
}

static int flush_file(void *user, intptr_t file) {
    (void)user;
    // Some file systems have nothing to flush, and say so.
    int code = code_of(fsync((int)file));
    return code == EINVAL ? 0 : code;
}

static int close_file(void *user, intptr_t file) {
    (void)user;
    return code_of(close((int)file));
}

static int link_file(void *user, const char *path, const char *second_name) {
    (void)user;
    return code_of(link(path, second_name));
}

static int rename_file(void *user, const char *from, const char *to) {
    (void)user;
    return code_of(rename(from, to));
}

static int remove_file(void *user, const char *path) {
    (void)user;
    return code_of(unlink(path));
}

static int flush_folder(void *user, const char *path) {
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return errno == EACCES ? 0 : errno;
    int code = flush_file(user, folder);
    close(folder);
    return code;
}

const TdDisk *td_disk(void) {
    static const TdDisk disk = {.create = create_file,
                                .write = write_file,
                                .flush = flush_file,
                                .close = close_file,
                                .link = link_file,
                                .rename = rename_file,
                                .remove = remove_file,
                                .flush_folder = flush_folder};
    return &disk;
}

int td_folder_remove(const char *path) {
    return code_of(rmdir(path));
}

bool td_user_data_folder(char path[TD_PATH_SIZE], TdError *error) {
    const char *base = getenv("XDG_DATA_HOME"), *rest = "";
    struct passwd entry, *user = NULL;
    char strings[4096];
    if (!base || base[0] != '/') {
        base = getenv("HOME");
        rest = "/.local/share";
        if ((!base || !base[0]) && !getpwuid_r(getuid(), &entry, strings, sizeof strings, &user))
            base = user ? user->pw_dir : NULL;
    }
    if (!base || !base[0] || snprintf(path, TD_PATH_SIZE, "%s%s", base, rest) >= TD_PATH_SIZE)
        return td_fail(error, "this user has no data folder: set HOME or XDG_DATA_HOME");
    return true;
}

int64_t td_calendar_time(void) {
    return time(NULL);
}

uint32_t td_thread_id(void) {
    return (uint32_t)gettid();
}
