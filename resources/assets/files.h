// A project's files on disk, by their paths within it. Names resolve alike on every system: the
// spelling must be exact, and no path or link may lead out. Any thread may call these.
#pragma once

#include "runtime/base/file.h"
#include "runtime/base/map.h"
#include "runtime/base/project_path.h"
#include "runtime/base/thread.h"
#include "runtime/base/value.h"

enum {
    TD_PROJECT_MOST_FOLDER_DEPTH = 64
};

// Writes "folder/path". False when that is too long.
bool td_path_join(const char *folder, const char *path, char joined[TD_PATH_SIZE]);

// Whether a file, with links followed, is within a resolved folder.
bool td_path_is_inside(const char *root, const char *full);

// How far a tidy path is from another, or SIZE_MAX if that cannot be the one that was meant.
size_t td_path_distance(const char *wanted, const char *path);

// The paths that one project's folders have been seen to hold, so that on a disk that ignores case
// a folder is not listed again for each of its files. Start one zeroed, and free its map.
typedef struct TdSpellings {
    TdMutex mutex;
    TdMap paths;
} TdSpellings;

// Checks that a tidy path names a file. `root` is resolved, or "" for a game without a folder.
// Fills `info` either way. The error has no place, and suggests the name that was meant.
bool td_project_file_find(const char *root, const char *path, TdSpellings *spellings,
                          TdFileInfo *info, TdError *error);

// The error names the file by `path`.
bool td_project_file_read(const char *root, const char *path, size_t limit, TdBuffer *out,
                          TdError *error);

// Whether it holds a build, an export or another project, and so is not listed.
bool td_folder_stands_apart(const char *folder);

// See td_assets_list.
bool td_project_file_list(const char *root, TdArena *arena, TdValue *paths, TdError *error);

// The same with the files' other names, through links to folders of the project.
bool td_project_file_list_linked(const char *root, TdArena *arena, TdValue *paths, TdError *error);
