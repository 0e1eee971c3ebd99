// The light that one instance lets through to a surface. It follows instance.h.
//
// Each instance is marched on its own, and the caller takes the least result. One whose box the
// beam or the taps do not reach gives exactly 1, so leaving it out changes nothing.

/// In voxels. A ray this near to a surface is blocked, and a step goes at most the second past the
/// distance. A wall that filtering keeps at all is then too thick to step over.
#define NF_SHADOW_SKIN 0.02f
#define NF_SHADOW_OVERSTEP 0.08f

/// In voxels. A receiver is a mesh, which the volume follows only roughly. Where it is nearer than
/// this to an instance, its ray starts this far out.
#define NF_SHADOW_LIFT 0.3f
#define NF_MOST_SHADOW_LIFT 1.5f

/// A ray that has not left an instance after this many steps is all but touching it: it is blocked.
#define NF_MOST_SHADOW_STEPS 400

#define NF_SKY_TAPS 4

/// From a surface to a light.
NF_STRUCT(nf_shadow_ray)
{
    nf_beam beam;
    lanes3 direction;
    lanes3 normal;
    lanes spread; ///< The width of the penumbra for each unit of travel.
};

/// A surface that faces away gets a ray that meets nothing, and no light from nf_facing_light.
NF_INLINE nf_shadow_ray nf_shadow_ray_of(lanes3 place, lanes3 normal, lanes3 direction,
                                         lanes spread, lanes limit)
{
    lane_mask faces = lanes_less(lanes_splat(0.0f), lanes3_dot(normal, direction));
    nf_shadow_ray ray;
    ray.beam = nf_beam_of(place, direction, lanes3_make(spread, spread, spread),
                          lanes_select(faces, limit, lanes_splat(-1.0f)));
    ray.direction = direction;
    ray.normal = normal;
    ray.spread = spread;
    return ray;
}

/// To a ball of light. A surface that is nearer than its diameter sees it as if from there.
NF_INLINE nf_shadow_ray nf_lamp_ray(lanes3 place, lanes3 normal, lanes3 lamp, float diameter)
{
    lanes3 way = lanes3_subtract(lamp, place);
    lanes span = lanes3_length(way);
    lanes spread = lanes_min(diameter / lanes_max(span, lanes_splat(1e-30f)), lanes_splat(0.5f));
    return nf_shadow_ray_of(place, normal, lanes3_normalize(way), spread,
                            lanes_positive(span - 0.5f * diameter));
}

/// The light before any instance has dimmed it.
NF_INLINE lanes nf_facing_light(nf_shadow_ray ray)
{
    return lanes_select(lanes_less(ray.beam.limit, lanes_splat(0.0f)), lanes_splat(0.0f),
                        lanes_splat(1.0f));
}

/// A surface's normal, in the lattice.
NF_INLINE lanes3 nf_normal_to_lattice(nf_placed placed, lanes3 normal)
{
    lanes3 x = lanes3_scale(placed.to_x, lanes_splat(placed.least));
    lanes3 y = lanes3_scale(placed.to_y, lanes_splat(placed.least));
    lanes3 z = lanes3_scale(placed.to_z, lanes_splat(placed.least));
    lanes3 turned =
        lanes3_make(lanes3_dot(lanes3_cross(y, z), normal), lanes3_dot(lanes3_cross(z, x), normal),
                    lanes3_dot(lanes3_cross(x, y), normal));
    return lanes3_scale(lanes3_normalize(turned), lanes_sign_of(lanes3_dot(lanes3_cross(x, y), z)));
}

/// Where a surface's rays start, as an offset: along its normal, clear of the instance. A leaf lies
/// in the middle of a thicker sheet, where filtering understates the depth, so it takes more tries.
NF_INLINE lanes3 nf_lifted(nf_placed placed, lanes3 place, lanes3 normal)
{
    lanes3 offset = nf_to_lattice(placed, lanes3_subtract(place, placed.centre));
    lane_mask is_close =
        lanes_less(lanes3_greatest(nf_box_gap(offset, placed.extent)), lanes_splat(NF_SHADOW_LIFT));
    if (!lanes_any(is_close)) {
        return offset;
    }
    lanes3 outward = nf_normal_to_lattice(placed, normal);
    lanes lift = lanes_splat(0.0f);
    for (int i = 0; i < 3 && lanes_any(is_close); i++) {
        lanes value = nf_look_at(placed, lanes3_along(offset, outward, lift)).value;
        lanes higher = lanes_min(lift + lanes_positive(NF_SHADOW_LIFT - value),
                                 lanes_splat(NF_MOST_SHADOW_LIFT));
        lift = lanes_select(is_close, higher, lift);
        is_close = lanes_both(is_close, lanes_less(value, lanes_splat(-0.05f)));
    }
    return lanes3_along(offset, outward, lift);
}

