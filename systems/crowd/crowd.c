// The crowd system. A crowd's state is its mood and its clock; its members belong to its file.
#include "runtime/game/draw.h"
#include "systems/crowd/plan.h"
#include "systems/model/model.h"
#include "systems/scene/bounds.h"
#include "systems/scene/tools.h"

// The share of a crowd that rises, or sits down, in a tick.
#define RISING 0.04f
#define SETTLING 0.01f

typedef struct Crowd {
    TdAssetId file;
    TdName clip;
    double time;
    float excitement, speed, share;
    bool visible, cast_shadows;
} Crowd;

typedef struct Crowds {
    TdModels *models;
    const TdColumn *column;
} Crowds;

static const TdField fields[] = {
    TD_FIELD(Crowd, file, TD_ASSET, .asset_type = TD_ASSET_CROWD,
             .doc = "Its seats, model, clips and colours."),
    TD_FIELD(Crowd, clip, TD_NAME,
             .doc = "One of the file's clips, which all the excited then play; \"\" for a mix."),
    TD_FIELD(Crowd, excitement, TD_FLOAT, .maximum = 1,
             .doc = "The share that is excited. They rise and settle one after another."),
    TD_FIELD(Crowd, speed, TD_FLOAT, .initial.number = 1, .maximum = 100,
             .doc = "Multiplies how fast its clips play."),
    TD_FIELD(Crowd, visible, TD_BOOL, .initial.number = true, .doc = "Whether it is drawn."),
    TD_FIELD(Crowd, cast_shadows, TD_BOOL, .doc = "Whether it shades other things."),
    TD_FIELD(Crowd, share, TD_FLOAT, .flags = TD_FIELD_INTERNAL),
    TD_FIELD(Crowd, time, TD_DOUBLE, .flags = TD_FIELD_INTERNAL),
};

// The count of its clips when it has no such one.
static uint32_t clip_number(const TdCrowdPlan *plan, TdName name) {
    uint32_t number = 0;
    while (number < td_crowd_clip_count(plan) && td_crowd_clip(plan, number) != name)
        number++;
    return number;
}

static bool check_clip(TdGameContext *context, const Crowd *crowd, TdError *error) {
    if (!crowd->clip || !crowd->file)
        return true;
    const TdCrowdPlan *plan = td_asset_set_get(&((Crowds *)context->system)->models->assets,
                                               crowd->file, TD_ASSET_CROWD, error);
    if (!plan || clip_number(plan, crowd->clip) < td_crowd_clip_count(plan))
        return plan != NULL;
    TdSuggestion suggestion = {.wanted = td_names_text(context->names, crowd->clip)};
    for (uint32_t i = 0; i < td_crowd_clip_count(plan); i++)
        td_suggestion_offer(&suggestion, td_names_text(context->names, td_crowd_clip(plan, i)));
    td_fail(error, "the crowd's file lists no clip \"%s\"", suggestion.wanted);
    td_error_suggest(error, &suggestion);
    return false;
}

static bool added(TdGameContext *context, TdEntity entity, void *row, const TdValue *source,
                  TdError *error) {
    (void)entity;
    Crowd *crowd = row;
    crowd->share = crowd->excitement;
    return check_clip(context, crowd, error) ||
           td_fail_there(error, td_place_of_member(source, "clip"));
}

static bool changed(TdGameContext *context, TdEntity entity, void *row, const TdField *field,
                    TdError *error) {
    // Before the first tick, as in an editor, there is no time to rise in.
    if (!td_context_tick(context))
        return added(context, entity, row, NULL, error);
    return field->kind != TD_NAME || check_clip(context, row, error);
}

static const TdComponentDecl components[] = {
    {TD_TYPE("crowd", Crowd, fields), .added = added, .changed = changed,
     .doc = "Thousands of animated figures that are only to be seen."},
};

static bool update(TdGameContext *context, TdError *error) {
    (void)error;
    const TdColumn *column = ((const Crowds *)context->system)->column;
    for (uint32_t row = 0; row < column->count; row++) {
        Crowd *crowd = td_column_row(column, row);
        if (td_entity_paused(context->world, column->slots[row]))
            continue;
        float way = crowd->excitement - crowd->share;
        crowd->share = way > RISING      ? crowd->share + RISING
                       : way < -SETTLING ? crowd->share - SETTLING
                                         : crowd->excitement;
        crowd->time += crowd->speed * TD_TICK_SECONDS;
    }
    return true;
}

// Drawing -----------------------------------------------------------------------------------------

static const TdCrowdPlan *plan_of(const Crowds *crowds, const Crowd *crowd, bool *pending) {
    return crowd->file && crowd->visible
               ? td_asset_set_find(&crowds->models->assets, crowd->file, TD_ASSET_CROWD, pending)
               : NULL;
}

// Each group has a pace of its own, so that the crowd never falls into step.
static TdCrowdPlay play_of(const TdCrowdPlan *plan, const Crowd *crowd, uint32_t group,
                           double seconds) {
    uint32_t none = td_crowd_clip_count(plan), excited = clip_number(plan, crowd->clip);
    uint32_t calm = plan->clips.count ? group % plan->clips.count : none;
    if (excited == none && plan->excited_clips.count)
        excited = plan->clips.count + group % plan->excited_clips.count;
    seconds *= 0.91 + 0.06 * group;
    return (TdCrowdPlay){td_crowd_motion(plan, calm, seconds),
                         td_crowd_motion(plan, excited == none ? calm : excited, seconds),
                         crowd->share};
}

