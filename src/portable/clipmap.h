// A cell of the global field.

/// From 0, at `band` outside, to 255 at `band` inside. The fraction is to be dropped.
NF_INLINE lanes nf_clipmap_texel(lanes clearance, float band)
{
    return lanes_clamp(128.0f - clearance * (127.5f / band), 0.0f, 255.0f);
}
