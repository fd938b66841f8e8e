// The editor's window and its loop, which sleeps until there is something to show.
#include "editor/shell/shell.h"

#include "runtime/app/backends.h"
#include "runtime/base/disk.h"

#include <stdio.h>

#define LONGEST_SLEEP 0.25 // so that files are looked at
// Widgets count a frame as no longer than this. They get one press or release in each, so in a
// heavy scene no two clicks would be near enough to be a double one.
#define LONGEST_FRAME 0.03
#define SHORTEST_FRAME (1.0 / 250)

enum {
    // Widgets measure themselves in one frame and take their places in the next.
    FRAMES_AFTER_INPUT = 3
};

void td_editor_redraw(TdEditor *editor, double seconds) {
    editor->shell->due = fmin(editor->shell->due, editor->now + seconds);
}

void td_editor_retire_target(TdEditor *editor, const TdGpuTexture *target) {
    if (target)
        (void)TD_APPEND(&editor->shell->retired, NULL, target);
}

static void destroy_retired(TdEditor *editor) {
    TdShell *shell = editor->shell;
    while (shell->retired.count)
        td_renderer_destroy_target(editor->renderer, shell->retired.items[--shell->retired.count]);
}

// The probe ---------------------------------------------------------------------------------------

static void probe_widget(void *user, const char *name, TdGuiBox box, const char *value) {
    TdBuffer *out = &((TdShell *)user)->probe;
    td_buffer_format(out, "%.0f %.0f %.0f %.0f\t%s\t", box.x, box.y, box.width, box.height, name);
    for (; *value; value++)
        td_buffer_u8(out, *value == '\n' ? ' ' : (uint8_t)*value);
    td_buffer_u8(out, '\n');
}

// It is replaced whole, but not flushed: it is of no use after a crash.
static void write_probe(TdShell *shell) {
    char temporary[TD_PATH_SIZE];
    (void)snprintf(temporary, sizeof temporary, "%s.new", shell->def.probe);
    FILE *file = fopen(temporary, "wb");
    if (!file)
        return;
    (void)fprintf(file, "0 0 0 0\tmarks\t%u\n0 0 0 0\tframes\t%lld\n0 0 0 0\ttitle\t%s\n%s",
                  shell->probe_marks, (long long)shell->frames, shell->title,
                  td_buffer_text(&shell->probe));
    if (!fclose(file))
        (void)td_disk()->rename(td_disk()->user, temporary, shell->def.probe);
}

// Input -------------------------------------------------------------------------------------------

static void receive(void *user, const TdInputEvent *event) {
    TdEditor *editor = user;
    TdShell *shell = editor->shell;
    for (uint32_t i = 0; i < shell->modules.count; i++)
        if (shell->modules.items[i].module->input)
            shell->modules.items[i].module->input(editor, shell->modules.items[i].state, event);
    if (!td_control_on_pad(event->control))
        (void)TD_APPEND(&shell->events, NULL, *event);
}

static void feed(TdShell *shell) {
    uint32_t taken = 0;
    for (; taken < shell->events.count; taken++) {
        const TdInputEvent *event = &shell->events.items[taken];
        // A test presses Pause to learn when all that it did before has been handled.
        if (shell->def.probe && event->control == TD_KEY_PAUSE) {
            if (taken || shell->frames_owed > 1)
                break;
            shell->probe_marks += event->kind == TD_INPUT_CONTROL && event->value != 0;
        } else if (td_gui_feed(event)) {
            shell->frames_owed = FRAMES_AFTER_INPUT;
        } else {
            break;
        }
    }
    shell->events.count -= taken;
    if (taken)
        memmove(shell->events.items, shell->events.items + taken,
                shell->events.count * sizeof *shell->events.items);
}

static void wait_for_input(TdEditor *editor) {
    TdShell *shell = editor->shell;
    bool busy = shell->frames_owed || shell->events.count || shell->def.frames;
    double due = busy && editor->window.width ? 0 : shell->due;
    double wait = fmin(fmax(due, shell->last_frame + SHORTEST_FRAME) - td_clock(), LONGEST_SLEEP);
    TdWindowState before = editor->window;
    editor->window = shell->backend->poll(shell->window, wait, &(TdInputSink){receive, editor});
    const TdWindowState *now = &editor->window;
    if (now->close_requested && editor->workspace && td_gui_finish_typing())
        td_editor_run(editor, "Quit");
    else if (now->close_requested)
        td_shell_leave(editor, TD_LEAVING_EDITOR, NULL);
    if (now->close_requested || now->uncovered || now->width != before.width ||
        now->height != before.height || now->scale != before.scale)
        shell->frames_owed = FRAMES_AFTER_INPUT;
}

