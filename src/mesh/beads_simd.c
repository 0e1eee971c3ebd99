#include "mesh/beads.h"

#include "mesh/rows.h"

void NF_KERNEL(nf_beads_fit)(const nf_beads *beads, int level, size_t count)
{
    for (size_t item = 0; item < count; item++) {
        const nf_bead_group *below = &beads->levels[level - 1][item];
        nf_bead_group *group = &beads->levels[level][item / NF_FANOUT];
        float centre[3];
        for (int axis = 0; axis < 3; axis++) {
            centre[axis] =
                (nf_row_least(below->centre[axis]) + nf_row_greatest(below->centre[axis])) / 2;
            group->centre[axis][item % NF_FANOUT] = centre[axis];
        }
        nf_row reach;
        NF_EACH_PART (first) {
            lanes squared = nf_squared_between(lanes3_load(below->centre, first),
                                               lanes3_splat(centre[0], centre[1], centre[2]));
            lanes_store(reach + first, lanes_sqrt(squared) + lanes_load(below->radius + first));
        }
        group->radius[item % NF_FANOUT] = nf_row_greatest(reach) * 1.0001f;
    }
}

typedef struct segment {
    lanes3 from, along;
    lanes inverse; ///< 1 / length²
} segment;

static void search(const nf_beads *beads, int level, size_t group, const segment *line,
                   nf_list *vertices)
{
    const nf_bead_group *spheres = &beads->levels[level][group];
    unsigned bits = 0;
    NF_EACH_PART (first) {
        lanes3 offset = lanes3_subtract(lanes3_load(spheres->centre, first), line->from);
        lanes share = lanes_positive(lanes3_dot(offset, line->along) * line->inverse);
        lanes3 nearest = lanes3_scale(line->along, lanes_min_size(share, lanes_splat(1)));
        lanes radius = lanes_positive(lanes_load(spheres->radius + first));
        bits |= lanes_bits(lanes_less(nf_squared_between(offset, nearest), radius * radius))
                << first;
    }
    for (; bits; bits &= bits - 1) {
        size_t item = group * NF_FANOUT + (size_t)__builtin_ctz(bits);
        if (level > 0)
            search(beads, level - 1, item, line, vertices);
        else
            NF_PUSH(vertices, &beads->vertices[item]);
    }
}

void NF_KERNEL(nf_beads_near)(const nf_beads *beads, const float from[3], const float to[3],
                              nf_list *vertices)
{
    segment line = {.from = lanes3_splat(from[0], from[1], from[2])};
    line.along = lanes3_subtract(lanes3_splat(to[0], to[1], to[2]), line.from);
    line.inverse = 1.0f / (lanes3_dot(line.along, line.along) + NF_TINY_SQUARE);
    search(beads, beads->top, 0, &line, vertices);
}
