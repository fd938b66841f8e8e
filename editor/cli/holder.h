// Finding a game that can load a file which was named on the command line.
#pragma once

#include "resources/project.h"
#include "runtime/base/file.h"

// A game that can load the file, and the file's path in it.
typedef struct TdHolder {
    char file[TD_PATH_SIZE]; // resolved
    const char *given;
    TdRegistry *registry;
    TdGameResource *resource;
    const char *path;
} TdHolder;

// `given` is the path as the user wrote it.
bool td_holder_open(TdHolder *holder, const char *given, TdError *error);
void td_holder_close(TdHolder *holder);

// The caller gets one count of the asset.
TdAsset *td_holder_load(const TdHolder *holder, TdError *error);

// The library names files from its folder, which need not be where the user stands.
void td_holder_relocate(TdError *error, const TdHolder *holder, const char *given);
