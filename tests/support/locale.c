#include "tests/support/locale.h"

#include "tests/support/test.h"

#include <locale.h>
#include <stdlib.h>

#define FOLDER TEST_BUILD_DIR "/tests/locales"

void test_use_german_locale(void) {
#ifdef _WIN32
    ck_assert_ptr_nonnull(setlocale(LC_ALL, "German"));
#else
    // Compiled once into the build folder, since few machines have it installed.
    TestRun run = test_run("mkdir -p '%s' && cd '%s' && flock . sh -c 'test -d de_DE.UTF-8 || "
                           "{ localedef -i de_DE -f UTF-8 ./new && mv new de_DE.UTF-8; }'",
                           FOLDER, FOLDER);
    ck_assert_msg(run.status == 0, "localedef failed; is `locales` installed? %s", run.err);
    setenv("LOCPATH", FOLDER, true);
    setenv("LC_ALL", "de_DE.UTF-8", true);
    ck_assert_ptr_nonnull(setlocale(LC_ALL, ""));
#endif
    ck_assert_str_eq(test_format("%g", 0.5), "0,5");
}
