// The licence notices of all that ships. The build has gathered those of what it linked in, under
// licenses/ beside the player; those of the system's libraries come from their Debian packages.
#include "editor/cli/export/job.h"
#include "resources/assets/files.h"
#include "runtime/base/text.h"

#define PACKAGE_LISTS "/var/lib/dpkg/info"
#define PACKAGE_STATUS "/var/lib/dpkg/status"
#define COMMON "/usr/share/common-licenses/"

enum {
    MOST_TEXT_BYTES = 64 << 20
};

static bool add_notice(TdExportJob *job, const char *source, const char *name, TdError *error);

// Debian's notices leave out the well-known licences, and say where those are.
static bool add_common_texts(TdExportJob *job, const char *notice, TdError *error) {
    for (const char *at = notice; (at = strstr(at, COMMON));) {
        at += strlen(COMMON);
        size_t length = strcspn(at, " \t\r\n'\"`,;:)>/\xe2");
        while (length && at[length - 1] == '.')
            length--;
        const char *name = td_export_format(job, "%.*s", (int)length, at);
        const char *source =
            td_export_format(job, "%s/" TD_LICENSES "/common/%s", job->runtime, name);
        if (td_file_info(source).kind != TD_FILE_REGULAR)
            source = td_export_format(job, COMMON "%s", name);
        if (td_file_info(source).kind == TD_FILE_REGULAR &&
            !add_notice(job, source, td_export_format(job, "common-licenses/%s.txt", name), error))
            return false;
    }
    return true;
}

static bool add_notice(TdExportJob *job, const char *source, const char *name, TdError *error) {
    const char *path = td_export_format(job, TD_LICENSES "/%s", name);
    TdBuffer text = {0};
    bool ok = td_staging_has(&job->staging, path) ||
              (td_file_read(source, MOST_TEXT_BYTES, &text, error) &&
               td_staging_write(&job->staging, path, &text, false, error) &&
               add_common_texts(job, td_buffer_text(&text), error));
    td_buffer_free(&text);
    return ok;
}

// Adds a folder's notices, and a line about them to the index.
static bool add_folder(TdExportJob *job, const char *folder, const char *prefix, const char *owner,
                       TdBuffer *index, TdError *error) {
    char root[TD_PATH_SIZE];
    TdValue names = td_list();
    if (td_file_info(folder).kind == TD_FILE_FOLDER &&
        !(td_path_resolve(folder, root, error) &&
          td_project_file_list_linked(root, &job->arena, &names, error)))
        return false;
    size_t added = 0;
    for (uint32_t i = 0; i < names.count; i++) {
        const char *source = td_export_format(job, "%s/%s", folder, names.items[i].text);
        const char *name = td_export_format(job, "%s%s", prefix, names.items[i].text);
        if (td_file_info(source).kind != TD_FILE_REGULAR)
            continue;
        if (!add_notice(job, source, name, error))
            return false;
        td_buffer_format(index, "%s%s %s", added ? "" : owner, added ? "," : ":", name);
        added++;
    }
    td_buffer_format(index, "%s", added ? "\n" : "");
    return true;
}

// The system's libraries --------------------------------------------------------------------------

// How a package's list would end the line of this file, be it under /usr or not.
static const char *list_line(TdExportJob *job, const char *library) {
    char real[TD_PATH_SIZE];
    if (!td_path_resolve(library, real, &(TdError){0}))
        return NULL;
    return td_export_format(job, "%s\n", real + (strncmp(real, "/usr/lib", 8) ? 0 : 4));
}

// Fills in the package of each library that has one.
static void find_packages(TdExportJob *job, const char **lines, const char **packages) {
    TdValue lists = td_export_list(job, PACKAGE_LISTS);
    TdBuffer text = {0};
    for (uint32_t i = 0; i < lists.count; i++) {
        const char *list = lists.items[i].text;
        text.size = 0;
        if (!td_text_ends_with(list, ".list") || !strstr(list, "lib") ||
            !td_file_read(td_export_format(job, PACKAGE_LISTS "/%s", list), MOST_TEXT_BYTES, &text,
                          &(TdError){0}))
            continue;
        size_t length = strchr(list, ':') ? strcspn(list, ":") : strlen(list) - strlen(".list");
        for (uint32_t k = 0; k < job->libraries.count; k++)
            if (!packages[k] && lines[k] && strstr(td_buffer_text(&text), lines[k]))
                packages[k] = td_export_format(job, "%.*s", (int)length, list);
    }
    td_buffer_free(&text);
}

// The rest of a line of the paragraph at `start`, or "".
static const char *read_field(TdExportJob *job, const char *start, const char *field) {
    const char *end = strstr(start, "\n\n"), *at = strstr(start, field);
    if (!at || (end && at > end))
        return "";
    at += strlen(field);
    return td_export_format(job, "%.*s", (int)strcspn(at, "\n"), at);
}

