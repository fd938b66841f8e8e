#include "runtime/base/file.h"
#include "runtime/base/system.h"

#include "runtime/base/path.h"
#include "runtime/base/system_windows.h"

#include <errno.h>
#include <stdio.h>
#include <wchar.h>

#define FILE_TIME_AT_1970 116444736000000000 // in units of 100 ns since 1601

enum {
    MOST_BYTES_AT_ONCE = 1 << 30
};

static bool fail_system(TdError *error, const char *path, const char *action) {
    return td_disk_fail(error, path, action, td_last_errno());
}

// Others stay free to write, rename or remove the file meanwhile.
static HANDLE open_wide(const TdWidePath *wide, DWORD access) {
    return CreateFileW(wide->text, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                       NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
}

static HANDLE open_existing(const char *path, DWORD access) {
    TdWidePath wide;
    return td_path_to_wide(path, &wide) ? open_wide(&wide, access) : INVALID_HANDLE_VALUE;
}

static TdFileInfo make_info(DWORD attributes, DWORD size_high, DWORD size_low, FILETIME written) {
    uint64_t time = (uint64_t)written.dwHighDateTime << 32 | written.dwLowDateTime;
    return (TdFileInfo){attributes & FILE_ATTRIBUTE_DIRECTORY ? TD_FILE_FOLDER : TD_FILE_REGULAR,
                        (uint64_t)size_high << 32 | size_low,
                        (int64_t)((time - FILE_TIME_AT_1970) * 100)};
}

static TdFileInfo info_of(HANDLE file) {
    BY_HANDLE_FILE_INFORMATION status;
    if (GetFileType(file) != FILE_TYPE_DISK || !GetFileInformationByHandle(file, &status))
        return (TdFileInfo){TD_FILE_OTHER};
    return make_info(status.dwFileAttributes, status.nFileSizeHigh, status.nFileSizeLow,
                     status.ftLastWriteTime);
}

TdFileInfo td_file_info(const char *path) {
    TdWidePath wide;
    if (!td_path_to_wide(path, &wide))
        return (TdFileInfo){TD_FILE_MISSING};
    if (!wcsncmp(wide.text, L"\\\\.\\", 4)) // a device or a pipe, which opening would disturb
        return (TdFileInfo){TD_FILE_OTHER};
    WIN32_FILE_ATTRIBUTE_DATA status;
    bool known = GetFileAttributesExW(wide.text, GetFileExInfoStandard, &status);
    if (!known && td_last_errno() == ENOENT)
        return (TdFileInfo){TD_FILE_MISSING};
    if (known && !(status.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT))
        return make_info(status.dwFileAttributes, status.nFileSizeHigh, status.nFileSizeLow,
                         status.ftLastWriteTime);
    // Only opening it follows a link, or finds a device of Linux's under Wine.
    HANDLE file = open_wide(&wide, FILE_READ_ATTRIBUTES);
    if (file == INVALID_HANDLE_VALUE)
        return (TdFileInfo){TD_FILE_MISSING};
    TdFileInfo info = info_of(file);
    CloseHandle(file);
    return info;
}

static bool read_all(HANDLE file, const char *path, size_t limit, TdBuffer *out, TdError *error) {
    TdFileInfo info = info_of(file);
    if (info.kind == TD_FILE_FOLDER)
        return td_disk_fail(error, path, "read the file", EISDIR);
    size_t expected = info.size, total = 0;
    while (expected <= limit && total <= limit) {
        if (!td_buffer_reserve(out, total < expected ? expected - total + 1 : 1))
            return td_fail_at(error, path, 0, TD_OUT_OF_MEMORY);
        size_t room = out->capacity - out->size - 1;
        DWORD got = 0;
        if (!ReadFile(file, out->bytes + out->size,
                      room < MOST_BYTES_AT_ONCE ? (DWORD)room : MOST_BYTES_AT_ONCE, &got, NULL))
            return GetLastError() == ERROR_BROKEN_PIPE || fail_system(error, path, "read the file");
        if (!got)
            return true;
        out->size += got;
        total += got;
    }
    return td_fail_too_large(error, path, limit);
}

bool td_file_read(const char *path, size_t limit, TdBuffer *out, TdError *error) {
    HANDLE file = open_existing(path, GENERIC_READ);
    if (file == INVALID_HANDLE_VALUE)
        return fail_system(error, path, "open the file");
    bool ok = read_all(file, path, limit, out, error);
    CloseHandle(file);
    return ok;
}

static int make_one_folder(const char *path) {
    TdWidePath wide;
    int code =
        td_path_to_wide(path, &wide) && CreateDirectoryW(wide.text, NULL) ? 0 : td_last_errno();
    return code && td_file_info(path).kind != TD_FILE_FOLDER ? code : 0;
}

// It works upwards from the end, since the first parts of "//server/share/games" are no folders.
static bool make_folders(char *path, TdError *error) {
    int code = make_one_folder(path);
    size_t parent = strlen(path);
    while (parent && td_path_is_separator(path[parent - 1]))
        parent--;
    while (parent && !td_path_is_separator(path[--parent])) {
    }
    if ((code == ENOENT || code == ENOTDIR) && parent > td_path_drive_length(path)) {
        char separator = path[parent];
        path[parent] = 0;
        if (!make_folders(path, error))
            return false;
        path[parent] = separator;
        code = make_one_folder(path);
    }
    return !code || td_disk_fail(error, path, "make the folder", code);
}

bool td_folder_make(const char *path, TdError *error) {
    char copy[TD_PATH_SIZE];
    if (snprintf(copy, sizeof copy, "%s", path) >= TD_PATH_SIZE)
        return td_fail_at(error, path, 0, "the path is longer than %d bytes", TD_PATH_SIZE - 1);
    return !*path || make_folders(copy, error);
}

static HANDLE find_first(const char *folder, WIN32_FIND_DATAW *entry) {
    char pattern[TD_PATH_SIZE + 2];
    TdWidePath wide;
    (void)snprintf(pattern, sizeof pattern, "%s%s", folder, *folder ? "/*" : "");
    return td_path_to_wide(pattern, &wide)
               ? FindFirstFileExW(wide.text, FindExInfoBasic, entry, FindExSearchNameMatch, NULL, 0)
               : INVALID_HANDLE_VALUE;
}

bool td_folder_list(const char *path, void (*visit)(void *user, const char *name), void *user,
                    TdError *error) {
    WIN32_FIND_DATAW entry;
    HANDLE search = find_first(path, &entry);
    if (search == INVALID_HANDLE_VALUE) {
        int code = td_last_errno();
        TdFileKind kind = td_file_info(path).kind;
        // An empty drive lacks even ".".
        return (code == ENOENT && kind == TD_FILE_FOLDER) ||
               td_disk_fail(error, path, "list the folder",
                            kind == TD_FILE_REGULAR ? ENOTDIR : code);
    }
    do {
        char name[MAX_PATH * 3];
        if (td_text_from_wide(entry.cFileName, name, sizeof name) && strcmp(name, ".") != 0 &&
            strcmp(name, "..") != 0)
            visit(user, name);
    } while (FindNextFileW(search, &entry));
    FindClose(search);
    return true;
}

bool td_program_folder(char path[TD_PATH_SIZE], TdError *error) {
    TdWidePath wide;
    char program[TD_PATH_SIZE];
    if (!GetModuleFileNameW(NULL, wide.text, TD_COUNT(wide.text)) ||
        !td_path_from_wide(wide.text, program))
        return fail_system(error, NULL, "find the program's folder");
    if (!td_path_resolve(program, path, error))
        return false;
    *strrchr(path, '/') = 0;
    return true;
}

bool td_path_resolve(const char *path, char resolved[TD_PATH_SIZE], TdError *error) {
    TdWidePath wide, real;
    HANDLE file = td_path_to_wide(path, &wide) ? open_wide(&wide, 0) : INVALID_HANDLE_VALUE;
    if (file == INVALID_HANDLE_VALUE)
        return fail_system(error, path, "find the file");
    // Some RAM disks and shared folders cannot say where a file really is.
    DWORD length = GetFinalPathNameByHandleW(file, real.text, TD_COUNT(real.text), 0);
    CloseHandle(file);
    if (!td_path_from_wide(length && length < TD_COUNT(real.text) ? real.text : wide.text,
                           resolved))
        return fail_system(error, path, "find the file");
    for (size_t end = strlen(resolved); end > strlen("C:/") && resolved[end - 1] == '/';)
        resolved[--end] = 0;
    return true;
}
