// Streaming characters through a default glyph cache, beside an atlas of them.
// The tests and the benchmarks share it.
#ifndef NF_TESTS_CACHE_STREAM_H
#define NF_TESTS_CACHE_STREAM_H

#include <nearfield/nearfield.h>

typedef struct stream_report {
    size_t glyphs, evictions;
    size_t unlike_atlas; ///< Glyphs whose quad or uploaded texels differ from the atlas's.
    size_t hit_allocations;
    size_t peak_bytes;
    double miss_seconds, hit_seconds; ///< For one.
} stream_report;

/// Each frame asks twice for the next hundred code points or, above a size of 32, ten.
bool stream_through_cache(const nf_font *font, double size, uint32_t first, uint32_t last,
                          stream_report *report, nf_error *error);

#endif
