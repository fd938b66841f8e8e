// Targets for what games store. Altered bytes get right checksums again, so that they reach the
// readers behind those.
#include "runtime/base/json.h"
#include "runtime/game/diff.h"
#include "runtime/game/outside.h"
#include "runtime/game/save_section.h"
#include "tests/fuzz/fuzz.h"
#include "tests/stress/exercise.h"

enum {
    TICKS_BEFORE_SAVING = 10,
    MOST_ORIGINALS = 64,
    // The preamble of a save file, as docs/saves.md gives it.
    CHECKSUM_AT = 8,
    FORMAT_AT = 16,
    HEADER_SIZE_AT = 20,
    FILE_SIZE_AT = 24,
    PREAMBLE_SIZE = 32
};

// A sample as it is some ticks into its first scene.
typedef struct Original {
    const TestSample *sample;
    TdGameResource *resource;
    TdSave *save;
} Original;

static const Original *original_of(const TestSample *sample) {
    static Original originals[MOST_ORIGINALS];
    Original *original = originals;
    while (original->sample && original->sample != sample)
        original++;
    if (original->sample)
        return original;
    TdError error;
    *original = (Original){sample, fuzz_revise(sample, NULL, NULL, &error)};
    test_require(original->resource, &error);
    TdGameInstance *instance = td_instance_create(sample->resource, NULL, &error);
    test_require(instance && td_instance_start(instance, &error) &&
                     test_exercise(instance, TICKS_BEFORE_SAVING, &error),
                 &error);
    original->save = td_save_capture(instance, NULL, &error);
    test_require(original->save, &error);
    td_instance_destroy(instance);
    return original;
}

static bool keep_comparing(void *user, const TdDifference *difference) {
    TdBuffer text = {0};
    td_difference_text(difference, &text);
    td_buffer_free(&text);
    return --*(int *)user > 0;
}

// As `tandem save`, `tandem diff` and a game would.
static bool use_save(const Original *original, const TdSave *save, bool shows, TdError *error) {
    if (shows) {
        int differences = 4;
        (void)td_diff_saves(original->save, save, td_resource_registry(original->resource),
                            keep_comparing, &differences, error);
    }
    TdGameInstance *instance = td_save_open(save, original->resource, NULL, error);
    bool ok = instance && test_exercise(instance, 2, error);
    td_instance_destroy(instance);
    return ok;
}

// The container -------------------------------------------------------------------------------

static void seed_encoded(const TestSample *sample, const TdSave *save, const FuzzSeeds *seeds) {
    TdBuffer file = {0};
    TdError error;
    test_require(td_save_encode(save, 0, &file, &error), &error);
    fuzz_add_seed(seeds, &(FuzzInput){sample, .bytes = file.bytes, .size = file.size});
    td_buffer_free(&file);
}

static void seed_save_file(const TestSample *sample, const FuzzSeeds *seeds) {
    if (!strcmp(sample->name, TEST_ZOO))
        seed_encoded(sample, original_of(sample)->save, seeds);
}

static void reseal(uint8_t *file, uint64_t size) {
    uint32_t header_size;
    if (size < PREAMBLE_SIZE)
        return;
    memcpy(file + FILE_SIZE_AT, &size, sizeof size);
    memcpy(&header_size, file + HEADER_SIZE_AT, sizeof header_size);
    if (header_size > size - PREAMBLE_SIZE)
        return;
    uint64_t checksum = td_hash(file + FORMAT_AT, PREAMBLE_SIZE - FORMAT_AT + header_size);
    memcpy(file + CHECKSUM_AT, &checksum, sizeof checksum);
}

static bool run_save_file(const FuzzInput *input, TdError *error) {
    TdBuffer file = {0};
    td_buffer_write(&file, input->bytes, input->size);
    reseal(file.bytes, file.size);
    TdSave *save = td_save_decode(file.bytes, file.size, "fuzzed.save", error);
    bool ok = save && use_save(original_of(input->sample), save, false, error);
    td_save_destroy(save);
    td_buffer_free(&file);
    return ok;
}

const FuzzTarget fuzz_save_file = {"save_file", "a save's header and list of sections", false,
                                   seed_save_file, run_save_file};

// What is in a section ------------------------------------------------------------------------

// The words of an input are a section's name, and then "data" if the bytes are only what follows
// its schema and names. Those would otherwise take most of the mutations.
static size_t size_before_data(const TdSave *save, const TdSaveSection *section) {
    TdReader reader = {save->body.bytes + section->offset, section->size};
    for (int part = 0; part < 2; part++)
        td_reader_take(&reader, td_reader_u32(&reader));
    return strcmp(section->name, TD_WORLD_SECTION) != 0 ? section->size - reader.left : 0;
}

