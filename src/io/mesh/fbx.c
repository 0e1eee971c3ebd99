// FBX. Assimp takes a file that is cut off between two sections for whole.
#include "base/error.h"
#include "io/mesh/mesh_file.h"
#include "io/text.h"

enum { VERSION_OFFSET = 23, HEADER_BYTES = 27, FIRST_WIDE_VERSION = 7500 };

/// Each top-level record starts with the offset of the next, and the last with 0.
static bool binary_is_whole(const nf_buffer *contents)
{
    if (contents->size < HEADER_BYTES)
        return false;
    uint64_t version = nf_read_unsigned(contents->data + VERSION_OFFSET, 4, false);
    size_t width = version >= FIRST_WIDE_VERSION ? 8 : 4;
    for (uint64_t offset = HEADER_BYTES; offset <= contents->size - width;) {
        uint64_t next = nf_read_unsigned(contents->data + offset, width, false);
        if (next <= offset)
            return next == 0;
        offset = next;
    }
    return false;
}

/// The connections tie meshes to nodes, and only animation follows them.
static bool text_is_whole(nf_text *text)
{
    bool connections = false;
    for (nf_span word; word = nf_text_next_line(text), nf_span_length(word) > 0;) {
        if (connections && *word.start == '}')
            return true;
        connections = connections || nf_span_skip(&word, "Connections:");
    }
    return false;
}

bool nf_fbx_read(nf_mesh_file *file, nf_model *model, nf_error *error)
{
    nf_text text;
    if (!nf_text_start(&text, &file->contents, error))
        return false;
    nf_span all = text.rest;
    bool binary = nf_span_skip(&text.rest, "Kaydara FBX Binary");
    if (binary ? !binary_is_whole(&file->contents) : !text_is_whole(&text))
        return NF_FAIL(error, NF_ERROR_INPUT,
                       "the file is cut off, or is not FBX; copy or export it again");
    if (all.start != file->contents.data)
        nf_buffer_add(&file->restated, all.start, nf_span_length(all));
    return nf_assimp_read(file, "nearfield.fbx", model, error);
}
