// Moving and deleting a project's files and folders. For the workspace's thread.
#pragma once

#include "editor/model/references.h"
#include "editor/model/workspace.h"

// Within the project. A deleted file keeps its path, in a numbered folder there.
#define TD_TRASH_FOLDER ".tandem/trash"

typedef struct TdFileUse {
    const char *path; // of the file that names it
    TdMentions lines;
} TdFileUse;

// Start it zeroed.
typedef struct TdFileUses {
    TD_ARRAY_OF(TdFileUse) files;
    TdArena arena;
} TdFileUses;

void td_file_uses_free(TdFileUses *uses);

// Lists the other files that name a file, or anything in a folder, with unsaved edits counted.
bool td_workspace_find_uses(TdWorkspace *workspace, const char *path, TdFileUses *uses,
                            TdError *error);

// Moves it, and rewrites the paths that lead to it or from it. Unsaved edits are saved first, and
// open documents follow. `uses` gets the files that named it, by their new paths. After a
// failure, every file has its old place and says what it said.
bool td_workspace_move(TdWorkspace *workspace, const char *from, const char *to, TdFileUses *uses,
                       TdError *error);

// Saves its open documents, and moves it to the trash. `number` is for
// bringing it back, which is refused if its path has been taken since.
bool td_workspace_delete(TdWorkspace *workspace, const char *path, uint32_t *number,
                         TdError *error);
bool td_workspace_restore(TdWorkspace *workspace, const char *path, uint32_t number,
                          TdError *error);
