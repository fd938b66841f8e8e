#include "runtime/app/mapper.h"

#include "runtime/base/utf8.h"

// A stick resting on the threshold must not chatter: once down, an action stays so above this.
#define RELEASE_THRESHOLD 0.4f
// Values are rounded to these steps, which hides sensor noise and keeps logs short and exact.
#define ACTION_STEPS 128.0f
#define POINTER_STEPS 4.0f

typedef enum ChangeKind {
    CHANGE_ACTION,
    CHANGE_POINTER,
    CHANGE_WHEEL,
    CHANGE_VIEW,
    // Each of these begins a tick, so that it keeps its place among the rest.
    CHANGE_TYPED,
    CHANGE_EDIT,
    CHANGE_CONTROL,
} ChangeKind;

typedef struct Change {
    ChangeKind kind;
    uint32_t action;
    int player;    // from 0
    bool edge;     // it presses or releases
    bool by_mouse; // so it means something only where the pointer was
    TdVec2 value;  // an action's is x
    uint32_t code; // a character, a TdEditKey or a TdControl, whose half is then `value.x`
} Change;

// A player's place for a gamepad. It remembers the last one, so that it can come back.
typedef struct Slot {
    bool plugged, ever_used;
    int device;
    uint64_t model;
    float controls[TD_PAD_CONTROL_COUNT];
} Slot;

struct TdMapper {
    const TdBindings *bindings;
    bool held[TD_PAD_A];
    Slot slots[TD_MOST_PLAYERS];
    TD_ARRAY_OF(float) values; // as last queued, by action and then player
    TD_ARRAY_OF(Change) queue;
    TdVec2 view, pointer, queued_pointer;
    bool pointer_known;
    TdMapperMode mode;
    bool repeating; // a key that was down before the typing began, whose next character is dropped
};

static float rounded(float value, float steps) {
    return roundf(value * steps) / steps + 0.0f; // adding zero turns -0 into 0
}

static bool same_place(TdVec2 a, TdVec2 b) {
    return a.x == b.x && a.y == b.y;
}

static bool same_subject(const Change *a, const Change *b) {
    return a->kind == b->kind && a->action == b->action && a->player == b->player;
}

static void merge(Change *into, const Change *later) {
    if (into->kind == CHANGE_WHEEL)
        into->value = (TdVec2){into->value.x + later->value.x, into->value.y + later->value.y};
    else
        into->value = later->value;
    into->edge |= later->edge;
    into->by_mouse |= later->by_mouse;
}

// False when memory runs out. Callers then keep the old value, and so try again at the next event.
static bool enqueue(TdMapper *mapper, Change change) {
    uint32_t count = mapper->queue.count;
    if (!count || change.edge || !same_subject(&mapper->queue.items[count - 1], &change))
        return TD_APPEND(&mapper->queue, NULL, change);
    merge(&mapper->queue.items[count - 1], &change);
    return true;
}

// The dead zone is round, so that it does not bend a stick toward its axes, and what is left is
// stretched to start at zero.
static float pad_value(const TdMapper *mapper, const Slot *slot, TdControl control) {
    float value = slot->controls[control - TD_PAD_A];
    if (control < TD_PAD_LEFT_X)
        return value;
    float length = fabsf(value), zone = mapper->bindings->trigger_dead_zone;
    if (control < TD_PAD_LEFT_TRIGGER) {
        TdControl first = control < TD_PAD_RIGHT_X ? TD_PAD_LEFT_X : TD_PAD_RIGHT_X;
        const float *stick = &slot->controls[first - TD_PAD_A];
        length = sqrtf(stick[0] * stick[0] + stick[1] * stick[1]);
        zone = mapper->bindings->dead_zone;
    }
    return length <= zone ? 0 : value / length * (fminf(length, 1) - zone) / (1 - zone);
}

// The strongest push each way, added: opposite keys cancel, and two keys are no faster than one.
static float action_value(const TdMapper *mapper, const TdAction *action, int player) {
    float highest = 0, lowest = 0;
    for (size_t i = 0; i < action->bindings.count; i++) {
        const TdBinding *binding = &action->bindings.items[i];
        float value =
            td_control_on_pad(binding->control)
                ? pad_value(mapper, &mapper->slots[player], binding->control)
                : (float)(binding->player == player + 1 && mapper->held[binding->control]);
        if (binding->half)
            value = fmaxf(0, value * (float)binding->half);
        if (binding->inverted)
            value = -value;
        highest = fmaxf(highest, value);
        lowest = fminf(lowest, value);
    }
    return rounded(highest + lowest, ACTION_STEPS);
}

