// Triangles as binary glTF 2.0: one node, one mesh and one matt material.
#include "base/error.h"
#include "base/geometry.h"
#include "field/space.h"
#include "io/surface/geometry_file.h"
#include "render/picture.h"

#include <jansson.h>

enum {
    UNSIGNED_SHORT = 5123,
    UNSIGNED_INT = 5125,
    FLOAT = 5126,
    VERTEX_BUFFER = 34962,
    INDEX_BUFFER = 34963,
    LONGEST_JSON = 4096,
    PIECE_BYTES = 1 << 22, // Written between two polls of the host.
};

/// In the order of the binary chunk. Each has a buffer view and an accessor.
enum { INDICES, POSITIONS, NORMALS, COLORS, ARRAYS };

static void measure_arrays(const nf_isosurface *surface, size_t bytes[ARRAYS])
{
    bytes[INDICES] = surface->triangle_count * 3 * sizeof(uint32_t);
    bytes[POSITIONS] = bytes[NORMALS] = surface->vertex_count * 3 * sizeof(float);
    bytes[COLORS] = surface->colors ? surface->vertex_count * 4 * sizeof(uint16_t) : 0;
}

static json_t *describe_views(const size_t bytes[ARRAYS])
{
    json_t *views = json_array();
    size_t offset = 0;
    for (int i = 0; views && i < ARRAYS && bytes[i] > 0; offset += bytes[i++]) {
        json_t *view = json_pack("{s:i, s:I, s:I, s:i}", "buffer", 0, "byteOffset",
                                 (json_int_t)offset, "byteLength", (json_int_t)bytes[i], "target",
                                 i == INDICES ? INDEX_BUFFER : VERTEX_BUFFER);
        if (json_array_append_new(views, view) != 0) {
            json_decref(views);
            return NULL;
        }
    }
    return views;
}

static json_t *describe_accessors(const nf_isosurface *surface)
{
    nf_box box = NF_EMPTY_BOX;
    for (size_t i = 0; i < surface->original_count; i++) {
        const float *at = surface->positions + 3 * i;
        nf_box_include(&box, NF_POINT(at));
    }
    json_int_t count = (json_int_t)surface->vertex_count;
    json_t *all = json_pack(
        "[{s:i, s:i, s:I, s:s}, {s:i, s:i, s:I, s:s, s:[fff], s:[fff]}, {s:i, s:i, s:I, s:s}, "
        "{s:i, s:i, s:I, s:s, s:b}]",
        "bufferView", INDICES, "componentType", UNSIGNED_INT, "count",
        (json_int_t)surface->triangle_count * 3, "type", "SCALAR", //
        "bufferView", POSITIONS, "componentType", FLOAT, "count", count, "type", "VEC3", "min",
        box.min[0], box.min[1], box.min[2], "max", box.max[0], box.max[1], box.max[2], //
        "bufferView", NORMALS, "componentType", FLOAT, "count", count, "type", "VEC3", //
        "bufferView", COLORS, "componentType", UNSIGNED_SHORT, "count", count, "type", "VEC4",
        "normalized", true);
    if (!surface->colors)
        json_array_remove(all, COLORS);
    return all;
}

/// The node takes the positions to their origin, and then to glTF's axes and metres.
static json_t *describe_node(const nf_field *field, const nf_isosurface *surface)
{
    nf_conversion conversion = nf_conversion_of(field, NF_SPACE_Y_UP);
    double m[4][3] = {{0}}; // Columns.
    bool moves = false;
    for (int axis = 0; axis < 3; axis++) {
        int source = conversion.source[axis];
        m[source][axis] = conversion.reversed[axis] ? -conversion.scale : conversion.scale;
        m[3][axis] = m[source][axis] * surface->origin[source];
        moves = moves || m[axis][axis] != 1 || m[3][axis] != 0;
    }
    if (!moves)
        return json_pack("{s:i}", "mesh", 0);
    return json_pack("{s:i, s:[fffi fffi fffi fffi]}", "mesh", 0, "matrix", m[0][0], m[0][1],
                     m[0][2], 0, m[1][0], m[1][1], m[1][2], 0, m[2][0], m[2][1], m[2][2], 0,
                     m[3][0], m[3][1], m[3][2], 1);
}

