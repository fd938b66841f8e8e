// The target for packs, whose index gets a right checksum again.
#include "resources/assets/pack.h"
#include "tests/fuzz/fuzz.h"

#define PACK_FILE "fuzzed.pack"

static void seed_pack(const TestSample *sample, const FuzzSeeds *seeds) {
    if (strcmp(sample->name, TEST_ZOO) != 0)
        return;
    const char zeros[300] = "";
    TdPackWriter writer;
    TdBuffer file = {0};
    TdError error;
    bool ok = td_pack_begin(&writer, NULL, PACK_FILE, &error) &&
              td_pack_add(&writer, "a/none", "", 0, &error) &&
              td_pack_add(&writer, "b/zeros", zeros, sizeof zeros, &error) &&
              td_pack_add(&writer, TD_PROJECT_FILE, "{}", 2, &error);
    test_require(td_pack_end(&writer, ok, &error) &&
                     td_file_read(PACK_FILE, SIZE_MAX, &file, &error),
                 &error);
    fuzz_add_seed(seeds, &(FuzzInput){sample, .bytes = file.bytes, .size = file.size});
    td_buffer_free(&file);
}

static void reseal(uint8_t *file, size_t size) {
    const size_t counts_size = 2 * sizeof(uint32_t);
    uint32_t index_size;
    if (size < TD_PACK_TAIL_BYTES)
        return;
    uint8_t *tail = file + size - TD_PACK_TAIL_BYTES;
    memcpy(&index_size, tail + sizeof(uint32_t), sizeof index_size);
    if (index_size > size - TD_PACK_TAIL_BYTES)
        return;
    uint64_t checksum = td_hash(tail - index_size, index_size + counts_size);
    memcpy(tail + counts_size, &checksum, sizeof checksum);
}

static bool read_every_file(const TdPack *pack, TdError *error) {
    TdArena arena = {0};
    TdBuffer contents = {0};
    TdValue paths;
    TdFileInfo info;
    (void)td_pack_find(pack, "B/zero", &info, error);
    bool ok = td_pack_list(pack, &arena, &paths, error);
    for (uint32_t i = 0; ok && i < paths.count; i++, contents.size = 0)
        ok = td_pack_find(pack, paths.items[i].text, &info, error) &&
             td_pack_read(pack, paths.items[i].text, &contents, error);
    td_buffer_free(&contents);
    td_arena_free(&arena);
    return ok;
}

static bool run_pack(const FuzzInput *input, TdError *error) {
    TdBuffer file = {0};
    td_buffer_write(&file, input->bytes, input->size);
    reseal(file.bytes, file.size);
    fuzz_write_file(PACK_FILE, file.bytes, file.size);
    td_buffer_free(&file);
    TdPack *pack = td_pack_open(PACK_FILE, error);
    bool ok = pack && read_every_file(pack, error);
    td_pack_release(pack);
    return ok;
}

const FuzzTarget fuzz_pack = {"pack", "the packs of exported games", false, seed_pack, run_pack};
