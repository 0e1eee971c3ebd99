// A field's surface as triangles.
#include "base/error.h"
#include "surface/options.h"
#include "surface/pieces.h"
#include "surface/shading.h"
#include "surface/walls.h"

/// In cells from zero. A float's steps are 0.004 cell at the first, and a quarter at the second.
#define FAR_AWAY 0x1p15
#define TOO_FAR_AWAY 0x1p21

typedef struct owned_surface {
    nf_isosurface surface;
    nf_arena store; ///< Holds this struct too.
} owned_surface;

static bool choose_origin(const nf_signs *signs, bool keep_origin, double origin[3],
                          nf_error *error)
{
    const nf_box *bounds = &signs->layout.bounds;
    for (int axis = 0; axis < 3; axis++) {
        double furthest = nf_max(-bounds->min[axis], bounds->max[axis]);
        double cells = furthest / signs->spacing[axis];
        if (keep_origin && cells > TOO_FAR_AWAY)
            return NF_FAIL(error, NF_ERROR_ARGUMENT,
                           "the shape is %.3g from the origin, where floats cannot hold cells of "
                           "%.3g; write .glb, .obj or .ply, or use a lower resolution",
                           furthest, signs->spacing[axis]);
        origin[axis] = !keep_origin && cells > FAR_AWAY ? nf_box_centre(bounds).at[axis] : 0;
    }
    return true;
}

static bool build_net(const nf_signs *signs, const nf_extract_options *options, nf_net *net,
                      nf_arena *scratch)
{
    const nf_host *host = &options->grid.host;
    nf_surface_pieces pieces;
    bool done = nf_pieces_find(&pieces, signs, options, (nf_stage){0.2, 0.85}, scratch->error) &&
                nf_pieces_join(&pieces, net, host, scratch);
    nf_pieces_clear(&pieces);
    nf_arena_mark mark = scratch->top;
    done = done && nf_net_thin(net, (float)options->tolerance, host, scratch) &&
           nf_net_unfold(net, host, scratch);
    scratch->top = mark;
    return done;
}

static bool extract(const nf_field *field, const nf_extract_options *options,
                    nf_isosurface *surface, nf_arena *store)
{
    nf_arena scratch = {.allocator = store->allocator, .error = store->error};
    nf_signs signs;
    nf_net net;
    *surface = (nf_isosurface){0};
    bool done = nf_signs_find(&signs, field, options, true, (nf_stage){0, 0.2}, store->error) &&
                choose_origin(&signs, options->keep_origin, surface->origin, store->error) &&
                build_net(&signs, options, &net, &scratch) &&
                nf_shade_net(&net, &signs, options, surface, store, &scratch);
    surface->layout = signs.layout;
    surface->is_capped = signs.is_capped;
    nf_signs_clear(&signs);
    nf_arena_clear(&scratch);
    return done;
}

nf_isosurface *nf_extract_surface(const nf_field *field, const nf_extract_options *options,
                                  nf_error *error)
{
    nf_extract_options settled;
    if (!nf_extract_settle(field, 3, options, &settled, error) ||
        !nf_resolve_walls(field, &settled, error))
        return NULL;
    nf_arena store = {.allocator = settled.grid.host.allocator, .error = error};
    owned_surface *made = nf_arena_take(&store, 1, sizeof *made);
    if (!made || !extract(field, &settled, &made->surface, &store)) {
        nf_arena_clear(&store);
        return NULL;
    }
    made->store = store;
    return &made->surface;
}

void nf_isosurface_free(nf_isosurface *surface)
{
    if (!surface)
        return;
    nf_arena store = ((owned_surface *)surface)->store;
    nf_arena_clear(&store);
}
