// Reading back the level sets that vdb.c writes, as dense grids.
#include "base/error.h"
#include "base/geometry.h"
#include "base/parallel.h"
#include "io/text.h"
#include "io/volume/vdb.h"

/// Once something is wrong, every read gives zeros. Check `broken` at the end.
typedef struct cursor {
    nf_span rest;
    bool broken;
} cursor;

typedef struct tree_reader {
    cursor masks, values;
    const int *size;
    float band;
    float *texels;
} tree_reader;

/// `size` is at most that of an upper node's mask.
static const uint8_t *take(cursor *from, size_t size)
{
    static const uint8_t zeros[VDB_UPPER_ENTRIES / 8];
    from->broken = from->broken || size > nf_span_length(from->rest);
    if (from->broken)
        return zeros;
    from->rest.start += size;
    return (const uint8_t *)from->rest.start - size;
}

static uint64_t take_number(cursor *from, size_t size)
{
    return nf_read_unsigned(take(from, size), size, false);
}

static nf_span take_string(cursor *from)
{
    size_t size = take_number(from, 4);
    const char *start = from->rest.start;
    take(from, size);
    return (nf_span){start, from->rest.start};
}

static void expect(cursor *from, size_t size, uint64_t number)
{
    if (take_number(from, size) != number)
        from->broken = true;
}

static float *row_at(const tree_reader *tree, int y, int z)
{
    return tree->texels + ((size_t)z * tree->size[1] + y) * tree->size[0];
}

/// Fills the part of a cube that is within the grid.
static void fill(const tree_reader *tree, vdb_place origin, int side, float value)
{
    for (int z = origin.at[2]; z < nf_min_int(origin.at[2] + side, tree->size[2]); z++)
        for (int y = origin.at[1]; y < nf_min_int(origin.at[1] + side, tree->size[1]); y++)
            for (int x = origin.at[0]; x < nf_min_int(origin.at[0] + side, tree->size[0]); x++)
                row_at(tree, y, z)[x] = value;
}

static void read_leaf(tree_reader *tree, vdb_place origin)
{
    const uint8_t *active = take(&tree->masks, VDB_LEAF_ENTRIES / 8);
    if (memcmp(active, take(&tree->values, VDB_LEAF_ENTRIES / 8), VDB_LEAF_ENTRIES / 8) != 0)
        tree->values.broken = true;
    expect(&tree->values, 1, VDB_MASK_PICKS_SIGN);
    const uint8_t *outside = take(&tree->values, VDB_LEAF_ENTRIES / 8);
    for (int entry = 0; entry < VDB_LEAF_ENTRIES; entry++) {
        float value = vdb_bit(outside, entry) ? tree->band : -tree->band;
        if (vdb_bit(active, entry))
            memcpy(&value, take(&tree->values, sizeof value), sizeof value);
        const vdb_place voxel = vdb_entry_place(origin, entry, VDB_LEAF, 1);
        if (vdb_is_within(voxel, tree->size))
            row_at(tree, voxel.at[1], voxel.at[2])[voxel.at[0]] = value;
    }
}

/// An inner node with `side` entries of `step` voxels along a side.
static void read_node(tree_reader *tree, vdb_place origin, int side, int step)
{
    int entries = side * side * side;
    const uint8_t *children = take(&tree->masks, entries / 8);
    for (int word = 0; word < entries / 64; word++)
        expect(&tree->masks, 8, 0); // No tile is active.
    expect(&tree->masks, 1, VDB_MASK_PICKS_SIGN);
    const uint8_t *outside = take(&tree->masks, entries / 8);
    for (int entry = 0; entry < entries && !tree->masks.broken; entry++) {
        vdb_place place = vdb_entry_place(origin, entry, side, step);
        if (!vdb_bit(children, entry))
            fill(tree, place, step, vdb_bit(outside, entry) ? tree->band : -tree->band);
        else if (step == VDB_LEAF)
            read_leaf(tree, place);
        else
            read_node(tree, place, VDB_LOWER, VDB_LEAF);
    }
}

