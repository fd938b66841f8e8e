#include "editor/cli/export/patterns.h"

#include <string.h>

bool td_pattern_begins(const char *pattern, const char *path) {
    for (; *pattern && strcmp(pattern, "/") != 0; pattern++, path++) {
        if (*pattern == '*') {
            size_t stars = strspn(pattern, "*");
            if (stars > 1 && pattern[stars] == '/' && td_pattern_begins(pattern + stars + 1, path))
                return true;
            while (!td_pattern_begins(pattern + stars, path)) {
                if (!*path || (*path++ == '/' && stars == 1))
                    return false;
            }
            return true;
        }
        if (*pattern == '?' ? !*path || *path == '/' : *pattern != *path)
            return false;
    }
    return *path == '/' || (!*path && !*pattern);
}

bool td_pattern_matches(const char *pattern, const char *path) {
    const char *slash = strchr(pattern, '/');
    if (slash && slash[1])
        return td_pattern_begins(pattern + (pattern[0] == '/'), path);
    for (const char *at = path; *pattern && at; at = strchr(at, '/')) {
        at += *at == '/';
        if (td_pattern_begins(pattern, at))
            return true;
    }
    return false;
}
