#include "editor/play/scratch.h"

#include "resources/assets/files.h"
#include "runtime/app/slots.h"
#include "runtime/base/disk.h"
#include "runtime/base/folder_tools.h"
#include "runtime/base/text.h"

enum {
    MOST_SAVE_BYTES = 1 << 30,
    SECONDS_KEPT = 7 * 24 * 60 * 60
};

typedef struct Copying {
    const char *to, *from;
    TdError *error;
    bool ok;
} Copying;

static void copy_file(void *user, const char *name) {
    Copying *copying = user;
    char from[TD_PATH_SIZE], to[TD_PATH_SIZE];
    if (!copying->ok || !td_path_join(copying->from, name, from) ||
        !td_path_join(copying->to, name, to) || td_file_info(from).kind != TD_FILE_REGULAR ||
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

static void remove_if_old(void *user, const char *name) {
    char path[TD_PATH_SIZE];
    if (strncmp(name, "pane-", strlen("pane-")) != 0 || !td_path_join(user, name, path))
        return;
    TdFileInfo info = td_file_info(path);
    if (info.kind == TD_FILE_FOLDER &&
        td_calendar_time() - info.modified / 1000000000 > SECONDS_KEPT)
        td_folder_remove_all(path);
}

void scratch_sweep(const char *parent) {
    TdError ignored;
    (void)td_folder_list(parent, remove_if_old, (void *)parent, &ignored);
}