/// The upper nodes must cover the grid, in order, so every texel is written.
static void read_tree(tree_reader *tree)
{
    expect(&tree->masks, 4, 1);
    memcpy(&tree->band, take(&tree->masks, sizeof tree->band), sizeof tree->band);
    expect(&tree->masks, 4, 0);
    take_number(&tree->masks, 4);
    for (int x = 0; x < tree->size[0]; x += VDB_UPPER_SPAN) {
        for (int y = 0; y < tree->size[1]; y += VDB_UPPER_SPAN) {
            for (int z = 0; z < tree->size[2]; z += VDB_UPPER_SPAN) {
                vdb_place origin = {{x, y, z}};
                for (int axis = 0; axis < 3; axis++)
                    expect(&tree->masks, 4, origin.at[axis]);
                read_node(tree, origin, VDB_UPPER, VDB_LOWER_SPAN);
            }
        }
    }
}

/// Reads up to the grid. Sets the offsets of the grid, its values and its end.
static void read_file_header(cursor *from, uint64_t offsets[3])
{
    expect(from, 8, nf_read_unsigned(VDB_MAGIC, 8, false));
    expect(from, 4, VDB_VERSION);
    take(from, 2 * 4 + 1 + VDB_UUID_BYTES);
    expect(from, 4, 0);
    expect(from, 4, 1);
    take_string(from);
    nf_span type = take_string(from);
    if (!nf_span_skip(&type, VDB_TREE_TYPE) || nf_span_length(type) > 0)
        from->broken = true;
    take_string(from);
    for (int i = 0; i < 3; i++)
        offsets[i] = take_number(from, 8);
}

/// Reads up to the tree. Sets `size` if the metadata has it.
static void read_grid_header(cursor *from, uint64_t size[3])
{
    expect(from, 4, VDB_COMPRESS_ACTIVE_MASK);
    for (uint64_t left = take_number(from, 4); left > 0 && !from->broken; left--) {
        bool is_size = nf_span_is(take_string(from), VDB_SIZE_KEY);
        take_string(from);
        cursor value = {.rest = take_string(from)};
        for (int axis = 0; is_size && axis < 3; axis++)
            size[axis] = take_number(&value, 4);
    }
    take_string(from);
    take(from, sizeof(double[VDB_MAP_VECTORS][3]));
}

static bool fail_as_foreign(nf_error *error)
{
    return NF_FAIL(error, NF_ERROR_INPUT,
                   "the file is cut off or damaged, or another program has saved it; "
                   "bake the volume again");
}

static bool parse(nf_volume_reader *reader, nf_span file, nf_error *error)
{
    const nf_grid_info *info = &reader->sidecar.info;
    tree_reader tree = {.masks.rest = file, .size = info->layout.size};
    uint64_t offsets[3], size[3] = {0};
    read_file_header(&tree.masks, offsets);
    read_grid_header(&tree.masks, size);
    if (tree.masks.broken || offsets[1] > offsets[2])
        return fail_as_foreign(error);
    if (!nf_input_holds(&reader->input, 0, offsets[2], error) ||
        !nf_volume_check(reader, size, true, error))
        return false;
    tree.values.rest = (nf_span){file.start + offsets[1], file.start + offsets[2]};
    tree.texels = nf_volume_allocate(reader, error);
    if (!tree.texels)
        return false;
    read_tree(&tree);
    return (!tree.masks.broken && !tree.values.broken && nf_span_length(tree.values.rest) == 0) ||
           fail_as_foreign(error);
}

bool nf_vdb_read(nf_volume_reader *reader, nf_error *error)
{
    size_t size = reader->input.size;
    char *file = nf_allocate(&reader->host->allocator, size, 1, error);
    bool read = file && nf_input_read(&reader->input, 0, file, size, error) &&
                nf_host_continues(reader->host, error) &&
                parse(reader, (nf_span){file, file + size}, error);
    nf_release(&reader->host->allocator, file);
    return read;
}
