// The cells that a formula is pruned for. Compiles as C and as OpenCL C.
//
// Each cell has a list of the links that can matter in it. A cell of one level is divided into a
// group's worth of cells of the next, whose lists are pruned from its list.
#ifndef NF_GPU_CELLS_H
#define NF_GPU_CELLS_H

/// An entry of a list has its link's kind in these low bits. The rest say which float4 its
/// constants start at.
#define NF_KIND_BITS 12

/// The samples along each side of a bake's smallest cells.
#define NF_CELL_SAMPLES 8

/// Space, cut along each axis into slices.
typedef struct nf_slicing {
    int count[3];
    int lows[3], highs[3]; ///< Where each axis's slices' bounds start, in an array of floats.
} nf_slicing;

typedef struct nf_cell_level {
    int count[3];
    int side[3]; ///< In slices.
    int first;   ///< Among the cells of all levels. Cell 0 has every link, and stands for any.
} nf_cell_level;

/// A warp's outermost slices end here, where squares are still finite.
#define NF_WARP_REACH 1e18f

/// Slices that cover space, and are thinnest at a centre. A coordinate is in the slice
/// floor((u + 1) count / 2), where u = t / sqrt(1 + t²) and t = coordinate x scale + shift.
typedef struct nf_warp {
    float scale[3], shift[3];
    int count[3];
    int first; ///< Of the cells, which are one slice wide.
} nf_warp;

#endif
