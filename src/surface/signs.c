// Space is skipped only where the field's own bounds rule the surface out.
#include "surface/signs.h"

#include "mesh/thin.h"
#include "surface/options.h"

#include <nearfield/formula.h>
#include <string.h>

enum {
    REGION_SIDE = 2, // In bricks: a thread's share of work.
    MOST_GROWTHS = 4,
};

/// In cells. No small whole multiples of these add up to nothing, so slanted planes miss too.
static const double SHIFTS[3] = {0.01372, 0.00853, 0.01931};

typedef enum side { OUTSIDE, INSIDE, UNKNOWN } side;

/// The samples of `bricks` bricks along each axis, from the brick at `first` on.
static nf_block block_of(const nf_signs *signs, const int first[3], int bricks)
{
    nf_block block = {.layout = &signs->samples};
    for (int axis = 0; axis < 3; axis++) {
        block.first[axis] = first[axis] * NF_SIGN_SIDE;
        block.size[axis] =
            nf_min_int(bricks * NF_SIGN_SIDE, signs->samples.size[axis] - block.first[axis]);
    }
    return block;
}

static bool find_side(const nf_signs *signs, const nf_field *field, const nf_box *box, side *found,
                      nf_arena *scratch)
{
    nf_interval values;
    if (!nf_field_bound(field, box, &values, scratch))
        return false;
    *found = values.low > signs->offset ? OUTSIDE : values.high < signs->offset ? INSIDE : UNKNOWN;
    return true;
}

/// The field within `reach` of the offset.
static const nf_field *restrict_near(const nf_signs *signs, const nf_field *field,
                                     const nf_box *box, double reach, nf_arena *scratch)
{
    double tolerance = NF_FIELD_TOLERANCE * nf_layout_cell(&signs->samples);
    nf_need need = {1.001 * fabs(signs->offset) + reach + tolerance, tolerance};
    return nf_field_restrict(field, box, need, scratch);
}

static bool sample_brick(const nf_signs *signs, const nf_field *field, const nf_block *whole,
                         nf_sign_brick *brick, nf_arena *scratch)
{
    nf_box box = nf_block_box(whole);
    nf_block part = *whole;
    part.row_stride = NF_SIGN_SIDE;
    part.slice_stride = (size_t)NF_SIGN_SIDE * NF_BLOCK_WIDTH;
    part.values = nf_arena_take(scratch, part.slice_stride * NF_BLOCK_WIDTH, sizeof(float));
    field = restrict_near(signs, field, &box, 0, scratch);
    if (!part.values || !field)
        return false;
    for (int z = 0; z < whole->size[2]; z += NF_BLOCK_WIDTH) {
        for (int y = 0; y < whole->size[1]; y += NF_BLOCK_WIDTH) {
            part.first[1] = whole->first[1] + y;
            part.first[2] = whole->first[2] + z;
            part.size[1] = nf_min_int(NF_BLOCK_WIDTH, whole->size[1] - y);
            part.size[2] = nf_min_int(NF_BLOCK_WIDTH, whole->size[2] - z);
            if (!nf_field_fill(field, &part, scratch))
                return false;
            NF_PICK(signs->isa, nf_pack_signs)(&part, (float)signs->offset, brick);
        }
    }
    return true;
}

static void fill_brick(const nf_block *block, nf_sign_brick *brick)
{
    for (int z = 0; z < block->size[2]; z++)
        for (int y = 0; y < block->size[1]; y++)
            brick->rows[z][y] = UINT32_MAX >> (NF_SIGN_SIDE - block->size[0]);
}

static bool find_brick(const nf_signs *signs, const nf_field *field, const int at[3], side known,
                       nf_arena *scratch)
{
    nf_block block = block_of(signs, at, 1);
    nf_box box = nf_block_box(&block);
    if (known == UNKNOWN && !find_side(signs, field, &box, &known, scratch))
        return false;
    if (known == OUTSIDE)
        return true;
    nf_sign_brick brick = {0};
    if (known == INSIDE)
        fill_brick(&block, &brick);
    else if (!sample_brick(signs, field, &block, &brick, scratch))
        return false;

    static const nf_sign_brick empty;
    if (memcmp(&brick, &empty, sizeof brick) == 0)
        return true;
    nf_sign_brick **kept =
        &signs->bricks[((size_t)at[2] * signs->counts[1] + at[1]) * signs->counts[0] + at[0]];
    if (memcmp(&brick, signs->full, sizeof brick) == 0)
        *kept = signs->full;
    else if ((*kept = nf_allocate(&signs->store.allocator, 1, sizeof brick, scratch->error)))
        **kept = brick;
    return *kept != NULL;
}

static size_t regions_along(const nf_signs *signs, int axis)
{
    return nf_groups((size_t)signs->counts[axis], REGION_SIDE);
}

