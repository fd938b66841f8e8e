// The manual's examples in C, built and run straight from their pages.
#include "runtime/base/file.h"
#include "tests/support/manual.h"

#include <stdio.h>

static void follow(const char *name, const char *until) {
    test_needs_linux("Linux's build tools");
    TestPage page = test_page_open(name);
    test_page_follow(&page, until);
}

START_TEST(a_system) {
    follow("systems.md", "## A tick");
}
END_TEST

START_TEST(a_plugin) {
    follow("plugins.md", "## The entry point");
}
END_TEST

START_TEST(an_asset_type) {
    follow("asset-types.md", "## Loaders");
}
END_TEST

START_TEST(a_back_end) {
    if (td_file_info(TEST_BUILD_DIR "/libtandem.a").kind == TD_FILE_MISSING)
        printf("SKIPPED: this build has no libtandem.a\n");
    else
        follow("back-ends.md", NULL);
}
END_TEST

TEST_MAIN(a_system, a_plugin, an_asset_type, a_back_end)
