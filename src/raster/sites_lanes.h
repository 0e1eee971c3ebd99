// What the kernels that measure to sites share: segments in lanes, and the quadtree's nodes.
#ifndef NF_RASTER_SITES_LANES_H
#define NF_RASTER_SITES_LANES_H

#include "base/lanes.h"
#include "raster/sites.h"

#include <math.h>

/// Keeps the division finite for a site that is a point.
#define LEAST_LENGTH_SQUARED 1e-12f

/// A segment in each lane.
typedef struct segment_lanes {
    lanes x, y, dx, dy;
    lanes inverse; ///< Of the squared length.
} segment_lanes;

typedef struct away_lanes {
    lanes x, y, squared;
} away_lanes;

NF_INLINE away_lanes away_from(segment_lanes site, lanes x, lanes y)
{
    x -= site.x;
    y -= site.y;
    lanes along = (x * site.dx + y * site.dy) * site.inverse;
    along = lanes_min_size(lanes_positive(along), lanes_splat(1));
    x -= along * site.dx;
    y -= along * site.dy;
    return (away_lanes){x, y, x * x + y * y};
}

NF_INLINE segment_lanes load_sites(nf_segments from, size_t i)
{
    lanes dx = lanes_load(from.dx + i), dy = lanes_load(from.dy + i);
    return (segment_lanes){lanes_load(from.x + i), lanes_load(from.y + i), dx, dy,
                           1 / (dx * dx + dy * dy + LEAST_LENGTH_SQUARED)};
}

NF_INLINE float larger(float a, float b)
{
    return a > b ? a : b;
}

NF_INLINE float gap_squared(const nf_rectangle *a, const nf_rectangle *b)
{
    float x = larger(larger(a->low[0] - b->high[0], b->low[0] - a->high[0]), 0);
    float y = larger(larger(a->low[1] - b->high[1], b->low[1] - a->high[1]), 0);
    return x * x + y * y;
}

typedef struct node {
    int level, x, y;
} node;

NF_INLINE size_t index_of(const nf_sites *sites, node at)
{
    return (size_t)at.y * (size_t)sites->levels[at.level].size[0] + (size_t)at.x;
}

NF_INLINE node child_of(node parent, int child)
{
    return (node){parent.level - 1, 2 * parent.x + (child & 1), 2 * parent.y + (child >> 1)};
}

/// Infinite for a node that is empty or absent.
NF_INLINE float gap_to(const nf_sites *sites, node at, const nf_rectangle *box)
{
    const nf_site_level *level = &sites->levels[at.level];
    if (at.x >= level->size[0] || at.y >= level->size[1])
        return INFINITY;
    return gap_squared(&level->boxes[index_of(sites, at)], box);
}

/// The copies of the sites that count: one or, around an image that tiles, nine.
NF_INLINE int copy_count(const nf_sites *sites)
{
    return sites->period[0] > 0 ? 9 : 1;
}

NF_INLINE float copy_offset(const nf_sites *sites, int copy, int axis)
{
    static const float steps[] = {0, 1, -1};
    return sites->period[axis] * steps[axis == 0 ? copy % 3 : copy / 3];
}

#endif
