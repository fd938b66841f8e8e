#include "editor/cli/export/imports.h"

// A little-endian number; 0 outside the file.
static uint64_t number_at(const TdBuffer *file, uint64_t offset, size_t size) {
    uint64_t number = 0;
    if (offset <= file->size && size <= file->size - offset)
        memcpy(&number, file->bytes + offset, size);
    return number;
}

// NULL unless it ends within the file.
static const char *text_at(const TdBuffer *file, uint64_t offset, TdArena *arena) {
    if (offset >= file->size || !memchr(file->bytes + offset, 0, file->size - offset))
        return NULL;
    return td_arena_format(arena, "%s", (const char *)file->bytes + offset);
}

static bool add_library(const TdBuffer *file, uint64_t offset, TdArena *arena, TdImports *imports) {
    const char *name = text_at(file, offset, arena);
    if (name)
        td_value_add(arena, &imports->libraries, NULL, td_string(name));
    return name != NULL;
}

// ELF -------------------------------------------------------------------------------------------

enum {
    ELF_MACHINE = 18, // offsets in the header
    ELF_SEGMENTS = 32,
    ELF_SEGMENT_COUNT = 56,

    SEGMENT_BYTES = 56,
    SEGMENT_OFFSET = 8,
    SEGMENT_ADDRESS = 16,
    SEGMENT_SIZE = 32,
    SEGMENT_LOAD = 1, // types
    SEGMENT_DYNAMIC = 2,

    TAG_BYTES = 16, // a tag and its value
    TAG_NEEDED = 1,
    TAG_STRINGS = 5,
    TAG_RPATH = 15,
    TAG_RUNPATH = 29,
};

// Where the dynamic segment is in the file; or, for SEGMENT_LOAD, where `address` is. 0 if nowhere.
static uint64_t find_in_segment(const TdBuffer *file, uint64_t type, uint64_t address) {
    uint64_t at = number_at(file, ELF_SEGMENTS, 8);
    for (uint64_t left = number_at(file, ELF_SEGMENT_COUNT, 2); left--; at += SEGMENT_BYTES) {
        uint64_t into =
            type == SEGMENT_LOAD ? address - number_at(file, at + SEGMENT_ADDRESS, 8) : 0;
        if (number_at(file, at, 4) == type && into < number_at(file, at + SEGMENT_SIZE, 8))
            return number_at(file, at + SEGMENT_OFFSET, 8) + into;
    }
    return 0;
}

bool td_elf_imports(const TdBuffer *file, TdArena *arena, TdImports *imports) {
    *imports = (TdImports){(uint32_t)number_at(file, ELF_MACHINE, 2), td_list()};
    if (file->size < 64 || memcmp(file->bytes, "\177ELF\2\1", 6) != 0)
        return false;
    uint64_t tags = find_in_segment(file, SEGMENT_DYNAMIC, 0), strings = 0;
    for (uint64_t at = tags, tag; tags && (tag = number_at(file, at, 8)); at += TAG_BYTES)
        if (tag == TAG_STRINGS)
            strings = find_in_segment(file, SEGMENT_LOAD, number_at(file, at + 8, 8));
    for (uint64_t at = tags, tag; strings && (tag = number_at(file, at, 8)); at += TAG_BYTES) {
        uint64_t text = strings + number_at(file, at + 8, 8);
        if (tag == TAG_NEEDED && !add_library(file, text, arena, imports))
            return false;
        if (tag == TAG_RUNPATH || (tag == TAG_RPATH && !imports->search))
            imports->search = text_at(file, text, arena);
    }
    return strings != 0;
}

void td_elf_drop_search(TdBuffer *file) {
    uint64_t to = find_in_segment(file, SEGMENT_DYNAMIC, 0), from = to, tag;
    for (; to && from <= file->size - TAG_BYTES && (tag = number_at(file, from, 8));
         from += TAG_BYTES) {
        if (tag == TAG_RPATH || tag == TAG_RUNPATH)
            continue;
        memmove(file->bytes + to, file->bytes + from, TAG_BYTES);
        to += TAG_BYTES;
    }
    if (to < from)
        memset(file->bytes + to, 0, from - to);
}

// PE --------------------------------------------------------------------------------------------

enum {
    PE_HEADER_PLACE = 0x3c,
    PE_SIGNATURE = 'P' | 'E' << 8,
    PE_MACHINE = 4, // offsets from the signature
    PE_SECTION_COUNT = 6,
    PE_OPTIONAL_SIZE = 20,
    PE_OPTIONAL = 24,
    PE_CHECKSUM = PE_OPTIONAL + 64,
    PE_SUBSYSTEM = PE_OPTIONAL + 68,
    PE_IMPORTS = PE_OPTIONAL + 120,
    PE_64_BITS = 0x20b,
    PE_WINDOWED = 2,

    SECTION_BYTES = 40,
    SECTION_ADDRESS = 12,
    SECTION_SIZE = 16,
    SECTION_OFFSET = 20,

    IMPORT_BYTES = 20,
    IMPORT_NAME = 12,
};

// Past the end of the file if no section holds the address.
static uint64_t find_in_section(const TdBuffer *file, uint64_t header, uint64_t address) {
    uint64_t at = header + PE_OPTIONAL + number_at(file, header + PE_OPTIONAL_SIZE, 2);
    for (uint64_t left = number_at(file, header + PE_SECTION_COUNT, 2); left--;
         at += SECTION_BYTES) {
        uint64_t into = address - number_at(file, at + SECTION_ADDRESS, 4);
        if (into < number_at(file, at + SECTION_SIZE, 4))
            return number_at(file, at + SECTION_OFFSET, 4) + into;
    }
    return file->size;
}

bool td_pe_imports(const TdBuffer *file, TdArena *arena, TdImports *imports) {
    uint64_t header = number_at(file, PE_HEADER_PLACE, 4), name;
    *imports = (TdImports){(uint32_t)number_at(file, header + PE_MACHINE, 2), td_list()};
    if (number_at(file, header, 4) != PE_SIGNATURE ||
        number_at(file, header + PE_OPTIONAL, 2) != PE_64_BITS)
        return false;
    uint64_t at = find_in_section(file, header, number_at(file, header + PE_IMPORTS, 4));
    for (; (name = number_at(file, at + IMPORT_NAME, 4)); at += IMPORT_BYTES)
        if (!add_library(file, find_in_section(file, header, name), arena, imports))
            return false;
    return true;
}

void td_pe_drop_console(TdBuffer *file) {
    uint64_t header = number_at(file, PE_HEADER_PLACE, 4);
    if (header + PE_IMPORTS > file->size)
        return;
    memset(file->bytes + header + PE_CHECKSUM, 0, sizeof(uint32_t)); // which says that it has none
    file->bytes[header + PE_SUBSYSTEM] = PE_WINDOWED;
}
