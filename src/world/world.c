// The container: volumes, and instances that come, move and go.
#include "world/world.h"

#include "base/error.h"
#include "base/parallel.h"
#include "base/xxh64.h"

#include <string.h>

/// Within this power of two of voxels, a float places a point to a thousandth of one.
#define GRAIN_BITS 14

nf_world *nf_world_create(const nf_host *host, nf_error *error)
{
    const nf_allocator *allocator = &nf_host_or_default(host)->allocator;
    nf_isa isa;
    size_t bytes = sizeof(nf_world) + NF_KEPT_CHANGES * sizeof(nf_box);
    nf_world *world = nf_isa_choose(&isa, error) ? nf_allocate(allocator, 1, bytes, error) : NULL;
    if (world)
        *world = (nf_world){.field = {.methods = &nf_world_methods, .dimension = 3},
                            .allocator = *allocator,
                            .isa = isa,
                            .first_free = -1,
                            .grain = 0x1p30,
                            .tree = NF_EMPTY_TREE};
    return world;
}

void nf_world_free(nf_world *world)
{
    if (!world)
        return;
    nf_allocator allocator = world->allocator;
    for (int volume = 0; volume < world->volume_count; volume++)
        nf_field_free(world->volumes[volume].field);
    nf_release(&allocator, world->volumes);
    nf_release(&allocator, world->slots);
    nf_release(&allocator, world->tree.nodes);
    nf_release(&allocator, world);
}

nf_field *nf_world_field(nf_world *world)
{
    return &world->field;
}

nf_world *nf_field_world(const nf_field *field)
{
    return field && field->methods == &nf_world_methods ? (nf_world *)field : NULL;
}

static bool make_room_for_volume(nf_world *world, nf_error *error)
{
    if (world->volume_count < world->volume_capacity)
        return true;
    if (world->volume_count == NF_MAX_VOLUMES)
        return NF_FAIL(error, NF_ERROR_LIMIT, "a world holds at most %d volumes", NF_MAX_VOLUMES);
    int capacity = nf_max_int(16, 2 * world->volume_capacity);
    nf_world_shape *volumes =
        nf_reallocate(&world->allocator, world->volumes, (size_t)world->volume_count,
                      (size_t)capacity, sizeof *volumes, error);
    if (!volumes)
        return false;
    world->volumes = volumes;
    world->volume_capacity = capacity;
    return true;
}

static uint64_t hash_volume(const nf_bricks *volume, uint64_t hash)
{
    const nf_bricks_info *info = &volume->info;
    const nf_bricks_arrays *arrays = &volume->arrays;
    hash = nf_xxh64(info->cells, sizeof info->cells, hash);
    hash = nf_xxh64(arrays->table, nf_bricks_cell_count(info) * sizeof *arrays->table, hash);
    hash = nf_xxh64(arrays->clearances, nf_bricks_corner_count(info) * sizeof *arrays->clearances,
                    hash);
    return nf_xxh64(arrays->texels, (size_t)info->brick_count * NF_BRICK_BYTES, hash);
}

int nf_world_add_volume(nf_world *world, nf_field *volume, nf_error *error)
{
    bool fits = nf_field_bricks(volume) != NULL;
    if (!fits)
        nf_error_set(error, NF_ERROR_ARGUMENT,
                     "a world's volumes must be sparse: make them with nf_bake_bricks");
    if (!fits || !make_room_for_volume(world, error)) {
        nf_field_free(volume);
        return -1;
    }
    const nf_bricks_info *info = nf_bricks_describe(volume);
    world->volumes[world->volume_count] = nf_shape_of(volume);
    world->volumes[world->volume_count].first_entry = world->entry_count;
    world->entry_count +=
        nf_groups(nf_bricks_cell_count(info) + nf_bricks_corner_count(info), 16) * 16;
    world->brick_count += (size_t)info->brick_count;
    world->volumes_hash = hash_volume(nf_field_bricks(volume), world->volumes_hash);
    return world->volume_count++;
}

int nf_world_volume_count(const nf_world *world)
{
    return world->volume_count;
}

const nf_field *nf_world_volume(const nf_world *world, int volume)
{
    return volume >= 0 && volume < world->volume_count ? world->volumes[volume].field : NULL;
}

