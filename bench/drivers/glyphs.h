/// What the programs that bake glyphs share. Each is run as
///
///     DRIVER THREADS TASK METHOD FONT WEIGHT SIZE FIRST LAST STEP
///
/// It bakes every STEP-th code point from FIRST to LAST or, if LAST is 0, every STEP-th glyph of
/// the font, at SIZE texels to the em and a range of 4. WEIGHT is 0 but for a variable font.
/// The TASK `time` prints the glyphs, the seconds and the processor's seconds. The TASKs `picture`
/// and `distance` print the glyphs and the fields of a tile_verdict, and name our faulty glyphs on
/// standard error.
#ifndef BENCH_GLYPHS_H
#define BENCH_GLYPHS_H

#include "driver.h"
#include "glyph_oracle.h"

enum { GLYPH_RANGE = 4, MOST_TILE_BYTES = 1 << 22 };

typedef struct glyph_job {
    const char *method, *font;
    double weight, size;
    unsigned *glyphs;
    size_t count;
} glyph_job;

// Each driver defines these. A baker serves one thread, and only `glyph_baker_bake` is timed.

void *glyph_baker_open(const glyph_job *job, FT_Face face);

/// Bakes `job->glyphs[index]` into `tile->texels`, and sets the tile's size, channels and corner.
/// `data` is the baker.
void glyph_baker_bake(void *data, size_t index, judged_tile *tile);

#endif
