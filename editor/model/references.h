// The places where one file of a project names another, and what they become when that is moved.
// It works on bytes, so all else in a file stays as it is. Any thread may call these.
#pragma once

#include "runtime/base/buffer.h"
#include "runtime/base/map.h"
#include "runtime/base/value.h"

typedef struct TdMove {
    const char *from, *to; // a file or a folder, by tidy paths; they may be the same
    bool is_folder;
    TdMap files; // the names of the project's paths, before the move
} TdMove;

// Whether `path` is `place`, or lies in that folder.
bool td_path_within(const char *path, const char *place);
// Where a file is after the move. NULL when memory runs out.
const char *td_move_path(const TdMove *move, const char *path, TdArena *arena);

// The first line of each kind, or 0.
typedef struct TdMentions {
    int certain;  // a whole path, which is rewritten
    int doubtful; // a name or a piece of a path, which a person has to judge
} TdMentions;

// Whether paths are rewritten in a file of this name. Others are only searched.
bool td_references_are_followed(const char *path);
// Appends the file at `path`, whose bytes are `text`, as it should be after the move.
TdMentions td_references_follow(const TdMove *move, const char *path, TdBuffer *text,
                                TdBuffer *out);
