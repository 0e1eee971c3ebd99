// Kerning pairs for an atlas.
#ifndef NF_IO_KERNING_H
#define NF_IO_KERNING_H

#include "text/atlas.h"

/// Fills in the kerning of one of the atlas's tables. Reports failure through the atlas's store.
bool nf_atlas_kern(nf_atlas *atlas, nf_atlas_table *table, const nf_atlas_variant *variant,
                   const nf_host *host);

/// Fails past NF_MAX_KERNING_PAIRS.
bool nf_check_pair_count(size_t count, nf_error *error);

/// Part of a font's table. What lies past its end reads as zeros.
typedef struct nf_font_bytes {
    const uint8_t *data;
    size_t size;
} nf_font_bytes;

/// A search for the pairs of glyphs that a font's tables mention.
typedef struct nf_pair_search {
    const uint16_t *glyphs; ///< Those wanted: rising, and each once.
    size_t count;
    /// For each glyph that starts a pair, a bit for each second one. Both count along `glyphs`.
    uint64_t **rows;
    size_t pairs;
    uint64_t steps; ///< So far. Tables can share their parts, so their size does not bound this.
    nf_arena *scratch;
} nf_pair_search;

/// Each of these marks pairs, and fails if there are too many or memory runs out.
bool nf_mark_pair(nf_pair_search *search, size_t first, size_t second);
bool nf_mark_kern_table(nf_pair_search *search, nf_font_bytes kern);

/// `needs_context` is set for a lookup that looks at its neighbours, and whose pairs are not
/// marked.
bool nf_mark_lookup(nf_pair_search *search, nf_font_bytes gpos, unsigned index,
                    bool *needs_context);

#endif
