// Paths within a project, which have one spelling on every system. Any thread may call this.
#pragma once

#include "runtime/base/name.h"

enum {
    TD_PROJECT_PATH_SIZE = TD_NAME_MOST_BYTES
};

// Turns back slashes into "/" and takes out "." and "..". The error has no place.
bool td_project_path_tidy(const char *path, char tidy[TD_PROJECT_PATH_SIZE], TdError *error);

// The id to keep in state, which is the same however the path is spelt. One that cannot be tidied
// stays as it is, for whoever looks for its file to refuse.
bool td_project_path_name(TdNames *names, const char *path, TdAssetId *id, TdError *error);
