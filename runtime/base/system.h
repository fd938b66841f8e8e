// What the files for each operating system share with the rest of this folder.
#pragma once

#include "runtime/base/disk.h"

// As much as a main thread has, so that scripts nest as deep on any thread.
enum {
    TD_THREAD_STACK_BYTES = 8 << 20
};

// The steps of td_disk().
int td_system_create(void *user, const char *path, intptr_t *file);
int td_system_write(void *user, intptr_t file, const void *bytes, size_t size);
int td_system_flush(void *user, intptr_t file);
int td_system_close(void *user, intptr_t file);
int td_system_link(void *user, const char *path, const char *second_name);
int td_system_rename(void *user, const char *from, const char *to);
int td_system_remove(void *user, const char *path);
int td_system_flush_folder(void *user, const char *path);

// Does what it can: not every file system has permissions.
void td_system_copy_permissions(const char *from, const char *to);

// The errors of td_file_read for a file beyond its limit, and of td_process_run for a program that
// failed after writing `said`.
bool td_fail_too_large(TdError *error, const char *path, size_t limit);
bool td_fail_process(TdError *error, const char *program, const char *said);
