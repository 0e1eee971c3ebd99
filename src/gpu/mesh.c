// A mesh as a source on the card. It is repaired on the CPU, and the card gets the same layers.
#include "gpu/scene.h"
#include "gpu/tree.h"
#include "mesh/view.h"
#include "mesh/zoom.h"

_Static_assert(NF_TREE_LEVELS == NF_MAX_LEVELS, "the card holds the same tree");

/// Seconds for each sample: on an H100, and at most on one core.
#define CARD_SECONDS 1e-10
#define CORE_SECONDS 2e-7

/// With fewer of the grid's samples than this to a triangle, each sample searches for itself.
enum { FEW_SAMPLES = 4 };

/// What the card needs for the distance to a surface.
typedef struct skin {
    const nf_surface *surface;
    nf_tree tree;
    cl_mem triangles, boxes;
    nf_finish finish;
    cl_mem at;    ///< For a bake: see `samples` in cubes.cl.
    bool is_fine; ///< See FEW_SAMPLES.
} skin;

/// And for the signs.
typedef struct hull {
    const nf_surface *surface; ///< NULL if the mesh has no solids.
    nf_tree tree;
    cl_mem extents, corners, vertices;
    cl_mem lattice; ///< For a bake: see sign_rows.
} hull;

typedef struct mesh {
    cl_program program;
    skin layers[NF_MOST_LAYERS];
    int layer_count;
    hull solid;
    nf_point origin; ///< For points.
    const nf_layout *layout;
    cl_mem inside, seeds;
    nf_mesh_scene scene; ///< For a picture.
    cl_mem sketch;
} mesh;

static bool accepts(const nf_field *field, nf_need need, double samples, nf_gpu_cost *cost)
{
    if (!nf_field_is_mesh(field))
        return false;
    const nf_mesh_view *view = (const nf_mesh_view *)field;
    for (int i = 0; i < view->layer_count; i++) {
        const nf_surface *surface = view->layers[i].list.surface;
        // Kernels count a surface's floats in 32 bits.
        if (nf_needs_zoom(surface, need.tolerance) ||
            surface->counts[0] > INT32_MAX / NF_TRIANGLE_FLOATS)
            return false;
        cost->bytes += (double)surface->counts[1] * 2 * sizeof(nf_triangle_group);
    }
    cost->kernels = samples * CARD_SECONDS * view->layer_count;
    cost->cpu = samples * CORE_SECONDS * view->layer_count;
    return true;
}

/// Puts the groups of each level from `lowest` up end to end, and returns how many there are.
static size_t lay_out_tree(const nf_surface *surface, int lowest, nf_tree *tree)
{
    size_t groups = 0;
    tree->top = surface->top;
    for (int level = 0; level <= surface->top; level++) {
        tree->counts[level] = (unsigned)surface->counts[level];
        tree->starts[level] = (unsigned)groups;
        groups += level >= lowest ? nf_groups(surface->counts[level], NF_FANOUT) : 0;
    }
    return groups;
}

static cl_mem unpack(nf_gpu_task *task, cl_program program, cl_mem packed, size_t groups,
                     size_t group_bytes, cl_uint floats)
{
    cl_uint count = (cl_uint)groups, rows = (cl_uint)(group_bytes / sizeof(nf_row));
    cl_mem items = nf_gpu_buffer(task, groups * floats * sizeof(nf_row));
    NF_GPU_RUN(task, program, "unpack_rows", nf_gpu_stints(groups * floats * NF_FANOUT),
               NF_ARG(packed), NF_ARG(count), NF_ARG(rows), NF_ARG(floats), NF_ARG(items));
    return items;
}

static void upload_skin(nf_gpu_task *task, cl_program program, skin *layer)
{
    const nf_surface *surface = layer->surface;
    size_t groups = lay_out_tree(surface, 1, &layer->tree), bytes = sizeof(nf_box_group);
    cl_mem boxes = nf_gpu_buffer(task, groups * bytes);
    for (int level = 1; level <= surface->top; level++)
        nf_gpu_write(task, boxes, layer->tree.starts[level] * bytes, surface->boxes[level],
                     nf_groups(surface->counts[level], NF_FANOUT) * bytes);
    cl_mem triangles =
        nf_gpu_upload(task, surface->triangles, surface->counts[1] * sizeof(nf_triangle_group));
    layer->boxes = unpack(task, program, boxes, groups, bytes, NF_BOX_FLOATS);
    layer->triangles = unpack(task, program, triangles, surface->counts[1],
                              sizeof(nf_triangle_group), NF_TRIANGLE_FLOATS);
}

