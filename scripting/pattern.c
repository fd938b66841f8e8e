#include "scripting/pattern.h"

enum {
    MOST_DEPTH = 200
};

static bool within(unsigned c, unsigned low, unsigned high) {
    return c >= low && c <= high;
}

// Whether `c` matches "%" and `letter`, as in the C locale.
static bool in_class(unsigned char c, unsigned char letter) {
    const bool alphabetic = within(c | 0x20U, 'a', 'z'), digit = within(c, '0', '9');
    const bool graphic = within(c, '!', '~'), complement = within(letter, 'A', 'Z');
    switch (complement ? letter | 0x20U : letter) {
    case 'a':
        return alphabetic != complement;
    case 'c':
        return (c < ' ' || c == 0x7f) != complement;
    case 'd':
        return digit != complement;
    case 'g':
        return graphic != complement;
    case 'l':
        return within(c, 'a', 'z') != complement;
    case 'p':
        return (graphic && !alphabetic && !digit) != complement;
    case 's':
        return (c == ' ' || within(c, '\t', '\r')) != complement;
    case 'u':
        return within(c, 'A', 'Z') != complement;
    case 'w':
        return (alphabetic || digit) != complement;
    case 'x':
        return (digit || within(c | 0x20U, 'a', 'f')) != complement;
    case 'z': // Lua 5.1's spelling of "\0", which 5.4 still takes
        return (c == 0) != complement;
    default:
        return c == letter;
    }
}

// A part of a pattern that matches one character: itself, ".", a class or a set.
typedef struct Item {
    const char *start, *end;
} Item;

static Item read_item(const TdMatch *match, const char *start) {
    const char *end = start + 1;
    if (*start == '%') {
        if (end++ == match->pattern_end)
            td_lua_fail(match->L, "malformed pattern (ends with '%%')");
    } else if (*start == '[') {
        end += *end == '^';
        // The first member may be "]" itself.
        for (const char *first = end; end < match->pattern_end && (end == first || *end != ']');)
            end += *end == '%' ? 2 : 1;
        if (end++ >= match->pattern_end)
            td_lua_fail(match->L, "malformed pattern (missing ']')");
    }
    return (Item){start, end};
}

static bool in_set(const TdMatch *match, unsigned char c, Item set) {
    td_lua_poll(match->L); // a set may be as long as the subject
    const unsigned char *at = (const unsigned char *)set.start + 1;
    const unsigned char *close = (const unsigned char *)set.end - 1;
    const bool complement = *at == '^';
    for (at += complement; at < close; at++) {
        bool found = *at == c;
        if (*at == '%') {
            found = in_class(c, *++at);
        } else if (at + 2 < close && at[1] == '-') {
            found = within(c, at[0], at[2]);
            at += 2;
        }
        if (found)
            return !complement;
    }
    return complement;
}

static bool takes(const TdMatch *match, Item item, const char *at) {
    if (at >= match->subject_end)
        return false;
    if (*item.start == '%')
        return in_class(*at, item.start[1]);
    if (*item.start == '[')
        return in_set(match, *at, item);
    return *item.start == '.' || *item.start == *at;
}

static const char *match_rest(TdMatch *match, const char *at, const char *pattern);

// An item and its "*", "+", "-" or "?", then the rest of the pattern.
static const char *match_repeated(TdMatch *match, const char *at, Item item) {
    const char repeat = *item.end, *rest = item.end + 1, *end = NULL;
    if (repeat == '-') {
        while (!(end = match_rest(match, at, rest)) && takes(match, item, at))
            at++;
        return end;
    }
    size_t count = 0;
    while ((repeat != '?' || !count) && takes(match, item, at + count))
        count++;
    const size_t fewest = repeat == '+';
    for (count++; !end && count-- > fewest;)
        end = match_rest(match, at + count, rest);
    return end;
}

