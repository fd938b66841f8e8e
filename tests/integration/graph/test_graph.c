// Node graphs as scripts: what they do, how they wait, and what is said of a faulty one.
#include "runtime/game/save.h"
#include "scripting/graph/graph.h"
#include "tests/plugins/tally.h"
#include "tests/support/script.h"

#define NODE(id, type, ...) "{\"id\": \"" id "\", \"type\": \"" type "\", " #__VA_ARGS__ "}"
#define START(next)                                                                                \
    "{\"id\": \"start\", \"type\": \"on.start\", \"flow\": {\"next\": \"" next "\"}}"

// The function `note` appends its value to the variable `log`.
#define NOTES                                                                                      \
    NODE("log", "variable", "values"                                                               \
         : {"name" : "log", "type" : "table"}),                                                    \
        NODE("note", "function", "values"                                                          \
             : {"name" : "note", "pins" : "(what: any)"}, "flow"                                   \
             : {"next" : "append"}),                                                               \
        NODE("get_log", "get", "values"                                                            \
             : {"name" : "log"}),                                                                  \
        NODE("append", "append", "wires"                                                           \
             : {"list" : "get_log.value", "value" : "note.what"})
#define LOG "return table.concat(scene.find('main'):script().log, ' ')"

// Node N, from 1, is on line N + 1.
static void write_graph(const char *path, const char *const *nodes) {
    const char *text = "{\"format\": 1, \"nodes\": [";
    for (; *nodes; nodes++)
        text = test_format("%s\n%s,", text, *nodes);
    test_write(path, test_format("%s]}", text));
}

static void write_game(const char *const *nodes) {
    write_graph("main.graph.json", nodes);
    test_write("project.json", SOURCE({"start_scene": "main.scene.json", "extensions": {"script": {"budget_ms": 1000}}}));
    test_write("main.scene.json",
               SOURCE({"entities": [{"id": "main", "components": {"script": {"file": "main.graph.json"}}}]}));
}

static TestGame start(const char *const *nodes) {
    write_game(nodes);
    return test_game_start(".");
}

static void assert_refused(const char *const *nodes, const char *part) {
    write_game(nodes);
    TestGame game;
    TdError error;
    assert_fails(test_game_try(".", &game, &error), part);
    test_game_close(&game);
}

START_TEST(a_graph_may_name_a_schema) {
    write_game(TD_NAMES(NOTES));
    test_write("main.graph.json", "{\"$schema\": \"mine.json\", \"nodes\": []}");
    TestGame game = test_game_start(".");
    test_game_close(&game);
}
END_TEST

START_TEST(flows_branch_loop_and_rejoin) {
    TestGame game = start(TD_NAMES(NOTES, START("loop"),
                                   NODE("loop", "repeat", "values"
                                        : {"to" : 4}, "flow"
                                        : {"body" : "test", "done" : "each"}),
                                   NODE("rest", "remainder", "values"
                                        : {"b" : 2}, "wires"
                                        : {"a" : "loop.index"}),
                                   NODE("even", "equal", "values"
                                        : {"b" : 0}, "wires"
                                        : {"a" : "rest.result"}),
                                   NODE("test", "branch", "wires"
                                        : {"condition" : "even.result"}, "flow"
                                        : {"yes" : "mark", "no" : "both"}),
                                   NODE("mark", "call", "values"
                                        : {"name" : "note", "what" : "even"}, "flow"
                                        : {"next" : "both"}),
                                   NODE("sum", "subtract", "values"
                                        : {"b" : -1}, "wires"
                                        : {"a" : "loop.index"}),
                                   NODE("twice", "multiply", "values"
                                        : {"b" : 2}, "wires"
                                        : {"a" : "sum.result"}),
                                   NODE("both", "call", "values"
                                        : {"name" : "note"}, "wires"
                                        : {"what" : "twice.result"}),
                                   NODE("each", "each", "values"
                                        : {"list" : [ "$1", "\"b" ]}, "flow"
                                        : {"body" : "item"}),
                                   NODE("item", "call", "values"
                                        : {"name" : "note"}, "wires"
                                        : {"what" : "each.item"})));
    assert_eval(game.instance, LOG, "\"4 even 6 8 even 10 $1 \\\"b\"");
    test_game_close(&game);
}
END_TEST

