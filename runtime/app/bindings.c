#include "runtime/app/bindings.h"

#include <stdio.h>

typedef struct ControlName {
    const char *device;
    const char *name; // in either case
    TdControl control;
    int half;
} ControlName;

#define KEY(name) {"key", #name, TD_KEY_##name},
#define MOUSE(name) {"mouse", #name, TD_MOUSE_##name},
#define PAD(name) {"pad", #name, TD_PAD_##name},
#define HALF(name, axis, side) {"pad", #name, TD_PAD_##axis, side},

// clang-format off
static const ControlName control_names[] = {
    TD_EACH_KEY(KEY)
    MOUSE(LEFT) MOUSE(RIGHT) MOUSE(MIDDLE) MOUSE(BACK) MOUSE(FORWARD)
    PAD(A) PAD(B) PAD(X) PAD(Y) PAD(BACK) PAD(START) PAD(GUIDE)
    PAD(UP) PAD(RIGHT) PAD(DOWN) PAD(LEFT)
    PAD(LEFT_BUMPER) PAD(LEFT_THUMB) PAD(LEFT_TRIGGER) PAD(LEFT_X) PAD(LEFT_Y)
    PAD(RIGHT_BUMPER) PAD(RIGHT_THUMB) PAD(RIGHT_TRIGGER) PAD(RIGHT_X) PAD(RIGHT_Y)
    HALF(LEFT_STICK_LEFT, LEFT_X, -1) HALF(LEFT_STICK_RIGHT, LEFT_X, 1)
    HALF(LEFT_STICK_DOWN, LEFT_Y, -1) HALF(LEFT_STICK_UP, LEFT_Y, 1)
    HALF(RIGHT_STICK_LEFT, RIGHT_X, -1) HALF(RIGHT_STICK_RIGHT, RIGHT_X, 1)
    HALF(RIGHT_STICK_DOWN, RIGHT_Y, -1) HALF(RIGHT_STICK_UP, RIGHT_Y, 1)
};

// What other engines call these controls, where that is too far off for a guess by spelling.
static const struct {
    const char *theirs, *ours;
} other_names[] = {
    {"key:return", "key:enter"}, {"key:esc", "key:escape"}, {"key:spacebar", "key:space"},
    {"key:shift", "key:left_shift"}, {"key:alt", "key:left_alt"},
    {"key:ctrl", "key:left_control"}, {"key:control", "key:left_control"},
    {"pad:select", "pad:back"}, {"pad:lb", "pad:left_bumper"}, {"pad:rb", "pad:right_bumper"},
    {"pad:lt", "pad:left_trigger"}, {"pad:rt", "pad:right_trigger"},
    {"pad:dpad_up", "pad:up"}, {"pad:dpad_down", "pad:down"},
    {"pad:dpad_left", "pad:left"}, {"pad:dpad_right", "pad:right"},
};

// What widgets are worked with, unless the project declares an action of the same name.
static const struct {
    const char *name;
    TdBinding bindings[4];
} menu_actions[] = {
    {"ui_left", {{TD_KEY_LEFT}, {TD_KEY_A}, {TD_PAD_LEFT}, {TD_PAD_LEFT_X, -1}}},
    {"ui_right", {{TD_KEY_RIGHT}, {TD_KEY_D}, {TD_PAD_RIGHT}, {TD_PAD_LEFT_X, 1}}},
    {"ui_up", {{TD_KEY_UP}, {TD_KEY_W}, {TD_PAD_UP}, {TD_PAD_LEFT_Y, 1}}},
    {"ui_down", {{TD_KEY_DOWN}, {TD_KEY_S}, {TD_PAD_DOWN}, {TD_PAD_LEFT_Y, -1}}},
    {"ui_accept", {{TD_KEY_ENTER}, {TD_KEY_KEYPAD_ENTER}, {TD_KEY_SPACE}, {TD_PAD_A}}},
    {"ui_cancel", {{TD_KEY_ESCAPE}, {TD_PAD_B}}},
    {"ui_next", {{TD_KEY_TAB}}},
    {"ui_click", {{TD_MOUSE_LEFT}}},
};
// clang-format on

enum {
    SPELLING_SIZE = 40
};

// Not tolower, which follows the locale.
static void lower_case(char *text) {
    for (; *text; text++)
        if (*text >= 'A' && *text <= 'Z')
            *text = (char)(*text - 'A' + 'a');
}

static void spell(const ControlName *control, char spelling[SPELLING_SIZE]) {
    (void)snprintf(spelling, SPELLING_SIZE, "%s:%s", control->device, control->name);
    lower_case(spelling);
}

