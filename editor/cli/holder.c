#include "editor/cli/holder.h"

#include "resources/assets/files.h"
#include "resources/plugin_files.h"
#include "runtime/base/text.h"
#include "systems/builtin.h"

#include <stdio.h>

void td_holder_close(TdHolder *holder) {
    if (holder->resource)
        td_resource_release(holder->resource);
    if (holder->registry)
        td_registry_release(holder->registry);
    holder->resource = NULL;
    holder->registry = NULL;
    holder->path = NULL;
}

// A line about the file names it as its errors do.
static void relay(void *user, TdLogLevel level, const char *line) {
    const TdHolder *holder = user;
    size_t length = holder->path ? strlen(holder->path) : 0;
    if (length && level != TD_LOG_OUTPUT && !strncmp(line, holder->path, length) &&
        line[length] == ':')
        td_log(NULL, level, "%s%s", holder->given, line + length);
    else
        td_log(NULL, level, "%s", line);
}

static bool keep_if_able(TdHolder *holder, size_t folder_length) {
    holder->path = holder->file + folder_length;
    if (holder->resource && td_assets_type_of(td_resource_assets(holder->resource), holder->path))
        return true;
    td_holder_close(holder);
    return false;
}

// Tries the nearest project above the file. `error` changes only if that project is broken.
static bool open_in_project(TdHolder *holder, TdError *error) {
    for (size_t length = strlen(holder->file); length; length--) {
        char project[TD_PATH_SIZE + sizeof TD_PROJECT_FILE];
        if (holder->file[length - 1] != '/')
            continue;
        (void)snprintf(project, sizeof project, "%.*s" TD_PROJECT_FILE, (int)length, holder->file);
        if (td_file_info(project).kind != TD_FILE_REGULAR)
            continue;
        holder->registry = td_builtin_registry_create(error);
        if (holder->registry)
            holder->resource = td_project_open(&(TdProjectDef){.path = project,
                                                               .registry = holder->registry,
                                                               .log = {relay, holder}},
                                               error);
        return keep_if_able(holder, length);
    }
    return false;
}

// A file outside any project may refer to others anywhere on its disk.
static bool open_alone(TdHolder *holder, const char *plugin) {
    char disk[TD_PATH_SIZE];
    size_t length = strcspn(holder->file, "/") + 1;
    (void)snprintf(disk, sizeof disk, "%.*s", (int)length, holder->file);
    TdValue name = td_string(plugin ? plugin : "");
    TdValue plugins = {.kind = TD_VALUE_LIST, .count = plugin != NULL, .items = &name};
    TdError ignored;
    holder->registry = td_builtin_registry_create(&ignored);
    if (holder->registry && td_plugins_load(holder->registry, &plugins, NULL, false, &ignored))
        holder->resource = td_resource_create(
            &(TdResourceDef){.registry = holder->registry, .folder = disk, .log = {relay, holder}},
            &ignored);
    return keep_if_able(holder, length);
}

static void try_plugin(void *user, const char *name) {
    TdHolder *holder = user;
    if (!holder->resource && td_text_ends_with(name, TD_LIBRARY_SUFFIX))
        open_alone(holder, name);
}

bool td_holder_open(TdHolder *holder, const char *given, TdError *error) {
    *holder = (TdHolder){.given = given};
    if (!td_path_resolve(given, holder->file, error))
        return false;
    td_error_set(error, given, 0, "no asset type loads files with this extension");
    if (open_in_project(holder, error) || open_alone(holder, NULL))
        return true;
    char folder[TD_PATH_SIZE];
    TdError ignored;
    for (size_t i = 0; !holder->resource && td_engine_plugin_folder(i, folder); i++)
        (void)td_folder_list(folder, try_plugin, holder, &ignored);
    return holder->resource != NULL;
}

void td_holder_relocate(TdError *error, const TdHolder *holder, const char *given) {
    TdError found = *error;
    if (!found.file[0] || !strncmp(found.file, holder->path, sizeof found.file - 1))
        (void)snprintf(error->file, sizeof error->file, "%s", given);
    else if (snprintf(error->file, sizeof error->file, "%.*s%s", (int)(holder->path - holder->file),
                      holder->file, found.file) >= (int)sizeof error->file)
        *error = found;
}

TdAsset *td_holder_load(const TdHolder *holder, TdError *error) {
    TdAssetId id;
    return td_names_add(td_resource_names(holder->resource), holder->path, &id, error)
               ? td_assets_acquire(td_resource_assets(holder->resource), id, NULL, error)
               : NULL;
}
