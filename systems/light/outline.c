// For tools: the lines that show where a selected light shines.
#include "systems/light/light.h"

#include "systems/scene/bounds.h"

enum {
    CIRCLE_POINTS = 32
};

static TdVec3 on_circle(TdVec3 center, TdVec3 x, TdVec3 y, int point) {
    double angle = 2 * TD_PI * point / CIRCLE_POINTS;
    return td_vec3_add_scaled(td_vec3_add_scaled(center, x, (float)td_cos(angle)), y,
                              (float)td_sin(angle));
}

static void circle(const TdOutliner *outliner, TdVec3 center, TdVec3 x, TdVec3 y) {
    for (int i = 0; i < CIRCLE_POINTS; i++)
        outliner->line(outliner, on_circle(center, x, y, i), on_circle(center, x, y, i + 1));
}

void td_light_outline(const TdGameContext *context, const void *row, const TdOutliner *outliner) {
    (void)context;
    const TdLightComponent *light = row;
    bool is_sun = light->type == TD_LIGHT_DIRECTIONAL, is_spot = light->type == TD_LIGHT_SPOT;
    float reach = !is_sun && light->range > 0 ? light->range : 1.5f * outliner->handy;
    double angle = light->outer_angle * TD_PI / 180;
    float radius = reach * (is_sun ? 0.2f : is_spot ? (float)td_sin(angle) : 1);
    TdVec3 x = {radius, 0, 0}, y = {0, radius, 0};
    TdVec3 center = {0, 0, is_spot ? -reach * (float)td_cos(angle) : 0};
    circle(outliner, center, x, y);
    if (!is_sun && !is_spot) {
        circle(outliner, center, x, (TdVec3){0, 0, radius});
        circle(outliner, center, y, (TdVec3){0, 0, radius});
        return;
    }
    for (int i = 0; i < CIRCLE_POINTS; i += CIRCLE_POINTS / 8) {
        TdVec3 rim = on_circle(center, x, y, i);
        outliner->line(outliner, rim, is_sun ? (TdVec3){rim.x, rim.y, -reach} : (TdVec3){0});
    }
}
