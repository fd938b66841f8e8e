// Cooked files, and the cache that keeps them. Private to resources/assets; any thread may call
// these. docs/asset-types.md gives the layout.
#pragma once

#include "resources/assets.h"

// The two parts of a cooked file. The second runs to the file's end.
typedef struct TdCooked {
    TdReader recipe; // what it was made from; empty in an exported file
    TdReader payload;
} TdCooked;

// Whether a file says that it is a cooked one.
bool td_cooked_is(const TdBuffer *file);
void td_cooked_write(const TdAssetTypeDecl *type, TdCooked cooked, TdBuffer *out);

// Checks the header and the checksum. The result points into `file`.
bool td_cooked_read(const TdAssetTypeDecl *type, const TdBuffer *file, TdCooked *cooked,
                    TdError *error);

// A project's entries are looked for in its own folder, and then in the user's.
enum {
    TD_CACHE_PLACES = 2
};

// `root` is a resolved folder, which has no cache unless it holds a project.
bool td_cache_read(const char *root, const char *path, int place, TdBuffer *out);

// Removes the entries in a project's own folder whose files are gone.
void td_cache_sweep(const char *root);

// Writes to the first place that allows it, whole or not at all.
bool td_cache_write(const char *root, const char *path, const TdBuffer *file, TdError *error);
