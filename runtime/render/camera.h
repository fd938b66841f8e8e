// A camera as plain data, and its geometry. These give the same bits everywhere, so simulation may
// call them, on any thread.
#pragma once

#include "runtime/base/maths.h"

typedef enum TdProjection {
    TD_ORTHOGRAPHIC,
    TD_PERSPECTIVE,
} TdProjection;

// Part of something, in fractions of it from its top left.
typedef struct TdRegion {
    float x, y, width, height;
} TdRegion;

typedef struct TdCamera {
    TdMatrix pose; // it looks down its -Z with its Y up; scale is ignored
    TdProjection projection;
    float height;              // orthographic: world units from the bottom edge to the top
    float fov;                 // perspective: degrees from the bottom edge to the top
    float near_clip, far_clip; // perspective: the distances between which it sees
    TdColor background;
    TdRegion viewport;  // of the view
    bool pixel_perfect; // orthographic: is drawn from the nearest whole pixel
} TdCamera;

// An orthographic camera sees this far before and behind it.
#define TD_ORTHOGRAPHIC_REACH 1000.0f

// Orthographic, at the origin, over the whole view.
TD_API TdCamera td_camera_default(float height);

// Its pose with axes of length 1 at right angles, whatever scale or mirror its parents gave it.
TdMatrix td_camera_axes(const TdCamera *camera);

// What a camera sees.
typedef struct TdFrustum {
    float clip_from_world[4][4]; // by columns
    TdVec3 forward;              // has length 1
    float half_height;           // of what is seen at a distance of 1
} TdFrustum;

// False only if nothing is seen of the parallelogram `center` +- `right` +- `up`.
static inline bool td_frustum_sees(const TdFrustum *frustum, TdVec3 center, TdVec3 right,
                                   TdVec3 up) {
    const float(*m)[4] = frustum->clip_from_world;
    float at[4], reach[4];
    for (int i = 0; i < 4; i++)
        at[i] = m[0][i] * center.x + m[1][i] * center.y + m[2][i] * center.z + m[3][i];
    if (fabsf(at[0]) <= at[3] && fabsf(at[1]) <= at[3] && at[2] <= at[3] && at[2] >= 0)
        return true;
    for (int i = 0; i < 4; i++)
        reach[i] = fabsf(m[0][i] * right.x + m[1][i] * right.y + m[2][i] * right.z) +
                   fabsf(m[0][i] * up.x + m[1][i] * up.y + m[2][i] * up.z);
    float w = at[3] + reach[3];
    return fabsf(at[0]) - reach[0] <= w && fabsf(at[1]) - reach[1] <= w && at[2] - reach[2] <= w &&
           at[2] + reach[2] >= 0;
}

// `aspect` is the width of the camera's viewport over its height, in pixels.
TD_API TdFrustum td_camera_frustum(const TdCamera *camera, float aspect);

typedef struct TdRay {
    TdVec3 origin, direction;
} TdRay;

// These take and give pixels of a view of `size`, from its top left. The ray starts in the camera's
// own plane and its direction has length 1. A point behind a perspective camera projects nowhere.
TD_API TdRay td_camera_ray(const TdCamera *camera, TdVec2 size, TdVec2 pixel);
TD_API bool td_camera_project(const TdCamera *camera, TdVec2 size, TdVec3 point, TdVec2 *pixel);
