#include "base/table.h"

#include <string.h>

enum { FIRST_CAPACITY = 64 };

static void insert(nf_table *table, nf_table_entry entry)
{
    uint32_t place = entry.hash;
    while (table->entries[place & (table->capacity - 1)].value != 0)
        place++;
    table->entries[place & (table->capacity - 1)] = entry;
    table->count++;
}

bool nf_table_add(nf_table *table, uint32_t hash, int32_t value, const nf_allocator *allocator,
                  nf_error *error)
{
    if (2 * table->count >= table->capacity) {
        nf_table grown = {.capacity = table->capacity > 0 ? 2 * table->capacity : FIRST_CAPACITY};
        grown.entries = nf_allocate(allocator, grown.capacity, sizeof *grown.entries, error);
        if (!grown.entries)
            return false;
        memset(grown.entries, 0, grown.capacity * sizeof *grown.entries);
        for (uint32_t i = 0; i < table->capacity; i++) {
            if (table->entries[i].value != 0)
                insert(&grown, table->entries[i]);
        }
        nf_release(allocator, table->entries);
        *table = grown;
    }
    insert(table, (nf_table_entry){hash, value});
    return true;
}

uint32_t nf_hash_text(const char *text, size_t length)
{
    uint32_t hash = 0;
    for (size_t i = 0; i < length; i++)
        hash = hash * 16777619u + (unsigned char)text[i];
    return nf_hash_add(hash, (uint32_t)length);
}
