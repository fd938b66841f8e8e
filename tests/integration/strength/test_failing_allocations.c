// Each allocation of an operation fails in turn: alone, and with all that follow it. The operation
// says that memory ran out or gives the right result, nothing leaks, and other instances go on. An
// instance that failed can be brought back.
//
// The linker sends the engine's calls through the wrappers here (tests/stress/CMakeLists.txt).
#include "resources/reload.h"
#include "runtime/game/save.h"
#include "systems/builtin.h"
#include "tests/stress/exercise.h"
#include "tests/stress/samples.h"
#include "tests/support/test.h"

#include <stdlib.h>

static struct {
    bool armed, lasting;
    uint64_t made, failing; // allocations, counted from 1
    int64_t blocks;         // that the system allocator holds for the engine
} plan;

static bool fails(void) {
    if (!plan.armed)
        return false;
    plan.made++;
    return plan.made == plan.failing || (plan.lasting && plan.made > plan.failing);
}

// NOLINTBEGIN(bugprone-macro-parentheses): types and lists of parameters cannot have them
#define WRAP(Result, name, parameters)                                                             \
    Result __real_##name parameters;                                                               \
    Result __wrap_##name parameters;                                                               \
    Result __wrap_##name parameters
// NOLINTEND(bugprone-macro-parentheses)

WRAP(void *, td_alloc, (TdHeap * heap, size_t size)) {
    return fails() ? NULL : __real_td_alloc(heap, size);
}

WRAP(void *, td_alloc_zeroed, (TdHeap * heap, size_t size)) {
    return fails() ? NULL : __real_td_alloc_zeroed(heap, size);
}

WRAP(void *, td_resize, (TdHeap * heap, void *block, size_t old_size, size_t new_size)) {
    return fails() ? NULL : __real_td_resize(heap, block, old_size, new_size);
}

WRAP(TdHeap *, td_heap_create, (const TdHeapDef *def)) {
    return fails() ? NULL : __real_td_heap_create(def);
}

static void *counted(void *block) {
    plan.blocks += block != NULL;
    return block;
}

WRAP(void *, malloc, (size_t size)) {
    return counted(__real_malloc(size));
}

WRAP(void *, calloc, (size_t count, size_t size)) {
    return counted(__real_calloc(count, size));
}

WRAP(void *, realloc, (void *block, size_t size)) {
    return block ? __real_realloc(block, size) : counted(__real_realloc(block, size));
}

WRAP(void, free, (void *block)) {
    plan.blocks -= block != NULL;
    __real_free(block);
}

// What the operations work on. None of them may change `running`.
typedef struct Game {
    TestSample sample;
    TdGameInstance *running;
    TdBuffer save_file, snapshot; // of `running`
    uint64_t hash;                // of that, a tick later
} Game;

// Gives an instance, which may have faulted, or NULL. It arms the plan when it is ready.
typedef TdGameInstance *Operation(const Game *game, bool *ok, TdError *error);

static TdGameInstance *create_from(const TdGameResource *resource, bool *ok, TdError *error) {
    TdGameInstance *instance = resource ? td_instance_create(resource, NULL, error) : NULL;
    *ok = instance && td_instance_start(instance, error);
    return instance;
}

static TdGameInstance *create(const Game *game, bool *ok, TdError *error) {
    plan.armed = true;
    return create_from(game->sample.resource, ok, error);
}

static TdGameInstance *tick(const Game *game, bool *ok, TdError *error) {
    TdGameInstance *instance = create_from(game->sample.resource, ok, error);
    plan.armed = true;
    for (int i = 0; *ok && i < 4; i++)
        *ok = td_instance_step(instance, NULL, error);
    if (!*ok && !td_instance_fault(instance))
        (void)td_fail(error, "a tick failed, and left no fault");
    return instance;
}

static TdGameInstance *draw(const Game *game, bool *ok, TdError *error) {
    TdGameInstance *instance = td_instance_fork(game->running, NULL, error);
    plan.armed = true;
    *ok = test_present(instance, error);
    return instance;
}

static TdGameInstance *fork_running(const Game *game, bool *ok, TdError *error) {
    plan.armed = true;
    TdGameInstance *fork = td_instance_fork(game->running, NULL, error);
    *ok = fork != NULL;
    return fork;
}

