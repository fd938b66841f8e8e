// Whole frames on a graphics card, offscreen at 1920x1080: a tick, recording, drawing and the wait
// for the card. These have no peer, and on a software rasteriser they mean little.
#include "resources/project.h"
#include "runtime/app/backends.h"
#include "runtime/app/insets.h"
#include "runtime/base/file.h"
#include "systems/builtin.h"
#include "systems/scene/scene.h"
#include "tests/bench/bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define USAGE                                                                                      \
    "usage: tandem-gpu-bench sprites [OPTIONS]         moving sprites in one view\n"               \
    "       tandem-gpu-bench views PROJECT [OPTIONS]   instances, each in its own view\n"          \
    "  --count N           sprites (1000000) or instances (64)\n"                                  \
    "  --side PIXELS       of a sprite (16)\n"                                                     \
    "  --depths N          that the sprites are scattered over, which makes them sort (1)\n"       \
    "  --frames N          to measure (600)\n"                                                     \
    "  --jobs N            threads (all cores)\n"                                                  \
    "  --scene FILE        to start in (the project's own)\n"                                      \
    "  --set EXT.KEY=JSON  a setting, as for the player\n"                                         \
    "  --screenshot FILE   of the last frame\n"

enum {
    WIDTH = 1920,
    HEIGHT = 1080,
    WARM_UP_FRAMES = 20,
    SPEED = 4, // pixels a second at most, and so little that no sprite leaves the view
};

typedef struct Options {
    const char *project; // NULL for the sprites
    const char *scene, *setting, *screenshot;
    int count, side, frames, depths, jobs;
} Options;

typedef enum Part {
    PART_FRAME,
    PART_TICK,
    PART_RECORD,
    PART_DRAW,
    PART_SUBMIT,
    PART_CARD,
    PART_COUNT
} Part;

typedef struct Run {
    TdJobs *jobs;
    TdRenderer *renderer;
    TdRun **runs;
    TdInsets *insets;
    TdGameView *views;
    size_t count;
    TdTask drawing;
    double seconds[PART_COUNT]; // that the drawing took
} Run;

static _Noreturn void usage(void) {
    fputs(USAGE, stderr);
    exit(2);
}

static Options parse(int argc, char **argv) {
    bool views = argc > 2 && strcmp(argv[1], "views") == 0;
    if (!views && (argc < 2 || strcmp(argv[1], "sprites") != 0))
        usage();
    Options options = {views ? argv[2] : NULL, .count = views ? 64 : 1000000, 16, 600, 1};
    for (int i = views ? 3 : 2; i < argc; i += 2) {
        int *number = strcmp(argv[i], "--count") == 0    ? &options.count
                      : strcmp(argv[i], "--side") == 0   ? &options.side
                      : strcmp(argv[i], "--frames") == 0 ? &options.frames
                      : strcmp(argv[i], "--depths") == 0 ? &options.depths
                      : strcmp(argv[i], "--jobs") == 0   ? &options.jobs
                                                         : NULL;
        const char **text = strcmp(argv[i], "--scene") == 0        ? &options.scene
                            : strcmp(argv[i], "--set") == 0        ? &options.setting
                            : strcmp(argv[i], "--screenshot") == 0 ? &options.screenshot
                                                                   : NULL;
        if (i + 1 == argc || (!number && !text))
            usage();
        if (text)
            *text = argv[i + 1];
        else if ((*number = (int)strtol(argv[i + 1], NULL, 10)) <= 0)
            usage();
    }
    return options;
}

static void *allocate(size_t count, size_t size) {
    void *block = calloc(count, size);
    if (!block)
        bench_fail(TD_OUT_OF_MEMORY);
    return block;
}

static TdValue object_with(TdArena *arena, const char *key, const float *floats, size_t count) {
    TdValue object = td_object();
    td_value_add(arena, &object, key, td_value_floats(arena, floats, count));
    return object;
}

