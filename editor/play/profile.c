#include "editor/play/profile.h"

#include "runtime/base/thread.h"
#include "runtime/game/snapshot.h"

#include <math.h>
#include <stdio.h>

enum {
    TICKS_BETWEEN_SIZES = TD_TICKS_PER_SECOND / 2,
    SNAPSHOT_HEAD_BYTES = 6 * sizeof(uint64_t) // the tick, the seed and the random stream
};

static ProfileTick *current(Profile *profile) {
    return &profile->ticks[profile->recorded % PROFILE_TICKS];
}

static void enter(void *user, size_t system) {
    Profile *profile = user;
    profile->open = (ProfileSpan){(uint32_t)system, (float)(td_clock() - current(profile)->start),
                                  .grown = -(int64_t)td_instance_bytes(profile->instance)};
}

static void leave(void *user, size_t system) {
    (void)system;
    Profile *profile = user;
    ProfileSpan span = profile->open;
    span.seconds = (float)(td_clock() - current(profile)->start) - span.start;
    span.grown += (int64_t)td_instance_bytes(profile->instance);
    (void)TD_APPEND(&current(profile)->spans, NULL, span);
}

static bool has_same_systems(const Profile *profile, const TdGameInstance *instance) {
    for (uint32_t i = 0; i < profile->systems.count; i++) {
        const TdGameContext *context = td_instance_context_at(instance, i);
        if (!context || strncmp(context->decl->name, profile->systems.items[i].name,
                                PROFILE_NAME_SIZE - 1) != 0)
            return false;
    }
    return !td_instance_context_at(instance, profile->systems.count);
}

static void list_systems(Profile *profile, const TdGameInstance *instance) {
    profile_clear(profile);
    const TdGameContext *context;
    for (size_t i = 0; (context = td_instance_context_at(instance, i)); i++) {
        ProfileSystem system = {0};
        (void)snprintf(system.name, sizeof system.name, "%s", context->decl->name);
        (void)TD_APPEND(&profile->systems, NULL, system);
    }
}

void profile_begin(Profile *profile, TdGameInstance *instance) {
    if (!has_same_systems(profile, instance))
        list_systems(profile, instance);
    profile->instance = instance;
    profile->probe = (TdSystemProbe){profile, enter, leave};
    td_instance_set_probe(instance, &profile->probe);
    current(profile)->spans.count = 0;
    current(profile)->start = td_clock();
}

// Systems share one heap, so what each holds shows only in a snapshot (runtime/game/snapshot.h).
static void measure_state(Profile *profile) {
    TdError ignored;
    profile->snapshot.size = 0;
    if (!td_instance_snapshot(profile->instance, false, &profile->snapshot, &ignored))
        return;
    TdReader reader = {profile->snapshot.bytes, profile->snapshot.size};
    (void)td_reader_take(&reader, SNAPSHOT_HEAD_BYTES);
    for (int list = 0; list < 2; list++)
        (void)td_reader_take(&reader, td_reader_u32(&reader) * sizeof(uint32_t));
    uint32_t count = td_reader_u32(&reader);
    for (uint32_t i = 0; i < count && i < profile->systems.count; i++) {
        (void)td_reader_u64(&reader);
        profile->systems.items[i].state_bytes = td_reader_u64(&reader);
        (void)td_reader_take(&reader, profile->systems.items[i].state_bytes);
    }
}

void profile_end(Profile *profile, uint64_t tick) {
    ProfileTick *record = current(profile);
    record->seconds = (float)(td_clock() - record->start);
    record->tick = tick;
    record->heap_bytes = td_instance_bytes(profile->instance);
    td_instance_set_probe(profile->instance, NULL);
    if (profile->recorded % TICKS_BETWEEN_SIZES == 0 && !td_instance_fault(profile->instance))
        measure_state(profile);
    record->state_bytes.count = 0;
    for (uint32_t i = 0; i < profile->systems.count; i++)
        (void)TD_APPEND(&record->state_bytes, NULL, profile->systems.items[i].state_bytes);
    profile->instance = NULL;
    profile->recorded++;
}

