#include "tests/support/game.h"

#include "resources/project.h"
#include "runtime/base/file.h"
#include "systems/builtin.h"

bool test_game_try(const char *folder, TestGame *game, TdError *error) {
    const char *project = test_format("%s/project.json", folder);
    if (td_file_info(project).kind == TD_FILE_MISSING)
        test_write(project,
                   SOURCE({"format" : 1, "name" : "Test", "start_scene" : "main.scene.json"}));
    *game = (TestGame){.registry = td_builtin_registry_create(error)};
    if (game->registry)
        game->resource =
            td_project_open(&(TdProjectDef){.path = folder, .registry = game->registry}, error);
    if (game->resource)
        game->instance = td_instance_create(game->resource, NULL, error);
    return game->instance && td_instance_start(game->instance, error);
}

TestGame test_game_start(const char *folder) {
    TestGame game;
    TdError error;
    assert_ok(test_game_try(folder, &game, &error));
    return game;
}

void test_game_close(TestGame *game) {
    td_instance_destroy(game->instance);
    td_resource_release(game->resource);
    td_registry_release(game->registry);
    *game = (TestGame){0};
}
