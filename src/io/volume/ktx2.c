// Khronos KTX 2 textures and volumes, raw or with zstd supercompression.
#include "base/error.h"
#include "base/geometry.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "io/buffer.h"
#include "io/volume/volume.h"

#include <string.h>
#define ZSTD_STATIC_LINKING_ONLY // For the allocator hooks.
#include <zstd.h>
#include <zstd_errors.h>

#define IDENTIFIER "\xABKTX 20\xBB\r\n\x1A\n"

/// Each entry is a 32-bit length, a key and a value, padded to 4 bytes. Texel indices rise with x,
/// y and z, which in KTX's terms is right, up and out.
#define KEY_VALUES                                                                                 \
    "\x13\0\0\0KTXorientation\0ruo\0\0"                                                            \
    "\x14\0\0\0KTXwriter\0Nearfield"

/// With the top row first: right and down.
#define KEY_VALUES_2D                                                                              \
    "\x12\0\0\0KTXorientation\0rd\0\0\0"                                                           \
    "\x14\0\0\0KTXwriter\0Nearfield"

typedef struct ktx2_level {
    uint64_t offset, length, raw_length;
} ktx2_level;

/// With the index of the base level, which is always listed first.
typedef struct ktx2_header {
    char identifier[12];
    uint32_t vk_format, type_size, size[3], layers, faces, levels, supercompression;
    uint32_t descriptor_offset, descriptor_length, key_values_offset, key_values_length;
    uint64_t global_data_offset, global_data_length;
    ktx2_level base;
} ktx2_header;

_Static_assert(sizeof(ktx2_header) == 104 && sizeof KEY_VALUES == sizeof KEY_VALUES_2D &&
                   sizeof KEY_VALUES % 4 == 0,
               "copied as they are");

enum { SUPERCOMPRESSION_NONE = 0, SUPERCOMPRESSION_ZSTD = 2 };
enum { ZSTD_LEVEL = 1, CHUNK_BYTES = 128 << 10 };
enum { ZSTD_BEST_RATIO = 32768 }; ///< A block of 128 kB in 4 bytes.

static const struct {
    uint32_t vk_format, vk_format_rgba, sample, lower, upper;
} formats[] = {
    [NF_FORMAT_F32] = {100, 109, 0xC01F0000, 0xBF800000, 0x3F800000}, // R32_SFLOAT
    [NF_FORMAT_F16] = {76, 97, 0xC00F0000, 0xBF800000, 0x3F800000},   // R16_SFLOAT
    [NF_FORMAT_U16] = {70, 91, 0x000F0000, 0, 65535},                 // R16_UNORM
    [NF_FORMAT_U8] = {9, 37, 0x00070000, 0, 255},                     // R8_UNORM
};

static uint32_t vk_format(const nf_encoding *encoding)
{
    if (encoding->type == NF_MSDF)
        return 0;
    return encoding->type == NF_SDF ? formats[encoding->format].vk_format
                                    : formats[encoding->format].vk_format_rgba;
}

typedef struct compressor {
    ZSTD_CCtx *context;
    uint64_t level_offset;
    char chunk[CHUNK_BYTES];
} compressor;

static void *allocate_for_zstd(void *allocator, size_t size)
{
    return nf_allocate(allocator, size, 1, NULL);
}

static void release_for_zstd(void *allocator, void *memory)
{
    nf_release(allocator, memory);
}

static ZSTD_customMem hooks_for_zstd(const nf_allocator *allocator)
{
    return (ZSTD_customMem){allocate_for_zstd, release_for_zstd, (void *)allocator};
}

static bool fail_for_memory(nf_error *error)
{
    return NF_FAIL(error, NF_ERROR_MEMORY, "out of memory for zstd");
}

/// Writes the data format descriptor, and returns its length in bytes.
static uint32_t describe_texel(const nf_encoding *encoding, uint32_t *words)
{
    static const uint32_t channel_ids[] = {0, 1, 2, 15};
    uint32_t channels = (uint32_t)nf_distance_type_channels(encoding->type);
    uint32_t bits = 8 * (uint32_t)nf_format_bytes(encoding->format);
    uint32_t length = 28 + 16 * channels;
    // One basic block, version 2: the RGB model, BT.709, linear. A sample for each channel follows.
    const uint32_t start[] = {length, 0, (length - 4) << 16 | 2, 0x00010101, 0, channels * bits / 8,
                              0};
    memcpy(words, start, sizeof start);
    for (size_t channel = 0; channel < channels; channel++) {
        const uint32_t sample[] = {formats[encoding->format].sample | channel_ids[channel] << 24 |
                                       (uint32_t)channel * bits,
                                   0, formats[encoding->format].lower,
                                   formats[encoding->format].upper};
        memcpy(words + 7 + 4 * channel, sample, sizeof sample);
    }
    return length;
}

