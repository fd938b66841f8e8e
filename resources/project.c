#include "resources/project.h"

#include "resources/assets/files.h"
#include "resources/assets/pack.h"
#include "resources/plugin_files.h"
#include "runtime/base/json.h"
#include "runtime/base/path.h"
#include "runtime/base/text.h"

#include <stdio.h>

static bool split_project_file(const char *path, char folder[TD_PATH_SIZE], TdError *error) {
    const char *name = td_path_name(path);
    if (strcmp(name, TD_PROJECT_FILE) != 0)
        return td_fail_at(error, path, 0,
                          "is not a project; give a project's folder, its " TD_PROJECT_FILE
                          " or a pack");
    (void)snprintf(folder, TD_PATH_SIZE, "%.*s", (int)(name - path), path);
    return true;
}

// Gives the project's file as the user would name it, and its folder as an absolute path, which
// stays right if the working directory changes.
static bool locate(const char *path, char file[TD_PATH_SIZE], char root[TD_PATH_SIZE],
                   TdError *error) {
    char folder[TD_PATH_SIZE];
    TdFileKind kind = td_file_info(path).kind;
    if (kind == TD_FILE_MISSING)
        return td_fail_at(error, path, 0, "there is no such project; `tandem new` makes one");
    if (kind == TD_FILE_FOLDER)
        (void)snprintf(folder, sizeof folder, "%s%s", path,
                       td_text_ends_with(path, "/") ? "" : "/");
    else if (!split_project_file(path, folder, error))
        return false;
    if (!strcmp(folder, "./"))
        folder[0] = 0;
    if (snprintf(file, TD_PATH_SIZE, "%s" TD_PROJECT_FILE, folder) >= TD_PATH_SIZE)
        return td_fail_at(error, path, 0, "the path is too long");
    if (td_file_info(file).kind == TD_FILE_MISSING)
        return td_fail_at(error, path, 0,
                          "this folder has no " TD_PROJECT_FILE "; `tandem new` makes a project");
    return td_path_resolve(folder[0] ? folder : ".", root, error);
}

uint64_t td_project_stamp(const char *path) {
    char file[TD_PATH_SIZE], root[TD_PATH_SIZE];
    TdError ignored;
    if (!locate(path, file, root, &ignored))
        return 0;
    TdArena arena = {0};
    TdValue paths;
    uint64_t stamp = 0;
    (void)td_project_file_list(root, &arena, &paths, &ignored); // what it did list still counts
    for (uint32_t i = 0; i < paths.count; i++) {
        const char *name = paths.items[i].text;
        TdFileInfo info = td_path_join(root, name, file) ? td_file_info(file) : (TdFileInfo){0};
        uint64_t parts[] = {stamp, td_name(name), info.size, (uint64_t)info.modified};
        stamp = td_hash(parts, sizeof parts);
    }
    td_arena_free(&arena);
    return stamp | 1;
}

// A project as it is stored.
typedef struct Source {
    char file[TD_PATH_SIZE];    // to blame
    char root[TD_PATH_SIZE];    // its folder or its pack
    char plugins[TD_PATH_SIZE]; // the folder that its own are found from
    TdValue project;
} Source;

// One that is damaged is still told by its name.
static bool is_pack(const char *path) {
    return td_file_info(path).kind == TD_FILE_REGULAR &&
           (td_text_ends_with(path, ".pack") || td_pack_recognise(path));
}

static bool read_from_pack(const char *path, TdArena *arena, Source *source, TdError *error) {
    TdPack *pack = td_pack_open(path, error);
    TdBuffer text = {0};
    bool ok =
        pack && td_pack_read(pack, TD_PROJECT_FILE, &text, error) &&
        td_json_parse(text.bytes, text.size, TD_PROJECT_FILE, 1, arena, &source->project, error) &&
        td_path_resolve(path, source->root, error);
    td_buffer_free(&text);
    td_pack_release(pack);
    if (!ok)
        return false;
    (void)snprintf(source->file, TD_PATH_SIZE, "%s", path);
    (void)snprintf(source->plugins, TD_PATH_SIZE, "%.*s",
                   (int)(strrchr(source->root, '/') - source->root), source->root);
    return true;
}

static bool read_source(const char *path, TdArena *arena, Source *source, TdError *error) {
    if (is_pack(path))
        return read_from_pack(path, arena, source, error);
    if (!locate(path, source->file, source->root, error))
        return false;
    memcpy(source->plugins, source->root, TD_PATH_SIZE);
    return td_json_read_file(source->file, arena, &source->project, error);
}

TdGameResource *td_project_open(const TdProjectDef *def, TdError *error) {
    Source source;
    TdArena arena = {0};
    TdGameResource *resource = NULL;
    if (read_source(def->path, &arena, &source, error) &&
        td_plugins_load(def->registry, td_value_find(&source.project, "plugins"), source.plugins,
                        def->reloadable, error)) {
        resource = td_resource_create(&(TdResourceDef){.registry = def->registry,
                                                       .project = &source.project,
                                                       .folder = source.root,
                                                       .jobs = def->jobs,
                                                       .log = def->log},
                                      error);
        if (!resource)
            td_error_locate(error, source.file, 0);
    }
    td_arena_free(&arena);
    return resource;
}
