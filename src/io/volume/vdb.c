// Writing a level set. The file's order is not the slabs', so the band is kept until the end.
#include "io/volume/vdb.h"

#include "base/error.h"
#include "field/field.h"
#include "io/buffer.h"

#include <inttypes.h>
#include <stdio.h>

enum { IN_BAND = 1, INSIDE = 2, OUTSIDE = 4 };

typedef struct leaf {
    uint8_t active[VDB_LEAF_ENTRIES / 8], outside[VDB_LEAF_ENTRIES / 8];
    int count;
    float values[]; ///< The active ones.
} leaf;

typedef struct lower_node {
    const leaf **leaves; ///< NULL until there is one.
    uint8_t inside[VDB_LOWER_ENTRIES / 8];
    int inside_count;
} lower_node;

typedef struct level_set {
    nf_arena memory;
    const nf_layout *layout;
    float band;
    int node_counts[3];
    lower_node *nodes;       ///< All that the grid touches; x runs fastest.
    float *layer;            ///< Gathers a leaf's depth of slices, when slabs bring fewer.
    int32_t *kinds;          ///< For each x: what a row of leaves holds there.
    int32_t low[3], high[3]; ///< Of the active voxels.
    int64_t active_count;
    uint64_t hash;
    nf_buffer bytes; ///< On their way to the file.
} level_set;

static bool begin(nf_volume_writer *writer, nf_error *error)
{
    level_set *set = writer->state = nf_allocate(writer->allocator, 1, sizeof *set, error);
    if (!set)
        return false;
    const nf_grid_info *info = &writer->sidecar.info;
    *set = (level_set){.memory = {.allocator = *writer->allocator, .error = error},
                       .layout = &info->layout,
                       .band = (float)info->band,
                       .low = {INT32_MAX, INT32_MAX, INT32_MAX},
                       .high = {INT32_MIN, INT32_MIN, INT32_MIN},
                       .bytes.allocator = writer->allocator};
    size_t nodes = 1;
    for (int axis = 0; axis < 3; axis++) {
        set->node_counts[axis] = (int)nf_groups(info->layout.size[axis], VDB_LOWER_SPAN);
        nodes *= set->node_counts[axis];
    }
    set->nodes = nf_arena_zeros(&set->memory, nodes, sizeof *set->nodes);
    set->layer = nf_arena_take(&set->memory, VDB_LEAF, nf_slice_bytes(info));
    set->kinds = nf_arena_take(&set->memory, info->layout.size[0], sizeof *set->kinds);
    return set->nodes && set->layer && set->kinds;
}

/// `voxel` must be within the grid.
static lower_node *node_at(const level_set *set, vdb_place voxel)
{
    size_t index = 0;
    for (int axis = 2; axis >= 0; axis--)
        index = index * set->node_counts[axis] + voxel.at[axis] / VDB_LOWER_SPAN;
    return &set->nodes[index];
}

static void mix_into_hash(level_set *set, uint32_t bits)
{
    set->hash = (set->hash ^ bits) * 0x100000001B3; // FNV's prime.
}

/// Adds a leaf's active voxels to the grid's box, count and hash.
static void note_leaf(level_set *set, const leaf *made, vdb_place origin)
{
    // Each byte of the mask is one run along z.
    for (int run = 0; run < VDB_LEAF * VDB_LEAF; run++) {
        unsigned bits = made->active[run];
        if (bits == 0)
            continue;
        int first[3] = {run / VDB_LEAF, run % VDB_LEAF, __builtin_ctz(bits)};
        int last[3] = {first[0], first[1], 31 - __builtin_clz(bits)};
        for (int axis = 0; axis < 3; axis++) {
            set->low[axis] = nf_min_int(set->low[axis], origin.at[axis] + first[axis]);
            set->high[axis] = nf_max_int(set->high[axis], origin.at[axis] + last[axis]);
        }
    }
    set->active_count += made->count;
    for (int i = 0; i < made->count; i++) {
        uint32_t bits;
        memcpy(&bits, &made->values[i], sizeof bits);
        mix_into_hash(set, bits);
    }
}

