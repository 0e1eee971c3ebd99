// A host's callbacks that fail on cue, and count what is not freed.
#ifndef NF_TESTS_LEDGER_H
#define NF_TESTS_LEDGER_H

#include "base/platform.h"

#include <stdatomic.h>
#include <stdbool.h>

/// Counts down to one failure, of an allocation or of a poll for cancelling.
typedef struct ledger {
    atomic_int until_failure;
    atomic_int live;
} ledger;

static inline void *ledger_allocate(void *user, size_t size, size_t alignment)
{
    ledger *book = user;
    void *memory = book->until_failure-- == 0 ? NULL : nf_system_allocate(size, alignment);
    book->live += memory != NULL;
    return memory;
}

static inline void ledger_release(void *user, void *memory)
{
    ((ledger *)user)->live--;
    nf_system_release(memory);
}

static inline bool ledger_cancelled(void *user)
{
    return ((ledger *)user)->until_failure-- == 0;
}

#endif