/// Where a level starts, after `end` bytes of file.
static uint64_t align_level(const nf_volume_writer *writer, uint64_t end)
{
    size_t texel_bytes = nf_texel_bytes(&writer->sidecar.info.encoding);
    size_t alignment = writer->compression == NF_COMPRESSION_ZSTD ? 1
                       : texel_bytes > 4                          ? texel_bytes
                                                                  : 4;
    return nf_groups(end, alignment) * alignment;
}

/// Adds all that comes before the texels. Each level fills in its own index once it is written.
static void add_prelude(const nf_volume_writer *writer, nf_buffer *bytes)
{
    const nf_grid_info *info = &writer->sidecar.info;
    const int *size = info->layout.size;
    bool flat = nf_layout_dimension(&info->layout) == 2;
    bool zstd = writer->compression == NF_COMPRESSION_ZSTD;
    uint32_t levels = (uint32_t)writer->sidecar.levels;
    uint32_t descriptor[7 + 4 * 4];
    ktx2_header header = {.vk_format = vk_format(&info->encoding),
                          .type_size = (uint32_t)nf_format_bytes(info->encoding.format),
                          .size = {size[0], size[1], flat ? 0 : size[2]},
                          .faces = 1,
                          .levels = levels,
                          .supercompression = zstd ? SUPERCOMPRESSION_ZSTD : SUPERCOMPRESSION_NONE,
                          .descriptor_offset =
                              (uint32_t)(offsetof(ktx2_header, base) + levels * sizeof(ktx2_level)),
                          .descriptor_length = describe_texel(&info->encoding, descriptor),
                          .key_values_length = sizeof KEY_VALUES};
    header.key_values_offset = header.descriptor_offset + header.descriptor_length;
    memcpy(header.identifier, IDENTIFIER, sizeof header.identifier);
    nf_buffer_add(bytes, &header, sizeof header);
    for (uint32_t level = 1; level < levels; level++)
        nf_buffer_add(bytes, &(ktx2_level){0}, sizeof(ktx2_level));
    nf_buffer_add(bytes, descriptor, header.descriptor_length);
    nf_buffer_add(bytes, flat ? KEY_VALUES_2D : KEY_VALUES, sizeof KEY_VALUES);
}

static bool reserve_levels(nf_volume_writer *writer, nf_error *error)
{
    uint64_t end = writer->output->size;
    for (int level = writer->sidecar.levels - 1; level >= 0; level--) {
        nf_grid_info info = nf_mip_level(&writer->sidecar.info, level);
        end = align_level(writer, end) + nf_grid_bytes(&info);
    }
    return nf_output_reserve(writer->output, end - writer->output->size, error);
}

static bool begin(nf_volume_writer *writer, nf_error *error)
{
    nf_buffer prelude = {.allocator = writer->allocator};
    add_prelude(writer, &prelude);
    bool written = nf_buffer_flush(&prelude, writer->output, error);
    nf_buffer_free(&prelude);
    if (!written || writer->compression == NF_COMPRESSION_NONE)
        return written && reserve_levels(writer, error);

    compressor *zstd = writer->state = nf_allocate(writer->allocator, 1, sizeof *zstd, error);
    if (!zstd)
        return false;
    zstd->context = ZSTD_createCCtx_advanced(hooks_for_zstd(writer->allocator));
    if (!zstd->context)
        return fail_for_memory(error);
    ZSTD_CCtx_setParameter(zstd->context, ZSTD_c_compressionLevel, ZSTD_LEVEL);
    ZSTD_CCtx_setParameter(zstd->context, ZSTD_c_checksumFlag, 1);
    return true;
}

static bool compress(nf_volume_writer *writer, ZSTD_inBuffer input, ZSTD_EndDirective directive,
                     nf_error *error)
{
    compressor *zstd = writer->state;
    size_t unflushed;
    do {
        ZSTD_outBuffer chunk = {zstd->chunk, sizeof zstd->chunk, 0};
        unflushed = ZSTD_compressStream2(zstd->context, &chunk, &input, directive);
        if (ZSTD_isError(unflushed))
            return fail_for_memory(error);
        if (!nf_output_append(writer->output, chunk.dst, chunk.pos, error))
            return false;
    } while (input.pos < input.size || unflushed > 0);
    return true;
}

static bool begin_level(nf_volume_writer *writer, nf_error *error)
{
    compressor *zstd = writer->state;
    nf_output *output = writer->output;
    if (zstd) {
        zstd->level_offset = output->size;
        ZSTD_CCtx_setPledgedSrcSize(zstd->context, nf_grid_bytes(&writer->level_info));
    }
    static const char padding[16];
    return nf_output_append(output, padding, align_level(writer, output->size) - output->size,
                            error);
}

static bool end_level(nf_volume_writer *writer, nf_error *error)
{
    const compressor *zstd = writer->state;
    if (zstd && !compress(writer, (ZSTD_inBuffer){"", 0, 0}, ZSTD_e_end, error))
        return false;
    ktx2_level index = {.raw_length = nf_grid_bytes(&writer->level_info)};
    index.length = zstd ? writer->output->size - zstd->level_offset : index.raw_length;
    index.offset = writer->output->size - index.length;
    return nf_output_patch(writer->output,
                           offsetof(ktx2_header, base) + writer->level * sizeof index, &index,
                           sizeof index, error);
}

