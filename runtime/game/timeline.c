#include "runtime/game/timeline.h"

#include "runtime/game/journal.h"
#include "runtime/game/timeline_private.h"

#include <inttypes.h>
#include <zstd.h>

enum {
    DEFAULT_BUDGET = 64 << 20,
    COMPRESSION_LEVEL = -1, // taken while the game runs, so speed comes first
};

typedef struct Keyframe {
    uint64_t tick;
    TdKeyframeKind kind;
    TdGameResource *resource;
    uint8_t *bytes; // a compressed snapshot
    size_t stored, size;
} Keyframe;

struct TdTimeline {
    TdTimelineDef def;
    TdJournal journal;
    TD_ARRAY_OF(Keyframe) keyframes;
    size_t keyframe_bytes;
    size_t journal_bytes_at_keyframe;
    uint64_t last, seed;
    // Kept from one keyframe to the next.
    TdBuffer snapshot, compressed;
    ZSTD_CCtx *compressor;
};

TdTimeline *td_timeline_create(const TdTimelineDef *def) {
    TdTimeline *timeline = TD_NEW(NULL, TdTimeline);
    if (timeline)
        timeline->def =
            (TdTimelineDef){def->budget ? def->budget : DEFAULT_BUDGET, def->keyframe_ticks};
    return timeline;
}

static void remove_keyframes(TdTimeline *timeline, uint32_t first, uint32_t end) {
    if (first >= end)
        return;
    Keyframe *keyframes = timeline->keyframes.items;
    for (uint32_t i = first; i < end; i++) {
        timeline->keyframe_bytes -= keyframes[i].stored + sizeof(Keyframe);
        td_free(NULL, keyframes[i].bytes, keyframes[i].stored);
        td_resource_release(keyframes[i].resource);
    }
    memmove(&keyframes[first], &keyframes[end],
            (timeline->keyframes.count - end) * sizeof *keyframes);
    timeline->keyframes.count -= end - first;
}

void td_timeline_destroy(TdTimeline *timeline) {
    if (!timeline)
        return;
    remove_keyframes(timeline, 0, timeline->keyframes.count);
    TD_FREE_ARRAY(&timeline->keyframes, NULL);
    td_journal_free(&timeline->journal);
    td_buffer_free(&timeline->snapshot);
    td_buffer_free(&timeline->compressed);
    ZSTD_freeCCtx(timeline->compressor);
    TD_DELETE(NULL, timeline);
}

uint64_t td_timeline_first(const TdTimeline *timeline) {
    return timeline->keyframes.count ? timeline->keyframes.items[0].tick : timeline->last + 1;
}

uint64_t td_timeline_last(const TdTimeline *timeline) {
    return timeline->last;
}

uint64_t td_timeline_seed(const TdTimeline *timeline) {
    return timeline->seed;
}

size_t td_timeline_bytes(const TdTimeline *timeline) {
    return timeline->keyframe_bytes + td_journal_bytes(&timeline->journal);
}

TdJournal *td_timeline_journal(TdTimeline *timeline) {
    return &timeline->journal;
}

// The latest keyframe at `tick` or before, or NULL.
static const Keyframe *keyframe_before(const TdTimeline *timeline, uint64_t tick) {
    const Keyframe *first = timeline->keyframes.items;
    for (uint32_t count = timeline->keyframes.count; count;) {
        uint32_t half = count / 2;
        bool before = first[half].tick <= tick;
        first += before ? half + 1 : 0;
        count = before ? count - half - 1 : half;
    }
    return first != timeline->keyframes.items ? first - 1 : NULL;
}

TdKeyframeKind td_timeline_keyframe(const TdTimeline *timeline, uint64_t tick) {
    const Keyframe *keyframe = keyframe_before(timeline, tick);
    return keyframe && keyframe->tick == tick ? keyframe->kind : TD_KEYFRAME_NONE;
}

uint64_t td_timeline_last_reload(const TdTimeline *timeline) {
    for (uint32_t i = timeline->keyframes.count; i--;)
        if (timeline->keyframes.items[i].kind == TD_KEYFRAME_RELOAD)
            return timeline->keyframes.items[i].tick;
    return td_timeline_first(timeline);
}

// Filling -------------------------------------------------------------------------------------

static bool compress_state(TdTimeline *timeline, TdGameInstance *instance, Keyframe *keyframe,
                           TdError *error) {
    TdBuffer *snapshot = &timeline->snapshot, *compressed = &timeline->compressed;
    snapshot->size = 0;
    snapshot->failed = compressed->failed = false;
    if (!td_instance_snapshot(instance, false, snapshot, error))
        return false;
    if (!timeline->compressor)
        timeline->compressor = ZSTD_createCCtx();
    size_t room = ZSTD_compressBound(snapshot->size);
    if (!timeline->compressor || !td_buffer_reserve(compressed, room))
        return td_fail_memory(error);
    keyframe->size = snapshot->size;
    keyframe->stored = ZSTD_compressCCtx(timeline->compressor, compressed->bytes, room,
                                         snapshot->bytes, snapshot->size, COMPRESSION_LEVEL);
    keyframe->bytes = ZSTD_isError(keyframe->stored) ? NULL : td_alloc(NULL, keyframe->stored);
    if (!keyframe->bytes)
        return td_fail_memory(error);
    memcpy(keyframe->bytes, compressed->bytes, keyframe->stored);
    return true;
}

