// Checks a state machine that has been read, and works out what playing it needs.
#include "runtime/base/json.h"
#include "systems/animator/machine.h"
#include "systems/model/model.h"

typedef struct Checking {
    TdMachine *machine;
    const TdModel *model;
    TdNames *names;
    TdError *error;
} Checking;

static const char *spelt(const Checking *checking, TdName name) {
    return td_names_text(checking->names, name);
}

static bool time_clip(const Checking *checking, TdName clip, const TdValue *place,
                      float *duration) {
    int32_t index =
        td_model_require(checking->model, TD_MODEL_CLIPS, spelt(checking, clip), checking->error);
    if (index == TD_MODEL_NONE)
        return td_fail_there(checking->error, place);
    *duration = checking->model->clips.items[index].duration;
    return true;
}

static bool check_state_name(const Checking *checking, TdName name, const TdValue *place) {
    return td_machine_require_state(checking->machine, checking->names, spelt(checking, name),
                                    checking->error) ||
           td_fail_there(checking->error, place);
}

static bool check_number(const Checking *checking, TdName name, const TdValue *place) {
    const TdDial *dial = td_machine_require_dial(checking->machine, checking->names,
                                                 spelt(checking, name), checking->error);
    if (!dial)
        return td_fail_there(checking->error, place);
    return dial->type == TD_DIAL_NUMBER ||
           td_fail_value(checking->error, place, "the parameter \"%s\" is not a number",
                         spelt(checking, name));
}

static bool check_dial(const Checking *checking, TdDial *dial, const TdValue *place) {
    const char *name = spelt(checking, dial->name);
    if (!*name || name[strcspn(name, " <>=!~")])
        return td_fail_value(checking->error, place,
                             "a parameter needs a \"name\", without spaces or any of <>=!~");
    if (td_machine_dial(checking->machine, dial->name) != dial)
        return td_fail_value(checking->error, place, "two parameters are called \"%s\"", name);
    bool eases = dial->type == TD_DIAL_NUMBER && dial->smoothing > 0;
    dial->ease = eases ? (float)(1 - td_exp(-TD_TICK_SECONDS / dial->smoothing)) : 1;
    return true;
}

// States ------------------------------------------------------------------------------------------

static bool check_blend(const Checking *checking, TdMachineState *state, const TdValue *place) {
    if (state->clip || !state->parameter)
        return td_fail_value(checking->error, place,
                             "a state with a \"blend\" needs a \"parameter\", and no \"clip\"");
    for (uint32_t i = 0; i < state->blend.count; i++) {
        TdBlendPoint *point = &state->blend.items[i];
        const TdValue *there = td_place_of_item(place, "blend", i);
        if (i && point->at <= point[-1].at)
            return td_fail_value(checking->error, there,
                                 "each \"at\" of a blend must be above the one before it");
        if (!time_clip(checking, point->clip, there, &point->duration))
            return false;
    }
    return check_number(checking, state->parameter, td_place_of_member(place, "parameter"));
}

static bool check_state(const Checking *checking, TdMachineState *state, const TdValue *place) {
    if (!state->name)
        return td_fail_value(checking->error, place, "a state needs a \"name\"");
    if (td_machine_state(checking->machine, state->name) != state)
        return td_fail_value(checking->error, place, "two states are called \"%s\"",
                             spelt(checking, state->name));
    if (state->speed_parameter && !check_number(checking, state->speed_parameter,
                                                td_place_of_member(place, "speed_parameter")))
        return false;
    if (state->blend.count)
        return check_blend(checking, state, place);
    if (state->parameter)
        return td_fail_value(checking->error, place,
                             "a state with a \"parameter\" needs a \"blend\" of clips");
    TdBlendPoint only = {state->clip ? state->clip : state->name};
    return time_clip(checking, only.clip, td_place_of_member(place, "clip"), &only.duration) &&
           (TD_APPEND(&state->blend, NULL, only) || td_fail_memory(checking->error));
}

// Transitions -------------------------------------------------------------------------------------

static bool read_comparison(const char *text, TdArena *arena, TdGuard *guard, TdError *cause) {
    static const struct {
        const char *sign;
        TdComparison comparison;
    } signs[] = {{"!=", TD_IS_UNEQUAL}, {"~=", TD_IS_UNEQUAL},  {"==", TD_IS_EQUAL},
                 {"<=", TD_IS_AT_MOST}, {">=", TD_IS_AT_LEAST}, {"<", TD_IS_BELOW},
                 {">", TD_IS_ABOVE}};
    for (size_t i = 0; i < TD_COUNT(signs); i++) {
        size_t length = strlen(signs[i].sign);
        TdValue number;
        if (strncmp(text, signs[i].sign, length) != 0)
            continue;
        if (!td_json_parse(text + length, strlen(text + length), NULL, 1, arena, &number, cause) ||
            !td_value_is_number(&number))
            return false;
        guard->comparison = signs[i].comparison;
        guard->value = (float)td_value_number(&number);
        return true;
    }
    return false;
}

