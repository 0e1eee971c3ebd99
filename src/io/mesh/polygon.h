// Splitting a face into triangles. Assimp's own step leaves holes and overlaps where corners are
// in line with each other, as they are in most CAD faces.
#ifndef NF_IO_POLYGON_H
#define NF_IO_POLYGON_H

#include <nearfield/base.h>

typedef struct nf_polygon_corner {
    double x, y; ///< In the face's plane, where it winds anticlockwise.
    uint32_t previous, next;
    uint32_t next_blocker; ///< Links the corners of one strip that are not convex.
    uint32_t strip_start;  ///< The first of those in the strip with this corner's number.
    bool clipped;
} nf_polygon_corner;

/// Fails for a face of too many corners: at worst, the time grows with their square.
bool nf_polygon_check(size_t count, nf_error *error);

/// Writes the indices of `count` - 2 triangles that wind as the face does and share all its edges,
/// even if it crosses itself. `count` is at least 3, and `scratch` has room for as many corners.
void nf_polygon_split(const double *vertices, const uint32_t *indices, uint32_t count,
                      nf_polygon_corner *scratch, uint32_t *triangles);

#endif