static void upload_hull(nf_gpu_task *task, hull *solid)
{
    const nf_surface *surface = solid->surface;
    size_t bytes = sizeof(nf_extent_group);
    solid->extents = nf_gpu_buffer(task, lay_out_tree(surface, 0, &solid->tree) * bytes);
    for (int level = 0; level <= surface->top; level++)
        nf_gpu_write(task, solid->extents, solid->tree.starts[level] * bytes,
                     surface->extents[level], nf_groups(surface->counts[level], NF_FANOUT) * bytes);
    solid->corners =
        nf_gpu_upload(task, surface->corners, surface->counts[0] * sizeof *surface->corners);
    solid->vertices =
        nf_gpu_upload(task, surface->vertices, surface->vertex_count * sizeof(nf_vertex));
}

static mesh *upload(nf_gpu_task *task, const nf_field *field, double band, const char *kernels)
{
    const nf_mesh_view *view = (const nf_mesh_view *)field;
    mesh *made = nf_arena_take(&task->scratch, 1, sizeof *made);
    if (!made)
        return NULL;
    *made = (mesh){.program = nf_gpu_build(task, kernels), .layer_count = view->layer_count};
    made->solid.surface = nf_mesh_view_hull(view, 0);
    for (int i = 0; i < view->layer_count; i++) {
        const nf_surface *surface = made->layers[i].surface = view->layers[i].list.surface;
        double radius = view->layers[i].radius;
        made->layers[i].finish = (nf_finish){(float)((band + radius) * surface->scale),
                                             (float)(1 / surface->scale), (float)radius, i > 0};
        upload_skin(task, made->program, &made->layers[i]);
    }
    return made;
}

static double local_position(const nf_surface *surface, const nf_layout *layout, int axis,
                             int index)
{
    return nf_layout_position(layout, axis, index, surface->origin.at[axis]) * surface->scale;
}

static size_t count_positions(const nf_layout *layout)
{
    return (size_t)layout->size[0] + (size_t)layout->size[1] + (size_t)layout->size[2];
}

static cl_mem upload_positions(nf_gpu_task *task, const nf_surface *surface,
                               const nf_layout *layout)
{
    float *all = nf_arena_take(&task->scratch, count_positions(layout), sizeof *all), *next = all;
    for (int axis = 0; all && axis < 3; axis++) {
        for (int i = 0; i < layout->size[axis]; i++) {
            double at = local_position(surface, layout, axis, i);
            task->is_given_up |= fabs(at) > NF_MAX_REACH / 2; // The CPU names that limit.
            *next++ = (float)nf_clamp(at, -NF_MAX_REACH, NF_MAX_REACH);
        }
    }
    return nf_gpu_upload(task, all, count_positions(layout) * sizeof *all);
}

static cl_mem upload_lattice(nf_gpu_task *task, const nf_surface *surface, const nf_layout *layout)
{
    size_t count = (size_t)layout->size[1] + (size_t)layout->size[2];
    int64_t *all = nf_arena_take(&task->scratch, count, sizeof *all), *next = all;
    for (int axis = 1; all && axis < 3; axis++)
        for (int i = 0; i < layout->size[axis]; i++)
            *next++ = nf_ray_coordinate(nf_clamp(local_position(surface, layout, axis, i), -2, 2));
    return nf_gpu_upload(task, all, count * sizeof *all);
}

/// Of `side` samples along each axis.
static size_t count_cubes(const int size[3], size_t side)
{
    return nf_groups((size_t)size[0], side) * nf_groups((size_t)size[1], side) *
           nf_groups((size_t)size[2], side);
}

