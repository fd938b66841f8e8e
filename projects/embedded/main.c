// A game in plain C: the engine as a library, with one system of its own linked in.
#include "resources/plugin.h"
#include "runtime/app/app.h"
#include "systems/builtin.h"

TD_DECLARE_PLUGIN(bricks);

int main(void) {
    TdError error;
    TdProjectDef project = {.path = GAME_FOLDER, .registry = td_builtin_registry_create(&error)};
    bool ok = project.registry && td_plugin_register(project.registry, td_plugin_bricks(), &error);
    TdGameResource *game = ok ? td_project_open(&project, &error) : NULL;

    TdAppDef def = {.resource = game};
    def.window = game ? td_window_backend_load(NULL, &error) : NULL;
    def.gpu = def.window ? td_gpu_backend_load(NULL, &error) : NULL;
    TdApp *app = def.gpu ? td_app_create(&def, &error) : NULL;
    ok = app && td_app_run(app, &error);
    if (!ok)
        td_log_error(NULL, TD_LOG_ERROR, &error);
    ok = ok && td_app_fault_count(app) == 0;

    td_app_destroy(app);
    td_resource_release(game);
    td_registry_release(project.registry);
    return ok ? 0 : 1;
}
