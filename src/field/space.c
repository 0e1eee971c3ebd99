#include "field/space.h"

#include "base/error.h"
#include "field/field.h"

#include <stdlib.h>

/// In metres.
#define LONGEST_UNIT 1e12

static bool states_axes(nf_space space)
{
    return space.axes[0] != 0 || space.axes[1] != 0 || space.axes[2] != 0;
}

bool nf_space_check(nf_space space, nf_error *error)
{
    unsigned seen = 0;
    for (int i = 0; i < 3; i++)
        if (space.axes[i] >= -NF_AXIS_Z && space.axes[i] <= NF_AXIS_Z)
            seen |= 1u << abs(space.axes[i]);
    if (states_axes(space) && seen != (1u << NF_AXIS_X | 1u << NF_AXIS_Y | 1u << NF_AXIS_Z))
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "right, up and front must be different axes");
    if (space.unit != 0 && !(space.unit >= 1 / LONGEST_UNIT && space.unit <= LONGEST_UNIT))
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "a unit is %g metres; it must be from %g to %g",
                       space.unit, 1 / LONGEST_UNIT, LONGEST_UNIT);
    return true;
}

nf_space nf_space_or(nf_space space, nf_space fallback)
{
    nf_space result = states_axes(space) ? space : fallback;
    result.unit = space.unit != 0 ? space.unit : fallback.unit;
    return result;
}

nf_space nf_field_space(const nf_field *field)
{
    return field->space;
}

bool nf_field_set_space(nf_field *field, nf_space space, nf_error *error)
{
    if (!nf_space_check(space, error))
        return false;
    field->space = nf_space_or(space, field->space);
    return true;
}

nf_conversion nf_conversion_of(const nf_field *field, nf_space to)
{
    nf_space from = nf_space_or(field->space, NF_SPACE_Y_UP);
    to = field->dimension == 3 ? nf_space_or(to, from) : from;
    nf_conversion conversion = {.scale = from.unit / to.unit};
    for (int i = 0; i < 3; i++) {
        int axis = abs(to.axes[i]) - NF_AXIS_X;
        conversion.source[axis] = abs(from.axes[i]) - NF_AXIS_X;
        conversion.reversed[axis] = (from.axes[i] < 0) != (to.axes[i] < 0);
    }
    return conversion;
}

static nf_layout convert_layout(const nf_conversion *conversion, const nf_layout *layout)
{
    nf_layout result = *layout;
    for (int axis = 0; axis < 3; axis++) {
        int source = conversion->source[axis];
        double low = conversion->scale * layout->bounds.min[source];
        double high = conversion->scale * layout->bounds.max[source];
        result.size[axis] = layout->size[source];
        // Subtracting from 0 never gives a negative zero.
        result.bounds.min[axis] = conversion->reversed[axis] ? 0 - high : low;
        result.bounds.max[axis] = conversion->reversed[axis] ? 0 - low : high;
    }
    return result;
}

nf_grid_info nf_convert_info(const nf_conversion *conversion, const nf_grid_info *info)
{
    nf_grid_info result = *info;
    result.layout = convert_layout(conversion, &info->layout);
    result.encoding.scale *= conversion->scale;
    result.encoding.offset *= conversion->scale;
    result.band *= conversion->scale;
    return result;
}

nf_grid_info nf_unconvert_info(const nf_conversion *conversion, const nf_grid_info *info)
{
    nf_conversion inverse = {.scale = 1 / conversion->scale};
    for (int axis = 0; axis < 3; axis++) {
        inverse.source[conversion->source[axis]] = axis;
        inverse.reversed[conversion->source[axis]] = conversion->reversed[axis];
    }
    return nf_convert_info(&inverse, info);
}

void nf_unconvert_window(const nf_conversion *conversion, const int grid_size[3], int first[3],
                         int size[3])
{
    const int firsts[3] = {first[0], first[1], first[2]}, sizes[3] = {size[0], size[1], size[2]};
    for (int axis = 0; axis < 3; axis++) {
        int from_end = grid_size[axis] - firsts[axis] - sizes[axis];
        first[conversion->source[axis]] = conversion->reversed[axis] ? from_end : firsts[axis];
        size[conversion->source[axis]] = sizes[axis];
    }
}
