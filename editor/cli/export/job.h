// One export in progress, and its steps in their order. Private to this folder.
#pragma once

#include "editor/cli/checker.h"
#include "editor/cli/export/export.h"
#include "editor/cli/export/staging.h"
#include "resources/export_settings.h"

// The project's folder of notices for what it uses itself, and the export's folder of all notices.
#define TD_LICENSES "licenses"

typedef struct TdExportJob {
    const TdExportDef *def;
    TdExportResult *result;
    TdArena arena;
    float done;
    const char *runtime;
    TdChecker checker;
    const TdExportSettings *settings;
    TdStaging staging;
    TdValue files;     // the paths to pack, sorted
    TdValue plugins;   // the names of those that ship
    TdValue libraries; // where each that ships came from, by its path in the export
} TdExportJob;

// Text that lasts for the job; "" when memory runs out, which fails the job before it commits.
#define td_export_format(job, ...) td_export_text(td_arena_format(&(job)->arena, __VA_ARGS__))

static inline const char *td_export_text(const char *text) {
    return text ? text : "";
}

// Reports progress, and fails if the export is cancelled.
bool td_export_step(TdExportJob *job, float done, const char *verb, const char *file,
                    TdError *error);

// The sorted names in a folder, without those that begin with a dot; none if there is no folder.
TdValue td_export_list(TdExportJob *job, const char *folder);
void td_export_sort(TdValue *strings);

bool td_export_find_runtime(TdExportJob *job, TdError *error); // programs.c
bool td_export_choose_files(TdExportJob *job, TdError *error); // contents.c; checks them too
bool td_export_programs(TdExportJob *job, TdError *error);     // programs.c
bool td_export_notices(TdExportJob *job, TdError *error);      // notices.c

// libraries.c: writes a program or a library at `path` in the export, and then each library that it
// needs and that a player's machine may lack.
bool td_export_binary(TdExportJob *job, const char *source, const char *path, TdError *error);

// The shares of the progress at which the steps end.
#define TD_EXPORT_CHECKED 0.4f
#define TD_EXPORT_COPIED 0.5f
