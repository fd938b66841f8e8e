// A document's file: reading it into entries, and writing those back in its own words.
#include "editor/model/document_private.h"

#include "editor/model/json_text.h"
#include "resources/assets/files.h"
#include "runtime/base/disk.h"
#include "runtime/base/json.h"
#include "runtime/base/text.h"

#include <stdio.h>
#include <stdlib.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static bool same_bytes(const TdBuffer *a, const TdBuffer *b) {
    return a->size == b->size && (!a->size || !memcmp(a->bytes, b->bytes, a->size));
}

// Reading ---------------------------------------------------------------------------------------

// Where the entries stand in a text of the file, which must outlive them.
typedef struct Split {
    TdEntryOrigin *origins;
    uint32_t count;
    const char *head_end, *tail;
} Split;

static bool split(TdDocumentText *text, const char *source, const TdValue *root, Split *out,
                  TdError *error) {
    const char *at = td_json_skip_space(source);
    const TdValue *list = text->list ? td_value_find(root, text->list) : NULL;
    *out = (Split){0};
    if (text->list && (!list || list->kind != TD_VALUE_LIST))
        return td_fail_expected(error, list ? list : root, "a list");
    out->origins =
        td_arena_alloc(&text->arena, (list ? list->count + 1 : 1) * sizeof *out->origins);
    if (!out->origins)
        return td_fail_memory(error);
    out->count = list ? list->count : 1;
    if (!list) {
        out->head_end = at;
        out->tail = td_json_skip_value(at);
        out->origins[0] = (TdEntryOrigin){at, at, out->tail, out->tail, root};
        return true;
    }
    for (const TdValue *member = root->items; member <= list; member++) {
        at = td_json_skip_space(td_json_skip_value(td_json_skip_space(at + 1)));
        at = td_json_skip_space(at + 1);
        at = member < list ? td_json_skip_space(td_json_skip_value(at)) : at;
    }
    out->tail = out->head_end = at + 1;
    for (uint32_t i = 0; i < list->count; i++) {
        TdEntryOrigin *origin = &out->origins[i];
        *origin = (TdEntryOrigin){at + 1, td_json_skip_space(at + 1), .value = &list->items[i]};
        out->tail = origin->end = td_json_skip_value(origin->start);
        at = origin->comma = i + 1 < list->count ? td_json_skip_space(origin->end) : origin->end;
    }
    return true;
}

static bool add_entries(TdDocument *document, const char *source, const TdValue *root) {
    TdDocumentText *text = document->text;
    Split found;
    if (!split(text, source, root, &found, &document->error))
        return false;
    text->head_end = found.head_end;
    text->tail = found.tail;
    text->was_empty = !found.count;
    text->indent = text->list ? 4 : 0;
    for (const TdEntryOrigin *at = found.origins; at < found.origins + found.count; at++) {
        int indent = td_json_indent(at->lead, at->start);
        text->indent = indent < 0 ? text->indent : indent;
        TdEntry *entry = td_entry_create(at->value, ++document->history->keys, at);
        if (!entry || !TD_APPEND(&document->entries, NULL, entry)) {
            td_entry_destroy(entry);
            return td_fail_memory(&document->error);
        }
    }
    return true;
}

static bool parse(TdDocument *document) {
    TdDocumentText *text = document->text;
    TdError *error = &document->error;
    TdValue *root = td_arena_alloc(&text->arena, sizeof *root);
    const char *source = td_buffer_text(&text->source);
    if (!root || text->source.failed)
        return td_fail_memory(error);
    if (!td_json_parse(source, text->source.size, document->path, 1, &text->arena, root, error))
        return false;
    const char *start = td_json_skip_space(source);
    if (root->kind != TD_VALUE_OBJECT)
        return td_fail_expected(error, root, "an object");
    if (!text->list || td_value_find(root, text->list))
        return add_entries(document, source, root);
    const TdValue empty = td_list();
    TdValue listed = td_value_with(&text->arena, root, TD_NAMES(text->list), &empty);
    TdBuffer longer = {0};
    td_buffer_write(&longer, source, (size_t)(start - source));
    td_json_rewrite(start, root, &listed, 0, &longer);
    td_buffer_format(&longer, "%s", td_json_skip_value(start));
    td_buffer_free(&text->source);
    text->source = longer;
    return text->arena.failed ? td_fail_memory(error) : parse(document);
}

