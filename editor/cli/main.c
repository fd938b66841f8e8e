// The `tandem` tool: picks a command, and reads its operands and options.
#include "editor/cli/command.h"
#include "runtime/base/json.h"

#include <stdio.h>

static const TdCommand *const commands[] = {
    &td_new_command,     &td_check_command, &td_test_command, &td_export_command, &td_cook_command,
    &td_inspect_command, &td_graph_command, &td_save_command, &td_diff_command,   &td_api_command,
};

int td_command_fail(const TdError *error) {
    td_log_error(NULL, TD_LOG_ERROR, error);
    return TD_EXIT_FAULT;
}

int td_command_print(const TdValue *value, bool pretty) {
    TdBuffer text = {0};
    td_json_write(value, pretty ? TD_JSON_PRETTY : TD_JSON_COMPACT, &text);
    const char *line = td_buffer_text(&text);
    bool failed = text.failed;
    td_log(NULL, failed ? TD_LOG_ERROR : TD_LOG_OUTPUT, "%s", failed ? TD_OUT_OF_MEMORY : line);
    td_buffer_free(&text);
    return failed ? TD_EXIT_FAULT : TD_EXIT_SUCCESS;
}

static void print_row(FILE *to, const char *name, const char *value, const char *doc) {
    int width = fprintf(to, "  %s %s", name, value ? value : "");
    (void)fprintf(to, "%*s%s\n", width < 23 ? 24 - width : 1, "", doc);
}

static void print_overview(FILE *to) {
    (void)fputs("Usage: tandem COMMAND ...\n\nCommands:\n", to);
    for (size_t i = 0; i < TD_COUNT(commands); i++)
        print_row(to, commands[i]->name, commands[i]->operands, commands[i]->summary);
    (void)fputs("\n`tandem COMMAND --help` says more; `tandem --version` gives the version.\n", to);
}

static void print_usage(FILE *to, const TdCommand *command) {
    (void)fprintf(to, "Usage: tandem %s %s%s\n", command->name, command->operands,
                  command->options.count ? " [OPTIONS]" : "");
}

static void print_help(const TdCommand *command) {
    print_usage(stdout, command);
    (void)printf("\n%s\n%s", command->summary, command->details ? command->details : "");
    if (command->options.count)
        (void)printf("\nOptions:\n");
    for (size_t i = 0; i < command->options.count; i++) {
        const TdOption *option = &command->options.items[i];
        print_row(stdout, option->name, option->value, option->doc);
    }
}

static const TdCommand *find_command(const char *name, TdError *error) {
    TdSuggestion suggestion = {.wanted = name};
    for (size_t i = 0; i < TD_COUNT(commands); i++) {
        if (!strcmp(commands[i]->name, name))
            return commands[i];
        td_suggestion_offer(&suggestion, commands[i]->name);
    }
    td_error_set(error, "tandem", 0, "there is no command \"%s\"", name);
    td_error_suggest(error, &suggestion);
    return NULL;
}

// Takes "--name", "--name=value" or "--name value", and moves past what it took.
static bool read_option(const TdCommand *command, char ***words, TdInvocation *invocation,
                        TdError *error) {
    const char *word = *(*words)++;
    size_t length = strcspn(word, "=");
    TdSuggestion suggestion = {.wanted = word};
    for (size_t i = 0; i < command->options.count; i++) {
        const TdOption *option = &command->options.items[i];
        td_suggestion_offer(&suggestion, option->name);
        if (strlen(option->name) != length || strncmp(option->name, word, length) != 0)
            continue;
        if (!option->value) {
            invocation->options[i] = "";
            return !word[length] || td_fail(error, "%s takes no value", option->name);
        }
        const char *value = word[length] ? word + length + 1 : **words ? *(*words)++ : "";
        invocation->options[i] = value;
        return *value || td_fail(error, "%s needs %s", option->name, option->value);
    }
    td_error_set(error, NULL, 0, "there is no option \"%s\"", word);
    td_error_suggest(error, &suggestion);
    return false;
}

static bool check_operands(const TdCommand *command, size_t given, TdError *error) {
    size_t most = 0;
    for (const char *at = command->operands; *at; at += strspn(at, " ")) {
        size_t length = strcspn(at, " ");
        if (most++ == given && *at != '[')
            return td_fail(error, "%.*s is missing", (int)length, at);
        at += length;
    }
    return given <= most || td_fail(error, "too many arguments");
}

static bool read_words(const TdCommand *command, char **words, TdInvocation *invocation,
                       TdError *error) {
    size_t given = 0;
    bool options_ended = false;
    while (*words) {
        if (!options_ended && !strcmp(*words, "--")) {
            options_ended = true;
            words++;
        } else if (!options_ended && (*words)[0] == '-' && (*words)[1]) {
            if (!read_option(command, &words, invocation, error))
                return false;
        } else {
            if (given < TD_MOST_OPERANDS)
                invocation->operands[given] = *words;
            given++;
            words++;
        }
    }
    return check_operands(command, given, error);
}

static bool asks_for_help(const char *word) {
    return !strcmp(word, "--help") || !strcmp(word, "-h");
}

static int run(const TdCommand *command, char **words) {
    for (char **word = words; *word && strcmp(*word, "--") != 0; word++) {
        if (asks_for_help(*word)) {
            print_help(command);
            return TD_EXIT_SUCCESS;
        }
    }
    TdArena arena = {0};
    TdInvocation invocation = {.arena = &arena};
    TdError error;
    if (!read_words(command, words, &invocation, &error)) {
        td_log(NULL, TD_LOG_ERROR, "tandem %s: %s", command->name, error.message);
        print_usage(stderr, command);
        return TD_EXIT_USAGE;
    }
    int status = command->run(&invocation);
    td_arena_free(&arena);
    return status;
}

static int dispatch(char **words) {
    TdError error;
    if (!*words || asks_for_help(*words)) {
        print_overview(*words ? stdout : stderr);
        return *words ? TD_EXIT_SUCCESS : TD_EXIT_USAGE;
    }
    if (!strcmp(*words, "--version")) {
        (void)puts("tandem " TD_VERSION);
        return TD_EXIT_SUCCESS;
    }
    const TdCommand *command = find_command(*words, &error);
    if (command)
        return run(command, words + 1);
    td_log_error(NULL, TD_LOG_ERROR, &error);
    print_overview(stderr);
    return TD_EXIT_USAGE;
}

int main(int count, char **words) {
    int status = dispatch(words + (count > 0));
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    td_log(NULL, TD_LOG_ERROR, "tandem: cannot write the output");
    return TD_EXIT_FAULT;
}
