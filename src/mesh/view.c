#include "mesh/view.h"

#include "base/error.h"
#include "mesh/sign.h"
#include "mesh/thin.h"
#include "mesh/zoom.h"

/// The default thickness of a shell, in cells.
#define SHELL_CELLS 1.5

static void add_layer(nf_mesh_view *view, const nf_surface *surface, double thickness)
{
    if (surface->counts[0] > 0)
        view->layers[view->layer_count++] =
            (nf_layer){nf_shortlist_all(surface, INFINITY), thickness / 2};
}

void nf_mesh_view_layer(nf_mesh_view *view, double cell)
{
    view->layer_count = 0;
    add_layer(view, &view->mesh->skin, 0);
    add_layer(view, &view->mesh->sheets,
              view->thickness < 0 ? SHELL_CELLS * cell : view->thickness);
}

bool nf_mesh_view_loses_sheets(const nf_mesh_view *view, double cell)
{
    return view->thickness > 0 && view->thickness < NF_THIN_CELLS * cell;
}

static nf_mesh_view *copy_view(const nf_field *field, nf_arena *arena)
{
    nf_mesh_view *copy = nf_arena_take(arena, 1, sizeof *copy);
    if (copy)
        *copy = *(const nf_mesh_view *)field;
    return copy;
}

const nf_field *nf_mesh_fit(const nf_field *field, double cell, bool keep_thin, const nf_host *host,
                            nf_arena *store)
{
    nf_mesh_view *view = copy_view(field, store);
    if (!view)
        return NULL;
    if (keep_thin && nf_mesh_view_loses_sheets(view, cell))
        view->thickness = SHELL_CELLS * cell;
    nf_mesh_view_layer(view, cell);
    if (!keep_thin || view->mesh->skin.counts[0] == 0)
        return &view->field;
    nf_surface *cores = nf_arena_take(store, 1, sizeof *cores);
    if (!cores || !nf_find_cores(view->mesh, NF_THIN_CELLS * cell, host, store, cores))
        return NULL;
    add_layer(view, cores, SHELL_CELLS * cell);
    return &view->field;
}

const nf_surface *nf_mesh_view_hull(const nf_mesh_view *view, int layer)
{
    return layer == 0 && view->mesh->hull.counts[0] > 0 ? &view->mesh->hull : NULL;
}

static bool check_reach(const nf_mesh_view *view, const nf_box *box, nf_error *error)
{
    for (int i = 0; i < view->layer_count; i++) {
        const nf_surface *surface = view->layers[i].list.surface;
        double reach = nf_point_distance(nf_box_centre(box), surface->origin) + nf_box_radius(box);
        if (reach * surface->scale > NF_MAX_REACH)
            return NF_FAIL(
                error, NF_ERROR_LIMIT,
                "a point is about %.3g from the mesh, past the limit of %g times its size; "
                "check its units",
                reach, NF_MAX_REACH / 2);
    }
    return true;
}

/// `hull` gives the signs, unless it is NULL.
static bool sample_layer(const nf_layer *layer, const nf_surface *hull, nf_batch batch,
                         nf_arena *scratch)
{
    if (!NF_PICK(layer->list.surface->isa, nf_distance_points)(&layer->list, batch, scratch))
        return false;
    if (hull)
        NF_PICK(hull->isa, nf_sign_points)(hull, batch);
    for (size_t i = 0; layer->radius > 0 && i < batch.count; i++)
        batch.distances[i] -= (float)layer->radius;
    return true;
}

