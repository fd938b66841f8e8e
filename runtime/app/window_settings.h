// The `window` extension: how a game wants to be shown. Immutable, so any thread may read it.
#pragma once

#include "runtime/game/resource.h"

enum {
    TD_MOST_WINDOW_SIZE = 16384
};

typedef struct TdWindowSettings {
    int32_t size[2];
    TdText title;
    bool resizable;
    bool fullscreen;
    bool vsync;
    bool keep_aspect;
    int32_t pixel_height;
} TdWindowSettings;

extern const TdExtensionDecl td_window_extension;

// The game's settings, or the defaults if its registry lacks the extension.
TD_API const TdWindowSettings *td_window_settings(const TdGameResource *resource);
