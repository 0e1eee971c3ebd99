// Rays and spheres against one instance. It follows instance.h.
//
// Beyond its band a volume understates the distance, so a march stops a larger sphere too early.
// From there, an octree over the instance is searched for the first point of the surface that the
// sphere meets. The tree is not stored: a box is empty if the distance at its centre says so.
//
// With several lanes, define NF_SEARCHES_IN_LANES, and nf_search_touch after this text.

/// In voxels: the side of the smallest boxes, and how deep a sphere may go unnoticed.
#define NF_SEARCHED_SIDE 2.0f
#define NF_SEARCH_SLACK 0.2f

/// The most smallest boxes along an instance's side.
#define NF_MOST_SEARCHED 2048.0f

NF_STRUCT(nf_touch)
{
    lanes travel;
    lanes3 normal; ///< 0 where nf_instance_normal is to give it.
};

/// Measured from the instance's centre.
NF_STRUCT(nf_moving_sphere)
{
    lanes3 start;
    lanes3 direction;
    lanes radius;
};

/// Boxes are counted in the smallest ones, from the corner that the sphere comes from.
NF_STRUCT(nf_octree)
{
    lanes3 corner; ///< From there to the instance's centre.
    lanes3 stride; ///< Across a smallest box.
    lanes smallest;
    lanes side;
};

NF_STRUCT(nf_octant)
{
    lanes3 first;
    lanes side;
};

NF_STRUCT(nf_visit)
{
    nf_touch first;
    lane_mask opens; ///< The box's eight parts need visits of their own.
};

/// How far, in voxels, a sphere at an offset may go on. `pace` is voxels for each unit.
NF_INLINE lanes nf_room_ahead(nf_placed placed, lanes3 offset, lanes radius, lanes pace)
{
    lanes voxels = nf_look_at(placed, offset).value;
    return lanes_max((nf_to_distance(placed, offset, voxels) - radius) * pace,
                     voxels - radius / placed.least);
}

/// How far a sphere goes before the volume no longer rules out that it touches. Steps are counted
/// in voxels from the edge of the shape's box, so neither stretching nor a far origin slows them.
NF_INLINE lanes nf_march_sphere(nf_placed placed, lanes3 origin, lanes3 direction, lanes radius,
                                lanes limit)
{
    lanes3 none = lanes3_splat(0.0f, 0.0f, 0.0f);
    lanes3 start = nf_to_lattice(placed, lanes3_subtract(origin, placed.centre));
    lanes3 heading = nf_to_lattice(placed, direction);
    lanes3 grown = lanes3_add(placed.extent, nf_in_voxels(placed, radius + 0.1f * placed.least));
    nf_stretch stretch =
        nf_beam_in_box(nf_beam_of(start, heading, none, lanes_splat(NF_NO_HIT)), none, grown);
    lanes pace = lanes3_length(heading);
    lanes end = (lanes_min(stretch.leave, limit) - stretch.enter) * pace;
    lane_mask going = lanes_less_equal(lanes_splat(0.0f), end);
    start = lanes3_select(going, lanes3_along(start, heading, stretch.enter), none);
    heading = lanes3_scale(heading, 1.0f / pace);

    lanes shortest = lanes_max(1e-5f * lanes3_length(grown), lanes_splat(0.1f));
    lanes travel = lanes_splat(0.0f);
    lanes before = lanes_splat(0.0f);
    lanes room_before = lanes_splat(1.0f);
    lanes found = lanes_splat(NF_NO_HIT);
    while (lanes_any(going)) {
        lanes room = nf_room_ahead(placed, lanes3_along(start, heading, travel), radius, pace);
        lanes share = room_before / lanes_max(room_before - room, lanes_splat(1e-6f));
        lanes crossing = lanes_min(lanes_mix(before, travel, share), travel + 0.1f);
        lane_mask touches = lanes_both(going, lanes_less(room, lanes_splat(0.01f)));
        found = lanes_select(touches, stretch.enter + crossing / pace, found);
        going = lanes_both(
            going, lanes_both(lanes_less_equal(lanes_splat(0.01f), room), lanes_less(travel, end)));
        before = travel;
        room_before = room;
        travel = lanes_select(going, travel + lanes_max(room, shortest), travel);
    }
    return lanes_select(lanes_less_equal(found, limit), found, lanes_splat(NF_NO_HIT));
}

