// After a PNG filter, Huffman codes and runs of one byte give nearly all that there is to gain.
#include "io/image/deflate.h"

#include "base/geometry.h"

#include <stdlib.h>
#include <string.h>

enum {
    END_OF_BLOCK = 256,
    SYMBOLS = 286,
    LONGEST_CODE = 14, // So that four fit in a word, after the bits left over.
    SHORTEST_RUN = 3,
    WORD = 8,
    LONGEST_RUN = 258,
};

/// Bytes that are written as they are, and then repeats of the last.
typedef struct stretch {
    uint32_t literals, repeats;
} stretch;

typedef struct code {
    uint16_t bits, length; ///< The first bit is the lowest.
} code;

typedef struct bit_writer {
    uint8_t *at;
    uint64_t bits;
    unsigned count;
} bit_writer;

static inline void put(bit_writer *to, code added)
{
    to->bits |= (uint64_t)added.bits << to->count;
    to->count += added.length;
}

/// Leaves fewer than 8 bits waiting. It writes a whole word.
static inline void flush(bit_writer *to)
{
    memcpy(to->at, &to->bits, sizeof to->bits);
    to->at += to->count / 8;
    to->bits >>= to->count & ~7u;
    to->count %= 8;
}

static void put_now(bit_writer *to, unsigned bits, unsigned length)
{
    put(to, (code){(uint16_t)bits, (uint16_t)length});
    flush(to);
}

/// The symbol for a run's length, and the bits that follow it.
static unsigned run_symbol(unsigned length, code *extra)
{
    unsigned past = length - 3;
    unsigned count = past < 8 || length == LONGEST_RUN ? 0 : 29 - (unsigned)__builtin_clz(past);
    *extra = (code){(uint16_t)(past & ((1u << count) - 1)), (uint16_t)count};
    return length == LONGEST_RUN ? SYMBOLS - 1 : END_OF_BLOCK + 1 + 4 * count + (past >> count);
}

/// Whether the next `count` bytes all equal the one before them.
static inline bool repeats(const uint8_t *at, size_t count)
{
    return memcmp(at, at - 1, count) == 0;
}

/// Cuts the bytes into stretches, and counts their symbols. The last stretch has no repeats.
/// It looks for a run of at least `least` at every `step` bytes.
static inline __attribute__((always_inline)) void survey(const uint8_t *bytes, size_t size,
                                                         size_t least, size_t step,
                                                         stretch *stretches,
                                                         uint32_t counts[SYMBOLS])
{
    uint32_t apart[4][256] = {{0}}; // Equal neighbours then do not wait for each other.
    size_t start = 0, at = 1;
    counts[bytes[0]]++;
    while (at + least <= size) {
        if (!repeats(bytes + at, least)) {
            for (size_t i = 0; i < step; i++)
                apart[i][bytes[at + i]]++;
            at += step;
            continue;
        }
        size_t end = at + least, most = nf_min_size(at + LONGEST_RUN, size);
        while (end + WORD <= most && repeats(bytes + end, WORD))
            end += WORD;
        while (end < most && bytes[end] == bytes[end - 1])
            end++;
        counts[run_symbol((unsigned)(end - at), &(code){0})]++;
        *stretches++ = (stretch){(uint32_t)(at - start), (uint32_t)(end - at)};
        start = at = end;
    }
    *stretches = (stretch){(uint32_t)(size - start), 0};
    for (; at < size; at++)
        counts[bytes[at]]++;
    for (size_t i = 0; i < 256; i++)
        counts[i] += apart[0][i] + apart[1][i] + apart[2][i] + apart[3][i];
    counts[END_OF_BLOCK] = 1;
}

typedef struct node {
    uint32_t weight;
    uint16_t symbol, parent, depth;
} node;

static int compare_leaves(const void *first, const void *second)
{
    const node *one = first, *other = second;
    return one->weight != other->weight ? (one->weight > other->weight ? 1 : -1)
                                        : one->symbol - other->symbol;
}

/// Builds Huffman's tree on sorted leaves, from two queues. Returns the greatest depth.
static int grow_tree(node *nodes, size_t leaves)
{
    size_t leaf = 0, branch = leaves, root = 2 * leaves - 2;
    for (size_t next = leaves; next <= root; next++) {
        nodes[next] = (node){0};
        for (int i = 0; i < 2; i++) {
            bool takes_leaf =
                leaf < leaves && (branch == next || nodes[leaf].weight <= nodes[branch].weight);
            node *lightest = &nodes[takes_leaf ? leaf++ : branch++];
            lightest->parent = (uint16_t)next;
            nodes[next].weight += lightest->weight;
        }
    }
    int deepest = 0;
    for (size_t i = root; i-- > 0;) {
        nodes[i].depth = (uint16_t)(nodes[nodes[i].parent].depth + 1);
        deepest = nf_max_int(deepest, nodes[i].depth);
    }
    return deepest;
}

