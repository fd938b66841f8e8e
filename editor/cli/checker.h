// Checking a project without running it: loads its files, and makes each scene's entities in an
// instance that is never started. Whatever is logged meanwhile, a warning included, is a problem.
// One thread at a time.
#pragma once

#include "resources/project.h"
#include "runtime/base/map.h"

// It must stay in place while it is open.
typedef struct TdChecker {
    TdRegistry *registry;
    TdGameResource *resource;
    TdAssets *assets;
    TdValue paths; // of all the project's files, sorted
    size_t files, problems;
    TdArena arena; // check its `failed` at the end

    TdLog log;
    TdValue scenes; // those that load
    TdMap reported;
    const char *script;          // the one being read
    const struct TdGraph *graph; // if it is one
} TdChecker;

// Opens the project and checks its settings. Each problem goes to `log` once. Close it either way.
bool td_checker_open(TdChecker *check, const char *project, const TdLog *log, TdError *error);
void td_checker_close(TdChecker *check);

// `path` must last as long as the checker.
void td_checker_file(TdChecker *check, const char *path);

// Makes the entities of each scene among the files so far.
void td_checker_scenes(TdChecker *check);

void td_checker_report(TdChecker *check, const TdError *error);
