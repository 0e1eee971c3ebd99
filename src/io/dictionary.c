#include "io/dictionary.h"

#include <string.h>

static nf_dictionary_entry *find(const nf_dictionary *table, const char *key)
{
    uint32_t hash = nf_hash_text(key, strlen(key)), tried = 0;
    for (int32_t place; (place = nf_table_next(&table->places, hash, &tried));)
        if (strcmp(table->pairs.items[place - 1].key, key) == 0)
            return &table->pairs.items[place - 1];
    return NULL;
}

void *nf_dictionary_get(const nf_dictionary *table, const char *key)
{
    const nf_dictionary_entry *entry = find(table, key);
    return entry ? entry->value : NULL;
}

static bool append(nf_dictionary *table, const char *key, void *value)
{
    nf_allocator room = nf_arena_allocator(table->arena);
    nf_error *error = table->arena->error;
    const char *copy = nf_join_strings(table->arena, key, "");
    if (!copy || !NF_ARRAY_RESERVE(table->pairs, &room, error))
        return false;
    table->pairs.items[table->pairs.count++] = (nf_dictionary_entry){copy, value};
    return nf_table_add(&table->places, nf_hash_text(key, strlen(key)), table->pairs.count, &room,
                        error);
}

void nf_dictionary_set(nf_dictionary *table, const char *key, void *value)
{
    nf_dictionary_entry *entry = find(table, key);
    if (entry)
        entry->value = value;
    else
        table->failed = table->failed || !append(table, key, value);
}

bool nf_dictionary_add(nf_dictionary *table, const char *key)
{
    if (nf_dictionary_get(table, key))
        return false;
    nf_dictionary_set(table, key, table);
    return true;
}

char *nf_join_strings(nf_arena *arena, const char *head, const char *tail)
{
    if (!head || !tail)
        return NULL;
    size_t length = strlen(head), more = strlen(tail) + 1;
    char *joined = nf_arena_take(arena, length + more, 1);
    if (joined) {
        memcpy(joined, head, length + 1);
        memcpy(joined + length, tail, more);
    }
    return joined;
}
