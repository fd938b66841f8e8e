// From bindings and device events to the lines that each tick gets.
#include "runtime/app/mapper.h"
#include "runtime/base/json.h"
#include "systems/builtin.h"
#include "tests/support/test.h"

static TdRegistry *registry;
static TdGameResource *resource;
static TdMapper *mapper;

static TdGameResource *try_actions(const char *actions, TdError *error) {
    const char *text = test_format(
        "{\"extensions\": {\"input\": {\"menu_actions\": false, \"actions\":\n%s}}}", actions);
    TdValue project;
    if (!registry)
        registry = td_builtin_registry_create(error);
    ck_assert(td_json_parse(text, strlen(text), "project.json", 1, test_arena(), &project, error));
    return td_resource_create(&(TdResourceDef){registry, &project}, error);
}

static void open_mapper(void) {
    TdError error;
    assert_ok(resource = try_actions(SOURCE({
                                         "jump" : [ "key:space", "Key:W", "pad:a", "key:enter@2" ],
                                         "fire" : [ "mouse:left", "pad:right_trigger" ],
                                         "move" : [ "-key:left", "key:right", "pad:left_x" ],
                                         "duck" : ["pad:left_stick_down"]
                                     }),
                                          &error));
    mapper = td_mapper_create(td_resource_extension(resource, "input"), (TdVec2){1280, 720});
}

static void send(TdInputEvent event) {
    td_mapper_receive(mapper, &event);
}

static void key(TdControl control, float value) {
    send((TdInputEvent){TD_INPUT_CONTROL, control, value});
}

static void pad(int device, TdControl control, float value) {
    send((TdInputEvent){TD_INPUT_CONTROL, control, value, .device = device});
}

static void plug(int device, uint64_t model) {
    send((TdInputEvent){TD_INPUT_PAD_ADDED, .device = device, .model = model});
}

static void unplug(int device) {
    send((TdInputEvent){TD_INPUT_PAD_REMOVED, .device = device});
}

static void point(float x, float y) {
    send((TdInputEvent){TD_INPUT_POINTER, .x = x, .y = y});
}

// The next tick's lines in short: "jump1=1 pointer=3,4 ".
static const char *tick(void) {
    TdValue lines = td_mapper_take(mapper, test_arena());
    const char *text = "";
    for (uint32_t i = 0; i < lines.count; i++) {
        const TdValue *items = lines.items[i].items;
        if (lines.items[i].count == 1)
            text = test_format("%s%s=%g,%g ", text, items->key, items->items[0].number,
                               items->items[1].number);
        else
            text = test_format("%s%s%d=%g ", text, items[1].text, (int)items[0].integer,
                               td_value_number(&items[2]));
    }
    return text;
}

#define assert_tick(lines) ck_assert_str_eq(tick(), lines)

START_TEST(lines_are_shaped_as_in_a_log) {
    open_mapper();
    key(TD_KEY_SPACE, 1);
    TdValue lines = td_mapper_take(mapper, test_arena());
    ck_assert_str_eq(test_json_text(&lines), "[{\"player\":1,\"action\":\"jump\",\"value\":1}]");
    assert_tick("");
}
END_TEST

START_TEST(quick_taps_keep_their_order_and_get_a_tick_each) {
    open_mapper();
    const TdControl taps[] = {TD_KEY_LEFT, TD_KEY_LEFT, TD_KEY_SPACE};
    for (size_t i = 0; i < TD_COUNT(taps); i++) {
        key(taps[i], 1);
        key(taps[i], 0);
    }
    assert_tick("move1=-1 ");
    assert_tick("move1=0 ");
    assert_tick("move1=-1 ");
    assert_tick("move1=0 jump1=1 ");
    assert_tick("jump1=0 ");
    assert_tick("");
}
END_TEST

START_TEST(bindings_of_one_action_combine) {
    open_mapper();
    key(TD_KEY_SPACE, 1);
    key(TD_KEY_W, 1);
    key(TD_KEY_SPACE, 0);
    key(TD_KEY_RIGHT, 1);
    key(TD_KEY_ENTER, 1);
    assert_tick("jump1=1 move1=1 jump2=1 ");
    key(TD_KEY_LEFT, 1);
    assert_tick("move1=0 ");
}
END_TEST

START_TEST(losing_the_focus_releases_keys_but_not_gamepads) {
    open_mapper();
    plug(0, 1);
    key(TD_KEY_RIGHT, 1);
    key(TD_MOUSE_LEFT, 1);
    pad(0, TD_PAD_A, 1);
    assert_tick("move1=1 fire1=1 jump1=1 ");
    send((TdInputEvent){TD_INPUT_FOCUS_LOST});
    key(TD_KEY_RIGHT, 0);
    assert_tick("fire1=0 move1=0 ");
    assert_tick("");
}
END_TEST

START_TEST(dead_zones_are_round_and_leave_the_whole_range) {
    open_mapper();
    plug(0, 1);
    pad(0, TD_PAD_LEFT_X, 0.19f);
    pad(0, TD_PAD_RIGHT_TRIGGER, 0.04f);
    assert_tick("");
    pad(0, TD_PAD_LEFT_X, -0.4f);
    assert_tick("move1=-0.25 ");
    pad(0, TD_PAD_LEFT_X, 1);
    pad(0, TD_PAD_RIGHT_TRIGGER, 1);
    assert_tick("move1=1 fire1=1 ");
    // 0.125 alone is inside the zone, but the stick as a whole is far outside it.
    pad(0, TD_PAD_LEFT_X, 0.125f);
    pad(0, TD_PAD_LEFT_Y, -0.992f);
    assert_tick("move1=0.125 duck1=0.992188 ");
    pad(0, TD_PAD_LEFT_Y, 0.992f);
    pad(0, TD_PAD_LEFT_X, NAN);
    assert_tick("duck1=0 ");
}
END_TEST

