// The animator as scripts see it: clips, fades, blends, events, machines and bones.
#include "resources/reload.h"
#include "tests/integration/animation/puppet.h"

#include <stdlib.h>

#define P "scene.find('p')"
#define WITH_MACHINE "\"machine\": \"puppet.animator.json\""

static const char machine[] = SOURCE(
    "parameters": [{"name": "speed"}, {"name": "hurt", "type": "boolean"},
                   {"name": "kick", "type": "trigger"}, {"name": "slow", "smoothing": 0.5}],
    "states": [{"name": "move", "parameter": "speed",
                "blend": [{"clip": "walk", "at": 1}, {"clip": "run", "at": 3}]},
               {"name": "shoot", "clip": "run", "loop": false}, {"name": "left"}],
    "transitions": [{"from": ["move"], "to": "shoot", "when": ["kick", "speed <= 2"]},
                    {"from": ["shoot"], "to": "move", "exit_time": 1},
                    {"to": "left", "when": ["hurt"], "fade": 0},
                    {"from": ["left"], "to": "move", "when": ["not hurt"], "exit_time": 2}],
    "events": [{"clip": "walk", "time": 1, "name": "end"}, {"clip": "walk", "name": "start"},
               {"clip": "walk", "time": 0.25, "name": "step"},
               {"clip": "run", "time": 0.25, "name": "step"}]);

// The puppet "p" logs its events, and has a child "held".
static void write_game(const char *animator) {
    puppet_write();
    test_write("log.lua", "local Log = {}\n"
                          "local function note(text) state.log = state.log .. text .. ' ' end\n"
                          "function Log:start() state.log = '' end\n"
                          "function Log:on_clip_event(name) note(name) end\n"
                          "function Log:on_clip_ended(name) note(name .. '@' .. game.tick()) end\n"
                          "function Log:on_animator_state(to, from) note(from .. '>' .. to) end\n"
                          "return Log\n");
    test_write("main.scene.json",
               test_format("{\"entities\": [{\"id\": \"p\", \"components\": {\"script\": "
                           "{\"file\": \"log.lua\"}, \"model\": {\"file\": \"puppet.gltf\"},\n"
                           "\"animator\": {%s}}}, {\"id\": \"held\", \"parent\": \"p\", "
                           "\"components\": {\"attachment\": {\"bone\": \"hand\", "
                           "\"offset\": [0, 0, 1]}}}]}",
                           animator));
}

static TestGame start(const char *animator) {
    write_game(animator);
    puppet_write_machine(machine);
    return test_game_start(".");
}

static double number(TdGameInstance *instance, const char *expression) {
    return strtod(test_eval(instance, test_format("return (%s)", expression)), NULL);
}

static double hip(TdGameInstance *instance) {
    return number(instance, "animator.bone(" P ", 'hip')");
}

#define assert_near(a, b) ck_assert_double_eq_tol(a, b, 1e-3)

START_TEST(a_clip_loops_or_holds_its_end) {
    TestGame game = start("\"state\": \"walk\", \"speed\": 2");
    test_step(game.instance, 45);
    assert_near(hip(game.instance), 0.5);
    test_eval(game.instance, P ":set('animator', 'loop', false)");
    test_step(game.instance, 100);
    assert_near(hip(game.instance), 1);
    assert_eval(game.instance, "return state.log, animator.state(" P ")",
                "\"walk@60 \",\"walk\",1.0,true");
    test_eval(game.instance, "animator.play(" P ", 'walk', 0)");
    test_step(game.instance, 3);
    test_eval(game.instance,
              "animator.play(" P ", 'walk') " P ":set('animator', 'playing', false)");
    test_step(game.instance, 3);
    assert_near(hip(game.instance), 0.1);
    assert_eval_fails(game.instance, "animator.play(" P ", 'wlak')",
                      "no clip \"wlak\" (did you mean \"walk\"?)");
    assert_eval_fails(game.instance, "animator.set(" P ", 'speed', 1)", "with a \"machine\"");
    test_game_close(&game);
}
END_TEST

START_TEST(interrupted_fades_do_not_pop) {
    TestGame game = start("\"state\": \"left\"");
    test_step(game.instance, 1);
    test_eval(game.instance, "animator.play(" P ", '', 0.5)");
    test_step(game.instance, 15);
    assert_near(hip(game.instance), -1);
    for (int i = 0; i < 200; i++) {
        double before = hip(game.instance);
        test_eval(game.instance,
                  test_format("animator.play(" P ", '%s', 0.5)", i % 3 ? "turn" : "left"));
        assert_near(hip(game.instance), before);
        test_step(game.instance, 1);
        ck_assert_double_lt(fabs(hip(game.instance) - before), 0.2);
    }
    test_eval(game.instance, "animator.play(" P ", 'left', 0.5)");
    test_step(game.instance, 30);
    assert_near(hip(game.instance), -2);
    test_game_close(&game);
}
END_TEST

