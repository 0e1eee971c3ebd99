// What every core test needs: cmocka, the API, seeded random numbers and a main.
#ifndef NF_TESTS_SUPPORT_H
#define NF_TESTS_SUPPORT_H

#include <math.h>
#include <nearfield/nearfield.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

/// The exit status by which ctest knows that this processor cannot run the kernels asked for.
#define SKIPPED 77

/// The default, but in tests/gpu, where it has a device.
extern nf_host test_host;

#define RUN_TESTS(tests)                                                                           \
    (nf_instruction_set(NULL) ? cmocka_run_group_tests(tests, NULL, NULL) : SKIPPED)

/// Unlike cmocka's own, fails on NaN and compares in double.
#define assert_near(actual, expected, tolerance)                                                   \
    do {                                                                                           \
        double got_ = (actual), wanted_ = (expected);                                              \
        if (!(fabs(got_ - wanted_) <= (tolerance)))                                                \
            fail_msg("%s is %.10g, not %.10g", #actual, got_, wanted_);                            \
    } while (0)

/// Whether to try fewer cases, as in an emulator.
static inline bool is_quick(void)
{
    return getenv("NEARFIELD_QUICK") != NULL;
}

/// How many of `count` random cases to try.
static inline uint16_t rounds(uint16_t count)
{
    return is_quick() ? (uint16_t)(count / 8 + 1) : count;
}

/// Advances `seed`.
static inline double random_between(uint64_t *seed, double low, double high)
{
    *seed = *seed * 6364136223846793005u + 1442695040888963407u;
    uint64_t bits = (*seed ^ *seed >> 31) * 0x9E3779B97F4A7C15u;
    return low + (high - low) * (double)(bits >> 11) * 0x1p-53;
}

/// Both ends included.
static inline int random_int(uint64_t *seed, int low, int high)
{
    return (int)floor(random_between(seed, low, high + 1));
}

#endif
