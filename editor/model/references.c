#include "editor/model/references.h"

#include "editor/cli/script_paths.h"
#include "editor/model/json_text.h"
#include "editor/model/values.h"
#include "runtime/base/json.h"
#include "runtime/base/path.h"
#include "runtime/base/project_path.h"
#include "runtime/base/text.h"

#include <ctype.h>
#include <stdlib.h>

#define XML_SPACE " \t\r\n"

typedef enum Syntax {
    SYNTAX_UNKNOWN,
    SYNTAX_LUA,
    SYNTAX_JSON,
    SYNTAX_XML,
} Syntax;

typedef enum Family {
    FAMILY_TANDEM,
    FAMILY_TILED,
    FAMILY_GLTF, // its paths have percent signs for escapes
} Family;

typedef struct Format {
    const char *ending;
    Syntax syntax;
    Family family;
} Format;

static const Format formats[] = {{".lua", SYNTAX_LUA},
                                 {".json", SYNTAX_JSON},
                                 {".gltf", SYNTAX_JSON, FAMILY_GLTF},
                                 {".tmj", SYNTAX_JSON, FAMILY_TILED},
                                 {".tsj", SYNTAX_JSON, FAMILY_TILED},
                                 {".tj", SYNTAX_JSON, FAMILY_TILED},
                                 {".tmx", SYNTAX_XML, FAMILY_TILED},
                                 {".tsx", SYNTAX_XML, FAMILY_TILED},
                                 {".tx", SYNTAX_XML, FAMILY_TILED},
                                 {"", SYNTAX_UNKNOWN}};