static uint16_t reversed(unsigned bits, unsigned length)
{
    unsigned result = 0;
    for (unsigned i = 0; i < length; i++)
        result = result << 1 | (bits >> i & 1);
    return (uint16_t)result;
}

/// At least two symbols have counts. `codes` starts as zeros.
static void choose_codes(const uint32_t counts[SYMBOLS], code codes[SYMBOLS])
{
    node nodes[2 * SYMBOLS];
    size_t leaves = 0;
    for (unsigned symbol = 0; symbol < SYMBOLS; symbol++)
        if (counts[symbol])
            nodes[leaves++] = (node){.weight = counts[symbol], .symbol = (uint16_t)symbol};
    qsort(nodes, leaves, sizeof *nodes, compare_leaves);
    // Counting the rarest as less rare makes the tree shallower, and keeps their order.
    for (uint32_t least = 4; grow_tree(nodes, leaves) > LONGEST_CODE; least *= 2)
        for (size_t i = 0; i < leaves && nodes[i].weight < least; i++)
            nodes[i].weight = least;
    unsigned next[LONGEST_CODE + 2] = {0};
    for (size_t i = 0; i < leaves; i++) {
        codes[nodes[i].symbol].length = nodes[i].depth;
        next[nodes[i].depth + 1] += 2;
    }
    for (size_t length = 2; length <= LONGEST_CODE; length++)
        next[length] += 2 * next[length - 1];
    for (code *each = codes; each < codes + SYMBOLS; each++)
        each->bits = each->length ? reversed(next[each->length]++, each->length) : 0;
}

/// Each code's length takes 4 bits. There are two distances, of one bit each.
static void put_header(bit_writer *to, const code codes[SYMBOLS], bool is_last)
{
    enum { DYNAMIC = 2, DISTANCES = 2, LENGTH_CODES = 19, REPEAT_CODES = 3 };
    put_now(to, is_last | DYNAMIC << 1, 3);
    put_now(to, SYMBOLS - 257, 5);
    put_now(to, DISTANCES - 1, 5);
    put_now(to, LENGTH_CODES - 4, 4);
    for (int i = 0; i < LENGTH_CODES; i++)
        put_now(to, i < REPEAT_CODES ? 0 : 4, 3);
    for (int i = 0; i < SYMBOLS + DISTANCES; i++)
        put_now(to, reversed(i < SYMBOLS ? codes[i].length : 1, 4), 4);
}

static bit_writer put_stretches(bit_writer to, const uint8_t *bytes, const stretch *each,
                                const code codes[SYMBOLS])
{
    for (;; each++) {
        const uint8_t *end = bytes + each->literals;
        for (; end - bytes >= 4; bytes += 4, flush(&to))
            for (size_t i = 0; i < 4; i++)
                put(&to, codes[bytes[i]]);
        while (bytes < end)
            put(&to, codes[*bytes++]);
        flush(&to);
        if (each->repeats == 0)
            return to;
        code extra;
        put(&to, codes[run_symbol(each->repeats, &extra)]);
        put(&to, extra);
        put(&to, (code){0, 1}); // A distance of 1.
        flush(&to);
        bytes += each->repeats;
    }
}

uint8_t *nf_deflate_strip(const uint8_t *bytes, size_t size, bool is_last, bool is_thorough,
                          uint8_t *to, nf_arena *scratch)
{
    stretch *stretches = nf_arena_take(scratch, size / SHORTEST_RUN + 1, sizeof *stretches);
    if (!stretches)
        return NULL;
    uint32_t counts[SYMBOLS] = {0};
    code codes[SYMBOLS] = {{0}};
    if (is_thorough)
        survey(bytes, size, SHORTEST_RUN, 1, stretches, counts);
    else
        survey(bytes, size, WORD, 4, stretches, counts);
    choose_codes(counts, codes);
    bit_writer writer = {0};
    writer.at = to;
    put_header(&writer, codes, is_last);
    writer = put_stretches(writer, bytes, stretches, codes);
    put(&writer, codes[END_OF_BLOCK]);
    // An empty stored block, whose length and its complement start on a whole byte.
    put_now(&writer, 0, is_last ? 0 : 3);
    put_now(&writer, 0, -writer.count % 8);
    if (!is_last) {
        put_now(&writer, 0, 16);
        put_now(&writer, UINT16_MAX, 16);
    }
    return writer.at;
}
