// Snapshots read and fill Lua's tables in place (scripting/layout.h). Whatever a table has been
// through, each kind of copy must go on as the original does. TANDEM_SEEDS=N tries more games.
#include "runtime/game/save.h"
#include "tests/support/script.h"

#include <stdlib.h>

// Changes a pool of tables at random, and folds all that can be seen of them into `state.seen`.
static const char churn[] =
    "local Churn = {}\n"
    "function Churn.length() return 77 end\n"
    "function Churn.equal() return true end\n"
    "function Churn.assign(t, k, v) rawset(t, k, v) state.assigned = state.assigned + 1 end\n"
    "local methods = {__len = Churn.length, __eq = Churn.equal, __newindex = Churn.assign}\n"
    "local events = {'__index', '__len', '__eq', '__newindex'}\n"
    "local function pick(list) return list[math.random(#list)] end\n"
    "local function key(self)\n"
    "  local roll = math.random(12)\n"
    "  if roll <= 6 then return pick{'a', 'b', 'c', 'x', 'y'} end\n"
    "  if roll <= 9 then return 'k' .. math.random(300) end\n"
    "  return pick{('long'):rep(11) .. math.random(3), -math.random(9), 0.5, true, self.entity}\n"
    "end\n"
    "local function value()\n"
    "  return pick{math.random(), math.random(9), false, 'k' .. math.random(300),\n"
    "              pick(state.pool), Churn.length}\n"
    "end\n"
    "local changes = {\n"
    "  function(t, self) t[key(self)] = value() end,\n"
    "  function(t, self) for _ = 1, math.random(20) do t[key(self)] = value() end end,\n"
    "  function(t, self) t[key(self)] = nil end,\n"
    "  function(t) for k in pairs(t) do if not math.type(k) then t[k] = nil end end end,\n"
    "  function(t) for _ = 1, math.random(40) do rawset(t, rawlen(t) + 1, value()) end end,\n"
    "  function(t) for _ = 1, math.random(40) do rawset(t, rawlen(t), nil) end end,\n"
    "  function(t) for i = rawlen(t) + 5, 1, -1 do rawset(t, i, i) end end,\n"
    "  function(t) setmetatable(t, math.random(4) > 1 and pick(state.metatables) or nil) end,\n"
    "  function()\n"
    "    local event = pick(events)\n"
    "    pick(state.metatables)[event] = math.random(2) == 1\n"
    "      and (methods[event] or {inherited = math.random(9)}) or nil\n"
    "  end,\n"
    "  function(t)\n"
    "    local like = {}\n"
    "    for k, v in pairs(t) do like[k] = v end\n"
    "    state.pool[math.random(#state.pool)] = like\n"
    "  end,\n"
    "  function() state.pool[math.random(#state.pool)] = {a = 1, b = 2, x = value()} end,\n"
    "  function(t, self) self[pick{'p', 'q', 'r'}] = math.random(2) == 1 and t or nil end,\n"
    "  function() for i = 1, 300 do cache.litter = {'litter' .. i} end end,\n"
    "}\n"
    "local function see(...)\n"
    "  for i = 1, select('#', ...) do\n"
    "    local text = tostring((select(i, ...)))\n"
    "    state.seen = state.seen * 1000003 + #text + (text:byte(-1) or 0)\n"
    "  end\n"
    "end\n"
    "function Churn:start()\n"
    "  if state.pool then return end\n"
    "  state.pool, state.metatables, state.seen, state.assigned = {}, {}, 0, 0\n"
    "  for i = 1, 40 do state.pool[i] = {} end\n"
    "  for i = 1, 6 do state.metatables[i] = {a = i} end\n"
    "  for _ = 1, 3 do scene.spawn{script = {file = 'main.lua'}} end\n"
    "end\n"
    "function Churn:update()\n"
    "  for _ = 1, 25 do\n"
    "    local t = pick(state.pool)\n"
    "    see(#t, next(t), t.inherited, t == pick(state.pool), t[key(self)], self.p, self.q)\n"
    "    for k, v in pairs(t) do see(k, v, rawequal(v, t)) end\n"
    "    pick(changes)(t, self)\n"
    "  end\n"
    "end\n"
    "return Churn\n";

typedef enum Way {
    FORK,
    REWIND, // into an instance that has gone on
    SAVE,
    WAY_COUNT
} Way;

