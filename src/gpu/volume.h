// A 3D grid on the card. Compiles as C and as OpenCL C.
#ifndef NF_GPU_VOLUME_H
#define NF_GPU_VOLUME_H

typedef struct nf_volume {
    int size[3];
    float first[3]; ///< Where the first sample stands, from the picture's origin.
    float spacing[3];
    float margins[3][2]; ///< See nf_grid_margin.
    int bytes;           ///< Of a texel.
    int is_integer;
    float scale, offset; ///< From a texel as it is stored, even an integer, to its distance.
} nf_volume;

#endif
