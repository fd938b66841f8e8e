// The bridge's layout, containers and popups.
#include "editor/gui/bridge_private.h"

namespace {

constexpr float tip_seconds = 0.5f;

bool named(const char *name, bool open) {
    if (open)
        push_name(name);
    return open;
}

// Popups keep the theme's spacing, whatever the widget that opens them has pushed.
void space_popup() {
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {td_gui_scaled(8), td_gui_scaled(7)});
}

bool begun_popup(const char *name, bool open) {
    if (open)
        space_popup();
    if (open && ImGui::IsWindowFocused() && td_gui_pressed(TD_KEY_ESCAPE))
        ImGui::CloseCurrentPopup();
    return named(name, open);
}

void begin_child(const char *name, TdVec2 size, TdTint background, uint32_t flags) {
    ImGuiWindowFlags window = 0;
    window |= flags & TD_CHILD_PADDED ? ImGuiWindowFlags_AlwaysUseWindowPadding : 0;
    window |= flags & TD_CHILD_SIDEWAYS ? ImGuiWindowFlags_HorizontalScrollbar : 0;
    if (flags & TD_CHILD_FIXED)
        window |= ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;
    ImGui::PushStyleColor(ImGuiCol_ChildBg, im(background));
    ImGui::BeginChild(name, im(size), false, window);
    ImGui::PopStyleColor();
    td_gui_mark(name, td_gui_area(), nullptr);
    push_name(name);
}

} // namespace

float td_gui_scaled(float size) {
    return roundf(size * bridge().scale);
}

float td_gui_row_height(void) {
    return ImGui::GetFrameHeight();
}

float td_gui_line_height(void) {
    return ImGui::GetTextLineHeight();
}

TdVec2 td_gui_text_size(const char *text) {
    return td(ImGui::CalcTextSize(text, nullptr, true));
}

TdVec2 td_gui_room(void) {
    return td(ImGui::GetContentRegionAvail());
}

TdVec2 td_gui_cursor(void) {
    return td(ImGui::GetCursorScreenPos());
}

void td_gui_set_cursor(TdVec2 at) {
    ImGui::SetCursorScreenPos(im(at));
}

TdGuiBox td_gui_area(void) {
    const ImVec2 at = ImGui::GetWindowPos(), size = ImGui::GetWindowSize();
    return {at.x, at.y, size.x, size.y};
}

void td_gui_same_line(void) {
    ImGui::SameLine();
}

void td_gui_same_line_gap(float gap) {
    ImGui::SameLine(0, gap);
}

void td_gui_same_line_right(float width) {
    ImGui::SameLine();
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ImMax(0.0f, td_gui_room().x - width));
}

void td_gui_next_width(float width) {
    ImGui::SetNextItemWidth(width);
}

void td_gui_space(float width, float height) {
    ImGui::Dummy({width, height});
}

void td_gui_separator(void) {
    ImGui::Separator();
}

void td_gui_indent(float by) {
    if (by > 0)
        ImGui::Indent(by);
    else if (by < 0)
        ImGui::Unindent(-by);
}

void td_gui_align_text(void) {
    ImGui::AlignTextToFramePadding();
}

void td_gui_push(const char *name) {
    ImGui::PushID(name);
    push_name(name);
}

void td_gui_push_number(int64_t number) {
    char text[24];
    ImFormatString(text, sizeof text, "%lld", static_cast<long long>(number));
    td_gui_push(text);
}

void td_gui_pop(void) {
    pop_name();
    ImGui::PopID();
}

uint32_t td_gui_id(const char *label) {
    return ImGui::GetID(label);
}

void td_gui_begin_group(void) {
    ImGui::BeginGroup();
}

void td_gui_end_group(void) {
    ImGui::EndGroup();
}

void td_gui_begin_disabled(bool disabled) {
    ImGui::BeginDisabled(disabled);
}

void td_gui_end_disabled(void) {
    ImGui::EndDisabled();
}

void td_gui_push_spacing(float x, float y) {
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {x, y});
}

void td_gui_pop_spacing(void) {
    ImGui::PopStyleVar();
}

void td_gui_push_font(TdFont font) {
    ImGui::PushFont(bridge().fonts[font]);
}

void td_gui_pop_font(void) {
    ImGui::PopFont();
}

void td_gui_begin_child(const char *name, TdVec2 size, uint32_t flags) {
    begin_child(name, size, flags & TD_CHILD_SUNKEN ? TD_TINT_FIELD : 0, flags);
}

