// The engine's transcendental functions against the C library's in long double, whose 11 further
// bits measure an error to a thousandth of the last place.
#include "runtime/base/scalar.h"
#include "tests/support/test.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    SAMPLES = 20000
};

typedef struct Function {
    const char *name;
    double (*ours)(double);
    long double (*exact)(long double);
    double low, high; // its everyday arguments
    double bound;     // in units of the last place
    uint64_t digest;  // of its results over that range
} Function;

static const Function functions[] = {
    {"sin", td_sin, sinl, -50, 50, 0.9, 0xbd9060d7a8122cef},
    {"cos", td_cos, cosl, -50, 50, 0.9, 0xf85f39ea52fb25cc},
    {"tan", td_tan, tanl, -50, 50, 1.0, 0x5849d92afad526e9},
    {"asin", td_asin, asinl, -1, 1, 0.51, 0xe8ada17f44c5f98},
    {"acos", td_acos, acosl, -1, 1, 0.51, 0x910a54be7ce4e171},
    {"exp", td_exp, expl, -708, 709, 0.56, 0x5a1cf1df42781962},
    {"log_e", td_log_e, logl, 0, 4, 0.51, 0x264bbb4536ecae2d},
    {"log_2", td_log_2, log2l, 0, 4, 0.51, 0xd419b8afd1d979fc},
    {"log_10", td_log_10, log10l, 0, 4, 0.51, 0xa87658da5ba4f424},
};

static const double special_values[] = {
    0,          DBL_TRUE_MIN, DBL_MIN, 1e-200, 0.5,     1 - 0x1p-53, 1,     1 + 0x1p-52,
    2,          2.5,          3,       709.78, 709.79,  745.1,       745.2, 1075,
    0x1p53 - 1, 0x1p53,       0x1p64,  1e200,  DBL_MAX, INFINITY,    NAN};

static uint64_t next_bits(uint64_t *state) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return *state ^ *state >> 32;
}

static double between(uint64_t *state, double low, double high) {
    return low + (high - low) * ((double)(next_bits(state) >> 11) * 0x1p-53);
}

