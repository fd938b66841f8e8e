#include "editor/model/workspace.h"

#include "editor/model/recovery.h"
#include "resources/assets/files.h"
#include "resources/plugin_files.h"
#include "runtime/base/json.h"
#include "runtime/base/path.h"
#include "runtime/base/text.h"
#include "scripting/graph/graph.h"
#include "systems/builtin.h"
#include "systems/scene/template.h"

#include <stdio.h>

#define POLL_SECONDS 0.25
#define LISTING_SECONDS 1.5
#define AUTOSAVE_SECONDS 1.0

// The project -----------------------------------------------------------------------------------

// Keeps the members of a list or an object that name a declaration.
static void keep_known(TdArena *arena, TdValue *project, const char *key, const char *kind,
                       const TdRegistry *registry) {
    const TdValue *all = td_value_find(project, key);
    if (!all || all->kind < TD_VALUE_LIST)
        return;
    TdValue known = {all->kind};
    for (uint32_t i = 0; i < all->count; i++) {
        const TdValue *item = &all->items[i];
        const char *name = item->key ? item->key : item->kind == TD_VALUE_STRING ? item->text : "";
        if (td_registry_find(registry, kind, name, NULL))
            td_value_add(arena, &known, item->key, *item);
    }
    td_value_set(arena, project, key, known);
}

static bool load_plugins(TdWorkspace *workspace, TdRegistry *registry, TdArena *arena,
                         TdValue *project, TdError *error) {
    const TdValue *plugins = td_value_find(project, "plugins");
    bool complete = true;
    for (uint32_t i = 0; plugins && plugins->kind == TD_VALUE_LIST && i < plugins->count; i++) {
        TdValue one = {TD_VALUE_LIST, 1, .items = &plugins->items[i]};
        if (td_plugins_load(registry, &one, workspace->folder, true, &workspace->trouble))
            continue;
        td_error_append(&workspace->trouble, ". Its data is kept, but it does not run");
        td_log_error(&workspace->log, TD_LOG_WARNING, &workspace->trouble);
        complete = false;
    }
    if (complete) {
        workspace->trouble.message[0] = 0;
        return true;
    }
    keep_known(arena, project, "extensions", TD_KIND_EXTENSION, registry);
    keep_known(arena, project, "systems", TD_KIND_SYSTEM, registry);
    return td_registry_add(registry, TD_KIND_SCENE_OPTION, TD_SCENE_SKIP_UNKNOWN, "", error);
}

static void watch_place(void *user, const char *path) {
    (void)td_file_watch_add(&((TdWorkspace *)user)->watch, path, NULL);
}

// The game as project.json now describes it, saved or not, with the rest as on disk.
static bool open_game(TdWorkspace *workspace, TdError *error) {
    TdBuffer text = {0};
    TdArena arena = {0};
    TdValue project;
    td_document_write(workspace->project, NULL, NULL, NULL, &text);
    workspace->project_version = workspace->project->version;
    *error = workspace->project->error;
    TdRegistry *registry = workspace->project->broken ? NULL : td_builtin_registry_create(error);
    bool ok = registry &&
              td_json_parse(text.bytes, text.size, TD_PROJECT_FILE, 1, &arena, &project, error) &&
              load_plugins(workspace, registry, &arena, &project, error);
    if (ok)
        td_plugins_visit_places(td_value_find(&project, "plugins"), workspace->folder, watch_place,
                                workspace);
    TdResourceDef def = {registry, &project, workspace->folder, workspace->jobs, workspace->log};
    TdGameResource *resource = ok ? td_resource_create(&def, error) : NULL;
    td_registry_release(registry);
    td_arena_free(&arena);
    td_buffer_free(&text);
    if (!resource) {
        td_error_locate(error, TD_PROJECT_FILE, 0);
        return false;
    }
    td_resource_release(workspace->resource);
    workspace->resource = resource;
    for (uint32_t i = 0; i < workspace->documents.count; i++)
        workspace->documents.items[i]->overlaid = 0;
    return true;
}

static void reopen_game(TdWorkspace *workspace) {
    TdError error;
    if (open_game(workspace, &error))
        return;
    workspace->trouble = error;
    td_log_error(&workspace->log, TD_LOG_ERROR, &error);
}

