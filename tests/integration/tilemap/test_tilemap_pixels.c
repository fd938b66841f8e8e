// Maps are drawn as Tiled's own tmxrasterizer draws them.
#include "resources/image.h"
#include "runtime/base/base64.h"
#include "runtime/base/file.h"
#include "runtime/game/view.h"
#include "tests/integration/tilemap/maps.h"
#include "tests/support/gpu.h"

#include <stdlib.h>
#include <zlib.h>
#include <zstd.h>

typedef struct Comparison {
    const char *file, *flags; // of tmxrasterizer
    int ticks;
    const char *reference; // what tmxrasterizer is given, if not the same file
    TdVec2 margin;         // that layers' offsets add at the left and the top
    double tolerated;      // the share of pixels that may differ
} Comparison;

#define OFFSCREEN "HOME=$PWD XDG_RUNTIME_DIR=$PWD QT_QPA_PLATFORM=offscreen "

static void export_map(const char *from, const char *format, const char *to) {
    TestRun run = test_run(OFFSCREEN "tiled --export-map %s %s %s", format, from, to);
    ck_assert_msg(run.status == 0, "%s", run.err);
}

static TdImage *rasterize(const Comparison *how) {
    TestRun run =
        test_run(OFFSCREEN "tmxrasterizer --no-smoothing %s %s tiled.png",
                 how->flags ? how->flags : "", how->reference ? how->reference : how->file);
    ck_assert_msg(run.status == 0, "%s", run.err);
    TdError error;
    TdBuffer file = {0};
    assert_ok(td_file_read("tiled.png", 1 << 26, &file, &error));
    TdImage *image = td_image_decode(file.bytes, file.size, &error);
    assert_ok(image);
    td_buffer_free(&file);
    return image;
}

static const TdImage *draw(TestCanvas *canvas, TdGameInstance *instance) {
    TdError error;
    TdGameView view = {instance, canvas->target};
    assert_ok(td_views_record(NULL, &view, 1, &error) &&
              td_views_draw(canvas->renderer, &view, 1, &error));
    td_view_free(&view);
    return test_canvas_finish(canvas);
}

// A black camera whose top left corner is at that offset from the map's.
static void aim(TdGameInstance *instance, int width, int height, TdVec2 offset) {
    test_eval(instance,
              test_format("local left, _, _, top = tilemap.bounds(scene.find('map') or state.map) "
                          "scene.spawn{camera = {height = %d, background = {0, 0, 0}}, "
                          "transform = {position = {left + %g, top - %g, 0}}}",
                          height, width / 2.0 + offset.x, height / 2.0 + offset.y));
}

static void compare(Comparison how) {
    TdImage *wanted = rasterize(&how);
    write_project("");
    test_write("main.scene.json", "{}");
    TestGame game = test_game_start(".");
    test_eval(game.instance,
              test_format("state.map = scene.spawn{tilemap = {file = '%s', parallax = false}}",
                          how.file));
    aim(game.instance, (int)wanted->width, (int)wanted->height,
        (TdVec2){-how.margin.x, -how.margin.y});
    test_step(game.instance, how.ticks);
    TestCanvas canvas = test_canvas_open(wanted->width, wanted->height, NULL);
    const TdImage *drawn = draw(&canvas, game.instance);
    size_t count = (size_t)wanted->width * wanted->height, wrong = 0;
    for (size_t i = 0; i < count; i++) {
        const uint8_t *a = wanted->pixels + 4 * i, *b = drawn->pixels + 4 * i;
        bool differs = false;
        for (int j = 0; j < 3; j++)
            differs |= abs(a[j] * a[3] / 255 - b[j]) > 3;
        wrong += differs;
    }
    ck_assert_msg((double)wrong <= how.tolerated * (double)count, "%s: %zu of %zu pixels differ",
                  how.file, wrong, count);
    test_canvas_close(&canvas);
    test_game_close(&game);
    td_image_release(wanted);
}

static bool copy_samples(const char *folder) {
    const char *samples = test_samples();
    return samples && !test_run("cp -r --no-preserve=mode %s/tiled/%s/* .", samples, folder).status;
}

START_TEST(small_samples) {
    if (!copy_samples("dottiled"))
        return;
    const char *names[] = {"map-with-embedded-tileset", "map-with-external-tileset",
                           "map-with-flippingflags"};
    for (size_t i = 0; i < TD_COUNT(names); i++)
        compare((Comparison){test_format("%s/%s.tm%c", names[i], names[i], i % 2 ? 'j' : 'x')});
}
END_TEST

