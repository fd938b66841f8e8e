#include "systems/ui/theme.h"

#include "resources/font.h"
#include "resources/image.h"
#include "runtime/base/json.h"

#define LENGTH .maximum = 1e5

static const TdField style_fields[] = {
    TD_FIELD(TdStyle, font, TD_ASSET, .asset_type = TD_ASSET_FONT),
    TD_FIELD(TdStyle, image, TD_ASSET, .asset_type = TD_ASSET_IMAGE),
    TD_FIELD(TdStyle, color, TD_COLOR),
    TD_FIELD(TdStyle, outline_color, TD_COLOR),
    TD_FIELD(TdStyle, shadow_color, TD_COLOR),
    TD_FIELD(TdStyle, background, TD_COLOR),
    TD_FIELD(TdStyle, border_color, TD_COLOR),
    TD_FIELD(TdStyle, glow_color, TD_COLOR),
    TD_FIELD(TdStyle, tint, TD_COLOR),
    TD_FIELD(TdStyle, accent, TD_COLOR),
    TD_FIELD(TdStyle, track, TD_COLOR),
    TD_FIELD(TdStyle, shadow, TD_VEC2, .minimum = -1e5, LENGTH),
    TD_FIELD(TdStyle, padding, TD_VEC2, LENGTH),
    TD_FIELD(TdStyle, least_size, TD_VEC2, LENGTH),
    TD_FIELD(TdStyle, size, TD_FLOAT, LENGTH),
    TD_FIELD(TdStyle, line_spacing, TD_FLOAT, .maximum = 100),
    TD_FIELD(TdStyle, outline, TD_FLOAT, LENGTH),
    TD_FIELD(TdStyle, border, TD_FLOAT, LENGTH),
    TD_FIELD(TdStyle, radius, TD_FLOAT, LENGTH),
    TD_FIELD(TdStyle, glow, TD_FLOAT, LENGTH),
    TD_FIELD(TdStyle, gap, TD_FLOAT, LENGTH),
    TD_FIELD(TdStyle, image_scale, TD_FLOAT, LENGTH),
    TD_FIELD(TdStyle, source, TD_FIXED, .element = TD_INT, .maximum = TD_IMAGE_MOST_SIDE),
    TD_FIELD(TdStyle, slice, TD_FIXED, .element = TD_INT, .maximum = TD_IMAGE_MOST_SIDE),
    TD_FIELD(TdStyle, align, TD_CHOICE, .choices = TD_TEXT_ALIGN_NAMES),
    TD_FIELD(TdStyle, bold, TD_BOOL),
    TD_FIELD(TdStyle, pixelated, TD_BOOL),
};

static const TdType style_type = TD_TYPE("a style", TdStyle, style_fields);

static const char *const kind_names[TD_WIDGET_KIND_COUNT] = {
    "box",    "panel",  "label",    "image", "view",       "button",
    "toggle", "slider", "selector", "list",  "text_field", "binding"};

static const char *const mood_names[TD_MOOD_COUNT] = {"", "focused", "pressed", "disabled"};

// The fields that one object of a theme file sets.
typedef struct Patch {
    TdStyle values;
    uint32_t given; // a bit for each of style_fields
} Patch;

_Static_assert(TD_COUNT(style_fields) <= 32, "a patch has a bit for each field");

typedef struct Entry {
    const char *text;
    TdName name;
    Patch moods[TD_MOOD_COUNT];
} Entry;

struct TdTheme {
    TD_ARRAY_OF(Entry) entries;
    const Entry *base, *control, *kinds[TD_WIDGET_KIND_COUNT];
};

// The built-in look ---------------------------------------------------------------------------

static TdStyle base_style(float unit) {
    return (TdStyle){
        .color = {0.93f, 0.94f, 0.97f, 1},
        .outline_color = {0.04f, 0.05f, 0.08f, 1},
        .shadow_color = {0, 0, 0, 0.45f},
        .border_color = {1, 1, 1, 0.1f},
        .glow_color = {0, 0, 0, 0.45f},
        .tint = {1, 1, 1, 1},
        .accent = {1, 0.76f, 0.3f, 1},
        .track = {0.04f, 0.05f, 0.08f, 0.7f},
        .size = 22 * unit,
        .line_spacing = 1.1f,
        .gap = 10 * unit,
        .image_scale = 1,
    };
}