void profile_clear(Profile *profile) {
    for (size_t i = 0; i < PROFILE_TICKS; i++) {
        TD_FREE_ARRAY(&profile->ticks[i].spans, NULL);
        TD_FREE_ARRAY(&profile->ticks[i].state_bytes, NULL);
    }
    TD_FREE_ARRAY(&profile->systems, NULL);
    td_buffer_free(&profile->snapshot);
    profile->recorded = 0;
}

size_t profile_count(const Profile *profile) {
    return profile->recorded < PROFILE_TICKS ? (size_t)profile->recorded : PROFILE_TICKS;
}

const ProfileTick *profile_at(const Profile *profile, size_t index) {
    return &profile->ticks[(profile->recorded - profile_count(profile) + index) % PROFILE_TICKS];
}

float profile_system_seconds(const ProfileTick *tick, size_t system) {
    float seconds = 0;
    for (uint32_t i = 0; i < tick->spans.count; i++)
        seconds += tick->spans.items[i].system == system ? tick->spans.items[i].seconds : 0;
    return seconds;
}

// Traces --------------------------------------------------------------------------------------

typedef struct Trace {
    TdArena *arena;
    TdValue *events;
    uint32_t process;
} Trace;

// Only a complete event, of phase "X", has a duration.
static void add_event(const Trace *trace, const char *phase, const char *name, double start,
                      double seconds, TdValue arguments) {
    TdValue event = td_object();
    td_value_add(trace->arena, &event, "name", td_string(name));
    td_value_add(trace->arena, &event, "ph", td_string(phase));
    td_value_add(trace->arena, &event, "pid", td_integer(trace->process));
    td_value_add(trace->arena, &event, "tid", td_integer(trace->process));
    td_value_add(trace->arena, &event, "ts", td_number(round(start * 1e9) / 1e3));
    if (*phase == 'X')
        td_value_add(trace->arena, &event, "dur", td_number(floor(seconds * 1e9) / 1e3));
    td_value_add(trace->arena, &event, "args", arguments);
    td_value_add(trace->arena, trace->events, NULL, event);
}

static TdValue one_member(TdArena *arena, const char *key, TdValue value) {
    TdValue object = td_object();
    td_value_add(arena, &object, key, value);
    return object;
}

void profile_add_trace(const Profile *profile, const char *name, uint32_t process, TdArena *arena,
                       TdValue *events) {
    Trace trace = {arena, events, process};
    add_event(&trace, "M", "process_name", 0, 0, one_member(arena, "name", td_string(name)));
    for (size_t i = 0; i < profile_count(profile); i++) {
        const ProfileTick *tick = profile_at(profile, i);
        add_event(&trace, "X", "tick", tick->start, tick->seconds,
                  one_member(arena, "tick", td_integer((int64_t)tick->tick)));
        for (uint32_t j = 0; j < tick->spans.count; j++) {
            const ProfileSpan *span = &tick->spans.items[j];
            if (span->system < profile->systems.count)
                add_event(&trace, "X", profile->systems.items[span->system].name,
                          tick->start + span->start, span->seconds,
                          one_member(arena, "heap_growth", td_integer(span->grown)));
        }
        add_event(&trace, "C", "heap", tick->start, 0,
                  one_member(arena, "bytes", td_integer((int64_t)tick->heap_bytes)));
        TdValue sizes = td_object();
        for (uint32_t j = 0; j < tick->state_bytes.count; j++)
            td_value_add(arena, &sizes, profile->systems.items[j].name,
                         td_integer((int64_t)tick->state_bytes.items[j]));
        if (i % TICKS_BETWEEN_SIZES == 0)
            add_event(&trace, "C", "state", tick->start, 0, sizes);
    }
}
