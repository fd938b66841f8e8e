// Every text file of every sample, as editors and people really save them: the game is the same as
// with the clean files, or a message names the file, the line and the cause.
#include "runtime/app/input_log.h"
#include "runtime/base/file.h"
#include "runtime/base/text.h"
#include "tests/integration/import/models.h"
#include "tests/stress/exercise.h"
#include "tests/stress/samples.h"
#include "tests/support/test.h"

#include <ctype.h>

typedef void Variant(const char *text, TdBuffer *out);

static void with_bom(const char *text, TdBuffer *out) {
    td_buffer_format(out, "\xEF\xBB\xBF%s", text);
}

static void replace(const char *text, char old, const char *with, TdBuffer *out) {
    for (; *text; text++)
        td_buffer_write(out, *text == old ? with : text, *text == old ? strlen(with) : 1);
}

static void with_crlf(const char *text, TdBuffer *out) {
    replace(text, '\n', "\r\n", out);
}

static void with_cr(const char *text, TdBuffer *out) {
    replace(text, '\n', "\r", out);
}

// The samples have no character past U+FFFF. An XML file goes on saying that it is UTF-8.
static void write_utf16(const char *text, int high, TdBuffer *out) {
    for (uint32_t code = 0xFEFF; code;) {
        td_buffer_u8(out, (uint8_t)(code >> (high ? 0 : 8)));
        td_buffer_u8(out, (uint8_t)(code >> (high ? 8 : 0)));
        size_t length = td_utf8_length(text, 4);
        code = (uint8_t)*text++ & (length > 1 ? 0x7FU >> length : 0x7FU);
        while (--length)
            code = code << 6 | (*text++ & 0x3F);
    }
}

static void as_utf16le(const char *text, TdBuffer *out) {
    write_utf16(text, 1, out);
}

static void as_utf16be(const char *text, TdBuffer *out) {
    write_utf16(text, 0, out);
}

static const char *end_of_string(const char *quote) {
    for (quote++; *quote != '"'; quote++)
        quote += *quote == '\\';
    return quote + 1;
}

// For JSON. Line numbers stay as they are.
static void with_commas_and_comments(const char *text, TdBuffer *out) {
    char last = 0;
    while (*text) {
        const char *next = *text == '"' ? end_of_string(text) : text + 1;
        if (strchr("]}", *text))
            td_buffer_format(out, "%s /* \"a\": [ */", strchr("[{", last) ? "" : ",");
        if (*text == '\n')
            td_buffer_format(out, " // it's }");
        if (!isspace((uint8_t)*text))
            last = *text;
        td_buffer_write(out, text, (size_t)(next - text));
        text = next;
    }
}

// For JSON: in each string that ends like a file's name.
static void with_back_slashes(const char *text, TdBuffer *out) {
    while (*text) {
        const char *next = *text == '"' ? end_of_string(text) : text + 1;
        const char *token = test_format("%.*s", (int)(next - text), text);
        const char *dot = strrchr(token, '.');
        bool is_path = dot && isalpha((uint8_t)dot[1]) && !strchr(dot, '/') && !strchr(token, ' ');
        replace(token, is_path ? '/' : 0, "\\\\", out);
        text = next;
    }
}

#define JSON_ENDINGS ".json", ".tmj", ".tsj", ".gltf"
#define JSON_FILES TD_NAMES(JSON_ENDINGS)
#define TEXT_FILES TD_NAMES(JSON_ENDINGS, ".lua", ".tmx", ".tsx", ".tx")

static const char *read_text(const TestSample *sample, const char *path) {
    TdBuffer file = {0};
    test_sample_read(sample, path, &file);
    const char *text = test_format("%s", td_buffer_text(&file));
    td_buffer_free(&file);
    return text;
}

static TdFileChange varied(const char *path, const char *text, Variant *variant) {
    TdBuffer out = {0};
    variant(text, &out);
    TdFileChange file = {path, td_arena_text(test_arena(), td_buffer_text(&out), out.size),
                         out.size};
    td_buffer_free(&out);
    return file;
}

