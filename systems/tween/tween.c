// The tween system: moves any numeric field of any component to a value over time. A tween is plain
// state that names its field, so it survives saves and works on a plugin's components too.
#include "runtime/base/map.h"
#include "runtime/game/context.h"

typedef enum Ease {
    LINEAR,
    IN,
    OUT,
    IN_OUT,
    BACK,
    BOUNCE,
    ELASTIC
} Ease;

typedef struct Tween {
    // Its options.
    TdName name;
    int32_t ease, repeats;
    float delay;
    bool yoyo;

    bool begun;
    TdEntity entity;
    TdName component, field;
    double from[4], to[4];
    int64_t tick, ticks; // `tick` is negative during the delay
} Tween;

typedef struct Tweens {
    TD_ARRAY_OF(Tween) tweens;
    TdArena scratch;
    TdMap heirs; // during a tick, by field_key: the place of the last tween that begins in it
} Tweens;

#define HIDDEN .flags = TD_FIELD_INTERNAL

static const TdField tween_fields[] = {
    TD_FIELD(Tween, name, TD_NAME),
    TD_FIELD(Tween, ease, TD_CHOICE, .initial.number = IN_OUT,
             .choices = TD_NAMES("linear", "in", "out", "in_out", "back", "bounce", "elastic")),
    TD_FIELD(Tween, repeats, TD_INT, .minimum = -1, .maximum = INT32_MAX),
    TD_FIELD(Tween, delay, TD_FLOAT, .maximum = 1e9),
    TD_FIELD(Tween, yoyo, TD_BOOL),
    TD_FIELD(Tween, begun, TD_BOOL, HIDDEN),
    TD_FIELD(Tween, entity, TD_ENTITY, HIDDEN),
    TD_FIELD(Tween, component, TD_NAME, HIDDEN),
    TD_FIELD(Tween, field, TD_NAME, HIDDEN),
    TD_FIELD(Tween, from, TD_FIXED, .element = TD_DOUBLE, HIDDEN),
    TD_FIELD(Tween, to, TD_FIXED, .element = TD_DOUBLE, HIDDEN),
    TD_FIELD(Tween, tick, TD_INT64, HIDDEN),
    TD_FIELD(Tween, ticks, TD_INT64, HIDDEN),
};
static const TdType tween_type = TD_TYPE("options", Tween, tween_fields);

static const TdField state_fields[] = {
    TD_FIELD(Tweens, tweens, TD_ARRAY, .element = TD_STRUCT, .type = &tween_type),
};

static const TdField ended_fields[] = {
    {"name", 0, sizeof(TdName), TD_NAME, .doc = "The tween's `name`, or else its field's."},
};

static const TdEventDecl events[] = {
    {TD_TYPE("tween_ended", TdName, ended_fields), .doc = "A tween of the entity reached its end."},
};

// Parabolas that each last and rise less than the one before.
static double bounce(double t) {
    static const double ends[] = {4, 8, 10, 11}, middles[] = {0, 6, 9, 10.5};
    int hop = 0;
    while (hop < 3 && t * 11 > ends[hop])
        hop++;
    double offset = t * 11 - middles[hop], half = ends[hop] - middles[hop];
    return 1 + (offset * offset - half * half) / 16;
}

static double eased(Ease ease, double t) {
    double left = 1 - t;
    switch (ease) {
    case IN:
        return t * t;
    case OUT:
        return 1 - left * left;
    case IN_OUT:
        return t * t * (3 - 2 * t);
    case BACK:
        return 1 - left * left * (2.7 * left - 1.7);
    case BOUNCE:
        return bounce(t);
    case ELASTIC:
        return 1 - left * left * left * td_cos(t * 6.5 * TD_PI);
    default:
        return t;
    }
}

typedef struct Target {
    TdColumn *column;
    const TdField *field;
    void *row;
} Target;

static bool find_target(const TdGameContext *context, const Tween *tween, Target *target,
                        TdError *error) {
    const char *component = td_names_text(context->names, tween->component);
    *target = (Target){td_world_find_column(context->world, component, error)};
    if (target->column)
        target->field = td_type_find(&target->column->decl->type,
                                     td_names_text(context->names, tween->field), error);
    if (!target->field)
        return false;
    if (target->field->kind < TD_INT || target->field->kind > TD_COLOR)
        return td_fail(error, "%s.%s is no number, vector or colour", component,
                       target->field->name);
    target->row = td_component(target->column, tween->entity);
    return target->row || td_fail(error, "the entity has no %s component", component);
}

static uint32_t number_count(const TdField *field) {
    return field->kind >= TD_VEC2 ? field->size / (uint32_t)sizeof(float) : 1;
}

