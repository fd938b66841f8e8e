// What every program for Windows does around its main, so that main can be the same as on Linux:
// it gets UTF-8 arguments, and its output is the same bytes and is seen somewhere.
#include "runtime/base/system_windows.h"

#include <fcntl.h>
#include <io.h>
#include <shellapi.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_SHOWN_BYTES = 1500
};

// The linker's --wrap=main gives these names.
int __real_main(int count, char **arguments);
int __wrap_main(int count, char **arguments);

// They last as long as the program. NULL without memory.
static char **utf8_arguments(int *count) {
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), count);
    char **arguments = wide ? calloc((size_t)*count + 1, sizeof *arguments) : NULL;
    for (int i = 0; arguments && i < *count; i++) {
        size_t size = wcslen(wide[i]) * 3 + 1;
        arguments[i] = malloc(size);
        if (!arguments[i] || !td_text_from_wide(wide[i], arguments[i], size))
            return NULL;
    }
    LocalFree(wide);
    return arguments;
}

static bool is_connected(FILE *stream) {
    return _fileno(stream) >= 0 &&
           GetFileType((HANDLE)_get_osfhandle(_fileno(stream))) != FILE_TYPE_UNKNOWN;
}

static bool reopen(FILE *stream, const wchar_t *path, const wchar_t *mode) {
#ifndef _UCRT // Wine's C library reopens only a stream that is open
    if (stream->_file < 0)
        stream->_file = _open("NUL", _O_WRONLY);
#endif
    return _wfreopen(path, mode, stream) != NULL;
}

// A program with a window has no console of its own. Started from one, it writes there. Otherwise
// its errors go to a temporary file, and this returns true.
static bool connect_streams(void) {
    bool has_output = is_connected(stdout), has_errors = is_connected(stderr);
    if ((!has_output || !has_errors) && AttachConsole(ATTACH_PARENT_PROCESS)) {
        if (!has_output)
            (void)reopen(stdout, L"CONOUT$", L"wb");
        has_errors = has_errors || reopen(stderr, L"CONOUT$", L"wb");
    }
    wchar_t folder[MAX_PATH + 1], file[MAX_PATH];
    return !has_errors && GetTempPathW(TD_COUNT(folder), folder) &&
           GetTempFileNameW(folder, L"tdm", 0, file) && reopen(stderr, file, L"w+bD");
}

static void show_last_errors(void) {
    char text[MOST_SHOWN_BYTES + 1] = "";
    wchar_t wide[TD_COUNT(text)], program[MAX_PATH] = L"";
    bool is_cut = !fseek(stderr, -MOST_SHOWN_BYTES, SEEK_END);
    if (!is_cut)
        rewind(stderr);
    (void)!fread(text, 1, MOST_SHOWN_BYTES, stderr);
    const char *start = is_cut && strchr(text, '\n') ? strchr(text, '\n') + 1 : text;
    GetModuleFileNameW(NULL, program, TD_COUNT(program));
    const wchar_t *name = wcsrchr(program, L'\\');
    if (*start && MultiByteToWideChar(CP_UTF8, 0, start, -1, wide, TD_COUNT(wide)))
        MessageBoxW(NULL, wide, name ? name + 1 : program, MB_ICONERROR | MB_SETFOREGROUND);
}

int __wrap_main(int count, char **arguments) {
    bool errors_are_hidden = connect_streams();
    FILE *streams[] = {stdin, stdout, stderr};
    for (size_t i = 0; i < TD_COUNT(streams); i++)
        if (_fileno(streams[i]) >= 0)
            (void)_setmode(_fileno(streams[i]), _O_BINARY);
    UINT code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);

    arguments = utf8_arguments(&count);
    int status = arguments ? __real_main(count, arguments) : EXIT_FAILURE;

    (void)fflush(NULL);
    SetConsoleOutputCP(code_page); // it belongs to the console, which outlives the program
    if (status && errors_are_hidden)
        show_last_errors();
    return status;
}
