// A world as flat arrays, in the layouts that portable/world.h and reading.shader read.
#include "base/error.h"
#include "world/world.h"

#include <nearfield/world_export.h>
#include <string.h>

enum { HEADER_ROWS = 2, NODE_ROWS = 2, INSTANCE_ROWS = sizeof(nf_instance_record) / 16 };

typedef struct node_record {
    float centre[3], after;
    float reach[3], instance;
} node_record;

/// The indirection is 2 ^ entry_bits wide, and the atlas 2 ^ brick_bits bricks wide and high.
typedef struct plan {
    int entry_bits, brick_bits;
    size_t node_count;
    nf_world_sizes sizes;
} plan;

static plan plan_of(const nf_world *world)
{
    plan made = {.node_count = (size_t)nf_max_int(2 * world->instance_count - 1, 0)};
    while (UINT64_C(1) << 2 * made.entry_bits < world->entry_count)
        made.entry_bits++;
    while (UINT64_C(1) << 3 * made.brick_bits < world->brick_count)
        made.brick_bits++;
    int width = 1 << made.entry_bits, across = 1 << made.brick_bits;
    int layers = nf_max_int((int)nf_groups(world->brick_count, (size_t)across * across), 1);
    made.sizes = (nf_world_sizes){
        {across * NF_BRICK_SIDE, across * NF_BRICK_SIDE, layers * NF_BRICK_SIDE},
        {width, nf_max_int((int)nf_groups(world->entry_count, (size_t)width), 1)},
        HEADER_ROWS + INSTANCE_ROWS * (size_t)world->slot_count + NODE_ROWS * made.node_count};
    return made;
}

bool nf_world_measure(const nf_world *world, nf_world_sizes *sizes, nf_error *error)
{
    if (!world || !sizes)
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "the world and sizes must not be NULL");
    if (world->slot_count > NF_MAX_EXPORTED_INSTANCES)
        return NF_FAIL(error, NF_ERROR_LIMIT,
                       "%d instances are past the limit of %d for a GPU; split the level",
                       world->slot_count, NF_MAX_EXPORTED_INSTANCES);
    if (world->brick_count > NF_MAX_EXPORTED_BRICKS || world->entry_count > NF_MAX_EXPORTED_ENTRIES)
        return NF_FAIL(error, NF_ERROR_LIMIT,
                       "the volumes do not fit in a GPU's textures; use larger voxels");
    *sizes = plan_of(world).sizes;
    return true;
}

static void copy_brick(const uint8_t *brick, size_t number, int bits, uint8_t *atlas)
{
    size_t within = ((size_t)1 << bits) - 1, side = (within + 1) * NF_BRICK_SIDE;
    uint8_t *corner = atlas + (((number >> 2 * bits) * side + (number >> bits & within)) * side +
                               (number & within)) *
                                  NF_BRICK_SIDE;
    for (size_t z = 0; z < NF_BRICK_SIDE; z++)
        for (size_t y = 0; y < NF_BRICK_SIDE; y++, brick += NF_BRICK_SIDE)
            memcpy(corner + (z * side + y) * side, brick, NF_BRICK_SIDE);
}

void nf_world_write_atlas(const nf_world *world, uint8_t *texels)
{
    plan layout = plan_of(world);
    const int *size = layout.sizes.atlas;
    size_t slice = (size_t)size[0] * (size_t)size[1], number = 0;
    memset(texels + slice * (size_t)(size[2] - NF_BRICK_SIDE), 0, slice * NF_BRICK_SIDE);
    for (int index = 0; index < world->volume_count; index++) {
        const nf_bricks *volume = nf_field_bricks(world->volumes[index].field);
        for (size_t i = 0; i < (size_t)volume->info.brick_count; i++)
            copy_brick(volume->arrays.texels + i * NF_BRICK_BYTES, number++, layout.brick_bits,
                       texels);
    }
}

void nf_world_write_indirection(const nf_world *world, float *texels)
{
    plan layout = plan_of(world);
    const int *size = layout.sizes.indirection;
    memset(texels, 0, (size_t)size[0] * (size_t)size[1] * sizeof *texels);
    int first_brick = 0;
    for (int index = 0; index < world->volume_count; index++) {
        const nf_bricks *volume = nf_field_bricks(world->volumes[index].field);
        float *to = texels + world->volumes[index].first_entry;
        for (size_t i = 0; i < nf_bricks_cell_count(&volume->info); i++) {
            int32_t entry = volume->arrays.table[i];
            *to++ = (float)(entry < 0 ? entry : first_brick + entry);
        }
        for (size_t i = 0; i < nf_bricks_corner_count(&volume->info); i++)
            *to++ = volume->arrays.clearances[i];
        first_brick += volume->info.brick_count;
    }
}

/// Writes a node as number `place`, then all below it, and returns the number after them.
static size_t write_nodes(const nf_tree *tree, int index, size_t place, float *rows)
{
    const nf_tree_node *node = &tree->nodes[index];
    size_t after = place + 1;
    for (int child = 0; node->height > 0 && child < 2; child++)
        after = write_nodes(tree, node->children[child], after, rows);
    int instance = node->height > 0 ? -1 : index / 2;
    node_record record = {.after = (float)after, .instance = (float)instance};
    nf_box_to_floats(&node->box, (nf_point){{0}}, record.centre, record.reach);
    memcpy(rows + place * NODE_ROWS * 4, &record, sizeof record);
    return after;
}

void nf_world_write_instances(const nf_world *world, float *rows)
{
    plan layout = plan_of(world);
    const int *atlas = layout.sizes.atlas;
    size_t first_node = HEADER_ROWS + INSTANCE_ROWS * (size_t)world->slot_count;
    const float header[HEADER_ROWS][4] = {
        {(float)first_node, (float)layout.node_count, (float)world->slot_count,
         (float)layout.entry_bits},
        {(float)atlas[0], (float)atlas[1], (float)atlas[2], (float)layout.brick_bits}};
    memcpy(rows, header, sizeof header);
    for (size_t i = 0; i < (size_t)world->slot_count; i++)
        memcpy(rows + (HEADER_ROWS + INSTANCE_ROWS * i) * 4, &world->slots[i].record,
               sizeof(nf_instance_record));
    if (layout.node_count > 0)
        write_nodes(&world->tree, world->tree.root, 0, rows + first_node * 4);
}
