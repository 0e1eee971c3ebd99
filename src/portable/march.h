// The steps of sphere tracing (Hart, 1996), with soft shadows and occlusion after Inigo Quilez.
// None of them reads the field: each says where to read it, or takes the value found there.

#define NF_SHADOW_STEPS 144
#define NF_NORMAL_TAPS 4
#define NF_OCCLUSION_TAPS 5

/// How a field is marched. Lengths are in its units, and directions have length 1.
NF_STRUCT(nf_marching)
{
    lanes3 low; ///< The box that holds all that is drawn.
    lanes3 high;
    lanes3 up;
    lanes3 sun;            ///< Towards it.
    float depth_limit;     ///< Rays end here.
    float tolerance;       ///< A ray hits when it is nearer than this for each unit of its depth.
    float stride;          ///< The field's value times this is a safe step.
    float gain;            ///< The field's value times this is, as a rule, the distance.
    float band;            ///< The field is clamped to this distance.
    float normal_reach;    ///< The least distance over which a normal is measured.
    float shadow_reach;    ///< How far a shadow ray goes.
    float shadow_hardness; ///< A shadow's edge widens by one unit in this many.
    float occlusion_reach;
    int most_steps;
};

/// For a true distance within a box. `radius` is that of the subject.
NF_INLINE nf_marching nf_default_marching(lanes3 low, lanes3 high, float radius)
{
    nf_marching marching;
    marching.low = low;
    marching.high = high;
    marching.up = lanes3_splat(0.0f, 1.0f, 0.0f);
    marching.sun = lanes3_normalize(lanes3_splat(-0.5f, 0.7f, 0.4f));
    marching.depth_limit = 1e30f;
    marching.tolerance = 0.0005f;
    marching.stride = 1.0f;
    marching.gain = 1.0f;
    marching.band = 1e30f;
    marching.normal_reach = 0.0f;
    marching.shadow_reach = 2.0f * radius;
    marching.shadow_hardness = 8.0f;
    marching.occlusion_reach = 0.15f * radius;
    marching.most_steps = 256;
    return marching;
}

/// `right` and `up` reach from the middle of the picture to its edges, one unit along `forward`.
/// `across` and `upward` run from -1 to 1 over the picture.
NF_INLINE lanes3 nf_ray_direction(lanes3 forward, lanes3 right, lanes3 up, lanes across,
                                  lanes upward)
{
    return lanes3_normalize(lanes3_along(lanes3_along(forward, right, across), up, upward));
}

/// Where in its pixel a sample lies, from 0 to 1 in x and y: a lattice that is sheared by the
/// golden ratio, so that no two samples share a row or a column. `index` is below `count`.
NF_INLINE lanes3 nf_sample_offset(float index, float count)
{
    lanes turns = lanes_splat(0.5f + (index - 0.5f * (count - 1.0f)) * 0.618034f);
    return lanes3_make(lanes_splat((index + 0.5f) / count), turns - lanes_floor(turns),
                       lanes_splat(0.0f));
}

NF_INLINE nf_stretch nf_ray_stretch(nf_marching marching, lanes3 eye, lanes3 direction)
{
    nf_stretch stretch = nf_stretch_in_box(eye, direction, marching.low, marching.high);
    stretch.leave = lanes_min(stretch.leave, lanes_splat(marching.depth_limit));
    return stretch;
}

/// The field's value, held to the band, with the shape cut off at the box.
NF_INLINE lanes nf_cut_to_box(nf_marching marching, lanes3 place, lanes value)
{
    lanes3 beyond =
        lanes3_max(lanes3_subtract(marching.low, place), lanes3_subtract(place, marching.high));
    return lanes_max(lanes_min(value, lanes_splat(marching.band / marching.gain)),
                     lanes_max(beyond.x, lanes_max(beyond.y, beyond.z)) * (1.0f / marching.gain));
}

/// The depth after a step. A ray that has gone into the shape steps back, but not out of its
/// stretch.
NF_INLINE lanes nf_ray_advance(nf_marching marching, nf_stretch stretch, lanes depth, lanes value)
{
    return lanes_max(depth + value * marching.stride, stretch.enter);
}

