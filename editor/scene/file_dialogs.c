#include "editor/scene/file_dialogs.h"

#include "editor/model/moves.h"
#include "editor/play/mode.h"
#include "runtime/base/path.h"
#include "runtime/base/project_path.h"
#include "runtime/base/text.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_ROWS_SHOWN = 8
};

typedef struct Deleted {
    char path[TD_PROJECT_PATH_SIZE];
    uint32_t number;
} Deleted;

typedef struct FileDialogs {
    char path[TD_PROJECT_PATH_SIZE]; // that the open question is about
    bool deletes;
    TdFileUses uses;
    TD_ARRAY_OF(Deleted) deleted;
} FileDialogs;

static void draw_uses(TdEditor *editor, void *state) {
    const FileDialogs *dialogs = state;
    const TdFileUses *uses = &dialogs->uses;
    if (!uses->files.count) {
        td_gui_text(TD_TINT_DIM, "No other file names it.");
        return;
    }
    float pitch = td_gui_row_height();
    float rows = fminf((float)uses->files.count, MOST_ROWS_SHOWN + 0.5f);
    td_gui_text(TD_TINT_LABEL, "%s", dialogs->deletes ? "These will miss it:" : "These name it:");
    td_gui_begin_child("Uses", (TdVec2){0, rows * pitch}, TD_CHILD_SUNKEN);
    td_gui_push_spacing(0, 0);
    TdRows shown = td_gui_begin_rows(uses->files.count, pitch);
    for (size_t i = shown.first; i < shown.end; i++) {
        const TdFileUse *use = &uses->files.items[i];
        bool doubts = use->lines.doubtful && !(dialogs->deletes && use->lines.certain);
        int line = doubts ? use->lines.doubtful : use->lines.certain;
        const char *verdict = dialogs->deletes ? (doubts ? "perhaps" : "")
                              : doubts         ? "check by hand"
                                               : "will follow";
        if (td_gui_hit_area(use->path, (TdVec2){td_gui_room().x, pitch}, false))
            td_editor_open_outside(editor, use->path, line);
        TdGuiBox box = td_gui_item_box();
        td_gui_mark(td_editor_format(editor, "%s:%d", use->path, line), box, verdict);
        if (td_gui_hovered())
            td_gui_fill(box, TD_TINT_RAISED, 0);
        box = (TdGuiBox){box.x + td_gui_scaled(8), box.y, box.width - td_gui_scaled(16), pitch};
        td_gui_write_in(box, 1, doubts ? TD_TINT_WARNING : TD_TINT_DIM, verdict);
        box.width -= td_gui_text_size(verdict).x + td_gui_scaled(8);
        td_gui_write_in(box, 0, TD_TINT_TEXT,
                        td_editor_format(editor, "%s  %s:%d",
                                         td_editor_file_icon(editor, use->path), use->path, line));
    }
    td_gui_end_rows(shown);
    td_gui_pop_spacing();
    td_gui_end_child();
}

// Their state holds the old paths.
static bool check_stopped(const TdEditor *editor, TdError *error) {
    return !play_mode(editor)->session.panes.count ||
           td_fail(error, "stop the running games first");
}

static int doubts_first(const void *first, const void *second) {
    const TdFileUse *a = first, *b = second;
    int order = !a->lines.doubtful - !b->lines.doubtful;
    return order ? order : strcmp(a->path, b->path);
}

static void ask(TdEditor *editor, const char *path, TdQuestion question) {
    FileDialogs *dialogs = question.state = td_editor_state(editor, "file_dialogs");
    TdError error;
    question.draw_more = draw_uses;
    dialogs->deletes = question.only_confirms;
    (void)snprintf(dialogs->path, sizeof dialogs->path, "%s", path);
    TdFileUses *uses = &dialogs->uses;
    if (!check_stopped(editor, &error) ||
        !td_workspace_find_uses(editor->workspace, path, uses, &error)) {
        td_editor_report(editor, &error);
        return;
    }
    if (uses->files.count && !dialogs->deletes)
        qsort(uses->files.items, uses->files.count, sizeof *uses->files.items, doubts_first);
    td_editor_ask(editor, &question);
}

// Moving ------------------------------------------------------------------------------------------

