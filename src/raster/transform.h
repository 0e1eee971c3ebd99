// The exact Euclidean distance transform, one axis at a time. Between passes a sample holds its
// squared distance so far, negated if it is inside, so one array serves both sides.
#ifndef NF_RASTER_TRANSFORM_H
#define NF_RASTER_TRANSFORM_H

#include "base/arena.h"
#include "raster/image.h"

/// As nf_distance_transform, with `inset` taken off the size of each distance.
bool nf_transform_shape(const nf_shape *shape, const double spacing[3], float inset,
                        float *distances, const nf_host *host, nf_error *error);

/// Neighbouring lines that are transformed together: four cache lines across.
enum { NF_STRIP_WIDTH = 64 };

/// A pass along y or z.
typedef struct nf_line_pass {
    size_t length, stride; ///< Samples in a line, and floats from one to the next.
    float weight;          ///< The squared spacing.
    bool tile;
    /// The last pass writes min(root * scale - inset, longest), with the sign.
    bool is_last;
    float scale, inset, longest;
} nf_line_pass;

/// A whole transform. In 2D the pass along y is the last.
typedef struct nf_transform_job {
    const nf_shape *shape;
    float *distances;
    float row_weight;
    size_t band_rows; ///< A thread's share of the first pass, in 2D.
    nf_line_pass along_y, along_z;
} nf_transform_job;

/// The first pass, along x, for `count` rows.
NF_DECLARE_KERNEL(bool, nf_transform_rows, const nf_shape *shape, size_t first, size_t count,
                  float weight, float *squares, nf_arena *scratch);

/// Transforms in place the `width` lines that start side by side at `squares`.
NF_DECLARE_KERNEL(bool, nf_transform_strip, const nf_line_pass *pass, float *squares, size_t width,
                  nf_arena *scratch);

#endif
