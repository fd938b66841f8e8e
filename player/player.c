#include "player/player.h"

#include "player/options.h"
#include "player/results.h"
#include "player/stamp.h"
#include "player/watch.h"
#include "resources/assets/files.h"
#include "resources/assets/pack.h"
#include "resources/project.h"
#include "runtime/app/recording.h"
#include "runtime/app/window_settings.h"
#include "runtime/base/path.h"
#include "runtime/base/thread.h"
#include "systems/assets/assets.h"
#include "systems/builtin.h"

#include <signal.h>
#include <stdio.h>

enum {
    STATUS_SUCCESS,
    STATUS_FAULT,
    STATUS_USAGE,
    STATUS_AGAIN, // the project has changed since it failed to start
};

typedef struct Player {
    TdPlayerDef def;
    PlayerOptions options;
    TdJobs *jobs;
    TdRegistry *registry;
    TdGameResource *resource;
    TdInputLog *input;
    TdSave *save;                    // of --load
    TD_ARRAY_OF(TdSave *) own_saves; // by instance; NULL where that serves
    char size_setting[64];
    TdReloader *reloader;
    TdSpeakers *speakers;
    TdApp *app;
} Player;

// The signal that asked the run to end. A handler can reach nothing but a global.
static atomic_int ending_signal; // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

// The run ends after this tick and still gives its results. A second signal ends it at once.
static void on_signal(int number) {
    atomic_store(&ending_signal, number);
    (void)signal(number, SIG_DFL);
}

static void handle_signals(void (*handler)(int)) {
    const int numbers[] = {SIGINT, SIGTERM};
    for (size_t i = 0; i < TD_COUNT(numbers); i++)
        if (signal(numbers[i], handler) == SIG_IGN)
            (void)signal(numbers[i], SIG_IGN);
}

static TdRevisionDef overrides_of(const PlayerOptions *options) {
    return (TdRevisionDef){options->scene, options->settings.items, options->settings.count};
}

// Lays --scene and the settings over a revision of the project.
static bool apply_overrides(Player *player, const TdGameResource *base, TdError *error) {
    TdRevisionDef def = overrides_of(&player->options);
    TdGameResource *revised = def.start_scene || def.setting_count
                                  ? td_resource_revise(base, &def, error)
                                  : td_resource_retain(base);
    if (!revised)
        return false;
    td_resource_release(player->resource);
    player->resource = revised;
    return true;
}

static bool add_size_setting(Player *player, TdError *error) {
    PlayerOptions *options = &player->options;
    (void)snprintf(player->size_setting, sizeof player->size_setting, "window.size=[%d,%d]",
                   options->size[0], options->size[1]);
    // A game that keeps its shape is fitted into --size; any other takes it as its own.
    bool resizes = options->size[0] && !td_window_settings(player->resource)->keep_aspect;
    return !resizes || TD_APPEND(&options->settings, NULL, player->size_setting) ||
           td_fail_memory(error);
}

// A recording brings its seed, scene and settings, and the command line still has the last word.
static bool follow_recording(Player *player, const TdRecording *recording, TdError *error) {
    PlayerOptions *options = &player->options;
    TextList *settings = &options->settings;
    size_t own = settings->count, recorded = recording->setting_count;
    if (!TD_RESIZE(settings, NULL, own + recorded))
        return td_fail_memory(error);
    if (recorded) {
        memmove(settings->items + recorded, settings->items, own * sizeof *settings->items);
        memcpy(settings->items, recording->settings, recorded * sizeof *settings->items);
    }
    if (!options->seed.given)
        options->seed.value = recording->seed;
    return apply_overrides(player, recording->resource, error);
}

// What --save wrote for the instances past the first. One of another tick is left from another run.
static bool read_own_saves(Player *player, TdError *error) {
    if (!TD_RESIZE(&player->own_saves, NULL, player->options.instances.value))
        return td_fail_memory(error);
    for (uint32_t i = 1; i < player->own_saves.count; i++) {
        char path[TD_PATH_SIZE];
        if (!td_run_own_path(i, player->options.load, path, error))
            return false;
        if (td_file_info(path).kind == TD_FILE_MISSING)
            continue;
        TdSave *save = td_save_read(path, error);
        if (!save)
            return false;
        if (td_run_first_tick(save, NULL) == td_run_first_tick(player->save, NULL)) {
            player->own_saves.items[i] = save;
            continue;
        }
        td_log(NULL, TD_LOG_WARNING,
               "%s: warning: is of another tick than %s, which is used instead", path,
               player->options.load);
        td_save_destroy(save);
    }
    return true;
}

