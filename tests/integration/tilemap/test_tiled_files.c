// What the Tiled importer makes of files: good, damaged, too large, and not supported.
#include "runtime/base/base64.h"
#include "tests/integration/tilemap/maps.h"

#include <zlib.h>
#include <zstd.h>

#define DATA(attributes, text)                                                                     \
    "<layer name='ground' width='4' height='3'><data " attributes ">" text "</data></layer>"

static void assert_inspects(int status, const char *part) {
    TestRun run = test_run("tandem inspect map.tmx");
    assert_contains(run.err, part);
    ck_assert_int_eq(run.status, status);
}

START_TEST(bad_maps_are_explained) {
    static const char *const cases[][2] = {
        {LAYER("1,2,3"), "map.tmx:2: layer \"ground\": it is 4 by 3 cells, but has data for 3"},
        {LAYER("0,0,0,0,\n0,x,0,0,\n0,0,0,0"),
         "map.tmx:3: layer \"ground\": expected tile numbers"},
        {LAYER("0,0,0,0,0,0,0,0,0,0,0,4294967296"), "found \"4294967296\""},
        {LAYER("0,0,0,0,0,0,0,0,0,0,0,-1"), "found \"-1\""},
        {LAYER("0,0,0,0,0,0,99,0,0,0,0,0"),
         "column 2, row 1 holds tile 99, which is in no tileset"},
        {DATA("encoding='base64'", "!!"), "base64 data is damaged"},
        {DATA("encoding='base64' compression='zlib'", "AAAA"), "zlib data is damaged"},
        {DATA("encoding='base64' compression='zstd'", "AAAA"), "zstd data is damaged"},
        {DATA("encoding='base64' compression='lzma'", "AAAA"), "\"lzma\" is not supported"},
        {"<layer width='1000000' height='1000000'><data/></layer>", "split it"},
        {"<layer", "map.tmx:2: the XML is damaged"},
        {"<tileset firstgid='20' source='gone.tsx'/>", "gone.tsx"},
        {"<tileset firstgid='20' source='map.tmx'/>", "this is not a Tiled tileset"},
        {"<tileset firstgid='20'><image><data>AA</data></image></tileset>", "inside the file"},
        {"<tileset firstgid='20'><tile id='4000000000'/></tileset>", "numbers below"},
        {"<objectgroup><object template='gone.tx'/></objectgroup>", "gone.tx"},
        {"<objectgroup><object gid='99'/></objectgroup>", "tile 99"},
        {"<objectgroup><object x='nan'/></objectgroup>", "x: expected a number"},
        {"<objectgroup><object><polygon points='0,0 1'/></object></objectgroup>", "polygon"},
    };
    for (size_t i = 0; i < TD_COUNT(cases); i++) {
        write_map(cases[i][0]);
        assert_inspects(1, cases[i][1]);
    }
    test_write("map.tmx", "<map orientation='oblique'/>");
    assert_inspects(1, "map.tmx:1: the orientation \"oblique\" is not supported");
    test_write("map.tmx", "<!DOCTYPE map [<!ENTITY a 'b'>]><map/>");
    assert_inspects(1, "DOCTYPE");
}
END_TEST

START_TEST(what_is_left_out_is_named) {
    static const char *const cases[][2] = {
        {"<objectgroup><object><text>Hi</text></object></objectgroup>", "text objects"},
        {"<objectgroup><object><capsule/></object></objectgroup>", "capsule objects"},
        {"<group mode='multiply'/>", "the blend mode \"multiply\""},
        {"<properties><property name='a' type='list'/></properties>",
         "properties of the type \"list\""},
    };
    for (size_t i = 0; i < TD_COUNT(cases); i++) {
        write_map(cases[i][0]);
        assert_inspects(0, test_format("map.tmx:2: warning: %s", cases[i][1]));
    }
}
END_TEST

START_TEST(a_missing_plugin_is_named) {
    write_map("");
    write_project("");
    test_write("project.json", SOURCE({"start_scene" : "main.scene.json"}));
    assert_contains(test_run("tandem-player . --headless --ticks 0").err, "\"plugins\"");
}
END_TEST