// Tiled also draws the outlines of shapes, which a game does not show, and may round an object at
// exactly half a pixel the other way.
START_TEST(tiled_examples) {
    if (!copy_samples("examples"))
        return;
    test_run("sed -i -E '/<object .*name=/s/<object /&visible=\"0\" /; s/[.]5\"/.4\"/g' "
             "orthogonal-outside.tmx");
    compare((Comparison){"orthogonal-outside.tmx"});
    compare((Comparison){"hexagonal-mini.tmx"});
}
END_TEST

START_TEST(a_level_of_objects) {
    if (!copy_samples("examples/sticker-knight/map"))
        return;
    // tmxrasterizer reads no templates, so Tiled resolves them for it. Objects that are stretched
    // or turned differ along their edges.
    const char *names[] = {"sandbox.tmx", "sandbox2.tmx"};
    for (size_t i = 0; i < TD_COUNT(names); i++) {
        test_run("sed -i 's/[.]5\"/.4\"/g' %s", names[i]);
        export_map(names[i], "--detach-templates tmx", "flat.tmx");
        compare((Comparison){names[i], .reference = "flat.tmx", .tolerated = 0.0001});
    }
}
END_TEST

// A layer of 7 by 6 cells, from tiles 1 to `tiles`, with the flags of `flips` at random.
static const char *layer(const char *attributes, const char *compression, uint32_t tiles,
                         uint32_t flips) {
    uint32_t cells[7 * 6], random = tiles + (uint32_t)strlen(attributes);
    for (size_t i = 0; i < TD_COUNT(cells); i++) {
        random = random * 1664525 + 1013904223;
        uint32_t tile = (random >> 12) % (tiles + 1);
        cells[i] = tile ? tile | (random & flips) : 0;
    }
    uint8_t packed[512];
    size_t size;
    if (!strcmp(compression, "zstd")) {
        size = ZSTD_compress(packed, sizeof packed, cells, sizeof cells, 1);
    } else {
        z_stream stream = {(Bytef *)cells, sizeof cells, .next_out = packed,
                           .avail_out = sizeof packed};
        deflateInit2(&stream, 6, Z_DEFLATED, strcmp(compression, "gzip") ? 15 : 31, 8,
                     Z_DEFAULT_STRATEGY);
        deflate(&stream, Z_FINISH);
        size = stream.total_out;
        deflateEnd(&stream);
    }
    TdBuffer text = {0};
    td_base64_encode(packed, size, &text);
    const char *result = test_format(
        "<layer width='7' height='6' %s><data encoding='base64' compression='%s'>%s</data></layer>",
        attributes, compression, td_buffer_text(&text));
    td_buffer_free(&text);
    return result;
}

// Tiles 1 to 16 are those of TILESET; 17 to 22 are oversized, with an offset, a margin and spacing.
static const char *map(const char *name, const char *attributes, const char *body) {
    write_picture("tiles.png", 64, 64, 16);
    write_picture("large.png", 80, 70, 26);
    test_write(
        name,
        test_format("<map width='7' height='6' tilewidth='16' %s>" TILESET
                    "<tileset firstgid='17' tilewidth='24' tileheight='32' margin='1' spacing='2'>"
                    "<tileoffset x='-3' y='5'/><image source='large.png' width='80' height='70'/>"
                    "</tileset>%s</map>",
                    attributes, body));
    return name;
}

#define SQUARE "orientation='orthogonal' tileheight='16' "
#define ALL_FLIPS 0xe0000000u

START_TEST(orders_flips_and_oversized_tiles) {
    const char *orders[] = {"right-down", "right-up", "left-down", "left-up"};
    for (size_t i = 0; i < TD_COUNT(orders); i++)
        compare((Comparison){map(test_format("%s.tmx", orders[i]),
                                 test_format(SQUARE "renderorder='%s'", orders[i]),
                                 layer("", i % 2 ? "gzip" : "zstd", 22, ALL_FLIPS))});
}
END_TEST

START_TEST(isometric_and_staggered) {
    compare((Comparison){
        map("isometric.tmx", "orientation='isometric' tileheight='8'",
            test_format("%s<objectgroup draworder='index'><object gid='18' x='24' y='8' width='24' "
                        "height='32'/>"
                        "<object gid='2' x='16' y='10' width='16' height='16'/></objectgroup>",
                        layer("", "zlib", 22, ALL_FLIPS)))});
    for (int i = 0; i < 4; i++)
        compare((Comparison){map(
            test_format("staggered%d.tmx", i),
            test_format("orientation='staggered' tileheight='8' staggeraxis='%c' staggerindex='%s'",
                        "xy"[i / 2], i % 2 ? "even" : "odd"),
            layer("", "zlib", 22, ALL_FLIPS))});
}
END_TEST

