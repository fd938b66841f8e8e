// One revision's library: which version of each file it sees. Private to resources/.
//
// A library knows nothing of its base once it is made. It copies the base's table of changed files
// and shares the store, so a long chain of revisions costs no more than its last link.
#pragma once

#include "resources/assets/files.h"
#include "resources/assets/pack.h"
#include "resources/assets/store.h"
#include "runtime/base/jobs.h"

// What a library knows about one id. It lives as long as the library. The members that are neither
// atomic nor set at the start belong to the store's lock.
typedef struct TdAssetSlot {
    TdAssets *assets;
    TdAssetId id;
    const char *path;
    struct TdAssetSlot *target;  // itself, or for another name of a file, that file's slot
    const TdAssetTypeDecl *type; // NULL when none loads it

    atomic_bool found;
    _Atomic(TdError *) absence; // why it was not found
    TdFileInfo seen;            // the file as it was when first looked for
    _Atomic(TdAsset *) asset;
    _Atomic(TdError *) failure; // why it did not load

    TdTask task;
    atomic_bool queued, fetched;
    atomic_bool awaited; // hold it until somebody collects it
    atomic_bool kept;    // hold it for good
    bool held;           // the slot has one count of the asset
} TdAssetSlot;

// A file that differs from what the first revision saw. Shared by revisions, under the lock.
typedef struct TdAssetChange {
    size_t holders;
    uint64_t stamp;
    bool on_disk;
    size_t size;
    uint8_t bytes[];
} TdAssetChange;

typedef struct TdAssetsDef {
    const char *folder; // or a pack; NULL or "" for none
    TdNames *names;
    TdJobs *jobs;
    const TdLog *log;
    const void *registry;
    size_t budget;
} TdAssetsDef;

struct TdAssets {
    TdAssetsDef def;
    char root[TD_PATH_SIZE];
    TdSpellings spellings;
    TdPack *pack; // the files, if `root` is one
    TdAssetStore *store;
    TD_ARRAY_OF(const TdAssetTypeDecl *) types;
    TdMap changes; // by id: a TdAssetChange
    TdMap aliases; // by id: the id that it stands for
    uint64_t aliases_stamp;
    TD_ARRAY_OF(TdAssetId) manifest;

    _Atomic(struct TdSlotTable *) table;
    TD_ARRAY_OF(TdAssetSlot *) slots;
    TdMap warned; // a set of ids, under the lock
    atomic_bool closing;
    atomic_bool has_cooked;
    atomic_uint deferrals; // how often td_assets_try_acquire has said that an asset is pending
};

// The input of every asset that asked for another by name: aliases decide what it got.
#define TD_ALIASES_INPUT ((TdAssetId)1)

// Making one, on one thread: create, add what it has, then inherit if there is a base.
TdAssets *td_assets_create(const TdAssetsDef *def, TdAssets *base, TdError *error);
bool td_assets_add_type(TdAssets *assets, const TdAssetTypeDecl *type, TdError *error);
bool td_assets_add_alias(TdAssets *assets, const char *name, const char *path, bool preload,
                         TdError *error);
bool td_assets_add_change(TdAssets *assets, const char *path, const void *bytes, size_t size,
                          TdError *error);
bool td_assets_inherit(TdAssets *assets, TdAssets *base, TdError *error);
void td_assets_destroy(TdAssets *assets);

// The stamp that this library gives a file.
uint64_t td_assets_stamp(const TdAssets *assets, TdAssetId id);

// Whether this file went into a cooked asset that the library has loaded, or one is being cooked.
bool td_assets_has_cooked_from(TdAssets *assets, TdAssetId file);

// Under the lock: the slot's asset, which is another revision's if that one fits, or else new.
TdAsset *td_slot_asset(TdAssetSlot *slot);

// Under the lock: makes the slot hold its asset if it is loaded, and says whether it does.
bool td_slot_hold(TdAssetSlot *slot);
