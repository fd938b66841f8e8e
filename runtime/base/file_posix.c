#define _GNU_SOURCE
#include "runtime/base/file.h"
#include "runtime/base/system.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail_system(TdError *error, const char *path, const char *action) {
    return td_disk_fail(error, path, action, errno);
}

TdFileInfo td_file_info(const char *path) {
    struct stat status;
    if (stat(path, &status))
        return (TdFileInfo){TD_FILE_MISSING};
    TdFileKind kind = S_ISDIR(status.st_mode) ? TD_FILE_FOLDER : TD_FILE_OTHER;
    return (TdFileInfo){S_ISREG(status.st_mode) ? TD_FILE_REGULAR : kind, (uint64_t)status.st_size,
                        (int64_t)status.st_mtim.tv_sec * 1000000000 + status.st_mtim.tv_nsec};
}

static bool read_all(int file, const char *path, size_t limit, TdBuffer *out, TdError *error) {
    struct stat status;
    size_t expected = fstat(file, &status) ? 0 : (size_t)status.st_size, total = 0;
    while (expected <= limit && total <= limit) {
        if (!td_buffer_reserve(out, total < expected ? expected - total + 1 : 1))
            return td_fail_at(error, path, 0, TD_OUT_OF_MEMORY);
        ssize_t got = read(file, out->bytes + out->size, out->capacity - out->size - 1);
        if (got == 0)
            return true;
        if (got < 0 && errno != EINTR)
            return fail_system(error, path, "read the file");
        if (got > 0) {
            out->size += (size_t)got;
            total += (size_t)got;
        }
    }
    return td_fail_too_large(error, path, limit);
}

bool td_file_read(const char *path, size_t limit, TdBuffer *out, TdError *error) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return fail_system(error, path, "open the file");
    bool ok = read_all(file, path, limit, out, error);
    close(file);
    return ok;
}

bool td_folder_make(const char *path, TdError *error) {
    char part[TD_PATH_SIZE];
    size_t length = strlen(path);
    if (length >= sizeof part)
        return td_fail_at(error, path, 0, "the path is longer than %d bytes", TD_PATH_SIZE - 1);
    for (size_t end = 1; end <= length; end++) {
        if (path[end] && path[end] != '/')
            continue;
        snprintf(part, sizeof part, "%.*s", (int)end, path);
        if (!mkdir(part, 0777))
            continue;
        int cause = errno;
        if (td_file_info(part).kind != TD_FILE_FOLDER) {
            errno = cause;
            return fail_system(error, part, "make the folder");
        }
    }
    return true;
}

bool td_folder_list(const char *path, void (*visit)(void *user, const char *name), void *user,
                    TdError *error) {
    DIR *folder = opendir(path);
    if (!folder)
        return fail_system(error, path, "list the folder");
    for (const struct dirent *entry; (entry = readdir(folder)) != NULL;)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            visit(user, entry->d_name);
    closedir(folder);
    return true;
}

bool td_program_folder(char path[TD_PATH_SIZE], TdError *error) {
    if (!td_path_resolve("/proc/self/exe", path, error))
        return false;
    *strrchr(path, '/') = 0;
    return true;
}

bool td_path_resolve(const char *path, char resolved[TD_PATH_SIZE], TdError *error) {
    return realpath(path, resolved) || fail_system(error, path, "find the file");
}
