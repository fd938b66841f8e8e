// What an animator does in a tick: parameters, transitions, cross-fades, time and events.
#include "systems/animator/animator.h"

// Just over a tick, so that a clip or a moment that is a whole number of ticks never takes one
// more.
#define STEP_SECONDS (TD_TICK_SECONDS * (1 + 1e-6))
#define MOST_LOOPS_IN_A_TICK 100
#define UNSEEN_WEIGHT 0.001f

bool td_rig_open(TdGameContext *context, TdEntity entity, TdRig *rig, TdError *error) {
    const TdAnimators *animators = context->system;
    *rig = (TdRig){context, entity, td_component(animators->column, entity)};
    if (!rig->row)
        return td_fail(error, "the entity has no animator component");
    if (!rig->row->machine)
        return td_models_file(animators->models, entity, &rig->model, error);
    rig->machine =
        td_asset_set_get(&animators->models->assets, rig->row->machine, TD_ASSET_ANIMATOR, error);
    return rig->machine != NULL;
}

bool td_rig_check_state(const TdRig *rig, const char *name, TdError *error) {
    if (!*name)
        return true;
    if (rig->machine)
        return td_machine_require_state(rig->machine, rig->context->names, name, error) != NULL;
    if (!rig->model)
        return td_fail(error, "to play \"%s\", the entity needs a model with a file", name);
    return td_model_require(rig->model, TD_MODEL_CLIPS, name, error) != TD_MODEL_NONE;
}

static bool tell(const TdRig *rig, int event, TdName first, TdName second, TdError *error) {
    return td_context_raise(rig->context, &td_animator_events[event], rig->entity,
                            &(TdAnimatorEvent){first, second}, error);
}

// Parameters --------------------------------------------------------------------------------------

static TdDialValue *value_of(const TdAnimator *row, const TdDial *dial) {
    for (uint32_t i = 0; i < row->parameters.count; i++)
        if (row->parameters.items[i].name == dial->name)
            return &row->parameters.items[i];
    return NULL;
}

float td_dial_get(const TdAnimator *row, const TdDial *dial) {
    const TdDialValue *value = value_of(row, dial);
    return value ? value->value : dial->initial;
}

bool td_dial_set(const TdRig *rig, const TdDial *dial, float goal, TdError *error) {
    TdDialValue *value = value_of(rig->row, dial);
    TdDialValue next = {dial->name, dial->ease < 1 ? td_dial_get(rig->row, dial) : goal, goal};
    if (value)
        *value = next;
    return value || TD_APPEND(&rig->row->parameters, rig->context->heap, next) ||
           td_fail_memory(error);
}

static void ease_dials(const TdRig *rig) {
    for (uint32_t i = 0; i < rig->row->parameters.count; i++) {
        TdDialValue *each = &rig->row->parameters.items[i];
        const TdDial *dial =
            each->value != each->goal ? td_machine_dial(rig->machine, each->name) : NULL;
        if (!dial)
            continue;
        float next = each->value * (1 - dial->ease) + each->goal * dial->ease;
        each->value = next == each->value || fabsf(each->goal - next) < 1e-4f ? each->goal : next;
    }
}

// Layers ------------------------------------------------------------------------------------------

static TdMix blend(const TdRig *rig, const TdMachineState *state) {
    const TdBlendPoint *low = state->blend.items, *last = low + state->blend.count - 1;
    float at =
        low < last ? td_dial_get(rig->row, td_machine_dial(rig->machine, state->parameter)) : 0;
    while (low < last && at >= low[1].at)
        low++;
    const TdBlendPoint *high = low < last && at > low->at ? low + 1 : low;
    float share = high > low ? (float)(((double)at - low->at) / ((double)high->at - low->at)) : 0;
    // Mixing the rates, and not the lengths, keeps a long idle from slowing the first steps.
    float rate = (1 - share) / (low->duration > 0 ? low->duration : high->duration) +
                 share / (high->duration > 0 ? high->duration : low->duration);
    float duration = high > low && low->duration + high->duration > 0 ? 1 / rate : low->duration;
    return (TdMix){{low->clip, high->clip}, share, duration, state->speed};
}

