// The bridge's widgets.
#include "editor/gui/bridge_private.h"

#include <stdarg.h>

namespace {

TD_PRINTF(3, 0) void text_line(TdTint tint, bool wrap, const char *format, va_list arguments) {
    ImGui::PushStyleColor(ImGuiCol_Text, im(tint));
    ImGuiTextBuffer text;
    text.appendfv(format, arguments);
    if (wrap)
        ImGui::PushTextWrapPos(0);
    ImGui::TextUnformatted(text.begin(), text.end());
    if (wrap)
        ImGui::PopTextWrapPos();
    ImGui::PopStyleColor();
    note("text", text.c_str());
}

bool noted_number(const char *label, bool result, double value) {
    char text[32] = "";
    if (bridge().host.probe)
        ImFormatString(text, sizeof text, "%.7g", value);
    return noted(label, result, text);
}

// The library forgets a field's text as it is left, so the last that was typed is kept here.
bool finish_input(ImGuiID id, bool edited, const char *before, char *text, size_t size) {
    Bridge &state = bridge();
    if (edited) {
        state.typed_id = id;
        state.typed.resize(static_cast<int>(strlen(text)) + 1);
        memcpy(state.typed.Data, text, state.typed.Size);
    }
    if (state.finishing && GImGui->ActiveId == id) {
        ImGui::ClearActiveID();
        state.finishing = false;
    }
    if (state.typed_id != id || GImGui->ActiveId == id)
        return false;
    state.typed_id = 0;
    ImStrncpy(text, state.typed.Data, size);
    return !td_gui_pressed(TD_KEY_ESCAPE) && strcmp(before, text) != 0;
}

int select_stem(ImGuiInputTextCallbackData *data) {
    const char *slash = strrchr(data->Buf, '/'), *name = slash ? slash + 1 : data->Buf;
    data->SelectionStart = static_cast<int>(name - data->Buf);
    data->SelectionEnd = data->SelectionStart + static_cast<int>(strcspn(name, "."));
    data->CursorPos = data->SelectionEnd;
    return 0;
}

struct Recall {
    const char *(*call)(void *user, int direction);
    void *user;
};

int recall_line(ImGuiInputTextCallbackData *data) {
    const auto *recall = static_cast<const Recall *>(data->UserData);
    const char *line = recall->call(recall->user, data->EventKey == ImGuiKey_UpArrow ? -1 : 1);
    if (line) {
        data->DeleteChars(0, data->BufTextLen);
        data->InsertChars(0, line);
    }
    return 0;
}

} // namespace

void td_gui_text(TdTint tint, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_line(tint, false, format, arguments);
    va_end(arguments);
}

void td_gui_wrapped(TdTint tint, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_line(tint, true, format, arguments);
    va_end(arguments);
}

bool td_gui_button(const char *label) {
    return noted(label, ImGui::Button(label));
}

bool td_gui_tinted_button(const char *label, TdTint background, float width) {
    const ImVec4 color = ImGui::ColorConvertU32ToFloat4(im(background));
    ImGui::PushStyleColor(ImGuiCol_Button, color);
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, ImLerp(color, {1, 1, 1, 1}, 0.1f));
    const bool pressed = ImGui::Button(label, {width, 0});
    ImGui::PopStyleColor(2);
    return noted(label, pressed);
}

bool td_gui_icon_button(const char *icon, const char *name, bool on) {
    const float side = td_gui_row_height();
    const bool pressed = ImGui::InvisibleButton(name, {side, side});
    const TdGuiBox box = td_gui_item_box();
    const bool hovered = ImGui::IsItemHovered();
    if (on || hovered)
        td_gui_fill(box, on ? TD_TINT_CHOSEN : TD_TINT_HOVER, ImGui::GetStyle().FrameRounding);
    td_gui_write_in(box, 0.5f, on || hovered ? 0xffffffff : TD_TINT_LABEL, icon);
    // A shortcut follows the name after two spaces.
    char bare[128];
    const char *keys = strstr(name, "  ");
    ImStrncpy(bare, name, keys ? ImMin<size_t>(keys - name + 1, sizeof bare) : sizeof bare);
    note(bare, on ? "on" : "off");
    td_gui_tip(name);
    return pressed;
}

bool td_gui_selectable(const char *label, bool selected) {
    if (selected)
        ImGui::PushStyleColor(ImGuiCol_HeaderHovered, im(TD_TINT_CHOSEN));
    const bool pressed = ImGui::Selectable(label, selected);
    ImGui::PopStyleColor(selected);
    return noted(label, pressed, selected ? "selected" : "");
}

