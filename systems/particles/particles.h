// The particle system. All particles are one flat array of state, so they fork, rewind and save.
#pragma once

#include "resources/image.h"
#include "systems/scene/scene.h"

typedef enum TdParticleSpace {
    TD_PARTICLES_2D,
    TD_PARTICLES_3D,
} TdParticleSpace;

// A row of the "particles" column.
typedef struct TdParticleSource {
    TdAssetId image;
    float rate;
    uint32_t burst;
    TdVec2 lifetime, speed, area, size;
    float direction, spread, spin, drag;
    TdVec3 gravity;
    TdColor color, end_color;
    TD_ARRAY_OF(TdColor) palette;
    int32_t layer;
    TdParticleSpace space;
    float depth;
    bool emitting, destroy_when_done, additive, tumble;
    float owed;    // the part of a particle that the rate has earned so far
    uint32_t live; // how many of the particles are its own
} TdParticleSource;

typedef struct TdParticle {
    TdEntity source;
    TdVec3 position, velocity;
    float age, ageing; // from 0 to 1, and by how much a tick
    float angle, spin;
    uint32_t shade; // in its source's palette
} TdParticle;

typedef struct TdParticles {
    TD_ARRAY_OF(TdParticle) particles; // oldest first
    // Apart from the game's stream, so that a change of looks changes no outcome.
    uint64_t random[4];

    TdScene *scene;
    TdColumn *sources;
    TdAssetSet images;
} TdParticles;

bool td_particles_draw(const TdGameContext *context, TdDraw *draw, TdError *error);
bool td_particles_register(TdRegistry *registry, TdError *error);
