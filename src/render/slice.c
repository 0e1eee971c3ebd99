// A plane of a 3D field, as a 2D field.
#include "base/error.h"
#include "base/parallel.h"
#include "field/field.h"

#include <nearfield/render.h>

typedef struct slice {
    nf_field field;
    const nf_field *solid;
    int axes[3]; ///< The solid's axes that are x, y and the plane's normal.
    double at;
    nf_allocator allocator;
} slice;

static nf_point lift(const slice *self, const double flat[3])
{
    nf_point point;
    for (int i = 0; i < 3; i++)
        point.at[self->axes[i]] = i < 2 ? flat[i] : self->at;
    return point;
}

static nf_box lift_box(const slice *self, const nf_box *flat)
{
    nf_box box = NF_EMPTY_BOX;
    nf_box_include(&box, lift(self, flat->min));
    nf_box_include(&box, lift(self, flat->max));
    return box;
}

static bool lift_batch(const slice *self, nf_batch *batch, nf_arena *scratch)
{
    nf_point *points = nf_arena_take(scratch, batch->count, sizeof *points);
    for (size_t i = 0; points && i < batch->count; i++)
        points[i] = lift(self, batch->points[i].at);
    batch->points = points;
    return points != NULL;
}

static bool sample(const nf_field *field, nf_batch batch, nf_arena *scratch)
{
    const slice *self = (const slice *)field;
    if (!lift_batch(self, &batch, scratch) || !nf_field_sample(self->solid, batch, scratch))
        return false;
    for (size_t i = 0; batch.gradients && i < batch.count; i++) {
        float *gradient = batch.gradients + 3 * i;
        float x = gradient[self->axes[0]], y = gradient[self->axes[1]];
        gradient[0] = x;
        gradient[1] = y;
        gradient[2] = 0;
    }
    return true;
}

static bool sample_attribute(const nf_field *field, nf_batch batch, nf_arena *scratch)
{
    const slice *self = (const slice *)field;
    return lift_batch(self, &batch, scratch) &&
           nf_field_sample_attribute(self->solid, batch, scratch);
}

static bool bound(const nf_field *field, const nf_box *box, nf_interval *values, nf_arena *scratch)
{
    const slice *self = (const slice *)field;
    nf_box lifted = lift_box(self, box);
    return nf_field_bound(self->solid, &lifted, values, scratch);
}

static const nf_field *restrict_to(const nf_field *field, const nf_box *box, nf_need need,
                                   nf_arena *scratch)
{
    slice *part = nf_arena_take(scratch, 1, sizeof *part);
    if (!part)
        return NULL;
    *part = *(const slice *)field;
    nf_box lifted = lift_box(part, box);
    part->solid = nf_field_restrict(part->solid, &lifted, need, scratch);
    return part->solid ? &part->field : NULL;
}

static void destroy(nf_field *field)
{
    nf_allocator allocator = ((slice *)field)->allocator;
    nf_release(&allocator, field);
}

static const nf_field_methods methods = {.sample = sample,
                                         .sample_attribute = sample_attribute,
                                         .bound = bound,
                                         .restrict_to = restrict_to,
                                         .destroy = destroy};

/// The room around a shape's own box, as a share of its longest side. A grid has room already.
#define MARGIN 0.1

nf_field *nf_field_slice(const nf_field *field, int axis, double at, const nf_host *host,
                         nf_error *error)
{
    if (!field || field->dimension != 3) {
        nf_error_set(error, NF_ERROR_ARGUMENT,
                     "only a 3D shape has slices; draw this one as it is");
        return NULL;
    }
    if (axis < 0 || axis > 2 || !(fabs(at) <= NF_MAX_COORDINATE)) {
        nf_error_set(error, NF_ERROR_ARGUMENT,
                     "a slice needs an axis from 0 to 2, and a place within %g", NF_MAX_COORDINATE);
        return NULL;
    }
    const nf_allocator *allocator = &nf_host_or_default(host)->allocator;
    slice *made = nf_allocate(allocator, 1, sizeof *made, error);
    if (!made)
        return NULL;
    *made = (slice){.field = {.methods = &methods, .dimension = 2, .attribute = field->attribute},
                    .solid = field,
                    .axes = {axis == 0 ? 2 : 0, axis == 1 ? 2 : 1, axis},
                    .at = at,
                    .allocator = *allocator};
    double margin = nf_field_own_layout(field) ? 0 : MARGIN * nf_box_longest_side(&field->bounds);
    for (int i = 0; i < 2; i++) {
        made->field.bounds.min[i] = field->bounds.min[made->axes[i]] - margin;
        made->field.bounds.max[i] = field->bounds.max[made->axes[i]] + margin;
    }
    return &made->field;
}