// There must be room for it.
static void push_keyframe(TdTimeline *timeline, Keyframe keyframe, const TdGameInstance *instance) {
    keyframe.resource = td_resource_retain(td_instance_resource(instance));
    timeline->keyframes.items[timeline->keyframes.count++] = keyframe;
    timeline->keyframe_bytes += keyframe.stored + sizeof keyframe;
    timeline->last = keyframe.tick;
}

static bool make_room(TdTimeline *timeline, TdError *error) {
    return TD_RESERVE(&timeline->keyframes, NULL, timeline->keyframes.count + 1) ||
           td_fail_memory(error);
}

// The periodic keyframe whose loss leaves the shortest gap; 0 for none. The ends always stay.
static uint32_t least_missed(const TdTimeline *timeline) {
    const Keyframe *keyframes = timeline->keyframes.items;
    uint32_t best = 0;
    uint64_t shortest = UINT64_MAX;
    for (uint32_t i = 1; i + 1 < timeline->keyframes.count; i++) {
        uint64_t gap = keyframes[i + 1].tick - keyframes[i - 1].tick;
        if (keyframes[i].kind == TD_KEYFRAME_PERIODIC && gap < shortest) {
            best = i;
            shortest = gap;
        }
    }
    return best;
}

static void forget_oldest(TdTimeline *timeline) {
    remove_keyframes(timeline, 0, 1);
    size_t before = td_journal_bytes(&timeline->journal);
    td_journal_drop_before(&timeline->journal, td_timeline_first(timeline));
    size_t dropped = before - td_journal_bytes(&timeline->journal);
    size_t *mark = &timeline->journal_bytes_at_keyframe;
    *mark -= dropped < *mark ? dropped : *mark;
}

static void forget_old_revisions(TdTimeline *timeline) {
    uint32_t oldest = timeline->keyframes.count - 1;
    for (int reloads = 0; oldest; oldest--) {
        reloads += timeline->keyframes.items[oldest].kind == TD_KEYFRAME_RELOAD;
        if (reloads > TD_TIMELINE_MOST_RELOADS)
            break;
    }
    while (oldest--)
        forget_oldest(timeline);
}

static void keep_budget(TdTimeline *timeline) {
    size_t budget = timeline->def.budget;
    while (timeline->keyframes.count > 1 && td_timeline_bytes(timeline) > budget) {
        uint32_t spare = timeline->keyframe_bytes > budget / 2 ? least_missed(timeline) : 0;
        if (spare)
            remove_keyframes(timeline, spare, spare + 1);
        else
            forget_oldest(timeline);
    }
}

bool td_timeline_begin(TdTimeline *timeline, const TdGameInstance *instance, TdError *error) {
    if (!make_room(timeline, error))
        return false;
    timeline->seed = td_instance_seed(instance);
    push_keyframe(timeline, (Keyframe){.kind = TD_KEYFRAME_START}, instance);
    return true;
}

bool td_timeline_advance(TdTimeline *timeline, TdGameInstance *instance, TdError *error) {
    Keyframe keyframe = {.tick = ++timeline->last, .kind = TD_KEYFRAME_PERIODIC};
    uint32_t every = timeline->def.keyframe_ticks;
    size_t journal_bytes = td_journal_bytes(&timeline->journal);
    // The journal can only be shortened up to a keyframe.
    bool needed = journal_bytes > timeline->journal_bytes_at_keyframe + timeline->def.budget / 4;
    if (needed || (every && keyframe.tick % every == 0)) {
        timeline->journal_bytes_at_keyframe = journal_bytes;
        if (make_room(timeline, error) && compress_state(timeline, instance, &keyframe, error)) {
            push_keyframe(timeline, keyframe, instance);
        } else if (every) {
            return false;
        } else {
            // A game that never saves or rewinds is not stopped for state that cannot be stored.
            remove_keyframes(timeline, 0, timeline->keyframes.count);
            td_journal_drop_before(&timeline->journal, keyframe.tick - 1);
            timeline->journal_bytes_at_keyframe = 0;
        }
    }
    keep_budget(timeline);
    return true;
}

void td_timeline_cut(TdTimeline *timeline, uint64_t tick) {
    const Keyframe *kept = keyframe_before(timeline, tick);
    remove_keyframes(timeline, kept ? (uint32_t)(kept - timeline->keyframes.items) + 1 : 0,
                     timeline->keyframes.count);
    td_journal_drop_after(&timeline->journal, tick);
    size_t journal_bytes = td_journal_bytes(&timeline->journal);
    if (timeline->journal_bytes_at_keyframe > journal_bytes)
        timeline->journal_bytes_at_keyframe = journal_bytes;
    timeline->last = tick;
}