static bool find_region(void *data, size_t index, nf_arena *scratch)
{
    const nf_signs *signs = data;
    int first[3], end[3], at[3];
    for (int axis = 0; axis < 3; axis++) {
        first[axis] = (int)(index % regions_along(signs, axis)) * REGION_SIDE;
        end[axis] = nf_min_int(first[axis] + REGION_SIDE, signs->counts[axis]);
        index /= regions_along(signs, axis);
    }
    nf_block block = block_of(signs, first, REGION_SIDE);
    nf_box box = nf_block_box(&block);
    side known;
    if (!find_side(signs, signs->field, &box, &known, scratch))
        return false;
    // A band that is narrower than a brick would keep a distance from ruling the brick out.
    double reach = NF_SIGN_SIDE * nf_layout_cell(&signs->samples);
    const nf_field *field =
        known == UNKNOWN ? restrict_near(signs, signs->field, &box, reach, scratch) : signs->field;
    nf_arena_mark mark = scratch->top;
    for (at[2] = first[2]; field && at[2] < end[2]; at[2]++) {
        for (at[1] = first[1]; at[1] < end[1]; at[1]++) {
            for (at[0] = first[0]; at[0] < end[0]; at[0]++) {
                if (!find_brick(signs, field, at, known, scratch))
                    return false;
                scratch->top = mark;
            }
        }
    }
    return field != NULL;
}

static bool touches_wall(const nf_signs *signs, int axis)
{
    const int *size = signs->samples.size;
    int across = (axis + 1) % 3, up = (axis + 2) % 3, at[3];
    for (int end = 0; end < 2; end++) {
        at[axis] = end * (size[axis] - 1);
        for (at[up] = 0; at[up] < size[up]; at[up]++)
            for (at[across] = 0; at[across] < size[across]; at[across]++)
                if (nf_signs_inside(signs, at[0], at[1], at[2]))
                    return true;
    }
    return false;
}

static void place_samples(nf_signs *signs, int dimension, bool shifts)
{
    signs->samples = signs->layout;
    for (int axis = 0; axis < 3; axis++) {
        int size = signs->layout.size[axis];
        signs->counts[axis] = (int)nf_groups((size_t)size, NF_SIGN_SIDE);
        if (axis == dimension)
            break;
        double shift = shifts ? SHIFTS[axis] : 0;
        signs->spacing[axis] = nf_layout_spacing(&signs->layout, axis);
        signs->samples.bounds.min[axis] += shift * signs->spacing[axis];
        signs->samples.bounds.max[axis] += shift * signs->spacing[axis];
        signs->origin[axis] = nf_layout_position(&signs->samples, axis, 0, 0);
        signs->walls.min[axis] = -0.5 - shift;
        signs->walls.max[axis] = size - 0.5 - shift;
    }
}

static bool fit_field(nf_signs *signs, const nf_field *field, const nf_extract_options *options)
{
    const nf_host *host = &options->grid.host;
    signs->field = nf_field_fit(field, &signs->layout, false, host, &signs->store);
    // An offset may thicken walls enough by itself, and a negative one is meant to wear them away.
    if (!signs->field || !options->grid.keep_thin || !field->methods->fit_cells ||
        signs->offset < 0 || 2 * signs->offset >= NF_THIN_CELLS * nf_layout_cell(&signs->layout))
        return signs->field != NULL;
    signs->true_field = signs->field;
    signs->field = nf_field_fit(field, &signs->layout, true, host, &signs->store);
    return signs->field != NULL;
}

static bool find_all(nf_signs *signs, const nf_field *field, const nf_extract_options *options,
                     bool shifts, nf_stage stage)
{
    const nf_host *host = &options->grid.host;
    nf_error *error = signs->store.error;
    place_samples(signs, field->dimension, shifts);
    if (!fit_field(signs, field, options) || !nf_isa_choose(&signs->isa, error) ||
        !(signs->full = nf_arena_take(&signs->store, 1, sizeof *signs->full)) ||
        !(signs->bricks =
              nf_arena_zeros(&signs->store, nf_signs_count_bricks(signs), sizeof(void *))))
        return false;
    memset(signs->full, 0xFF, sizeof *signs->full);
    size_t regions = regions_along(signs, 0) * regions_along(signs, 1) * regions_along(signs, 2);
    if (!nf_parallel_for(host, stage, regions, find_region, signs, error))
        return false;
    for (int axis = 0; axis < field->dimension; axis++)
        signs->is_capped = signs->is_capped || touches_wall(signs, axis);
    return true;
}

bool nf_signs_find(nf_signs *signs, const nf_field *field, const nf_extract_options *options,
                   bool shifts, nf_stage stage, nf_error *error)
{
    // A formula that understates distance grows by more than the offset, so its box may have to.
    bool may_grow = options->offset > 0 && !options->grid.has_bounds &&
                    nf_field_is_formula(field) && !nf_formula_is_endless(field);
    for (int growths = 0;; growths++) {
        *signs = (nf_signs){.offset = options->offset,
                            .store = {.allocator = options->grid.host.allocator, .error = error}};
        double margin = ldexp(options->offset, growths);
        if (!nf_extract_layout(field, options, margin, &signs->layout, error) ||
            !find_all(signs, field, options, shifts, stage))
            return false;
        if (!may_grow || !signs->is_capped || growths == MOST_GROWTHS)
            return true;
        nf_signs_clear(signs);
        stage = NF_UNREPORTED;
    }
}

void nf_signs_clear(nf_signs *signs)
{
    for (size_t i = 0; signs->bricks && i < nf_signs_count_bricks(signs); i++)
        if (signs->bricks[i] != signs->full)
            nf_release(&signs->store.allocator, signs->bricks[i]);
    signs->bricks = NULL;
    nf_arena_clear(&signs->store);
}
