// File > Export: runs an export on a thread of its own, and shows how far it is.
#include "editor/cli/export/export.h"
#include "editor/shell/shell.h"
#include "runtime/base/path.h"
#include "runtime/base/thread.h"

#include <stdio.h>
#include <stdlib.h>

#define DIALOG "Export"

enum {
    MOST_LINES_KEPT = 100
};

// What the thread and the dialog share, under the lock.
typedef struct Report {
    float done;
    char doing[256];
    TdBuffer lines; // each a byte for its TdLogLevel, and terminated text
    size_t line_count;
    bool cancelled, finished;
} Report;

typedef struct Exporter {
    bool opening;
    int target;
    char folder[TD_PATH_SIZE];

    TdThread *thread; // NULL unless it runs; it has the next members to itself meanwhile
    char project[TD_PATH_SIZE], destination[TD_PATH_SIZE];
    bool ok;
    TdExportResult result;
    TdError error;

    TdMutex lock;
    Report report;
} Exporter;

// The thread --------------------------------------------------------------------------------------

static bool note_progress(void *user, float done, const char *verb, const char *file) {
    Exporter *self = user;
    td_mutex_lock(&self->lock);
    self->report.done = done;
    (void)snprintf(self->report.doing, sizeof self->report.doing, "%s %s", verb, file);
    bool goes_on = !self->report.cancelled;
    td_mutex_unlock(&self->lock);
    return goes_on;
}

static void note_line(void *user, TdLogLevel level, const char *line) {
    Exporter *self = user;
    td_mutex_lock(&self->lock);
    if (self->report.line_count++ < MOST_LINES_KEPT)
        td_buffer_format(&self->report.lines, "%c%s%c", level, line, 0);
    td_mutex_unlock(&self->lock);
}

static void work(void *user) {
    Exporter *self = user;
    TdExportDef def = {self->project,
                       self->destination,
                       (TdExportTarget)self->target,
                       .log = {note_line, self},
                       .progress = note_progress,
                       .user = self};
    self->ok = td_export(&def, &self->result, &self->error);
    td_mutex_lock(&self->lock);
    self->report.finished = true;
    td_mutex_unlock(&self->lock);
}

static void forget_report(Exporter *self) {
    td_buffer_free(&self->report.lines);
    self->report = (Report){0};
}

// No shell has seen the text, and a folder named "~" is a dangerous thing to have to delete.
static const char *whole_path(TdEditor *editor, const char *folder) {
    const char *home = getenv("HOME");
    if (home && folder[0] == '~' && (!folder[1] || td_path_is_separator(folder[1])))
        return td_editor_format(editor, "%s%s", home, folder + 1);
    return td_path_is_absolute(folder)
               ? folder
               : td_editor_format(editor, "%s/%s", editor->workspace->folder, folder);
}

static void start(TdEditor *editor, Exporter *self) {
    forget_report(self);
    memcpy(self->project, editor->workspace->folder, sizeof self->project);
    (void)snprintf(self->destination, sizeof self->destination, "%s",
                   whole_path(editor, self->folder));
    self->ok = false;
    if (!td_shell_save(editor, NULL))
        (void)td_fail(&self->error, "Your changes could not be saved, so nothing was exported.");
    else if (!(self->thread = td_thread_start(work, self)))
        (void)td_fail(&self->error, "The system would not start a thread.");
    if (!self->thread)
        self->report.finished = true;
}

static void cancel(Exporter *self) {
    td_mutex_lock(&self->lock);
    self->report.cancelled = true;
    td_mutex_unlock(&self->lock);
}

static void update(TdEditor *editor, void *state) {
    Exporter *self = state;
    if (!self->thread)
        return;
    td_mutex_lock(&self->lock);
    bool finished = self->report.finished;
    td_mutex_unlock(&self->lock);
    td_editor_redraw(editor, finished ? 0 : 0.05);
    if (!finished)
        return;
    td_thread_join(self->thread);
    self->thread = NULL;
    editor->shell->frames_owed = 4; // for the dialog to fit what it now says
    if (self->ok)
        td_editor_say(editor, TD_LOG_INFO, "Exported %s/%s", self->folder, self->result.program);
}

static void close_exporter(TdEditor *editor, void *state) {
    Exporter *self = state;
    cancel(self);
    if (self->thread)
        td_thread_join(self->thread);
    forget_report(self);
}

// The dialog --------------------------------------------------------------------------------------

// The last folder is kept for each project and target.
static const char *folder_key(TdEditor *editor, const Exporter *self) {
    return td_editor_format(editor, "export %s %s", TD_EXPORT_TARGET_NAMES[self->target],
                            editor->workspace->folder);
}

static void suggest_folder(TdEditor *editor, Exporter *self) {
    const TdValue *last = td_editor_recall(editor, folder_key(editor, self));
    if (last && last->kind == TD_VALUE_STRING)
        (void)snprintf(self->folder, sizeof self->folder, "%s", last->text);
    else
        (void)snprintf(self->folder, sizeof self->folder, "export/%s",
                       TD_EXPORT_TARGET_NAMES[self->target]);
}