static void *begin_bake(nf_gpu_task *task, const nf_field *field, const nf_layout *layout,
                        nf_need need, const int largest[3])
{
    mesh *made =
        upload(task, field, need.band, "#include \"gpu/cubes.cl\"\n#include \"gpu/winding.cl\"\n");
    if (!made)
        return NULL;
    made->layout = layout;
    for (int i = 0; i < made->layer_count; i++) {
        skin *layer = &made->layers[i];
        layer->at = upload_positions(task, layer->surface, layout);
        double samples = 1;
        for (int axis = 0; axis < 3; axis++)
            samples *=
                nf_box_longest_side(&layer->surface->bounds) / nf_layout_spacing(layout, axis);
        layer->is_fine = samples < FEW_SAMPLES * (double)layer->surface->counts[0];
    }
    made->seeds = nf_gpu_buffer(task, count_cubes(largest, NF_CUBE_SIDE) * sizeof(cl_uint));
    if (made->solid.surface) {
        size_t words = nf_groups((size_t)largest[0], 32) * (size_t)largest[1] * (size_t)largest[2];
        made->inside = nf_gpu_buffer(task, words * sizeof(cl_uint));
    }
    return made;
}

/// `room` is used meanwhile. The hull is sent only now, while the kernels before this one run.
static void find_signs(nf_gpu_task *task, mesh *on_card, nf_window_on_card window, cl_mem room)
{
    hull *solid = &on_card->solid;
    const nf_layout *layout = on_card->layout;
    if (!solid->lattice) {
        nf_gpu_submit(task);
        upload_hull(task, solid);
        solid->lattice = upload_lattice(task, solid->surface, layout);
    }
    nf_row_samples along = {(float)local_position(solid->surface, layout, 0, window.first[0]),
                            (float)(1 / (nf_layout_spacing(layout, 0) * solid->surface->scale))};
    NF_GPU_RUN(task, on_card->program, "sign_rows", (size_t)window.size[1] * (size_t)window.size[2],
               NF_ARG(solid->tree), NF_ARG(solid->extents), NF_ARG(solid->corners),
               NF_ARG(solid->vertices), NF_ARG(solid->lattice), NF_ARG(layout->size[1]),
               NF_ARG(along), NF_ARG(window), NF_ARG(room), NF_ARG(on_card->inside));
}

static void fill_layer(nf_gpu_task *task, mesh *on_card, int index, nf_window_on_card window,
                       cl_mem values)
{
    const skin *layer = &on_card->layers[index];
    const int *size = on_card->layout->size;
    cl_int4 starts = {{0, size[0], size[0] + size[1], 0}};
    cl_mem inside = index == 0 ? on_card->inside : NULL;
#define PLACES                                                                                     \
    NF_ARG(layer->tree), NF_ARG(layer->triangles), NF_ARG(layer->boxes), NF_ARG(layer->at),        \
        NF_ARG(starts), NF_ARG(window)
    if (!layer->is_fine)
        NF_GPU_RUN(task, on_card->program, "seed_cubes",
                   count_cubes(window.size, (size_t)4 * NF_CUBE_SIDE) * NF_GPU_GROUP, PLACES,
                   NF_ARG(layer->finish.band), NF_ARG(on_card->seeds));
    if (inside)
        find_signs(task, on_card, window, values);
    if (layer->is_fine)
        NF_GPU_RUN(task, on_card->program, "fill_singly",
                   count_cubes(window.size, 4) * NF_GPU_GROUP, PLACES, NF_ARG(layer->finish),
                   NF_ARG(inside), NF_ARG(values));
    else
        NF_GPU_RUN(task, on_card->program, "fill_cubes",
                   count_cubes(window.size, NF_CUBE_SIDE) * NF_GPU_GROUP, PLACES,
                   NF_ARG(layer->finish), NF_ARG(inside), NF_ARG(values), NF_ARG(on_card->seeds));
#undef PLACES
}

static void fill(nf_gpu_task *task, void *state, nf_window_on_card window, cl_mem values)
{
    for (int i = 0; i < ((mesh *)state)->layer_count; i++)
        fill_layer(task, state, i, window, values);
}

static void *begin_sampling(nf_gpu_task *task, const nf_sample_job *job, nf_point origin)
{
    mesh *made = upload(task, job->field, INFINITY, "#include \"gpu/points.cl\"\n");
    if (!made)
        return NULL;
    made->origin = origin;
    if (made->solid.surface)
        upload_hull(task, &made->solid);
    return made;
}

static nf_placing place(const nf_surface *surface, nf_point origin)
{
    nf_placing placing = {.scale = (float)surface->scale};
    for (int axis = 0; axis < 3; axis++)
        placing.shift[axis] = (float)(origin.at[axis] - surface->origin.at[axis]);
    return placing;
}

