#include "io/svg/svg_paint.h"

#include "base/error.h"
#include "outline/outline.h"

#include <stdlib.h>

/// As a share of the page. Exporters round coordinates, so edges that were drawn as one miss each
/// other by about this much.
#define TOLERANCE 2e-5

/// A merge that takes more than about a second, and more for a large file, gives way to tracing.
enum { BASE_EFFORT = 100000000, VERB_EFFORT = 500 };

typedef struct judging {
    const nf_svg_painting *painting;
    bool *undecided; ///< Set if a gradient may cross the threshold.
} judging;

/// The parts that cover a place, and how many of them have been painted.
typedef struct stack {
    const uint32_t *parts;
    size_t count, next;
} stack;

static int compare_parts(const void *left, const void *right)
{
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

static nf_svg_ink over(nf_svg_ink top, nf_svg_ink below)
{
    nf_interval through = {1 - top.alpha.high, 1 - top.alpha.low};
    return (nf_svg_ink){{top.value.low + through.low * below.value.low,
                         top.value.high + through.high * below.value.high},
                        {top.alpha.low + through.high * below.alpha.low,
                         top.alpha.high + through.low * below.alpha.high}};
}

/// Paints those of the next parts that are in a group.
static nf_svg_ink paint_group(const nf_svg_painting *painting, uint32_t index, stack *place)
{
    const nf_svg_group *groups = painting->groups.items, *group = &groups[index];
    nf_svg_ink ink = {0};
    while (place->next < place->count && place->parts[place->next] < group->end) {
        const nf_svg_coat *coat =
            (const nf_svg_coat *)painting->coats.items + place->parts[place->next];
        uint32_t child = coat->group;
        while (child != index && groups[child].parent != index)
            child = groups[child].parent;
        place->next += child == index;
        ink = over(child == index ? coat->ink : paint_group(painting, child, place), ink);
    }
    bool shown = bsearch(&group->clip, place->parts, place->count, sizeof(uint32_t), compare_parts);
    double opacity = shown ? group->opacity : 0;
    return (nf_svg_ink){{ink.value.low * opacity, ink.value.high * opacity},
                        {ink.alpha.low * opacity, ink.alpha.high * opacity}};
}

/// As a picture of 8 bits has it, in which an opacity of one half is just over one half.
static bool is_over(double value, double threshold)
{
    return round(value * 255) > threshold * 255;
}

static bool is_inside(const void *user, const uint32_t *parts, size_t count)
{
    const judging *judge = user;
    const nf_svg_rule *rule = &judge->painting->rule;
    if (count == 0 || parts[0] != 0)
        return false;
    nf_svg_ink ink = paint_group(judge->painting, 0, &(stack){parts, count, 0});
    nf_interval value = rule->channel == NF_CHANNEL_ALPHA ? ink.alpha : ink.value;
    bool above = is_over(value.low, rule->threshold);
    *judge->undecided |= above != is_over(value.high, rule->threshold);
    return above != rule->invert;
}

nf_field *nf_svg_painting_to_field(const nf_svg_painting *painting, const nf_box *page,
                                   const nf_host *host, nf_error *error)
{
    nf_outline_options options = nf_outline_defaults();
    options.tolerance = TOLERANCE * nf_box_longest_side(page);
    options.has_bounds = true;
    options.bounds = *page;
    options.host = *host;
    bool undecided = false;
    nf_paint_rule rule = {is_inside, &(judging){painting, &undecided}, BASE_EFFORT};
    for (size_t i = 0; i < painting->parts.count; i++)
        rule.most_effort +=
            VERB_EFFORT * ((const nf_outline_part *)painting->parts.items)[i].path.verb_count;
    nf_field *field =
        nf_outline_paint(painting->parts.items, painting->parts.count, &rule, &options, error);
    if (!field || !undecided)
        return field;
    nf_field_free(field);
    nf_error_set(error, NF_ERROR_INPUT, "the shape's edge runs through a gradient");
    return NULL;
}
