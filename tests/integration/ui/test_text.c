// Fonts, measuring, line breaks and translation.
#include "resources/font.h"
#include "runtime/base/file.h"
#include "runtime/base/random.h"
#include "systems/text/text.h"
#include "tests/integration/ui/widgets.h"

static TdError error;
static TestGame game;

static void copy_fonts(void) {
    ck_assert_int_eq(test_run("cp " DEJAVU "DejaVuSans.ttf sans.ttf").status, 0);
}

#define assert_width(text, style, width)                                                           \
    assert_eval(game.instance, "return math.floor(text.measure('" text "', {" style "}) + 0.5)",   \
                #width)

// The widths are HarfBuzz's, in font units.
START_TEST(pairs_are_kerned_from_either_table) {
    copy_fonts();
    ck_assert_int_eq(test_run("LC_ALL=C sed '0,/GPOS/s//GPOT/' sans.ttf > old.ttf").status, 0);
    game = widgets_start("", "[]");
    assert_width("AVATAR", "font = 'sans.ttf', size = 2048", 7698);
    assert_width("AVATAR", "font = 'old.ttf', size = 2048", 7698);
    assert_width("To", "font = 'sans.ttf', size = 2048", 2156);
    assert_eval(game.instance,
                "return text.measure('AV') < text.measure('A') + text.measure('V') - 0.5", "true");
    test_game_close(&game);
}
END_TEST

START_TEST(a_fallback_supplies_what_a_font_lacks) {
    copy_fonts();
    test_write("bad.ttf", "no font");
    game = widgets_start("\"text\": {\"fallbacks\": [\"bad.ttf\", \"sans.ttf\"]},", "[]");
    assert_width("☃", "size = 2048", 1836);
    assert_eval(game.instance,
                "return text.measure('Aa', {font = 'bad.ttf'}) == text.measure('Aa')", "true");
    assert_eval(game.instance,
                "return text.measure('a\\xffb\\xe2') == text.measure('a\\u{fffd}b\\u{fffd}')",
                "true");
    test_game_close(&game);
}
END_TEST

// The lines of a text that wraps at the width of `ruler`, joined by bars.
static const char *wrapped(const char *text, const char *ruler) {
    TdTypeface typeface = {.size = 20, .line_spacing = 1};
    assert_ok(td_texts_choose_font(td_instance_context(game.instance, "text")->system, 0, false,
                                   &typeface, &error));
    float width = td_text_measure(&typeface, ruler, 0).x;
    const char *lines = "";
    while (text) {
        TdTextLine line = td_text_line(&typeface, text, width);
        lines = test_format("%s%.*s%s", lines, (int)(line.end - line.start), line.start,
                            line.next ? "|" : "");
        text = line.next;
    }
    return lines;
}

START_TEST(lines_break_where_readers_expect) {
    game = widgets_start("", "[]");
    ck_assert_str_eq(wrapped("one two   one two one", "one two"), "one two|one two|one");
    ck_assert_str_eq(wrapped("one\r\n\ntwo\n", "one two"), "one||two|");
    ck_assert_str_eq(wrapped("well-known", "well-kno"), "well-|known");
    ck_assert_str_eq(wrapped("a -100", "a -10"), "a|-100");
    ck_assert_str_eq(wrapped("a b\xc2\xa0"
                             "cd",
                             "a b cc"),
                     "a|b\xc2\xa0"
                     "cd");
    ck_assert_str_eq(wrapped("ooooo", "oo"), "oo|oo|o");
    ck_assert_str_eq(wrapped("WW", "i"), "W|W");
    ck_assert_str_eq(wrapped("游游游。游", "游游游"), "游游|游。游");
    test_game_close(&game);
}
END_TEST

START_TEST(a_damaged_font_is_refused_or_harmless) {
    TdBuffer file = {0};
    assert_ok(td_file_read(DEJAVU "DejaVuSans.ttf", 1 << 24, &file, &error));
    TdRandom random = td_random_seeded(1);
    int opened = 0;
    for (size_t round = 0; round < 40; round++) {
        for (int i = 0; i < 40; i++) // the kerning is near the start
            file.bytes[400 + td_random_bits(&random) % 42000] = (uint8_t)td_random_bits(&random);
        TdAssetLoad load = {.bytes = file.bytes,
                            .size = round < 8 ? round * round * 30 : file.size};
        if (!td_font_asset_type.load(&load, &error)) {
            assert_contains(error.message, "use a TrueType");
            continue;
        }
        opened++;
        for (uint32_t glyph = 0; glyph < 10000; glyph++)
            (void)td_font_kerning(load.data, glyph / 100, glyph % 100);
        TdStampMemo memo = {0};
        (void)td_font_stamp(load.data, &memo, 40, (TdGlyphLook){64, 4});
        td_stamp_memo_free(&memo);
        td_font_asset_type.unload(load.data);
    }
    ck_assert_int_eq(opened, 32);
    td_buffer_free(&file);
}
END_TEST

#define LANGUAGES                                                                                  \
    "\"text\": {\"languages\": {\"en\": \"en.strings.json\", \"ru\": \"ru.strings.json\"}},"

START_TEST(strings_follow_the_language) {
    test_write("en.strings.json", SOURCE({"strings": {"hi": "Hi, {name} {x}", "only": "English",
        "cats": {"zero": "no cats", "one": "a cat", "other": "{count} cats"}}}));
    test_write("ru.strings.json", "\xef\xbb\xbf{\"strings\": {\"hi\": "
                                  "\"Здравствуйте\",\r\n\"cats\": {\"one\": \"{count} кот\", "
                                  "\"few\": \"{count} кота\", \"other\": \"{count} котов\"}}}");
    game = widgets_start(LANGUAGES, SOURCE([{"id": "hi", "components": {"label": {"key": "hi"}}}]));
#define CATS                                                                                       \
    "local t = {} for i, n in ipairs{0, 1, 2.0, 11, 21} do t[i] = text.translate('cats', {count "  \
    "= n}) end return table.concat(t, '|')"
    assert_eval(game.instance, CATS, "\"no cats|a cat|2 cats|11 cats|21 cats\"");
    assert_eval(game.instance,
                "return text.translate('hi', {name = 'Zoë'}), text.translate('none')",
                "\"Hi, Zoë {x}\",\"none\"");
    assert_eval(game.instance,
                "local before = ui.bounds(scene.find('hi')) text.set_language('ru') "
                "return ui.bounds(scene.find('hi')) ~= before, text.translate('only'), "
                "profile.get('text.language')",
                "true,\"English\",\"ru\"");
    assert_eval(game.instance, CATS, "\"0 котов|1 кот|2 кота|11 котов|21 кот\"");
    assert_eval_fails(game.instance, "text.set_language('fr')", "no language \"fr\"");
    test_game_close(&game);

    test_write("en.strings.json", "{\"strings\": {\n\"cats\": {\"one\": \"a cat\"}}}");
    assert_fails(widgets_try(LANGUAGES, "[]", &game, &error), "en.strings.json:2: \"cats\"");
    test_game_close(&game);
    test_run("rm ru.strings.json");
    assert_fails(widgets_try(LANGUAGES, "[]", &game, &error), "no file \"ru.strings.json\"");
    test_game_close(&game);
}
END_TEST

TEST_MAIN(pairs_are_kerned_from_either_table, a_fallback_supplies_what_a_font_lacks,
          lines_break_where_readers_expect, a_damaged_font_is_refused_or_harmless,
          strings_follow_the_language)
