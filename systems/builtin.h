// Everything that the engine itself declares.
#pragma once

#include "runtime/game/registry.h"

// A registry with the built-in extensions, asset types and systems. The caller releases it.
// Each folder systems/NAME joins in by defining `bool td_NAME_register(TdRegistry *, TdError *)`.
TD_API TdRegistry *td_builtin_registry_create(TdError *error);
