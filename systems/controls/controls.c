#include "systems/controls/controls.h"

#include "runtime/game/context.h"
#include "systems/saves/saves.h"

struct TdControls {
    TdMapperMode mode; // the host reads it here; `listening` is the state
    TdGameContext *context;
    const TdBindings *project;
};

typedef struct Control {
    TdText control;
} Control;

typedef struct BindingsChanged {
    TdName action;
} BindingsChanged;

static const TdField control_fields[] = {
    TD_FIELD(Control, control, TD_TEXT, .doc = "As a binding, such as \"key:space\"."),
};

static const TdField bindings_changed_fields[] = {
    TD_FIELD(BindingsChanged, action, TD_NAME, .doc = "The action; empty for all of them."),
};

static const TdEventDecl events[] = {
    {TD_TYPE(TD_EVENT_CONTROL, Control, control_fields),
     "The control that input.listen waited for."},
    {TD_TYPE(TD_EVENT_BINDINGS_CHANGED, BindingsChanged, bindings_changed_fields),
     "An action has other bindings."},
};

bool td_controls_bindings(TdControls *controls, const char *action, TdBindingList *list,
                          TdError *error) {
    const TdAction *found = td_bindings_find(controls->project, action, error);
    TdArena arena = {.heap = controls->context->heap};
    TdValue chosen;
    bool ok =
        found && td_profile_get(controls->context, TD_PROFILE_BINDINGS, &arena, &chosen, error);
    if (ok)
        td_action_bindings(found, &chosen, list);
    td_arena_free(&arena);
    return ok;
}

static TdValue spell_list(const TdBindingList *list, void (*spell)(const TdBinding *, char *),
                          TdArena *arena) {
    TdValue texts = td_list();
    for (size_t i = 0; i < list->count; i++) {
        char *text = td_arena_alloc(arena, TD_BINDING_TEXT_SIZE);
        if (!text)
            break;
        spell(&list->items[i], text);
        td_value_add(arena, &texts, NULL, td_string(text));
    }
    return texts;
}

static bool keep(TdControls *controls, const char *action, const TdBindingList *list,
                 TdArena *arena, TdError *error) {
    TdValue old, chosen = td_object();
    if (!td_profile_get(controls->context, TD_PROFILE_BINDINGS, arena, &old, error))
        return false;
    for (uint32_t i = 0; action && old.kind == TD_VALUE_OBJECT && i < old.count; i++)
        if (strcmp(old.items[i].key, action) != 0)
            td_value_add(arena, &chosen, old.items[i].key, old.items[i]);
    if (action && list)
        td_value_add(arena, &chosen, action, spell_list(list, td_binding_spell, arena));
    return arena->failed ? td_fail_memory(error)
                         : td_profile_set(controls->context, TD_PROFILE_BINDINGS,
                                          chosen.count ? &chosen : &(TdValue){0}, error);
}

bool td_controls_rebind(TdControls *controls, const char *action, const TdBindingList *list,
                        TdError *error) {
    TdArena arena = {.heap = controls->context->heap};
    bool ok = (!action || td_bindings_find(controls->project, action, error)) &&
              keep(controls, action, list, &arena, error) &&
              td_context_raise(controls->context, &events[1], (TdEntity){0},
                               &(BindingsChanged){action ? td_name(action) : 0}, error);
    td_arena_free(&arena);
    return ok;
}

void td_controls_listen(TdControls *controls, bool listening) {
    controls->mode.listening = listening;
}

void td_controls_set_typing(TdControls *controls, bool typing) {
    controls->mode.typing = typing;
}

static bool apply_control(TdGameContext *context, const void *data, TdError *error) {
    TdControls *controls = context->system;
    if (!td_binding_parse(td_text(data), &(TdBinding){0}, error))
        return false;
    bool awaited = controls->mode.listening;
    controls->mode.listening = false;
    return !awaited || td_context_raise(context, &events[0], (TdEntity){0}, data, error);
}

static const TdInputDecl inputs[] = {
    {TD_TYPE("control", Control, control_fields), "Answers a wait for a control.", apply_control},
};

// Scripts -------------------------------------------------------------------------------------

static bool call_bindings(TdCall *call) {
    TdBindingList list;
    if (!td_controls_bindings(call->context->system, call->arguments[0].text, &list, call->error))
        return false;
    TdValue texts = spell_list(&list, td_binding_spell, call->arena);
    TdValue labels = spell_list(&list, td_binding_label, call->arena);
    return call->arena->failed ? td_fail_memory(call->error)
                               : td_return(call, texts) && td_return(call, labels);
}

static bool call_rebind(TdCall *call) {
    const TdValue *texts = &call->arguments[1];
    TdBindingList list = {.count = texts->count};
    if (texts->count > TD_MOST_BINDINGS || (texts->count && texts->kind != TD_VALUE_LIST))
        return td_fail(call->error, "expected a list of at most %d bindings", TD_MOST_BINDINGS);
    for (size_t i = 0; i < list.count; i++) {
        if (texts->items[i].kind != TD_VALUE_STRING)
            return td_fail_expected(call->error, &texts->items[i],
                                    "a binding, such as \"key:space\"");
        if (!td_binding_parse(texts->items[i].text, &list.items[i], call->error))
            return false;
    }
    return td_controls_rebind(call->context->system, call->arguments[0].text, &list, call->error);
}

static bool call_reset(TdCall *call) {
    const TdValue *action = &call->arguments[0];
    return td_controls_rebind(call->context->system,
                              action->kind == TD_VALUE_STRING ? action->text : NULL, NULL,
                              call->error);
}

static bool call_listen(TdCall *call) {
    td_controls_listen(call->context->system, call->arguments[0].boolean);
    return true;
}

static const TdFunction functions[] = {
    {"input.bindings(action: string) -> bindings: table, labels: table", call_bindings,
     "What drives an action now, such as {\"key:left_shift\"}, and the same for people: {\"Left "
     "Shift\"}."},
    {"input.rebind(action: string, bindings: table)", call_rebind,
     "Gives an action these bindings, and keeps them in the profile."},
    {"input.reset_bindings(action: string?)", call_reset,
     "Gives an action, or every action, the project's bindings again."},
    {"input.listen(listening: boolean = true)", call_listen,
     "Has the next key or button go to on_control(control), and not to any action."},
};

static bool init(TdGameContext *context, TdError *error) {
    (void)error;
    *(TdControls *)context->system =
        (TdControls){.context = context, .project = td_context_extension(context, "input")};
    return true;
}

static const TdField state_fields[] = {
    TD_FIELD(TdMapperMode, listening, TD_BOOL, .flags = TD_FIELD_TRANSIENT),
};

static const TdGameSystemDecl controls_system = {
    .name = "controls",
    .doc = "Rebinding actions, kept in the player's profile.",
    .version = 1,
    .needs = TD_NAMES("input", "saves"),
    .size = sizeof(TdControls),
    .state = {"controls", offsetof(TdMapperMode, typing), TD_LIST(state_fields)},
    .functions = TD_LIST(functions),
    .events = TD_LIST(events),
    .inputs = TD_LIST(inputs),
    .init = init,
};

bool td_controls_register(TdRegistry *registry, TdError *error) {
    return td_registry_add_system(registry, &controls_system, error);
}