static double any_double(uint64_t *state) {
    uint64_t bits = next_bits(state);
    double x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

static uint64_t digest_add(uint64_t digest, double x) {
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    digest ^= bits;
    return next_bits(&digest);
}

static bool is_close(double ours, long double exact, double bound) {
    double rounded = (double)exact;
    if (isnan(rounded))
        return isnan(ours);
    if (!signbit(ours) != !signbit(rounded))
        return false;
    if (isinf(rounded) || exact == 0)
        return ours == rounded;
    // A subnormal result is rounded twice.
    if (fabs(rounded) < DBL_MIN)
        return fabsl(ours - exact) < DBL_TRUE_MIN;
    return fabsl(ours - exact) <= bound * ldexpl(1, ilogbl(exact) - 52);
}

// Check records every assertion that passes, which is too slow for these loops.
static void check(const Function *function, double x) {
    if (!is_close(function->ours(x), function->exact(x), function->bound))
        ck_abort_msg("%s(%a) is %a, not %La", function->name, x, function->ours(x),
                     function->exact(x));
}

static void check_pair(double a, double b) {
    if (!is_close(td_atan2(a, b), atan2l(a, b), 0.51))
        ck_abort_msg("atan2(%a, %a) is %a, not %La", a, b, td_atan2(a, b), atan2l(a, b));
    if (!is_close(td_pow(a, b), powl(a, b), 0.6))
        ck_abort_msg("pow(%a, %a) is %a, not %La", a, b, td_pow(a, b), powl(a, b));
}

START_TEST(functions_of_one_argument_are_accurate) {
    test_needs_linux("glibc to compare with");
    uint64_t state = 1;
    for (const Function *f = functions; f < functions + TD_COUNT(functions); f++) {
        for (int i = 0; i < SAMPLES; i++) {
            check(f, between(&state, f->low, f->high));
            check(f, any_double(&state));
            check(f, ldexp(between(&state, -1, 1), i % 70 - 40));
            check(f, 1 + ldexp(between(&state, -1, 1), -(i % 53)));
        }
    }
}
END_TEST

START_TEST(angles_near_a_multiple_of_half_pi_keep_their_digits) {
    test_needs_linux("glibc to compare with");
    for (const Function *f = functions; f < functions + 3; f++) {
        for (int i = 1; i < SAMPLES; i++) {
            check(f, i * (TD_PI / 2));
            check(f, i * 53.0 * (TD_PI / 2) + 0x1p-29);
        }
        check(f, ldexp(6381956970095103, 797)); // the nearest of all doubles
        check(f, 1e22);
    }
}
END_TEST

START_TEST(functions_of_two_arguments_are_accurate) {
    test_needs_linux("glibc to compare with");
    uint64_t state = 2;
    for (int i = 0; i < SAMPLES; i++) {
        check_pair(between(&state, -20, 20), between(&state, -20, 20));
        check_pair(any_double(&state), any_double(&state));
        check_pair(between(&state, -9, 9), i % 201 - 100);
        double base = i % 2 ? fabs(any_double(&state)) : between(&state, 0.9, 1.1);
        check_pair(base, between(&state, -750, 712) / log(base));
    }
}
END_TEST

START_TEST(special_values_follow_the_c_standard) {
    test_needs_linux("glibc to compare with");
    for (size_t i = 0; i < 2 * TD_COUNT(special_values); i++) {
        double a = i % 2 ? -special_values[i / 2] : special_values[i / 2];
        for (size_t f = 0; f < TD_COUNT(functions); f++)
            check(&functions[f], a);
        for (size_t j = 0; j < TD_COUNT(special_values); j++) {
            check_pair(a, special_values[j]);
            check_pair(a, -special_values[j]);
        }
    }
}
END_TEST

START_TEST(results_that_fit_a_double_are_exact) {
    for (int n = -1074; n <= 1023; n++) {
        ck_assert_double_eq(td_pow(2, n), ldexp(1, n));
        ck_assert_double_eq(td_log_2(ldexp(1, n)), n);
    }
    double power_of_ten = 1;
    for (int n = 0; n <= 22; n++) {
        ck_assert_double_eq(td_pow(10, n), power_of_ten);
        ck_assert_double_eq(td_log_10(power_of_ten), n);
        ck_assert_double_eq(td_log_10(1 / power_of_ten), -n);
        power_of_ten *= 10;
    }
    for (int base = 2; base < 200; base++) {
        int64_t power = base;
        for (int n = 1; power < INT64_C(1) << 53; n++, power *= base)
            ck_assert_double_eq(td_pow(-base, n), (double)(n % 2 ? -power : power));
        ck_assert_double_eq(td_pow(base * base, 1.5), base * base * base);
    }
    ck_assert_double_eq(td_exp(0), 1);
    ck_assert_double_eq(td_log_e(td_exp(1)), 1);
    ck_assert_double_eq(td_sin(TD_PI / 2), 1);
    ck_assert_double_eq(td_cos(TD_PI), -1);
    ck_assert_double_eq(td_acos(-1), TD_PI);
    ck_assert_double_eq(td_atan2(1, 1), TD_PI / 4);
}
END_TEST

// Recordings depend on every bit: a change here needs a new simulation version.
START_TEST(the_bits_are_pinned) {
    for (const Function *f = functions; f < functions + TD_COUNT(functions); f++) {
        uint64_t state = 3, digest = 0;
        for (int i = 0; i < SAMPLES; i++) {
            digest = digest_add(digest, f->ours(between(&state, f->low, f->high)));
            digest = digest_add(digest, f->ours(any_double(&state)));
        }
        ck_assert_msg(digest == f->digest, "%s gives %#llx", f->name, (unsigned long long)digest);
    }
    uint64_t state = 4, digest = 0;
    for (int i = 0; i < SAMPLES; i++) {
        double a = between(&state, -20, 20), b = between(&state, -20, 20);
        digest = digest_add(digest_add(digest, td_atan2(a, b)), td_pow(fabs(a), b));
    }
    ck_assert_msg(digest == 0x9b446a9a46f0df27, "atan2 and pow give %#llx",
                  (unsigned long long)digest);
}
END_TEST

TEST_MAIN(functions_of_one_argument_are_accurate,
          angles_near_a_multiple_of_half_pi_keep_their_digits,
          functions_of_two_arguments_are_accurate, special_values_follow_the_c_standard,
          results_that_fit_a_double_are_exact, the_bits_are_pinned)
