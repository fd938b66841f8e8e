// How tools preview models and state machines.
#include "systems/animator/animator.h"

static TdValue one_field(TdArena *arena, const char *field, const char *text) {
    TdValue object = td_object();
    td_value_add(arena, &object, field, td_string(text));
    return object;
}

static TdValue animated(TdArena *arena, const char *model, const char *machine) {
    TdValue components = td_object();
    td_value_add(arena, &components, "model", one_field(arena, "file", model));
    td_value_add(arena, &components, "animator",
                 machine ? one_field(arena, "machine", machine) : td_object());
    return components;
}

TdValue td_preview_model(const char *path, const void *data, TdNames *names, TdArena *arena) {
    (void)data, (void)names;
    return animated(arena, path, NULL);
}

TdValue td_preview_machine(const char *path, const void *data, TdNames *names, TdArena *arena) {
    return animated(arena, td_names_text(names, ((const TdMachine *)data)->model), path);
}

void td_animator_list_states(TdGameContext *context, TdEntity entity, TdArena *arena,
                             TdValue *names) {
    TdRig rig;
    if (!td_rig_open(context, entity, &rig, &(TdError){0}))
        return;
    if (rig.model)
        td_model_list_names(rig.model, TD_MODEL_CLIPS, arena, names);
    for (uint32_t i = 0; rig.machine && i < rig.machine->states.count; i++)
        td_value_add(arena, names, NULL,
                     td_string(td_names_text(context->names, rig.machine->states.items[i].name)));
}

static void take_in(double range[2], double value) {
    range[0] = value < range[0] ? value : range[0];
    range[1] = value > range[1] ? value : range[1];
}

// From 0 to 1, and on to every value that makes a difference.
static void range_of(const TdMachine *machine, const TdDial *dial, double range[2]) {
    range[0] = 0;
    range[1] = 1;
    take_in(range, dial->initial);
    for (uint32_t i = 0; i < machine->states.count; i++) {
        const TdMachineState *state = &machine->states.items[i];
        for (uint32_t j = 0; state->parameter == dial->name && j < state->blend.count; j++)
            take_in(range, state->blend.items[j].at);
        take_in(range, state->speed_parameter == dial->name ? 3 : 0);
    }
    for (uint32_t i = 0; i < machine->transitions.count; i++) {
        const TdTransition *transition = &machine->transitions.items[i];
        for (uint32_t j = 0; j < transition->when.count; j++)
            take_in(range,
                    transition->guards[j].dial == dial ? 1.5 * transition->guards[j].value : 0);
    }
}

// Without easing, which would need the preview to be running.
static bool dial_control(const TdRig *rig, const TdDial *dial, const TdKnobs *knobs,
                         TdError *error) {
    const char *name = td_names_text(rig->context->names, dial->name);
    TdDial sudden = *dial;
    sudden.ease = 1;
    double value = td_dial_get(rig->row, dial), range[2];
    bool flag = value != 0;
    if (dial->type == TD_DIAL_TRIGGER)
        return !knobs->button(knobs, name) || td_dial_set(rig, dial, 1, error);
    if (dial->type == TD_DIAL_BOOLEAN)
        return !knobs->flag(knobs, name, &flag) || td_dial_set(rig, dial, flag, error);
    range_of(rig->machine, dial, range);
    return !knobs->slider(knobs, name, &value, range[0], range[1]) ||
           td_dial_set(rig, &sudden, (float)value, error);
}

bool td_preview_controls(TdGameContext *context, TdEntity entity, const TdKnobs *knobs,
                         TdError *error) {
    static const char rest[] = "Rest pose";
    TdRig rig;
    if (!td_rig_open(context, entity, &rig, error))
        return false;
    if (!rig.machine && !(rig.model && rig.model->clips.count))
        return true;
    TdValue states = td_list();
    if (!rig.machine)
        td_value_add(knobs->arena, &states, NULL, td_string(rest));
    td_animator_list_states(context, entity, knobs->arena, &states);
    const char *chosen = rig.row->state ? td_names_text(context->names, rig.row->state) : rest;
    TdName state;
    if (knobs->choice(knobs, rig.machine ? "State" : "Clip", &states, &chosen) &&
        !(td_names_add(context->names, chosen == rest ? "" : chosen, &state, error) &&
          td_rig_reset(&rig, state, error)))
        return false;
    const TdLayer *layer = td_current_layer(rig.row);
    if (layer && layer->state) {
        double duration = td_layer_mix(&rig, layer).duration;
        double seconds = td_layer_phase(layer) * duration;
        if (duration > 0 && knobs->slider(knobs, "Time", &seconds, 0, duration))
            td_rig_seek(&rig, seconds / duration);
    }
    for (uint32_t i = 0; rig.machine && i < rig.machine->parameters.count; i++)
        if (!dial_control(&rig, &rig.machine->parameters.items[i], knobs, error))
            return false;
    return true;
}
