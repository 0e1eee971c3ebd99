// DirectDraw Surface textures and volumes, with the DX10 header.
#include "base/error.h"
#include "io/volume/volume.h"

#include <string.h>

typedef struct dds_header {
    char magic[4];
    uint32_t header_size, flags, height, width, pitch, depth, mip_count, reserved[11];
    uint32_t pixel_format_size, pixel_format_flags;
    char four_cc[4];
    uint32_t bit_count, masks[4];
    uint32_t caps[4], reserved_too;
    uint32_t dxgi_format, dimension, misc_flags, array_size, alpha_mode;
} dds_header;

_Static_assert(sizeof(dds_header) == 148, "the header is copied as it is");

enum {
    FLAGS_CAPS_SIZE_PITCH_FORMAT = 0x100F,
    FLAG_MIP_COUNT = 0x20000,
    FLAG_DEPTH = 0x800000,
    PIXEL_FORMAT_FOUR_CC = 4,
    CAPS_COMPLEX = 0x8, ///< Optional without mips, but OpenImageIO refuses a volume that lacks it.
    CAPS_TEXTURE = 0x1000,
    CAPS_MIPS = 0x400000,
    CAPS_VOLUME = 0x200000,
    DIMENSION_2D = 3,
    DIMENSION_3D = 4,
};

static uint32_t dxgi_format(const nf_encoding *encoding)
{
    static const uint32_t formats[][2] = {
        [NF_FORMAT_F32] = {41, 2},  // R32_FLOAT, R32G32B32A32_FLOAT
        [NF_FORMAT_F16] = {54, 10}, // R16_FLOAT, R16G16B16A16_FLOAT
        [NF_FORMAT_U16] = {56, 11}, // R16_UNORM, R16G16B16A16_UNORM
        [NF_FORMAT_U8] = {61, 28},  // R8_UNORM, R8G8B8A8_UNORM
    };
    return encoding->type == NF_MSDF ? 0 : formats[encoding->format][encoding->type == NF_MTSDF];
}

static bool begin(nf_volume_writer *writer, nf_error *error)
{
    const int *size = writer->sidecar.info.layout.size;
    const nf_encoding *encoding = &writer->sidecar.info.encoding;
    bool flat = nf_layout_dimension(&writer->sidecar.info.layout) == 2;
    dds_header header = {.magic = {'D', 'D', 'S', ' '},
                         .header_size = 124,
                         .flags = FLAGS_CAPS_SIZE_PITCH_FORMAT | (flat ? 0 : FLAG_DEPTH),
                         .height = size[1],
                         .width = size[0],
                         .pitch = (uint32_t)(size[0] * nf_texel_bytes(encoding)),
                         .depth = size[2],
                         .mip_count = writer->sidecar.levels,
                         .pixel_format_size = 32,
                         .pixel_format_flags = PIXEL_FORMAT_FOUR_CC,
                         .four_cc = {'D', 'X', '1', '0'},
                         .caps = {CAPS_TEXTURE | (flat ? 0 : CAPS_COMPLEX), flat ? 0 : CAPS_VOLUME},
                         .dxgi_format = dxgi_format(encoding),
                         .dimension = flat ? DIMENSION_2D : DIMENSION_3D,
                         .array_size = 1};
    if (header.mip_count > 1) {
        header.flags |= FLAG_MIP_COUNT;
        header.caps[0] |= CAPS_COMPLEX | CAPS_MIPS;
    }
    return nf_volume_begin_raw(writer, &header, sizeof header, error);
}

static bool read_volume(nf_volume_reader *reader, nf_error *error)
{
    dds_header header;
    if (!nf_input_read(&reader->input, 0, &header, sizeof header, error))
        return false;
    bool flat = nf_layout_dimension(&reader->sidecar.info.layout) == 2;
    if (memcmp(header.magic, "DDS ", 4) != 0 || memcmp(header.four_cc, "DX10", 4) != 0 ||
        header.dimension != (flat ? DIMENSION_2D : DIMENSION_3D))
        return NF_FAIL(error, NF_ERROR_INPUT, "not a DDS %s with a DX10 header; bake it again",
                       flat ? "texture" : "volume");
    const uint64_t size[3] = {header.width, header.height, flat ? 1 : header.depth};
    bool same_format = header.dxgi_format == dxgi_format(&reader->sidecar.info.encoding);
    return nf_volume_check(reader, size, same_format, error) &&
           nf_volume_read_raw(reader, sizeof header, error);
}

const nf_volume_type nf_dds_type = {.extension = ".dds",
                                    .formats = NF_HOLDS_ALL,
                                    .mip_order = NF_LARGEST_FIRST,
                                    .lacks_three_channels = true,
                                    .read = read_volume,
                                    .begin = begin,
                                    .write = nf_volume_write_raw};