/// Whether the ray is still to settle on a surface, after a step from `depth` to `next`.
NF_INLINE lane_mask nf_ray_moves(nf_marching marching, lanes depth, lanes next)
{
    float least = marching.tolerance * marching.stride / marching.gain;
    return lanes_less(depth * least, lanes_abs(next - depth));
}

/// Where light is measured for a hit: just short of it, so that even a sheet has an outside.
NF_INLINE lanes nf_hit_depth(nf_marching marching, lanes depth)
{
    return depth * (1.0f - marching.tolerance);
}

/// A corner of a tetrahedron. The normal is along the sum of each corner times the value there.
NF_INLINE lanes3 nf_normal_corner(int tap)
{
    float x = (tap == 0 || tap == 3) ? 1.0f : -1.0f;
    float y = (tap >= 2) ? 1.0f : -1.0f;
    return lanes3_splat(x, y, x * y);
}

/// The size of that tetrahedron.
NF_INLINE lanes nf_normal_reach(nf_marching marching, lanes depth)
{
    return lanes_max(depth * (0.25f * marching.tolerance), lanes_splat(marching.normal_reach));
}

/// Where the field is level, the normal faces the ray.
NF_INLINE lanes3 nf_normal_of(lanes3 sum, lanes reach, lanes3 direction)
{
    lanes3 slope = lanes3_scale(sum, 1.0f / lanes_max(reach, lanes_splat(1e-30f)));
    return lanes3_normalize(lanes3_along(slope, direction, lanes_splat(-1e-7f)));
}

/// The stretch of the way to the sun on which something may shade a place.
NF_INLINE nf_stretch nf_shadow_stretch(nf_marching marching, lanes3 place)
{
    float edge = marching.shadow_reach / marching.shadow_hardness;
    lanes3 margin = lanes3_splat(edge, edge, edge);
    nf_stretch stretch =
        nf_stretch_in_box(place, marching.sun, lanes3_subtract(marching.low, margin),
                          lanes3_add(marching.high, margin));
    stretch.leave = lanes_min(stretch.leave, stretch.enter + marching.shadow_reach + 2.0f * edge);
    stretch.enter = lanes_max(stretch.enter, lanes_splat(marching.shadow_reach / 200.0f));
    return stretch;
}

/// The share of the sun that is left, which starts at 1, after a value at `travel` along the way.
NF_INLINE lanes nf_shadow_dim(nf_marching marching, lanes sunlit, lanes travel, lanes value)
{
    lanes hardness =
        lanes_max(marching.shadow_hardness / travel, lanes_splat(1.0f / marching.band));
    return lanes_min(sunlit, value * marching.gain * hardness);
}

/// Steps are short in the soft edge, which would else show bands, and as long as can be where the
/// ray is sure to stay clear of it.
NF_INLINE lanes nf_shadow_advance(nf_marching marching, lanes travel, lanes value)
{
    float softness = 1.0f / marching.shadow_hardness;
    lanes safe = value * marching.stride;
    lanes clear = (safe - travel * softness) * (1.0f / (1.0f + softness));
    return travel + lanes_max(lanes_max(0.5f * safe, clear), 0.04f * travel);
}

NF_INLINE lane_mask nf_shadow_goes_on(lanes sunlit, lanes travel, lanes leave)
{
    return lanes_both(lanes_less(lanes_splat(0.004f), sunlit), lanes_less(travel, leave));
}

/// How far along the normal a tap of occlusion lies. `tap` is 0, 1 and so on.
NF_INLINE float nf_occlusion_height(nf_marching marching, float tap)
{
    return marching.occlusion_reach * (1.0f + 3.0f * tap) / 13.0f;
}

/// The share of the sky that is left, which starts at 1, after the value at a tap.
NF_INLINE lanes nf_occlusion_dim(nf_marching marching, lanes openness, float tap, lanes value)
{
    lanes hidden = lanes_unit(1.0f - value * (marching.gain / nf_occlusion_height(marching, tap)));
    return openness - hidden * (0.21f - 0.02f * tap);
}
