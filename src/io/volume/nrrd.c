// Nearly Raw Raster Data: a text header, an empty line, and the texels.
#include "base/error.h"
#include "field/field.h"
#include "io/text.h"
#include "io/volume/volume.h"

#include <jansson.h>
#include <stdio.h>

enum { MOST_HEADER_BYTES = 16 << 10 };

/// The spellings of each type, ours first.
static const char *const type_names[][6] = {
    [NF_FORMAT_F32] = {"float"},
    [NF_FORMAT_U16] = {"uint16", "uint16_t", "ushort", "unsigned short", "unsigned short int"},
    [NF_FORMAT_U8] = {"uint8", "uint8_t", "uchar", "unsigned char"},
};

/// Adds "(x,y,z)". Jansson writes a point in any locale, which printf does not.
static void add_vector(nf_buffer *header, const double vector[3])
{
    char text[128];
    json_t *array = json_pack("[fff]", vector[0], vector[1], vector[2]);
    size_t size = json_dumpb(array, text, sizeof text, JSON_COMPACT | JSON_REAL_PRECISION(17));
    json_decref(array);
    if (size == 0) {
        header->failed = true;
        return;
    }
    nf_buffer_add_text(header, " (");
    nf_buffer_add(header, text + 1, size - 2);
    nf_buffer_add_text(header, ")");
}

static bool begin(nf_volume_writer *writer, nf_error *error)
{
    const nf_layout *layout = &writer->sidecar.info.layout;
    char start[256];
    snprintf(start, sizeof start,
             "NRRD0004\ntype: %s\ndimension: 3\nsizes: %d %d %d\nkinds: domain domain domain\n"
             "centerings: cell cell cell\nspace dimension: 3\nspace directions:",
             type_names[writer->sidecar.info.encoding.format][0], layout->size[0], layout->size[1],
             layout->size[2]);
    nf_buffer header = {.allocator = writer->allocator};
    nf_buffer_add_text(&header, start);
    double first_sample[3];
    for (int axis = 0; axis < 3; axis++) {
        double step[3] = {0};
        step[axis] = nf_layout_spacing(layout, axis);
        add_vector(&header, step);
        first_sample[axis] = nf_layout_position(layout, axis, 0, 0);
    }
    nf_buffer_add_text(&header, "\nspace origin:");
    add_vector(&header, first_sample);
    nf_buffer_add_text(&header, "\nendian: little\nencoding: raw\n\n");
    bool begun = nf_buffer_check(&header, error) &&
                 nf_volume_begin_raw(writer, header.data, header.size, error);
    nf_buffer_free(&header);
    return begun;
}

/// What a header says.
typedef struct fields {
    uint64_t size[3];
    bool same_format, raw;
    bool unreadable; ///< The texels are big-endian, in another file or after a gap.
} fields;

static bool names_format(nf_span name, nf_format format)
{
    for (const char *const *known = type_names[format]; *known; known++)
        if (nf_span_is(name, *known))
            return true;
    return false;
}

static void read_field(nf_span line, nf_format format, fields *found)
{
    if (nf_span_skip(&line, "type: ")) {
        found->same_format = names_format(line, format);
    } else if (nf_span_skip(&line, "sizes: ")) {
        for (int axis = 0; axis < 3; axis++)
            nf_span_count(nf_span_word(&line), &found->size[axis]);
        if (nf_span_length(nf_span_word(&line)) > 0)
            found->size[0] = 0;
    } else if (nf_span_skip(&line, "encoding: ")) {
        found->raw = nf_span_is(line, "raw");
    } else if (nf_span_skip(&line, "endian: ")) {
        found->unreadable |= format != NF_FORMAT_U8 && !nf_span_is(line, "little");
    } else {
        const char *moves[] = {
            "data file:", "datafile:", "byte skip:", "byteskip:", "line skip:", "lineskip:"};
        for (size_t i = 0; i < sizeof moves / sizeof *moves; i++)
            found->unreadable |= nf_span_skip(&line, moves[i]) && !nf_span_is(line, " 0");
    }
}

/// Returns where the texels start, or NULL if the header does not end.
static const char *read_fields(nf_span header, nf_format format, fields *found)
{
    for (const char *end; (end = memchr(header.start, '\n', nf_span_length(header)));) {
        nf_span line = {header.start, end};
        header.start = end + 1;
        while (line.end > line.start && (line.end[-1] == '\r' || line.end[-1] == ' '))
            line.end--;
        if (nf_span_length(line) == 0)
            return header.start;
        read_field(line, format, found);
    }
    return NULL;
}

static bool read_volume(nf_volume_reader *reader, nf_error *error)
{
    char text[MOST_HEADER_BYTES];
    nf_span header = {text, text + nf_min_size(reader->input.size, sizeof text)};
    if (!nf_input_read(&reader->input, 0, text, nf_span_length(header), error))
        return false;
    fields found = {0};
    const char *texels = read_fields(header, reader->sidecar.info.encoding.format, &found);
    if (!texels || !nf_span_skip(&header, "NRRD000"))
        return NF_FAIL(error, NF_ERROR_INPUT,
                       "the file is cut off, or is not NRRD; bake the volume again");
    if (!found.raw || found.unreadable)
        return NF_FAIL(error, NF_ERROR_INPUT,
                       "its texels must be raw, little-endian and straight after the header; "
                       "save it so, or bake the volume again");
    if (!nf_volume_check(reader, found.size, found.same_format, error))
        return false;
    // A stray empty line in the header would shift every texel.
    uint64_t offset = (uint64_t)(texels - text);
    if (reader->input.size - offset > nf_grid_bytes(&reader->sidecar.info))
        return NF_FAIL(error, NF_ERROR_INPUT,
                       "more than its texels follows the first empty line; remove any that was "
                       "added to the header, or bake the volume again");
    return nf_volume_read_raw(reader, offset, error);
}

const nf_volume_type nf_nrrd_type = {.extension = ".nrrd",
                                     .formats = NF_HOLDS(NF_FORMAT_F32) | NF_HOLDS_INTEGERS,
                                     .lacks_2d = true,
                                     .read = read_volume,
                                     .begin = begin,
                                     .write = nf_volume_write_raw};
