// The exported game's executable, its back ends and its plugins.
#include "editor/cli/export/job.h"
#include "resources/assets/files.h"
#include "resources/assets/pack.h"
#include "resources/model_import.h"
#include "resources/plugin_files.h"
#include "runtime/base/text.h"

#include <stdio.h>

enum {
    MOST_PROGRAM_BYTES = 100
};

static const struct {
    const char *program_suffix, *plugin_suffix;
    const char *back_ends[5];
} targets[] = {
    [TD_EXPORT_LINUX] = {"", ".so", {"glfw", "vulkan", "openal"}},
    [TD_EXPORT_WINDOWS] = {".exe", ".dll", {"glfw", "vulkan", "direct3d12", "openal"}},
};

static const char *player_in(TdExportJob *job, const char *runtime) {
    return td_export_format(job, "%s/tandem-player%s", runtime,
                            targets[job->def->target].program_suffix);
}

static bool try_runtime(TdExportJob *job, const char *folder) {
    job->runtime = folder;
    return td_file_info(player_in(job, folder)).kind == TD_FILE_REGULAR;
}

bool td_export_find_runtime(TdExportJob *job, TdError *error) {
    const TdExportDef *def = job->def;
    const char *target = TD_EXPORT_TARGET_NAMES[def->target];
    char engine[TD_PATH_SIZE];
    if (!def->runtime && !td_program_folder(engine, error))
        return false;
    if (def->runtime || def->target == TD_EXPORT_HOST)
        return try_runtime(job,
                           td_export_format(job, "%s", def->runtime ? def->runtime : engine)) ||
               td_fail_at(error, player_in(job, job->runtime), 0,
                          "is missing, and an exported game is a copy of it");
    if (def->target != TD_EXPORT_WINDOWS)
        return td_fail(error, "a game for %s is exported on %s", target, target);
    return try_runtime(job, td_export_format(job, "%s/windows", engine)) ||
           try_runtime(job, td_export_format(job, "%s/../build-windows", engine)) ||
           td_fail(error,
                   "this engine has no runtime for Windows. In the source of Tandem " TD_VERSION
                   ", run \"./dev build windows\"; then install the engine again, or export with "
                   "--runtime SOURCE/build-windows");
}

// The executable's name -------------------------------------------------------------------------

// Keeps letters and digits of any script, and puts a dash for whatever is between them.
static void make_name(const char *text, char name[MOST_PROGRAM_BYTES + 1]) {
    size_t used = 0;
    for (size_t left = strlen(text), size; left; text += size, left -= size) {
        size = td_utf8_length(text, left);
        char letter = (char)(*text | ('a' ^ 'A'));
        bool kept = size > 1 || (size && ((letter >= 'a' && letter <= 'z') || *text == '_' ||
                                          (*text >= '0' && *text <= '9')));
        size += !size;
        if (used + size > MOST_PROGRAM_BYTES)
            break;
        if (kept)
            memcpy(name + used, text, size), used += size;
        else if (used && name[used - 1] != '-' && *text != '\'')
            name[used++] = '-';
    }
    name[used - (used && name[used - 1] == '-')] = 0;
}

// By the export itself, or by Windows for a device.
static bool is_reserved(const char *name) {
    static const char *const words[] = {"lib", "plugins", TD_LICENSES, TD_PACK_FILE,
                                        "con", "prn",     "aux",       "nul"};
    for (size_t i = 0; i < TD_COUNT(words); i++)
        if (strlen(name) == strlen(words[i]) && td_text_ends_with(name, words[i]))
            return true;
    char start[4];
    (void)snprintf(start, sizeof start, "%.3s", name);
    return strlen(name) == 4 && name[3] >= '0' && name[3] <= '9' &&
           (td_text_ends_with(start, "com") || td_text_ends_with(start, "lpt"));
}

