#define _GNU_SOURCE
#include "runtime/base/process.h"

#include "runtime/base/system.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

// `output` takes both of the program's streams, unless it is -1.
static bool spawn(const char *const *arguments, int output, pid_t *child, TdError *error) {
    posix_spawn_file_actions_t actions;
    int code = posix_spawn_file_actions_init(&actions);
    if (code)
        return td_disk_fail(error, arguments[0], "start it", code);
    code = posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    for (int stream = STDOUT_FILENO; !code && output >= 0 && stream <= STDERR_FILENO; stream++)
        code = posix_spawn_file_actions_adddup2(&actions, output, stream);
    if (!code)
        code = posix_spawnp(child, arguments[0], &actions, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return !code || td_disk_fail(error, arguments[0], "start it", code);
}

static bool ends_well(pid_t child) {
    int status = 0;
    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR)
            return false;
    return WIFEXITED(status) && !WEXITSTATUS(status);
}

static void *reap(void *child) {
    (void)ends_well(*(pid_t *)child);
    free(child);
    return NULL;
}

bool td_process_start(const char *const *arguments, TdError *error) {
    pid_t *child = malloc(sizeof *child);
    pthread_t reaper;
    bool ok = child ? spawn(arguments, -1, child, error) : td_fail_memory(error);
    if (ok && !pthread_create(&reaper, NULL, reap, child))
        pthread_detach(reaper);
    else
        free(child);
    return ok;
}

bool td_process_run(const char *const *arguments, TdError *error) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC))
        return td_disk_fail(error, arguments[0], "start it", errno);
    pid_t child = 0;
    bool started = spawn(arguments, ends[1], &child, error);
    close(ends[1]);
    char said[sizeof error->message] = "", chunk[256];
    for (ssize_t got; (got = read(ends[0], chunk, sizeof chunk)) > 0 || (got && errno == EINTR);) {
        size_t used = strlen(said);
        (void)snprintf(said + used, sizeof said - used, "%.*s", got > 0 ? (int)got : 0, chunk);
    }
    close(ends[0]);
    return started && (ends_well(child) || td_fail_process(error, arguments[0], said));
}

bool td_process_available(const char *name) {
    for (const char *at = getenv("PATH"); at && *at; at += *at == ':') {
        char path[TD_PATH_SIZE];
        int length = (int)strcspn(at, ":");
        (void)snprintf(path, sizeof path, "%.*s/%s", length, at, name);
        if (!access(path, X_OK))
            return true;
        at += length;
    }
    return false;
}
