// A project's files on disk, by their paths within it. Names resolve alike on every system: the
// spelling must be exact, and no path or link may lead out. Any thread may call these.
#pragma once

#include "runtime/base/file.h"
#include "runtime/base/project_path.h"
#include "runtime/base/value.h"

enum {
    TD_PROJECT_MOST_FOLDER_DEPTH = 64
};

// Writes "folder/path". False when that is too long.
bool td_path_join(const char *folder, const char *path, char joined[TD_PATH_SIZE]);

// Checks that a tidy path names a file. `root` is resolved, or "" for a game without a folder.
// Fills `info` either way. The error has no place, and suggests the name that was meant.
bool td_project_file_find(const char *root, const char *path, TdFileInfo *info, TdError *error);

// The error names the file by `path`.
bool td_project_file_read(const char *root, const char *path, size_t limit, TdBuffer *out,
                          TdError *error);

// See td_assets_list.
bool td_project_file_list(const char *root, TdArena *arena, TdValue *paths, TdError *error);

// The same with the files' other names, through links to folders of the project.
bool td_project_file_list_linked(const char *root, TdArena *arena, TdValue *paths, TdError *error);
