// A native plugin with one component and one script function. Scene files, saves, forks, hashes and
// the Lua binding all come from these declarations. While the game runs with --watch, add a field
// and rebuild: it goes on where it was.
#include "resources/plugin.h"
#include "systems/scene/scene.h"

typedef struct Spin {
    float turns_per_second;
} Spin;

static const TdField spin_fields[] = {
    TD_FIELD(Spin, turns_per_second, TD_FLOAT, .initial.number = 1,
             .doc = "Speed about the Z axis; anticlockwise when above zero."),
};

static const TdComponentDecl components[] = {
    {TD_TYPE("spin", Spin, spin_fields), .doc = "Turns an entity steadily."},
};

// Keep all state in components or in the system's struct, never in a global: many games may be
// running this code at once.
static bool update(TdGameContext *context, TdError *error) {
    (void)error;
    const TdColumn *column = td_world_column(context->world, &components[0]);
    TdTransform *transforms = td_scene_transforms(td_context_system(context, "scene"));
    for (uint32_t row = 0; row < column->count; row++) {
        if (td_entity_paused(context->world, column->slots[row]))
            continue;
        const Spin *spin = td_column_row(column, row);
        TdQuat *rotation = &transforms[column->slots[row]].rotation;
        double angle = 2 * TD_PI * spin->turns_per_second * TD_TICK_SECONDS;
        TdQuat turn = td_quat_around((TdVec3){0, 0, 1}, angle);
        *rotation = td_quat_normalize(td_quat_multiply(turn, *rotation));
    }
    return true;
}

static bool reverse(TdCall *call) {
    const TdColumn *column = td_world_column(call->context->world, &components[0]);
    Spin *spin = td_component(column, call->arguments[0].entity);
    if (!spin)
        return td_fail(call->error, "the entity has no spin component");
    spin->turns_per_second *= -(float)call->arguments[1].number;
    return true;
}

static const TdFunction functions[] = {
    {"reverse(target: entity, factor: number = 1)", reverse,
     .doc = "Turns the other way, `factor` times as fast."},
};

static const TdGameSystemDecl spin_system = {
    .name = "spin",
    .doc = "Turns the entities that have a spin component.",
    .version = 1,
    .needs = TD_NAMES("scene"),
    .components = TD_LIST(components),
    .functions = TD_LIST(functions),
    .update = update,
};

TD_PLUGIN(spin, .doc = "An example to start from.", .systems = TD_SYSTEMS(&spin_system));
