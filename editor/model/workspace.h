// The workspace: an open project, its open documents, and the game as they now describe it.
// For one thread.
#pragma once

#include "editor/model/document.h"
#include "resources/file_watch.h"
#include "resources/project.h"
#include "runtime/base/text.h"

typedef struct TdWorkspaceDef {
    const char *path; // a project's folder, or its project.json
    TdJobs *jobs;
    TdLog log;
    const char *recovery; // the folder for autosaves; NULL for none
} TdWorkspaceDef;

// Read these members, and change nothing but through the functions below.
typedef struct TdWorkspace {
    char folder[TD_PATH_SIZE]; // absolute
    TD_ARRAY_OF(TdDocument *) documents;
    TdDocument *project; // project.json, which is the first of them
    TdValue files;       // the project's paths, as td_assets_list gives them
    // What is wrong with the project, if it has a message: a plugin that is left out, or why the
    // game still has its earlier settings.
    TdError trouble;
    uint64_t disk_serial; // grows when files change on disk

    TdJobs *jobs; // the workspace's own from here on
    TdLog log;
    char recovery[TD_PATH_SIZE];
    TdGameResource *resource;
    TdArena listing;
    TdFileWatch watch;
    uint64_t closed_serial, project_version;
    double next_poll, next_listing, next_autosave;
} TdWorkspace;

#define TD_SCENE_SUFFIX ".scene.json"

static inline bool td_is_scene_path(const char *path) {
    return td_text_ends_with(path, TD_SCENE_SUFFIX);
}

// A plugin that cannot be loaded is left out, and scenes keep its data.
TdWorkspace *td_workspace_open(const TdWorkspaceDef *def, TdError *error);
// Unsaved edits are dropped, but for what was autosaved.
void td_workspace_close(TdWorkspace *workspace);

// The game with every unsaved edit laid over its files. Valid until the next call on the workspace,
// so retain it, or make an instance. Its registry changes when project.json or a plugin does.
const TdGameResource *td_workspace_resource(TdWorkspace *workspace);

// Differs whenever td_workspace_resource would give another revision. It costs next to nothing.
uint64_t td_workspace_serial(const TdWorkspace *workspace);

// Call it often: it notices changed files, and autosaves. True when something has changed.
bool td_workspace_poll(TdWorkspace *workspace, double now);

// Looks at the disk at once. The second is for the caller's own changes, which it takes for sure.
void td_workspace_refresh(TdWorkspace *workspace);
void td_workspace_note_changes(TdWorkspace *workspace, const TdFileChange *files, size_t count);

// The open document of a path; or that, opened if need be with what was autosaved of it.
TdDocument *td_workspace_find(const TdWorkspace *workspace, const char *path);
TdDocument *td_workspace_document(TdWorkspace *workspace, const char *path, TdError *error);

// Drops the document with its edits and its autosave.
void td_workspace_discard(TdWorkspace *workspace, TdDocument *document);
bool td_workspace_save(TdWorkspace *workspace, TdDocument *document, bool overwrite,
                       TdError *error);

// Gives the document the path that its file has been moved to. It keeps its history.
void td_workspace_relocate(TdWorkspace *workspace, TdDocument *document, const char *path);

// Refuses a path that leaves the project or stands for another.
bool td_workspace_check_meaning(const TdWorkspace *workspace, const char *path, TdError *error);
// And one that the project would not list, or that would fail on Windows. `old` is the path that
// it replaces, or NULL.
bool td_workspace_check_new_path(const TdWorkspace *workspace, const char *path, const char *old,
                                 TdError *error);
// Writes a new file and its folders, at such a path that is free.
bool td_workspace_create_file(TdWorkspace *workspace, const char *path, const char *text,
                              TdError *error);

// For closing with the user's leave to drop what is unsaved.
void td_workspace_forget_autosaves(TdWorkspace *workspace);

// Opens what an earlier run left unsaved, each as an edit that can be undone. Returns how many.
size_t td_workspace_recover(TdWorkspace *workspace);