static void suggest_control(const char *wanted, TdError *error) {
    char spellings[TD_COUNT(control_names)][SPELLING_SIZE];
    TdSuggestion suggestion = {.wanted = wanted};
    const char *colon = strchr(wanted, ':');
    const char *same_name = NULL;
    for (size_t i = 0; i < TD_COUNT(control_names); i++) {
        spell(&control_names[i], spellings[i]);
        td_suggestion_offer(&suggestion, spellings[i]);
        // The right name without its device, or with a longer word for it, such as "gamepad".
        if (!same_name && (!colon || strstr(wanted, control_names[i].device)) &&
            strcmp(strchr(spellings[i], ':') + 1, colon ? colon + 1 : wanted) == 0)
            same_name = spellings[i];
    }
    for (size_t i = 0; i < TD_COUNT(other_names); i++)
        if (strcmp(other_names[i].theirs, wanted) == 0)
            same_name = other_names[i].ours;

    if (same_name)
        td_error_append(error, " (did you mean \"%s\"?)", same_name);
    else if (suggestion.best)
        td_error_suggest(error, &suggestion);
    else
        td_error_append(error, "; bindings look like \"key:space\", \"mouse:left\" or \"pad:a\"");
}

bool td_binding_parse(const char *text, TdBinding *binding, TdError *error) {
    *binding = (TdBinding){.inverted = text[0] == '-', .player = 1};
    const char *start = text + (text[0] == '-' || text[0] == '+');
    const char *at = strchr(start, '@');
    char wanted[SPELLING_SIZE];
    (void)snprintf(wanted, sizeof wanted, "%.*s", (int)strcspn(start, "@"), start);
    lower_case(wanted);

    for (size_t i = 0; i < TD_COUNT(control_names) && !binding->control; i++) {
        if (control_names[i].device[0] != wanted[0])
            continue;
        char spelling[SPELLING_SIZE];
        spell(&control_names[i], spelling);
        if (strcmp(spelling, wanted) == 0) {
            binding->control = control_names[i].control;
            binding->half = control_names[i].half;
        }
    }
    if (!binding->control) {
        (void)td_error_set(error, NULL, 0, "unknown binding \"%.80s\"", text);
        suggest_control(wanted, error);
        return false;
    }
    if (!at)
        return true;
    if (td_control_on_pad(binding->control))
        return td_fail(error, "\"%.80s\": each gamepad is its own player's; leave out the \"@\"",
                       text);
    binding->player = at[1] - '0';
    if (binding->player < 1 || binding->player > TD_MOST_PLAYERS || at[2])
        return td_fail(error, "\"%.80s\": after \"@\" comes a player, 1 to %d", text,
                       TD_MOST_PLAYERS);
    return true;
}

static const ControlName *name_of(const TdBinding *binding) {
    const ControlName *name = control_names;
    while (name < control_names + TD_COUNT(control_names) - 1 &&
           (name->control != binding->control || name->half != binding->half))
        name++;
    return name;
}

void td_binding_spell(const TdBinding *binding, char *text) {
    char control[SPELLING_SIZE], player[] = {'@', (char)('0' + binding->player), 0};
    spell(name_of(binding), control);
    (void)snprintf(text, TD_BINDING_TEXT_SIZE, "%s%s%s", binding->inverted ? "-" : "", control,
                   binding->player > 1 ? player : "");
}

void td_binding_label(const TdBinding *binding, char *text) {
    const ControlName *name = name_of(binding);
    bool on_cross = binding->control >= TD_PAD_UP && binding->control <= TD_PAD_LEFT;
    const char *device = td_control_on_mouse(binding->control) ? "MOUSE_"
                         : on_cross                            ? "D-PAD_"
                                                               : "";
    (void)snprintf(text, TD_BINDING_TEXT_SIZE, "%s%s", device, name->name);
    for (char *at = text + 1; *at; at++) {
        if (*at == '_')
            *at = ' ';
        else if (*at >= 'A' && *at <= 'Z' && at[-1] != ' ')
            *at = (char)(*at - 'A' + 'a');
    }
}

const TdAction *td_bindings_find(const TdBindings *bindings, const char *name, TdError *error) {
    TdName wanted = td_name(name);
    for (size_t i = 0; i < bindings->parsed.count; i++)
        if (bindings->parsed.items[i].name == wanted)
            return &bindings->parsed.items[i];

    TdSuggestion suggestion = {.wanted = name};
    for (size_t i = 0; i < bindings->parsed.count; i++)
        td_suggestion_offer(&suggestion, bindings->parsed.items[i].text);
    (void)td_error_set(error, NULL, 0, "unknown action \"%.200s\"", name);
    if (suggestion.best)
        td_error_suggest(error, &suggestion);
    else
        td_error_append(error, "; declare it in project.json, under extensions.input.actions");
    return NULL;
}

