// Reading the SVG that cairo writes: paths of absolute moves, lines and cubics, in groups that
// are clipped or faded. Up to 1.16 it puts properties in a style, and later in attributes.
#include "base/decimal.h"
#include "base/geometry.h"
#include "io/svg/svg_document.h"
#include "io/svg/svg_paint.h"

enum {
    DEEPEST = 1000,
    KNOWN_CLIPS = 64, // cairo repeats a clip for each element; so many are remembered.
    PAGE = 0,         // Its part, and its group.
};

typedef struct matrix {
    double at[6];
} matrix;

/// What an element inherits.
typedef struct context {
    matrix transform;
    uint32_t group;
    int depth;
} context;

typedef struct known_clip {
    nf_span shape;
    uint32_t part;
} known_clip;

typedef struct reading {
    nf_svg_painting *painting;
    nf_xml xml;
    nf_arena *arena;
    nf_list verbs, numbers; ///< Of the path being read.
    known_clip clips[KNOWN_CLIPS];
    size_t clip_count;
} reading;

static nf_span property(const nf_xml_element *element, const char *name)
{
    for (nf_span style = nf_xml_attribute(element, "style"); nf_span_length(style) > 0;) {
        nf_span_skip_any(&style, " ;");
        nf_span key = nf_span_until(&style, ":");
        nf_span_skip_any(&style, ": ");
        nf_span value = nf_span_until(&style, ";");
        if (nf_span_is(key, name))
            return value;
    }
    return nf_xml_attribute(element, name);
}

static bool take_number(nf_span *text, double *value)
{
    nf_span_skip_any(text, " ,%");
    nf_span rest = *text, word = nf_span_until(&rest, " ,%)");
    if (nf_span_length(word) == 0 || !nf_read_decimal(word.start, nf_span_length(word), value))
        return false;
    *text = rest;
    return true;
}

static double number_or(nf_span text, double otherwise)
{
    double value;
    return take_number(&text, &value) ? value : otherwise;
}

static void take_numbers(nf_span *text, nf_list *numbers)
{
    for (double value; take_number(text, &value);)
        NF_PUSH(numbers, &value);
}

/// NULL if memory runs out.
static void *keep(const reading *state, const void *data, size_t size)
{
    void *copy = nf_arena_take(state->arena, 1, size);
    return copy && size > 0 ? memcpy(copy, data, size) : copy;
}

static bool apply_transform(const nf_xml_element *element, matrix *transform)
{
    nf_span text = nf_xml_attribute(element, "transform");
    if (!text.start)
        return true;
    double inner[6];
    bool valid = nf_span_skip(&text, "matrix(");
    for (int i = 0; valid && i < 6; i++)
        valid = take_number(&text, &inner[i]);
    matrix outer = *transform;
    for (int i = 0; valid && i < 6; i++)
        transform->at[i] = outer.at[i % 2] * inner[i / 2 * 2] +
                           outer.at[2 + i % 2] * inner[i / 2 * 2 + 1] + (i < 4 ? 0 : outer.at[i]);
    return valid;
}

static void gather_rectangle(reading *state, double x, double y, double width, double height)
{
    const double corners[] = {x, y, x + width, y, x + width, y + height, x, y + height};
    for (int i = 0; i < 8; i++)
        NF_PUSH(&state->numbers, &corners[i]);
    for (int i = 0; i < 4; i++)
        NF_PUSH(&state->verbs, &(uint8_t){i == 0 ? NF_VERB_MOVE : NF_VERB_LINE});
}

static bool gather_shape(reading *state, const nf_xml_element *element)
{
    if (nf_span_is(element->name, "rect")) {
        gather_rectangle(state, number_or(nf_xml_attribute(element, "x"), 0),
                         number_or(nf_xml_attribute(element, "y"), 0),
                         number_or(nf_xml_attribute(element, "width"), 0),
                         number_or(nf_xml_attribute(element, "height"), 0));
        return true;
    }
    static const char letters[] = {'M', 'L', 'Q', 'C', 'Z'}; // In the order of nf_verb.
    nf_span data = nf_xml_attribute(element, "d");
    for (nf_span_skip_any(&data, " "); nf_span_length(data) > 0;) {
        const char *letter = memchr(letters, *data.start++, sizeof letters);
        if (!letter)
            return false;
        NF_PUSH(&state->verbs, &(uint8_t){(uint8_t)(letter - letters)});
        take_numbers(&data, &state->numbers);
    }
    return nf_span_is(element->name, "path");
}

/// Moves the gathered path into a part.
static bool place_shape(reading *state, const matrix *transform, nf_outline_part *part)
{
    nf_list *verbs = &state->verbs, *numbers = &state->numbers;
    part->path = (nf_outline_path){keep(state, verbs->items, verbs->count), verbs->count,
                                   keep(state, numbers->items, numbers->count * sizeof(double)),
                                   numbers->count / 2};
    part->transform = keep(state, transform->at, sizeof transform->at);
    verbs->count = numbers->count = 0;
    return part->path.verbs && part->path.coordinates && part->transform && !verbs->failed &&
           !numbers->failed;
}

