#include "resources/assets.h"
#include "resources/assets/files.h"
#include "resources/assets/pack.h"
#include "runtime/base/file_reader.h"
#include "runtime/base/text.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#define WAY_OUT "; copy or export the game again"
#define fail_damaged(error, format, ...)                                                           \
    td_fail(error, "the pack is damaged: " format WAY_OUT, __VA_ARGS__)

// No block of zstd is shorter than four bytes, or gives more than 128 KiB.
enum {
    MOST_EXPANSION = ZSTD_BLOCKSIZE_MAX / 4
};

typedef struct Entry {
    const char *path;
    uint64_t offset, hash;
    uint32_t stored, size; // equal when it is not compressed
} Entry;

struct TdPack {
    atomic_int holders;
    TdFileReader file;
    TdArena arena;
    const char *path;
    Entry *entries;
    uint32_t count;
};

static bool begins_as_pack(const TdFileReader *file, uint32_t *format, TdError *error) {
    uint8_t head[TD_PACK_HEAD_BYTES];
    if (!td_file_reader_read(file, 0, head, sizeof head, error))
        return false;
    memcpy(format, head + strlen(TD_PACK_MAGIC), sizeof *format);
    return !memcmp(head, TD_PACK_MAGIC, strlen(TD_PACK_MAGIC)) ||
           td_fail(error, "is not a pack, or its beginning is damaged");
}

bool td_pack_recognise(const char *path) {
    TdFileReader file;
    TdError ignored;
    if (!td_file_reader_open(&file, path, &ignored))
        return false;
    bool is_pack = begins_as_pack(&file, &(uint32_t){0}, &ignored);
    td_file_reader_close(&file);
    return is_pack;
}

static bool is_tidy(const char *path, size_t length) {
    char tidy[TD_PROJECT_PATH_SIZE];
    TdError ignored;
    return strlen(path) == length && td_project_path_tidy(path, tidy, &ignored) &&
           !strcmp(tidy, path);
}

static bool read_entry(TdPack *pack, uint32_t number, TdReader *index, TdError *error) {
    Entry *entry = &pack->entries[number];
    const Entry *before = number ? entry - 1 : NULL;
    entry->offset = before ? before->offset + before->stored : TD_PACK_HEAD_BYTES;
    entry->stored = td_reader_u32(index);
    entry->size = td_reader_u32(index);
    entry->hash = td_reader_u64(index);
    uint32_t length = td_reader_u32(index);
    const uint8_t *name = td_reader_take(index, length);
    if (!name || index->failed)
        return fail_damaged(error, "its index ends within file %" PRIu32, number + 1);
    if (!(entry->path = td_arena_text(&pack->arena, (const char *)name, length)))
        return td_fail_memory(error);
    if (!is_tidy(entry->path, length))
        return fail_damaged(error, "file %" PRIu32 " has no proper path", number + 1);
    if (before && strcmp(before->path, entry->path) >= 0)
        return fail_damaged(error, "\"%.200s\" is out of order or there twice", entry->path);
    if (entry->size > TD_ASSET_MOST_BYTES || entry->stored > entry->size ||
        entry->size > (uint64_t)entry->stored * MOST_EXPANSION)
        return fail_damaged(error, "\"%.200s\" has an impossible size", entry->path);
    return true;
}

static bool read_entries(TdPack *pack, TdReader index, uint64_t data_end, TdError *error) {
    if (pack->count > index.left / TD_PACK_ENTRY_BYTES)
        return fail_damaged(error, "its index is too short for %" PRIu32 " files", pack->count);
    if (!(pack->entries = td_arena_alloc(&pack->arena, (pack->count + 1) * sizeof(Entry))))
        return td_fail_memory(error);
    uint64_t end = TD_PACK_HEAD_BYTES;
    for (uint32_t i = 0; i < pack->count; i++) {
        if (!read_entry(pack, i, &index, error))
            return false;
        end += pack->entries[i].stored;
    }
    return (!index.left && end == data_end) ||
           fail_damaged(error, "%s", "its index does not add up to its size");
}

static bool read_index(TdPack *pack, TdError *error) {
    uint8_t bytes[TD_PACK_TAIL_BYTES];
    uint64_t size = pack->file.size;
    bool has_room = size >= TD_PACK_HEAD_BYTES + sizeof bytes;
    if (has_room &&
        !td_file_reader_read(&pack->file, size - sizeof bytes, bytes, sizeof bytes, error))
        return false;
    TdReader tail = {bytes, has_room ? sizeof bytes : 0};
    pack->count = td_reader_u32(&tail);
    uint32_t index_size = td_reader_u32(&tail);
    uint64_t hash = td_reader_u64(&tail);
    if (!has_room || memcmp(tail.at, TD_PACK_END_MAGIC, tail.left) != 0)
        return fail_damaged(error, "%s", "it is cut short, or its end is overwritten");
    if (index_size > TD_PACK_MOST_INDEX_BYTES ||
        index_size > size - TD_PACK_HEAD_BYTES - sizeof bytes)
        return fail_damaged(error, "%s", "its index has an impossible size");

    uint64_t start = size - sizeof bytes - index_size;
    size_t hashed = index_size + 2 * sizeof(uint32_t);
    uint8_t *index = td_alloc(NULL, hashed);
    bool ok = (index || td_fail_memory(error)) &&
              td_file_reader_read(&pack->file, start, index, hashed, error) &&
              (td_hash(index, hashed) == hash ||
               fail_damaged(error, "%s", "its index fails its checksum")) &&
              read_entries(pack, (TdReader){index, index_size}, start, error);
    if (index)
        td_free(NULL, index, hashed);
    return ok;
}