bool td_gui_hit_area(const char *name, TdVec2 size, bool overlap) {
    const ImGuiButtonFlags flags =
        ImGuiButtonFlags_MouseButtonMask_ | (overlap ? ImGuiButtonFlags_AllowItemOverlap : 0);
    const bool pressed =
        ImGui::InvisibleButton(name, {ImMax(size.x, 1.0f), ImMax(size.y, 1.0f)}, flags);
    if (overlap)
        ImGui::SetItemAllowOverlap();
    return noted(name, pressed && td_gui_released(TD_MOUSE_LEFT));
}

void td_gui_plot(const char *label, const float *values, size_t count, float low, float high,
                 TdVec2 size, bool bars) {
    const int length = static_cast<int>(count);
    if (bars)
        ImGui::PlotHistogram(label, values, length, 0, nullptr, low, high, im(size));
    else
        ImGui::PlotLines(label, values, length, 0, nullptr, low, high, im(size));
    note(label);
}

bool td_gui_checkbox(const char *label, bool *value) {
    const float side = td_gui_row_height(), inset = td_gui_scaled(3);
    const float words = td_gui_text_size(label).x;
    const bool pressed =
        ImGui::InvisibleButton(label, {side + (words > 0 ? words + inset : 0), side});
    *value ^= pressed;
    const TdGuiBox item = td_gui_item_box();
    const TdGuiBox box = {item.x, item.y + inset, side - 2 * inset, side - 2 * inset};
    td_gui_fill(box, *value ? 0x3f78d1ff : TD_TINT_FIELD, inset);
    if (*value)
        td_gui_write_in(box, 0.5f, 0xffffffff, TD_ICON_CHECK);
    if (!*value || ImGui::IsItemHovered())
        td_gui_outline(box, ImGui::IsItemHovered() ? TD_TINT_ACCENT : TD_TINT_HOVER, inset, 1);
    ImGui::RenderText({item.x + side, item.y + ImGui::GetStyle().FramePadding.y}, label);
    return noted(label, pressed, *value ? "on" : "off");
}

bool td_gui_number(const char *label, double *value, double step, double low, double high) {
    const bool ranged = low < high;
    const double before = *value;
    const ImGuiID id = ImGui::GetID(label);
    const bool typed = ImGui::TempInputIsActive(id);
    const bool changed = ImGui::DragScalar(
        label, ImGuiDataType_Double, value, static_cast<float>(step >= 1 ? step / 2 : step),
        ranged ? &low : nullptr, ranged ? &high : nullptr, step >= 1 ? "%.10g" : "%.6g",
        ImGuiSliderFlags_NoRoundToFormat | (ranged ? ImGuiSliderFlags_AlwaysClamp : 0));
    if (changed && !typed) {
        // What rounding takes off is carried over, or a slow drag would never move.
        const double rounded = step < 1 ? round(*value / step) / round(1 / step) : round(*value);
        GImGui->DragCurrentAccum += static_cast<float>(*value - rounded);
        *value = ranged ? ImClamp(rounded, low, high) : rounded;
    }
    if (!isfinite(*value))
        *value = before;
    if (!typed && (ImGui::IsItemHovered() || ImGui::IsItemActive()))
        td_gui_set_pointer(TD_POINTER_LEFT_RIGHT);
    return noted_number(label, changed && *value != before, *value);
}

bool td_gui_color(const char *label, TdColor *color) {
    float parts[4] = {color->r, color->g, color->b, color->a};
    const ImGuiColorEditFlags flags = ImGuiColorEditFlags_AlphaPreviewHalf |
                                      ImGuiColorEditFlags_AlphaBar | ImGuiColorEditFlags_NoOptions;
    const float width = ImGui::CalcItemWidth(), gap = td_gui_scaled(3);
    const float swatch = floorf(width / 3) - gap;
    td_gui_push(label);
    ImGui::BeginGroup();
    if (noted("swatch", ImGui::ColorButton("##swatch", {parts[0], parts[1], parts[2], parts[3]},
                                           flags | ImGuiColorEditFlags_NoTooltip, {swatch, 0})))
        ImGui::OpenPopup("picker");
    ImGui::SameLine(0, gap);
    ImGui::SetNextItemWidth(width - swatch - gap);
    bool changed = noted("hex", ImGui::ColorEdit4("##hex", parts,
                                                  flags | ImGuiColorEditFlags_DisplayHex |
                                                      ImGuiColorEditFlags_NoSmallPreview));
    if (td_gui_begin_popup("picker")) {
        ImGui::SetNextItemWidth(td_gui_scaled(240));
        changed |= ImGui::ColorPicker4("##picker", parts,
                                       flags | ImGuiColorEditFlags_NoSidePreview |
                                           ImGuiColorEditFlags_NoSmallPreview |
                                           ImGuiColorEditFlags_DisplayRGB);
        td_gui_end_popup();
    }
    ImGui::EndGroup();
    td_gui_pop();
    if (changed)
        *color = {parts[0], parts[1], parts[2], parts[3]};
    return changed;
}