/// How far the sphere goes before it is within `gap` of a point, or NF_NO_HIT.
NF_INLINE lanes nf_travel_to(nf_moving_sphere sphere, lanes3 spot, lanes gap)
{
    lanes3 to_spot = lanes3_subtract(spot, sphere.start);
    lanes ahead = lanes3_dot(to_spot, sphere.direction);
    lanes3 aside = lanes3_along(to_spot, sphere.direction, -ahead);
    lanes reach = lanes_positive(sphere.radius + gap);
    lanes spare = reach * reach - lanes3_dot(aside, aside);
    lanes half_chord = lanes_sqrt(lanes_positive(spare));
    lane_mask meets =
        lanes_both(lanes_less(lanes_splat(0.0f), spare), lanes_less(-half_chord, ahead));
    return lanes_select(meets, lanes_positive(ahead - half_chord), lanes_splat(NF_NO_HIT));
}

/// The inverse of nf_to_lattice.
NF_INLINE lanes3 nf_from_lattice(nf_placed placed, lanes3 move)
{
    lanes3 x = lanes3_scale(placed.to_x, lanes_splat(placed.least));
    lanes3 y = lanes3_scale(placed.to_y, lanes_splat(placed.least));
    lanes3 z = lanes3_scale(placed.to_z, lanes_splat(placed.least));
    lanes3 sum = lanes3_scale(lanes3_cross(y, z), move.x);
    sum = lanes3_along(lanes3_along(sum, lanes3_cross(z, x), move.y), lanes3_cross(x, y), move.z);
    return lanes3_scale(sum, placed.least / lanes3_dot(x, lanes3_cross(y, z)));
}

/// From a place to the surface, by the value and slope there. Its own value is what may be left:
/// between two surfaces the slope is short of 1, and says less of where they are.
NF_INLINE nf_reading nf_way_to_surface(nf_placed placed, nf_reading here)
{
    lanes sure = lanes_min(lanes3_length(here.slope), lanes_splat(1.0f));
    lanes3 way = lanes3_scale(lanes3_normalize(here.slope), -here.guess * sure);
    return nf_reading_of(here.guess * (1.0f - sure) * placed.least, nf_from_lattice(placed, way));
}

/// Takes the point of the surface that is nearest to a place, if the sphere meets that sooner. The
/// normal then runs from that point to the sphere's start.
NF_INLINE nf_touch nf_try_surface(nf_placed placed, nf_moving_sphere sphere, lanes3 place,
                                  nf_reading here, lane_mask counts, nf_touch first)
{
    nf_reading way = nf_way_to_surface(placed, here);
    lanes3 spot = lanes3_add(place, way.slope);
    lanes travel = nf_travel_to(sphere, spot, -way.value);
    lane_mask is_sooner = lanes_both(counts, lanes_less(travel, first.travel));
    lanes3 normal = lanes3_subtract(sphere.start, spot);
    nf_touch found;
    found.travel = lanes_select(is_sooner, travel, first.travel);
    found.normal = lanes3_select(is_sooner, normal, first.normal);
    return found;
}

/// A first answer, which spares most of the search: where the field leads down to.
NF_INLINE nf_touch nf_guess_touch(nf_placed placed, nf_moving_sphere sphere, lane_mask going,
                                  nf_touch none)
{
    lanes3 place = sphere.start;
    nf_touch first = none;
    for (int i = 0; i < 4; i++) {
        nf_reading here = nf_look_at(placed, nf_to_lattice(placed, place));
        lane_mask is_near = lanes_less(lanes_abs(here.value), lanes_splat(1.0f));
        first = nf_try_surface(placed, sphere, place, here, lanes_both(going, is_near), first);
        place = lanes3_add(place, nf_way_to_surface(placed, here).slope);
    }
    return first;
}

