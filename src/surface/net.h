// A mesh while it is being put together and thinned. Positions are in lattice coordinates.
#ifndef NF_SURFACE_NET_H
#define NF_SURFACE_NET_H

#include "base/parallel.h"

/// Ends a list of corners, and marks a triangle that is gone.
#define NF_NET_NONE UINT32_MAX

enum {
    NF_VERTEX_IS_SHARED = 1, ///< Some of its triangles are not in this net.
    NF_VERTEX_IS_DUE = 2,    ///< It may be removable, and has yet to be tried.
    NF_VERTEX_IS_GONE = 4,
    NF_VERTEX_BLENDS = 8,     ///< The colour changes across it.
    NF_VERTEX_RESTS = 16,     ///< It has just taken another's triangles.
    NF_VERTEX_WAITS = 32,     ///< It might have gone onto a neighbour, had that not been shared.
    NF_VERTEX_IS_SHADED = 64, ///< It is on no sharp edge, and has its normal and colour already.
    NF_VERTEX_IS_DOMED = 128, ///< The surface bends too much for it to slide, so it is never due.
};

typedef struct nf_net_vertex {
    float at[3];
    uint32_t first_corner; ///< 4 * triangle + corner. The list may hold triangles that are gone.
    uint32_t flags;
    float normal[3];
    uint32_t color;
} nf_net_vertex;

typedef struct nf_net_triangle {
    uint32_t vertices[3];     ///< The first is NF_NET_NONE once it is gone.
    uint32_t next_corners[3]; ///< In each vertex's list.
    /// The field's own, at the crossing that gave the triangle. They stay as its corners move.
    float normal[3];
    uint32_t color;
} nf_net_triangle;

typedef struct nf_net {
    nf_net_vertex *vertices;
    nf_net_triangle *triangles;
    uint32_t vertex_count, triangle_count;
} nf_net;

/// Puts a triangle in its vertices' lists.
static inline void nf_net_link(const nf_net *net, uint32_t index)
{
    nf_net_triangle *triangle = &net->triangles[index];
    for (uint32_t corner = 0; corner < 3; corner++) {
        nf_net_vertex *vertex = &net->vertices[triangle->vertices[corner]];
        triangle->next_corners[corner] = vertex->first_corner;
        vertex->first_corner = 4 * index + corner;
    }
}

static inline uint32_t *nf_net_next(const nf_net *net, uint32_t corner)
{
    return &net->triangles[corner / 4].next_corners[corner % 4];
}

static inline float nf_dot_floats(const float a[3], const float b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static inline void nf_subtract_floats(const float a[3], const float b[3], float result[3])
{
    for (int axis = 0; axis < 3; axis++)
        result[axis] = a[axis] - b[axis];
}

/// Twice the area seen along `normal`, over the squares of the two sides that meet at `tip`.
/// It is at most a half, and negative for a triangle that faces the other way.
static inline float nf_quality(const float tip[3], const float next[3], const float last[3],
                               const float normal[3])
{
    float a[3], b[3];
    nf_subtract_floats(next, tip, a);
    nf_subtract_floats(last, tip, b);
    float cross[3] = {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2],
                      a[0] * b[1] - a[1] * b[0]};
    return nf_dot_floats(cross, normal) / (nf_dot_floats(a, a) + nf_dot_floats(b, b) + 1e-20f);
}

/// Appends and links the triangles of a quad that runs anticlockwise: two, or fewer if neighbouring
/// corners are one vertex.
void nf_net_add_quad(nf_net *net, const uint32_t quad[4], const float normal[3], uint32_t color);

/// Removes what it can of the vertices that are due and not shared, and then of their neighbours.
/// A manifold stays one. `tolerance` is in cells. `host` is polled, unless it is NULL.
bool nf_net_thin(const nf_net *net, float tolerance, const nf_host *host, nf_arena *scratch);

/// Collapses an edge beside each triangle that faces inwards, where that helps and moves the
/// surface little. They come from vertices that left their cells for a crease, and passed each
/// other.
bool nf_net_unfold(nf_net *net, const nf_host *host, nf_arena *scratch);

#endif
