// The spellings of ids, tags and paths are one table for all instances of a game.
#include "tests/support/script.h"

#define MAKE_TAGS(prefix, count)                                                                   \
    "local e = scene.spawn{collider = {}} "                                                        \
    "for i = 1, " #count " do e:set('collider', 'tag', ('" prefix "'):rep(500) .. i) end "         \
    "return #e:get('collider', 'tag')"

START_TEST(an_instance_that_makes_names_without_end_stops_only_itself) {
    TestGame game = test_script_game("{\"memory_mb\": 2, \"budget_ms\": 0}", NULL);
    TdError error;
    TdGameInstance *other = td_instance_create(game.resource, NULL, &error);
    assert_ok(other && td_instance_start(other, &error));
    assert_eval_fails(game.instance, MAKE_TAGS("a", 100000),
                      "the limit is 2 MiB for each instance (the setting memory_mb)");
    // What a script's own instances add counts as the script's.
    assert_eval_fails(game.instance, "instance.create():eval[[" MAKE_TAGS("b", 1) "]]", "no room");
    assert_eval(other, MAKE_TAGS("c", 3000), "504");
    // Names that the table has already cost nothing.
    assert_eval(game.instance, MAKE_TAGS("c", 3000), "504");
    td_instance_destroy(other);
    test_game_close(&game);
}
END_TEST

TEST_MAIN(an_instance_that_makes_names_without_end_stops_only_itself)
