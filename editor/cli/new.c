// `tandem new`: writes a project from the files under templates/.
#include "editor/cli/api/api.h"
#include "editor/cli/command.h"
#include "editor/cli/templates.h"
#include "resources/assets/files.h"
#include "runtime/base/json.h"
#include "systems/builtin.h"

#include <stdio.h>

enum {
    OPTION_PLUGIN
};

static const TdOption options[] = {
    [OPTION_PLUGIN] = {"--plugin", NULL, "Add a C plugin and its CMakeLists.txt."},
};

typedef struct NewProject {
    const char *folder;
    bool with_plugin;
    TdBuffer name; // as a JSON string
    char engine[TD_PATH_SIZE];
} NewProject;

// Where the template goes; false if the project does without it. A file of "plugin/" comes
// later than that of "game/", and replaces it.
static bool destination(const NewProject *project, const TdTemplate *template,
                        char path[TD_PATH_SIZE]) {
    bool wanted = !strncmp(template->path, "game/", strlen("game/")) ||
                  (project->with_plugin && !strncmp(template->path, "plugin/", strlen("plugin/")));
    return wanted && td_path_join(project->folder, strchr(template->path, '/') + 1, path);
}

static bool check_nothing_is_lost(const NewProject *project, TdError *error) {
    char path[TD_PATH_SIZE];
    for (size_t i = 0; td_template_at(i); i++) {
        if (destination(project, td_template_at(i), path) &&
            td_file_info(path).kind != TD_FILE_MISSING)
            return td_fail_at(error, path, 0,
                              "exists already, so nothing was written; choose another folder");
    }
    return true;
}

static bool take(const char **at, const char *placeholder) {
    bool found = !strncmp(*at, placeholder, strlen(placeholder));
    *at += found ? strlen(placeholder) : 0;
    return found;
}

static bool write_template(const NewProject *project, const TdTemplate *template, char *path,
                           TdError *error) {
    TdBuffer text = {0};
    for (const char *at = template->text; *at;) {
        if (take(&at, "\"@NAME@\""))
            td_buffer_write(&text, project->name.bytes, project->name.size);
        else if (take(&at, "@ENGINE@"))
            td_buffer_format(&text, "%s", project->engine);
        else
            td_buffer_write(&text, at++, 1);
    }
    char *slash = strrchr(path, '/');
    *slash = 0;
    bool ok = (!text.failed || td_fail_memory(error)) && td_folder_make(path, error);
    *slash = '/';
    ok = ok && td_file_write(path, text.bytes, text.size, error);
    td_buffer_free(&text);
    return ok;
}

static bool name_after_folder(NewProject *project, TdError *error) {
    char resolved[TD_PATH_SIZE];
    if (!td_path_resolve(project->folder, resolved, error))
        return false;
    TdValue name = td_string(strrchr(resolved, '/') + 1);
    td_json_write(&name, TD_JSON_COMPACT, &project->name);
    return !project->name.failed || td_fail_memory(error);
}

static bool write_project(NewProject *project, TdError *error) {
    char path[TD_PATH_SIZE];
    if (!check_nothing_is_lost(project, error) || !td_program_folder(project->engine, error) ||
        !td_folder_make(project->folder, error) || !name_after_folder(project, error))
        return false;
    for (size_t i = 0; td_template_at(i); i++) {
        if (destination(project, td_template_at(i), path) &&
            !write_template(project, td_template_at(i), path, error))
            return false;
    }
    if (!td_path_join(project->folder, TD_API_FOLDER, path))
        return td_fail_at(error, project->folder, 0, "the path is too long");
    TdRegistry *registry = td_builtin_registry_create(error);
    bool ok = registry && td_api_write_folder(registry, path, error);
    td_registry_release(registry);
    return ok;
}

static int run(const TdInvocation *invocation) {
    NewProject project = {invocation->operands[0], invocation->options[OPTION_PLUGIN] != NULL};
    TdError error;
    bool ok = write_project(&project, &error);
    td_buffer_free(&project.name);
    if (!ok)
        return td_command_fail(&error);
    (void)printf("Made a project in %s. From that folder, run:\n", project.folder);
    if (project.with_plugin)
        (void)printf("  cmake -B build && cmake --build build   # builds the plugin\n"
                     "  tandem api                              # adds it to completion\n");
    (void)printf("  tandem-player . --watch\n  tandem test .\n");
    return TD_EXIT_SUCCESS;
}

const TdCommand td_new_command = {
    .name = "new",
    .operands = "DIR",
    .summary = "Make a small project that runs at once.",
    .details = "It comes with completion for Lua and JSON files. No file is ever overwritten.\n",
    .options = TD_LIST(options),
    .run = run,
};
