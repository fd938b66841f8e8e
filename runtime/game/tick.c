// Running an instance's systems: starting, ticking and deriving.
#include "runtime/game/column.h"
#include "runtime/game/instance_private.h"
#include "runtime/game/probe.h"

#include <assert.h>

typedef bool (*Callback)(TdGameContext *context, TdError *error);

// What follows every callback, so that the next meets no queued event and no gap.
static bool tidy(TdGameInstance *instance, TdError *error) {
    td_world_close_gaps(&instance->world);
    bool ok = td_events_deliver(instance, error);
    td_world_close_gaps(&instance->world);
    return ok;
}

void td_instance_set_probe(TdGameInstance *instance, const TdSystemProbe *probe) {
    instance->probe = probe;
}

static bool run(TdGameContext *context, Callback callback, TdError *error) {
    if (!callback)
        return true;
    TdGameInstance *instance = context->instance;
    const TdSystemProbe *probe = instance->probe;
    if (!probe)
        return callback(context, error) && tidy(instance, error);
    size_t system = (size_t)((TdSystemSlot *)context - instance->systems);
    probe->enter(probe->user, system);
    bool ok = callback(context, error) && tidy(instance, error);
    probe->leave(probe->user, system);
    return ok;
}

// Runs one member of the declaration, given by its offset, in every system.
static bool run_all(TdGameInstance *instance, size_t member, TdError *error) {
    for (uint32_t i = 0; i < instance->system_count; i++) {
        TdGameContext *context = &instance->systems[i].context;
        if (!run(context, *(const Callback *)((const char *)context->decl + member), error))
            return false;
    }
    return true;
}

#define RUN_ALL(instance, member, error)                                                           \
    run_all(instance, offsetof(TdGameSystemDecl, member), error)

static bool begin(TdGameInstance *instance, TdActivity activity, TdError *error) {
    assert(instance->activity == TD_IDLE);
    if (instance->faulted) {
        *error = instance->fault;
        return false;
    }
    instance->activity = activity;
    return true;
}

static bool finish(TdGameInstance *instance, bool ok, TdError *error) {
    instance->activity = TD_IDLE;
    instance->derived = false;
    return ok || td_instance_set_fault(instance, error);
}

// What ends a tick also ends whatever else may have changed the instance.
static bool conclude(TdGameInstance *instance, TdError *error) {
    instance->activity = TD_IDLE;
    return RUN_ALL(instance, end_tick, error);
}

bool td_instance_start(TdGameInstance *instance, TdError *error) {
    if (instance->started)
        return td_fail(error, "the instance has already been started or restored");
    instance->started = true;
    return begin(instance, TD_STARTING, error) &&
           finish(instance, RUN_ALL(instance, start, error) && conclude(instance, error), error);
}

bool td_instance_loaded(TdGameInstance *instance, const TdLoaded *loaded, TdError *error) {
    if (!begin(instance, TD_STARTING, error))
        return false;
    bool ok = true;
    for (uint32_t i = 0; ok && i < instance->system_count; i++) {
        TdGameContext *context = &instance->systems[i].context;
        ok = !context->decl->loaded ||
             (context->decl->loaded(context, loaded, error) && tidy(instance, error));
    }
    return finish(instance, ok && conclude(instance, error), error);
}

static bool run_tick(TdGameInstance *instance, const TdValue *inputs, TdError *error) {
    if (!tidy(instance, error))
        return false;
    instance->tick++;
    if (!RUN_ALL(instance, begin_tick, error) || !td_inputs_apply(instance, inputs, error) ||
        !tidy(instance, error))
        return false;
    for (int phase = TD_PHASE_INPUT; phase <= TD_PHASE_END; phase++) {
        for (uint32_t i = 0; i < instance->system_count; i++) {
            TdGameContext *context = &instance->systems[i].context;
            if ((int)context->decl->phase == phase && !run(context, context->decl->update, error))
                return false;
        }
    }
    instance->activity = TD_PLANNING;
    return (instance->detached || RUN_ALL(instance, plan, error)) && conclude(instance, error);
}

bool td_instance_step(TdGameInstance *instance, const TdValue *inputs, TdError *error) {
    return begin(instance, TD_TICKING, error) &&
           finish(instance, run_tick(instance, inputs, error), error);
}

typedef struct Stepping {
    TdGameInstance *const *instances;
    uint64_t ticks;
} Stepping;

static void step_one(void *user, size_t index) {
    const Stepping *stepping = user;
    TdError error; // the instance keeps it as its fault
    for (uint64_t i = 0; i < stepping->ticks; i++)
        if (!td_instance_step(stepping->instances[index], NULL, &error))
            break;
}

size_t td_instances_step(TdJobs *jobs, TdGameInstance *const *instances, size_t count,
                         uint64_t ticks) {
    td_jobs_run(jobs, count, step_one, &(Stepping){instances, ticks});
    size_t faulted = 0;
    for (size_t i = 0; i < count; i++)
        faulted += instances[i]->faulted;
    return faulted;
}

bool td_instance_settle(TdGameInstance *instance, TdError *error) {
    if (instance->activity != TD_IDLE) // the running callback's own tidying will do it
        return true;
    if (instance->faulted) // its systems have stopped, and hear nothing more
        td_events_discard(instance);
    return finish(instance,
                  tidy(instance, error) && (instance->faulted || conclude(instance, error)), error);
}

bool td_instance_derive(TdGameInstance *instance, TdError *error) {
    if (instance->derived)
        return true;
    td_world_close_gaps(&instance->world);
    for (uint32_t i = 0; i < instance->system_count; i++) {
        TdGameContext *context = &instance->systems[i].context;
        if (context->decl->derive && !context->decl->derive(context, error))
            return false;
    }
    instance->derived = true;
    return true;
}
