// One instance of a sparse volume: its distance, and beams against its box. It follows bricks.h.
//
// Define the type nf_record before this text, and nf_read_word and nf_store_of after it.

/// The floats in an instance's record: eight rows of four, as nf_instance_of reads them.
#define NF_RECORD_WORDS 32

#define NF_NO_HIT 1e37f

NF_INLINE float nf_read_word(nf_record record, int word);
NF_INLINE nf_brick_store nf_store_of(nf_record record);

/// Offsets are in the lattice, from `middle`.
NF_STRUCT(nf_placed)
{
    nf_lattice lattice;
    lanes3 middle; ///< The centre, in the lattice, of a box that just holds the shape.
    lanes3 extent; ///< From there to a corner.
    lanes3 centre; ///< Where `middle` is in the world.
    lanes3 reach;  ///< From there to a corner of the world's box around the shape and a voxel more.
    lanes3 to_x;   ///< These three turn a step in the world into one in the lattice.
    lanes3 to_y;
    lanes3 to_z;
    /// A step in the lattice is, in the world, at least as long as the step times this.
    lanes3 scale;
    float least; ///< The least part of `scale`.
};

NF_INLINE lanes3 nf_read_row(nf_record record, int row)
{
    return lanes3_splat(nf_read_word(record, 4 * row), nf_read_word(record, 4 * row + 1),
                        nf_read_word(record, 4 * row + 2));
}

/// Word 27 is where the volume starts in the indirection, and word 31 is its number.
NF_INLINE nf_placed nf_instance_of(nf_record record)
{
    nf_placed placed;
    placed.centre = nf_read_row(record, 0);
    placed.least = nf_read_word(record, 3);
    placed.reach = nf_read_row(record, 1);
    placed.lattice.band = nf_read_word(record, 7);
    placed.to_x = nf_read_row(record, 2);
    placed.to_y = nf_read_row(record, 3);
    placed.to_z = nf_read_row(record, 4);
    placed.scale =
        lanes3_splat(nf_read_word(record, 11), nf_read_word(record, 15), nf_read_word(record, 19));
    placed.middle = nf_read_row(record, 5);
    placed.lattice.margin = nf_read_word(record, 23);
    placed.extent = nf_read_row(record, 6);
    placed.lattice.last = nf_read_row(record, 7);
    placed.lattice.store = nf_store_of(record);
    return placed;
}

NF_INLINE lanes3 lanes3_abs(lanes3 a)
{
    return lanes3_make(lanes_abs(a.x), lanes_abs(a.y), lanes_abs(a.z));
}

NF_INLINE lanes3 lanes3_positive(lanes3 a)
{
    return lanes3_make(lanes_positive(a.x), lanes_positive(a.y), lanes_positive(a.z));
}

NF_INLINE lanes3 lanes3_signs(lanes3 a)
{
    return lanes3_make(lanes_sign_of(a.x), lanes_sign_of(a.y), lanes_sign_of(a.z));
}

NF_INLINE lanes lanes3_length(lanes3 a)
{
    return lanes_sqrt(lanes3_dot(a, a));
}

NF_INLINE lanes lanes3_greatest(lanes3 a)
{
    return lanes_max(a.x, lanes_max(a.y, a.z));
}

/// How far a place lies outside a box along each axis. Both are measured from the box's centre.
NF_INLINE lanes3 nf_box_gap(lanes3 place, lanes3 reach)
{
    return lanes3_positive(lanes3_subtract(lanes3_abs(place), reach));
}

NF_INLINE lanes3 nf_to_lattice(nf_placed placed, lanes3 move)
{
    return lanes3_make(lanes3_dot(placed.to_x, move), lanes3_dot(placed.to_y, move),
                       lanes3_dot(placed.to_z, move));
}

/// For gradients and normals.
NF_INLINE lanes3 nf_slope_to_world(nf_placed placed, lanes3 slope)
{
    return lanes3_along(lanes3_along(lanes3_scale(placed.to_x, slope.x), placed.to_y, slope.y),
                        placed.to_z, slope.z);
}

/// The volume at an offset, raised to the distance from the shape's box.
NF_INLINE nf_reading nf_look_at(nf_placed placed, lanes3 offset)
{
    nf_reading found = nf_look_up(placed.lattice, lanes3_add(offset, placed.middle));
    lanes3 past = lanes3_subtract(lanes3_abs(offset), placed.extent);
    lanes depth = lanes_min(lanes3_greatest(past), lanes_splat(0.0f));
    lanes to_box = lanes3_length(lanes3_positive(past)) + depth;
    lanes tie = 1e-4f - depth;
    lanes3 outward = lanes3_positive(lanes3_add(past, lanes3_make(tie, tie, tie)));
    outward = lanes3_multiply(lanes3_normalize(outward), lanes3_signs(offset));
    found.slope = lanes3_select(lanes_less(found.value, to_box), outward, found.slope);
    found.value = lanes_max(found.value, to_box);
    found.guess = lanes_max(found.guess, to_box);
    return found;
}