static bool read_numbers(TdGameContext *context, const TdField *field, const void *row,
                         double numbers[4], TdError *error) {
    TdArena *scratch = &((Tweens *)context->system)->scratch;
    td_arena_reset(scratch);
    TdValue value = td_field_to_value(field, row, &(TdToValue){.arena = scratch});
    if (scratch->failed)
        return td_fail_memory(error);
    for (uint32_t i = 0; i < number_count(field); i++)
        numbers[i] = td_value_number(value.kind == TD_VALUE_LIST ? &value.items[i] : &value);
    return true;
}

// An ease that overshoots stops at the edge of the field's range.
static double confine(const TdField *field, double number, double from, double to) {
    double low = field->minimum, high = field->maximum;
    if (low == 0 && high == 0) {
        low = field->kind == TD_COLOR || field->kind == TD_UINT ? 0 : -HUGE_VAL;
        high = field->kind == TD_COLOR ? 1 : HUGE_VAL;
    }
    if ((field->flags & TD_FIELD_POSITIVE) && number <= 0)
        return from < to ? from : to;
    number = number < low ? low : number;
    number = high >= low && number > high ? high : number;
    return field->kind < TD_FLOAT ? floor(number + 0.5) : number;
}

static bool apply(TdGameContext *context, const Tween *tween, const Target *target,
                  TdError *error) {
    double part = tween->tick >= tween->ticks
                      ? 1
                      : eased((Ease)tween->ease, (double)tween->tick / (double)tween->ticks);
    TdValue numbers[4];
    for (uint32_t i = 0; i < number_count(target->field); i++)
        numbers[i] =
            td_number(confine(target->field, tween->from[i] * (1 - part) + tween->to[i] * part,
                              tween->from[i], tween->to[i]));
    TdValue list = {TD_VALUE_LIST, number_count(target->field), .items = numbers};
    return td_component_set(context->world, target->column, tween->entity, target->row,
                            target->field, list.count > 1 ? &list : numbers, error);
}

// Starts from where the field is now.
static bool begin(TdGameContext *context, Tween *tween, const Target *target, TdError *error) {
    tween->begun = true;
    if (!read_numbers(context, target->field, target->row, tween->from, error))
        return false;
    double agreement = 0; // a quaternion and its negative are one rotation: go the short way
    for (int i = 0; i < 4; i++)
        agreement += tween->from[i] * tween->to[i];
    for (int i = 0; i < 4 && target->field->kind == TD_QUAT && agreement < 0; i++)
        tween->from[i] = -tween->from[i];
    return true;
}

static bool finish_run(TdGameContext *context, Tween *tween, TdError *error) {
    if (!tween->repeats) {
        TdEntity entity = tween->entity;
        tween->entity = (TdEntity){0};
        return td_context_raise(context, &events[0], entity,
                                tween->name ? &tween->name : &tween->field, error);
    }
    tween->repeats -= tween->repeats > 0;
    tween->tick = 0;
    for (int i = 0; i < 4 && tween->yoyo; i++) {
        double from = tween->from[i];
        tween->from[i] = tween->to[i];
        tween->to[i] = from;
    }
    return true;
}

static bool advance(TdGameContext *context, Tween *tween, TdError *error) {
    Target target;
    if (td_entity_paused(context->world, tween->entity.index) || ++tween->tick <= 0)
        return true;
    if (!find_target(context, tween, &target, error)) { // its component was removed
        tween->entity = (TdEntity){0};
        return true;
    }
    if (!(tween->begun || begin(context, tween, &target, error)) ||
        !apply(context, tween, &target, error))
        return td_fail_within(error, "a tween");
    return tween->tick < tween->ticks || finish_run(context, tween, error);
}

static uint64_t field_key(const Tween *tween) {
    const uint64_t words[] = {tween->entity.index, tween->component, tween->field};
    return td_hash(words, sizeof words) | 1;
}

static bool find_heirs(TdGameContext *context) {
    Tweens *all = context->system;
    for (uint32_t i = 0; i < all->tweens.count; i++) {
        const Tween *tween = &all->tweens.items[i];
        if (tween->begun || tween->tick < 0 || !td_entity_alive(context->world, tween->entity) ||
            td_entity_paused(context->world, tween->entity.index))
            continue;
        TdMapEntry *entry = td_map_put(&all->heirs, context->heap, field_key(tween));
        if (!entry)
            return false;
        entry->value = i;
    }
    return true;
}

// Ends a tween that has begun if another takes over its field in this tick.
static void yield_to_heir(Tweens *all, uint32_t place) {
    Tween *tween = &all->tweens.items[place];
    const TdMapEntry *heir =
        all->heirs.count && tween->begun ? td_map_find(&all->heirs, field_key(tween)) : NULL;
    if (heir && heir->value != place)
        tween->entity = (TdEntity){0};
}