// Loads the files, and plays. The result is a hash of what they say of themselves and of the state.
static bool outcome(const TestSample *sample, const TdFileChange *files, size_t count,
                    uint64_t *hash, TdError *error) {
    TdGameResource *resource = td_resource_revise(
        sample->resource, &(TdRevisionDef){.files = files, .file_count = count}, error);
    ck_assert_msg(resource, "%s", error->message);
    TdAssets *assets = td_resource_assets(resource);
    TdValue facts = td_list();
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        const TdAssetTypeDecl *type = td_assets_type_of(assets, files[i].path);
        TdAsset *asset =
            type ? td_assets_acquire(assets, td_name(files[i].path), NULL, error) : NULL;
        TdValue object = td_object();
        if (asset && type->describe)
            type->describe(td_asset_data(asset), test_arena(), &object);
        td_value_add(test_arena(), &facts, NULL, td_string(test_json_text(&object)));
        ok = asset || !type;
        td_asset_release(asset);
    }
    TdGameInstance *instance = ok ? td_instance_create(resource, NULL, error) : NULL;
    ok = instance && td_instance_start(instance, error) && test_exercise(instance, 5, error);
    *hash = ok ? test_hash(instance) ^ td_name(test_json_text(&facts)) : 0;
    td_instance_destroy(instance);
    td_resource_release(resource);
    return ok;
}

static void unchanged(const char *text, TdBuffer *out) {
    td_buffer_format(out, "%s", text);
}

static uint64_t hash_with(const TestSample *sample, const char *const *endings, Variant *variant) {
    TdFileChange *files = td_arena_alloc(test_arena(), sample->paths.count * sizeof *files);
    size_t count = 0;
    for (uint32_t i = 0; i < sample->paths.count; i++) {
        const char *path = sample->paths.items[i].text;
        if (test_ends_in(path, TEXT_FILES) && test_sample_owns(sample, path))
            files[count++] = varied(path, read_text(sample, path),
                                    test_ends_in(path, endings) ? variant : unchanged);
    }
    uint64_t hash;
    TdError error;
    assert_ok(outcome(sample, files, count, &hash, &error));
    return hash;
}

static void for_each_sample(void (*check)(const TestSample *sample)) {
    TdValue names = test_sample_names(test_arena());
    for (uint32_t i = 0; i < names.count; i++) {
        TestSample sample;
        ck_assert(test_sample_open(names.items[i].text, NULL, &sample));
        check(&sample);
        test_sample_close(&sample);
    }
}

static Variant *const encodings[] = {with_bom, with_crlf, with_cr, as_utf16le, as_utf16be};
static Variant *const json_habits[] = {with_commas_and_comments, with_back_slashes};

static void check_same_game(const TestSample *sample) {
    uint64_t clean = hash_with(sample, TEXT_FILES, unchanged);
    for (size_t i = 0; i < TD_COUNT(encodings); i++)
        ck_assert_msg(hash_with(sample, TEXT_FILES, encodings[i]) == clean, "%s, encoding %zu",
                      sample->name, i);
    for (size_t i = 0; i < TD_COUNT(json_habits); i++)
        ck_assert_msg(hash_with(sample, JSON_FILES, json_habits[i]) == clean, "%s, habit %zu",
                      sample->name, i);
}

START_TEST(encodings_and_habits_give_the_same_game) {
    for_each_sample(check_same_game);
}
END_TEST

static void write_varied(const char *path, const char *text, Variant *variant) {
    TdFileChange file = varied(path, text, variant);
    TdError error;
    assert_ok(td_file_write(path, file.bytes, file.size, &error));
}

START_TEST(so_do_they_in_a_project_file_and_an_input_log) {
    TestSample zoo;
    ck_assert(test_sample_open(TEST_ZOO, NULL, &zoo));
    const char *clean = test_json_text(test_json(read_text(&zoo, TD_PROJECT_FILE)));
    for (size_t i = 0; i <= TD_COUNT(encodings); i++) {
        Variant *variant = i < TD_COUNT(encodings) ? encodings[i] : with_commas_and_comments;
        TdError error;
        write_varied(TD_PROJECT_FILE, read_text(&zoo, TD_PROJECT_FILE), variant);
        TdRegistry *registry = (TdRegistry *)td_resource_registry(zoo.resource);
        TdGameResource *game = td_project_open(&(TdProjectDef){".", registry}, &error);
        assert_ok(game);
        ck_assert_str_eq(test_json_text(td_resource_project(game)), clean);

        write_varied("log.jsonl",
                     "{\"tick\": 1, \"action\": \"jump\"}\n\n"
                     "{\"tick\": 2, \"typed\": \"Zoë\"}\n",
                     variant);
        TdInputLog *log = td_input_log_read("log.jsonl", game, &error);
        assert_ok(log);
        TdValue lines = td_input_log_at(log, 2);
        ck_assert_str_eq(test_json_text(&lines), "[{\"tick\":2,\"typed\":\"Zoë\"}]");
        ck_assert_int_eq(lines.items[0].line, 3);
        td_input_log_destroy(log);
        td_resource_release(game);
    }
    test_sample_close(&zoo);
}
END_TEST

