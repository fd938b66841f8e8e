#include "systems/players/players.h"

#include "runtime/app/bindings.h"
#include "runtime/game/context.h"
#include "runtime/game/pen.h"
#include "systems/input/input.h"

typedef struct Settings {
    int32_t split; // 0 side by side, 1 stacked
    float divider;
    TdColor divider_color;
} Settings;

struct TdPlayers {
    TdName action; // that joins; none while joining is closed
    bool joined[TD_MOST_PLAYERS];

    const Settings *settings;
    bool had_joined[TD_MOST_PLAYERS]; // when the tick began, so that a press which leaves stays out
    const TdInput *input;
};

static int count_before(const TdPlayers *players, int player) {
    int count = 0;
    for (int i = 0; i < player - 1; i++)
        count += players->joined[i];
    return count;
}

static int count_joined(const TdPlayers *players) {
    return count_before(players, TD_MOST_PLAYERS + 1);
}

static TdRegion pane_at(const Settings *settings, int place, int count) {
    float column = place % 2 ? 0.5f : 0, row = place >= 2 ? 0.5f : 0;
    if (count == 1)
        return (TdRegion){0, 0, 1, 1};
    if (count == 2)
        return settings->split ? (TdRegion){0, column, 1, 0.5f} : (TdRegion){column, 0, 0.5f, 1};
    return (TdRegion){column, row, count == 3 && place == 2 ? 1 : 0.5f, 0.5f};
}

bool td_players_pane(const TdPlayers *players, int player, TdRegion *pane) {
    if (player < 1 || player > TD_MOST_PLAYERS || !players->joined[player - 1])
        return false;
    if (pane)
        *pane = pane_at(players->settings, count_before(players, player), count_joined(players));
    return true;
}

// Joining and leaving --------------------------------------------------------------------------

typedef struct Change {
    int32_t player;
} Change;

static const TdField change_fields[] = {TD_FIELD(Change, player, TD_INT, .doc = "1 to 4.")};

static const TdEventDecl events[] = {
    {TD_TYPE("leave", Change, change_fields), "A player has left, and the panes have moved."},
    {TD_TYPE("join", Change, change_fields), "A player has joined, and the panes have moved."},
};

static bool set_joined(TdGameContext *context, int player, bool joined, TdError *error) {
    TdPlayers *players = context->system;
    if (players->joined[player - 1] == joined)
        return true;
    players->joined[player - 1] = joined;
    return td_context_raise(context, &events[joined], (TdEntity){0}, &(Change){player}, error);
}

// Late in the tick, so that the press which joins does not also work what joining opens.
static bool update(TdGameContext *context, TdError *error) {
    const TdPlayers *players = context->system;
    for (int player = 1; players->action && player <= TD_MOST_PLAYERS; player++)
        if (!players->had_joined[player - 1] &&
            td_input_action(players->input, players->action, player).pressed &&
            !set_joined(context, player, true, error))
            return false;
    return true;
}

static bool begin_tick(TdGameContext *context, TdError *error) {
    (void)error;
    TdPlayers *players = context->system;
    memcpy(players->had_joined, players->joined, sizeof players->joined);
    return true;
}

// Script functions -----------------------------------------------------------------------------

static bool asked_player(const TdCall *call, int *player) {
    int64_t number = call->arguments[0].integer;
    if (number < 1 || number > TD_MOST_PLAYERS)
        return td_fail(call->error, "there is no player %lld; players are 1 to %d",
                       (long long)number, TD_MOST_PLAYERS);
    *player = (int)number;
    return true;
}

static bool call_open(TdCall *call) {
    const TdAction *action = td_bindings_find(td_context_extension(call->context, "input"),
                                              call->arguments[0].text, call->error);
    if (action)
        ((TdPlayers *)call->context->system)->action = action->name;
    return action != NULL;
}

static bool call_close(TdCall *call) {
    ((TdPlayers *)call->context->system)->action = 0;
    return true;
}

static bool call_join(TdCall *call) {
    int player = 0;
    return asked_player(call, &player) && set_joined(call->context, player, true, call->error);
}

static bool call_leave(TdCall *call) {
    int player = 0;
    return asked_player(call, &player) && set_joined(call->context, player, false, call->error);
}

static bool call_joined(TdCall *call) {
    int player = 0;
    return asked_player(call, &player) &&
           td_return(call, td_boolean(td_players_pane(call->context->system, player, NULL)));
}

static bool call_count(TdCall *call) {
    return td_return(call, td_integer(count_joined(call->context->system)));
}

static bool call_list(TdCall *call) {
    TdValue list = td_list();
    for (int player = 1; player <= TD_MOST_PLAYERS; player++)
        if (td_players_pane(call->context->system, player, NULL))
            td_value_add(call->arena, &list, NULL, td_integer(player));
    return call->arena->failed ? td_fail_memory(call->error) : td_return(call, list);
}

