// Taking apart the paths that users give. On Windows these may also have "\" and a drive.
#pragma once

#include "runtime/base/api.h"

static inline bool td_path_is_separator(char c) {
#ifdef _WIN32
    return c == '/' || c == '\\';
#else
    return c == '/';
#endif
}

// The length of "C:", or 0.
static inline size_t td_path_drive_length(const char *path) {
#ifdef _WIN32
    return (path[0] | ' ') >= 'a' && (path[0] | ' ') <= 'z' && path[1] == ':' ? 2 : 0;
#else
    (void)path;
    return 0;
#endif
}

static inline bool td_path_is_absolute(const char *path) {
    return td_path_is_separator(path[td_path_drive_length(path)]);
}

// What follows the last folder.
static inline const char *td_path_name(const char *path) {
    const char *name = path + td_path_drive_length(path);
    for (const char *at = name; *at; at++)
        name = td_path_is_separator(*at) ? at + 1 : name;
    return name;
}
