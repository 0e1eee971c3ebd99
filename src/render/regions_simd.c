#include "render/regions.h"

#include "base/lanes.h"

enum {
    /// Making a region costs about as much as reading its parent at this many points,
    PRICE = 160,
    LOOKUP_PRICE = 48, ///< or at this many if the field has no steps.

    /// A batch is split to find smaller regions if it has more than this many points times steps,
    SPLIT_WORK = 32768,
    SPLIT_STEPS = 48,  ///< and more steps than this,
    LOOKUP_BATCH = 64, ///< or more points than this if the field has no steps.
};

/// A region reaches this many half cells from its centre.
#define LOOSENESS 1.375f

typedef struct extent {
    float low[3], high[3];
} extent;

/// Part of a batch, copied out.
typedef struct part {
    _Alignas(NF_ALIGNMENT) float at[3][NF_MOST_READ + LANE_COUNT];
    uint32_t places[NF_MOST_READ + LANE_COUNT]; ///< In the whole batch.
} part;

/// Repeats the last point up to a whole row.
static void pad(const nf_columns *points)
{
    int count = points->count, last = (count - 1) / LANE_COUNT * LANE_COUNT;
    lane_mask used = lanes_mask(lanes_first_bits((size_t)(count - last)));
    for (int axis = 0; axis < 3; axis++) {
        float *column = points->at[axis];
        lanes same = lanes_splat(column[count - 1]);
        lanes_store(column + last, lanes_select(used, lanes_load(column + last), same));
        for (int i = last + LANE_COUNT; i % NF_COLUMN_ROW; i += LANE_COUNT)
            lanes_store(column + i, same);
    }
}

static extent measure(const nf_columns *points)
{
    lanes3 low = lanes3_splat(INFINITY, INFINITY, INFINITY),
           high = lanes3_splat(-INFINITY, -INFINITY, -INFINITY);
    for (int i = 0; i < points->count; i += LANE_COUNT) {
        lanes3 point = lanes3_load(points->at, i);
        low = lanes3_min(low, point);
        high = lanes3_max(high, point);
    }
    return (extent){{lanes_least(low.x), lanes_least(low.y), lanes_least(low.z)},
                    {lanes_greatest(high.x), lanes_greatest(high.y), lanes_greatest(high.z)}};
}

/// The child that holds all of a box, and its centre, or -1.
NF_INLINE int find_child(const nf_region *region, const extent *box, float centre[3])
{
    float half = region->half / 2, furthest = 0;
    int child = 0;
    for (int axis = 0; axis < 3; axis++) {
        bool is_upper = box->low[axis] + box->high[axis] > 2 * region->centre[axis];
        child |= is_upper << axis;
        centre[axis] = region->centre[axis] + (is_upper ? half : -half);
        float above = box->high[axis] - centre[axis], below = centre[axis] - box->low[axis];
        furthest = furthest > above ? furthest : above;
        furthest = furthest > below ? furthest : below;
    }
    return furthest < half * LOOSENESS ? child : -1;
}

static nf_region *make_child(const nf_regions *regions, nf_region *parent, const float centre[3])
{
    nf_region *child = nf_arena_take(regions->scratch, 1, sizeof *child);
    if (!child)
        return NULL;
    *child = (nf_region){.half = parent->half / 2, .depth = parent->depth + 1, .parent = parent};
    nf_box box;
    for (int axis = 0; axis < 3; axis++) {
        double reach = child->half * LOOSENESS * (1 + 1e-6);
        child->centre[axis] = centre[axis];
        box.min[axis] = regions->origin.at[axis] + (centre[axis] - reach);
        box.max[axis] = regions->origin.at[axis] + (centre[axis] + reach);
    }
    child->field =
        regions->of_attribute
            ? parent->field->methods->restrict_attribute(parent->field, &box, regions->scratch)
            : nf_field_restrict(parent->field, &box, NF_NEED_VALUES, regions->scratch);
    if (!child->field)
        return NULL;
    nf_region_assess(child, regions->of_attribute);
    return child;
}

/// The first region, from this one up, that a descent to the box would pass through.
static nf_region *ascend(nf_region *region, const extent *box)
{
    for (; region->parent; region = region->parent) {
        bool holds = true;
        for (int axis = 0; axis < 3; axis++) {
            float off = fabsf((box->low[axis] + box->high[axis]) / 2 - region->centre[axis]);
            holds &= (off < region->half) &
                     (off + (box->high[axis] - box->low[axis]) / 2 < region->half * LOOSENESS);
        }
        if (holds)
            break;
    }
    return region;
}