static bool draw_crowds(const TdGameContext *context, TdDraw *draw, TdError *error) {
    const Crowds *crowds = context->system;
    for (uint32_t row = 0; row < crowds->column->count; row++) {
        const Crowd *crowd = td_column_row(crowds->column, row);
        const TdCrowdPlan *plan = plan_of(crowds, crowd, draw->hurried ? &(bool){0} : NULL);
        const TdCrowdBodies *bodies =
            plan ? td_crowd_bodies(plan, crowds->models->assets.assets, crowd->file) : NULL;
        uint32_t slot = crowds->column->slots[row];
        if (!bodies || !bodies->crowd || !slot)
            continue;
        TdScenePoses poses = td_scene_poses(crowds->models->scene);
        TdCrowdInstance instance = {bodies->crowd, bodies->figure,
                                    td_draw_pose(draw, &poses.previous[slot], &poses.current[slot]),
                                    .casts_shadow = crowd->cast_shadows, plan->backdrop};
        double late = td_entity_paused(context->world, slot) ? 0 : draw->lag * TD_TICK_SECONDS;
        for (uint32_t group = 0; group < TD_CROWD_GROUPS; group++)
            instance.plays[group] = play_of(plan, crowd, group, crowd->time - late * crowd->speed);
        if (!td_draw_crowd(draw, &instance, error))
            return false;
    }
    return true;
}

// The system --------------------------------------------------------------------------------------

static bool init(TdGameContext *context, TdError *error) {
    (void)error;
    *(Crowds *)context->system =
        (Crowds){td_context_system(context, "model"), td_world_column(context->world, components)};
    return true;
}

static const TdGameSystemDecl crowd_system = {
    .name = "crowd",
    .doc = "Draws crowds, whose members are shared by all instances and are in no snapshot.",
    .version = 1,
    .needs = TD_NAMES("model"),
    .phase = TD_PHASE_LATE,
    .size = sizeof(Crowds),
    .components = TD_LIST(components),
    .init = init,
    .update = update,
    .draw = draw_crowds,
};

// For tools ---------------------------------------------------------------------------------------

static bool measure(const TdGameContext *context, const void *row, TdEntityBounds *bounds) {
    const TdCrowdPlan *plan = plan_of(context->system, row, NULL);
    TdMeshBounds all = TD_MESH_BOUNDS_EMPTY;
    for (uint32_t i = 0; plan && i < plan->blocks.count; i++)
        all = td_mesh_bounds_joined(all, td_seat_block_bounds(plan, &plan->blocks.items[i]));
    *bounds = (TdEntityBounds){all.low, all.high};
    return all.low.x <= all.high.x;
}

// Each seat counts as a sphere as tall as a member.
static bool meet(const TdGameContext *context, const void *row, TdRay ray, float *distance) {
    const TdCrowdPlan *plan = plan_of(context->system, row, NULL);
    TdMeshBounds body = plan->figure->bounds;
    float radius = (body.high.y - body.low.y) / 2,
          square = td_vec3_dot(ray.direction, ray.direction);
    *distance = INFINITY;
    for (uint32_t i = 0; i < plan->blocks.count; i++) {
        const TdSeatBlock *block = &plan->blocks.items[i];
        TdVec3 first = td_vec3_sub(block->position, ray.origin);
        first.y += body.low.y + radius;
        for (uint32_t seat = 0; seat < block->rows * block->columns; seat++) {
            uint32_t tier = seat / block->columns, column = seat % block->columns;
            TdVec3 to = td_vec3_add_scaled(td_vec3_add_scaled(first, block->row_step, (float)tier),
                                           block->column_step, (float)column);
            float along = td_vec3_dot(to, ray.direction) / square;
            TdVec3 aside = td_vec3_add_scaled(to, ray.direction, -along);
            if (along > 0 && along < *distance && td_vec3_dot(aside, aside) < radius * radius)
                *distance = along;
        }
    }
    *distance -= radius / sqrtf(square);
    return *distance < INFINITY;
}

static void list_clips(TdGameContext *context, TdEntity entity, TdArena *arena, TdValue *names) {
    const Crowds *crowds = context->system;
    const Crowd *crowd = td_component(crowds->column, entity);
    const TdCrowdPlan *plan = crowd ? plan_of(crowds, crowd, NULL) : NULL;
    for (uint32_t i = 0; plan && i < td_crowd_clip_count(plan); i++)
        td_value_add(arena, names, NULL,
                     td_string(td_names_text(context->names, td_crowd_clip(plan, i))));
}

static const TdBoundsDecl bounds = {components, measure, meet, .is_solid = true};
static const TdNameListDecl clips = {components, &fields[1], list_clips};

bool td_crowd_register(TdRegistry *registry, TdError *error);

bool td_crowd_register(TdRegistry *registry, TdError *error) {
    const char *type = TD_ASSET_CROWD;
    return td_registry_add(registry, TD_KIND_ASSET_TYPE, type, &td_crowd_asset_type, error) &&
           td_registry_add(registry, TD_KIND_DATA_FORMAT, type, &td_crowd_format, error) &&
           td_registry_add(registry, TD_KIND_BOUNDS, "crowd", &bounds, error) &&
           td_registry_add(registry, TD_KIND_NAME_LIST, "crowd.clip", &clips, error) &&
           td_registry_add_system(registry, &crowd_system, error);
}