static bool holds_anything(const uint8_t *bytes, size_t size) {
    while (size && !bytes[size - 1])
        size--;
    return size > 0;
}

static void seed_sections(const TestSample *sample, const FuzzSeeds *seeds) {
    const TdSave *save = original_of(sample)->save;
    for (uint32_t i = 0; i < save->sections.count; i++) {
        const TdSaveSection *section = &save->sections.items[i];
        const uint8_t *bytes = save->body.bytes + section->offset;
        size_t before = size_before_data(save, section), size = section->size - before;
        bool is_zoo = !strcmp(sample->name, TEST_ZOO);
        if (is_zoo || holds_anything(bytes + before, size))
            fuzz_add_seed(seeds,
                          &(FuzzInput){sample, {section->name, "data"}, bytes + before, size});
        if (is_zoo && before)
            fuzz_add_seed(seeds, &(FuzzInput){sample, {section->name}, bytes, section->size});
    }
}

static bool copy_sections(const TdSave *from, const FuzzInput *input, TdSave *to, TdError *error) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < from->sections.count; i++) {
        const TdSaveSection *section = &from->sections.items[i];
        bool replaced = !strcmp(section->name, input->words[0]);
        size_t start = to->body.size;
        size_t kept = !replaced          ? section->size
                      : *input->words[1] ? size_before_data(from, section)
                                         : 0;
        td_buffer_write(&to->body, from->body.bytes + section->offset, kept);
        if (replaced)
            td_buffer_write(&to->body, input->bytes, input->size);
        ok = td_save_add_section(to, section->name, section->version, start, error);
    }
    return ok;
}

// A save that is in memory has no checksums and is not compressed.
static bool run_section(const FuzzInput *input, TdError *error) {
    const Original *original = original_of(input->sample);
    TdSave *save = td_save_create(TD_SAVE_KIND_WHOLE, "", error);
    if (!save)
        return false;
    save->header = original->save->header;
    // Showing a save takes longer than playing it, so only some inputs get both.
    bool shows = td_hash(input->bytes, input->size) % 4 == 0;
    bool ok =
        copy_sections(original->save, input, save, error) && use_save(original, save, shows, error);
    td_save_destroy(save);
    return ok;
}

const FuzzTarget fuzz_save = {"save", "each system's schema and state within a save", false,
                              seed_sections, run_section};

// Profiles ------------------------------------------------------------------------------------

static void seed_profile(const TestSample *sample, const FuzzSeeds *seeds) {
    const char *text =
        "{\"name\": \"Zoë\", \"best\": [1, 2.5, null, true], \"input.bindings\": "
        "{\"jump\": [\"key:j\", \"pad:b\"]}, \"text.language\": \"de\", \"speed\": 200}";
    TdArena arena = {0};
    TdBuffer packed = {0};
    TdValue profile;
    TdError error;
    test_require(td_json_parse(text, strlen(text), NULL, 1, &arena, &profile, &error), &error);
    td_value_pack(&profile, &packed);
    fuzz_add_seed(seeds, &(FuzzInput){sample, .bytes = packed.bytes, .size = packed.size});
    td_buffer_free(&packed);
    td_arena_free(&arena);
}

static bool answer_from(void *profile, const char *question, TdArena *arena, TdValue *answer,
                        TdError *error) {
    (void)error;
    size_t length = strlen(TD_ASK_PROFILE);
    const TdValue *value = strncmp(question, TD_ASK_PROFILE, length)
                               ? NULL
                               : td_value_find(profile, question + length);
    *answer = value ? td_value_copy(arena, value) : (TdValue){0};
    return true;
}

static bool play_with(const TestSample *sample, TdValue *profile, TdError *error) {
    TdOutside outside = {profile, answer_from};
    TdGameInstance *instance = td_instance_create(original_of(sample)->resource, NULL, error);
    if (instance)
        td_instance_set_outside(instance, &outside);
    bool ok = instance && td_instance_start(instance, error) && test_exercise(instance, 1, error);
    td_instance_destroy(instance);
    return ok;
}

static bool run_profile(const FuzzInput *input, TdError *error) {
    TdArena arena = {0};
    TdValue profile;
    TdSave *save = td_save_create(TD_SAVE_KIND_PROFILE, "", error);
    if (save)
        td_buffer_write(&save->body, input->bytes, input->size);
    bool ok = save && td_save_add_section(save, TD_SAVE_KIND_PROFILE, 1, 0, error) &&
              td_save_profile(save, &arena, &profile, error) &&
              play_with(input->sample, &profile, error);
    td_save_destroy(save);
    td_arena_free(&arena);
    return ok;
}

const FuzzTarget fuzz_profile = {"profile", "a player's profile", false, seed_profile, run_profile};
