#include "tests/support/system.h"

#include "runtime/base/thread.h"
#include "tests/support/desktop.h"

#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status;
    (void)kind;
    (void)walk;
    remove(path);
    return 0;
}

bool test_system_run(char root[TEST_ROOT_SIZE], TestRunner *run, const char *file,
                     const TTest *const *tests, size_t count) {
    snprintf(root, TEST_ROOT_SIZE, TEST_ROOT_PATTERN);
    if (!mkdtemp(root)) {
        perror(root);
        return false;
    }
    setenv("PATH", test_format("%s:%s", TEST_BUILD_DIR, getenv("PATH")), true);
    bool passed = run(file, tests, count);
    nftw(root, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    return passed;
}

void test_needs_linux(const char *what) {
    (void)what;
}

static int plain_status(int status) {
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

int test_shell(const char *script) {
    // NOLINTNEXTLINE(cert-env33-c): running a shell command is the point
    return plain_status(system(script));
}

int test_spawn(const char *command) {
    const char *script = test_format("exec %s", command);
    pid_t child = fork();
    ck_assert_int_ge(child, 0);
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        signal(SIGINT, SIG_DFL); // a test that runs in the background inherits "ignore"
        execl("/bin/sh", "sh", "-c", script, (char *)NULL);
        _exit(127);
    }
    return child;
}

int test_join(int process) {
    int status = 0;
    for (double end = td_clock() + PATIENCE_SECONDS; !waitpid(process, &status, WNOHANG);) {
        ck_assert_msg(td_clock() < end, "process %d did not end", process);
        td_sleep(0.02);
    }
    return plain_status(status);
}
