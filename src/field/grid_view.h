// Inside a dense grid: what its storage, its field and its kernels share.
#ifndef NF_FIELD_GRID_VIEW_H
#define NF_FIELD_GRID_VIEW_H

#include "base/isa.h"
#include "field/field.h"

/// In place of a channel: the median of the first three.
enum { NF_MEDIAN = -1 };

/// One way to read a grid's texels as a field.
typedef struct nf_grid_view {
    nf_field field;
    const nf_grid *grid;
    int channel;
    /// The least distance, or 0, on the outermost samples: [axis][0 low side, 1 high side].
    /// No surface within the grid comes nearer than this to that side. Each is negative until it is
    /// first needed; threads that race to find it store the same number.
    _Atomic double margins[3][2];
} nf_grid_view;

struct nf_grid {
    nf_grid_view shape;
    nf_grid_view true_distance; ///< For an MTSDF only.
    nf_grid_info info;
    size_t channels;
    nf_isa isa;
    nf_allocator allocator;
    void *texels;
    /// In 3D, the least and greatest distance in each cube of samples, as two floats. Each is
    /// NF_UNKNOWN_CUBE until it is first needed; threads that race store the same numbers.
    _Atomic uint64_t cubes[];
};

enum { NF_GRID_CUBE = 8 }; // Samples along each side.

#define NF_UNKNOWN_CUBE UINT64_MAX

extern const nf_field_methods nf_grid_methods;

/// The least and greatest distance among the samples from `first` to `last`, both included.
nf_interval nf_grid_scan(const nf_grid *grid, int channel, const int first[3], const int last[3]);

/// The same for a single channel. If a texel is not finite, neither is the result.
NF_DECLARE_KERNEL(nf_interval, nf_grid_scan_channel, const nf_grid *grid, int channel,
                  const int first[3], const int last[3]);

NF_DECLARE_KERNEL(void, nf_grid_sample, const nf_grid_view *view, nf_batch batch);

/// Where a coordinate falls among the samples of one axis.
typedef struct nf_grid_place {
    int low, high; ///< The samples on either side.
    double share;  ///< From `low` to `high`, 0..1.
    double beyond; ///< How far past the outermost sample, with its direction; else 0.
} nf_grid_place;

/// `axis` is one that the layout has.
static inline nf_grid_place nf_grid_locate(const nf_layout *layout, int axis, double at)
{
    int last = layout->size[axis] - 1;
    double spacing = nf_layout_spacing(layout, axis);
    double exact = (at - layout->bounds.min[axis]) / spacing - 0.5;
    double within = nf_clamp(exact, 0, last);
    int low = nf_min_int((int)within, nf_max_int(last - 1, 0));
    return (nf_grid_place){low, nf_min_int(low + 1, last), within - low,
                           (exact - within) * spacing};
}

/// The field goes on to a point p beyond the samples from its value at the nearest point q among
/// them. For s on the surface, |p - s|² = |p - q|² + |q - s|² + 2 (p - q).(q - s), and q - s is at
/// least the margin along each axis on which p is beyond. This is what one axis adds to |q - s|².
static inline double nf_grid_excess(double beyond, double margin)
{
    return beyond * beyond + 2 * fabs(beyond) * margin;
}

/// The value at p, from that at q and the sum of each axis's excess. Where q is inside, the shape
/// is taken to end as far beyond the grid as q is deep.
static inline double nf_grid_extend(double value, double excess)
{
    double outside = nf_max(value, 0);
    return sqrt(outside * outside + excess) + (value - outside);
}

#endif