START_TEST(a_blend_keeps_its_clips_in_step) {
    TestGame game = start(WITH_MACHINE);
    test_eval(game.instance, "animator.set(" P ", 'speed', 2)");
    test_step(game.instance, 20); // one and a half loops a second
    assert_near(hip(game.instance), (0.5 + 2) / 2);
    test_eval(game.instance, "animator.set(" P ", 'speed', 9)");
    assert_near(hip(game.instance), 2);
    test_eval(game.instance, "animator.set(" P ", 'speed', -9) animator.set(" P ", 'slow', 1)");
    assert_near(hip(game.instance), 0.5);
    test_step(game.instance, 30);
    assert_near(number(game.instance, "animator.get(" P ", 'slow')"), 1 - exp(-1));
    test_game_close(&game);
}
END_TEST

START_TEST(each_event_is_raised_once_at_any_speed) {
    static const double speeds[] = {0.7, 1, 13, 60, 100};
    for (size_t i = 0; i < TD_COUNT(speeds); i++) {
        TestGame game = start(test_format(WITH_MACHINE ", \"speed\": %g", speeds[i]));
        test_step(game.instance, 120);
        const char *expected = "";
        for (int loop = 0; loop < (int)(2 * speeds[i]); loop++)
            expected = test_format("%sstart step end ", expected);
        assert_eval(game.instance, "return state.log",
                    test_format("\"%sstart %s\"", expected, i ? "" : "step "));
        test_game_close(&game);
    }
    // Both clips have a step, at different phases, and the blend swings between them.
    TestGame game = start(WITH_MACHINE);
    double phase = 0;
    for (int i = 0, loops = 0; loops < 10; i++) {
        test_eval(game.instance, test_format("animator.set(" P ", 'speed', 2 + math.sin(%d))", i));
        test_step(game.instance, 1);
        double next = number(game.instance, "select(2, animator.state(" P "))");
        loops += next < phase;
        phase = next;
    }
    assert_eval(game.instance, "return select(2, state.log:gsub('step', ''))", "10");
    test_eval(game.instance,
              "state.log = '' animator.set(" P ", 'speed', 0) animator.seek(" P ", 0.6)");
    test_step(game.instance, 1);
    assert_eval(game.instance, "return state.log", "\"\"");
    test_game_close(&game);
}
END_TEST

#define STATE "return (animator.state(" P "))"

START_TEST(a_machine_follows_its_transitions) {
    TestGame game = start(WITH_MACHINE);
    test_eval(game.instance, "animator.set(" P ", 'speed', 3) animator.trigger(" P ", 'kick')");
    test_step(game.instance, 5);
    assert_eval(game.instance, STATE ", animator.get(" P ", 'kick')", "\"move\",true");
    test_eval(game.instance, "animator.set(" P ", 'speed', 1) state.log = ''");
    test_step(game.instance, 31);
    assert_eval(game.instance, "return state.log, animator.get(" P ", 'kick')",
                "\"move>shoot step shoot@35 shoot>move start \",false");
    test_eval(game.instance, "animator.set(" P ", 'hurt', true)");
    test_step(game.instance, 10);
    assert_near(hip(game.instance), -2);
    test_eval(game.instance, "animator.set(" P ", 'hurt', false)");
    test_step(game.instance, 110);
    assert_eval(game.instance, STATE, "\"left\"");
    test_step(game.instance, 1);
    assert_eval(game.instance, STATE, "\"move\"");
    assert_eval_fails(game.instance, "animator.set(" P ", 'sped', 1)", "did you mean \"speed\"");
    assert_eval_fails(game.instance, "animator.set(" P ", 'speed', 0/0)", "number");
    assert_eval_fails(game.instance, "animator.set(" P ", 'hurt', 1)", "true or false");
    assert_eval_fails(game.instance, "animator.trigger(" P ", 'hurt')", "not a trigger");
    assert_eval_fails(game.instance, P ":set('animator', 'state', 'run')", "no state \"run\"");
    test_game_close(&game);
}
END_TEST

START_TEST(an_attachment_follows_its_bone) {
    TestGame game = start("\"state\": \"turn\", \"loop\": false");
    assert_eval(game.instance, "return scene.find('held'):position()", "0.0,0.0,2.0");
    test_eval(game.instance, P ":set_position(10, 0, 0)");
    test_step(game.instance, 60);
    assert_near(number(game.instance, "scene.find('held'):world_position()"), 12);
    assert_near(number(game.instance, "animator.bone(" P ", 'hand')"), 11);
    assert_near(number(game.instance, "animator.bone_rotation(" P ", 'hand')[2]"), sqrt(0.5));
    assert_eval_fails(game.instance, "scene.find('held'):set('attachment', 'bone', 'hands')",
                      "no node \"hands\" (did you mean \"hand\"?)");
    test_game_close(&game);
}
END_TEST

