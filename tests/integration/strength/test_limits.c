// The figures of docs/limits.md are the code's, and a small file that asks for more is refused
// before the memory is spent.
#include "runtime/app/input_log.h"
#include "runtime/app/save_disk.h"
#include "runtime/base/json.h"
#include "runtime/render/mesh.h"
#include "tests/stress/samples.h"
#include "tests/support/script.h"

#include <stdlib.h>
#include <sys/resource.h>

// As in "1,024" or "64 KiB".
static double figure_of(const char *text) {
    double figure = 0;
    for (; strchr(" ,0123456789", *text); text++)
        figure = *text >= '0' ? figure * 10 + (*text - '0') : figure;
    const char *units = "KMG", *unit = strchr(units, *text);
    return unit ? figure * (1 << 10 * (unit - units + 1)) : figure;
}

// As in "NAME = 256 << 20" or "#define NAME 1e9f".
static double constant_of(const char *file, const char *name) {
    const char *source = test_read(test_format(TEST_SOURCE_DIR "/%s", file));
    const char *at = strstr(source, test_format(" %s = ", name));
    if (!at)
        at = strstr(source, test_format("#define %s ", name));
    ck_assert_msg(at, "%s does not define %s", file, name);
    at = strstr(at, name) + strlen(name);
    char *end;
    double value = strtod(at + strspn(at, " ="), &end);
    if (!strncmp(end, " << ", 4))
        return value * (double)((uint64_t)1 << strtoul(end + 4, NULL, 10));
    return strncmp(end, " * ", 3) ? value : value * strtod(end + 3, NULL);
}

static const char *next_in_ticks(const char **at) {
    const char *start = strchr(*at, '`') + 1;
    *at = strchr(start, '`') + 1;
    return test_format("%.*s", (int)(*at - 1 - start), start);
}

START_TEST(the_manual_gives_the_figures_of_the_code) {
    int rows = 0;
    const char *page = test_read(TEST_SOURCE_DIR "/docs/limits.md");
    for (const char *at = page; (at = strstr(at, "| `")); rows++) {
        const char *figure = at;
        while (figure[-1] != '|')
            figure--;
        const char *file = next_in_ticks(&at), *name = next_in_ticks(&at);
        ck_assert_msg(figure_of(figure) == constant_of(file, name), "%s is %.0f, not %.0f", name,
                      constant_of(file, name), figure_of(figure));
    }
    ck_assert_int_gt(rows, 50);
}
END_TEST

static const char *repeat(const char *text, size_t count) {
    size_t length = strlen(text);
    char *all = td_arena_alloc(test_arena(), length * count + 1);
    for (size_t i = 0; i < count; i++)
        memcpy(all + i * length, text, length + 1);
    return all;
}

static long peak_mib(void) {
    struct rusage usage;
    ck_assert(!getrusage(RUSAGE_SELF, &usage));
#ifdef __SANITIZE_THREAD__
    usage.ru_maxrss /= 5; // each byte has four of shadow
#endif
    return usage.ru_maxrss >> 10;
}

#define MAP "<map width='%d' height='%d' tilewidth='8' tileheight='8'>%s</map>"
#define GLTF "{\"asset\": {\"version\": \"2.0\"}, \"scenes\": [{\"nodes\": [0]}], "

static void assert_refused(const TestSample *zoo, const char *path, const char *text,
                           const char *limit) {
    TdError error;
    long before = peak_mib();
    TdRevisionDef def = {.files = &(TdFileChange){path, text, strlen(text)}, .file_count = 1};
    TdGameResource *game = td_resource_revise(zoo->resource, &def, &error);
    assert_ok(game);
    assert_fails(td_assets_acquire(td_resource_assets(game), td_name(path), NULL, &error), limit);
    ck_assert_msg(peak_mib() - before < 100, "%s took %ld MiB", path, peak_mib() - before);
    td_resource_release(game);
}