static bool open_files(Player *player, TdError *error) {
    const PlayerOptions *options = &player->options;
    if (options->input &&
        !(player->input = td_input_log_read(options->input, player->resource, error)))
        return false;
    const TdRecording *recording = td_input_log_recording(player->input);
    if (recording && !follow_recording(player, recording, error))
        return false;
    return !options->load ||
           ((player->save = td_save_read(options->load, error)) && read_own_saves(player, error));
}

static TdRegistry *create_registry(const void *user, TdError *error) {
    const TdPlayerDef *def = user;
    TdRegistry *registry = td_builtin_registry_create(error);
    if (!registry || !def->declare || def->declare(registry, error))
        return registry;
    td_registry_release(registry);
    return NULL;
}

static bool start_watching(Player *player, TdError *error) {
    TdReloaderDef def = {player->resource, create_registry, &player->def,
                         overrides_of(&player->options)};
    player->reloader = td_reloader_create(&def, error);
    return player->reloader != NULL;
}

static bool check_files(const Player *player, TdError *error) {
    const char *scene = player->options.scene;
    if (scene &&
        !td_assets_check_path(td_resource_assets(player->resource), scene, "scene", error)) {
        td_error_locate(error, "--scene", 0);
        td_error_append(error, "; the path starts at the project's folder");
        return false;
    }
    return td_project_check_files(player->resource, error);
}

static bool open_game(Player *player, TdError *error) {
    const PlayerOptions *options = &player->options;
    player->jobs = td_jobs_create((int)options->jobs.value);
    if (!player->jobs)
        return td_fail_memory(error);
    player->registry = create_registry(&player->def, error);
    if (!player->registry)
        return false;
    TdProjectDef project = {options->project, player->registry, player->jobs,
                            .reloadable = options->watch};
    player->resource = td_project_open(&project, error);
    return player->resource && add_size_setting(player, error) &&
           apply_overrides(player, player->resource, error) && open_files(player, error) &&
           check_files(player, error) && (!options->watch || start_watching(player, error));
}

static uint64_t first_seed(const PlayerOptions *options) {
    // A log was made for some seed, and without --seed the headless one is the best guess.
    if (options->seed.given || options->headless || options->input)
        return options->seed.value;
    // Short enough to read from an error message and type again.
    double now = td_clock();
    return td_hash(&now, sizeof now) % 1000000000;
}

static bool open_app(Player *player, TdError *error) {
    const PlayerOptions *options = &player->options;
    TdAppDef def = {
        .resource = player->resource,
        .instances = options->instances.value,
        .seed = first_seed(options),
        .limited = options->ticks.given,
        .ticks = options->ticks.value,
        .unpaced = options->unpaced,
        .size = {options->size[0], options->size[1]},
        .input = player->input,
        .interrupt = &ending_signal,
        .outlives_faults = options->watch,
        .add_inputs = td_assets_report_progress,
        .run = {.from = player->save,
                .record = options->record,
                .settings = options->settings.items,
                .setting_count = options->settings.count,
                .save_folder = options->save_folder,
                .verify = options->verify},
        .saves = player->own_saves.items,
    };
    if (options->watch) // so that resuming after a fault has little to replay
        def.run.timeline.keyframe_ticks = 2 * TD_TICKS_PER_SECOND;
    if (options->headless && !def.limited && player->input) {
        uint64_t first = td_run_first_tick(player->save, player->input),
                 last = td_input_log_end(player->input);
        def.limited = true;
        def.ticks = last > first ? last - first : 0;
    }
    if (!options->headless && !(def.window = td_window_backend_load(NULL, error)))
        return false;
    if ((def.window || options->screenshot) &&
        !(def.gpu = td_gpu_backend_load(options->renderer, error)))
        return false;
    TdSpeakersDef speakers = {td_audio_backend_load, .capture = options->audio_out != NULL};
    if ((def.window || speakers.capture) &&
        !(def.speakers = player->speakers = td_speakers_create(&speakers, error)))
        return false;
    player->app = td_app_create(&def, error);
    if (player->app && !def.window && !def.limited && td_app_running(player->app))
        td_log(NULL, TD_LOG_INFO, "running until the game quits or Ctrl+C; --ticks N sets an end");
    return player->app != NULL;
}

static bool logged(bool ok, const TdError *error) {
    if (!ok)
        td_log_error(NULL, TD_LOG_ERROR, error);
    return ok;
}