// Which source a package was built from: what whoever ships an LGPL library must offer.
static const char *describe_source(TdExportJob *job, const char *status, const char *package) {
    const char *start = strstr(status, td_export_format(job, "\nPackage: %s\n", package));
    if (!start)
        return "";
    const char *source = read_field(job, start, "\nSource: ");
    const char *version = strchr(source, '(');
    version = version ? version + 1 : read_field(job, start, "\nVersion: ");
    source = *source ? source : package;
    return td_export_format(job, " (source package %.*s %.*s)", (int)strcspn(source, " "), source,
                            (int)strcspn(version, ")"), version);
}

// A notice in the project's folder counts for a library if its name begins as the library's does.
static bool project_covers(TdExportJob *job, const char *own, const char *library) {
    TdValue names = td_export_list(job, own);
    for (uint32_t i = 0; i < names.count; i++)
        if (!strncmp(names.items[i].text, library, strcspn(library, ".")))
            return true;
    return false;
}

static bool add_libraries(TdExportJob *job, const char *own, const char *status, TdBuffer *index,
                          TdError *error) {
    uint32_t count = job->libraries.count;
    const char **lines = td_arena_alloc(&job->arena, (2 * (size_t)count + 1) * sizeof *lines);
    if (!lines)
        return td_fail_memory(error);
    const char **packages = lines + count;
    for (uint32_t i = 0; i < count; i++)
        lines[i] = list_line(job, job->libraries.items[i].text);
    if (job->def->target == TD_EXPORT_LINUX)
        find_packages(job, lines, packages);
    for (uint32_t i = 0; i < count; i++) {
        const TdValue *library = &job->libraries.items[i];
        const char *name = strrchr(library->text, '/') + 1;
        const char *package = td_export_text(packages[i]);
        const char *source = td_export_format(job, "/usr/share/doc/%s/copyright", package);
        if (*package && td_file_info(source).kind == TD_FILE_REGULAR) {
            td_buffer_format(index, "%s: %s.txt%s\n", library->key, package,
                             describe_source(job, status, package));
            if (!add_notice(job, source, td_export_format(job, "%s.txt", package), error))
                return false;
        } else if (strncmp(library->text, job->runtime, strlen(job->runtime)) != 0 &&
                   !project_covers(job, own, name)) {
            td_log(
                &job->def->log, TD_LOG_WARNING,
                "%s: warning: ships with no licence notice; add one to the project as " TD_LICENSES
                "/%.*s.txt",
                library->text, (int)strcspn(name, "."), name);
        }
    }
    return true;
}

bool td_export_notices(TdExportJob *job, TdError *error) {
    const char *engine = td_export_format(job, "%s/" TD_LICENSES, job->runtime);
    const char *player = td_export_format(job, "%s/player", engine);
    const char *own =
        td_export_format(job, "%s/" TD_LICENSES, td_resource_folder(job->checker.resource));
    if (!td_export_list(job, player).count)
        return td_fail_at(error, player, 0,
                          "the engine's licence notices are missing; build or install it again");
    bool windows = job->def->target == TD_EXPORT_WINDOWS;
    TdBuffer index = {0}, status = {0};
    td_buffer_format(&status, "\n");
    if (!windows)
        (void)td_file_read(PACKAGE_STATUS, MOST_TEXT_BYTES, &status, &(TdError){0});
    td_buffer_format(
        &index, "This game is made with the Tandem engine. These notices apply to its parts.\n"
                "Where one speaks of " COMMON ", see the folder common-licenses.\n"
                "Portions of this software are copyright The FreeType Project.\n"
                "The libraries under the GNU LGPL, such as OpenAL Soft and libsndfile, are files\n"
                "of their own, which you may replace with other builds.\n\n");
    const char *program =
        td_export_format(job, "%s%s", job->result->program, windows ? " and its DLLs" : "");
    bool ok = td_export_step(job, TD_EXPORT_COPIED, "Copying", TD_LICENSES, error) &&
              add_folder(job, own, "game/", "The game", &index, error) &&
              add_folder(job, player, "", program, &index, error);
    for (uint32_t i = 0; ok && i < job->plugins.count; i++) {
        const char *name = job->plugins.items[i].text;
        ok = add_folder(job, td_export_format(job, "%s/%s", engine, name), "",
                        td_export_format(job, "The plugin %s", name), &index, error);
    }
    ok = ok && add_libraries(job, own, td_buffer_text(&status), &index, error) &&
         td_staging_write(&job->staging, TD_LICENSES "/README.txt", &index, false, error);
    td_buffer_free(&status);
    td_buffer_free(&index);
    return ok;
}