static void report_move(TdEditor *editor, const char *from, const char *to,
                        const TdFileUses *uses) {
    unsigned followed = 0, doubtful = 0;
    for (uint32_t i = 0; i < uses->files.count; i++) {
        const TdFileUse *use = &uses->files.items[i];
        followed += use->lines.certain != 0;
        doubtful += use->lines.doubtful != 0;
        if (use->lines.doubtful)
            td_log(&editor->log, TD_LOG_WARNING, "%s:%d: may still count on %s, which is now %s",
                   use->path, use->lines.doubtful, from, to);
    }
    td_editor_say(
        editor, doubtful ? TD_LOG_WARNING : TD_LOG_INFO, "It is now %s%s.%s", to,
        followed ? td_editor_format(editor, ", and %u file%s followed", followed,
                                    followed == 1 ? "" : "s")
                 : "",
        doubtful ? td_editor_format(editor, " The console lists %u to check by hand.", doubtful)
                 : "");
}

static bool move(TdEditor *editor, void *state, const char *answer, TdError *error) {
    const FileDialogs *dialogs = state;
    char to[TD_PROJECT_PATH_SIZE];
    if (td_text_ends_with(answer, "/"))
        answer = td_editor_format(editor, "%s%s", answer, td_path_name(dialogs->path));
    if (!td_project_path_tidy(answer, to, error))
        return false;
    if (!strcmp(to, dialogs->path))
        return true;
    TdFileUses uses = {0};
    bool ok = td_workspace_move(editor->workspace, dialogs->path, to, &uses, error);
    if (ok) {
        td_editor_follow_documents(editor);
        void *own;
        const TdEditorModule *module;
        for (size_t i = 0; (module = td_editor_module(editor, i, &own)); i++)
            if (module->file_moved)
                module->file_moved(editor, own, dialogs->path, to);
        report_move(editor, dialogs->path, to, &uses);
    }
    td_file_uses_free(&uses);
    return ok;
}

void td_files_ask_to_move(TdEditor *editor, const char *path, const char *to) {
    ask(editor, path,
        (TdQuestion){td_editor_format(editor, "Rename or move %s", path),
                     "Its new path within the project. Your changes are saved first.", to, "Move",
                     move, .is_path = true});
}

// Deleting ----------------------------------------------------------------------------------------

static bool delete_path(TdEditor *editor, void *state, const char *answer, TdError *error) {
    FileDialogs *dialogs = state;
    const TdWorkspace *workspace = editor->workspace;
    Deleted deleted;
    memcpy(deleted.path, dialogs->path, sizeof deleted.path);
    if (!td_workspace_delete(editor->workspace, deleted.path, &deleted.number, error))
        return false;
    (void)TD_APPEND(&dialogs->deleted, NULL, deleted);
    // One whose file had gone before is in no trash, and stays open.
    for (uint32_t i = 0; i < workspace->documents.count; i++) {
        const char *path = workspace->documents.items[i]->path;
        const char *kept = td_editor_format(editor, "%s/" TD_TRASH_FOLDER "/%u/%s",
                                            workspace->folder, deleted.number, path);
        if (td_file_info(kept).kind == TD_FILE_REGULAR)
            td_editor_close_panel(editor, path);
    }
    td_editor_say(editor, TD_LOG_INFO, "Deleted %s. File > Restore from the trash brings it back.",
                  deleted.path);
    return true;
}

void td_files_ask_to_delete(TdEditor *editor, const char *path) {
    ask(editor, path,
        (TdQuestion){td_editor_format(editor, "Delete %s?", path),
                     "It goes to " TD_TRASH_FOLDER " in the project.", NULL, "Delete", delete_path,
                     .only_confirms = true});
}

static bool has_deleted(TdEditor *editor, void *state) {
    return ((const FileDialogs *)state)->deleted.count > 0;
}

static void restore(TdEditor *editor, void *state) {
    FileDialogs *dialogs = state;
    Deleted *deleted = dialogs->deleted.items, last = deleted[dialogs->deleted.count - 1];
    TdError error;
    if (td_workspace_restore(editor->workspace, last.path, last.number, &error)) {
        dialogs->deleted.count--;
        td_editor_say(editor, TD_LOG_INFO, "Restored %s", last.path);
        return;
    }
    // It gets another turn, after the others.
    memmove(deleted + 1, deleted, (dialogs->deleted.count - 1) * sizeof last);
    deleted[0] = last;
    td_editor_report(editor, &error);
}

static void close_module(TdEditor *editor, void *state) {
    FileDialogs *dialogs = state;
    td_file_uses_free(&dialogs->uses);
    TD_FREE_ARRAY(&dialogs->deleted, NULL);
}

static const TdEditorCommand commands[] = {
    {"Restore from the trash", "File", TD_ICON_HISTORY, restore, .enabled = has_deleted},
};

TD_EDITOR_MODULE(file_dialogs, .order = -84, .size = sizeof(FileDialogs),
                 .commands = TD_LIST(commands), .close = close_module);
