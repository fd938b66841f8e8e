// The steps of writing a file safely, as a table that a test or a port can replace.
// Any thread may call these. Errors carry the path as their file.
#pragma once

#include "runtime/base/file.h"

// Each step returns 0 or an errno value.
typedef struct TdDisk {
    void *user;
    int (*create)(void *user, const char *path, intptr_t *file); // empties a file that exists
    int (*write)(void *user, intptr_t file, const void *bytes, size_t size); // all of them
    int (*flush)(void *user, intptr_t file);
    int (*close)(void *user, intptr_t file); // the file is closed even when this fails
    int (*link)(void *user, const char *path, const char *second_name);
    int (*rename)(void *user, const char *from, const char *to); // replaces `to` atomically
    int (*remove)(void *user, const char *path);
    int (*flush_folder)(void *user, const char *path);
} TdDisk;

// The operating system's.
TD_API const TdDisk *td_disk(void);

// Writes and flushes a temporary file, then renames it to `path`, which so is always whole, old or
// new. With a `backup`, the old contents go there first, as safely. A link stays a link, and
// a device or a pipe is written in place. A NULL disk is the system's.
TD_API bool td_disk_replace(const TdDisk *disk, const char *path, const char *backup,
                            const void *bytes, size_t size, TdError *error);

// Removes the temporary files that killed processes left in a folder some time ago.
void td_disk_sweep(const TdDisk *disk, const char *folder);

// Removes an empty folder. Returns 0 or an errno value.
int td_folder_remove(const char *path);

// Whether it is marked so. On Linux, that alone does not keep a file from being replaced.
bool td_file_is_read_only(const char *path);

// Fails with "cannot ACTION: what the errno value means".
bool td_disk_fail(TdError *error, const char *path, const char *action, int code);

// Where this user's programs keep their data. It may not exist yet.
TD_API bool td_user_data_folder(char path[TD_PATH_SIZE], TdError *error);

// Seconds since 1970.
TD_API int64_t td_calendar_time(void);

// Unique among the live threads of all processes.
uint32_t td_thread_id(void);
