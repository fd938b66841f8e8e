// The time budget and the memory cap stop a script wherever it is, and stop only its own instance.
#include "tests/support/script.h"

#include "runtime/base/thread.h"
#include "runtime/game/outside.h"

START_TEST(an_endless_loop_stops_and_names_its_line) {
    // Each spins on line 2.
    const char *const loops[] = {
        "\nwhile true do end",
        "\n::again:: goto again",
        "local function f()\n return f() end\nf()",
        "while true do pcall(function()\n while true do end end)\nend",
        "while true do xpcall(function()\n while true do end end,\nfunction() repeat until nil "
        "end) end",
        "xpcall(error, function()\n while true do end end)",
        "while true do coroutine.resume(coroutine.create(function()\n while true do end end))\nend",
        "coroutine.wrap(function() pcall(coroutine.wrap(function()\n while true do end "
        "end))\nend)()",
        "local _ <close> = setmetatable({}, {__close = function() while true do end end})\n"
        "while true do end",
        "coroutine.wrap(function() local _ <close> = setmetatable({}, {__close = function() "
        "while true do end end})\n while true do end end)()",
        "\nwhile true do local t = {} for i = 1, 100 do t[i] = coroutine.wrap(tostring) t[i](i) "
        "end end",
        "\nstring.find(('a'):rep(100), ('a*'):rep(50) .. 'b')",
        "\nstring.gsub(('a'):rep(100), ('.-'):rep(50) .. 'b', '')",
        "\nfor _ in (('('):rep(1000000)):gmatch('%b()') do end",
        "\nstring.find(('a'):rep(4000000), ('a'):rep(2000000) .. 'b', 1, true)",
        "\ntable.move({}, 1, math.maxinteger - 1, 2)",
        "local t = setmetatable({}, {__len = function() return 1 << 62 end})\ntable.insert(t, 1, "
        "0)",
        "local t = setmetatable({}, {__len = function() return 1 << 62 end})\ntable.remove(t, 1)",
    };
    TestGame game = test_script_game("{\"budget_ms\": 40, \"memory_mb\": 0}", NULL);
    for (size_t i = 0; i < TD_COUNT(loops); i++) {
        const char *text = test_eval_error(game.instance, loops[i]);
        ck_assert_msg(strstr(text, "chunk:2: scripts ran past their time budget of 40 ms"),
                      "%s\n  in: %s", text, loops[i]);
    }
    assert_eval(game.instance, "return string.rep('', math.maxinteger)", "\"\"");
    test_game_close(&game);
}
END_TEST

START_TEST(a_loop_while_loading_or_in_a_hook_stops_too) {
    test_write("spin.lua", "\nwhile true do end");
    TestGame game = test_script_game("{\"budget_ms\": 40}",
                                     "return {on_destroy = function()\n\n while true do end end}");
    assert_eval_fails(game.instance, "pcall(require, 'spin')", "spin.lua:2: scripts ran past");
    assert_eval_fails(game.instance, "local e = scene.find('main') pcall(e.destroy, e)",
                      "main.lua:3: scripts ran past");
    assert_eval(game.instance, "state.x = 1 return state", "{\"x\":1}");
    test_game_close(&game);
}
END_TEST

static bool answer_after(void *seconds, const char *question, TdArena *arena, TdValue *answer,
                         TdError *error) {
    (void)question, (void)arena, (void)error;
    td_sleep(*(double *)seconds);
    *answer = (TdValue){0};
    return true;
}

START_TEST(a_slow_disk_does_not_break_the_budget_but_reading_for_ever_does) {
    TestGame game = test_script_game("{\"budget_ms\": 300}", NULL);
    double seconds = 0.4;
    TdOutside disk = {&seconds, answer_after};
    TdGameInstance *instance = game.instance;
    td_instance_set_outside(instance, &disk);
    assert_eval(instance, "pcall(saves.load, 'a') return #saves.list()", "0");
    assert_eval(instance, "return profile.get('a', 1) + 1", "2");
    seconds = 0;
    assert_eval_fails(instance, "while true do saves.list() end", "scripts ran past");
    test_game_close(&game);
}
END_TEST

START_TEST(the_budget_is_for_each_tick_and_zero_lifts_it) {
    const char *count = "return {update = function() for _ = 1, 200000 do end end}";
    TestGame game = test_script_game("{\"budget_ms\": 400}", count);
    for (const double began = td_clock(); td_clock() - began < 0.6;)
        test_step(game.instance, 1);
    test_game_close(&game);
    game = test_script_game("{\"budget_ms\": 0}", count);
    test_step(game.instance, 10);
    test_game_close(&game);
}
END_TEST

START_TEST(running_out_of_memory_stops_and_names_its_line) {
    const char *const hogs[] = {
        "local t = {} for i = 1, 1e9 do\n t[i] = i end",
        "local s = 'x' while true do\n s = s .. s end",
        "while true do pcall(function()\n return ('x'):rep(1 << 30) end)\nend",
        "coroutine.resume(coroutine.create(function()\n return ('x'):rep(1 << 30) end))",
        "while true do\n pcall(scene.spawn, {}) end",
        "local t while true do\n t = {tostring(math.random()), t} end",
    };
    for (size_t i = 0; i < TD_COUNT(hogs); i++) {
        TestGame game = test_script_game("{\"memory_mb\": 2, \"budget_ms\": 0}", NULL);
        const char *text = test_eval_error(game.instance, hogs[i]);
        ck_assert_msg(strstr(text, "chunk:2: out of memory: an instance may hold 2 MiB"),
                      "%s\n  in: %s", text, hogs[i]);
        ck_assert_uint_le(td_instance_bytes(game.instance), 2 << 20);
        test_game_close(&game);
    }
}
END_TEST

