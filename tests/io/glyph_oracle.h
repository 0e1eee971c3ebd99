/// Judges a glyph's tile by FreeType's outline and raster, with none of the library's code.
/// The tests and the benchmarks share it. One oracle serves one thread.
#ifndef NF_TESTS_GLYPH_ORACLE_H
#define NF_TESTS_GLYPH_ORACLE_H

#include <stddef.h>

#include <ft2build.h>
#include FT_FREETYPE_H

/// A tile is rebuilt at this many pixels to the texel.
enum { ORACLE_ZOOM = 16 };

typedef struct judged_tile {
    unsigned glyph;
    int size[2], channels;
    double corner[2];      ///< The lower left one, in texels from the pen's place.
    double em, range;      ///< In texels.
    unsigned char *texels; ///< Packed, the top row first.
} judged_tile;

/// Adds up over the tiles that are judged. Start with zeros.
typedef struct tile_verdict {
    size_t ink, wrong; ///< Pixels.
    /// Patches of wrong pixels that nowhere come within a quarter of a texel of the outline, and
    /// those, with the former, that nowhere come within an eighth.
    size_t specks, near_specks;
    double deepest;        ///< The furthest from the outline that a wrong pixel is, in texels.
    double distance_error; ///< The worst, in texels.
} tile_verdict;

/// `weight` is 0 but for a variable font. Returns NULL on failure.
FT_Face oracle_open(const char *path, double weight);
void oracle_close(FT_Face face);

/// Filters the tile bilinearly, takes the median of its colours, and compares that with the
/// unhinted raster.
void oracle_judge_picture(FT_Face face, const judged_tile *tile, tile_verdict *verdict);

/// Compares the last channel with the distance to the edge of what the outline paints.
void oracle_judge_distance(FT_Face face, const judged_tile *tile, tile_verdict *verdict);

#endif
