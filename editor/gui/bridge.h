// The life of the widget library: fonts, input, and each frame's triangles. Only the shell uses it,
// on the main thread. There is one at a time.
#pragma once

#include "editor/gui/gui.h"

typedef struct TdFontFile {
    const unsigned char *start, *end;
} TdFontFile;

typedef struct TdFontFiles {
    TdFontFile plain, bold, code, icons;
} TdFontFiles;

// What the build embedded.
TdFontFiles td_gui_font_files(void);

typedef struct TdGuiHost {
    void *user;
    const char *(*clipboard)(void *user);
    void (*set_clipboard)(void *user, const char *text);
    // Optional: hears of each widget that shows, as "panel/group/label".
    void (*probe)(void *user, const char *name, TdGuiBox box, const char *value);
} TdGuiHost;

void td_gui_create(const TdGuiHost *host);
void td_gui_destroy(void);

// Sizes the theme and draws the fonts, between frames. The texels are coverage, a byte each, and
// last until the next call.
const uint8_t *td_gui_set_scale(float scale, uint32_t *width, uint32_t *height);

// Takes an event for the next frame. False if that frame has had enough, and the event must wait
// for another: a press and its release never share one.
bool td_gui_feed(const TdInputEvent *event);

// Opens a frame with one surface over the whole window.
void td_gui_begin_frame(TdVec2 size, double seconds);
bool td_gui_begin_menu_bar(void);
void td_gui_end_menu_bar(void);
void td_gui_begin_panel(const char *name, TdGuiBox box, TdTint background, uint32_t child_flags);

typedef struct TdGuiFrame {
    TdPointerShape pointer;
    double wake_seconds; // when it wants another frame without input; 0 for never
    size_t list_count;
} TdGuiFrame;

TdGuiFrame td_gui_end_frame(void);

typedef struct TdGuiVertex {
    TdVec2 position, uv;
    uint8_t color[4];
} TdGuiVertex;

// A frame's triangles, until the next one begins.
typedef struct TdGuiList {
    const TdGuiVertex *vertices;
    const uint16_t *indices;
    size_t vertex_count, index_count, batch_count;
} TdGuiList;

typedef struct TdGuiBatch {
    const TdGpuTexture *texture; // NULL for the fonts
    TdRect clip;
    uint32_t first_vertex, first_index, index_count;
} TdGuiBatch;

TdGuiList td_gui_list(size_t list);
TdGuiBatch td_gui_batch(size_t list, size_t batch);
