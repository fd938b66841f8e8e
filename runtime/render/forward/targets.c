#include "runtime/render/forward/targets.h"

enum {
    MOST_IDLE_FRAMES = 120
};

typedef struct TdTarget {
    TdGpuTexture def;
    const TdGpuTexture *texture;
    uint32_t idle_frames;
} TdTarget;

const TdGpuTexture *td_targets_find(TdTargets *targets, TdGpu *gpu, TdGpuTexture def,
                                    TdError *error) {
    def.is_target = true;
    for (uint32_t i = 0; i < targets->items.count; i++) {
        TdTarget *target = &targets->items.items[i];
        if (target->def.format == def.format && target->def.width == def.width &&
            target->def.height == def.height && target->def.samples == def.samples &&
            target->def.is_reversed == def.is_reversed) {
            target->idle_frames = 0;
            return target->texture;
        }
    }
    if (!TD_RESERVE(&targets->items, NULL, (size_t)targets->items.count + 1)) {
        (void)td_fail_memory(error);
        return NULL;
    }
    const TdGpuTexture *texture = gpu->backend->create_texture(gpu, &def, error);
    if (texture)
        targets->items.items[targets->items.count++] = (TdTarget){def, texture};
    targets->grown = true;
    return texture;
}

// A window that is being resized wants new ones in every frame, so those cannot wait as long.
void td_targets_end_frame(TdTargets *targets, TdGpu *gpu) {
    for (uint32_t i = targets->items.count; i-- > 0;) {
        TdTarget *target = &targets->items.items[i];
        if (target->idle_frames++ > (targets->grown ? 1 : MOST_IDLE_FRAMES)) {
            gpu->backend->destroy_texture(gpu, target->texture);
            *target = targets->items.items[--targets->items.count];
        }
    }
    targets->grown = false;
}

void td_targets_free(TdTargets *targets, TdGpu *gpu) {
    for (uint32_t i = 0; i < targets->items.count; i++)
        gpu->backend->destroy_texture(gpu, targets->items.items[i].texture);
    TD_FREE_ARRAY(&targets->items, NULL);
}
