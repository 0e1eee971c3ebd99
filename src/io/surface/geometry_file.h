// What the writers of triangles, contours and voxels share.
#ifndef NF_IO_GEOMETRY_FILE_H
#define NF_IO_GEOMETRY_FILE_H

#include "io/buffer.h"

#include <nearfield/surface_file.h>

/// Bytes on their way to a file.
typedef struct nf_geometry_file {
    const nf_field *field;
    const nf_host *host;
    nf_output output;
    nf_buffer buffer;
    nf_error *error;
} nf_geometry_file;

/// Writes the buffer out, unless the host wants to stop.
bool nf_geometry_flush(nf_geometry_file *file);

/// Call it after each small addition to the buffer.
static inline bool nf_geometry_drain(nf_geometry_file *file)
{
    return file->buffer.size < 1 << 18 || nf_geometry_flush(file);
}

/// The vertex that has this one's position, among those that are no repeats.
static inline uint32_t nf_original_vertex(const nf_isosurface *surface, uint32_t vertex)
{
    size_t count = surface->original_count;
    return vertex < count ? vertex : surface->originals[vertex - count];
}

/// Each may leave the end of the file in the buffer.
bool nf_write_glb(nf_geometry_file *file, const nf_isosurface *surface);
bool nf_write_obj(nf_geometry_file *file, const nf_isosurface *surface);
bool nf_write_ply(nf_geometry_file *file, const nf_isosurface *surface);
bool nf_write_stl(nf_geometry_file *file, const nf_isosurface *surface);
bool nf_write_svg(nf_geometry_file *file, const nf_isolines *lines);
bool nf_write_vox(nf_geometry_file *file, const nf_voxels *voxels);
bool nf_write_mask(nf_geometry_file *file, const nf_voxels *voxels);

#endif
