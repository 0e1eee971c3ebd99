// A hash table from strings to pointers, in an arena.
#ifndef NF_IO_DICTIONARY_H
#define NF_IO_DICTIONARY_H

#include "base/arena.h"
#include "base/array.h"
#include "base/table.h"

typedef struct nf_dictionary_entry {
    const char *key;
    void *value;
} nf_dictionary_entry;

/// Starts as zeros but for `arena`. If it cannot grow, the arena's error is set, `failed` stays
/// true and further keys are dropped, so check once at the end.
typedef struct nf_dictionary {
    nf_arena *arena;
    NF_ARRAY(nf_dictionary_entry) pairs; ///< In the order that they were added.
    nf_table places;                     ///< Of 1 + the index.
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
