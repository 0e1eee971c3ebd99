// A window of a grid, and how its distances become texels. Compiles as C and as OpenCL C.
#ifndef NF_GPU_WINDOW_H
#define NF_GPU_WINDOW_H

typedef struct nf_window_on_card {
    int first[3];
    int size[3];
} nf_window_on_card;

typedef struct nf_texel_map {
    int size[3];  ///< Of the texels, in the order in which they are stored.
    int start;    ///< The distance of the first texel.
    int steps[3]; ///< From there to that of the next texel along each axis.
    int bytes;    ///< Of a texel.
    int is_integer;
    float gain, bias;
} nf_texel_map;

#endif
