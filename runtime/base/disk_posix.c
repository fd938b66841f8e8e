#define _GNU_SOURCE
#include "runtime/base/disk.h"
#include "runtime/base/system.h"

#include <errno.h>
#include <fcntl.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static int code_of(int result) {
    return result < 0 ? errno : 0;
}

int td_system_create(void *user, const char *path, intptr_t *file) {
    (void)user;
    *file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    return code_of((int)*file);
}

int td_system_write(void *user, intptr_t file, const void *bytes, size_t size) {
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

int td_system_flush(void *user, intptr_t file) {
    (void)user;
    // Some file systems have nothing to flush, and say so.
    int code = code_of(fsync((int)file));
    return code == EINVAL ? 0 : code;
}

int td_system_close(void *user, intptr_t file) {
    (void)user;
    return code_of(close((int)file));
}

int td_system_link(void *user, const char *path, const char *second_name) {
    (void)user;
    return code_of(link(path, second_name));
}

int td_system_rename(void *user, const char *from, const char *to) {
    (void)user;
    return code_of(rename(from, to));
}

int td_system_remove(void *user, const char *path) {
    (void)user;
    return code_of(unlink(path));
}

int td_system_flush_folder(void *user, const char *path) {
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return errno == EACCES ? 0 : errno;
    int code = td_system_flush(user, folder);
    close(folder);
    return code;
}

void td_system_copy_permissions(const char *from, const char *to) {
    struct stat status;
    if (!stat(from, &status))
        (void)chmod(to, status.st_mode & (S_IRWXU | S_IRWXG | S_IRWXO));
}

int td_folder_remove(const char *path) {
    return code_of(rmdir(path));
}

bool td_file_is_read_only(const char *path) {
    struct stat status;
    return !stat(path, &status) && !(status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH));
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

uint32_t td_thread_id(void) {
    return (uint32_t)gettid();
}