// Gives each result that was asked for, whether or not an earlier one failed.
static bool finish(Player *player) {
    const PlayerOptions *options = &player->options;
    TdError error;
    // A recording ends with the last tick, but what the chunk saves is still waited for.
    bool ok = td_app_finish(player->app);
    if (options->eval) {
        ok &= player_print_eval(player->app, options->eval);
        ok &= td_app_finish(player->app);
    }
    if (options->save)
        ok &= player_write_saves(player->app, options->save);
    if (options->screenshot)
        ok &= logged(td_app_screenshot(player->app, options->screenshot, &error), &error);
    if (options->audio_out)
        ok &= logged(td_speakers_write(player->speakers, options->audio_out, &error), &error);
    if (options->report)
        ok &= player_print_report(player->app);
    return ok && td_app_fault_count(player->app) == 0;
}

static void close_player(Player *player) {
    td_app_destroy(player->app);
    td_speakers_destroy(player->speakers);
    td_reloader_destroy(player->reloader);
    td_input_log_destroy(player->input);
    td_save_destroy(player->save);
    for (uint32_t i = 0; i < player->own_saves.count; i++)
        td_save_destroy(player->own_saves.items[i]);
    TD_FREE_ARRAY(&player->own_saves, NULL);
    if (player->resource)
        td_resource_release(player->resource);
    if (player->jobs)
        td_jobs_destroy(player->jobs);
    if (player->registry)
        td_registry_release(player->registry);
}

static int play(Player *player) {
    // Whoever reads a pipe while the game is played should not wait for a full buffer.
    if (!player->options.headless)
        (void)setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
    TdError error;
    const PlayerOptions *options = &player->options;
    bool opened = open_game(player, &error);
    bool ok = logged(opened && open_app(player, &error), &error);
    // An edit may mend the game, but not a missing display or GPU.
    bool broken =
        !opened || (ok && td_app_fault_count(player->app) == td_app_instance_count(player->app));
    if (broken && options->watch && !options->headless && td_project_stamp(options->project)) {
        close_player(player);
        player_await_change(options->project);
        return STATUS_AGAIN;
    }
    if (ok) {
        handle_signals(on_signal);
        ok = logged(player->reloader ? player_run_watching(player->app, player->reloader, &error)
                                     : td_app_run(player->app, &error),
                    &error);
        handle_signals(SIG_DFL);
        if (!ok && !options->save)
            player_write_recovery(player->app, options->save_folder);
        ok &= finish(player);
    }
    close_player(player);
    return ok ? STATUS_SUCCESS : STATUS_FAULT;
}

__attribute__((used)) static const TdPlayerStamp stamp = TD_PLAYER_STAMP;

static int run(Player *player, int argc, char **argv) {
    PlayerOptions *options = &player->options;
    const char *program = player->def.program;
    TdError error;
    bool usable = player_options_parse(options, argc, argv, &error);
    if (usable && (options->help || options->version)) {
        if (options->help)
            player_options_print_help(program, !player->def.project);
        else
            (void)printf("%s %s\n", program, stamp.version);
        return STATUS_SUCCESS;
    }
    if (!options->project)
        options->project = player->def.project;
    if (usable && (options->project ||
                   td_fail(&error, "name the folder of a project to play, or keep " TD_PACK_FILE
                                   " beside this program")))
        return play(player);
    td_log(NULL, TD_LOG_ERROR, "%s: %s\nRun \"%s --help\" for the options.", program, error.message,
           program);
    return STATUS_USAGE;
}

// An exported game is the player under another name, with a pack beside it.
static TdPlayerDef complete(TdPlayerDef def, const char *called, char pack[TD_PATH_SIZE]) {
    const char *name = td_path_name(called);
    char folder[TD_PATH_SIZE];
    TdError ignored;
    if (td_program_folder(folder, &ignored) && td_path_join(folder, TD_PACK_FILE, pack) &&
        td_file_info(pack).kind != TD_FILE_MISSING)
        def.project = pack;
    if (!def.program)
        def.program = *name && strcmp(name, "tandem-player.exe") != 0 ? name : "tandem-player";
    return def;
}

int td_player_main(int argc, char **argv, const TdPlayerDef *def) {
    char pack[TD_PATH_SIZE];
    TdPlayerDef whole = complete(def ? *def : (TdPlayerDef){0}, argc ? argv[0] : "", pack);
    Player player;
    int status;
    do {
        player = (Player){.def = whole};
        status = run(&player, argc, argv);
        player_options_release(&player.options);
    } while (status == STATUS_AGAIN);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        td_log(NULL, TD_LOG_ERROR, "%s: cannot write to standard output", player.def.program);
        status = STATUS_FAULT;
    }
    // Whoever sent the signal should see that it ended the program.
    int number = atomic_load(&ending_signal);
#ifndef _WIN32 // where that would be status 3, as for a crash
    if (number)
        (void)raise(number);
#endif
    return number ? 128 + number : status;
}
