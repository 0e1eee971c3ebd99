// Triangles as binary STL and PLY, and voxels as a .npy mask.
#include "base/vector.h"
#include "io/npy.h"
#include "io/surface/geometry_file.h"

#include <stdio.h>

enum { MASK_SLAB_CELLS = 1 << 22 };

bool nf_write_stl(nf_geometry_file *file, const nf_isosurface *surface)
{
    const char header[80] = "Nearfield " NF_VERSION;
    nf_buffer_add(&file->buffer, header, sizeof header);
    nf_buffer_add(&file->buffer, &(uint32_t){(uint32_t)surface->triangle_count}, sizeof(uint32_t));
    for (size_t i = 0; i < surface->triangle_count; i++) {
        float record[13] = {0}; // The normal, the corners, and two bytes of nothing.
        nf_corners corners;
        for (int k = 0; k < 3; k++) {
            const float *position = surface->positions + 3 * (size_t)surface->indices[3 * i + k];
            for (int axis = 0; axis < 3; axis++)
                corners.at[k].at[axis] = record[3 + 3 * k + axis] = position[axis];
        }
        nf_point normal = nf_unit(nf_area_vector(&corners));
        for (int axis = 0; axis < 3; axis++)
            record[axis] = (float)normal.at[axis];
        nf_buffer_add(&file->buffer, record, 50);
        if (!nf_geometry_drain(file))
            return false;
    }
    return true;
}

static void add_ply_header(nf_buffer *buffer, const nf_isosurface *surface, const char *type)
{
    char header[512];
    snprintf(header, sizeof header,
             "ply\nformat binary_little_endian 1.0\ncomment Nearfield " NF_VERSION "\n"
             "element vertex %zu\nproperty %s x\nproperty %s y\nproperty %s z\n"
             "property float nx\nproperty float ny\nproperty float nz\n%s"
             "element face %zu\nproperty list uchar int vertex_indices\nend_header\n",
             surface->vertex_count, type, type, type,
             surface->colors ? "property uchar red\nproperty uchar green\nproperty uchar blue\n"
                             : "",
             surface->triangle_count);
    nf_buffer_add_text(buffer, header);
}

bool nf_write_ply(nf_geometry_file *file, const nf_isosurface *surface)
{
    nf_buffer *bytes = &file->buffer;
    const double *origin = surface->origin;
    bool is_far = origin[0] != 0 || origin[1] != 0 || origin[2] != 0;
    add_ply_header(bytes, surface, is_far ? "double" : "float");
    for (size_t i = 0; i < surface->vertex_count; i++) {
        const float *position = surface->positions + 3 * i;
        for (int axis = 0; is_far && axis < 3; axis++)
            nf_buffer_add(bytes, &(double){origin[axis] + position[axis]}, sizeof(double));
        if (!is_far)
            nf_buffer_add(bytes, position, 3 * sizeof(float));
        nf_buffer_add(bytes, surface->normals + 3 * i, 3 * sizeof(float));
        if (surface->colors)
            nf_buffer_add(bytes, surface->colors + 4 * i, 3);
        if (!nf_geometry_drain(file))
            return false;
    }
    for (size_t i = 0; i < surface->triangle_count; i++) {
        nf_buffer_add(bytes, "\3", 1);
        nf_buffer_add(bytes, surface->indices + 3 * i, 3 * sizeof(uint32_t));
        if (!nf_geometry_drain(file))
            return false;
    }
    return true;
}

/// A slab is whole layers across the last axis: slices or, in 2D, rows from the top down.
static bool write_slabs(nf_geometry_file *file, const nf_voxels *voxels, int layers, uint8_t *mask)
{
    nf_layout layout = nf_voxels_layout(voxels);
    int axis = nf_layout_dimension(&layout) - 1, total = layout.size[axis];
    size_t cells = (size_t)layout.size[0] * (size_t)(axis == 2 ? layout.size[1] : 1);
    for (int done = 0; done < total; done += layers) {
        int first[3] = {0}, size[3] = {layout.size[0], layout.size[1], 1};
        size[axis] = nf_min_int(layers, total - done);
        first[axis] = axis == 2 ? done : total - done - size[axis];
        if (!nf_voxels_read(voxels, first, size, mask, NULL, file->host, file->error))
            return false;
        for (int i = 0; i < size[axis]; i++) {
            nf_buffer_add(&file->buffer, mask + cells * (axis == 2 ? i : size[axis] - 1 - i),
                          cells);
            if (!nf_geometry_drain(file))
                return false;
        }
    }
    return true;
}

bool nf_write_mask(nf_geometry_file *file, const nf_voxels *voxels)
{
    nf_layout layout = nf_voxels_layout(voxels);
    int rank = nf_layout_dimension(&layout);
    uint64_t shape[3] = {layout.size[2], layout.size[1], layout.size[0]};
    nf_npy_header header = nf_npy_make_header((nf_npy_item){'b', 1}, rank, shape + 3 - rank);
    nf_buffer_add(&file->buffer, &header, sizeof header);

    size_t cells = shape[2] * (rank == 3 ? shape[1] : 1);
    size_t layers = nf_min_size(nf_groups(MASK_SLAB_CELLS, cells), shape[3 - rank]);
    uint8_t *mask = nf_allocate(&file->host->allocator, layers, cells, file->error);
    bool done = mask && write_slabs(file, voxels, (int)layers, mask);
    nf_release(&file->host->allocator, mask);
    return done;
}
