#include "runtime/base/process.h"

#include "runtime/base/system.h"

bool td_fail_process(TdError *error, const char *program, const char *said) {
    said += strspn(said, "\r\n");
    return *said ? td_fail(error, "%.*s", (int)strcspn(said, "\r\n"), said)
                 : td_fail_at(error, program, 0, "it failed without saying why");
}
