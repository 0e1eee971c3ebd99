#include "io/volume/volume.h"

#include "base/error.h"
#include "base/geometry.h"
#include "field/grid.h"

const nf_volume_type *nf_volume_type_of(const char *path)
{
    const nf_volume_type *types[] = {&nf_npy_type, &nf_dds_type,  &nf_ktx2_type, &nf_png_type,
                                     &nf_exr_type, &nf_nrrd_type, &nf_vf_type,   &nf_vdb_type,
                                     &nf_nfw_type, NULL};
    const nf_volume_type **type = types;
    while (*type && !nf_path_has_extension(path, (*type)->extension))
        type++;
    return *type;
}

bool nf_volume_read(const nf_volume_type *type, nf_volume_reader *reader, nf_error *error)
{
    const nf_grid_info *info = &reader->sidecar.info;
    if (!(type->formats & NF_HOLDS(info->encoding.format)))
        return nf_fail_as_mismatched("texel format", error);
    if (type->lacks_2d && nf_layout_dimension(&info->layout) == 2)
        return nf_fail_as_mismatched("size", error);
    return type->read(reader, error);
}

size_t nf_slice_bytes(const nf_grid_info *info)
{
    return nf_grid_bytes(info) / (size_t)info->layout.size[2];
}

int nf_mip_count(const nf_layout *layout)
{
    int count = 1;
    while ((layout->size[0] | layout->size[1] | layout->size[2]) >> count)
        count++;
    return count;
}

nf_grid_info nf_mip_level(const nf_grid_info *info, int level)
{
    nf_grid_info result = *info;
    for (int axis = 0; axis < 3; axis++)
        result.layout.size[axis] = nf_max_int(info->layout.size[axis] >> level, 1);
    return result;
}

bool nf_fail_as_mismatched(const char *what, nf_error *error)
{
    return NF_FAIL(error, NF_ERROR_INPUT,
                   "its %s does not match its sidecar; put the right " NF_SIDECAR_SUFFIX
                   " file beside it, or bake the volume again",
                   what);
}

bool nf_volume_check(const nf_volume_reader *reader, const uint64_t size[3], bool same_format,
                     nf_error *error)
{
    for (int axis = 0; axis < 3; axis++)
        if (size[axis] != (uint64_t)reader->sidecar.info.layout.size[axis])
            return nf_fail_as_mismatched("size", error);
    return same_format || nf_fail_as_mismatched("texel format", error);
}

void *nf_volume_allocate(nf_volume_reader *reader, nf_error *error)
{
    void *texels = NULL;
    reader->grid =
        nf_grid_allocate(&reader->sidecar.info, &texels, &reader->host->allocator, error);
    return reader->grid ? texels : NULL;
}

bool nf_volume_read_raw(nf_volume_reader *reader, uint64_t offset, nf_error *error)
{
    size_t size = nf_grid_bytes(&reader->sidecar.info);
    if (!nf_input_holds(&reader->input, offset, size, error))
        return false;
    void *texels = nf_volume_allocate(reader, error);
    return texels && nf_input_read(&reader->input, offset, texels, size, error);
}

bool nf_volume_begin_raw(nf_volume_writer *writer, const void *header, size_t size, nf_error *error)
{
    uint64_t total = size;
    for (int level = 0; level < writer->sidecar.levels; level++) {
        nf_grid_info info = nf_mip_level(&writer->sidecar.info, level);
        total += nf_grid_bytes(&info);
    }
    return nf_output_reserve(writer->output, total, error) &&
           nf_output_append(writer->output, header, size, error);
}

bool nf_volume_write_raw(void *user, const void *texels, int first, int count, nf_error *error)
{
    (void)first;
    nf_volume_writer *writer = user;
    size_t size = (size_t)count * nf_slice_bytes(&writer->level_info);
    return nf_output_append(writer->output, texels, size, error);
}