static bool make_room_for_instance(nf_world *world, nf_error *error)
{
    if (world->instance_count < world->slot_capacity)
        return true;
    if (world->instance_count == NF_MAX_INSTANCES)
        return NF_FAIL(error, NF_ERROR_LIMIT, "a world holds at most %d instances",
                       NF_MAX_INSTANCES);
    int count = world->slot_count, capacity = nf_max_int(16, 2 * count);
    nf_world_slot *slots = nf_reallocate(&world->allocator, world->slots, (size_t)count,
                                         (size_t)capacity, sizeof *slots, error);
    if (!slots)
        return false;
    world->slots = slots;
    nf_tree_node *nodes = nf_reallocate(&world->allocator, world->tree.nodes, (size_t)count,
                                        (size_t)capacity, 2 * sizeof *nodes, error);
    if (!nodes)
        return false;
    world->tree.nodes = nodes;
    world->slot_capacity = capacity;
    return true;
}

static void note_change(nf_world *world, int instance)
{
    const nf_tree *tree = &world->tree;
    world->field.bounds = tree->root == NF_NO_NODE ? (nf_box){0} : tree->nodes[tree->root].box;
    const nf_world_slot *slot = &world->slots[instance];
    world->changes[world->change_count++ % NF_KEPT_CHANGES] = nf_slot_box(slot);
    uint64_t hash = nf_xxh64(&instance, sizeof instance, world->instances_hash);
    hash = nf_xxh64(&slot->record, sizeof slot->record, hash);
    world->instances_hash = nf_xxh64(&slot->centre, sizeof slot->centre, hash);
}

static void place(nf_world *world, int instance, const nf_world_slot *slot)
{
    world->slots[instance] = *slot;
    nf_box box = nf_slot_box(slot);
    nf_tree_insert(&world->tree, instance, &box);
    world->grain = nf_min(world->grain, ldexp(1, ilogbf(slot->record.least) + GRAIN_BITS));
    note_change(world, instance);
}

static void lift(nf_world *world, int instance)
{
    nf_tree_remove(&world->tree, instance);
    note_change(world, instance);
}

static bool prepare_slot(const nf_world *world, int volume, const nf_transform *transform,
                         nf_world_slot *slot, nf_error *error)
{
    if (!nf_world_volume(world, volume))
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "there is no volume %d; the world has %d", volume,
                       world->volume_count);
    if (!transform)
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "an instance's transform must not be NULL");
    *slot = (nf_world_slot){.instance = {volume, *transform}};
    return nf_slot_complete(slot, &world->volumes[volume], error);
}

int nf_world_add(nf_world *world, int volume, const nf_transform *transform, nf_error *error)
{
    nf_world_slot slot;
    if (!prepare_slot(world, volume, transform, &slot, error) ||
        !make_room_for_instance(world, error))
        return -1;
    int instance = world->first_free;
    if (instance < 0)
        instance = world->slot_count++;
    else
        world->first_free = world->slots[instance].next_free;
    world->instance_count++;
    place(world, instance, &slot);
    return instance;
}

static bool check_instance(const nf_world *world, int instance, nf_error *error)
{
    return nf_world_instance(world, instance) ||
           NF_FAIL(error, NF_ERROR_ARGUMENT, "there is no instance %d, or it was removed",
                   instance);
}

bool nf_world_move(nf_world *world, int instance, const nf_transform *transform, nf_error *error)
{
    nf_world_slot slot;
    if (!check_instance(world, instance, error) ||
        !prepare_slot(world, world->slots[instance].instance.volume, transform, &slot, error))
        return false;
    lift(world, instance);
    place(world, instance, &slot);
    return true;
}

bool nf_world_remove(nf_world *world, int instance, nf_error *error)
{
    if (!check_instance(world, instance, error))
        return false;
    lift(world, instance);
    world->slots[instance] =
        (nf_world_slot){.record.volume = -1, .instance.volume = -1, .next_free = world->first_free};
    world->first_free = instance;
    world->instance_count--;
    return true;
}

int nf_world_instance_count(const nf_world *world)
{
    return world->instance_count;
}

int nf_world_instance_end(const nf_world *world)
{
    return world->slot_count;
}

const nf_placed_volume *nf_world_instance(const nf_world *world, int instance)
{
    bool exists = instance >= 0 && instance < world->slot_count &&
                  world->slots[instance].instance.volume >= 0;
    return exists ? &world->slots[instance].instance : NULL;
}
