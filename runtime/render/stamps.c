#include "runtime/render/stamps.h"

#include "runtime/base/name.h"
#include "runtime/render/quads.h"

enum {
    BYTES_IN_A_GENERATION = 8 << 20,
    MOST_MEMO_BYTES = 4 << 20,
    MOST_MEMO_AGE = 300,
};

static size_t bytes_of(const TdStamp *stamp) {
    const TdImage *image = stamp->image;
    return sizeof *stamp + (image ? (size_t)image->width * image->height * 4 : 0);
}

static void drop(TdStamp *stamp) {
    if (stamp)
        td_image_release(stamp->image);
    TD_DELETE(NULL, stamp);
}

static void drop_all(TdMap *generation) {
    for (uint32_t i = 0; i < generation->capacity; i++)
        if (generation->entries[i].key)
            drop(generation->entries[i].pointer);
    td_map_clear(generation);
}

static TdStamp *take_older_or_make(TdStampCache *cache, uint64_t key, TdStampMaker *make,
                                   const void *user) {
    const TdMapEntry *entry = td_map_find(&cache->older, key);
    TdStamp *stamp = entry ? entry->pointer : TD_NEW(NULL, TdStamp);
    if (entry)
        td_map_remove(&cache->older, key);
    else if (stamp)
        *stamp = make(user);
    return stamp;
}

static const TdStamp *admit(TdStampCache *cache, uint64_t key, TdStamp *stamp) {
    if (cache->recent_bytes > BYTES_IN_A_GENERATION) {
        drop_all(&cache->older);
        TdMap emptied = cache->older;
        cache->older = cache->recent;
        cache->recent = emptied;
        cache->recent_bytes = 0;
    }
    TdMapEntry *entry = stamp ? td_map_put(&cache->recent, NULL, key) : NULL;
    if (!entry) {
        drop(stamp);
        return NULL;
    }
    cache->recent_bytes += bytes_of(stamp);
    return entry->pointer = stamp;
}

// The caller holds one count of its image.
static TdStamp find_shared(TdStampCache *cache, uint64_t key, TdStampMaker *make,
                           const void *user) {
    td_mutex_lock(&cache->mutex);
    const TdMapEntry *entry = td_map_find(&cache->recent, key);
    const TdStamp *kept =
        entry ? entry->pointer : admit(cache, key, take_older_or_make(cache, key, make, user));
    TdStamp stamp = kept ? *kept : (TdStamp){0};
    if (stamp.image)
        td_image_retain(stamp.image);
    td_mutex_unlock(&cache->mutex);
    return stamp;
}

static uint64_t identity_of(TdStampCache *cache) {
    uint64_t identity = atomic_load_explicit(&cache->identity, memory_order_relaxed);
    if (identity)
        return identity;
    const double born[] = {td_clock(), (double)(uintptr_t)cache};
    uint64_t made = td_hash(born, sizeof born) | 1;
    return atomic_compare_exchange_strong(&cache->identity, &identity, made) ? made : identity;
}

TdStamp td_stamps_find(TdStampCache *cache, TdStampMemo *memo, uint64_t key, TdStampMaker *make,
                       const void *user) {
    const uint64_t both[] = {identity_of(cache), key};
    TdMapEntry *entry = td_map_put(&memo->places, NULL, td_hash(both, sizeof both) | 1);
    if (entry && entry->value)
        return memo->stamps.items[entry->value - 1];
    if (!entry || !TD_RESERVE(&memo->stamps, NULL, (size_t)memo->stamps.count + 1))
        return (TdStamp){0};
    TdStamp stamp = find_shared(cache, key, make, user);
    memo->stamps.items[memo->stamps.count++] = stamp;
    memo->bytes += bytes_of(&stamp);
    entry->value = memo->stamps.count;
    return stamp;
}

static void forget(TdStampMemo *memo) {
    while (memo->stamps.count)
        td_image_release(memo->stamps.items[--memo->stamps.count].image);
    td_map_clear(&memo->places);
    memo->bytes = memo->age = 0;
}

void td_stamp_memo_age(TdStampMemo *memo) {
    if (++memo->age > MOST_MEMO_AGE || memo->bytes > MOST_MEMO_BYTES)
        forget(memo);
}

void td_stamp_memo_free(TdStampMemo *memo) {
    forget(memo);
    td_map_free(&memo->places, NULL);
    TD_FREE_ARRAY(&memo->stamps, NULL);
}

void td_stamps_free(TdStampCache *cache) {
    drop_all(&cache->recent);
    drop_all(&cache->older);
    td_map_free(&cache->recent, NULL);
    td_map_free(&cache->older, NULL);
}

typedef struct Corners {
    int radius, border, blur;
} Corners;

// `outside` is the distance of a pixel's centre from the box's edge.
static float coverage_of(const Corners *corners, float outside) {
    if (corners->blur) {
        float t = td_clamp_unit(0.5f - outside / (2 * (float)corners->blur));
        return t * t * (3 - 2 * t);
    }
    float hole = corners->border ? td_clamp_unit(0.5f - outside - (float)corners->border) : 0;
    return td_clamp_unit(0.5f - outside) - hole;
}

static TdStamp make_corners(const void *user) {
    const Corners *corners = user;
    int reach = corners->radius + corners->blur, side = 2 * reach + 2;
    TdImage *image = td_image_create((uint32_t)side, (uint32_t)side, &(TdError){0});
    for (int i = 0; image && i < side * side; i++) {
        int column = i % side, row = i / side;
        float x = fmaxf(0, fabsf((float)(column - reach) - 0.5f) - 1);
        float y = fmaxf(0, fabsf((float)(row - reach) - 0.5f) - 1);
        float outside = sqrtf(x * x + y * y) - (float)corners->radius;
        outside = x == 0 && y == 0 ? outside - 0.5f : outside;
        uint8_t *pixel = memset(image->pixels + (size_t)i * 4, 255, 3);
        pixel[3] = (uint8_t)lroundf(255 * coverage_of(corners, outside));
    }
    return (TdStamp){image};
}

TdStamp td_stamps_corners(TdStampCache *cache, TdStampMemo *memo, int radius, int border,
                          int blur) {
    uint64_t key = 1 | (uint64_t)radius << 1 | (uint64_t)border << 21 | (uint64_t)blur << 41;
    return td_stamps_find(cache, memo, key, make_corners, &(Corners){radius, border, blur});
}
