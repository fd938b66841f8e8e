// `tandem export`: writes a folder that players can run.
#include "editor/cli/export/export.h"

#include "editor/cli/command.h"
#include "runtime/base/text.h"
#include "runtime/base/thread.h"

#include <signal.h>
#include <stdatomic.h>

enum {
    OPTION_TARGET,
    OPTION_RUNTIME,
    OPTION_PLAYER
};

static const TdOption options[] = {
    [OPTION_TARGET] = {"--target", "NAME", "linux or windows, in place of this system."},
    [OPTION_RUNTIME] = {"--runtime", "DIR", "Take the player and the plugins from this folder."},
    [OPTION_PLAYER] = {"--player", "FILE", "Ship this program, a game in C, as the player."},
};

// A handler can reach nothing but a global.
static atomic_int ending_signal; // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

static void on_signal(int number) {
    atomic_store(&ending_signal, number);
    (void)signal(number, SIG_DFL);
}

// A short export says nothing until it is done.
static bool show_progress(void *user, float done, const char *verb, const char *file) {
    const double seconds_apart = 2;
    double *last = user, now = td_clock();
    if (now - *last >= seconds_apart) {
        td_log(NULL, TD_LOG_INFO, "%3d%% %s %s", (int)(done * 100), verb, file);
        *last = now;
    }
    return !atomic_load(&ending_signal);
}

static bool choose_target(const char *name, TdExportTarget *target) {
    for (int i = 0; TD_EXPORT_TARGET_NAMES[i]; i++)
        if (!strcmp(name, TD_EXPORT_TARGET_NAMES[i])) {
            *target = (TdExportTarget)i;
            return true;
        }
    td_log(NULL, TD_LOG_ERROR, "tandem export: --target needs linux or windows, not \"%s\"", name);
    return false;
}

static int run(const TdInvocation *invocation) {
    double last_shown = td_clock();
    TdExportDef def = {invocation->operands[0],
                       invocation->operands[1],
                       TD_EXPORT_HOST,
                       invocation->options[OPTION_RUNTIME],
                       invocation->options[OPTION_PLAYER],
                       .progress = show_progress,
                       .user = &last_shown};
    const char *target = invocation->options[OPTION_TARGET];
    if (target && !choose_target(target, &def.target))
        return TD_EXIT_USAGE;
    const int endings[] = {SIGINT, SIGTERM};
    for (size_t i = 0; i < TD_COUNT(endings); i++)
        if (signal(endings[i], on_signal) == SIG_IGN)
            (void)signal(endings[i], SIG_IGN);
    TdExportResult result = {0};
    TdError error;
    if (!td_export(&def, &result, &error)) {
        int status = td_command_fail(&error), number = atomic_load(&ending_signal);
        if (number)
            (void)raise(number);
        return status;
    }
    td_log(NULL, TD_LOG_OUTPUT, "Exported %s%s%s: %zu file%s in its pack, %.1f MiB in all.",
           def.folder, td_text_ends_with(def.folder, "/") ? "" : "/", result.program, result.packed,
           result.packed == 1 ? "" : "s", (double)result.bytes / (1 << 20));
    return TD_EXIT_SUCCESS;
}

const TdCommand td_export_command = {
    .name = "export",
    .operands = "PROJECT DIR",
    .summary = "Write a folder that players can run.",
    .details = "It checks the project, packs its files, and adds an executable with the plugins,\n"
               "libraries and licence notices that it needs. DIR must be new, empty or an earlier\n"
               "export, which is replaced only once the new one is whole.\n",
    .options = TD_LIST(options),
    .run = run,
};