static bool sample_layers(const nf_mesh_view *view, const nf_surface *hull, nf_batch batch,
                          nf_arena *scratch)
{
    nf_box box = NF_EMPTY_BOX;
    for (size_t i = 0; i < batch.count; i++)
        nf_box_include(&box, batch.points[i]);
    if (!check_reach(view, &box, scratch->error) ||
        !sample_layer(view->layers, hull, batch, scratch))
        return false;
    for (int layer = 1; layer < view->layer_count; layer++) {
        nf_batch other = batch;
        other.distances = nf_arena_take(scratch, batch.count, 4 * sizeof(float));
        if (!other.distances)
            return false;
        other.gradients = batch.gradients ? other.distances + batch.count : NULL;
        if (!sample_layer(&view->layers[layer], NULL, other, scratch))
            return false;
        for (size_t i = 0; i < batch.count; i++) {
            if (other.distances[i] >= batch.distances[i])
                continue;
            batch.distances[i] = other.distances[i];
            if (batch.gradients)
                memcpy(batch.gradients + 3 * i, other.gradients + 3 * i, 3 * sizeof(float));
        }
    }
    return true;
}

bool nf_mesh_sample(const nf_field *field, nf_batch batch, nf_arena *scratch)
{
    const nf_mesh_view *view = (const nf_mesh_view *)field;
    return sample_layers(view, nf_mesh_view_hull(view, 0), batch, scratch);
}

bool nf_mesh_sample_outside(const nf_field *field, nf_batch batch, nf_arena *scratch)
{
    return sample_layers((const nf_mesh_view *)field, NULL, batch, scratch);
}

/// Lowers a block to a shell's distances, less its radius, where those are less.
static void merge_shell(const nf_block *block, const nf_block *shell, float radius)
{
    for (int z = 0; z < block->size[2]; z++) {
        for (int y = 0; y < block->size[1]; y++) {
            float *to = nf_block_row(block, y, z);
            const float *from = nf_block_row(shell, y, z);
            for (int x = 0; x < block->size[0]; x++)
                to[x] = from[x] - radius < to[x] ? from[x] - radius : to[x];
        }
    }
}

bool nf_mesh_fill(const nf_field *field, const nf_block *block, nf_arena *scratch)
{
    const nf_mesh_view *view = (const nf_mesh_view *)field;
    nf_block target = *block;
    for (int i = 0; i < view->layer_count; i++) {
        const nf_layer *layer = &view->layers[i];
        const nf_surface *hull = nf_mesh_view_hull(view, i);
        size_t slices = nf_groups((size_t)block->size[2], NF_BLOCK_GRAIN) * NF_BLOCK_GRAIN;
        if (i == 1)
            target.values = nf_arena_take(scratch, slices * block->slice_stride, sizeof(float));
        if (!target.values ||
            !NF_PICK(layer->list.surface->isa, nf_distance_block)(&layer->list, &target, scratch) ||
            (hull && !NF_PICK(hull->isa, nf_sign_block)(hull, &target, scratch)))
            return false;
        if (i > 0 || layer->radius > 0)
            merge_shell(block, &target, (float)layer->radius);
    }
    return true;
}

bool nf_mesh_bound(const nf_field *field, const nf_box *box, nf_interval *values, nf_arena *scratch)
{
    nf_point centre = nf_box_centre(box);
    float distance;
    if (!nf_mesh_sample(field, (nf_batch){.points = &centre, .count = 1, .distances = &distance},
                        scratch))
        return false;
    double slack = 1e-6 * fabsf(distance) + 8 * NF_CONTACT * nf_box_longest_side(&field->bounds);
    double reach = nf_box_radius(box) + slack;
    *values = (nf_interval){distance - reach, distance + reach};
    return true;
}

const nf_field *nf_mesh_restrict(const nf_field *field, const nf_box *box, nf_need need,
                                 nf_arena *scratch)
{
    nf_mesh_view *part = copy_view(field, scratch);
    if (!part || !check_reach(part, box, scratch->error))
        return NULL;
    for (int i = 0; i < part->layer_count; i++) {
        nf_shortlist *list = &part->layers[i].list;
        double band = (need.band + part->layers[i].radius) * list->surface->scale;
        list->band = (float)nf_min(list->band, band);
        if (!NF_PICK(list->surface->isa, nf_narrow_shortlist)(list, box, scratch) ||
            !nf_zoom(list, box, need.tolerance, scratch))
            return NULL;
    }
    return &part->field;
}
