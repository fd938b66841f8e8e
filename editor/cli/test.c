// `tandem test`: runs a game's own Lua tests and recordings.
#include "editor/cli/command.h"
#include "editor/cli/test/cases.h"
#include "resources/project.h"
#include "runtime/app/ordered_log.h"
#include "runtime/base/folder_tools.h"
#include "runtime/base/text.h"
#include "runtime/base/thread.h"
#include "systems/builtin.h"

#include <stdio.h>

enum {
    OPTION_FILTER,
    OPTION_JUNIT,
    OPTION_JOBS,
    OPTION_TIMEOUT,
    OPTION_VERIFY,
    OPTION_VERBOSE
};

static const TdOption options[] = {
    [OPTION_FILTER] = {"--filter", "TEXT", "Run only the tests whose file or name holds this."},
    [OPTION_JUNIT] = {"--junit", "FILE", "Also write the results as JUnit XML."},
    [OPTION_JOBS] = {"--jobs", "J", "Use J threads instead of one for each core."},
    [OPTION_TIMEOUT] = {"--timeout", "SECONDS", "Fail a test after this long, not 60; 0 never."},
    [OPTION_VERIFY] = {"--verify", NULL, "Check at each tick that forking and saving are exact."},
    [OPTION_VERBOSE] = {"--verbose", NULL, "Show what the tests that pass printed, too."},
};

typedef struct Session {
    TdTestSuite suite;
    TdOrderedLog *log;
    bool verbose;
} Session;

static void print_indented(const TdLog *log, const char *indent, const char *text) {
    for (size_t length; *text; text += length + (text[length] == '\n')) {
        length = strcspn(text, "\n");
        td_log(log, TD_LOG_OUTPUT, "%s%.*s", indent, (int)length, text);
    }
}

static void run_case(void *user, size_t index) {
    static const char *const words[] = {"ok  ", "FAIL", "skip"};
    Session *session = user;
    td_test_run(&session->suite, index);
    TdTestCase *test = &session->suite.cases.items[index];
    const TdLog *log = td_ordered_log_channel(session->log, index);
    td_log(log, TD_LOG_OUTPUT, "%s %s: %s", words[test->verdict], test->file, test->name);
    if (session->verbose || test->warned || test->verdict == TD_TEST_FAILED)
        print_indented(log, "     | ", td_buffer_text(&test->output));
    if (test->verdict == TD_TEST_SKIPPED)
        print_indented(log, "     ", test->error.message);
    if (test->verdict == TD_TEST_FAILED)
        td_log_error(log, TD_LOG_ERROR, &test->error);
}

static int summarise(const TdTestSuite *suite, double seconds) {
    size_t counts[3] = {0};
    for (uint32_t i = 0; i < suite->cases.count; i++)
        counts[suite->cases.items[i].verdict]++;
    td_log(NULL, TD_LOG_OUTPUT, "%zu passed, %zu failed, %zu skipped in %.2f s.",
           counts[TD_TEST_PASSED], counts[TD_TEST_FAILED], counts[TD_TEST_SKIPPED], seconds);
    return counts[TD_TEST_FAILED] ? TD_EXIT_FAULT : TD_EXIT_SUCCESS;
}

static int run_all(Session *session, const TdInvocation *invocation, TdJobs *jobs) {
    TdTestSuite *suite = &session->suite;
    const char *filter = invocation->options[OPTION_FILTER];
    const char *junit = invocation->options[OPTION_JUNIT];
    char scratch[TD_PATH_SIZE];
    TdError error;
    if (!suite->cases.count) {
        (void)td_fail_at(&error, invocation->operands[0], 0, "has no tests");
        if (filter)
            td_error_append(&error, " that match \"%s\"", filter);
        else
            td_error_append(&error, "; they are the .lua and .jsonl files under tests/");
        return td_command_fail(&error);
    }
    session->log = td_ordered_log_create(&(TdLog){0}, suite->cases.count);
    if (!(session->log || td_fail_memory(&error)) ||
        !td_temporary_folder("tandem-test", scratch, &error))
        return td_command_fail(&error);
    suite->scratch = scratch;
    double start = td_clock();
    td_ordered_log_run(session->log, jobs, run_case, session);
    double seconds = td_clock() - start;
    td_folder_remove_all(scratch);
    suite->scratch = NULL;
    int status = summarise(suite, seconds);
    return !junit || td_tests_write_junit(suite, seconds, junit, &error) ? status
                                                                         : td_command_fail(&error);
}

static bool read_number(const TdInvocation *invocation, int option, double least, double most,
                        double *number) {
    const char *text = invocation->options[option], *end = "";
    if (text)
        *number = td_number_parse(text, &end);
    if (!text || (!*end && *number >= least && *number <= most))
        return true;
    td_log(NULL, TD_LOG_ERROR, "tandem test: %s needs a number from %.0f to %.0f, not \"%s\"",
           options[option].name, least, most, text);
    return false;
}

static int run(const TdInvocation *invocation) {
    Session session = {{.time_limit = 60, .verify = invocation->options[OPTION_VERIFY] != NULL},
                       .verbose = invocation->options[OPTION_VERBOSE] != NULL};
    double threads = 0;
    if (!read_number(invocation, OPTION_JOBS, 1, 1024, &threads) ||
        !read_number(invocation, OPTION_TIMEOUT, 0, 1e6, &session.suite.time_limit))
        return TD_EXIT_USAGE;
    // So that each error follows its test's line, also where both streams go to one file.
    (void)setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
    TdError error;
    TdJobs *jobs = td_jobs_create((int)threads);
    TdRegistry *registry =
        jobs || td_fail_memory(&error) ? td_builtin_registry_create(&error) : NULL;
    TdProjectDef def = {invocation->operands[0], registry, jobs};
    TdGameResource *game = registry ? td_project_open(&def, &error) : NULL;
    bool found = game && td_project_check_files(game, &error) &&
                 td_tests_find(&session.suite, game, invocation->options[OPTION_FILTER], &error);
    int status = found ? run_all(&session, invocation, jobs) : td_command_fail(&error);
    if (session.log)
        td_ordered_log_destroy(session.log);
    td_tests_free(&session.suite);
    td_resource_release(game);
    if (jobs)
        td_jobs_destroy(jobs);
    td_registry_release(registry);
    return status;
}

const TdCommand td_test_command = {
    .name = "test",
    .operands = "PROJECT",
    .summary = "Run a game's own tests and recordings.",
    .details =
        "They are the .lua and .jsonl files under the project's tests/, but for tests/lib/.\n"
        "Each test gets a game of its own, with no window and an empty folder for saves.\n",
    .options = TD_LIST(options),
    .run = run,
};
