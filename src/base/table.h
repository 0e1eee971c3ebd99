// A hash table that grows, of indices into the caller's own array.
#ifndef NF_BASE_TABLE_H
#define NF_BASE_TABLE_H

#include "base/memory.h"

typedef struct nf_table_entry {
    uint32_t hash;
    int32_t value; ///< 0: the entry is free.
} nf_table_entry;

/// Starts as zeros. It holds no keys: the caller checks each value that has the right hash.
typedef struct nf_table {
    nf_table_entry *entries;
    uint32_t count, capacity;
} nf_table;

/// The next value with this hash, or 0. `tried` starts at 0.
static inline int32_t nf_table_next(const nf_table *table, uint32_t hash, uint32_t *tried)
{
    while (table->capacity > 0) {
        nf_table_entry entry = table->entries[(hash + (*tried)++) & (table->capacity - 1)];
        if (entry.value == 0 || entry.hash == hash)
            return entry.value;
    }
    return 0;
}

/// `value` must not be 0.
bool nf_table_add(nf_table *table, uint32_t hash, int32_t value, const nf_allocator *allocator,
                  nf_error *error);

static inline uint32_t nf_hash_add(uint32_t hash, uint32_t word)
{
    uint64_t mixed = ((uint64_t)hash << 32 | word) * 0x9E3779B97F4A7C15u;
    return (uint32_t)((mixed ^ mixed >> 29) * 0xBF58476D1CE4E5B9u >> 32);
}

uint32_t nf_hash_text(const char *text, size_t length);

#endif