// As a script would make them.
static void spawn_sprites(TdGameInstance *instance, const Options *options) {
    TdScene *scene = td_instance_context(instance, "scene")->system;
    TdArena arena = {0};
    TdError error;
    for (int i = 0; i < options->count; i++) {
        float position[3] = {
            (float)bench_scatter(i, 0, -900, 900), (float)bench_scatter(i, 1, -480, 480),
            floorf((float)bench_scatter(i, 4, 0, options->depths)) / (float)options->depths};
        float velocity[3] = {(float)bench_scatter(i, 2, -SPEED, SPEED),
                             (float)bench_scatter(i, 3, -SPEED, SPEED)};
        float size[2] = {(float)options->side, (float)options->side};
        TdValue components = td_object(), sprite = object_with(&arena, "size", size, 2);
        td_value_add(&arena, &sprite, "image", td_string("ball.png"));
        td_value_add(&arena, &components, "transform",
                     object_with(&arena, "position", position, 3));
        td_value_add(&arena, &components, "motion", object_with(&arena, "velocity", velocity, 3));
        td_value_add(&arena, &components, "sprite", sprite);
        bench_ok(td_scene_spawn(scene, &(TdSpawnDef){.components = &components}, &(TdEntity){0},
                                &error));
        td_arena_reset(&arena);
    }
    bench_ok(td_instance_settle(instance, &error));
    td_arena_free(&arena);
}

// The sprites' project goes in a folder beside this program.
static const char *write_sprites_project(void) {
    static char folder[TD_PATH_SIZE + 32];
    char here[TD_PATH_SIZE], before[TD_PATH_SIZE];
    TdError error;
    bench_ok(td_program_folder(here, &error) && td_path_resolve(".", before, &error));
    snprintf(folder, sizeof folder, "%s/tests/bench/projects/gpu", here);
    bench_ok(td_folder_make(folder, &error));
    if (chdir(folder) != 0)
        bench_fail("cannot enter %s", folder);
    bench_write_ball();
    bench_write_scene("{\"components\": {\"camera\": {\"height\": 1080}}}", 0, NULL);
    if (chdir(before) != 0)
        bench_fail("cannot return to %s", before);
    return folder;
}

static Run prepare(const Options *options) {
    static char saves[TD_PATH_SIZE + 32]; // so that none of the user's are read
    char here[TD_PATH_SIZE];
    TdError error;
    bench_ok(td_program_folder(here, &error));
    snprintf(saves, sizeof saves, "%s/tests/bench/saves", here);
    Run run = {td_jobs_create(options->jobs),
               .count = options->project ? (size_t)options->count : 1};
    TdProjectDef project = {options->project ? options->project : write_sprites_project(),
                            td_builtin_registry_create(&error), run.jobs};
    bench_ok(project.registry);
    TdRevisionDef revision = {options->scene, &options->setting, options->setting != NULL};
    TdGameResource *resource = td_project_open(&project, &error);
    bench_ok(resource && (resource = td_resource_revise(resource, &revision, &error)));
    TdRendererDef renderer = {td_gpu_backend_load(NULL, &error), .jobs = run.jobs};
    bench_ok(renderer.backend && (run.renderer = td_renderer_create(&renderer, &error)));
    const TdGpuTexture *target = td_renderer_create_target(run.renderer, WIDTH, HEIGHT, &error);
    bench_ok(target);

    run.runs = allocate(run.count, sizeof *run.runs);
    run.insets = allocate(run.count, sizeof *run.insets);
    run.views = allocate(run.count, sizeof *run.views);
    for (size_t i = 0; i < run.count; i++) {
        run.runs[i] = td_run_create(
            &(TdRunDef){resource, .seed = i, .index = i, .save_folder = saves}, &error);
        bench_ok(run.runs[i] && td_run_start(run.runs[i], &error));
        // Between two ticks, as a window's frames are.
        run.views[i] = (TdGameView){td_run_instance(run.runs[i]), target,
                                    td_view_tile(target, i, run.count, 0), .lag = 0.5f};
    }
    if (!options->project)
        spawn_sprites(run.views[0].instance, options);
    return run;
}

