// The asset library: a project's files, loaded when first asked for and shared by all instances.
// It knows no asset type; whoever owns one registers its loader. Any thread may call these.
//
// An id is the name of a path, an alias or a manifest name, and its spelling must be among the
// game's names. A library belongs to one revision, so it gives the same answer to the same question
// each time, failures included; asking again for what is loaded, or has failed, takes no lock.
#pragma once

#include "runtime/base/log.h"
#include "runtime/base/name.h"
#include "runtime/base/value.h"

typedef struct TdAssets TdAssets;
typedef struct TdAsset TdAsset;

// The registry kind of a TdAssetTypeDecl:
// td_registry_add(registry, TD_KIND_ASSET_TYPE, type.name, &type, error)
#define TD_KIND_ASSET_TYPE "asset type"

enum {
    TD_ASSET_MOST_BYTES = 1 << 30, // of one file
    TD_ASSET_MOST_DEPTH = 64       // of a chain of assets that need each other
};

// What a loader is given, and what it fills in.
typedef struct TdAssetLoad {
    TdAssets *assets;     // lasts for the call; reach other assets through td_asset_load_dependency
    const char *path;     // within the project; lives as long as `names`
    const uint8_t *bytes; // the file, with a zero after it; lasts for the call
    size_t size;
    TdNames *names;
    const TdLog *log;
    const void *registry; // the game's TdRegistry

    void *data;       // out: the immutable result
    size_t data_size; // out: the memory that it holds
    // Out, optional: does ahead what drawing would do when it first meets the data. It runs in the
    // background before td_assets_try_acquire gives the asset, perhaps twice and at once.
    void (*prepare)(const void *data, TdAssets *assets, TdAssetId id);
} TdAssetLoad;

typedef struct TdAssetTypeDecl {
    const char *name; // "image"
    const char *doc;
    const char *const *extensions; // TD_NAMES(".png"); the longest match wins, in any case
    bool is_text;                  // the bytes have been through td_text_decode
    bool has_fallback;             // a missing file is a warning while a game runs, not an error
    // On any thread. An error without a place is given the file's. A failure frees what it made.
    bool (*load)(TdAssetLoad *load, TdError *error);
    // On any thread; must not call the library.
    void (*unload)(void *data);
    // Optional: adds facts about the asset to `object`, for `tandem inspect` and the editor.
    void (*describe)(const void *data, TdArena *arena, TdValue *object);
    // Optional: turns the file, and those that it reaches as a loader would, into the bytes that
    // `load` is then given. They are cached and exported, so `load` must not trust them, and the
    // same files must give the same bytes. Raise `cook_version` when the result would differ.
    bool (*cook)(TdAssetLoad *load, TdBuffer *out, TdError *error);
    uint32_t cook_version;
} TdAssetTypeDecl;

// Using assets --------------------------------------------------------------------------------

// Loads the asset if need be, blocking, and gives the caller one count of it. `type` names the type
// that the caller expects, or is NULL for any. When the file is missing or of another type, the
// error has no place, so that the caller can give its own with td_error_asked_by.
TD_API TdAsset *td_assets_acquire(TdAssets *assets, TdAssetId id, const char *type, TdError *error);

// The same for drawing and sound, which must not wait: an asset that is not loaded yet starts to
// load on the job system, and the result is NULL with `*pending` set. Never for simulation code.
TD_API TdAsset *td_assets_try_acquire(TdAssets *assets, TdAssetId id, const char *type,
                                      bool *pending, TdError *error);

// A count may outlive its revision, but not the game's last one.
TD_API TdAsset *td_asset_retain(TdAsset *asset);
TD_API void td_asset_release(TdAsset *asset); // takes NULL

TD_API const void *td_asset_data(const TdAsset *asset);
TD_API const char *td_asset_path(const TdAsset *asset);
TD_API const TdAssetTypeDecl *td_asset_type(const TdAsset *asset);

// Differs between any two loads: a key for what presentation derives from the data.
TD_API uint64_t td_asset_serial(const TdAsset *asset);

// Checks, without loading, that a path names a file of the project in its exact spelling, and of
// that type unless `type` is NULL. The error has no place.
TD_API bool td_assets_check_path(TdAssets *assets, const char *path, const char *type,
                                 TdError *error);

// Whether a game goes on without this file, where one of that type (or any, for NULL) is wanted.
TD_API bool td_assets_has_fallback(TdAssets *assets, const char *path, const char *type);

// Logs why an asset that has a fallback cannot be used, unless this revision has already said so.
TD_API void td_assets_warn(TdAssets *assets, TdAssetId id, const TdError *error);

// Says who wanted an asset: as the error's place if it has none, and otherwise after its message.
TD_API void td_error_asked_by(TdError *error, const char *file, int line);

// Inside a loader, on its thread --------------------------------------------------------------

// Another asset's data, which then lives as long as this asset does and reloads it when it changes.
// A cycle is an error that names it.
TD_API const void *td_asset_load_dependency(TdAssetLoad *load, TdAssetId id, const char *type,
                                            TdError *error);

// Appends the bytes of another file, such as a model's buffer. A change to it reloads this asset.
TD_API bool td_asset_load_file(TdAssetLoad *load, TdAssetId id, TdBuffer *out, TdError *error);

// Whether another file is there, and if not, why. This asset loads again when that file changes,
// but is cooked again only when it comes or goes.
TD_API bool td_asset_load_find(TdAssetLoad *load, TdAssetId id, TdError *error);

// The id of a path that is written relative to the folder of the file being loaded.
TD_API bool td_asset_load_relative(TdAssetLoad *load, const char *path, TdAssetId *id,
                                   TdError *error);

// Loading ahead -------------------------------------------------------------------------------

typedef struct TdAssetProgress {
    size_t done, total; // an asset that failed counts as done, and is logged as a warning
} TdAssetProgress;

// Starts loading the manifest on the job system, unless that has begun, and says how far it is.
// The library then holds those assets for as long as it lives.
TD_API TdAssetProgress td_assets_preload(TdAssets *assets);

// Starts loading one asset, without holding it. True once it has loaded or failed.
TD_API bool td_assets_prefetch(TdAssets *assets, TdAssetId id);

// For tools -----------------------------------------------------------------------------------

// The type that loads this path, or NULL.
TD_API const TdAssetTypeDecl *td_assets_type_of(const TdAssets *assets, const char *path);

// The path that an alias, a manifest name or an untidy path stands for. It lives as long as the
// game's names, and need not exist.
TD_API const char *td_assets_resolve(TdAssets *assets, const char *path, TdError *error);

// Appends a file's bytes as this revision sees them.
TD_API bool td_assets_read(TdAssets *assets, const char *path, TdBuffer *out, TdError *error);

// Appends the cooked form of a file whose type has `cook`, from the cache if that is fresh. Stored
// under the file's own path in its place, it loads without an importer or the files that went in.
TD_API bool td_assets_cook(TdAssets *assets, const char *path, TdBuffer *out, TdError *error);

// The paths of the files on disk as a sorted list of strings. It leaves out names that begin with
// ".", and folders that hold a CMake build or a project of their own.
TD_API bool td_assets_list(TdAssets *assets, TdArena *arena, TdValue *paths, TdError *error);

// Of all the game's revisions together.
typedef struct TdAssetStatistics {
    size_t loaded, bytes;      // now
    uint64_t loads, evictions; // so far
} TdAssetStatistics;

TD_API TdAssetStatistics td_assets_statistics(TdAssets *assets);
