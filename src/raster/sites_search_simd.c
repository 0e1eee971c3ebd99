// The site that is nearest to a lone point, by searching the quadtree.
#include "raster/sites_lanes.h"

typedef struct search {
    const nf_sites *sites;
    nf_rectangle point; ///< Moved against the copy that is being searched.
    float squared;      ///< The least so far.
    nf_nearest_site found;
} search;

static void search_tile(search *state, size_t tile)
{
    const nf_sites *sites = state->sites;
    lanes x = lanes_splat(state->point.low[0]), y = lanes_splat(state->point.low[1]);
    size_t end = sites->starts[tile + 1];
    for (size_t i = sites->starts[tile]; i < end; i += LANE_COUNT) {
        segment_lanes site = load_sites(sites->segments, i);
        away_lanes away = away_from(site, x, y);
        unsigned nearer = lanes_bits(lanes_less(away.squared, lanes_splat(state->squared))) &
                          lanes_first_bits(end - i);
        if (!nearer)
            continue;
        lane_mask used = lanes_less(lanes_count(0), lanes_splat((float)(end - i)));
        state->squared = lanes_least(lanes_select(used, away.squared, lanes_splat(INFINITY)));
        int lane = __builtin_ctz(
            nearer & ~lanes_bits(lanes_less(lanes_splat(state->squared), away.squared)));
        lanes along = ((x - site.x) * site.dx + (y - site.y) * site.dy) * site.inverse;
        state->found = (nf_nearest_site){
            i + (size_t)lane, {away.x[lane], away.y[lane]}, along[lane] <= 0 || along[lane] >= 1};
    }
}

static void search_node(search *state, node at)
{
    if (at.level == 0) {
        search_tile(state, index_of(state->sites, at));
        return;
    }
    float gaps[4];
    int nearest = 0;
    for (int child = 0; child < 4; child++) {
        gaps[child] = gap_to(state->sites, child_of(at, child), &state->point);
        nearest = gaps[child] < gaps[nearest] ? child : nearest;
    }
    for (int turn = 0; turn < 4; turn++)
        if (gaps[nearest ^ turn] < state->squared)
            search_node(state, child_of(at, nearest ^ turn));
}

nf_nearest_site NF_KERNEL(nf_sites_nearest)(const nf_sites *sites, float x, float y)
{
    search state = {.sites = sites, .squared = INFINITY};
    node root = {sites->top, 0, 0};
    for (int copy = 0; copy < copy_count(sites); copy++) {
        float at_x = x - copy_offset(sites, copy, 0), at_y = y - copy_offset(sites, copy, 1);
        state.point = (nf_rectangle){{at_x, at_y}, {at_x, at_y}};
        if (gap_to(sites, root, &state.point) < state.squared)
            search_node(&state, root);
    }
    return state.found;
}