static bool read_guard(const Checking *checking, const char *text, TdGuard *guard) {
    TdArena *arena = &checking->machine->arena;
    const char *at = text + strspn(text, " ");
    bool negated = !strncmp(at, "not ", 4);
    at += negated ? 3 + strspn(at + 3, " ") : 0;
    size_t length = strcspn(at, " <>=!~");
    const char *name = td_arena_text(arena, at, length);
    if (!name)
        return td_fail_memory(checking->error);
    at += length + strspn(at + length, " ");
    *guard = (TdGuard){
        td_machine_require_dial(checking->machine, checking->names, name, checking->error),
        negated ? TD_IS_EQUAL : TD_IS_UNEQUAL};
    if (!guard->dial)
        return false;
    if (guard->dial->type != TD_DIAL_NUMBER)
        return !*at || td_fail(checking->error, "cannot read \"%s\": write \"%s\" or \"not %s\"",
                               text, name, name);
    TdError cause = {0};
    if (!negated && read_comparison(at, arena, guard, &cause))
        return true;
    if (strstr(cause.message, TD_OUT_OF_MEMORY))
        return td_fail_memory(checking->error);
    return td_fail(checking->error,
                   "cannot read \"%s\": compare it with <, <=, >, >=, == or !=, as in \"%s > 0.5\"",
                   text, name);
}

static bool check_transition(const Checking *checking, TdTransition *transition,
                             const TdValue *place) {
    if (!transition->to)
        return td_fail_value(checking->error, place, "a transition needs a state to go \"to\"");
    if (!transition->when.count && transition->exit_time == 0)
        return td_fail_value(checking->error, place,
                             "a transition needs a \"when\" or an \"exit_time\"");
    for (uint32_t i = 0; i < transition->from.count; i++)
        if (!check_state_name(checking, transition->from.items[i],
                              td_place_of_item(place, "from", i)))
            return false;
    TdGuard *guards =
        td_arena_alloc(&checking->machine->arena, (transition->when.count + 1) * sizeof *guards);
    if (!guards)
        return td_fail_memory(checking->error);
    for (uint32_t i = 0; i < transition->when.count; i++)
        if (!read_guard(checking, spelt(checking, transition->when.items[i]), &guards[i]))
            return td_fail_there(checking->error, td_place_of_item(place, "when", i));
    transition->guards = guards;
    transition->fade = transition->fade < 0 ? checking->machine->fade : transition->fade;
    return check_state_name(checking, transition->to, td_place_of_member(place, "to"));
}

// Events ------------------------------------------------------------------------------------------

// Then moves it back among the earlier ones, to its place in time.
static bool check_event(const Checking *checking, uint32_t index, const TdValue *place) {
    TdClipEvent *events = checking->machine->events.items, event = events[index];
    float duration;
    if (!event.name)
        return td_fail_value(checking->error, place, "an event needs a \"name\"");
    if (!time_clip(checking, event.clip, td_place_of_member(place, "clip"), &duration))
        return false;
    if (event.time > duration + 0.001f)
        return td_fail_value(checking->error, td_place_of_member(place, "time"),
                             "the clip \"%s\" is over after %d ms, before this event",
                             spelt(checking, event.clip), (int)(duration * 1000 + 0.5f));
    event.place = event.time < duration ? (double)event.time / duration : duration > 0;
    for (; index && events[index - 1].place > event.place; index--)
        events[index] = events[index - 1];
    events[index] = event;
    return true;
}

bool td_machine_finish(TdMachine *machine, TdAssetLoad *load, const TdValue *file, TdError *error) {
    if (!machine->model || !machine->states.count)
        return td_fail_value(error, file, "an animator needs a \"model\" and some \"states\"");
    Checking checking = {machine,
                         td_asset_load_dependency(load, machine->model, TD_ASSET_MODEL, error),
                         load->names, error};
    if (!checking.model) {
        td_error_asked_by(error, load->path, td_place_of_member(file, "model")->line);
        return false;
    }
    bool ok = true;
    for (uint32_t i = 0; ok && i < machine->parameters.count; i++)
        ok = check_dial(&checking, &machine->parameters.items[i],
                        td_place_of_item(file, "parameters", i));
    for (uint32_t i = 0; ok && i < machine->states.count; i++)
        ok = check_state(&checking, &machine->states.items[i], td_place_of_item(file, "states", i));
    for (uint32_t i = 0; ok && i < machine->transitions.count; i++)
        ok = check_transition(&checking, &machine->transitions.items[i],
                              td_place_of_item(file, "transitions", i));
    for (uint32_t i = 0; ok && i < machine->events.count; i++)
        ok = check_event(&checking, i, td_place_of_item(file, "events", i));
    machine->start = machine->start ? machine->start : machine->states.items[0].name;
    return ok && check_state_name(&checking, machine->start, td_place_of_member(file, "start"));
}
