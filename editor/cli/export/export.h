// Exporting a game: from a project to a folder that players can run. For the tool and the editor.
#pragma once

#include "runtime/base/file.h"
#include "runtime/base/log.h"

typedef enum TdExportTarget {
    TD_EXPORT_LINUX,
    TD_EXPORT_WINDOWS,
#ifdef _WIN32
    TD_EXPORT_HOST = TD_EXPORT_WINDOWS
#else
    TD_EXPORT_HOST = TD_EXPORT_LINUX
#endif
} TdExportTarget;

#define TD_EXPORT_TARGET_NAMES TD_NAMES("linux", "windows")

typedef struct TdExportDef {
    const char *project, *folder;
    TdExportTarget target;
    const char *runtime; // the folder with the target's player and plugins; NULL to look for it
    const char *player;  // a game's own program, in place of the runtime's; optional
    TdLog log;           // hears warnings, and each problem in the project
    // Optional: told the share that is done, which only grows, and what is next. False cancels.
    bool (*progress)(void *user, float done, const char *verb, const char *file);
    void *user;
} TdExportDef;

typedef struct TdExportResult {
    char program[TD_PATH_SIZE]; // the executable, within the folder
    size_t packed;              // files of the project
    uint64_t bytes;             // of the whole folder
} TdExportResult;

// On any thread. When it fails, the folder is as it was.
bool td_export(const TdExportDef *def, TdExportResult *result, TdError *error);
