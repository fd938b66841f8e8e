// Typing and rebinding, from the devices through the app to the game and the profile.
#include "tests/integration/ui/widgets.h"
#include "tests/support/fake_window.h"

static TdError error;
static TestGame files, game; // `game` is the app's instance
static TdApp *app;

static void open_app(void) {
    TdAppDef def = fake_app_def(files.resource);
    def.run.save_folder = "saves";
    def.run.verify = def.unpaced = true;
    assert_ok(app = td_app_create(&def, &error));
    game.instance = td_app_instance(app, 0);
    fake_event((TdInputEvent){TD_INPUT_PAD_ADDED});
    fake_frame(app, 1);
}

static void open_menu(const char *first, const char *second) {
    files =
        widgets_start("", test_format("[{\"id\": \"menu\", \"components\": {\"column\": {}, "
                                      "\"script\": {\"file\": \"log.lua\"}}},"
                                      "{\"id\": \"a\", \"parent\": \"menu\", \"components\": %s}, "
                                      "{\"id\": \"b\", \"parent\": \"menu\", \"components\": %s}]",
                                      first, second));
    open_app();
}

static void close_all(void) {
    ck_assert_uint_eq(td_app_fault_count(app), 0);
    td_app_destroy(app);
    test_game_close(&files);
}

static void settle(void) {
    for (int i = 0; i < 8; i++)
        fake_frame(app, 1);
}

static void tap(TdControl control) {
    fake_key(control, true);
    fake_key(control, false);
    settle();
}

static bool jumps_with(TdControl control) {
    fake_key(control, true);
    settle();
    bool down = !strcmp(test_eval(game.instance, "return input.down('jump')"), "true");
    fake_key(control, false);
    settle();
    return down;
}

static void type(uint32_t character) {
    fake_event((TdInputEvent){TD_INPUT_TEXT, .character = character});
}

START_TEST(keys_type_only_while_a_field_has_the_focus) {
    open_menu(SOURCE({"text_field": {}}), SOURCE({"toggle": {}}));
    type(0xeb), type(0x6e38), type(0x1f600), type('x'), type('y');
    fake_key(TD_KEY_BACKSPACE, true);
    fake_event((TdInputEvent){TD_INPUT_REPEAT, TD_KEY_BACKSPACE});
    type('z');
    settle();
    ck_assert(!jumps_with(TD_KEY_SPACE));
    tap(TD_KEY_S);
    test_eval(game.instance, "state.log = {}");
    tap(TD_KEY_ENTER);
    tap(TD_KEY_TAB);
    type('!');
    ck_assert(jumps_with(TD_KEY_SPACE));
    assert_heard(game, "submit a ë游😀z 1; change b true 1");
    close_all();
}
END_TEST

START_TEST(a_rebinding_takes_effect_and_outlives_the_run) {
    open_menu(SOURCE({"binding": {"action": "jump"}}),
                     SOURCE({"binding": {"action": "jump", "device": "pad"}}));
    tap(TD_KEY_ENTER);
    tap(TD_KEY_ESCAPE);
    tap(TD_KEY_ENTER);
    tap(TD_KEY_DOWN);
    assert_heard(game, "change a key:down 1");
    tap(TD_PAD_DOWN);
    tap(TD_PAD_A);
    tap(TD_PAD_RIGHT_TRIGGER);
    assert_eval(game.instance, "return input.bindings('jump')",
                "[\"key:down\",\"pad:right_trigger\"],[\"Down\",\"Right Trigger\"]");
    td_app_destroy(app);
    open_app();
    ck_assert(jumps_with(TD_KEY_DOWN) && jumps_with(TD_PAD_RIGHT_TRIGGER));
    assert_eval(game.instance, "input.reset_bindings()", "");
    assert_eval(game.instance, "return scene.find('a'):get('binding', 'value')", "\"key:space\"");
    settle();
    ck_assert(!jumps_with(TD_KEY_DOWN));
    close_all();
}
END_TEST

START_TEST(scripts_hear_of_new_bindings) {
    test_write("hears.lua", "return {on_bindings_changed = function(_, a) state.log = {a} end}");
    open_menu(SOURCE({"script": {"file": "hears.lua"}}), "{}");
    test_eval(game.instance, "input.rebind('jump', {'key:j'})");
    settle();
    assert_heard(game, "jump");
    close_all();
}
END_TEST

START_TEST(a_control_that_is_taken_is_swapped_and_a_wait_ends) {
    open_menu(SOURCE({"binding": {"action": "jump"}}), SOURCE({"binding": {"action": "ui_next"}}));
    tap(TD_KEY_ENTER);
    tap(TD_KEY_TAB);
    assert_heard(game, "change a key:tab 1; change b key:space 1");
    tap(TD_KEY_ENTER);
    for (int i = 0; i < 40; i++)
        settle();
    tap(TD_KEY_Q);
    assert_heard(game, "");
    assert_eval_fails(game.instance, "input.rebind('jump', {'key:spase'})", "key:space");
    test_eval(game.instance, "profile.set('input.bindings', {jump = {'key:from_the_future'}})");
    assert_eval(game.instance, "return (input.bindings('jump'))", "[\"key:space\",\"pad:a\"]");
    close_all();
}
END_TEST

TEST_MAIN(keys_type_only_while_a_field_has_the_focus, a_rebinding_takes_effect_and_outlives_the_run,
          scripts_hear_of_new_bindings, a_control_that_is_taken_is_swapped_and_a_wait_ends)
