// Our deflate, read back by zlib.
#include "io/image/deflate.h"
#include "support.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { MOST = 200000 };

/// Writes the bytes twice over, as two strips. Returns the size of both.
static size_t pack_and_check(const uint8_t *bytes, size_t size, bool is_thorough)
{
    nf_arena scratch = {0};
    uint8_t *packed = malloc(2 * nf_deflate_room(size)), *plain = malloc(2 * size + 1);
    uint8_t *middle = nf_deflate_strip(bytes, size, false, is_thorough, packed, &scratch);
    assert_in_range(middle - packed, 1, nf_deflate_room(size) - sizeof(uint64_t));
    size_t length =
        (size_t)(nf_deflate_strip(bytes, size, true, is_thorough, middle, &scratch) - packed);
    z_stream stream = {.next_in = packed,
                       .avail_in = (unsigned)length,
                       .next_out = plain,
                       .avail_out = (unsigned)(2 * size + 1)};
    assert_int_equal(inflateInit2(&stream, -MAX_WBITS), Z_OK);
    assert_int_equal(inflate(&stream, Z_FINISH), Z_STREAM_END);
    assert_int_equal(stream.avail_in, 0);
    assert_int_equal(stream.total_out, 2 * size);
    assert_memory_equal(plain, bytes, size);
    assert_memory_equal(plain + size, bytes, size);
    inflateEnd(&stream);
    free(packed);
    free(plain);
    nf_arena_clear(&scratch);
    return length;
}

static size_t assert_round_trip(const uint8_t *bytes, size_t size)
{
    pack_and_check(bytes, size, true);
    return pack_and_check(bytes, size, false);
}

static void runs_of_every_length(void **state)
{
    (void)state;
    static uint8_t bytes[MOST];
    for (size_t length = 1; length < 600; length++)
        assert_round_trip(bytes, length);
    assert_true(assert_round_trip(bytes, MOST) < MOST / 200);
    size_t size = 0;
    for (size_t length = 1; length < 600; size += length++)
        memset(bytes + size, (int)length, length);
    assert_round_trip(bytes, size);
}

static void noise(void **state)
{
    (void)state;
    static uint8_t bytes[MOST];
    uint32_t seed = 1;
    for (size_t i = 0; i < MOST; i++)
        bytes[i] = (uint8_t)((seed = seed * 1664525 + 1013904223) >> 24);
    assert_true(assert_round_trip(bytes, MOST) < 2 * MOST + MOST / 100);
    for (size_t size = 1; size < 300; size += 7)
        assert_round_trip(bytes, size);
}

/// Fibonacci's counts make the deepest tree.
static void codes_that_would_be_too_long(void **state)
{
    (void)state;
    static uint8_t bytes[MOST];
    size_t size = 0;
    for (size_t value = 1, count = 2, last = 1; value < 22; value++) {
        for (size_t i = 0; i < count; i++, size += 2)
            bytes[size] = (uint8_t)value;
        count += last;
        last = count - last;
    }
    assert_round_trip(bytes, size);
}

/// Bytes of every skew, from noise to nearly all one, among runs of every kind.
static void skewed_mixtures(void **state)
{
    (void)state;
    static uint8_t bytes[MOST];
    uint64_t seed = 1;
    for (unsigned trial = 0; trial < 600; trial++) {
        size_t size = 1 + (seed >> 33) % (MOST >> trial % 13);
        for (size_t i = 0; i < size;) {
            seed = seed * 6364136223846793005u + 1442695040888963407u;
            unsigned rarity = (unsigned)__builtin_clzll(seed | 1), spread = 1u << trial % 9;
            size_t run = trial % 5 && (seed >> 20) % (1u << trial % 7) == 0 ? (seed >> 8) % 300 : 0;
            for (size_t end = i + run + 1; i < end && i < size; i++)
                bytes[i] = (uint8_t)(rarity * spread + (seed >> 28) % spread);
        }
        assert_round_trip(bytes, size);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(runs_of_every_length),
                                       cmocka_unit_test(noise), cmocka_unit_test(skewed_mixtures),
                                       cmocka_unit_test(codes_that_would_be_too_long)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
