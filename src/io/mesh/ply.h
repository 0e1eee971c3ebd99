// The layout of a PLY file's body. An OFF file's body fits it too.
#ifndef NF_IO_PLY_H
#define NF_IO_PLY_H

#include "io/mesh/model.h"
#include "io/text.h"

enum { NF_PLY_MAX_ELEMENTS = 32, NF_PLY_MAX_PROPERTIES = 256 };

typedef struct nf_ply_type {
    const char *name, *alias;
    size_t size; ///< Bytes, in a binary file.
    enum { NF_PLY_UNSIGNED, NF_PLY_SIGNED, NF_PLY_REAL } kind;
} nf_ply_type;

typedef struct nf_ply_property {
    const char *name;              ///< "x", "y", "z", "vertex_indices", or NULL to drop it.
    const nf_ply_type *type;       ///< Needed for binary files only.
    const nf_ply_type *count_type; ///< Likewise, for a list.
    bool is_list;
} nf_ply_property;

typedef struct nf_ply_element {
    const char *name; ///< "vertex", "face", or NULL to drop it.
    uint64_t count;
    int first_property, end_property;
} nf_ply_element;

typedef struct nf_ply_layout {
    bool binary, big_endian;
    bool extra_words; ///< A line may go on after its last property.
    int element_count, property_count;
    nf_ply_element elements[NF_PLY_MAX_ELEMENTS];
    nf_ply_property properties[NF_PLY_MAX_PROPERTIES];
} nf_ply_layout;

/// Ends an nf_read_fn, with the rest of `text`.
bool nf_ply_read_body(const nf_ply_layout *layout, nf_text *text, nf_model *model, nf_error *error);

#endif