START_TEST(fields_lua_modules_and_used_graphs_are_nodes) {
    test_write("lib/sums.lua", "---@node double(n: number) -> number -- Twice as much.\n"
                               "return {double = function(n) return 2 * n end}");
    write_graph("more.graph.json",
                TD_NAMES(NODE("start", "function", "values"
                              : {"name" : "more", "pins" : "(n: number) -> number"}, "flow"
                              : {"next" : "give"}),
                         NODE("sum", "add", "values"
                              : {"b" : 1}, "wires"
                              : {"a" : "start.n"}),
                         NODE("give", "return", "values"
                              : {"name" : "more"}, "wires"
                              : {"result" : "sum.result"})));
    TestGame game = start(
        TD_NAMES(START("move"),
                 NODE("sums", "use", "values"
                      : {"file" : "lib/sums.lua"}),
                 NODE("other", "use", "values"
                      : {"file" : "more.graph.json"}),
                 NODE("size", "property", "values"
                      : {"name" : "size", "default" : 5}),
                 NODE("get", "get", "values"
                      : {"name" : "size"}),
                 NODE("a", "lib.sums/double", "wires"
                      : {"n" : "get.value"}),
                 NODE("b", "call", "values"
                      : {"name" : "more"}, "wires"
                      : {"n" : "a.result"}),
                 NODE("c", "lua", "values"
                      : {"pins" : "(n: number) -> number", "code" : "return n * self.size"}, "wires"
                      : {"n" : "b.result"}),
                 NODE("d", "call_module", "values"
                      : {
                          "module" : "lib.sums",
                          "name" : "double",
                          "pins" : "(n: number) -> number",
                          "n" : 4
                      }),
                 NODE("v", "vec3", "wires"
                      : {"x" : "c.result", "y" : "d.result"}),
                 NODE("move", "set.transform.position", "wires"
                      : {"value" : "v.result"})));
    assert_eval(game.instance, "local x, y = scene.find('main'):position() return x == 55, y == 8",
                "true,true");
    test_game_close(&game);
}
END_TEST

static void finish_cutscene(TdGameInstance *instance) {
    assert_eval(instance, LOG, "\"1\"");
    test_step(instance, 14);
    assert_eval(instance, LOG, "\"1\"");
    test_step(instance, 1);
    assert_eval(instance, LOG, "\"1 2\"");
    test_step(instance, 5);
    assert_eval(instance, "state.go = true scene.find('main'):send('say', 'early')", "");
    test_step(instance, 1);
    assert_eval(instance,
                "scene.find('main'):send('say', 'hello') scene.find('main'):send('say', 'late')",
                "");
    assert_eval(instance, LOG, "\"1 2 hello\"");
}

START_TEST(waits_survive_a_fork_a_save_and_a_rewind) {
    TestGame game =
        start(TD_NAMES(NOTES, START("parts"),
                       NODE("parts", "sequence", "flow"
                            : {"first" : "loop", "second" : "hold", "third" : "listen"}),
                       NODE("loop", "repeat", "values"
                            : {"to" : 2}, "flow"
                            : {"body" : "pause"}),
                       NODE("pause", "wait", "values"
                            : {"seconds" : 0.5}, "flow"
                            : {"next" : "count"}),
                       NODE("count", "call", "values"
                            : {"name" : "note"}, "wires"
                            : {"what" : "loop.index"}),
                       NODE("go", "get_state", "values"
                            : {"key" : "go"}),
                       NODE("hold", "wait_until", "wires"
                            : {"condition" : "go.value"}),
                       NODE("listen", "wait_message", "values"
                            : {"name" : "say"}, "flow"
                            : {"next" : "said"}),
                       NODE("said", "call", "values"
                            : {"name" : "note"}, "wires"
                            : {"what" : "listen.value"})));
    test_step(game.instance, 45);
    TdError error;
    TdGameInstance *fork = td_instance_fork(game.instance, NULL, &error);
    TdSave *save = td_save_capture(game.instance, &(TdSaveDef){0}, &error);
    assert_ok(fork && save);
    finish_cutscene(game.instance);
    finish_cutscene(fork);
    ck_assert_uint_eq(test_hash(fork), test_hash(game.instance));
    assert_ok(td_save_restore(save, game.instance, &error));
    finish_cutscene(game.instance);
    ck_assert_uint_eq(test_hash(fork), test_hash(game.instance));
    td_save_destroy(save);
    td_instance_destroy(fork);
    test_game_close(&game);
}
END_TEST

START_TEST(a_wait_for_an_event_is_saved_to_a_file) {
    write_game(TD_NAMES(
        NOTES, START("slide"),
        NODE("slide", "entity:tween", "values"
             : {"component" : "transform", "field" : "position", "to" : [ 1, 0, 0 ], "seconds" : 1},
               "flow"
             : {"next" : "end"}),
        NODE("end", "wait.tween_ended", "flow"
             : {"next" : "name"}),
        NODE("name", "call", "values"
             : {"name" : "note"}, "wires"
             : {"what" : "end.name"})));
    ck_assert_str_eq(test_run("tandem-player . --headless --ticks 30 --save half.save").err, "");
    TestRun run = test_run(
        "tandem-player . --headless --load half.save --ticks 40 --verify --eval \"%s\"", LOG);
    assert_contains(run.out, "position");
}
END_TEST

