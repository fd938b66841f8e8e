#include "editor/cli/script_paths.h"

#include <stdio.h>

#define WORD_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

enum {
    MOST_DEPTH = 256 // Lua itself stops at 200
};

typedef struct Scanner {
    const TdRegistry *registry;
    void (*visit_all)(void *user, const TdLuaString *string); // in place of `visit`
    bool wants_modules; // and then `require` is the only function
    const char *at;
    int line;
    bool after_function, after_operator, after_join; // what the last token was
    int depth;
    bool in_arguments[MOST_DEPTH]; // of a declared function, for each open bracket
} Scanner;

static void move_to(Scanner *scanner, const char *to) {
    for (; scanner->at < to; scanner->at++)
        scanner->line += *scanner->at == '\n';
}

// The end of the [==[ ]==] that starts here, or NULL if none does.
static const char *long_bracket_end(const char *at) {
    size_t level = *at == '[' ? strspn(at + 1, "=") : 0;
    if (*at != '[' || at[level + 1] != '[')
        return NULL;
    for (at += level + 2; *at; at++) {
        if (*at == ']' && strspn(at + 1, "=") == level && at[level + 1] == ']')
            return at + level + 2;
    }
    return at;
}

static void skip_blanks(Scanner *scanner) {
    for (;;) {
        move_to(scanner, scanner->at + strspn(scanner->at, " \t\n\r\f\v"));
        if (strncmp(scanner->at, "--", 2) != 0)
            return;
        const char *end = long_bracket_end(scanner->at + 2);
        move_to(scanner, end ? end : scanner->at + strcspn(scanner->at, "\n"));
    }
}

// A function that takes any further values only passes them on, so they may mean anything.
static bool names_function(const TdSignature *signature, const char *name) {
    const char *colon = strrchr(name, ':');
    if (signature->variadic || signature->is_method != (colon != NULL))
        return false;
    size_t length = strlen(signature->table);
    return colon ? !strcmp(colon + 1, signature->name)
                 : !strncmp(name, signature->table, length) && name[length] == '.' &&
                       !strcmp(name + length + 1, signature->name);
}

static bool is_declared(const TdRegistry *registry, const char *name) {
    const TdGameSystemDecl *system;
    for (size_t i = 0; (system = td_registry_at(registry, TD_KIND_SYSTEM, i)); i++) {
        const TdSignature *signatures = td_registry_signatures(registry, system);
        for (size_t k = 0; k < system->functions.count; k++) {
            if (names_function(&signatures[k], name))
                return true;
        }
    }
    return false;
}

// Takes "a.b:c" as one name.
static bool scan_name(Scanner *scanner) {
    const char *start = scanner->at, *end = start;
    do {
        end += 1 + strspn(end + 1, WORD_CHARACTERS);
    } while ((*end == '.' || *end == ':') && end[1] != '.');
    char name[128];
    (void)snprintf(name, sizeof name, "%.*s", (int)(end - start), start);
    scanner->at = end;
    if (scanner->wants_modules)
        return !strcmp(name, "require");
    return scanner->registry && strpbrk(name, ".:") && is_declared(scanner->registry, name);
}

static void scan_string(Scanner *scanner, void (*visit)(void *user, const char *text, int line),
                        void *user) {
    const char *start = scanner->at + 1, *end = start;
    while (*end && *end != *scanner->at)
        end += end[0] == '\\' && end[1] ? 2 : 1;
    int line = scanner->line;
    move_to(scanner, end + (*end != 0));
    skip_blanks(scanner);
    size_t length = (size_t)(end - start);
    bool is_joined = scanner->after_join || !strncmp(scanner->at, "..", 2);
    bool is_whole = !scanner->after_operator && !is_joined && *scanner->at != '=' &&
                    *scanner->at != '~' && !memchr(start, '\\', length);
    char text[TD_NAME_MOST_BYTES];
    bool is_argument = scanner->after_function || scanner->in_arguments[scanner->depth];
    bool wants_all = !scanner->registry && !scanner->wants_modules;
    if (scanner->visit_all) {
        scanner->visit_all(user, &(TdLuaString){start, length, is_whole && is_argument, is_joined});
    } else if (length < sizeof text && (wants_all || (is_whole && is_argument))) {
        (void)snprintf(text, sizeof text, "%.*s", (int)length, start);
        visit(user, text, line);
    }
}

static void scan_bracket(Scanner *scanner) {
    char bracket = *scanner->at++;
    if (strchr(")}]", bracket)) {
        scanner->depth -= scanner->depth > 0;
    } else if (scanner->depth < MOST_DEPTH - 1) {
        bool inherits = bracket == '{' && scanner->in_arguments[scanner->depth];
        scanner->in_arguments[++scanner->depth] = scanner->after_function || inherits;
    }
}

static void scan(Scanner scanner, void (*visit)(void *user, const char *text, int line),
                 void *user) {
    for (skip_blanks(&scanner); *scanner.at; skip_blanks(&scanner)) {
        const char *at = scanner.at, *long_end = long_bracket_end(at);
        bool is_function = false;
        bool is_operator = !strncmp(at, "..", 2) || !strncmp(at, "==", 2) || !strncmp(at, "~=", 2);
        if (long_end)
            move_to(&scanner, long_end);
        else if (*at == '"' || *at == '\'')
            scan_string(&scanner, visit, user);
        else if (strchr(WORD_CHARACTERS ":", *at))
            is_function = scan_name(&scanner);
        else if (strchr("(){}[]", *at))
            scan_bracket(&scanner);
        else
            scanner.at += is_operator ? 2 : 1;
        scanner.after_function = is_function;
        scanner.after_operator = is_operator;
        scanner.after_join = is_operator && *at == '.';
    }
}

void td_script_visit_literals(const char *source, const TdRegistry *registry,
                              void (*visit)(void *user, const char *text, int line), void *user) {
    scan((Scanner){.registry = registry, .at = source, .line = 1}, visit, user);
}

void td_script_visit_modules(const char *source,
                             void (*visit)(void *user, const char *text, int line), void *user) {
    scan((Scanner){.wants_modules = true, .at = source, .line = 1}, visit, user);
}

void td_script_visit_strings(const char *source,
                             void (*visit)(void *user, const TdLuaString *string), void *user) {
    scan((Scanner){.visit_all = visit, .wants_modules = true, .at = source, .line = 1}, NULL, user);
}
