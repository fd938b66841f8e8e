#include "systems/motion/motion.h"

#include "systems/scene/jobs.h"
#include "systems/scene/scene.h"

typedef struct Motions {
    TdScene *scene;
    TdColumn *column;
} Motions;

static const TdField fields[] = {
    TD_FIELD(TdMotion, velocity, TD_VEC3, .doc = "Units a second, along its parent's axes."),
};

static const TdComponentDecl components[] = {
    {TD_TYPE("motion", TdMotion, fields), .doc = "Moves the entity at a constant velocity."},
};

static bool init(TdGameContext *context, TdError *error) {
    (void)error;
    *(Motions *)context->system = (Motions){td_context_system(context, "scene"),
                                            td_world_column(context->world, &components[0])};
    return true;
}

static void move_part(void *user, size_t part) {
    enum {
        AHEAD = 32 // the loop waits for memory
    };
    const Motions *motions = user;
    const TdMotion *rows = motions->column->rows;
    const uint32_t *slots = motions->column->slots;
    TdTransform *transforms = td_scene_transforms(motions->scene);
    size_t first = part * TD_SCENE_ENTITIES_PER_JOB, end = first + TD_SCENE_ENTITIES_PER_JOB;
    end = end < motions->column->count ? end : motions->column->count;
    const TdWorld *world = motions->column->owner->world;
    const bool some_paused = td_world_has_paused(world);
    for (size_t i = first; i < end; i++) {
        if (some_paused && td_entity_paused(world, slots[i]))
            continue;
        if (i + AHEAD < end)
            __builtin_prefetch(&transforms[slots[i + AHEAD]], 1);
        TdVec3 *position = &transforms[slots[i]].position;
        *position = td_vec3_add_scaled(*position, rows[i].velocity, (float)TD_TICK_SECONDS);
    }
}

static bool update(TdGameContext *context, TdError *error) {
    (void)error;
    Motions *motions = context->system;
    td_jobs_run(context->jobs, td_scene_job_count(motions->column->count), move_part, motions);
    if (motions->column->count)
        td_scene_note_move(motions->scene, (TdEntity){0});
    return true;
}

static const TdGameSystemDecl motion_system = {
    .name = "motion",
    .doc = "Constant movement.",
    .version = 1,
    .needs = TD_NAMES("scene"),
    .phase = TD_PHASE_PHYSICS,
    .size = sizeof(Motions),
    .components = TD_LIST(components),
    .init = init,
    .update = update,
};

bool td_motion_register(TdRegistry *registry, TdError *error) {
    return td_registry_add_system(registry, &motion_system, error);
}
