// Includes point downward only, and each outside header stays in the folder that wraps it.
#include "tests/integration/architecture/patterns.h"
#include "tests/support/test.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

// From the bottom up.
static const char *const layers[] = {
    "runtime/base/", "runtime/ports/", "runtime/render/", "runtime/game/", "runtime/app/",
    "resources/",    "scripting/",     "systems/",        "plugins/",      "player/",
    "editor/",       "projects/",      "tests/"};

#define PER_SYSTEM_FILES "runtime/base/*_posix.c runtime/base/*_windows.[ch]"
#define GPU_BACK_ENDS "plugins/vulkan/* plugins/d3d12/*"

// The first row whose shell patterns match a header says which files may include it. Tests may
// include any.
static const struct {
    const char *headers, *files;
} outside_headers[] = {
    {"assert.h ctype.h errno.h float.h inttypes.h limits.h locale.h math.h setjmp.h signal.h "
     "stdalign.h stdarg.h stdatomic.h stdbool.h stddef.h stdint.h stdio.h stdlib.h stdnoreturn.h "
     "string.h time.h wchar.h *intrin.h arm_neon.h",
     "*"},
    {"atomic", "runtime/base/api.h"},
    {"xxhash.h zlib.h zstd.h zstd_errors.h", "*"},
    {"*cJSON.h", "runtime/base/*.c"},
    {"*stb_*.h sndfile.h", "resources/*.c"},
    {"*lua.h *lauxlib.h *lualib.h *luaconf.h", "scripting/*"},
    {"freetype/*", "resources/font.c"},
    {"imgui*.h", "editor/gui/*.cpp editor/gui/bridge_private.h"},
    {"GLFW/*", "plugins/glfw/*"},
    {"AL/*", "plugins/openal/*"},
    {"expat.h", "plugins/tiled/*"},
    {"assimp/*", "plugins/assimp/reader/*"},
    {"meshoptimizer.h", "plugins/assimp/*"},
    {"Recast*.h Detour*.h new", "plugins/navigation/*.cpp"},
    {"vulkan/*", "plugins/vulkan/*"},
    {"directx/* dxgi*.h vkd3d*.h", "plugins/d3d12/*"},
    // What is left is the operating system's.
    {"*", PER_SYSTEM_FILES " plugins/assimp/*_posix.c plugins/glfw/* " GPU_BACK_ENDS},
};

// Limits within the order: of the engine's headers, these files include no others.
static const struct {
    const char *files, *headers;
} narrower[] = {
    {"resources/asset*", "runtime/base/* resources/asset*"},
};

static int layer_of(const char *path) {
    for (int i = 0; i < (int)TD_COUNT(layers); i++) {
        if (strncmp(path, layers[i], strlen(layers[i])) == 0)
            return i;
    }
    return -1;
}

static const char *judge_engine_header(const char *file, const char *header) {
    if (layer_of(header) > layer_of(file))
        return "is in a higher layer";
    if (matches("plugins/*/*", file) && matches("plugins/*/*", header) &&
        !(matches("plugins/gpu/*", header) && matches(GPU_BACK_ENDS, file))) {
        size_t folder = (size_t)(strchr(file + strlen("plugins/"), '/') - file);
        if (strncmp(file, header, folder + 1) != 0)
            return "belongs to another plugin";
    }
    for (size_t i = 0; i < TD_COUNT(narrower); i++) {
        if (matches(narrower[i].files, file) && !matches(narrower[i].headers, header))
            return test_format("is not among %s", narrower[i].headers);
    }
    return NULL;
}

