#include "io/dictionary.h"

#include "base/xxh64.h"

#include <string.h>

static nf_dictionary_slot *find_slot(const nf_dictionary *table, const char *key)
{
    for (size_t i = nf_xxh64(key, strlen(key), 0);; i++) {
        nf_dictionary_slot *slot = &table->slots[i & (table->capacity - 1)];
        if (!slot->key || strcmp(slot->key, key) == 0)
            return slot;
    }
}

static bool grow(nf_dictionary *table)
{
    nf_dictionary larger = *table;
    larger.capacity = table->capacity ? 2 * table->capacity : 16;
    larger.slots = nf_arena_take(table->arena, larger.capacity, sizeof *larger.slots);
    if (!larger.slots)
        return false;
    memset(larger.slots, 0, larger.capacity * sizeof *larger.slots);
    for (size_t i = 0; i < table->capacity; i++)
        if (table->slots[i].key)
            *find_slot(&larger, table->slots[i].key) = table->slots[i];
    *table = larger;
    return true;
}

void *nf_dictionary_get(const nf_dictionary *table, const char *key)
{
    return table->count ? find_slot(table, key)->value : NULL;
}

void nf_dictionary_set(nf_dictionary *table, const char *key, void *value)
{
    if (table->failed || (2 * table->count >= table->capacity && !grow(table))) {
        table->failed = true;
        return;
    }
    nf_dictionary_slot *slot = find_slot(table, key);
    if (!slot->key) {
        slot->key = nf_join_strings(table->arena, key, "");
        table->failed = !slot->key;
        table->count++;
    }
    slot->value = slot->key ? value : NULL;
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
