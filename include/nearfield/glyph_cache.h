/// A glyph cache: one texture of fixed size, into which each glyph is baked when it is first asked
/// for. Its tiles are an atlas's, byte for byte. It needs only the core. Use one on one thread at a
/// time.
#ifndef NEARFIELD_GLYPH_CACHE_H
#define NEARFIELD_GLYPH_CACHE_H

#include <nearfield/shaping.h>

#define NF_MAX_CACHE_SIDE 16384

typedef struct nf_glyph_cache nf_glyph_cache;

typedef struct nf_glyph_cache_options {
    nf_glyph_style style;
    /// Bytes for the texture, the tables and the room to bake in. Default: 4 MiB. Only a
    /// glyph far wider or more intricate than a dense ideograph borrows more, while it is baked.
    size_t budget;
    int size[2]; ///< The texture's width and height, if they and not the budget are to decide.
    nf_host host;
} nf_glyph_cache_options;

NF_API nf_glyph_cache_options nf_glyph_cache_defaults(void);

/// The cache serves these fonts, which must outlive it. `options` may be NULL.
NF_API nf_glyph_cache *nf_glyph_cache_create(const nf_font *const *fonts, size_t count,
                                             const nf_glyph_cache_options *options,
                                             nf_error *error);

/// Accepts NULL.
NF_API void nf_glyph_cache_free(nf_glyph_cache *cache);

/// What to draw for a glyph. All zeros for a blank one.
typedef struct nf_glyph_quad {
    float left, bottom, right, top; ///< In ems, with y up.
    /// The texture's coordinates there, from 0 to 1. Its first row is at v = 0, so v_top is least.
    float u_left, v_bottom, u_right, v_top;
} nf_glyph_quad;

/// Frees the glyphs that were asked for so far to be evicted, the least recently used first. Call
/// it once their quads have been drawn.
NF_API void nf_glyph_cache_next_frame(nf_glyph_cache *cache);

/// Gives a glyph's quad, from the pen's place, which holds until the next frame. A glyph that is in
/// the cache allocates nothing. Fails with NF_ERROR_LIMIT, harming nothing, if this frame's glyphs
/// leave no room: draw those, start the next frame and ask again.
NF_API bool nf_glyph_cache_get(nf_glyph_cache *cache, const nf_font *font, uint32_t glyph,
                               nf_glyph_quad *quad, nf_error *error);

/// The same for `count` glyphs, with each quad moved to its glyph's place.
NF_API bool nf_glyph_cache_quads(nf_glyph_cache *cache, const nf_placed_glyph *glyphs, size_t count,
                                 nf_glyph_quad *quads, nf_error *error);

/// In texels, from the start of the texture's first row.
typedef struct nf_texture_area {
    int x, y, width, height;
} nf_texture_area;

/// The areas to upload: they cover all that was baked since the last call. They are the cache's,
/// until it is next asked for a glyph.
NF_API const nf_texture_area *nf_glyph_cache_changes(nf_glyph_cache *cache, size_t *count);

typedef struct nf_glyph_cache_info {
    /// Packed rows of 8-bit linear channels, to be filtered bilinearly. They never move.
    const unsigned char *texels;
    int size[2];
    int channels;
    size_t glyphs; ///< Held now.
    uint64_t hits, misses, evictions;
} nf_glyph_cache_info;

/// Owned by the cache, and kept up to date.
NF_API const nf_glyph_cache_info *nf_glyph_cache_describe(const nf_glyph_cache *cache);

#endif
