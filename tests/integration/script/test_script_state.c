// Lua data in forks, hashes and snapshots.
#include "tests/support/script.h"

static TdGameInstance *fork_of(TdGameInstance *parent) {
    TdError error;
    TdGameInstance *fork = td_instance_fork(parent, NULL, &error);
    assert_ok(fork);
    return fork;
}

// A copy by way of the bytes that a save holds.
static TdGameInstance *copy_of(TdGameInstance *original) {
    TdError error;
    TdBuffer bytes = {0};
    TdGameInstance *copy = td_instance_create(td_instance_resource(original), NULL, &error);
    assert_ok(copy && td_instance_snapshot(original, true, &bytes, &error) &&
              td_instance_restore(copy, bytes.bytes, bytes.size, &error));
    td_buffer_free(&bytes);
    return copy;
}

static void assert_copies(TdGameInstance *original, const char *source, const char *json) {
    TdGameInstance *copies[] = {fork_of(original), copy_of(original)};
    for (size_t i = 0; i < TD_COUNT(copies); i++) {
        ck_assert_uint_eq(test_hash(copies[i]), test_hash(original));
        assert_eval(copies[i], source, json);
        td_instance_destroy(copies[i]);
    }
}

START_TEST(every_kind_of_value_survives_exactly) {
    TestGame game = test_script_game(NULL, NULL);
    test_eval(game.instance,
              "local shared, dead, self = {}, scene.spawn{}, scene.find('main'):script() "
              "dead:destroy() shared.loop = shared self.shared = shared self.all = state "
              "state.v = {1, 1.0, -0.0, 0/0, math.mininteger, 'a\\0b', false, dead, shared, self} "
              "state[1.5], state[true], state[self.entity], state[-1] = 'f', 'b', 'e', 'n' "
              "state.by = {[shared] = {}, [self] = 2} state.by[state.by[shared]] = 3 "
              "state.object = setmetatable({}, {__index = {inherited = 4}}) "
              "state.nan = string.pack('d', state.v[4]) "
              "for i = 1, 20000 do state.chain = {i, state.chain} end");
    assert_copies(
        game.instance,
        "local v, self = state.v, scene.find('main'):script() "
        "assert(math.type(v[1]) == 'integer' and math.type(v[2]) == 'float') "
        "assert(1 / v[3] < 0 and string.pack('d', v[4]) == state.nan) "
        "assert(v[5] == math.mininteger and v[6] == 'a\\0b' and v[7] == false) "
        "assert(not v[8]:alive() and v[9] == self.shared and v[9].loop == v[9]) "
        "assert(v[10] == self and self.all == state) "
        "local depth, link = 0, state.chain while link do depth, link = depth + 1, link[2] end "
        "return state[1.5], state[true], state[self.entity], state[-1], state.by[self], "
        "state.by[state.by[v[9]]], state.object.inherited, depth",
        "\"f\",\"b\",\"e\",\"n\",2,3,4,20000");
    test_game_close(&game);
}
END_TEST

START_TEST(the_hash_sees_values_and_not_their_history) {
    test_write("lib.lua", "return {}");
    TestGame game = test_script_game(NULL, NULL);
    const char *const alike[] = {
        "local s = ('x'):rep(99) state.t = {1, 2, a = s, b = s}",
        "local t = {} for i = 99, 1, -1 do t[i] = i end t.b = ('x'):rep(99) t.a = ('xxx'):rep(33) "
        "for i = 3, 99 do t[i] = nil end state.t = t cache.anything = print require 'lib'",
    };
    const char *const unlike[] = {
        "state.t = 1",
        "state.t = 1.0",
        "state.t = '1'",
        "state.t = 0.0",
        "state.t = -0.0",
        "state.u = 1",
        "state.t = {}",
        "state.t = {{}, {}}",
        "local t = {} state.t = {t, t}",
        "state.t = require 'lib'",
        "state.t = setmetatable({}, {})",
        "state.t = {[state] = 1}",
        "scene.find('main'):script().t = 1",
        "scene.find('main'):script():after(1, 'after')",
        "scene.find('main'):script():after(2, 'after')",
        "",
        alike[0],
        alike[1],
    };
    uint64_t hashes[TD_COUNT(unlike)];
    for (size_t i = 0; i < TD_COUNT(unlike); i++) {
        TdGameInstance *fork = fork_of(game.instance);
        test_eval(fork, unlike[i]);
        hashes[i] = test_hash(fork);
        td_instance_destroy(fork);
        for (size_t k = 0; k < i; k++)
            ck_assert_msg((hashes[i] == hashes[k]) == (unlike[k] == alike[0]), "%s\n%s", unlike[i],
                          unlike[k]);
    }
    test_game_close(&game);
}
END_TEST