START_TEST(check_names_every_faulty_node) {
    write_game(TD_NAMES(START("gone"),
                        NODE("gone", "scene.fnid", "values"
                             : {"id" : "a"}),
                        NODE("text", "join", "at"
                             : [ 0, 0 ]),
                        NODE("sum", "add", "wires"
                             : {"a" : "text.result"}),
                        NODE("ring", "add", "wires"
                             : {"a" : "ring.result"}),
                        NODE("bare", "scene.find", "at"
                             : [ 0, 0 ]),
                        NODE("typo", "wait", "values"
                             : {"second" : 1}),
                        NODE("lost", "negate", "wires"
                             : {"a" : "nobody.result"}),
                        NODE("unset", "get", "values"
                             : {"name" : "speed"}),
                        NODE("bare", "self", "at"
                             : [ 0, 0 ])));
    TestRun run = test_run("tandem check .");
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.err, "main.graph.json:3: node \"gone\": nothing declares the type "
                             "\"scene.fnid\" (did you mean \"scene.find\"?)");
    assert_contains(
        run.err, ":5: node \"sum\": \"a\" takes the type number, but \"text.result\" gives string");
    assert_contains(run.err, ":6: node \"ring\": the wire to \"a\" makes a cycle");
    assert_contains(run.err, ":7: node \"bare\": \"id\" needs a wire or a value");
    assert_contains(run.err,
                    ":8: node \"typo\": it has no input \"second\" (did you mean \"seconds\"?)");
    assert_contains(run.err, ":9: node \"lost\": \"a\" is joined to \"nobody\"");
    assert_contains(run.err, ":10: node \"unset\": the graph has no variable called \"speed\"");
    assert_contains(run.err, ":11: node \"bare\": another node has this id");

    write_game(TD_NAMES(START("make"), NODE("make", "scene.spawn", "values"
                                            : {"what" : "none.scene.json"})));
    assert_contains(test_run("tandem check .").err, "main.graph.json:3: node \"make\"");
}
END_TEST

START_TEST(errors_name_their_nodes) {
    assert_refused(TD_NAMES(START("paint"), NODE("paint", "set.sprite.layer", "at"
                                                 : [ 0, 0 ])),
                   "main.graph.json:3: node \"paint\": ");
    assert_refused(TD_NAMES(START("spin"), NODE("spin", "while", "values"
                                                : {"condition" : true})),
                   "main.graph.json:3: node \"spin\": ");
    assert_refused(TD_NAMES(START("code"), NODE("code", "lua", "values"
                                                : {"code" : "x = = 1"})),
                   "main.graph.json:3: node \"code\": unexpected symbol");
    assert_refused(
        TD_NAMES(START("code"), NODE("code", "lua", "values"
                                     : {"code" : "\nerror('no')"})),
        "main.graph.json:3: node \"code\": no\n  called from main.graph.json:3, node \"code\"");
    assert_refused(TD_NAMES(START("show"),
                            NODE("show", "print", "wires"
                                 : {"value" : "dice.result"}, "flow"
                                 : {"next" : "dice"}),
                            NODE("dice", "random", "at"
                                 : [ 0, 0 ])),
                   "node \"show\": \"value\" reads \"dice\", which may not have run");
    assert_refused(TD_NAMES(START("loop"), NODE("loop", "repeat", "flow"
                                                : {"body" : "loop"})),
                   "node \"loop\": a flow inside it leads back");
    assert_refused(TD_NAMES("3"), "main.graph.json:2: node");
}
END_TEST

