// Widgets that are made of the bridge's.
#include "editor/gui/gui.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

bool td_gui_choice(const char *label, int *index, const char *const *choices) {
    if (!td_gui_begin_combo(label, *index < 0 ? "" : choices[*index]))
        return false;
    int before = *index;
    for (int i = 0; choices[i]; i++)
        if (td_gui_selectable(choices[i], i == before))
            *index = i;
    td_gui_end_combo();
    return *index != before;
}

bool td_gui_search(const char *hint, char *text, size_t size) {
    char shown[128];
    (void)snprintf(shown, sizeof shown, TD_ICON_SEARCH " %s", hint);
    return td_gui_input("##Search", shown, text, size, TD_TEXT_SELECT);
}

static bool holds_word(const char *text, const char *word, size_t length) {
    for (; *text; text++) {
        size_t same = 0;
        while (same < length && tolower((uint8_t)text[same]) == tolower((uint8_t)word[same]))
            same++;
        if (same == length)
            return true;
    }
    return false;
}

bool td_gui_matches(const char *text, const char *filter) {
    for (size_t length; *(filter += strspn(filter, " ")); filter += length) {
        length = strcspn(filter, " ");
        if (!holds_word(text, filter, length))
            return false;
    }
    return true;
}

void td_gui_form_row(const char *name, const char *doc, TdTint tint) {
    TdVec2 at = td_gui_cursor();
    TdGuiBox area = td_gui_area();
    float column = area.x + floorf(fminf(area.width * 0.38f, td_gui_scaled(200)));
    float width = fmaxf(column - at.x, td_gui_scaled(24));
    td_gui_space(width, td_gui_row_height());
    td_gui_mark("label", td_gui_item_box(), name);
    td_gui_write_in(td_gui_item_box(), 0, tint, name);
    char tip[1024] = "";
    bool cut = td_gui_text_size(name).x > width;
    // The end of the name is left to a button that may lie on it.
    if (td_gui_hovered() && td_gui_pointer().x < at.x + width - td_gui_row_height())
        (void)snprintf(tip, sizeof tip, "%s%s%s", cut ? name : "", cut && doc && *doc ? "\n" : "",
                       doc ? doc : "");
    td_gui_tip(tip);
    td_gui_same_line_gap(td_gui_scaled(4));
    td_gui_next_width(-1);
}

bool td_gui_section(const char *icon, const char *title, bool open_at_first) {
    float height = td_gui_row_height() + td_gui_scaled(2);
    bool open = td_gui_flag(title, open_at_first);
    if (td_gui_hit_area(title, (TdVec2){td_gui_room().x, height}, true)) {
        open = !open;
        td_gui_set_flag(title, open);
    }
    TdGuiBox box = td_gui_item_box();
    td_gui_fill(box, td_gui_hovered() ? 0x353944ff : TD_TINT_RAISED, td_gui_scaled(4));
    td_gui_write_in((TdGuiBox){box.x, box.y, height, height}, 0.5f, TD_TINT_DIM,
                    open ? TD_ICON_DOWN : TD_ICON_RIGHT);
    float x = box.x + height - td_gui_scaled(2);
    if (icon) {
        td_gui_write_in((TdGuiBox){x, box.y, height, height}, 0, TD_TINT_ACCENT, icon);
        x += td_gui_scaled(22);
    }
    td_gui_push_font(TD_FONT_BOLD);
    td_gui_write_in((TdGuiBox){x, box.y, box.x + box.width - height - x, height}, 0, TD_TINT_TEXT,
                    title);
    td_gui_pop_font();
    return open;
}

void td_gui_placeholder(const char *icon, const char *text) {
    TdVec2 at = td_gui_cursor(), room = td_gui_room();
    float picture = td_gui_scaled(52), y = at.y + fmaxf(0, room.y * 0.42f - picture);
    td_gui_push_font(TD_FONT_PICTURE);
    td_gui_write_in((TdGuiBox){at.x, y, room.x, picture}, 0.5f, TD_TINT_HOVER, icon);
    td_gui_pop_font();
    td_gui_mark("placeholder", (TdGuiBox){at.x, at.y, room.x, room.y}, text);
    y += picture;
    while (*text) {
        char line[256];
        size_t length = strcspn(text, "\n");
        (void)snprintf(line, sizeof line, "%.*s", (int)length, text);
        td_gui_write_in((TdGuiBox){at.x, y, room.x, td_gui_row_height()}, 0.5f, TD_TINT_DIM, line);
        text += length + (text[length] != 0);
        y += td_gui_row_height();
    }
}

void td_gui_notice(TdTint tint, const char *text) {
    TdVec2 at = td_gui_cursor();
    float width = td_gui_room().x, pad = td_gui_scaled(6);
    td_gui_set_cursor((TdVec2){at.x + 2 * pad, at.y + pad});
    td_gui_wrapped(TD_TINT_TEXT, "%s", text);
    TdGuiBox box = {at.x, at.y, width, td_gui_item_box().height + 2 * pad};
    td_gui_fill(box, td_tint_alpha(tint, 0.13f), 0);
    td_gui_fill((TdGuiBox){box.x, box.y, pad / 2, box.height}, tint, 0);
    td_gui_set_cursor(at);
    td_gui_space(width, box.height);
}

void td_gui_divider(void) {
    float inset = td_gui_scaled(4);
    td_gui_same_line();
    td_gui_space(2 * inset + 1, td_gui_row_height());
    TdGuiBox box = td_gui_item_box();
    td_gui_fill((TdGuiBox){box.x + inset, box.y + inset, 1, box.height - 2 * inset}, TD_TINT_HOVER,
                0);
    td_gui_same_line();
}

void td_gui_heading(const char *text) {
    td_gui_push_font(TD_FONT_BOLD);
    td_gui_text(TD_TINT_TEXT, "%s", text);
    td_gui_pop_font();
}
