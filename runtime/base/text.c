#include "runtime/base/text.h"

#include "runtime/base/utf8.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

size_t td_utf8_length(const char *text, size_t left) {
    const uint8_t *bytes = (const uint8_t *)text;
    if (!left || bytes[0] < 0x80)
        return left > 0;
    size_t length = 2 + (size_t)(bytes[0] >= 0xE0) + (size_t)(bytes[0] >= 0xF0);
    if (bytes[0] < 0xC2 || bytes[0] > 0xF4 || length > left)
        return 0;
    uint32_t code = bytes[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3FU);
    }
    bool overlong = (length == 3 && code < 0x800) || (length == 4 && code < 0x10000);
    return overlong || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF) ? 0 : length;
}

// A lone surrogate comes out as invalid UTF-8, which the caller then reports with its line.
static void convert_utf16(TdBuffer *text, size_t high) {
    TdBuffer out = {.heap = text->heap};
    for (size_t at = 0; at + 1 < text->size; at += 2) {
        const uint8_t *unit = text->bytes + at;
        uint32_t code = (uint32_t)unit[high] << 8 | unit[1 - high];
        if ((code & 0xFC00) == 0xD800 && at + 3 < text->size && (unit[2 + high] & 0xFC) == 0xDC) {
            code = 0x10000 + ((code & 0x3FF) << 10 | (unit[2 + high] & 3U) << 8 | unit[3 - high]);
            at += 2;
        }
        char character[4];
        td_buffer_write(&out, character, td_utf8_encode(code, character));
    }
    if (text->size % 2)
        td_buffer_u8(&out, 0xFF);
    td_buffer_free(text);
    *text = out;
}

static bool starts_with(const TdBuffer *text, const char *mark) {
    return text->size >= strlen(mark) && !memcmp(text->bytes, mark, strlen(mark));
}

bool td_text_decode(TdBuffer *text, const char *file, TdError *error) {
    if (text->size >= 2) {
        const uint8_t *first = text->bytes;
        if (starts_with(text, "\xFF\xFE") || (first[0] && !first[1]))
            convert_utf16(text, 1);
        else if (starts_with(text, "\xFE\xFF") || (!first[0] && first[1]))
            convert_utf16(text, 0);
    }
    size_t kept = 0;
    int line = 1;
    for (size_t at = starts_with(text, "\xEF\xBB\xBF") ? 3 : 0; at < text->size;) {
        uint8_t byte = text->bytes[at];
        if (byte == '\r' || byte == '\n') {
            at += byte == '\r' && at + 1 < text->size && text->bytes[at + 1] == '\n' ? 2 : 1;
            text->bytes[kept++] = '\n';
            line++;
            continue;
        }
        size_t length = td_utf8_length((const char *)text->bytes + at, text->size - at);
        if (!length || !byte)
            return td_fail_at(error, file, line,
                              "the byte 0x%02X is not UTF-8 text; save the file as UTF-8", byte);
        while (length--)
            text->bytes[kept++] = text->bytes[at++];
    }
    text->size = kept;
    td_buffer_text(text);
    return !text->failed || td_fail_at(error, file, 0, TD_OUT_OF_MEMORY);
}

static int lower(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

bool td_text_ends_with(const char *text, const char *suffix) {
    size_t length = strlen(text), wanted = strlen(suffix);
    for (size_t i = 1; i <= wanted; i++)
        if (i > length || lower(text[length - i]) != lower(suffix[wanted - i]))
            return false;
    return true;
}

double td_number_parse(const char *text, const char **end) {
    void *locale = td_locale_enter_c();
    char *stop;
    double number = strtod(text, &stop);
    td_locale_leave(locale);
    if (end)
        *end = stop;
    return number;
}

const char *td_number_text(double number, char text[TD_NUMBER_TEXT_SIZE]) {
    void *locale = td_locale_enter_c();
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(text, TD_NUMBER_TEXT_SIZE, "%.*g", digits, isnan(number) ? fabs(number) : number);
        if (strtod(text, NULL) == number)
            break;
    }
    td_locale_leave(locale);
    return text;
}

double td_number_widen(float number) {
    if (!isfinite(number) || (fabsf(number) < 1e6F && number == (float)(int)number))
        return number;
    for (int digits = 6; digits <= 9; digits++) {
        // Printing and parsing share the thread's locale, so it does not matter which that is.
        char text[TD_NUMBER_TEXT_SIZE];
        snprintf(text, sizeof text, "%.*g", digits, (double)number);
        double wide = strtod(text, NULL);
        if ((float)wide == number)
            return wide;
    }
    return number;
}
