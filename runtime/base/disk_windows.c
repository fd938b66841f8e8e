#include "runtime/base/disk.h"
#include "runtime/base/system.h"

#include "runtime/base/path.h"
#include "runtime/base/system_windows.h"

#include <errno.h>
#include <shlobj.h>
#include <stdlib.h>

enum {
    MOST_BYTES_AT_ONCE = 1 << 30,
    LONGEST_WAIT_MILLISECONDS = 512
};

static int code_of(bool succeeded) {
    return succeeded ? 0 : td_last_errno();
}

int td_system_create(void *user, const char *path, intptr_t *file) {
    (void)user;
    TdWidePath wide;
    if (!td_path_to_wide(path, &wide))
        return td_last_errno();
    HANDLE handle = CreateFileW(wide.text, GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_DELETE, NULL,
                                CREATE_ALWAYS, FILE_ATTRIBUTE_NORMAL, NULL);
    *file = (intptr_t)handle;
    int code = code_of(handle != INVALID_HANDLE_VALUE);
    return code && td_file_info(path).kind == TD_FILE_FOLDER ? EISDIR : code;
}

int td_system_write(void *user, intptr_t file, const void *bytes, size_t size) {
    (void)user;
    for (const char *at = bytes; size;) {
        DWORD written = 0;
        if (!WriteFile((HANDLE)file, at,
                       size < MOST_BYTES_AT_ONCE ? (DWORD)size : MOST_BYTES_AT_ONCE, &written,
                       NULL))
            return td_last_errno();
        if (!written)
            return EIO;
        at += written;
        size -= written;
    }
    return 0;
}

int td_system_flush(void *user, intptr_t file) {
    (void)user;
    return code_of(GetFileType((HANDLE)file) != FILE_TYPE_DISK || FlushFileBuffers((HANDLE)file));
}

int td_system_close(void *user, intptr_t file) {
    (void)user;
    return code_of(CloseHandle((HANDLE)file));
}

int td_system_link(void *user, const char *path, const char *second_name) {
    (void)user;
    TdWidePath first, second;
    return code_of(td_path_to_wide(path, &first) && td_path_to_wide(second_name, &second) &&
                   CreateHardLinkW(second.text, first.text, NULL));
}

// A file cannot be replaced while another program has it open, as virus scanners and indexers do
// for a moment after each write. So this keeps trying for about a second.
int td_system_rename(void *user, const char *from, const char *to) {
    (void)user;
    TdWidePath source, target;
    if (!td_path_to_wide(from, &source) || !td_path_to_wide(to, &target))
        return td_last_errno();
    for (DWORD wait = 1;; wait *= 2) {
        int code = code_of(MoveFileExW(source.text, target.text,
                                       MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH));
        if ((code != EACCES && code != EBUSY) || wait > LONGEST_WAIT_MILLISECONDS)
            return code;
        Sleep(wait);
    }
}

int td_system_remove(void *user, const char *path) {
    (void)user;
    TdWidePath wide;
    return code_of(td_path_to_wide(path, &wide) && DeleteFileW(wide.text));
}

// A new file inherits its folder's.
void td_system_copy_permissions(const char *from, const char *to) {
    (void)from, (void)to;
}

// The rename has been written through already.
int td_system_flush_folder(void *user, const char *path) {
    (void)user;
    (void)path;
    return 0;
}

int td_folder_remove(const char *path) {
    TdWidePath wide;
    return code_of(td_path_to_wide(path, &wide) && RemoveDirectoryW(wide.text));
}

static bool user_folder(const wchar_t *variable, const KNOWNFOLDERID *known,
                        char path[TD_PATH_SIZE]) {
    const wchar_t *chosen = _wgetenv(variable);
    if (chosen && td_path_from_wide(chosen, path) && td_path_is_absolute(path))
        return true;
    wchar_t *folder = NULL;
    bool ok = SUCCEEDED(SHGetKnownFolderPath(known, KF_FLAG_DONT_VERIFY, NULL, &folder)) &&
              td_path_from_wide(folder, path);
    CoTaskMemFree(folder);
    return ok;
}

bool td_file_is_read_only(const char *path) {
    TdWidePath wide;
    DWORD flags = td_path_to_wide(path, &wide) ? GetFileAttributesW(wide.text) : 0;
    return flags != INVALID_FILE_ATTRIBUTES && (flags & FILE_ATTRIBUTE_READONLY);
}

bool td_user_data_folder(char path[TD_PATH_SIZE], TdError *error) {
    return user_folder(L"XDG_DATA_HOME", &FOLDERID_RoamingAppData, path) ||
           td_fail(error, "this user has no AppData folder: set XDG_DATA_HOME");
}

uint32_t td_thread_id(void) {
    return GetCurrentThreadId();
}
