// What assimp would get wrong in silence, looked for in the text of an OBJ file's .mtl.
#include "plugins/assimp/reader/reader.h"

#define BLANKS " \t"
#define LINE_ENDS "\r\n"

static bool begins_with_word(const char *line, const char *word) {
    size_t length = strlen(word);
    return !strncmp(line, word, length) && strspn(line + length, BLANKS);
}

static char *next_line(char *line) {
    line += strcspn(line, LINE_ENDS);
    return line + strspn(line, BLANKS LINE_ENDS);
}

static void note_name(Reader *reader, const char *rest) {
    rest += strspn(rest, BLANKS);
    size_t length = strcspn(rest, LINE_ENDS);
    TdName name = td_name(import_text(&reader->import, "%.*s", (int)length, rest));
    import_allocated(&reader->import, td_map_put(&reader->mtl_names, NULL, name | 1));
}

static void check_map(Reader *reader, const char *line) {
    const char *own = import_text(&reader->import, "%.*s", (int)strcspn(line, LINE_ENDS), line);
    if (strstr(own, " -s ") || strstr(own, " -o "))
        import_remark(&reader->import, TD_LOG_WARNING,
                      "\"%s\": a texture's -s and -o are not supported; apply them to its UVs",
                      own);
}

void reader_screen_mtl(Reader *reader, TdBuffer *file) {
    const char *ended = td_buffer_text(file);
    if (!file->size || file->failed)
        return;
    char *first = (char *)file->bytes + strspn(ended, BLANKS LINE_ENDS);
    bool has_opacity = false;
    for (char *line = first; *line; line = next_line(line)) {
        has_opacity |= begins_with_word(line, "d");
        if (begins_with_word(line, "newmtl"))
            note_name(reader, line + strlen("newmtl"));
        else if (!strncmp(line, "map_", strlen("map_")))
            check_map(reader, line);
    }
    // Exporters disagree on whether Tr is 1 - d or d again, which would make a solid thing unseen.
    for (char *line = first; has_opacity && *line; line = next_line(line))
        if (begins_with_word(line, "Tr"))
            *line = '#';
}

void reader_check_defined(Reader *reader, const char *material) {
    if (reader->mtl_names.count && !td_map_find(&reader->mtl_names, td_name(material) | 1) &&
        strcmp(material, AI_DEFAULT_MATERIAL_NAME) != 0)
        import_remark(&reader->import, TD_LOG_INFO,
                      "material \"%s\" is not in its .mtl file, and is plain grey", material);
}
