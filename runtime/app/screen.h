// The screen: an app's instances as tiles on a window or a picture. Main thread only.
#pragma once

#include "runtime/app/insets.h"
#include "runtime/app/seat.h"
#include "runtime/app/window_settings.h"
#include "runtime/game/view.h"

// Fill in the first four members; the rest start zeroed.
typedef struct TdScreen {
    const TdWindowSettings *settings;
    TdSeat *seats;
    size_t count;
    TdJobs *jobs;

    TdRenderer *renderer; // NULL until opened
    TdGameView *views;    // one for each seat, as are these
    TdInsets *insets;
    bool hurried; // as in TdGameView, for the window's frames

    // The window's last frame is drawn on another thread, while the next tick runs. Until
    // td_screen_finish that thread has the renderer, the views and these.
    TdJobs *drawers; // NULL where it must be this thread
    TdTask drawing;
    bool *faulted; // one for each seat
    bool failed;
    TdError failure;
} TdScreen;

// `window` is NULL to draw only pictures.
bool td_screen_open(TdScreen *screen, const TdGpuBackend *gpu, const TdNativeWindow *window,
                    const TdLog *log, TdError *error);
void td_screen_close(TdScreen *screen);

// Records one frame and starts drawing it, after which the instances are free to step. `shown` is
// false when the window has nothing to draw on. The error may be that of the frame before.
bool td_screen_show(TdScreen *screen, const TdWindowState *window, bool vsync, float lag,
                    bool *shown, TdError *error);
// Returns once the last frame has been sent to the window.
bool td_screen_finish(TdScreen *screen, TdError *error);
bool td_screen_save(TdScreen *screen, const int32_t size[2], const char *path, TdError *error);

// For a window of this size, which is not minimised: the size of each instance's logical view, and
// where a pixel lies in that of the tile under it. Neither needs the screen to be open.
TdVec2 td_screen_view_size(const TdScreen *screen, const TdWindowState *window);
TdVec2 td_screen_locate(const TdScreen *screen, const TdWindowState *window, TdVec2 pixel);
