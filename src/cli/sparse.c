#include "sparse.h"

#include "report.h"

#include <math.h>

/// Over a field's volumes.
typedef struct totals {
    size_t bricks, bytes;
    nf_interval voxels;
} totals;

bool is_sparse(const nf_field *field)
{
    return nf_field_world(field) || nf_bricks_describe(field);
}

static totals add_up(const nf_field *field)
{
    const nf_world *world = nf_field_world(field);
    totals sum = {0};
    for (int i = 0; i < (world ? nf_world_volume_count(world) : 1); i++) {
        const nf_bricks_info *info = nf_bricks_describe(world ? nf_world_volume(world, i) : field);
        sum.bricks += (size_t)info->brick_count;
        sum.bytes += nf_bricks_bytes(info);
        sum.voxels.low = i > 0 ? fmin(sum.voxels.low, info->voxel) : info->voxel;
        sum.voxels.high = fmax(sum.voxels.high, info->voxel);
    }
    return sum;
}

size_t sparse_bytes(const nf_field *field)
{
    return add_up(field).bytes;
}

json_t *report_bricks(const nf_bricks_info *info)
{
    return json_pack("{s:f, s:i, s:I}", "band", (double)info->band, "bricks", info->brick_count,
                     "memory_bytes", (json_int_t)nf_bricks_bytes(info));
}

static json_t *report_volume(const nf_bricks_info *info)
{
    const int *size = info->layout.size;
    json_t *voxels = json_pack("{s:[i, i, i], s:o, s:f}", "size", size[0], size[1], size[2],
                               "bounds", report_box(info->layout.bounds, 3), "voxel", info->voxel);
    return report_merge(voxels, report_bricks(info));
}

json_t *report_sparse(const nf_field *field)
{
    const nf_world *world = nf_field_world(field);
    if (!world)
        return report_volume(nf_bricks_describe(field));
    json_t *volumes = json_array();
    for (int i = 0; i < nf_world_volume_count(world); i++)
        json_array_append_new(volumes,
                              report_volume(nf_bricks_describe(nf_world_volume(world, i))));
    totals sum = add_up(field);
    return json_pack("{s:o, s:i, s:I, s:I, s:o}", "bounds", report_box(nf_field_bounds(field), 3),
                     "instances", nf_world_instance_count(world), "bricks", (json_int_t)sum.bricks,
                     "memory_bytes", (json_int_t)sum.bytes, "volumes", volumes);
}

void print_sparse_heading(const char *path, const nf_field *field)
{
    const nf_world *world = nf_field_world(field);
    if (world) {
        print_line(stdout, "%s: a world of %s of %s", path,
                   phrase_count((size_t)nf_world_instance_count(world), "instance").text,
                   phrase_count((size_t)nf_world_volume_count(world), "volume").text);
        return;
    }
    const nf_bricks_info *info = nf_bricks_describe(field);
    const int *size = info->layout.size;
    print_line(stdout, "%s: a sparse volume of %d x %d x %d voxels, with a band of %g", path,
               size[0], size[1], size[2], (double)info->band);
}

void print_sparse_details(const nf_field *field)
{
    totals sum = add_up(field);
    if (sum.voxels.low < sum.voxels.high)
        printf("  voxels     %g to %g, before instances scale them\n", sum.voxels.low,
               sum.voxels.high);
    else
        printf("  voxel      %g\n", sum.voxels.low);
    printf("  bricks     %zu\n", sum.bricks);
    printf("  memory     %s\n", phrase_bytes(sum.bytes).text);
}
