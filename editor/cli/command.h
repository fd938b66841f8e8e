// The commands of the `tandem` tool. Each has a file of its own and a line in main.c.
#pragma once

#include "runtime/base/log.h"
#include "runtime/base/value.h"

enum {
    TD_EXIT_SUCCESS,
    TD_EXIT_FAULT, // in a project, a file or a script
    TD_EXIT_USAGE
};

enum {
    TD_MOST_OPERANDS = 4,
    TD_MOST_OPTIONS = 8
};

typedef struct TdOption {
    const char *name;  // "--out"
    const char *value; // "DIR"; NULL for an option that takes none
    const char *doc;
} TdOption;

typedef struct TdInvocation {
    const char *operands[TD_MOST_OPERANDS]; // NULL where one was left out
    // In the order of the command's options: NULL if absent, "" if given and it takes no value.
    const char *options[TD_MOST_OPTIONS];
    TdArena *arena; // lasts for the command
} TdInvocation;

typedef struct TdCommand {
    const char *name;
    const char *operands; // "A B", or "[PROJECT]" for one that may be left out
    const char *summary;  // one line
    const char *details;  // optional: more for `tandem NAME --help`, in whole lines
    TD_LIST_OF(TdOption) options;
    int (*run)(const TdInvocation *invocation); // gives the exit status
} TdCommand;

// Logs the error and returns TD_EXIT_FAULT.
int td_command_fail(const TdError *error);

// Writes a value to standard output as JSON, and returns the exit status.
int td_command_print(const TdValue *value, bool pretty);

extern const TdCommand td_new_command;
extern const TdCommand td_check_command;
extern const TdCommand td_cook_command;
extern const TdCommand td_inspect_command;
extern const TdCommand td_graph_command;
extern const TdCommand td_save_command;
extern const TdCommand td_diff_command;
extern const TdCommand td_api_command;
extern const TdCommand td_test_command;
extern const TdCommand td_export_command;
