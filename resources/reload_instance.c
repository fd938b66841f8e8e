// Carrying a running game over to another revision.
#include "resources/reload.h"
#include "runtime/game/save_file.h"

static TdGameInstance *carry(TdGameInstance *running, const TdGameResource *next,
                             const TdInstanceDef *def, TdError *error) {
    if (td_resource_registry(next) == td_resource_registry(td_instance_resource(running)))
        return td_instance_fork(running, &(TdForkDef){.instance = *def, .resource = next}, error);
    const char *id = td_save_game_id(td_instance_resource(running));
    if (strcmp(id, td_save_game_id(next)) != 0) {
        (void)td_fail_at(error, "project.json", 0,
                         "a new name moves the game's saves from \"%s\" to \"%s\", so restart it",
                         id, td_save_game_id(next));
        return NULL;
    }
    TdSave *save = td_save_capture(running, NULL, error);
    TdGameInstance *successor = save ? td_instance_create(next, def, error) : NULL;
    // Or the old data would go into later saves under the new version, and never be migrated.
    bool migrates =
        td_save_game_version(next) > td_save_game_version(td_instance_resource(running));
    if (successor && !(migrates ? td_save_load : td_save_restore)(save, successor, error)) {
        td_instance_destroy(successor);
        successor = NULL;
    }
    td_save_destroy(save);
    return successor;
}

static bool run_reloaded_hooks(TdGameInstance *successor, const TdGameInstance *running,
                               TdError *error) {
    TdGameContext *context;
    for (size_t i = 0; (context = td_instance_context_at(successor, i)); i++) {
        const TdGameContext *before = td_instance_context(running, context->decl->name);
        if (context->decl->reloaded && before && before->decl == context->decl &&
            !context->decl->reloaded(context, before, error))
            return false;
    }
    return td_instance_settle(successor, error);
}

TdGameInstance *td_reload_instance(TdGameInstance *running, const TdGameResource *next,
                                   const TdLog *log, TdError *error) {
    TdInstanceDef def = {
        .seed = td_instance_seed(running), .log = log, .detached = td_instance_detached(running)};
    TdGameInstance *successor = carry(running, next, &def, error);
    TdForkDef silent = {.instance = {.log = &(TdLog){td_log_discard}, .detached = true}};
    TdGameInstance *trial = successor && run_reloaded_hooks(successor, running, error)
                                ? td_instance_fork(successor, &silent, error)
                                : NULL;
    bool passed = trial && td_instance_step(trial, NULL, error) && td_instance_derive(trial, error);
    td_instance_destroy(trial);
    if (passed)
        return successor;
    td_instance_destroy(successor);
    return NULL;
}
