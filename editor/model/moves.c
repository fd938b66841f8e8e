#include "editor/model/moves.h"

#include "resources/assets/files.h"
#include "runtime/base/disk.h"
#include "runtime/base/path.h"

#include <stdio.h>

enum {
    MOST_BYTES_SEARCHED = 64 << 20,
    TRASH_PATH_SIZE = sizeof TD_TRASH_FOLDER + 12 + TD_PROJECT_PATH_SIZE
};

typedef struct Rewrite {
    const char *path; // before the move
    TdBuffer before, after;
} Rewrite;

// A move, worked out in memory.
typedef struct Plan {
    TdWorkspace *workspace;
    TdMove move;
    TdFileUses *uses;
    TD_ARRAY_OF(Rewrite) rewrites;
} Plan;

void td_file_uses_free(TdFileUses *uses) {
    TD_FREE_ARRAY(&uses->files, NULL);
    td_arena_free(&uses->arena);
    *uses = (TdFileUses){0};
}

// The disk ----------------------------------------------------------------------------------------

static bool locate(const TdWorkspace *workspace, const char *path, char file[TD_PATH_SIZE],
                   TdError *error) {
    return path ? td_path_join(workspace->folder, path, file) ||
                      td_fail(error, "the path is too long")
                : td_fail_memory(error);
}

static TdFileKind kind_of(const TdWorkspace *workspace, const char *path) {
    char file[TD_PATH_SIZE];
    return td_path_join(workspace->folder, path, file) ? td_file_info(file).kind : TD_FILE_MISSING;
}

static void remove_empty_folders(const TdWorkspace *workspace, char *file) {
    for (char *slash; (slash = strrchr(file, '/')) > file + strlen(workspace->folder);) {
        *slash = 0;
        if (td_folder_remove(file))
            return;
    }
}

// Makes the folders that it needs, and takes away those that it empties.
static bool rename_on_disk(const TdWorkspace *workspace, const char *from, const char *to,
                           TdError *error) {
    char old[TD_PATH_SIZE], new[TD_PATH_SIZE];
    if (!locate(workspace, from, old, error) || !locate(workspace, to, new, error))
        return false;
    char *slash = strrchr(new, '/');
    *slash = 0;
    bool ok = td_folder_make(new, error);
    *slash = '/';
    int code = ok ? td_disk()->rename(td_disk()->user, old, new) : 0;
    ok = ok && (!code || td_disk_fail(error, from, "move it", code));
    remove_empty_folders(workspace, ok ? old : new);
    return ok;
}

static bool write_file(const TdWorkspace *workspace, const char *path, const TdBuffer *bytes,
                       TdError *error) {
    char file[TD_PATH_SIZE];
    return locate(workspace, path, file, error) &&
           td_file_write(file, bytes->bytes, bytes->size, error);
}

// Planning ----------------------------------------------------------------------------------------

static bool may_name_files(const TdWorkspace *workspace, const char *path) {
    const TdAssetTypeDecl *type = td_assets_type_of(td_resource_assets(workspace->resource), path);
    for (const char *const *name = TD_NAMES("image", "sound", "font"); type && *name; name++)
        if (!strcmp(type->name, *name))
            return false;
    return true;
}

// These find their materials and pictures from their own folder, in ways that are not followed.
static bool leaves_its_neighbours(const TdMove *move, const char *path) {
    size_t folder = (size_t)(td_path_name(path) - path);
    return !strcmp(path, move->from) &&
           (strncmp(path, move->to, folder) != 0 || td_path_name(move->to) != move->to + folder) &&
           (td_text_ends_with(path, ".obj") || td_text_ends_with(path, ".mtl") ||
            td_text_ends_with(path, ".fbx"));
}

static bool differs(const Rewrite *rewrite) {
    size_t size = rewrite->after.size;
    return rewrite->before.size != size ||
           (size && memcmp(rewrite->before.bytes, rewrite->after.bytes, size) != 0);
}

