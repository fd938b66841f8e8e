// A plugin in C++. With WITH_MAIN it is also a program that runs the game in its first argument.
#include "resources/plugin.h"
#include "runtime/game/snapshot.h"
#include "systems/builtin.h"
#include "systems/scene/scene.h"

#include <cstdio>

namespace {

struct Beacon {
    int32_t step;
    TD_ARRAY_OF(int32_t) flashes;
    TdSceneReference target;
};

const TdField fields[] = {
    TD_FIELD(Beacon, step, TD_INT, .doc = "Between flashes.", .initial = {.number = 7}),
    TD_FIELD(Beacon, flashes, TD_ARRAY, .doc = "So far.", .element = TD_INT),
    TD_FIELD(Beacon, target, TD_STRUCT, .doc = "What it marks.", .type = &td_scene_reference_type),
};

bool update(TdGameContext *context, TdError *error) {
    auto *beacon = static_cast<Beacon *>(context->system);
    auto tick = static_cast<int32_t>(td_context_tick(context));
    return tick % beacon->step != 0 || TD_APPEND(&beacon->flashes, context->heap, tick) ||
           td_fail_memory(error);
}

bool count(TdCall *call) {
    return td_return(call, td_integer(static_cast<Beacon *>(call->context->system)->flashes.count));
}

const TdFunction functions[] = {{"count() -> integer", count, "How often it has flashed."}};

const TdGameSystemDecl beacon_system = {
    .name = "beacon",
    .version = 1,
    .needs = TD_NAMES("scene"),
    .state = TD_TYPE("beacon", Beacon, fields),
    .functions = TD_LIST(functions),
    .update = update,
};

} // namespace

TD_PLUGIN(beacon, .systems = TD_SYSTEMS(&beacon_system));

#ifdef WITH_MAIN
int main(int, char **argv) {
    TdError error;
    TdProjectDef project = {.path = argv[1], .registry = td_builtin_registry_create(&error)};
    bool ok = project.registry && td_plugin_register(project.registry, td_plugin_beacon(), &error);
    TdGameResource *game = ok ? td_project_open(&project, &error) : nullptr;
    TdGameInstance *first = game ? td_instance_create(game, nullptr, &error) : nullptr;
    ok = first && td_instance_start(first, &error) && !td_instances_step(nullptr, &first, 1, 30);
    TdGameInstance *fork = ok ? td_instance_fork(first, nullptr, &error) : nullptr;
    if (!fork) {
        td_log_error(nullptr, TD_LOG_ERROR, &error);
        return 1;
    }
    const auto *beacon = static_cast<const Beacon *>(td_instance_context(fork, "beacon")->system);
    std::printf("%d\n", beacon->flashes.items[beacon->flashes.count - 1]);
    td_instance_destroy(fork);
    td_instance_destroy(first);
    td_resource_release(game);
    td_registry_release(project.registry);
}
#endif
