#include "editor/cli/templates.h"
#include "editor/cli/test/cases.h"
#include "resources/project.h"
#include "runtime/base/text.h"
#include "systems/script/script.h"

#include <stdlib.h>

#define FOLDER "tests/"
#define HELPERS FOLDER "lib/"

static bool add_case(TdTestSuite *suite, TdTestCase test, const char *filter, TdError *error) {
    const char *whole = td_arena_format(&suite->arena, "%s: %s", test.file, test.name);
    // A file that does not load may hold a test of any name.
    bool wanted = whole && (!filter || strstr(whole, filter) || test.verdict == TD_TEST_FAILED);
    return (whole && (!wanted || TD_APPEND(&suite->cases, NULL, test))) || td_fail_memory(error);
}

static const char *module_of(TdTestSuite *suite, const char *file) {
    TdBuffer text = {0};
    td_buffer_format(&text, "'");
    for (size_t i = 0; i < strlen(file) - strlen(".lua"); i++)
        td_buffer_format(&text, "\\%03d", (unsigned char)file[i]);
    const char *module = td_arena_format(&suite->arena, "%s'", td_buffer_text(&text));
    suite->arena.failed |= text.failed;
    td_buffer_free(&text);
    return module;
}

// Lua does not say where a function is, so this looks for `.name(`, `name =` or `"name"]`.
static int line_of(const char *source, const char *name) {
    for (const char *at = source; *name && (at = strstr(at, name)); at++) {
        const char *after = at + strlen(name);
        after += strspn(after, " ");
        if (at == source || !strchr(".\"' \t\n{", at[-1]) || !*after || !strchr("(=\"'", *after))
            continue;
        int line = 1;
        for (const char *before = source; before < at; before++)
            line += *before == '\n';
        return line;
    }
    return 0;
}

static int by_line(const void *left, const void *right) {
    const TdTestCase *a = left, *b = right;
    return a->line != b->line ? a->line - b->line : (int)a->number - (int)b->number;
}

static bool list_names(TdTestSuite *suite, const TdTestCase *file, TdValue *names, TdError *error) {
    if (strchr(file->file, '.') != strrchr(file->file, '.'))
        return td_fail(error, "Lua cannot require a file with a dot in its path; rename it");
    TdInstanceDef def = {.log = &(TdLog){td_log_discard}};
    TdGameInstance *instance = td_instance_create(suite->game, &def, error);
    const char *chunk = td_arena_format(
        &suite->arena, "return require('" TD_TEST_RUNNER "').list(%s)", file->module);
    TdValue results;
    bool ok = instance && (chunk || td_fail_memory(error)) &&
              td_script_eval(instance, chunk, TD_TEST_RUNNER, &suite->arena, &results, error);
    td_instance_destroy(instance);
    if (ok)
        *names = results.items[0];
    return ok && (names->count || td_fail(error, "has no tests; helpers belong in " HELPERS));
}

static bool add_lua_file(TdTestSuite *suite, const char *path, const char *filter, TdError *error) {
    TdTestCase test = {path, "(loading)", .module = module_of(suite, path)};
    TdValue names;
    if (!test.module)
        return td_fail_memory(error);
    if (!list_names(suite, &test, &names, &test.error)) {
        td_test_tidy_error(&test.error, path, 0);
        test.verdict = TD_TEST_FAILED;
        return add_case(suite, test, filter, error);
    }
    TdBuffer source = {0};
    uint32_t first = suite->cases.count;
    bool ok = td_assets_read(td_resource_assets(suite->game), path, &source, error) &&
              td_text_decode(&source, path, error);
    for (test.number = 1; ok && test.number <= names.count; test.number++) {
        test.name = names.items[test.number - 1].text;
        test.line = line_of(td_buffer_text(&source), test.name);
        ok = add_case(suite, test, filter, error);
    }
    td_buffer_free(&source);
    if (suite->cases.count > first)
        qsort(suite->cases.items + first, suite->cases.count - first, sizeof test, by_line);
    return ok;
}

bool td_tests_find(TdTestSuite *suite, const TdGameResource *project, const char *filter,
                   TdError *error) {
    const char *source = td_test_runner_source();
    TdFileChange runner = {TD_TEST_RUNNER ".lua", source, strlen(source)};
    suite->game =
        td_resource_revise(project, &(TdRevisionDef){.files = &runner, .file_count = 1}, error);
    TdValue paths;
    bool ok = suite->game &&
              td_assets_list(td_resource_assets(suite->game), &suite->arena, &paths, error);
    for (uint32_t i = 0; ok && i < paths.count; i++) {
        const char *path = paths.items[i].text;
        if (strncmp(path, FOLDER, strlen(FOLDER)) != 0 || !strncmp(path, HELPERS, strlen(HELPERS)))
            continue;
        if (td_text_ends_with(path, ".lua"))
            ok = add_lua_file(suite, path, filter, error);
        else if (td_text_ends_with(path, ".jsonl"))
            ok = add_case(suite, (TdTestCase){path, "replay"}, filter, error);
    }
    return ok && (!suite->arena.failed || td_fail_memory(error));
}

void td_tests_free(TdTestSuite *suite) {
    for (uint32_t i = 0; i < suite->cases.count; i++)
        td_buffer_free(&suite->cases.items[i].output);
    TD_FREE_ARRAY(&suite->cases, NULL);
    td_resource_release(suite->game);
    td_arena_free(&suite->arena);
}
