// Making and destroying instances, and what they tell of themselves.
#include "runtime/base/text.h"
#include "runtime/game/column.h"
#include "runtime/game/instance_private.h"

// The cap until a system sets another from the game's settings.
#define DEFAULT_MEMORY_LIMIT ((size_t)1 << 30)

static bool add_system(TdGameInstance *instance, const TdScheduled *scheduled) {
    const TdGameSystemDecl *decl = scheduled->decl;
    TdWorld *world = &instance->world;
    TdSystemSlot *slot = &instance->systems[instance->system_count++];
    *slot = (TdSystemSlot){.context = {.system = td_alloc_zeroed(
                                           world->heap, decl->size ? decl->size : decl->state.size),
                                       .decl = decl,
                                       .instance = instance,
                                       .resource = instance->resource,
                                       .world = world,
                                       .heap = world->heap,
                                       .presentation = instance->presentation,
                                       .random = &instance->random,
                                       .names = world->names,
                                       .jobs = td_resource_jobs(instance->resource),
                                       .log = &instance->log},
                           .name = scheduled->name,
                           .columns = &world->columns[world->column_count]};
    if (!slot->context.system)
        return false;
    td_type_init(&decl->state, slot->context.system);
    for (size_t i = 0; i < decl->components.count; i++) {
        TdColumn *column = &world->columns[world->column_count++];
        *column = scheduled->columns[i];
        column->owner = &slot->context;
        if (column->decl->on_every_entity) {
            if (!td_column_reserve(column, world->heap, 1))
                return false;
            td_column_fill(column, 1);
        }
    }
    return true;
}

static bool add_systems(TdGameInstance *instance, const bool *chosen, TdError *error) {
    const TdSchedule *schedule = td_resource_schedule(instance->resource);
    TdWorld *world = &instance->world;
    size_t columns = 0;
    for (uint32_t i = 0; i < schedule->count; i++)
        columns += schedule->systems[i].decl->components.count;
    instance->systems = td_alloc(world->heap, schedule->count * sizeof *instance->systems);
    world->columns = td_alloc(world->heap, columns * sizeof *world->columns);
    bool ok = instance->presentation && instance->systems && world->columns &&
              TD_RESIZE(&world->generations, world->heap, 1);
    for (uint32_t i = 0; ok && i < schedule->count; i++)
        ok = !chosen[i] || add_system(instance, &schedule->systems[i]);
    if (!ok)
        return td_fail_memory(error);
    while (instance->initialised < instance->system_count) {
        TdGameContext *context = &instance->systems[instance->initialised++].context;
        if (context->decl->init && !context->decl->init(context, error))
            return false;
    }
    return true;
}

TdGameInstance *td_instance_create_chosen(const TdGameResource *resource, const TdInstanceDef *def,
                                          const bool *chosen, TdError *error) {
    TdBlockCache *cache = td_resource_block_cache(resource);
    TdHeap *heap = td_heap_create(&(TdHeapDef){.limit = DEFAULT_MEMORY_LIMIT,
                                               .parent = def->owner ? def->owner->world.heap : NULL,
                                               .cache = cache});
    TdNames *names = def->owner ? def->owner->world.names
                     : heap     ? td_names_share(td_resource_names(resource), heap)
                                : NULL;
    TdGameInstance *instance = heap && names ? td_alloc(heap, sizeof *instance) : NULL;
    if (!instance) {
        td_heap_destroy(heap);
        td_fail_memory(error);
        return NULL;
    }
    *instance = (TdGameInstance){.seed = def->seed,
                                 .random = td_random_seeded(def->seed),
                                 .world = {.heap = heap, .names = names},
                                 .event_arena = {.heap = heap},
                                 .input_arena = {.heap = heap},
                                 .resource = td_resource_retain(resource),
                                 .presentation = td_heap_create(&(TdHeapDef){.cache = cache}),
                                 .log = def->log ? *def->log : *td_resource_log(resource),
                                 .owner = def->owner,
                                 .detached = def->detached};
    if (add_systems(instance, chosen, error))
        return instance;
    td_instance_set_fault(instance, error);
    td_instance_destroy(instance);
    return NULL;
}

TdGameInstance *td_instance_create(const TdGameResource *resource, const TdInstanceDef *def,
                                   TdError *error) {
    TdInstanceDef settled = def ? *def : (TdInstanceDef){0};
    bool chosen[TD_MOST_SYSTEMS];
    if (!td_schedule_choose(td_resource_schedule(resource), settled.systems, chosen, error))
        return NULL;
    return td_instance_create_chosen(resource, &settled, chosen, error);
}

void td_instance_destroy(TdGameInstance *instance) {
    if (!instance)
        return;
    for (uint32_t i = instance->initialised; i--;) {
        TdGameContext *context = &instance->systems[i].context;
        if (context->decl->destroy)
            context->decl->destroy(context);
    }
    TdGameResource *resource = instance->resource;
    td_heap_destroy(instance->presentation);
    td_heap_destroy(instance->world.heap);
    td_resource_release(resource);
}

bool td_instance_set_fault(TdGameInstance *instance, TdError *error) {
    const TdHeap *heap = instance->world.heap;
    if (td_heap_hit_limit(heap) && td_text_ends_with(error->message, TD_OUT_OF_MEMORY))
        td_error_append(error, ": an instance may hold %zu MiB (the setting memory_mb)",
                        td_heap_limit(heap) >> 20);
    instance->fault = *error;
    instance->faulted = true;
    instance->activity = TD_IDLE;
    td_events_discard(instance);
    td_world_close_gaps(&instance->world);
    return false;
}

const TdError *td_instance_fault(const TdGameInstance *instance) {
    return instance->faulted ? &instance->fault : NULL;
}

TdActivity td_instance_activity(const TdGameInstance *instance) {
    return instance->activity;
}

bool td_instance_detached(const TdGameInstance *instance) {
    return instance->detached;
}

bool td_instance_migrating(const TdGameInstance *instance) {
    return instance->migrating;
}

uint64_t td_instance_tick(const TdGameInstance *instance) {
    return instance->tick;
}

uint64_t td_instance_seed(const TdGameInstance *instance) {
    return instance->seed;
}

size_t td_instance_bytes(const TdGameInstance *instance) {
    return td_heap_bytes(instance->world.heap);
}

const TdGameResource *td_instance_resource(const TdGameInstance *instance) {
    return instance->resource;
}

TdWorld *td_instance_world(TdGameInstance *instance) {
    return &instance->world;
}

void td_instance_set_outside(TdGameInstance *instance, const TdOutside *outside) {
    instance->outside = outside;
}

const TdOutside *td_instance_outside(const TdGameInstance *instance) {
    return instance->outside;
}

TdGameInstance *td_instance_owner(const TdGameInstance *instance) {
    return instance->owner;
}

TdGameContext *td_instance_context(const TdGameInstance *instance, const char *system) {
    for (uint32_t i = 0; i < instance->system_count; i++)
        if (!strcmp(instance->systems[i].context.decl->name, system))
            return &instance->systems[i].context;
    return NULL;
}

TdGameContext *td_instance_context_at(const TdGameInstance *instance, size_t index) {
    return index < instance->system_count ? &instance->systems[index].context : NULL;
}

void *td_context_system(const TdGameContext *context, const char *name) {
    const TdGameContext *other = td_instance_context(context->instance, name);
    return other ? other->system : NULL;
}

const void *td_context_extension(const TdGameContext *context, const char *name) {
    return td_resource_extension(context->resource, name);
}

uint64_t td_context_tick(const TdGameContext *context) {
    return context->instance->tick;
}
