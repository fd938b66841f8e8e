// Files, other programs and waiting, alike on every system.
#include "runtime/base/disk.h"
#include "runtime/base/process.h"
#include "runtime/base/thread.h"
#include "tests/support/test.h"

START_TEST(the_first_write_needs_nothing_to_back_up) {
    TdError error;
    assert_ok(td_disk_replace(NULL, "a", "a.old", "one", 3, &error));
    ck_assert_int_eq(td_file_info("a.old").kind, TD_FILE_MISSING);
    assert_ok(td_disk_replace(NULL, "a", "a.old", "two", 3, &error));
    ck_assert_str_eq(test_read("a"), "two");
    ck_assert_str_eq(test_read("a.old"), "one");
}
END_TEST

START_TEST(a_replaced_file_keeps_its_permissions) {
    test_needs_linux("permissions");
    TdError error;
    ck_assert_int_eq(test_run("touch private tool; chmod 600 private; chmod 755 tool").status, 0);
    assert_ok(td_file_write("private", "a", 1, &error) && td_file_write("tool", "b", 1, &error));
    ck_assert_str_eq(test_run("stat -c %%a private tool").out, "600\n755\n");
}
END_TEST

START_TEST(a_program_that_fails_gives_a_reason) {
    test_needs_linux("a shell");
    TdError error;
    assert_fails(td_process_run(TD_NAMES("sh", "-c", "exit 3"), &error), "sh: it failed without");
    ck_assert(!td_process_run(TD_NAMES("sh", "-c", "echo; echo no; echo more; exit 1"), &error));
    ck_assert_str_eq(error.message, "no");
}
END_TEST

typedef struct Gate {
    TdMutex mutex;
    TdCondition opened;
    bool open;
} Gate;

static void open_later(void *user) {
    Gate *gate = user;
    td_sleep(0.05);
    td_mutex_lock(&gate->mutex);
    gate->open = true;
    td_condition_wake_all(&gate->opened);
    td_mutex_unlock(&gate->mutex);
}

START_TEST(an_endless_wait_sleeps_until_it_is_woken) {
    Gate gate = {0};
    td_mutex_lock(&gate.mutex);
    TdThread *thread = td_thread_start(open_later, &gate);
    ck_assert_ptr_nonnull(thread);
    int waits = 0;
    for (; !gate.open; waits++)
        td_condition_wait_for(&gate.opened, &gate.mutex, INFINITY);
    td_mutex_unlock(&gate.mutex);
    td_thread_join(thread);
    ck_assert_int_lt(waits, 10); // a wait may end early now and then
}
END_TEST

TEST_MAIN(a_replaced_file_keeps_its_permissions, the_first_write_needs_nothing_to_back_up,
          a_program_that_fails_gives_a_reason, an_endless_wait_sleeps_until_it_is_woken)
