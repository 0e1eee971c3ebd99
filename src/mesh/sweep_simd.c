#include "mesh/sweep.h"

#include "mesh/rows.h"

/// With no more items left in a group, visiting them is quicker than testing them with the sleeve.
enum { FEW_ITEMS = 3 };

/// Covers the rounding of frames and products, as a share of the lengths in them.
#define SLACK 2e-6f

/// The slab test. Along each axis, an item's box is entered at time (near side - front) * pace and
/// left at (far side - back) * pace, where the sweep lasts from 0 to 1.
typedef struct search {
    const nf_surface *surface;
    const nf_sweep *sweep;
    nf_triangle_fn *visit;
    void *data;
    bool backwards[3];
    float front[3], back[3], pace[3];
} search;

NF_INLINE unsigned touched_items(const search *state, const nf_extent_group *group)
{
    unsigned bits = 0;
    NF_EACH_PART (first) {
        lanes enter = lanes_splat(0), leave = lanes_splat(1);
        for (int axis = 0; axis < 3; axis++) {
            lanes near = lanes_load(group->sides[state->backwards[axis]][axis] + first);
            lanes far = lanes_load(group->sides[!state->backwards[axis]][axis] + first);
            enter = lanes_max(enter, (near - state->front[axis]) * state->pace[axis]);
            leave = lanes_min(leave, (far - state->back[axis]) * state->pace[axis]);
        }
        bits |= lanes_bits(lanes_less(enter, leave)) << first;
    }
    return bits;
}

NF_INLINE lanes3 splat_all(const float at[3])
{
    return lanes3_splat(at[0], at[1], at[2]);
}

NF_INLINE lanes3 sizes_of(lanes3 a)
{
    return lanes3_make(lanes_abs(a.x), lanes_abs(a.y), lanes_abs(a.z));
}

NF_INLINE nf_oriented_box box_around(nf_triangle triangle)
{
    triangle.frame.shift.x -= (triangle.right - triangle.left) / 2;
    triangle.frame.shift.y -= triangle.height / 2;
    return (nf_oriented_box){triangle.frame, lanes3_make((triangle.left + triangle.right) / 2,
                                                         triangle.height / 2, lanes_splat(0))};
}

/// Looks for a gap along each box's axes, and across both of their longest (Gottschalk, Lin and
/// Manocha 1996). The other eight directions that could part them seldom do.
NF_INLINE lane_mask may_touch(const nf_sleeve *sleeve, nf_oriented_box box)
{
    const float *half = sleeve->half_size, *at = sleeve->centre;
    float slack = SLACK * (1 + half[0] + half[2] + fabsf(at[0]) + fabsf(at[1]) + fabsf(at[2]));
    lanes3 centre = nf_frame_enter(&box.frame, splat_all(at)), axes[3];
    lanes3 size = lanes3_add(box.half_size, lanes3_splat(slack, slack, slack)), reach = size;
    lanes gap = lanes_splat(-1);
    for (int i = 0; i < 3; i++) {
        lanes3 axis = splat_all(sleeve->axes[i]);
        axes[i] = lanes3_make(lanes3_dot(box.frame.u, axis), lanes3_dot(box.frame.v, axis),
                              lanes3_dot(box.frame.w, axis));
        gap = lanes_max(gap, lanes_abs(lanes3_dot(centre, axes[i])) - half[i] -
                                 lanes3_dot(size, sizes_of(axes[i])));
        reach = lanes3_add(reach, lanes3_scale(sizes_of(axes[i]), lanes_splat(half[i])));
    }
    lanes3 past = lanes3_subtract(sizes_of(centre), reach);
    gap = lanes_max(lanes_max(gap, past.x), lanes_max(past.y, past.z));

    lanes3 across = lanes3_make(lanes_splat(0), -axes[0].z, axes[0].y);
    lanes width = lanes3_dot(size, sizes_of(across)) +
                  lanes_abs(lanes3_dot(axes[1], across)) * half[1] +
                  lanes_abs(lanes3_dot(axes[2], across)) * half[2];
    gap = lanes_max(gap, lanes_abs(lanes3_dot(centre, across)) - width);
    return lanes_less_equal(gap, lanes_splat(0));
}

static unsigned items_in_sleeve(const search *state, int level, size_t group)
{
    const nf_surface *surface = state->surface;
    unsigned bits = 0;
    NF_EACH_PART (first) {
        nf_oriented_box box =
            level > 0 ? nf_group_boxes(&surface->boxes[level][group], first)
                      : box_around(nf_group_triangles(&surface->triangles[group], first));
        bits |= lanes_bits(may_touch(state->sweep->sleeve, box)) << first;
    }
    return bits;
}

static void visit_group(const search *state, int level, size_t group)
{
    const nf_sweep *sweep = state->sweep;
    unsigned bits = touched_items(state, &state->surface->extents[level][group]);
    if (sweep->sleeve && __builtin_popcount(bits) > FEW_ITEMS)
        bits &= items_in_sleeve(state, level, group);
    for (; bits && !(sweep->is_done && *sweep->is_done); bits &= bits - 1) {
        size_t item = group * NF_FANOUT + (size_t)__builtin_ctz(bits);
        if (level > 0)
            visit_group(state, level - 1, item);
        else
            state->visit(state->data, state->surface, item);
    }
}

void NF_KERNEL(nf_visit_sweep)(const nf_surface *surface, const nf_sweep *sweep,
                               nf_triangle_fn *visit, void *data)
{
    search state = {.surface = surface, .sweep = sweep, .visit = visit, .data = data};
    for (int axis = 0; axis < 3; axis++) {
        bool still = fabsf(sweep->motion[axis]) < 1e-18f;
        bool backwards = state.backwards[axis] = !still && sweep->motion[axis] < 0;
        state.front[axis] = backwards ? sweep->min[axis] : sweep->max[axis];
        state.back[axis] = backwards ? sweep->max[axis] : sweep->min[axis];
        state.pace[axis] = still ? 1e18f : 1 / sweep->motion[axis];
    }
    visit_group(&state, surface->top, 0);
}