typedef enum Cause {
    BY_DEVICE,
    BY_MOUSE,
    BY_RESEND,
} Cause;

static void update_actions(TdMapper *mapper, Cause cause) {
    for (uint32_t i = 0; i < mapper->values.count; i++) {
        Change change = {CHANGE_ACTION, i / TD_MOST_PLAYERS, (int)(i % TD_MOST_PLAYERS),
                         .by_mouse = cause == BY_MOUSE};
        float value =
            action_value(mapper, &mapper->bindings->parsed.items[change.action], change.player);
        float last = mapper->values.items[i];
        int direction = td_action_direction(last);
        if (!td_action_direction(value) && value * (float)direction >= RELEASE_THRESHOLD)
            value = TD_ACTION_THRESHOLD * (float)direction;
        change.value.x = value;
        // What the instance holds before a resend is unknown, so that may be an edge too.
        change.edge = td_action_direction(value) != direction || cause == BY_RESEND;
        if ((value != last || cause == BY_RESEND) && enqueue(mapper, change))
            mapper->values.items[i] = value;
    }
}

static Slot *slot_of(TdMapper *mapper, int device) {
    for (int i = 0; i < TD_MOST_PLAYERS; i++)
        if (mapper->slots[i].plugged && mapper->slots[i].device == device)
            return &mapper->slots[i];
    return NULL;
}

// A gamepad goes back to the slot that it left; any other takes the first that is free, so that a
// spare can stand in for one whose battery died. Returns NULL when all four are taken.
static Slot *free_slot_for(TdMapper *mapper, const TdInputEvent *event) {
    Slot *best = NULL;
    int best_match = -1;
    int first = mapper->bindings->first_pad > 1 ? mapper->bindings->first_pad - 1 : 0;
    for (int i = 0; i < TD_MOST_PLAYERS; i++) {
        Slot *slot = &mapper->slots[(first + i) % TD_MOST_PLAYERS];
        bool same_model = slot->ever_used && slot->model == event->model;
        int match = same_model + (same_model && slot->device == event->device);
        if (!slot->plugged && match > best_match) {
            best = slot;
            best_match = match;
        }
    }
    return best;
}

static void add_pad(TdMapper *mapper, const TdInputEvent *event) {
    Slot *slot = slot_of(mapper, event->device) ? NULL : free_slot_for(mapper, event);
    if (slot)
        *slot = (Slot){true, true, event->device, event->model};
}

static void send_pointer(TdMapper *mapper) {
    if (!same_place(mapper->pointer, mapper->queued_pointer) &&
        enqueue(mapper, (Change){CHANGE_POINTER, .value = mapper->pointer}))
        mapper->queued_pointer = mapper->pointer;
}

// Takes a press for a game that is listening. A stick counts as it passes half way out.
static bool capture(TdMapper *mapper, const TdInputEvent *event, const Slot *slot) {
    bool on_pad = td_control_on_pad(event->control);
    int direction = td_action_direction(event->value);
    if (!mapper->mode.listening || !direction ||
        (on_pad && (!slot || td_action_direction(slot->controls[event->control - TD_PAD_A]))))
        return false;
    bool on_stick = event->control >= TD_PAD_LEFT_X && event->control < TD_PAD_LEFT_TRIGGER;
    Change change = {CHANGE_CONTROL, .edge = true, .value.x = on_stick ? (float)direction : 0,
                     .code = event->control};
    mapper->mode.listening = !enqueue(mapper, change);
    return true;
}

// Takes a key for a game that is typing, unless it is one that leaves a text field.
static bool edit(TdMapper *mapper, TdControl key) {
    static const TdControl keys[] = {
        [TD_EDIT_BACKSPACE] = TD_KEY_BACKSPACE, [TD_EDIT_DELETE] = TD_KEY_DELETE,
        [TD_EDIT_LEFT] = TD_KEY_LEFT,           [TD_EDIT_RIGHT] = TD_KEY_RIGHT,
        [TD_EDIT_HOME] = TD_KEY_HOME,           [TD_EDIT_END] = TD_KEY_END};
    if (!mapper->mode.typing || key >= TD_MOUSE_LEFT || key == TD_KEY_ENTER ||
        key == TD_KEY_KEYPAD_ENTER || key == TD_KEY_ESCAPE || key == TD_KEY_TAB ||
        key == TD_KEY_UP || key == TD_KEY_DOWN)
        return false;
    for (uint32_t i = 0; i < TD_COUNT(keys); i++)
        if (keys[i] == key)
            (void)enqueue(mapper, (Change){CHANGE_EDIT, .edge = true, .code = i});
    return true;
}