// UTF-16 is read, but left for the user to rewrite.
static TdMentions follow(const TdMove *move, Rewrite *rewrite) {
    TdBuffer *before = &rewrite->before;
    bool is_utf16 = before->size >= 2 && (!memcmp(before->bytes, "\xff\xfe", 2) ||
                                          !memcmp(before->bytes, "\xfe\xff", 2));
    if (is_utf16 && !td_text_decode(before, rewrite->path, &(TdError){0}))
        before->size = 0;
    TdMentions lines = td_references_follow(move, rewrite->path, before, &rewrite->after);
    if (!is_utf16)
        return lines;
    int line = lines.certain ? lines.certain : lines.doubtful;
    line = line ? line : differs(rewrite);
    before->size = rewrite->after.size = 0;
    return (TdMentions){.doubtful = line};
}

static bool plan_file(Plan *plan, const char *listed) {
    const TdWorkspace *workspace = plan->workspace;
    TdArena *arena = &plan->uses->arena;
    TdDocument *document = td_workspace_find(workspace, listed);
    Rewrite rewrite = {td_arena_format(arena, "%s", listed)};
    if (!rewrite.path)
        return false;
    bool is_read = document && td_document_dirty(document);
    if (is_read)
        td_document_write(document, NULL, NULL, NULL, &rewrite.before);
    is_read = is_read || td_project_file_read(workspace->folder, listed, MOST_BYTES_SEARCHED,
                                              &rewrite.before, &(TdError){0});
    rewrite.before.size = is_read ? rewrite.before.size : 0;
    TdFileUse use = {td_move_path(&plan->move, rewrite.path, arena), follow(&plan->move, &rewrite)};
    // What a file says of its own name is no use by another, unless it could not be followed at
    // all.
    if (!strcmp(listed, plan->move.from) && (rewrite.before.size || !strcmp(listed, plan->move.to)))
        use.lines = (TdMentions){0};
    if (leaves_its_neighbours(&plan->move, listed) ||
        (!is_read && td_references_are_followed(listed)))
        use.lines.doubtful = 1;
    bool ok =
        use.path && !rewrite.after.failed &&
        (!(use.lines.certain || use.lines.doubtful) || TD_APPEND(&plan->uses->files, NULL, use));
    bool changes = ok && differs(&rewrite);
    if (changes && TD_APPEND(&plan->rewrites, NULL, rewrite))
        return true;
    td_buffer_free(&rewrite.before);
    td_buffer_free(&rewrite.after);
    return ok && !changes;
}

static void free_plan(Plan *plan) {
    for (uint32_t i = 0; i < plan->rewrites.count; i++) {
        td_buffer_free(&plan->rewrites.items[i].before);
        td_buffer_free(&plan->rewrites.items[i].after);
    }
    TD_FREE_ARRAY(&plan->rewrites, NULL);
    td_map_free(&plan->move.files, NULL);
}

static bool make_plan(Plan *plan, TdError *error) {
    const TdValue *files = &plan->workspace->files;
    td_file_uses_free(plan->uses);
    plan->move.is_folder = kind_of(plan->workspace, plan->move.from) == TD_FILE_FOLDER;
    bool ok = true;
    for (uint32_t i = 0; ok && i < files->count; i++)
        ok = td_map_put(&plan->move.files, NULL, td_name(files->items[i].text)) != NULL;
    for (uint32_t i = 0; ok && i < files->count; i++)
        ok = !may_name_files(plan->workspace, files->items[i].text) ||
             plan_file(plan, files->items[i].text);
    return ok || td_fail_memory(error);
}

bool td_workspace_find_uses(TdWorkspace *workspace, const char *path, TdFileUses *uses,
                            TdError *error) {
    Plan plan = {workspace, {path, path}, uses};
    bool ok = make_plan(&plan, error);
    free_plan(&plan);
    return ok;
}

// Checks ------------------------------------------------------------------------------------------

static bool is_listed(const TdWorkspace *workspace, const char *path) {
    for (uint32_t i = 0; i < workspace->files.count; i++)
        if (td_path_within(workspace->files.items[i].text, path))
            return true;
    return false;
}

static bool check_source(TdWorkspace *workspace, const char *path, TdError *error) {
    td_workspace_refresh(workspace);
    if (!strcmp(path, TD_PROJECT_FILE))
        return td_fail(error, "a project needs its " TD_PROJECT_FILE);
    return is_listed(workspace, path) || td_fail(error, "the project has no %s any more", path);
}

