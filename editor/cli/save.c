// `tandem save` and `tandem diff`. A save describes itself, so neither needs the project.
#include "editor/cli/command.h"
#include "resources/project.h"
#include "runtime/app/save_disk.h"
#include "runtime/game/diff.h"
#include "systems/builtin.h"

// The engine's systems; and with a project, those of its plugins too.
static TdRegistry *open_registry(const char *project, TdError *error) {
    TdRegistry *registry = td_builtin_registry_create(error);
    if (!registry || !project)
        return registry;
    TdGameResource *resource =
        td_project_open(&(TdProjectDef){.path = project, .registry = registry}, error);
    if (!resource) {
        td_registry_release(registry);
        return NULL;
    }
    td_resource_release(resource);
    return registry;
}

static int run_save(const TdInvocation *invocation) {
    TdError error;
    TdSave *save = td_save_read(invocation->operands[0], &error);
    TdRegistry *registry = save ? open_registry(invocation->options[0], &error) : NULL;
    TdValue value;
    int status = registry && td_save_describe(save, registry, invocation->arena, &value, &error)
                     ? td_command_print(&value, invocation->options[1] == NULL)
                     : td_command_fail(&error);
    td_registry_release(registry);
    td_save_destroy(save);
    return status;
}

static bool print_difference(void *user, const TdDifference *difference) {
    TdBuffer text = {0};
    td_difference_text(difference, &text);
    td_log(NULL, TD_LOG_OUTPUT, "%s", td_buffer_text(&text));
    td_buffer_free(&text);
    *(bool *)user = true;
    return true;
}

static int run_diff(const TdInvocation *invocation) {
    TdError error;
    TdSave *a = td_save_read(invocation->operands[0], &error);
    TdSave *b = a ? td_save_read(invocation->operands[1], &error) : NULL;
    TdRegistry *registry = b ? open_registry(invocation->options[0], &error) : NULL;
    bool differ = false;
    int status = !registry || !td_diff_saves(a, b, registry, print_difference, &differ, &error)
                     ? td_command_fail(&error)
                 : differ ? TD_EXIT_FAULT
                          : TD_EXIT_SUCCESS;
    td_registry_release(registry);
    td_save_destroy(b);
    td_save_destroy(a);
    return status;
}

static const TdOption options[] = {
    {"--project", "DIR", "Also open up what this project's plugins store in their own way."},
    {"--compact", NULL, "Write one line."},
};

const TdCommand td_save_command = {
    .name = "save",
    .operands = "FILE",
    .summary = "Show a save or a profile as JSON.",
    .options = TD_LIST(options),
    .run = run_save,
};

const TdCommand td_diff_command = {
    .name = "diff",
    .operands = "A B",
    .summary = "Compare two saves by system, entity and field.",
    .details = "It prints a line for each difference, and exits with 1 if there is any.\n",
    .options = {options, 1},
    .run = run_diff,
};
