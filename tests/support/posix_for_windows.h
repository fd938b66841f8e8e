// The few POSIX functions that tests use freely and Windows lacks.
#pragma once

#include <sys/types.h>

// Commands that the test runs see the change too.
int setenv(const char *name, const char *value, int replace);
int unsetenv(const char *name);

char *mkdtemp(char *pattern);
void *memmem(const void *bytes, size_t size, const void *part, size_t part_size);

// For a process of test_spawn's.
int kill(pid_t process, int signal);
#define SIGKILL 9

// A test that comes to one of these is skipped.
#define SKIP_FOR(what) (test_needs_linux(what), 0)
#define fork() SKIP_FOR("fork")
#define pipe(ends) ((ends)[0] = (ends)[1] = SKIP_FOR("fork"))
#define waitpid(process, status, options) (*(status) = SKIP_FOR("fork"))
#define WIFSIGNALED(status) (status)
#define WTERMSIG(status) (status)
#define symlink(target, path) SKIP_FOR("symbolic links")
#define mkfifo(path, mode) SKIP_FOR("named pipes")
#define mallinfo2() ((struct { size_t uordblks, hblkhd; }){SKIP_FOR("glibc's count of memory")})
