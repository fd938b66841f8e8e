#include "systems/saves/reading.h"

#include "resources/assets/clock.h"
#include "resources/project.h"

TdSave *td_saves_read_slot(const TdGameInstance *instance, const char *slot, bool backup,
                           TdError *error) {
    TdAssets *assets = td_resource_assets(td_instance_resource(instance));
    td_assets_stop_clock(assets);
    TdSave *save = td_instance_read_slot(instance, slot, backup, error);
    td_assets_resume_clock(assets);
    return save;
}

static bool ask(const TdGameInstance *instance, const char *topic, const char *key, TdArena *arena,
                TdValue *answer, TdError *error) {
    TdAssets *assets = td_resource_assets(td_instance_resource(instance));
    td_assets_stop_clock(assets);
    bool ok = td_instance_ask(instance, topic, key, arena, answer, error);
    td_assets_resume_clock(assets);
    return ok;
}

bool td_saves_read_list(const TdGameInstance *instance, TdArena *arena, TdValue *list,
                        TdError *error) {
    return ask(instance, TD_ASK_SLOTS, "", arena, list, error);
}

bool td_saves_read_profile(const TdGameInstance *instance, const char *key, TdArena *arena,
                           TdValue *value, TdError *error) {
    return ask(instance, TD_ASK_PROFILE, key, arena, value, error);
}