START_TEST(garbage_does_not_count_against_the_cap) {
    TestGame game = test_script_game("{\"memory_mb\": 2, \"budget_ms\": 0}", NULL);
    test_eval(game.instance, "for i = 1, 200000 do state.last = {i, tostring(i)} end");
    test_game_close(&game);

    // Here what is kept fills more than half of it.
    game = test_script_game("{\"memory_mb\": 8, \"budget_ms\": 0}",
                            "return {update = function(self)\n"
                            "  for i = 1, 400 do\n"
                            "    if game.tick() <= 100 then self.kept = {i, self.kept} end\n"
                            "    self.last = {{i}}\n"
                            "  end\n"
                            "  self.text = ('x'):rep(20000 + game.tick() * 100)\n"
                            "end}");
    test_step(game.instance, 400);
    test_game_close(&game);
}
END_TEST

enum {
    INSTANCES = 8
};

START_TEST(a_fault_stops_only_its_own_instance) {
    TestGame game = test_script_game(
        "{\"budget_ms\": 500, \"memory_mb\": 4}",
        "return {update = function(self)\n"
        "  self.sum = (self.sum or 0) + math.random()\n"
        "  while game.tick() == 5 and state.fate == 1 do local _ = {} end\n"
        "  if game.tick() == 6 and state.fate == 3 then error('broken') end\n"
        "  while game.tick() == 7 and state.fate == 5 do state.list = {state.list} end\n"
        "end}");
    TdError error;
    TdGameInstance *instances[INSTANCES];
    for (int i = 0; i < INSTANCES; i++) {
        assert_ok(instances[i] = td_instance_fork(game.instance, NULL, &error));
        test_eval(instances[i], test_format("state.fate = %d", i % 2 ? i : 0));
    }
    TdJobs *jobs = td_jobs_create(4);
    ck_assert_uint_eq(td_instances_step(jobs, instances, INSTANCES, 20), 3);
    td_jobs_destroy(jobs);
    ck_assert_int_eq(td_instance_fault(instances[1])->line, 3);
    ck_assert_int_eq(td_instance_fault(instances[3])->line, 4);
    ck_assert_str_eq(td_instance_fault(instances[3])->file, "main.lua");
    assert_contains(td_instance_fault(instances[5])->message, "out of memory");
    assert_eval(instances[3], "return game.tick()", "6");

    test_eval(game.instance, "state.fate = 0");
    test_step(game.instance, 20);
    for (int i = 0; i < INSTANCES; i++) {
        if (i % 2 == 0)
            ck_assert_uint_eq(test_hash(instances[i]), test_hash(game.instance));
        td_instance_destroy(instances[i]);
    }
    test_game_close(&game);
}
END_TEST

// Whichever allocation the cap refuses, the call fails cleanly or succeeds.
START_TEST(memory_may_run_out_anywhere) {
    test_write("lib.lua", "local V = class('V') function V:init(x) self.x = x end return {V = V}");
    TestGame game = test_script_game(
        NULL,
        "local A = {properties = {list = {1, 2}}}\n"
        "function A:start() self.v = require('lib').V(1) self:after(0, 'again', {}) end\n"
        "function A:again() scene.spawn{script = {file = 'main.lua'}}:send('x') end\n"
        "function A:update() for k in pairs(self) do self.last = k:gsub('.', '%0%0') end end\n"
        "return A");
    test_step(game.instance, 3);
    TdError error;
    TdBuffer snapshot = {0};
    assert_ok(td_instance_snapshot(game.instance, true, &snapshot, &error));
    int failures = 0;
    for (size_t room = 0; room < 64 << 10; room += 200) {
        TdGameInstance *copy = td_instance_create(game.resource, NULL, &error);
        TdHeap *heap = td_instance_world(copy)->heap;
        // Shifts which allocation is the one that needs a new block.
        ck_assert_ptr_nonnull(td_alloc(heap, room % 4096));
        td_heap_set_limit(heap, td_heap_bytes(heap) + room);
        bool ok = td_instance_restore(copy, snapshot.bytes, snapshot.size, &error);
        for (int tick = 0; ok && tick < 5; tick++)
            ok = td_instance_step(copy, NULL, &error);
        if (!ok)
            assert_contains(error.message, "out of memory");
        failures += !ok;
        td_instance_destroy(copy);
    }
    ck_assert_int_gt(failures, 20);
    td_buffer_free(&snapshot);
    test_game_close(&game);
}
END_TEST

TEST_MAIN(an_endless_loop_stops_and_names_its_line, a_loop_while_loading_or_in_a_hook_stops_too,
          a_slow_disk_does_not_break_the_budget_but_reading_for_ever_does,
          the_budget_is_for_each_tick_and_zero_lifts_it,
          running_out_of_memory_stops_and_names_its_line, garbage_does_not_count_against_the_cap,
          a_fault_stops_only_its_own_instance, memory_may_run_out_anywhere)
