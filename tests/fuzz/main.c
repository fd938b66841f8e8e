// tandem-fuzz: the targets behind libFuzzer's main, which passes over flags that begin with "--".
#include "resources/assets/files.h"
#include "resources/plugin_files.h"
#include "tests/fuzz/fuzz.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names
TD_API int LLVMFuzzerInitialize(int *count, char ***arguments);
TD_API int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
TD_API size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t room);

enum {
    MOST_TAKEN = 256,
    MOST_PLUGINS = 64
};

static const FuzzTarget *target;
static bool explains;
static size_t runs, accepted;

// Most of a corpus is inputs that the engine refuses, and so are nearly all their offspring. So
// most mutations start from one of these instead: the latest that it took, for each first line.
static struct {
    TdBuffer input;
    uint64_t line;
    size_t first_size;
} taken[MOST_TAKEN];
static size_t taken_count;

static size_t line_size(const uint8_t *bytes, size_t size) {
    const uint8_t *end = memchr(bytes, '\n', size);
    return end ? (size_t)(end - bytes) + 1 : 0;
}

static void remember(const uint8_t *bytes, size_t size) {
    uint64_t line = td_hash(bytes, line_size(bytes, size));
    size_t at = 0;
    while (at < taken_count && taken[at].line != line)
        at++;
    if (at == MOST_TAKEN || size < taken[at].first_size / 4 * 3) // or all would wither away
        return;
    if (at == taken_count) {
        taken[taken_count++].line = line;
        taken[at].first_size = size;
    }
    taken[at].input.size = 0;
    td_buffer_write(&taken[at].input, bytes, size);
}

static const char *flag_value(char **arguments, const char *flag) {
    for (; *arguments; arguments++)
        if (!strncmp(*arguments, flag, strlen(flag)))
            return *arguments + strlen(flag);
    return NULL;
}

static void write_seed(void *folder, const uint8_t *input, size_t size) {
    char path[TD_PATH_SIZE];
    TdError error;
    (void)snprintf(path, sizeof path, "%s/seed-%016" PRIx64, (char *)folder, td_hash(input, size));
    test_require(td_folder_make(folder, &error) && td_file_write(path, input, size, &error),
                 &error);
}

static void pin_plugin(void *folder, const char *name) {
    static TdLibrary *pinned[MOST_PLUGINS];
    static size_t count;
    char path[TD_PATH_SIZE];
    TdError ignored;
    if (count < MOST_PLUGINS && td_path_join(folder, name, path))
        pinned[count] = td_library_open(path, &ignored);
    count += count < MOST_PLUGINS && pinned[count];
}

// libFuzzer must know a plugin's counters from the start, and cannot forget them if it is unloaded.
static void pin_plugins(void) {
    char folder[TD_PATH_SIZE];
    TdError ignored;
    if (td_engine_plugin_folder(0, folder))
        (void)td_folder_list(folder, pin_plugin, folder, &ignored);
}

static void report(void) {
    td_log(NULL, TD_LOG_OUTPUT, "%s: %zu inputs, of which the engine took %zu", target->name, runs,
           accepted);
}

int LLVMFuzzerInitialize(int *count, char ***arguments) {
    (void)count;
    const char *name = flag_value(*arguments, "--target=");
    for (size_t i = 0; (target = fuzz_target_at(i)) && !(name && !strcmp(target->name, name)); i++)
        if (!name)
            td_log(NULL, TD_LOG_OUTPUT, "%-10s %s", target->name, target->doc);
    if (!target) {
        td_log(NULL, TD_LOG_ERROR,
               "Usage: tandem-fuzz --target=NAME [--seeds=FOLDER] [--explain] [libFuzzer's flags]");
        exit(name ? 2 : 0);
    }
    explains = flag_value(*arguments, "--explain") != NULL;
    pin_plugins();
    const char *folder = flag_value(*arguments, "--seeds=");
    if (folder)
        fuzz_seed(target, &(FuzzSeeds){write_seed, (void *)folder});
    return atexit(report);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    TdError error;
    runs++;
    if (fuzz_run(target, bytes, size, &error)) {
        accepted++;
        remember(bytes, size);
    } else if (explains) {
        td_log_error(NULL, TD_LOG_INFO, &error);
    }
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed) {
    TdRandom random = td_random_seeded(seed);
    if (taken_count && td_random_below(&random, 4)) {
        // Of two, the larger, since it has more places to change.
        const TdBuffer *one = &taken[td_random_below(&random, taken_count)].input;
        const TdBuffer *other = &taken[td_random_below(&random, taken_count)].input;
        const TdBuffer *start = one->size > other->size ? one : other;
        if (start->size <= room)
            memcpy(bytes, start->bytes, size = start->size);
    }
    size_t line = line_size(bytes, size);
    if (line >= room)
        return size;
    bytes += line, size -= line, room -= line;
    if (!size || !td_random_below(&random, target->is_text ? 10 : 4))
        return line + LLVMFuzzerMutate(bytes, size, room);
    return line + (target->is_text ? fuzz_mutate_text(bytes, size, room, &random)
                                   : fuzz_mutate_binary(bytes, size, &random));
}
// NOLINTEND(readability-identifier-naming)
