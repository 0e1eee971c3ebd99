/// Getting geometry back out of a field: triangles, a 2D contour, or voxels.
///
/// A point is inside where the field is at or below the offset. The field need not be a true
/// distance. Each result is freed through the allocator of the host that made it.
#ifndef NEARFIELD_SURFACE_H
#define NEARFIELD_SURFACE_H

#include <nearfield/bake.h>

/// Before flat regions are merged across blocks.
#define NF_MAX_EXTRACTED_TRIANGLES (1 << 28)

typedef enum nf_normals {
    NF_NORMALS_AUTO,   ///< Sharp, but bevel for a .glb or .obj file, and smooth for a .ply.
    NF_NORMALS_SHARP,  ///< A vertex on a sharp edge is repeated, with the normal of each side.
    NF_NORMALS_SMOOTH, ///< One vertex at each position.
    /// Looks sharp, but has one vertex at each position: the sides of an edge stand 0.004 cell
    /// apart, and slivers join them.
    NF_NORMALS_BEVEL,
} nf_normals;

typedef struct nf_extract_options {
    /// The cells, `keep_thin` and the host are read, as for a bake. Unless bounds are given, the
    /// box grows with the offset. A contour's resolution is 1024 by default. That of triangles is
    /// 128, or up to 512 if that is what it takes to resolve thin walls. With `keep_thin`, a mesh's
    /// walls that are still too thin are kept whole, at their own thickness.
    nf_bake_options grid;
    double offset; ///< In the field's units. Above 0 it grows the shape, and below 0 shrinks it.
    /// A vertex is removed if no part of the surface moves further than this for it. In cells, from
    /// 0, which keeps a vertex for each cell, to 1. By default 0.002, or 0.02 for a contour.
    double tolerance;
    nf_normals normals;
    /// For triangles: measure positions from zero, however far the shape is from there.
    bool keep_origin;
} nf_extract_options;

/// For `tolerance`.
#define NF_TOLERANCE_AUTO (-1.0)

NF_API nf_extract_options nf_extract_defaults(void);

/// Fails if nothing could be extracted with these options. Call it before slow loading.
NF_API bool nf_extract_check(const nf_extract_options *options, nf_error *error);

/// Closed and manifold, once each vertex is taken for its original. No two originals coincide.
typedef struct nf_isosurface {
    nf_layout layout;
    bool is_capped; ///< The shape goes on past the layout's bounds, and is cut off flat there.
    /// Add it to each position. It is zero unless floats would be too coarse where the shape is.
    double origin[3];

    size_t vertex_count;
    /// The vertices from this one on repeat the position of an earlier one, their original.
    size_t original_count;
    const uint32_t *originals; ///< For each of those repeats.
    const float *positions;    ///< Three for each vertex.
    const float *normals;      ///< Three for each vertex, of length 1.
    const uint8_t *colors;     ///< sRGB and a byte of 255 for each vertex; NULL without attribute.

    size_t triangle_count;
    const uint32_t *indices; ///< Three for each triangle, anticlockwise from outside.
} nf_isosurface;

/// For a 3D field. If nothing is inside, the counts are 0. `options` may be NULL.
NF_API nf_isosurface *nf_extract_surface(const nf_field *field, const nf_extract_options *options,
                                         nf_error *error);

/// Accepts NULL.
NF_API void nf_isosurface_free(nf_isosurface *surface);

/// Closed polygons, with the inside on their left while y is up.
typedef struct nf_isolines {
    nf_layout layout;
    bool is_capped;
    size_t loop_count, point_count;
    const size_t *ends;   ///< For each loop, the number of points up to its end.
    const double *points; ///< x and y for each. A loop's first is not repeated.
} nf_isolines;

/// For a 2D field. If nothing is inside, the counts are 0. `options` may be NULL.
NF_API nf_isolines *nf_extract_contour(const nf_field *field, const nf_extract_options *options,
                                       nf_error *error);

/// Accepts NULL.
NF_API void nf_isolines_free(nf_isolines *lines);

/// The cells whose centres are inside. Only those near the surface take memory.
typedef struct nf_voxels nf_voxels;

/// For a 2D or 3D field, which must outlive the result. `options` may be NULL.
NF_API nf_voxels *nf_extract_voxels(const nf_field *field, const nf_extract_options *options,
                                    nf_error *error);

/// Accepts NULL.
NF_API void nf_voxels_free(nf_voxels *voxels);

NF_API nf_layout nf_voxels_layout(const nf_voxels *voxels);

/// How many are solid.
NF_API uint64_t nf_voxels_count(const nf_voxels *voxels);

/// Reads a window of `size` cells from `first` on; x runs fastest, and indices rise with their axes
/// in 2D too. `mask` gets 1 for a solid cell, else 0. Unless it is NULL, `colors` gets four bytes a
/// cell: sRGB and 255, or zeros where it is empty. `host` may be NULL.
NF_API bool nf_voxels_read(const nf_voxels *voxels, const int first[3], const int size[3],
                           uint8_t *mask, uint8_t *colors, const nf_host *host, nf_error *error);

#endif