TdMix td_layer_mix(const TdRig *rig, const TdLayer *layer) {
    if (!rig->machine) {
        int32_t clip =
            rig->model ? td_model_index(rig->model, TD_MODEL_CLIPS, layer->state) : TD_MODEL_NONE;
        return clip == TD_MODEL_NONE ? (TdMix){0}
                                     : (TdMix){{layer->state, layer->state},
                                               0,
                                               rig->model->clips.items[clip].duration,
                                               1};
    }
    const TdMachineState *state = td_machine_state(rig->machine, layer->state);
    if (!state)
        return (TdMix){0};
    TdMix mix = blend(rig, state);
    if (state->speed_parameter)
        mix.speed *= td_dial_get(rig->row, td_machine_dial(rig->machine, state->speed_parameter));
    return mix;
}

double td_layer_phase(const TdLayer *layer) {
    double phase = layer->loop ? layer->time - floor(layer->time) : layer->time;
    return phase >= 1 ? 1 : phase > 0 ? phase : 0;
}

static bool loops(const TdRig *rig, TdName name) {
    const TdMachineState *state = rig->machine ? td_machine_state(rig->machine, name) : NULL;
    return state ? state->loop : rig->row->loop;
}

static bool add_layer(const TdRig *rig, TdName state, float fade, TdError *error) {
    TdAnimator *row = rig->row;
    state = state || !rig->machine ? state : rig->machine->start;
    TdLayer layer = {state, .fade = 1, .loop = loops(rig, state)};
    if (fade > TD_TICK_SECONDS) {
        layer.fade = 0;
        layer.fade_step = (float)(STEP_SECONDS / fade);
    }
    if (!TD_RESERVE(&row->layers, rig->context->heap, row->layers.count + 1))
        return td_fail_memory(error);
    row->layers.count = layer.fade < 1 ? row->layers.count : 0;
    row->layers.items[row->layers.count++] = layer;
    row->state = state;
    return true;
}

bool td_rig_reset(const TdRig *rig, TdName state, TdError *error) {
    return add_layer(rig, state, 0, error);
}

bool td_rig_enter(const TdRig *rig, TdName state, float fade, TdError *error) {
    const TdAnimator *row = rig->row;
    const TdLayer *layer = td_current_layer(row);
    TdName previous = layer ? layer->state : 0;
    float usual = rig->machine ? rig->machine->fade : (float)TD_USUAL_FADE;
    // Before the first tick nothing has been seen to fade from, and in an editor no time passes.
    fade = !td_context_tick(rig->context) ? 0 : fade < 0 ? usual : fade;
    return add_layer(rig, state, fade, error) &&
           tell(rig, TD_ON_ANIMATOR_STATE, row->state, previous, error);
}

static TdName leading_clip(const TdMix *mix) {
    return mix->clips[mix->share > 0.5f];
}

void td_rig_seek(const TdRig *rig, double phase) {
    TdLayer *layer = td_current_layer(rig->row);
    if (!layer)
        return;
    TdMix mix = td_layer_mix(rig, layer);
    layer->time = layer->loop && phase >= 1 ? 1 - 1e-9 : phase;
    layer->lead = phase > 0 ? leading_clip(&mix) : 0;
}

// Transitions -------------------------------------------------------------------------------------

static bool holds(const TdAnimator *row, const TdGuard *guard) {
    float value = td_dial_get(row, guard->dial);
    switch (guard->comparison) {
    case TD_IS_EQUAL:
        return value == guard->value;
    case TD_IS_AT_MOST:
        return value <= guard->value;
    case TD_IS_AT_LEAST:
        return value >= guard->value;
    case TD_IS_BELOW:
        return value < guard->value;
    case TD_IS_ABOVE:
        return value > guard->value;
    case TD_IS_UNEQUAL:
        break;
    }
    return value != guard->value;
}

static bool applies(const TdAnimator *row, const TdLayer *layer, const TdTransition *transition) {
    bool open = !transition->from.count && transition->to != layer->state;
    for (uint32_t i = 0; i < transition->from.count; i++)
        open |= transition->from.items[i] == layer->state;
    open &= layer->time >= transition->exit_time || (!layer->loop && layer->time >= 1);
    for (uint32_t i = 0; open && i < transition->when.count; i++)
        open = holds(row, &transition->guards[i]);
    return open;
}

