#include "resources/assets.h"
#include "resources/assets/files.h"
#include "resources/assets/pack.h"

#include <zstd.h>

enum {
    COMPRESSION_LEVEL = 9,
    LEAST_SAVING = 32 // a file that shrinks by less than one part in this many is stored as it is
};

static bool check_step(const TdPackWriter *writer, int code, TdError *error) {
    return !code || td_disk_fail(error, writer->path, "write the file", code);
}

static bool put(const TdPackWriter *writer, const void *bytes, size_t size, TdError *error) {
    return check_step(writer, writer->disk->write(writer->disk->user, writer->file, bytes, size),
                      error);
}

bool td_pack_begin(TdPackWriter *writer, const TdDisk *disk, const char *path, TdError *error) {
    disk = disk ? disk : td_disk();
    *writer = (TdPackWriter){.disk = disk, .path = path};
    writer->open = check_step(writer, disk->create(disk->user, path, &writer->file), error);
    return writer->open && put(writer, TD_PACK_MAGIC, strlen(TD_PACK_MAGIC), error) &&
           put(writer, &(uint32_t){TD_PACK_FORMAT}, sizeof(uint32_t), error);
}

static bool check_file(TdPackWriter *writer, const char *path, size_t size, TdError *error) {
    char tidy[TD_PROJECT_PATH_SIZE];
    if (!td_project_path_tidy(path, tidy, error))
        return false;
    if (strcmp(tidy, path) != 0)
        return td_fail_at(error, path, 0, "a game cannot name this file; rename it");
    if (strcmp(td_buffer_text(&writer->last_path), path) >= 0)
        return td_fail_at(error, path, 0, "is added to the pack out of order, or twice");
    if (size > TD_ASSET_MOST_BYTES)
        return td_fail_at(error, path, 0, "is larger than %d MiB", TD_ASSET_MOST_BYTES >> 20);
    return writer->index.size + TD_PACK_ENTRY_BYTES + strlen(path) <= TD_PACK_MOST_INDEX_BYTES ||
           td_fail_at(error, path, 0, "the pack has too many files");
}

bool td_pack_add(TdPackWriter *writer, const char *path, const void *bytes, size_t size,
                 TdError *error) {
    if (!check_file(writer, path, size, error))
        return false;
    TdBuffer *squeezed = &writer->squeezed;
    size_t room = ZSTD_compressBound(size);
    if (!td_buffer_reserve(squeezed, room))
        return td_fail_memory(error);
    size_t stored = ZSTD_compress(squeezed->bytes, room, bytes, size, COMPRESSION_LEVEL);
    if (ZSTD_isError(stored))
        return td_fail_memory(error);
    if (stored < size - size / LEAST_SAVING)
        bytes = squeezed->bytes;
    else
        stored = size;

    td_buffer_u32(&writer->index, (uint32_t)stored);
    td_buffer_u32(&writer->index, (uint32_t)size);
    td_buffer_u64(&writer->index, td_hash(bytes, stored));
    td_buffer_u32(&writer->index, (uint32_t)strlen(path));
    td_buffer_write(&writer->index, path, strlen(path));
    writer->last_path.size = 0;
    td_buffer_write(&writer->last_path, path, strlen(path));
    writer->count++;
    return (!writer->last_path.failed || td_fail_memory(error)) &&
           put(writer, bytes, stored, error);
}

static bool put_index(TdPackWriter *writer, TdError *error) {
    TdBuffer *index = &writer->index;
    uint32_t size = (uint32_t)index->size;
    td_buffer_u32(index, writer->count);
    td_buffer_u32(index, size);
    td_buffer_u64(index, td_hash(index->bytes, index->size));
    td_buffer_write(index, TD_PACK_END_MAGIC, strlen(TD_PACK_END_MAGIC));
    return (!index->failed || td_fail_memory(error)) &&
           put(writer, index->bytes, index->size, error) &&
           check_step(writer, writer->disk->flush(writer->disk->user, writer->file), error);
}

bool td_pack_end(TdPackWriter *writer, bool ok, TdError *error) {
    const TdDisk *disk = writer->disk;
    if (writer->open) {
        ok = ok && put_index(writer, error);
        int code = disk->close(disk->user, writer->file);
        ok = ok && check_step(writer, code, error);
        if (!ok)
            (void)disk->remove(disk->user, writer->path);
    }
    td_buffer_free(&writer->index);
    td_buffer_free(&writer->last_path);
    td_buffer_free(&writer->squeezed);
    *writer = (TdPackWriter){0};
    return ok;
}
