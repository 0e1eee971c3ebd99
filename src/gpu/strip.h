// The rows of a picture that are drawn together. Compiles as C and as OpenCL C.
#ifndef NF_GPU_STRIP_H
#define NF_GPU_STRIP_H

/// A group draws a square of this many pixels a side, and a bundle of rays is half as wide.
#define NF_PATCH 8
#define NF_BUNDLE 4

typedef struct nf_strip {
    int picture[2]; ///< Its width and height.
    int first[2];   ///< The pixel at the strip's top left, which may lie outside the picture.
    int size[2];
    int border;   ///< The pixels at each side that are drawn only to find edges.
    int samples;  ///< Of each pixel, in the pass at hand.
    int from, to; ///< The samples that one launch adds.
} nf_strip;

#endif
