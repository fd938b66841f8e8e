#include "tests/stress/exercise.h"

#include "runtime/app/bindings.h"
#include "runtime/game/diff.h"
#include "runtime/game/sound.h"
#include "runtime/game/view.h"

#include <stdlib.h>

static TdValue random_action(const TdBindings *bindings, TdRandom *random, TdArena *arena) {
    const double values[] = {0, 0, 0, 1, 1, -1, 0.6};
    const TdAction *action =
        &bindings->parsed.items[td_random_below(random, bindings->parsed.count)];
    int64_t player = td_random_below(random, 4) ? 1 : 2 + (int64_t)td_random_below(random, 3);
    TdValue line = td_object();
    td_value_add(arena, &line, "action", td_string(action->text));
    td_value_add(arena, &line, "player", td_integer(player));
    td_value_add(arena, &line, "value",
                 td_number(values[td_random_below(random, TD_COUNT(values))]));
    return line;
}

static bool has_system(const TdGameResource *resource, const char *name) {
    const TdGameSystemDecl *system;
    for (size_t i = 0; (system = td_resource_system(resource, i)); i++)
        if (!strcmp(system->name, name))
            return true;
    return false;
}

TdValue test_random_inputs(const TdGameResource *resource, TdRandom *random, TdArena *arena) {
    const TdBindings *bindings = td_resource_extension(resource, "input");
    TdValue lines = td_list();
    if (!has_system(resource, "input"))
        return lines;
    while (bindings->parsed.count && !td_random_below(random, 3))
        td_value_add(arena, &lines, NULL, random_action(bindings, random, arena));
    if (!td_random_below(random, 16)) {
        float place[] = {(float)td_random_below(random, 1280), (float)td_random_below(random, 720)};
        TdValue line = td_object();
        td_value_add(arena, &line, "pointer", td_value_floats(arena, place, 2));
        td_value_add(arena, &lines, NULL, line);
    }
    return lines;
}

static bool list_sounds(const TdGameInstance *instance, TdError *error) {
    TdSoundList list = {0};
    const TdGameContext *context;
    bool ok = true;
    for (size_t i = 0; ok && (context = td_instance_context_at(instance, i)); i++)
        ok = !context->decl->sound || context->decl->sound(context, &list, error);
    for (uint32_t i = 0; i < list.sounds.count; i++)
        td_sound_release(list.sounds.items[i].sound);
    TD_FREE_ARRAY(&list.sounds, NULL);
    return ok;
}

bool test_present(TdGameInstance *instance, TdError *error) {
    TdGameView view = {.instance = instance,
                       .target = &(TdGpuTexture){.width = 320, .height = 180},
                       .lag = 0.5f,
                       .debug = true};
    bool ok = td_views_record(NULL, &view, 1, error);
    td_view_free(&view);
    return ok && (td_instance_fault(instance) || list_sounds(instance, error));
}

static bool print_difference(void *user, const TdDifference *difference) {
    (void)user;
    TdBuffer text = {0};
    td_difference_text(difference, &text);
    td_log(NULL, TD_LOG_ERROR, "%s", td_buffer_text(&text));
    td_buffer_free(&text);
    return true;
}

static bool compare(TdGameInstance *instance, TdGameInstance *fork, const char *when,
                    TdError *error) {
    uint64_t hash, fork_hash;
    if (!td_instance_hash(instance, &hash, error) || !td_instance_hash(fork, &fork_hash, error))
        return false;
    if (hash != fork_hash) {
        td_log(NULL, TD_LOG_ERROR, "a fork differs from its parent %s", when);
        (void)td_diff_instances(instance, fork, print_difference, NULL, error);
        abort();
    }
    return true;
}

bool test_fork_agrees(TdGameInstance *instance, TdError *error) {
    TdGameInstance *fork = td_instance_fork(instance, NULL, error);
    if (fork)
        td_instance_set_outside(fork, td_instance_outside(instance));
    bool ok = fork && compare(instance, fork, "at once", error) &&
              td_instance_step(instance, NULL, error) && td_instance_step(fork, NULL, error) &&
              compare(instance, fork, "after a tick", error);
    td_instance_destroy(fork);
    return ok;
}

bool test_exercise(TdGameInstance *instance, int ticks, TdError *error) {
    TdRandom random = td_random_seeded(td_instance_tick(instance));
    TdArena arena = {0};
    bool ok = true;
    for (int i = 0; ok && i < ticks; i++) {
        TdValue inputs = test_random_inputs(td_instance_resource(instance), &random, &arena);
        ok = td_instance_step(instance, &inputs, error);
    }
    td_arena_free(&arena);
    TdError later;
    ok &= test_present(instance, ok ? error : &later);
    return !td_instance_fault(instance) && test_fork_agrees(instance, ok ? error : &later) && ok;
}

uint64_t test_amount(uint64_t brief, uint64_t whole) {
    return getenv("TANDEM_SOAK") ? whole : brief;
}
