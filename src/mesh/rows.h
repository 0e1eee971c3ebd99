// Moving triangles and boxes between a surface's rows and lanes.
#ifndef NF_MESH_ROWS_H
#define NF_MESH_ROWS_H

#include "mesh/nearest.h"
#include "mesh/triangle.h"

/// Steps through the 16 lanes of a row, one vector at a time.
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is declared.
#define NF_EACH_PART(first) for (int first = 0; (first) < NF_FANOUT; (first) += LANE_COUNT)

/// Where to read: consecutive items from `at`, or with `one` that item in every lane.
typedef struct nf_cursor {
    const float *at; ///< In the first row.
    bool one;
} nf_cursor;

NF_INLINE lanes nf_read(nf_cursor cursor, size_t row)
{
    const float *at = cursor.at + row * NF_FANOUT;
    return cursor.one ? lanes_splat(*at) : lanes_load(at);
}

NF_INLINE lanes3 nf_read3(nf_cursor cursor, size_t row)
{
    return lanes3_make(nf_read(cursor, row), nf_read(cursor, row + 1), nf_read(cursor, row + 2));
}

NF_INLINE nf_frame nf_read_frame(nf_cursor cursor)
{
    return (nf_frame){nf_read3(cursor, 0), nf_read3(cursor, 3), nf_read3(cursor, 6),
                      nf_read3(cursor, NF_SHIFT_ROW)};
}

NF_INLINE nf_triangle nf_read_triangle(nf_cursor cursor)
{
    return (nf_triangle){.frame = nf_read_frame(cursor),
                         .height = nf_read(cursor, NF_SIZE_ROW),
                         .left = nf_read(cursor, NF_SIZE_ROW + 1),
                         .right = nf_read(cursor, NF_SIZE_ROW + 2),
                         .left_inverse = nf_read(cursor, NF_SIZE_ROW + 3),
                         .right_inverse = nf_read(cursor, NF_SIZE_ROW + 4)};
}

NF_INLINE nf_oriented_box nf_read_box(nf_cursor cursor)
{
    return (nf_oriented_box){nf_read_frame(cursor), nf_read3(cursor, NF_SIZE_ROW)};
}

/// Consecutive members of a group, from lane `first`.
NF_INLINE nf_triangle nf_group_triangles(const nf_triangle_group *group, int first)
{
    return nf_read_triangle((nf_cursor){(const float *)group + first, false});
}

NF_INLINE nf_oriented_box nf_group_boxes(const nf_box_group *group, int first)
{
    return nf_read_box((nf_cursor){(const float *)group + first, false});
}

/// One item in every lane.
NF_INLINE nf_triangle nf_one_triangle(const nf_surface *surface, uint32_t item)
{
    const float *group = (const float *)&surface->triangles[item / NF_FANOUT];
    return nf_read_triangle((nf_cursor){group + item % NF_FANOUT, true});
}

NF_INLINE nf_oriented_box nf_one_box(const nf_surface *surface, int level, uint32_t item)
{
    const float *group = (const float *)&surface->boxes[level][item / NF_FANOUT];
    return nf_read_box((nf_cursor){group + item % NF_FANOUT, true});
}

/// A different triangle in each lane.
NF_INLINE nf_triangle nf_gather_triangles(const nf_surface *surface, const uint32_t *items)
{
    nf_triangle_group gathered;
    for (int lane = 0; lane < LANE_COUNT; lane++) {
        const nf_triangle_group *group = &surface->triangles[items[lane] / NF_FANOUT];
        for (size_t row = 0; row < sizeof gathered / sizeof(nf_row); row++)
            gathered.rows[row][lane] = group->rows[row][items[lane] % NF_FANOUT];
    }
    return nf_group_triangles(&gathered, 0);
}

/// Writes a struct of lanes, such as an nf_triangle, to the rows of a group from lane `first`.
NF_INLINE void nf_write_rows(nf_row *rows, int first, const void *members, size_t bytes)
{
    for (size_t row = 0; row < bytes / sizeof(lanes); row++)
        lanes_store(&rows[row][first], ((const lanes *)members)[row]);
}

NF_INLINE float nf_row_least(const nf_row row)
{
    lanes least = lanes_load(row);
    for (int first = LANE_COUNT; first < NF_FANOUT; first += LANE_COUNT)
        least = lanes_min(least, lanes_load(row + first));
    return lanes_least(least);
}

NF_INLINE float nf_row_greatest(const nf_row row)
{
    lanes greatest = lanes_load(row);
    for (int first = LANE_COUNT; first < NF_FANOUT; first += LANE_COUNT)
        greatest = lanes_max(greatest, lanes_load(row + first));
    return lanes_greatest(greatest);
}

/// The first lane that holds `least`, the row's least value.
NF_INLINE uint32_t nf_row_find(const nf_row row, float least)
{
    unsigned larger = 0;
    NF_EACH_PART (first)
        larger |= lanes_bits(lanes_less(lanes_splat(least), lanes_load(row + first))) << first;
    return (uint32_t)__builtin_ctz(~larger);
}

#endif