/// `corner` is the leaf's first texel, and `extent` how far the grid reaches from there.
static const leaf *make_leaf(level_set *set, const float *corner, vdb_place origin,
                             const int extent[3])
{
    size_t width = set->layout->size[0], area = width * set->layout->size[1];
    leaf head = {0};
    float values[VDB_LEAF_ENTRIES];
    memset(head.outside, 0xFF, sizeof head.outside);
    for (int x = 0; x < extent[0]; x++) {
        for (int y = 0; y < extent[1]; y++) {
            unsigned active = 0, inside = 0;
            for (int z = 0; z < extent[2]; z++) {
                float value = values[head.count] = corner[z * area + y * width + x];
                unsigned in_band = fabsf(value) < set->band;
                head.count += (int)in_band;
                active |= in_band << z;
                inside |= (unsigned)(value <= -set->band) << z;
            }
            head.active[x * VDB_LEAF + y] = (uint8_t)active;
            head.outside[x * VDB_LEAF + y] = (uint8_t)~inside;
        }
    }
    leaf *made = nf_arena_take(&set->memory, 1, sizeof head + head.count * sizeof(float));
    if (!made)
        return NULL;
    *made = head;
    memcpy(made->values, values, head.count * sizeof(float));
    note_leaf(set, made, origin);
    return made;
}

static bool add_leaf(level_set *set, const float *corner, vdb_place origin, int kinds)
{
    int extent[3], entry = 0;
    for (int axis = 0; axis < 3; axis++) {
        extent[axis] = nf_min_int(VDB_LEAF, set->layout->size[axis] - origin.at[axis]);
        entry = entry * VDB_LOWER + origin.at[axis] / VDB_LEAF % VDB_LOWER;
    }
    lower_node *node = node_at(set, origin);
    if (kinds == INSIDE && extent[0] * extent[1] * extent[2] == VDB_LEAF_ENTRIES) {
        vdb_set_bit(node->inside, entry, true);
        node->inside_count++;
        return true;
    }
    if (!node->leaves) {
        node->leaves = nf_arena_zeros(&set->memory, VDB_LOWER_ENTRIES, sizeof(const leaf *));
        if (!node->leaves)
            return false;
    }
    node->leaves[entry] = make_leaf(set, corner, origin, extent);
    return node->leaves[entry] != NULL;
}

static void classify_row(const float *row, size_t width, float band, int32_t *kinds)
{
    for (size_t x = 0; x < width; x++)
        kinds[x] |= row[x] >= band ? OUTSIDE : row[x] <= -band ? INSIDE : IN_BAND;
}

/// Takes the slices of one layer of leaves, which starts at `z`.
static bool add_layer(level_set *set, const float *slices, int z)
{
    const int *size = set->layout->size;
    size_t width = size[0];
    for (int y = 0; y < size[1]; y += VDB_LEAF) {
        memset(set->kinds, 0, width * sizeof *set->kinds);
        for (size_t slice = 0; slice < (size_t)nf_min_int(VDB_LEAF, size[2] - z); slice++)
            for (int row = y; row < nf_min_int(y + VDB_LEAF, size[1]); row++)
                classify_row(slices + (slice * size[1] + row) * width, width, set->band,
                             set->kinds);
        for (int x = 0; x < size[0]; x += VDB_LEAF) {
            int kinds = 0;
            for (int column = x; column < nf_min_int(x + VDB_LEAF, size[0]); column++)
                kinds |= set->kinds[column];
            if (kinds != OUTSIDE &&
                !add_leaf(set, slices + y * width + x, (vdb_place){{x, y, z}}, kinds))
                return false;
        }
    }
    return true;
}

static bool write_slices(void *user, const void *texels, int first, int count, nf_error *error)
{
    level_set *set = ((nf_volume_writer *)user)->state;
    set->memory.error = error;
    size_t area = (size_t)set->layout->size[0] * set->layout->size[1];
    for (int z = first; z < first + count;) {
        int start = z - z % VDB_LEAF;
        int end = nf_min_int(start + VDB_LEAF, set->layout->size[2]);
        int taken = nf_min_int(end, first + count) - z;
        const float *slices = (const float *)texels + (z - first) * area;
        if (taken < end - start) {
            memcpy(set->layer + (z - start) * area, slices, taken * area * sizeof(float));
            slices = set->layer;
        }
        z += taken;
        if (z == end && !add_layer(set, slices, start))
            return false;
    }
    return true;
}

static void add_number(nf_buffer *bytes, uint32_t number)
{
    nf_buffer_add(bytes, &number, sizeof number);
}

static void add_counted(nf_buffer *bytes, const void *data, size_t size)
{
    add_number(bytes, (uint32_t)size);
    nf_buffer_add(bytes, data, size);
}

static void add_string(nf_buffer *bytes, const char *text)
{
    add_counted(bytes, text, strlen(text));
}

