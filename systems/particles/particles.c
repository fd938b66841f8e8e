#include "systems/particles/particles.h"

#include "resources/project.h"
#include "runtime/game/instance.h"

enum {
    MOST_PARTICLES = 1 << 20
};

static const TdField source_fields[] = {
    TD_FIELD(TdParticleSource, image, TD_ASSET, .asset_type = TD_ASSET_IMAGE,
             .doc = "Each particle's picture; with none, a plain square."),
    TD_FIELD(TdParticleSource, space, TD_CHOICE, .choices = TD_NAMES("2d", "3d"),
             .doc = "In 3d they start in a box, fly out in a cone and face the camera."),
    TD_FIELD(TdParticleSource, rate, TD_FLOAT, .maximum = 1e7, .doc = "Particles a second."),
    TD_FIELD(TdParticleSource, burst, TD_UINT, .maximum = MOST_PARTICLES,
             .doc = "How many to emit at once, in this tick or the next; it then goes back to 0."),
    TD_FIELD(TdParticleSource, emitting, TD_BOOL, .initial.number = true,
             .doc = "False stops the rate, but not bursts."),
    TD_FIELD(TdParticleSource, destroy_when_done, TD_BOOL,
             .doc = "Destroys the entity when it has no particles left and makes no more."),
    TD_FIELD(TdParticleSource, lifetime, TD_VEC2, .initial.vector = {1, 1},
             .flags = TD_FIELD_POSITIVE, .doc = "The least and most seconds that one lasts."),
    TD_FIELD(TdParticleSource, speed, TD_VEC2, .doc = "The least and most speed at first."),
    TD_FIELD(TdParticleSource, direction, TD_FLOAT, .initial.number = 90,
             .doc = "Degrees anticlockwise from the entity's X axis."),
    TD_FIELD(TdParticleSource, spread, TD_FLOAT, .initial.number = 360, .maximum = 360,
             .doc = "The width of the fan or cone about that direction, in degrees."),
    TD_FIELD(TdParticleSource, area, TD_VEC2, .maximum = -1,
             .doc = "The width and height of the rectangle that they start in."),
    TD_FIELD(TdParticleSource, depth, TD_FLOAT, .maximum = -1,
             .doc = "In 3d: how far that rectangle reaches along Z, as a box."),
    TD_FIELD(TdParticleSource, gravity, TD_VEC3, .doc = "Their acceleration."),
    TD_FIELD(TdParticleSource, drag, TD_FLOAT, .maximum = 60,
             .doc = "The part of its speed that one loses in a second."),
    TD_FIELD(TdParticleSource, spin, TD_FLOAT, .doc = "The most degrees a second, either way."),
    TD_FIELD(TdParticleSource, tumble, TD_BOOL,
             .doc = "They also turn over as they spin, like confetti."),
    TD_FIELD(TdParticleSource, size, TD_VEC2, .initial.vector = {1, 1}, .maximum = -1,
             .doc = "Its width at the start of its life, and at the end."),
    TD_FIELD(TdParticleSource, color, TD_COLOR, .initial.vector = {1, 1, 1, 1},
             .doc = "At the start of its life."),
    TD_FIELD(TdParticleSource, end_color, TD_COLOR, .initial.vector = {1, 1, 1, 0},
             .doc = "At the end."),
    TD_FIELD(TdParticleSource, palette, TD_ARRAY, .element = TD_COLOR,
             .doc = "Each takes one of these at random, which multiplies its colour."),
    TD_FIELD(TdParticleSource, additive, TD_BOOL,
             .doc = "They add their light to what is behind them, like sparks."),
    TD_FIELD(TdParticleSource, layer, TD_INT, .doc = "As a sprite's."),
    TD_FIELD(TdParticleSource, live, TD_UINT, .flags = TD_FIELD_READ_ONLY,
             .doc = "How many of its particles there are."),
    TD_FIELD(TdParticleSource, owed, TD_FLOAT, .flags = TD_FIELD_INTERNAL),
};

