// The bridge's life, input and output.
#include "editor/gui/bridge_private.h"

static_assert(sizeof(TdGuiVertex) == sizeof(ImDrawVert) && sizeof(ImDrawIdx) == sizeof(uint16_t),
              "the painter takes the library's triangles as they are");

namespace {

// The keys that text fields use.
void map_keys(ImGuiIO &io) {
    const int keys[][2] = {{ImGuiKey_Tab, TD_KEY_TAB},
                           {ImGuiKey_LeftArrow, TD_KEY_LEFT},
                           {ImGuiKey_RightArrow, TD_KEY_RIGHT},
                           {ImGuiKey_UpArrow, TD_KEY_UP},
                           {ImGuiKey_DownArrow, TD_KEY_DOWN},
                           {ImGuiKey_PageUp, TD_KEY_PAGE_UP},
                           {ImGuiKey_PageDown, TD_KEY_PAGE_DOWN},
                           {ImGuiKey_Home, TD_KEY_HOME},
                           {ImGuiKey_End, TD_KEY_END},
                           {ImGuiKey_Insert, TD_KEY_INSERT},
                           {ImGuiKey_Delete, TD_KEY_DELETE},
                           {ImGuiKey_Backspace, TD_KEY_BACKSPACE},
                           {ImGuiKey_Space, TD_KEY_SPACE},
                           {ImGuiKey_Enter, TD_KEY_ENTER},
                           {ImGuiKey_Escape, TD_KEY_ESCAPE},
                           {ImGuiKey_KeyPadEnter, TD_KEY_KEYPAD_ENTER},
                           {ImGuiKey_A, TD_KEY_A},
                           {ImGuiKey_C, TD_KEY_C},
                           {ImGuiKey_V, TD_KEY_V},
                           {ImGuiKey_X, TD_KEY_X},
                           {ImGuiKey_Y, TD_KEY_Y},
                           {ImGuiKey_Z, TD_KEY_Z}};
    for (const auto &key : keys)
        io.KeyMap[key[0]] = key[1];
}

// Shortcuts go by the letter on the key, wherever the layout puts it.
int key_of(const TdInputEvent &event) {
    if (event.character >= 'a' && event.character <= 'z')
        return TD_KEY_A + static_cast<int>(event.character - 'a');
    bool misnamed = event.control <= TD_KEY_Z && event.character && event.character < 0x80;
    return misnamed ? TD_CONTROL_NONE : event.control;
}

void feed_control(ImGuiIO &io, const TdInputEvent &event) {
    if (td_control_on_mouse(event.control))
        io.MouseDown[event.control - TD_MOUSE_LEFT] = event.value != 0;
    else
        io.KeysDown[key_of(event)] = event.value != 0;
    if (event.kind == TD_INPUT_REPEAT)
        io.KeysDownDuration[key_of(event)] = -1;
    // The event of a modifier key itself tells how things were before it.
    auto held = [&](TdModifier modifier, TdControl left, TdControl right) {
        bool is_own = event.control == left || event.control == right;
        return is_own ? io.KeysDown[left] || io.KeysDown[right] : (event.modifiers & modifier) != 0;
    };
    io.KeyShift = held(TD_MODIFIER_SHIFT, TD_KEY_LEFT_SHIFT, TD_KEY_RIGHT_SHIFT);
    io.KeyCtrl = held(TD_MODIFIER_CONTROL, TD_KEY_LEFT_CONTROL, TD_KEY_RIGHT_CONTROL);
    io.KeyAlt = held(TD_MODIFIER_ALT, TD_KEY_LEFT_ALT, TD_KEY_RIGHT_ALT);
    io.KeySuper = held(TD_MODIFIER_SUPER, TD_KEY_LEFT_SUPER, TD_KEY_RIGHT_SUPER);
}

// Whether the event only makes text, so that a frame can take any number of them.
bool only_types(const ImGuiIO &io, const TdInputEvent &event) {
    return io.WantTextInput && event.character && !(event.modifiers & ~TD_MODIFIER_SHIFT);
}

TdPointerShape wanted_pointer() {
    if (bridge().pointer)
        return static_cast<TdPointerShape>(bridge().pointer - 1);
    switch (ImGui::GetMouseCursor()) {
    case ImGuiMouseCursor_TextInput:
        return TD_POINTER_TEXT;
    case ImGuiMouseCursor_ResizeEW:
        return TD_POINTER_LEFT_RIGHT;
    case ImGuiMouseCursor_ResizeNS:
        return TD_POINTER_UP_DOWN;
    default:
        return TD_POINTER_ARROW;
    }
}

// Appends a label without its icons, or the id of one that shows nothing else.
void append_name(ImVector<char> &path, const char *label) {
    const int start = path.Size;
    const char *id = strstr(label, "##");
    for (const char *at = label; *at && at != id; at++) {
        if (*at == '\xef' && at[1] && at[2])
            at += 2;
        else if (*at != ' ' || path.Size > start)
            path.push_back(*at == '\n' ? ' ' : *at);
    }
    if (path.Size == start && id)
        append_name(path, id + strspn(id, "#"));
}

} // namespace

