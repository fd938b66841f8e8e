// Long use leaves memory flat. The suite runs a little of it, and ./dev soak the whole.
#include "resources/reload.h"
#include "runtime/app/run.h"
#include "tests/stress/exercise.h"
#include "tests/stress/samples.h"
#include "tests/support/test.h"

#include <malloc.h>
#include <stdlib.h>

enum {
    THREADS = 2,
    KIB = 1024
};

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
size_t __sanitizer_get_current_allocated_bytes(void);
#define bytes_in_use __sanitizer_get_current_allocated_bytes
#else
static size_t bytes_in_use(void) {
    struct mallinfo2 info = mallinfo2();
    return info.uordblks + info.hblkhd;
}
#endif

// Instances that come and go ------------------------------------------------------------------

typedef struct Pair {
    TdGameInstance *parent, *fork;
} Pair;

static Pair make_pair(const TdGameResource *resource, uint64_t seed) {
    TdError error;
    Pair pair = {td_instance_create(resource, &(TdInstanceDef){seed}, &error)};
    test_require(pair.parent && td_instance_start(pair.parent, &error) &&
                     td_instance_step(pair.parent, NULL, &error),
                 &error);
    pair.fork = td_instance_fork(pair.parent, NULL, &error);
    test_require(pair.fork && td_instance_step(pair.fork, NULL, &error), &error);
    return pair;
}

static void destroy_pair(Pair pair) {
    td_instance_destroy(pair.parent);
    td_instance_destroy(pair.fork);
}

static void one_round(void *resource, size_t index) {
    destroy_pair(make_pair(resource, index));
}

START_TEST(rounds_of_create_fork_and_destroy) {
    TdJobs *jobs = td_jobs_create(THREADS);
    TestSample zoo;
    ck_assert(jobs && test_sample_open(TEST_ZOO, jobs, &zoo));
    // The game keeps the blocks of as many instances as it has had at once.
    Pair warm[THREADS + 1];
    for (size_t i = 0; i < TD_COUNT(warm); i++)
        warm[i] = make_pair(zoo.resource, i);
    for (size_t i = 0; i < TD_COUNT(warm); i++)
        destroy_pair(warm[i]);
    td_jobs_run(jobs, 20, one_round, zoo.resource);

    size_t before = bytes_in_use(), rounds = test_amount(100, 10000);
    td_jobs_run(jobs, rounds, one_round, zoo.resource);
    size_t after = bytes_in_use();
    td_log(NULL, TD_LOG_INFO, "%zu rounds: %zu KiB before, %zu after", rounds, before / KIB,
           after / KIB);
    ck_assert_uint_lt(after, before + (size_t)64 * KIB);
    test_sample_close(&zoo);
    td_jobs_destroy(jobs);
}
END_TEST

// Long games ----------------------------------------------------------------------------------

enum {
    PERIODS = 12, // after each of which the threads meet
    TICKS_IN_AN_HOUR = 3600 * TD_TICKS_PER_SECOND,
    TICKS_BETWEEN_FRAMES = 30,
    TIMELINE_BYTES = 512 * KIB
};

typedef struct Player {
    const TestSample *sample;
    TdRun *run;
    TdRandom random;
    TdArena arena;
    uint64_t ticks; // in a period
    size_t rewinds, reloads;
    bool failed;
    TdError error;
} Player;

static bool rewind_some(Player *player) {
    uint64_t now = td_run_tick(player->run), back = td_random_below(&player->random, 40);
    uint64_t reach = now - td_timeline_first(td_run_timeline(player->run));
    player->rewinds++;
    return td_run_seek(player->run, now - (back < reach ? back : reach), &player->error);
}

// As a host does after a reload. Besides, a room that is first entered late would look like growth.
static void load_every_asset(const TestSample *sample, const TdGameResource *resource) {
    TdAssets *assets = td_resource_assets(resource);
    TdError error;
    for (uint32_t i = 0; i < sample->paths.count; i++) {
        const char *path = td_assets_resolve(assets, sample->paths.items[i].text, &error);
        if (path && td_assets_type_of(assets, path))
            td_asset_release(td_assets_acquire(assets, td_name(path), NULL, &error));
    }
}

// As if so many of the sample's files, from `first` on, had been saved again.
static bool reload(Player *player, size_t first, size_t count) {
    const TestSample *sample = player->sample;
    TdFileChange *files = td_arena_alloc(&player->arena, count * sizeof *files);
    for (size_t i = 0; i < count; i++) {
        files[i] = (TdFileChange){sample->paths.items[first + i].text};
        if (test_sample_owns(sample, files[i].path))
            continue;
        TdBuffer bytes = {0};
        test_sample_read(sample, files[i].path, &bytes);
        files[i].bytes = td_arena_text(&player->arena, td_buffer_text(&bytes), bytes.size);
        files[i].size = bytes.size;
        td_buffer_free(&bytes);
    }
    TdGameInstance *running = td_run_instance(player->run);
    TdGameResource *next =
        td_resource_revise(td_instance_resource(running),
                           &(TdRevisionDef){.files = files, .file_count = count}, &player->error);
    if (next)
        load_every_asset(sample, next);
    TdGameInstance *successor =
        next ? td_reload_instance(running, next, NULL, &player->error) : NULL;
    td_resource_release(next);
    td_arena_free(&player->arena);
    return successor && td_run_changed(player->run, successor, &player->error);
}

