// What the kernels of a world's shadows and clipmaps are told. Compiles as C and as OpenCL C.
#ifndef NF_GPU_LEVEL_JOBS_H
#define NF_GPU_LEVEL_JOBS_H

/// NF_SHADOW_TILE.
#define NF_GPU_TILE 16

/// The most instances in a tile's list. The pixels of a tile with more search the tree themselves.
#define NF_GPU_LISTED 64

/// Some rows of a picture. Places are measured from `origin`.
typedef struct nf_shadow_strip {
    int width, height; ///< Of the whole picture.
    int columns;       ///< Of tiles.
    int first, count;  ///< The rows to shade.
    int first_sent;    ///< The first row of the positions or depths.
    float origin[3];
} nf_shadow_strip;

typedef struct nf_camera_on_card {
    int has_depths, has_normals;
    int reversed_depth;
    /// Takes pixels across and down from the middle, the depth from the far end, and 1 to a place
    /// and its divisor.
    float unproject[4][4];
    float eye[3];
    float limit; ///< NF_MAX_WORLD_EXTENT.
} nf_camera_on_card;

/// As nf_lighting.
typedef struct nf_light_on_card {
    int is_lamp, culls, counts;
    float coarse[3], fine[3]; ///< Their sum is the direction to the sun, or the lamp's centre.
    float size, reach, occlusion_reach;
} nf_light_on_card;

/// A work-group's NF_GPU_GROUP cells are a cube with this side.
#define NF_GPU_CELL_CUBE 4

typedef struct nf_piece_on_card {
    int first[3], size[3];
    int first_group, first_texel;
    float coarse, fine; ///< Their sum is a cell's side.
    float band;
} nf_piece_on_card;

#endif
