#include "tests/fuzz/fuzz.h"

typedef struct Span {
    size_t start, end;
} Span;

static const char *const numbers[] = {
    "0",          "-1",
    "1",          "2",
    "3",          "0.5",
    "-0.0",       "17",
    "255",        "4096",
    "65536",      "1e6",
    "-1e6",       "1e8",
    "2147483647", "-2147483648",
    "4294967295", "4294967296",
    "1e-30",      "1e-45",
    "1e19",       "3e38",
    "-3e38",      "1e308",
    "1e999",      "9223372036854775807",
};

static const char *const values[] = {"null", "true", "false", "[]",     "{}",        "\"\"",
                                     "[[]]", "0",    "\"1\"", "[0, 0]", "[0, 0, 0]", "\"\\u0000\""};

static const char *any_of(const char *const *texts, size_t count, TdRandom *random) {
    return texts[td_random_below(random, count)];
}

static bool is_among(uint8_t byte, const char *set) {
    return byte && strchr(set, byte);
}

static size_t end_of_number(const uint8_t *text, size_t size, size_t at) {
    while (at < size && is_among(text[at], "0123456789.-e"))
        at++;
    return at;
}

static size_t end_of_string(const uint8_t *text, size_t size, size_t at) {
    const uint8_t *end = memchr(text + at + 1, '"', size - at - 1);
    return end ? (size_t)(end - text) + 1 : size;
}

// Of an object, a list or an XML tag.
static size_t end_of_brackets(const uint8_t *text, size_t size, size_t at) {
    for (int depth = 0; at < size; at++) {
        depth += is_among(text[at], "{[<") - is_among(text[at], "}]>");
        if (!depth)
            return at + 1;
    }
    return size;
}

typedef enum Token {
    NUMBER,
    STRING,
    BRACKETS
} Token;

// Any token of the kind, each as likely as the next; empty when there is none.
static Span pick(const uint8_t *text, size_t size, Token kind, TdRandom *random) {
    size_t start = size;
    uint64_t seen = 0;
    for (size_t at = 0; at < size;) {
        size_t next = at + 1;
        bool begins = kind == BRACKETS && is_among(text[at], "{[<");
        if (kind == NUMBER && (begins = is_among(text[at], "-0123456789")))
            next = end_of_number(text, size, at);
        if (kind == STRING && (begins = text[at] == '"'))
            next = end_of_string(text, size, at);
        if (begins && !td_random_below(random, ++seen))
            start = at;
        at = next;
    }
    if (start == size)
        return (Span){size, size};
    return (Span){start, (kind == NUMBER   ? end_of_number
                          : kind == STRING ? end_of_string
                                           : end_of_brackets)(text, size, start)};
}

// What to put in place of `span`, which it may widen.
static void choose_replacement(const uint8_t *text, size_t size, Token kind, Span *span,
                               TdRandom *random, TdBuffer *out) {
    uint64_t way = td_random_below(random, 8);
    if (way == 0) {
        td_buffer_format(out, "%s", any_of(values, TD_COUNT(values), random));
    } else if (kind == NUMBER) {
        td_buffer_format(out, "%s", any_of(numbers, TD_COUNT(numbers), random));
    } else if (kind == STRING || way < 4) {
        Span other = pick(text, size, kind, random);
        td_buffer_write(out, text + other.start, other.end - other.start);
    } else if (way < 6) { // twice
        td_buffer_write(out, text + span->start, span->end - span->start);
        if (span->start < size && text[span->start] != '<')
            td_buffer_u8(out, ',');
        span->end = span->start;
    } else { // not at all
        span->end += span->end < size && text[span->end] == ',';
    }
}

size_t fuzz_mutate_text(uint8_t *text, size_t size, size_t room, TdRandom *random) {
    const Token kinds[] = {NUMBER, NUMBER, NUMBER, STRING, BRACKETS};
    Token kind = kinds[td_random_below(random, TD_COUNT(kinds))];
    Span span = pick(text, size, kind, random);
    TdBuffer rest = {0};
    choose_replacement(text, size, kind, &span, random, &rest);
    td_buffer_write(&rest, text + span.end, size - span.end);
    if (span.start + rest.size <= room) {
        td_reader_read(&(TdReader){rest.bytes, rest.size}, text + span.start, rest.size);
        size = span.start + rest.size;
    }
    td_buffer_free(&rest);
    return size;
}

size_t fuzz_mutate_binary(uint8_t *bytes, size_t size, TdRandom *random) {
    // Small counts and edges of integers; then as floats NaN, the infinities, and the largest, a
    // large and the smallest number.
    static const uint32_t words[] = {0,          1,          2,          3,          7,
                                     64,         0xffff,     0x1000000,  0x7fffffff, 0x80000000,
                                     0xffffffff, 0x7fc00000, 0x7f800000, 0xff800000, 0x7f7fffff,
                                     0xff7fffff, 0x4f800000, 0xbf800000, 0x00800000};
    uint32_t word;
    if (size < sizeof word)
        return size;
    size_t at = td_random_below(random, size - sizeof word + 1);
    if (td_random_below(random, 4)) // fields are mostly aligned
        at -= at % sizeof word;
    memcpy(&word, bytes + at, sizeof word);
    uint64_t way = td_random_below(random, TD_COUNT(words) + 4);
    word = way < TD_COUNT(words) ? words[way] : way % 2 ? word + 1 : word - 1;
    memcpy(bytes + at, &word, sizeof word);
    return size;
}
