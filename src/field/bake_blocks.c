// Cutting a grid into blocks, and baking one: the field is restricted to it and fills it.
// The blocks depend on the grid alone, so no choice of threads or slabs can change a byte.
#include "field/bake.h"

#include "base/parallel.h"
#include "field/texels.h"

/// The error allowed in a distance, in cells.
#define TOLERANCE 0.001

enum {
    FEW_BLOCKS = 32,    // A grid with fewer gets thinner blocks, to keep threads busy.
    LEAST_SIDE_2D = 32, // But none smaller than this in 2D.
    LARGE_LENGTH = 512, // Blocks of a field with `restrict_to_each`, which are filled in
    LARGE_WIDTH = 64,   // parts. In 3D they are half as long.
    FEW_LARGE_BLOCKS_2D = 4,
    MOST_LAYER_TEXELS = 1 << 26, // Bounds the memory of a slab, which is one layer or more.
};

/// Texels that are laid out as a grid's, and start at cell `first` of the one being baked.
typedef struct target {
    unsigned char *texels;
    const nf_layout *layout;
    int first[3];
} target;

static size_t target_index(const target *into, const nf_block *block, int y, int z)
{
    return nf_texel_index(into->layout, block->first[0] - into->first[0],
                          block->first[1] + y - into->first[1],
                          block->first[2] + z - into->first[2]);
}

static size_t slice_texels(const nf_layout *layout)
{
    return (size_t)layout->size[0] * (size_t)layout->size[1];
}

static size_t count_blocks(nf_baking *bake)
{
    for (int axis = 0; axis < 3; axis++)
        bake->blocks[axis] =
            nf_groups((size_t)bake->job.info->layout.size[axis], (size_t)bake->block_size[axis]);
    return bake->blocks[0] * bake->blocks[1] * bake->blocks[2];
}

static int longest_of(const int size[3])
{
    int axis = size[2] >= size[1] ? 2 : 1;
    return size[0] > size[axis] ? 0 : axis;
}

static void choose_large_blocks(nf_baking *bake)
{
    const nf_layout *layout = &bake->job.info->layout;
    int *size = bake->block_size;
    bool is_flat = nf_layout_dimension(layout) == 2;
    size[0] = is_flat ? LARGE_LENGTH : LARGE_LENGTH / 2;
    size[1] = is_flat ? LARGE_LENGTH : LARGE_WIDTH;
    size[2] = is_flat ? 1 : LARGE_WIDTH;
    while (size[2] > 1 && slice_texels(layout) * (size_t)size[2] > MOST_LAYER_TEXELS / 4)
        size[2] /= 2;
    while (count_blocks(bake) < (is_flat ? FEW_LARGE_BLOCKS_2D : FEW_BLOCKS / 2) &&
           size[longest_of(size)] > LEAST_SIDE_2D)
        size[longest_of(size)] /= 2;
}

static void choose_blocks(nf_baking *bake)
{
    const nf_layout *layout = &bake->job.info->layout;
    int *size = bake->block_size;
    if (nf_layout_dimension(layout) == 2) {
        size[0] = size[1] = NF_BLOCK_SIDE_2D;
        size[2] = 1;
        while (count_blocks(bake) < FEW_BLOCKS && size[0] > LEAST_SIDE_2D)
            size[0] = size[1] /= 2;
        return;
    }
    // Blocks are long along the field's x, wherever that ends up.
    const int *source = bake->job.conversion.source;
    for (int axis = 0; axis < 3; axis++)
        size[axis] = source[axis] == 0 ? NF_BLOCK_LENGTH : NF_BLOCK_WIDTH;
    for (int axis = 2; axis >= 0 && count_blocks(bake) < FEW_BLOCKS; axis--)
        size[axis] /= source[axis] == 0 ? 1 : 2;
    while (size[2] > 1 && slice_texels(layout) * (size_t)size[2] > MOST_LAYER_TEXELS)
        size[2] /= 2;
    count_blocks(bake);
}

static double time_cpu(const nf_bake_job *job, const nf_host *host);

bool nf_baking_begin(nf_baking *bake, const nf_bake_source *source, const nf_grid_info *info,
                     nf_error *error)
{
    const nf_field *field = source->field;
    *bake = (nf_baking){.job = {.field = field,
                                .info = info,
                                .conversion = source->conversion,
                                .unconverted = nf_unconvert_info(&source->conversion, info),
                                .need = NF_NEED_VALUES,
                                .time_cpu = time_cpu}};
    bake->fills_in_parts = field->methods->restrict_to_each && info->encoding.type == NF_SDF;
    if (bake->fills_in_parts)
        choose_large_blocks(bake);
    else
        choose_blocks(bake);
    bake->job.layer = bake->block_size[2];

    for (int axis = 0; axis < field->dimension; axis++)
        bake->job.need.tolerance =
            nf_min(bake->job.need.tolerance,
                   TOLERANCE * nf_layout_spacing(&bake->job.unconverted.layout, axis));
    const nf_encoding *encoding = &bake->job.unconverted.encoding;
    if (info->band > 0)
        bake->job.need.band = 1.001 * bake->job.unconverted.band;
    if (nf_format_is_integer(encoding->format)) {
        // A little past what the texels hold, so that clamped distances round to the very ends.
        bake->job.need.band =
            1.001 * nf_max(fabs(encoding->offset), fabs(encoding->offset + encoding->scale));
    }
    if (info->is_mask) {
        // So steep that any distance on the bright side of zero reaches the top.
        bake->job.need.band = bake->job.need.tolerance;
        bake->job.unconverted.encoding.scale = copysign(0x1p-126, encoding->scale);
        bake->job.unconverted.encoding.offset = 0;
    }
    return nf_isa_choose(&bake->isa, error);
}

