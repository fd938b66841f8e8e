#include "systems/builtin.h"

#include "resources/project.h"

#include "builtin_systems.h" // made by the build from the folders beside this file

#define DECLARE(name) bool td_##name##_register(TdRegistry *registry, TdError *error);
#define REGISTER(name) ok = ok && td_##name##_register(registry, error);

EACH_SYSTEM(DECLARE)

TdRegistry *td_builtin_registry_create(TdError *error) {
    TdRegistry *registry = td_registry_create();
    bool ok = registry ? td_resources_register(registry, error) : td_fail_memory(error);
    EACH_SYSTEM(REGISTER)
    if (ok)
        return registry;
    td_registry_release(registry);
    return NULL;
}
