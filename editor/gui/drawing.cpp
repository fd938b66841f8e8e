// The bridge's shapes.
#include "editor/gui/bridge_private.h"

namespace {

ImDrawList *list() {
    return bridge().on_top ? ImGui::GetForegroundDrawList() : ImGui::GetWindowDrawList();
}

ImVec2 low(TdGuiBox box) {
    return {box.x, box.y};
}

ImVec2 high(TdGuiBox box) {
    return {box.x + box.width, box.y + box.height};
}

ImU32 faded(TdTint tint) {
    return ImGui::GetColorU32(im(tint));
}

void trace(const TdVec2 *points, size_t count) {
    for (size_t i = 0; i < count; i++)
        list()->PathLineTo(im(points[i]));
}

} // namespace

void td_gui_line(TdVec2 from, TdVec2 to, TdTint tint, float thickness) {
    list()->AddLine(im(from), im(to), faded(tint), thickness);
}

void td_gui_polyline(const TdVec2 *points, size_t count, TdTint tint, float thickness,
                     bool closed) {
    trace(points, count);
    list()->PathStroke(faded(tint), closed ? ImDrawFlags_Closed : 0, thickness);
}

void td_gui_curve(const TdVec2 points[4], TdTint tint, float thickness) {
    list()->AddBezierCubic(im(points[0]), im(points[1]), im(points[2]), im(points[3]), faded(tint),
                           thickness);
}

void td_gui_polygon(const TdVec2 *points, size_t count, TdTint tint) {
    trace(points, count);
    list()->PathFillConvex(faded(tint));
}

void td_gui_fill(TdGuiBox box, TdTint tint, float rounding) {
    list()->AddRectFilled(low(box), high(box), faded(tint), rounding);
}

void td_gui_outline(TdGuiBox box, TdTint tint, float rounding, float thickness) {
    list()->AddRect(low(box), high(box), faded(tint), rounding, 0, thickness);
}

void td_gui_circle(TdVec2 center, float radius, TdTint tint, float thickness) {
    if (thickness > 0)
        list()->AddCircle(im(center), radius, faded(tint), 0, thickness);
    else
        list()->AddCircleFilled(im(center), radius, faded(tint));
}

void td_gui_write(TdVec2 at, TdTint tint, const char *text) {
    list()->AddText(ImGui::GetFont(), ImGui::GetFontSize(), im(at), faded(tint), text);
}

void td_gui_write_in(TdGuiBox box, float align, TdTint tint, const char *text) {
    const ImVec2 size = ImGui::CalcTextSize(text);
    const ImVec2 at = {floorf(box.x + ImMax(0.0f, box.width - size.x) * align),
                       floorf(box.y + (box.height - size.y) / 2)};
    ImGui::PushStyleColor(ImGuiCol_Text, im(tint));
    ImGui::RenderTextEllipsis(list(), at, high(box), high(box).x, high(box).x, text,
                              text + strlen(text), &size);
    ImGui::PopStyleColor();
}

void td_gui_write_sized(TdVec2 at, float size, TdTint tint, const char *text) {
    list()->AddText(ImGui::GetFont(), size, im(at), faded(tint), text);
}

void td_gui_picture(const TdGpuTexture *target, TdGuiBox box) {
    list()->AddImage(const_cast<TdGpuTexture *>(target), low(box), high(box));
}

void td_gui_push_clip(TdGuiBox box) {
    ImGui::PushClipRect(low(box), high(box), true);
}

void td_gui_pop_clip(void) {
    ImGui::PopClipRect();
}

void td_gui_draw_on_top(bool on_top) {
    bridge().on_top = on_top;
}