START_TEST(a_stick_on_the_threshold_does_not_chatter) {
    open_mapper();
    plug(0, 1);
    for (int i = 0; i < 20; i++)
        pad(0, TD_PAD_LEFT_X, i % 2 ? 0.57f : 0.63f);
    assert_tick("move1=0.5 ");
    assert_tick("");
    pad(0, TD_PAD_LEFT_X, 0.4f);
    assert_tick("move1=0.25 ");
}
END_TEST

START_TEST(player_slots_survive_unplugging) {
    open_mapper();
    for (int device = 0; device < 5; device++) {
        plug(device, 100 + (uint64_t)device);
        pad(device, TD_PAD_A, 1);
    }
    assert_tick("jump1=1 jump2=1 jump3=1 jump4=1 ");
    unplug(0);
    unplug(2);
    pad(1, TD_PAD_LEFT_X, 1);
    assert_tick("jump1=0 jump3=0 move2=1 ");
    // The third comes back first, and the system gives it the first one's number.
    plug(0, 102);
    pad(0, TD_PAD_A, 1);
    assert_tick("jump3=1 ");
    plug(2, 999);
    pad(2, TD_PAD_A, 1);
    assert_tick("jump1=1 ");
}
END_TEST

START_TEST(first_pad_leaves_player_one_to_the_keyboard) {
    open_mapper();
    TdBindings bindings = *(const TdBindings *)td_resource_extension(resource, "input");
    bindings.first_pad = 2;
    td_mapper_destroy(mapper);
    mapper = td_mapper_create(&bindings, (TdVec2){1280, 720});
    const char *const presses[] = {"jump2=1 ", "jump3=1 ", "jump4=1 ", "jump1=1 "};
    for (int device = 0; device < 4; device++) {
        plug(device, 7);
        pad(device, TD_PAD_A, 1);
        assert_tick(presses[device]);
    }
}
END_TEST

START_TEST(a_waiting_gamepad_takes_a_slot_that_comes_free) {
    open_mapper();
    for (int device = 0; device < 5; device++)
        plug(device, 7);
    unplug(1);
    pad(4, TD_PAD_A, 1);
    assert_tick("jump2=1 ");
}
END_TEST

START_TEST(a_click_arrives_with_the_pointer_where_it_was) {
    open_mapper();
    point(1, 1);
    assert_tick(""); // the mouse merely lies there
    point(5, 5);
    point(10, 20);
    key(TD_MOUSE_LEFT, 1);
    point(30, 40);
    send((TdInputEvent){TD_INPUT_WHEEL, .y = 1});
    send((TdInputEvent){TD_INPUT_WHEEL, .y = 2});
    assert_tick("pointer=10,20 fire1=1 ");
    assert_tick("pointer=30,40 wheel=0,3 ");
}
END_TEST

START_TEST(rebinding_keeps_what_is_held_and_what_is_waiting) {
    open_mapper();
    key(TD_KEY_SPACE, 1);
    key(TD_KEY_SPACE, 0);
    key(TD_KEY_RIGHT, 1);
    TdError error;
    TdGameResource *next =
        try_actions(SOURCE({"run" : ["key:right"], "jump" : ["key:space"]}), &error);
    ck_assert(td_mapper_rebind(mapper, td_resource_extension(next, "input")));
    assert_tick("jump1=1 ");
    assert_contains(tick(), "jump1=0 run1=1 ");
    td_mapper_destroy(mapper);
    td_resource_release(next);
}
END_TEST

START_TEST(bad_bindings_name_their_line_and_a_way_out) {
    static const char *const cases[][2] = {
        {"\"key:spcae\"", "\"key:spcae\" (did you mean \"key:space\"?)"},
        {"\"space\"", "(did you mean \"key:space\"?)"},
        {"\"key:ctrl\"", "(did you mean \"key:left_control\"?)"},
        {"\"gamepad:left_x\"", "(did you mean \"pad:left_x\"?)"},
        {"\"gamepad:a\"", "(did you mean \"pad:a\"?)"},
        {"\"\"", "bindings look like"},
        {"\"key:a@5\"", "a player, 1 to 4"},
        {"\"key:a@\"", "a player, 1 to 4"},
        {"\"pad:a@2\"", "each gamepad is its own player's"},
        {"3", "expected a binding"},
    };
    TdError error;
    for (size_t i = 0; i < TD_COUNT(cases); i++) {
        const char *actions = test_format("{\"jump\": [\"key:a\",\n%s]}", cases[i][0]);
        assert_fails(try_actions(actions, &error), cases[i][1]);
        assert_fails(false, "project.json:3: ");
        assert_fails(false, "action \"jump\"");
    }
    assert_fails(try_actions("{\"jump\": \"key:a\"}", &error), "expected a list of bindings");
    assert_fails(try_actions("[1]", &error), "project.json:1: expected actions");
    assert_fails(try_actions("{\"a\": [],\n\"a\": []}", &error), "project.json:3: ");
}
END_TEST

TEST_MAIN(lines_are_shaped_as_in_a_log, quick_taps_keep_their_order_and_get_a_tick_each,
          bindings_of_one_action_combine, losing_the_focus_releases_keys_but_not_gamepads,
          dead_zones_are_round_and_leave_the_whole_range, a_stick_on_the_threshold_does_not_chatter,
          first_pad_leaves_player_one_to_the_keyboard, player_slots_survive_unplugging,
          a_waiting_gamepad_takes_a_slot_that_comes_free,
          a_click_arrives_with_the_pointer_where_it_was,
          rebinding_keeps_what_is_held_and_what_is_waiting,
          bad_bindings_name_their_line_and_a_way_out)
