#include "io/xml.h"

#include <stdlib.h>

#define SPACES " \t\r\n"

typedef struct identified {
    nf_span id;
    size_t element;
} identified;

static nf_span take_name(nf_span *text)
{
    nf_span name = nf_span_until(text, SPACES "=/>"), local = name;
    return nf_span_pass(&local, ":") ? local : name;
}

/// Takes the next attribute, with its name's prefix left off. Returns false if there is none.
static bool next_attribute(nf_span *attributes, nf_span *name, nf_span *value)
{
    nf_span_skip_any(attributes, SPACES);
    *name = take_name(attributes);
    nf_span_skip_any(attributes, SPACES "=");
    const char *quote = nf_span_skip(attributes, "\"")  ? "\""
                        : nf_span_skip(attributes, "'") ? "'"
                                                        : NULL;
    if (!quote)
        return false;
    value->start = attributes->start;
    if (!nf_span_pass(attributes, quote))
        return false;
    value->end = attributes->start - 1;
    return true;
}

nf_span nf_xml_attribute(const nf_xml_element *element, const char *name)
{
    nf_span rest = element->attributes, found, value;
    while (next_attribute(&rest, &found, &value))
        if (nf_span_is(found, name))
            return value;
    return (nf_span){0};
}

static int compare_ids(const void *left, const void *right)
{
    nf_span a = ((const identified *)left)->id, b = ((const identified *)right)->id;
    if (nf_span_length(a) != nf_span_length(b))
        return nf_span_length(a) < nf_span_length(b) ? -1 : 1;
    return memcmp(a.start, b.start, nf_span_length(a));
}

size_t nf_xml_follow(const nf_xml *xml, nf_span reference)
{
    if (!reference.start || xml->ids.count == 0)
        return NF_XML_NONE;
    nf_span_skip(&reference, "url(");
    nf_span_skip_any(&reference, SPACES "\"'");
    if (!nf_span_skip(&reference, "#"))
        return NF_XML_NONE;
    identified key = {nf_span_until(&reference, SPACES "\"')"), 0};
    const identified *found =
        bsearch(&key, xml->ids.items, xml->ids.count, sizeof key, compare_ids);
    return found ? found->element : NF_XML_NONE;
}

/// Reads a start tag from after its bracket. Returns whether the element has content.
static bool read_start_tag(nf_span *text, nf_list *elements, nf_list *ids)
{
    nf_xml_element element = {.name = take_name(text), .end = elements->count + 1};
    element.attributes.start = text->start;
    for (nf_span name, value; next_attribute(text, &name, &value);)
        if (nf_span_is(name, "id"))
            NF_PUSH(ids, &(identified){value, elements->count});
    element.attributes.end = text->start;
    NF_PUSH(elements, &element);
    return !nf_span_skip(text, "/>");
}

bool nf_xml_scan(nf_xml *xml, nf_span text, nf_arena *arena)
{
    nf_list elements = NF_LIST(nf_xml_element, arena), open = NF_LIST(size_t, arena);
    xml->ids = NF_LIST(identified, arena);
    while (nf_span_pass(&text, "<") && !elements.failed) {
        size_t index = elements.count;
        if (nf_span_skip(&text, "!--")) {
            nf_span_pass(&text, "-->");
        } else if (nf_span_skip(&text, "![CDATA[")) {
            nf_span_pass(&text, "]]>");
        } else if (nf_span_skip(&text, "/")) {
            if (open.count > 0)
                ((nf_xml_element *)elements.items)[((size_t *)open.items)[--open.count]].end =
                    index;
        } else if (!nf_span_skip(&text, "!") && !nf_span_skip(&text, "?") &&
                   read_start_tag(&text, &elements, &xml->ids)) {
            NF_PUSH(&open, &index);
        }
    }
    xml->elements = elements.items;
    xml->count = elements.count;
    if (xml->ids.count > 0)
        qsort(xml->ids.items, xml->ids.count, sizeof(identified), compare_ids);
    return !elements.failed && !open.failed && !xml->ids.failed;
}