// A restore lays each table out as an earlier one that looks like it, and may guess wrong.
START_TEST(tables_that_look_alike_keep_their_own_keys) {
    TestGame game = test_script_game(NULL, NULL);
    test_eval(game.instance,
              "local names = {'a', 'b', 'c', 'd', '__index', ('long'):rep(20), 1, 2, 0.5, true} "
              "for i = 1, 200 do names[#names + 1] = 'k' .. i end "
              "local values = {1, 2.5, false, 'text', {}, scene.find('main')} "
              "state.all, state.notes = {}, {} "
              "for i = 1, 3000 do "
              "  local t, note, among = {a = i}, {}, i % 3 == 0 and #names or 12 "
              "  for _ = 1, math.random(9) do "
              "    t[names[math.random(among)]] = values[math.random(#values + 1)] "
              "  end "
              "  for k, v in pairs(t) do table.insert(note, k) table.insert(note, v) end "
              "  state.all[i], state.notes[i] = t, note "
              "end "
              "state.objects = {} "
              "for i = 1, 3 do state.objects[i] = setmetatable({}, {__index = {n = i}}) end");
    assert_copies(game.instance,
                  "for i, t in ipairs(state.all) do "
                  "  local note, count = state.notes[i], 0 "
                  "  for k = 1, 20 do t['new' .. k] = k end "
                  "  for _ in pairs(t) do count = count + 1 end "
                  "  assert(count == #note // 2 + 20) "
                  "  for k = 1, #note, 2 do assert(t[note[k]] == note[k + 1]) end "
                  "end "
                  "return #state.all, state.objects[1].n, state.objects[3].n",
                  "3000,1,3");
    test_game_close(&game);
}
END_TEST

START_TEST(having_a_vm_is_not_state) {
    test_write("main.scene.json", "{\"entities\": []}");
    TestGame game = test_game_start(".");
    const uint64_t before = test_hash(game.instance);
    test_eval(game.instance, "cache.x = 1");
    ck_assert_uint_eq(test_hash(game.instance), before);
    test_eval(game.instance, "state.x = 1");
    assert_copies(game.instance, "return state.x, cache.x", "1,null");
    test_game_close(&game);
}
END_TEST

static const char *const items = "local Hidden = class('Hidden')\n"
                                 "function Hidden:name() return 'hidden' end\n"
                                 "local Items = {sword = {damage = %d}, list = {{}}}\n"
                                 "function Items.make() return Hidden() end\n"
                                 "return Items";

static TdGameInstance *fork_with(TdGameInstance *parent, const char *path, const char *text,
                                 TdError *error) {
    const TdFileChange change = {path, text, strlen(text)};
    TdGameResource *revision = td_resource_revise(
        td_instance_resource(parent), &(TdRevisionDef){.files = &change, .file_count = 1}, error);
    ck_assert_msg(revision, "%s", error->message);
    TdGameInstance *fork = td_instance_fork(parent, &(TdForkDef){.resource = revision}, error);
    td_resource_release(revision);
    return fork;
}