static const char *const xml_escapes[][2] = {
    {"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}, {"'", "&apos;"}};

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

static const Format *format_of(const char *path) {
    const Format *format = formats;
    while (!td_text_ends_with(path, format->ending))
        format++;
    return format;
}

bool td_references_are_followed(const char *path) {
    return format_of(path)->syntax != SYNTAX_UNKNOWN;
}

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

static const char *xml_decoded(const char *at, const char *end, TdArena *arena) {
    char *text = td_arena_alloc(arena, (size_t)(end - at) + 1);
    for (char *to = text; to && at < end; to++) {
        size_t i = *at == '&' ? 0 : TD_COUNT(xml_escapes);
        while (i < TD_COUNT(xml_escapes) &&
               strncmp(at, xml_escapes[i][1], strlen(xml_escapes[i][1])) != 0)
            i++;
        *to = *(i < TD_COUNT(xml_escapes) ? xml_escapes[i][0] : at);
        at += i < TD_COUNT(xml_escapes) ? strlen(xml_escapes[i][1]) : 1;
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

static void write_escaped(const Following *following, const char *at, char quote) {
    const Format *format = following->format;
    char c = *at;
    const char *escape = NULL;
    for (size_t i = 0; format->syntax == SYNTAX_XML && i < TD_COUNT(xml_escapes); i++)
        if (c == *xml_escapes[i][0] && (c != '\'' || c == quote))
            escape = xml_escapes[i][1];
    if (escape && strncmp(at, "&#", 2) != 0) // those were not decoded
        td_buffer_format(following->out, "%s", escape);
    else if (format->syntax == SYNTAX_JSON && (c == '\\' || (uint8_t)c < ' '))
        td_buffer_format(following->out, "\\u%04x", (unsigned)c);
    else if (format->family == FAMILY_GLTF && strchr(" %#\"", c))
        td_buffer_format(following->out, "%%%02X", (unsigned)c);
    else
        td_buffer_format(following->out, "%s%c", c == quote ? "\\" : "", c);
}

// Puts `text` between a string's quotes, where `old` was. NULL is for what cannot be written.
static void replace(Following *following, const char *start, const char *end, const char *old,
                    const char *text) {
    // A script's string with an escape in it would be followed no further.
    if (!text || (following->format->syntax == SYNTAX_LUA && strchr(text, start[-1]))) {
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
        write_escaped(following, text, start[-1]);
}

// Strings -----------------------------------------------------------------------------------------

// A string that is no path may still lead to what is moved, as the start of a computed path or as
// a pattern.
static void consider_piece(Following *following, const char *start, const char *text) {
    const char *from = following->move->from;
    size_t fixed = strcspn(text, "%*?");
    if (!strcmp(text, from) || (memchr(text, '/', fixed) && !strncmp(text, from, fixed)))
        note(following, start, &following->mentions.doubtful);
}

// The string lies from `start` to `end`, and reads as `text`. A relative path starts at the folder
// of its file, and any other at the project's.
static void follow_path(Following *following, const char *start, const char *end, const char *text,
                        bool is_relative) {
    const TdMove *move = following->move;
    TdArena *arena = &following->arena;
    const char *holder = is_relative ? following->path : "";
    const char *file = find_file(following, holder, text);
    if (!file) {
        consider_piece(following, start, text);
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
    if (text && string->is_joined)
        consider_piece(following, string->start, text);
    else if (text && !(string->is_module &&
                       follow_module(following, string->start, end, text, string->length)))
        follow_path(following, string->start, end, text, false);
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

// Tiled has no lists or objects, so a string holds their JSON.
static void follow_quoted_json(Following *following, const char *start, const char *end,
                               const char *text) {
    TdBuffer before = {0}, after = {0};
    td_buffer_format(&before, "%s", text);
    TdMentions inner = td_references_follow(following->move, ".json", &before, &after);
    if (inner.certain)
        note(following, start, &following->mentions.certain);
    if (inner.doubtful)
        note(following, start, &following->mentions.doubtful);
    replace(following, start, end, text, td_buffer_text(&after));
    following->out->failed |= after.failed;
    td_buffer_free(&before);
    td_buffer_free(&after);
}

// `is_file` says that the string belongs to a property of that type.
static void follow_tiled(Following *following, const char *start, const char *end, const char *key,
                         const char *text, bool is_file) {
    if (!strcmp(key, "class") || !strcmp(key, "type")) {
        const char *name = td_arena_format(&following->arena, "prefabs/%s.scene.json", text);
        const char *prefab = name ? find_file(following, "", name) : NULL;
        if (prefab && td_path_within(prefab, following->move->from))
            note(following, start, &following->mentions.doubtful);
    } else if (!strcmp(key, "source") || !strcmp(key, "template") || !strcmp(key, "image")) {
        follow_path(following, start, end, text, true);
    } else if (!strcmp(key, "value") && !is_file && (*text == '{' || *text == '[')) {
        follow_quoted_json(following, start, end, text);
    } else if (!strcmp(key, "value")) {
        follow_path(following, start, end, text, is_file);
    }
}

static bool is_file_property(Following *following, const char *object) {
    TdValue property;
    return td_json_parse(object, (size_t)(td_json_skip_value(object) - object), "", 1,
                         &following->arena, &property, &(TdError){0}) &&
           !strcmp(td_value_text(&property, "type"), "file");
}

// Keys stay: an alias's is the path that its file had.
static void follow_json(Following *following) {
    Family family = following->format->family;
    const char *key = "", *object = following->text;
    const char *untyped_end = object; // of a Tiled class's members, which are read as written
    for (const char *at = following->text, *end; *(at = td_json_skip_space(at)); at = end) {
        TdValue string;
        end = *at == '"' ? td_json_skip_value(at) : at + 1;
        object = *at == '{' ? at : object;
        if (*at == '{' && family == FAMILY_TILED && at >= untyped_end && !strcmp(key, "value"))
            untyped_end = td_json_skip_value(at);
        key = *at == '}' ? "" : key;
        if (*at != '"' || end - at > 2 * TD_PROJECT_PATH_SIZE ||
            !td_json_parse(at, (size_t)(end - at), "", 1, &following->arena, &string,
                           &(TdError){0}))
            continue;
        const char *text = string.text;
        if (*td_json_skip_space(end) == ':') {
            key = text;
        } else if (family == FAMILY_GLTF) {
            if (!strcmp(key, "uri") && (text = url_decoded(text, &following->arena)))
                follow_path(following, at + 1, end - 1, text, true);
        } else if (family == FAMILY_TILED && at >= untyped_end) {
            follow_tiled(following, at + 1, end - 1, key, text,
                         !strcmp(key, "value") && is_file_property(following, object));
        } else if (!follow_graph_module(following, at + 1, end - 1, key, text)) {
            follow_path(following, at + 1, end - 1, text, false);
        }
    }
}

typedef struct Attribute {
    const char *name, *text;
    const char *start, *end; // of what is between the quotes
} Attribute;

// Goes on from the attribute's `end`. False at the end of the tag.
static bool next_attribute(Following *following, Attribute *attribute) {
    const char *name = attribute->end + 1 + strspn(attribute->end + 1, XML_SPACE);
    const char *quote = name + strcspn(name, "\"'<>");
    const char *end = *quote == '"' || *quote == '\'' ? strchr(quote + 1, *quote) : NULL;
    if (!end)
        return false;
    *attribute = (Attribute){td_arena_text(&following->arena, name, strcspn(name, "=" XML_SPACE)),
                             xml_decoded(quote + 1, end, &following->arena), quote + 1, end};
    return attribute->name && attribute->text;
}

static void follow_xml(Following *following) {
    for (const char *at = following->text; (at = strchr(at, '<')); at++) {
        Attribute first = {.end = at + strcspn(at, ">" XML_SPACE) - 1}, each = first;
        bool is_file = false;
        while (at[1] != '!' && next_attribute(following, &each))
            is_file |= !strcmp(each.name, "type") && !strcmp(each.text, "file");
        for (each = first; at[1] != '!' && next_attribute(following, &each);)
            follow_tiled(following, each.start, each.end, each.name, each.text, is_file);
        at = each.end;
    }
}

TdMentions td_references_follow(const TdMove *move, const char *path, TdBuffer *text,
                                TdBuffer *out) {
    const char *bytes = td_buffer_text(text);
    Following following = {move, format_of(path), path, bytes, bytes, .out = out};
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