static bool read_pack(TdPack *pack, const char *path, TdError *error) {
    uint32_t format;
    if (!(pack->path = td_arena_text(&pack->arena, path, strlen(path))))
        return td_fail_memory(error);
    if (!begins_as_pack(&pack->file, &format, error))
        return false;
    if (!format || format > TD_PACK_FORMAT)
        return td_fail(error,
                       "the pack has format %" PRIu32 ", but this engine reads up to %d; use the "
                       "program that came with it",
                       format, TD_PACK_FORMAT);
    return read_index(pack, error);
}

TdPack *td_pack_open(const char *path, TdError *error) {
    TdPack *pack = TD_NEW(NULL, TdPack);
    if (!pack) {
        (void)td_fail_memory(error);
    } else if (!td_file_reader_open(&pack->file, path, error)) {
        TD_DELETE(NULL, pack);
    } else {
        pack->holders = 1;
        if (read_pack(pack, path, error))
            return pack;
        td_pack_release(pack);
    }
    td_error_locate(error, path, 0);
    return NULL;
}

TdPack *td_pack_retain(TdPack *pack) {
    if (pack)
        pack->holders++;
    return pack;
}

void td_pack_release(TdPack *pack) {
    if (!pack || --pack->holders)
        return;
    td_file_reader_close(&pack->file);
    td_arena_free(&pack->arena);
    TD_DELETE(NULL, pack);
}

// Files ---------------------------------------------------------------------------------------

static int compare_path(const void *path, const void *entry) {
    return strcmp(path, ((const Entry *)entry)->path);
}

static const Entry *find(const TdPack *pack, const char *path, TdError *error) {
    const Entry *entry = bsearch(path, pack->entries, pack->count, sizeof *entry, compare_path);
    if (entry)
        return entry;
    TdSuggestion suggestion = {.wanted = path, .distance = SIZE_MAX};
    for (uint32_t i = 0; i < pack->count; i++) {
        const char *real = pack->entries[i].path;
        if (strlen(real) == strlen(path) && td_text_ends_with(real, path)) {
            (void)td_fail(error, "\"%s\" is spelt \"%s\" on disk; the case of a path must match",
                          path, real);
            return NULL;
        }
        size_t distance = td_path_distance(path, real);
        if (distance < suggestion.distance)
            suggestion = (TdSuggestion){path, real, distance};
    }
    (void)td_fail(error, "the project has no file \"%s\"", path);
    td_error_suggest(error, &suggestion);
    return NULL;
}

bool td_pack_find(const TdPack *pack, const char *path, TdFileInfo *info, TdError *error) {
    const Entry *entry = find(pack, path, error);
    *info = entry ? (TdFileInfo){TD_FILE_REGULAR, entry->size} : (TdFileInfo){0};
    return entry != NULL;
}

static bool read_stored(const TdPack *pack, const Entry *entry, TdBuffer *out, TdError *error) {
    uint8_t *bytes = td_buffer_extend(out, entry->stored);
    if (!bytes)
        return td_fail_memory(error);
    if (!td_file_reader_read(&pack->file, entry->offset, bytes, entry->stored, error))
        return td_fail_within(error, "%.200s", entry->path);
    return td_hash(bytes, entry->stored) == entry->hash ||
           fail_damaged(error, "\"%.200s\" fails its checksum", entry->path);
}

static bool expand(const Entry *entry, const TdBuffer *stored, TdBuffer *out, TdError *error) {
    if (ZSTD_getFrameContentSize(stored->bytes, stored->size) == entry->size) {
        uint8_t *bytes = td_buffer_extend(out, entry->size);
        size_t size = bytes ? ZSTD_decompress(bytes, entry->size, stored->bytes, stored->size) : 0;
        if (!bytes || ZSTD_getErrorCode(size) == ZSTD_error_memory_allocation)
            return td_fail_memory(error);
        if (size == entry->size)
            return true;
    }
    return fail_damaged(error, "\"%.200s\" does not expand to its size", entry->path);
}

bool td_pack_read(const TdPack *pack, const char *path, TdBuffer *out, TdError *error) {
    const Entry *entry = find(pack, path, error);
    size_t before = out->size;
    TdBuffer stored = {0};
    bool ok = entry && (entry->stored == entry->size ? read_stored(pack, entry, out, error)
                                                     : read_stored(pack, entry, &stored, error) &&
                                                           expand(entry, &stored, out, error));
    td_buffer_free(&stored);
    if (!ok) {
        out->size = before;
        td_error_locate(error, pack->path, 0);
    }
    return ok;
}

bool td_pack_list(const TdPack *pack, TdArena *arena, TdValue *paths, TdError *error) {
    *paths = td_list();
    for (uint32_t i = 0; i < pack->count; i++) {
        const char *path = td_arena_format(arena, "%s", pack->entries[i].path);
        if (path)
            td_value_add(arena, paths, NULL, td_string(path));
    }
    return !arena->failed || td_fail_memory(error);
}
