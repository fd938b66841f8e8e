// Doing to an instance all that a host might, for tests that have first done it some harm.
#pragma once

#include "runtime/game/snapshot.h"

// One tick's input from players who press anything. Most ticks have none.
TdValue test_random_inputs(const TdGameResource *resource, TdRandom *random, TdArena *arena);

// Records a view with its debug drawing, and lists the sounds. This works on a faulted instance
// too.
bool test_present(TdGameInstance *instance, TdError *error);

// Forks, and aborts unless the fork has its parent's hash both then and after one more tick.
bool test_fork_agrees(TdGameInstance *instance, TdError *error);

// Steps with random input, presents and forks. False, with the first error, when the engine refused
// any of it, which is no fault in the engine.
bool test_exercise(TdGameInstance *instance, int ticks, TdError *error);

// `brief` in the test suite, and `whole` under ./dev soak, which sets TANDEM_SOAK.
uint64_t test_amount(uint64_t brief, uint64_t whole);
