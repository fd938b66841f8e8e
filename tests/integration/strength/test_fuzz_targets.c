// A fuzzer whose seeds are all refused at the door finds nothing, and says nothing of that.
#include "tests/fuzz/fuzz.h"
#include "tests/support/test.h"

enum {
    SEEDS_TRIED = 6
};

typedef struct Tally {
    const FuzzTarget *target;
    int seeds, accepted;
    TdError refusal;
} Tally;

static void try_seed(void *user, const uint8_t *input, size_t size) {
    Tally *tally = user;
    if (tally->seeds++ < SEEDS_TRIED)
        tally->accepted += fuzz_run(tally->target, input, size, &tally->refusal);
}

START_TEST(every_target_has_seeds_that_play) {
    const FuzzTarget *target;
    for (size_t i = 0; (target = fuzz_target_at(i)); i++) {
        Tally tally = {target};
        fuzz_seed(target, &(FuzzSeeds){try_seed, &tally});
        // A prefab may need the scene around it, so not every seed plays by itself.
        ck_assert_msg(tally.accepted, "%s took none of its %d seeds: %s", target->name, tally.seeds,
                      tally.refusal.message);
    }
}
END_TEST

TEST_MAIN(every_target_has_seeds_that_play)
