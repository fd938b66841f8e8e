// The games that the fuzzers and the stress tests work on: each folder of projects/, and the zoo.
//
// The zoo (zoo/ beside this file) has every game plugin, a scene with every kind of component, and
// also the files of all the samples, so that it has an asset of every type. Nothing here uses
// Check: trouble in setting up ends the process.
#pragma once

#include "resources/project.h"

#define TEST_ZOO "zoo"

typedef struct TestSample {
    const char *name;
    TdGameResource *resource; // logs nothing, and has no time budget for a busy machine to break
    TdValue paths;            // of its files, as a list
    TdArena arena;
} TestSample;

// A sorted list, with the zoo first.
TdValue test_sample_names(TdArena *arena);

// `jobs` may be NULL. False if there is no such sample.
bool test_sample_open(const char *name, TdJobs *jobs, TestSample *sample);
void test_sample_close(TestSample *sample);

// Appends one of its files.
void test_sample_read(const TestSample *sample, const char *path, TdBuffer *out);

// False for a file that the zoo has from another sample.
bool test_sample_owns(const TestSample *sample, const char *path);

// `endings` is TD_NAMES(".tmx", ".tmj").
bool test_ends_in(const char *path, const char *const *endings);

// Unless `ok`, prints the error and aborts.
void test_require(bool ok, const TdError *error);