/// "surface" is the name that Houdini gives a level set.
static const char grid_name[] = "surface";

/// The file's identifier comes from its contents, so that the same bake gives the same bytes.
static void add_file_header(level_set *set)
{
    char uuid[VDB_UUID_BYTES + 1];
    snprintf(uuid, sizeof uuid, "%08" PRIx32 "-0000-8000-8000-%012" PRIx32,
             (uint32_t)(set->hash >> 32), (uint32_t)set->hash);
    nf_buffer_add(&set->bytes, VDB_MAGIC, sizeof VDB_MAGIC - 1);
    // The versions of the file and of a library that writes it, then "grids have offsets".
    nf_buffer_add(&set->bytes, (uint32_t[]){VDB_VERSION, 8, 1}, 3 * sizeof(uint32_t));
    nf_buffer_add(&set->bytes, "\1", 1);
    nf_buffer_add(&set->bytes, uuid, VDB_UUID_BYTES);
    add_number(&set->bytes, 0); // Metadata.
    add_number(&set->bytes, 1); // Grids.
    add_string(&set->bytes, grid_name);
    add_string(&set->bytes, VDB_TREE_TYPE);
    add_string(&set->bytes, ""); // The grid is no instance of another.
}

static void add_metadata(level_set *set)
{
    const struct {
        const char *key, *type;
        const void *value;
        size_t size;
    } entries[] = {
        {"class", "string", "level set", strlen("level set")},
        {"file_bbox_max", "vec3i", set->high, sizeof set->high},
        {"file_bbox_min", "vec3i", set->low, sizeof set->low},
        {"file_voxel_count", "int64", &set->active_count, sizeof set->active_count},
        {"name", "string", grid_name, strlen(grid_name)},
        {VDB_SIZE_KEY, "vec3i", set->layout->size, sizeof set->layout->size},
    };
    add_number(&set->bytes, sizeof entries / sizeof *entries);
    for (size_t i = 0; i < sizeof entries / sizeof *entries; i++) {
        add_string(&set->bytes, entries[i].key);
        add_string(&set->bytes, entries[i].type);
        add_counted(&set->bytes, entries[i].value, entries[i].size);
    }
}

/// Voxel (0, 0, 0) is the grid's first sample. OpenVDB's level set tools need cubic voxels, so
/// those that are cubes but for rounding are written as cubes.
static void add_transform(level_set *set)
{
    double sides[3], vectors[VDB_MAP_VECTORS][3];
    bool cubic = true;
    for (int axis = 0; axis < 3; axis++) {
        sides[axis] = nf_layout_spacing(set->layout, axis);
        cubic = cubic && fabs(sides[axis] / sides[0] - 1) < 1e-7;
    }
    for (int axis = 0; axis < 3; axis++) {
        double side = sides[cubic ? 0 : axis];
        vectors[0][axis] = nf_layout_position(set->layout, axis, 0, 0);
        vectors[1][axis] = vectors[2][axis] = side;
        vectors[3][axis] = 1 / side;
        vectors[4][axis] = 1 / (side * side);
        vectors[5][axis] = 1 / (2 * side);
    }
    add_string(&set->bytes, cubic ? "UniformScaleTranslateMap" : "ScaleTranslateMap");
    nf_buffer_add(&set->bytes, vectors, sizeof vectors);
}

/// The masks of an inner node. No tile is active.
typedef struct node_masks {
    uint8_t children[VDB_UPPER_ENTRIES / 8], outside[VDB_UPPER_ENTRIES / 8];
} node_masks;

static void add_masks(nf_buffer *bytes, const node_masks *masks, int entries)
{
    static const uint8_t none[VDB_UPPER_ENTRIES / 8];
    nf_buffer_add(bytes, masks->children, entries / 8);
    nf_buffer_add(bytes, none, entries / 8);
    nf_buffer_add(bytes, &(uint8_t){VDB_MASK_PICKS_SIGN}, 1);
    nf_buffer_add(bytes, masks->outside, entries / 8);
}

typedef enum section { MASKS, VALUES } section;

