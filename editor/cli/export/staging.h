// Replacing a folder as a whole. The new one is built in a hidden folder beside it, with a list of
// its files, by which a later export knows that it may replace them. One thread at a time.
#pragma once

#include "runtime/base/file.h"

#define TD_STAGING_LIST ".tandem-export"

typedef struct TdStaging {
    char target[TD_PATH_SIZE];
    char work[TD_PATH_SIZE]; // "" when there is nothing to remove
    TdBuffer list;
    uint64_t bytes; // of what td_staging_write wrote
} TdStaging;

// Fails unless the folder is absent, is empty, or holds only what an export wrote.
bool td_staging_check(const char *folder, TdError *error);

// Start it zeroed, and close it either way.
bool td_staging_open(TdStaging *staging, const char *folder, TdError *error);
void td_staging_close(TdStaging *staging);

// Gives the place where the caller is to write a file of the new folder.
bool td_staging_add(TdStaging *staging, const char *path, char place[TD_PATH_SIZE], TdError *error);
bool td_staging_write(TdStaging *staging, const char *path, const TdBuffer *bytes, bool executable,
                      TdError *error);
bool td_staging_has(TdStaging *staging, const char *path);

// Has an error about the hidden folder, which the user never sees, name the target.
void td_staging_blame_target(const TdStaging *staging, TdError *error);

// Puts the new folder in place of the old.
bool td_staging_commit(TdStaging *staging, TdError *error);
