#define _GNU_SOURCE
#include "runtime/base/folder_tools.h"

#include "runtime/base/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    (void)remove(path);
    return 0;
}

void td_folder_remove_all(const char *path) {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): only FTW_CHDIR makes it so
    (void)nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

bool td_path_is_link(const char *path) {
    struct stat status;
    return !lstat(path, &status) && S_ISLNK(status.st_mode);
}

bool td_path_exchange(const char *a, const char *b) {
    return !renameat2(AT_FDCWD, a, AT_FDCWD, b, RENAME_EXCHANGE);
}

bool td_file_make_executable(const char *path, TdError *error) {
    struct stat status;
    // A file system without permissions may refuse, and runs the file all the same.
    return (!stat(path, &status) &&
            (!chmod(path, status.st_mode | (status.st_mode & 0444) >> 2) || errno == EPERM)) ||
           td_disk_fail(error, path, "make the file executable", errno);
}

bool td_temporary_folder(const char *prefix, char path[TD_PATH_SIZE], TdError *error) {
    const char *base = getenv("TMPDIR");
    base = base && *base ? base : "/tmp";
    (void)snprintf(path, TD_PATH_SIZE, "%s/%s-XXXXXX", base, prefix);
    return mkdtemp(path) || td_disk_fail(error, base, "make a temporary folder", errno);
}