static bool call_pane(TdCall *call) {
    int player = 0;
    TdRegion pane;
    if (!asked_player(call, &player))
        return false;
    if (!td_players_pane(call->context->system, player, &pane))
        return td_return(call, (TdValue){0});
    return td_return_xyz(call, (TdVec3){pane.x, pane.y, pane.width}) &&
           td_return(call, td_number(pane.height));
}

static const TdFunction functions[] = {
    {"open(action: string = \"ui_accept\")", call_open,
     .doc = "From now on, a player who presses this action joins."},
    {"close()", call_close, .doc = "No more players join by pressing."},
    {"join(player: integer)", call_join, .doc = "Has a player join, unless they have."},
    {"leave(player: integer)", call_leave, .doc = "Has a player leave, if they have joined."},
    {"joined(player: integer) -> boolean", call_joined, .doc = "Whether a player has joined."},
    {"count() -> integer", call_count, .doc = "How many players have joined."},
    {"list() -> table", call_list, .doc = "The numbers of those who have joined, in order."},
    {"pane(player: integer) -> x: number?, y: number?, width: number?, height: number?", call_pane,
     .doc = "A player's part of the view, as a camera's viewport; nil if they have not joined."},
};

// Dividers -------------------------------------------------------------------------------------

typedef struct Overlay {
    const TdPlayers *players;
    TdDraw *draw;
} Overlay;

// Each pane has a line along its left and its top, unless that is the view's edge.
static void add_dividers(const void *user, size_t first, size_t end, TdQuads *quads) {
    (void)first, (void)end;
    const Overlay *overlay = user;
    const Settings *settings = overlay->players->settings;
    TdPen pen = td_pen_for_overlay(overlay->draw, quads);
    float width = pen.clip.right, height = pen.clip.bottom;
    float half = ceilf(settings->divider / 2 * height / td_input_view(overlay->players->input).y);
    const TdBox texels = {0, 0, 1, 1};
    for (int player = 1; player <= TD_MOST_PLAYERS; player++) {
        TdRegion pane;
        if (!td_players_pane(overlay->players, player, &pane))
            continue;
        TdBox box = {roundf(pane.x * width), roundf(pane.y * height),
                     roundf((pane.x + pane.width) * width),
                     roundf((pane.y + pane.height) * height)};
        if (pane.x > 0)
            td_pen_paint(&pen, &(TdPaint){0}, texels,
                         (TdBox){box.left - half, box.top, box.left + half, box.bottom},
                         settings->divider_color);
        if (pane.y > 0)
            td_pen_paint(&pen, &(TdPaint){0}, texels,
                         (TdBox){box.left, box.top - half, box.right, box.top + half},
                         settings->divider_color);
    }
}

static bool overlay(const TdGameContext *context, TdDraw *draw, TdError *error) {
    const TdPlayers *players = context->system;
    return count_joined(players) < 2 || players->settings->divider <= 0 ||
           td_draw_quads(draw, 1, add_dividers, &(Overlay){players, draw}, error);
}

// The system -----------------------------------------------------------------------------------

static bool init(TdGameContext *context, TdError *error) {
    (void)error;
    *(TdPlayers *)context->system =
        (TdPlayers){.settings = td_context_extension(context, "players"),
                    .input = td_context_system(context, "input")};
    return true;
}

static const TdField state_fields[] = {
    TD_FIELD(TdPlayers, action, TD_NAME),
    TD_FIELD(TdPlayers, joined, TD_FIXED, .element = TD_BOOL),
};

static const TdGameSystemDecl players_system = {
    .name = "players",
    .doc = "Who has joined, and their panes of a split screen.",
    .version = 1,
    .needs = TD_NAMES("input"),
    .phase = TD_PHASE_LATE,
    .size = sizeof(TdPlayers),
    .state = {"players", offsetof(TdPlayers, settings), TD_LIST(state_fields)},
    .functions = TD_LIST(functions),
    .events = TD_LIST(events),
    .init = init,
    .begin_tick = begin_tick,
    .update = update,
    .overlay = overlay,
};

static const TdField setting_fields[] = {
    TD_FIELD(Settings, split, TD_CHOICE, .choices = TD_NAMES("side_by_side", "stacked"),
             .doc = "How two players share the view."),
    TD_FIELD(Settings, divider, TD_FLOAT, .initial.number = 2, .maximum = 100,
             .doc = "The width of the lines between panes, in pixels of the logical view."),
    TD_FIELD(Settings, divider_color, TD_COLOR, .initial.vector = {0, 0, 0, 1},
             .doc = "Of those lines."),
};

static const TdExtensionDecl extension = {
    .settings = TD_TYPE("players", Settings, setting_fields),
    .doc = "How the view is split among players.",
};

bool td_players_register(TdRegistry *registry, TdError *error);
bool td_players_register(TdRegistry *registry, TdError *error) {
    return td_registry_add_extension(registry, &extension, error) &&
           td_registry_add_system(registry, &players_system, error);
}