// What is wrong with one include, or NULL.
static const char *judge(const char *root, const char *file, const char *header, bool quoted) {
    if (layer_of(file) < 0)
        return "is included from a folder that is in no layer";
    int folder = (int)(strrchr(file, '/') - file);
    bool beside = access(test_format("%s/%.*s/%s", root, folder, file, header), F_OK) == 0;
    // A game's own code is copied elsewhere, so it cannot name its headers from this root.
    if (strstr(header, "..") || (quoted && beside && !matches("projects/*", file)))
        return "must be named by its path from the root";
    if (layer_of(header) >= 0)
        return judge_engine_header(file, header);
    if (matches("tests/*", file))
        return NULL;
    size_t row = 0;
    while (!matches(outside_headers[row].headers, header))
        row++;
    bool generated = quoted && row == TD_COUNT(outside_headers) - 1 &&
                     access(test_format("/usr/include/%s", header), F_OK) != 0;
    if (generated || matches(outside_headers[row].files, file))
        return NULL;
    return test_format("may appear only in %s", outside_headers[row].files);
}

// One line for each include under `root` that breaks a rule.
static const char *offences(const char *root, int *include_count) {
    TestRun found = test_run("cd '%s' && grep -rnsE --include='*.[ch]' --include='*.cpp' "
                             "'^\\s*#\\s*include' runtime resources scripting systems plugins "
                             "player editor projects tests --exclude-dir='build*'",
                             root);
    const char *report = "";
    for (const char *at = found.out; *at; at = strchr(at, '\n') + 1) {
        char file[256], line[16], bracket, header[256];
        if (sscanf(at, "%255[^:]:%15[^:]:%*[^<\"\n]%c%255[^>\"\n]", file, line, &bracket, header) <
            4)
            continue;
        ++*include_count;
        const char *fault = judge(root, file, header, bracket == '"');
        if (fault)
            report = test_format("%s%s:%s: %s %s\n", report, file, line, header, fault);
    }
    return report;
}

START_TEST(the_engine_keeps_the_rules) {
    int count = 0;
    const char *report = offences(TEST_SOURCE_DIR, &count);
    fputs(report, stderr);
    ck_assert_msg(!*report, "the includes above break the rules in this file");
    ck_assert_int_gt(count, 100);
}
END_TEST

START_TEST(each_kind_of_offence_is_found) {
    static const char *const cases[][3] = {
        {"runtime/base/a.c", "#include \"runtime/game/world.h\"", "is in a higher layer"},
        {"runtime/render/a.h", " # include <runtime/game/world.h>", "is in a higher layer"},
        {"systems/x/a.c", "#include \"tests/support/test.h\"", "is in a higher layer"},
        {"systems/x/b.c", "#include \"../../player/a.h\"", "by its path from the root"},
        {"systems/x/c.h", "#include \"c.h\"", "by its path from the root"},
        {"systems/x/d.c", "#include <lua.h>", "only in scripting/*"},
        {"systems/x/e.c", "#include \"lua.h\"", "only in scripting/*"},
        {"plugins/glfw/a.c", "#include <vulkan/vulkan.h>", "only in plugins/vulkan/*"},
        {"plugins/glfw/b.c", "#include \"plugins/glfw2/a.h\"", "belongs to another plugin"},
        {"player/a.c", "#include <GLFW/glfw3.h>", "only in plugins/glfw/*"},
        {"runtime/base/b.c", "#include <unistd.h>", "only in " PER_SYSTEM_FILES},
        {"runtime/base/c.c", "#include \"pthread.h\"", "only in " PER_SYSTEM_FILES},
        {"resources/assets.c", "#include \"runtime/game/world.h\"", "is not among"},
        {"runtime/extra/a.c", "#include <stdio.h>", "in no layer"},
    };
    for (size_t i = 0; i < TD_COUNT(cases); i++) {
        const char *root = test_format("case%zu", i);
        test_write(test_format("%s/%s", root, cases[i][0]), test_format("\n%s\n", cases[i][1]));
        const char *report = offences(root, &(int){0});
        assert_contains(report, test_format("%s:2: ", cases[i][0]));
        assert_contains(report, cases[i][2]);
    }
}
END_TEST

TEST_MAIN(the_engine_keeps_the_rules, each_kind_of_offence_is_found)
