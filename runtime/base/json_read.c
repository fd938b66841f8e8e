// cJSON does the parsing, but keeps no places and no 64-bit integers. So a scan first notes where
// each value starts, and blanks out the comments and trailing commas that cJSON would refuse.
#include "runtime/base/json.h"

#include "runtime/base/array.h"
#include "runtime/base/file.h"
#include "runtime/base/text.h"
#include "runtime/base/thread.h"

#include <cjson/cJSON.h>
#include <errno.h>
#include <stdlib.h>

typedef struct Start {
    uint32_t offset;
    int line; // of the key, for a member of an object
} Start;

typedef struct Parse {
    char *text;
    const char *file;
    int first_line;
    TD_ARRAY_OF(Start) starts; // in document order
    size_t next_start;
    int line, key_line; // of the scan
    TdArena *arena;
    TdError *error;
} Parse;

static bool fail_syntax(const Parse *parse, const char *at, const char *cause) {
    int line = parse->first_line, column = 1;
    for (const char *before = parse->text; before < at; before++) {
        line += *before == '\n';
        column = *before == '\n' ? 1 : column + ((*before & 0xC0) != 0x80);
    }
    return td_fail_at(parse->error, parse->file, line, "invalid JSON at column %d: %s", column,
                      cause);
}

// Returns what follows the comment, or NULL when it never ends.
static char *blank_comment(Parse *parse, char *at) {
    char *end = at[1] == '/' ? at + strcspn(at, "\n") : strstr(at + 2, "*/");
    if (!end)
        return NULL;
    for (end += at[1] == '*' ? 2 : 0; at < end; at++) {
        parse->line += *at == '\n';
        *at = *at == '\n' ? '\n' : ' ';
    }
    return end;
}

// Returns what follows the string, or NULL when its line ends first.
static char *skip_string(char *at) {
    for (at++; *at && *at != '\n'; at++) {
        if (*at == '"')
            return at + 1;
        if (*at == '\\' && at[1] && at[1] != '\n')
            at++;
    }
    return NULL;
}

static bool note_start(Parse *parse, const char *at) {
    Start start = {(uint32_t)(at - parse->text), parse->key_line ? parse->key_line : parse->line};
    parse->key_line = 0;
    return TD_APPEND(&parse->starts, NULL, start) || td_fail_memory(parse->error);
}

// What the scan may meet next. Checking this here lets a message say what is missing.
typedef enum Expect {
    EXPECT_VALUE,
    EXPECT_KEY,
    EXPECT_COLON,
    EXPECT_COMMA
} Expect;

typedef struct Nesting {
    char *openers[TD_VALUE_MOST_DEPTH];
    int depth;
    Expect expect;
    char *comma;    // the last token, if it was one
    bool may_close; // the last token was not a key or a colon
} Nesting;

static bool in_object(const Nesting *nesting) {
    return nesting->depth && *nesting->openers[nesting->depth - 1] == '{';
}

static bool fail_unexpected(const Parse *parse, const Nesting *nesting, const char *at) {
    if (nesting->expect == EXPECT_VALUE && (!strncmp(at, "NaN", 3) || !strncmp(at, "Infinity", 8)))
        return fail_syntax(parse, at, "JSON has no NaN or Infinity; give a finite number");
    if (nesting->expect == EXPECT_VALUE)
        return fail_syntax(parse, at,
                           *at == '\'' ? "strings take double quotes" : "expected a value");
    if (nesting->expect == EXPECT_KEY)
        return fail_syntax(parse, at, "expected a key in double quotes");
    if (nesting->expect == EXPECT_COLON)
        return fail_syntax(parse, at, "expected \":\" after the key");
    if (!nesting->depth)
        return fail_syntax(parse, at, "there is more after the end of the value");
    return fail_syntax(parse, at,
                       in_object(nesting) ? "expected \",\" or \"}\"" : "expected \",\" or \"]\"");
}

static bool scan_mark(Parse *parse, Nesting *nesting, char *at) {
    char *comma = nesting->comma;
    bool may_close = nesting->may_close;
    nesting->comma = *at == ',' ? at : NULL;
    nesting->may_close = *at != ':';
    if (*at == ':' && nesting->expect == EXPECT_COLON) {
        nesting->expect = EXPECT_VALUE;
    } else if (*at == ',' && nesting->expect == EXPECT_COMMA && nesting->depth) {
        nesting->expect = in_object(nesting) ? EXPECT_KEY : EXPECT_VALUE;
    } else if ((*at == '{' || *at == '[') && nesting->expect == EXPECT_VALUE) {
        if (nesting->depth == TD_VALUE_MOST_DEPTH)
            return fail_syntax(parse, at, "nested deeper than the limit of 200 levels");
        nesting->openers[nesting->depth++] = at;
        nesting->expect = *at == '{' ? EXPECT_KEY : EXPECT_VALUE;
        return note_start(parse, at);
    } else if (nesting->depth && may_close && *at == (in_object(nesting) ? '}' : ']')) {
        if (comma)
            *comma = ' ';
        nesting->depth--;
        nesting->expect = EXPECT_COMMA;
    } else {
        return fail_unexpected(parse, nesting, at);
    }
    return true;
}

