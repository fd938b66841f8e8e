#include "runtime/game/pen.h"

#define MOST_RADIUS 120.0f

TdPen td_pen_for_overlay(TdDraw *draw, TdQuads *quads) {
    TdBox view = {0, 0, (float)draw->area.width, (float)draw->area.height};
    return (TdPen){draw, quads, {0}, {1, 0, 0}, {0, -1, 0}, .clip = view, .opacity = 1};
}

// The texel edge that lies at `at`, where `from` to `to` shows the texels `first` to `last`.
static uint16_t texel_at(float at, float from, float to, float first, float last) {
    return (uint16_t)(first + (last - first) * ((at - from) / (to - from)) + 0.5f);
}

void td_pen_paint(const TdPen *pen, const TdPaint *paint, TdBox texels, TdBox box, TdColor color) {
    TdBox seen = td_box_overlap(box, pen->clip);
    color.a *= pen->opacity;
    float width = seen.right - seen.left, height = seen.bottom - seen.top;
    if (!(width > 0 && height > 0 && color.a > 0 && isfinite(box.right - box.left) &&
          isfinite(box.bottom - box.top)))
        return;
    TdQuad quad = {
        td_vec3_add_scaled(td_vec3_add_scaled(pen->origin, pen->across, seen.left + width / 2),
                           pen->down, seen.top + height / 2),
        td_quad_color(color),
        td_vec3_scale(pen->across, width / 2),
        td_vec3_scale(pen->down, -height / 2),
        {texel_at(seen.left, box.left, box.right, texels.left, texels.right),
         texel_at(seen.top, box.top, box.bottom, texels.top, texels.bottom),
         texel_at(seen.right, box.left, box.right, texels.left, texels.right),
         texel_at(seen.bottom, box.top, box.bottom, texels.top, texels.bottom)},
    };
    // Clipping must leave a texel to show.
    for (int axis = 0; axis < 2; axis++) {
        if (quad.texels[axis] != quad.texels[axis + 2])
            continue;
        if (quad.texels[axis] > (axis ? texels.top : texels.left))
            quad.texels[axis]--;
        else
            quad.texels[axis + 2]++;
    }
    td_quads_add(pen->quads, paint, pen->order, &quad);
}

// Where the four cuts along one axis fall. Edges that do not fit shrink alike.
static void cut_axis(float from, float to, float before, float after, float cuts[4]) {
    float fit = before + after > to - from ? (to - from) / (before + after) : 1;
    cuts[0] = from;
    cuts[1] = from + roundf(before * fit);
    cuts[2] = to - roundf(after * fit);
    cuts[2] = cuts[2] < cuts[1] ? cuts[1] : cuts[2];
    cuts[3] = to;
}

static void paint_slices(const TdPen *pen, const TdPaint *paint, TdBox texels, TdBox edges,
                         float scale, TdBox box, TdColor color, bool hollow) {
    float u[4], v[4], x[4], y[4];
    cut_axis(texels.left, texels.right, edges.left, edges.right, u);
    cut_axis(texels.top, texels.bottom, edges.top, edges.bottom, v);
    cut_axis(box.left, box.right, edges.left * scale, edges.right * scale, x);
    cut_axis(box.top, box.bottom, edges.top * scale, edges.bottom * scale, y);
    TdPaint part = *paint;
    part.flags |= TD_PAINT_PART;
    for (int row = 0; row < 3; row++)
        for (int i = 0; i < 3; i++)
            if (!hollow || row != 1 || i != 1)
                td_pen_paint(pen, &part, (TdBox){u[i], v[row], u[i + 1], v[row + 1]},
                             (TdBox){x[i], y[row], x[i + 1], y[row + 1]}, color);
}

void td_pen_slices(const TdPen *pen, const TdPaint *paint, TdBox texels, TdBox edges, float scale,
                   TdBox box, TdColor color) {
    if (box.right > box.left && box.bottom > box.top)
        paint_slices(pen, paint, texels, edges, scale, box, color, false);
}

void td_pen_stamp(const TdPen *pen, TdStamp stamp, TdVec2 point, float scale, uint32_t flags,
                  TdColor color) {
    if (!stamp.image)
        return;
    TdBox texels = {0, 0, (float)stamp.image->width, (float)stamp.image->height};
    float left = point.x + (float)stamp.left * scale, top = point.y + (float)stamp.top * scale;
    td_pen_paint(pen, &(TdPaint){stamp.image, .flags = flags}, texels,
                 (TdBox){left, top, left + texels.right * scale, top + texels.bottom * scale},
                 color);
}

static int whole_pixels(float length, float most) {
    length = length < most ? length : most;
    return length > 0 ? (int)(length + 0.5f) : 0;
}

void td_pen_box(const TdPen *pen, TdStampCache *cache, TdBox box, TdBoxShape shape, TdColor color) {
    box = (TdBox){roundf(box.left), roundf(box.top), roundf(box.right), roundf(box.bottom)};
    float width = box.right - box.left, height = box.bottom - box.top;
    if (!(width > 0 && height > 0 && color.a > 0))
        return;
    float most = floorf((width < height ? width : height) / 2);
    most = most < MOST_RADIUS ? most : MOST_RADIUS;
    int radius = whole_pixels(shape.radius, most), blur = whole_pixels(shape.blur, most);
    int border = shape.border > 0 ? whole_pixels(shape.border < 1 ? 1 : shape.border, most) : 0;
    if (!radius && !border && !blur) {
        td_pen_paint(pen, &(TdPaint){0}, (TdBox){0, 0, 1, 1}, box, color);
        return;
    }
    // A corner has to hold the whole of the rim, or of the fade.
    radius = radius > border + blur ? radius : border + blur;
    TdStamp stamp = td_stamps_corners(cache, pen->draw->stamps, radius, border, blur);
    float reach = (float)(radius + blur), side = 2 * reach + 2;
    if (stamp.image)
        paint_slices(pen, &(TdPaint){stamp.image}, (TdBox){0, 0, side, side},
                     (TdBox){reach, reach, reach, reach}, 1,
                     td_box_inset(box, (float)-blur, (float)-blur), color, border > 0);
}
