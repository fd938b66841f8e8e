// Files that the assembler copies into a program. As read-only data they cost nothing until a page
// of them is touched.
#pragma once

#include "runtime/base/api.h"

#ifdef _WIN32
#define TD_READ_ONLY_SECTION ".rdata,\"dr\""
#else
#define TD_READ_ONLY_SECTION ".rodata"
#endif

// Declares the bytes from `name` up to `name_end`.
#define TD_EMBED(name, path)                                                                       \
    __asm__(".section " TD_READ_ONLY_SECTION "\n" #name ": .incbin \"" path "\"\n" #name           \
            "_end:\n.text");                                                                       \
    extern const uint8_t name[], name##_end[]
