#include "runtime/base/text.h"
#include "runtime/base/thread.h"

#include <locale.h>
#include <stdlib.h>

// This C library has one locale for all threads. So the host's is set aside, if it has chosen one,
// from when the first thread enters until the last one leaves.
static struct {
    TdMutex mutex;
    int entered;
    char *hosts;
} shared;

void *td_locale_enter_c(void) {
    td_mutex_lock(&shared.mutex);
    const char *current = shared.entered++ ? NULL : setlocale(LC_ALL, NULL);
    if (current && strcmp(current, "C") != 0) {
        shared.hosts = _strdup(current);
        setlocale(LC_ALL, "C");
    }
    td_mutex_unlock(&shared.mutex);
    return NULL;
}

void td_locale_leave(void *previous) {
    (void)previous;
    td_mutex_lock(&shared.mutex);
    if (!--shared.entered && shared.hosts) {
        setlocale(LC_ALL, shared.hosts);
        free(shared.hosts);
        shared.hosts = NULL;
    }
    td_mutex_unlock(&shared.mutex);
}
