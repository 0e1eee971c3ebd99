// Where a line along x crosses a triangle. Whether it does is decided in integers, so none slips
// between two triangles or meets both, however the geometry lines up. Compiles as C and as OpenCL
// C.
#ifndef NF_MESH_CROSSING_H
#define NF_MESH_CROSSING_H

#include "base/lanes.h"

/// In local units: distances are this good, and a step this long clears the surface.
#define NF_ROUNDING 0x1p-19f

// Each back end has an area of 128 bits, a * b - c * d, with its sign, and with its size over 2^52.
#ifdef __OPENCL_VERSION__

/// 1 / NF_LATTICE
#define NF_LATTICE_STEP 0x1p-50f

typedef long nf_whole;
typedef float nf_real;

typedef struct nf_wide {
    long high;
    ulong low;
} nf_wide;

NF_INLINE nf_wide nf_wide_area(long a, long b, long c, long d)
{
    ulong first = (ulong)a * (ulong)b, second = (ulong)c * (ulong)d;
    nf_wide area = {mul_hi(a, b) - mul_hi(c, d) - (first < second), first - second};
    return area;
}

NF_INLINE int nf_wide_sign(nf_wide area)
{
    return area.high < 0 ? -1 : area.high > 0 || area.low > 0;
}

NF_INLINE float nf_wide_size(nf_wide area, int side)
{
    long high = side < 0 ? ~area.high + (area.low == 0) : area.high;
    return (float)high * 0x1p12f + (float)(side < 0 ? -area.low : area.low) * 0x1p-52f;
}

#else

typedef int64_t nf_whole;
typedef double nf_real;
__extension__ typedef __int128 nf_wide;

NF_INLINE nf_wide nf_wide_area(int64_t a, int64_t b, int64_t c, int64_t d)
{
    return (nf_wide)a * b - (nf_wide)c * d;
}

NF_INLINE int nf_wide_sign(nf_wide area)
{
    return (area > 0) - (area < 0);
}

/// The area is below 2^104. This is quicker than the compiler's conversion.
NF_INLINE double nf_wide_size(nf_wide area, int side)
{
    area = side < 0 ? -area : area;
    return (double)(int64_t)(area >> 52) + (double)(int64_t)(area & 0xFFFFFFFFFFFFF) * 0x1p-52;
}

#endif

/// An edge as it is seen along the line, with its ends relative to it.
typedef struct nf_seen_edge {
    nf_whole from_y, from_z, to_y, to_z;
} nf_seen_edge;

/// Twice the signed area that it spans with the line. Exact.
NF_INLINE nf_wide nf_edge_area(nf_seen_edge edge)
{
    return nf_wide_area(edge.from_y, edge.to_z, edge.from_z, edge.to_y);
}

/// The sign of that area. If it is zero, the line is taken as moved by (e, e²) for a tiny e, so
/// that it passes every edge on one side, the same for all of that edge's faces. 0: the edge is a
/// point.
NF_INLINE int nf_edge_side(nf_seen_edge edge)
{
    int side = nf_wide_sign(nf_edge_area(edge));
    if (side != 0)
        return side;
    nf_whole turn = edge.from_z != edge.to_z ? edge.from_z - edge.to_z : edge.to_y - edge.from_y;
    return (turn > 0) - (turn < 0);
}

/// 1 or -1, by which way the triangle faces, if the line through (y, z) meets it, and then `*x` is
/// where; else 0. All in lattice coordinates.
NF_INLINE int nf_cross_triangle(const nf_whole a[3], const nf_whole b[3], const nf_whole c[3],
                                nf_whole y, nf_whole z, nf_real *x)
{
    nf_seen_edge ab = {a[1] - y, a[2] - z, b[1] - y, b[2] - z};
    nf_seen_edge bc = {b[1] - y, b[2] - z, c[1] - y, c[2] - z};
    nf_seen_edge ca = {c[1] - y, c[2] - z, a[1] - y, a[2] - z};
    int side = nf_edge_side(ab), sum = side + nf_edge_side(bc) + nf_edge_side(ca);
    if (sum != 3 && sum != -3)
        return 0;
    // Exact areas keep the crossing on the triangle even when the line grazes it.
    nf_real at_a = nf_wide_size(nf_edge_area(bc), side);
    nf_real at_b = nf_wide_size(nf_edge_area(ca), side);
    nf_real at_c = nf_wide_size(nf_edge_area(ab), side);
    *x = (nf_real)a[0] +
         (at_b * (nf_real)(b[0] - a[0]) + at_c * (nf_real)(c[0] - a[0])) / (at_a + at_b + at_c);
    return side;
}

#endif
