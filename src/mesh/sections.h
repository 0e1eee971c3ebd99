// The lines in which a closed surface meets a level plane. They part the plane into regions of one
// winding number, so one known number gives all the others with no ray.
#ifndef NF_MESH_SECTIONS_H
#define NF_MESH_SECTIONS_H

#include "base/vector.h"

#include <float.h>
#include <stdint.h>

typedef struct nf_line {
    double x[2], y[2];
    uint32_t convex_part; ///< As in losses.h.
    bool is_on_edge;      ///< Of the piece that it is in.
} nf_line;

/// Over an upright plane.
static inline double nf_line_height(const nf_line *line, int end, const nf_plane *plane)
{
    return plane->normal.at[0] * (line->x[end] - plane->point.at[0]) +
           plane->normal.at[1] * (line->y[end] - plane->point.at[1]);
}

/// The part of a line that is below 0, if any is, given the heights of its ends. An end that is
/// below stays exactly as it is. It has no branches, as none could be predicted.
static inline nf_line nf_line_below(const nf_line *line, double first, double second)
{
    double x = line->x[1] - line->x[0], y = line->y[1] - line->y[0];
    double inverse = 1 / (fabs(first) + fabs(second) + DBL_MIN);
    double from_first = (first + fabs(first)) / 2 * inverse;
    double from_second = (second + fabs(second)) / 2 * inverse;
    return (nf_line){{line->x[0] + from_first * x, line->x[1] - from_second * x},
                     {line->y[0] + from_first * y, line->y[1] - from_second * y},
                     line->convex_part,
                     line->is_on_edge};
}

static inline bool nf_is_left_of(const nf_line *line, nf_point point)
{
    return (line->x[1] - line->x[0]) * (point.at[1] - line->y[0]) >
           (line->y[1] - line->y[0]) * (point.at[0] - line->x[0]);
}

static inline void nf_line_end_at(nf_line *line, int end, const nf_point *from, const nf_point *to,
                                  double share)
{
    line->x[end] = from->at[0] + share * (to->at[0] - from->at[0]);
    line->y[end] = from->at[1] + share * (to->at[1] - from->at[1]);
}

/// Where a triangle passes through a height, if it does. Triangles that share an edge give the very
/// same end on it. Seen from above, the triangle's back is to the left of the line.
static inline bool nf_find_section(const nf_corners *triangle, double height, nf_line *line)
{
    const nf_point *at = triangle->at;
    bool above[3] = {at[0].at[2] > height, at[1].at[2] > height, at[2].at[2] > height};
    if (above[0] == above[1] && above[1] == above[2])
        return false;
    int odd = above[0] == above[1] ? 2 : above[0] == above[2];
    for (int turn = 1; turn <= 2; turn++) {
        int other = (odd + turn) % 3;
        const nf_point *low = &at[above[odd] ? other : odd], *high = &at[above[odd] ? odd : other];
        nf_line_end_at(line, above[odd] == (turn == 2), low, high,
                       (height - low->at[2]) / (high->at[2] - low->at[2]));
    }
    return true;
}

/// Where it meets the height 0, if it does. Corners within `contact` count as there, so a solid
/// that stands on a face leaves its footprint. A triangle that lies in the plane leaves nothing,
/// but its neighbours do.
static inline bool nf_find_trace(const nf_corners *triangle, double contact, nf_line *line)
{
    const nf_point *at = triangle->at;
    double heights[3];
    for (int i = 0; i < 3; i++)
        heights[i] = fabs(at[i].at[2]) <= contact ? 0 : at[i].at[2];
    int count = 0;
    for (int i = 0; i < 3; i++) {
        double here = heights[i], next = heights[(i + 1) % 3];
        if (here == 0 || here * next < 0)
            nf_line_end_at(line, count++ % 2, &at[i], &at[(i + 1) % 3],
                           here == 0 ? 0 : here / (here - next));
    }
    return count == 2;
}

/// What the winding number gains across a section, if it lies between two points.
static inline int nf_section_gain(const nf_line *line, nf_point from, nf_point to)
{
    nf_plane path = {from, {{from.at[1] - to.at[1], to.at[0] - from.at[0], 0}}};
    bool straddles = (nf_line_height(line, 0, &path) > 0) != (nf_line_height(line, 1, &path) > 0);
    return straddles * (nf_is_left_of(line, to) - nf_is_left_of(line, from));
}

#endif
