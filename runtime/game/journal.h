// A journal: all that entered a run from outside, by the run's tick. Timelines keep one, and a
// recording is one as a file. Zeroed, it is empty. One thread may write it, or many read it.
#pragma once

#include "runtime/base/array.h"
#include "runtime/base/map.h"
#include "runtime/game/outside.h"

// The keys that mark a recording's own lines, and so cannot be among those of an input.
#define TD_RECORDING_KEYS "recording", "question", "hash", "keyframe", "end"

typedef struct TdTrackEntry {
    uint64_t tick;
    size_t offset;
} TdTrackEntry;

// Bytes for some ticks, in their order.
typedef struct TdTrack {
    TD_ARRAY_OF(TdTrackEntry) entries;
    TdBuffer bytes;
} TdTrack;

// Adds an entry, in place of those at that tick or later. False when memory runs out.
bool td_track_put(TdTrack *track, uint64_t tick, const void *bytes, size_t size);

// The entry at a tick, or the latest up to it. With none, the reader's `at` is NULL.
TdReader td_track_at(const TdTrack *track, uint64_t tick);
TdReader td_track_held(const TdTrack *track, uint64_t tick);
void td_track_free(TdTrack *track);

typedef struct TdTopic {
    TdText question;
    TdTrack answers;     // packed values; each holds until the next
    uint64_t last_asked; // 1 + a tick, or 0
} TdTopic;

typedef struct TdJournal {
    TdTrack inputs; // packed lists of lines
    TdTrack hashes; // of the state after a tick
    TD_ARRAY_OF(TdTopic) topics;
    TdMap topic_of; // from a question's name
    TdBuffer scratch;
} TdJournal;

bool td_journal_put_inputs(TdJournal *journal, uint64_t tick, const TdValue *lines, TdError *error);
bool td_journal_inputs(const TdJournal *journal, uint64_t tick, TdArena *arena, TdValue *lines,
                       TdError *error);

// Keeps an answer, unless it is the one that holds already.
bool td_journal_put_answer(TdJournal *journal, uint64_t tick, const char *question,
                           const TdValue *answer, TdError *error);

// NULL for a question that was never asked.
const TdTopic *td_journal_topic(const TdJournal *journal, const char *question);

// Answers an instance's questions as they were answered at `tick`, and keeps nothing.
typedef struct TdPast {
    const TdJournal *journal;
    uint64_t tick;
    TdOutside outside;
} TdPast;

const TdOutside *td_past_outside(TdPast *past);

void td_journal_drop_after(TdJournal *journal, uint64_t tick);

// Forgets what is not needed to go on from the state at `tick`.
void td_journal_drop_before(TdJournal *journal, uint64_t tick);
size_t td_journal_bytes(const TdJournal *journal);
void td_journal_free(TdJournal *journal);