static bool read_bindings(TdArena *arena, const TdValue *list, TdAction *action, TdError *error) {
    if (list->kind != TD_VALUE_LIST)
        return td_fail_expected(error, list, "a list of bindings, such as [\"key:space\"]");
    if (list->count > TD_MOST_BINDINGS)
        return td_fail_value(error, list, "more than %d bindings", TD_MOST_BINDINGS);
    TdBinding *bindings = td_arena_alloc(arena, (list->count + 1) * sizeof *bindings);
    if (!bindings)
        return td_fail_memory(error);
    for (uint32_t i = 0; i < list->count; i++) {
        const TdValue *item = &list->items[i];
        if (item->kind != TD_VALUE_STRING)
            return td_fail_expected(error, item, "a binding, such as \"key:space\"");
        if (!td_binding_parse(item->text, &bindings[i], error)) {
            td_error_locate(error, item->file, item->line);
            return false;
        }
    }
    action->bindings.items = bindings;
    action->bindings.count = list->count;
    return true;
}

static bool add_menu_actions(TdBindings *bindings, TdAction *actions, TdNames *names,
                             TdError *error) {
    for (size_t i = 0; i < TD_COUNT(menu_actions); i++) {
        TdAction action = {menu_actions[i].name};
        if (!td_names_add(names, action.text, &action.name, error))
            return false;
        TdBinding *own = td_arena_alloc(&bindings->arena, sizeof menu_actions[i].bindings);
        if (!own)
            return td_fail_memory(error);
        for (size_t j = 0; j < TD_COUNT(menu_actions[i].bindings); j++) {
            own[j] = menu_actions[i].bindings[j];
            own[j].player = 1;
            action.bindings.count += own[j].control != TD_CONTROL_NONE;
        }
        action.bindings.items = own;
        size_t place = 0;
        while (place < bindings->parsed.count && actions[place].name != action.name)
            place++;
        if (place == bindings->parsed.count)
            actions[bindings->parsed.count++] = action;
    }
    return true;
}

static bool open_bindings(void *extension, const TdExtensionOpen *open, TdError *error) {
    TdBindings *bindings = extension;
    const TdValue *source = td_value_find(open->source, "actions");
    const TdValue none = td_object();
    source = source && source->kind != TD_VALUE_NULL ? source : &none;
    if (!td_value_is_object(source))
        return td_fail_expected(error, source, "actions, such as {\"jump\": [\"key:space\"]}");
    if (source->count > TD_MOST_ACTIONS)
        return td_fail_value(error, source, "more than %d actions", TD_MOST_ACTIONS);
    TdAction *actions = td_arena_alloc(&bindings->arena,
                                       (source->count + TD_COUNT(menu_actions)) * sizeof *actions);
    if (!actions)
        return td_fail_memory(error);
    bindings->parsed.items = actions;

    TdNames *names = td_resource_names(open->resource);
    for (uint32_t i = 0; i < source->count; i++) {
        const TdValue *list = &source->items[i];
        if (!list->key[0])
            return td_fail_value(error, list, "an action needs a name");
        if (!td_names_add(names, list->key, &actions[i].name, error) ||
            !read_bindings(&bindings->arena, list, &actions[i], error)) {
            td_error_locate(error, list->file, list->line);
            return td_fail_within(error, "action \"%.200s\"", list->key);
        }
        for (uint32_t earlier = 0; earlier < i; earlier++)
            if (actions[earlier].name == actions[i].name)
                return td_fail_value(error, list, "action \"%s\" is declared twice", list->key);
        actions[i].text = td_names_text(names, actions[i].name);
        bindings->parsed.count++;
    }
    return !bindings->menu_actions || add_menu_actions(bindings, actions, names, error);
}

static void close_bindings(void *extension) {
    td_arena_free(&((TdBindings *)extension)->arena);
}

static const TdField fields[] = {
    TD_FIELD(TdBindings, actions, TD_DATA,
             .doc = "Each action's name and its list of bindings, such as \"key:space\"."),
    TD_FIELD(TdBindings, dead_zone, TD_FLOAT, .initial.number = 0.2, .maximum = 0.9,
             .doc = "How far a stick moves from its centre before it counts."),
    TD_FIELD(TdBindings, trigger_dead_zone, TD_FLOAT, .initial.number = 0.05, .maximum = 0.9,
             .doc = "How far a trigger is pulled before it counts."),
    TD_FIELD(TdBindings, first_pad, TD_INT, .initial.number = 1, .minimum = 1,
             .maximum = TD_MOST_PLAYERS,
             .doc = "The player whom the first gamepad becomes; 2 leaves 1 to the keyboard."),
    TD_FIELD(TdBindings, menu_actions, TD_BOOL, .initial.number = true,
             .doc = "Adds the actions that work widgets, such as ui_accept."),
};

const TdExtensionDecl td_input_extension = {
    .settings = {"input", offsetof(TdBindings, parsed), TD_LIST(fields)},
    .doc = "The game's actions, and the keys, buttons and sticks that drive them.",
    .size = sizeof(TdBindings),
    .open = open_bindings,
    .close = close_bindings,
};
