#include "editor/model/references.h"

#include "editor/cli/script_paths.h"
#include "editor/model/json_text.h"
#include "runtime/base/json.h"
#include "runtime/base/path.h"
#include "runtime/base/project_path.h"
#include "runtime/base/text.h"

#include <ctype.h>
#include <stdlib.h>

typedef enum Syntax {
    SYNTAX_UNKNOWN,
    SYNTAX_LUA,
    SYNTAX_JSON,
    SYNTAX_XML,
} Syntax;

typedef struct Format {
    const char *ending;
    Syntax syntax;
    bool relative; // its paths start at its own folder, and not at the project's
    bool urls;     // and have percent signs for escapes
} Format;

static const Format formats[] = {
    {".lua", SYNTAX_LUA},        {".json", SYNTAX_JSON},      {".gltf", SYNTAX_JSON, true, true},
    {".tmj", SYNTAX_JSON, true}, {".tsj", SYNTAX_JSON, true}, {".tj", SYNTAX_JSON, true},
    {".tmx", SYNTAX_XML, true},  {".tsx", SYNTAX_XML, true},  {".tx", SYNTAX_XML, true},
    {"", SYNTAX_UNKNOWN}};

typedef struct Following {
    const TdMove *move;
    const Format *format;
    const char *path, *text;
    const char *copied;        // how far the text is in `out`
    const char *name, *module; // what is searched for between the references; `module` may be NULL
    TdArena arena;
    TdBuffer *out;
    TdMentions mentions;
} Following;

// Paths -------------------------------------------------------------------------------------------

bool td_path_within(const char *path, const char *place) {
    size_t length = strlen(place);
    return !strncmp(path, place, length) && (!path[length] || path[length] == '/');
}

const char *td_move_path(const TdMove *move, const char *path, TdArena *arena) {
    return td_path_within(path, move->from)
               ? td_arena_format(arena, "%s%s", move->to, path + strlen(move->from))
               : path;
}

// The project's file that `name` means when it starts at the folder of `holder`, or NULL. A name
// without a dot is more likely an id or a word.
static const char *find_file(Following *following, const char *holder, const char *name) {
    char tidy[TD_PROJECT_PATH_SIZE];
    const char *joined = strchr(td_path_name(name), '.')
                             ? td_arena_format(&following->arena, "%.*s%s",
                                               (int)(td_path_name(holder) - holder), holder, name)
                             : NULL;
    return joined && td_project_path_tidy(joined, tidy, &(TdError){0}) &&
                   td_map_find(&following->move->files, td_name(tidy))
               ? td_arena_format(&following->arena, "%s", tidy)
               : NULL;
}

// The way from the folder of `holder` to `path`.
static const char *way_to(const char *holder, const char *path, TdArena *arena) {
    for (size_t length; holder[length = strcspn(holder, "/")] && !strncmp(holder, path, length + 1);
         path += length + 1)
        holder += length + 1;
    for (const char *at = holder; path && (at = strchr(at, '/')); at++)
        path = td_arena_format(arena, "../%s", path);
    return path;
}

static char *with_swapped(const char *text, size_t length, char from, char to, TdArena *arena) {
    char *copy = td_arena_text(arena, text, length);
    for (char *at = copy; at && (at = strchr(at, from));)
        *at++ = to;
    return copy;
}

// What `require` calls a file, or NULL if it cannot take it.
static const char *module_of(const char *path, TdArena *arena) {
    size_t length = strcspn(path, ".");
    return strcmp(path + length, ".lua") == 0 ? with_swapped(path, length, '/', '.', arena) : NULL;
}

static const char *url_decoded(const char *url, TdArena *arena) {
    char *text = td_arena_alloc(arena, strlen(url) + 1);
    for (char *to = text; to && *url; to++, url++) {
        bool escape = url[0] == '%' && isxdigit((uint8_t)url[1]) && isxdigit((uint8_t)url[2]);
        *to = (char)(escape ? strtol((char[]){url[1], url[2], 0}, NULL, 16) : *url);
        url += escape ? 2 : 0;
    }
    return text;
}

// Copying -----------------------------------------------------------------------------------------

static void note(const Following *following, const char *at, int *first) {
    if (*first)
        return;
    *first = 1;
    for (const char *before = following->text; before < at; before++)
        *first += *before == '\n';
}

static bool is_word(char c) {
    return isalnum((uint8_t)c) || c == '_' || c == '-';
}

static void search(Following *following, const char *wanted, const char *end) {
    size_t length = wanted ? strlen(wanted) : 0;
    for (const char *at = following->copied; length && (size_t)(end - at) >= length; at++)
        if (*at == *wanted && !memcmp(at, wanted, length) &&
            (at == following->text || !is_word(at[-1])) &&
            !(is_word(at[length - 1]) && is_word(at[length])))
            note(following, at, &following->mentions.doubtful);
}

static void copy_up_to(Following *following, const char *end) {
    search(following, following->name, end);
    search(following, following->module, end);
    td_buffer_write(following->out, following->copied, (size_t)(end - following->copied));
    following->copied = end;
}

// Puts `text` between a string's quotes, where `old` was. NULL is for what cannot be written.
static void replace(Following *following, const char *start, const char *end, const char *old,
                    const char *text) {
    static const char *const unwritable[] = {
        [SYNTAX_LUA] = "\"'\\", [SYNTAX_JSON] = "\"\\", [SYNTAX_XML] = "\"&<"};
    if (!text || strpbrk(text, unwritable[following->format->syntax])) {
        note(following, start, &following->mentions.doubtful);
        text = old;
    }
    copy_up_to(following, start);
    following->copied = end;
    if (!strcmp(text, old)) {
        td_buffer_write(following->out, start, (size_t)(end - start));
        return;
    }
    for (; *text; text++)
        if (following->format->urls && strchr(" %#", *text))
            td_buffer_format(following->out, "%%%02X", (unsigned)*text);
        else
            td_buffer_u8(following->out, (uint8_t)*text);
}