static const TdComponentDecl components[] = {
    {TD_TYPE("particles", TdParticleSource, source_fields),
     .doc = "Emits particles, in the entity's XY plane or in 3D. They stay where they are when it "
            "moves, and go when it does."},
};

static const TdField particle_fields[] = {
    TD_FIELD(TdParticle, source, TD_ENTITY), TD_FIELD(TdParticle, position, TD_VEC3),
    TD_FIELD(TdParticle, velocity, TD_VEC3), TD_FIELD(TdParticle, age, TD_FLOAT),
    TD_FIELD(TdParticle, ageing, TD_FLOAT),  TD_FIELD(TdParticle, angle, TD_FLOAT),
    TD_FIELD(TdParticle, spin, TD_FLOAT),    TD_FIELD(TdParticle, shade, TD_UINT),
};
static const TdType particle_type = TD_TYPE("particle", TdParticle, particle_fields);

static const TdField state_fields[] = {
    TD_FIELD(TdParticles, particles, TD_ARRAY, .element = TD_STRUCT, .type = &particle_type),
    TD_FIELD(TdParticles, random, TD_FIXED, .element = TD_INT64),
};

static void move_all(TdParticles *all, const TdWorld *world) {
    const float step = (float)TD_TICK_SECONDS;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < all->particles.count; i++) {
        TdParticle particle = all->particles.items[i];
        bool alive = td_entity_alive(world, particle.source);
        TdParticleSource *source = alive ? td_component(all->sources, particle.source) : NULL;
        if (source && !td_entity_paused(world, particle.source.index)) {
            particle.velocity =
                td_vec3_scale(td_vec3_add_scaled(particle.velocity, source->gravity, step),
                              1 - source->drag * step);
            particle.position = td_vec3_add_scaled(particle.position, particle.velocity, step);
            particle.angle += particle.spin * step;
            particle.age += particle.ageing;
        }
        if (source && particle.age < 1)
            source->live++;
        if (source ? particle.age < 1 : alive && td_entity_dormant(world, particle.source.index))
            all->particles.items[kept++] = particle;
    }
    all->particles.count = kept;
}

static float between(TdRandom *random, float low, float high) {
    return low + (high - low) * (float)td_random_unit(random);
}

// Of length 1, and as likely in any part of the cone as in any other.
static TdVec3 heading_in_cone(const TdParticleSource *source, TdRandom *random) {
    float along = between(random, (float)td_cos(source->spread * (TD_PI / 360)), 1);
    double around = between(random, 0, 2) * TD_PI;
    float aside = along * along < 1 ? sqrtf(1 - along * along) : 0;
    return td_quat_rotate(
        td_quat_around((TdVec3){0, 0, 1}, source->direction * (TD_PI / 180)),
        (TdVec3){along, aside * (float)td_cos(around), aside * (float)td_sin(around)});
}

static TdParticle make(const TdParticleSource *source, const TdTransform *place, TdRandom *random) {
    const float radians = (float)(TD_PI / 180);
    // One draw to a statement: C leaves the order of a call's arguments open.
    double angle = (source->direction + between(random, -0.5F, 0.5F) * source->spread) * radians;
    float speed = between(random, source->speed.x, source->speed.y);
    float x = between(random, -0.5F, 0.5F) * source->area.x * place->scale.x;
    float y = between(random, -0.5F, 0.5F) * source->area.y * place->scale.y;
    float lifetime = between(random, source->lifetime.x, source->lifetime.y);
    TdVec3 velocity = {speed * (float)td_cos(angle), speed * (float)td_sin(angle), 0};
    float z = 0;
    if (source->space == TD_PARTICLES_3D) {
        velocity = td_vec3_scale(heading_in_cone(source, random), speed);
        z = between(random, -0.5F, 0.5F) * source->depth * place->scale.z;
    }
    float shade = source->palette.count ? between(random, 0, (float)source->palette.count) : 0;
    return (TdParticle){.shade = (uint32_t)shade,
                        .position = td_vec3_add(place->position,
                                                td_quat_rotate(place->rotation, (TdVec3){x, y, z})),
                        .velocity = td_quat_rotate(place->rotation, velocity),
                        .ageing = (float)TD_TICK_SECONDS / lifetime,
                        .spin = between(random, -1, 1) * source->spin * radians};
}