static TdStyle builtin_style(TdWidgetKind kind, float unit) {
    TdStyle style = base_style(unit);
    if (kind == TD_WIDGET_PANEL) {
        style.background = (TdColor){0.09f, 0.1f, 0.15f, 0.97f};
        style.padding = (TdVec2){28 * unit, 24 * unit};
        style.border = unit;
        style.radius = style.glow = 16 * unit;
    } else if (kind == TD_WIDGET_VIEW) {
        style.background = style.track;
        style.color.a = 0.5f;
        style.align = TD_TEXT_CENTER;
    } else if (kind >= TD_WIDGET_BUTTON) {
        bool sunken = kind == TD_WIDGET_TEXT_FIELD || kind == TD_WIDGET_LIST;
        style.background = sunken ? style.track : (TdColor){0.17f, 0.19f, 0.26f, 1};
        style.border = sunken ? unit : 0;
        style.padding = (TdVec2){18 * unit, 9 * unit};
        style.radius = 10 * unit;
        style.align = kind == TD_WIDGET_BUTTON ? TD_TEXT_CENTER : TD_TEXT_LEFT;
        style.bold = kind == TD_WIDGET_BUTTON;
    }
    return style;
}

enum {
    TITLE,
    HEADING,
    SMALL,
    HUD,
    VEIL,
    BUILTIN_COUNT
};

static const char *const builtin_names[BUILTIN_COUNT] = {"title", "heading", "small", "hud",
                                                         "veil"};

static void apply_builtin_name(TdStyle *style, TdName name, float unit) {
    int which = 0;
    while (which < BUILTIN_COUNT && td_name(builtin_names[which]) != name)
        which++;
    if (which == TITLE || which == HEADING) {
        style->size *= which == TITLE ? 3 : 1.5f;
        style->shadow.y = which == TITLE ? 4 * unit : 0;
        style->align = TD_TEXT_CENTER;
        style->bold = true;
    } else if (which == SMALL) {
        style->size *= 0.75f;
        style->color.a *= 0.65f;
    } else if (which == HUD) {
        style->outline = 2.5f * unit;
        style->bold = true;
    } else if (which == VEIL) {
        style->background = (TdColor){0.02f, 0.02f, 0.05f, 0.6f};
        style->image = 0;
        style->padding = (TdVec2){0};
        style->border = style->radius = style->glow = 0;
    }
}

// Made from the style's own colours, so that a theme need not spell out every mood.
static void apply_builtin_mood(TdStyle *style, TdWidgetKind kind, TdMood mood, float unit) {
    if (mood == TD_MOOD_DISABLED) {
        style->color.a *= 0.35f;
        style->accent.a *= 0.35f;
        style->background.a *= 0.5f;
        style->tint.a *= 0.5f;
    } else if (mood != TD_MOOD_NORMAL) {
        bool sunken = kind == TD_WIDGET_TEXT_FIELD || kind == TD_WIDGET_LIST;
        float light = sunken ? 1 : mood == TD_MOOD_PRESSED ? 0.75f : 1.35f;
        TdColor *color = &style->background;
        *color = (TdColor){color->r * light, color->g * light, color->b * light, color->a};
        style->border_color = style->accent;
        style->border = 2 * unit;
    }
}

// Resolving -----------------------------------------------------------------------------------

static const Entry *find_entry(const TdTheme *theme, TdName name) {
    for (uint32_t i = 0; theme && i < theme->entries.count; i++)
        if (theme->entries.items[i].name == name)
            return &theme->entries.items[i];
    return NULL;
}

static void apply(TdStyle *style, const Entry *entry, TdMood mood) {
    const Patch *patch = entry ? &entry->moods[mood] : NULL;
    if (patch && patch->values.image) // a picture has its own edge
        style->border = style->glow = 0;
    for (size_t i = 0; patch && patch->given >> i; i++)
        if (patch->given >> i & 1)
            memcpy((char *)style + style_fields[i].offset,
                   (const char *)&patch->values + style_fields[i].offset, style_fields[i].size);
}

TdStyle td_theme_style(const TdTheme *theme, float unit, TdWidgetKind kind, TdName name,
                       TdMood mood) {
    const Entry *layers[] = {theme ? theme->base : NULL,
                             theme && kind >= TD_WIDGET_BUTTON ? theme->control : NULL,
                             theme ? theme->kinds[kind] : NULL, find_entry(theme, name)};
    TdStyle style = builtin_style(kind, unit);
    for (size_t i = 0; i < TD_COUNT(layers); i++) {
        if (name && i == TD_COUNT(layers) - 1)
            apply_builtin_name(&style, name, unit);
        apply(&style, layers[i], TD_MOOD_NORMAL);
    }
    apply_builtin_mood(&style, kind, mood, unit);
    for (size_t i = 0; mood == TD_MOOD_PRESSED && i < TD_COUNT(layers); i++)
        apply(&style, layers[i], TD_MOOD_FOCUSED);
    for (size_t i = 0; mood != TD_MOOD_NORMAL && i < TD_COUNT(layers); i++)
        apply(&style, layers[i], mood);
    return style;
}

