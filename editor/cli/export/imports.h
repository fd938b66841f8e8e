// Which libraries a 64-bit program or library needs, read from its bytes: ELF or Windows' PE.
// Nothing in the file is trusted. Any thread may call these.
#pragma once

#include "runtime/base/value.h"

typedef struct TdImports {
    uint32_t machine;   // the processor, as the format numbers it
    TdValue libraries;  // their names
    const char *search; // ELF: the folders where it looks for them first, between colons; or NULL
} TdImports;

// The text is copied into `arena`. False for a file of another kind, or a damaged one.
bool td_elf_imports(const TdBuffer *file, TdArena *arena, TdImports *imports);
bool td_pe_imports(const TdBuffer *file, TdArena *arena, TdImports *imports);

// Marks a Windows program that td_pe_imports has read as one that opens no console.
void td_pe_drop_console(TdBuffer *file);

// Takes out an ELF file's own search path, so that it finds its libraries where its program does.
void td_elf_drop_search(TdBuffer *file);
