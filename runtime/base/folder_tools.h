// What tools need to build and take down whole folders. Any thread may call these.
#pragma once

#include "runtime/base/file.h"

// Removes a folder with all that is in it, or a file, as far as it can. It follows no link.
void td_folder_remove_all(const char *path);

// Whether the path itself is a link.
bool td_path_is_link(const char *path);

// Swaps two files or folders in one step. False, with nothing done, where the system cannot.
bool td_path_exchange(const char *a, const char *b);

// Lets whoever may read the file run it.
bool td_file_make_executable(const char *path, TdError *error);

// Makes a new folder among the system's temporary ones, for the caller to remove.
bool td_temporary_folder(const char *prefix, char path[TD_PATH_SIZE], TdError *error);
