// Tests for Windows run under Wine, which lets them use Linux's shell and tools. In those commands
// `tandem` and the like are scripts that start the .exe. Linux's paths work on both sides.
#include "tests/support/system.h"

#include "runtime/base/system_windows.h"
#include "runtime/base/thread.h"
#include "tests/support/desktop.h"

#include <direct.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#define ROOT_VARIABLE "TANDEM_TEST_ROOT"

enum {
    STATUS_SKIPPED = 77,
    TIMEOUT_MILLISECONDS = 300000
};

// Shell commands that repeat this process's changes to its environment.
static const char *exports = "";

static const char *quoted(const char *text) {
    size_t plain = strcspn(text, "'");
    return test_format("'%.*s'%s%s", (int)plain, text, text[plain] ? "\\'" : "",
                       text[plain] ? quoted(text + plain + 1) : "");
}

int setenv(const char *name, const char *value, int replace) {
    if (!replace && getenv(name))
        return 0;
    exports = test_format("%sexport %s=%s\n", exports, name, quoted(value));
    return _putenv_s(name, value);
}

int unsetenv(const char *name) {
    exports = test_format("%sunset %s\n", exports, name);
    return _putenv_s(name, "");
}

char *mkdtemp(char *pattern) {
    char *end = pattern + strlen(pattern) - strlen("XXXXXX");
    for (unsigned number = (unsigned)(uint64_t)(td_clock() * 1e7);; number++) {
        sprintf(end, "%06x", number & 0xffffff);
        if (!_mkdir(pattern))
            return pattern;
        if (errno != EEXIST)
            return NULL;
    }
}

void *memmem(const void *bytes, size_t size, const void *part, size_t part_size) {
    for (size_t at = 0; at + part_size <= size; at++)
        if (!memcmp((const char *)bytes + at, part, part_size))
            return (char *)bytes + at;
    return NULL;
}

int test_shell(const char *script) {
    typedef LONG WINAPI Spawn(const char *const *arguments, int wait);
    Spawn *spawn = (Spawn *)(void (*)(void))GetProcAddress(GetModuleHandleW(L"ntdll.dll"),
                                                           "__wine_unix_spawnvp");
    char folder[TD_PATH_SIZE];
    TdError error;
    if (!spawn || !td_path_resolve(".", folder, &error)) {
        fputs("shell commands need Wine\n", stderr);
        exit(EXIT_FAILURE);
    }
    // Wine shows Linux's root as drive Z. The outer shell turns a signal into a status.
    return spawn(TD_NAMES("/bin/sh", "-c",
                          test_format("PATH=%s:$PATH\n%scd %s && (%s\n); exit $?",
                                      quoted(TEST_BUILD_DIR "/tests/commands"), exports,
                                      quoted(folder + strlen("Z:")), script)),
                 true);
}

void test_needs_linux(const char *what) {
    printf("SKIPPED: %s needs %s\n", tcase_name(), what);
    exit(STATUS_SKIPPED);
}

// Processes in the background -----------------------------------------------------------------

int test_spawn(const char *command) {
    const char *root = getenv(ROOT_VARIABLE);
    // A shell makes what it starts in the background ignore SIGINT, which env undoes.
    test_shell(test_format("root=%s; rm -f $root/started\n"
                           "(env --default-signal=INT sh -c %s & touch $root/running.$!\n"
                           "echo $! >$root/started; wait $!; status=$?; rm $root/running.$!\n"
                           "echo $status >$root/status.$!) &",
                           root, quoted(test_format("exec %s", command))));
    return (int)strtol(test_await("grep . %s/started", root), NULL, 10);
}

int test_join(int process) {
    return (int)strtol(test_await("grep . %s/status.%d", getenv(ROOT_VARIABLE), process), NULL, 10);
}

int kill(pid_t process, int signal) {
    return test_shell(test_format("kill -%d %d", signal, (int)process)) ? -1 : 0;
}

// A process for each test ---------------------------------------------------------------------

// Check cannot fork here, so the program starts itself again with CK_RUN_CASE set.
static DWORD run_apart(const char *name) {
    wchar_t program[TD_PATH_SIZE];
    STARTUPINFOW start = {.cb = sizeof start};
    PROCESS_INFORMATION child;
    DWORD status = EXIT_FAILURE;
    SetEnvironmentVariableA("CK_RUN_CASE", name);
    GetModuleFileNameW(NULL, program, TD_COUNT(program));
    if (!CreateProcessW(program, NULL, NULL, NULL, true, 0, NULL, NULL, &start, &child))
        return status;
    if (WaitForSingleObject(child.hProcess, TIMEOUT_MILLISECONDS) == WAIT_TIMEOUT)
        TerminateProcess(child.hProcess, WAIT_TIMEOUT);
    WaitForSingleObject(child.hProcess, INFINITE);
    GetExitCodeProcess(child.hProcess, &status);
    CloseHandle(child.hThread);
    CloseHandle(child.hProcess);
    return status;
}

static bool run_each_apart(const char *file, const TTest *const *tests, size_t count) {
    const char *only = getenv("CK_RUN_CASE");
    int ran = 0, skipped = 0, failed = 0;
    for (size_t i = 0; i < count; i++) {
        if (only && strcmp(only, tests[i]->name) != 0)
            continue;
        DWORD status = run_apart(tests[i]->name);
        ran++;
        skipped += status == STATUS_SKIPPED;
        if (status && status != STATUS_SKIPPED) {
            printf("FAILED: %s, with status %#lx\n", tests[i]->name, status);
            fflush(stdout);
            failed++;
        }
    }
    printf("%s: %d passed, %d skipped, %d failed\n", strrchr(file, '/') + 1, ran - skipped - failed,
           skipped, failed);
    return ran && !failed;
}

bool test_system_run(char root[TEST_ROOT_SIZE], TestRunner *run, const char *file,
                     const TTest *const *tests, size_t count) {
    const char *given = getenv(ROOT_VARIABLE);
    snprintf(root, TEST_ROOT_SIZE, "%s", given ? given : TEST_ROOT_PATTERN);
    if (given) {
        SetErrorMode(SEM_NOGPFAULTERRORBOX);
        return run(file, tests, count);
    }
    if (!mkdtemp(root)) {
        perror(root);
        return false;
    }
    SetEnvironmentVariableA(ROOT_VARIABLE, root);
    bool passed = run_each_apart(file, tests, count);
    test_shell(test_format("for file in %s/running.*; do [ ! -e $file ] || kill ${file##*.}; done\n"
                           "chmod -R u+w %s; rm -rf %s",
                           root, root, root));
    return passed;
}
