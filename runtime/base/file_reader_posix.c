#define _GNU_SOURCE
#include "runtime/base/file_reader.h"

#include "runtime/base/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

bool td_file_reader_open(TdFileReader *reader, const char *path, TdError *error) {
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); // a pipe must not make it wait
    off_t size = file < 0 ? -1 : lseek(file, 0, SEEK_END);
    *reader = (TdFileReader){file, (uint64_t)size};
    if (size >= 0)
        return true;
    (void)td_disk_fail(error, NULL, "open the file", errno);
    if (file >= 0)
        close(file);
    return false;
}

void td_file_reader_close(const TdFileReader *reader) {
    close((int)reader->handle);
}

bool td_file_reader_read(const TdFileReader *reader, uint64_t offset, void *bytes, size_t size,
                         TdError *error) {
    for (size_t done = 0; done < size;) {
        ssize_t got =
            pread((int)reader->handle, (char *)bytes + done, size - done, (off_t)(offset + done));
        if (got == 0)
            return td_fail(error, "the file is cut short");
        if (got < 0 && errno != EINTR)
            return td_disk_fail(error, NULL, "read the file", errno);
        done += got > 0 ? (size_t)got : 0;
    }
    return true;
}