static const char *with_upper_case_extension(const char *path) {
    char *upper = td_arena_text(test_arena(), path, strlen(path));
    for (char *at = strchr(upper, '.'); *at; at++)
        *at = (char)toupper((uint8_t)*at);
    return upper;
}

// One file of each ending, since the zoo has them all.
static void for_each_ending(void (*check)(const TestSample *zoo, const char *path)) {
    TestSample zoo;
    ck_assert(test_sample_open(TEST_ZOO, NULL, &zoo));
    TdValue seen = td_object();
    for (uint32_t i = 0; i < zoo.paths.count; i++) {
        const char *path = zoo.paths.items[i].text;
        if (!td_assets_type_of(td_resource_assets(zoo.resource), path) ||
            td_value_find(&seen, strchr(path, '.')))
            continue;
        td_value_add(test_arena(), &seen, strchr(path, '.'), (TdValue){0});
        check(&zoo, path);
    }
    ck_assert_uint_gt(seen.count, 10);
    test_sample_close(&zoo);
}

static void check_upper_case(const TestSample *zoo, const char *path) {
    TdBuffer bytes = {0};
    test_sample_read(zoo, path, &bytes);
    TdFileChange lower = {path, bytes.bytes, bytes.size}, upper = lower;
    upper.path = with_upper_case_extension(path);
    TdAssets *assets = td_resource_assets(zoo->resource);
    ck_assert_ptr_eq(td_assets_type_of(assets, upper.path), td_assets_type_of(assets, path));
    uint64_t clean, hash;
    TdError error;
    assert_ok(outcome(zoo, &lower, 1, &clean, &error) && outcome(zoo, &upper, 1, &hash, &error));
    ck_assert_msg(hash == clean, "%s", upper.path);
    td_buffer_free(&bytes);
}

START_TEST(an_extension_may_be_in_upper_case) {
    for_each_ending(check_upper_case);
}
END_TEST

// The first number under each key, in turn.
static void check_quoted_numbers(const TestSample *zoo, const char *path) {
    if (!test_ends_in(path, JSON_FILES))
        return;
    const char *text = read_text(zoo, path), *key = "";
    uint64_t clean, hash;
    TdError error;
    assert_ok(outcome(zoo, &(TdFileChange){path, text, strlen(text)}, 1, &clean, &error));
    TdValue seen = td_object();
    for (const char *at = text, *next; *at; at = next) {
        size_t digits = strchr("-0123456789", *at) ? strspn(at, "-0123456789.e") : 0;
        next = *at == '"' ? end_of_string(at) : at + (digits ? digits : 1);
        if (*next == ':')
            key = test_format("%.*s", (int)(next - at), at);
        if (!digits || td_value_find(&seen, key))
            continue;
        td_value_add(test_arena(), &seen, key, (TdValue){0});
        const char *number = test_format("\"%.*s\"", (int)digits, at);
        const char *quoted = test_format("%.*s%s%s", (int)(at - text), text, number, next);
        if (outcome(zoo, &(TdFileChange){path, quoted, strlen(quoted)}, 1, &hash, &error))
            ck_assert_msg(hash == clean, "%s: %s was misread", path, key);
        else
            ck_assert_msg(strstr(error.message, number) && !strcmp(error.file, path) && error.line,
                          "%s, %s: %s:%d: %s", path, key, error.file, error.line, error.message);
    }
}

START_TEST(a_number_in_quotes_is_read_or_named) {
    for_each_ending(check_quoted_numbers);
}
END_TEST

static const char *output_of(const char *command) {
    TestRun run = test_run("%s", command);
    ck_assert_msg(run.status == 0 && !*run.err, "%s: %.1000s%.1000s", command, run.out, run.err);
    return run.out;
}

// The recording has a keyframe, answers and hashes, and the test's error has a line.
START_TEST(lua_tests_and_recordings_run_alike) {
    output_of("tandem new . && rm tests/player.lua");
    test_write("keys", "{\"tick\": 1, \"action\": \"move_x\", \"value\": 0.5}\n");
    output_of("tandem-player . --headless --ticks 2 --save-dir .saves --save .start && "
              "tandem-player . --headless --ticks 70 --save-dir .saves --load .start --input keys "
              "--record recorded");
    const char *recording = test_read("recorded");
    assert_contains(recording, "\"keyframe\"");
    const char *lua = "return {\na = function(t) t.start {replay = 'tests\\\\r.JSONL'}\n"
                      "t.equal(game.tick(), 0)\nend}\n";
    for (size_t i = 0; i <= TD_COUNT(encodings); i++) {
        bool is_encoding = i < TD_COUNT(encodings);
        write_varied("tests/r.JSONL", recording,
                     is_encoding ? encodings[i] : with_commas_and_comments);
        write_varied("tests/a.lua", lua, is_encoding ? encodings[i] : unchanged);
        const char *log = test_run("tandem test . 2>&1").out;
        assert_contains(log, "ok   tests/r.JSONL: replay");
        assert_contains(log, "tests/a.lua:3: expected 0, found 72");
    }
    test_write("tests/B.LUA", "return {b = function(t) t.check(true) end}");
    assert_contains(test_run("tandem test . --filter B 2>&1").out, "is spelt \"tests/B.LUA\"");
}
END_TEST

