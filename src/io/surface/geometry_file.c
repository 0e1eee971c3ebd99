// From a field to a file of triangles, a contour or voxels.
#include "io/surface/geometry_file.h"

#include "base/error.h"
#include "base/parallel.h"
#include "base/platform.h"
#include "io/file_group.h"

typedef struct file_type {
    const char *extension;
    nf_geometry geometry;
    nf_normals
        normals; ///< By default. Readers take the indices for the structure, so none is sharp.
    bool (*write_surface)(nf_geometry_file *file, const nf_isosurface *surface);
    bool (*write_voxels)(nf_geometry_file *file, const nf_voxels *voxels);
} file_type;

static const file_type *type_of(const char *path)
{
    static const file_type types[] = {
        {".glb", NF_GEOMETRY_TRIANGLES, NF_NORMALS_BEVEL, nf_write_glb, NULL},
        {".obj", NF_GEOMETRY_TRIANGLES, NF_NORMALS_BEVEL, nf_write_obj, NULL},
        {".ply", NF_GEOMETRY_TRIANGLES, NF_NORMALS_SMOOTH, nf_write_ply, NULL},
        {".stl", NF_GEOMETRY_TRIANGLES, NF_NORMALS_SMOOTH, nf_write_stl, NULL},
        {".svg", NF_GEOMETRY_CONTOUR, NF_NORMALS_AUTO, NULL, NULL},
        {".vox", NF_GEOMETRY_VOXELS, NF_NORMALS_AUTO, NULL, nf_write_vox},
        {".npy", NF_GEOMETRY_VOXELS, NF_NORMALS_AUTO, NULL, nf_write_mask},
        {NULL, NF_GEOMETRY_NONE, NF_NORMALS_AUTO, NULL, NULL},
    };
    const file_type *type = types;
    while (type->extension && !(path && nf_path_has_extension(path, type->extension)))
        type++;
    return type;
}

nf_geometry nf_geometry_of_path(const char *path)
{
    return type_of(path)->geometry;
}

static bool plan(nf_output *output, const char *path, nf_error *error)
{
    if (!type_of(path)->extension)
        return NF_FAIL(error, NF_ERROR_ARGUMENT,
                       "%s: unknown type of output; use .glb, .obj, .stl or .ply for triangles, "
                       ".vox or .npy for voxels, or .svg for a 2D contour",
                       path ? path : "NULL");
    return nf_output_plan(output, path, error);
}

bool nf_check_geometry_output(const char *path, nf_error *error)
{
    nf_output output;
    return plan(&output, path, error);
}

bool nf_geometry_flush(nf_geometry_file *file)
{
    return nf_host_continues(file->host, file->error) &&
           nf_buffer_flush(&file->buffer, &file->output, file->error);
}

typedef struct saving {
    nf_geometry_file file;
    const file_type *type;
    nf_extract_options options;
    nf_extract_report report;
    double start; ///< In seconds.
} saving;

static bool start_writing(saving *work, bool has_something)
{
    work->report.compute_seconds = nf_system_seconds() - work->start;
    if (has_something)
        return nf_output_open(&work->file.output, work->file.error);
    return NF_FAIL(work->file.error, NF_ERROR_INPUT,
                   "no cell is inside the shape, so there is nothing to write; try a higher "
                   "resolution, other bounds or a larger offset");
}

static bool save_triangles(saving *work)
{
    if (work->options.normals == NF_NORMALS_AUTO)
        work->options.normals = work->type->normals;
    // STL has no origin.
    work->options.keep_origin |= work->type->write_surface == nf_write_stl;
    nf_isosurface *surface = nf_extract_surface(work->file.field, &work->options, work->file.error);
    if (!surface)
        return false;
    work->report = (nf_extract_report){.layout = surface->layout,
                                       .is_capped = surface->is_capped,
                                       .vertices = surface->original_count,
                                       .triangles = surface->triangle_count};
    bool done = start_writing(work, surface->triangle_count > 0) &&
                work->type->write_surface(&work->file, surface);
    nf_isosurface_free(surface);
    return done;
}

static bool save_contour(saving *work)
{
    nf_isolines *lines = nf_extract_contour(work->file.field, &work->options, work->file.error);
    if (!lines)
        return false;
    work->report = (nf_extract_report){.layout = lines->layout,
                                       .is_capped = lines->is_capped,
                                       .vertices = lines->point_count,
                                       .loops = lines->loop_count};
    bool done = start_writing(work, lines->loop_count > 0) && nf_write_svg(&work->file, lines);
    nf_isolines_free(lines);
    return done;
}

static bool save_voxels(saving *work)
{
    nf_voxels *voxels = nf_extract_voxels(work->file.field, &work->options, work->file.error);
    if (!voxels)
        return false;
    work->report =
        (nf_extract_report){.layout = nf_voxels_layout(voxels), .voxels = nf_voxels_count(voxels)};
    bool done = start_writing(work, work->report.voxels > 0) &&
                work->type->write_voxels(&work->file, voxels);
    nf_voxels_free(voxels);
    return done;
}

bool nf_extract_to_file(const nf_field *field, const nf_extract_options *options, const char *path,
                        nf_extract_report *report, nf_error *error)
{
    saving work = {.file = {.field = field, .error = error},
                   .type = type_of(path),
                   .options = options ? *options : nf_extract_defaults(),
                   .start = nf_system_seconds()};
    nf_geometry_file *file = &work.file;
    file->host = &work.options.grid.host;
    file->buffer.allocator = &file->host->allocator;
    if (!plan(&file->output, path, error))
        return false;
    nf_geometry geometry = work.type->geometry;
    bool whole = (geometry == NF_GEOMETRY_TRIANGLES ? save_triangles(&work)
                  : geometry == NF_GEOMETRY_CONTOUR ? save_contour(&work)
                                                    : save_voxels(&work)) &&
                 nf_geometry_flush(file);
    nf_buffer_free(&file->buffer);
    nf_file_group *group = whole ? nf_file_group_create(file->host, error) : NULL;
    whole = nf_file_group_add(group, &file->output, 1, group != NULL, error) &&
            nf_file_group_drop_sidecar(group, &file->output, error);
    if (!nf_file_group_close(group, whole, error))
        return false;
    work.report.file_bytes = file->output.size;
    work.report.write_seconds = nf_system_seconds() - work.start - work.report.compute_seconds;
    if (report)
        *report = work.report;
    return true;
}
