// Geometry as text: OBJ and SVG.
#include "base/decimal.h"
#include "field/field.h"
#include "io/surface/geometry_file.h"

/// In cells: coordinates are written at least this finely.
#define MESH_PRECISION 1e-5
#define CONTOUR_PRECISION 1e-3

enum { LONGEST_LINE = 256, MOST_PLACES = 15 };

/// Numbers are rounded to whole multiples of 10 to the minus `places`.
typedef struct rounding {
    int places;
    double scale;
} rounding;

static rounding rounding_to(double step)
{
    int places = (int)ceil(-log10(step));
    if (places < 0 && places > -6)
        places = 0;
    return (rounding){places, pow(10, places)};
}

static double shortest_spacing(const nf_layout *layout)
{
    double spacing = INFINITY;
    for (int axis = 0; axis < nf_layout_dimension(layout); axis++)
        spacing = nf_min(spacing, nf_layout_spacing(layout, axis));
    return spacing;
}

static char *put_number(char *to, char before, double value, rounding grid)
{
    uint64_t digits = (uint64_t)nf_min(fabs(value) * grid.scale + 0.5, 1e19);
    *to++ = before;
    if (value < 0 && digits > 0)
        *to++ = '-';
    if (grid.places >= 0 && grid.places <= MOST_PLACES)
        return nf_write_fixed(to, digits, grid.places);
    to = nf_write_fixed(to, digits, 0);
    *to++ = 'e';
    *to++ = grid.places > 0 ? '-' : '+';
    return nf_write_fixed(to, (uint64_t)(grid.places > 0 ? grid.places : -grid.places), 0);
}

static bool add_line(nf_geometry_file *file, const char *line, char *end)
{
    *end++ = '\n';
    nf_buffer_add(&file->buffer, line, (size_t)(end - line));
    return nf_geometry_drain(file);
}

static bool write_positions(nf_geometry_file *file, const nf_isosurface *surface)
{
    rounding grid = rounding_to(MESH_PRECISION * shortest_spacing(&surface->layout));
    char line[LONGEST_LINE] = "v";
    for (size_t i = 0; i < surface->original_count; i++) {
        char *end = line + 1;
        for (int axis = 0; axis < 3; axis++)
            end = put_number(end, ' ', surface->origin[axis] + surface->positions[3 * i + axis],
                             grid);
        for (int part = 0; surface->colors && part < 3; part++)
            end = put_number(end, ' ', surface->colors[4 * i + part] / 255.0, (rounding){4, 1e4});
        if (!add_line(file, line, end))
            return false;
    }
    return true;
}

static bool write_normals(nf_geometry_file *file, const nf_isosurface *surface)
{
    char line[LONGEST_LINE] = "vn";
    for (size_t i = 0; i < surface->vertex_count; i++) {
        char *end = line + 2;
        for (int axis = 0; axis < 3; axis++)
            end = put_number(end, ' ', surface->normals[3 * i + axis], (rounding){5, 1e5});
        if (!add_line(file, line, end))
            return false;
    }
    return true;
}

bool nf_write_obj(nf_geometry_file *file, const nf_isosurface *surface)
{
    nf_buffer_add_text(&file->buffer, "# Nearfield " NF_VERSION "\n");
    if (!write_positions(file, surface) || !write_normals(file, surface))
        return false;
    char line[LONGEST_LINE] = "f";
    for (size_t i = 0; i < surface->triangle_count; i++) {
        char *end = line + 1;
        for (int corner = 0; corner < 3; corner++) {
            uint32_t vertex = surface->indices[3 * i + corner];
            *end++ = ' ';
            end = nf_write_fixed(end, nf_original_vertex(surface, vertex) + 1, 0);
            *end++ = '/';
            *end++ = '/';
            end = nf_write_fixed(end, vertex + 1, 0);
        }
        if (!add_line(file, line, end))
            return false;
    }
    return true;
}

static void add_number(nf_buffer *buffer, char before, double value, rounding grid)
{
    char text[LONGEST_LINE];
    nf_buffer_add(buffer, text, (size_t)(put_number(text, before, value, grid) - text));
}

/// The page is the layout's box. SVG's y runs down, so the field is mirrored within its own box: an
/// image or a drawing then comes back in the coordinates that it had.
bool nf_write_svg(nf_geometry_file *file, const nf_isolines *lines)
{
    nf_buffer *text = &file->buffer;
    const nf_box *page = &lines->layout.bounds, *own = &file->field->bounds;
    bool is_picture = file->field->is_page || nf_field_own_layout(file->field);
    double mirror = is_picture ? own->min[1] + own->max[1] : 0;
    rounding grid = rounding_to(CONTOUR_PRECISION * shortest_spacing(&lines->layout));
    nf_buffer_add_text(text, "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=");
    add_number(text, '"', page->min[0], grid);
    add_number(text, ' ', mirror - page->max[1], grid);
    add_number(text, ' ', nf_box_side(page, 0), grid);
    add_number(text, ' ', nf_box_side(page, 1), grid);
    nf_buffer_add_text(text, "\">\n<path d=\"");
    for (size_t loop = 0, i = 0; loop < lines->loop_count; loop++) {
        for (size_t first = i; i < lines->ends[loop]; i++) {
            add_number(text, i == first ? 'M' : 'L', lines->points[2 * i], grid);
            add_number(text, ' ', mirror - lines->points[2 * i + 1], grid);
            if (!nf_geometry_drain(file))
                return false;
        }
        nf_buffer_add_text(text, loop + 1 < lines->loop_count ? "Z\n" : "Z\"/>\n</svg>\n");
    }
    return true;
}
