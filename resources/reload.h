// Hot reload: follows a project's files, and carries running games over to what they have become.
// A reloader has one thread, which also has the instances that it is given.
//
//   if (td_reloader_poll(reloader, td_clock())) {
//       const TdGameResource *next = td_reloader_prepare(reloader, &error);
//       TdGameInstance *successor = next ? td_reload_instance(running, next, NULL, &error) : NULL;
//       td_reloader_finish(reloader, successor != NULL);
//       ... replace `running` with the successor, or show the error ...
//   }
#pragma once

#include "resources/project.h"
#include "runtime/game/instance.h"

typedef struct TdReloader TdReloader;

typedef struct TdReloaderDef {
    // The revision that runs now, from a project that was opened as `reloadable`.
    const TdGameResource *resource;
    // When project.json or a plugin changes, the project is opened again with a new registry, which
    // this makes, and `overrides` is laid over it. What that points to must outlive the reloader.
    TdRegistry *(*create_registry)(const void *user, TdError *error);
    const void *user;
    TdRevisionDef overrides;
} TdReloaderDef;

TD_API TdReloader *td_reloader_create(const TdReloaderDef *def, TdError *error);
TD_API void td_reloader_destroy(TdReloader *reloader);

// The last good revision. Valid until the next td_reloader_finish.
TD_API const TdGameResource *td_reloader_resource(const TdReloader *reloader);

// Call it often; it looks at the disk ten times a second. True when there is a change to try. It
// watches project.json, the plugins, and each file that the game has looked for, found or not.
TD_API bool td_reloader_poll(TdReloader *reloader, double now);

// Makes a revision with every change that has not been taken yet, and loads the changed assets. It
// is valid until td_reloader_finish, which must follow even if this fails.
TD_API const TdGameResource *td_reloader_prepare(TdReloader *reloader, TdError *error);

// What the last td_reloader_prepare tried: paths within the project, or an engine plugin's in full.
// A tool with revisions of its own can lay these over them, if the registry is still the same.
const TdFileChange *td_reloader_changes(const TdReloader *reloader, size_t *count);

// Takes the prepared revision as the last good one, or drops it. Changes that were not taken are
// tried again with the next one.
TD_API void td_reloader_finish(TdReloader *reloader, bool taken);

// A new instance with the state of `running` on another revision of the game, once a silent fork of
// it has run a tick there without a fault. If the registry differs the state crosses as a save, so
// structs may have changed. `running` is left as it was. A NULL `log` keeps the resource's.
TD_API TdGameInstance *td_reload_instance(TdGameInstance *running, const TdGameResource *next,
                                          const TdLog *log, TdError *error);
