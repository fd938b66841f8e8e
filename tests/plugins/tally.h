// Building plugins in a test, and a project that uses tally.c.
#pragma once

#include "tests/support/test.h"

#include "runtime/base/library.h"

#define TALLY_SOURCE TEST_SOURCE_DIR "/tests/plugins/tally.c"

#define SO TD_LIBRARY_SUFFIX

#ifdef _WIN32
#define PLUGIN_COMPILER "x86_64-w64-mingw32-gcc-posix"
#define PLUGIN_LIBRARIES "'" TEST_BUILD_DIR "/libtandem.dll.a'"
#else
#define PLUGIN_COMPILER "cc"
#define PLUGIN_LIBRARIES ""
#endif

static inline void build_plugin(const char *source, const char *flags, const char *library) {
    TestRun built = test_run("mkdir -p \"$(dirname '%s')\" && " PLUGIN_COMPILER
                             " -std=c11 -shared -fPIC -I'%s' %s "
                             "'%s' -o '%s' " PLUGIN_LIBRARIES,
                             library, TEST_SOURCE_DIR, flags, source, library);
    ck_assert_msg(built.status == 0, "%s", built.err);
}

// The entity "a" gains 3 + 1 a tick.
static inline void write_tally_project(void) {
    test_write("project.json", "{\"start_scene\": \"main.scene.json\",\n\"plugins\": [\"tally\"],\n"
                               "\"extensions\": {\"tally\": {\"bonus\": 1}}}");
    test_write(
        "main.scene.json",
        "{\"entities\": [{\"id\": \"a\", \"components\": {\"tally\": {\"step\": \"a.step\"}}}]}");
    test_write("a.step", "3\n");
}

#define READ_TALLY "return tally.read(scene.find('a'))"
