#include "world/nfw.h"

#include "base/xxh64.h"

/// A filtered table's codes. Those from FIRST_NUMBERED up are that much above a brick's number.
enum { CODE_OUTSIDE, CODE_INSIDE, CODE_NEXT_BRICK, FIRST_NUMBERED };

enum { ROW = NF_BRICK_SIDE, SLICE = ROW * ROW };

uint64_t nf_nfw_header_checksum(const nf_nfw_header *header)
{
    return nf_xxh64(header, offsetof(nf_nfw_header, checksum), 0);
}

uint64_t nf_nfw_chunk_checksum(const void *chunk, size_t stored_size, uint64_t before)
{
    size_t start = offsetof(nf_nfw_chunk, tag);
    return nf_xxh64((const char *)chunk + start, sizeof(nf_nfw_chunk) - start + stored_size,
                    before);
}

void nf_nfw_filter_table(int32_t *table, size_t count)
{
    int32_t next = 0;
    for (size_t i = 0; i < count; i++) {
        int32_t entry = table[i];
        table[i] = entry == NF_BRICK_OUTSIDE  ? CODE_OUTSIDE
                   : entry == NF_BRICK_INSIDE ? CODE_INSIDE
                   : entry == next            ? CODE_NEXT_BRICK
                                              : FIRST_NUMBERED + entry;
        next += entry == next;
    }
}

bool nf_nfw_unfilter_table(int32_t *table, size_t count, int bricks)
{
    int32_t next = 0;
    for (size_t i = 0; i < count; i++) {
        int32_t code = table[i];
        if (code < 0)
            return false;
        table[i] = code == CODE_OUTSIDE      ? NF_BRICK_OUTSIDE
                   : code == CODE_INSIDE     ? NF_BRICK_INSIDE
                   : code == CODE_NEXT_BRICK ? next++
                                             : code - FIRST_NUMBERED;
        if (table[i] >= bricks)
            return false;
    }
    return true;
}

void nf_nfw_filter_clearances(int16_t *clearances, size_t count)
{
    uint16_t *words = (uint16_t *)clearances;
    for (size_t i = count; i-- > 1;)
        words[i] = (uint16_t)(words[i] - words[i - 1]);
}

void nf_nfw_unfilter_clearances(int16_t *clearances, size_t count)
{
    uint16_t *words = (uint16_t *)clearances;
    for (size_t i = 1; i < count; i++)
        words[i] = (uint16_t)(words[i] + words[i - 1]);
}

/// A row of a brick, which adds and subtracts byte by byte, and the same bits as one number.
typedef uint8_t row __attribute__((vector_size(ROW), aligned(1), may_alias));
typedef uint64_t row_bits __attribute__((vector_size(ROW)));

static row shift_along_x(row texels, int places)
{
    return (row)((row_bits)texels << 8 * places);
}

// Differences along all three axes leave only rounding noise of a smooth field. This is the
// Lorenzo predictor (Ibarria, Lindstrom, Rossignac and Szymczak, 2003).
void nf_nfw_filter_bricks(uint8_t *texels, size_t count)
{
    for (row *rows = (row *)texels; count > 0; count--, rows += SLICE) {
        for (int i = SLICE; i-- > ROW;)
            rows[i] -= rows[i - ROW];
        for (int i = SLICE; i-- > 0;) {
            if (i % ROW > 0)
                rows[i] -= rows[i - 1];
            rows[i] -= shift_along_x(rows[i], 1);
        }
    }
}

void nf_nfw_unfilter_bricks(uint8_t *texels, size_t count)
{
    for (row *rows = (row *)texels; count > 0; count--, rows += SLICE) {
        for (int i = 0; i < SLICE; i++) {
            row sum = rows[i];
            for (int places = 1; places < ROW; places *= 2)
                sum += shift_along_x(sum, places);
            if (i % ROW > 0)
                sum += rows[i - 1];
            rows[i] = sum;
        }
        for (int i = ROW; i < SLICE; i++)
            rows[i] += rows[i - ROW];
    }
}
