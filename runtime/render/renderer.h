// The renderer: turns draw lists into passes on a GPU, and keeps the textures of their images.
// One thread at a time may use it. A frame in a window goes:
//
//   td_renderer_window(renderer, width, height, vsync, &view.target, error)
//   td_views_record(jobs, &view, 1, error)         if there is a target; see runtime/game/view.h
//   td_views_draw(renderer, &view, 1, error)
//   td_renderer_submit(renderer, error)
#pragma once

#include "runtime/base/jobs.h"
#include "runtime/base/maths.h"
#include "runtime/ports/gpu.h"
#include "runtime/render/image.h"

typedef struct TdRenderer TdRenderer;
typedef struct TdDrawList TdDrawList; // runtime/render/draw_list.h

typedef struct TdRendererDef {
    const TdGpuBackend *backend;
    const TdNativeWindow *window; // must outlive the renderer; NULL to draw only offscreen
    TdJobs *jobs;                 // optional; must outlive the renderer
    TdLog log;
    // Past this many bytes of textures, or as many again for 3D, those not drawn lately are
    // dropped. 0 means 512 MiB.
    size_t texture_budget;
} TdRendererDef;

// Opens the GPU. The error says what to do when there is none.
TD_API TdRenderer *td_renderer_create(const TdRendererDef *def, TdError *error);
TD_API void td_renderer_destroy(TdRenderer *renderer);

// The device, for a program that also draws through the port itself.
TD_API TdGpu *td_renderer_gpu(const TdRenderer *renderer);

// This frame's target in the window, black at first. Pass the window's size in pixels, but go by
// the target's own. It is NULL when there is nothing to draw on just now, as when minimised.
TD_API bool td_renderer_window(TdRenderer *renderer, uint32_t width, uint32_t height, bool vsync,
                               const TdGpuTexture **target, TdError *error);

// An offscreen target, transparent at first. Destroy it before the renderer.
TD_API const TdGpuTexture *td_renderer_create_target(TdRenderer *renderer, uint32_t width,
                                                     uint32_t height, TdError *error);
TD_API void td_renderer_destroy_target(TdRenderer *renderer, const TdGpuTexture *target);

TD_API bool td_renderer_clear(TdRenderer *renderer, const TdGpuTexture *target, TdColor color,
                              TdError *error);

// Queues a finished list, which is free for reuse on return.
bool td_renderer_draw(TdRenderer *renderer, const TdDrawList *list, const TdGpuTexture *target,
                      TdError *error);

// Ends the frame: sends its work and shows the window's picture.
TD_API bool td_renderer_submit(TdRenderer *renderer, TdError *error);

// Waits for what is queued, and gives the target's pixels for the caller to release. The window's
// target can be read until the frame is submitted.
TD_API TdImage *td_renderer_read(TdRenderer *renderer, const TdGpuTexture *target, TdError *error);

// The same, into a PNG file.
TD_API bool td_renderer_screenshot(TdRenderer *renderer, const TdGpuTexture *target,
                                   const char *path, TdError *error);

// About the last frame that was submitted.
typedef struct TdRenderStatistics {
    uint32_t draws, quads;
    uint32_t images; // on the GPU, counting each reduced copy
    size_t texture_bytes;

    // In 3D, summed over all cameras:
    uint32_t meshes, members; // instances, and members of crowds, that cameras drew
    uint32_t impostors;       // among those members
    uint32_t culled;          // instances and members that were added, but out of sight
    uint32_t occluded;        // those in sight, but hidden behind others
    uint32_t lights;
    uint32_t shadow_draws; // among `draws`
    uint64_t triangles;    // of shadows too
    size_t scenery_bytes;  // on the GPU, for meshes, their images and crowds
} TdRenderStatistics;

TD_API TdRenderStatistics td_renderer_statistics(const TdRenderer *renderer);
