// The elements of an XML text, found without decoding or checking it.
#ifndef NF_IO_XML_H
#define NF_IO_XML_H

#include "base/list.h"
#include "io/text.h"

#define NF_XML_NONE SIZE_MAX

typedef struct nf_xml_element {
    nf_span name; ///< Without its prefix.
    nf_span attributes;
    size_t end; ///< The index after its last descendant, and so that of its next sibling.
} nf_xml_element;

/// Borrows from the text.
typedef struct nf_xml {
    const nf_xml_element *elements; ///< In document order.
    size_t count;
    nf_list ids;
} nf_xml;

/// Fails only if memory runs out. Of a damaged text, it finds what it can.
bool nf_xml_scan(nf_xml *xml, nf_span text, nf_arena *arena);

/// An attribute's value, whose `start` is NULL if it is absent. `name` is in lower case.
nf_span nf_xml_attribute(const nf_xml_element *element, const char *name);

/// The element that "#id" or "url(#id)" refers to, or NF_XML_NONE.
size_t nf_xml_follow(const nf_xml *xml, nf_span reference);

#endif
