// The stack of states, and the system's declaration.
#include "systems/states/states_private.h"

#include "runtime/base/project_path.h"

typedef struct Uncovered {
    TdData result;
} Uncovered;

static const TdField uncovered_fields[] = {
    TD_FIELD(Uncovered, result, TD_DATA, .doc = "What states.pop was given."),
};

enum {
    COVERED,
    UNCOVERED
};

static const TdEventDecl events[] = {
    [COVERED] = {{.name = "covered"},
                 "A state has been pushed over this entity, which was on top."},
    [UNCOVERED] = {TD_TYPE("uncovered", Uncovered, uncovered_fields),
                   "The last state over this entity has gone."},
};

// The levels of the highest state, the highest that pauses and the highest that hides; or 0.
typedef struct Levels {
    uint32_t any, pausing, hiding;
} Levels;

static Levels levels_of(const TdStates *states) {
    Levels levels = {0};
    for (uint32_t row = 0; row < states->stack->count; row++) {
        const TdStateRow *state = td_column_row(states->stack, row);
        if (!states->stack->slots[row])
            continue;
        levels.any = state->level;
        levels.pausing = state->pauses ? state->level : levels.pausing;
        levels.hiding = state->hides ? state->level : levels.hiding;
    }
    return levels;
}

// The root of the highest state that is staying, or no entity.
static TdEntity top_of(const TdStates *states) {
    for (uint32_t row = states->stack->count; row--;)
        if (states->stack->slots[row] &&
            !((TdStateRow *)td_column_row(states->stack, row))->leaving)
            return td_entity_at(states->context->world, states->stack->slots[row]);
    return (TdEntity){0};
}

bool td_states_covered(const TdStates *states, TdEntity entity) {
    return td_component(states->covers, entity) != NULL;
}

bool td_states_hidden(const TdStates *states, TdEntity entity) {
    const TdCover *cover = td_component(states->covers, entity);
    return cover && cover->level <= levels_of(states).hiding &&
           !td_states_is_exempt(states, entity);
}

uint32_t td_states_depth(const TdStates *states, TdEntity entity) {
    const TdCover *cover = td_component(states->covers, entity);
    return cover && !td_states_is_exempt(states, entity) ? UINT32_MAX - cover->level : 0;
}

// Only scripts are told, which spares a large scene an event for each of its entities.
static bool tell(TdStates *states, TdEntity entity, int event, TdError *error) {
    return !states->scripts || !td_component(states->scripts, entity) ||
           td_context_raise(states->context, &events[event], entity, &(Uncovered){states->result},
                            error);
}

// Makes the covers and their holds agree with the stack.
static bool settle_covers(TdStates *states, TdError *error) {
    TdWorld *world = states->context->world;
    Levels levels = levels_of(states);
    for (uint32_t row = 0; row < states->covers->count; row++) {
        if (!states->covers->slots[row])
            continue;
        TdEntity entity = td_entity_at(world, states->covers->slots[row]);
        uint32_t level = ((const TdCover *)td_column_row(states->covers, row))->level;
        bool stops = level <= levels.pausing && !td_states_is_exempt(states, entity);
        if (!td_states_hold(states, entity, TD_HOLD_COVERED, stops, error))
            return false;
        if (level > levels.any && (!td_component_remove(world, states->covers, entity, error) ||
                                   !tell(states, entity, UNCOVERED, error)))
            return false;
    }
    return true;
}

static bool cover_the_rest(TdStates *states, uint32_t level, TdError *error) {
    TdWorld *world = states->context->world;
    for (uint32_t index = 1; index < world->generations.count; index++) {
        TdEntity entity = td_entity_at(world, index);
        if (!td_entity_alive(world, entity) || td_entity_dying(world, entity) ||
            td_entity_dormant(world, index) || td_states_covered(states, entity))
            continue;
        const TdPaused *paused = td_component(states->paused, entity);
        if (paused && paused->holds & TD_HOLD_JOINING)
            continue;
        if (!td_component_add(world, states->covers, entity, &(TdCover){level}, error) ||
            !tell(states, entity, COVERED, error))
            return false;
    }
    return true;
}

bool td_states_push(TdStates *states, const TdStateDef *def, TdEntity *root, TdError *error) {
    if (!td_scene_spawn(states->scene, &(TdSpawnDef){def->prefab, def->components}, root, error))
        return false;
    TdStateRow row = {def->prefab, ++states->last_level, def->pauses,
                      def->hides,  def->saved,           .whole = true};
    states->arriving = true;
    return td_states_hold_tree(states, *root, TD_HOLD_JOINING | TD_HOLD_ARRIVING, true, error) &&
           cover_the_rest(states, row.level, error) &&
           td_states_release_all(states, TD_HOLD_JOINING, error) &&
           td_component_add(states->context->world, states->stack, *root, &row, error) &&
           settle_covers(states, error);
}

