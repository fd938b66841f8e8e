// Scripts on entities: callbacks, messages, timers, modules, classes and properties.
#include "tests/support/script.h"

#include "systems/script/script.h"

static const char *const logger =
    "local Logger = {properties = {name = '?'}}\n"
    "function Logger:say(what) state.log = (state.log or '') .. self.name .. '.' .. what .. ' ' "
    "end\n"
    "function Logger:start() self:say('start' .. game.tick()) end\n"
    "function Logger:update() self:say('update') end\n"
    "function Logger:plan() if state.planning then self:say('plan') end end\n"
    "function Logger:on_destroy() self:say('destroy') end\n"
    "function Logger:spawn(name)\n"
    "  return scene.spawn{script = {file = 'logger.lua', properties = {name = name}}}\n"
    "end\n"
    "return Logger\n";

static const char *logger_entity(const char *name) {
    return test_format("{\"id\": \"%s\", \"components\": {\"script\": {\"file\": \"logger.lua\", "
                       "\"properties\": {\"name\": \"%s\"}}}}",
                       name, name);
}

static TestGame start_loggers(void) {
    test_write("logger.lua", logger);
    test_write("main.scene.json",
               test_format("{\"entities\": [%s, %s]}", logger_entity("b"), logger_entity("a")));
    return test_game_start(".");
}

#define assert_log(game, text)                                                                     \
    assert_eval((game).instance, "local log = state.log state.log = '' return log", "\"" text "\"")

START_TEST(callbacks_run_in_scene_order) {
    TestGame game = start_loggers();
    assert_log(game, "b.start0 a.start0 ");
    test_eval(game.instance, "state.planning = true");
    test_step(game.instance, 1);
    assert_log(game, "b.update a.update b.plan a.plan ");
    test_eval(game.instance, "scene.find('b'):destroy()");
    test_step(game.instance, 1);
    assert_log(game, "b.destroy a.update a.plan ");
    test_game_close(&game);
}
END_TEST

START_TEST(a_spawned_script_starts_before_it_hears_anything) {
    TestGame game = start_loggers();
    test_eval(game.instance, "state.log = '' local a = scene.find('a'):script() "
                             "a:spawn('c') a:spawn('d'):send('say', 'hello') "
                             "a:spawn('e'):destroy() a:say('done')");
    assert_log(game, "d.start0 d.hello e.start0 e.destroy a.done c.start0 ");
    test_eval(game.instance, "scene.find('a'):script():after(0, 'spawn', 'f')");
    test_step(game.instance, 1);
    assert_log(game, "f.start1 b.update a.update c.update d.update f.update ");
    test_game_close(&game);
}
END_TEST

START_TEST(a_new_scene_starts_in_the_tick_that_brings_it) {
    test_write("next.scene.json", test_format("{\"entities\": [%s]}", logger_entity("n")));
    TestGame game = start_loggers();
    test_eval(game.instance, "state.log = '' scene.change('next.scene.json')");
    test_step(game.instance, 1);
    const char *log = test_eval(game.instance, "return state.log");
    assert_contains(log, "b.destroy");
    assert_contains(log, "destroy n.start1 \"");
    test_game_close(&game);
}
END_TEST

START_TEST(scripts_may_spawn_and_destroy_during_update) {
    TestGame game = test_script_game(
        NULL, "local Cell = {}\n"
              "function Cell:update()\n"
              "  state.updates = (state.updates or 0) + 1\n"
              "  for _ = 1, 2 do scene.spawn{script = {file = 'main.lua'}} end\n"
              "  self.entity:destroy()\n"
              "end\n"
              "function Cell:on_destroy() self.entity:destroy() assert(self.entity:alive()) end\n"
              "return Cell");
    test_step(game.instance, 10);
    assert_eval(game.instance, "return state.updates, scene.count()", "1023,1024");
    test_game_close(&game);
}
END_TEST

