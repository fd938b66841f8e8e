// The camera system: the cameras through which views see an instance, and conversion between the
// screen and the world for scripts.
#pragma once

#include "runtime/game/registry.h"
#include "systems/players/players.h"

// A row of the "camera" column.
typedef struct TdCameraComponent {
    TdProjection projection;
    float height, fov, near_clip, far_clip;
    TdColor background;
    TdRegion viewport;
    int32_t player;
    bool active, pixel_perfect;
} TdCameraComponent;

// Whether a row draws now. If so, `placed` is the row with its viewport in fractions of the whole
// view, which differs for the camera of a player.
bool td_camera_place(const TdCameraComponent *row, const TdPlayers *players,
                     TdCameraComponent *placed);

// The camera that a row makes at a pose, in a logical view of this height.
TdCamera td_camera_from_row(const TdCameraComponent *row, TdMatrix pose, float view_height);

bool td_camera_register(TdRegistry *registry, TdError *error);
