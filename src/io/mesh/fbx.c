// FBX. Assimp takes a file that is cut off between two sections for whole, believes the sizes that
// arrays claim, and follows records and nodes until the stack or the memory runs out.
#include "base/error.h"
#include "io/mesh/fbx_nodes.h"
#include "io/mesh/mesh_file.h"
#include "io/text.h"

enum { VERSION_OFFSET = 23, HEADER_BYTES = 27, FIRST_WIDE_VERSION = 7500, DEEPEST_RECORD = 64 };

/// No deflate stream expands by more.
enum { MOST_EXPANSION = 1032 };

typedef struct binary_file {
    const char *start;
    size_t width; ///< Of offsets and counts, in bytes.
    nf_fbx_nodes *nodes;
    nf_error *error;
} binary_file;

static bool fail_as_cut_off(nf_error *error)
{
    return NF_FAIL(error, NF_ERROR_INPUT,
                   "the file is cut off, damaged or not FBX; copy or export it again");
}

static bool fail_as_too_deep(nf_error *error)
{
    return NF_FAIL(error, NF_ERROR_LIMIT, "its records nest over %d deep; export it again",
                   DEEPEST_RECORD);
}

static bool take_bytes(nf_span *rest, uint64_t size, nf_span *bytes)
{
    if (size > nf_span_length(*rest))
        return false;
    *bytes = (nf_span){rest->start, rest->start + size};
    rest->start = bytes->end;
    return true;
}

static bool take_unsigned(nf_span *rest, size_t size, uint64_t *value)
{
    nf_span bytes;
    if (!take_bytes(rest, size, &bytes))
        return false;
    *value = nf_read_unsigned(bytes.start, size, false);
    return true;
}

/// Takes a value. `number` is set for an integer of 64 bits.
static bool take_value(nf_span *rest, uint64_t *number)
{
    uint64_t type, count, encoding, size;
    nf_span skipped;
    if (!take_unsigned(rest, 1, &type))
        return false;
    switch (type) {
    case 'L':
        return take_unsigned(rest, 8, number);
    case 'C':
    case 'Y':
    case 'I':
    case 'F':
    case 'D':
        return take_bytes(rest, type == 'C' ? 1 : type == 'Y' ? 2 : type == 'D' ? 8 : 4, &skipped);
    case 'S':
    case 'R':
        return take_unsigned(rest, 4, &size) && take_bytes(rest, size, &skipped);
    case 'd':
    case 'l':
    case 'f':
    case 'i':
        return take_unsigned(rest, 4, &count) && take_unsigned(rest, 4, &encoding) &&
               take_unsigned(rest, 4, &size) && take_bytes(rest, size, &skipped) &&
               count * (type == 'd' || type == 'l' ? 8 : 4) <= size * MOST_EXPANSION;
    default: // Assimp never unpacks the other types, and judges them itself.
        rest->start = rest->end;
        return true;
    }
}

static bool read_values(const binary_file *file, nf_span name, nf_span values)
{
    bool is_link = nf_span_is(name, "c") && nf_span_length(values) > 7 &&
                   memcmp(values.start, "S\2\0\0\0OO", 7) == 0;
    uint64_t numbers[4] = {0};
    for (int i = 0; values.start < values.end; i += i < 3)
        if (!take_value(&values, &numbers[i]))
            return false;
    if (nf_span_is(name, "model"))
        nf_fbx_add_node(file->nodes, numbers[0]);
    else if (is_link)
        nf_fbx_add_link(file->nodes, numbers[1], numbers[2]);
    return true;
}