/// Turns voxels into a safe distance. Every point of the surface is `voxels` away, which counts at
/// the least scale, and is also past the gap to the shape's box along each axis, which counts at
/// that axis's scale. So a stretched box keeps its exact distance.
NF_INLINE lanes nf_to_distance(nf_placed placed, lanes3 offset, lanes voxels)
{
    lanes3 gap = nf_box_gap(offset, placed.extent);
    lanes3 stretched = lanes3_multiply(gap, placed.scale);
    lanes outside = lanes_positive(voxels);
    lanes rest = lanes_positive(outside * outside - lanes3_dot(gap, gap));
    return lanes_sqrt(lanes3_dot(stretched, stretched) + rest * (placed.least * placed.least)) +
           (voxels - outside) * placed.least;
}

/// The distance and its gradient, in the world. Outside the box that `reach` spans it is at least
/// the distance to that box, so a search that skips boxes finds the same as one that does not.
NF_INLINE nf_reading nf_instance_distance(nf_placed placed, lanes3 place)
{
    lanes3 away = lanes3_subtract(place, placed.centre);
    lanes3 offset = nf_to_lattice(placed, away);
    nf_reading found = nf_look_at(placed, offset);
    lanes value = nf_to_distance(placed, offset, found.value);

    lanes3 gap = lanes3_multiply(nf_box_gap(offset, placed.extent), lanes3_signs(offset));
    lanes least = lanes_splat(placed.least * placed.least);
    lanes3 rise = lanes3_multiply(gap, lanes3_multiply(placed.scale, placed.scale));
    rise = lanes3_along(rise, lanes3_subtract(lanes3_scale(found.slope, found.value), gap), least);
    lanes3 slope = lanes3_select(lanes_less(lanes_splat(1e-4f), lanes3_length(gap)),
                                 lanes3_scale(rise, 1.0f / lanes_max(value, lanes_splat(1e-30f))),
                                 lanes3_scale(found.slope, lanes_splat(placed.least)));

    lanes3 outer = lanes3_multiply(nf_box_gap(away, placed.reach), lanes3_signs(away));
    lanes to_outer = lanes3_length(outer);
    return nf_reading_select(lanes_less(lanes_positive(value), to_outer),
                             nf_reading_of(to_outer, lanes3_normalize(outer)),
                             nf_reading_of(value, nf_slope_to_world(placed, slope)));
}

/// A ray that widens along each axis as it goes, ready to be tested against boxes.
NF_STRUCT(nf_beam)
{
    lanes3 origin;
    lanes3 lead;  ///< One over the speed of its high side.
    lanes3 trail; ///< One over the speed of its low side.
    lanes limit;  ///< Where it ends. A lane in which this is negative meets nothing.
};

NF_INLINE lanes nf_inverse_of(lanes speed)
{
    return lanes_sign_of(speed) / lanes_max(lanes_abs(speed), lanes_splat(1e-18f));
}

NF_INLINE lanes3 nf_inverses_of(lanes3 speed)
{
    return lanes3_make(nf_inverse_of(speed.x), nf_inverse_of(speed.y), nf_inverse_of(speed.z));
}

NF_INLINE nf_beam nf_beam_of(lanes3 origin, lanes3 direction, lanes3 spread, lanes limit)
{
    nf_beam beam;
    beam.origin = origin;
    beam.lead = nf_inverses_of(lanes3_add(direction, spread));
    beam.trail = nf_inverses_of(lanes3_subtract(direction, spread));
    beam.limit = limit;
    return beam;
}

/// Keeps the part in which a side of the beam has risen by `gap` or more.
NF_INLINE nf_stretch nf_clip_to_side(nf_stretch stretch, lanes gap, lanes pace)
{
    lane_mask rises = lanes_less(lanes_splat(0.0f), pace);
    nf_stretch clipped;
    clipped.enter = lanes_select(rises, lanes_max(stretch.enter, gap * pace), stretch.enter);
    clipped.leave = lanes_select(rises, stretch.leave, lanes_min(stretch.leave, gap * pace));
    return clipped;
}

/// The part of a beam that touches a box.
NF_INLINE nf_stretch nf_beam_in_box(nf_beam beam, lanes3 centre, lanes3 reach)
{
    lanes3 to_centre = lanes3_subtract(centre, beam.origin);
    lanes3 low = lanes3_subtract(to_centre, reach);
    lanes3 high = lanes3_add(to_centre, reach);
    nf_stretch stretch;
    stretch.enter = lanes_splat(0.0f);
    stretch.leave = beam.limit;
    stretch = nf_clip_to_side(stretch, low.x, beam.lead.x);
    stretch = nf_clip_to_side(stretch, low.y, beam.lead.y);
    stretch = nf_clip_to_side(stretch, low.z, beam.lead.z);
    stretch = nf_clip_to_side(stretch, -high.x, -beam.trail.x);
    stretch = nf_clip_to_side(stretch, -high.y, -beam.trail.y);
    return nf_clip_to_side(stretch, -high.z, -beam.trail.z);
}

NF_INLINE lane_mask nf_stretch_exists(nf_stretch stretch)
{
    return lanes_less_equal(stretch.enter, stretch.leave);
}

/// A length in the world, in voxels along each axis.
NF_INLINE lanes3 nf_in_voxels(nf_placed placed, lanes size)
{
    return lanes3_make(size / placed.scale.x, size / placed.scale.y, size / placed.scale.z);
}