START_TEST(exports_are_stored_by_their_path) {
    test_write("lib/items.lua", test_format(items, 5));
    TestGame game = test_script_game(
        NULL, "return {properties = {weapon = require('lib.items').sword, pick = function() end}}");
    test_eval(game.instance, "local Items = require 'lib.items' state.make = Items.make "
                             "state.first = Items.list[1] state.object = Items.make() "
                             "state.count = {[Items.sword] = 2, [Items.make] = 3} "
                             "state.gone = scene.spawn{script = {file = 'main.lua'}}:script() "
                             "state.gone.entity:destroy()");
    const char *check = "local Items, self = require 'lib.items', scene.find('main'):script() "
                        "assert(self.weapon == Items.sword and state.first == Items.list[1]) "
                        "assert(getmetatable(state.object) == getmetatable(state.make())) "
                        "assert(getmetatable(state.gone) == getmetatable(self)) "
                        "return self.weapon.damage, state.object:name(), state.count[Items.sword]";
    assert_copies(game.instance, check, "5,\"hidden\",2");

    TdError error;
    TdGameInstance *patched =
        fork_with(game.instance, "lib/items.lua", test_format(items, 9), &error);
    assert_ok(patched);
    assert_eval(patched, check, "9,\"hidden\",2");
    assert_eval(game.instance, check, "5,\"hidden\",2");
    assert_fails(fork_with(game.instance, "lib/items.lua", "return {sword = {}}", &error),
                 "refers to lib/items.lua:");
    td_instance_destroy(patched);
    test_game_close(&game);
}
END_TEST

START_TEST(newer_code_takes_over_the_state) {
    TestGame game = test_script_game(NULL, "return {properties = {speed = 1, shield = true},\n"
                                           "update = function(self) self.shield = nil end}");
    test_step(game.instance, 1);
    TdError error;
    TdGameInstance *newer =
        fork_with(game.instance, "main.lua",
                  "return {properties = {speed = 7, shield = true, path = {1}},\n"
                  "start = error, update = function(self) self.speed = self.speed + 1 end}",
                  &error);
    assert_ok(newer);
    test_step(newer, 1);
    assert_eval(
        newer, "local self = scene.find('main'):script() return self.speed, self.shield, self.path",
        "2,null,[1]");
    assert_fails(fork_with(game.instance, "main.lua", "\nreturn {", &error), "main.lua:2: ");
    td_instance_destroy(newer);
    test_game_close(&game);
}
END_TEST

START_TEST(what_cannot_be_stored_is_named_by_its_path) {
    const char *const cases[][2] = {
        {"\nstate.a = {b = {1, function() end}}", "chunk:2: state.a.b[2] is a function that no"},
        {"self.job = coroutine.create(print)", "main.lua: self.job is a coroutine"},
        {"self.v = setmetatable({}, {__add = function() end})",
         "self.v.(metatable).__add of main.lua"},
        {"self:after(1, 'after', {f = function() end})",
         "the arguments of self:after[2].f of main.lua is a function"},
        {"state.set = {[function() end] = true}", "state.set[...] is a function"},
        {"state.c = cache", "state.c is the table `cache`"},
        {"local m = {} state.w = setmetatable({}, m) m.__mode = 'v'", "state.w.(metatable) is a"},
        {"state.t = {function() end} for _ = 1, 999 do state.t = {state.t} end", "state..[1][1]"},
    };
    TestGame game = test_script_game(NULL, NULL);
    for (size_t i = 0; i < TD_COUNT(cases); i++) {
        TdGameInstance *fork = fork_of(game.instance);
        test_eval(fork, test_format("local self = scene.find('main'):script() %s", cases[i][0]));
        TdError error;
        assert_fails(td_instance_fork(fork, NULL, &error), cases[i][1]);
        assert_fails(td_instance_hash(fork, &(uint64_t){0}, &error), cases[i][1]);
        td_instance_destroy(fork);
    }
    test_game_close(&game);
}
END_TEST

