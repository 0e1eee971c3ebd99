// Grids as .npy arrays of shape (depth, height, width), (height, width) or (height, width,
// channels).
#include "field/texels.h"
#include "io/npy.h"
#include "io/volume/volume.h"

static nf_npy_item item_for(nf_format format)
{
    return (nf_npy_item){nf_format_is_integer(format) ? 'u' : 'f', nf_format_bytes(format)};
}

/// Returns the rank.
static int find_shape(const nf_grid_info *info, uint64_t shape[3])
{
    int rank = 0;
    for (int axis = nf_layout_dimension(&info->layout) - 1; axis >= 0; axis--)
        shape[rank++] = info->layout.size[axis];
    if (info->encoding.type != NF_SDF)
        shape[rank++] = nf_distance_type_channels(info->encoding.type);
    return rank;
}

static bool begin(nf_volume_writer *writer, nf_error *error)
{
    const nf_grid_info *info = &writer->sidecar.info;
    uint64_t shape[NF_NPY_MAX_RANK];
    int rank = find_shape(info, shape);
    nf_npy_header header = nf_npy_make_header(item_for(info->encoding.format), rank, shape);
    return nf_volume_begin_raw(writer, &header, sizeof header, error);
}

/// Arithmetic in NumPy widens an array, so a wider type of the sidecar's kind is welcome. Another
/// of our own texel types is more likely a sidecar from another bake.
static bool is_widened(nf_npy_item item, nf_npy_item texel)
{
    if (texel.kind == 'f')
        return item.kind == 'f' && item.size == sizeof(double);
    return item.kind == 'i' || (item.kind == 'u' && item.size > sizeof(uint16_t));
}

static bool read_volume(nf_volume_reader *reader, nf_error *error)
{
    nf_npy_array array;
    if (!nf_npy_read_header(&reader->input, &array, error))
        return false;
    nf_format *format = &reader->sidecar.info.encoding.format;
    bool widened = is_widened(array.item, item_for(*format));
    uint64_t shape[NF_NPY_MAX_RANK] = {0};
    if (find_shape(&reader->sidecar.info, shape) != array.rank ||
        memcmp(shape, array.shape, sizeof shape) != 0)
        return nf_fail_as_mismatched("size", error);
    if (!widened && !nf_npy_same_item(array.item, item_for(*format)))
        return nf_fail_as_mismatched("texel format", error);
    if (widened && *format == NF_FORMAT_F16)
        *format = NF_FORMAT_F32;
    void *texels = nf_volume_allocate(reader, error);
    return texels && nf_npy_read_items(&reader->input, &array, item_for(*format), texels, error);
}

const nf_volume_type nf_npy_type = {.extension = ".npy",
                                    .formats = NF_HOLDS_ALL,
                                    .read = read_volume,
                                    .begin = begin,
                                    .write = nf_volume_write_raw};
