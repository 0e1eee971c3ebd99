// An outline as a field.
#include "outline/outline.h"

#include "base/error.h"

static bool sample(const nf_field *field, nf_batch batch, nf_arena *scratch)
{
    const nf_outline *outline = (const nf_outline *)field;
    return NF_PICK(outline->isa, nf_outline_sample)(outline, batch, scratch);
}

static bool fill_channels(const nf_field *field, const nf_block *block, int channels, nf_need need,
                          nf_arena *scratch)
{
    const nf_outline *outline = (const nf_outline *)field;
    return NF_PICK(outline->isa, nf_outline_fill)(outline, block, channels, need, 0, scratch);
}

static bool fill(const nf_field *field, const nf_block *block, nf_arena *scratch)
{
    return fill_channels(field, block, 1, ((const nf_outline *)field)->need, scratch);
}

static bool bound(const nf_field *field, const nf_box *box, nf_interval *values, nf_arena *scratch)
{
    nf_point centre = nf_box_centre(box);
    float distance;
    if (!sample(field, (nf_batch){.points = &centre, .count = 1, .distances = &distance}, scratch))
        return false;
    double reach =
        nf_box_radius(box) + 1e-5 * (((const nf_outline *)field)->size + fabsf(distance));
    *values = (nf_interval){distance - reach, distance + reach};
    return true;
}

/// Filling culls for itself, and so needs only the need.
static const nf_field *restrict_to(const nf_field *field, const nf_box *box, nf_need need,
                                   nf_arena *scratch)
{
    nf_outline *part = nf_arena_take(scratch, 1, sizeof *part);
    if (!part)
        return NULL;
    *part = *(const nf_outline *)field;
    part->need = need;
    return NF_PICK(part->isa, nf_outline_narrow_to)(part, box, scratch) ? &part->field : NULL;
}

static void destroy(nf_field *field)
{
    nf_arena own = ((nf_outline *)field)->own;
    nf_arena_clear(&own);
}

const nf_field_methods nf_outline_methods = {.sample = sample,
                                             .fill = fill,
                                             .bound = bound,
                                             .restrict_to = restrict_to,
                                             .fill_channels = fill_channels,
                                             .destroy = destroy};

nf_field *nf_outline_paint(const nf_outline_part *parts, size_t count, const nf_paint_rule *rule,
                           const nf_outline_options *options, nf_error *error)
{
    nf_isa isa;
    if (!nf_isa_choose(&isa, error))
        return NULL;
    nf_arena keep = {.allocator = options->host.allocator, .error = error}, scratch = keep;
    nf_outline *outline = nf_outline_build(parts, count, rule, options, isa, &keep, &scratch);
    nf_arena_clear(&scratch);
    if (outline && !outline->edges) {
        nf_error_set(error, NF_ERROR_INPUT, "the outline encloses no area");
        outline = NULL;
    }
    if (!outline) {
        nf_arena_clear(&keep);
        return NULL;
    }
    outline->own = keep;
    return &outline->field;
}

nf_field *nf_outline_create(const nf_outline_part *parts, size_t count,
                            const nf_outline_options *options, nf_error *error)
{
    nf_outline_options defaults = nf_outline_defaults();
    return nf_outline_paint(parts, count, NULL, options ? options : &defaults, error);
}

bool nf_field_is_outline(const nf_field *field)
{
    return field && field->methods == &nf_outline_methods;
}

bool nf_outline_describe(const nf_field *field, nf_outline_info *info, nf_error *error)
{
    if (!nf_field_is_outline(field) || !info)
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "the field is no outline, or the info is NULL");
    *info = ((const nf_outline *)field)->info;
    return true;
}
