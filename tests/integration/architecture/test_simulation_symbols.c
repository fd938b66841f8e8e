// Simulation code keeps no state outside its instance and calls nothing whose answer can differ
// from run to run. This reads its object files: whatever is not known to be safe is refused.
#include "tests/integration/architecture/patterns.h"
#include "tests/support/test.h"

#define SIMULATION "runtime/game/* scripting/* systems/* plugins/* projects/*"
#define BACK_ENDS "plugins/glfw/* plugins/openal/* plugins/vulkan/* plugins/d3d12/*"

// The engine's ways to the outside world.
#define IMPURE                                                                                     \
    "td_clock td_sleep td_core_count td_jobs_threads td_thread_* td_mutex_* td_condition_* "       \
    "td_file_* td_folder_* td_path_resolve td_program_folder luaL_newstate luaL_openlibs "         \
    "luaL_loadfilex luaopen_io luaopen_os luaopen_debug luaopen_package"

static const char *const pure[] = {
    "td_* lua_* luaL_* luaopen_* XXH* ZSTD_*",
    "memchr memcmp memcpy memmove memset bcmp bsearch abs labs llabs",
    "strtol strtoll strtoul strtoull", // whole numbers read alike in every locale
    "strchr strcmp strcpy strcspn strlen strncmp strncpy strpbrk strrchr strspn strstr",
    // IEEE 754 defines these to the bit.
    "sqrt sqrtf fabs fabsf floor floorf ceil ceilf trunc truncf round roundf lround lroundf "
    "llround fmod fmodf frexp ldexp copysign copysignf",
    // For messages. Numbers that state depends on go through runtime/base/text.h.
    "snprintf vsnprintf __snprintf_chk __vsnprintf_chk __mem*_chk",
    // What the compiler adds.
    "__assert_fail abort __stack_chk_fail _GLOBAL_OFFSET_TABLE_ __popcount?i2 __*san_* "
    "__sanitizer_* __odr_asan*",
};

static const struct {
    const char *files, *symbols, *reason;
} exceptions[] = {
    {"plugins/tiled/*", "XML_* inflate*", "parsers, whose results follow from the file alone"},
    {"plugins/assimp/*", "*", "an importer: simulation sees only the bytes that it cooked"},
    {"plugins/navigation/*.cpp", "_Z*rc[A-Z]* _Z*dt[A-Z]* _ZdlPv*",
     "Recast and Detour, whose results follow from their input alone"},
    {"scripting/watchdog.c", "td_clock td_thread_* td_mutex_* td_condition_*",
     "the time budget can stop an instance, and do nothing else to it"},
};

static bool is_excepted(const char *source, const char *symbol) {
    for (size_t i = 0; i < TD_COUNT(exceptions); i++) {
        if (matches(exceptions[i].files, source) && matches(exceptions[i].symbols, symbol))
            return true;
    }
    return false;
}

static bool is_pure(const char *symbol) {
    for (size_t i = 0; i < TD_COUNT(pure); i++) {
        if (matches(pure[i], symbol))
            return !matches(IMPURE, symbol);
    }
    return false;
}

// "BUILD/systems/CMakeFiles/tandem_systems.dir/scene/load.c.o" gives "systems/scene/load.c".
static const char *source_of(const char *object, const char *build) {
    const char *folder = object + strlen(build) + 1, *folder_end = strstr(folder, "CMakeFiles/");
    const char *file = strstr(folder_end, ".dir/") + strlen(".dir/");
    file += strncmp(file, "./", 2) == 0 ? 2 : 0;
    return test_format("%.*s%.*s", (int)(folder_end - folder), folder, (int)strlen(file) - 2, file);
}

// What is wrong with one symbol, or NULL. `defined` holds the names that simulation objects define,
// each between newlines.
static const char *judge(const char *name, const char *section, const char *defined) {
    // Constants that hold pointers are in .data.rel.ro, which only the loader writes.
    if (matches(".data* .bss* .tdata* .tbss* ?COM?", section) &&
        !matches(".data.rel.ro*", section) && !matches("__odr_asan*", name))
        return test_format("%s is a writable global", name);
    if (strcmp(section, "*UND*") == 0 && !is_pure(name) &&
        !strstr(defined, test_format("\n%s\n", name)))
        return test_format("uses %s", name);
    return NULL;
}

