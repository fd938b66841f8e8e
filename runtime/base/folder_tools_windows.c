#include "runtime/base/folder_tools.h"

#include "runtime/base/system_windows.h"

#include <stdio.h>

static DWORD attributes_of(const char *path, TdWidePath *wide) {
    return td_path_to_wide(path, wide) ? GetFileAttributesW(wide->text) : INVALID_FILE_ATTRIBUTES;
}

static void remove_entry(void *folder, const char *name) {
    char path[TD_PATH_SIZE];
    if (snprintf(path, sizeof path, "%s/%s", (const char *)folder, name) < TD_PATH_SIZE)
        td_folder_remove_all(path);
}

void td_folder_remove_all(const char *path) {
    TdWidePath wide;
    DWORD attributes = attributes_of(path, &wide);
    if (attributes == INVALID_FILE_ATTRIBUTES)
        return;
    bool is_folder = attributes & FILE_ATTRIBUTE_DIRECTORY;
    if (is_folder && !(attributes & FILE_ATTRIBUTE_REPARSE_POINT))
        (void)td_folder_list(path, remove_entry, (void *)path, &(TdError){0});
    (void)(is_folder ? RemoveDirectoryW(wide.text) : DeleteFileW(wide.text));
}

bool td_path_is_link(const char *path) {
    DWORD attributes = attributes_of(path, &(TdWidePath){0});
    return attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_REPARSE_POINT;
}

bool td_path_exchange(const char *a, const char *b) {
    (void)a, (void)b;
    return false;
}

bool td_file_make_executable(const char *path, TdError *error) {
    (void)path, (void)error;
    return true;
}

bool td_temporary_folder(const char *prefix, char path[TD_PATH_SIZE], TdError *error) {
    wchar_t wide[MAX_PATH + 1];
    char base[TD_PATH_SIZE];
    if (!GetTempPathW(TD_COUNT(wide), wide) || !td_path_from_wide(wide, base))
        return td_fail(error, "this user has no folder for temporary files: set TEMP");
    for (DWORD number = GetCurrentThreadId();; number++) {
        (void)snprintf(path, TD_PATH_SIZE, "%.2000s/%s-%lu", base, prefix, number);
        if (td_file_info(path).kind == TD_FILE_MISSING)
            return td_folder_make(path, error);
    }
}