// Strings -----------------------------------------------------------------------------------------

// Whether a string that is no path may still lead to what is moved: as the start of a computed
// path, as a pattern, or as the class of a map's object, which picks a prefab.
static bool may_lead_there(const Following *following, const char *text) {
    const char *from = following->move->from, *name = td_path_name(from);
    size_t start = strcspn(text, "%*?"), stem = strcspn(name, ".");
    if (following->format->relative)
        return td_text_ends_with(name, ".scene.json") && strlen(text) == stem &&
               !strncmp(text, name, stem);
    return !strcmp(text, from) || (memchr(text, '/', start) && !strncmp(text, from, start));
}

// The string lies from `start` to `end`, and reads as `text`.
static void follow_path(Following *following, const char *start, const char *end,
                        const char *text) {
    const TdMove *move = following->move;
    TdArena *arena = &following->arena;
    const char *holder = following->format->relative ? following->path : "";
    const char *file = find_file(following, holder, text);
    if (!file) // a map's own properties start at the project's folder
        file = *holder ? find_file(following, holder = "", text) : NULL;
    if (!file) {
        if (may_lead_there(following, text))
            note(following, start, &following->mentions.doubtful);
        return;
    }
    bool is_moved = td_path_within(file, move->from);
    const char *next = td_move_path(move, file, arena);
    const char *next_holder = td_move_path(move, holder, arena);
    if (is_moved)
        note(following, start, &following->mentions.certain);
    if (next && next_holder)
        replace(following, start, end, text,
                !strcmp(next, file) && !strcmp(next_holder, holder)
                    ? text
                    : way_to(next_holder, next, arena));
}

// The module is the first `length` bytes of `text`. False if the project has no such file.
static bool follow_module(Following *following, const char *start, const char *end,
                          const char *text, size_t length) {
    TdArena *arena = &following->arena;
    const char *stem = with_swapped(text, length, '.', '/', arena);
    const char *name = stem ? td_arena_format(arena, "%s.lua", stem) : NULL;
    const char *file = name ? find_file(following, "", name) : NULL;
    if (!file)
        return false;
    const char *next = text;
    if (td_path_within(file, following->move->from)) {
        note(following, start, &following->mentions.certain);
        next = td_move_path(following->move, file, arena);
        next = next ? module_of(next, arena) : NULL;
        next = next ? td_arena_format(arena, "%s%s", next, text + length) : NULL;
    }
    replace(following, start, end, text, next);
    return true;
}

static void follow_lua_string(void *user, const TdLuaString *string) {
    Following *following = user;
    const char *end = string->start + string->length;
    const char *text = td_arena_text(&following->arena, string->start, string->length);
    if (text &&
        !(string->is_module && follow_module(following, string->start, end, text, string->length)))
        follow_path(following, string->start, end, text);
}

// A graph names a module in a Call module node, and in the types that the module declares.
static bool follow_graph_module(Following *following, const char *start, const char *end,
                                const char *key, const char *text) {
    const char *slash = strchr(text, '/');
    size_t length = !strcmp(key, "module")          ? strlen(text)
                    : !strcmp(key, "type") && slash ? (size_t)(slash - text)
                                                    : 0;
    return length && td_text_ends_with(following->path, ".graph.json") &&
           follow_module(following, start, end, text, length);
}

// Keys stay: an alias's is the path that its file had.
static void follow_json(Following *following) {
    const char *key = "";
    for (const char *at = following->text, *end; *(at = td_json_skip_space(at)); at = end) {
        TdValue string;
        end = *at == '"' ? td_json_skip_value(at) : at + 1;
        if (*at != '"' || end - at > 2 * TD_PROJECT_PATH_SIZE ||
            !td_json_parse(at, (size_t)(end - at), "", 1, &following->arena, &string,
                           &(TdError){0}))
            continue;
        const char *text =
            following->format->urls ? url_decoded(string.text, &following->arena) : string.text;
        if (text && *td_json_skip_space(end) == ':')
            key = text;
        else if (text && !follow_graph_module(following, at + 1, end - 1, key, text))
            follow_path(following, at + 1, end - 1, text);
    }
}

static void follow_xml(Following *following) {
    const char *end = following->text;
    for (const char *at; (at = strstr(end, "=\"")) && (end = strchr(at += 2, '"'));) {
        const char *text = td_arena_text(&following->arena, at, (size_t)(end - at));
        if (text)
            follow_path(following, at, end, text);
    }
}

TdMentions td_references_follow(const TdMove *move, const char *path, TdBuffer *text,
                                TdBuffer *out) {
    const char *bytes = td_buffer_text(text);
    Following following = {move, formats, path, bytes, bytes, .out = out};
    while (!td_text_ends_with(path, following.format->ending))
        following.format++;
    following.name = td_arena_format(&following.arena, "%s%s", td_path_name(move->from),
                                     move->is_folder ? "/" : "");
    following.module = strchr(move->from, '/') ? module_of(move->from, &following.arena) : NULL;
    size_t size = text->failed ? 0 : text->size;
    Syntax syntax = strlen(bytes) == size ? following.format->syntax : SYNTAX_UNKNOWN;
    if (syntax == SYNTAX_LUA)
        td_script_visit_strings(bytes, follow_lua_string, &following);
    else if (syntax == SYNTAX_JSON)
        follow_json(&following);
    else if (syntax == SYNTAX_XML)
        follow_xml(&following);
    copy_up_to(&following, bytes + size);
    out->failed |= text->failed || following.arena.failed;
    td_arena_free(&following.arena);
    return following.mentions;
}