// A turn ------------------------------------------------------------------------------------------

static void set_title(TdEditor *editor) {
    TdShell *shell = editor->shell;
    const TdDocument *document = editor->document;
    const char *title = "Tandem";
    if (editor->workspace)
        title = td_editor_format(editor, "%s%s%s%s - Tandem",
                                 document && td_document_dirty(document) ? "*" : "",
                                 document ? document->path : "", document ? " - " : "",
                                 td_resource_name(editor->workspace->resource));
    if (!strncmp(title, shell->title, sizeof shell->title - 1))
        return;
    (void)snprintf(shell->title, sizeof shell->title, "%s", title);
    shell->backend->set_title(shell->window, title);
}

static float scale_of(const TdEditor *editor) {
    const TdValue *zoom = td_editor_recall(editor, "zoom");
    double scale =
        editor->window.scale * (zoom && td_value_is_number(zoom) ? td_value_number(zoom) : 1);
    return editor->shell->def.scale > 0 ? editor->shell->def.scale
                                        : (float)fmin(fmax(scale, 0.5), 4);
}

static bool draw_frame(TdEditor *editor, TdError *error) {
    TdShell *shell = editor->shell;
    TdVec2 size = {(float)editor->window.width, (float)editor->window.height};
    if (!td_gui_painter_scale(&shell->painter, scale_of(editor), error))
        return false;
    feed(shell);
    shell->frames_owed -= shell->frames_owed > 0;
    shell->probe.size = 0;
    td_gui_begin_frame(size, editor->now - shell->last_frame - shell->overrun);
    td_shell_draw(editor, size);
    TdGuiFrame frame = td_gui_end_frame();
    shell->last_frame = editor->now;
    if (frame.wake_seconds > 0)
        td_editor_redraw(editor, frame.wake_seconds);
    if (frame.pointer != shell->pointer)
        shell->backend->set_pointer(shell->window, shell->pointer = frame.pointer);
    set_title(editor);

    const TdGpuTexture *target;
    bool ok = td_renderer_window(editor->renderer, editor->window.width, editor->window.height,
                                 true, &target, error);
    if (ok && target) {
        ok = td_gui_paint(&shell->painter, &frame, target, error);
        shell->quit |= ++shell->frames == shell->def.frames;
        if (ok && shell->frames == shell->def.frames && shell->def.screenshot)
            ok = td_renderer_screenshot(editor->renderer, target, shell->def.screenshot, error);
    }
    ok = ok && td_renderer_submit(editor->renderer, error);
    destroy_retired(editor);
    if (shell->def.probe)
        write_probe(shell);
    shell->overrun = fmax(0, td_clock() - editor->now - LONGEST_FRAME);
    return ok;
}

static void change_project(TdEditor *editor) {
    TdShell *shell = editor->shell;
    if (shell->left) {
        shell->quit |= shell->left == TD_LEAVING_EDITOR;
        shell->left = TD_STAYING;
        td_shell_close_project(editor);
        shell->frames_owed = FRAMES_AFTER_INPUT;
    }
    if (shell->next_project[0] && !editor->workspace) {
        if (td_shell_open_project(editor, shell->next_project, &shell->start.error))
            shell->start.error.message[0] = 0;
        shell->next_project[0] = 0;
        shell->frames_owed = FRAMES_AFTER_INPUT;
    }
}

static bool turn(TdEditor *editor, TdError *error) {
    TdShell *shell = editor->shell;
    td_arena_reset(&editor->frame);
    wait_for_input(editor);
    editor->now = td_clock();
    change_project(editor);
    if (editor->workspace && td_workspace_poll(editor->workspace, editor->now))
        shell->frames_owed = FRAMES_AFTER_INPUT;
    if (shell->preferences_due > 0 && editor->now >= shell->preferences_due)
        td_shell_write_preferences(editor);
    bool due = shell->due <= editor->now;
    shell->due = due ? INFINITY : shell->due;
    for (uint32_t i = 0; i < shell->modules.count; i++)
        if (shell->modules.items[i].module->update)
            shell->modules.items[i].module->update(editor, shell->modules.items[i].state);
    due = due || shell->due <= editor->now || shell->frames_owed || shell->events.count ||
          shell->def.frames;
    if (!editor->window.width) // minimised, so no display paces what goes on
        shell->due = fmax(shell->due, editor->now + TD_TICK_SECONDS);
    return shell->quit || !due || !editor->window.width || draw_frame(editor, error);
}

