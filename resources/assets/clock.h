// A clock for time limits, which a slow disk or a first import must not break. For any thread.
#pragma once

#include "resources/assets.h"

// Microseconds that stand still while the game loads an asset or reads a save. A reading may be a
// little before the last. With NULL they never stand still.
uint64_t td_assets_clock(const TdAssets *assets);

// Around such a wait. Calls may overlap, and do nothing with NULL.
void td_assets_stop_clock(TdAssets *assets);
void td_assets_resume_clock(TdAssets *assets);