static bool name_program(TdExportJob *job, TdError *error) {
    const TdGameResource *game = job->checker.resource;
    const char *name = td_names_text(td_resource_names(game), job->settings->program);
    char made[MOST_PROGRAM_BYTES + 1];
    if (!*name) {
        make_name(td_resource_name(game), made);
        name = !*made ? "game" : is_reserved(made) ? td_export_format(job, "%s-game", made) : made;
    } else if (strpbrk(name, "/\\:*?\"<>|\n\r\t") || *name == '.' || is_reserved(name) ||
               strlen(name) > MOST_PROGRAM_BYTES) {
        const TdValue *extensions = td_value_find(td_resource_project(game), "extensions");
        return td_fail_value(error, td_value_find(td_value_find(extensions, "export"), "program"),
                             "export.program: \"%.200s\" cannot name an executable; use letters, "
                             "digits and dashes",
                             name);
    }
    (void)snprintf(job->result->program, sizeof job->result->program, "%s%s", name,
                   targets[job->def->target].program_suffix);
    return true;
}

// Plugins ---------------------------------------------------------------------------------------

// `source` and `path` have no suffix.
static bool add_plugin(TdExportJob *job, const char *source, const char *path, TdError *error) {
    const char *suffix = targets[job->def->target].plugin_suffix;
    const char *name = strrchr(path, '/') + 1;
    source = td_export_format(job, "%s%s", source, suffix);
    path = td_export_format(job, "%s%s", path, suffix);
    if (td_staging_has(&job->staging, path))
        return true;
    td_value_add(&job->arena, &job->plugins, NULL, td_string(name));
    if (td_file_info(source).kind == TD_FILE_MISSING)
        return td_fail_at(error, source, 0, "is missing; build the plugin \"%s\" for %s first",
                          name, TD_EXPORT_TARGET_NAMES[job->def->target]);
    return td_export_binary(job, source, path, error);
}

static bool add_engine_plugin(TdExportJob *job, const char *name, TdError *error) {
    const char *source = td_export_format(job, "%s/plugins/%s", job->runtime, name);
    const char *file =
        td_export_format(job, "%s%s", source, targets[job->def->target].plugin_suffix);
    if (td_file_info(file).kind == TD_FILE_MISSING)
        return td_fail_at(error, job->runtime, 0,
                          "this runtime lacks the engine's plugin \"%s\", which the game needs",
                          name);
    return add_plugin(job, source, td_export_format(job, "plugins/%s", name), error);
}

static bool is_engines(TdExportJob *job, const char *path, const char *name) {
    char folder[TD_PATH_SIZE];
    for (size_t i = 0; td_engine_plugin_folder(i, folder); i++)
        if (!strcmp(path, td_export_format(job, "%s/%s" TD_LIBRARY_SUFFIX, folder, name)))
            return true;
    return false;
}

// It goes where the same entry of "plugins" finds it from the pack.
static bool add_listed_plugin(TdExportJob *job, const char *entry, TdError *error) {
    char tidy[TD_PROJECT_PATH_SIZE];
    if (!td_project_path_tidy(entry, tidy, error))
        return false;
    const char *slash = strrchr(tidy, '/'), *name = slash ? slash + 1 : tidy;
    tidy[(size_t)(name - tidy) + strcspn(name, ".")] = 0;
    if (!strcmp(tidy, TD_MODEL_IMPORTER))
        return true; // the pack's models are cooked
    const TdPluginFile *file =
        td_registry_find(job->checker.registry, TD_KIND_PLUGIN_FILE, name, error);
    if (!file)
        return false;
    if (!slash && is_engines(job, file->path, name))
        return add_engine_plugin(job, name, error);
    int length = (int)(strlen(file->path) - strlen(TD_LIBRARY_SUFFIX));
    return add_plugin(job, td_export_format(job, "%.*s", length, file->path),
                      td_export_format(job, "%s%s", slash ? "" : "plugins/", tidy), error);
}

bool td_export_programs(TdExportJob *job, TdError *error) {
    const char *player = job->def->player ? job->def->player : player_in(job, job->runtime);
    bool ok =
        name_program(job, error) && td_export_binary(job, player, job->result->program, error);
    for (const char *const *name = targets[job->def->target].back_ends; ok && *name; name++)
        ok = add_engine_plugin(job, *name, error);
    const TdValue *listed = td_value_find(td_resource_project(job->checker.resource), "plugins");
    for (uint32_t i = 0; ok && listed && i < listed->count; i++)
        ok = add_listed_plugin(job, listed->items[i].text, error);
    return ok;
}