/// Each record starts with the offset of the next. A list of them ends with 0, or with its parent.
static bool read_records(const binary_file *file, nf_span rest, int depth)
{
    while (depth == 0 || rest.start < rest.end) {
        uint64_t next, count, size, name_size;
        if (!take_unsigned(&rest, file->width, &next))
            return fail_as_cut_off(file->error);
        if (next == 0)
            return true;
        if (depth == DEEPEST_RECORD)
            return fail_as_too_deep(file->error);
        nf_span record, name, values;
        if (!take_bytes(&rest, next - (uint64_t)(rest.start - file->start), &record) ||
            !take_unsigned(&record, file->width, &count) ||
            !take_unsigned(&record, file->width, &size) || !take_unsigned(&record, 1, &name_size) ||
            !take_bytes(&record, name_size, &name) || !take_bytes(&record, size, &values) ||
            !read_values(file, name, values))
            return fail_as_cut_off(file->error);
        if (!read_records(file, record, depth + 1))
            return false;
    }
    return true;
}

static bool read_binary(nf_span all, nf_fbx_nodes *nodes, nf_error *error)
{
    if (nf_span_length(all) < HEADER_BYTES)
        return fail_as_cut_off(error);
    uint64_t version = nf_read_unsigned(all.start + VERSION_OFFSET, 4, false);
    binary_file file = {all.start, version >= FIRST_WIDE_VERSION ? 8 : 4, nodes, error};
    return read_records(&file, (nf_span){all.start + HEADER_BYTES, all.end}, 0);
}

static uint64_t take_id(nf_span *line)
{
    uint64_t id = 0;
    nf_span_skip_any(line, " \t,");
    for (; line->start < line->end && *line->start >= '0' && *line->start <= '9'; line->start++)
        id = 10 * id + (uint64_t)(*line->start - '0');
    return id;
}

static void read_line(nf_span line, nf_fbx_nodes *nodes)
{
    if (nf_span_skip(&line, "Model:")) {
        nf_fbx_add_node(nodes, take_id(&line));
    } else if (nf_span_skip(&line, "C:") && nf_span_pass(&line, "\"OO\"")) {
        uint64_t child = take_id(&line);
        nf_fbx_add_link(nodes, child, take_id(&line));
    }
}

/// Follows the braces, and the counts of arrays, that stand outside quotes and comments.
static bool check_line(nf_span line, size_t bytes_left, int *depth, nf_error *error)
{
    bool is_quoted = false;
    for (const char *at = line.start; at < line.end && (is_quoted || *at != ';'); at++) {
        is_quoted ^= *at == '"';
        if (is_quoted)
            continue;
        if (*at == '*' && take_id(&(nf_span){at + 1, line.end}) > bytes_left)
            return fail_as_cut_off(error);
        if (*at == '}' && *depth > 0)
            --*depth;
        else if (*at == '{' && ++*depth > DEEPEST_RECORD)
            return fail_as_too_deep(error);
    }
    return true;
}

/// The connections tie meshes to nodes, and only animation follows them.
static bool read_text(nf_text *text, nf_fbx_nodes *nodes, nf_error *error)
{
    bool has_connections = false, is_whole = false;
    int depth = 0;
    for (nf_span word; word = nf_text_next_line(text), nf_span_length(word) > 0;) {
        nf_span line = {word.start, text->line.end};
        if (!check_line(line, (size_t)(text->rest.end - line.start), &depth, error))
            return false;
        read_line(line, nodes);
        is_whole |= has_connections && *word.start == '}';
        has_connections |= nf_span_skip(&word, "Connections:");
    }
    return is_whole || fail_as_cut_off(error);
}

bool nf_fbx_read(nf_mesh_file *file, nf_model *model, nf_error *error)
{
    nf_text text;
    if (!nf_text_start(&text, &file->contents, error))
        return false;
    nf_span all = text.rest;
    nf_fbx_nodes nodes = nf_fbx_nodes_start(model->scratch);
    bool is_binary = nf_span_skip(&text.rest, "Kaydara FBX Binary");
    if (!(is_binary ? read_binary(all, &nodes, error) : read_text(&text, &nodes, error)) ||
        !nf_fbx_check_nodes(&nodes, error))
        return false;
    if (all.start != file->contents.data)
        nf_buffer_add(&file->restated, all.start, nf_span_length(all));
    return nf_assimp_read(file, model, error);
}