void td_mapper_set_mode(TdMapper *mapper, TdMapperMode mode) {
    mapper->mode = mode;
}

static void receive_control(TdMapper *mapper, const TdInputEvent *event) {
    if (event->control <= TD_CONTROL_NONE || event->control >= TD_CONTROL_COUNT ||
        !isfinite(event->value))
        return;
    bool by_mouse = td_control_on_mouse(event->control);
    mapper->repeating = false;
    // A fifth gamepad joins by a button, once there is room.
    if (td_control_on_pad(event->control) && event->control < TD_PAD_LEFT_X)
        add_pad(mapper, event);
    Slot *slot = slot_of(mapper, event->device);
    if (capture(mapper, event, slot) || (event->value != 0 && edit(mapper, event->control)))
        return;
    if (!td_control_on_pad(event->control))
        mapper->held[event->control] = event->value != 0;
    else if (slot)
        slot->controls[event->control - TD_PAD_A] = event->value;
    if (by_mouse)
        send_pointer(mapper);
    update_actions(mapper, by_mouse ? BY_MOUSE : BY_DEVICE);
}

void td_mapper_receive(TdMapper *mapper, const TdInputEvent *event) {
    Slot *slot = NULL;
    switch (event->kind) {
    case TD_INPUT_CONTROL:
        receive_control(mapper, event);
        break;
    case TD_INPUT_POINTER:
        mapper->pointer =
            (TdVec2){rounded(event->x, POINTER_STEPS), rounded(event->y, POINTER_STEPS)};
        // A window that opens under a resting mouse is not input: a run that nobody touches has
        // the same hash as a headless one.
        if (mapper->pointer_known)
            send_pointer(mapper);
        mapper->pointer_known = true;
        break;
    case TD_INPUT_WHEEL:
        send_pointer(mapper);
        (void)enqueue(mapper,
                      (Change){CHANGE_WHEEL, .by_mouse = true, .value = {event->x, event->y}});
        break;
    case TD_INPUT_PAD_ADDED:
        add_pad(mapper, event);
        break;
    case TD_INPUT_PAD_REMOVED:
        slot = slot_of(mapper, event->device);
        if (slot)
            *slot = (Slot){false, true, slot->device, slot->model};
        update_actions(mapper, BY_DEVICE);
        break;
    case TD_INPUT_FOCUS_LOST:
        memset(mapper->held, 0, sizeof mapper->held);
        update_actions(mapper, BY_DEVICE);
        break;
    case TD_INPUT_TEXT:
        if (mapper->mode.typing && !mapper->repeating)
            (void)enqueue(mapper, (Change){CHANGE_TYPED, .edge = true, .code = event->character});
        mapper->repeating = false;
        break;
    case TD_INPUT_REPEAT:
        mapper->repeating = event->control < TD_PAD_A && mapper->held[event->control];
        if (!mapper->repeating)
            (void)edit(mapper, event->control);
        break;
    }
}

void td_mapper_set_view(TdMapper *mapper, TdVec2 view) {
    if (!same_place(view, mapper->view) && enqueue(mapper, (Change){CHANGE_VIEW, .value = view}))
        mapper->view = view;
}

// Merges the front of the queue into at most one change for each subject, which end up in its
// first `*merged` places, and returns how many changes that used.
static uint32_t merge_one_tick(Change *queue, uint32_t count, uint32_t *merged) {
    bool clicked = false;
    uint32_t used = 0;
    for (*merged = 0; used < count; used++) {
        Change next = queue[used];
        Change *earlier = queue;
        while (earlier < queue + *merged && !same_subject(earlier, &next))
            earlier++;
        bool repeats = earlier < queue + *merged;
        if ((repeats && earlier->edge && next.edge) || (clicked && next.kind == CHANGE_POINTER) ||
            (used && next.kind >= CHANGE_TYPED))
            break;
        clicked |= next.by_mouse;
        if (repeats)
            merge(earlier, &next);
        else
            queue[(*merged)++] = next;
    }
    return used;
}