void push_name(const char *label) {
    Bridge &state = bridge();
    state.path_ends.push_back(state.path.Size);
    if (!state.host.probe)
        return;
    append_name(state.path, label);
    state.path.push_back('/');
}

void pop_name() {
    bridge().path.resize(bridge().path_ends.back());
    bridge().path_ends.pop_back();
}

void td_gui_mark(const char *name, TdGuiBox box, const char *value) {
    Bridge &state = bridge();
    if (!state.host.probe)
        return;
    push_name(name);
    state.path.back() = 0;
    state.host.probe(state.host.user, state.path.Data, box, value ? value : "");
    pop_name();
}

void note(const char *label, const char *value) {
    if (bridge().host.probe && ImGui::IsItemVisible())
        td_gui_mark(label, td_gui_item_box(), value);
}

void td_gui_create(const TdGuiHost *host) {
    IMGUI_CHECKVERSION();
    ImGui::CreateContext();
    ImGuiIO &io = ImGui::GetIO();
    io.UserData = IM_NEW(Bridge)();
    bridge().host = *host;
    io.IniFilename = io.LogFilename = nullptr;
    io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
    io.ConfigDragClickToInputText = true;
    io.ConfigInputTextCursorBlink = false; // blinking would keep an idle editor drawing
    io.KeyRepeatDelay = FLT_MAX;           // the window system repeats keys, at the user's rate
    io.MouseDragThreshold = 4;
    io.ClipboardUserData = host->user;
    io.GetClipboardTextFn = host->clipboard;
    io.SetClipboardTextFn = host->set_clipboard;
    map_keys(io);
}

void td_gui_destroy(void) {
    IM_DELETE(&bridge());
    ImGui::DestroyContext();
}

const uint8_t *td_gui_set_scale(float scale, uint32_t *width, uint32_t *height) {
    bridge().scale = scale;
    apply_theme(scale);
    load_fonts(scale);
    unsigned char *texels = nullptr;
    int across = 0, down = 0;
    ImGui::GetIO().Fonts->GetTexDataAsAlpha8(&texels, &across, &down);
    *width = across;
    *height = down;
    return texels;
}

bool td_gui_feed(const TdInputEvent *event) {
    ImGuiIO &io = ImGui::GetIO();
    Bridge &state = bridge();
    switch (event->kind) {
    case TD_INPUT_CONTROL:
    case TD_INPUT_REPEAT:
        if (td_control_on_pad(event->control))
            return true;
        if (state.fed_control)
            return false;
        if (!only_types(io, *event)) {
            // A widget must have been under the pointer for a frame before it can be pressed.
            if (state.fed_text || (state.fed_pointer && td_control_on_mouse(event->control)))
                return false;
            state.fed_control = true;
        }
        feed_control(io, *event);
        return true;
    case TD_INPUT_POINTER:
        if (state.fed_control)
            return false;
        io.MousePos = {event->x, event->y};
        state.fed_pointer = true;
        return true;
    case TD_INPUT_WHEEL:
        io.MouseWheelH += event->x;
        io.MouseWheel += event->y;
        return true;
    case TD_INPUT_TEXT:
        if (state.fed_control && io.WantTextInput)
            return false;
        io.AddInputCharacter(event->character);
        state.fed_text = true;
        return true;
    case TD_INPUT_FOCUS_LOST:
        if (state.fed_control)
            return false;
        io.ClearInputKeys();
        memset(io.MouseDown, 0, sizeof io.MouseDown);
        return true;
    default:
        return true;
    }
}

