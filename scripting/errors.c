// Lua's errors, which are strings, to and from TdError with its file and line.
#include "runtime/base/text.h"
#include "scripting/internal.h"

#include <stdarg.h>
#include <stdio.h>

enum {
    FRAMES_SEARCHED = 32,
    CALLERS_SHOWN = 4
};

#define CALLER "\n  called from "

// Finds the next frame that runs Lua code, from `*level` outward.
static bool next_frame(lua_State *L, int *level, lua_Debug *frame) {
    while (*level < FRAMES_SEARCHED && lua_getstack(L, (*level)++, frame))
        if (lua_getinfo(L, "Sl", frame) && frame->currentline > 0)
            return true;
    return false;
}

static void set_place(TdError *error, const char *file, size_t length, int line) {
    (void)snprintf(error->file, sizeof error->file, "%.*s", (int)length, file);
    error->line = line;
}

void td_lua_locate(lua_State *L, TdError *error) {
    lua_Debug frame;
    if (next_frame(L, &(int){0}, &frame))
        set_place(error, frame.source + 1, strlen(frame.source + 1), frame.currentline);
}

void td_lua_reserve(lua_State *L, int slots) {
    if (lua_checkstack(L, slots))
        return;
    if (td_heap_hit_limit(td_lua(L)->heap))
        td_lua_out_of_memory(L);
    luaL_error(L, "stack overflow");
}

void td_lua_fail(lua_State *L, const char *format, ...) {
    td_lua_reserve(L, 4);
    lua_Debug frame;
    const bool placed = next_frame(L, &(int){0}, &frame);
    lua_pushfstring(L, placed ? "%s:%d: " : "", placed ? frame.source + 1 : "",
                    placed ? frame.currentline : 0);
    va_list arguments;
    va_start(arguments, format);
    lua_pushvfstring(L, format, arguments);
    va_end(arguments);
    lua_concat(L, 2);
    lua_error(L);
    __builtin_unreachable();
}

void td_lua_raise(lua_State *L, const TdError *error) {
    TdLua *lua = td_lua(L);
    td_lua_check_caught(L, LUA_ERRRUN);
    // Also when the system refused: a script that caught that would go on unlike its replay.
    if (td_text_ends_with(error->message, TD_OUT_OF_MEMORY) ||
        (strstr(error->message, TD_OUT_OF_MEMORY) && td_heap_hit_limit(lua->heap)))
        td_lua_out_of_memory(L);
    char text[TD_ERROR_TEXT_SIZE];
    td_error_text(error, text);
    lua_Debug frame;
    if (!error->line && next_frame(L, &(int){0}, &frame))
        td_lua_fail(L, "%s", text);
    lua->raised = *error;
    td_lua_reserve(L, 1);
    lua_pushstring(L, text);
    lua_error(L);
    __builtin_unreachable();
}

typedef struct Place {
    size_t length; // of the file's name
    int line;
    const char *rest;
} Place;

// Splits "FILE:LINE: rest".
static bool split_place(const char *text, Place *place) {
    for (const char *colon = text; *colon && *colon != '\n'; colon++) {
        const size_t digits = *colon == ':' ? strspn(colon + 1, "0123456789") : 0;
        if (colon == text || !digits || digits > 9 || strncmp(colon + 1 + digits, ": ", 2) != 0)
            continue;
        *place = (Place){.length = colon - text, .rest = colon + digits + 3};
        for (size_t i = 1; i <= digits; i++)
            place->line = place->line * 10 + (colon[i] - '0');
        return true;
    }
    return false;
}

// Lua cuts long names short in its messages, so the frames are asked for the whole name.
static void take_message(lua_State *L, const char *text, TdError *error) {
    Place place;
    if (split_place(text, &place)) {
        (void)td_error_set(error, NULL, 0, "%s", place.rest);
        lua_Debug frame;
        for (int level = 0; next_frame(L, &level, &frame);) {
            if (strlen(frame.short_src) == place.length &&
                memcmp(frame.short_src, text, place.length) == 0) {
                set_place(error, frame.source + 1, strlen(frame.source + 1), place.line);
                return;
            }
        }
        if (memchr(text, '.', place.length) && !memchr(text, ':', place.length)) {
            set_place(error, text, place.length, place.line);
            return;
        }
    }
    (void)td_error_set(error, NULL, 0, "%s", text);
    td_lua_locate(L, error);
}

