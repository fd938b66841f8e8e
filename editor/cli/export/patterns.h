// Patterns for paths: "*" and "?" stay within a name, and "**" crosses folders.
#pragma once

#include <stdbool.h>

// Whether the pattern matches the whole path, or a folder on the way to it.
bool td_pattern_begins(const char *pattern, const char *path);

// The same; but as in .gitignore, a pattern with no "/" before its end matches at any depth.
bool td_pattern_matches(const char *pattern, const char *path);
