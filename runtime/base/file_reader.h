// A file kept open to read parts of it. Any number of threads may read at once.
// Errors have no place.
#pragma once

#include "runtime/base/file.h"

typedef struct TdFileReader {
    intptr_t handle;
    uint64_t size; // when it was opened
} TdFileReader;

bool td_file_reader_open(TdFileReader *reader, const char *path, TdError *error);
void td_file_reader_close(const TdFileReader *reader);

// Reads exactly `size` bytes.
bool td_file_reader_read(const TdFileReader *reader, uint64_t offset, void *bytes, size_t size,
                         TdError *error);