START_TEST(assets_past_a_limit_are_refused_cheaply) {
    TestSample zoo;
    ck_assert(test_sample_open(TEST_ZOO, NULL, &zoo));
    const char *const cases[][3] = {
        {"deep.scene.json", repeat("[", 1000000), "200 levels"},
        {"id.scene.json", test_format("{\"entities\": [{\"id\": \"%s\"}]}", repeat("a", 1025)),
         "1024 bytes"},
        {"large.graph.json", test_format("{\"nodes\": [%s]}", repeat("{},", 4097)), "4096 nodes"},
        {"wide.tmx", test_format(MAP, 2000000, 1, ""), "1048576"},
        {"vast.tmx",
         test_format(MAP, 100000, 100000, "<layer width='100000' height='100000'><data/></layer>"),
         "split it"},
        {"layers.tmx", test_format(MAP, 1, 1, repeat("<objectgroup/>", 4097)), "4096 layers"},
        {"deep.tmx", test_format(MAP, 1, 1, repeat("<group>", 100000)), "64"},
        {"tiles.tmx",
         test_format(MAP, 1, 1, "<tileset firstgid='1'><tile id='2000000'/></tileset>"), "1048576"},
        {"vast.crowd.json",
         "{\"model\": \"zoo.gltf\", \"blocks\": [{\"columns\": 4000000, \"rows\": 4000000}]}",
         "4194304"},
        {"nodes.gltf", test_format(GLTF "\"nodes\": [%s]}", repeat("{},", 65537)), "65536"},
        {"vertices.gltf",
         GLTF "\"nodes\": [{\"mesh\": 0}], \"meshes\": [{\"primitives\": [{\"attributes\": "
              "{\"POSITION\": 0}}]}], \"accessors\": [{\"componentType\": 5126, \"type\": "
              "\"VEC3\", \"count\": 2000000000}]}",
         "far more elements"},
        {"targets.gltf",
         test_format(GLTF "\"nodes\": [{\"mesh\": 0}], \"meshes\": [{\"primitives\": "
                          "[{\"targets\": [%s]}]}]}",
                     repeat("{},", 257)),
         "the limit is 256"},
        {"tilesets.tmx", test_format(MAP, 1, 1, repeat("<tileset firstgid='1'/>", 4097)),
         "4096 tilesets"},
        {"properties.tmx",
         test_format(MAP, 1, 1,
                     test_format("<properties>%s</properties>", repeat("<property/>", 4097))),
         "4096 properties"},
        {"fine.navmesh.json", "{\"level\": \"zoo.shape.json\", \"cell_size\": 0.001}",
         "16777216 in all and 16384 a side"},
    };
    for (size_t i = 0; i < TD_COUNT(cases); i++)
        assert_refused(&zoo, cases[i][0], cases[i][1], cases[i][2]);
    test_sample_close(&zoo);
}
END_TEST

START_TEST(a_file_past_its_limit_is_not_read) {
    TdError error;
    TdValue value;
    ck_assert_int_eq(test_run("truncate -s 257M large.json").status, 0);
    long before = peak_mib();
    assert_fails(td_json_read_file("large.json", test_arena(), &value, &error), "large.json: ");
    ck_assert_int_eq(test_run("truncate -s 1025M large.save").status, 0);
    assert_fails(td_save_read("large.save", &error), "limit");
    TestGame game = test_script_game(NULL, NULL);
    assert_fails(td_input_log_read("large.json", game.resource, &error), "limit");
    ck_assert_int_lt(peak_mib() - before, 50);
    test_game_close(&game);
}
END_TEST

// Each file has eight copies of the one before, so the ninth would have 8 ^ 8 entities.
START_TEST(prefabs_that_multiply_are_counted_before_any_is_made) {
    test_write("0.scene.json", "{\"entities\": [{}]}");
    for (int i = 1; i <= 40; i++)
        test_write(
            test_format("%d.scene.json", i),
            test_format("{\"entities\": [%s]}",
                        repeat(test_format("{\"prefab\": \"%d.scene.json\"},\n", i - 1), 8)));
    TestGame game = test_script_game(NULL, NULL);
    long before = peak_mib();
    assert_eval_fails(game.instance, "scene.spawn('8.scene.json')",
                      "8.scene.json:3: a scene may have 4194304 entities");
    assert_eval_fails(game.instance, "scene.spawn('40.scene.json')", "4194304 entities");
    ck_assert_int_lt(peak_mib() - before, 20);
    assert_eval(game.instance, "scene.spawn('3.scene.json') return scene.count()", "513");
    test_game_close(&game);
}
END_TEST

