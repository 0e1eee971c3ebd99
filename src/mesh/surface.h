// A mesh's triangles, prepared for distance and ray queries.
//
// The triangles are sorted into an implicit 16-way tree. Level 0 is the triangles; item i of each
// level above stands for items 16 i to 16 i + 15 of the one below. The items of level 1 are called
// packets. Items are stored in groups of 16 siblings, a row of 16 floats for each number, so group
// i of one level holds the children of item i of the next.
#ifndef NF_MESH_SURFACE_H
#define NF_MESH_SURFACE_H

#include "base/cluster.h"
#include "base/isa.h"
#include "base/list.h"
#include "base/vector.h"

#include <nearfield/mesh.h>

#define NF_MAX_LEVELS 8

/// Lattice steps in one local unit. Differences of lattice coordinates are exact in a double.
#define NF_LATTICE 0x1p50

/// Faces nearer to each other than this touch. In local units: about 0.001 voxel at 128.
#define NF_CONTACT 1e-5

/// How far from the origin a query may be, in local units, before its square overflows a float.
#define NF_MAX_REACH 1e15

typedef float nf_row[NF_FANOUT];

/// The members of nf_triangle and of nf_oriented_box, in order. A last group of triangles repeats
/// its last one; a last group of boxes is filled with boxes that are further than any query.
typedef struct nf_triangle_group {
    nf_row rows[17];
} nf_triangle_group;

typedef struct nf_box_group {
    nf_row rows[15];
} nf_box_group;

/// Where a frame's shift starts among the rows, and where a shape's sizes do.
enum { NF_SHIFT_ROW = 9, NF_SIZE_ROW = 12 };

/// Items' axis-aligned boxes: [0 low, 1 high][axis]. Unused lanes are empty.
typedef struct nf_extent_group {
    nf_row sides[2][3];
} nf_extent_group;

/// On the lattice. Vertices have even coordinates and queries odd ones, so that no ray meets a
/// vertex, or an edge that follows an axis.
typedef struct nf_vertex {
    int64_t at[3];
} nf_vertex;

/// The odd lattice coordinate next to a local one, which is within -2..2.
static inline int64_t nf_ray_coordinate(double local)
{
    return (int64_t)(local * NF_LATTICE) | 1;
}

typedef struct nf_surface {
    nf_isa isa;
    nf_box bounds;
    /// local = (world - origin) * scale lies within -1..1. The scale is a power of two.
    nf_point origin;
    double scale;
    double step; ///< Of the lattice, in world units.

    const nf_vertex *vertices;
    size_t vertex_count;
    uint32_t (*corners)[3]; ///< For each triangle, in the tree's order.
    uint32_t *origins;      ///< For each triangle, its place among those given.

    int top;                      ///< The highest level: 1 or more, and a single group.
    size_t counts[NF_MAX_LEVELS]; ///< The items on each level.
    nf_triangle_group *triangles;
    nf_box_group *boxes[NF_MAX_LEVELS]; ///< From level 1 up.
    nf_extent_group *extents[NF_MAX_LEVELS];
} nf_surface;

/// Checks the triangles and builds a surface whose memory lies in `store`, where errors go too.
bool nf_surface_build(nf_surface *surface, nf_triangles triangles, const nf_host *host,
                      nf_arena *store);

/// The same from a list of nf_corners.
bool nf_surface_from_corners(nf_surface *surface, const nf_list *corners, const nf_host *host,
                             nf_arena *store);

/// A thread's share of the build: the triangles under one group of NF_CHUNK_LEVEL.
#define NF_CHUNK 4096
#define NF_CHUNK_LEVEL 2

/// Fills in a chunk's groups on NF_CHUNK_LEVEL and below, from the triangles' corners.
NF_DECLARE_KERNEL(bool, nf_surface_fit_chunk, const nf_surface *surface, size_t chunk,
                  nf_arena *scratch);

/// Fills in one group of a higher level, from the level below.
NF_DECLARE_KERNEL(void, nf_surface_fit_above, const nf_surface *surface, int level, size_t group);

static inline const nf_vertex *nf_surface_corner(const nf_surface *surface, size_t triangle,
                                                 int corner)
{
    return &surface->vertices[surface->corners[triangle][corner]];
}

static inline double nf_surface_local(const nf_surface *surface, nf_point point, int axis)
{
    return (point.at[axis] - surface->origin.at[axis]) * surface->scale;
}

static inline nf_point nf_surface_world(const nf_surface *surface, const nf_vertex *vertex)
{
    nf_point point;
    for (int axis = 0; axis < 3; axis++)
        point.at[axis] = surface->origin.at[axis] + (double)vertex->at[axis] * surface->step;
    return point;
}

static inline nf_corners nf_surface_corners(const nf_surface *surface, size_t triangle)
{
    nf_corners corners;
    for (int corner = 0; corner < 3; corner++)
        corners.at[corner] =
            nf_surface_world(surface, nf_surface_corner(surface, triangle, corner));
    return corners;
}

/// One of the numbers in a triangle's nf_triangle.
static inline double nf_surface_number(const nf_surface *surface, size_t triangle, int row)
{
    return surface->triangles[triangle / NF_FANOUT].rows[row][triangle % NF_FANOUT];
}

/// This and the area, which is in world units, are quick and of single precision.
static inline nf_point nf_surface_normal(const nf_surface *surface, size_t triangle)
{
    nf_point normal;
    for (int axis = 0; axis < 3; axis++)
        normal.at[axis] = nf_surface_number(surface, triangle, NF_SHIFT_ROW - 3 + axis);
    return normal;
}

static inline double nf_surface_triangle_area(const nf_surface *surface, size_t triangle)
{
    double base = nf_surface_number(surface, triangle, NF_SIZE_ROW + 1) +
                  nf_surface_number(surface, triangle, NF_SIZE_ROW + 2);
    double unit = surface->step * NF_LATTICE;
    return base * nf_surface_number(surface, triangle, NF_SIZE_ROW) * (unit * unit / 2);
}

double nf_surface_area(const nf_surface *surface);

/// Whether a triangle's corners are in line, but for the rounding of floats.
static inline bool nf_surface_is_degenerate(const nf_surface *surface, size_t triangle)
{
    if (nf_surface_number(surface, triangle, NF_SIZE_ROW) > 4e-7)
        return false;
    nf_corners corners = nf_surface_corners(surface, triangle);
    nf_box box = nf_corners_box(&corners);
    return nf_area(&corners) <= 1e-4 * nf_box_radius(&box) * nf_box_radius(&box);
}

#endif
