#include "systems/animator/machine.h"

#include "resources/model.h"

static const TdField dial_fields[] = {
    TD_FIELD(TdDial, name, TD_NAME, .doc = "What scripts, blends and conditions call it."),
    TD_FIELD(TdDial, type, TD_CHOICE, .choices = TD_NAMES("number", "boolean", "trigger"),
             .doc = "A trigger stays set until a transition takes it."),
    TD_FIELD(TdDial, initial, TD_FLOAT, .doc = "Its first value; 1 makes a boolean true."),
    TD_FIELD(TdDial, smoothing, TD_FLOAT, .maximum = 60,
             .doc = "The seconds in which a number goes about two thirds of the way to its goal."),
};
static const TdType dial_type = TD_TYPE("parameter", TdDial, dial_fields);

static const TdField point_fields[] = {
    TD_FIELD(TdBlendPoint, clip, TD_NAME, .doc = "A clip of the model."),
    TD_FIELD(TdBlendPoint, at, TD_FLOAT, .doc = "The parameter's value at which it plays alone."),
};
static const TdType point_type = TD_TYPE("blend", TdBlendPoint, point_fields);

static const TdField state_fields[] = {
    TD_FIELD(TdMachineState, name, TD_NAME, .doc = "What scripts and transitions call it."),
    TD_FIELD(TdMachineState, clip, TD_NAME,
             .doc = "What it plays; by default the clip of its name."),
    TD_FIELD(TdMachineState, blend, TD_ARRAY, .element = TD_STRUCT, .type = &point_type,
             .doc = "In place of `clip`: clips in rising order, mixed with their phases in step."),
    TD_FIELD(TdMachineState, parameter, TD_NAME, .doc = "The number that picks from `blend`."),
    TD_FIELD(TdMachineState, speed, TD_FLOAT, .initial.number = 1, .maximum = 100,
             .doc = "Multiplies how fast it plays."),
    TD_FIELD(TdMachineState, speed_parameter, TD_NAME, .doc = "A number that multiplies `speed`."),
    TD_FIELD(TdMachineState, loop, TD_BOOL, .initial.number = true,
             .doc = "False holds the last frame."),
};
static const TdType state_type = TD_TYPE("state", TdMachineState, state_fields);

static const TdField transition_fields[] = {
    TD_FIELD(TdTransition, from, TD_ARRAY, .element = TD_NAME,
             .doc = "The states that it leaves; with none, any but `to`."),
    TD_FIELD(TdTransition, to, TD_NAME, .doc = "The state that it enters."),
    TD_FIELD(TdTransition, when, TD_ARRAY, .element = TD_NAME,
             .doc = "Conditions that must all hold: \"kick\", \"not hurt\", \"speed > 0.1\"."),
    TD_FIELD(TdTransition, exit_time, TD_FLOAT, .maximum = 1000,
             .doc = "How much of the state must have played: 1 for all of it, 2 for two loops."),
    TD_FIELD(TdTransition, fade, TD_FLOAT, .initial.number = -1, .minimum = -1,
             .maximum = TD_LONGEST_FADE, .doc = "Seconds of cross-fade; below 0 for the file's."),
};
static const TdType transition_type = TD_TYPE("transition", TdTransition, transition_fields);

static const TdField event_fields[] = {
    TD_FIELD(TdClipEvent, clip, TD_NAME, .doc = "A clip of the model."),
    TD_FIELD(TdClipEvent, time, TD_FLOAT, .maximum = -1, .doc = "Seconds into the clip."),
    TD_FIELD(TdClipEvent, name, TD_NAME, .doc = "What `on_clip_event` is told."),
};
static const TdType event_type = TD_TYPE("event", TdClipEvent, event_fields);

