// Looking up a sparse volume: one read of its table, then a brick, the clearances, or both at the
// edge of the band. Lengths are in voxels, and places are in the *lattice*, where samples have
// whole coordinates.
//
// Define the type nf_brick_store before this text, and the three nf_read_ functions after it.
// Where hardware can filter a brick, define NF_FILTERS_BRICKS, and nf_filter_brick too.

NF_STRUCT(nf_lattice)
{
    nf_brick_store store;
    lanes3 last; ///< The greatest coordinates.
    float band;
    float margin; ///< No surface is nearer than this to the outermost samples.
};

/// Values at the corners of a cube, named by x, y and z.
NF_STRUCT(nf_cube)
{
    lanes at000;
    lanes at100;
    lanes at010;
    lanes at110;
    lanes at001;
    lanes at101;
    lanes at011;
    lanes at111;
};

/// What is not used of it costs nothing.
NF_STRUCT(nf_reading)
{
    lanes value; ///< Beyond the band, it is below the distance, by up to 4 voxels.
    lanes guess; ///< The same within the band. Beyond, it is nearer the distance but may pass it.
    lanes3 slope;
};

/// A cell's brick, or -1 if it is outside, or -2 if it is inside.
NF_INLINE lanes nf_read_entry(nf_brick_store store, lanes3 cell);
/// From 0 to 255.
NF_INLINE nf_cube nf_read_texels(nf_brick_store store, lanes brick, lanes3 texel);
/// In sixteenths of a voxel.
NF_INLINE nf_cube nf_read_clearances(nf_brick_store store, lanes3 cell);
#ifdef NF_FILTERS_BRICKS
NF_INLINE lanes nf_filter_brick(nf_brick_store store, lanes brick, lanes3 within);
#endif

NF_INLINE nf_reading nf_reading_of(lanes value, lanes3 slope)
{
    nf_reading found;
    found.value = value;
    found.guess = value;
    found.slope = slope;
    return found;
}

NF_INLINE nf_reading nf_reading_select(lane_mask mask, nf_reading a, nf_reading b)
{
    nf_reading found;
    found.value = lanes_select(mask, a.value, b.value);
    found.guess = lanes_select(mask, a.guess, b.guess);
    found.slope = lanes3_select(mask, a.slope, b.slope);
    return found;
}

NF_INLINE lanes lanes_mix(lanes a, lanes b, lanes share)
{
    return a + (b - a) * share;
}

NF_INLINE lanes lanes_sign_of(lanes a)
{
    return lanes_select(lanes_less(a, lanes_splat(0.0f)), lanes_splat(-1.0f), lanes_splat(1.0f));
}

NF_INLINE lanes3 lanes3_floor(lanes3 a)
{
    return lanes3_make(lanes_floor(a.x), lanes_floor(a.y), lanes_floor(a.z));
}

/// The trilinear value, and its gradient across the cube.
NF_INLINE nf_reading nf_filter_cube(nf_cube cube, lanes3 share)
{
    lanes at00 = lanes_mix(cube.at000, cube.at100, share.x);
    lanes at10 = lanes_mix(cube.at010, cube.at110, share.x);
    lanes at01 = lanes_mix(cube.at001, cube.at101, share.x);
    lanes at11 = lanes_mix(cube.at011, cube.at111, share.x);
    lanes front = lanes_mix(at00, at10, share.y);
    lanes back = lanes_mix(at01, at11, share.y);
    lanes front_rise = lanes_mix(cube.at100 - cube.at000, cube.at110 - cube.at010, share.y);
    lanes back_rise = lanes_mix(cube.at101 - cube.at001, cube.at111 - cube.at011, share.y);
    return nf_reading_of(lanes_mix(front, back, share.z),
                         lanes3_make(lanes_mix(front_rise, back_rise, share.z),
                                     lanes_mix(at10 - at00, at11 - at01, share.z), back - front));
}

/// `within` runs from 0 to 7 across the brick.
NF_INLINE nf_reading nf_look_in_brick(nf_lattice lattice, lanes brick, lanes3 within)
{
    lanes3 texel = lanes3_min(lanes3_floor(within), lanes3_splat(6.0f, 6.0f, 6.0f));
    nf_reading found =
        nf_filter_cube(nf_read_texels(lattice.store, brick, texel), lanes3_subtract(within, texel));
#ifdef NF_FILTERS_BRICKS
    found.value = nf_filter_brick(lattice.store, brick, within);
#endif
    float most = lattice.band + 1.0f;
    float rate = most * (-2.0f / 255.0f);
    return nf_reading_of(found.value * rate + most, lanes3_scale(found.slope, lanes_splat(rate)));
}

