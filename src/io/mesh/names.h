// The names in a mesh file: patterns, lists, and what engines read into them. Letters match in
// either case, as far as they are ASCII.
#ifndef NF_IO_NAMES_H
#define NF_IO_NAMES_H

#include "base/list.h"
#include "io/text.h"

#include <nearfield/file.h>

/// In a pattern, * stands for any text and ? for one character. An empty name matches nothing.
bool nf_name_matches(nf_span pattern, const char *name);

/// Like strcmp.
int nf_name_compare(nf_span first, nf_span second);

/// Whether Unreal or Godot would take a node of this name for one that is never drawn.
bool nf_name_is_hull(const char *name);

/// A node's level of detail, and what its name has in common with the other levels'.
typedef struct nf_lod {
    nf_span family;
    uint64_t level;
} nf_lod;

/// Returns false, and gives the whole name and level 0, unless the name has a mark such as LOD2.
bool nf_name_lod(const char *name, nf_lod *lod);

/// Sorts a list of strings, and drops empty ones and repeats.
nf_names nf_names_of(nf_list *strings);

/// For a message: "a, b, c and 12 more".
typedef struct nf_name_phrase {
    char text[320];
} nf_name_phrase;

nf_name_phrase nf_names_phrase(nf_names names);

#endif
