// `tandem check`: finds every problem in every file of a project.
#include "editor/cli/checker.h"
#include "editor/cli/command.h"

static int run(const TdInvocation *invocation) {
    TdChecker check;
    TdError error;
    bool finished = td_checker_open(&check, invocation->operands[0], NULL, &error);
    for (uint32_t i = 0; finished && i < check.paths.count; i++)
        td_checker_file(&check, check.paths.items[i].text);
    if (finished)
        td_checker_scenes(&check);
    finished = finished && (!check.arena.failed || td_fail_memory(&error));
    td_checker_close(&check);
    if (!finished)
        return td_command_fail(&error);
    const char *files = check.files == 1 ? "file" : "files";
    if (check.problems)
        td_log(NULL, TD_LOG_OUTPUT, "Checked %zu %s: %zu problem%s.", check.files, files,
               check.problems, check.problems == 1 ? "" : "s");
    else
        td_log(NULL, TD_LOG_OUTPUT, "Checked %zu %s: no problems.", check.files, files);
    return check.problems ? TD_EXIT_FAULT : TD_EXIT_SUCCESS;
}

const TdCommand td_check_command = {
    .name = "check",
    .operands = "PROJECT",
    .summary = "Find the errors in a project without running it.",
    .details = "It loads every asset, scene and script, used or not, and follows each reference.\n"
               "What is only a warning in a running game, such as a missing image, fails it too.\n",
    .run = run,
};