START_TEST(a_flow_in_steps_may_not_read_what_has_not_run) {
    const char *dice = NODE("dice", "random", "flow"
                            : {"next" : "show"}),
               *show = NODE("show", "print", "wires"
                            : {"value" : "dice.result"}),
               *refusal = "node \"show\": \"value\" reads \"dice\", which may not have run";
    assert_refused(TD_NAMES(START("test"), dice, show,
                            NODE("test", "branch", "values"
                                 : {"condition" : false}, "flow"
                                 : {"yes" : "dice", "no" : "show"})),
                   refusal);
    assert_refused(TD_NAMES(START("parts"), show,
                            NODE("dice", "random", "at"
                                 : [ 0, 0 ]),
                            NODE("parts", "sequence", "flow"
                                 : {"first" : "pause", "second" : "dice"}),
                            NODE("pause", "wait", "flow"
                                 : {"next" : "show"})),
                   refusal);
    assert_refused(TD_NAMES(START("dice"),
                            NODE("dice", "repeat", "flow"
                                 : {"body" : "pause", "done" : "show"}),
                            NODE("pause", "wait", "at"
                                 : [ 0, 0 ]),
                            NODE("show", "print", "wires"
                                 : {"value" : "dice.index"})),
                   refusal);

    TestGame game = start(TD_NAMES(NOTES, START("parts"),
                                   NODE("parts", "sequence", "flow"
                                        : {"first" : "pause", "second" : "show"}),
                                   NODE("pause", "wait", "values"
                                        : {"seconds" : 0}, "flow"
                                        : {"next" : "kept"}),
                                   NODE("kept", "remember", "values"
                                        : {"value" : 7}),
                                   NODE("show", "call", "values"
                                        : {"name" : "note"}, "wires"
                                        : {"what" : "kept.value"})));
    test_step(game.instance, 2);
    assert_eval(game.instance, LOG, "\"7\"");
    test_game_close(&game);
}
END_TEST

START_TEST(names_and_defaults_mean_what_was_declared) {
    TestGame game =
        start(TD_NAMES(NOTES, START("pause"),
                       NODE("pause", "wait", "values"
                            : {"seconds" : 0}, "flow"
                            : {"next" : "show"}),
                       NODE("like_a_step", "variable", "values"
                            : {"name" : "resume_pause", "type" : "integer", "default" : 3}),
                       NODE("get", "get", "values"
                            : {"name" : "resume_pause"}),
                       NODE("same", "lua", "values"
                            : {"pins" : "(code: any) -> any", "code" : "return code"}, "wires"
                            : {"code1" : "get.value"}),
                       NODE("show", "call", "values"
                            : {"name" : "note"}, "wires"
                            : {"what" : "same.result"}),
                       NODE("echo", "function", "values"
                            : {"name" : "echo", "pins" : "(n: integer = 2) -> integer"}, "flow"
                            : {"next" : "give"}),
                       NODE("give", "return", "values"
                            : {"name" : "echo"}, "wires"
                            : {"result" : "echo.n"})));
    test_step(game.instance, 2);
    assert_eval(game.instance, LOG, "\"3\"");
    assert_eval(game.instance,
                "local main = scene.find('main') return main:send('echo'), main:send('echo', 5)",
                "2,5");
    test_game_close(&game);

    assert_refused(TD_NAMES(NOTES, START("give"),
                            NODE("give", "return", "values"
                                 : {"name" : "note"})),
                   "node \"give\": it ends the function \"note\", but is in the flow of \"start\"");
    assert_refused(TD_NAMES(NODE("flag", "variable", "values"
                                 : {"name" : "on_destroy"})),
                   "node \"flag\": \"on_destroy\" is an event's callback");
    assert_refused(TD_NAMES(NODE("sum", "lua", "at"
                                 : [ 0, 0 ]),
                            NODE("total", "variable", "values"
                                 : {"name" : "lua_sum"})),
                   "node \"total\": the node \"sum\" needs the name");
}
END_TEST

START_TEST(a_short_flow_may_need_more_values_than_lua_has_locals) {
    const char *nodes = NODE("v0", "math.abs", "values" : {"a" : -4});
    for (int i = 1; i <= 20; i++)
        nodes = test_format(
            "%s, {\"id\": \"v%d\", \"type\": \"math.abs\", \"wires\": {\"a\": \"v%d.result\"}}, "
            "{\"id\": \"n%d\", \"type\": \"set_state\", \"values\": {\"key\": \"n\"}, "
            "\"wires\": {\"value\": \"v20.result\"}, \"flow\": {\"next\": \"n%d\"}}",
            nodes, i, i - 1, i, i + 1);
    TestGame game = start(TD_NAMES(START("n1"), nodes, NODE("n21", "sequence", "at" : [ 0, 0 ])));
    assert_eval(game.instance, "return state.n", "4");
    test_game_close(&game);
}
END_TEST

