// Packs: what goes in comes out, and all damage is named, even under a right checksum.
#include "resources/assets/pack.h"
#include "runtime/base/jobs.h"
#include "tests/support/test.h"

#include <errno.h>
#include <stdatomic.h>

#define LONG_TEXT test_format("%04000d", 7)

static void write_pack(const char *path, const char *const *files) {
    TdPackWriter writer;
    TdError error;
    bool ok = td_pack_begin(&writer, NULL, path, &error);
    for (; ok && *files; files += 2)
        ok = td_pack_add(&writer, files[0], files[1], strlen(files[1]), &error);
    assert_ok(td_pack_end(&writer, ok, &error));
}

static TdBuffer sample(void) {
    write_pack("a.pack", TD_NAMES("a/long", LONG_TEXT, "b/none", "", "c/Zoë", "short"));
    TdBuffer bytes = {0};
    TdError error;
    assert_ok(td_file_read("a.pack", 1 << 20, &bytes, &error));
    return bytes;
}

static bool read_all(const void *bytes, size_t size, TdError *error) {
    const TdDisk *disk = td_disk();
    intptr_t file;
    ck_assert(!disk->create(NULL, "b.pack", &file) && !disk->write(NULL, file, bytes, size) &&
              !disk->close(NULL, file));
    TdPack *pack = td_pack_open("b.pack", error);
    TdValue paths;
    TdBuffer out = {0};
    bool ok = pack && td_pack_list(pack, test_arena(), &paths, error);
    for (uint32_t i = 0; ok && i < paths.count; i++)
        ok = td_pack_read(pack, paths.items[i].text, &out, error);
    td_buffer_free(&out);
    td_pack_release(pack);
    return ok;
}

typedef struct Readers {
    TdPack *pack;
    const char *expected;
    atomic_int right;
} Readers;

static void read_one(void *user, size_t index) {
    Readers *readers = user;
    TdBuffer out = {0};
    TdError error;
    readers->right += td_pack_read(readers->pack, index % 2 ? "a/long" : "c/Zoë", &out, &error) &&
                      !strcmp(td_buffer_text(&out), index % 2 ? readers->expected : "short");
    td_buffer_free(&out);
}

START_TEST(files_come_back_on_any_thread) {
    TdBuffer bytes = sample();
    ck_assert_uint_lt(bytes.size, 200);
    td_buffer_free(&bytes);
    TdError error;
    Readers readers = {td_pack_open("a.pack", &error), LONG_TEXT};
    assert_ok(readers.pack);
    TdJobs *jobs = td_jobs_create(4);
    td_jobs_run(jobs, 400, read_one, &readers);
    td_jobs_destroy(jobs);
    ck_assert_int_eq(readers.right, 400);
    TdFileInfo info;
    assert_ok(td_pack_find(readers.pack, "b/none", &info, &error) && !info.size);
    assert_fails(td_pack_find(readers.pack, "A/Long", &info, &error), "is spelt \"a/long\"");
    assert_fails(td_pack_find(readers.pack, "a/lonk", &info, &error), "did you mean \"a/long\"");
    td_pack_release(readers.pack);
}
END_TEST

START_TEST(every_cut_and_every_changed_byte_is_refused) {
    TdBuffer bytes = sample();
    TdError error;
    assert_ok(read_all(bytes.bytes, bytes.size, &error));
    for (size_t i = 0; i < bytes.size; i++) {
        assert_fails(read_all(bytes.bytes, i, &error), "cut short");
        bytes.bytes[i] ^= 4;
        assert_fails(read_all(bytes.bytes, bytes.size, &error), "b.pack: ");
        bytes.bytes[i] ^= 4;
    }
    bytes.bytes[TD_PACK_HEAD_BYTES] ^= 1;
    assert_fails(read_all(bytes.bytes, bytes.size, &error), "\"a/long\" fails its checksum");
    bytes.bytes[strlen(TD_PACK_MAGIC)] = 2;
    assert_fails(read_all(bytes.bytes, bytes.size, &error), "has format 2");
    td_buffer_free(&bytes);
}
END_TEST

START_TEST(a_right_checksum_hides_no_lie) {
    enum {
        ENTRY = TD_PACK_ENTRY_BYTES + 6,
        INDEX = 3 * ENTRY
    };
    static const struct {
        size_t at; // in the index
        char bytes[5];
        const char *message;
    } lies[] = {
        {0, "\1\0\0\0", "does not add up"},
        {0, "\xff\xff\xff\xff", "impossible size"},
        {4, "\0\0\0\x20", "impossible size"},
        {4, "\0\1\0\0", "does not expand"},
        {16, "\xff\xff\xff\xff", "ends within file 1"},
        {16, "\0\0\0\0", "no proper path"},
        {20, "../l", "no proper path"},
        {20, "/etc", "no proper path"},
        {20, "a\0lo", "no proper path"},
        {20, "a\\lo", "no proper path"},
        {20, "z/lo", "out of order"},
        {ENTRY + 4, "\1\0\0\0", "impossible size"},
        {INDEX, "\xff\xff\xff\xff", "too short for"},
        {INDEX, "\2\0\0\0", "does not add up"},
        {INDEX + 4, "\0\1\0\0", "index has an impossible size"},
    };
    for (size_t i = 0; i < TD_COUNT(lies); i++) {
        TdBuffer bytes = sample();
        uint8_t *index = bytes.bytes + bytes.size - TD_PACK_TAIL_BYTES - INDEX;
        memcpy(index + lies[i].at, lies[i].bytes, 4);
        memcpy(index + INDEX + 8, &(uint64_t){td_hash(index, INDEX + 8)}, 8);
        TdError error;
        assert_fails(read_all(bytes.bytes, bytes.size, &error), lies[i].message);
        td_buffer_free(&bytes);
    }
}
END_TEST

static int full_disk(void *user, intptr_t file) {
    (void)user, (void)file;
    return ENOSPC;
}

START_TEST(a_failed_pack_is_removed) {
    TdDisk disk = *td_disk();
    disk.flush = full_disk;
    TdPackWriter writer;
    TdError error;
    assert_ok(td_pack_begin(&writer, &disk, "a.pack", &error) &&
              td_pack_add(&writer, "b", "", 0, &error));
    assert_fails(td_pack_add(&writer, "a", "", 0, &error), "out of order");
    assert_fails(td_pack_add(&writer, "c\\d", "", 0, &error), "rename it");
    assert_fails(td_pack_end(&writer, true, &error), "a.pack: cannot write");
    ck_assert_int_eq(td_file_info("a.pack").kind, TD_FILE_MISSING);
}
END_TEST

START_TEST(a_pack_is_a_project) {
    write_pack("any name", TD_NAMES("lib.lua", "return 6 * 7", "project.json", "{}"));
    TestRun run =
        test_run("tandem-player 'any name' --headless --ticks 0 --eval \"return require'lib'\"");
    ck_assert_str_eq(run.out, "42\n");
    write_pack("a.pack", TD_NAMES("lib.lua", ""));
    assert_contains(test_run("tandem-player a.pack --headless").err,
                    "a.pack: the project has no file \"project.json\"");
}
END_TEST

TEST_MAIN(files_come_back_on_any_thread, every_cut_and_every_changed_byte_is_refused,
          a_right_checksum_hides_no_lie, a_failed_pack_is_removed, a_pack_is_a_project)