// One line for each offence in the objects that the file `list` names.
static const char *offences(const char *list, const char *build, int *object_count) {
    const char *objects = "";
    for (const char *at = test_read(list); *at; at = strchr(at, '\n') + 1) {
        const char *object = test_format("%.*s", (int)strcspn(at, "\n"), at);
        const char *source = source_of(object, build);
        if (matches(SIMULATION, source) && !matches(BACK_ENDS, source)) {
            objects = test_format("%s '%s'", objects, object);
            ++*object_count;
        }
    }
    TestRun defined = test_run("echo && nm --extern-only --defined-only --just-symbols%s", objects);
    ck_assert_msg(defined.status == 0, "%s", defined.err);
    TestRun symbols = test_run("nm --print-file-name --format=sysv%s | cut -sd'|' -f1,7", objects);

    const char *report = "";
    for (const char *at = symbols.out; *at; at = strchr(at, '\n') + 1) {
        char object[4096], name[256], section[256] = "";
        if (sscanf(at, "%4095[^:]:%255[^ |] |%255[^\n]", object, name, section) < 2)
            ck_abort_msg("cannot read this line of nm's: %.200s", at);
        const char *source = source_of(object, build), *fault = judge(name, section, defined.out);
        if (fault && !is_excepted(source, name))
            report = test_format("%s%s: %s\n", report, source, fault);
    }
    return report;
}

START_TEST(the_simulation_is_pure) {
    int count = 0;
    const char *report =
        offences(TEST_BUILD_DIR "/tests/engine_objects.txt", TEST_BUILD_DIR, &count);
    fputs(report, stderr);
    ck_assert_msg(!*report, "mend the lines above, or give this file a reason for each");
    ck_assert_int_gt(count, 5);
}
END_TEST

START_TEST(each_kind_of_offence_is_found) {
    test_write("bad.c", "#include <locale.h>\n#include <math.h>\n#include <stdlib.h>\n"
                        "#include <time.h>\n"
                        "double td_clock(void), td_sin(double);\n"
                        "int zeroed, filled = 1;\n"
                        "_Thread_local int per_thread;\n"
                        "const char *const constant[] = {\"a\"}, *pointer = \"b\";\n"
                        "double run(double x, void **block) {\n"
                        "    static int calls;\n"
                        "    *block = setlocale(LC_ALL, 0) ? malloc(1) : 0;\n"
                        "    return ++calls + rand() + clock() + sinf(x) + pow(x, x) +\n"
                        "           td_clock() + td_sin(x) + sqrt(x);\n"
                        "}\n");
    const char *object = "./systems/CMakeFiles/systems.dir/x/bad.c.o";
    TestRun compiled = test_run("mkdir -p $(dirname %s) && cc -O2 -c bad.c -o %s", object, object);
    ck_assert_msg(compiled.status == 0, "%s", compiled.err);
    test_write("list", test_format("%s\n", object));

    const char *report = offences("list", ".", &(int){0});
    const char *const globals[] = {"zeroed", "filled", "per_thread", "pointer"};
    for (size_t i = 0; i < TD_COUNT(globals); i++)
        assert_contains(report, test_format("systems/x/bad.c: %s is a writable", globals[i]));
    assert_contains(report, "calls");
    const char *const calls[] = {"setlocale", "malloc", "rand", "clock", "sinf", "pow", "td_clock"};
    for (size_t i = 0; i < TD_COUNT(calls); i++)
        assert_contains(report, test_format("systems/x/bad.c: uses %s\n", calls[i]));
    ck_assert(!strstr(report, "constant") && !strstr(report, "td_sin") && !strstr(report, "sqrt"));
}
END_TEST

TEST_MAIN(the_simulation_is_pure, each_kind_of_offence_is_found)