START_TEST(scripts_that_ask_for_too_much_are_refused) {
    TestGame game = test_script_game("{\"budget_ms\": 0}", NULL);
    const char *const cases[][2] = {
        {"local t = {} for _ = 1, 193 do t = {t} end profile.set('a', t)", "more than 192 deep"},
        {"return ('a'):match(('(a?)'):rep(33))", "may have 32"},
        {"return instance.create():eval('return 1, 2, 3, 4, 5, 6, 7, 8, 9')", "more than 8"},
        {"saves.write(('a'):rep(65))", "1 to 64 bytes"},
        {"profile.set(('a'):rep(257), 1)", "at most 256 bytes"},
        {"for i = 1, 65 do saves.write('s' .. i) end", "at most 64 slots"},
    };
    for (size_t i = 0; i < TD_COUNT(cases); i++)
        assert_eval_fails(game.instance, cases[i][0], cases[i][1]);
    // Thirty tables that would unfold into 2 ^ 30.
    long before = peak_mib();
    assert_eval_fails(game.instance, "local t = {} for _ = 1, 30 do t = {t, t} end return t",
                      "more than 4194304 values");
    ck_assert_int_lt(peak_mib() - before, 600);
    test_game_close(&game);
}
END_TEST

static void assert_run_fails(const char *flags, const char *part) {
    TestRun run = test_run("tandem-player . --headless --ticks 1 --save-dir saves %s", flags);
    ck_assert_int_ne(run.status, 0);
    assert_contains(run.err, part);
}

START_TEST(settings_and_flags_past_a_limit_are_refused) {
    test_write_script_project(NULL, NULL);
    const char *actions = "";
    for (int i = 0; i < 1025; i++)
        actions = test_format("%s\"a%d\": [],", actions, i);
    test_write("actions", actions);
    assert_run_fails("--set \"input.actions={$(cat actions)}\"", "more than 1024 actions");
    assert_run_fails(test_format("--set 'input.actions.a=[%s]'", repeat("\"key:a\",", 65)),
                     "more than 64 bindings");
    assert_run_fails("--set 'input.actions.a=[\"key:a@5\"]'", "1 to 4");
    test_write("a.ttf", "");
    assert_run_fails(test_format("--set 'text.fallbacks=[%s]'", repeat("\"a.ttf\",", 17)),
                     "more than 16 fallback fonts");
    assert_run_fails("--set 'window.size=[16385, 1]'", "16384");
    assert_run_fails("--instances 65537", "65536");
    assert_run_fails("--eval 'profile.set(\"a\", (\"a\"):rep(5 << 20))'", "at most 4 MiB");

    test_write("main.lua", "return {start = function() saves.write('a') saves.load('a') end,"
                           "on_load = function() saves.write('a') saves.load('a') end}");
    test_write("main.scene.json",
               "{\"entities\": [{\"components\": {\"script\": {\"file\": \"main.lua\"}}}]}");
    assert_run_fails("", "8 loads in a row");
}
END_TEST

START_TEST(folders_entities_and_meshes_past_a_limit_are_refused) {
    TestGame game = test_script_game(NULL, NULL);
    TdError error;
    TdValue paths;
    long before = peak_mib();
    test_write(test_format("%sa.lua", repeat("a/", 65)), "");
    assert_fails(td_assets_list(td_resource_assets(game.resource), test_arena(), &paths, &error),
                 "more than 64 deep");
    assert_fails(td_entities_create(td_instance_world(game.instance), 1 << 24, NULL, &error),
                 "fewer than 16777216");
    assert_fails(td_mesh_create(&(TdMeshDef){(1 << 24) + 1, 3}, &error), "16777216 vertices");
    assert_fails(td_mesh_create(&(TdMeshDef){3, 3 << 25}, &error), "22369621 triangles");
    assert_fails(td_mesh_create(&(TdMeshDef){1 << 20, 3, 0, 33}, &error), "33554432");
    ck_assert_int_lt(peak_mib() - before, 20);
    test_game_close(&game);
}
END_TEST

TEST_MAIN(the_manual_gives_the_figures_of_the_code, assets_past_a_limit_are_refused_cheaply,
          a_file_past_its_limit_is_not_read, prefabs_that_multiply_are_counted_before_any_is_made,
          scripts_that_ask_for_too_much_are_refused, settings_and_flags_past_a_limit_are_refused,
          folders_entities_and_meshes_past_a_limit_are_refused)
