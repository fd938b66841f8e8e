#include "scripting/format.h"

#include <stdio.h>

const char *td_lua_path_text(const char *path, size_t length, char text[TD_PATH_TEXT_SIZE]) {
    const char *end = path + length, *first = path + strlen(path) + 1;
    int used = snprintf(text, TD_PATH_TEXT_SIZE, "%s", path);
    for (const char *step = first; step < end && used < TD_PATH_TEXT_SIZE;
         step += strlen(step) + 1) {
        const char *before = step != first ? "."
                             : *path       ? ":"
                                           : "",
                   *name = *step ? step + 1 : "", *after = "";
        if (*step == TD_STEP_INDEX) {
            before = step == first ? ":[" : "[";
            after = "]";
        } else if (*step == TD_STEP_CLASS) {
            before = ":class ";
        } else if (*step == TD_STEP_METATABLE) {
            name = "(metatable)";
        } else if (*step == TD_STEP_SELVES) {
            before = "";
        }
        used += snprintf(text + used, TD_PATH_TEXT_SIZE - used, "%s%s%s", before, name, after);
    }
    return text;
}

uint64_t td_lua_input_long_count(TdReader *reader) {
    uint64_t count = 0;
    for (int shift = 0; shift < 64; shift += 7) {
        const uint8_t byte = td_reader_u8(reader);
        count |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return count;
    }
    *reader = (TdReader){.failed = true};
    return 0;
}

// Whether the tables claim no more than the body can hold, so that a reader may make room for them.
static bool sizes_fit(TdReader sizes, uint32_t table_count, uint64_t room) {
    for (uint64_t i = 0; i < (uint64_t)table_count * 2; i++) {
        const uint64_t count = td_lua_input_count(&sizes);
        if (count > room || count > INT32_MAX)
            return false;
        room -= count;
    }
    return !sizes.failed && !sizes.left;
}

bool td_lua_input_open(TdLuaInput *input, TdReader *reader, TdError *error) {
    const uint8_t version = td_reader_u8(reader);
    if (version > TD_LUA_FORMAT)
        return td_fail(error,
                       "the state of the scripts has format %d, but this engine reads up to %d: "
                       "use a newer one",
                       version, TD_LUA_FORMAT);
    const uint64_t offset = td_reader_u64(reader);
    if (!version || reader->failed || offset >= reader->left)
        return td_fail(error, TD_LUA_DAMAGED);
    *input = (TdLuaInput){.body = {reader->at, offset},
                          .sizes = {reader->at + offset, reader->left - offset}};
    td_reader_take(reader, reader->left);
    const uint64_t count = td_lua_input_count(&input->sizes);
    input->table_count = (uint32_t)count;
    return (count && count <= input->sizes.left && count <= INT32_MAX &&
            sizes_fit(input->sizes, input->table_count, offset)) ||
           td_fail(error, TD_LUA_DAMAGED);
}

void td_lua_input_text(TdLuaInput *input, TdLuaItem *item) {
    item->number = td_lua_input_length(input);
    item->text = item->number ? (const char *)td_reader_take(&input->body, item->number) : "";
    if (item->tag == TD_TAG_NEW_STRING)
        input->string_count++;
    else if (item->text && item->number && !item->text[item->number - 1])
        input->export_count++;
    else
        input->body.failed = true;
}
