// Whole 2D pictures, which every back end must draw alike.
#include "tests/integration/render/scenes.h"
#include "tests/support/golden.h"
#include "tests/support/script.h"

enum {
    WIDTH = 192,
    HEIGHT = 108,
};

static TdError error;

// Four tiles of 8 by 8 in a row: an F on three grounds, which shows any flip, and a soft dot.
static void write_art(void) {
    static const uint8_t letter[8] = {0, 0x7c, 0x40, 0x78, 0x40, 0x40, 0x40, 0};
    static const uint32_t grounds[] = {0x3c8c3cff, 0x3060c0ff, 0xb0703000};
    uint32_t colors[8][32];
    for (int y = 0; y < 8; y++) {
        for (int x = 0; x < 24; x++)
            colors[y][x] = letter[y] << x % 8 & 0x80 ? 0xfff0c0ff : grounds[x / 8];
        for (int x = 0; x < 8; x++) {
            int alpha = 280 - 5 * ((2 * x - 7) * (2 * x - 7) + (2 * y - 7) * (2 * y - 7));
            colors[y][24 + x] = 0xffffff00 | (uint32_t)(alpha < 0 ? 0 : alpha > 255 ? 255 : alpha);
        }
    }
    TdImage *tiles = test_image(32, 8, colors[0]), *dot = td_image_create(8, 8, &error);
    assert_ok(dot);
    for (size_t y = 0; y < 8; y++)
        memcpy(dot->pixels + y * 32, tiles->pixels + y * 128 + 96, 32);
    assert_ok(td_image_write_png(tiles, "tiles.png", &error) &&
              td_image_write_png(dot, "dot.png", &error));
    td_image_release(tiles);
    td_image_release(dot);
}

// The scenes are Lua and JSON, which the formatter would take for C.
// clang-format off

// `lua` fills the scene through put(x, y, components, degrees), and a unit is a pixel.
static TestGame start(const char *lua, int ticks) {
    write_art();
    test_write("project.json", SOURCE({"format": 1, "start_scene": "main.scene.json", "plugins": ["tiled"],
        "extensions": {"window": {"size": [192, 108]}}}));
    test_write("main.scene.json", "{}");
    TestGame game = test_game_start(".");
    assert_eval(game.instance, test_format("%s %s", SOURCE(
        local function put(x, y, made, degrees)
            local half = math.rad(degrees or 0) / 2
            made.transform = {position = {x, y, 0}, rotation = {0, 0, math.sin(half), math.cos(half)}}
            scene.spawn(made)
        end
        put(0, 0, {camera = {background = {0.1, 0.12, 0.2}}})), lua), "");
    test_step(game.instance, ticks);
    return game;
}

static void compare(const char *name, const char *lua, int ticks, size_t strays) {
    TestGame game = start(lua, ticks);
    TestCanvas canvas = test_canvas_open(WIDTH, HEIGHT, NULL);
    assert_golden_but(scene_show(&canvas, (TdGameView){game.instance}), name, strays);
    test_canvas_close(&canvas);
    test_game_close(&game);
}

#define SPRITES SOURCE( \
    local function tile(n, more) \
        more.image, more.source, more.size = "tiles.png", {n * 8, 0, 8, 8}, more.size or {32, 32} \
        return {sprite = more} \
    end \
    put(-72, 28, tile(0, {pixelated = true})) \
    put(-36, 28, tile(1, {pixelated = true, flip_x = true})) \
    put(0, 28, tile(0, {flip_y = true})) \
    put(36, 28, tile(1, {color = {1, 0.5, 0.5}})) \
    put(72, 28, {sprite = {image = "tiles.png", size = {16, 4}}}) \
    put(-60, -22, tile(1, {size = {40, 40}}), 30) \
    put(-6, -22, tile(2, {layer = 1, pixelated = true})) \
    put(0, -22, {sprite = {size = {56, 20}, color = {0.8, 0.2, 0.2}}}) \
    put(32, -28, {sprite = {size = {30, 30}, color = {0.2, 0.9, 0.9, 0.5}, layer = 2}}) \
    put(84, -40, tile(3, {size = {48, 48}, color = {1, 0.8, 0.2}})))

START_TEST(sprites) {
    compare("sprites", SPRITES, 1, 0);
}
END_TEST