/// Marches from `start`, which is `enter` along the ray, for `end` voxels.
NF_INLINE lanes nf_march_shadow(nf_placed placed, lanes3 start, lanes3 heading, lanes spread,
                                lanes enter, lanes end)
{
    lanes pace = lanes_max(lanes3_length(heading), lanes_splat(1e-30f));
    lanes3 unit = lanes3_scale(heading, 1.0f / pace);
    lanes widening = spread / pace;
    lanes travel = lanes_splat(0.0f);
    lanes lit = lanes_splat(1.0f);
    lane_mask going = lanes_less_equal(travel, end);
    for (int i = 0; i < NF_MOST_SHADOW_STEPS && lanes_any(going); i++) {
        lanes3 offset = lanes3_along(start, unit, travel);
        nf_reading found = nf_look_at(placed, offset);
        lanes clearance = nf_to_distance(placed, offset, found.guess);
        lanes width = lanes_max(enter * spread + travel * widening, lanes_splat(1e-30f));
        lanes seen = lanes_min(clearance - NF_SHADOW_SKIN * placed.least, width) / width;
        seen = lanes_select(lanes_less(found.value, lanes_splat(NF_SHADOW_SKIN)), lanes_splat(0.0f),
                            lanes_positive(seen));
        lit = lanes_select(going, lanes_min(lit, seen), lit);
        // Short steps near the penumbra find the closest approach, which sets its brightness.
        lanes stride = lanes_max(found.value - 0.7f * width / placed.least,
                                 lanes_min(found.value, 0.3f * found.value + 0.3f));
        travel = lanes_select(going, travel + stride + NF_SHADOW_OVERSTEP, travel);
        going = lanes_both(
            going, lanes_both(lanes_less(lanes_splat(0.0f), lit), lanes_less_equal(travel, end)));
    }
    return lanes_select(going, lanes_splat(0.0f), lit);
}

/// From 0, where the ray meets the instance, to 1, where it stays a penumbra's width away. The
/// penumbra lies outside the hard shadow, so that however wide it is, no light passes a wall.
NF_INLINE lanes nf_instance_shadow(nf_placed placed, nf_shadow_ray ray)
{
    nf_stretch outer = nf_beam_in_box(ray.beam, placed.centre, placed.reach);
    lane_mask meets = nf_stretch_exists(outer);
    if (!lanes_any(meets)) {
        return lanes_splat(1.0f);
    }
    lanes3 none = lanes3_splat(0.0f, 0.0f, 0.0f);
    lanes3 start = nf_lifted(placed, ray.beam.origin, ray.normal);
    lanes3 heading = nf_to_lattice(placed, ray.direction);
    nf_beam beam = nf_beam_of(start, heading, nf_in_voxels(placed, ray.spread),
                              lanes_select(meets, outer.leave, lanes_splat(-1.0f)));
    lanes3 skin = lanes3_splat(NF_SHADOW_SKIN, NF_SHADOW_SKIN, NF_SHADOW_SKIN);
    nf_stretch inner = nf_beam_in_box(beam, none, lanes3_add(placed.extent, skin));
    meets = nf_stretch_exists(inner);
    lanes enter = lanes_select(meets, inner.enter, lanes_splat(0.0f));
    lanes end =
        lanes_select(meets, (inner.leave - enter) * lanes3_length(heading), lanes_splat(-1.0f));
    return nf_march_shadow(placed, lanes3_along(start, heading, enter), heading, ray.spread, enter,
                           end);
}

/// Whether a box could hide any sky from a surface. Taps reach `reach` along its normal, and each
/// looks as far around it, so they all lie in one ball.
NF_INLINE lane_mask nf_box_hides_sky(lanes3 centre, lanes3 box_reach, lanes3 place, lanes3 normal,
                                     float reach)
{
    lanes3 top = lanes3_along(place, normal, lanes_splat(reach));
    lanes3 gap = nf_box_gap(lanes3_subtract(top, centre), box_reach);
    return lanes_less(lanes3_dot(gap, gap), lanes_splat(reach * reach));
}

/// The share of the sky that the instance leaves open: 1 if nothing is nearer to any tap than the
/// surface itself is.
NF_INLINE lanes nf_instance_openness(nf_placed placed, lanes3 place, lanes3 normal, float reach)
{
    lane_mask matters = nf_box_hides_sky(placed.centre, placed.reach, place, normal, reach);
    if (!lanes_any(matters)) {
        return lanes_splat(1.0f);
    }
    lanes3 start = nf_lifted(placed, place, normal);
    lanes3 heading = nf_to_lattice(placed, normal);
    lanes hidden = lanes_splat(0.0f);
    bool is_stretched =
        lanes_any(lanes_less(lanes_splat(1.1f * placed.least), lanes3_greatest(placed.scale)));
    float height = reach;
    for (int tap = 0; tap < NF_SKY_TAPS; tap++) {
        lanes3 offset = lanes3_along(start, heading, lanes_splat(height));
        nf_reading found = nf_look_at(placed, offset);
        lanes clearance = nf_to_distance(placed, offset, found.guess);
        if (is_stretched) {
            // The safe distance is too short here, and the shape would darken itself. That to the
            // tangent plane is not.
            lanes3 slope = nf_slope_to_world(placed, lanes3_normalize(found.slope));
            lanes rate = lanes_max(lanes3_length(slope), 1.0f / lanes3_greatest(placed.scale));
            clearance = lanes_max(clearance, found.guess / rate);
        }
        hidden = hidden + lanes_unit(1.0f - clearance * (1.1f / height));
        height = height * 0.55f;
    }
    return lanes_select(matters, 1.0f - hidden * 0.2f, lanes_splat(1.0f));
}