/// A clearance stands for a squared distance less 36.75, which is the most that filtering can add
/// to one. Near a plane it adds at most 12.25, so the guess takes the rest back. `side` is 1 or -1.
NF_INLINE nf_reading nf_look_in_clearances(nf_lattice lattice, lanes3 cell, lanes3 within,
                                           lanes side)
{
    nf_reading found = nf_filter_cube(nf_read_clearances(lattice.store, cell),
                                      lanes3_scale(within, lanes_splat(1.0f / 7.0f)));
    lanes clearance = found.value * (1.0f / 16.0f);
    lanes raised = lanes_max(clearance, lanes_splat(lattice.band));
    lanes squared = raised * (2.0f * clearance - raised) + 24.5f;
    found.value = side * raised;
    found.guess = side * lanes_sqrt(lanes_max(squared, raised * raised));
    found.slope = lanes3_scale(lanes3_normalize(found.slope), side);
    return found;
}

/// For places among the samples.
NF_INLINE nf_reading nf_look_within(nf_lattice lattice, lanes3 place)
{
    lanes3 short_of_last = lanes3_subtract(lattice.last, lanes3_splat(0.5f, 0.5f, 0.5f));
    lanes3 cell =
        lanes3_floor(lanes3_scale(lanes3_min(place, short_of_last), lanes_splat(1.0f / 7.0f)));
    lanes3 within =
        lanes3_max(lanes3_along(place, cell, lanes_splat(-7.0f)), lanes3_splat(0.0f, 0.0f, 0.0f));
    lanes brick = nf_read_entry(lattice.store, cell);
    nf_reading found =
        nf_reading_of(lanes_sign_of(brick + 1.5f) * lattice.band, lanes3_splat(0.0f, 0.0f, 0.0f));
    lane_mask has_brick = lanes_less_equal(lanes_splat(0.0f), brick);
    if (lanes_any(has_brick)) {
        found = nf_reading_select(has_brick,
                                  nf_look_in_brick(lattice, lanes_positive(brick), within), found);
    }
    lane_mask is_clear = lanes_less_equal(lanes_splat(lattice.band), lanes_abs(found.value));
    if (lanes_any(is_clear)) {
        nf_reading clear = nf_look_in_clearances(lattice, cell, within, lanes_sign_of(found.value));
        found = nf_reading_select(is_clear, clear, found);
    }
    return found;
}

/// One part of the gradient beyond the samples. `kept` is the share that stays of the one there.
NF_INLINE lanes nf_slope_beyond(lanes beyond, lanes slope, lanes kept, lanes reach, float margin)
{
    return lanes_select(lanes_less(lanes_splat(0.0f), lanes_abs(beyond)),
                        (beyond + lanes_sign_of(beyond) * margin) / reach, slope * kept);
}

/// Coordinates must be within 1e18. Beyond the samples, the distance continues as a grid's does.
NF_INLINE nf_reading nf_look_up(nf_lattice lattice, lanes3 place)
{
    lanes3 nearest = lanes3_min(lanes3_max(place, lanes3_splat(0.0f, 0.0f, 0.0f)), lattice.last);
    nf_reading found = nf_look_within(lattice, nearest);
    lanes3 beyond = lanes3_subtract(place, nearest);
    lanes walk = lanes_abs(beyond.x) + lanes_abs(beyond.y) + lanes_abs(beyond.z);
    lane_mask is_beyond = lanes_less(lanes_splat(0.0f), walk);
    if (lanes_any(is_beyond)) {
        lanes added = lanes3_dot(beyond, beyond) + walk * (2.0f * lattice.margin) + 1e-12f;
        lanes outside = lanes_positive(found.value);
        lanes guessed = lanes_positive(found.guess);
        lanes reach = lanes_sqrt(outside * outside + added);
        lanes kept = lanes_select(lanes_less(lanes_splat(0.0f), outside), outside / reach,
                                  lanes_splat(1.0f));
        nf_reading further;
        further.value = reach + (found.value - outside);
        further.guess = lanes_sqrt(guessed * guessed + added) + (found.guess - guessed);
        further.slope =
            lanes3_make(nf_slope_beyond(beyond.x, found.slope.x, kept, reach, lattice.margin),
                        nf_slope_beyond(beyond.y, found.slope.y, kept, reach, lattice.margin),
                        nf_slope_beyond(beyond.z, found.slope.z, kept, reach, lattice.margin));
        found = nf_reading_select(is_beyond, further, found);
    }
    return found;
}
