// Stamps: small pictures that are made when first drawn, such as a letter at one size. The
// renderer packs them into its pages like any other image. Any thread may use a cache, and a zeroed
// one is empty. It is presentation: nothing in a simulation may depend on it.
// The members of a cache and of a memo are the engine's own.
#pragma once

#include "runtime/base/array.h"
#include "runtime/base/map.h"
#include "runtime/base/thread.h"
#include "runtime/render/image.h"

typedef struct TdStamp {
    const TdImage *image; // NULL when there is nothing to see
    int32_t left, top;    // of the image, from the point that it is drawn at
} TdStamp;

// It has two generations: a stamp that is drawn moves to the recent one, and when that is full the
// older one is dropped whole.
typedef struct TdStampCache {
    TdMutex mutex;
    TdMap recent, older;
    size_t recent_bytes;
    TD_ATOMIC(uint64_t) identity; // tells it from an earlier cache at the same address
} TdStampCache;

// The stamps that one thread has asked for lately, which spares it the caches' locks. It holds
// their images. A zeroed one is empty.
typedef struct TdStampMemo {
    TdMap places; // in `stamps`, from 1
    TD_ARRAY_OF(TdStamp) stamps;
    size_t bytes;
    uint32_t age;
} TdStampMemo;

// Call between pictures: now and then it lets go of everything.
void td_stamp_memo_age(TdStampMemo *memo);
void td_stamp_memo_free(TdStampMemo *memo);

// Runs under the cache's lock, and hands over one count of the image.
typedef TdStamp TdStampMaker(const void *user);

// The stamp for a key that is not 0. Its image lives until the memo next ages.
TD_API TdStamp td_stamps_find(TdStampCache *cache, TdStampMemo *memo, uint64_t key,
                              TdStampMaker *make, const void *user);
TD_API void td_stamps_free(TdStampCache *cache);

// The white stamp from which a box with round corners is stretched: `2 * reach + 2` pixels square,
// where reach is the radius and the blur. With a `border`, only a rim that thick is filled.
TdStamp td_stamps_corners(TdStampCache *cache, TdStampMemo *memo, int radius, int border, int blur);