NF_INLINE nf_octree nf_octree_for(nf_placed placed, nf_moving_sphere sphere)
{
    lanes span = 2.0f * lanes3_greatest(placed.reach);
    nf_octree tree;
    tree.smallest =
        lanes_max(lanes_splat(NF_SEARCHED_SIDE * placed.least), span / NF_MOST_SEARCHED);
    tree.side = lanes_splat(2.0f);
    while (lanes_any(lanes_less(tree.side * tree.smallest, span))) {
        tree.side = 2.0f * tree.side;
    }
    tree.stride = lanes3_scale(lanes3_signs(sphere.direction), tree.smallest);
    tree.corner = lanes3_multiply(lanes3_signs(sphere.direction), placed.reach);
    return tree;
}

/// Looks in a box, if the sphere can reach it before `first`.
NF_INLINE nf_visit nf_visit_octant(nf_placed placed, nf_moving_sphere sphere, nf_octree tree,
                                   nf_octant box, nf_touch first)
{
    lanes3 middle = lanes3_along(box.first, lanes3_splat(0.5f, 0.5f, 0.5f), box.side);
    lanes3 place = lanes3_subtract(lanes3_multiply(middle, tree.stride), tree.corner);
    lanes reach = 0.8661f * box.side * tree.smallest;
    lanes slack = tree.smallest * (NF_SEARCH_SLACK / NF_SEARCHED_SIDE);
    nf_visit visit;
    visit.first = first;
    visit.opens = lanes_less(nf_travel_to(sphere, place, reach - slack) + slack, first.travel);
    if (lanes_any(visit.opens)) {
        lanes3 offset = nf_to_lattice(placed, place);
        nf_reading here = nf_look_at(placed, offset);
        lanes away = lanes_abs(nf_to_distance(placed, offset, here.value));
        lane_mask matters = lanes_both(visit.opens, lanes_less(away, reach));
        lane_mask is_smallest = lanes_both(matters, lanes_less(box.side, lanes_splat(1.5f)));
        visit.first = nf_try_surface(placed, sphere, place, here, is_smallest, first);
        visit.opens = lanes_both(matters, lanes_less(lanes_splat(1.5f), box.side));
    }
    return visit;
}

/// Improves on `known` in the lanes that are `going`.
NF_INLINE nf_touch nf_search_touch(nf_placed placed, nf_moving_sphere sphere, lane_mask going,
                                   nf_touch known);

#ifndef NF_SEARCHES_IN_LANES

/// The next box that is not within this one. After the last, it is as large as the tree.
NF_INLINE nf_octant nf_octant_after(nf_octant box, nf_octree tree)
{
    nf_octant next = box;
    lanes3 within = lanes3_add(box.first, lanes3_splat(0.5f, 0.5f, 0.5f));
    for (; next.side < tree.side; next.side *= 2.0f) {
        lanes3 parent =
            lanes3_scale(lanes3_floor(lanes3_scale(within, 0.5f / next.side)), 2.0f * next.side);
        lanes3 upper =
            lanes3_floor(lanes3_scale(lanes3_subtract(within, parent), 1.0f / next.side));
        if (upper.x + upper.y + upper.z < 2.5f) {
            lanes carry = upper.x * upper.y;
            upper = lanes3_make(1.0f - upper.x, upper.x + upper.y - 2.0f * carry, upper.z + carry);
            next.first = lanes3_along(parent, upper, next.side);
            break;
        }
    }
    return next;
}

