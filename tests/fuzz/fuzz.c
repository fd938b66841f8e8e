#include "tests/fuzz/fuzz.h"

#include "tests/stress/exercise.h"

#include <stdio.h>

enum {
    MOST_SAMPLES = 64,
    MOST_LINE_BYTES = 512,
    TICKS = 4
};

const FuzzTarget *fuzz_target_at(size_t index) {
    static const FuzzTarget *const targets[] = {
        &fuzz_project, &fuzz_scene, &fuzz_graph,     &fuzz_map,     &fuzz_asset,
        &fuzz_kerning, &fuzz_log,   &fuzz_save_file, &fuzz_save,    &fuzz_profile,
        &fuzz_pack,    &fuzz_gltf,  &fuzz_model,     &fuzz_navmesh, &fuzz_cache,
    };
    return index < TD_COUNT(targets) ? targets[index] : NULL;
}

// Samples stay open for good.
static const TestSample *sample_at(size_t index) {
    static TestSample samples[MOST_SAMPLES];
    static size_t count;
    if (!count) {
        TdArena arena = {0};
        TdValue names = test_sample_names(&arena);
        for (uint32_t i = 0; i < names.count && i < MOST_SAMPLES; i++)
            count += test_sample_open(names.items[i].text, NULL, &samples[count]);
        td_arena_free(&arena);
    }
    return index < count ? &samples[index] : NULL;
}

void fuzz_seed(const FuzzTarget *target, const FuzzSeeds *seeds) {
    for (size_t i = 0; sample_at(i); i++)
        target->seed(sample_at(i), seeds);
}

void fuzz_add_seed(const FuzzSeeds *seeds, const FuzzInput *input) {
    TdBuffer all = {0};
    td_buffer_format(&all, "%s", input->sample->name);
    for (size_t i = 0; i < FUZZ_MOST_WORDS && input->words[i]; i++)
        td_buffer_format(&all, "\t%s", input->words[i]);
    td_buffer_u8(&all, '\n');
    td_buffer_write(&all, input->bytes, input->size);
    if (all.size <= FUZZ_MOST_BYTES)
        seeds->add(seeds->user, all.bytes, all.size);
    td_buffer_free(&all);
}

static char *cut_word(char **text) {
    char *word = *text;
    *text += strcspn(word, "\t");
    if (**text)
        *(*text)++ = 0;
    return word;
}

bool fuzz_run(const FuzzTarget *target, const uint8_t *bytes, size_t size, TdError *error) {
    const uint8_t *end = size ? memchr(bytes, '\n', size) : NULL;
    char line[MOST_LINE_BYTES] = "", *rest = line;
    if (end && end - bytes < MOST_LINE_BYTES)
        memcpy(line, bytes, (size_t)(end - bytes));
    const char *name = cut_word(&rest);
    FuzzInput input = {0};
    for (size_t i = 0; sample_at(i); i++)
        if (!strcmp(sample_at(i)->name, name))
            input.sample = sample_at(i);
    if (!end || !input.sample)
        return td_fail(error, "the first line names no sample");
    for (size_t i = 0; i < FUZZ_MOST_WORDS; i++)
        input.words[i] = cut_word(&rest);
    input.bytes = end + 1;
    input.size = size - (size_t)(input.bytes - bytes);
    return target->run(&input, error);
}

void fuzz_write_file(const char *path, const uint8_t *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    TdError error;
    test_require((file && (!size || fwrite(bytes, size, 1, file) == 1) && fclose(file) == 0) ||
                     td_fail(&error, "cannot write %s", path),
                 &error);
}

TdGameResource *fuzz_revise(const TestSample *sample, const char *scene, const TdFileChange *file,
                            TdError *error) {
    const char *const settings[] = {"script.memory_mb=64", "script.budget_ms=1000"};
    TdRevisionDef def = {scene, settings, TD_COUNT(settings), file, file != NULL};
    return td_resource_revise(sample->resource, &def, error);
}

bool fuzz_play(const TdGameResource *resource, TdError *error) {
    TdGameInstance *instance = td_instance_create(resource, NULL, error);
    if (!instance)
        return false;
    TdError later;
    bool ok = td_instance_start(instance, error);
    ok &= test_exercise(instance, TICKS, ok ? error : &later);
    td_instance_destroy(instance);
    return ok;
}