void td_gui_begin_panel(const char *name, TdGuiBox box, TdTint background, uint32_t child_flags) {
    ImGui::SetCursorScreenPos({box.x, box.y});
    begin_child(name, {ImMax(box.width, 1.0f), ImMax(box.height, 1.0f)}, background, child_flags);
}

void td_gui_end_child(void) {
    pop_name();
    ImGui::EndChild();
}

bool td_gui_area_hovered(void) {
    return ImGui::IsWindowHovered(ImGuiHoveredFlags_ChildWindows |
                                  ImGuiHoveredFlags_AllowWhenBlockedByActiveItem);
}

float td_gui_scroll(void) {
    return ImGui::GetScrollY();
}

float td_gui_scroll_end(void) {
    return ImGui::GetScrollMaxY();
}

void td_gui_set_scroll(float y) {
    ImGui::SetScrollY(y);
}

TdRows td_gui_begin_rows(size_t count, float pitch) {
    const ImRect clip = ImGui::GetCurrentWindow()->ClipRect;
    const TdVec2 top = td_gui_cursor();
    auto row_at = [&](float y) {
        return ImMin(count, static_cast<size_t>(ImMax(0.0f, y / pitch)));
    };
    const TdRows rows = {row_at(clip.Min.y - top.y), row_at(clip.Max.y - top.y + pitch),
                         top.y + pitch * static_cast<float>(count)};
    td_gui_set_cursor({top.x, top.y + pitch * static_cast<float>(rows.first)});
    return rows;
}

void td_gui_end_rows(TdRows rows) {
    td_gui_set_cursor({td_gui_cursor().x, rows.bottom});
}

bool td_gui_begin_tree(const char *label, bool open_at_first) {
    const ImGuiTreeNodeFlags flags =
        ImGuiTreeNodeFlags_SpanAvailWidth | (open_at_first ? ImGuiTreeNodeFlags_DefaultOpen : 0);
    // Its own arrow is made invisible, and the theme's drawn in that place.
    const TdVec2 at = td_gui_cursor();
    ImGui::PushStyleColor(ImGuiCol_Text, 0);
    const bool open = ImGui::TreeNodeEx(label, flags);
    ImGui::PopStyleColor();
    const float y = ImGui::GetItemRectMax().y - ImGui::GetFontSize();
    td_gui_write({at.x, y}, TD_TINT_DIM, open ? TD_ICON_DOWN : TD_ICON_RIGHT);
    ImGui::RenderText({at.x + td_gui_scaled(20), y}, label);
    return named(label, noted(label, open));
}

void td_gui_end_tree(void) {
    pop_name();
    ImGui::TreePop();
}

bool td_gui_flag(const char *name, bool at_first) {
    return ImGui::GetStateStorage()->GetBool(ImGui::GetID(name), at_first);
}

void td_gui_set_flag(const char *name, bool value) {
    ImGui::GetStateStorage()->SetBool(ImGui::GetID(name), value);
}

bool td_gui_begin_table(const char *name, const char *const *columns, float height) {
    int count = 0;
    while (columns[count])
        count++;
    const ImGuiTableFlags flags = ImGuiTableFlags_RowBg | ImGuiTableFlags_Resizable |
                                  ImGuiTableFlags_BordersInnerV | ImGuiTableFlags_PadOuterX |
                                  (height != 0 ? ImGuiTableFlags_ScrollY : 0);
    if (!ImGui::BeginTable(name, count, flags, {0, height}))
        return false;
    ImGui::TableSetupScrollFreeze(0, 1);
    for (int i = 0; i < count; i++)
        ImGui::TableSetupColumn(columns[i]);
    ImGui::TableHeadersRow();
    return named(name, true);
}

void td_gui_next_cell(void) {
    ImGui::TableNextColumn();
}

void td_gui_end_table(void) {
    pop_name();
    ImGui::EndTable();
}

bool td_gui_begin_tabs(const char *name) {
    return ImGui::BeginTabBar(name);
}

bool td_gui_begin_tab(const char *label) {
    return noted(label, ImGui::BeginTabItem(label));
}

void td_gui_end_tab(void) {
    ImGui::EndTabItem();
}

void td_gui_end_tabs(void) {
    ImGui::EndTabBar();
}

void td_gui_open_popup(const char *name) {
    ImGui::OpenPopup(name);
}

bool td_gui_begin_popup(const char *name) {
    return begun_popup(name, ImGui::BeginPopup(name, ImGuiWindowFlags_NoMove));
}

