// The field of an image, and the ways of measuring behind it.
//
// A way works in pixels, with y up and pixel (0, 0) centred on the origin. It knows nothing of the
// border: beyond the image, a point has the sign of the nearest point within it.
#ifndef NF_RASTER_RASTER_H
#define NF_RASTER_RASTER_H

#include "field/field.h"
#include "raster/sites.h"

typedef struct nf_raster nf_raster;

/// Samples at each combination of an x, a y and a z, which rise, and room for their values.
typedef struct nf_window {
    const double *at[3];
    int size[3];
    float *values;
    size_t row_stride, slice_stride;
} nf_window;

static inline float *nf_window_row(const nf_window *window, int y, int z)
{
    return window->values + (size_t)y * window->row_stride + (size_t)z * window->slice_stride;
}

/// Points that are likely to be close together, and room for their values.
typedef struct nf_pixel_run {
    double at[NF_SAMPLE_LEAF][3];
    double values[NF_SAMPLE_LEAF];
    int count;
} nf_pixel_run;

typedef struct nf_raster_way {
    double (*sample)(const nf_raster *raster, const double at[3], double gradient[3]);
    bool (*fill)(const nf_raster *raster, const nf_window *window, nf_arena *scratch);
    /// Optional: the values of `sample` without gradients, many times as fast.
    bool (*sample_run)(const nf_raster *raster, nf_pixel_run *run, nf_arena *scratch);
} nf_raster_way;

struct nf_raster {
    nf_field field;
    nf_image_info info;
    nf_layout layout; ///< A cell for each pixel.
    nf_arena memory;  ///< Holds everything, this too.
    nf_isa isa;
    const nf_raster_way *way;
    double slope; ///< No distance changes faster than this within the image.

    nf_mask mask;
    nf_sites
        sites[2];    ///< The traced edge, or the pixels nearest to [0] the outside, [1] the inside.
    uint16_t *cells; ///< For each traced segment, which cell of its tile it lies in.
    float *distances; ///< One for each pixel, in the image's order; NULL where `sites` serve.
};

/// Each sets the way, the slope and what the way needs. The first two need both kinds of pixel.
bool nf_raster_trace(nf_raster *raster, const nf_shape *shape, bool is_coverage,
                     const nf_host *host);
bool nf_raster_transform(nf_raster *raster, const nf_shape *shape, const nf_host *host);
/// A distance is (value - level) * gain.
bool nf_raster_decode(nf_raster *raster, const nf_shape *shape, float gain);

/// Sets a patch's values to -1 inside and 1 outside, where its samples are pixel centres.
/// Returns which may be among them: bit 0 for outside, bit 1 for inside.
unsigned nf_raster_signs(const nf_raster *raster, const nf_patch *patch);

/// A coordinate moved by whole periods into an image that tiles, and else as it is.
static inline double nf_raster_wrap(const nf_raster *raster, int axis, double at)
{
    double size = raster->layout.size[axis];
    return raster->field.tiles ? nf_clamp(at - size * floor((at + 0.5) / size), -0.5, size - 0.5)
                               : at;
}

#endif
