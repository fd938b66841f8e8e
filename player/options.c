#include "player/options.h"

#include "runtime/app/app.h"
#include "runtime/app/window_settings.h"
#include "runtime/base/text.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct Option Option;

// Reads `text` into the option's member.
typedef bool Reader(const Option *option, const char *text, void *member, TdError *error);

struct Option {
    const char *name;
    const char *value; // what --help calls it; NULL for a flag that takes none
    Reader *read;
    size_t offset;
    const char *doc;
    uint64_t least, most; // of a number
};

static bool read_flag(const Option *option, const char *text, void *member, TdError *error) {
    (void)option, (void)text, (void)error;
    *(bool *)member = true;
    return true;
}

static bool read_text(const Option *option, const char *text, void *member, TdError *error) {
    *(const char **)member = text;
    return text[0] || td_fail(error, "%s needs %s, which is empty", option->name, option->value);
}

// Reads digits and moves `text` past them. Unlike strtoull it takes no sign and no space.
static bool scan_number(const char **text, uint64_t least, uint64_t most, uint64_t *number) {
    const char *start = *text;
    for (*number = 0; **text >= '0' && **text <= '9'; ++*text) {
        uint64_t digit = (uint64_t)(**text - '0');
        if (*number > (UINT64_MAX - digit) / 10)
            return false;
        *number = *number * 10 + digit;
    }
    return *text > start && *number >= least && *number <= most;
}

static bool read_number(const Option *option, const char *text, void *member, TdError *error) {
    OptionalNumber *number = member;
    const char *end = text;
    number->given = scan_number(&end, option->least, option->most, &number->value) && !*end;
    return number->given ||
           td_fail(error, "%s needs a whole number from %" PRIu64 " to %" PRIu64 ", not \"%.80s\"",
                   option->name, option->least, option->most, text);
}

static bool read_size(const Option *option, const char *text, void *member, TdError *error) {
    const char *at = text;
    uint64_t width, height;
    if (!scan_number(&at, 1, TD_MOST_WINDOW_SIZE, &width) || (*at != 'x' && *at != 'X') ||
        (++at, !scan_number(&at, 1, TD_MOST_WINDOW_SIZE, &height)) || *at)
        return td_fail(error, "%s needs a size such as 1280x720, up to %d a side, not \"%.80s\"",
                       option->name, TD_MOST_WINDOW_SIZE, text);
    memcpy(member, (int32_t[]){(int32_t)width, (int32_t)height}, sizeof(int32_t[2]));
    return true;
}

static bool read_setting(const Option *option, const char *text, void *member, TdError *error) {
    size_t dot = strcspn(text, "."), equals = strcspn(text, "=");
    if (!dot || dot + 1 >= equals || !text[equals])
        return td_fail(error, "%s needs %s, such as window.vsync=false, not \"%.80s\"",
                       option->name, option->value, text);
    return TD_APPEND((TextList *)member, NULL, text) || td_fail_memory(error);
}

static bool read_renderer(const Option *option, const char *text, void *member, TdError *error) {
    if (strcmp(text, "vulkan") != 0 && strcmp(text, "d3d12") != 0)
        return td_fail(error, "%s needs vulkan or d3d12, not \"%.80s\"", option->name, text);
    return read_text(option, text, member, error);
}

#define AT(member) offsetof(PlayerOptions, member)