static bool follow_machine(const TdRig *rig, TdError *error) {
    const TdAnimator *row = rig->row;
    const TdLayer *layer = td_current_layer(row);
    // The file may have been edited since the state was entered.
    if (!layer || !td_machine_state(rig->machine, layer->state))
        return td_rig_enter(rig, 0, 0, error);
    for (uint32_t i = 0; i < rig->machine->transitions.count; i++) {
        const TdTransition *transition = &rig->machine->transitions.items[i];
        if (!applies(row, layer, transition))
            continue;
        for (uint32_t j = 0; j < transition->when.count; j++)
            if (transition->guards[j].dial->type == TD_DIAL_TRIGGER &&
                !td_dial_set(rig, transition->guards[j].dial, 0, error))
                return false;
        return td_rig_enter(rig, transition->to, transition->fade, error);
    }
    return true;
}

// Time --------------------------------------------------------------------------------------------

// Those after `from`, up to and with `to`.
static bool raise_events(const TdRig *rig, const TdLayer *layer, double from, double to,
                         TdError *error) {
    for (uint32_t i = 0; rig->machine && i < rig->machine->events.count; i++) {
        const TdClipEvent *event = &rig->machine->events.items[i];
        if (event->clip == layer->lead && event->place > from && event->place <= to &&
            !tell(rig, TD_ON_CLIP_EVENT, event->name, layer->state, error))
            return false;
    }
    return true;
}

// Each loop takes its events from one clip, however the blend shifts meanwhile, so that none is
// raised twice or passed over.
static bool announce(const TdRig *rig, TdLayer *layer, const TdMix *mix, double before,
                     TdError *error) {
    double start = layer->loop ? floor(before) : 0, from = layer->lead ? before - start : -1;
    layer->lead = layer->lead ? layer->lead : leading_clip(mix);
    while (layer->loop && layer->time >= start + 1) {
        if (!raise_events(rig, layer, from, 1, error))
            return false;
        layer->lead = leading_clip(mix);
        start++;
        from = -1;
    }
    return raise_events(rig, layer, from, layer->time - start, error) &&
           (layer->loop || before >= 1 || layer->time < 1 ||
            tell(rig, TD_ON_CLIP_ENDED, layer->state, 0, error));
}

static bool advance_layer(const TdRig *rig, TdLayer *layer, bool is_current, TdError *error) {
    TdMix mix = td_layer_mix(rig, layer);
    if (is_current && layer->loop != loops(rig, layer->state)) {
        layer->time = td_layer_phase(layer);
        layer->loop = !layer->loop;
    }
    layer->fade = layer->fade + layer->fade_step < 1 ? layer->fade + layer->fade_step : 1;
    // A single pose counts as a second long when it loops, and otherwise as one tick.
    double duration = mix.duration > 0 ? mix.duration : layer->loop ? 1 : TD_TICK_SECONDS;
    double step = (double)mix.speed * rig->row->speed * STEP_SECONDS / duration;
    double before = layer->time >= 0 && layer->time < 1e15 ? layer->time : 0;
    if (!(step > 0))
        return true;
    layer->time = before + (step < MOST_LOOPS_IN_A_TICK ? step : MOST_LOOPS_IN_A_TICK);
    layer->time = layer->loop || layer->time < 1 ? layer->time : 1;
    return !is_current || announce(rig, layer, &mix, before, error);
}

static void drop_unseen_layers(TdAnimator *row) {
    uint32_t first = row->layers.count;
    for (float left = 1; first && left > UNSEEN_WEIGHT;)
        left *= 1 - row->layers.items[--first].fade;
    if (!first)
        return;
    row->layers.count -= first;
    memmove(row->layers.items, row->layers.items + first, row->layers.count * sizeof(TdLayer));
    row->layers.items[0].fade = 1;
}

bool td_rig_advance(const TdRig *rig, TdError *error) {
    TdAnimator *row = rig->row;
    if (rig->machine) {
        ease_dials(rig);
        if (!follow_machine(rig, error))
            return false;
    }
    for (uint32_t i = 0; i < row->layers.count; i++)
        if (!advance_layer(rig, &row->layers.items[i], i + 1 == row->layers.count, error))
            return false;
    drop_unseen_layers(row);
    return true;
}
