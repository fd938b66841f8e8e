// tandem-editor: reads its flags and runs the shell.
#include "editor/shell/shell.h"
#include "runtime/base/text.h"

#include <stdio.h>
#include <stdlib.h>

static const char usage[] =
    "Usage: tandem-editor [PROJECT] [FLAGS]\n"
    "\n"
    "Edits a project: a folder, or its project.json. Without one it opens at the start screen.\n"
    "\n"
    "  --frames N             Draw N frames and exit.\n"
    "  --screenshot FILE.png  Write the last frame, the whole window, and exit.\n"
    "  --size WxH             The size of the window.\n"
    "  --scale N              Show things N times as large, in place of the display's scale.\n"
    "  --probe FILE           Keep a list of the widgets that show in FILE, for tests.\n"
    "  --help, --version\n";

enum {
    EXIT_USAGE = 2,
    FRAMES_TO_SETTLE = 3
};

static bool read_whole(const char **text, long most, int32_t *number) {
    char *end;
    long value = strtol(*text, &end, 10);
    *text = end;
    *number = (int32_t)value;
    return value >= 1 && value <= most;
}

static bool read_flag(TdEditorDef *def, const char *flag, const char *value, TdError *error) {
    const char *at = value ? value : "", *expected = "a file";
    int32_t frames = 0;
    bool ok = *at != 0;
    if (!strcmp(flag, "--screenshot")) {
        def->screenshot = value;
    } else if (!strcmp(flag, "--probe")) {
        def->probe = value;
    } else if (!strcmp(flag, "--frames")) {
        ok = read_whole(&at, INT32_MAX, &frames) && !*at;
        def->frames = frames;
        expected = "a whole number from 1";
    } else if (!strcmp(flag, "--size")) {
        ok = read_whole(&at, 16384, &def->width) && *at++ == 'x' &&
             read_whole(&at, 16384, &def->height) && !*at;
        expected = "a size such as 1440x900";
    } else if (!strcmp(flag, "--scale")) {
        def->scale = (float)td_number_parse(at, &at);
        ok = !*at && def->scale >= 0.5f && def->scale <= 4;
        expected = "a number from 0.5 to 4";
    } else {
        return td_fail(error, "there is no flag %s", flag);
    }
    return ok || td_fail(error, "%s takes %s", flag, expected);
}

int main(int count, char **arguments) {
    TdEditorDef def = {0};
    TdError error;
    for (int i = 1; i < count; i++) {
        char *argument = arguments[i];
        bool helps = !strcmp(argument, "--help") || !strcmp(argument, "-h");
        if (helps || !strcmp(argument, "--version"))
            return fputs(helps ? usage : "tandem-editor " TD_VERSION "\n", stdout) < 0;
        bool ok;
        if (argument[0] == '-') {
            char *equals = strchr(argument, '=');
            if (equals)
                *equals = 0;
            ok = read_flag(&def, argument, equals ? equals + 1 : arguments[++i], &error);
        } else {
            ok = !def.project || td_fail(&error, "give one project only");
            def.project = argument;
        }
        if (!ok) {
            td_log(NULL, TD_LOG_ERROR, "tandem-editor: %s (see --help)", error.message);
            return EXIT_USAGE;
        }
    }
    if (def.screenshot && !def.frames)
        def.frames = FRAMES_TO_SETTLE;
    if (td_editor_main(&def, &error))
        return EXIT_SUCCESS;
    td_log_error(NULL, TD_LOG_ERROR, &error);
    return EXIT_FAILURE;
}
