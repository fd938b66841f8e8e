#include "runtime/base/system_windows.h"

#include <errno.h>
#include <wchar.h>

#define LONG_PREFIX L"\\\\?\\"
#define LONG_NETWORK_PREFIX L"\\\\?\\UNC"

enum {
    // A folder's path must leave room for a short file name.
    MOST_PLAIN_CHARACTERS = MAX_PATH - 13
};

bool td_text_to_wide(const char *text, wchar_t *wide, size_t size) {
    return MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, wide, (int)size);
}

bool td_text_from_wide(const wchar_t *wide, char *text, size_t size) {
    return WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, (int)size, NULL, NULL);
}

static bool starts_with(const wchar_t *text, const wchar_t *start) {
    return !wcsncmp(text, start, wcslen(start));
}

bool td_path_to_wide(const char *path, TdWidePath *wide) {
    wchar_t given[TD_PATH_SIZE];
    if (!*path) {
        SetLastError(ERROR_FILE_NOT_FOUND);
        return false;
    }
    if (!td_text_to_wide(path, given, TD_COUNT(given)))
        return false;
    DWORD room = TD_COUNT(wide->text) - TD_COUNT(LONG_NETWORK_PREFIX);
    DWORD length = GetFullPathNameW(given, room, wide->text, NULL);
    if (length >= room)
        SetLastError(ERROR_FILENAME_EXCED_RANGE);
    if (!length || length >= room)
        return false;
    if (length <= MOST_PLAIN_CHARACTERS || starts_with(wide->text, LONG_PREFIX))
        return true;
    bool is_network = starts_with(wide->text, L"\\\\");
    const wchar_t *prefix = is_network ? LONG_NETWORK_PREFIX : LONG_PREFIX;
    wmemmove(wide->text + wcslen(prefix), wide->text + is_network, length + 1 - is_network);
    wmemcpy(wide->text, prefix, wcslen(prefix));
    return true;
}

bool td_path_from_wide(const wchar_t *wide, char path[TD_PATH_SIZE]) {
    bool is_network = starts_with(wide, LONG_NETWORK_PREFIX L"\\");
    if (starts_with(wide, LONG_PREFIX))
        wide += wcslen(is_network ? LONG_NETWORK_PREFIX : LONG_PREFIX);
    path[0] = '/';
    if (!td_text_from_wide(wide, path + is_network, TD_PATH_SIZE - is_network))
        return false;
    for (char *at = path; (at = strchr(at, '\\')) != NULL;)
        *at = '/';
    return true;
}

int td_last_errno(void) {
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
        return ENOENT;
    case ERROR_ACCESS_DENIED:
    case ERROR_PRIVILEGE_NOT_HELD:
        return EACCES;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
    case ERROR_USER_MAPPED_FILE:
        return EBUSY;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
        return EEXIST;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
        return ENOSPC;
    case ERROR_FILENAME_EXCED_RANGE:
    case ERROR_INSUFFICIENT_BUFFER:
        return ENAMETOOLONG;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY:
        return ENOMEM;
    case ERROR_INVALID_NAME:
    case ERROR_INVALID_PARAMETER:
        return EINVAL;
    case ERROR_NO_UNICODE_TRANSLATION:
        return EILSEQ;
    case ERROR_DIRECTORY:
        return ENOTDIR;
    case ERROR_DIR_NOT_EMPTY:
        return ENOTEMPTY;
    case ERROR_WRITE_PROTECT:
        return EROFS;
    case ERROR_TOO_MANY_OPEN_FILES:
        return EMFILE;
    case ERROR_BAD_EXE_FORMAT:
        return ENOEXEC;
    default:
        return EIO;
    }
}