static void revise(TdWorkspace *workspace, const TdFileChange *files, size_t count) {
    TdError error;
    TdRevisionDef def = {.files = files, .file_count = count};
    TdGameResource *next = td_resource_revise(workspace->resource, &def, &error);
    if (!next) {
        td_log_error(&workspace->log, TD_LOG_ERROR, &error);
        return;
    }
    td_resource_release(workspace->resource);
    workspace->resource = next;
}

const TdGameResource *td_workspace_resource(TdWorkspace *workspace) {
    if (workspace->project_version != workspace->project->version)
        reopen_game(workspace);
    for (uint32_t i = 1; i < workspace->documents.count; i++) {
        TdDocument *document = workspace->documents.items[i];
        if (document->overlaid == document->version)
            continue;
        TdBuffer text = {0};
        td_document_write(document, NULL, NULL, NULL, &text);
        if (!text.failed)
            revise(workspace, &(TdFileChange){document->path, text.bytes, text.size}, 1);
        document->overlaid = document->version;
        td_buffer_free(&text);
    }
    return workspace->resource;
}

uint64_t td_workspace_serial(const TdWorkspace *workspace) {
    uint64_t serial = workspace->disk_serial + workspace->closed_serial;
    for (uint32_t i = 0; i < workspace->documents.count; i++)
        serial += workspace->documents.items[i]->version;
    return serial;
}

// The disk --------------------------------------------------------------------------------------

static bool list_files(TdWorkspace *workspace, bool first) {
    TdArena arena = {0};
    TdValue files;
    TdError ignored;
    if (!td_assets_list(td_resource_assets(workspace->resource), &arena, &files, &ignored) ||
        td_value_equal(&files, &workspace->files)) {
        td_arena_free(&arena);
        return false;
    }
    td_arena_free(&workspace->listing);
    workspace->listing = arena;
    workspace->files = files;
    for (uint32_t i = 0; i < files.count; i++) {
        char path[TD_PATH_SIZE];
        // A new file was missing before, and the game may have found it so.
        if (td_path_join(workspace->folder, files.items[i].text, path))
            (void)td_file_watch_add(&workspace->watch, path, first ? NULL : &(TdFileInfo){0});
    }
    return true;
}

static bool check_document(TdWorkspace *workspace, TdDocument *document) {
    bool was_broken = document->broken;
    if (!td_document_check_disk(document))
        return false;
    document->autosaved = 0;
    if (was_broken && !document->broken)
        td_recovery_resume(workspace, document);
    return true;
}

static bool take_changes(TdWorkspace *workspace) {
    TD_ARRAY_OF(TdFileChange) changes = {0};
    size_t root = strlen(workspace->folder);
    bool reopen = false, any = false;
    for (uint32_t i = 0; i < workspace->watch.files.count; i++) {
        TdWatchedFile *file = &workspace->watch.files.items[i];
        if (!file->changed)
            continue;
        file->changed = false;
        if (td_text_ends_with(file->path, TD_LIBRARY_SUFFIX)) {
            reopen = true;
            continue;
        }
        if (strncmp(file->path, workspace->folder, root) != 0)
            continue;
        TdDocument *document = td_workspace_find(workspace, file->path + root + 1);
        any = true; // also for the editor's own save, which running games must hear of
        if (document)
            (void)check_document(workspace, document);
        else
            (void)TD_APPEND(&changes, NULL, (TdFileChange){file->path + root + 1});
    }
    if (changes.count)
        revise(workspace, changes.items, changes.count);
    if (reopen)
        reopen_game(workspace);
    any |= reopen;
    workspace->disk_serial += any;
    TD_FREE_ARRAY(&changes, NULL);
    return any;
}

bool td_workspace_poll(TdWorkspace *workspace, double now) {
    if (now < workspace->next_poll)
        return false;
    workspace->next_poll = now + POLL_SECONDS;
    bool changed = false;
    if (now >= workspace->next_listing) {
        workspace->next_listing = now + LISTING_SECONDS * (1 + workspace->files.count / 2000.0);
        changed = list_files(workspace, false);
    }
    if (td_file_watch_poll(&workspace->watch))
        changed |= take_changes(workspace);
    if (now >= workspace->next_autosave) {
        workspace->next_autosave = now + AUTOSAVE_SECONDS;
        for (uint32_t i = 0; i < workspace->documents.count; i++)
            td_recovery_keep(workspace, workspace->documents.items[i]);
    }
    return changed;
}

