#include "runtime/app/screen.h"

enum {
    TILE_GAP = 2,
    LEAST_TILE_FOR_GAPS = 100, // pixels high; smaller ones cannot spare any
};

// Whether the tile has the shape of `window.size`, as nearly as gaps and whole pixels allow.
static bool has_own_shape(const TdScreen *screen, TdRect tile) {
    double aspect = (double)screen->settings->size[0] / screen->settings->size[1];
    double slack = screen->count > 1 ? TILE_GAP + 1 : 0.5;
    return fabs(tile.width - tile.height * aspect) <= slack * fmax(1, aspect);
}

// The part of the target that the tiles cover: all of it, or as much as gives each its own shape.
static TdRect grid_of(const TdScreen *screen, const TdGpuTexture *target) {
    TdRect whole = {0, 0, (int32_t)target->width, (int32_t)target->height};
    TdRect cell = td_view_tile(target, 0, screen->count, 0);
    if (!screen->settings->keep_aspect || has_own_shape(screen, cell))
        return whole;
    const int32_t *size = screen->settings->size;
    double across = (double)cell.width / size[0], down = (double)cell.height / size[1];
    int32_t width = (int32_t)round(whole.width * fmin(1, down / across));
    int32_t height = (int32_t)round(whole.height * fmin(1, across / down));
    return (TdRect){(whole.width - width) / 2, (whole.height - height) / 2, width, height};
}

// Shrinks a tile about its centre, so that each pixel of the art gets as many of the screen.
static TdRect whole_pixels(const TdScreen *screen, TdRect tile) {
    int32_t step = screen->settings->pixel_height;
    if (!step || tile.height < step || screen->count > 1) // side by side, room matters more
        return tile;
    int32_t height = tile.height - tile.height % step, width = tile.width;
    if (screen->settings->keep_aspect)
        width = (int32_t)fmin(
            width, round((double)height * screen->settings->size[0] / screen->settings->size[1]));
    return (TdRect){tile.x + (tile.width - width) / 2, tile.y + (tile.height - height) / 2, width,
                    height};
}

static TdRect tile_of(const TdScreen *screen, const TdGpuTexture *target, size_t index) {
    TdRect grid = grid_of(screen, target);
    TdGpuTexture shape = {.width = (uint32_t)grid.width, .height = (uint32_t)grid.height};
    bool roomy = td_view_tile(&shape, 0, screen->count, 0).height >= LEAST_TILE_FOR_GAPS;
    TdRect tile = td_view_tile(&shape, index, screen->count, roomy ? TILE_GAP : 0);
    return whole_pixels(screen,
                        (TdRect){grid.x + tile.x, grid.y + tile.y, tile.width, tile.height});
}

static TdGpuTexture shape_of(const TdWindowState *window) {
    return (TdGpuTexture){.width = (uint32_t)window->width, .height = (uint32_t)window->height};
}

TdVec2 td_screen_view_size(const TdScreen *screen, const TdWindowState *window) {
    TdGpuTexture shape = shape_of(window);
    TdRect tile = tile_of(screen, &shape, 0);
    TdVec2 size = {(float)screen->settings->size[0], (float)screen->settings->size[1]};
    if (!screen->settings->keep_aspect && tile.height > 0 && !has_own_shape(screen, tile))
        size.x = fmaxf(1, roundf(size.y * (float)tile.width / (float)tile.height));
    return size;
}

TdVec2 td_screen_locate(const TdScreen *screen, const TdWindowState *window, TdVec2 pixel) {
    TdGpuTexture shape = shape_of(window);
    // Tiles run in reading order, so the last that starts above and left of the pixel holds it.
    TdRect tile = tile_of(screen, &shape, 0);
    TdVec2 inside = {fmaxf(pixel.x, (float)tile.x), fmaxf(pixel.y, (float)tile.y)};
    for (size_t i = 1; i < screen->count; i++) {
        TdRect next = tile_of(screen, &shape, i);
        if ((float)next.x <= inside.x && (float)next.y <= inside.y)
            tile = next;
    }
    TdVec2 size = td_screen_view_size(screen, window);
    return (TdVec2){(pixel.x - (float)tile.x) * size.x / fmaxf(1, (float)tile.width),
                    (pixel.y - (float)tile.y) * size.y / fmaxf(1, (float)tile.height)};
}

// A red frame around the tile of an instance that has faulted.
static bool mark_fault(TdScreen *screen, const TdGameView *view, TdError *error) {
    TdRect tile = view->area;
    int32_t least = tile.width < tile.height ? tile.width : tile.height, thick = 1 + least / 40;
    const TdRect sides[] = {
        {tile.x, tile.y, tile.width, thick},
        {tile.x, tile.y + tile.height - thick, tile.width, thick},
        {tile.x, tile.y, thick, tile.height},
        {tile.x + tile.width - thick, tile.y, thick, tile.height},
    };
    TdGpu *gpu = td_renderer_gpu(screen->renderer);
    for (size_t i = 0; i < TD_COUNT(sides); i++) {
        TdGpuPass pass = {view->target, .area = sides[i], .clear_color = true,
                          .background = {1, 0, 0, 1}};
        if (!gpu->backend->pass(gpu, &pass, error))
            return false;
    }
    return true;
}