// Adds to "attempt to call a nil value (method 'postion')" and its like.
static void suggest_name(lua_State *L, TdError *error) {
    const char *sort = strstr(error->message, "a nil value (");
    const char *open = sort ? strchr(sort, '\'') : NULL;
    const char *close = open ? strchr(open + 1, '\'') : NULL;
    if (!close || strcmp(close, "')") != 0)
        return;
    const bool global = strstr(sort, "(global ") != NULL;
    if (!global && !(strstr(error->message, "to call") &&
                     (strstr(sort, "(method ") || strstr(sort, "(field "))))
        return;
    char name[64];
    (void)snprintf(name, sizeof name, "%.*s", (int)(close - open - 1), open + 1);
    const char *const *absent = TD_NAMES("io", "os", "debug", "package", "load", "loadfile",
                                         "dofile", "collectgarbage", "warn");
    for (; global && *absent; absent++) {
        if (strcmp(name, *absent) == 0) {
            td_error_append(error, ": scripts have no %s, so that games stay repeatable", name);
            return;
        }
    }
    TdSuggestion suggestion = {.wanted = name};
    td_lua_offer_declared(td_lua(L), global, &suggestion);
    if (suggestion.best && strcmp(suggestion.best, name) != 0)
        td_error_suggest(error, &suggestion);
}

static void add_callers(lua_State *L, TdError *error) {
    if (strstr(error->message, CALLER))
        return;
    lua_Debug frame;
    const char *last_file = error->file;
    int last_line = error->line, shown = 0;
    for (int level = 0; shown < CALLERS_SHOWN && next_frame(L, &level, &frame);) {
        const char *file = frame.source + 1;
        if (frame.currentline == last_line && strcmp(file, last_file) == 0)
            continue;
        td_error_append(error, CALLER "%s:%d", file, frame.currentline);
        last_file = file;
        last_line = frame.currentline;
        shown++;
    }
}

int td_lua_report(lua_State *L) {
    TdLua *lua = td_lua(L);
    if (lua->stopped)
        return 1;
    if (!lua_isstring(L, 1) && luaL_getmetafield(L, 1, "__tostring") == LUA_TNIL)
        lua_pushfstring(L, "error() was given a %s value, not a message", luaL_typename(L, 1));
    else
        td_lua_push_text(L, 1, NULL);
    const char *text = lua_tostring(L, -1);
    if (*text && strcmp(text, td_error_text(&lua->raised, (char[TD_ERROR_TEXT_SIZE]){0})) == 0) {
        *lua->error = lua->raised;
    } else {
        take_message(L, text, lua->error);
        suggest_name(L, lua->error);
    }
    add_callers(L, lua->error);
    return 1;
}

bool td_lua_parse(lua_State *L, const char *source, size_t size, const char *file, TdError *error) {
    if (size && source[0] == LUA_SIGNATURE[0])
        return td_fail_at(error, file, 0, "this is compiled Lua; only source text is loaded");
    char name[TD_NAME_MOST_BYTES + 2];
    (void)snprintf(name, sizeof name, "@%s", file);
    const int status = luaL_loadbufferx(L, source, size, name, "t");
    if (status == LUA_OK)
        return true;
    const char *text = status == LUA_ERRMEM ? TD_OUT_OF_MEMORY : lua_tostring(L, -1);
    Place place = {.rest = text};
    (void)split_place(text, &place);
    (void)td_error_set(error, file, place.line, "%s",
                       strstr(text, "C stack overflow") ? "the code nests too deeply" : place.rest);
    if (strstr(text, "near '<\\"))
        td_error_append(error, ": a character that is not plain ASCII, such as a pasted curly "
                               "quote or no-break space; type it again");
    lua_pop(L, 1);
    return false;
}