/// The block with this index among all of the grid's, with no values yet.
static nf_block find_block(const nf_baking *bake, size_t index)
{
    nf_block block = {.layout = &bake->job.info->layout};
    for (int axis = 0; axis < 3; axis++) {
        block.first[axis] = (int)(index % bake->blocks[axis]) * bake->block_size[axis];
        block.size[axis] =
            nf_min_int(bake->block_size[axis], block.layout->size[axis] - block.first[axis]);
        index /= bake->blocks[axis];
    }
    return block;
}

/// `part` is the field restricted to the block, or NULL if that is still to be done.
static bool evaluate_block(const nf_baking *bake, const nf_field *part, nf_block *block,
                           int channels, nf_arena *scratch)
{
    size_t padded[3] = {0, 0, (size_t)channels};
    for (int axis = 0; axis < bake->job.field->dimension; axis++)
        padded[axis] = nf_groups((size_t)block->size[axis], NF_BLOCK_GRAIN) * NF_BLOCK_GRAIN;
    // An odd cache line in each slice keeps neighbours along z out of one cache set.
    block->row_stride = padded[0];
    block->slice_stride = padded[0] * padded[1] + NF_ALIGNMENT / sizeof(float);
    block->values = nf_arena_take(scratch, block->slice_stride * padded[2], sizeof(float));
    return block->values && (part ? nf_field_fill(part, block, scratch)
                                  : nf_field_fill_channels(bake->job.field, block, channels,
                                                           bake->job.need, scratch));
}

/// Puts the channels of a row's texels side by side.
static const float *interleave(const nf_block *block, int y, int channels, float *row)
{
    for (int channel = 0; channel < channels; channel++)
        for (int x = 0; x < block->size[0]; x++)
            row[x * channels + channel] = nf_block_row(block, y, channel)[x];
    return row;
}

/// The samples of one of the grid's blocks, as a block in the field's space.
static nf_block unconvert_block(const nf_baking *bake, const nf_block *block)
{
    nf_block result = *block;
    result.layout = &bake->job.unconverted.layout;
    nf_unconvert_window(&bake->job.conversion, block->layout->size, result.first, result.size);
    return result;
}

/// A row along the grid's x, from a block in the field's space. It is gathered in `row` if need be.
static const float *convert_row(const nf_conversion *conversion, const nf_block *block, int y,
                                int z, float *row)
{
    const ptrdiff_t strides[3] = {1, (ptrdiff_t)block->row_stride, (ptrdiff_t)block->slice_stride};
    const int indices[3] = {0, y, z};
    const float *first = block->values;
    for (int axis = 0; axis < 3; axis++) {
        int source = conversion->source[axis], last = block->size[source] - 1;
        first +=
            strides[source] * (conversion->reversed[axis] ? last - indices[axis] : indices[axis]);
    }
    ptrdiff_t step = strides[conversion->source[0]] * (conversion->reversed[0] ? -1 : 1);
    if (step == 1)
        return first;
    for (int x = 0; x < block->size[conversion->source[0]]; x++)
        row[x] = first[x * step];
    return row;
}

static bool bake_part(const nf_baking *bake, const target *into, const nf_block *block,
                      const nf_field *part, nf_arena *scratch)
{
    const nf_encoding *encoding = &bake->job.unconverted.encoding;
    const nf_conversion *conversion = &bake->job.conversion;
    int channels = nf_distance_type_channels(encoding->type);
    size_t count = (size_t)block->size[0] * (size_t)channels;
    float *mixed = nf_arena_take(scratch, count, sizeof *mixed);
    nf_block filled = unconvert_block(bake, block);
    if (!mixed || !evaluate_block(bake, part, &filled, channels, scratch))
        return false;

    // Rows that need no gathering are encoded a slice at a time.
    bool in_place = channels == 1 && conversion->source[0] == 0 && !conversion->reversed[0];
    ptrdiff_t texel_bytes = (ptrdiff_t)nf_texel_bytes(encoding);
    nf_texel_rows rows = {.length = count, .count = in_place ? block->size[1] : 1};
    rows.texel_stride =
        texel_bytes * into->layout->size[0] * (bake->job.field->dimension == 2 ? -1 : 1);
    rows.distance_stride =
        (ptrdiff_t)(conversion->source[1] == 1 ? filled.row_stride : filled.slice_stride) *
        (conversion->reversed[1] ? -1 : 1);
    for (int z = 0; z < block->size[2]; z++) {
        for (int y = 0; y < block->size[1]; y += rows.count) {
            size_t texel = target_index(into, block, y, z);
            rows.texels = into->texels + (ptrdiff_t)texel * texel_bytes;
            rows.distances = channels == 1 ? convert_row(conversion, &filled, y, z, mixed)
                                           : interleave(&filled, y, channels, mixed);
            NF_PICK(bake->isa, nf_encode_texels)(encoding, &rows);
        }
    }
    return true;
}