bool td_timeline_mark(TdTimeline *timeline, uint64_t tick, TdGameInstance *instance,
                      TdError *error) {
    Keyframe keyframe = {.tick = tick, .kind = TD_KEYFRAME_EDIT};
    if (!make_room(timeline, error) || !compress_state(timeline, instance, &keyframe, error))
        return false;
    td_timeline_cut(timeline, tick);
    uint32_t count = timeline->keyframes.count;
    const TdGameResource *resource = td_instance_resource(instance);
    if (count) {
        const Keyframe *latest = &timeline->keyframes.items[count - 1];
        bool replaces = latest->tick == tick;
        if (latest->resource != resource || (replaces && latest->kind == TD_KEYFRAME_RELOAD))
            keyframe.kind = TD_KEYFRAME_RELOAD;
        if (replaces)
            remove_keyframes(timeline, count - 1, count);
    }
    push_keyframe(timeline, keyframe, instance);
    timeline->journal_bytes_at_keyframe = td_journal_bytes(&timeline->journal);
    forget_old_revisions(timeline);
    keep_budget(timeline);
    return true;
}

// Reading -------------------------------------------------------------------------------------

static bool check_reach(const TdTimeline *timeline, uint64_t tick, uint64_t first, TdError *error) {
    return (tick >= first && tick <= timeline->last) ||
           td_fail(error,
                   "tick %" PRIu64 " is not on the timeline, which has %" PRIu64 " to %" PRIu64,
                   tick, first, timeline->last);
}

// Tick 0 is the start.
static bool run_again(const TdTimeline *timeline, uint64_t tick, TdGameInstance *instance,
                      TdArena *arena, TdError *error) {
    TdPast past = {&timeline->journal, tick};
    const TdOutside *usual = td_instance_outside(instance);
    td_instance_set_outside(instance, td_past_outside(&past));
    TdValue lines;
    td_arena_reset(arena);
    bool ok = tick ? td_journal_inputs(&timeline->journal, tick, arena, &lines, error) &&
                         td_instance_step(instance, &lines, error)
                   : td_instance_start(instance, error);
    td_instance_set_outside(instance, usual);
    return ok;
}

bool td_timeline_replay(const TdTimeline *timeline, uint64_t tick, TdGameInstance *instance,
                        TdError *error) {
    TdArena arena = {0};
    bool ok = check_reach(timeline, tick, td_timeline_first(timeline) + 1, error) &&
              run_again(timeline, tick, instance, &arena, error);
    td_arena_free(&arena);
    return ok;
}

static bool restore_keyframe(const Keyframe *keyframe, TdGameInstance *instance, TdError *error) {
    uint8_t *snapshot = td_alloc(NULL, keyframe->size);
    bool ok = snapshot && ZSTD_decompress(snapshot, keyframe->size, keyframe->bytes,
                                          keyframe->stored) == keyframe->size
                  ? td_instance_restore(instance, snapshot, keyframe->size, error)
                  : td_fail_memory(error);
    td_free(NULL, snapshot, keyframe->size);
    return ok;
}

TdGameInstance *td_timeline_open(const TdTimeline *timeline, uint64_t tick, TdError *error) {
    if (!check_reach(timeline, tick, td_timeline_first(timeline), error))
        return NULL;
    const Keyframe *keyframe = keyframe_before(timeline, tick);
    TdInstanceDef def = {.seed = timeline->seed, .log = &(TdLog){td_log_discard}};
    TdGameInstance *instance = td_instance_create(keyframe->resource, &def, error);
    TdArena arena = {0};
    bool ok = instance &&
              (keyframe->kind == TD_KEYFRAME_START ? run_again(timeline, 0, instance, &arena, error)
                                                   : restore_keyframe(keyframe, instance, error));
    for (uint64_t at = keyframe->tick + 1; ok && at <= tick; at++)
        ok = run_again(timeline, at, instance, &arena, error);
    td_arena_free(&arena);
    if (ok)
        return instance;
    td_instance_destroy(instance);
    return NULL;
}

static bool copy_state(TdGameInstance *from, TdGameInstance *to, TdError *error) {
    if (td_resource_registry(td_instance_resource(from)) !=
        td_resource_registry(td_instance_resource(to))) {
        TdSave *save = td_save_capture(from, NULL, error);
        bool ok = save && td_save_restore(save, to, error);
        td_save_destroy(save);
        return ok;
    }
    TdBuffer snapshot = {0};
    bool ok = td_instance_snapshot(from, false, &snapshot, error) &&
              td_instance_restore(to, snapshot.bytes, snapshot.size, error);
    td_buffer_free(&snapshot);
    return ok;
}

bool td_timeline_seek(const TdTimeline *timeline, uint64_t tick, TdGameInstance *instance,
                      TdError *error) {
    TdGameInstance *past = td_timeline_open(timeline, tick, error);
    bool ok = past && copy_state(past, instance, error);
    td_instance_destroy(past);
    return ok;
}