bool td_theme_check_style(const TdTheme *theme, const char *name, TdError *error) {
    if (find_entry(theme, td_name(name)))
        return true;
    TdSuggestion suggestion = {.wanted = name};
    for (size_t i = 0; i < BUILTIN_COUNT; i++) {
        if (!strcmp(builtin_names[i], name))
            return true;
        td_suggestion_offer(&suggestion, builtin_names[i]);
    }
    for (uint32_t i = 0; theme && i < theme->entries.count; i++)
        td_suggestion_offer(&suggestion, theme->entries.items[i].text);
    (void)td_fail(error, "the theme has no style \"%.200s\"", name);
    td_error_suggest(error, &suggestion);
    return false;
}

// Loading -------------------------------------------------------------------------------------

static bool check_asset(void *user, const TdField *field, const TdValue *path, TdError *error) {
    const TdAssetLoad *load = user;
    if (path->count && !td_assets_check_path(load->assets, path->text, field->asset_type, error)) {
        td_error_locate(error, path->file, path->line);
        if (!td_assets_has_fallback(load->assets, path->text, field->asset_type))
            return false;
        td_assets_warn(load->assets, td_name(path->text), error);
    }
    return true;
}

static bool read_patch(TdAssetLoad *load, const TdValue *source, Entry *entry, TdMood mood,
                       TdError *error) {
    if (!td_value_is_object(source))
        return td_fail_expected(error, source, "the fields of a style");
    TdFromValue how = {.names = load->names, .check_asset = check_asset, .user = load};
    Patch *patch = &entry->moods[mood];
    for (uint32_t i = 0; i < source->count; i++) {
        const TdValue *item = &source->items[i];
        TdMood inner = TD_MOOD_FOCUSED;
        while (inner < TD_MOOD_COUNT && strcmp(mood_names[inner], item->key) != 0)
            inner++;
        if (inner < TD_MOOD_COUNT && mood == TD_MOOD_NORMAL) {
            if (!read_patch(load, item, entry, inner, error))
                return false;
            continue;
        }
        const TdField *field = td_type_find(&style_type, item->key, error);
        if (!field || !td_field_from_value(field, &patch->values, item, &how, error)) {
            td_error_locate(error, item->file, item->line);
            return false;
        }
        patch->given |= 1u << (field - style_fields);
    }
    return true;
}

static bool read_theme(TdTheme *theme, TdAssetLoad *load, const TdValue *file, TdError *error) {
    if (!td_value_check_keys(file, "a theme", TD_NAMES("$schema", "format", "styles"), error) ||
        !td_value_check_format(file, 1, error))
        return false;
    const TdValue *styles = td_value_find(file, "styles");
    if (styles && !td_value_is_object(styles))
        return td_fail_expected(error, styles, "styles by name, such as {\"button\": {}}");
    for (uint32_t i = 0; styles && i < styles->count; i++) {
        const TdValue *source = &styles->items[i];
        Entry entry = {0};
        if (!source->key[0] || find_entry(theme, td_name(source->key)))
            return td_fail_value(error, source, "a style needs a name of its own");
        if (!td_names_add(load->names, source->key, &entry.name, error) ||
            !read_patch(load, source, &entry, TD_MOOD_NORMAL, error))
            return td_fail_within(error, "style \"%.200s\"", source->key);
        entry.text = td_names_text(load->names, entry.name);
        if (!TD_APPEND(&theme->entries, NULL, entry))
            return td_fail_memory(error);
    }
    theme->base = find_entry(theme, td_name("base"));
    theme->control = find_entry(theme, td_name("control"));
    for (int kind = 0; kind < TD_WIDGET_KIND_COUNT; kind++)
        theme->kinds[kind] = find_entry(theme, td_name(kind_names[kind]));
    return true;
}

static void unload_theme(void *data) {
    TdTheme *theme = data;
    TD_FREE_ARRAY(&theme->entries, NULL);
    TD_DELETE(NULL, theme);
}

static bool load_theme(TdAssetLoad *load, TdError *error) {
    TdTheme *theme = TD_NEW(NULL, TdTheme);
    if (!theme)
        return td_fail_memory(error);
    TdArena arena = {0};
    TdValue file;
    bool ok = td_json_parse(load->bytes, load->size, load->path, 1, &arena, &file, error) &&
              read_theme(theme, load, &file, error);
    td_arena_free(&arena);
    load->data_size = theme->entries.count * sizeof(Entry);
    if (ok)
        load->data = theme;
    else
        unload_theme(theme);
    return ok;
}

const TdAssetTypeDecl td_theme_asset_type = {
    .name = TD_ASSET_THEME,
    .doc = "How widgets look: styles by name.",
    .extensions = TD_NAMES(".theme.json"),
    .is_text = true,
    .load = load_theme,
    .unload = unload_theme,
};
