// A GameResource: one game, read-only and shared by its instances, as a set of extensions.
//
// Each resource is a counted, immutable revision. Revising one makes another that shares whatever
// did not change. Any thread may call these.
#pragma once

#include "runtime/base/jobs.h"
#include "runtime/base/log.h"
#include "runtime/game/registry.h"

typedef struct TdGameResource TdGameResource;

// The newest "format" of project.json.
enum {
    TD_PROJECT_FORMAT = 1
};

// A project file that a revision sees differently from its base.
typedef struct TdFileChange {
    const char *path;  // within the project
    const void *bytes; // its new contents, copied; NULL to read it from disk again
    size_t size;
} TdFileChange;

typedef struct TdExtensionOpen {
    // Being built: its extensions are not there yet, and it may die before this extension does.
    // Its registry, names, jobs, log and folder last as long as any revision.
    const TdGameResource *resource;
    const TdValue *source; // the settings as written, with lines; an empty object if none
    const void *base;      // the same extension in the base revision, or NULL
    const TdFileChange *files;
    size_t file_count;
} TdExtensionOpen;

struct TdExtensionDecl {
    TdType settings; // its name is the extension's key in project.json
    const char *doc;
    size_t size;        // of a struct that begins with the settings; 0 for the settings alone
    bool follows_files; // is opened anew by a revision that changes files

    // Checks the settings and builds the rest of the struct, which instances share: whatever in it
    // changes later must be thread-safe and unable to change a simulation's result.
    bool (*open)(void *extension, const TdExtensionOpen *open, TdError *error);
    // Runs if open was tried.
    void (*close)(void *extension);
};

typedef struct TdResourceDef {
    const TdRegistry *registry;
    const TdValue *project; // shaped as project.json, copied; NULL for all defaults
    const char *folder;     // where the project's files are; NULL for none
    TdJobs *jobs;           // optional; must outlive every revision
    TdLog log;
} TdResourceDef;

typedef struct TdRevisionDef {
    const char *start_scene;     // NULL keeps it
    const char *const *settings; // each "EXTENSION.KEY=JSON"
    size_t setting_count;
    const TdFileChange *files;
    size_t file_count;
} TdRevisionDef;

// The caller holds one count of the result.
TD_API TdGameResource *td_resource_create(const TdResourceDef *def, TdError *error);
TD_API TdGameResource *td_resource_revise(const TdGameResource *base, const TdRevisionDef *def,
                                          TdError *error);
TD_API TdGameResource *td_resource_retain(const TdGameResource *resource);
TD_API void td_resource_release(TdGameResource *resource);

// The extension's struct, or NULL if it is not registered. Valid while the revision is held.
TD_API const void *td_resource_extension(const TdGameResource *resource, const char *name);

// The project with this revision's overrides; and parts of it, "" when absent.
TD_API const TdValue *td_resource_project(const TdGameResource *resource);
TD_API const char *td_resource_name(const TdGameResource *resource);
TD_API const char *td_resource_start_scene(const TdGameResource *resource);

// The game's systems, each after those it needs; NULL past the last.
TD_API const TdGameSystemDecl *td_resource_system(const TdGameResource *resource, size_t index);

// What all revisions of one game share.
TD_API const TdRegistry *td_resource_registry(const TdGameResource *resource);
TD_API const char *td_resource_folder(const TdGameResource *resource);
TD_API TdNames *td_resource_names(const TdGameResource *resource);
TD_API TdJobs *td_resource_jobs(const TdGameResource *resource);
TD_API const TdLog *td_resource_log(const TdGameResource *resource);
TdBlockCache *td_resource_block_cache(const TdGameResource *resource);
