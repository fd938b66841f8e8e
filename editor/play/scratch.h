// Scratch save folders: a pane begins with a copy of some saves, writes only to its copy, and takes
// that away when it closes. So playing in the editor never touches a player's own. Main thread
// only.
#pragma once

#include "runtime/base/file.h"

// Copies the slots and the profile of `from`, which need not exist. `to` is made if there are any.
bool scratch_fill(const char *to, const char *from, TdError *error);

// Removes the folders in `parent` that editors left when they were killed, a week ago or more.
void scratch_sweep(const char *parent);