static uint32_t add_part(const reading *state, nf_outline_part part, uint32_t group, nf_svg_ink ink)
{
    NF_PUSH(&state->painting->parts, &part);
    NF_PUSH(&state->painting->coats, &(nf_svg_coat){group, ink});
    return (uint32_t)state->painting->parts.count - 1;
}

/// Widens `ink` to take in a colour.
static bool add_colour(const reading *state, nf_span colour, double alpha, nf_svg_ink *ink)
{
    double rgba[4] = {0, 0, 0, 1};
    bool valid = nf_span_skip(&colour, "rgb(");
    for (int i = 0; valid && i < 3; i++) {
        valid = take_number(&colour, &rgba[i]);
        rgba[i] /= 100;
    }
    double value = nf_svg_channel(state->painting->rule.channel, rgba);
    *ink = (nf_svg_ink){{nf_min(ink->value.low, value), nf_max(ink->value.high, value)},
                        {nf_min(ink->alpha.low, alpha), nf_max(ink->alpha.high, alpha)}};
    return valid;
}

static bool add_stops(const reading *state, size_t index, nf_svg_ink *ink)
{
    const nf_xml_element *elements = state->xml.elements, *gradient = &elements[index];
    bool valid = gradient->end > index + 1 && (nf_span_is(gradient->name, "lineargradient") ||
                                               nf_span_is(gradient->name, "radialgradient"));
    for (size_t i = index + 1; valid && i < gradient->end; i++)
        valid = add_colour(state, property(&elements[i], "stop-color"),
                           number_or(property(&elements[i], "stop-opacity"), 1), ink);
    return valid;
}

/// Adds a part in a plain colour or a gradient.
static bool add_painted(const reading *state, nf_outline_part part, uint32_t group, nf_span paint,
                        nf_span opacity)
{
    nf_svg_ink ink = {{1, 0}, {1, 0}};
    size_t server = nf_xml_follow(&state->xml, paint);
    if (server == NF_XML_NONE ? !add_colour(state, paint, number_or(opacity, 1), &ink)
                              : !add_stops(state, server, &ink))
        return false;
    ink.value = (nf_interval){ink.value.low * ink.alpha.low, ink.value.high * ink.alpha.high};
    if (ink.alpha.high > 1.1 * NF_SVG_WASH)
        add_part(state, part, group, ink);
    return true;
}

static const nf_stroke *read_stroke(reading *state, const nf_xml_element *element)
{
    nf_span cap = property(element, "stroke-linecap"), join = property(element, "stroke-linejoin");
    nf_span dashes = property(element, "stroke-dasharray");
    take_numbers(&dashes, &state->numbers);
    nf_stroke stroke = {
        .width = number_or(property(element, "stroke-width"), 1),
        .cap = nf_span_is(cap, "round")    ? NF_CAP_ROUND
               : nf_span_is(cap, "square") ? NF_CAP_SQUARE
                                           : NF_CAP_BUTT,
        .join = nf_span_is(join, "round")   ? NF_JOIN_ROUND
                : nf_span_is(join, "bevel") ? NF_JOIN_BEVEL
                                            : NF_JOIN_MITER,
        .miter_limit = nf_max(number_or(property(element, "stroke-miterlimit"), 4), 1),
        .dashes = keep(state, state->numbers.items, state->numbers.count * sizeof(double)),
        .dash_count = state->numbers.count,
        .dash_offset = number_or(property(element, "stroke-dashoffset"), 0)};
    state->numbers.count = 0;
    return stroke.dashes && !state->numbers.failed ? keep(state, &stroke, sizeof stroke) : NULL;
}

static nf_fill_rule fill_rule(const nf_xml_element *element, const char *name)
{
    return nf_span_is(property(element, name), "evenodd") ? NF_FILL_EVEN_ODD : NF_FILL_NONZERO;
}

static bool read_shape(reading *state, const nf_xml_element *element, const context *at)
{
    nf_outline_part part = {.rule = fill_rule(element, "fill-rule")};
    if (!gather_shape(state, element) || !place_shape(state, &at->transform, &part))
        return false;
    nf_span fill = property(element, "fill"), stroke = property(element, "stroke");
    if (!nf_span_is(fill, "none") &&
        !add_painted(state, part, at->group, fill, property(element, "fill-opacity")))
        return false;
    if (!stroke.start || nf_span_is(stroke, "none"))
        return true;
    part.stroke = read_stroke(state, element);
    return part.stroke &&
           add_painted(state, part, at->group, stroke, property(element, "stroke-opacity"));
}

