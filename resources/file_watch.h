// Noticing that files have changed. One thread at a time.
//
// It compares each path's size and time, so it works alike on every system and file system, and it
// does not matter whether an editor overwrites a file, renames another over it or makes it anew.
#pragma once

#include "runtime/base/arena.h"
#include "runtime/base/array.h"
#include "runtime/base/file.h"
#include "runtime/base/map.h"

typedef struct TdWatchedFile {
    const char *path;
    TdFileInfo seen;
    bool stirring; // it differed at the last look, so it may be half written
    bool changed;  // it differed and has come to rest; the user clears this
} TdWatchedFile;

// Zeroed, it watches nothing.
typedef struct TdFileWatch {
    TD_ARRAY_OF(TdWatchedFile) files;
    TdMap known;
    TdArena paths;
    uint32_t next; // where the next poll goes on
    uint32_t polls_waited;
    bool has_news;
} TdFileWatch;

// Starts watching a path, which need not exist, unless it is watched already. `seen` is how the
// file was when it was read, or NULL for how it is now. False when memory runs out.
bool td_file_watch_add(TdFileWatch *watch, const char *path, const TdFileInfo *seen);

// Looks at the files, or at the next thousand of a larger set. True when some have changed since it
// was last true and all are at rest, which means the same at two polls in a row. It waits only ten
// polls for that, since a file may be rewritten without end.
bool td_file_watch_poll(TdFileWatch *watch);
void td_file_watch_free(TdFileWatch *watch);