static const char *open_capture(TdMatch *match, const char *at, const char *pattern) {
    if (match->capture_count == TD_MOST_CAPTURES)
        td_lua_fail(match->L, "too many captures: a pattern may have %d", TD_MOST_CAPTURES);
    const bool is_position = pattern[1] == ')';
    match->captures[match->capture_count++] = (TdCapture){at, is_position ? at : NULL, is_position};
    const char *end = match_rest(match, at, pattern + 1 + is_position);
    match->capture_count -= !end;
    return end;
}

static const char *close_capture(TdMatch *match, const char *at, const char *pattern) {
    int open = match->capture_count - 1;
    while (open >= 0 && match->captures[open].end)
        open--;
    if (open < 0)
        td_lua_fail(match->L, "invalid pattern capture");
    match->captures[open].end = at;
    const char *end = match_rest(match, at, pattern + 1);
    if (!end)
        match->captures[open].end = NULL;
    return end;
}

static const char *match_balanced(const TdMatch *match, const char *at, char open, char close) {
    if (at >= match->subject_end || *at != open)
        return NULL;
    for (size_t level = 1; ++at < match->subject_end;) {
        if (*at != close)
            level += *at == open;
        else if (--level == 0)
            return at + 1;
    }
    return NULL;
}

static const char *match_copy(const TdMatch *match, const char *at, int index) {
    if (index < 0 || index >= match->capture_count || !match->captures[index].end)
        td_lua_fail(match->L, "invalid capture index %%%d in pattern", index + 1);
    const TdCapture *capture = &match->captures[index];
    const ptrdiff_t length = capture->end - capture->start;
    const bool same = !capture->is_position && length <= match->subject_end - at &&
                      memcmp(at, capture->start, length) == 0;
    return same ? at + length : NULL;
}

// "%bxy", "%f[set]" or "%1": moves both places past it, or returns NULL.
static const char *match_special(const TdMatch *match, const char *at, const char **pattern) {
    const char letter = (*pattern)[1], *after = *pattern + 2;
    td_lua_poll(match->L);
    if (letter == 'b') {
        if (match->pattern_end - after < 2)
            td_lua_fail(match->L, "malformed pattern (missing arguments to '%%b')");
        *pattern = after + 2;
        return match_balanced(match, at, after[0], after[1]);
    }
    if (letter == 'f') {
        if (*after != '[')
            td_lua_fail(match->L, "missing '[' after '%%f' in pattern");
        const Item set = read_item(match, after);
        *pattern = set.end;
        const unsigned char before = at == match->subject ? 0 : at[-1];
        return !in_set(match, before, set) && in_set(match, *at, set) ? at : NULL;
    }
    *pattern = after;
    return match_copy(match, at, letter - '1');
}

static const char *match_sequence(TdMatch *match, const char *at, const char *pattern) {
    while (at && pattern < match->pattern_end) {
        if (*pattern == '(')
            return open_capture(match, at, pattern);
        if (*pattern == ')')
            return close_capture(match, at, pattern);
        if (*pattern == '$' && pattern + 1 == match->pattern_end)
            return at == match->subject_end ? at : NULL;
        if (*pattern == '%' &&
            (pattern[1] == 'b' || pattern[1] == 'f' || within(pattern[1], '0', '9'))) {
            at = match_special(match, at, &pattern);
            continue;
        }
        const Item item = read_item(match, pattern);
        const char repeat = *item.end;
        const bool optional = repeat == '*' || repeat == '-' || repeat == '?';
        if (!takes(match, item, at)) {
            at = optional ? at : NULL;
            pattern = item.end + optional;
        } else if (optional || repeat == '+') {
            return match_repeated(match, at, item);
        } else {
            at++;
            pattern = item.end;
        }
    }
    return at;
}

static const char *match_rest(TdMatch *match, const char *at, const char *pattern) {
    td_lua_poll(match->L);
    if (++match->depth > MOST_DEPTH)
        td_lua_fail(match->L, "pattern too complex");
    const char *end = match_sequence(match, at, pattern);
    match->depth--;
    return end;
}

const char *td_pattern_match(TdMatch *match, const char *at) {
    match->depth = match->capture_count = 0;
    return match_rest(match, at, match->pattern);
}
