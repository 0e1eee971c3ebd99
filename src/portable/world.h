// A whole world, for one lane, from the buffer that nf_world_write_instances fills. It follows
// shadows.h. `world` is the buffer's first row. Define the four functions below after it.
//
// The tree's nodes stand in depth-first order, and each says where to go on if its box is of no
// interest, so a walk needs no stack. Two rows each: centre and that node; reach and the instance.

#define NF_HEADER_ROWS 2

NF_INLINE nf_record nf_record_after(nf_record record, int rows);
/// nf_read_word, of a whole number.
NF_INLINE int nf_read_whole(nf_record record, int word);
/// Each is its record's first row, less whatever places are measured from.
NF_INLINE lanes3 nf_node_centre(nf_record record);
NF_INLINE lanes3 nf_instance_centre(nf_record record, int instance);

NF_STRUCT(nf_node)
{
    lanes3 centre;
    lanes3 reach;
    int after;    ///< The first node that is not below this one.
    int instance; ///< -1 in a branch.
};

NF_STRUCT(nf_contact)
{
    float travel; ///< NF_NO_HIT for a miss.
    int instance; ///< -1 for a miss.
    lanes3 normal;
};

NF_INLINE int nf_node_count(nf_record world)
{
    return nf_read_whole(world, 1);
}

NF_INLINE nf_node nf_node_in(nf_record world, int index)
{
    nf_record record = nf_record_after(world, nf_read_whole(world, 0) + 2 * index);
    nf_node node;
    node.centre = nf_node_centre(record);
    node.after = nf_read_whole(record, 3);
    node.reach = nf_read_row(record, 1);
    node.instance = nf_read_whole(record, 7);
    return node;
}

NF_INLINE nf_record nf_record_in(nf_record world, int instance)
{
    return nf_record_after(world, NF_HEADER_ROWS + NF_RECORD_WORDS / 4 * instance);
}

NF_INLINE nf_placed nf_instance_in(nf_record world, int instance)
{
    nf_record record = nf_record_in(world, instance);
    nf_placed placed = nf_instance_of(record);
    placed.centre = nf_instance_centre(record, instance);
    return placed;
}

/// The distance, but at most `limit`, and its gradient. The lower the limit, the quicker.
NF_INLINE nf_reading nf_distance_in(nf_record world, lanes3 place, float limit)
{
    nf_reading nearest = nf_reading_of(limit, lanes3_splat(0.0f, 0.0f, 0.0f));
    int count = nf_node_count(world);
    for (int index = 0; index < count;) {
        nf_node node = nf_node_in(world, index);
        float gap = lanes3_length(nf_box_gap(lanes3_subtract(place, node.centre), node.reach));
        bool matters = gap <= lanes_positive(nearest.value);
        if (matters && node.instance >= 0) {
            nf_reading found = nf_instance_distance(nf_instance_in(world, node.instance), place);
            nearest = nf_reading_select(lanes_less(found.value, nearest.value), found, nearest);
        }
        index = matters ? index + 1 : node.after;
    }
    return nearest;
}

NF_INLINE nf_contact nf_cast_in(nf_record world, lanes3 origin, lanes3 direction, float radius,
                                float limit)
{
    nf_contact first;
    first.travel = NF_NO_HIT;
    first.instance = -1;
    first.normal = lanes3_splat(0.0f, 0.0f, 0.0f);
    nf_beam beam = nf_beam_of(origin, direction, first.normal, lanes_min(limit, 1e10f));
    int count = nf_node_count(world);
    for (int index = 0; index < count;) {
        nf_node node = nf_node_in(world, index);
        lanes3 reach = lanes3_add(node.reach, lanes3_splat(radius, radius, radius));
        bool matters = lanes_any(nf_stretch_exists(nf_beam_in_box(beam, node.centre, reach)));
        if (matters && node.instance >= 0) {
            nf_touch touch = nf_instance_cast(nf_instance_in(world, node.instance), origin,
                                              direction, radius, beam.limit);
            if (touch.travel < first.travel) {
                first.travel = touch.travel;
                first.normal = touch.normal;
                first.instance = node.instance;
                beam.limit = touch.travel;
            }
        }
        index = matters ? index + 1 : node.after;
    }
    if (first.instance >= 0 && lanes3_dot(first.normal, first.normal) < 0.5f) {
        first.normal = nf_instance_normal(nf_instance_in(world, first.instance),
                                          lanes3_along(origin, direction, first.travel), direction);
    }
    return first;
}

/// The share of the light that arrives, before easing.
NF_INLINE float nf_light_in(nf_record world, nf_shadow_ray ray)
{
    float lit = nf_facing_light(ray);
    int count = nf_node_count(world);
    for (int index = 0; index < count && lit > 0.0f;) {
        nf_node node = nf_node_in(world, index);
        bool matters =
            lanes_any(nf_stretch_exists(nf_beam_in_box(ray.beam, node.centre, node.reach)));
        if (matters && node.instance >= 0) {
            lit = lanes_min(lit, nf_instance_shadow(nf_instance_in(world, node.instance), ray));
        }
        index = matters ? index + 1 : node.after;
    }
    return lit;
}

NF_INLINE float nf_openness_in(nf_record world, lanes3 place, lanes3 normal, float reach)
{
    float openness = 1.0f;
    int count = nf_node_count(world);
    for (int index = 0; index < count;) {
        nf_node node = nf_node_in(world, index);
        bool matters = lanes_any(nf_box_hides_sky(node.centre, node.reach, place, normal, reach));
        if (matters && node.instance >= 0) {
            nf_placed placed = nf_instance_in(world, node.instance);
            openness = lanes_min(openness, nf_instance_openness(placed, place, normal, reach));
        }
        index = matters ? index + 1 : node.after;
    }
    return openness;
}