static TdGameInstance *save(const Game *game, bool *ok, TdError *error) {
    TdBuffer file = {0};
    plan.armed = true;
    TdSave *captured = td_save_capture(game->running, NULL, error);
    *ok = captured && td_save_encode(captured, 0, &file, error);
    if (*ok && (file.size != game->save_file.size ||
                memcmp(file.bytes, game->save_file.bytes, file.size) != 0))
        *ok = td_fail(error, "the file is not what it should be");
    td_save_destroy(captured);
    td_buffer_free(&file);
    return NULL;
}

static TdGameInstance *load(const Game *game, bool *ok, TdError *error) {
    TdGameInstance *instance = create_from(game->sample.resource, ok, error);
    uint64_t before = 0, after = 0;
    *ok = *ok && td_instance_hash(instance, &before, error);
    plan.armed = true;
    TdSave *decoded = td_save_decode(game->save_file.bytes, game->save_file.size, NULL, error);
    *ok = *ok && decoded && td_save_load(decoded, instance, error);
    plan.armed = false;
    td_save_destroy(decoded);
    if (!*ok && !td_instance_fault(instance) &&
        (!td_instance_hash(instance, &after, error) || after != before))
        (void)td_fail(error, "a load failed, and left neither a fault nor the old state");
    return instance;
}

// From its folder to its first picture, so that each of its assets is loaded under the plan.
static TdGameInstance *open_anew(const Game *game, bool *ok, TdError *error) {
    TdProjectDef def = {td_resource_folder(game->sample.resource),
                        td_builtin_registry_create(error), .log = {td_log_discard}};
    plan.armed = true;
    TdGameResource *opened = td_project_open(&def, error);
    TdGameResource *untimed =
        opened ? td_resource_revise(
                     opened, &(TdRevisionDef){NULL, TD_NAMES("script.budget_ms=0"), 1}, error)
               : NULL;
    TdGameInstance *instance = create_from(untimed, ok, error);
    *ok = *ok && td_instance_step(instance, NULL, error) && test_present(instance, error);
    if (!*ok) { // another game's snapshot could not bring it back
        td_instance_destroy(instance);
        instance = NULL;
    }
    td_resource_release(untimed);
    td_resource_release(opened);
    td_registry_release(def.registry);
    return instance;
}

// These files, and all that need them, are loaded again.
static TdGameInstance *reload(const Game *game, bool *ok, TdError *error) {
    const TdFileChange files[] = {{"keeper.lua"},       {"zoo.scene.json"},    {"zoo.tsx"},
                                  {"zoo.gltf"},         {"zoo.animator.json"}, {"zoo.crowd.json"},
                                  {"zoo.navmesh.json"}, {"zoo.shape.json"}};
    plan.armed = true;
    TdGameResource *next =
        td_resource_revise(game->sample.resource,
                           &(TdRevisionDef){.files = files, .file_count = TD_COUNT(files)}, error);
    TdGameInstance *successor = next ? td_reload_instance(game->running, next, NULL, error) : NULL;
    td_resource_release(next);
    *ok = successor != NULL;
    return successor;
}

// The hash after one more tick, which also shows what is wrong but is no part of the state.
static bool hash_later(TdGameInstance *instance, uint64_t *hash, TdError *error) {
    return td_instance_step(instance, NULL, error) && td_instance_hash(instance, hash, error);
}

static bool bring_back(const Game *game, TdGameInstance *instance, uint64_t *hash, TdError *error) {
    return td_instance_restore(instance, game->snapshot.bytes, game->snapshot.size, error) &&
           hash_later(instance, hash, error) && test_present(instance, error);
}

static bool open_game(Game *game, const char *sample, TdError *error) {
    bool ok = test_sample_open(sample, NULL, &game->sample);
    game->running = create_from(game->sample.resource, &ok, error);
    TdSave *captured = ok && test_exercise(game->running, 5, error)
                           ? td_save_capture(game->running, NULL, error)
                           : NULL;
    ok = captured && td_save_encode(captured, 0, &game->save_file, error);
    td_save_destroy(captured);
    TdGameInstance *fork = ok ? td_instance_fork(game->running, NULL, error) : NULL;
    ok = fork && td_instance_snapshot(fork, false, &game->snapshot, error) &&
         hash_later(fork, &game->hash, error);
    td_instance_destroy(fork);
    return ok;
}

