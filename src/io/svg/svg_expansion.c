// librsvg has limits of its own, but takes seconds to reach them, and minutes if each step draws a
// mask or a pattern; a long chain of references overflows its stack. So count first.
#include "base/error.h"
#include "base/geometry.h"
#include "io/svg/svg_document.h"
#include "io/svg/svg_styles.h"

/// Work is counted in simple elements drawn, beyond those that the file itself holds.
#define MOST_WORK 1e6
#define BYTES_PER_ELEMENT 200.0 // A long path counts for more.
#define BYTES_PER_POINT 8.0
#define LAYER_WORK 50 // A mask, filter or pattern is drawn on a surface of its own.

enum { DEEPEST = 300, CROWD = 4000, MOST_OCTAVES = 32 };

typedef struct tally {
    double work;                 ///< To draw the element and all that it refers to.
    int depth;                   ///< Likewise.
    double shapes, points;       ///< That it draws, and that so inherit its patterns and markers.
    double per_shape, per_point; ///< The work of those.
    bool is_layer;               ///< It is drawn apart, and then laid on the page.
    bool is_open, is_done;
} tally;

typedef struct counting {
    nf_xml xml;
    nf_svg_styles styles;
    tally *tallies;
    bool has_crowded_layer;
    nf_error *error;
} counting;

static bool count_element(counting *state, size_t index, int depth);

static double own_work(const nf_xml_element *element)
{
    return 1 + (double)nf_span_length(element->attributes) / BYTES_PER_ELEMENT;
}

static bool mentions(nf_span text, const char *word)
{
    return nf_span_pass(&text, word);
}

/// Whether attributes or CSS declarations set an opacity below 1, other than that of a paint.
static bool fades(nf_span properties)
{
    for (nf_span rest = properties; nf_span_pass(&rest, "opacity");) {
        bool is_of_paint = rest.start[-1 - (int)strlen("opacity")] == '-';
        nf_span_skip_any(&rest, "=:\"' ");
        double opacity;
        if (!is_of_paint && nf_span_number(nf_span_until(&rest, "%;!\"' \t\r\n"), &opacity) &&
            opacity < (nf_span_skip(&rest, "%") ? 100 : 1))
            return true;
    }
    return false;
}

static bool fail_as_too_deep(nf_error *error)
{
    return NF_FAIL(error, NF_ERROR_LIMIT,
                   "the SVG's elements nest or refer to each other over %d deep; flatten it",
                   DEEPEST);
}

static bool add(counting *state, size_t index, size_t other, int depth)
{
    if (!count_element(state, other, depth + 1))
        return false;
    tally *own = &state->tallies[index];
    const tally *added = &state->tallies[other];
    own->work += added->work;
    own->depth = added->depth >= own->depth ? added->depth + 1 : own->depth;
    return own->depth <= DEEPEST || fail_as_too_deep(state->error);
}

/// Adds a child, or what a <use> shows.
static bool add_content(counting *state, size_t index, size_t other, int depth)
{
    if (!add(state, index, other, depth))
        return false;
    state->tallies[index].shapes += state->tallies[other].shapes;
    state->tallies[index].points += state->tallies[other].points;
    return true;
}

typedef enum reference_kind { USE, ONCE_A_SHAPE, ONCE_A_POINT } reference_kind;

static bool add_reference(counting *state, size_t index, nf_span reference, reference_kind kind,
                          int depth)
{
    size_t target = nf_xml_follow(&state->xml, reference);
    if (target == NF_XML_NONE)
        return true;
    if (state->tallies[target].is_open) // librsvg drops a paint or a clip that uses itself.
        return kind != USE ||
               NF_FAIL(state->error, NF_ERROR_LIMIT,
                       "the SVG expands without end: %.*s uses itself; remove that <use>",
                       (int)nf_min_size(nf_span_length(reference), 80), reference.start);
    if (kind == USE)
        return add_content(state, index, target, depth);
    if (!add(state, index, target, depth))
        return false;
    tally *own = &state->tallies[index];
    const nf_xml_element *element = &state->xml.elements[target];
    bool is_mask = nf_span_is(element->name, "mask"),
         is_pattern = nf_span_is(element->name, "pattern");
    own->is_layer |=
        is_mask || nf_span_is(nf_xml_attribute(element, "clippathunits"), "objectboundingbox");
    if (is_mask || is_pattern || nf_span_is(element->name, "filter"))
        own->work += LAYER_WORK;
    if (nf_span_is(element->name, "marker"))
        *(kind == ONCE_A_POINT ? &own->per_point : &own->per_shape) += state->tallies[target].work;
    else if (is_pattern)
        own->per_shape += state->tallies[target].work;
    return true;
}

