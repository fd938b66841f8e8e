#include "tests/support/test.h"

#include "runtime/base/file.h"
#include "runtime/base/json.h"
#include "tests/support/system.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// Long enough for a sanitized build on a busy machine; it only catches a hang.
enum {
    TIMEOUT_SECONDS = 300
};

static TdArena arena;
static char root[TEST_ROOT_SIZE];

TdArena *test_arena(void) {
    return &arena;
}

static const char *format_list(const char *format, va_list arguments) TD_PRINTF(1, 0);

static const char *format_list(const char *format, va_list arguments) {
    char *text;
    // Not an assertion: Check allows none outside a test, where test_main also calls this.
    if (vasprintf(&text, format, arguments) < 0)
        abort();
    const char *kept = td_arena_text(&arena, text, strlen(text));
    free(text);
    return kept;
}

const char *test_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = format_list(format, arguments);
    va_end(arguments);
    return text;
}

// Each test also gets a home of its own, so that none touches the user's saves or caches.
static void enter_new_folder(void) {
    char folder[sizeof root + 16];
    snprintf(folder, sizeof folder, "%s/XXXXXX", root);
    ck_assert(mkdtemp(folder) && !chdir(folder));
    setenv("XDG_DATA_HOME", test_format("%s-data", folder), true);
}

static bool run_here(const char *file, const TTest *const *tests, size_t count) {
    Suite *suite = suite_create(strrchr(file, '/') + 1);
    // A case for each test lets CK_RUN_CASE pick one by name.
    for (size_t i = 0; i < count; i++) {
        TCase *one = tcase_create(tests[i]->name);
        tcase_add_checked_fixture(one, enter_new_folder, NULL);
        tcase_set_timeout(one, TIMEOUT_SECONDS);
        tcase_add_test(one, tests[i]);
        suite_add_tcase(suite, one);
    }
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    bool passed = !srunner_ntests_failed(runner) && srunner_ntests_run(runner);
    srunner_free(runner);
    return passed;
}

int test_main(const char *file, const TTest *const *tests, size_t count) {
    setenv("ALSOFT_DRIVERS", "null", true); // no test should reach the user's sound server
    return test_system_run(root, run_here, file, tests, count) ? EXIT_SUCCESS : EXIT_FAILURE;
}

void test_contains(const char *text, const char *part, const char *file, int line) {
    ck_assert_msg(strstr(text, part), "%s:%d: expected \"%.500s\" in \"%.2500s\"", file, line, part,
                  text);
}

const TdValue *test_json(const char *text) {
    TdValue *value = td_arena_alloc(&arena, sizeof *value);
    TdError error;
    assert_ok(td_json_parse(text, strlen(text), "test.json", 1, &arena, value, &error));
    return value;
}

static const char *keep(TdBuffer *buffer) {
    const char *text = td_arena_text(&arena, (const char *)buffer->bytes, buffer->size);
    td_buffer_free(buffer);
    return text;
}

const char *test_json_text(const TdValue *value) {
    TdBuffer text = {0};
    td_json_write(value, TD_JSON_COMPACT, &text);
    return keep(&text);
}

// Not td_file_write: waiting for the disk would slow every test.
void test_write(const char *path, const char *text) {
    TdError error;
    const char *slash = strrchr(path, '/');
    if (slash)
        assert_ok(td_folder_make(test_format("%.*s", (int)(slash - path), path), &error));
    FILE *file = fopen(path, "wb");
    ck_assert_msg(file && fputs(text, file) >= 0 && !fclose(file), "cannot write %s", path);
}

const char *test_read(const char *path) {
    TdBuffer text = {0};
    TdError error;
    assert_ok(td_file_read(path, SIZE_MAX, &text, &error));
    return keep(&text);
}

const char *test_samples(void) {
    const char *folder = getenv("TANDEM_SAMPLES");
    if (!folder)
        folder = TEST_SOURCE_DIR "/../shared/samples";
    if (td_file_info(folder).kind == TD_FILE_FOLDER)
        return folder;
    printf("SKIPPED: no public sample files; set TANDEM_SAMPLES to their folder\n");
    fflush(stdout);
    return NULL;
}

TestRun test_run(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *command = format_list(format, arguments);
    va_end(arguments);
    const char *output = test_format("%s/%d", root, (int)getpid());
    int status =
        test_shell(test_format("(%s\n) </dev/null >%s.out 2>%s.err", command, output, output));
    return (TestRun){status, test_read(test_format("%s.out", output)),
                     test_read(test_format("%s.err", output))};
}

uint64_t test_hash(TdGameInstance *instance) {
    uint64_t hash;
    TdError error;
    assert_ok(td_instance_hash(instance, &hash, &error));
    return hash;
}

void test_step(TdGameInstance *instance, int ticks) {
    TdError error;
    bool ok = true;
    for (int i = 0; ok && i < ticks; i++)
        ok = td_instance_step(instance, NULL, &error);
    assert_ok(ok);
}