// Life --------------------------------------------------------------------------------------------

static const char *clipboard(void *user) {
    TdShell *shell = user;
    return shell->backend->clipboard(shell->window);
}

static void set_clipboard(void *user, const char *text) {
    TdShell *shell = user;
    shell->backend->set_clipboard(shell->window, text);
}

static int32_t recall_size(const TdEditor *editor, const char *key, int32_t usual) {
    const TdValue *size = td_editor_recall(editor, key);
    bool sound = size && size->kind == TD_VALUE_INTEGER && size->integer >= 320 &&
                 size->integer <= TD_IMAGE_MOST_SIDE;
    return sound ? (int32_t)size->integer : usual;
}

static bool open_window(TdEditor *editor, TdError *error) {
    TdShell *shell = editor->shell;
    TdWindowDef def = {"Tandem", shell->def.width, shell->def.height, .resizable = true};
    def.width = def.width ? def.width : recall_size(editor, "width", 1440);
    def.height = def.height ? def.height : recall_size(editor, "height", 860);
    shell->backend = td_window_backend_load(NULL, error);
    shell->window = shell->backend ? shell->backend->open(&def, error) : NULL;
    if (!shell->window) {
        // The back end's advice about running without a window is the player's.
        char *advice = strstr(error->message, ", or without a window");
        if (advice)
            *advice = 0;
        return false;
    }
    TdRendererDef renderer = {td_gpu_backend_load(NULL, error),
                              shell->backend->native(shell->window), editor->jobs, editor->log};
    editor->renderer = renderer.backend ? td_renderer_create(&renderer, error) : NULL;
    if (!editor->renderer)
        return false;
    editor->window = shell->backend->poll(shell->window, 0, &(TdInputSink){receive, editor});
    shell->painter.gpu = td_renderer_gpu(editor->renderer);
    td_gui_create(
        &(TdGuiHost){shell, clipboard, set_clipboard, shell->def.probe ? probe_widget : NULL});
    return true;
}

static void close_editor(TdEditor *editor) {
    TdShell *shell = editor->shell;
    if (editor->workspace) // after a failure, whatever is unsaved gets its autosave
        td_workspace_poll(editor->workspace, INFINITY);
    td_shell_close_project(editor);
    if (editor->renderer) {
        const TdWindowState *window = &editor->window;
        if (window->width && !window->fullscreen && !shell->def.width) {
            td_editor_remember(editor, "width",
                               td_integer(lroundf((float)window->width / window->scale)));
            td_editor_remember(editor, "height",
                               td_integer(lroundf((float)window->height / window->scale)));
        }
        destroy_retired(editor);
        td_gui_painter_free(&shell->painter);
        td_gui_destroy();
        td_renderer_destroy(editor->renderer);
    }
    if (shell->window)
        shell->backend->close(shell->window);
    if (shell->preferences_due > 0)
        td_shell_write_preferences(editor);
    td_jobs_destroy(editor->jobs);
    TD_FREE_ARRAY(&shell->events, NULL);
    TD_FREE_ARRAY(&shell->retired, NULL);
    TD_FREE_ARRAY(&shell->queued, NULL);
    td_buffer_free(&shell->probe);
    td_arena_free(&shell->remembered);
    td_arena_free(&shell->start.listing);
    td_arena_free(&editor->frame);
}

bool td_editor_main(const TdEditorDef *def, TdError *error) {
    TdShell shell = {*def, .due = INFINITY, .frames_owed = FRAMES_AFTER_INPUT};
    TdEditor editor = {td_jobs_create(0), .attended = !def->frames, .now = td_clock(),
                       .shell = &shell};
    editor.log = (TdLog){td_shell_log, &editor};
    shell.last_frame = editor.now;
    td_shell_read_preferences(&editor);
    bool ok = (editor.jobs || td_fail_memory(error)) && open_window(&editor, error) &&
              (!def->project || td_shell_open_project(&editor, def->project, error));
    while (ok && !shell.quit)
        ok = turn(&editor, error);
    close_editor(&editor);
    return ok;
}
