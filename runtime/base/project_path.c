#include "runtime/base/project_path.h"

static bool is_separator(char c) {
    return c == '/' || c == '\\';
}

static bool is_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static bool check_characters(const char *path, TdError *error) {
    size_t length = strlen(path);
    if (length >= TD_PROJECT_PATH_SIZE)
        return td_fail(error, "the path \"%.40s...\" is longer than %d bytes", path,
                       TD_PROJECT_PATH_SIZE - 1);
    if (is_separator(path[0]) || (is_letter(path[0]) && path[1] == ':'))
        return td_fail(error, "\"%s\" is an absolute path; give it from the project's folder",
                       path);
    for (size_t i = 0; i < length; i++) {
        if ((unsigned char)path[i] < ' ')
            return td_fail(error, "the path \"%.*s\" goes on with a control character (code %d)",
                           (int)i, path, path[i]);
    }
    return true;
}

bool td_project_path_tidy(const char *path, char tidy[TD_PROJECT_PATH_SIZE], TdError *error) {
    if (!check_characters(path, error))
        return false;
    size_t used = 0;
    for (const char *at = path; *at; at += is_separator(*at)) {
        size_t length = strcspn(at, "/\\");
        if (length == 2 && at[0] == '.' && at[1] == '.') {
            if (!used)
                return td_fail(error, "\"%s\" leads out of the project; copy the file into it",
                               path);
            while (used && tidy[--used] != '/') {
            }
        } else if (length > 1 || (length == 1 && at[0] != '.')) {
            if (used)
                tidy[used++] = '/';
            memcpy(tidy + used, at, length);
            used += length;
        }
        at += length;
    }
    tidy[used] = 0;
    return used || td_fail(error, "the path \"%s\" names no file", path);
}

bool td_project_path_name(TdNames *names, const char *path, TdAssetId *id, TdError *error) {
    char tidy[TD_PROJECT_PATH_SIZE];
    return td_names_add(names, td_project_path_tidy(path, tidy, error) ? tidy : path, id, error);
}
