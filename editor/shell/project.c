// Opening and closing a project with its modules, and their messages.
#include "editor/shell/shell.h"

#include "resources/assets/files.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#define MESSAGE_SECONDS 8.0

// The linker's names for the ends of the section that TD_EDITOR_MODULE fills. For Windows it makes
// none, but sorts sections by what follows the "$".
#ifdef _WIN32
__asm__(".section .rdata$td_modules_1,\"dr\"\n.balign 16\n__start_td_modules:\n"
        ".section .rdata$td_modules_3,\"dr\"\n__stop_td_modules:\n.text");
#endif
extern const TdEditorModule *const first_module[] __asm__("__start_td_modules");
extern const TdEditorModule *const end_of_modules[] __asm__("__stop_td_modules");

// Modules -----------------------------------------------------------------------------------------

static int compare_modules(const void *left, const void *right) {
    const TdEditorModule *a = ((const TdLoadedModule *)left)->module;
    const TdEditorModule *b = ((const TdLoadedModule *)right)->module;
    return a->order != b->order ? (a->order > b->order) - (a->order < b->order)
                                : strcmp(a->name, b->name);
}

static bool create_modules(TdShell *shell) {
    bool ok = true;
    td_mutex_lock(&shell->log_mutex);
    for (const TdEditorModule *const *at = first_module; ok && at != end_of_modules; at++) {
        if (!*at) // the linker's padding, on Windows
            continue;
        void *state = calloc(1, (*at)->size + 1);
        ok = state && TD_APPEND(&shell->modules, NULL, (TdLoadedModule){*at, state});
        if (!ok)
            free(state);
    }
    if (ok)
        qsort(shell->modules.items, shell->modules.count, sizeof(TdLoadedModule), compare_modules);
    td_mutex_unlock(&shell->log_mutex);
    return ok;
}

const TdEditorModule *td_editor_module(const TdEditor *editor, size_t index, void **state) {
    if (index >= editor->shell->modules.count)
        return NULL;
    *state = editor->shell->modules.items[index].state;
    return editor->shell->modules.items[index].module;
}

void *td_editor_state(const TdEditor *editor, const char *module) {
    for (uint32_t i = 0; i < editor->shell->modules.count; i++)
        if (!strcmp(editor->shell->modules.items[i].module->name, module))
            return editor->shell->modules.items[i].state;
    return NULL;
}

static void recover(TdEditor *editor) {
    TdWorkspace *workspace = editor->workspace;
    size_t count = td_workspace_recover(workspace);
    for (uint32_t i = 1; i < workspace->documents.count; i++)
        if (td_document_dirty(workspace->documents.items[i]))
            td_editor_open_file(editor, workspace->documents.items[i]->path);
    if (count)
        td_editor_say(editor, TD_LOG_WARNING,
                      "Recovered unsaved work in %zu file%s. Save to keep it, or undo to drop it.",
                      count, count == 1 ? "" : "s");
}

bool td_shell_open_project(TdEditor *editor, const char *path, TdError *error) {
    TdShell *shell = editor->shell;
    char recovery[TD_PATH_SIZE];
    bool recovers = shell->data_folder[0] && !shell->def.frames &&
                    td_path_join(shell->data_folder, "recovery", recovery);
    TdWorkspaceDef def = {path, editor->jobs, editor->log, recovers ? recovery : NULL};
    if ((create_modules(shell) && td_shell_add_module_panels(editor)) || td_fail_memory(error))
        editor->workspace = td_workspace_open(&def, error);
    if (!editor->workspace) {
        td_shell_close_project(editor);
        return false;
    }
    td_shell_note_recent(editor);
    for (uint32_t i = 0; i < shell->modules.count; i++)
        if (shell->modules.items[i].module->open)
            shell->modules.items[i].module->open(editor, shell->modules.items[i].state);
    recover(editor);
    return true;
}

void td_shell_close_project(TdEditor *editor) {
    TdShell *shell = editor->shell;
    if (editor->workspace)
        td_shell_remember_layout(editor);
    td_shell_sweep_panels(editor, true);
    // The last are closed first, and hear no more of the log from then on.
    while (shell->modules.count) {
        td_mutex_lock(&shell->log_mutex);
        TdLoadedModule loaded = shell->modules.items[--shell->modules.count];
        td_mutex_unlock(&shell->log_mutex);
        if (editor->workspace && loaded.module->close)
            loaded.module->close(editor, loaded.state);
        free(loaded.state);
    }
    td_workspace_close(editor->workspace);
    TD_FREE_ARRAY(&shell->modules, NULL);
    editor->workspace = NULL;
    editor->document = editor->scene = NULL;
    shell->message[0] = 0;
}

// Messages ----------------------------------------------------------------------------------------

void td_shell_log(void *editor, TdLogLevel level, const char *line) {
    TdShell *shell = ((TdEditor *)editor)->shell;
    td_log(NULL, level, "%s", line);
    td_mutex_lock(&shell->log_mutex);
    for (uint32_t i = 0; i < shell->modules.count; i++)
        if (shell->modules.items[i].module->log)
            shell->modules.items[i].module->log(shell->modules.items[i].state, level, line);
    td_mutex_unlock(&shell->log_mutex);
}

void td_editor_say(TdEditor *editor, TdLogLevel level, const char *format, ...) {
    TdShell *shell = editor->shell;
    char text[sizeof shell->message];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    // A drag may be refused in every frame.
    if (editor->now >= shell->message_until || strcmp(text, shell->message) != 0)
        td_log(&editor->log, level, "%s", text);
    memcpy(shell->message, text, sizeof text);
    shell->message_level = level;
    shell->message_until = editor->now + MESSAGE_SECONDS;
    td_editor_redraw(editor, 0);
}

void td_editor_report(TdEditor *editor, const TdError *error) {
    td_editor_say(editor, TD_LOG_ERROR, "%s", td_error_text(error, (char[TD_ERROR_TEXT_SIZE]){0}));
}

const char *td_editor_format(TdEditor *editor, const char *format, ...) {
    va_list arguments, again;
    va_start(arguments, format);
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, arguments);
    char *text = length < 0 ? NULL : td_arena_alloc(&editor->frame, (size_t)length + 1);
    if (text)
        (void)vsnprintf(text, (size_t)length + 1, format, again);
    va_end(again);
    va_end(arguments);
    return text ? text : "";
}