/// An element that is being counted.
typedef struct subject {
    counting *state;
    size_t index;
    int depth;
} subject;

/// Takes its attributes, or the declarations of a rule that may apply to it.
static bool add_properties(void *user, nf_span properties)
{
    const subject *self = user;
    self->state->tallies[self->index].is_layer |=
        fades(properties) || (mentions(properties, "isolation") && mentions(properties, "isolate"));
    bool marks_points = mentions(properties, "marker-mid") || mentions(properties, "marker:");
    while (nf_span_pass(&properties, "url("))
        if (!add_reference(self->state, self->index, properties,
                           marks_points ? ONCE_A_POINT : ONCE_A_SHAPE, self->depth))
            return false;
    return true;
}

static bool add_references(counting *state, size_t index, int depth)
{
    const nf_xml_element *element = &state->xml.elements[index];
    subject self = {state, index, depth};
    return (!nf_span_is(element->name, "use") ||
            add_reference(state, index, nf_xml_attribute(element, "href"), USE, depth)) &&
           add_properties(&self, element->attributes) &&
           nf_svg_styles_visit(&state->styles, element, add_properties, &self);
}

/// Each octave of noise is a pass over the picture, and librsvg takes any number.
static bool check_octaves(const nf_xml_element *element, nf_error *error)
{
    double octaves;
    if (!nf_span_is(element->name, "feturbulence"))
        return true;
    nf_span text = nf_xml_attribute(element, "numoctaves");
    return !text.start || !nf_span_number(nf_span_trim(text), &octaves) ||
           octaves <= MOST_OCTAVES ||
           NF_FAIL(error, NF_ERROR_LIMIT, "the SVG's noise has over %d octaves; lower numOctaves",
                   MOST_OCTAVES);
}

static bool count_element(counting *state, size_t index, int depth)
{
    const nf_xml_element *elements = state->xml.elements;
    tally *own = &state->tallies[index];
    if (own->is_done || own->is_open)
        return true;
    if (depth > DEEPEST)
        return fail_as_too_deep(state->error);
    *own = (tally){.work = own_work(&elements[index]),
                   .is_layer = nf_span_is(elements[index].name, "pattern"),
                   .is_open = true};
    if (!check_octaves(&elements[index], state->error) || !add_references(state, index, depth))
        return false;
    for (size_t child = index + 1; child < elements[index].end; child = elements[child].end)
        if (!add_content(state, index, child, depth))
            return false;
    own->shapes = nf_clamp(own->shapes, 1, 1e100);
    own->points += (double)(nf_span_length(nf_xml_attribute(&elements[index], "d")) +
                            nf_span_length(nf_xml_attribute(&elements[index], "points"))) /
                   BYTES_PER_POINT;
    // Each was counted once already. Capped, since infinity times 0 would pass any limit.
    own->work = nf_min(
        own->work + own->per_shape * (own->shapes - 1) + own->per_point * own->points, 1e100);
    state->has_crowded_layer |= own->work > CROWD + own_work(&elements[index]) && own->is_layer;
    own->is_open = false;
    own->is_done = true;
    return true;
}

bool nf_svg_check_expansion(nf_span text, bool *has_crowded_layer, nf_arena *scratch)
{
    counting state = {.error = scratch->error};
    if (!nf_xml_scan(&state.xml, text, scratch) ||
        !nf_svg_styles_read(&state.styles, &state.xml, text, scratch))
        return false;
    state.tallies = nf_arena_zeros(scratch, state.xml.count, sizeof *state.tallies);
    if (!state.tallies)
        return false;
    double allowed = MOST_WORK;
    for (size_t i = 0; i < state.xml.count; i++)
        allowed += own_work(&state.xml.elements[i]);
    // Entities may put elements before the root.
    for (size_t i = 0; i < state.xml.count; i = state.xml.elements[i].end) {
        if (!count_element(&state, i, 0))
            return false;
        if (state.tallies[i].work > allowed)
            return NF_FAIL(state.error, NF_ERROR_LIMIT,
                           "the SVG's references expand to the work of %.2g elements, and the "
                           "limit is a million; nest fewer of them",
                           state.tallies[i].work);
    }
    *has_crowded_layer = state.has_crowded_layer;
    return true;
}