// A string, a number or a word. Returns what follows it, or NULL.
static char *scan_atom(Parse *parse, Nesting *nesting, char *at) {
    bool is_key = nesting->expect == EXPECT_KEY && *at == '"';
    if (!is_key && (nesting->expect != EXPECT_VALUE || !strchr("\"-0123456789tfn", *at))) {
        fail_unexpected(parse, nesting, at);
        return NULL;
    }
    char *end = *at == '"' ? skip_string(at) : at + strcspn(at, " \t\n,:[]{}\"/");
    if (!end) {
        fail_syntax(parse, at, "the string has no closing quote on its line");
        return NULL;
    }
    nesting->comma = NULL;
    nesting->may_close = !is_key;
    nesting->expect = is_key ? EXPECT_COLON : EXPECT_COMMA;
    if (is_key)
        parse->key_line = parse->line;
    return is_key || note_start(parse, at) ? end : NULL;
}

static bool scan(Parse *parse) {
    Nesting nesting = {.expect = EXPECT_VALUE};
    char *at = parse->text;
    while (at && *at) {
        if (*at == ' ' || *at == '\t' || *at == '\n') {
            parse->line += *at++ == '\n';
        } else if (*at == '/' && (at[1] == '/' || at[1] == '*')) {
            char *end = blank_comment(parse, at);
            if (!end)
                return fail_syntax(parse, at, "the comment never ends");
            at = end;
        } else if (strchr("{}[],:", *at)) {
            at = scan_mark(parse, &nesting, at) ? at + 1 : NULL;
        } else {
            at = scan_atom(parse, &nesting, at);
        }
    }
    if (at && nesting.depth)
        return fail_syntax(parse, nesting.openers[nesting.depth - 1],
                           "this bracket is never closed");
    return at && (parse->starts.count || fail_syntax(parse, at, "there is no value"));
}

static TdValue convert_number(const char *text, double number) {
    char *end;
    errno = 0;
    long long integer = strtoll(text, &end, 10);
    bool whole = !errno && *end != '.' && *end != 'e' && *end != 'E';
    return whole && (integer || *text != '-') ? td_integer(integer) : td_number(number);
}

static bool convert(Parse *parse, const cJSON *node, TdValue *value) {
    Start start = parse->starts.items[parse->next_start++];
    *value = (TdValue){0};
    if (cJSON_IsBool(node)) {
        *value = td_boolean(cJSON_IsTrue(node));
    } else if (cJSON_IsNumber(node)) {
        *value = convert_number(parse->text + start.offset, node->valuedouble);
    } else if (cJSON_IsString(node)) {
        *value = td_string(node->valuestring);
        value->text = td_arena_text(parse->arena, value->text, value->count);
    } else if (!cJSON_IsNull(node)) {
        *value = cJSON_IsArray(node) ? td_list() : td_object();
        size_t count = (size_t)cJSON_GetArraySize(node);
        value->items = td_arena_alloc(parse->arena, count * sizeof *value->items);
        for (const cJSON *child = node->child; child && value->items; child = child->next)
            if (!convert(parse, child, &value->items[value->count++]))
                return false;
    }
    if (node->string)
        value->key = td_arena_text(parse->arena, node->string, strlen(node->string));
    value->file = parse->file;
    value->line = start.line;
    return !parse->arena->failed || td_fail_memory(parse->error);
}

static bool parse_scanned(Parse *parse, TdValue *value) {
    // Each parse writes cJSON's global error, and reads numbers in the thread's locale.
    static TdMutex cjson_lock;
    const char *end = parse->text;
    void *locale = td_locale_enter_c();
    td_mutex_lock(&cjson_lock);
    cJSON *root = cJSON_ParseWithOpts(parse->text, &end, true);
    td_mutex_unlock(&cjson_lock);
    td_locale_leave(locale);
    if (!root)
        return fail_syntax(parse, end,
                           *end == '\\' ? "unknown escape; write a backslash as \\\\"
                                        : "expected a number, a string, true, false or null");
    bool ok = convert(parse, root, value);
    cJSON_Delete(root);
    return ok;
}

static bool parse_buffer(TdBuffer *text, const char *file, int first_line, TdArena *arena,
                         TdValue *value, TdError *error) {
    *value = (TdValue){0};
    if (!td_text_decode(text, file, error)) {
        error->line += error->line ? first_line - 1 : 0;
        return false;
    }
    Parse parse = {.text = (char *)text->bytes,
                   .file = file ? td_arena_text(arena, file, strlen(file)) : NULL,
                   .first_line = first_line,
                   .line = first_line,
                   .arena = arena,
                   .error = error};
    bool ok = scan(&parse) && parse_scanned(&parse, value);
    TD_FREE_ARRAY(&parse.starts, NULL);
    return ok;
}

bool td_json_parse(const void *text, size_t size, const char *file, int first_line, TdArena *arena,
                   TdValue *value, TdError *error) {
    if (size > TD_JSON_MOST_BYTES)
        return td_fail_at(error, file, 0, "the JSON is larger than the limit of %d MiB",
                          TD_JSON_MOST_BYTES >> 20);
    TdBuffer copy = {0};
    td_buffer_write(&copy, text, size);
    bool ok = parse_buffer(&copy, file, first_line, arena, value, error);
    td_buffer_free(&copy);
    return ok;
}

bool td_json_read_file(const char *path, TdArena *arena, TdValue *value, TdError *error) {
    TdBuffer text = {0};
    bool ok = td_file_read(path, TD_JSON_MOST_BYTES, &text, error) &&
              parse_buffer(&text, path, 1, arena, value, error);
    td_buffer_free(&text);
    return ok;
}
