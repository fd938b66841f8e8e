// What a system's `cameras` and `draw` callbacks are handed while a view records.
#pragma once

#include "runtime/game/inset.h"
#include "runtime/render/meshes.h"
#include "runtime/render/quads.h"

// Read these members, and change nothing but through the functions below.
struct TdDraw {
    float lag; // as in TdGameView, as are these two
    bool debug, hurried;
    // In `draw`, which runs once for each camera:
    const TdCamera *camera;
    TdFrustum frustum;
    TdRect area;      // the pixels that the camera fills
    float pixel_size; // in world units, at a distance of 1

    TdJobs *jobs;
    struct TdStampMemo *stamps; // for a TdQuadSource of one item

    // The engine's own.
    struct TdDrawList *list; // of this camera
    struct TdViewRecording *recording;
    const TdQuality *quality;
};

// From `cameras`: asks for the instance to be drawn through this one, over those added before.
TD_API bool td_draw_add_camera(TdDraw *draw, const TdCamera *camera, TdError *error);

// From `draw`: adds the quads of `count` items, on all threads if they are many. The quads of all
// systems are sorted together.
TD_API bool td_draw_quads(TdDraw *draw, size_t count, TdQuadSource *source, const void *user,
                          TdError *error);

// From `lights`. A shot with meshes and no light at all is lit from over the camera's shoulder.
TD_API bool td_draw_light(TdDraw *draw, const TdLight *light, TdError *error);
TD_API bool td_draw_environment(TdDraw *draw, const TdEnvironment *environment, TdError *error);
// Call this before all else that is 3D. `quality` must last as long as the instance.
TD_API void td_draw_quality(TdDraw *draw, const TdQuality *quality);

// From `draw`: adds the meshes of `count` items, on all threads if they are many. Where there are
// meshes, they hide the quads that are behind them.
TD_API bool td_draw_meshes(TdDraw *draw, size_t count, TdMeshSource *source, const void *user,
                           TdError *error);

// From `draw`: adds what can be seen of a crowd, and holds it and its figure.
TD_API bool td_draw_crowd(TdDraw *draw, const TdCrowdInstance *instance, TdError *error);

// From a TdQuadSource of one item, in an `overlay`: asks the host for an inset. Gives its picture,
// or NULL while there is none.
TD_API const TdGpuTexture *td_draw_inset(TdDraw *draw, const TdInset *inset);

// From a TdQuadSource: a line through the world, about a pixel and a half wide, over all else.
TD_API void td_draw_line(const TdDraw *draw, TdQuads *quads, TdVec3 from, TdVec3 to, TdColor color);

// The order of something at `center`: by layer, then from far to near.
static inline uint64_t td_draw_order(const TdDraw *draw, int32_t layer, TdVec3 center) {
    return td_quad_order(layer, -td_vec3_dot(draw->frustum.forward, center));
}

// The world units that one pixel spans at `point`.
static inline float td_draw_pixel_size(const TdDraw *draw, TdVec3 point) {
    const float(*m)[4] = draw->frustum.clip_from_world;
    float distance = td_vec3_dot((TdVec3){m[0][3], m[1][3], m[2][3]}, point) + m[3][3];
    return fabsf(distance) * draw->pixel_size;
}

// An axis that has turned about within a tick was flipped, and is not drawn squashed on the way.
static inline TdVec3 td_draw_axis(const TdDraw *draw, TdVec3 previous, TdVec3 current) {
    return td_vec3_dot(previous, current) < 0 ? current
                                              : td_vec3_lerp(current, previous, draw->lag);
}

// Where to draw what was at `previous` a tick ago.
static inline TdMatrix td_draw_pose(const TdDraw *draw, const TdMatrix *previous,
                                    const TdMatrix *current) {
    if (draw->lag == 0)
        return *current;
    return (TdMatrix){td_draw_axis(draw, previous->x, current->x),
                      td_draw_axis(draw, previous->y, current->y),
                      td_draw_axis(draw, previous->z, current->z),
                      td_vec3_lerp(current->origin, previous->origin, draw->lag)};
}