START_TEST(hexagons) {
    for (int i = 0; i < 5; i++) // the last turns its tiles
        compare((Comparison){
            map(test_format("hexagons%d.tmx", i),
                test_format("orientation='hexagonal' tileheight='14' hexsidelength='6' "
                            "staggeraxis='%c' staggerindex='%s'",
                            "xyx"[i / 2], i % 2 ? "even" : "odd"),
                layer("", "zlib", 22, i == 4 ? 0xf0000000u : 0xc0000000u))});
}
END_TEST

START_TEST(groups_tints_images_and_animation) {
    const char *body = test_format(
        "<imagelayer offsetx='3' offsety='2' repeatx='1' opacity='0.8'><image source='tiles.png' "
        "width='64' height='64'/></imagelayer>"
        "<group offsetx='5' offsety='4' opacity='0.7' tintcolor='#ff8040'>%s<group offsetx='-9'>%s"
        "<objectgroup><object gid='1073741842' x='40' y='60' width='48' height='32'/>"
        "<object gid='5' x='70' y='20' width='16' height='16' "
        "rotation='90'/></objectgroup></group></group>"
        "<group visible='0'>%s</group>",
        layer("tintcolor='#80ffff'", "zlib", 5, 0), layer("opacity='0.5'", "zlib", 2, 0),
        layer("", "zlib", 9, 0));
    compare((Comparison){map("groups.tmx", SQUARE, body), .margin = {4, 0}});
    export_map("groups.tmx", "json", "groups.tmj");
    compare((Comparison){"groups.tmj", .reference = "groups.tmx", .margin = {4, 0}});
    compare((Comparison){map("animated.tmx", SQUARE, layer("", "zlib", 5, 0)),
                         "--advance-animations 450", 27});
    compare((Comparison){
        map("infinite.tmx", SQUARE "infinite='1'",
            test_format("<layer width='7' height='6'><data encoding='csv'>"
                        "<chunk x='-16' y='-16' width='16' height='16'>%s</chunk>"
                        "<chunk x='16' y='0' width='16' height='16'>%s</chunk></data></layer>",
                        test_run("seq 256 | awk '{print $1 %% 23}' | paste -sd,").out,
                        test_run("seq 256 | awk '{print $1 %% 7}' | paste -sd,").out))});
    export_map("infinite.tmx", "json", "infinite.tmj");
    compare((Comparison){"infinite.tmj", .reference = "infinite.tmx"});
}
END_TEST

// What tmxrasterizer cannot show: sprites among the tiles, parallax, and changes.
START_TEST(tiles_among_sprites) {
    TestGame game = start_map(
        "<layer name='ground' width='4' height='3' parallaxx='0.5'><properties>"
        "<property name='layer' type='int' value='7'/></properties>"
        "<data encoding='csv'>0,0,0,0, 536870913,0,0,0, 0,0,0,0</data></layer>",
        SOURCE({"id" : "hero", "components" : {
                                  "transform" : {"position" : [ 24, -22, 0 ]},
                                  "sprite" : {"size" : [ 16, 16 ], "color" : [ 1, 0, 0 ], "layer" : 7}}}));
    aim(game.instance, 64, 48, (TdVec2){0});
    TestCanvas canvas = test_canvas_open(64, 48, NULL);
    // The camera is 32 from the origin, so the tile has moved by 16, over the hero who is behind
    // it.
    assert_bounds(draw(&canvas, game.instance), RED, 16, 14, 16, 2);
    test_eval(game.instance, "scene.find('hero'):teleport(24, -26, 0)");
    assert_bounds(draw(&canvas, game.instance), RED, 16, 18, 16, 16);
    test_eval(game.instance,
              "scene.find('hero'):destroy() tilemap.set(scene.find('map'), 'ground', 2, 0, 1)");
    ck_assert_uint_ne(test_pixel(draw(&canvas, game.instance), 60, 8), BLACK);
    test_eval(game.instance, "tilemap.show_layer(scene.find('map'), 'ground', false)");
    assert_area(draw(&canvas, game.instance), 0, 0, 64, 48, BLACK);
    test_canvas_close(&canvas);
    test_game_close(&game);
}
END_TEST

TEST_MAIN(small_samples, tiled_examples, a_level_of_objects, orders_flips_and_oversized_tiles,
          isometric_and_staggered, hexagons, groups_tints_images_and_animation, tiles_among_sprites)