// A game that does at random whatever could tell a copy from its original.
static const char *const restless =
    "local A = class('A')\n"
    "A.properties = {age = 0, bag = {}}\n"
    "local function pick(t)\n"
    "  local list = {} for _, v in pairs(t) do list[#list + 1] = v end\n"
    "  return list[math.random(#list + 1)] end\n"
    "local function any(self)\n"
    "  local n = math.random(8)\n"
    "  return n == 1 and {} or n == 2 and math.random() or n == 3 and 'k' .. math.random(9)\n"
    "    or n == 4 and self.entity or n == 5 and pick(self.bag) or n == 6 and pick(state)\n"
    "    or n == 7 and require('lib').V(n) or math.random(5) end\n"
    "function A:start() self:after(math.random() / 4, 'ring', any(self)) end\n"
    "function A:ring(value) self.bag[math.random(4)] = value self:start() end\n"
    "function A:on_destroy() state[math.random(6)] = self end\n"
    "function A:poke(from) self.bag[from] = any(self) end\n"
    "function A:update()\n"
    "  self.age = self.age + 1\n"
    "  local key, into = any(self), pick(self.bag)\n"
    "  if type(into) ~= 'table' or getmetatable(into) then into = self.bag end\n"
    "  if type(key) ~= 'table' then into[key] = math.random(3) > 1 and any(self) or nil end\n"
    "  local all = scene.with('script')\n"
    "  table.sort(all, function(a, b) return a:script().age % 2 < b:script().age % 2 end)\n"
    "  all[1]:send('poke', self.entity)\n"
    "  if math.random(12) > #all then scene.spawn{script = {file = 'main.lua'}} end\n"
    "  if #all > 3 and math.random(4) == 1 then all[math.random(#all)]:destroy() end\n"
    "end\n"
    "return A";

static TestGame start_restless(void) {
    test_write("lib.lua", "local V = class('V') function V:init(n) self.n = n end return {V = V}");
    return test_script_game(NULL, restless);
}

START_TEST(copies_go_on_exactly_as_the_original_does) {
    TestGame game = start_restless();
    TdGameInstance *copies[2] = {0};
    TdGameInstance *rewound = fork_of(game.instance);
    TdError error;
    for (int tick = 0; tick < 400; tick++) {
        if (tick % 10 == 0) {
            for (size_t i = 0; i < TD_COUNT(copies); i++)
                td_instance_destroy(copies[i]);
            copies[0] = fork_of(game.instance);
            copies[1] = copy_of(game.instance);
            TdBuffer bytes = {0};
            test_step(rewound, 3);
            assert_ok(td_instance_snapshot(game.instance, false, &bytes, &error) &&
                      td_instance_restore(rewound, bytes.bytes, bytes.size, &error));
            td_buffer_free(&bytes);
        }
        TdGameInstance *all[] = {game.instance, copies[0], copies[1], rewound};
        for (size_t i = 0; i < TD_COUNT(all); i++) {
            test_step(all[i], 1);
            ck_assert_uint_eq(test_hash(all[i]), test_hash(game.instance));
        }
    }
    // Nor did being copied and hashed change the original.
    TestGame alone = test_game_start(".");
    test_step(alone.instance, 400);
    ck_assert_uint_eq(test_hash(alone.instance), test_hash(game.instance));
    test_eval(rewound, "state.only_here = require('lib') require('lib').V.changed = true");
    assert_eval(game.instance, "return state.only_here, require('lib').V.changed", "null,null");
    td_instance_destroy(copies[0]);
    td_instance_destroy(copies[1]);
    td_instance_destroy(rewound);
    test_game_close(&alone);
    test_game_close(&game);
}
END_TEST

// A pause can bring a timer level with one that was due after it but set before it.
START_TEST(timers_keep_the_order_in_which_they_were_set) {
    TestGame game = test_script_game(
        NULL, "return {ring = function(_, name) state.log = state.log .. name end}");
    test_eval(game.instance, "state.log = '' state.b = scene.spawn{script = {file = 'main.lua'}} "
                             "scene.find('main'):script():after(4 / 60, 'ring', 'a') "
                             "state.b:script():after(2 / 60, 'ring', 'b')");
    TdGameInstance *both[] = {game.instance, fork_of(game.instance)};
    for (size_t i = 0; i < TD_COUNT(both); i++) {
        test_eval(both[i], "state.b:set_paused(true)");
        test_step(both[i], 2);
        test_eval(both[i], "state.b:set_paused(false)");
        test_step(both[i], 2);
        assert_eval(both[i], "return state.log", "\"ab\"");
    }
    td_instance_destroy(both[1]);
    test_game_close(&game);
}
END_TEST

