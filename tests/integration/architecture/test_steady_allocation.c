// Once a game has warmed up, neither a tick nor recording a frame calls the system allocator.
#include "runtime/game/view.h"
#include "tests/integration/animation/puppet.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

// A sanitizer owns the allocator, and the engine's heaps may stop pooling under it.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
int main(void) {
    puts("skipped: the allocator cannot be watched under a sanitizer");
    return 0;
}
#else

static atomic_int allocator_calls;

// These replace glibc's entry points for the whole process, the C library's own calls included.
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
void *__libc_memalign(size_t alignment, size_t size);
void __libc_free(void *block);

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's names are reserved
TD_API void *malloc(size_t size) {
    allocator_calls++;
    return __libc_malloc(size);
}

TD_API void *calloc(size_t count, size_t size) {
    allocator_calls++;
    return __libc_calloc(count, size);
}

TD_API void *realloc(void *block, size_t size) {
    allocator_calls++;
    return __libc_realloc(block, size);
}

TD_API void *aligned_alloc(size_t alignment, size_t size) {
    allocator_calls++;
    return __libc_memalign(alignment, size);
}

TD_API int posix_memalign(void **block, size_t alignment, size_t size) {
    *block = aligned_alloc(alignment, size);
    return *block ? 0 : ENOMEM;
}

TD_API void free(void *block) {
    allocator_calls += block != NULL;
    __libc_free(block);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

enum {
    WARM_UP_TICKS = 1200,
    STEADY_TICKS = 1200
};

// Busy, but no larger from one second to the next: it makes garbage, sets timers, and spawns and
// destroys entities.
static TestGame start_fountain(void) {
    test_write("fountain.lua", "local Fountain = {}\n"
                               "function Fountain:update()\n"
                               "  self.label = 'tick ' .. game.tick()\n"
                               "  for _ = 1, 4 do\n"
                               "    scene.spawn{sprite = {}, script = {file = 'drop.lua'},\n"
                               "                motion = {velocity = {math.random(), 1, 0}}}\n"
                               "  end\n"
                               "end\n"
                               "return Fountain\n");
    test_write("drop.lua", "local Drop = {}\n"
                           "function Drop:start() self:after(0.5, 'dry') end\n"
                           "function Drop:update() self.seen = {self.entity:position()} end\n"
                           "function Drop:dry() self.entity:destroy() end\n"
                           "return Drop\n");
    test_write("main.scene.json",
               "{\"format\": 1, \"entities\": [{\"id\": \"fountain\", \"components\":"
               "{\"camera\": {}, \"script\": {\"file\": \"fountain.lua\"}}}]}");
    return test_game_start(".");
}

// Counts the allocator's calls over some ticks. Check's assertions allocate, so none is inside.
static int calls_during(TdGameView *view, int ticks) {
    TdError error;
    bool ok = true;
    int before = allocator_calls;
    for (int i = 0; ok && i < ticks; i++) {
        ok = td_instance_step(view->instance, NULL, &error) &&
             td_views_record(NULL, view, 1, &error);
    }
    int calls = allocator_calls - before;
    assert_ok(ok);
    return calls;
}

START_TEST(a_steady_game_leaves_the_allocator_alone) {
    TestGame game = start_fountain();
    TdGameView view = {.instance = game.instance,
                       .target = &(TdGpuTexture){.width = 640, .height = 360}};
    // That growing is seen shows that the count works.
    ck_assert_int_gt(calls_during(&view, WARM_UP_TICKS), 0);
    ck_assert_int_eq(calls_during(&view, STEADY_TICKS), 0);
    ck_assert_int_gt(td_instance_world(game.instance)->entity_count, 100);
    td_view_free(&view);
    test_game_close(&game);
}
END_TEST

START_TEST(so_do_animated_models_and_crowds) {
    puppet_write();
    test_write("fans.crowd.json",
               SOURCE({"model": "puppet.gltf", "clips": ["walk"], "blocks": [{"columns": 99}]}));
    test_write("dancer.lua",
               "return {update = function(self)\n"
               "  animator.play(self.entity, game.tick() % 9 < 4 and 'run' or 'turn')\n"
               "  self.x = animator.bone(self.entity, 'hand')\n"
               "end}");
    test_write("main.scene.json",
               SOURCE({"entities": [{"components": {
        "camera": {"height": 10}, "crowd": {"file": "fans.crowd.json"}, "animator": {},
        "model": {"file": "puppet.gltf"}, "script": {"file": "dancer.lua"}}},
        {"components": {"model": {"shape": "capsule"}}}]}));
    TestGame game = test_game_start(".");
    TdGameView view = {game.instance, &(TdGpuTexture){.width = 640, .height = 360}, .lag = 0.5f};
    ck_assert_int_gt(calls_during(&view, WARM_UP_TICKS), 0);
    ck_assert_int_eq(calls_during(&view, STEADY_TICKS), 0);
    td_view_free(&view);
    test_game_close(&game);
}
END_TEST

TEST_MAIN(a_steady_game_leaves_the_allocator_alone, so_do_animated_models_and_crowds)
#endif
