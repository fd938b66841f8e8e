#include "runtime/render/renderer.h"

#include "runtime/render/forward/painter.h"

enum {
    DEFAULT_TEXTURE_BUDGET = 512 << 20
};

struct TdRenderer {
    TdGpu *gpu;
    TdQuadPainter painter;
    TdSceneryPainter scenery;
    const TdGpuTexture *window_target; // of this frame
    TdRenderStatistics running, submitted;
    TdLog log;
    bool told_of_suns, told_of_lamps;
};

TdRenderer *td_renderer_create(const TdRendererDef *def, TdError *error) {
    if (def->backend->version != TD_GPU_VERSION) {
        (void)td_fail(error,
                      "the %s back end is for version %u of the GPU port, not %d; use the "
                      "one that came with this program",
                      def->backend->name, def->backend->version, TD_GPU_VERSION);
        return NULL;
    }
    TdGpu *gpu = def->backend->open(&(TdGpuDef){def->window, def->log}, error);
    if (!gpu)
        return NULL;
    TdRenderer *renderer = TD_NEW(NULL, TdRenderer);
    if (!renderer) {
        def->backend->close(gpu);
        (void)td_fail_memory(error);
        return NULL;
    }
    size_t budget = def->texture_budget ? def->texture_budget : DEFAULT_TEXTURE_BUDGET;
    *renderer = (TdRenderer){gpu,
                             {gpu, def->jobs, {gpu, budget}},
                             {gpu, &renderer->painter, {gpu, def->jobs, budget}},
                             .log = def->log};
    return renderer;
}

void td_renderer_destroy(TdRenderer *renderer) {
    if (!renderer)
        return;
    td_scenery_painter_free(&renderer->scenery);
    td_quad_painter_free(&renderer->painter);
    renderer->gpu->backend->close(renderer->gpu);
    TD_DELETE(NULL, renderer);
}

TdGpu *td_renderer_gpu(const TdRenderer *renderer) {
    return renderer->gpu;
}

bool td_renderer_window(TdRenderer *renderer, uint32_t width, uint32_t height, bool vsync,
                        const TdGpuTexture **target, TdError *error) {
    bool ok = renderer->gpu->backend->acquire(renderer->gpu, width, height, vsync, target, error);
    renderer->window_target = *target;
    return ok;
}

const TdGpuTexture *td_renderer_create_target(TdRenderer *renderer, uint32_t width, uint32_t height,
                                              TdError *error) {
    TdGpuTexture def = {TD_GPU_BGRA8, width, height, .is_target = true};
    return td_image_check_size(width, height, error)
               ? renderer->gpu->backend->create_texture(renderer->gpu, &def, error)
               : NULL;
}

void td_renderer_destroy_target(TdRenderer *renderer, const TdGpuTexture *target) {
    renderer->gpu->backend->destroy_texture(renderer->gpu, target);
}

// Targets hold colours premultiplied by their alpha.
static void set_background(TdGpuPass *pass, TdColor color) {
    uint32_t bytes = td_quad_color(color);
    for (int i = 0; i < 4; i++)
        pass->background[i] = (float)(bytes >> 8 * i & 0xff) / 255;
    pass->clear_color = true;
}

bool td_renderer_clear(TdRenderer *renderer, const TdGpuTexture *target, TdColor color,
                       TdError *error) {
    TdGpuPass pass = {target};
    set_background(&pass, color);
    return renderer->gpu->backend->pass(renderer->gpu, &pass, error);
}

// Each is said once.
static void tell_of_limits(TdRenderer *renderer, const TdScenery *scenery) {
    if (scenery->dropped_suns && !renderer->told_of_suns)
        td_log(
            &renderer->log, TD_LOG_WARNING,
            "warning: a scene has more than %d directional lights, and only the brightest shine; "
            "remove some",
            TD_MOST_DIRECTIONAL_LIGHTS);
    if (scenery->dropped_lamps && !renderer->told_of_lamps)
        td_log(&renderer->log, TD_LOG_WARNING,
               "warning: more than %d point and spot lights reach into a picture, and only the "
               "nearest "
               "shine; give them a shorter range",
               TD_MOST_LOCAL_LIGHTS);
    renderer->told_of_suns |= scenery->dropped_suns;
    renderer->told_of_lamps |= scenery->dropped_lamps;
}

