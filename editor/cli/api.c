// `tandem api`: the reference, stubs and schemas of the engine or of one project.
#include "editor/cli/api/api.h"
#include "editor/cli/command.h"
#include "resources/project.h"
#include "runtime/base/file.h"
#include "systems/builtin.h"

enum {
    OPTION_OUT,
    OPTION_REFERENCE
};

static const TdOption options[] = {
    [OPTION_OUT] = {"--out", "DIR", "Write there instead."},
    [OPTION_REFERENCE] = {"--reference", "FILE", "Write only the reference, to this file."},
};

static bool write_api(const TdInvocation *invocation, TdRegistry *registry, TdError *error) {
    const char *project = invocation->operands[0], *folder = TD_API_FOLDER;
    if (!project && td_file_info(TD_PROJECT_FILE).kind != TD_FILE_MISSING)
        project = ".";
    if (project) {
        TdGameResource *resource =
            td_project_open(&(TdProjectDef){.path = project, .registry = registry}, error);
        if (!resource)
            return false;
        folder =
            td_arena_format(invocation->arena, "%s/" TD_API_FOLDER, td_resource_folder(resource));
        td_resource_release(resource);
    }
    const char *reference = invocation->options[OPTION_REFERENCE];
    if (reference)
        return td_api_write_file(registry, td_api_write_reference, reference, error);
    if (invocation->options[OPTION_OUT])
        folder = invocation->options[OPTION_OUT];
    if (!folder)
        return td_fail_memory(error);
    if (!td_api_write_folder(registry, folder, error))
        return false;
    td_log(NULL, TD_LOG_OUTPUT, "Wrote the reference, Lua stubs and JSON Schemas to %s", folder);
    return true;
}

static int run(const TdInvocation *invocation) {
    TdError error;
    TdRegistry *registry = td_builtin_registry_create(&error);
    bool ok = registry && write_api(invocation, registry, &error);
    td_registry_release(registry);
    return ok ? TD_EXIT_SUCCESS : td_command_fail(&error);
}

const TdCommand td_api_command = {
    .name = "api",
    .operands = "[PROJECT]",
    .summary = "Write the reference, Lua stubs and JSON Schemas.",
    .details = "They cover the engine and the project's plugins, and go into its " TD_API_FOLDER
               " folder.\nPROJECT defaults to the working folder, which need not be a project.\n",
    .options = TD_LIST(options),
    .run = run,
};
