#include "runtime/base/process.h"

#include "runtime/base/path.h"
#include "runtime/base/system.h"
#include "runtime/base/system_windows.h"

#include <errno.h>
#include <shellapi.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_COMMAND_CHARACTERS = 32767
};

// The program splits its command line itself: back slashes count double only before a quote.
static void write_quoted(TdBuffer *line, const char *argument) {
    td_buffer_u8(line, '"');
    for (const char *at = argument; *at; at++) {
        char next = at[strspn(at, "\\")];
        if (next == '"' || !next)
            td_buffer_u8(line, '\\');
        td_buffer_u8(line, (uint8_t)*at);
    }
    td_buffer_u8(line, '"');
}

static bool make_command(const char *const *arguments, wchar_t command[MOST_COMMAND_CHARACTERS]) {
    TdBuffer line = {0};
    for (const char *const *at = arguments; *at; at++) {
        if (at != arguments)
            td_buffer_u8(&line, ' ');
        write_quoted(&line, *at);
    }
    SetLastError(ERROR_OUTOFMEMORY);
    bool ok =
        !line.failed && td_text_to_wide(td_buffer_text(&line), command, MOST_COMMAND_CHARACTERS);
    td_buffer_free(&line);
    return ok;
}

// Only an .exe is taken, since a batch file would have its arguments read by a shell. Unlike the
// system's own search, this leaves out the working folder.
static bool find_program(const char *name, TdWidePath *program) {
    char file[TD_PATH_SIZE];
    size_t length = strlen(name);
    bool has_suffix = length > 4 && !_stricmp(name + length - 4, ".exe");
    (void)snprintf(file, sizeof file, "%s%s", name, has_suffix ? "" : ".exe");
    if (td_path_name(name) != name)
        return td_path_to_wide(file, program);
    wchar_t wide[MAX_PATH];
    const wchar_t *folders = _wgetenv(L"PATH");
    SetLastError(ERROR_FILE_NOT_FOUND);
    return folders && td_text_to_wide(file, wide, TD_COUNT(wide)) &&
           SearchPathW(folders, wide, NULL, TD_COUNT(program->text), program->text, NULL);
}

// `output` takes both of the program's streams, unless it is NULL. Gives the process, or NULL.
static HANDLE spawn(const char *const *arguments, HANDLE output, TdError *error) {
    TdWidePath program;
    wchar_t command[MOST_COMMAND_CHARACTERS];
    STARTUPINFOW start = {.cb = sizeof start,
                          .dwFlags = output ? STARTF_USESTDHANDLES : 0,
                          .hStdOutput = output,
                          .hStdError = output};
    PROCESS_INFORMATION child;
    if (!find_program(arguments[0], &program) || !make_command(arguments, command) ||
        !CreateProcessW(program.text, command, NULL, NULL, output != NULL,
                        output ? CREATE_NO_WINDOW : 0, NULL, NULL, &start, &child)) {
        td_disk_fail(error, arguments[0], "start it", td_last_errno());
        return NULL;
    }
    CloseHandle(child.hThread);
    return child.hProcess;
}

static bool open_document(const char *path, TdError *error) {
    TdWidePath wide;
    return (td_path_to_wide(path, &wide) &&
            (intptr_t)ShellExecuteW(NULL, NULL, wide.text, NULL, NULL, SW_SHOWNORMAL) > 32) ||
           td_fail_at(error, path, 0, "Windows has no program that opens it");
}

bool td_process_start(const char *const *arguments, TdError *error) {
    if (!strcmp(arguments[0], TD_PROCESS_OPENER) && arguments[1])
        return open_document(arguments[1], error);
    HANDLE child = spawn(arguments, NULL, error);
    return child && CloseHandle(child);
}

bool td_process_run(const char *const *arguments, TdError *error) {
    HANDLE reading, writing;
    if (!CreatePipe(&reading, &writing, NULL, 0))
        return td_disk_fail(error, arguments[0], "start it", td_last_errno());
    SetHandleInformation(writing, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    HANDLE child = spawn(arguments, writing, error);
    CloseHandle(writing);
    char said[sizeof error->message] = "", chunk[256];
    for (DWORD got; ReadFile(reading, chunk, sizeof chunk, &got, NULL);) {
        size_t used = strlen(said);
        (void)snprintf(said + used, sizeof said - used, "%.*s", (int)got, chunk);
    }
    CloseHandle(reading);
    if (!child)
        return false;
    DWORD status = 1;
    WaitForSingleObject(child, INFINITE);
    GetExitCodeProcess(child, &status);
    CloseHandle(child);
    return !status || td_fail_process(error, arguments[0], said);
}

bool td_process_available(const char *name) {
    TdWidePath program;
    return find_program(name, &program);
}
