#include "mesh/sweep.h"

/// Along a polygon's longest side and its normal, or along a point's motion.
static void choose_axes(const nf_swept_shape *shape, nf_point axes[3])
{
    const nf_point *at = shape->corners;
    nf_point longest = shape->count > 1 ? (nf_point){{0}} : shape->motion, normal = {{0}};
    for (int i = 1; i < shape->count; i++) {
        nf_point side = nf_minus(at[i], at[i - 1]), diagonal = nf_minus(at[i], at[0]);
        longest = nf_dot(side, side) > nf_dot(longest, longest) ? side : longest;
        longest = nf_dot(diagonal, diagonal) > nf_dot(longest, longest) ? diagonal : longest;
        normal = nf_step(normal, nf_cross(diagonal, side), 1);
    }
    axes[0] = nf_dot(longest, longest) > 0 ? nf_unit(longest) : (nf_point){{1, 0, 0}};
    nf_point across = nf_cross(axes[0], nf_unit(normal));
    if (nf_dot(across, across) < 0.5)
        across = nf_cross(axes[0], fabs(axes[0].at[0]) < 0.5 ? (nf_point){{1, 0, 0}}
                                                             : (nf_point){{0, 1, 0}});
    axes[1] = nf_unit(across);
    axes[2] = nf_cross(axes[0], axes[1]);
}

static nf_sleeve sleeve_around(const nf_surface *surface, const nf_swept_shape *shape)
{
    nf_point axes[3], centre = nf_minus(shape->corners[0], surface->origin);
    choose_axes(shape, axes);
    nf_sleeve sleeve;
    for (int axis = 0; axis < 3; axis++) {
        double low = 0, high = 0, motion = nf_dot(axes[axis], shape->motion);
        for (int i = 1; i < shape->count; i++) {
            double along = nf_dot(axes[axis], nf_minus(shape->corners[i], shape->corners[0]));
            low = nf_min(low, along);
            high = nf_max(high, along);
        }
        centre = nf_step(centre, axes[axis], (low + high + motion) / 2);
        sleeve.half_size[axis] =
            (float)(((high - low + fabs(motion)) / 2 + shape->margin) * surface->scale);
        for (int k = 0; k < 3; k++)
            sleeve.axes[axis][k] = (float)axes[axis].at[k];
    }
    for (int axis = 0; axis < 3; axis++)
        sleeve.centre[axis] = (float)(centre.at[axis] * surface->scale);
    return sleeve;
}

void nf_visit_near(const nf_surface *surface, nf_swept_shape shape, nf_triangle_fn *visit,
                   void *data)
{
    nf_box box = NF_EMPTY_BOX;
    for (int i = 0; i < shape.count; i++)
        nf_box_include(&box, shape.corners[i]);
    nf_sleeve sleeve = sleeve_around(surface, &shape);
    nf_sweep sweep = {.sleeve = &sleeve};
    for (int axis = 0; axis < 3; axis++) {
        double origin = surface->origin.at[axis];
        sweep.min[axis] = (float)((box.min[axis] - origin - shape.margin) * surface->scale);
        sweep.max[axis] = (float)((box.max[axis] - origin + shape.margin) * surface->scale);
        sweep.motion[axis] = (float)(shape.motion.at[axis] * surface->scale);
    }
    NF_PICK(surface->isa, nf_visit_sweep)(surface, &sweep, visit, data);
}