static void sample(nf_gpu_task *task, void *state, cl_mem points, cl_uint count, cl_mem distances,
                   cl_mem gradients)
{
    const mesh *on_card = state;
    const hull *solid = &on_card->solid;
    for (int i = 0; i < on_card->layer_count; i++) {
        const skin *layer = &on_card->layers[i];
        nf_placing placing = place(layer->surface, on_card->origin);
        NF_GPU_RUN(task, on_card->program, "measure_points", count, NF_ARG(layer->tree),
                   NF_ARG(layer->triangles), NF_ARG(layer->boxes), NF_ARG(placing),
                   NF_ARG(layer->finish), NF_ARG(points), NF_ARG(count), NF_ARG(distances),
                   NF_ARG(gradients));
        if (i > 0 || !solid->surface)
            continue;
        placing = place(solid->surface, on_card->origin);
        NF_GPU_RUN(task, on_card->program, "sign_points", count, NF_ARG(solid->tree),
                   NF_ARG(solid->extents), NF_ARG(solid->corners), NF_ARG(solid->vertices),
                   NF_ARG(placing), NF_ARG(points), NF_ARG(count), NF_ARG(distances),
                   NF_ARG(gradients));
    }
}

const nf_gpu_source nf_gpu_mesh = {.accepts = accepts,
                                   .begin_bake = begin_bake,
                                   .fill = fill,
                                   .begin_sampling = begin_sampling,
                                   .sample = sample};

static bool accepts_rays(const nf_field *field, double rays, nf_gpu_cost *cost)
{
    enum { SAMPLES_PER_RAY = 10, SCATTERED_COST = 50 };
    bool is_mesh = accepts(field, NF_NEED_VALUES, SAMPLES_PER_RAY * rays, cost);
    cost->kernels *= SCATTERED_COST;
    return is_mesh && ((const nf_mesh_view *)field)->layer_count > 0;
}

static const char *write_scene(const nf_field *field, nf_gpu_use use, nf_arena *scratch)
{
    (void)field, (void)use, (void)scratch;
    return "#include \"gpu/mesh_scene.cl\"\n";
}

static void begin_picture(nf_gpu_task *task, const nf_picture_job *job, nf_gpu_use use, double rays,
                          nf_gpu_stage *stage)
{
    (void)rays;
    enum { EFFORT = 8 };
    nf_layout layout = nf_lay_out_sketch(job->view);
    const int *size = layout.size;
    mesh *made = begin_bake(task, job->field, &layout, NF_NEED_VALUES, size);
    if (!made || task->is_given_up)
        return;
    made->sketch = nf_gpu_buffer(task, count_cubes(size, 1) * sizeof(float));
    fill(task, made, (nf_window_on_card){{0}, {size[0], size[1], size[2]}}, made->sketch);
    made->layout = NULL;

    const skin *layers = made->layers;
    const hull *solid = &made->solid;
    nf_mesh_scene *scene = &made->scene;
    *scene =
        (nf_mesh_scene){.layer_count = made->layer_count,
                        .hull = solid->tree,
                        .sketch = nf_gpu_volume_of(&layout, job->origin),
                        .sketch_cell = (float)(nf_layout_cell(&layout) / job->view->shot.stride)};
    if (solid->surface)
        scene->hull_placing = place(solid->surface, job->origin);
    for (int i = 0; i < made->layer_count; i++) {
        scene->trees[i] = layers[i].tree;
        scene->placings[i] = place(layers[i].surface, job->origin);
        scene->finishes[i] = layers[i].finish;
    }
    *stage = (nf_gpu_stage){nf_gpu_build(task, write_scene(job->field, use, NULL)),
                            {NF_ARG(made->scene), NF_ARG(layers[0].triangles),
                             NF_ARG(layers[0].boxes), NF_ARG(layers[1].triangles),
                             NF_ARG(layers[1].boxes), NF_ARG(layers[2].triangles),
                             NF_ARG(layers[2].boxes), NF_ARG(solid->extents),
                             NF_ARG(solid->corners), NF_ARG(solid->vertices), NF_ARG(made->sketch)},
                            .effort = EFFORT};
}

const nf_gpu_scene nf_gpu_mesh_scene = {accepts_rays, write_scene, begin_picture};