static bool update(TdGameContext *context, TdError *error) {
    Tweens *all = context->system;
    bool ok = find_heirs(context) || td_fail_memory(error);
    for (uint32_t i = 0; ok && i < all->tweens.count; i++) {
        yield_to_heir(all, i);
        ok = !td_entity_alive(context->world, all->tweens.items[i].entity) ||
             advance(context, &all->tweens.items[i], error);
        yield_to_heir(all, i); // of several that begin together, each takes one step
    }
    td_map_free(&all->heirs, context->heap);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < all->tweens.count; i++)
        if (td_entity_alive(context->world, all->tweens.items[i].entity))
            all->tweens.items[kept++] = all->tweens.items[i];
    all->tweens.count = kept;
    return ok;
}

static int64_t to_ticks(double seconds) {
    return (int64_t)(seconds * TD_TICKS_PER_SECOND + 0.5);
}

static bool start_tween(TdCall *call) {
    TdGameContext *context = call->context;
    const TdValue *arguments = call->arguments;
    TdFromValue how = {.names = context->names};
    Tween tween;
    Target target;
    td_type_init(&tween_type, &tween);
    tween.entity = arguments[0].entity;
    if (arguments[4].number < 0 || arguments[4].number > 1e9)
        return td_fail_expected(call->error, &arguments[4], "seconds from 0 to a billion");
    if (!td_names_add(context->names, arguments[1].text, &tween.component, call->error) ||
        !td_names_add(context->names, arguments[2].text, &tween.field, call->error) ||
        !find_target(context, &tween, &target, call->error) ||
        !td_type_from_value(&tween_type, &tween, &arguments[5], &how, call->error))
        return false;
    // The goal is read as the field would read it, so that a wrong one is refused here.
    double goal[4];
    TdField alone = *target.field;
    alone.offset = 0;
    if (!td_field_from_value(&alone, goal, &arguments[3], &how, call->error) ||
        !read_numbers(context, &alone, goal, tween.to, call->error))
        return false;
    tween.tick = -to_ticks(tween.delay);
    tween.ticks = to_ticks(arguments[4].number);
    return TD_APPEND(&((Tweens *)context->system)->tweens, context->heap, tween) ||
           td_fail_memory(call->error);
}

static bool is_asked_for(const TdCall *call, const Tween *tween) {
    TdName name = call->arguments[1].kind == TD_VALUE_NULL ? 0 : td_name(call->arguments[1].text);
    return td_entity_equal(tween->entity, call->arguments[0].entity) &&
           (!name || name == tween->name || name == tween->field);
}

static bool stop_tweens(TdCall *call) {
    Tweens *all = call->context->system;
    for (uint32_t i = 0; i < all->tweens.count; i++)
        if (is_asked_for(call, &all->tweens.items[i]))
            all->tweens.items[i].entity = (TdEntity){0};
    return true;
}

static bool tweening(TdCall *call) {
    const Tweens *all = call->context->system;
    bool any = false;
    for (uint32_t i = 0; i < all->tweens.count && !any; i++)
        any = is_asked_for(call, &all->tweens.items[i]);
    return td_return(call, td_boolean(any));
}

static const TdFunction functions[] = {
    {"entity:tween(component: string, field: string, to: any, seconds: number, options: table = "
     "{})",
     start_tween,
     "Moves a number, vector or colour to a value. The options are `ease` (linear, in, out, "
     "back, bounce, elastic or the default, in_out), `delay`, `repeats` (-1 for ever), `yoyo` and "
     "`name`."},
    {"entity:stop_tweens(name: string?)", stop_tweens,
     "Ends its tweens where they are: all, or those with this name or field."},
    {"entity:tweening(name: string?) -> boolean", tweening,
     "Whether it has a tween: any, or one with this name or field."},
};

static bool init(TdGameContext *context, TdError *error) {
    (void)error;
    ((Tweens *)context->system)->scratch.heap = context->heap;
    return true;
}

static const TdGameSystemDecl tween_system = {
    .name = "tween",
    .doc = "Moves fields to values over time.",
    .version = 1,
    .size = sizeof(Tweens),
    .state = {"tween", offsetof(Tweens, scratch), TD_LIST(state_fields)},
    .functions = TD_LIST(functions),
    .events = TD_LIST(events),
    .init = init,
    .update = update,
};

bool td_tween_register(TdRegistry *registry, TdError *error);

bool td_tween_register(TdRegistry *registry, TdError *error) {
    return td_registry_add_system(registry, &tween_system, error);
}