START_TEST(messages_reach_every_script_of_an_entity) {
    test_write("a.lua", "return {hit = function(self, n) self.hits = n return 'a', n end}");
    test_write("b.lua", "return {hit = function(self, n) self.hits = n * 2 return 'b' end}");
    TestGame game = test_script_game(NULL, NULL);
    assert_eval(game.instance,
                "local e = scene.spawn{script = {{file = 'a.lua'}, {file = 'b.lua'}}} state.e = e "
                "local who, n = e:send('hit', 4) "
                "return who, n, e:script().hits, e:script('b.lua').hits, e:script('c.lua'), "
                "select('#', e:send('unheard')), scene.spawn{}:script()",
                "\"a\",4,4,8,null,0,null");
    assert_eval(game.instance,
                "state.e:set('script', 'file', 'b.lua') "
                "return state.e:script().hits, state.e:send('hit', 1)",
                "null,\"b\"");
    test_eval(game.instance, "state.e:destroy()");
    assert_eval(game.instance, "return state.e:alive()", "false");
    assert_eval_fails(game.instance, "state.e:send('hit')", "chunk:1: entity:send: the entity has");
    assert_eval_fails(game.instance, "state.e:script()", "has been destroyed");
    assert_eval_fails(game.instance, "state.e:position()", "has been destroyed");
    test_game_close(&game);
}
END_TEST

START_TEST(timers_fire_on_their_tick_in_the_order_set) {
    TestGame game = test_script_game(
        NULL, "local T = {}\n"
              "function T:start()\n"
              "  state.rung = {}\n"
              "  self:after(0.5, 'ring', 'half') self:after(0.1 + 0.2, 'ring', 'first')\n"
              "  self:after(0.3, 'ring', 'second') self:after(0, 'ring', nil, 'x')\n"
              "  self:after(0.2, 'never') self:after(0.4, 'never')\n"
              "  state.cancelled = self:cancel_timers('never')\n"
              "end\n"
              "function T:ring(a, b) table.insert(state.rung, (a or b) .. game.tick()) end\n"
              "function T:never() error('rang') end\n"
              "return T");
    test_step(game.instance, 40);
    assert_eval(game.instance, "return state.rung, state.cancelled",
                "[\"x1\",\"first18\",\"second18\",\"half30\"],2");
    const char *self = "local self = scene.find('main'):script() ";
    assert_eval_fails(game.instance, test_format("%s self:after(1, 'rnig')", self),
                      "main.lua has no method \"rnig\" (did you mean \"ring\"?)");
    assert_eval_fails(game.instance, test_format("%s self:after(1, print)", self), "the name of");
    assert_eval_fails(game.instance, test_format("%s self:after(0/0, 'ring')", self), "seconds");
    assert_eval_fails(game.instance, test_format("%s self.after(1, 'ring')", self), "not \".\"");
    // The next script takes the slot of the dead one, but not its timer.
    test_eval(game.instance, test_format("%s self:after(0.1, 'never') self.entity:destroy() "
                                         "scene.spawn{script = {file = 'main.lua'}}",
                                         self));
    test_step(game.instance, 20);
    test_game_close(&game);
}
END_TEST

START_TEST(classes_construct_and_inherit) {
    test_write("lib/shapes.lua", "local Shape = class('Shape')\n"
                                 "Shape.properties = {sides = 0, solid = true}\n"
                                 "function Shape:init(size) self.size = size end\n"
                                 "function Shape:area() return self.size ^ 2 end\n"
                                 "function Shape.__eq(a, b) return a.size == b.size end\n"
                                 "return Shape");
    TestGame game = test_script_game(NULL, "local Box = class('Box', require 'lib.shapes')\n"
                                           "Box.properties = {sides = 4}\n"
                                           "return Box");
    assert_eval(game.instance,
                "local Box = require 'main' local self = scene.find('main'):script() "
                "return Box(3):area(), Box(2) == Box(2), tostring(Box(1)), self.sides, self.solid, "
                "getmetatable(self) == Box, require 'lib.shapes' == require 'lib/shapes'",
                "9.0,true,\"Box\",4,true,true,true");
    test_game_close(&game);
}
END_TEST

static const char *start_error(void) {
    TestGame game;
    TdError error;
    ck_assert(!test_game_try(".", &game, &error));
    test_game_close(&game);
    return test_format("%s", td_error_text(&error, (char[TD_ERROR_TEXT_SIZE]){0}));
}

