#include "editor/play/scratch.h"

#include "runtime/app/slots.h"
#include "runtime/base/disk.h"
#include "runtime/base/text.h"

#include <stdio.h>

enum {
    MOST_SAVE_BYTES = 1 << 30,
    SECONDS_KEPT = 7 * 24 * 60 * 60
};

static bool join(const char *folder, const char *name, char path[TD_PATH_SIZE]) {
    return snprintf(path, TD_PATH_SIZE, "%s/%s", folder, name) < TD_PATH_SIZE;
}

typedef struct Copying {
    const char *to, *from;
    TdError *error;
    bool ok;
} Copying;

static void copy_file(void *user, const char *name) {
    Copying *copying = user;
    char from[TD_PATH_SIZE], to[TD_PATH_SIZE];
    if (!copying->ok || !join(copying->from, name, from) || !join(copying->to, name, to) ||
        td_file_info(from).kind != TD_FILE_REGULAR ||
        !(td_text_ends_with(name, TD_SLOT_SUFFIX) || td_text_ends_with(name, ".profile") ||
          td_text_ends_with(name, TD_BACKUP_SUFFIX)))
        return;
    TdBuffer bytes = {0};
    copying->ok = td_folder_make(copying->to, copying->error) &&
                  td_file_read(from, MOST_SAVE_BYTES, &bytes, copying->error) &&
                  td_file_write(to, bytes.bytes, bytes.size, copying->error);
    td_buffer_free(&bytes);
}

bool scratch_fill(const char *to, const char *from, TdError *error) {
    Copying copying = {to, from, error, true};
    return td_file_info(from).kind != TD_FILE_FOLDER ||
           (td_folder_list(from, copy_file, &copying, error) && copying.ok);
}

typedef struct Folder {
    const char *path;
} Folder;

static void remove_file(void *user, const char *name) {
    char path[TD_PATH_SIZE];
    if (join(((const Folder *)user)->path, name, path))
        (void)td_disk()->remove(td_disk()->user, path);
}

void scratch_remove(const char *folder) {
    TdError ignored;
    if (td_folder_list(folder, remove_file, &(Folder){folder}, &ignored))
        (void)td_folder_remove(folder);
}

static void remove_if_old(void *user, const char *name) {
    char path[TD_PATH_SIZE];
    if (strncmp(name, "pane-", strlen("pane-")) != 0 ||
        !join(((const Folder *)user)->path, name, path))
        return;
    TdFileInfo info = td_file_info(path);
    if (info.kind == TD_FILE_FOLDER &&
        td_calendar_time() - info.modified / 1000000000 > SECONDS_KEPT)
        scratch_remove(path);
}

void scratch_sweep(const char *parent) {
    TdError ignored;
    (void)td_folder_list(parent, remove_if_old, &(Folder){parent}, &ignored);
}