bool td_states_pop(TdStates *states, const TdValue *result, TdError *error) {
    TdEntity top = top_of(states);
    if (!top.index)
        return td_fail(error, "there is no state to pop; use scene.change to leave the scene");
    if (!td_data_set(&states->result, states->context->heap, result ? result : &(TdValue){0}))
        return td_fail_memory(error);
    ((TdStateRow *)td_component(states->stack, top))->leaving = true;
    return true;
}

static bool mark_changed(TdGameContext *context, TdEntity entity, void *row, TdError *error) {
    (void)entity, (void)row, (void)error;
    ((TdStates *)context->system)->changed = true;
    return true;
}

// A state is no part of a scene that is kept: it goes as soon as that scene is back.
static bool state_shelved(TdGameContext *context, TdEntity entity, void *row, TdError *error) {
    ((TdStateRow *)row)->leaving = true;
    return mark_changed(context, entity, row, error);
}

static bool update(TdGameContext *context, TdError *error) {
    TdStates *states = context->system;
    for (uint32_t row = states->stack->count; row--;) {
        uint32_t slot = states->stack->slots[row];
        if (slot && ((const TdStateRow *)td_column_row(states->stack, row))->leaving &&
            !td_entity_destroy(context->world, td_entity_at(context->world, slot), error))
            return false;
    }
    if (!states->changed)
        return true;
    states->changed = false;
    bool ok = settle_covers(states, error);
    TD_FREE_ARRAY(&states->result, context->heap);
    return ok;
}

static bool on_event(TdGameContext *context, const TdEvent *event, TdError *error) {
    return event->decl != td_scene_changed_event() || update(context, error);
}

static bool end_tick(TdGameContext *context, TdError *error) {
    TdStates *states = context->system;
    if (!states->arriving)
        return true;
    states->arriving = false;
    return td_states_release_all(states, TD_HOLD_ARRIVING, error);
}

// A slot that was written from a menu opens without it.
static bool loaded(TdGameContext *context, const TdLoaded *versions, TdError *error) {
    (void)versions;
    TdStates *states = context->system;
    bool dropped = false;
    for (uint32_t row = 0; row < states->stack->count; row++) {
        TdStateRow *state = td_column_row(states->stack, row);
        bool drops = !state->whole && !state->saved;
        dropped |= drops;
        state->leaving |= drops;
        state->whole = true;
    }
    return !dropped || update(context, error);
}

// Scripts -------------------------------------------------------------------------------------

static bool read_option(const TdValue *options, const char *key, bool *flag, TdError *error) {
    const TdValue *value = td_value_find(options, key);
    if (value && value->kind != TD_VALUE_BOOLEAN)
        return td_fail_expected(error, value, "true or false") || td_fail_within(error, "%s", key);
    *flag = value ? value->boolean : *flag;
    return true;
}

static bool call_push(TdCall *call) {
    const TdValue *options = &call->arguments[1];
    const TdValue *properties = td_value_find(options, "properties");
    TdStateDef def = {.pauses = true};
    TdValue script = td_object(), components = td_object();
    if (properties) {
        td_value_add(call->arena, &script, "properties", *properties);
        td_value_add(call->arena, &components, "script", script);
        def.components = &components;
    }
    if (call->arena->failed)
        return td_fail_memory(call->error);
    if (!call->arguments[0].count)
        return td_fail(call->error, "a state needs the path of a scene file");
    TdEntity root;
    return td_value_check_keys(options, "the table of options",
                               TD_NAMES("pauses", "hides", "saved", "properties"), call->error) &&
           read_option(options, "pauses", &def.pauses, call->error) &&
           read_option(options, "hides", &def.hides, call->error) &&
           read_option(options, "saved", &def.saved, call->error) &&
           td_project_path_name(call->context->names, call->arguments[0].text, &def.prefab,
                                call->error) &&
           td_states_push(call->context->system, &def, &root, call->error) &&
           td_return(call, td_entity_value(root));
}

static bool call_pop(TdCall *call) {
    return td_states_pop(call->context->system, &call->arguments[0], call->error);
}

static bool call_replace(TdCall *call) {
    TdStates *states = call->context->system;
    TdEntity old = top_of(states);
    if (!old.index)
        return td_fail(call->error,
                       "there is no state to replace; use states.push or scene.change");
    if (!call_push(call))
        return false;
    if (td_entity_alive(call->context->world, old))
        ((TdStateRow *)td_component(states->stack, old))->leaving = true;
    return true;
}

static bool call_count(TdCall *call) {
    const TdColumn *stack = ((const TdStates *)call->context->system)->stack;
    int64_t count = 0;
    for (uint32_t row = 0; row < stack->count; row++)
        count += stack->slots[row] && !((const TdStateRow *)td_column_row(stack, row))->leaving;
    return td_return(call, td_integer(count));
}

