// Renaming, moving and deleting a file or a folder of the project: each asks first, and shows what
// names it. Main thread only.
#pragma once

#include "editor/shell/editor.h"

// `to` is the path that is suggested.
void td_files_ask_to_move(TdEditor *editor, const char *path, const char *to);
void td_files_ask_to_delete(TdEditor *editor, const char *path);