static void draw_choices(TdEditor *editor, Exporter *self) {
    td_gui_begin_disabled(self->thread != NULL);
    td_gui_form_row("Target", "The system that the players have.", TD_TINT_LABEL);
    if (td_gui_choice("##target", &self->target, TD_NAMES("Linux", "Windows"))) {
        suggest_folder(editor, self);
        forget_report(self);
    }
    td_gui_form_row("Folder", "New, empty or an earlier export. It starts at the project's.",
                    TD_TINT_LABEL);
    (void)td_gui_input("##folder", NULL, self->folder, sizeof self->folder, 0);
    td_gui_end_disabled();
}

static void draw_bar(const Exporter *self) {
    const Report *report = &self->report;
    bool failed = !self->thread && !self->ok;
    td_gui_space(td_gui_room().x, td_gui_scaled(8));
    TdGuiBox box = td_gui_item_box();
    td_gui_mark("progress", box, self->thread ? "running" : failed ? "failed" : "done");
    td_gui_fill(box, TD_TINT_FIELD, box.height / 2);
    box.width = box.height + (box.width - box.height) * report->done;
    td_gui_fill(box,
                self->thread ? TD_TINT_ACCENT
                : failed     ? TD_TINT_DIM
                             : TD_TINT_GOOD,
                box.height / 2);
}

static void draw_lines(Report *report) {
    td_gui_begin_child("problems", (TdVec2){0, td_gui_scaled(150)},
                       TD_CHILD_SUNKEN | TD_CHILD_PADDED);
    const char *at = td_buffer_text(&report->lines), *end = at + report->lines.size;
    for (; !report->lines.failed && at < end; at += 1 + strlen(at + 1) + 1) {
        td_gui_wrapped(*at == TD_LOG_ERROR ? TD_TINT_ERROR : TD_TINT_WARNING, "%s", at + 1);
        td_gui_mark("problem", td_gui_item_box(), at + 1);
    }
    if (report->line_count > MOST_LINES_KEPT)
        td_gui_text(TD_TINT_DIM, "and %zu more", report->line_count - MOST_LINES_KEPT);
    td_gui_end_child();
}

static void draw_report(TdEditor *editor, Exporter *self) {
    Report *report = &self->report;
    draw_bar(self);
    if (self->thread) {
        td_gui_space(td_gui_room().x, td_gui_line_height());
        td_gui_write_in(td_gui_item_box(), 0, TD_TINT_LABEL,
                        report->cancelled ? "Cancelling" : report->doing);
    } else if (self->ok) {
        td_gui_wrapped(TD_TINT_GOOD, TD_ICON_CHECK " Exported %s/%s (%.1f MiB)", self->folder,
                       self->result.program, (double)self->result.bytes / (1 << 20));
    } else if (report->cancelled) {
        td_gui_wrapped(TD_TINT_LABEL, "Cancelled. The folder is as it was.");
    } else {
        const char *file = self->error.file;
        file = !strcmp(file, self->project)       ? "The project "
               : !strcmp(file, self->destination) ? td_editor_format(editor, "%s: ", self->folder)
                                                  : NULL;
        td_gui_wrapped(TD_TINT_ERROR, "%s%s", file ? file : "",
                       file ? self->error.message
                            : td_error_text(&self->error, (char[TD_ERROR_TEXT_SIZE]){0}));
    }
    if (report->line_count)
        draw_lines(report);
}

static void draw_dialog(TdEditor *editor, void *state) {
    Exporter *self = state;
    if (self->opening)
        td_gui_open_popup(DIALOG);
    self->opening = false;
    if (!td_gui_begin_dialog(DIALOG, (TdVec2){td_gui_scaled(540), 0})) {
        cancel(self); // by Escape
        return;
    }
    td_gui_heading("Export the game");
    draw_choices(editor, self);
    td_gui_space(0, td_gui_scaled(2));
    td_mutex_lock(&self->lock);
    if (self->thread || self->report.finished)
        draw_report(editor, self);
    else
        td_gui_wrapped(TD_TINT_DIM, "Your changes are saved and checked first.");
    td_mutex_unlock(&self->lock);

    int pressed = td_shell_buttons(self->thread ? TD_NAMES("Cancel") : TD_NAMES("Export", "Close"));
    if (self->thread && pressed == 0) {
        cancel(self);
    } else if (pressed == 0 && self->folder[0]) {
        td_editor_remember(editor, folder_key(editor, self), td_string(self->folder));
        start(editor, self);
    } else if (pressed == 1) {
        td_gui_close_popup();
    }
    td_gui_end_popup();
}

static void open_dialog(TdEditor *editor, void *state) {
    Exporter *self = state;
    if (!self->thread) {
        self->target = self->folder[0] ? self->target : TD_EXPORT_HOST;
        suggest_folder(editor, self);
        forget_report(self);
    }
    self->opening = true;
    editor->shell->frames_owed = 4;
}

static const TdEditorCommand commands[] = {
    {"Export",
     "File",
     TD_ICON_EXPORT,
     open_dialog,
     {TD_KEY_E, TD_MODIFIER_CONTROL | TD_MODIFIER_SHIFT},
     .flags = TD_COMMAND_SEPARATED},
};

TD_EDITOR_MODULE(export, .order = 900, .size = sizeof(Exporter), .commands = TD_LIST(commands),
                 .close = close_exporter, .update = update, .overlay = draw_dialog);