static void free_text(TdDocumentText *text) {
    td_buffer_free(&text->disk);
    td_buffer_free(&text->source);
    td_buffer_free(&text->first);
    td_arena_free(&text->arena);
    *text = (TdDocumentText){text->list};
}

// From the file, or from `instead`.
static void load(TdDocument *document, const char *instead) {
    TdDocumentText *text = document->text;
    td_document_clear(document);
    free_text(text);
    bool ok =
        instead || td_file_read(document->file, TD_JSON_MOST_BYTES, &text->disk, &document->error);
    const void *bytes = instead ? (const void *)instead : text->disk.bytes;
    size_t size = instead ? strlen(instead) : text->disk.size;
    td_buffer_write(&text->source, bytes, size);
    td_buffer_write(&text->first, bytes, size);
    ok = ok && td_text_decode(&text->source, document->path, &document->error) && parse(document);
    document->broken = !ok;
    document->conflicts = false;
    document->missing = ok && instead;
    if (!ok)
        td_document_clear(document);
}

void td_document_revert(TdDocument *document) {
    TdBuffer before = {0};
    if (!document->broken)
        td_document_write(document, NULL, NULL, NULL, &before);
    load(document, NULL);
    if (before.size && !document->broken &&
        td_document_adopt(document, td_buffer_text(&before), "Load from disk", &(TdError){0}))
        td_document_reverse(document);
    td_buffer_free(&before);
}

TdDocument *td_document_open(const char *folder, const char *path, const char *list) {
    struct Whole {
        TdDocument document;
        TdDocumentText text;
        TdHistory history;
    } *whole = calloc(1, sizeof *whole);
    if (!whole)
        return NULL;
    TdDocument *document = &whole->document;
    document->text = &whole->text;
    document->history = &whole->history;
    whole->text.list = list;
    (void)snprintf(document->path, sizeof document->path, "%s", path);
    (void)td_path_join(folder, path, document->file);
    load(document, NULL);
    return document;
}

void td_document_close(TdDocument *document) {
    if (!document)
        return;
    td_document_clear(document);
    free_text(document->text);
    TD_FREE_ARRAY(&document->selection, NULL);
    free(document);
}

static bool is_gone(const TdDocument *document) {
    return td_file_info(document->file).kind == TD_FILE_MISSING;
}

// A file that is gone is no conflict: saving puts it back.
static bool changed_on_disk(const TdDocument *document) {
    TdBuffer now = {0};
    TdError ignored;
    bool changed = td_file_read(document->file, TD_JSON_MOST_BYTES, &now, &ignored) &&
                   !same_bytes(&now, &document->text->disk);
    td_buffer_free(&now);
    return changed;
}

bool td_document_check_disk(TdDocument *document) {
    bool changed = changed_on_disk(document), was_missing = document->missing;
    document->missing = !document->broken && is_gone(document);
    document->conflicts = changed && td_document_dirty(document);
    if (changed && !document->conflicts)
        td_document_revert(document);
    return changed || document->missing != was_missing;
}

static bool is_at(const TdDocument *document, uint32_t place, const TdEntryOrigin *origin) {
    return td_value_equal(&document->entries.items[place]->value, origin->value);
}

bool td_document_adopt(TdDocument *document, const char *text, const char *label, TdError *error) {
    if (document->broken && is_gone(document)) {
        load(document, text);
        document->history->saved = UINT64_MAX; // no state is the one on disk
        *error = document->error;
        return !document->broken;
    }
    TdArena *arena = &document->text->arena;
    const char *source = td_arena_text(arena, text, strlen(text));
    TdValue *root = td_arena_alloc(arena, sizeof *root);
    Split found;
    if (!source || !root)
        return td_fail_memory(error);
    if (!td_json_parse(source, strlen(source), document->path, 1, arena, root, error) ||
        !split(document->text, source, root, &found, error))
        return false;
    uint32_t count = document->entries.count, same = 0;
    while (same < count && same < found.count &&
           is_at(document, count - 1 - same, &found.origins[found.count - 1 - same]))
        same++;
    td_document_begin(document, label, 0);
    for (uint32_t i = 0; i < found.count - same; i++)
        if (i >= count - same || !is_at(document, i, &found.origins[i]))
            td_document_restore(document, i, &found.origins[i], i >= count - same);
    for (uint32_t i = count - same; i-- > found.count - same;)
        td_document_remove(document, i);
    return td_document_end(document, error);
}

// Writing ---------------------------------------------------------------------------------------

static void write_span(const char *start, const char *end, TdBuffer *out) {
    td_buffer_write(out, start, (size_t)(end - start));
}

