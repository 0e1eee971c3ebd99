// The passes of a distance transform on the card. Compiles as C and as OpenCL C.
#ifndef NF_GPU_LINES_H
#define NF_GPU_LINES_H

/// The samples of a line that have the same candidates.
#define NF_LINE_GROUP 8

/// Rows of an image of one channel, and which of their pixels are inside.
typedef struct nf_mask_rows {
    int width, count;
    int bytes; ///< Of a pixel: 1 or 2 for integers, 4 for floats.
    float level;
    int invert, tile;
} nf_mask_rows;

/// Lines that run across rows, in an array of [sheets][length][width].
typedef struct nf_lines {
    int width, length, sheets;
    int tile;
    float weight;
    /// The last pass writes min(root * scale - inset, longest), with the sign.
    int is_last;
    float scale, inset, longest;
} nf_lines;

#endif
