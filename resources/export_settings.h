// The `export` extension: what `tandem export` does with a project. A running game ignores it.
#pragma once

#include "runtime/game/resource.h"

typedef struct TdExportSettings {
    TdName program;
    TD_ARRAY_OF(TdName) exclude, include;
} TdExportSettings;

extern const TdExtensionDecl td_export_extension;