void td_workspace_refresh(TdWorkspace *workspace) {
    list_files(workspace, false);
    // One look sees a change, and the next that it has come to rest.
    for (int look = 0; look < 2; look++)
        if (td_file_watch_poll(&workspace->watch))
            take_changes(workspace);
}

void td_workspace_note_changes(TdWorkspace *workspace, const TdFileChange *files, size_t count) {
    revise(workspace, files, count);
    for (uint32_t i = 0; i < workspace->documents.count; i++)
        workspace->documents.items[i]->overlaid = 0;
    workspace->disk_serial++;
    td_workspace_refresh(workspace);
}

bool td_workspace_check_meaning(const TdWorkspace *workspace, const char *path, TdError *error) {
    const char *meant = td_assets_resolve(td_resource_assets(workspace->resource), path, error);
    return meant &&
           (!strcmp(meant, path) ||
            td_fail(error, "\"%s\" already stands for %s; choose another name", path, meant));
}

// Windows would take the two for one.
static bool check_case(const TdWorkspace *workspace, const char *place, TdError *error) {
    int length = (int)strlen(place);
    for (uint32_t i = 0; i < workspace->files.count; i++) {
        char other[TD_PROJECT_PATH_SIZE];
        const char *file = workspace->files.items[i].text;
        (void)snprintf(other, sizeof other, "%.*s", length, file);
        if (td_text_ends_with(other, place) && (!file[length] || file[length] == '/') &&
            strcmp(other, place) != 0)
            return td_fail(error, "%s differs only in case from %s; choose another name", place,
                           other);
    }
    return true;
}

// The project's listing must come to it.
static bool check_folder(const TdWorkspace *workspace, const char *place, TdError *error) {
    char folder[TD_PATH_SIZE], resolved[TD_PATH_SIZE];
    if (!td_path_join(workspace->folder, place, folder) ||
        !td_path_resolve(folder, resolved, &(TdError){0}))
        return true;
    if (td_file_info(folder).kind != TD_FILE_FOLDER)
        return td_fail(error, "%s is a file, not a folder", place);
    return (!strcmp(folder, resolved) && !td_folder_stands_apart(folder)) ||
           td_fail(error, "%s is a link, a build or another game, and so no part of the project",
                   place);
}

bool td_workspace_check_new_path(const TdWorkspace *workspace, const char *path, const char *old,
                                 TdError *error) {
    if (!*td_path_name(path))
        return td_fail(error, "give it a name");
    if (!td_workspace_check_meaning(workspace, path, error))
        return false;
    if (strpbrk(path, ":*?\"<>|"))
        return td_fail(error, "Windows takes none of : * ? \" < > | in a name");
    if (*path == '.' || strstr(path, "/."))
        return td_fail(error, "a name that begins with a dot is hidden from the project");
    for (const char *end = path; *end;) {
        char place[TD_PROJECT_PATH_SIZE];
        end += 1 + strcspn(end + 1, "/");
        (void)snprintf(place, sizeof place, "%.*s", (int)(end - path), path);
        if (end[-1] == ' ' || end[-1] == '.')
            return td_fail(error, "Windows takes no name that ends in a space or a dot");
        bool is_respelt = old && !*end && strlen(old) == strlen(path) &&
                          td_text_ends_with(old, path) &&
                          !strncmp(old, path, (size_t)(td_path_name(path) - path));
        if ((!is_respelt && !check_case(workspace, place, error)) ||
            (*end && !check_folder(workspace, place, error)))
            return false;
    }
    return true;
}

bool td_workspace_create_file(TdWorkspace *workspace, const char *path, const char *text,
                              TdError *error) {
    char file[TD_PATH_SIZE];
    if (!td_workspace_check_new_path(workspace, path, NULL, error))
        return false;
    if (!td_path_join(workspace->folder, path, file))
        return td_fail(error, "the path is too long");
    if (td_file_info(file).kind != TD_FILE_MISSING)
        return td_fail(error, "%s exists already; choose another name", path);
    char *slash = strrchr(file, '/');
    *slash = 0;
    bool ok = td_folder_make(file, error);
    *slash = '/';
    if (!ok || !td_file_write(file, text, strlen(text), error))
        return false;
    td_workspace_note_changes(workspace, &(TdFileChange){path}, 1);
    return true;
}

