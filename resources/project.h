// From a project on disk to a GameResource, and the `assets` extension that holds its library.
#pragma once

#include "resources/assets.h"
#include "runtime/game/resource.h"

#define TD_PROJECT_FILE "project.json"

// Registers the `assets` extension and the asset types that resources/ owns.
TD_API bool td_resources_register(TdRegistry *registry, TdError *error);

typedef struct TdProjectDef {
    const char *path; // a folder, its project.json, or a pack
    // Gains the plugins that the project lists, so give each project a registry of its own.
    TdRegistry *registry;
    TdJobs *jobs; // optional
    TdLog log;
    // Loads each plugin from a private copy, so that it can be rebuilt and loaded again meanwhile.
    bool reloadable;
} TdProjectDef;

// A number that changes when any of a project's files does, for waiting until one that would not
// open is mended. It looks at them all. 0 if there is no project at `path`.
uint64_t td_project_stamp(const char *path);

// Reads project.json and no other file but its plugins. The caller holds one count of the result.
TD_API TdGameResource *td_project_open(const TdProjectDef *def, TdError *error);

// The revision's library. Valid while the revision is held. It is looked up by name, so keep it.
TD_API TdAssets *td_resource_assets(const TdGameResource *resource);

// Calls `visit` with each path in the extensions' settings, the manifest among them, until it
// fails. `type` is the asset type that the setting wants, or NULL.
typedef bool TdFileVisit(void *user, const TdValue *path, const char *type, const char *setting,
                         TdError *error);
bool td_project_visit_files(const TdGameResource *resource, TdFileVisit *visit, void *user,
                            TdError *error);

// Fails on the first of those that is missing and has no fallback, so that a game does not start
// only to stop when it comes to need the file. Loads nothing.
TD_API bool td_project_check_files(const TdGameResource *resource, TdError *error);
