// Writing UTF-8. Any thread may call this.
#pragma once

#include "runtime/base/api.h"

// Writes a code point, with no terminator, and gives its length.
static inline size_t td_utf8_encode(uint32_t code, char text[4]) {
    int extra = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    text[0] = (char)(extra ? 0xFF80U >> extra | code >> 6 * extra : code);
    for (int i = 1; i <= extra; i++)
        text[i] = (char)(0x80 | (code >> 6 * (extra - i) & 0x3F));
    return (size_t)extra + 1;
}
