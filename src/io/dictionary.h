// A hash table from strings to pointers, in an arena.
#ifndef NF_IO_DICTIONARY_H
#define NF_IO_DICTIONARY_H

#include "base/arena.h"

typedef struct nf_dictionary_slot {
    const char *key; ///< NULL if the slot is free.
    void *value;
} nf_dictionary_slot;

/// Starts as zeros but for `arena`. If it cannot grow, the arena's error is set, `failed` stays
/// true and further keys are dropped, so check once at the end.
typedef struct nf_dictionary {
    nf_arena *arena;
    nf_dictionary_slot *slots;
    size_t count, capacity;
    bool failed;
} nf_dictionary;

/// NULL if the key is absent.
void *nf_dictionary_get(const nf_dictionary *table, const char *key);

/// Copies the key.
void nf_dictionary_set(nf_dictionary *table, const char *key, void *value);

/// Adds a key to a table that is used as a set. Returns false if it was there already.
bool nf_dictionary_add(nf_dictionary *table, const char *key);

/// The two strings as one, or NULL with the arena's error set. So too if either is NULL.
char *nf_join_strings(nf_arena *arena, const char *head, const char *tail);

#endif
