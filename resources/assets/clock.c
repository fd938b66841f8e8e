#include "resources/assets/clock.h"

#include "resources/assets/library.h"

// So much of each stop counts all the same, or an endless loop of quick reads would never end.
enum {
    COUNTED_MICROSECONDS = 100
};

static int64_t true_time(void) {
    return (int64_t)(td_clock() * 1e6) + 1;
}

uint64_t td_assets_clock(const TdAssets *assets) {
    for (;;) {
        int64_t lag = assets ? assets->store->clock_lag : 0, now = true_time();
        if (!assets || lag == assets->store->clock_lag)
            return (uint64_t)(lag < 0 ? -lag : now - lag);
    }
}

void td_assets_stop_clock(TdAssets *assets) {
    if (!assets)
        return;
    TdAssetStore *store = assets->store;
    td_store_lock(store);
    if (store->clock_stops++ == 0) {
        store->stopped_at = true_time();
        store->clock_lag -= store->stopped_at;
    }
    td_store_unlock(store);
}

void td_assets_resume_clock(TdAssets *assets) {
    if (!assets)
        return;
    TdAssetStore *store = assets->store;
    td_store_lock(store);
    if (--store->clock_stops == 0) {
        int64_t waited = true_time() - store->stopped_at;
        store->clock_lag +=
            store->stopped_at + (waited > COUNTED_MICROSECONDS ? waited - COUNTED_MICROSECONDS : 0);
    }
    td_store_unlock(store);
}