START_TEST(a_bad_script_names_its_line_and_cause) {
    const char *const cases[][2] = {
        {"local A = {}\nfunction A:start(\nreturn A", "main.lua:3: "},
        {"\xef\xbb\xbflocal A = {}\r\n\r\nerror('boom')\r\n", "main.lua:3: boom"},
        {"local A = {}\nscore = 0", "main.lua:2: assignment to the global \"score\""},
        {"\nfunction update() end", "main.lua:2: assignment to the global \"update\""},
        {"\nscene.count()", "main.lua:2: scene.count cannot be used while main.lua loads"},
        {"\nstate.x = 1", "main.lua:2: state cannot be used while"},
        {"\nlocal x = math.random()", "main.lua:2: math.random cannot be used while"},
        {"\nfunction math.clamp() end", "main.lua:2: cannot add \"clamp\" to a built-in"},
        {"local A = {}", "main.lua:1: a script must return its table"},
        {"return {update = 3}", "\"update\" is a callback"},
        {"return {properties = {1}}", "must be a table of names"},
        {"\nrequire 'absent'", "main.lua:2: "},
        {"\nrequire 'lib.a'", "(main.lua -> lib/a.lua -> main.lua)"},
        {"\nrequire 'lib.a.lua'", "main.lua:2: require takes a name"},
        {"\nrequire 'lib.broken'", "lib/broken.lua:2: "},
        {"\nrequire 'lib.broken'", "called from main.lua:2"},
        {"\x1bLuaT", "compiled Lua"},
        {"return {start = function()\n error({})\nend}", "main.lua:2: error() was given a table"},
        {"return {start = function()\n error('plain', 0)\nend}", "main.lua:2: plain"},
        {"return {start = function(self)\n self.entity:postion()\nend}",
         "main.lua:2: attempt to call a nil value (method 'postion') (did you mean \"position\"?)"},
        {"return {start = function()\n os.time()\nend}", "scripts have no os"},
        {"local function f() return f() + 1 end\nreturn {start = f}", "main.lua:1: stack overflow"},
        {"return {start = function(self)\n self.entity:send('start') end}", "stack overflow"},
        {"\nproperty.number{mni = 1}",
         "main.lua:2: property.number has no option \"mni\" (did you"},
        {"\nproperty.choice{'a', default = 'b'}", "main.lua:2: property.choice takes"},
        {"\nproperty.asset('imgae')", "(did you mean \"image\"?)"},
    };
    test_write("lib/a.lua", "require 'main'");
    test_write("lib/broken.lua", "\nx = = 1");
    for (size_t i = 0; i < TD_COUNT(cases); i++) {
        test_write_script_project("{\"budget_ms\": 0}", cases[i][0]);
        assert_contains(start_error(), cases[i][1]);
    }
}
END_TEST

START_TEST(an_error_keeps_a_long_file_name_whole) {
    const char *file = "a folder with a long name/another: just as long as that/"
                       "and_a_script_below_both.lua";
    test_write(file, "return {start = function()\n local x = nil + 1\nend}");
    test_write(
        "main.scene.json",
        test_format("{\"entities\": [{\"components\": {\"script\": {\"file\": \"%s\"}}}]}", file));
    assert_contains(start_error(), test_format("%s:2: attempt to perform", file));
}
END_TEST

static void write_typed(const char *properties) {
    test_write_script_project(
        NULL,
        "return {properties = {speed = 1.5, lives = 3, name = 'x', on = false,\n"
        "  path = {{0.0, 0.0}}, target = property.entity(), ai = property.asset('script'),\n"
        "  gait = property.choice{'walk', 'run'}, size = property.number{2, min = 1, max = 5}}}");
    test_write(
        "main.scene.json",
        test_format("{\"entities\": [{\"id\": \"main\", \"components\": {\"script\": {\n"
                    "\"file\": \"main.lua\", \"properties\": {\n%s}}}}, {\"id\": \"later\"}]}",
                    properties));
}

