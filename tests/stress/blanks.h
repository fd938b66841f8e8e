// Every place where a script can hand the engine a value, found from the zoo's declarations: each
// argument of each function, each key of a table of options, and each field of each component.
#pragma once

#include "runtime/game/outside.h"
#include "tests/stress/samples.h"
#include "tests/support/test.h"

// A Lua statement that is right but for one value, which goes between these two.
typedef struct TestBlank {
    const char *before, *after;
    const TdField *field; // if it is one that the value sets
} TestBlank;

typedef struct TestZoo {
    TestSample sample;
    TdGameResource *resource;
    TdGameInstance *instance;
    TdBuffer start; // a snapshot in which every component is on some entity
    TdBuffer save;  // the same as a file, which every slot holds
    TdOutside outside;
    TD_ARRAY_OF(TestBlank) blanks;
    TdValue files;    // the path of one asset of each type, in quotes
    TdValue uncalled; // the functions for which no right arguments were found
} TestZoo;

// `setting` is "EXTENSION.KEY=JSON".
void test_zoo_open(TestZoo *zoo, const char *setting);
void test_zoo_close(TestZoo *zoo);
void test_zoo_reset(TestZoo *zoo);

// Runs the Lua that the three parts make. With TANDEM_TRACE set it prints that first, so the last
// line before a crash is its cause.
bool test_zoo_run(TestZoo *zoo, const char *before, const char *value, const char *after,
                  TdError *error);

// These add to `blanks`.
void test_zoo_find_arguments(TestZoo *zoo);
void test_zoo_find_fields(TestZoo *zoo);