static const TdField machine_fields[] = {
    TD_FIELD(TdMachine, model, TD_ASSET, .asset_type = TD_ASSET_MODEL,
             .doc = "The model whose clips it is checked and timed by."),
    TD_FIELD(TdMachine, start, TD_NAME, .doc = "The first state; by default the first listed."),
    TD_FIELD(TdMachine, fade, TD_FLOAT, .initial.number = TD_USUAL_FADE, .maximum = TD_LONGEST_FADE,
             .doc = "Seconds of cross-fade, where nothing else says."),
    TD_FIELD(TdMachine, parameters, TD_ARRAY, .element = TD_STRUCT, .type = &dial_type,
             .doc = "What scripts set."),
    TD_FIELD(TdMachine, states, TD_ARRAY, .element = TD_STRUCT, .type = &state_type,
             .doc = "What can play."),
    TD_FIELD(TdMachine, transitions, TD_ARRAY, .element = TD_STRUCT, .type = &transition_type,
             .doc = "In each tick the first that applies is taken."),
    TD_FIELD(TdMachine, events, TD_ARRAY, .element = TD_STRUCT, .type = &event_type,
             .doc = "Moments of clips that scripts hear of."),
};

const TdDataFormatDecl td_machine_format = {TD_TYPE("animator", TdMachine, machine_fields), 1};

const TdMachineState *td_machine_state(const TdMachine *machine, TdName name) {
    for (uint32_t i = 0; i < machine->states.count; i++)
        if (machine->states.items[i].name == name)
            return &machine->states.items[i];
    return NULL;
}

const TdDial *td_machine_dial(const TdMachine *machine, TdName name) {
    for (uint32_t i = 0; i < machine->parameters.count; i++)
        if (machine->parameters.items[i].name == name)
            return &machine->parameters.items[i];
    return NULL;
}

const TdMachineState *td_machine_require_state(const TdMachine *machine, TdNames *names,
                                               const char *name, TdError *error) {
    const TdMachineState *state = td_machine_state(machine, td_name(name));
    if (state)
        return state;
    TdSuggestion suggestion = {.wanted = name};
    for (uint32_t i = 0; i < machine->states.count; i++)
        td_suggestion_offer(&suggestion, td_names_text(names, machine->states.items[i].name));
    td_fail(error, "the machine has no state \"%s\"", name);
    td_error_suggest(error, &suggestion);
    return NULL;
}

const TdDial *td_machine_require_dial(const TdMachine *machine, TdNames *names, const char *name,
                                      TdError *error) {
    const TdDial *dial = td_machine_dial(machine, td_name(name));
    if (dial)
        return dial;
    TdSuggestion suggestion = {.wanted = name};
    for (uint32_t i = 0; i < machine->parameters.count; i++)
        td_suggestion_offer(&suggestion, td_names_text(names, machine->parameters.items[i].name));
    td_fail(error, "the machine has no parameter \"%s\"", name);
    td_error_suggest(error, &suggestion);
    return NULL;
}

static void unload(void *data) {
    TdMachine *machine = data;
    td_type_release(&td_machine_format.type, machine, NULL);
    td_arena_free(&machine->arena);
    TD_DELETE(NULL, machine);
}

static bool load_machine(TdAssetLoad *load, TdError *error) {
    TdMachine *machine = TD_NEW(NULL, TdMachine);
    if (!machine)
        return td_fail_memory(error);
    TdArena arena = {0};
    TdValue file;
    bool ok = td_data_format_read(&td_machine_format, load, machine, &arena, &file, error) &&
              td_machine_finish(machine, load, &file, error);
    td_arena_free(&arena);
    if (!ok) {
        unload(machine);
        return false;
    }
    load->data = machine;
    load->data_size = sizeof *machine + load->size;
    return true;
}

static void describe(const void *data, TdArena *arena, TdValue *object) {
    const TdMachine *machine = data;
    td_value_set(arena, object, "states", td_integer(machine->states.count));
    td_value_set(arena, object, "transitions", td_integer(machine->transitions.count));
}

const TdAssetTypeDecl td_machine_asset_type = {
    .name = TD_ASSET_ANIMATOR,
    .doc = "A state machine over the clips of a model.",
    .extensions = TD_NAMES(".animator.json"),
    .is_text = true,
    .load = load_machine,
    .unload = unload,
    .describe = describe,
};