/// The smallest region that holds the box and has paid its way, or NULL on failure. `straddles`
/// says whether a smaller box might find a smaller one.
static nf_region *descend(const nf_regions *regions, nf_region *region, const extent *box,
                          int count, bool *straddles)
{
    *straddles = false;
    while (region && !region->is_settled) {
        float centre[3];
        int child = find_child(region, box, centre);
        *straddles = child < 0;
        if (child < 0)
            break;
        if (!region->children[child]) {
            region->owed[child] += region->steps > 0 ? nf_max_int(count, NF_COLUMN_ROW) : count;
            if (region->owed[child] < (region->steps > 0 ? PRICE : LOOKUP_PRICE))
                break;
            region->children[child] = make_child(regions, region, centre);
        }
        region = region->children[child];
    }
    return region;
}

static int width_of(const nf_regions *regions)
{
    return regions->of_attribute && regions->root.field->attribute == NF_ATTRIBUTE_COLOR ? 3 : 1;
}

static bool sample(const nf_regions *regions, const nf_region *region, const nf_columns *points)
{
    const nf_field *field = region->field;
    if (region->steps > 0 && !regions->of_attribute && field->methods->sample_columns)
        return nf_field_sample_columns(field, points, regions->scratch);
    nf_point places[NF_MOST_READ];
    for (int i = 0; i < points->count; i++)
        for (int axis = 0; axis < 3; axis++)
            places[i].at[axis] = regions->origin.at[axis] + points->at[axis][i];
    nf_batch batch = {places, (size_t)points->count, points->values, NULL};
    if (regions->of_attribute)
        return nf_field_sample_attribute(field, batch, regions->scratch);
    if (!regions->are_outside || !field->methods->sample_outside)
        return nf_field_sample(field, batch, regions->scratch);
    nf_arena_mark mark = regions->scratch->top;
    bool done = field->methods->sample_outside(field, batch, regions->scratch);
    regions->scratch->top = mark;
    return done;
}

/// Copies out the points on one side of a plane across `axis`. Returns how many.
static int take_side(const nf_columns *points, const uint32_t *places, int axis, float plane,
                     bool is_lower, part *to)
{
    int count = 0;
    for (int i = 0; i < points->count; i += LANE_COUNT) {
        unsigned below =
            lanes_bits(lanes_less(lanes_load(points->at[axis] + i), lanes_splat(plane)));
        unsigned bits = (is_lower ? below : ~below) & lanes_first_bits((size_t)(points->count - i));
        for (int k = 0; k < 3; k++)
            lanes_append((uint32_t *)to->at[k] + count, (int_lanes)lanes_load(points->at[k] + i),
                         bits);
        int_lanes own = places ? int_lanes_load(places + i) : int_lanes_count() + i;
        count = (int)(lanes_append(to->places + count, own, bits) - to->places);
    }
    return count;
}

static bool is_worth_splitting(const nf_region *region, int count)
{
    if (region->steps == 0)
        return count > LOOKUP_BATCH;
    return region->steps > SPLIT_STEPS && count > 1 &&
           region->steps * nf_max_int(count, NF_COLUMN_ROW) > SPLIT_WORK;
}

typedef struct reading {
    nf_regions *regions;
    float *values; ///< Of the whole batch.
    float found[3 * NF_MOST_READ];
} reading;

enum { MOST_SPLITS = 10 }; // Each takes room on the stack.

/// `places` is NULL for the whole batch.
static bool read_part(reading *work, nf_columns points, const uint32_t *places, int splits)
{
    pad(&points);
    nf_region *region = &work->regions->root;
    bool straddles = false;
    extent box;
    if (!region->is_settled) {
        box = measure(&points);
        region = ascend(work->regions->latest ? work->regions->latest : region, &box);
        work->regions->latest = region =
            descend(work->regions, region, &box, points.count, &straddles);
    }
    if (!region)
        return false;
    if (straddles && splits < MOST_SPLITS && is_worth_splitting(region, points.count)) {
        int axis = box.high[1] - box.low[1] > box.high[0] - box.low[0];
        axis = box.high[2] - box.low[2] > box.high[axis] - box.low[axis] ? 2 : axis;
        part half;
        for (int side = 0; side < 2; side++) {
            float plane = (box.low[axis] + box.high[axis]) / 2;
            nf_columns some = {{half.at[0], half.at[1], half.at[2]},
                               NULL,
                               take_side(&points, places, axis, plane, side == 0, &half)};
            if (some.count > 0 && !read_part(work, some, half.places, splits + 1))
                return false;
        }
        return true;
    }
    points.values = places ? work->found : work->values;
    if (!sample(work->regions, region, &points))
        return false;
    if (places && width_of(work->regions) == 3) {
        for (int i = 0; i < points.count; i++)
            memcpy(work->values + 3 * places[i], work->found + 3 * i, 3 * sizeof(float));
    } else if (places) {
        for (int i = 0; i < points.count; i++)
            work->values[places[i]] = work->found[i];
    }
    return true;
}

bool NF_KERNEL(nf_regions_read)(nf_regions *regions, const nf_columns *points)
{
    reading work;
    work.regions = regions;
    work.values = points->values;
    return points->count == 0 || read_part(&work, *points, NULL, 0);
}