static TdValue text_line_of(const Change *change, TdArena *arena) {
    static const char *const edit_keys[] = {TD_EDIT_KEY_NAMES};
    TdValue line = td_object();
    char *text = td_arena_alloc(arena, TD_BINDING_TEXT_SIZE);
    if (text && change->kind == CHANGE_TYPED) {
        td_utf8_encode(change->code, text);
        td_value_add(arena, &line, "typed", td_string(text));
    } else if (text && change->kind == CHANGE_CONTROL) {
        td_binding_spell(&(TdBinding){(TdControl)change->code, (int)change->value.x}, text);
        td_value_add(arena, &line, "control", td_string(text));
    } else if (text) {
        td_value_add(arena, &line, "edit", td_string(edit_keys[change->code]));
    }
    return line;
}

static TdValue line_of(const TdMapper *mapper, const Change *change, TdArena *arena) {
    static const char *const keys[] = {
        [CHANGE_POINTER] = "pointer", [CHANGE_WHEEL] = "wheel", [CHANGE_VIEW] = "view"};
    if (change->kind >= CHANGE_TYPED)
        return text_line_of(change, arena);
    TdValue line = td_object();
    if (change->kind != CHANGE_ACTION) {
        float pair[] = {change->value.x, change->value.y};
        td_value_add(arena, &line, keys[change->kind], td_value_floats(arena, pair, 2));
        return line;
    }
    const TdAction *action = &mapper->bindings->parsed.items[change->action];
    float value = change->value.x;
    td_value_add(arena, &line, "player", td_integer(change->player + 1));
    td_value_add(arena, &line, "action", td_string(action->text));
    td_value_add(arena, &line, "value",
                 value == truncf(value) ? td_integer((int64_t)value) : td_number(value));
    return line;
}

TdValue td_mapper_take(TdMapper *mapper, TdArena *arena) {
    TdValue lines = td_list();
    if (!mapper->queue.count)
        return lines;
    Change *queue = mapper->queue.items;
    uint32_t merged;
    uint32_t used = merge_one_tick(queue, mapper->queue.count, &merged);
    for (uint32_t i = 0; i < merged; i++)
        td_value_add(arena, &lines, NULL, line_of(mapper, &queue[i], arena));
    mapper->queue.count -= used;
    memmove(queue, queue + used, mapper->queue.count * sizeof *queue);
    return lines;
}

void td_mapper_resend(TdMapper *mapper) {
    update_actions(mapper, BY_RESEND);
    (void)enqueue(mapper, (Change){CHANGE_VIEW, .value = mapper->view});
}

static bool adopt(TdMapper *mapper, const TdBindings *bindings) {
    size_t count = bindings->parsed.count * TD_MOST_PLAYERS;
    if (!TD_RESERVE(&mapper->values, NULL, count))
        return false;
    mapper->values.count = 0;
    mapper->bindings = bindings;
    return TD_RESIZE(&mapper->values, NULL, count);
}

bool td_mapper_rebind(TdMapper *mapper, const TdBindings *bindings) {
    const TdBindings *old = mapper->bindings;
    if (!adopt(mapper, bindings))
        return false;
    // Waiting changes follow their actions to their new places, if they are still there.
    uint32_t kept = 0;
    for (uint32_t i = 0; i < mapper->queue.count; i++) {
        Change change = mapper->queue.items[i];
        if (change.kind == CHANGE_ACTION) {
            TdError ignored;
            const TdAction *action =
                td_bindings_find(bindings, old->parsed.items[change.action].text, &ignored);
            if (!action)
                continue;
            change.action = (uint32_t)(action - bindings->parsed.items);
        }
        mapper->queue.items[kept++] = change;
    }
    mapper->queue.count = kept;
    td_mapper_resend(mapper);
    return true;
}

TdMapper *td_mapper_create(const TdBindings *bindings, TdVec2 view) {
    TdMapper *mapper = TD_NEW(NULL, TdMapper);
    if (!mapper)
        return NULL;
    mapper->view = view;
    if (adopt(mapper, bindings))
        return mapper;
    td_mapper_destroy(mapper);
    return NULL;
}

void td_mapper_destroy(TdMapper *mapper) {
    if (!mapper)
        return;
    TD_FREE_ARRAY(&mapper->values, NULL);
    TD_FREE_ARRAY(&mapper->queue, NULL);
    TD_DELETE(NULL, mapper);
}
