// Fuzz targets: each takes any bytes to one of the engine's readers, and then uses what was read.
//
// An input begins with a line of words that say where its bytes go, such as a sample and one of its
// files. Mutation leaves that line alone. A target that meets a fault in the engine aborts.
#pragma once

#include "runtime/base/random.h"
#include "tests/stress/samples.h"

enum {
    FUZZ_MOST_WORDS = 4,
    FUZZ_MOST_BYTES = 64 << 10 // of an input; larger seeds are left out
};

typedef struct FuzzInput {
    const TestSample *sample;           // named by the first word
    const char *words[FUZZ_MOST_WORDS]; // those after it, and then ""
    const uint8_t *bytes;
    size_t size;
} FuzzInput;

// Takes a good input, which lasts for the call.
typedef struct FuzzSeeds {
    void (*add)(void *user, const uint8_t *input, size_t size);
    void *user;
} FuzzSeeds;

typedef struct FuzzTarget {
    const char *name, *doc;
    bool is_text;
    void (*seed)(const TestSample *sample, const FuzzSeeds *seeds);
    // False, with the error, when the engine refused the input.
    bool (*run)(const FuzzInput *input, TdError *error);
} FuzzTarget;

// NULL past the last.
const FuzzTarget *fuzz_target_at(size_t index);

// Seeds from every sample.
void fuzz_seed(const FuzzTarget *target, const FuzzSeeds *seeds);
bool fuzz_run(const FuzzTarget *target, const uint8_t *input, size_t size, TdError *error);

// For targets ---------------------------------------------------------------------------------

void fuzz_add_seed(const FuzzSeeds *seeds, const FuzzInput *input);

// Unlike td_file_write, this does not wait for the disk.
void fuzz_write_file(const char *path, const uint8_t *bytes, size_t size);

// A revision of the sample that starts at `scene` (NULL for its own), with one file replaced (NULL
// for none).
TdGameResource *fuzz_revise(const TestSample *sample, const char *scene, const TdFileChange *file,
                            TdError *error);

// Starts an instance and exercises it.
bool fuzz_play(const TdGameResource *resource, TdError *error);

extern const FuzzTarget fuzz_project, fuzz_scene, fuzz_graph, fuzz_map, fuzz_asset, fuzz_kerning,
    fuzz_log, fuzz_save_file, fuzz_save, fuzz_profile, fuzz_pack, fuzz_gltf, fuzz_model,
    fuzz_navmesh, fuzz_cache;

// Mutation ------------------------------------------------------------------------------------

// Each makes one change that is likely to get past the first checks of a reader: to a number, a
// string or a bracketed part of JSON or XML; or to a number in binary data. They return the new
// size, which is at most `room`.
size_t fuzz_mutate_text(uint8_t *text, size_t size, size_t room, TdRandom *random);
size_t fuzz_mutate_binary(uint8_t *bytes, size_t size, TdRandom *random);
