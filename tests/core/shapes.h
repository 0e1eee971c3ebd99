// Test meshes, and checks of their fields against the oracle.
#ifndef NF_TESTS_SHAPES_H
#define NF_TESTS_SHAPES_H

#include "support.h"

/// Triangles with nine coordinates each. Starts as zeros; free `corners`.
typedef struct soup {
    double *corners;
    size_t count;
    bool overlaps; ///< Some faces may be buried, so depths inside may exceed the oracle's.
} soup;

void add_triangle(soup *mesh, const double a[3], const double b[3], const double c[3]);
void add_box(soup *mesh, nf_box box);

/// With its corners on the axes.
void add_octahedron(soup *mesh, double radius);

/// Around the z axis and within -1..1, with `bumps` the share by which its tube's radius varies.
void add_torus(soup *mesh, int around, int across, double bumps);

/// That torus with a hole, among boxes that touch, a sheet and a cracked, inverted octahedron.
void add_wreck(soup *mesh, int around, int across);

void flip_triangles(soup *mesh, size_t first);
void move_triangles(soup *mesh, size_t first, double scale, const double shift[3]);
void turn_triangles(soup *mesh, size_t first, uint64_t *seed);

nf_triangles triangles_of(const soup *mesh);
nf_field *field_of(const soup *mesh, nf_sign sign);
nf_bake_options options_for(nf_layout layout);
nf_layout cube_layout(int size, double low, double high);

/// The centre of the cell with this index among the texels.
void cell_centre(const nf_layout *layout, size_t index, double point[3]);

/// Fails unless `distance` is within `tolerance` of the oracle's and, further than that from the
/// surface, has the sign of its winding number.
void check_distance(const soup *mesh, const double point[3], double distance, double tolerance);

/// Bakes the mesh and checks it to 0.001 cell, at every cell or, if they are more, `most` of them.
void check_bake(const soup *mesh, nf_layout layout, size_t most);

#endif
