// XXH64, Yann Collet's hash (github.com/Cyan4973/xxHash, doc/xxhash_spec.md). Files store it, so it
// can never change. It finds accidents, not forgeries.
#ifndef NF_BASE_XXH64_H
#define NF_BASE_XXH64_H

#include <stddef.h>
#include <stdint.h>

uint64_t nf_xxh64(const void *bytes, size_t size, uint64_t seed);

#endif
