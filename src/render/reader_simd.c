#include "render/reader.h"

_Static_assert((int)NF_TILE_RAYS <= (int)NF_MOST_READ, "a tile's rays are read together");

void NF_KERNEL(nf_reader_start)(nf_reader *reader, const nf_marcher *marcher, const nf_view *view,
                                nf_arena *scratch)
{
    const nf_shot *shot = &view->shot;
    nf_point centre = nf_box_centre(&view->bounds);
    double reach = nf_box_longest_side(&view->bounds) / 2 + shot->shadow_reach / 4;
    if (shot->is_endless)
        reach = nf_point_distance(centre, NF_POINT(shot->camera.eye)) + shot->depth_limit;
    nf_look look = nf_look_of(view, marcher->wants_depths, marcher->origin);
    reader->marching = marching_of(&look);
    reader->distances =
        nf_regions_start(marcher->field, false, marcher->origin, centre, reach, scratch);
    reader->attributes =
        nf_regions_start(marcher->field, true, marcher->origin, centre, reach, scratch);
    reader->sketch = marcher->sketch;
    reader->is_endless = shot->is_endless;
    reader->unknown = look.unknown;
}

NF_INLINE lanes mix(lanes a, lanes b, lanes share)
{
    return a + (b - a) * share;
}

/// Trilinear. It is 0 beyond the samples.
NF_INLINE lanes read_sketch(const nf_sketch *sketch, lanes3 place)
{
    const lanes at[3] = {place.x, place.y, place.z};
    const int strides[3] = {1, sketch->size[0], sketch->size[0] * sketch->size[1]};
    lanes shares[3], strayed = lanes_splat(0);
    int_lanes index = {0};
    for (int axis = 0; axis < 3; axis++) {
        lanes exact = (at[axis] - sketch->first[axis]) * (1 / sketch->cell);
        lanes within = lanes_clamp(exact, 0, (float)sketch->size[axis] - 1.001f);
        int_lanes cell = lanes_to_ints(within);
        shares[axis] = within - lanes_from_ints(cell);
        strayed += lanes_abs(exact - within);
        index += cell * strides[axis];
    }
    lane_mask is_within = lanes_equal(strayed, lanes_splat(0));
    if (!lanes_bits(is_within))
        return lanes_splat(0);
    // Neighbours along x are fetched as pairs, and parted afterwards.
    lanes rows[4];
    for (int row = 0; row < 4; row++) {
        const float *values = sketch->values + (row & 1) * strides[1] + (row >> 1) * strides[2];
        float pairs[LANE_COUNT][2];
        for (int lane = 0; lane < LANE_COUNT; lane++)
            memcpy(pairs[lane], values + index[lane], sizeof *pairs);
        lanes low, high;
        for (int lane = 0; lane < LANE_COUNT; lane++) {
            low[lane] = pairs[lane][0];
            high[lane] = pairs[lane][1];
        }
        rows[row] = mix(low, high, shares[0]);
    }
    lanes value =
        mix(mix(rows[0], rows[1], shares[1]), mix(rows[2], rows[3], shares[1]), shares[2]);
    return lanes_select(is_within, value, lanes_splat(0));
}

/// Takes what it can from the sketch, and the rest from the field.
static bool read_sketched(nf_reader *reader, int count, nf_purpose purpose)
{
    _Alignas(NF_ALIGNMENT) float at[3][NF_TILE_RAYS + LANE_COUNT], exact[NF_TILE_RAYS];
    uint32_t places[NF_TILE_RAYS + LANE_COUNT];
    float cell = reader->sketch.cell / reader->marching.stride;
    int left = 0;
    for (int i = 0; i < count; i += LANE_COUNT) {
        lanes3 place = lanes3_load(reader->at, i);
        lanes value = read_sketch(&reader->sketch, place),
              least = lanes_splat(SKETCH_CLEARANCE * cell);
        unsigned bits =
            lanes_bits(lanes_less(value, least)) & lanes_first_bits((size_t)(count - i));
        if (purpose == NF_TO_STEP)
            value = safe_from_sketch(value, cell);
        lanes_store(reader->values + i, value);
        lanes_append((uint32_t *)at[0] + left, (int_lanes)place.x, bits);
        lanes_append((uint32_t *)at[1] + left, (int_lanes)place.y, bits);
        lanes_append((uint32_t *)at[2] + left, (int_lanes)place.z, bits);
        left = (int)(lanes_append(places + left, int_lanes_count() + i, bits) - places);
    }
    if (!NF_KERNEL(nf_regions_read)(&reader->distances,
                                    &(nf_columns){{at[0], at[1], at[2]}, exact, left}))
        return false;
    for (int i = 0; i < left; i++)
        reader->values[places[i]] = exact[i];
    return true;
}

static nf_columns columns_of(nf_reader *reader, int count)
{
    return (nf_columns){{reader->at[0], reader->at[1], reader->at[2]}, reader->values, count};
}

bool NF_KERNEL(nf_read_values)(nf_reader *reader, int count, nf_purpose purpose)
{
    nf_columns points = columns_of(reader, count);
    if (!(reader->sketch.values && purpose != NF_TO_SLOPE
              ? read_sketched(reader, count, purpose)
              : NF_KERNEL(nf_regions_read)(&reader->distances, &points)))
        return false;
    const nf_marching marching = reader->marching;
    for (int i = 0; i < count; i += LANE_COUNT) {
        lanes value = lanes_load(reader->values + i);
        value = lanes_select(lanes_equal(value, value), value, lanes_splat(reader->unknown));
        if (!reader->is_endless)
            value = nf_cut_to_box(marching, lanes3_load(reader->at, i), value);
        lanes_store(reader->values + i, value);
    }
    return true;
}

bool NF_KERNEL(nf_read_attributes)(nf_reader *reader, int count)
{
    nf_columns points = columns_of(reader, count);
    return NF_KERNEL(nf_regions_read)(&reader->attributes, &points);
}
