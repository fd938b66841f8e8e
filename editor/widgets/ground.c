// The ground grid of a 3D viewport. It is drawn in the picture, so that what stands on it hides it.
#include "editor/widgets/viewport.h"

#include "runtime/game/draw.h"

enum {
    REACH = 40, // squares each way from the middle
    PIECE = 2,  // squares that one quad spans, whose width and fading suit its own distance
};

static TdColor line_color(float line, int axis) {
    TdTint tint = line == 0 ? td_tint_axis(2 * axis) : 0xb4bed2ff;
    return (TdColor){(float)(tint >> 24) / 255, (float)(tint >> 16 & 255) / 255,
                     (float)(tint >> 8 & 255) / 255,
                     line == 0             ? 0.8f
                     : fmodf(line, 4) == 0 ? 0.3f
                                           : 0.13f};
}

// Coming a little nearer along the line of sight, it shows on a floor at its own height.
static void add_piece(const TdDraw *draw, TdQuads *quads, TdVec3 middle, TdVec3 half,
                      TdColor color) {
    TdVec3 eye = draw->camera->pose.origin, across = td_vec3_cross(half, td_vec3_sub(middle, eye));
    float length = td_vec3_length(across), nearer = 0.004f;
    TdQuad quad = {td_vec3_lerp(middle, eye, nearer), td_quad_color(color),
                   td_vec3_scale(half, 1 - nearer), .texels = {0, 0, 1, 1}};
    if (!(length > 0) || !quad.color)
        return;
    quad.up = td_vec3_scale(across, 0.6f * td_draw_pixel_size(draw, quad.center) / length);
    if (td_frustum_sees(&draw->frustum, quad.center, quad.right, quad.up))
        td_quads_add(quads, &(TdPaint){0}, 0, &quad);
}

typedef struct Ground {
    const TdViewport *viewport;
    const TdDraw *draw;
} Ground;

static void add_lines(const void *user, size_t first, size_t end, TdQuads *quads) {
    const Ground *ground = user;
    float step = ground->viewport->ground;
    TdVec3 focus = ground->viewport->free.focus;
    const float middle[] = {roundf(focus.x / step), roundf(focus.z / step)};
    for (size_t item = first; item < end; item++) {
        int axis = (int)(item % 2), aside = (int)(item / 2) - REACH;
        float line = middle[1 - axis] + (float)aside;
        for (int along = PIECE / 2 - REACH; along < REACH; along += PIECE) {
            float at = (middle[axis] + (float)along) * step, half = step * PIECE / 2;
            TdColor color = line_color(line, axis);
            color.a *= fminf(1, 2 - 2 * hypotf((float)along, (float)aside) / REACH);
            add_piece(ground->draw, quads,
                      axis ? (TdVec3){line * step, 0, at} : (TdVec3){at, 0, line * step},
                      axis ? (TdVec3){0, 0, half} : (TdVec3){half, 0, 0}, color);
        }
    }
}

bool td_viewport_draw_ground(const void *viewport, TdDraw *draw, TdError *error) {
    return td_draw_quads(draw, (size_t)2 * (2 * REACH + 1), add_lines, &(Ground){viewport, draw},
                         error);
}
