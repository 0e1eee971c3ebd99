// A picture's surfaces: normals from neighbouring pixels, and the shapes that a tile culls
// instances with. It follows shadows.h.

/// Stands for each coordinate of a pixel that sees nothing: further than any that does.
#define NF_NOWHERE 1e12f

/// The direction to the nearer of two neighbours, which is the likelier to be on the same surface.
/// Zero if neither sees anything.
NF_INLINE lanes3 nf_tangent_of(lanes3 before, lanes3 place, lanes3 after)
{
    lanes3 ahead = lanes3_subtract(after, place);
    lanes3 behind = lanes3_subtract(place, before);
    lanes3 move = lanes3_select(lanes_less(lanes3_dot(ahead, ahead), lanes3_dot(behind, behind)),
                                ahead, behind);
    return lanes3_select(lanes_less(lanes_abs(move.x), lanes_splat(0.5f * NF_NOWHERE)),
                         lanes3_normalize(move), lanes3_splat(0.0f, 0.0f, 0.0f));
}

/// Faces the eye, and points at it if the tangents span no plane. Its length is up to 1.
NF_INLINE lanes3 nf_normal_across(lanes3 across, lanes3 down, lanes3 to_eye)
{
    lanes3 back = lanes3_normalize(to_eye);
    lanes3 normal = lanes3_cross(across, down);
    normal = lanes3_scale(normal, lanes_sign_of(lanes3_dot(normal, back)));
    return lanes3_select(lanes_less(lanes_splat(1e-10f), lanes3_dot(normal, normal)), normal, back);
}

/// Whether a normal that the caller gave has a direction.
NF_INLINE lane_mask nf_is_normal(lanes3 normal)
{
    lanes squared = lanes3_dot(normal, normal);
    return lanes_both(lanes_less(lanes_splat(1e-30f), squared),
                      lanes_less(squared, lanes_splat(3e38f)));
}

NF_STRUCT(nf_hull)
{
    lanes3 centre;
    lanes3 reach;
};

/// The box between two corners, with a margin for rounding.
NF_INLINE nf_hull nf_hull_of(lanes3 low, lanes3 high)
{
    nf_hull hull;
    hull.centre = lanes3_mix(low, high, lanes_splat(0.5f));
    hull.reach = lanes3_along(lanes3_scale(lanes3_subtract(high, low), lanes_splat(0.5001f)),
                              lanes3_abs(hull.centre), lanes_splat(1e-6f));
    return hull;
}

/// Swept along this, the hull of a tile's places holds the beams of all its pixels. `source` is the
/// direction to the sun or a lamp's centre, and `size` the sun's spread or the lamp's diameter.
NF_INLINE nf_beam nf_shaft_of(nf_hull hull, bool is_lamp, lanes3 source, float size, float reach)
{
    lanes3 way = is_lamp ? lanes3_subtract(source, hull.centre) : source;
    lanes spread = size + 1e-4f * lanes3_length(way);
    return nf_beam_of(hull.centre, way, lanes3_make(spread, spread, spread),
                      lanes_splat(1.0001f * (is_lamp ? 1.0f : reach)));
}

NF_INLINE bool nf_box_shades_tile(lanes3 centre, lanes3 box_reach, nf_hull hull, nf_beam shaft)
{
    return lanes_any(
        nf_stretch_exists(nf_beam_in_box(shaft, centre, lanes3_add(box_reach, hull.reach))));
}

/// `tops` holds the places that are `reach` above the tile's surfaces.
NF_INLINE bool nf_box_occludes_tile(lanes3 centre, lanes3 box_reach, nf_hull tops, float reach)
{
    return lanes_any(nf_box_hides_sky(centre, lanes3_add(box_reach, tops.reach), tops.centre,
                                      lanes3_splat(0.0f, 0.0f, 0.0f), 1.0001f * reach));
}