static bool emit(TdGameContext *context, TdEntity entity, TdParticleSource *source) {
    TdParticles *all = context->system;
    source->owed += source->emitting ? source->rate / TD_TICKS_PER_SECOND : 0;
    float earned = source->owed >= 0 && source->owed < 1e7F ? floorf(source->owed) : 0;
    size_t count = (size_t)earned + source->burst;
    size_t room = all->particles.count < MOST_PARTICLES ? MOST_PARTICLES - all->particles.count : 0;
    count = count < room ? count : room;
    source->owed -= earned;
    source->burst = 0;
    if (!count)
        return true;
    if (!TD_RESERVE(&all->particles, context->heap, all->particles.count + count))
        return false;
    TdTransform place = td_scene_world_transform(all->scene, entity);
    TdRandom random;
    memcpy(&random, all->random, sizeof random);
    for (size_t i = 0; i < count; i++) {
        TdParticle *particle = &all->particles.items[all->particles.count++];
        *particle = make(source, &place, &random);
        particle->source = entity;
    }
    memcpy(all->random, &random, sizeof random);
    source->live += (uint32_t)count;
    return true;
}

static bool update(TdGameContext *context, TdError *error) {
    TdParticles *all = context->system;
    const TdColumn *sources = all->sources;
    for (uint32_t row = 0; row < sources->count; row++)
        ((TdParticleSource *)td_column_row(sources, row))->live = 0;
    move_all(all, context->world);
    for (uint32_t row = 0, count = sources->count; row < count; row++) {
        TdParticleSource *source = td_column_row(sources, row);
        TdEntity entity = td_entity_at(context->world, sources->slots[row]);
        if (!entity.index || td_entity_paused(context->world, entity.index))
            continue;
        if (!emit(context, entity, source))
            return td_fail_memory(error);
        bool done = !source->live && !(source->emitting && source->rate > 0);
        if (done && source->destroy_when_done && !td_entity_destroy(context->world, entity, error))
            return false;
    }
    return true;
}

static void seed(TdGameContext *context) {
    TdRandom random = td_random_seeded(~td_instance_seed(context->instance));
    memcpy(((TdParticles *)context->system)->random, &random, sizeof random);
}

static bool init(TdGameContext *context, TdError *error) {
    (void)error;
    TdParticles *all = context->system;
    seed(context);
    all->scene = td_context_system(context, "scene");
    all->sources = td_world_column(context->world, &components[0]);
    all->images = (TdAssetSet){td_resource_assets(context->resource), context->presentation};
    return true;
}

// A save from before a game had this system leaves the stream all zeros, which never changes.
static bool restore(TdGameContext *context, TdReader *reader, TdError *error) {
    (void)reader;
    (void)error;
    const TdParticles *all = context->system;
    if (!(all->random[0] | all->random[1] | all->random[2] | all->random[3]))
        seed(context);
    return true;
}

static bool derive(TdGameContext *context, TdError *error) {
    (void)error;
    td_asset_set_age(&((TdParticles *)context->system)->images);
    return true;
}

static void destroy(TdGameContext *context) {
    td_asset_set_free(&((TdParticles *)context->system)->images);
}

static const TdGameSystemDecl particle_system = {
    .name = "particles",
    .doc = "Sparks, dust and other short-lived pictures.",
    .version = 1,
    .needs = TD_NAMES("scene", "sprite"),
    .phase = TD_PHASE_LATE,
    .size = sizeof(TdParticles),
    .state = {"particles", offsetof(TdParticles, scene), TD_LIST(state_fields)},
    .components = TD_LIST(components),
    .init = init,
    .update = update,
    .restore = restore,
    .destroy = destroy,
    .derive = derive,
    .draw = td_particles_draw,
};

bool td_particles_register(TdRegistry *registry, TdError *error) {
    return td_registry_add_system(registry, &particle_system, error);
}
