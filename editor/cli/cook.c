// `tandem cook`: brings a project's cache of cooked assets up to date.
#include "editor/cli/command.h"
#include "resources/project.h"
#include "systems/builtin.h"

// Gives the exit status. One bad file does not keep the rest from being cooked.
static int cook_all(TdAssets *assets, TdArena *arena) {
    TdError error;
    TdValue paths;
    if (!td_assets_list(assets, arena, &paths, &error))
        return td_command_fail(&error);
    unsigned cooked = 0, failed = 0;
    for (uint32_t i = 0; i < paths.count; i++) {
        const TdAssetTypeDecl *type = td_assets_type_of(assets, paths.items[i].text);
        if (!type || !type->cook)
            continue;
        TdBuffer bytes = {0};
        bool ok = td_assets_cook(assets, paths.items[i].text, &bytes, &error);
        td_buffer_free(&bytes);
        if (!ok)
            td_command_fail(&error);
        cooked += ok;
        failed += !ok;
    }
    if (failed)
        td_log(NULL, TD_LOG_OUTPUT, "Cooked %u of %u files.", cooked, cooked + failed);
    else
        td_log(NULL, TD_LOG_OUTPUT, "Cooked %u file%s.", cooked, cooked == 1 ? "" : "s");
    return failed ? TD_EXIT_FAULT : TD_EXIT_SUCCESS;
}

static int run(const TdInvocation *invocation) {
    TdError error;
    TdRegistry *registry = td_builtin_registry_create(&error);
    TdProjectDef def = {.path = invocation->operands[0], .registry = registry};
    TdGameResource *resource = registry ? td_project_open(&def, &error) : NULL;
    int status = resource ? cook_all(td_resource_assets(resource), invocation->arena)
                          : td_command_fail(&error);
    td_resource_release(resource);
    td_registry_release(registry);
    return status;
}

const TdCommand td_cook_command = {
    .name = "cook",
    .operands = "PROJECT",
    .summary = "Import a project's models and the like ahead of time.",
    .details = "The results go to .tandem/cooked in the project, where a program without the\n"
               "importers finds them. A run does the same for the files that it uses.\n",
    .run = run,
};
