// On Windows, programs draw with Direct3D 12, and with Vulkan where that fails.
#include "tests/support/golden.h"

#define PLAY                                                                                       \
    "tandem-player '" TEST_SOURCE_DIR                                                              \
    "/projects/hello' --headless --ticks 9 --size 160x90 --screenshot "
#define NO_DIRECT3D "TANDEM_D3D12_LIBRARY=absent.dll "
#define NO_VULKAN "TANDEM_VULKAN_LOADER=absent.dll "

START_TEST(vulkan_stands_in_and_says_so) {
    TestRun usual = test_run(NO_VULKAN PLAY "usual.png"),
            other = test_run(NO_DIRECT3D PLAY "other.png");
    ck_assert_msg(usual.status == 0 && other.status == 0, "%s%s", usual.err, other.err);
    ck_assert_str_eq(usual.err, "");
    assert_contains(other.err, "drawing with Vulkan instead of Direct3D 12");
    assert_contains(other.err, "(absent.dll) is missing");
    TdImage *a = test_read_image("usual.png"), *b = test_read_image("other.png");
    ck_assert_uint_eq(test_image_differences(a, b, NULL), 0);
    td_image_release(a);
    td_image_release(b);
}
END_TEST

START_TEST(a_named_back_end_has_no_stand_in) {
    TestRun ran = test_run(NO_DIRECT3D PLAY "a.png --renderer d3d12");
    ck_assert_int_eq(ran.status, 1);
    assert_contains(ran.err, "Direct3D 12 (absent.dll) is missing");
}
END_TEST

START_TEST(with_neither_both_reasons_are_given) {
    TestRun ran = test_run(NO_DIRECT3D NO_VULKAN PLAY "a.png");
    ck_assert_int_eq(ran.status, 1);
    assert_contains(ran.err, "Direct3D 12 (absent.dll) is missing");
    assert_contains(ran.err, "Vulkan loader (absent.dll) is missing");
}
END_TEST

TEST_MAIN(vulkan_stands_in_and_says_so, a_named_back_end_has_no_stand_in,
          with_neither_both_reasons_are_given)
