// A pen draws flat pictures, in pixels with Y down, on a plane in the world or over a view. Use one
// inside a TdQuadSource of one item: what it adds is drawn in the order added.
#pragma once

#include "runtime/game/draw.h"
#include "runtime/render/stamps.h"

typedef struct TdBox {
    float left, top, right, bottom;
} TdBox;

static inline TdBox td_box_overlap(TdBox a, TdBox b) {
    return (TdBox){a.left > b.left ? a.left : b.left, a.top > b.top ? a.top : b.top,
                   a.right < b.right ? a.right : b.right,
                   a.bottom < b.bottom ? a.bottom : b.bottom};
}

static inline TdBox td_box_inset(TdBox box, float x, float y) {
    return (TdBox){box.left + x, box.top + y, box.right - x, box.bottom - y};
}

static inline bool td_box_holds(TdBox box, TdVec2 point) {
    return point.x >= box.left && point.x < box.right && point.y >= box.top && point.y < box.bottom;
}

#define TD_BOX_BOUNDLESS ((TdBox){-1e9f, -1e9f, 1e9f, 1e9f})

typedef struct TdPen {
    TdDraw *draw;
    TdQuads *quads;
    TdVec3 origin, across, down; // where pixel 0, 0 is, and the steps to its neighbours
    uint64_t order;
    TdBox clip;
    float opacity;
} TdPen;

// For an `overlay` callback: its pixels are the view's.
TD_API TdPen td_pen_for_overlay(TdDraw *draw, TdQuads *quads);

// Stretches the `texels` of a paint over a box.
TD_API void td_pen_paint(const TdPen *pen, const TdPaint *paint, TdBox texels, TdBox box,
                         TdColor color);

// The same in nine slices: the `edges` (texels in from each side) are drawn `scale` pixels to a
// texel, and only what lies between them is stretched.
TD_API void td_pen_slices(const TdPen *pen, const TdPaint *paint, TdBox texels, TdBox edges,
                          float scale, TdBox box, TdColor color);

// Draws a stamp at a point, `scale` pixels to a texel.
TD_API void td_pen_stamp(const TdPen *pen, TdStamp stamp, TdVec2 point, float scale, uint32_t flags,
                         TdColor color);

// All in pixels.
typedef struct TdBoxShape {
    float radius;
    float border; // fills only a rim this thick
    float blur;   // fades from this far inside the edge to as far outside
} TdBoxShape;

// A box on whole pixels, with round corners.
TD_API void td_pen_box(const TdPen *pen, TdStampCache *cache, TdBox box, TdBoxShape shape,
                       TdColor color);