static bool reload_next_file(Player *player) {
    return reload(player, player->reloads++ % player->sample->paths.count, 1);
}

static bool play_tick(Player *player, uint64_t tick) {
    td_arena_reset(&player->arena);
    TdValue inputs = test_random_inputs(player->sample->resource, &player->random, &player->arena);
    return td_run_step(player->run, &inputs, &player->error) &&
           (tick % TICKS_BETWEEN_FRAMES ||
            test_present(td_run_instance(player->run), &player->error)) &&
           (tick % test_amount(31, player->ticks / 7) || rewind_some(player)) &&
           (tick % test_amount(29, player->ticks / 12) || reload_next_file(player));
}

static void play_period(void *players, size_t index) {
    Player *player = (Player *)players + index;
    for (uint64_t tick = 1; !player->failed && tick <= player->ticks; tick++)
        player->failed = !play_tick(player, tick);
}

// A timeline holds the old versions of the last files that were reloaded, be they large or small.
// Reloads of nothing push them out, so that two measurements compare.
static void forget_old_revisions(void *players, size_t index) {
    Player *player = (Player *)players + index;
    for (int i = 0; !player->failed && i <= TD_TIMELINE_MOST_RELOADS; i++)
        player->failed = !td_run_step(player->run, NULL, &player->error) || !reload(player, 0, 0);
}

static Player start_player(const TestSample *sample, size_t index) {
    const size_t share = index ? 10 : 1;
    TdRunDef def = {sample->resource, index, .index = index, .save_folder = sample->name,
                    .timeline = {TIMELINE_BYTES / share, 120}};
    TdError error;
    Player player = {sample, td_run_create(&def, &error), td_random_seeded(index),
                     .ticks = test_amount(32, TICKS_IN_AN_HOUR / PERIODS / share)};
    assert_ok(player.run && td_run_start(player.run, &error));
    // A run has its own version of each file that it has reloaded, so it starts with them all.
    test_require(reload(&player, 0, sample->paths.count), &player.error);
    return player;
}

// Two runs of the sample share its assets and names, each on a thread of its own. The second
// is there to meet the first, and plays less.
static void soak(const char *name, TdJobs *jobs) {
    TestSample sample;
    ck_assert(test_sample_open(name, jobs, &sample));
    TdBlockCache *cache = td_resource_block_cache(sample.resource);
    const size_t first_room = td_block_cache_room(cache);
    load_every_asset(&sample, sample.resource);
    Player players[THREADS];
    for (size_t i = 0; i < THREADS; i++)
        players[i] = start_player(&sample, i);
    size_t bytes[2]; // after each half
    for (int half = 0; half < 2; half++) {
        for (int period = 0; period < PERIODS / 2; period++)
            td_jobs_run(jobs, THREADS, play_period, players);
        ck_assert_uint_le(td_timeline_bytes(td_run_timeline(players[0].run)), TIMELINE_BYTES);
        td_jobs_run(jobs, THREADS, forget_old_revisions, players);
        // A game keeps the blocks of its busiest moment, which may come late, in a bounded cache.
        size_t room = td_block_cache_room(cache);
        bytes[half] = bytes_in_use() + room - first_room;
    }
    td_log(NULL, TD_LOG_INFO, "%s: %zu ticks, %zu rewinds, %zu reloads: %zu KiB, then %zu", name,
           (size_t)players[0].ticks * PERIODS, players[0].rewinds, players[0].reloads,
           bytes[0] / KIB, bytes[1] / KIB);
    for (Player *player = players; player < players + THREADS; player++) {
        ck_assert_msg(!player->failed, "%s, tick %zu: %s", name, (size_t)td_run_tick(player->run),
                      td_error_text(&player->error, (char[TD_ERROR_TEXT_SIZE]){0}));
        td_run_destroy(player->run);
        td_arena_free(&player->arena);
    }
    ck_assert_uint_lt(bytes[1], bytes[0] + test_amount(4096, 1024) * KIB);
    test_sample_close(&sample);
}

START_TEST(long_games_with_rewinds_and_reloads) {
    TdJobs *jobs = td_jobs_create(THREADS);
    ck_assert(jobs);
    TdValue names = test_sample_names(test_arena());
    const char *only = getenv("TANDEM_SAMPLE");
    if (only)
        soak(only, jobs);
    for (uint32_t i = 0; !only && i < names.count; i++)
        soak(names.items[i].text, jobs);
    td_jobs_destroy(jobs);
}
END_TEST

TEST_MAIN(rounds_of_create_fork_and_destroy, long_games_with_rewinds_and_reloads)