bool td_gui_begin_context_menu(const char *name) {
    if (ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenBlockedByPopup) &&
        td_gui_released(TD_MOUSE_RIGHT) && !td_gui_dragging(TD_MOUSE_RIGHT))
        ImGui::OpenPopup(name);
    return td_gui_begin_popup(name);
}

bool td_gui_begin_dialog(const char *name, TdVec2 size) {
    const ImVec2 display = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({display.x / 2, display.y * 0.45f}, ImGuiCond_Always, {0.5f, 0.5f});
    ImGui::SetNextWindowSize({ImMin(size.x, display.x), ImMin(size.y, display.y * 0.9f)});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {td_gui_scaled(18), td_gui_scaled(16)});
    const bool open = ImGui::BeginPopupModal(
        name, nullptr,
        ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
    ImGui::PopStyleVar();
    return begun_popup(name, open);
}

void td_gui_close_popup(void) {
    ImGui::CloseCurrentPopup();
}

void td_gui_end_popup(void) {
    pop_name();
    ImGui::PopStyleVar();
    ImGui::EndPopup();
}

bool td_gui_appearing(void) {
    return ImGui::IsWindowAppearing();
}

bool td_gui_any_popup(void) {
    return GImGui->OpenPopupStack.Size > 0;
}

bool td_gui_begin_combo(const char *label, const char *shown) {
    const TdVec2 at = td_gui_cursor();
    const float arrow = td_gui_row_height(), pad = ImGui::GetStyle().FramePadding.x;
    const TdGuiBox box = {at.x, at.y, ImGui::CalcItemWidth(), arrow};
    ImDrawList *parent = ImGui::GetWindowDrawList();
    td_gui_mark(label, box, shown);
    const bool open = ImGui::BeginCombo(
        label, nullptr, ImGuiComboFlags_NoArrowButton | ImGuiComboFlags_HeightLarge);
    const float y = at.y + ImGui::GetStyle().FramePadding.y, end = at.x + box.width - arrow;
    ImGui::RenderTextEllipsis(parent, {at.x + pad, y}, {end, at.y + arrow}, end, end, shown,
                              nullptr, nullptr);
    parent->AddText({end + td_gui_scaled(3), y}, ImGui::GetColorU32(im(TD_TINT_DIM)), TD_ICON_DOWN);
    return begun_popup(label, open);
}

void td_gui_end_combo(void) {
    td_gui_end_popup();
}

bool td_gui_begin_menu_bar(void) {
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, td_gui_scaled(6)});
    const bool open = ImGui::BeginMenuBar();
    ImGui::PopStyleVar();
    if (open)
        ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {td_gui_scaled(16), td_gui_scaled(8)});
    return named("Menu", open);
}

void td_gui_end_menu_bar(void) {
    pop_name();
    ImGui::PopStyleVar();
    ImGui::EndMenuBar();
}

bool td_gui_begin_menu(const char *label) {
    const TdVec2 at = td_gui_cursor(), size = td_gui_text_size(label);
    td_gui_mark(label, {at.x, at.y, size.x, td_gui_line_height()}, nullptr);
    const bool in_bar = ImGui::GetCurrentWindow()->DC.LayoutType == ImGuiLayoutType_Horizontal;
    return begun_popup(label, ImGui::BeginMenuEx(label, in_bar ? nullptr : "    "));
}

void td_gui_end_menu(void) {
    pop_name();
    ImGui::PopStyleVar();
    ImGui::EndMenu();
}

bool td_gui_menu_item(const char *icon, const char *label, const char *shortcut, bool checked,
                      bool enabled) {
    const char *mark = checked ? TD_ICON_CHECK : icon ? icon : "    ";
    return noted(label, ImGui::MenuItemEx(label, mark, shortcut, false, enabled),
                 enabled ? "" : "disabled");
}

void td_gui_tip(const char *text) {
    if (!text || !*text || !ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) ||
        ImGui::IsAnyItemActive())
        return;
    if (!GImGui->LastItemData.ID)
        ImGui::SetHoveredID(ImGui::GetID(text));
    if (GImGui->HoveredIdTimer < tip_seconds) {
        bridge().wake_seconds = tip_seconds;
        return;
    }
    ImGui::PushStyleVar(ImGuiStyleVar_Alpha, 1);
    ImGui::BeginTooltip();
    if (ImGui::IsWindowAppearing())
        bridge().wake_seconds = 0.01; // its first frame only measures it
    ImGui::PushTextWrapPos(td_gui_scaled(340));
    td_gui_push_font(TD_FONT_PLAIN);
    ImGui::TextUnformatted(text);
    td_gui_pop_font();
    note("Tip", text);
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
    ImGui::PopStyleVar();
}
