#include "runtime/base/file_reader.h"

#include "runtime/base/disk.h"
#include "runtime/base/system_windows.h"

static bool fail_system(TdError *error, const char *action) {
    return td_disk_fail(error, NULL, action, td_last_errno());
}

bool td_file_reader_open(TdFileReader *reader, const char *path, TdError *error) {
    TdWidePath wide;
    HANDLE file = td_path_to_wide(path, &wide)
                      ? CreateFileW(wide.text, GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_DELETE,
                                    NULL, OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, NULL)
                      : INVALID_HANDLE_VALUE;
    if (file == INVALID_HANDLE_VALUE)
        return fail_system(error, "open the file");
    LARGE_INTEGER size = {0};
    bool ok = GetFileSizeEx(file, &size) || fail_system(error, "read the file");
    *reader = (TdFileReader){(intptr_t)file, (uint64_t)size.QuadPart};
    if (!ok)
        CloseHandle(file);
    return ok;
}

void td_file_reader_close(const TdFileReader *reader) {
    CloseHandle((HANDLE)reader->handle);
}

bool td_file_reader_read(const TdFileReader *reader, uint64_t offset, void *bytes, size_t size,
                         TdError *error) {
    for (size_t done = 0; done < size;) {
        uint64_t at = offset + done;
        OVERLAPPED place = {.Offset = (DWORD)at, .OffsetHigh = (DWORD)(at >> 32)};
        DWORD got = 0, wanted = size - done < MAXLONG ? (DWORD)(size - done) : MAXLONG;
        if (!ReadFile((HANDLE)reader->handle, (char *)bytes + done, wanted, &got, &place) &&
            GetLastError() != ERROR_HANDLE_EOF)
            return fail_system(error, "read the file");
        if (!got)
            return td_fail(error, "the file is cut short");
        done += got;
    }
    return true;
}