/// Appends the parts of a block of at most `size`, which is halved until there are `most`.
static int divide_block(nf_block block, const int size[3], int most, nf_block *parts)
{
    if (most == 1) {
        *parts = block;
        return 1;
    }
    int half[3] = {size[0], size[1], size[2]}, axis = longest_of(size);
    half[axis] /= 2;
    nf_block upper = block;
    upper.first[axis] += half[axis];
    upper.size[axis] -= half[axis];
    block.size[axis] = nf_min_int(block.size[axis], half[axis]);
    int count = divide_block(block, half, most / 2, parts);
    return count + (upper.size[axis] > 0 ? divide_block(upper, half, most / 2, parts + count) : 0);
}

/// Whether the texels are the very floats of a field that can write them where they belong.
static bool can_fill_texels(const nf_baking *bake)
{
    const nf_encoding *encoding = &bake->job.unconverted.encoding;
    bool can = bake->job.field->fills_rows && bake->job.field->dimension == 3 &&
               isinf(bake->job.need.band) && encoding->format == NF_FORMAT_F32 &&
               encoding->scale == 1 && encoding->offset == 0;
    for (int axis = 0; axis < 3; axis++)
        can = can && bake->job.conversion.source[axis] == axis &&
              !bake->job.conversion.reversed[axis];
    return can;
}

static bool fill_texels(const nf_baking *bake, const target *into, nf_block block,
                        nf_arena *scratch)
{
    block.values = (float *)into->texels + target_index(into, &block, 0, 0);
    block.row_stride = (size_t)into->layout->size[0];
    block.slice_stride = slice_texels(into->layout);
    block.layout = &bake->job.unconverted.layout;
    return nf_field_fill(bake->job.field, &block, scratch);
}

static bool fill_block(const nf_baking *bake, const target *into, nf_block block, nf_arena *scratch)
{
    if (can_fill_texels(bake))
        return fill_texels(bake, into, block, scratch);
    if (!bake->fills_in_parts)
        return bake_part(bake, into, &block, NULL, scratch);

    nf_block blocks[NF_MOST_PARTS];
    nf_box boxes[NF_MOST_PARTS] = {0};
    const nf_field *parts[NF_MOST_PARTS];
    int count = divide_block(block, bake->block_size, NF_MOST_PARTS, blocks);
    for (int i = 0; i < count; i++) {
        nf_block unconverted = unconvert_block(bake, &blocks[i]);
        boxes[i] = nf_block_box(&unconverted);
    }
    if (!bake->job.field->methods->restrict_to_each(bake->job.field, boxes, count, bake->job.need,
                                                    parts, scratch))
        return false;
    nf_arena_mark mark = scratch->top;
    for (int i = 0; i < count; i++) {
        if (!bake_part(bake, into, &blocks[i], parts[i], scratch))
            return false;
        scratch->top = mark;
    }
    return true;
}

bool nf_baking_fill(const nf_baking *bake, size_t index, void *texels, size_t first_layer,
                    nf_arena *scratch)
{
    nf_block block = find_block(bake, index);
    target into = {texels, block.layout, {0, 0, (int)first_layer * bake->block_size[2]}};
    return fill_block(bake, &into, block, scratch);
}

const unsigned char *nf_baking_block(const nf_baking *bake, size_t index, nf_block *block,
                                     nf_arena *scratch)
{
    *block = find_block(bake, index);
    nf_layout own = *block->layout;
    target into = {.layout = &own};
    for (int axis = 0; axis < 3; axis++) {
        own.size[axis] = block->size[axis];
        into.first[axis] = block->first[axis];
    }
    into.texels = nf_arena_take(scratch, slice_texels(&own) * (size_t)own.size[2],
                                nf_texel_bytes(&bake->job.info->encoding));
    return into.texels && fill_block(bake, &into, *block, scratch) ? into.texels : NULL;
}

static bool evaluate_trial(void *data, size_t index, nf_arena *scratch)
{
    const nf_baking *bake = data;
    nf_block block = find_block(bake, index);
    nf_block filled = unconvert_block(bake, &block);
    return evaluate_block(bake, NULL, &filled, 1, scratch);
}

static double time_cpu(const nf_bake_job *job, const nf_host *host)
{
    nf_baking bake = *(const nf_baking *)job;
    choose_blocks(&bake);
    return nf_parallel_estimate(host, count_blocks(&bake), evaluate_trial, &bake);
}