static bool serve_insets(TdScreen *screen, TdError *error) {
    for (size_t i = 0; i < screen->count; i++) {
        TdGameView *view = &screen->views[i];
        bool again;
        if (!td_insets_update(&screen->insets[i], screen->renderer, screen->seats[i].run, view,
                              &again, error) ||
            (again && !td_views_record(screen->jobs, view, 1, error)))
            return false;
    }
    return true;
}

static bool record(TdScreen *screen, const TdGpuTexture *target, float lag, bool hurried,
                   TdError *error) {
    for (size_t i = 0; i < screen->count; i++) {
        TdGameView *view = &screen->views[i];
        view->instance = screen->seats[i].instance;
        view->area = tile_of(screen, target, i);
        view->target = view->area.width > 0 && view->area.height > 0 ? target : NULL;
        view->hurried = hurried;
        view->lag = screen->seats[i].state == TD_SEAT_RUNNING ? lag : 0;
        screen->faulted[i] = screen->seats[i].state == TD_SEAT_FAULTED;
    }
    return td_views_record(screen->jobs, screen->views, screen->count, error) &&
           serve_insets(screen, error);
}

// Reads nothing of the instances.
static bool draw(TdScreen *screen, TdError *error) {
    if (!td_views_draw(screen->renderer, screen->views, screen->count, error))
        return false;
    for (size_t i = 0; i < screen->count; i++)
        if (screen->faulted[i] && screen->views[i].target &&
            !mark_fault(screen, &screen->views[i], error))
            return false;
    return true;
}

static void draw_and_submit(void *user) {
    TdScreen *screen = user;
    screen->failed =
        !draw(screen, &screen->failure) || !td_renderer_submit(screen->renderer, &screen->failure);
}

bool td_screen_finish(TdScreen *screen, TdError *error) {
    td_jobs_wait(screen->jobs, &screen->drawing);
    if (!screen->failed)
        return true;
    screen->failed = false;
    *error = screen->failure;
    return false;
}

bool td_screen_show(TdScreen *screen, const TdWindowState *window, bool vsync, float lag,
                    bool *shown, TdError *error) {
    const TdGpuTexture *target = NULL;
    *shown = window->width > 0 && window->height > 0;
    if (!td_screen_finish(screen, error))
        return false;
    if (!screen->renderer || !*shown)
        return true;
    if (!td_renderer_window(screen->renderer, (uint32_t)window->width, (uint32_t)window->height,
                            vsync, &target, error))
        return false;
    *shown = target != NULL;
    if (!target)
        return td_renderer_submit(screen->renderer, error);
    if (!record(screen, target, lag, screen->hurried, error))
        return false;
    screen->drawing = (TdTask){draw_and_submit, screen};
    td_jobs_submit(screen->drawers, &screen->drawing);
    return true;
}

bool td_screen_save(TdScreen *screen, const int32_t size[2], const char *path, TdError *error) {
    if (!screen->renderer)
        return td_fail(error, "a screenshot needs a GPU back end, and the app was given none");
    if (!td_screen_finish(screen, error))
        return false;
    const TdGpuTexture *target =
        td_renderer_create_target(screen->renderer, (uint32_t)size[0], (uint32_t)size[1], error);
    if (!target)
        return false;
    bool ok = td_renderer_clear(screen->renderer, target, (TdColor){0, 0, 0, 1}, error) &&
              record(screen, target, 0, false, error) && draw(screen, error) &&
              td_renderer_screenshot(screen->renderer, target, path, error) &&
              td_renderer_submit(screen->renderer, error);
    td_renderer_destroy_target(screen->renderer, target);
    return ok;
}

// On Windows, presenting may send the window a message and wait for this thread to answer, while
// this thread waits for the frame.
static bool can_present_elsewhere(const TdGpuBackend *gpu, const TdNativeWindow *window) {
    return !window || window->platform != TD_NATIVE_WIN32 || gpu->presents_alone;
}

bool td_screen_open(TdScreen *screen, const TdGpuBackend *gpu, const TdNativeWindow *window,
                    const TdLog *log, TdError *error) {
    screen->views = td_alloc_zeroed(NULL, screen->count * sizeof *screen->views);
    screen->insets = td_alloc_zeroed(NULL, screen->count * sizeof *screen->insets);
    screen->faulted = td_alloc_zeroed(NULL, screen->count * sizeof *screen->faulted);
    if (!screen->views || !screen->insets || !screen->faulted)
        return td_fail_memory(error);
    TdRendererDef def = {.backend = gpu, .window = window, .jobs = screen->jobs, .log = *log};
    screen->renderer = td_renderer_create(&def, error);
    if (!screen->renderer)
        return false;
    if (td_jobs_threads(screen->jobs) > 1 &&
        can_present_elsewhere(td_renderer_gpu(screen->renderer)->backend, window))
        screen->drawers = screen->jobs;
    return true;
}

void td_screen_close(TdScreen *screen) {
    td_jobs_wait(screen->jobs, &screen->drawing);
    td_free(NULL, screen->faulted, screen->count * sizeof *screen->faulted);
    for (size_t i = 0; screen->insets && i < screen->count; i++)
        td_insets_free(&screen->insets[i], screen->renderer);
    td_free(NULL, screen->insets, screen->count * sizeof *screen->insets);
    if (!screen->views)
        return;
    for (size_t i = 0; i < screen->count; i++)
        td_view_free(&screen->views[i]);
    td_free(NULL, screen->views, screen->count * sizeof *screen->views);
    if (screen->renderer)
        td_renderer_destroy(screen->renderer);
}