// The name's ending picks the type, and for a script the language.
static const char *ending_of(const TdWorkspace *workspace, const char *path) {
    const TdAssetTypeDecl *type = td_assets_type_of(td_resource_assets(workspace->resource), path);
    for (const char *const *ending = type ? type->extensions : NULL; ending && *ending; ending++)
        if (td_text_ends_with(path, *ending))
            return *ending;
    return "";
}

// A link's own path is relative, and would lead nowhere from another folder.
static bool check_no_link(const TdWorkspace *workspace, const char *path, TdError *error) {
    char file[TD_PATH_SIZE], resolved[TD_PATH_SIZE];
    return !td_path_join(workspace->folder, path, file) ||
           !td_path_resolve(file, resolved, &(TdError){0}) || !strcmp(file, resolved) ||
           td_fail(error, "%s is a link, which the editor does not move", path);
}

// Each file of a folder gets a new path, which must be one that it can be found by.
static bool check_new_paths(const TdWorkspace *workspace, const char *from, const char *to,
                            TdError *error) {
    for (uint32_t i = 0; i < workspace->files.count; i++) {
        const char *old = workspace->files.items[i].text;
        char new[TD_PROJECT_PATH_SIZE];
        if (!td_path_within(old, from))
            continue;
        if (snprintf(new, sizeof new, "%s%s", to, old + strlen(from)) >= (int)sizeof new)
            return td_fail(error, "the path is too long");
        if (!td_workspace_check_meaning(workspace, new, error))
            return false;
    }
    return true;
}

static bool check_target(const TdWorkspace *workspace, const char *from, const char *to,
                         TdError *error) {
    if (!td_workspace_check_new_path(workspace, to, from, error) ||
        !check_no_link(workspace, from, error) || !check_new_paths(workspace, from, to, error))
        return false;
    if (td_path_within(to, from) && kind_of(workspace, from) == TD_FILE_FOLDER)
        return td_fail(error, "a folder cannot go into itself");
    // Some disks take a name that differs only in case for the file's own.
    bool is_respelt = strlen(from) == strlen(to) && td_text_ends_with(from, to);
    if (is_listed(workspace, to) || (kind_of(workspace, to) != TD_FILE_MISSING && !is_respelt))
        return td_fail(error, "%s exists already; choose another name", to);
    for (uint32_t i = 0; i < workspace->documents.count; i++)
        if (td_path_within(workspace->documents.items[i]->path, to))
            return td_fail(error, "%s is still open; close it first",
                           workspace->documents.items[i]->path);
    const char *ending = ending_of(workspace, from);
    return !*ending || kind_of(workspace, from) == TD_FILE_FOLDER ||
           !strcmp(ending_of(workspace, to), ending) ||
           td_fail(error, "its name must still end in %s", ending);
}

// Moving ------------------------------------------------------------------------------------------

static const Rewrite *rewrite_of(const Plan *plan, const char *path) {
    for (uint32_t i = 0; i < plan->rewrites.count; i++)
        if (!strcmp(plan->rewrites.items[i].path, path))
            return &plan->rewrites.items[i];
    return NULL;
}

// A move saves them all, since unsaved edits may have dropped a path that the file still holds.
static bool save_documents(TdWorkspace *workspace, const char *within, TdError *error) {
    for (uint32_t i = 0; i < workspace->documents.count; i++) {
        TdDocument *document = workspace->documents.items[i];
        if (td_document_dirty(document) && !document->missing &&
            (!within || td_path_within(document->path, within)) &&
            !td_workspace_save(workspace, document, false, error))
            return false;
    }
    return true;
}

static bool change_disk(const Plan *plan, TdError *error) {
    const TdWorkspace *workspace = plan->workspace;
    const Rewrite *rewrites = plan->rewrites.items;
    for (uint32_t i = 0; i < plan->rewrites.count; i++) {
        char file[TD_PATH_SIZE];
        if (td_path_join(workspace->folder, rewrites[i].path, file) && td_file_is_read_only(file))
            return td_fail(error, "%s would have to change, but is read-only", rewrites[i].path);
    }
    uint32_t written = 0;
    while (written < plan->rewrites.count &&
           write_file(workspace, rewrites[written].path, &rewrites[written].after, error))
        written++;
    if (written == plan->rewrites.count &&
        rename_on_disk(workspace, plan->move.from, plan->move.to, error))
        return true;
    while (written--)
        if (!write_file(workspace, rewrites[written].path, &rewrites[written].before,
                        &(TdError){0}))
            td_error_append(error, "; %s has the new path all the same", rewrites[written].path);
    return false;
}