START_TEST(it_forks_and_saves_in_the_middle_of_a_fade) {
    write_game(WITH_MACHINE);
    puppet_write_machine(machine);
    test_write("log.lua",
               "return {update = function(self)\n"
               "  animator.set(self.entity, 'speed', math.random() * 3)\n"
               "  animator.set(self.entity, 'slow', math.random())\n"
               "  if game.tick() % 37 == 0 then animator.trigger(self.entity, 'kick') end\n"
               "  if game.tick() % 53 < 3 then animator.play(self.entity, 'move', 1, true) end\n"
               "  state.x = animator.bone(self.entity, 'hand')\n"
               "end}");
    test_write("project.json", SOURCE({"format": 1, "start_scene": "main.scene.json"}));
    TestRun run = test_run("tandem-player . --headless --ticks 150 --verify --report");
    ck_assert_msg(run.status == 0, "%s", run.err);
    assert_contains(run.out, "\"tick\":150");
}
END_TEST

START_TEST(an_edited_machine_takes_over) {
    TestGame game = start(WITH_MACHINE ", \"state\": \"left\"");
    test_eval(game.instance, "animator.set(" P ", 'hurt', true)");
    test_step(game.instance, 5);
    const char *text = SOURCE({"model": "puppet.gltf", "states": [{"name": "walk"}]});
    TdFileChange edit = {"puppet.animator.json", (const uint8_t *)text, strlen(text)};
    TdError error;
    TdGameResource *next = td_resource_revise(
        game.resource, &(TdRevisionDef){.files = &edit, .file_count = 1}, &error);
    assert_ok(next);
    TdGameInstance *successor = td_reload_instance(game.instance, next, NULL, &error);
    assert_ok(successor);
    test_step(successor, 30);
    assert_eval(successor, STATE, "\"walk\"");
    assert_near(hip(successor), 0.5);
    assert_near(hip(game.instance), -2);
    td_instance_destroy(successor);
    td_resource_release(next);
    test_game_close(&game);
}
END_TEST

START_TEST(a_faulty_machine_names_its_line) {
#define STATES "\"parameters\": [{\"name\": \"speed\"}], \"states\": [{\"name\": \"walk\"}],"
    static const char *const faults[][2] = {
        {"\"states\": [\n{\"name\": \"wlak\"}]", ":3: the model has no clip \"wlak\" (did you"},
        {"\"states\": [{\"name\": \"run\"},\n{\"name\": \"run\"}]", ":3: two states are called"},
        {"\"states\": [\n{\"name\": \"run\", \"lop\": true}]", "did you mean \"loop\""},
        {STATES "\n\"start\": \"idle\"", ":3: the machine has no state \"idle\""},
        {STATES "\"transitions\": [\n{\"to\": \"walk\"}]", ":3: a transition needs a \"when\""},
        {STATES "\"transitions\": [{\"to\": \"walk\", \"when\": [\n\"sped > 1\"]}]",
         ":3: the machine has no parameter \"sped\""},
        {STATES "\"transitions\": [{\"to\": \"walk\", \"when\": [\n\"speed = 1\"]}]",
         ":3: cannot read \"speed = 1\""},
        {STATES "\"events\": [{\"clip\": \"run\", \"name\": \"a\",\n\"time\": 0.6}]",
         ":3: the clip \"run\" is over after 500 ms"},
        {"\"states\": [{\"name\": \"a\", \"parameter\": \"x\", \"blend\": [{\"clip\": \"run\"},\n"
         "{\"clip\": \"walk\"}]}]",
         ":3: each \"at\" of a blend must be above"},
    };
    write_game(WITH_MACHINE);
    for (size_t i = 0; i < TD_COUNT(faults); i++) {
        TestGame game;
        TdError error;
        puppet_write_machine(faults[i][0]);
        assert_fails(test_game_try(".", &game, &error), faults[i][1]);
        ck_assert_str_eq(error.file, "puppet.animator.json");
        test_game_close(&game);
    }
    TestRun run = test_run("tandem check .");
    ck_assert_int_eq(run.status, 1);
    assert_contains(run.err, "puppet.animator.json:3: each \"at\"");
    ck_assert_int_eq(test_run("tandem api .").status, 0);
    assert_contains(test_read(".tandem/animator.schema.json"), "\"exit_time\": {");
}
END_TEST

TEST_MAIN(a_clip_loops_or_holds_its_end, interrupted_fades_do_not_pop,
          a_blend_keeps_its_clips_in_step, each_event_is_raised_once_at_any_speed,
          a_machine_follows_its_transitions, an_attachment_follows_its_bone,
          it_forks_and_saves_in_the_middle_of_a_fade, an_edited_machine_takes_over,
          a_faulty_machine_names_its_line)
