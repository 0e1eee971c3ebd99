// A mesh's surfaces on the card: see mesh/surface.h. Compiles as C and as OpenCL C.
#ifndef NF_GPU_TREE_H
#define NF_GPU_TREE_H

#include "gpu/volume.h"

#define NF_TREE_LEVELS 8

/// A triangle's numbers and a box's lie side by side, padded to so many floats.
#define NF_TRIANGLE_FLOATS 20
#define NF_BOX_FLOATS 16

/// A work-group fills a cube of this many samples a side.
#define NF_CUBE_SIDE 8

typedef struct nf_tree {
    int top;
    unsigned counts[NF_TREE_LEVELS];
    unsigned starts[NF_TREE_LEVELS]; ///< Where each level's groups begin, in one array of them all.
} nf_tree;

/// What turns a distance to a surface, in its local units, into a field's value.
typedef struct nf_finish {
    float band; ///< Local units.
    float unit, radius;
    int merges; ///< Keep the value that is there, if it is less.
} nf_finish;

/// The samples of a grid along x, in the local units of a hull.
typedef struct nf_row_samples {
    float start, inverse_pitch;
} nf_row_samples;

/// local = (point + shift) * scale
typedef struct nf_placing {
    float shift[3];
    float scale;
} nf_placing;

#define NF_MOST_LAYERS 3

/// A whole mesh, to be drawn.
typedef struct nf_mesh_scene {
    int layer_count;
    nf_tree trees[NF_MOST_LAYERS], hull;
    nf_placing placings[NF_MOST_LAYERS], hull_placing;
    nf_finish finishes[NF_MOST_LAYERS];
    nf_volume sketch;  ///< See nf_sketch.
    float sketch_cell; ///< In the field's values.
} nf_mesh_scene;

#endif
