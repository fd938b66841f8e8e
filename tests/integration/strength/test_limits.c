// The figures of docs/limits.md are the code's, and a small file that asks for more is refused
// before the memory is spent.
#include "runtime/base/json.h"
#include "tests/stress/samples.h"
#include "tests/support/test.h"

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
         "vertices.gltf"},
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
    ck_assert_int_lt(peak_mib() - before, 10);
}
END_TEST

TEST_MAIN(the_manual_gives_the_figures_of_the_code, assets_past_a_limit_are_refused_cheaply,
          a_file_past_its_limit_is_not_read)
