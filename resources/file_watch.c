#include "resources/file_watch.h"

#include "runtime/base/name.h"

enum {
    MOST_FILES_A_POLL = 1000,
    MOST_POLLS_WAITED = 10 // for other files to come to rest
};

bool td_file_watch_add(TdFileWatch *watch, const char *path, const TdFileInfo *seen) {
    TdName name = td_name(path);
    if (td_map_find(&watch->known, name))
        return true;
    TdWatchedFile file = {.path = td_arena_text(&watch->paths, path, strlen(path)),
                          .seen = seen ? *seen : td_file_info(path)};
    return file.path && TD_RESERVE(&watch->files, NULL, (size_t)watch->files.count + 1) &&
           td_map_put(&watch->known, NULL, name) && TD_APPEND(&watch->files, NULL, file);
}

static void look_at(TdFileWatch *watch, TdWatchedFile *file) {
    TdFileInfo now = td_file_info(file->path);
    bool differs = now.kind != file->seen.kind || now.size != file->seen.size ||
                   now.modified != file->seen.modified;
    if (file->stirring && !differs)
        file->changed = watch->has_news = true;
    file->stirring = differs;
    file->seen = now;
}

bool td_file_watch_poll(TdFileWatch *watch) {
    uint32_t count = watch->files.count;
    bool at_rest = true;
    for (uint32_t step = 0; step < count; step++) {
        TdWatchedFile *file = &watch->files.items[(watch->next + step) % count];
        if (step < MOST_FILES_A_POLL || file->stirring)
            look_at(watch, file);
        at_rest &= !file->stirring;
    }
    watch->next = count ? (watch->next + MOST_FILES_A_POLL) % count : 0;
    if (!watch->has_news || (!at_rest && ++watch->polls_waited < MOST_POLLS_WAITED))
        return false;
    watch->has_news = false;
    watch->polls_waited = 0;
    return true;
}

void td_file_watch_free(TdFileWatch *watch) {
    TD_FREE_ARRAY(&watch->files, NULL);
    td_map_free(&watch->known, NULL);
    td_arena_free(&watch->paths);
    *watch = (TdFileWatch){0};
}