static TdBuffer script_bytes(TdGameInstance *instance) {
    TdGameContext *context = td_instance_context(instance, "script");
    TdBuffer bytes = {0};
    TdError error;
    assert_ok(context->decl->snapshot(context, true, &bytes, &error));
    return bytes;
}

static const char *described(TdGameInstance *instance) {
    TdBuffer bytes = script_bytes(instance);
    TdValue value;
    TdError error;
    assert_ok(
        td_instance_context(instance, "script")
            ->decl->describe(&(TdReader){bytes.bytes, bytes.size}, test_arena(), &value, &error));
    td_buffer_free(&bytes);
    return test_json_text(&value);
}

START_TEST(the_bytes_describe_themselves) {
    TestGame game = test_script_game(NULL, "return {properties = {speed = 1.5}, list = {{}}}");
    test_eval(game.instance, "local self = scene.find('main'):script() self:after(1, 'after', 7) "
                             "self.bag = {'a', {b = self}} state.bag = self.bag state[2] = true "
                             "state.export = require('main').list[1] state[self] = 0");
    ck_assert_str_eq(
        described(game.instance),
        "{\"state\":{\"[2]\":true,\"bag\":[\"a\",{\"b\":\"<same as entity:1.1.self>\"}],"
        "\"export\":\"<main.lua:list[1]>\"},"
        "\"entities\":{\"entity:1.1\":{\"self\":{\"(metatable)\":\"<main.lua>\","
        "\"bag\":\"<same as state.bag>\",\"entity\":\"entity:1.1\",\"speed\":1.5},"
        "\"timers\":[{\"tick\":60,\"call\":[\"after\",7]}]}},"
        "\"keyed_by_tables\":{\"state[<entity:1.1.self>]\":0}}");
    test_eval(game.instance,
              "state.chain = {'bottom'} for _ = 1, 999 do state.chain = {state.chain} end");
    assert_contains(test_json_text(test_json(described(game.instance))), "[\"bottom\"]");
    test_game_close(&game);
}
END_TEST

// What a player's saves hold must stay readable, so these bytes may never change.
START_TEST(format_1_stays_as_it_is) {
    TestGame game = test_script_game(NULL, "return {properties = {n = -2}}");
    test_eval(game.instance, "state[1] = 0.5 state.n = {true}");
    static const char expected[] = "\x01\x46\0\0\0\0\0\0\0"
                                   "\x01\x07\x08main.lua\x01\x07\x01n"
                                   "\x01\0\x01\x01\x01"
                                   "\0"
                                   "\x03\0\0\0"
                                   "\0\x04\0\0\0\0\0\0\xe0\x3f\x08\x01\x06\x02"
                                   "\x09\x0bmain.lua\0s\0\x07\x06"
                                   "entity\x05\x01\x01\x08\x01\x03\x03"
                                   "\0\x02"
                                   "\0"
                                   "\x03\x01\x01\0\x02\x01\0";
    TdBuffer bytes = script_bytes(game.instance);
    ck_assert_uint_eq(bytes.size, sizeof expected - 1);
    ck_assert_mem_eq(bytes.bytes, expected, bytes.size);
    bytes.bytes[0] = 2;
    TdGameContext *context = td_instance_context(game.instance, "script");
    TdError error;
    assert_fails(context->decl->restore(context, &(TdReader){bytes.bytes, bytes.size}, &error),
                 "has format 2, but this engine reads up to 1");
    td_buffer_free(&bytes);
    test_game_close(&game);
}
END_TEST

