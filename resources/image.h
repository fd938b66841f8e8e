// The "image" asset type, whose data is a TdImage, and a way for drawing code to get at images.
#pragma once

#include "resources/asset_set.h"
#include "runtime/render/image.h"

#define TD_ASSET_IMAGE "image"

extern const TdAssetTypeDecl td_image_asset_type;

// Decodes a PNG or a JPEG, told apart by their contents. The caller holds one count of the result.
// Any thread may call it.
TD_API TdImage *td_image_decode(const uint8_t *bytes, size_t size, TdError *error);

// For `draw`: loads the image if need be, and waits. NULL for one that is missing or damaged.
static inline const TdImage *td_image_set_find(TdAssetSet *set, TdAssetId id) {
    return (const TdImage *)td_asset_set_find(set, id, TD_ASSET_IMAGE, NULL);
}

// The same for a hurried view: while the image loads in the background, NULL with `*pending` set.
static inline const TdImage *td_image_set_try(TdAssetSet *set, TdAssetId id, bool *pending) {
    return (const TdImage *)td_asset_set_find(set, id, TD_ASSET_IMAGE, pending);
}