static const known_clip *find_clip(const reading *state, nf_span shape, nf_fill_rule rule,
                                   const matrix *transform)
{
    for (size_t i = 0; i < nf_min_size(state->clip_count, KNOWN_CLIPS); i++) {
        const known_clip *known = &state->clips[i];
        const nf_outline_part *part =
            (const nf_outline_part *)state->painting->parts.items + known->part;
        bool same = part->rule == rule && nf_span_length(known->shape) == nf_span_length(shape);
        for (int k = 0; k < 6; k++)
            same &= part->transform[k] == transform->at[k];
        if (same && memcmp(known->shape.start, shape.start, nf_span_length(shape)) == 0)
            return known;
    }
    return NULL;
}

/// The last element within the one that a reference names, which must have `count` of them.
static const nf_xml_element *content_of(const reading *state, nf_span reference, size_t count)
{
    size_t index = nf_xml_follow(&state->xml, reference);
    if (index == NF_XML_NONE || state->xml.elements[index].end != index + count + 1)
        return NULL;
    return &state->xml.elements[index + count];
}

static bool read_clip(reading *state, const nf_xml_element *user, const context *at, uint32_t *clip)
{
    const nf_xml_element *shape = content_of(state, nf_xml_attribute(user, "clip-path"), 1);
    if (!shape || state->painting->parts.failed)
        return false;
    nf_outline_part part = {
        .rule = fill_rule(property(shape, "clip-rule").start ? shape : user, "clip-rule")};
    const known_clip *known = find_clip(state, shape->attributes, part.rule, &at->transform);
    if (known) {
        *clip = known->part;
        return true;
    }
    if (!gather_shape(state, shape) || !place_shape(state, &at->transform, &part))
        return false;
    *clip = add_part(state, part, at->group, (nf_svg_ink){0});
    state->clips[state->clip_count++ % KNOWN_CLIPS] = (known_clip){shape->attributes, *clip};
    return true;
}

/// Starts a group if the element is clipped or faded. cairo fades with a mask of one rectangle.
static bool begin_group(reading *state, const nf_xml_element *element, context *at)
{
    nf_svg_group group = {.parent = at->group, .clip = PAGE, .opacity = 1};
    if (nf_xml_attribute(element, "clip-path").start && !read_clip(state, element, at, &group.clip))
        return false;
    nf_span mask = nf_xml_attribute(element, "mask");
    if (mask.start) {
        const nf_xml_element *veil = content_of(state, mask, 2);
        if (!veil || !nf_span_is(veil->name, "rect"))
            return false;
        group.opacity = number_or(property(veil, "fill-opacity"), 1);
    }
    if (group.clip != PAGE || group.opacity != 1) {
        at->group = (uint32_t)state->painting->groups.count;
        NF_PUSH(&state->painting->groups, &group);
    }
    return !state->painting->groups.failed;
}

static bool read_element(reading *state, size_t index, context at)
{
    const nf_xml_element *elements = state->xml.elements, *element = &elements[index];
    if (nf_span_is(element->name, "defs"))
        return true;
    if (++at.depth > DEEPEST || property(element, "filter").start ||
        property(element, "mix-blend-mode").start || property(element, "comp-op").start ||
        !apply_transform(element, &at.transform) || !begin_group(state, element, &at))
        return false;
    bool read = true;
    if (nf_span_is(element->name, "use")) {
        size_t target = nf_xml_follow(&state->xml, nf_xml_attribute(element, "href"));
        read = target != NF_XML_NONE && read_element(state, target, at);
    } else if (nf_span_is(element->name, "g") || index == 0) {
        for (size_t child = index + 1; read && child < element->end; child = elements[child].end)
            read = read_element(state, child, at);
    } else {
        read = read_shape(state, element, &at);
    }
    nf_svg_painting *painting = state->painting;
    ((nf_svg_group *)painting->groups.items)[at.group].end = (uint32_t)painting->parts.count;
    return read;
}

bool nf_svg_read_drawing(nf_svg_painting *painting, nf_span drawing, const nf_box *page,
                         nf_arena *arena)
{
    painting->parts = NF_LIST(nf_outline_part, arena);
    painting->coats = NF_LIST(nf_svg_coat, arena);
    painting->groups = NF_LIST(nf_svg_group, arena);
    reading state = {.painting = painting,
                     .arena = arena,
                     .verbs = NF_LIST(uint8_t, arena),
                     .numbers = NF_LIST(double, arena)};
    double unit = nf_box_longest_side(page) / NF_SVG_DRAWING_SIDE;
    context top = {{{unit, 0, 0, -unit, page->min[0], page->max[1]}}, PAGE, 0};
    nf_outline_part sheet = {0};
    gather_rectangle(&state, 0, 0, nf_box_side(page, 0) / unit, nf_box_side(page, 1) / unit);
    if (!place_shape(&state, &top.transform, &sheet) || !nf_xml_scan(&state.xml, drawing, arena))
        return false;
    add_part(&state, sheet, PAGE, (nf_svg_ink){0});
    NF_PUSH(&painting->groups, &(nf_svg_group){.clip = PAGE, .opacity = 1});
    return state.xml.count > 0 && !painting->groups.failed && read_element(&state, 0, top) &&
           !painting->parts.failed && !painting->coats.failed;
}