// Documents -------------------------------------------------------------------------------------

TdDocument *td_workspace_find(const TdWorkspace *workspace, const char *path) {
    for (uint32_t i = 0; i < workspace->documents.count; i++)
        if (!strcmp(workspace->documents.items[i]->path, path))
            return workspace->documents.items[i];
    return NULL;
}

TdDocument *td_workspace_document(TdWorkspace *workspace, const char *path, TdError *error) {
    TdDocument *document = td_workspace_find(workspace, path);
    if (document)
        return document;
    bool is_scene = td_is_scene_path(path);
    const char *list = td_text_ends_with(path, TD_GRAPH_EXTENSION) ? "nodes" : NULL;
    document = td_document_open(workspace->folder, path, is_scene ? "entities" : list);
    if (document && TD_APPEND(&workspace->documents, NULL, document)) {
        document->autosaved = document->version;
        td_recovery_resume(workspace, document);
        return document;
    }
    td_document_close(document);
    td_fail_memory(error);
    return NULL;
}

void td_workspace_discard(TdWorkspace *workspace, TdDocument *document) {
    td_recovery_drop(workspace, document);
    if (document == workspace->project) {
        td_document_revert(document);
        return;
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < workspace->documents.count; i++)
        if (workspace->documents.items[i] != document)
            workspace->documents.items[kept++] = workspace->documents.items[i];
    workspace->documents.count = kept;
    workspace->closed_serial += document->version + 1;
    revise(workspace, &(TdFileChange){document->path}, 1);
    td_document_close(document);
}

void td_workspace_relocate(TdWorkspace *workspace, TdDocument *document, const char *path) {
    td_recovery_drop(workspace, document);
    (void)snprintf(document->path, sizeof document->path, "%s", path);
    (void)td_path_join(workspace->folder, path, document->file);
    document->autosaved = 0;
}

bool td_workspace_save(TdWorkspace *workspace, TdDocument *document, bool overwrite,
                       TdError *error) {
    if (!td_document_save(document, overwrite, error))
        return false;
    td_recovery_drop(workspace, document);
    return true;
}

static bool locate(const char *path, char folder[TD_PATH_SIZE], TdError *error) {
    char file[TD_PATH_SIZE];
    if (td_file_info(path).kind == TD_FILE_MISSING)
        return td_fail_at(error, path, 0, "there is no such project");
    if (!td_path_resolve(path, folder, error))
        return false;
    if (td_text_ends_with(folder, "/" TD_PROJECT_FILE))
        *strrchr(folder, '/') = 0;
    return (td_path_join(folder, TD_PROJECT_FILE, file) &&
            td_file_info(file).kind == TD_FILE_REGULAR) ||
           td_fail_at(error, path, 0, "is not a project: a folder with a " TD_PROJECT_FILE);
}

TdWorkspace *td_workspace_open(const TdWorkspaceDef *def, TdError *error) {
    TdWorkspace *workspace = TD_NEW(NULL, TdWorkspace);
    if (!workspace) {
        td_fail_memory(error);
        return NULL;
    }
    workspace->jobs = def->jobs;
    workspace->log = def->log;
    if (locate(def->path, workspace->folder, error))
        workspace->project = td_workspace_document(workspace, TD_PROJECT_FILE, error);
    if (!workspace->project || !open_game(workspace, error)) {
        td_workspace_close(workspace);
        return NULL;
    }
    td_recovery_locate(workspace, def->recovery);
    td_recovery_resume(workspace, workspace->project);
    list_files(workspace, true);
    return workspace;
}

void td_workspace_close(TdWorkspace *workspace) {
    if (!workspace)
        return;
    for (uint32_t i = 0; i < workspace->documents.count; i++)
        td_document_close(workspace->documents.items[i]);
    TD_FREE_ARRAY(&workspace->documents, NULL);
    td_resource_release(workspace->resource);
    td_file_watch_free(&workspace->watch);
    td_arena_free(&workspace->listing);
    TD_DELETE(NULL, workspace);
}