/// For one lane, with no stack.
NF_INLINE nf_touch nf_search_touch(nf_placed placed, nf_moving_sphere sphere, lane_mask going,
                                   nf_touch known)
{
    nf_octree tree = nf_octree_for(placed, sphere);
    nf_touch first = known;
    nf_octant box;
    box.first = lanes3_splat(0.0f, 0.0f, 0.0f);
    box.side = lanes_select(going, 0.5f * tree.side, tree.side);
    while (box.side < tree.side) {
        nf_visit visit = nf_visit_octant(placed, sphere, tree, box, first);
        first = visit.first;
        if (lanes_any(visit.opens)) {
            box.side *= 0.5f;
        } else {
            box = nf_octant_after(box, tree);
        }
    }
    return first;
}

#endif

/// How far a sphere goes along a unit direction before it touches the instance: 0 if it starts
/// so, and NF_NO_HIT if it goes past `limit`. A ray has a radius of 0.
NF_INLINE nf_touch nf_instance_cast(nf_placed placed, lanes3 origin, lanes3 direction, lanes radius,
                                    lanes limit)
{
    nf_touch first;
    first.travel = nf_march_sphere(placed, origin, direction, radius, limit);
    first.normal = lanes3_splat(0.0f, 0.0f, 0.0f);
    float band = placed.lattice.band - 0.02f;
    lane_mask is_vague = lanes_both(lanes_less(first.travel, lanes_splat(NF_NO_HIT)),
                                    lanes_less(lanes_splat(band * placed.least), radius));
    lanes marched = lanes_select(is_vague, first.travel, lanes_splat(0.0f));
    nf_moving_sphere sphere;
    sphere.start = lanes3_along(lanes3_subtract(origin, placed.centre), direction, marched);
    sphere.direction = direction;
    sphere.radius = radius;
    if (lanes_any(is_vague)) {
        // A sphere that starts wholly within a solid meets no surface.
        lanes voxels = nf_look_at(placed, nf_to_lattice(placed, sphere.start)).value;
        is_vague = lanes_both(is_vague, lanes_less(lanes_splat(0.0f), voxels));
        nf_touch none = first;
        none.travel = limit - marched + 1e-3f * placed.least;
        nf_touch found = nf_search_touch(placed, sphere, is_vague,
                                         nf_guess_touch(placed, sphere, is_vague, none));
        lanes travel = lanes_min(marched + found.travel, limit);
        travel =
            lanes_select(lanes_less(found.travel, none.travel), travel, lanes_splat(NF_NO_HIT));
        first.travel = lanes_select(is_vague, travel, first.travel);
        lane_mask has_moved = lanes_both(is_vague, lanes_less(lanes_splat(0.0f), travel));
        first.normal = lanes3_select(
            has_moved, lanes3_normalize(lanes3_along(found.normal, direction, found.travel)),
            first.normal);
    }
    return first;
}

/// The direction in which the distance grows, over about a voxel, which smooths the texels' steps.
/// It is taken a little way out, clear of the crease in the middle of a sheet. Where the field is
/// level, it faces the ray.
NF_INLINE lanes3 nf_instance_normal(nf_placed placed, lanes3 place, lanes3 direction)
{
    lanes3 offset = nf_to_lattice(placed, lanes3_subtract(place, placed.centre));
    offset =
        lanes3_along(offset, lanes3_normalize(nf_look_at(placed, offset).slope), lanes_splat(0.7f));
    lanes3 sum = lanes3_splat(0.0f, 0.0f, 0.0f);
    for (int tap = 0; tap < 6; tap++) {
        float side = tap < 3 ? 0.5f : -0.5f;
        int axis = tap < 3 ? tap : tap - 3;
        lanes3 move =
            lanes3_splat(axis == 0 ? side : 0.0f, axis == 1 ? side : 0.0f, axis == 2 ? side : 0.0f);
        sum = lanes3_along(sum, move, nf_look_at(placed, lanes3_add(offset, move)).guess);
    }
    sum = nf_slope_to_world(placed, lanes3_scale(sum, lanes_splat(placed.least)));
    return lanes3_normalize(lanes3_along(sum, direction, lanes_splat(-1e-10f)));
}
