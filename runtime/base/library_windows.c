#include "runtime/base/library.h"

#include "runtime/base/path.h"
#include "runtime/base/system_windows.h"

static const char *reason_for(DWORD code, bool exists) {
    switch (code) {
    case ERROR_MOD_NOT_FOUND:
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
        return exists ? "a DLL that it needs is missing" : "there is no such file";
    case ERROR_PROC_NOT_FOUND:
        return "it calls a function that this engine or system lacks";
    case ERROR_BAD_EXE_FORMAT:
    case ERROR_BAD_FORMAT:
    case ERROR_FILE_INVALID:
        return "the file is cut short, or is not a 64-bit DLL";
    case ERROR_DLL_INIT_FAILED:
        return "its start-up code failed";
    case ERROR_ACCESS_DENIED:
    case ERROR_SHARING_VIOLATION:
        return "the file is locked or may not be read";
    default:
        return "Windows refused it";
    }
}

// DLLs are sought beside the program and in the system's folder, never in the working folder.
static TdLibrary *load(const wchar_t *name, DWORD flags, const char *path, TdError *error) {
    DWORD mode = 0;
    SetThreadErrorMode(SEM_FAILCRITICALERRORS | SEM_NOOPENFILEERRORBOX, &mode); // no dialog
    HMODULE module =
        name ? LoadLibraryExW(name, NULL, flags | LOAD_LIBRARY_SEARCH_DEFAULT_DIRS) : NULL;
    DWORD code = GetLastError();
    SetThreadErrorMode(mode, NULL);
    if (!module)
        (void)td_error_set(error, path, 0, "cannot load this library: %s (error %lu)",
                           reason_for(code, td_file_info(path).kind != TD_FILE_MISSING), code);
    return (TdLibrary *)module;
}

TdLibrary *td_library_open(const char *path, TdError *error) {
    TdWidePath wide;
    return load(td_path_to_wide(path, &wide) ? wide.text : NULL, LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR,
                path, error);
}

TdLibrary *td_library_open_system(const char *name, TdError *error) {
    wchar_t wide[MAX_PATH];
    if (td_path_name(name) != name)
        return td_library_open(name, error);
    return load(td_text_to_wide(name, wide, TD_COUNT(wide)) ? wide : NULL, 0, name, error);
}

TdLibraryFunction td_library_function(TdLibrary *library, const char *name) {
    return (TdLibraryFunction)GetProcAddress((HMODULE)library, name);
}

void td_library_close(TdLibrary *library) {
    if (library)
        FreeLibrary((HMODULE)library);
}
