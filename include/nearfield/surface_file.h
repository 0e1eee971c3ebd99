/// A field's geometry as a file. The rules of file.h hold here too.
///
/// Triangles go to .glb, .obj, .stl or .ply, a 2D contour to .svg, and voxels to MagicaVoxel's .vox
/// or a .npy array of booleans.
#ifndef NEARFIELD_SURFACE_FILE_H
#define NEARFIELD_SURFACE_FILE_H

#include <nearfield/surface.h>

/// Solid ones in a .vox file, which is put together in memory.
#define NF_MAX_VOX_VOXELS (1 << 28)

typedef enum nf_geometry {
    NF_GEOMETRY_NONE,
    NF_GEOMETRY_TRIANGLES,
    NF_GEOMETRY_CONTOUR,
    NF_GEOMETRY_VOXELS,
} nf_geometry;

/// What a file of this type holds.
NF_API nf_geometry nf_geometry_of_path(const char *path);

/// Fails if `path` is of none of those types (NF_ERROR_ARGUMENT), or cannot be written
/// (NF_ERROR_FILE). Changes nothing on disk: call it before slow work.
NF_API bool nf_check_geometry_output(const char *path, nf_error *error);

/// Counts that do not apply are 0.
typedef struct nf_extract_report {
    nf_layout layout;
    bool is_capped;
    uint64_t vertices; ///< Distinct positions, of triangles or of a contour.
    uint64_t triangles, loops, voxels;
    uint64_t file_bytes;
    double compute_seconds, write_seconds;
} nf_extract_report;

/// Fails if nothing is inside. A mask that replaces a baked .npy file removes its sidecar.
/// `options` and `report` may be NULL.
NF_API bool nf_extract_to_file(const nf_field *field, const nf_extract_options *options,
                               const char *path, nf_extract_report *report, nf_error *error);

#endif
