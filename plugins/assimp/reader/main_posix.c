// The reader's limits, its files, and its one exchange with the importer.
#define _GNU_SOURCE
#include "plugins/assimp/reader/reader.h"

#include "runtime/base/text.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

// Processor time, unlike the clock's, does not depend on how busy the machine is.
static void limit_self(size_t file_size) {
    rlim_t seconds = 5 + file_size / 500000;
    (void)setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds + 1});
    (void)setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
#ifndef READER_IS_SANITIZED // a sanitizer reserves far more
    rlim_t bytes = ((rlim_t)1 << 30) + (rlim_t)file_size * 256;
    (void)setrlimit(RLIMIT_AS, &(struct rlimit){bytes, bytes});
#endif
}

bool reader_ask(WireKind question, const char *path, TdBuffer *answer) {
    WireKind kind = wire_send(STDIN_FILENO, question, path, strlen(path))
                        ? wire_receive(STDIN_FILENO, answer)
                        : WIRE_CLOSED;
    if (kind == WIRE_CLOSED)
        _exit(1);
    return kind == WIRE_BYTES;
}

// Files ---------------------------------------------------------------------------------------

typedef struct Files {
    Reader *reader;
    const char *name; // the model's
    TdBuffer model;
    TdBuffer absence; // why the first file that it names was not found
    bool found_one;
} Files;

typedef struct File {
    struct aiFile handle;
    TdBuffer own;
    const TdBuffer *bytes;
    size_t at;
} File;

static size_t read_file(struct aiFile *handle, char *to, size_t size, size_t count) {
    File *file = (File *)handle;
    size_t left = size ? (file->bytes->size - file->at) / size : 0;
    count = count < left ? count : left;
    if (count)
        memcpy(to, file->bytes->bytes + file->at, size * count);
    file->at += size * count;
    return count;
}

static size_t tell_place(struct aiFile *handle) {
    return ((File *)handle)->at;
}

static size_t tell_size(struct aiFile *handle) {
    return ((File *)handle)->bytes->size;
}

static aiReturn seek(struct aiFile *handle, size_t offset, enum aiOrigin origin) {
    File *file = (File *)handle;
    size_t size = file->bytes->size;
    size_t at = offset + (origin == aiOrigin_CUR ? file->at : origin == aiOrigin_END ? size : 0);
    file->at = at <= size ? at : file->at;
    return at <= size ? aiReturn_SUCCESS : aiReturn_FAILURE;
}

// assimp would skip a first line that begins with a byte order mark. Text without one is left as
// it is, since old exporters write comments in any encoding.
static void drop_mark(TdBuffer *text) {
    static const char *const marks[] = {"\xef\xbb\xbf", "\xff\xfe", "\xfe\xff"};
    TdError ignored;
    for (size_t i = 0; i < TD_COUNT(marks); i++)
        if (text->size > 3 && !memcmp(text->bytes, marks[i], strlen(marks[i])))
            (void)td_text_decode(text, "", &ignored);
}

// In an OBJ or .mtl file, assimp would take them for part of a name.
static void drop_blanks_at_line_ends(TdBuffer *text) {
    size_t size = 0, end_of_words = 0;
    for (size_t i = 0; i < text->size; i++) {
        uint8_t byte = text->bytes[i];
        if (byte == '\r' || byte == '\n')
            size = end_of_words;
        text->bytes[size++] = byte;
        if (byte != ' ' && byte != '\t')
            end_of_words = size;
    }
    text->size = end_of_words;
}

static void close_file(struct aiFileIO *io, struct aiFile *handle) {
    (void)io;
    File *file = (File *)handle;
    td_buffer_free(&file->own);
    TD_DELETE(NULL, file);
}

static struct aiFile *open_file(struct aiFileIO *io, const char *path, const char *mode) {
    Files *files = (Files *)io->UserData;
    File *file = *mode == 'r' ? TD_NEW(NULL, File) : NULL;
    if (!file)
        return NULL;
    file->handle = (struct aiFile){
        .ReadProc = read_file, .TellProc = tell_place, .FileSizeProc = tell_size, .SeekProc = seek};
    file->bytes = strcmp(path, files->name) != 0 ? &file->own : &files->model;
    if (file->bytes == &files->model)
        return &file->handle;
    if (reader_ask(WIRE_READ_FILE, path, &file->own)) {
        files->found_one = true;
        drop_mark(&file->own);
        if (td_text_ends_with(files->name, ".obj")) {
            drop_blanks_at_line_ends(&file->own);
            reader_screen_mtl(files->reader, &file->own);
        }
        return &file->handle;
    }
    if (!files->absence.size)
        td_buffer_write(&files->absence, file->own.bytes, file->own.size);
    close_file(io, &file->handle);
    return NULL;
}

// The exchange --------------------------------------------------------------------------------

static void read_model(Reader *reader, Files *files) {
    struct aiFileIO io = {open_file, close_file, (aiUserData)files};
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_READ_CAMERAS, false);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_READ_LIGHTS, false);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, true);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_REMOVE_EMPTY_BONES, true);
    drop_mark(&files->model);
    if (td_text_ends_with(files->name, ".obj"))
        drop_blanks_at_line_ends(&files->model);
    reader->scene = aiImportFileExWithProperties(files->name, aiProcess_Triangulate, &io, settings);
    aiReleasePropertyStore(settings);
    if (!reader->scene || !reader->scene->mRootNode) {
        const char *cause = aiGetErrorString();
        import_fail(&reader->import,
                    "the file is damaged, or of a kind that assimp cannot read: %.*s",
                    (int)strcspn(cause, "\r\n"), cause);
        return;
    }
    if (files->absence.size && !files->found_one)
        import_remark(&reader->import, TD_LOG_WARNING, "its materials are left out: %s",
                      td_buffer_text(&files->absence));
    reader_convert(reader, td_text_ends_with(files->name, ".fbx"));
}

int main(void) {
    TdBuffer name = {0}, cooked = {0};
    Files files = {0};
    if (!wire_receive(STDIN_FILENO, &name) || !wire_receive(STDIN_FILENO, &files.model)) {
        (void)fputs(READER_PROGRAM " is a part of Tandem's model importer, which starts it.\n",
                    stderr);
        _exit(2);
    }
    files.name = td_buffer_text(&name);
    limit_self(files.model.size);
    TdError error;
    Reader reader = {.import.error = &error};
    files.reader = &reader;
    read_model(&reader, &files);
    bool sent = import_finish(&reader.import, &cooked)
                    ? wire_send(STDIN_FILENO, WIRE_BYTES, cooked.bytes, cooked.size)
                    : wire_send(STDIN_FILENO, WIRE_FAILURE, error.message, strlen(error.message));
    _exit(!sent); // nothing is worth freeing
}
