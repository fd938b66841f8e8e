// A document: one JSON file as authored, with undo. For one thread.
//
// It is a list of entries that never change: a scene's entities, a graph's nodes, or any other
// file's one root value. An edit replaces, inserts or removes entries. Whatever it leaves alone
// keeps its text, comments included, so one edit is a small diff.
#pragma once

#include "editor/model/selection.h"
#include "editor/model/values.h"
#include "runtime/base/file.h"

typedef struct TdEntry {
    uint32_t key; // stays the same through edits, moves and undo; never 0
    TdValue value;

    uint64_t step; // the rest is the document's own: the step that made this version
    const struct TdEntryOrigin *origin;
    char *text;
    size_t size;
} TdEntry;

// Read these members; change `selection` and `view` freely, and the rest through the functions.
typedef struct TdDocument {
    char path[1024]; // within the project
    char file[TD_PATH_SIZE];
    TD_ARRAY_OF(TdEntry *) entries;
    TdSelection selection; // whatever its editor selects; undo brings it back
    uint64_t version;      // grows with each change
    bool broken;           // it could not be read, so it has no entries and is never written
    TdError error;         // why
    bool conflicts;        // the file has changed on disk under unsaved edits
    bool missing;          // the file has gone from disk, so all of it is unsaved
    void *view;            // for its editor

    struct TdDocumentText *text; // the document's own from here on
    struct TdHistory *history;
    uint64_t overlaid, autosaved; // the workspace's: the versions that it has acted on
} TdDocument;

// `list` is the root's member whose items are the entries, or NULL. A file that is missing or
// cannot be read gives a broken document; NULL means that memory ran out.
TdDocument *td_document_open(const char *folder, const char *path, const char *list);
void td_document_close(TdDocument *document);

// Reads the file again. Its history becomes one step, whose undoing brings back what it held.
void td_document_revert(TdDocument *document);

// Looks at the file. If it has changed, reverts; or with unsaved edits, sets `conflicts`.
bool td_document_check_disk(TdDocument *document);

// Writes the file atomically. One that has changed on disk is refused, unless `overwrite` is set.
bool td_document_save(TdDocument *document, bool overwrite, TdError *error);
bool td_document_dirty(const TdDocument *document);

// Appends the text as it would be saved, in UTF-8 with LF line ends. `rewrite` is optional, and may
// give a value to write in an entry's place, on the same lines. `lines` is optional too, and gets
// the line at which each entry begins.
typedef const TdValue *TdEntryRewrite(void *user, const TdEntry *entry);
void td_document_write(TdDocument *document, TdEntryRewrite *rewrite, void *user, int *lines,
                       TdBuffer *out);

// The place of the entry with this key, or -1.
int64_t td_document_find(TdDocument *document, uint32_t key);

// Editing ---------------------------------------------------------------------------------------

// Changes between these two are one step to undo. Steps with the same non-zero `gesture` join until
// td_document_seal, as in a drag. Ending fails if memory ran out, and the step is then taken back.
void td_document_begin(TdDocument *document, const char *label, uint64_t gesture);
bool td_document_end(TdDocument *document, TdError *error);
void td_document_seal(TdDocument *document);
// Makes the open step fail.
void td_document_spoil(TdDocument *document);

// Values are copied. Inserting gives the new entry's key.
void td_document_replace(TdDocument *document, uint32_t place, const TdValue *value);
uint32_t td_document_insert(TdDocument *document, uint32_t place, const TdValue *value);
void td_document_remove(TdDocument *document, uint32_t place);
void td_document_move(TdDocument *document, uint32_t from, uint32_t to);

// One step that makes the entries those of another text of the same file. A document that could
// not be read for lack of a file becomes that text.
bool td_document_adopt(TdDocument *document, const char *text, const char *label, TdError *error);

// False when there is nothing to undo or redo, and the labels are then NULL.
bool td_document_undo(TdDocument *document);
bool td_document_redo(TdDocument *document);
const char *td_document_undo_label(const TdDocument *document);
const char *td_document_redo_label(const TdDocument *document);
