#include "field/bricks_draft.h"

#include "base/xxh64.h"

#include <string.h>

/// Between neighbouring texels of a brick, along each axis.
static const size_t texel_strides[3] = {1, NF_BRICK_SIDE, (size_t)NF_BRICK_SIDE *NF_BRICK_SIDE};

/// The place in a brick of one of the 64 texels that have this coordinate along an axis.
static size_t face_texel(int axis, size_t coordinate, size_t index)
{
    return coordinate * texel_strides[axis] + index % NF_BRICK_SIDE * texel_strides[axis == 0] +
           index / NF_BRICK_SIDE * texel_strides[axis == 2 ? 1 : 2];
}

static size_t cell_stride(const nf_bricks_info *info, int axis)
{
    return nf_bricks_cell(info, axis == 0, axis == 1, axis == 2);
}

/// To the high face of one brick, from the low face of the next.
static inline void copy_face(uint8_t *restrict to, const uint8_t *restrict from, int axis)
{
    for (size_t i = 0; i < NF_BRICK_BYTES / NF_BRICK_SIDE; i++)
        to[face_texel(axis, NF_BRICK_SPAN, i)] = from[face_texel(axis, 0, i)];
}

/// A sample that two blocks both took may have been rounded differently in each.
static inline void stitch(const nf_bricks_draft *draft, int axis)
{
    const nf_bricks_info *info = &draft->info;
    size_t stride = cell_stride(info, axis);
    for (int z = 0; z < info->cells[2] - (axis == 2); z++) {
        for (int y = 0; y < info->cells[1] - (axis == 1); y++) {
            const int32_t *entry = draft->table + nf_bricks_cell(info, 0, y, z);
            for (int x = 0; x < info->cells[0] - (axis == 0); x++, entry++)
                if (entry[0] >= 0 && entry[stride] >= 0)
                    copy_face(draft->bricks[entry[0]], draft->bricks[entry[stride]], axis);
        }
    }
}

/// The greatest texel, which is the least distance, among the samples with this coordinate.
static int greatest_in_plane(const nf_bricks_draft *draft, int axis, int coordinate)
{
    const nf_bricks_info *info = &draft->info;
    int layer = nf_min_int(coordinate / NF_BRICK_SPAN, info->cells[axis] - 1);
    int u_axis = (axis + 1) % 3, v_axis = (axis + 2) % 3, greatest = 0;
    for (size_t v = 0; v < (size_t)info->cells[v_axis]; v++) {
        for (size_t u = 0; u < (size_t)info->cells[u_axis]; u++) {
            int32_t entry =
                draft->table[(size_t)layer * cell_stride(info, axis) +
                             u * cell_stride(info, u_axis) + v * cell_stride(info, v_axis)];
            if (entry == NF_BRICK_INSIDE)
                return UINT8_MAX;
            size_t within = (size_t)(coordinate - layer * NF_BRICK_SPAN);
            for (size_t i = 0; entry >= 0 && i < NF_BRICK_BYTES / NF_BRICK_SIDE; i++)
                greatest = nf_max_int(greatest, draft->bricks[entry][face_texel(axis, within, i)]);
        }
    }
    return greatest;
}

static float find_margin(const nf_bricks_draft *draft)
{
    const nf_bricks_info *info = &draft->info;
    int greatest = 0;
    for (int side = 0; side < 6; side++) {
        int axis = side / 2, coordinate = side % 2 * (info->layout.size[axis] - 1);
        greatest = nf_max_int(greatest, greatest_in_plane(draft, axis, coordinate));
    }
    // Between four samples of a plane, the square of a distance dips by at most a half.
    double least = nf_max(nf_bricks_decode(info, greatest + 1), 0);
    return (float)nf_min(sqrt(nf_max(least * least - 0.5, 0)), info->band);
}

/// Renumbers the table so that cells with the same samples share a brick, and lists those bricks.
static const uint8_t **share_bricks(nf_bricks_draft *draft, nf_arena *store)
{
    size_t slot_count = 1;
    while (slot_count < 2 * draft->count)
        slot_count *= 2;
    int32_t *slots = nf_arena_take(store, slot_count, sizeof *slots);
    const uint8_t **distinct = nf_arena_take(store, draft->count, sizeof *distinct);
    if (!slots || !distinct)
        return NULL;
    memset(slots, -1, slot_count * sizeof *slots);
    int count = 0;
    for (size_t cell = 0, cells = nf_bricks_cell_count(&draft->info); cell < cells; cell++) {
        if (draft->table[cell] < 0)
            continue;
        const uint8_t *brick = draft->bricks[draft->table[cell]];
        size_t slot = nf_xxh64(brick, NF_BRICK_BYTES, 0) & (slot_count - 1);
        while (slots[slot] >= 0 && memcmp(distinct[slots[slot]], brick, NF_BRICK_BYTES) != 0)
            slot = (slot + 1) & (slot_count - 1);
        if (slots[slot] < 0) {
            slots[slot] = count;
            distinct[count++] = brick;
        }
        draft->table[cell] = slots[slot];
    }
    draft->info.brick_count = count;
    return distinct;
}

nf_bricks *nf_bricks_finish(nf_bricks_draft *draft, nf_arena *store)
{
    stitch(draft, 0);
    stitch(draft, 1);
    stitch(draft, 2);
    nf_bricks_info *info = &draft->info;
    info->margin = find_margin(draft);
    const uint8_t **distinct = share_bricks(draft, store);
    nf_bricks_room room;
    nf_bricks *volume =
        distinct ? nf_bricks_allocate(info, &room, &store->allocator, store->error) : NULL;
    if (!volume)
        return NULL;
    memcpy(room.table, draft->table, nf_bricks_cell_count(info) * sizeof *room.table);
    memcpy(room.clearances, draft->clearances,
           nf_bricks_corner_count(info) * sizeof *room.clearances);
    for (size_t i = 0; i < (size_t)info->brick_count; i++)
        memcpy(room.texels + i * NF_BRICK_BYTES, distinct[i], NF_BRICK_BYTES);
    return volume;
}