START_TEST(damaged_bytes_are_refused_or_harmless) {
    TestGame game = start_restless();
    test_step(game.instance, 12);
    test_eval(game.instance, "state.keyed = {[state] = {}}");
    TdBuffer whole = {0}, bytes = script_bytes(game.instance);
    TdError error;
    assert_ok(td_instance_snapshot(game.instance, true, &whole, &error));
    uint8_t *section = memmem(whole.bytes, whole.size, bytes.bytes, bytes.size);
    const TdGameSystemDecl *decl = td_instance_context(game.instance, "script")->decl;
    TdRandom random = td_random_seeded(1);
    TdArena arena = {0};
    int refused = 0;
    for (size_t round = 0; round < bytes.size * 3; round++) {
        memcpy(section, bytes.bytes, bytes.size);
        section[round / 3] = round % 3
                                 ? (uint8_t)td_random_below(&random, round % 3 == 1 ? 12 : 256)
                                 : (uint8_t)(section[round / 3] + 1);
        TdValue value;
        td_arena_reset(&arena);
        if (decl->describe(&(TdReader){section, bytes.size}, &arena, &value, &error))
            (void)td_value_copy(&arena, &value);
        if (round / 3)
            ck_assert(!decl->describe(&(TdReader){bytes.bytes, round / 3}, &arena, &value, &error));
        if (!td_instance_restore(game.instance, whole.bytes, whole.size, &error))
            refused++;
        else if (td_instance_hash(game.instance, &(uint64_t){0}, &error))
            (void)td_instance_step(game.instance, NULL, &error);
    }
    ck_assert_int_gt(refused, (int)bytes.size / 2);
    td_arena_free(&arena);
    td_buffer_free(&whole);
    td_buffer_free(&bytes);
    test_game_close(&game);
}
END_TEST

START_TEST(a_loaded_save_is_migrated_and_then_announced) {
    test_write("mend.lua",
               "return function(from, to) state.log = ('game %d %d'):format(from, to) end");
    TestGame game = test_script_game(
        "{\"migrate\": \"mend.lua\"}",
        "return {migrate = function(_, from) state.log = state.log .. ', script ' .. from end,\n"
        "on_load = function() state.log = state.log .. ', loaded' end}");
    TdError error;
    assert_ok(td_instance_loaded(game.instance, &(TdLoaded){1, 3}, &error));
    assert_ok(td_instance_loaded(game.instance, &(TdLoaded){3, 3}, &error));
    assert_copies(game.instance, "return state.log", "\"game 1 3, script 1, loaded, loaded\"");
    test_game_close(&game);
}
END_TEST

START_TEST(built_in_functions_are_stored_by_their_own_names) {
    test_write("a.lua", "return {most = math.max}");
    TestGame game = test_script_game(NULL, NULL);
    test_eval(game.instance,
              "state.f = {math.max, tostring, scene.find, ('').rep, [math.min] = 1}");
    const uint64_t before = test_hash(game.instance);
    test_eval(game.instance, "require 'a'");
    ck_assert_uint_eq(test_hash(game.instance), before);
    assert_copies(game.instance,
                  "local f = state.f return f[1](1, 2), f[2](3), f[3]('main'):id(), f[4]('a', 2), "
                  "f[math.min]",
                  "2,\"3\",\"main\",\"aa\",1");
    test_game_close(&game);
}
END_TEST

START_TEST(what_two_modules_hold_keeps_its_path_in_a_fork) {
    test_write("hidden.lua", "local one = {} return function() return one end");
    test_write("first.lua", "return {it = require('hidden')()}");
    TestGame game = test_script_game(NULL, NULL);
    test_write("second.lua", "return {it = require('hidden')()}");
    test_eval(game.instance,
              "state.it = require('first').it scene.spawn{script = {file = 'second.lua'}}");
    assert_copies(game.instance, "return state.it == require('second').it", "true");
    test_game_close(&game);
}
END_TEST

TEST_MAIN(every_kind_of_value_survives_exactly, the_hash_sees_values_and_not_their_history,
          tables_that_look_alike_keep_their_own_keys, having_a_vm_is_not_state,
          exports_are_stored_by_their_path, newer_code_takes_over_the_state,
          what_cannot_be_stored_is_named_by_its_path, copies_go_on_exactly_as_the_original_does,
          timers_keep_the_order_in_which_they_were_set, the_bytes_describe_themselves,
          format_1_stays_as_it_is, damaged_bytes_are_refused_or_harmless,
          a_loaded_save_is_migrated_and_then_announced,
          built_in_functions_are_stored_by_their_own_names,
          what_two_modules_hold_keeps_its_path_in_a_fork)