bool td_renderer_draw(TdRenderer *renderer, const TdDrawList *list, const TdGpuTexture *target,
                      TdError *error) {
    if (target->format == TD_GPU_DEPTH32F)
        return td_fail(error, "a draw list needs a colour target");
    for (uint32_t i = 0; i < list->shots.count; i++) {
        const TdShot *shot = &list->shots.items[i];
        TdGpuPass pass = {target, .area = shot->area};
        if (shot->replaces)
            set_background(&pass, shot->background);
        TdRenderStatistics *statistics = &renderer->running;
        bool in_3d = shot->scenery && td_scenery_shows(shot->scenery);
        if (in_3d)
            tell_of_limits(renderer, shot->scenery);
        bool ok =
            in_3d
                ? td_scenery_painter_paint(&renderer->scenery, list, shot, pass, statistics, error)
                : td_quad_painter_paint(&renderer->painter, list, shot, pass, statistics, error);
        if (!ok)
            return false;
    }
    return true;
}

bool td_renderer_submit(TdRenderer *renderer, TdError *error) {
    TdTextureCache *textures = &renderer->painter.textures;
    td_scenery_painter_end_frame(&renderer->scenery);
    td_texture_cache_end_frame(textures);
    renderer->submitted = renderer->running;
    renderer->submitted.images = textures->places.count;
    renderer->submitted.texture_bytes = textures->bytes;
    renderer->submitted.scenery_bytes = renderer->scenery.store.bytes;
    renderer->running = (TdRenderStatistics){0};
    renderer->window_target = NULL;
    return renderer->gpu->backend->submit(renderer->gpu, error);
}

// From a target's texels to an image's pixels. A window shows black through what is transparent.
static void straighten(TdImage *image, bool blue_first, bool opaque) {
    uint8_t *end = image->pixels + (size_t)image->width * image->height * 4;
    for (uint8_t *pixel = image->pixels; pixel < end; pixel += 4) {
        if (blue_first) {
            uint8_t blue = pixel[0];
            pixel[0] = pixel[2];
            pixel[2] = blue;
        }
        if (opaque)
            pixel[3] = 255;
        uint32_t alpha = pixel[3];
        for (int i = 0; i < 3 && alpha > 0 && alpha < 255; i++)
            pixel[i] = (uint8_t)(pixel[i] < alpha ? (pixel[i] * 255u + alpha / 2) / alpha : 255);
    }
}

TdImage *td_renderer_read(TdRenderer *renderer, const TdGpuTexture *target, TdError *error) {
    if (td_gpu_texel_size(target->format) != 4 || target->format == TD_GPU_DEPTH32F) {
        (void)td_fail(error, "only a target of four 8-bit channels can be read as an image");
        return NULL;
    }
    TdImage *image = td_image_create(target->width, target->height, error);
    if (!image ||
        !renderer->gpu->backend->read_texture(renderer->gpu, target, image->pixels, error)) {
        td_image_release(image);
        return NULL;
    }
    straighten(image, target->format == TD_GPU_BGRA8, target == renderer->window_target);
    return image;
}

bool td_renderer_screenshot(TdRenderer *renderer, const TdGpuTexture *target, const char *path,
                            TdError *error) {
    TdImage *image = td_renderer_read(renderer, target, error);
    bool ok = image && td_image_write_png(image, path, error);
    td_image_release(image);
    return ok;
}

TdRenderStatistics td_renderer_statistics(const TdRenderer *renderer) {
    return renderer->submitted;
}