static void add_lower_node(nf_buffer *bytes, const lower_node *node, section part)
{
    if (part == MASKS) {
        node_masks masks = {0};
        for (int entry = 0; entry < VDB_LOWER_ENTRIES; entry++) {
            vdb_set_bit(masks.children, entry, node->leaves && node->leaves[entry]);
            vdb_set_bit(masks.outside, entry, !vdb_bit(node->inside, entry));
        }
        add_masks(bytes, &masks, VDB_LOWER_ENTRIES);
    }
    for (int entry = 0; node->leaves && entry < VDB_LOWER_ENTRIES; entry++) {
        const leaf *child = node->leaves[entry];
        if (child)
            nf_buffer_add(bytes, child->active, sizeof child->active);
        if (child && part == VALUES) {
            nf_buffer_add(bytes, &(uint8_t){VDB_MASK_PICKS_SIGN}, 1);
            nf_buffer_add(bytes, child->outside, sizeof child->outside);
            nf_buffer_add(bytes, child->values, child->count * sizeof(float));
        }
    }
}

static bool add_upper_node(level_set *set, vdb_place origin, section part, nf_output *output,
                           nf_error *error)
{
    node_masks masks = {0};
    for (int entry = 0; entry < VDB_UPPER_ENTRIES; entry++) {
        vdb_place place = vdb_entry_place(origin, entry, VDB_UPPER, VDB_LOWER_SPAN);
        const lower_node *node =
            vdb_is_within(place, set->layout->size) ? node_at(set, place) : NULL;
        bool inside = node && node->inside_count == VDB_LOWER_ENTRIES;
        vdb_set_bit(masks.children, entry, node && !inside && (node->leaves || node->inside_count));
        vdb_set_bit(masks.outside, entry, !inside);
    }
    if (part == MASKS) {
        nf_buffer_add(&set->bytes, origin.at, sizeof origin.at);
        add_masks(&set->bytes, &masks, VDB_UPPER_ENTRIES);
    }
    for (int entry = 0; entry < VDB_UPPER_ENTRIES; entry++) {
        if (!vdb_bit(masks.children, entry))
            continue;
        vdb_place place = vdb_entry_place(origin, entry, VDB_UPPER, VDB_LOWER_SPAN);
        add_lower_node(&set->bytes, node_at(set, place), part);
        if (!nf_buffer_flush(&set->bytes, output, error))
            return false;
    }
    return nf_buffer_flush(&set->bytes, output, error);
}

static bool add_tree(level_set *set, section part, nf_output *output, nf_error *error)
{
    const int *size = set->layout->size;
    if (part == MASKS) {
        size_t children = 1;
        for (int axis = 0; axis < 3; axis++)
            children *= nf_groups(size[axis], VDB_UPPER_SPAN);
        add_number(&set->bytes, 1); // Buffers in each leaf.
        nf_buffer_add(&set->bytes, &set->band, sizeof set->band);
        add_number(&set->bytes, 0); // The root's tiles.
        add_number(&set->bytes, (uint32_t)children);
    }
    for (int x = 0; x < size[0]; x += VDB_UPPER_SPAN)
        for (int y = 0; y < size[1]; y += VDB_UPPER_SPAN)
            for (int z = 0; z < size[2]; z += VDB_UPPER_SPAN)
                if (!add_upper_node(set, (vdb_place){{x, y, z}}, part, output, error))
                    return false;
    return true;
}

static bool write_file(level_set *set, nf_output *output, nf_error *error)
{
    uint64_t offsets[3] = {0}; // Of the grid, its values and its end.
    add_file_header(set);
    uint64_t offsets_place = set->bytes.size;
    nf_buffer_add(&set->bytes, offsets, sizeof offsets);
    offsets[0] = set->bytes.size;
    add_number(&set->bytes, VDB_COMPRESS_ACTIVE_MASK);
    add_metadata(set);
    add_transform(set);
    if (!add_tree(set, MASKS, output, error))
        return false;
    offsets[1] = output->size;
    if (!add_tree(set, VALUES, output, error))
        return false;
    offsets[2] = output->size;
    return nf_output_patch(output, offsets_place, offsets, sizeof offsets, error);
}

static bool end(nf_volume_writer *writer, bool whole, nf_error *error)
{
    level_set *set = writer->state;
    if (!set)
        return false;
    whole = whole && write_file(set, writer->output, error);
    nf_buffer_free(&set->bytes);
    nf_arena_clear(&set->memory);
    nf_release(writer->allocator, set);
    return whole;
}

const nf_volume_type nf_vdb_type = {.extension = ".vdb",
                                    .formats = NF_HOLDS(NF_FORMAT_F32),
                                    .lacks_2d = true,
                                    .is_level_set = true,
                                    .read = nf_vdb_read,
                                    .begin = begin,
                                    .write = write_slices,
                                    .end = end};
