// Prefabs in prefabs multiply, so a few small files can ask for more entities than memory holds.
// A census counts them from the files' text, before any is made.
#pragma once

#include "resources/assets.h"
#include "runtime/base/value.h"

// The first of a scene's entries with which it has more than TD_SCENE_MOST_ENTITIES, or NULL.
// It passes over what is faulty, which reading the scene reports.
const TdValue *td_scene_first_excess(TdAssetLoad *load, const TdValue *entries);