START_TEST(data_unpacks_only_to_the_size_of_its_layer) {
    enum {
        SIZE = 4 << 20
    };
    const uint8_t *zeros = td_arena_alloc(test_arena(), SIZE);
    uint8_t packed[16384];
    for (int zstd = 0; zstd < 2; zstd++) {
        uLongf size = sizeof packed;
        if (zstd)
            size = (uLongf)ZSTD_compress(packed, size, zeros, SIZE, 1);
        else
            ck_assert_int_eq(compress(packed, &size, zeros, SIZE), Z_OK);
        TdBuffer text = {0};
        td_base64_encode(packed, size, &text);
        write_map(test_format(DATA("encoding='base64' compression='%s'", "%s"),
                              zstd ? "zstd" : "zlib", td_buffer_text(&text)));
        td_buffer_free(&text);
        assert_inspects(1, "has data for over 12");
    }
}
END_TEST

START_TEST(templates_bring_their_own_tilesets_and_paths) {
    write_picture("kit/props.png", 32, 16, 0);
    test_write("kit/props.tsj",
               SOURCE({"tilewidth" : 16, "tileheight" : 16, "image" : "props.png"}));
    test_write("kit/pot.tx", "<template><tileset firstgid='1' source='props.tsj'/>"
                             "<object name='pot' gid='2147483650'><properties>"
                             "<property name='a' type='file' value='x.lua'/>"
                             "<property name='b' value='old'/></properties></object></template>");
    TestGame game =
        start_map("<objectgroup><object template='kit/pot.tx'><properties>"
                  "<property name='b'>two\nlines</property></properties></object></objectgroup>",
                  "");
    assert_eval(
        game.instance,
        "local e = scene.find('pot') return e:get('sprite', 'image'), e:get('sprite', 'source'), "
        "e:get('sprite', 'flip_x'), tilemap.object(e).properties",
        "\"kit/props.png\",[16,0,16,16],true,{\"a\":\"kit/x.lua\",\"b\":\"two\\nlines\"}");
    test_game_close(&game);
}
END_TEST

static const char *contents_of(const char *file) {
    TestRun run = test_run(
        "tandem-player . --headless --ticks 0 --eval \"local map = scene.spawn{tilemap = {file = "
        "'%s'}} "
        "local info, all = tilemap.info(map), {} for x = 0, 4 do for y = 0, 4 do "
        "all[#all + 1] = {tilemap.get(map, info.layers[1], x, y)} end end "
        "for _, e in ipairs(map:children()) do local x, y = e:position() "
        "all[#all + 1] = {tilemap.object(e), x // 0.1, y // 0.1} end " // XML keeps fewer digits
        "return info, tilemap.properties(map), all\"",
        file);
    ck_assert_msg(run.status == 0, "%s", run.err);
    return run.out;
}

START_TEST(samples_load_and_twins_agree) {
    const char *samples = test_samples();
    if (!samples)
        return;
    assert_contains(
        test_run("tandem inspect %s/tiled/examples/orthogonal-outside.tmx", samples).out,
        "\"width\":45,\"height\":31,\"tiles\":1585,\"objects\":29");
    write_project("");
    test_write("main.scene.json", "{}");
    const char *names =
        test_run("cp -r --no-preserve=mode %s/tiled/dottiled . && ls dottiled/*/*.tmx", samples)
            .out;
    int count = 0;
    for (; *names; names = strchr(names, '\n') + 1, count++) {
        int length = (int)strcspn(names, ".");
        ck_assert_str_eq(contents_of(test_format("%.*s.tmx", length, names)),
                         contents_of(test_format("%.*s.tmj", length, names)));
    }
    ck_assert_int_eq(count, 8);
}
END_TEST

START_TEST(a_map_loads_again_when_the_prefab_of_a_class_appears) {
    TestGame game = start_map("<objectgroup><object type='chest'/></objectgroup>", "");
    const char *prefab = "prefabs/chest.scene.json";
    test_write(prefab, SOURCE({"entities" : [ {}, {"id" : "lid"} ]}));
    TdError error;
    TdRevisionDef def = {.files = &(TdFileChange){prefab}, .file_count = 1};
    TdGameResource *next = td_resource_revise(game.resource, &def, &error);
    assert_ok(next);
    TdGameInstance *instance = td_instance_create(next, NULL, &error);
    assert_ok(instance && td_instance_start(instance, &error));
    ck_assert_uint_eq(td_instance_world(instance)->entity_count,
                      td_instance_world(game.instance)->entity_count + 1);
    td_instance_destroy(instance);
    td_resource_release(next);
    test_game_close(&game);
}
END_TEST

TEST_MAIN(a_map_loads_again_when_the_prefab_of_a_class_appears, bad_maps_are_explained,
          what_is_left_out_is_named, a_missing_plugin_is_named,
          data_unpacks_only_to_the_size_of_its_layer, templates_bring_their_own_tilesets_and_paths,
          samples_load_and_twins_agree)