START_TEST(properties_take_their_declared_types) {
    write_typed("\"speed\": 2, \"lives\": 5.0, \"target\": \"later\", \"ai\": \"main.lua\", "
                "\"gait\": \"run\", \"path\": [[1, 2]]");
    TestGame game = test_game_start(".");
    assert_eval(
        game.instance,
        "local s = scene.find('main'):script() return math.type(s.speed), math.type(s.lives), "
        "s.target == scene.find('later'), s.ai, s.gait, s.size, s.on, math.type(s.path[1][2])",
        "\"float\",\"integer\",true,\"main.lua\",\"run\",2,false,\"float\"");
    assert_eval(
        game.instance,
        "local a = scene.spawn{script = {file = 'main.lua'}}:script() a.path[1][1] = 7 "
        "local b = scene.spawn{script = {file = 'main.lua', properties = {target = a.entity}}} "
        "b:set('script', 'properties', {lives = 9}) b = b:script() "
        "return b.path[1][1], b.target == a.entity, a.target, b.gait, b.lives",
        "0.0,true,null,\"walk\",9");
    assert_eval_fails(game.instance,
                      "\nscene.spawn{script = {file = 'main.lua', properties = {sped = 1}}}",
                      "chunk:2: ");
    assert_eval(game.instance, "return scene.count()", "4");
    test_game_close(&game);
}
END_TEST

START_TEST(a_bad_property_names_its_line_in_the_scene) {
    const char *const cases[][2] = {
        {"\"sped\": 1", "main.lua has no property \"sped\" (did you mean \"speed\"?)"},
        {"\"speed\": \"fast\"", "property \"speed\" of main.lua: expected a number"},
        {"\"lives\": 2.5", "write its default as 3.0"},
        {"\"size\": 6", "expected 5 or less, found 6"},
        {"\"on\": 1", "true or false"},
        {"\"name\": 1", "a string"},
        {"\"path\": 1", "a list or an object"},
        {"\"gait\": \"rnu\"", "one of \"walk\", \"run\""},
        {"\"target\": \"nobody\"", "no entity has the id \"nobody\""},
        {"\"ai\": \"Main.lua\"", "main.lua"},
    };
    for (size_t i = 0; i < TD_COUNT(cases); i++) {
        write_typed(cases[i][0]);
        const char *text = start_error();
        assert_contains(text, "main.scene.json:3: ");
        assert_contains(text, cases[i][1]);
    }
}
END_TEST

START_TEST(checking_a_file_runs_only_its_top_level) {
    test_write("good.lua", "return {start = function() error('started') end}");
    test_write("bad.lua", "\nlimit = 3");
    TestGame game = test_script_game(NULL, NULL);
    const uint64_t before = test_hash(game.instance);
    TdError error;
    assert_ok(td_script_check(game.instance, "good.lua", &error));
    assert_fails(td_script_check(game.instance, "bad.lua", &error), "bad.lua:2: assignment");
    ck_assert_uint_eq(test_hash(game.instance), before);
    test_game_close(&game);
}
END_TEST

static void keep_line(void *lines, TdLogLevel level, const char *line) {
    td_buffer_format(lines, "%s %s\n", level == TD_LOG_OUTPUT ? "out" : "log", line);
}

START_TEST(a_fork_repeats_no_output_and_no_warning) {
    TestGame game = test_script_game(NULL, NULL);
    test_write("loud.lua", "print('loading', 1, {})\nreturn {Update = function() end}");
    TdError error;
    TdBuffer lines = {0};
    const TdLog log = {keep_line, &lines};
    TdGameInstance *loud = td_instance_fork(game.instance, &(TdForkDef){{.log = &log}}, &error);
    test_eval(loud, "scene.spawn{script = {file = 'loud.lua'}}");
    td_instance_destroy(td_instance_fork(loud, NULL, &error));
    ck_assert_str_eq(
        td_buffer_text(&lines),
        "out loading\t1\ttable\n"
        "log loud.lua:2: warning: the engine never calls \"Update\" (did you mean \"update\"?)\n");
    td_instance_destroy(loud);
    td_buffer_free(&lines);
    test_game_close(&game);
}
END_TEST

TEST_MAIN(a_fork_repeats_no_output_and_no_warning, callbacks_run_in_scene_order,
          a_spawned_script_starts_before_it_hears_anything,
          a_new_scene_starts_in_the_tick_that_brings_it,
          scripts_may_spawn_and_destroy_during_update, messages_reach_every_script_of_an_entity,
          timers_fire_on_their_tick_in_the_order_set, classes_construct_and_inherit,
          a_bad_script_names_its_line_and_cause, an_error_keeps_a_long_file_name_whole,
          properties_take_their_declared_types, a_bad_property_names_its_line_in_the_scene,
          checking_a_file_runs_only_its_top_level)
