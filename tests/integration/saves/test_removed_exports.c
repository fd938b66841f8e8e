// Saves that refer to a table, a class or a whole module that a later version of the game lacks.
#include "runtime/game/save.h"
#include "tests/support/script.h"

static TdSave *save_first_version(void) {
    test_write("items.lua", "return {sword = {}, axe = {}, Pet = class('Pet')}");
    test_write("spells.lua", "return {fire = function() end}");
    TestGame game = test_script_game(NULL, NULL);
    test_eval(game.instance, "local Items = require 'items' "
                             "state.hand, state.bag = Items.sword, {[Items.sword] = 2} "
                             "state.pet, state.spell = Items.Pet(), require('spells').fire");
    TdError error;
    TdSave *save = td_save_capture(game.instance, NULL, &error);
    assert_ok(save);
    test_game_close(&game);
    return save;
}

static TestGame start_later_version(const char *extensions) {
    test_write("later/items.lua", "return {axe = {damage = 7}}");
    test_write("later/main.lua", "return {}");
    test_write("later/main.scene.json", "{}");
    test_write("later/migrate.lua",
               "return function()\n"
               "  assert(state.hand.removed == 'items.lua:sword')\n"
               "  local axe = require('items').axe\n"
               "  state.hand, state.bag = axe, {[axe] = state.bag[state.hand]}\n"
               "end");
    test_write("later/project.json",
               test_format("{\"name\": \"Test\", \"extensions\": %s}", extensions));
    return test_game_start("later");
}

START_TEST(a_game_that_migrates_gets_stand_ins) {
    TdSave *save = save_first_version();
    TestGame game = start_later_version(
        "{\"saves\": {\"version\": 2}, \"script\": {\"migrate\": \"migrate.lua\"}}");
    TdError error;
    assert_ok(td_save_load(save, game.instance, &error));
    // Stand-ins that are left fork and save like any table.
    TdGameInstance *fork = td_instance_fork(game.instance, NULL, &error);
    assert_ok(fork);
    assert_eval(fork,
                "return state.hand.damage, state.bag[state.hand], state.spell.removed, "
                "getmetatable(state.pet).removed:match('^items.lua.*Pet') ~= nil",
                "7,2,\"spells.lua:fire\",true");
    td_instance_destroy(fork);
    td_save_destroy(save);
    test_game_close(&game);
}
END_TEST

START_TEST(one_that_does_not_is_told_how) {
    TdSave *save = save_first_version();
    TestGame game = start_later_version("{}");
    TdError error;
    assert_fails(td_save_load(save, game.instance, &error), "or raise saves.version");
    td_save_destroy(save);
    test_game_close(&game);
}
END_TEST

TEST_MAIN(a_game_that_migrates_gets_stand_ins, one_that_does_not_is_told_how)