// The rewriting is a step of its history, which so is kept.
static void follow_in_document(const Plan *plan, TdDocument *document) {
    TdWorkspace *workspace = plan->workspace;
    const Rewrite *rewrite = rewrite_of(plan, document->path);
    const char *path = td_move_path(&plan->move, document->path, &plan->uses->arena);
    if (path && path != document->path)
        td_workspace_relocate(workspace, document, path);
    TdBuffer text = {0};
    TdError ignored; // the document then reads its file, as after any change on disk
    if (rewrite)
        td_buffer_write(&text, rewrite->after.bytes, rewrite->after.size);
    if (rewrite && !document->broken && td_text_decode(&text, document->path, &ignored) &&
        td_document_adopt(document, td_buffer_text(&text), "Follow a moved file", &ignored))
        (void)td_workspace_save(workspace, document, true, &ignored);
    td_buffer_free(&text);
}

// Has the game read again whatever was or is at these places.
static void announce(const Plan *plan) {
    const TdValue *files = &plan->workspace->files;
    TdArena arena = {0};
    TdFileChange *changes =
        td_arena_alloc(&arena, (2 * (size_t)files->count + 1) * sizeof *changes);
    size_t count = 0;
    for (uint32_t i = 0; changes && i < files->count; i++) {
        const char *old = files->items[i].text, *new = td_move_path(&plan->move, old, &arena);
        if (td_path_within(old, plan->move.from) || rewrite_of(plan, old))
            changes[count++].path = old;
        if (new &&strcmp(new, old) != 0)
            changes[count++].path = new;
    }
    td_workspace_note_changes(plan->workspace, changes, count);
    td_arena_free(&arena);
}

bool td_workspace_move(TdWorkspace *workspace, const char *from, const char *to, TdFileUses *uses,
                       TdError *error) {
    Plan plan = {workspace, {from, to}, uses};
    bool ok = check_source(workspace, from, error) && check_target(workspace, from, to, error) &&
              save_documents(workspace, NULL, error) && make_plan(&plan, error) &&
              change_disk(&plan, error);
    for (uint32_t i = 0; ok && i < workspace->documents.count; i++)
        follow_in_document(&plan, workspace->documents.items[i]);
    if (ok)
        announce(&plan);
    free_plan(&plan);
    return ok;
}

// The trash ---------------------------------------------------------------------------------------

static const char *in_trash(uint32_t number, const char *path, char place[TRASH_PATH_SIZE]) {
    (void)snprintf(place, TRASH_PATH_SIZE, TD_TRASH_FOLDER "/%u/%s", number, path);
    return place;
}

static bool hide_trash_from_git(const TdWorkspace *workspace, TdError *error) {
    char folder[TD_PATH_SIZE], file[TD_PATH_SIZE];
    return locate(workspace, TD_TRASH_FOLDER, folder, error) && td_folder_make(folder, error) &&
           locate(workspace, TD_TRASH_FOLDER "/.gitignore", file, error) &&
           td_file_write(file, "*\n", 2, error);
}

bool td_workspace_delete(TdWorkspace *workspace, const char *path, uint32_t *number,
                         TdError *error) {
    char place[TRASH_PATH_SIZE];
    for (*number = 1; kind_of(workspace, in_trash(*number, "", place)) != TD_FILE_MISSING;)
        ++*number;
    if (!check_source(workspace, path, error) || !save_documents(workspace, path, error) ||
        !hide_trash_from_git(workspace, error) ||
        !rename_on_disk(workspace, path, in_trash(*number, path, place), error))
        return false;
    announce(&(Plan){workspace, {path, path}});
    return true;
}

bool td_workspace_restore(TdWorkspace *workspace, const char *path, uint32_t number,
                          TdError *error) {
    char place[TRASH_PATH_SIZE];
    if (kind_of(workspace, path) != TD_FILE_MISSING)
        return td_fail(error,
                       "there is another %s now; the deleted one stays in " TD_TRASH_FOLDER "/%u",
                       path, number);
    if (!rename_on_disk(workspace, in_trash(number, path, place), path, error))
        return false;
    td_workspace_refresh(workspace);
    announce(&(Plan){workspace, {path, path}});
    return true;
}