START_TEST(start_keeps_what_a_spawner_filled_in) {
    write_graph("shot.graph.json",
                TD_NAMES(NODE("owner", "variable", "values"
                              : {"name" : "owner", "type" : "entity"}),
                         NODE("path", "variable", "values"
                              : {"name" : "path", "type" : "table", "default" : [ 1, 2 ]})));
    test_write("shot.scene.json",
               SOURCE({"entities": [{"id": "shot", "components": {"script": {"file": "shot.graph.json"}}}]}));
    test_write("gun.lua", "return {fire = function() state.shot = scene.spawn('shot.scene.json')\n"
                          "state.shot:script().owner = scene.find('main') end}");
    TestGame game = start(TD_NAMES(START("fire"), NODE("fire", "call_module", "values"
                                                       : {"module" : "gun", "name" : "fire"})));
    test_step(game.instance, 1);
    assert_eval(
        game.instance,
        "local shot = state.shot:script() return shot.owner == scene.find('main'), #shot.path",
        "true,2");
    test_game_close(&game);
}
END_TEST

// Feeds every input of a type from a Lua node, and reads every output.
static const char *wired_graph(const TdNodeType *type) {
    const char *wires = "";
    for (uint32_t i = 0; i < type->inputs.count; i++)
        wires = test_format("%s\"%s\": \"any.result\",", wires, type->inputs.items[i].name);
    const bool flows = td_node_has_entry(type);
    return test_format(
        "{\"nodes\": [%s, %s, {\"id\": \"it\", \"type\": \"%s\", \"wires\": {%s}}, {\"id\": "
        "\"show\", \"type\": \"print\", \"wires\": {\"value\": \"%s%s\"}}]}",
        flows ? START("it") : START("show"),
        NODE("any", "lua", "values"
             : {"pins" : "() -> any"}),
        type->name, wires, flows || !type->outputs.count ? "any." : "it.",
        flows || !type->outputs.count ? "result" : type->outputs.items[0].name);
}

START_TEST(every_type_of_node_compiles_to_lua) {
    TestGame game = start(TD_NAMES(NULL));
    TdGraph graph = {0};
    TdError error;
    assert_ok(
        td_graph_compile(&graph, &(TdGraphDef){game.registry, "none"}, test_json("[]"), &error));
    ck_assert_uint_gt(graph.types.count, 400);
    for (uint32_t i = 0; i < graph.types.count; i++) {
        const TdNodeType *type = &graph.types.items[i];
        ck_assert_msg(td_graph_find_type(&graph, type->name) == type, "two are %s", type->name);
        // The fields' nodes are all made alike, so one component stands for the rest.
        const bool field = !strncmp(type->name + 1, "et.", 3) && !strstr(type->name, ".sprite.");
        if (!field && type->role != TD_NODE_EVENT &&
            !(type->inputs.count && type->inputs.items[0].setting))
            test_write(test_format("type%u.graph.json", i), wired_graph(type));
    }
    td_graph_free(&graph);
    test_game_close(&game);
    ck_assert_str_eq(test_run("tandem check .").err, "");
}
END_TEST

START_TEST(a_plugin_function_is_a_node) {
    write_tally_project();
    build_plugin(TALLY_SOURCE, "", "plugins/tally" SO);
    write_graph("a.graph.json", TD_NAMES(START("show"),
                                         NODE("read", "tally.read", "values"
                                              : {"of" : "a"}),
                                         NODE("show", "print", "wires"
                                              : {"value" : "read.count"})));
    ck_assert_str_eq(test_run("tandem graph a.graph.json").out,
                     "-- Compiled from a node graph.\nlocal Graph = {properties = {}}\n\nfunction "
                     "Graph:start()\n"
                     "  local read_count, read_updates = tally.read(self.entity:find(\"a\"))\n  "
                     "print(read_count)\nend\n\nreturn Graph\n");
}
END_TEST

START_TEST(the_sample_game_is_lost_and_begun_again) {
    const char *play =
        "tandem-player " TEST_SOURCE_DIR "/projects/nodes --headless --input keys.jsonl "
        "--eval \"return scene.find('banner'):get('text', 'text')\"";
    test_write("keys.jsonl", "{\"tick\": 1500, \"action\": \"again\", \"value\": 1}\n");
    assert_contains(test_run("%s --ticks 1499", play).out, "Game over");
    assert_contains(test_run("%s --ticks 1510", play).out, "3");
}
END_TEST

TEST_MAIN(a_graph_may_name_a_schema, flows_branch_loop_and_rejoin,
          fields_lua_modules_and_used_graphs_are_nodes, waits_survive_a_fork_a_save_and_a_rewind,
          a_wait_for_an_event_is_saved_to_a_file, check_names_every_faulty_node,
          errors_name_their_nodes, a_flow_in_steps_may_not_read_what_has_not_run,
          names_and_defaults_mean_what_was_declared,
          a_short_flow_may_need_more_values_than_lua_has_locals,
          start_keeps_what_a_spawner_filled_in, every_type_of_node_compiles_to_lua,
          a_plugin_function_is_a_node, the_sample_game_is_lost_and_begun_again)