static TdGameInstance *copy_of(TdGameInstance *original, Way way) {
    TdError error;
    TdBuffer bytes = {0};
    TdGameInstance *copy = td_instance_fork(original, NULL, &error);
    assert_ok(copy);
    if (way == REWIND) {
        assert_ok(td_instance_snapshot(original, false, &bytes, &error));
        test_step(copy, 1);
        assert_ok(td_instance_restore(copy, bytes.bytes, bytes.size, &error));
    } else if (way == SAVE) {
        TdSave *save = td_save_capture(original, NULL, &error);
        assert_ok(save && td_save_restore(save, copy, &error));
        td_save_destroy(save);
    }
    td_buffer_free(&bytes);
    return copy;
}

START_TEST(copies_of_copies_keep_step_with_a_game_that_was_never_copied) {
    TestGame game = test_script_game("{\"budget_ms\": 0}", churn);
    const char *seeds = getenv("TANDEM_SEEDS");
    for (uint64_t seed = 1; seed <= (seeds ? strtoull(seeds, NULL, 10) : 2); seed++) {
        TdError error;
        TdRandom random = td_random_seeded(seed);
        TdGameInstance *original =
            td_instance_create(game.resource, &(TdInstanceDef){seed}, &error);
        assert_ok(original && td_instance_start(original, &error));
        TdGameInstance *copy = copy_of(original, FORK);
        for (int round = 0; round < 30; round++) {
            const Way way = (Way)td_random_below(&random, WAY_COUNT);
            TdGameInstance *next = copy_of(td_random_below(&random, 3) ? copy : original, way);
            td_instance_destroy(copy);
            copy = next;
            test_step(original, 2);
            test_step(copy, 2);
            ck_assert_msg(test_hash(copy) == test_hash(original), "seed %d, round %d, way %d",
                          (int)seed, round, way);
        }
        assert_eval(copy, "return state.seen ~= 0, state.assigned > 0", "true,true");
        td_instance_destroy(copy);
        td_instance_destroy(original);
    }
    test_game_close(&game);
}
END_TEST

// A restore loads a module when it meets a value of it, which may be halfway through a table.
START_TEST(a_module_that_makes_more_garbage_than_the_cap_loads_in_a_copy_too) {
    const char *const litter[] = {
        "1, 30000 do local _ = {i, i, i}", "1, 2000 do local _ = line:rep(20) .. i",
        "1, 9000 do local _ = i % 900 == 0 and line:rep(2000) or {{}, {}}"};
    for (size_t i = 0; i < TD_COUNT(litter); i++) {
        test_write(
            "wasteful.lua",
            test_format("local line = ('x'):rep(100) for i = %s end return {n = 5}", litter[i]));
        test_write("hero.lua", test_read("wasteful.lua"));
        TestGame game = test_script_game("{\"budget_ms\": 0, \"memory_mb\": 2}", NULL);
        test_eval(
            game.instance,
            "state.all = {} for i = 1, 99 do "
            "state.all[i] = {a = i, b = 'b' .. i, m = i > 50 and require 'wasteful', z = {i}} "
            "end "
            "scene.spawn{script = {file = 'hero.lua'}}");
        for (Way way = 0; way < WAY_COUNT; way++) {
            TdGameInstance *copy = copy_of(game.instance, way);
            ck_assert_uint_eq(test_hash(copy), test_hash(game.instance));
            assert_eval(copy, "local t = state.all[51] return t.a, t.b, t.m.n, t.z[1]",
                        "51,\"b51\",5,51");
            td_instance_destroy(copy);
        }
        test_game_close(&game);
    }
}
END_TEST

// Some of these modules end while the collector has looked into tables that are yet to be filled.
START_TEST(tables_are_filled_soundly_after_a_collection_has_begun) {
    const char *source = "state.all = {} for i = 1, 20000 do state.all[i] = {a = 'a' .. i} end ";
    const int count = 12;
    for (int i = 0; i < count; i++) {
        test_write(test_format("m%d.lua", i),
                   test_format("for i = 1, %d do local _ = {i} end return {}", 700 + 50 * i));
        source = test_format("%s state.all[%d].m = require 'm%d'", source, 1 + 1000 * i, i);
    }
    TestGame game = test_script_game("{\"budget_ms\": 0, \"memory_mb\": 9}", NULL);
    test_eval(game.instance, source);
    TdGameInstance *copy = copy_of(game.instance, FORK);
    test_eval(copy, "for i = 1, 100000 do local _ = {'b' .. i} end");
    ck_assert_uint_eq(test_hash(copy), test_hash(game.instance));
    td_instance_destroy(copy);
    test_game_close(&game);
}
END_TEST

TEST_MAIN(tables_are_filled_soundly_after_a_collection_has_begun,
          copies_of_copies_keep_step_with_a_game_that_was_never_copied,
          a_module_that_makes_more_garbage_than_the_cap_loads_in_a_copy_too)
