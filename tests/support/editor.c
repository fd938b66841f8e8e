#include "tests/support/editor.h"

#include "runtime/base/thread.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define PATIENCE_SECONDS 60

int editor_start(const char *arguments) {
    if (access("managed", F_OK) != 0)
        test_desktop_start_sized(1, 1320, 800);
    unlink(".probe");
    int process = test_spawn(test_format("env XDG_DATA_HOME=\"$PWD/home\" " TEST_BUILD_DIR
                                         "/tandem-editor --size 1280x720 --probe .probe %s "
                                         "2>>editor.log",
                                         arguments));
    editor_await("marks", NULL);
    setenv("WINDOW", test_await("xdotool search --onlyvisible --pid %d", process), true);
    test_await("test \"$(xdotool getactivewindow)\" = $WINDOW");
    return process;
}

void editor_quit(int process) {
    ck_assert_int_eq(test_run("xdotool key ctrl+q").status, 0);
    int status = test_join(process);
    ck_assert_msg(status == 0 && !strstr(test_read("editor.log"), "VUID"), "status %d: %.3000s",
                  status, test_read("editor.log"));
}

// Whether the parts of `name` are among those of `path`, in order and ending alike.
static bool is_named(const char *path, size_t length, const char *name) {
    for (const char *end = path + length; path < end; path += strcspn(path, "/\t") + 1) {
        size_t left = (size_t)(end - path), part = strcspn(name, "/");
        if (left == strlen(name) && !strncmp(path, name, left))
            return true;
        if (name[part] && !strncmp(path, name, part + 1))
            name += part + 1;
    }
    return false;
}

static EditorWidget find_with(const char *name, const char *part) {
    EditorWidget widget = {.value = ""};
    const char *line = access(".probe", F_OK) == 0 ? test_read(".probe") : "";
    for (; *line; line = strchr(line, '\n') + 1) {
        const char *path = strchr(line, '\t') + 1, *value = strchr(path, '\t') + 1;
        if (!is_named(path, (size_t)(value - 1 - path), name))
            continue;
        value = test_format("%.*s", (int)strcspn(value, "\n"), value);
        if (part && !strstr(value, part))
            continue;
        // The last is the topmost.
        widget = (EditorWidget){true, .value = value};
        char *at = (char *)line;
        int *numbers[] = {&widget.x, &widget.y, &widget.width, &widget.height};
        for (size_t i = 0; i < TD_COUNT(numbers); i++)
            *numbers[i] = (int)strtol(at, &at, 10);
    }
    return widget;
}

EditorWidget editor_find(const char *name) {
    return find_with(name, NULL);
}

EditorWidget editor_await(const char *name, const char *part) {
    for (double end = td_clock() + PATIENCE_SECONDS;; td_sleep(0.015)) {
        EditorWidget widget = find_with(name, part);
        if (widget.found)
            return widget;
        if (td_clock() > end) {
            editor_picture("failure");
            ck_abort_msg("waited in vain for %s with \"%s\"; it has \"%s\"\n%s", name,
                         part ? part : "", editor_find(name).value,
                         test_run("tail -c 1500 editor.log").out);
        }
    }
}

const char *editor_value(const char *name) {
    return editor_await(name, NULL).value;
}

void editor_do(const char *format, ...) {
    char commands[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(commands, sizeof commands, format, arguments);
    va_end(arguments);
    long marks = strtol(editor_value("marks"), NULL, 10);
    TestRun run = test_run("xdotool %s && xdotool key Pause", commands);
    ck_assert_msg(run.status == 0, "%s: %s", commands, run.err);
    editor_await("marks", test_format("%ld", marks + 1));
}

static const char *move_to(const char *name, int right, int down) {
    EditorWidget widget = editor_await(name, NULL);
    return test_format("mousemove --window $WINDOW %d %d", widget.x + widget.width / 2 + right,
                       widget.y + widget.height / 2 + down);
}

void editor_click_with(const char *name, const char *key, int button, int times) {
    const char *click =
        test_format("%s click --repeat %d --delay 10 %d", move_to(name, 0, 0), times, button);
    if (key)
        editor_do("keydown %s %s keyup %s", key, click, key);
    else
        editor_do("%s", click);
}

void editor_click(const char *name) {
    editor_click_with(name, NULL, 1, 1);
}

void editor_drag(const char *from, const char *to, int right, int down) {
    const char *end = move_to(to, right, down), *near = move_to(from, 5, 5);
    editor_do("%s mousedown 1 %s", move_to(from, 0, 0), near);
    editor_do("%s", end);
    editor_do("mouseup 1");
}

void editor_keys(const char *keys) {
    editor_do("key %s", keys);
}

void editor_type(const char *text) {
    editor_do("type --delay 1 -- '%s'", text);
}

void editor_fill(const char *name, const char *text) {
    editor_click(name);
    editor_do("key ctrl+a type --delay 1 -- '%s\r'", text);
}

void editor_command(const char *name) {
    editor_keys("ctrl+k");
    editor_type(name);
    editor_click(test_format("Palette/offers/%s", name));
}

void editor_picture(const char *name) {
    if (getenv("TANDEM_TEST_PICTURES"))
        test_run("xwd -silent -id $WINDOW -out \"$TANDEM_TEST_PICTURES/%s.xwd\"", name);
}
