// Streams code points through a glyph cache of 4 MiB, on one thread:
//
//     glyph_cache_driver FONT FIRST LAST
//
// Prints the seconds of a miss and of a hit, the allocations by hits, the most bytes held, and how
// many glyphs were unlike the atlas's.
#include "cache_stream.h"
#include "driver.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    (void)argc;
    bench_job job = {.arguments = argv + 1};
    nf_error error = {.message = "out of memory"};
    nf_font *font = nf_font_open(bench_take_text(&job), NULL, &error);
    uint32_t first = (uint32_t)bench_take_number(&job);
    uint32_t last = (uint32_t)bench_take_number(&job);
    stream_report report;
    if (!font || !stream_through_cache(font, 32, first, last, &report, &error))
        bench_fail(error.message);
    printf("%.9f %.12f %zu %zu %zu\n", report.miss_seconds, report.hit_seconds,
           report.hit_allocations, report.peak_bytes, report.unlike_atlas);
    nf_font_free(font);
    return 0;
}