bool td_gui_input(const char *label, const char *hint, char *text, size_t size, uint32_t flags) {
    ImGuiInputTextFlags input = flags & TD_TEXT_ENTER ? ImGuiInputTextFlags_EnterReturnsTrue : 0;
    input |= flags & TD_TEXT_SELECT ? ImGuiInputTextFlags_AutoSelectAll : 0;
    input |= flags & TD_TEXT_READ_ONLY ? ImGuiInputTextFlags_ReadOnly : 0;
    ImGuiTextBuffer before;
    before.append(flags & TD_TEXT_FINISHED ? text : "");
    bool result = false;
    if (flags & TD_TEXT_LINES) {
        float lines = 2;
        for (const char *at = text; *at && lines < 20; at++)
            lines += *at == '\n' ? 1.0f : 0.0f;
        const float height = td_gui_row_height() + lines * td_gui_line_height();
        result = ImGui::InputTextMultiline(label, text, size, {0, height}, input);
    } else {
        if (flags & TD_TEXT_SELECT_STEM && ImGui::GetActiveID() != ImGui::GetID(label))
            input |= ImGuiInputTextFlags_CallbackAlways;
        result = ImGui::InputTextWithHint(label, hint, text, size, input, select_stem);
    }
    if (ImGui::IsItemActive())
        td_gui_outline(td_gui_item_box(), TD_TINT_ACCENT, ImGui::GetStyle().FrameRounding, 1);
    if (flags & TD_TEXT_FINISHED)
        result = finish_input(ImGui::GetID(label), result, before.c_str(), text, size);
    return noted(label, result, text);
}

bool td_gui_prompt(const char *label, const char *hint, char *text, size_t size,
                   const char *(*recall)(void *user, int direction), void *user) {
    Recall lines = {recall, user};
    const ImGuiInputTextFlags flags =
        ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_CallbackHistory;
    const bool entered = noted(
        label, ImGui::InputTextWithHint(label, hint, text, size, flags, recall_line, &lines), text);
    if (entered)
        ImGui::SetKeyboardFocusHere(-1);
    return entered;
}

bool td_gui_finish_typing(void) {
    Bridge &state = bridge();
    state.finishing = state.typed_id && state.typed_id == ImGui::GetActiveID();
    return state.finishing;
}

void td_gui_focus_next(void) {
    ImGui::SetKeyboardFocusHere();
}

bool td_gui_hovered(void) {
    return ImGui::IsItemHovered();
}

bool td_gui_active(void) {
    return ImGui::IsItemActive();
}

bool td_gui_activated(void) {
    return ImGui::IsItemActivated();
}

bool td_gui_deactivated(void) {
    return ImGui::IsItemDeactivated();
}

TdGuiBox td_gui_item_box(void) {
    const ImVec2 at = ImGui::GetItemRectMin(), size = ImGui::GetItemRectSize();
    return {at.x, at.y, size.x, size.y};
}

bool td_gui_any_active(void) {
    return ImGui::IsAnyItemActive();
}

bool td_gui_drag(const char *kind, const void *data, size_t size, const char *label) {
    if (!ImGui::BeginDragDropSource())
        return false;
    ImGui::SetDragDropPayload(kind, data, size);
    ImGui::TextUnformatted(label);
    ImGui::EndDragDropSource();
    return true;
}

const void *td_gui_dragged(const char *kind) {
    const ImGuiPayload *payload = ImGui::GetDragDropPayload();
    return payload && payload->IsDataType(kind) ? payload->Data : nullptr;
}

const void *td_gui_drop(const char *kind, bool *over) {
    const void *data = td_gui_dragged(kind);
    const bool is_over =
        data && ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenBlockedByActiveItem);
    if (over)
        *over = is_over;
    else if (is_over)
        td_gui_outline(td_gui_item_box(), TD_TINT_ACCENT, ImGui::GetStyle().FrameRounding, 2);
    return is_over && td_gui_released(TD_MOUSE_LEFT) ? data : nullptr;
}