START_TEST(tile_maps) {
    test_write("map.tmj", SOURCE({"type": "map", "orientation": "orthogonal", "width": 5, "height": 3,
        "tilewidth": 8, "tileheight": 8, "tilesets": [{"firstgid": 1, "name": "tiles", "image": "tiles.png",
            "imagewidth": 32, "imageheight": 8, "tilewidth": 8, "tileheight": 8, "columns": 4, "tilecount": 4}],
        "layers": [
            {"type": "tilelayer", "name": "ground", "width": 5, "height": 3,
             "data": [1, 2147483649, 1073741825, 536870913, 3758096385, 2, 2, 0, 2, 2, 1, 0, 3, 0, 1]},
            {"type": "tilelayer", "name": "lights", "width": 5, "height": 3, "opacity": 0.75, "offsetx": 4,
             "tintcolor": "#ff8040", "data": [0, 0, 0, 0, 0, 4, 0, 4, 0, 0, 0, 4, 0, 4, 0]}]}));
    compare("tile_maps", SOURCE(
        scene.spawn{tilemap = {file = "map.tmj", pixelated = true}, transform = {position = {-92, 50, 0}, scale = {3, 3, 1}}}
        scene.spawn{tilemap = {file = "map.tmj", color = {0.6, 1, 1}}, transform = {position = {8, -26, 0}, scale = {2, 2, 1}}}
        put(44, 48, {tilemap = {file = "map.tmj"}})
        put(44, -6, {tilemap = {file = "map.tmj"}}, 20)), 1, 0);
}
END_TEST

START_TEST(text) {
    compare("text", SOURCE(
        put(0, 38, {text = {text = "Tandem, été!", size = 24, bold = true, color = {1, 0.8, 0.3},
                            outline = 1.5, outline_color = {0.6, 0.1, 0.1}, shadow = {2, 2}}})
        put(-90, 18, {text = {text = "Small words wrap at the edge, line after line.", size = 11, width = 96,
                              align = "left", vertical = "top"}})
        put(54, -4, {text = {text = "Slanted", size = 18, color = {0.5, 0.9, 1}}}, 25)
        put(0, -40, {text = {text = "Half seen, half typed", reveal = 15, color = {1, 1, 1, 0.5}}})), 1, 0);
}
END_TEST

// Rounding adds up where many overlap.
START_TEST(particles) {
    compare("particles", SOURCE(
        put(-48, -44, {particles = {image = "dot.png", rate = 120, speed = {90, 130}, spread = 40, gravity = {0, -120, 0},
                                    size = {6, 16}, color = {1, 0.9, 0.3}, end_color = {1, 0.1, 0, 0}}})
        put(48, 0, {particles = {burst = 40, speed = {10, 55}, spin = 200, lifetime = {2, 3}, size = {7, 3},
                                 color = {0.3, 1, 0.6}, end_color = {0.2, 0.3, 1}}})), 45, 20);
}
END_TEST

// Four views side by side, each with a second camera in its corner. Later ones are older games.
START_TEST(several_views) {
    TestGame game = start(SPRITES " " SOURCE(
        put(-54, 28, {camera = {height = 40, viewport = {0.5, 0.5, 0.5, 0.5}, background = {0.5, 0.1, 0.4, 0.8}}})
        put(-54, 28, {particles = {burst = 12, speed = {60, 60}, lifetime = {9, 9}, size = {6, 6}, layer = 3}})), 1);
    // clang-format on
    TestCanvas canvas = test_canvas_open(WIDTH, HEIGHT, NULL);
    assert_ok(td_renderer_clear(canvas.renderer, canvas.target, (TdColor){1, 1, 1, 1}, &error));
    TdGameView views[4];
    for (size_t i = 0; i < TD_COUNT(views); i++) {
        test_step(game.instance, 15);
        views[i] = (TdGameView){td_instance_fork(game.instance, NULL, &error), canvas.target,
                                td_view_tile(canvas.target, i, TD_COUNT(views), 2)};
        assert_ok(views[i].instance);
    }
    assert_ok(td_views_record(NULL, views, TD_COUNT(views), &error) &&
              td_views_draw(canvas.renderer, views, TD_COUNT(views), &error));
    assert_golden(test_canvas_finish(&canvas), "several_views");
    for (size_t i = 0; i < TD_COUNT(views); i++) {
        TdGameInstance *fork = views[i].instance;
        td_view_free(&views[i]);
        td_instance_destroy(fork);
    }
    test_canvas_close(&canvas);
    test_game_close(&game);
}
END_TEST

START_TEST(one_pixel_a_little_off_is_noticed) {
    TdImage *a = test_image(2, 1, (uint32_t[]){0x808080ff, 0x808080ff});
    TdImage *b = test_image(2, 1, (uint32_t[]){0x837d80ff, 0x808084ff});
    ck_assert_uint_eq(test_image_differences(a, b, NULL), 1);
    td_image_release(a);
    td_image_release(b);
}
END_TEST

TEST_MAIN(sprites, tile_maps, text, particles, several_views, one_pixel_a_little_off_is_noticed)