static const Option table[] = {
    {"--headless", NULL, read_flag, AT(headless), "Run without a window, as fast as possible."},
    {"--ticks", "N", read_number, AT(ticks), "Run N ticks, 60 to the second, and exit.", 0,
     INT64_MAX},
    {"--unpaced", NULL, read_flag, AT(unpaced), "In a window, run one tick a frame with no vsync."},
    {"--seed", "N", read_number, AT(seed),
     "Give instance i the seed N + i. Headless it is 0, else random.", 0, UINT64_MAX},
    {"--scene", "FILE", read_text, AT(scene), "Start in this scene of the project."},
    {"--set", "EXTENSION.KEY=JSON", read_setting, AT(settings),
     "Override a setting of project.json. May be repeated."},
    {"--instances", "N", read_number, AT(instances), "Run N separate games, drawn side by side.", 1,
     TD_MOST_INSTANCES},
    {"--jobs", "J", read_number, AT(jobs), "Use J threads instead of one for each core.", 1, 1024},
    {"--input", "FILE", read_text, AT(input), "Play an input log in place of the devices."},
    {"--record", "FILE", read_text, AT(record), "Write a recording that --input replays exactly."},
    {"--load", "FILE", read_text, AT(load), "Continue from a save instead of starting."},
    {"--save", "FILE", read_text, AT(save), "Write the final state to a save."},
    {"--save-dir", "DIR", read_text, AT(save_folder),
     "Keep slots and the profile here, not in the user's data folder."},
    {"--verify", NULL, read_flag, AT(verify),
     "Check at each tick that forking and saving change nothing."},
    {"--eval", "LUA", read_text, AT(eval),
     "At the end, run LUA in each instance and print its result as JSON."},
    {"--report", NULL, read_flag, AT(report),
     "Last of all, print each instance's tick, hash and bytes as JSON."},
    {"--watch", NULL, read_flag, AT(watch), "Reload scripts, assets and plugins when they change."},
    {"--screenshot", "FILE.png", read_text, AT(screenshot), "Draw the final state into a file."},
    {"--size", "WxH", read_size, AT(size), "The size of the window and of the screenshot."},
    {"--renderer", "NAME", read_renderer, AT(renderer), "The GPU back end: vulkan or d3d12."},
    {"--audio-out", "FILE.wav", read_text, AT(audio_out), "Mix the run's sound into a file."},
    {"--help", NULL, read_flag, AT(help), "Print this and exit."},
    {"--version", NULL, read_flag, AT(version), "Print the version and exit."},
};

// The option that `argument` names, as "--name" or "--name=value".
static const Option *find_option(const char *argument, TdError *error) {
    char name[80];
    (void)snprintf(name, sizeof name, "%.*s", (int)strcspn(argument, "="), argument);
    TdSuggestion suggestion = {.wanted = name};
    for (size_t i = 0; i < TD_COUNT(table); i++) {
        if (strcmp(table[i].name, strcmp(name, "-h") == 0 ? "--help" : name) == 0)
            return &table[i];
        td_suggestion_offer(&suggestion, table[i].name);
    }
    (void)td_error_set(error, NULL, 0, "unknown option \"%s\"", name);
    td_error_suggest(error, &suggestion);
    return NULL;
}

// Whether a value was forgotten, as in "--screenshot --report". Lua may itself start with "--".
static bool is_option(const char *argument) {
    TdError ignored;
    return find_option(argument, &ignored) != NULL;
}

// Reads the option at argv[*index], and moves past its value if that is the next argument.
static bool read_option(PlayerOptions *options, int argc, char **argv, int *index, TdError *error) {
    const Option *option = find_option(argv[*index], error);
    if (!option)
        return false;
    const char *equals = strchr(argv[*index], '=');
    const char *text = equals ? equals + 1 : NULL;
    if (text && !option->value)
        return td_fail(error, "%s takes no value", option->name);
    if (!text && option->value) {
        if (*index + 1 == argc || is_option(argv[*index + 1]))
            return td_fail(error, "%s needs a value: %s %s", option->name, option->name,
                           option->value);
        text = argv[++*index];
    }
    return option->read(option, text, (char *)options + option->offset, error);
}

bool player_options_parse(PlayerOptions *options, int argc, char **argv, TdError *error) {
    *options = (PlayerOptions){0};
    bool only_paths = false;
    for (int i = 1; i < argc; i++) {
        if (!only_paths && strcmp(argv[i], "--") == 0) {
            only_paths = true;
        } else if (!only_paths && argv[i][0] == '-') {
            if (!read_option(options, argc, argv, &i, error))
                return false;
        } else if (options->project) {
            return td_fail(error, "one project at a time: \"%.200s\" or \"%.200s\"?",
                           options->project, argv[i]);
        } else {
            options->project = argv[i];
        }
    }
    return true;
}

void player_options_release(PlayerOptions *options) {
    TD_FREE_ARRAY(&options->settings, NULL);
}

void player_options_print_help(const char *program, bool needs_project) {
    const int column = 22;
    (void)printf("Usage: %s %s [OPTIONS]\n\n"
                 "Plays a game. PROJECT is its folder, its project.json or a pack.\n"
                 "F11 or Alt+Enter switches to the full screen and back.\n\n",
                 program, needs_project ? "PROJECT" : "[PROJECT]");
    for (size_t i = 0; i < TD_COUNT(table); i++) {
        int used = printf("  %s %s", table[i].name, table[i].value ? table[i].value : "");
        if (used + 1 >= column)
            used = printf("\n") - 1;
        (void)printf("%*s%s\n", column - used, "", table[i].doc);
    }
    (void)printf("\nExit status: 0 for success, 1 for a fault in the project, a file or a script,\n"
                 "2 for wrong usage.\n");
}