static bool write_slices(void *user, const void *texels, int first, int count, nf_error *error)
{
    nf_volume_writer *writer = user;
    if (first == 0 && !begin_level(writer, error))
        return false;
    size_t size = (size_t)count * nf_slice_bytes(&writer->level_info);
    if (writer->state ? !compress(writer, (ZSTD_inBuffer){texels, size, 0}, ZSTD_e_continue, error)
                      : !nf_output_append(writer->output, texels, size, error))
        return false;
    return first + count < writer->level_info.layout.size[2] || end_level(writer, error);
}

static bool end(nf_volume_writer *writer, bool whole, nf_error *error)
{
    (void)error;
    compressor *zstd = writer->state;
    if (zstd)
        ZSTD_freeCCtx(zstd->context);
    nf_release(writer->allocator, zstd);
    return whole;
}

static bool fail_as_damaged(const char *cause, nf_error *error)
{
    return NF_FAIL(error, NF_ERROR_INPUT, "the texels are damaged (%s); bake the volume again",
                   cause);
}

static bool decompress(nf_volume_reader *reader, const ktx2_header *header, ZSTD_DCtx *context,
                       char *chunk, nf_error *error)
{
    ZSTD_outBuffer texels = {nf_volume_allocate(reader, error), header->base.raw_length, 0};
    if (!texels.dst)
        return false;
    size_t wanted = 1;
    for (uint64_t done = 0; done < header->base.length; done += CHUNK_BYTES) {
        uint64_t left = header->base.length - done;
        ZSTD_inBuffer input = {chunk, left < CHUNK_BYTES ? left : CHUNK_BYTES, 0};
        if (!nf_host_continues(reader->host, error) ||
            !nf_input_read(&reader->input, header->base.offset + done, chunk, input.size, error))
            return false;
        // Too many texels end this too: zstd reports an error when calls make no progress.
        while (input.pos < input.size) {
            wanted = ZSTD_decompressStream(context, &texels, &input);
            if (ZSTD_getErrorCode(wanted) == ZSTD_error_memory_allocation)
                return fail_for_memory(error);
            if (ZSTD_isError(wanted))
                return fail_as_damaged(ZSTD_getErrorName(wanted), error);
        }
    }
    return (wanted == 0 && texels.pos == texels.size) || fail_as_damaged("they end early", error);
}

static bool read_compressed(nf_volume_reader *reader, const ktx2_header *header, nf_error *error)
{
    if (!nf_input_holds(&reader->input, header->base.offset, header->base.length, error))
        return false;
    if (header->base.raw_length / ZSTD_BEST_RATIO > header->base.length)
        return fail_as_damaged("too few bytes for the size", error);
    const nf_allocator *allocator = &reader->host->allocator;
    ZSTD_DCtx *context = ZSTD_createDCtx_advanced(hooks_for_zstd(allocator));
    char *chunk = nf_allocate(allocator, CHUNK_BYTES, 1, NULL);
    bool read = context && chunk ? decompress(reader, header, context, chunk, error)
                                 : fail_for_memory(error);
    nf_release(allocator, chunk);
    ZSTD_freeDCtx(context);
    return read;
}

static bool read_volume(nf_volume_reader *reader, nf_error *error)
{
    ktx2_header header;
    if (!nf_input_read(&reader->input, 0, &header, sizeof header, error))
        return false;
    bool zstd = header.supercompression == SUPERCOMPRESSION_ZSTD;
    if (memcmp(header.identifier, IDENTIFIER, sizeof header.identifier) != 0 || header.layers > 1 ||
        header.faces != 1 || (!zstd && header.supercompression != SUPERCOMPRESSION_NONE))
        return NF_FAIL(error, NF_ERROR_INPUT,
                       "not a raw or zstd KTX2 volume; bake the volume again");
    const nf_grid_info *info = &reader->sidecar.info;
    const uint64_t size[3] = {header.size[0], header.size[1],
                              header.size[2] + (nf_layout_dimension(&info->layout) == 2)};
    bool same_format = header.vk_format == vk_format(&info->encoding);
    if (!nf_volume_check(reader, size, same_format, error))
        return false;
    if (header.base.raw_length != nf_grid_bytes(info) || header.base.offset < sizeof header)
        return fail_as_damaged("their length or place is wrong", error);
    return zstd ? read_compressed(reader, &header, error)
                : nf_volume_read_raw(reader, header.base.offset, error);
}

const nf_volume_type nf_ktx2_type = {.extension = ".ktx2",
                                     .formats = NF_HOLDS_ALL,
                                     .mip_order = NF_SMALLEST_FIRST,
                                     .takes_zstd = true,
                                     .lacks_three_channels = true,
                                     .read = read_volume,
                                     .begin = begin,
                                     .write = write_slices,
                                     .end = end};
