// What every template uses. It follows the prelude.

NF_INLINE lanes lanes_clamp(lanes a, float low, float high)
{
    return lanes_min(lanes_max(a, lanes_splat(low)), lanes_splat(high));
}

NF_INLINE lanes lanes_unit(lanes a)
{
    return lanes_min(lanes_positive(a), lanes_splat(1.0f));
}

/// From 0 to 1 as `a` is, with a gentle start and end.
NF_INLINE lanes lanes_ease(lanes a)
{
    lanes share = lanes_unit(a);
    return share * share * (3.0f - 2.0f * share);
}

NF_INLINE lanes3 lanes3_multiply(lanes3 a, lanes3 b)
{
    return lanes3_make(a.x * b.x, a.y * b.y, a.z * b.z);
}

/// origin + direction * travel
NF_INLINE lanes3 lanes3_along(lanes3 origin, lanes3 direction, lanes travel)
{
    return lanes3_add(origin, lanes3_scale(direction, travel));
}

NF_INLINE lanes3 lanes3_mix(lanes3 a, lanes3 b, lanes share)
{
    return lanes3_along(a, lanes3_subtract(b, a), share);
}

/// Zero stays zero.
NF_INLINE lanes3 lanes3_normalize(lanes3 a)
{
    return lanes3_scale(a, 1.0f / lanes_sqrt(lanes_max(lanes3_dot(a, a), lanes_splat(1e-30f))));
}

/// The stretch of a ray that lies in something. There is none if `leave` is below `enter`.
NF_STRUCT(nf_stretch)
{
    lanes enter;
    lanes leave;
};

NF_INLINE nf_stretch nf_clip_to_slab(nf_stretch stretch, lanes to_low, lanes to_high,
                                     lanes direction)
{
    lane_mask is_parallel = lanes_less(lanes_abs(direction), lanes_splat(1e-12f));
    lanes pace = 1.0f / lanes_select(is_parallel, lanes_splat(1e-12f), direction);
    nf_stretch clipped;
    clipped.enter = lanes_max(stretch.enter, lanes_min(to_low * pace, to_high * pace));
    clipped.leave = lanes_min(stretch.leave, lanes_max(to_low * pace, to_high * pace));
    return clipped;
}

/// The part of a ray, from its origin on, that is in a box.
NF_INLINE nf_stretch nf_stretch_in_box(lanes3 origin, lanes3 direction, lanes3 low, lanes3 high)
{
    nf_stretch stretch;
    stretch.enter = lanes_splat(0.0f);
    stretch.leave = lanes_splat(1e37f);
    stretch = nf_clip_to_slab(stretch, low.x - origin.x, high.x - origin.x, direction.x);
    stretch = nf_clip_to_slab(stretch, low.y - origin.y, high.y - origin.y, direction.y);
    return nf_clip_to_slab(stretch, low.z - origin.z, high.z - origin.z, direction.z);
}

/// The curve is a polynomial in the fourth root, and is within 0.03 of an 8-bit step.
NF_INLINE lanes linear_to_srgb(lanes value)
{
    lanes amount = lanes_unit(value);
    lanes root = lanes_sqrt(lanes_sqrt(amount));
    lanes curve = 1.1120477f + root * (-0.3248279f + root * 0.0775569f);
    curve = -0.0652287f + root * (0.2005067f + root * curve);
    return lanes_select(lanes_less(amount, lanes_splat(0.0031308f)), amount * 12.92f, curve);
}

/// A cubic that is within 0.002 of the curve (Chilliant, "sRGB Approximations for HLSL", 2012).
NF_INLINE lanes srgb_to_linear(lanes value)
{
    lanes amount = lanes_unit(value);
    return amount * (0.012522878f + amount * (0.682171111f + amount * 0.305306011f));
}

NF_INLINE lanes3 lanes3_to_srgb(lanes3 color)
{
    return lanes3_make(linear_to_srgb(color.x), linear_to_srgb(color.y), linear_to_srgb(color.z));
}

NF_INLINE lanes3 lanes3_from_srgb(lanes3 color)
{
    return lanes3_make(srgb_to_linear(color.x), srgb_to_linear(color.y), srgb_to_linear(color.z));
}