START_TEST(slips_in_a_log_a_recording_and_a_project_are_named) {
    output_of("tandem new .");
    output_of("tandem-player . --headless --ticks 1 --save-dir .saves --record recorded");
    const char *const cases[][3] = {
        {"echo '{\"tick\": \"1\", \"action\": \"move_x\"}' > log", "log:1: ", "\"1\""},
        {"echo '{\"tick\": 1, \"action\": \"move_x\", \"value\": \"0.5\"}' > log",
         "log:1: ", "\"0.5\""},
        {"printf '[\\n{\"tick\": 1}\\n]' > log", "log:1: ", "one whole object on each line"},
        {"sed 's/\"seed\":0/\"seed\":\"0\"/' recorded > log", "log:1: ", "number for \"seed\""},
        {"echo '{\"extensions\": {\"script\": {\"memory_mb\": \"64\"}}}' > project.json",
         "project.json:1: ", "\"64\""},
    };
    for (size_t i = 0; i < TD_COUNT(cases); i++) {
        TestRun run =
            test_run("%s && tandem-player . --headless --ticks 1 --input log", cases[i][0]);
        ck_assert_int_eq(run.status, 1);
        assert_contains(run.err, cases[i][1]);
        assert_contains(run.err, cases[i][2]);
    }
}
END_TEST

// A new start in the working folder. The image is red 90 only if it was found.
static void assert_painted_square(const char *path) {
    Library library = {0};
    const TdModel *model = load_here(&library, path);
    ck_assert_str_eq(library.log, "");
    ck_assert_uint_eq(model->triangles, 2);
    assert_vector(model->bounds.low, -1.5, 0, 0);
    assert_vector(model->bounds.high, 1, 2.25, 0);
    ck_assert_int_ge(td_model_find_material(model, "wood"), 0);
    const TdMaterial *wood =
        &td_model_materials(model, library.assets)[td_model_find_material(model, "wood")];
    ck_assert(wood->color[3] == 0.5F && wood->maps[TD_MAP_COLOR].image->pixels[0] == 90);
    library_close(&library);
}

START_TEST(an_obj_file_and_its_materials_load_alike) {
    const char *obj = "v -1.5 0 0\nv 1 0 0\nv 1 2.25 0\nv -1.5 2.25 0\nvt 0 0\n# a remark\n"
                      "mtllib paint\\m.MTL\nusemtl wood\nf 1/1 2/1 3/1 4/1\n";
    const char *mtl = "newmtl wood\n# a remark\nd 0.5\nmap_Kd art\\wood.PNG\n";
    test_write("paint/m.MTL", "");
    test_write("art/wood.PNG", "");
    write_png("art/wood.PNG", 90);
    for (size_t i = 0; i <= TD_COUNT(encodings); i++) {
        Variant *variant = i < TD_COUNT(encodings) ? encodings[i] : unchanged;
        write_varied("m.OBJ", obj, variant);
        write_varied("paint/m.MTL", mtl, variant);
        assert_painted_square("m.OBJ");
    }
}
END_TEST

START_TEST(a_text_fbx_file_loads_alike) {
    const char *text = test_read(TEST_SOURCE_DIR "/tests/integration/import/rig.fbx");
    for (size_t i = 0; i < TD_COUNT(encodings); i++) {
        write_varied("rig.FBX", text, encodings[i]);
        Library library = {0};
        Posed rest = pose_model(load_here(&library, "rig.FBX"), NULL, 0);
        assert_corner(rest, 1, 4, -2);
        assert_corner(rest, 11, 0, 0);
        library_close(&library);
    }
}
END_TEST

TEST_MAIN(encodings_and_habits_give_the_same_game, so_do_they_in_a_project_file_and_an_input_log,
          an_extension_may_be_in_upper_case, a_number_in_quotes_is_read_or_named,
          lua_tests_and_recordings_run_alike, slips_in_a_log_a_recording_and_a_project_are_named,
          an_obj_file_and_its_materials_load_alike, a_text_fbx_file_loads_alike)