// One run under the plan. `hash` is what a success must give, or 0 to learn that.
static bool attempt(const Game *game, Operation *operation, uint64_t *hash, size_t *refusals,
                    TdError *error) {
    bool succeeded = false, ok = true;
    plan.made = 0;
    *error = (TdError){0};
    TdGameInstance *instance = operation(game, &succeeded, error);
    plan.armed = false;
    uint64_t found = 1;
    if (succeeded) {
        ok = (!instance || hash_later(instance, &found, error)) &&
             (!*hash || found == *hash || td_fail(error, "it gave another state, and no error"));
        *hash = found;
    } else {
        ++*refusals;
        ok = strstr(error->message, TD_OUT_OF_MEMORY) != NULL;
    }
    // Even a faulted instance is drawn, and can be brought back.
    TdError ignored;
    if (ok && instance && !succeeded) {
        (void)test_present(instance, &ignored);
        ok = bring_back(game, instance, &found, error) &&
             (found == game->hash || td_fail(error, "it came back in another state"));
    }
    td_instance_destroy(instance);
    return ok;
}

// Of more than `most` allocations it tries a spread.
static void fail_each_allocation(const char *sample, Operation *operation, uint64_t most) {
    TdError error;
    int64_t blocks_before = plan.blocks;
    Game game = {0};
    uint64_t hash = 0, before = 0, after = 1;
    size_t refusals = 0;
    bool ok = open_game(&game, sample, &error) && td_instance_hash(game.running, &before, &error) &&
              attempt(&game, operation, &hash, &refusals, &error) &&
              attempt(&game, operation, &hash, &refusals, &error);
    // Check's assertions allocate, so none is in the loop.
    const uint64_t count = plan.made, stride = 1 + count / most;
    for (uint64_t at = 1; ok && at <= count; at += stride) {
        for (int lasting = 0; ok && lasting < 2; lasting++) {
            plan.failing = at, plan.lasting = lasting;
            ok = attempt(&game, operation, &hash, &refusals, &error);
        }
    }
    const unsigned long failing = (unsigned long)plan.failing;
    plan.failing = 0, plan.lasting = false;
    const size_t refused = refusals;
    ok = ok && attempt(&game, operation, &hash, &refusals, &error) && refusals == refused &&
         td_instance_hash(game.running, &after, &error) && test_exercise(game.running, 1, &error);
    td_instance_destroy(game.running);
    td_buffer_free(&game.save_file);
    td_buffer_free(&game.snapshot);
    test_sample_close(&game.sample);
    int64_t leaked = plan.blocks - blocks_before;
    ck_assert_msg(ok, "%s, when allocation %lu fails: %s", sample, failing, error.message);
    ck_assert_uint_eq(after, before);
    ck_assert_int_eq(leaked, 0);
    ck_assert_uint_ge(refusals, count / stride / 2);
    td_log(NULL, TD_LOG_OUTPUT, "%lu allocations", (unsigned long)count);
}

#define FAIL_EACH_IN(name, operation)                                                              \
    START_TEST(name) {                                                                             \
        fail_each_allocation(TEST_ZOO, operation, test_amount(150, UINT64_MAX));                   \
    }                                                                                              \
    END_TEST

FAIL_EACH_IN(creating, create)
FAIL_EACH_IN(ticking, tick)
FAIL_EACH_IN(drawing, draw)
FAIL_EACH_IN(forking, fork_running)
FAIL_EACH_IN(saving, save)
FAIL_EACH_IN(loading, load)
FAIL_EACH_IN(reloading, reload)

START_TEST(opening_each_sample) {
    const TdValue names = test_sample_names(test_arena());
    const char *only = getenv("TANDEM_SAMPLE");
    for (uint32_t i = 1; i < names.count; i++) // the zoo is no project by itself
        if (!only || !strcmp(only, names.items[i].text))
            fail_each_allocation(names.items[i].text, open_anew, test_amount(12, 2000));
}
END_TEST

TEST_MAIN(opening_each_sample, creating, ticking, drawing, forking, saving, loading, reloading)