void td_gui_begin_frame(TdVec2 size, double seconds) {
    ImGuiIO &io = ImGui::GetIO();
    Bridge &state = bridge();
    io.DisplaySize = im(size);
    io.DeltaTime = ImMax(static_cast<float>(seconds), 1e-4f);
    state.fed_control = state.fed_text = state.fed_pointer = false;
    state.pointer = 0;
    state.wake_seconds = 0;
    ImGui::NewFrame();
    if (GImGui->DimBgRatio > 0)
        GImGui->DimBgRatio = 1;
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize(io.DisplaySize);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 0);
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, td_gui_scaled(6)});
    ImGui::Begin("editor", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoScrollWithMouse |
                     ImGuiWindowFlags_NoBringToFrontOnFocus | ImGuiWindowFlags_MenuBar);
    ImGui::PopStyleVar(4);
}

TdGuiFrame td_gui_end_frame(void) {
    ImGui::End();
    ImGui::Render();
    return {wanted_pointer(), bridge().wake_seconds,
            static_cast<size_t>(ImGui::GetDrawData()->CmdListsCount)};
}

TdGuiList td_gui_list(size_t list) {
    const ImDrawList *from = ImGui::GetDrawData()->CmdLists[list];
    return {reinterpret_cast<const TdGuiVertex *>(from->VtxBuffer.Data), from->IdxBuffer.Data,
            static_cast<size_t>(from->VtxBuffer.Size), static_cast<size_t>(from->IdxBuffer.Size),
            static_cast<size_t>(from->CmdBuffer.Size)};
}

TdGuiBatch td_gui_batch(size_t list, size_t batch) {
    const ImDrawCmd &from = ImGui::GetDrawData()->CmdLists[list]->CmdBuffer.Data[batch];
    const auto left = static_cast<int32_t>(from.ClipRect.x);
    const auto top = static_cast<int32_t>(from.ClipRect.y);
    return {static_cast<const TdGpuTexture *>(from.TextureId),
            {left, top, static_cast<int32_t>(from.ClipRect.z) - left,
             static_cast<int32_t>(from.ClipRect.w) - top},
            from.VtxOffset,
            from.IdxOffset,
            from.ElemCount};
}

TdVec2 td_gui_pointer(void) {
    return td(ImGui::GetIO().MousePos);
}

TdVec2 td_gui_pointer_motion(void) {
    return td(ImGui::GetIO().MouseDelta);
}

float td_gui_wheel(void) {
    return ImGui::GetIO().MouseWheel;
}

bool td_gui_down(TdControl control) {
    return td_control_on_mouse(control) ? ImGui::IsMouseDown(control - TD_MOUSE_LEFT)
                                        : ImGui::IsKeyDown(control);
}

bool td_gui_pressed(TdControl control) {
    return td_control_on_mouse(control) ? ImGui::IsMouseClicked(control - TD_MOUSE_LEFT)
                                        : ImGui::IsKeyPressed(control, false);
}

bool td_gui_released(TdControl control) {
    return td_control_on_mouse(control) ? ImGui::IsMouseReleased(control - TD_MOUSE_LEFT)
                                        : ImGui::IsKeyReleased(control);
}

bool td_gui_double_clicked(void) {
    return ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
}

bool td_gui_dragging(TdControl button) {
    const ImGuiIO &io = ImGui::GetIO();
    return (td_gui_down(button) || td_gui_released(button)) &&
           sqrtf(io.MouseDragMaxDistanceSqr[button - TD_MOUSE_LEFT]) >= io.MouseDragThreshold;
}

TdVec2 td_gui_press_point(TdControl button) {
    return td(ImGui::GetIO().MouseClickedPos[button - TD_MOUSE_LEFT]);
}

uint32_t td_gui_modifiers(void) {
    const ImGuiIO &io = ImGui::GetIO();
    return (io.KeyShift ? TD_MODIFIER_SHIFT : 0) | (io.KeyCtrl ? TD_MODIFIER_CONTROL : 0) |
           (io.KeyAlt ? TD_MODIFIER_ALT : 0) | (io.KeySuper ? TD_MODIFIER_SUPER : 0);
}

bool td_gui_typing(void) {
    return ImGui::GetIO().WantTextInput;
}

void td_gui_set_pointer(TdPointerShape shape) {
    bridge().pointer = shape + 1;
}

const char *td_gui_clipboard(void) {
    return ImGui::GetClipboardText();
}

void td_gui_set_clipboard(const char *text) {
    ImGui::SetClipboardText(text);
}