static void write_entry(const TdDocumentText *text, TdEntry *entry, TdBuffer *out) {
    if (entry->text) {
        td_buffer_write(out, entry->text, entry->size);
        return;
    }
    size_t start = out->size;
    if (entry->origin)
        td_json_rewrite(entry->origin->start, entry->origin->value, &entry->value, text->indent,
                        out);
    else
        td_json_compose(&entry->value, 2, text->indent, out);
    entry->size = out->size - start;
    entry->text = out->failed ? NULL : malloc(entry->size);
    if (entry->text)
        memcpy(entry->text, out->bytes + start, entry->size);
}

static int count_lines(const TdBuffer *text, size_t from) {
    int lines = 0;
    for (size_t i = from; i < text->size; i++)
        lines += text->bytes[i] == '\n';
    return lines;
}

static void write_in_place(const TdValue *value, size_t start, TdBuffer *out) {
    int lines = count_lines(out, start);
    out->size = start;
    td_json_write(value, TD_JSON_COMPACT, out);
    while (lines--)
        td_buffer_u8(out, '\n');
}

void td_document_write(TdDocument *document, TdEntryRewrite *rewrite, void *user, int *lines,
                       TdBuffer *out) {
    const TdDocumentText *text = document->text;
    if (document->broken) {
        td_buffer_write(out, text->source.bytes, text->source.size);
        return;
    }
    size_t counted = out->size;
    int line = 1;
    write_span((const char *)text->source.bytes, text->head_end, out);
    for (uint32_t i = 0; i < document->entries.count; i++) {
        TdEntry *entry = document->entries.items[i];
        if (entry->origin)
            write_span(entry->origin->lead, entry->origin->start, out);
        else
            td_buffer_format(out, "\n%*s", text->indent, "");
        if (lines)
            lines[i] = line += count_lines(out, counted);
        counted = out->size;
        write_entry(text, entry, out);
        const TdValue *other = rewrite ? rewrite(user, entry) : NULL;
        if (other)
            write_in_place(other, counted, out);
        if (entry->origin)
            write_span(entry->origin->end, entry->origin->comma, out);
        td_buffer_write(out, ",", i + 1 < document->entries.count);
    }
    const char *next = td_json_skip_space(text->tail);
    if (text->was_empty && document->entries.count && *text->tail == ']')
        td_buffer_format(out, "\n  ");
    td_buffer_format(out, "%s", !document->entries.count && *next == ',' ? next + 1 : text->tail);
}

// Gives the text the line ends and the mark that the file had. UTF-16 lasts only until an edit.
static void encode(const TdDocumentText *text, const TdBuffer *plain, TdBuffer *out) {
    const TdBuffer *first = &text->first;
    bool is_utf8 = !memchr(first->bytes, 0, first->size);
    if (!same_bytes(first, plain) && same_bytes(&text->source, plain)) {
        td_buffer_write(out, first->bytes, first->size);
        return;
    }
    if (first->size >= 3 && !memcmp(first->bytes, BYTE_ORDER_MARK, 3))
        td_buffer_write(out, BYTE_ORDER_MARK, 3);
    bool returns = is_utf8 && memchr(first->bytes, '\r', first->size);
    for (size_t i = 0; i < plain->size; i++) {
        if (returns && plain->bytes[i] == '\n')
            td_buffer_u8(out, '\r');
        td_buffer_u8(out, plain->bytes[i]);
    }
}

bool td_document_save(TdDocument *document, bool overwrite, TdError *error) {
    if (document->broken)
        return td_fail_at(error, document->path, 0, "was not saved, since it could not be read");
    if (td_file_is_read_only(document->file))
        return td_fail_at(error, document->path, 0, "was not saved, since it is read-only");
    document->conflicts = !overwrite && changed_on_disk(document);
    if (document->conflicts)
        return td_fail_at(error, document->path, 0,
                          "was not saved, since it has changed on disk; choose which to keep");
    TdBuffer plain = {0}, bytes = {0};
    td_document_write(document, NULL, NULL, NULL, &plain);
    encode(document->text, &plain, &bytes);
    bool ok = ((!plain.failed && !bytes.failed) || td_fail_memory(error)) &&
              td_file_write(document->file, bytes.bytes, bytes.size, error);
    td_buffer_free(&plain);
    td_buffer_free(ok ? &document->text->disk : &bytes);
    if (ok) {
        document->text->disk = bytes;
        document->missing = false;
        td_document_mark_saved(document);
    }
    return ok;
}
