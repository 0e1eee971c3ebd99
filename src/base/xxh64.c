#include "base/xxh64.h"

#include <string.h>

#define PRIME_1 UINT64_C(0x9E3779B185EBCA87)
#define PRIME_2 UINT64_C(0xC2B2AE3D27D4EB4F)
#define PRIME_3 UINT64_C(0x165667B19E3779F9)
#define PRIME_4 UINT64_C(0x85EBCA77C2B2AE63)
#define PRIME_5 UINT64_C(0x27D4EB2F165667C5)

enum { STRIPE = 32 };

static uint64_t rotate(uint64_t value, int bits)
{
    return value << bits | value >> (64 - bits);
}

/// Every processor that we build for is little-endian.
static uint64_t read_word(const unsigned char *from, size_t bytes)
{
    uint64_t word = 0;
    memcpy(&word, from, bytes);
    return word;
}

static uint64_t absorb(uint64_t state, uint64_t word)
{
    return rotate(state + word * PRIME_2, 31) * PRIME_1;
}

static uint64_t hash_stripes(const unsigned char *from, size_t stripes, uint64_t seed)
{
    uint64_t state[4] = {seed + PRIME_1 + PRIME_2, seed + PRIME_2, seed, seed - PRIME_1};
    for (; stripes > 0; stripes--, from += STRIPE)
        for (size_t i = 0; i < 4; i++)
            state[i] = absorb(state[i], read_word(from + 8 * i, 8));
    uint64_t hash =
        rotate(state[0], 1) + rotate(state[1], 7) + rotate(state[2], 12) + rotate(state[3], 18);
    for (int i = 0; i < 4; i++)
        hash = (hash ^ absorb(0, state[i])) * PRIME_1 + PRIME_4;
    return hash;
}

uint64_t nf_xxh64(const void *bytes, size_t size, uint64_t seed)
{
    const unsigned char *from = bytes;
    uint64_t hash = (size < STRIPE ? seed + PRIME_5 : hash_stripes(from, size / STRIPE, seed));
    hash += size;
    size_t at = size - size % STRIPE;
    for (; at + 8 <= size; at += 8)
        hash = rotate(hash ^ absorb(0, read_word(from + at, 8)), 27) * PRIME_1 + PRIME_4;
    for (; at + 4 <= size; at += 4)
        hash = rotate(hash ^ read_word(from + at, 4) * PRIME_1, 23) * PRIME_2 + PRIME_3;
    for (; at < size; at++)
        hash = rotate(hash ^ from[at] * PRIME_5, 11) * PRIME_1;
    hash = (hash ^ hash >> 33) * PRIME_2;
    hash = (hash ^ hash >> 29) * PRIME_3;
    return hash ^ hash >> 32;
}