static void step(void *user, size_t index) {
    TdError error;
    bench_ok(td_run_step(((const Run *)user)->runs[index], NULL, &error));
}

static void draw_and_submit(void *user) {
    Run *run = user;
    TdError error;
    double start = td_clock();
    bench_ok(td_views_draw(run->renderer, run->views, run->count, &error));
    double drawn = td_clock();
    bench_ok(td_renderer_submit(run->renderer, &error));
    TdGpu *gpu = td_renderer_gpu(run->renderer);
    run->seconds[PART_DRAW] = drawn - start;
    run->seconds[PART_SUBMIT] = td_clock() - drawn;
    run->seconds[PART_CARD] = gpu->backend->statistics(gpu).frame_seconds;
}

// As in the player: the tick runs while another thread draws the frame before.
static void run_frame(Run *run, double seconds[PART_COUNT]) {
    TdError error;
    double start = td_clock();
    td_jobs_run(run->jobs, run->count, step, run);
    double ticked = td_clock();
    td_jobs_wait(run->jobs, &run->drawing);
    memcpy(seconds, run->seconds, sizeof run->seconds);
    double waited = td_clock();
    bench_ok(td_views_record(run->jobs, run->views, run->count, &error));
    for (size_t i = 0; i < run->count; i++) {
        bool again;
        TdGameView *view = &run->views[i];
        bench_ok(
            td_insets_update(&run->insets[i], run->renderer, run->runs[i], view, &again, &error) &&
            (!again || td_views_record(run->jobs, view, 1, &error)));
    }
    seconds[PART_RECORD] = td_clock() - waited;
    run->drawing = (TdTask){draw_and_submit, run};
    td_jobs_submit(td_jobs_threads(run->jobs) > 1 ? run->jobs : NULL, &run->drawing);
    seconds[PART_TICK] = ticked - start;
    seconds[PART_FRAME] = td_clock() - start;
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void measure(Run *run, size_t frames) {
    static const char *const names[PART_COUNT] = {"whole frame",         "  tick",
                                                  "  derive and record", "  upload and queue",
                                                  "  submit and wait",   "the card alone"};
    double seconds[PART_COUNT], *all = allocate(frames * PART_COUNT, sizeof *all);
    for (int frame = 0; frame < WARM_UP_FRAMES; frame++)
        run_frame(run, seconds);
    for (size_t frame = 0; frame < frames; frame++) {
        run_frame(run, seconds);
        for (size_t part = 0; part < PART_COUNT; part++)
            all[part * frames + frame] = seconds[part];
    }
    td_jobs_wait(run->jobs, &run->drawing);
    TdRenderStatistics statistics = td_renderer_statistics(run->renderer);
    printf("%s, %d threads: %u quads in %u draws, %zu views\n%-20s %9s %9s %9s\n",
           td_renderer_gpu(run->renderer)->name, td_jobs_threads(run->jobs), statistics.quads,
           statistics.draws, run->count, "milliseconds", "median", "99th", "slowest");
    for (size_t part = 0; part < PART_COUNT; part++) {
        double *times = all + part * frames;
        qsort(times, frames, sizeof *times, ascending);
        printf("%-20s %9.2f %9.2f %9.2f\n", names[part], times[frames / 2] * 1e3,
               times[frames * 99 / 100] * 1e3, times[frames - 1] * 1e3);
    }
    free(all);
}

int main(int argc, char **argv) {
    Options options = parse(argc, argv);
    Run run = prepare(&options);
    measure(&run, (size_t)options.frames);
    TdError error;
    if (options.screenshot)
        bench_ok(
            td_renderer_screenshot(run.renderer, run.views->target, options.screenshot, &error));
    for (size_t i = 0; i < run.count; i++) {
        td_view_free(&run.views[i]);
        td_insets_free(&run.insets[i], run.renderer);
        td_run_destroy(run.runs[i]);
    }
    td_renderer_destroy_target(run.renderer, run.views->target);
    td_renderer_destroy(run.renderer);
    free(run.views);
    free(run.insets);
    free(run.runs);
    return 0;
}