static json_t *describe(const nf_field *field, const nf_isosurface *surface,
                        const size_t bytes[ARRAYS], size_t total)
{
    json_t *attributes = json_pack(surface->colors ? "{s:i, s:i, s:i}" : "{s:i, s:i}", "POSITION",
                                   POSITIONS, "NORMAL", NORMALS, "COLOR_0", COLORS);
    json_t *mesh = json_pack("{s:[{s:o, s:i, s:i}]}", "primitives", "attributes", attributes,
                             "indices", INDICES, "material", 0);
    // Without a material, a glTF mesh is metal.
    json_t *material = json_pack("{s:{s:i, s:f}}", "pbrMetallicRoughness", "metallicFactor", 0,
                                 "roughnessFactor", 0.75);
    return json_pack("{s:{s:s, s:s}, s:i, s:[{s:[i]}], s:[o], s:[o], s:[o], s:o, s:o, s:[{s:I}]}",
                     "asset", "version", "2.0", "generator", "Nearfield " NF_VERSION, "scene", 0,
                     "scenes", "nodes", 0, "nodes", describe_node(field, surface), "meshes", mesh,
                     "materials", material, "accessors", describe_accessors(surface), "bufferViews",
                     describe_views(bytes), "buffers", "byteLength", (json_int_t)total);
}

static bool write_array(nf_geometry_file *file, const void *data, size_t bytes)
{
    for (size_t done = 0; done < bytes; done += PIECE_BYTES)
        if (!nf_geometry_flush(file) ||
            !nf_output_append(&file->output, (const char *)data + done,
                              nf_min_size(PIECE_BYTES, bytes - done), file->error))
            return false;
    return true;
}

/// glTF's vertex colours are in linear light.
static bool write_colors(nf_geometry_file *file, const nf_isosurface *surface)
{
    uint16_t linear[256];
    for (int i = 0; i < 256; i++)
        linear[i] = (uint16_t)lroundf(UINT16_MAX * nf_srgb_to_linear((float)i / 255));
    for (size_t i = 0; i < surface->vertex_count; i++) {
        const uint8_t *from = surface->colors + 4 * i;
        uint16_t color[4] = {linear[from[0]], linear[from[1]], linear[from[2]], UINT16_MAX};
        nf_buffer_add(&file->buffer, color, sizeof color);
        if (!nf_geometry_drain(file))
            return false;
    }
    return true;
}

bool nf_write_glb(nf_geometry_file *file, const nf_isosurface *surface)
{
    size_t bytes[ARRAYS];
    measure_arrays(surface, bytes);
    size_t total = bytes[INDICES] + bytes[POSITIONS] + bytes[NORMALS] + bytes[COLORS];
    if (total > UINT32_MAX - 2 * LONGEST_JSON)
        return NF_FAIL(file->error, NF_ERROR_LIMIT,
                       "a .glb file holds at most 4 GB; write .ply, or use a lower resolution");
    char text[LONGEST_JSON];
    json_t *document = describe(file->field, surface, bytes, total);
    size_t length = document ? json_dumpb(document, text, sizeof text, JSON_COMPACT) : 0;
    json_decref(document);
    if (length == 0 || length > sizeof text)
        return NF_FAIL(file->error, NF_ERROR_MEMORY, "out of memory for a .glb file's header");
    while (length % 4)
        text[length++] = ' ';

    uint32_t header[] = {2, (uint32_t)(28 + length + total), (uint32_t)length};
    nf_buffer_add_text(&file->buffer, "glTF");
    nf_buffer_add(&file->buffer, header, sizeof header);
    nf_buffer_add_text(&file->buffer, "JSON");
    nf_buffer_add(&file->buffer, text, length);
    nf_buffer_add(&file->buffer, &(uint32_t){(uint32_t)total}, sizeof(uint32_t));
    nf_buffer_add(&file->buffer, "BIN", 4);
    return write_array(file, surface->indices, bytes[INDICES]) &&
           write_array(file, surface->positions, bytes[POSITIONS]) &&
           write_array(file, surface->normals, bytes[NORMALS]) &&
           (!surface->colors || write_colors(file, surface));
}
