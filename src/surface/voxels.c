// Solid voxels: the signs at the centres of cells, and colours as they are asked for.
#include "base/error.h"
#include "surface/colors.h"
#include "surface/options.h"
#include "surface/signs.h"

#include <string.h>

/// Cells along each side of the cubes in which colours are sampled, so that runs are compact.
enum { TILE = 8, TILE_CELLS = TILE * TILE * TILE };

struct nf_voxels {
    nf_signs signs;
};

nf_voxels *nf_extract_voxels(const nf_field *field, const nf_extract_options *options,
                             nf_error *error)
{
    nf_extract_options settled;
    if (!nf_extract_settle(field, 0, options, &settled, error))
        return NULL;
    nf_voxels *voxels = nf_allocate(&settled.grid.host.allocator, 1, sizeof *voxels, error);
    if (voxels && !nf_signs_find(&voxels->signs, field, &settled, false, NF_WHOLE_JOB, error)) {
        nf_voxels_free(voxels);
        return NULL;
    }
    return voxels;
}

void nf_voxels_free(nf_voxels *voxels)
{
    if (!voxels)
        return;
    nf_allocator allocator = voxels->signs.store.allocator;
    nf_signs_clear(&voxels->signs);
    nf_release(&allocator, voxels);
}

nf_layout nf_voxels_layout(const nf_voxels *voxels)
{
    return voxels->signs.layout;
}

uint64_t nf_voxels_count(const nf_voxels *voxels)
{
    const nf_signs *signs = &voxels->signs;
    uint64_t count = 0;
    for (size_t i = 0; i < nf_signs_count_bricks(signs); i++) {
        const nf_sign_brick *brick = signs->bricks[i];
        if (brick == signs->full)
            count += 8 * sizeof *brick;
        for (int z = 0; brick && brick != signs->full && z < NF_SIGN_SIDE; z++)
            for (int y = 0; y < NF_SIGN_SIDE; y++)
                count += (uint64_t)__builtin_popcount(brick->rows[z][y]);
    }
    return count;
}

typedef struct window {
    const nf_signs *signs;
    const int *first, *size;
    uint8_t *mask, *colors;
} window;

static size_t cell_index(const window *work, int x, int y, int z)
{
    return ((size_t)z * work->size[1] + y) * work->size[0] + x;
}

static void read_row(const window *work, int y, int z)
{
    uint8_t *mask = work->mask + cell_index(work, 0, y, z);
    y += work->first[1];
    z += work->first[2];
    for (int x = work->first[0], end = x + work->size[0]; x < end;) {
        const nf_sign_brick *brick =
            nf_signs_brick(work->signs, x / NF_SIGN_SIDE, y / NF_SIGN_SIDE, z / NF_SIGN_SIDE);
        uint32_t bits = brick ? brick->rows[z % NF_SIGN_SIDE][y % NF_SIGN_SIDE] : 0;
        int count = nf_min_int(NF_SIGN_SIDE - x % NF_SIGN_SIDE, end - x);
        if (bits == 0 || bits == UINT32_MAX)
            memset(mask, bits != 0, (size_t)count);
        else
            for (int i = 0; i < count; i++)
                mask[i] = bits >> (x % NF_SIGN_SIDE + i) & 1;
        mask += count;
        x += count;
    }
}

/// Colours a beam of tiles along x, whose mask has been read.
static bool color_beam(const window *work, const int from[3], const int end[3], nf_arena *scratch)
{
    size_t most = nf_groups((size_t)work->size[0], TILE) * TILE_CELLS, count = 0;
    nf_point *points = nf_arena_take(scratch, most, sizeof *points);
    size_t *cells = nf_arena_take(scratch, most, sizeof *cells);
    uint32_t *colors = nf_arena_take(scratch, most, sizeof *colors);
    if (!points || !cells || !colors)
        return false;
    for (int left = 0; left < end[0]; left += TILE) {
        for (int z = from[2]; z < end[2]; z++) {
            for (int y = from[1]; y < end[1]; y++) {
                for (int x = left; x < nf_min_int(left + TILE, end[0]); x++) {
                    if (!work->mask[cell_index(work, x, y, z)])
                        continue;
                    nf_point at = {{work->first[0] + x, work->first[1] + y, work->first[2] + z}};
                    points[count] = nf_signs_place(work->signs, at);
                    cells[count++] = cell_index(work, x, y, z);
                }
            }
        }
    }
    if (!NF_PICK(work->signs->isa, nf_sample_colors)(work->signs->field, points, count, colors,
                                                     scratch))
        return false;
    for (size_t i = 0; i < count; i++)
        memcpy(work->colors + 4 * cells[i], &colors[i], 4);
    return true;
}

static bool read_beam(void *data, size_t index, nf_arena *scratch)
{
    const window *work = data;
    size_t across = nf_groups((size_t)work->size[1], TILE);
    int from[3] = {0, (int)(index % across) * TILE, (int)(index / across) * TILE};
    int end[3] = {work->size[0], nf_min_int(from[1] + TILE, work->size[1]),
                  nf_min_int(from[2] + TILE, work->size[2])};
    for (int z = from[2]; z < end[2]; z++) {
        for (int y = from[1]; y < end[1]; y++) {
            read_row(work, y, z);
            if (work->colors)
                memset(work->colors + 4 * cell_index(work, 0, y, z), 0, 4 * (size_t)end[0]);
        }
    }
    return !work->colors || color_beam(work, from, end, scratch);
}

bool nf_voxels_read(const nf_voxels *voxels, const int first[3], const int size[3], uint8_t *mask,
                    uint8_t *colors, const nf_host *host, nf_error *error)
{
    if (!voxels || !first || !size || !mask)
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "the voxels, window and mask must not be NULL");
    for (int axis = 0; axis < 3; axis++) {
        int cells = voxels->signs.layout.size[axis];
        if (first[axis] < 0 || size[axis] < 1 || size[axis] > cells - first[axis])
            return NF_FAIL(error, NF_ERROR_ARGUMENT,
                           "a window of %d cells from %d on does not fit the %d along %c",
                           size[axis], first[axis], cells, "xyz"[axis]);
    }
    window work = {.signs = &voxels->signs, .first = first, .size = size};
    work.mask = mask;
    work.colors = colors;
    size_t beams = nf_groups((size_t)size[1], TILE) * nf_groups((size_t)size[2], TILE);
    return nf_parallel_for(nf_host_or_default(host), NF_UNREPORTED, beams, read_beam, &work, error);
}
