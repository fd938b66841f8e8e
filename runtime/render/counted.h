// Blocks that are counted across threads, such as meshes. Private to the renderer.
#pragma once

#include "runtime/base/error.h"

// A zeroed block, of which the caller holds one count. `empty`, if any, runs before it is freed.
void *td_counted_create(size_t size, void (*empty)(void *block), TdError *error);
const void *td_counted_retain(const void *block);
void td_counted_release(const void *block); // takes NULL
size_t td_counted_holders(const void *block);
