// Packs: a game's files in one, each compressed and checksummed by itself. docs/exporting.md gives
// the format. Opening one reads only its index. Any thread may use an open pack.
#pragma once

#include "runtime/base/disk.h"
#include "runtime/base/value.h"

// What an exported game's pack is called, beside its program.
#define TD_PACK_FILE "game.pack"

// The line ends show a transfer that took the file for text.
#define TD_PACK_MAGIC "TDPACK\r\n"
#define TD_PACK_END_MAGIC "TDPACKED"

enum {
    TD_PACK_FORMAT = 1,
    TD_PACK_HEAD_BYTES = 12,  // magic, format
    TD_PACK_ENTRY_BYTES = 20, // of the index, before each name: stored, size, hash, name's length
    TD_PACK_TAIL_BYTES = 24,  // count, the index's size, the hash of the index and those two, magic
    TD_PACK_MOST_INDEX_BYTES = 256 << 20
};

typedef struct TdPack TdPack;

// Whether this is a file that begins as a pack does.
bool td_pack_recognise(const char *path);

// The caller holds one count of the result. Errors carry the path as their file.
TdPack *td_pack_open(const char *path, TdError *error);
TdPack *td_pack_retain(TdPack *pack); // takes NULL
void td_pack_release(TdPack *pack);   // takes NULL

// As td_project_file_find.
bool td_pack_find(const TdPack *pack, const char *path, TdFileInfo *info, TdError *error);

// Appends a file, once its checksum is found right. On failure `out` keeps its size.
bool td_pack_read(const TdPack *pack, const char *path, TdBuffer *out, TdError *error);

// The paths, sorted.
bool td_pack_list(const TdPack *pack, TdArena *arena, TdValue *paths, TdError *error);

// Writing: begin, add files in the order of their paths' bytes, and end whatever has happened.
// The same files give the same bytes. One thread at a time.
typedef struct TdPackWriter {
    const TdDisk *disk;
    const char *path;
    intptr_t file;
    bool open;
    uint32_t count;
    TdBuffer index, last_path, squeezed;
} TdPackWriter;

// `path` is borrowed. A NULL disk is the system's.
bool td_pack_begin(TdPackWriter *writer, const TdDisk *disk, const char *path, TdError *error);
bool td_pack_add(TdPackWriter *writer, const char *path, const void *bytes, size_t size,
                 TdError *error);

// Completes and flushes the pack if `ok`. Otherwise, or if that fails, removes it and gives false.
bool td_pack_end(TdPackWriter *writer, bool ok, TdError *error);