static bool call_top(TdCall *call) {
    const TdStates *states = call->context->system;
    TdEntity top = top_of(states);
    const TdStateRow *state = top.index ? td_component(states->stack, top) : NULL;
    const char *file = state ? td_names_text(call->context->names, state->file) : NULL;
    return td_return(call, file ? td_string(file) : (TdValue){0}) &&
           td_return(call, td_entity_value(top));
}

static bool call_set_paused(TdCall *call) {
    return td_states_set_paused(call->context->system, call->arguments[0].entity,
                                call->arguments[1].boolean, call->error);
}

static bool call_paused(TdCall *call) {
    return td_return(
        call, td_boolean(td_entity_paused(call->context->world, call->arguments[0].entity.index)));
}

static bool call_covered(TdCall *call) {
    return td_return(
        call, td_boolean(td_states_covered(call->context->system, call->arguments[0].entity)));
}

static const TdFunction functions[] = {
    {"push(file: string, options: table = {}) -> entity", call_push,
     "Lays a copy of a scene file over everything, and gives its root. The options are pauses "
     "(true), hides (false), saved (false) and properties, for the root's script."},
    {"pop(result: any?)", call_pop,
     "Removes the top state when the tick ends. What it uncovers gets on_uncovered(result)."},
    {"replace(file: string, options: table = {}) -> entity", call_replace,
     "Pushes a state in place of the top one. What lies beneath stays covered."},
    {"count() -> integer", call_count, "How many states lie over the scene."},
    {"top() -> file: string?, root: entity?", call_top, "The top state, if there is one."},
    {"entity:set_paused(paused: boolean)", call_set_paused,
     "Stops or restarts time for it and its present children."},
    {"entity:paused() -> boolean", call_paused,
     "Whether time stands still for it, for any reason."},
    {"entity:covered() -> boolean", call_covered, "Whether a state lies over it."},
};

// The declaration -----------------------------------------------------------------------------

static const TdField row_fields[] = {
    TD_FIELD(TdStateRow, file, TD_ASSET, .asset_type = "scene"),
    TD_FIELD(TdStateRow, level, TD_UINT),
    TD_FIELD(TdStateRow, pauses, TD_BOOL),
    TD_FIELD(TdStateRow, hides, TD_BOOL),
    TD_FIELD(TdStateRow, saved, TD_BOOL),
    TD_FIELD(TdStateRow, leaving, TD_BOOL),
    TD_FIELD(TdStateRow, whole, TD_BOOL, .flags = TD_FIELD_TRANSIENT),
};

static const TdField cover_fields[] = {TD_FIELD(TdCover, level, TD_UINT)};
static const TdField paused_fields[] = {TD_FIELD(TdPaused, holds, TD_UINT)};

static const TdField never_paused_fields[] = {
    TD_FIELD(TdNeverPaused, enabled, TD_BOOL, .initial.number = true,
             .doc = "False lets the next state pause it after all."),
};

static const TdComponentDecl components[] = {
    {TD_TYPE("stacked_state", TdStateRow, row_fields), .internal = true, .removing = mark_changed,
     .leaving = state_shelved},
    {TD_TYPE("covered", TdCover, cover_fields), .internal = true, .returned = mark_changed},
    {TD_TYPE("paused", TdPaused, paused_fields), .internal = true},
    {TD_TYPE("never_paused", TdNeverPaused, never_paused_fields),
     .doc = "Keeps the entity and its children running, and shown, under any state."},
};

static const TdField state_fields[] = {
    TD_FIELD(TdStates, result, TD_DATA),
    TD_FIELD(TdStates, last_level, TD_UINT),
    TD_FIELD(TdStates, changed, TD_BOOL),
    TD_FIELD(TdStates, arriving, TD_BOOL),
};

static bool init(TdGameContext *context, TdError *error) {
    (void)error;
    TdStates *states = context->system;
    TdWorld *world = context->world;
    states->context = context;
    states->scene = td_context_system(context, "scene");
    states->stack = td_world_column(world, &components[0]);
    states->covers = td_world_column(world, &components[1]);
    world->paused = states->paused = td_world_column(world, &components[2]);
    states->never_paused = td_world_column(world, &components[3]);
    states->scripts = td_world_find_column(world, "script", &(TdError){0});
    return true;
}

static const TdGameSystemDecl states_system = {
    .name = "states",
    .doc = "A stack of states, such as menus, over the scene; and pausing.",
    .version = 1,
    .needs = TD_NAMES("scene"),
    .phase = TD_PHASE_END,
    .size = sizeof(TdStates),
    .state = {"states", offsetof(TdStates, context), TD_LIST(state_fields)},
    .components = TD_LIST(components),
    .functions = TD_LIST(functions),
    .events = TD_LIST(events),
    .init = init,
    .update = update,
    .on_event = on_event,
    .end_tick = end_tick,
    .loaded = loaded,
};

bool td_states_register(TdRegistry *registry, TdError *error) {
    return td_registry_add_system(registry, &states_system, error);
}
