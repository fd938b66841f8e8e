// Particles as quads.
#include "runtime/game/draw.h"
#include "systems/particles/particles.h"
#include "systems/sprite/sprite.h"

#define TUMBLES_IN_A_TURN 2.3

typedef struct Drawing {
    const TdGameContext *context;
    const TdDraw *draw;
    const TdSpriteSettings *settings;
    TdMatrix facing; // the camera's axes
} Drawing;

// What all the particles of one source share.
typedef struct Look {
    TdEntity entity;
    const TdParticleSource *source; // NULL when there is nothing to see
    TdPaint paint;
    uint16_t width, height;
    float lag;
} Look;

static Look look_of(const Drawing *drawing, TdEntity entity) {
    TdParticles *all = drawing->context->system;
    const TdWorld *world = drawing->context->world;
    Look look = {entity,
                 td_entity_alive(world, entity) ? td_component(all->sources, entity) : NULL,
                 .paint.flags = drawing->settings->pixelated ? TD_PAINT_NEAREST : 0,
                 .width = 1,
                 .height = 1,
                 .lag = td_entity_paused(world, entity.index) ? 0 : drawing->draw->lag};
    if (!look.source || !look.source->image)
        return look;
    bool pending = false;
    const TdImage *image = drawing->draw->hurried
                               ? td_image_set_try(&all->images, look.source->image, &pending)
                               : td_image_set_find(&all->images, look.source->image);
    look.source = pending ? NULL : look.source;
    look.paint.image = image;
    look.paint.flags |= image ? 0 : TD_PAINT_MISSING;
    look.width = image ? (uint16_t)image->width : TD_FALLBACK_SIDE;
    look.height = image ? (uint16_t)image->height : TD_FALLBACK_SIDE;
    return look;
}

static float mix(float from, float to, float part) {
    return from + (to - from) * part;
}

static uint32_t color_of(const TdParticleSource *source, const TdParticle *particle) {
    TdColor from = source->color, to = source->end_color;
    float age = particle->age;
    TdColor color = {mix(from.r, to.r, age), mix(from.g, to.g, age), mix(from.b, to.b, age),
                     mix(from.a, to.a, age)};
    if (source->palette.count) {
        TdColor own = source->palette.items[particle->shade % source->palette.count];
        color = (TdColor){color.r * own.r, color.g * own.g, color.b * own.b, color.a * own.a};
    }
    // Colours are premultiplied, so one without alpha adds its light and hides nothing.
    return td_quad_color(color) & (source->additive ? 0xffffffu : 0xffffffffu);
}

static void add_quads(const void *user, size_t first, size_t end, TdQuads *quads) {
    const Drawing *drawing = user;
    const TdParticles *all = drawing->context->system;
    Look look = {0};
    for (size_t i = first; i < end; i++) {
        const TdParticle *particle = &all->particles.items[i];
        if (!td_entity_equal(particle->source, look.entity))
            look = look_of(drawing, particle->source);
        const TdParticleSource *source = look.source;
        if (!source)
            continue;
        float age = particle->age, back = age > 0 ? look.lag * (float)TD_TICK_SECONDS : 0;
        float half = mix(source->size.x, source->size.y, age) / 2;
        float angle = particle->angle - particle->spin * back;
        TdVec3 right = {half, 0, 0};
        if (angle != 0)
            right = (TdVec3){half * (float)td_cos(angle), half * (float)td_sin(angle), 0};
        TdQuad quad = {
            td_vec3_add_scaled(particle->position, particle->velocity, -back),
            color_of(source, particle),
            right,
            td_vec3_scale((TdVec3){-right.y, right.x, 0}, (float)look.height / (float)look.width),
            {0, 0, look.width, look.height}};
        if (source->tumble)
            quad.up = td_vec3_scale(quad.up, (float)td_cos(angle * TUMBLES_IN_A_TURN));
        if (source->space == TD_PARTICLES_3D) {
            quad.right = td_matrix_direction(&drawing->facing, quad.right);
            quad.up = td_matrix_direction(&drawing->facing, quad.up);
        }
        if (td_frustum_sees(&drawing->draw->frustum, quad.center, quad.right, quad.up))
            td_quads_add(quads, &look.paint,
                         td_sprite_order(drawing->settings, drawing->draw, source->layer, &quad),
                         &quad);
    }
}

bool td_particles_draw(const TdGameContext *context, TdDraw *draw, TdError *error) {
    const TdParticles *all = context->system;
    if (!all->particles.count)
        return true;
    Drawing drawing = {context, draw, td_context_extension(context, "sprite"),
                       td_camera_axes(draw->camera)};
    return td_draw_quads(draw, all->particles.count, add_quads, &drawing, error);
}
