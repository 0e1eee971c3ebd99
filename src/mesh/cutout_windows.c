// Choosing the window of its texture that each card is cut from. Each distinct window is traced
// once, and each distinct triangle in it is cut once.
#include "base/error.h"
#include "base/table.h"
#include "base/vector.h"
#include "base/xxh64.h"
#include "mesh/cutout_cards.h"

/// Outlines longer than this in all, in texels, are traced to the voxel.
#define LONGEST_EXACT 262144

/// So are they if one window has more texels than this.
#define LARGEST_EXACT 0x1p26

/// Reading this many texels costs about as much as a texel's length of outline.
#define TEXELS_PER_LENGTH 256

/// The side of a pooled cell, and the slack wherever a texel is larger than that, in voxels.
#define DETAIL 0.25

/// The most slack, in cells. With pooling, the error is at most this plus a cell's diagonal.
#define EXACT_SLACK 0.5
#define POOLED_SLACK 0.95

/// Once this many times a texture's area has been traced, its windows grow to whole tiles, which
/// cards can share however they are mapped.
#define MOST_RETRACING 8
#define SMALL_TEXTURE 0x1p20

/// In texels. A coordinate that is further out, or is not a number, is moved to this.
#define FURTHEST_TEXEL 0x1p28

enum { CARDS_PER_POLL = 4096 };

/// So many are remembered at a time. Foliage has few, and in a dense mesh none comes twice.
enum { MOST_SHAPES = 8192 };

/// The first two patterns, which have no pieces.
enum { NOTHING, EVERYTHING };

/// Distinct keys, in the order that they were first seen. They have no padding.
typedef struct key_table {
    nf_list keys;
    nf_table places; ///< Of 1 + the index.
} key_table;

/// A card, or an island, on its texture.
typedef struct footprint {
    double low[2], high[2];
    double texel[2]; ///< The most that a texel spans in space, along each axis. 0: unknown.
} footprint;

/// A card's corners, in texels.
typedef struct mapping {
    const nf_cutout_material *material;
    double at[3][2];
    double alphas[3];
    double area; ///< Twice the card's, with its sign.
} mapping;

typedef struct pattern_key {
    uint64_t window;
    double corners[3][2];
} pattern_key;

typedef struct planner {
    nf_deck *deck;
    footprint *islands; ///< Under each island's first card.
    double *traced;     ///< Texels so far, for each material.
    bool may_pool;
    key_table windows, shapes;
    nf_list outlines;     ///< One for each window.
    nf_list shape_places; ///< For each shape, the number of its pattern.
    nf_arena *scratch;
} planner;

static mapping map_card(const nf_deck *deck, const nf_card *card)
{
    mapping map = {.material = &deck->paint->materials[card->material]};
    for (int corner = 0; corner < 3; corner++) {
        uint32_t vertex = card->vertices[corner];
        map.alphas[corner] = deck->paint->alphas ? nf_clamp(deck->paint->alphas[vertex], 0, 1) : 1;
        for (int axis = 0; axis < 2 && map.material->alpha; axis++)
            map.at[corner][axis] =
                nf_clamp((double)nf_deck_uv(deck, vertex, axis) * map.material->size[axis],
                         -FURTHEST_TEXEL, FURTHEST_TEXEL);
    }
    map.area = (map.at[1][0] - map.at[0][0]) * (map.at[2][1] - map.at[0][1]) -
               (map.at[1][1] - map.at[0][1]) * (map.at[2][0] - map.at[0][0]);
    return map;
}

static bool fades(const mapping *map)
{
    return map->alphas[0] != map->alphas[1] || map->alphas[0] != map->alphas[2];
}

/// The step along a texture's axis of what takes these values at the corners.
static double slope(const mapping *map, double a, double b, double c, int axis)
{
    double to_b = map->at[1][!axis] - map->at[0][!axis],
           to_c = map->at[2][!axis] - map->at[0][!axis];
    return ((b - a) * to_c - (c - a) * to_b) / (axis ? -map->area : map->area);
}

static footprint measure_card(const nf_deck *deck, const nf_card *card, const mapping *map)
{
    nf_point a = nf_points_get(deck->input.vertices, card->vertices[0]);
    nf_point b = nf_points_get(deck->input.vertices, card->vertices[1]);
    nf_point c = nf_points_get(deck->input.vertices, card->vertices[2]);
    footprint print;
    for (int axis = 0; axis < 2; axis++) {
        print.low[axis] = nf_min(map->at[0][axis], nf_min(map->at[1][axis], map->at[2][axis]));
        print.high[axis] = nf_max(map->at[0][axis], nf_max(map->at[1][axis], map->at[2][axis]));
        nf_point step = {{0}};
        for (int k = 0; k < 3 && map->area != 0; k++)
            step.at[k] = slope(map, a.at[k], b.at[k], c.at[k], axis);
        print.texel[axis] = nf_length(step);
    }
    return print;
}

static double texels_in(const footprint *print)
{
    return (print->high[0] - print->low[0] + 1) * (print->high[1] - print->low[1] + 1);
}

/// Measures the islands, and decides whether there is too much to trace texel by texel.
static void measure_islands(planner *self)
{
    const nf_deck *deck = self->deck;
    double length = 0, largest = 0;
    for (size_t i = 0; i < deck->count; i++) {
        const nf_card *card = &deck->cards[i];
        mapping map = map_card(deck, card);
        footprint print = measure_card(deck, card, &map), *island = &self->islands[card->island];
        if (card->island == i)
            *island = print;
        for (int axis = 0; axis < 2; axis++) {
            island->low[axis] = nf_min(island->low[axis], print.low[axis]);
            island->high[axis] = nf_max(island->high[axis], print.high[axis]);
            island->texel[axis] = nf_max(island->texel[axis], print.texel[axis]);
        }
        length += fabs(map.area) / 2 * deck->busyness[card->material];
        length += fades(&map) ? texels_in(&print) / TEXELS_PER_LENGTH : 0;
        largest = nf_max(largest, texels_in(island));
    }
    self->may_pool = !deck->options.exact && (length > LONGEST_EXACT || largest > LARGEST_EXACT);
}

/// Rounds up to a number of three significant bits, so that cards of about one size share a window.
static double round_up(double count)
{
    int exponent;
    double fraction = frexp(ceil(count), &exponent);
    return ldexp(ceil(8 * fraction) / 8, exponent);
}

/// The texels whose centres are in the footprint. Sets `origin` to the first, which the window
/// moves by whole periods.
static void frame_window(const planner *self, const footprint *print, bool whole_tiles,
                         nf_window *window, double origin[2])
{
    const nf_cutout_material *material = &self->deck->paint->materials[window->material];
    double detail = DETAIL * self->deck->options.voxel;
    for (int axis = 0; axis < 2; axis++) {
        double tile = material->size[axis];
        double low = ceil(print->low[axis] - 0.5), high = floor(print->high[axis] + 0.5);
        if (high <= low) {
            low = floor((print->low[axis] + print->high[axis]) / 2);
            high = low + 1;
        }
        if (whole_tiles) {
            low = floor(low / tile) * tile;
            high = ceil(high / tile) * tile;
        }
        origin[axis] = low;
        double period = material->wrap[axis] == NF_WRAP_MIRROR ? 2 * tile : tile;
        bool repeats = material->wrap[axis] != NF_WRAP_CLAMP;
        window->low[axis] = (int32_t)(repeats ? low - floor(low / period) * period : low);
        window->size[axis] = window->cells[axis] = (int32_t)(high - low);
        if (self->may_pool && print->texel[axis] > 0 && print->texel[axis] < detail)
            window->cells[axis] =
                (int32_t)nf_min(high - low, round_up((high - low) * print->texel[axis] / detail));
    }
    bool pooled = nf_window_is_pooled(window);
    double cell = nf_max(print->texel[0] * window->size[0] / window->cells[0],
                         print->texel[1] * window->size[1] / window->cells[1]);
    window->slack = (int32_t)(NF_CELL_UNITS * (pooled ? POOLED_SLACK : EXACT_SLACK));
    while (window->slack > 2 && window->slack * cell > detail * NF_CELL_UNITS)
        window->slack /= 2;
    self->deck->coarse |= pooled;
}

static nf_window choose_window(const planner *self, const nf_card *card, const mapping *map,
                               double origin[2])
{
    const nf_cutout_material *material = map->material;
    nf_window window = {.material = card->material};
    if (!fades(map)) {
        double area = nf_max((double)material->size[0] * material->size[1], SMALL_TEXTURE);
        frame_window(self, &self->islands[card->island],
                     self->traced[card->material] > MOST_RETRACING * area, &window, origin);
        // Halfway between two bytes, so that cards of much the same alpha share a window.
        window.level = (float)(ceil(255 * material->cutoff / map->alphas[0]) - 0.5);
        window.gain[0] = 1;
        return window;
    }
    footprint print = measure_card(self->deck, card, map);
    for (int axis = 0; axis < 2; axis++) {
        const footprint *island = &self->islands[card->island];
        print.low[axis] = nf_max(print.low[axis] - 1, island->low[axis]);
        print.high[axis] = nf_min(print.high[axis] + 1, island->high[axis]);
    }
    frame_window(self, &print, false, &window, origin);
    window.level = (float)(255 * material->cutoff);
    double gain = map->alphas[0];
    for (int axis = 0; axis < 2; axis++) {
        double step = slope(map, map->alphas[0], map->alphas[1], map->alphas[2], axis);
        window.gain[1 + axis] = (float)step;
        gain += step * (origin[axis] + 0.5 - map->at[0][axis]);
    }
    window.gain[0] = (float)gain;
    return window;
}

static bool trace_window(planner *self, const nf_window *window)
{
    nf_arena *store = self->deck->store;
    if (window->cells[0] > NF_MAX_WINDOW_SIDE || window->cells[1] > NF_MAX_WINDOW_SIDE ||
        (int64_t)window->cells[0] * window->cells[1] > NF_MAX_WINDOW_CELLS)
        return NF_FAIL(store->error, NF_ERROR_LIMIT,
                       "a cut-out texture is tiled over %d x %d texels, too many to trace; "
                       "do not ask for exact cut-outs, or turn them off",
                       (int)window->size[0], (int)window->size[1]);
    self->traced[window->material] += (double)window->size[0] * window->size[1];
    nf_raw_loops loops;
    nf_alpha_outline outline;
    if (!nf_host_continues(&self->deck->options.host, store->error) ||
        !nf_window_trace(window, &self->deck->paint->materials[window->material], &loops,
                         self->scratch) ||
        !nf_loops_simplify(&loops, window, &outline, store, self->scratch))
        return false;
    NF_PUSH(&self->outlines, &outline);
    return !self->outlines.failed;
}

static void give_pattern(nf_deck *deck, nf_card *card, const nf_pattern *pattern)
{
    card->pattern = pattern->piece_count ? (uint32_t)deck->patterns.count
                    : pattern->kept > 0  ? EVERYTHING
                                         : NOTHING;
    if (pattern->piece_count)
        NF_PUSH(&deck->patterns, pattern);
}

/// Sets `number`, which for a new key is the count of keys before it.
static bool number_key(key_table *table, const void *key, uint32_t *number)
{
    nf_list *keys = &table->keys;
    size_t size = keys->item_size;
    uint32_t hash = (uint32_t)nf_xxh64(key, size, 0), tried = 0;
    for (int32_t place; (place = nf_table_next(&table->places, hash, &tried));) {
        *number = (uint32_t)place - 1;
        if (memcmp((const char *)keys->items + *number * size, key, size) == 0)
            return true;
    }
    *number = (uint32_t)keys->count;
    nf_list_push(keys, key, size);
    nf_allocator room = nf_arena_allocator(keys->arena);
    return !keys->failed &&
           nf_table_add(&table->places, hash, (int32_t)keys->count, &room, keys->arena->error);
}

static bool cut_card(planner *self, nf_card *card, const mapping *map)
{
    nf_deck *deck = self->deck;
    double origin[2];
    nf_window window = choose_window(self, card, map, origin);
    uint32_t number;
    if (!number_key(&self->windows, &window, &number) ||
        (number == self->outlines.count && !trace_window(self, &window)))
        return false;

    pattern_key key = {.window = number};
    for (int corner = 0; corner < 3; corner++)
        for (int axis = 0; axis < 2; axis++)
            key.corners[corner][axis] = (map->at[corner][axis] - origin[axis]) * NF_CELL_UNITS *
                                        window.cells[axis] / window.size[axis];
    const nf_alpha_outline *outline = (const nf_alpha_outline *)self->outlines.items + number;
    if (!number_key(&self->shapes, &key, &number))
        return false;
    if (number < self->shape_places.count) {
        card->pattern = ((const uint32_t *)self->shape_places.items)[number];
        return true;
    }
    nf_pattern pattern;
    if (!nf_pattern_cut(outline, (const double(*)[2])key.corners, &pattern, deck->store,
                        self->scratch))
        return false;
    give_pattern(deck, card, &pattern);
    NF_PUSH(&self->shape_places, &card->pattern);
    if (self->shape_places.count == MOST_SHAPES) {
        self->shape_places.count = self->shapes.keys.count = 0;
        nf_table *places = &self->shapes.places;
        memset(places->entries, 0, places->capacity * sizeof *places->entries);
        places->count = 0;
    }
    return !self->shape_places.failed;
}

/// For a card on which the texture has no room to vary.
static bool slice_card(nf_deck *deck, nf_card *card, const mapping *map)
{
    const nf_cutout_material *material = map->material;
    double values[3];
    for (int corner = 0; corner < 3; corner++) {
        double alpha = map->alphas[corner];
        if (material->alpha) {
            size_t x = (size_t)nf_wrap_texel(material, 0, (int64_t)floor(map->at[corner][0]));
            size_t y = (size_t)nf_wrap_texel(material, 1, (int64_t)floor(map->at[corner][1]));
            alpha *= material->alpha[y * (size_t)material->size[0] + x] / 255.0;
        }
        values[corner] = alpha - material->cutoff;
    }
    nf_pattern pattern;
    if (!nf_pattern_slice(values, &pattern, deck->store))
        return false;
    give_pattern(deck, card, &pattern);
    return true;
}

/// An island that covers texels but no space has nothing to cut, however often it is tiled.
static bool is_collapsed(const footprint *island, const mapping *map)
{
    return map->area != 0 && (island->texel[0] == 0 || island->texel[1] == 0);
}

bool nf_deck_trace(nf_deck *deck, nf_arena *scratch)
{
    size_t materials = deck->paint->material_count;
    planner self = {.deck = deck,
                    .islands = nf_arena_take(scratch, deck->count, sizeof(footprint)),
                    .traced = nf_arena_zeros(scratch, materials, sizeof(double)),
                    .windows = {.keys = NF_LIST(nf_window, deck->store)},
                    .shapes = {.keys = NF_LIST(pattern_key, deck->store)},
                    .outlines = NF_LIST(nf_alpha_outline, deck->store),
                    .shape_places = NF_LIST(uint32_t, deck->store),
                    .scratch = scratch};
    if (!self.islands || !self.traced)
        return false;
    measure_islands(&self);
    deck->patterns = NF_LIST(nf_pattern, deck->store);
    NF_PUSH(&deck->patterns, &(nf_pattern){.kept = 0});
    NF_PUSH(&deck->patterns, &(nf_pattern){.kept = 1, .hairline = true});
    nf_arena_mark mark = scratch->top;
    for (size_t i = 0; i < deck->count; i++) {
        nf_card *card = &deck->cards[i];
        mapping map = map_card(deck, card);
        if (is_collapsed(&self.islands[card->island], &map)) {
            card->pattern = EVERYTHING;
            continue;
        }
        bool is_linear =
            !map.material->alpha || map.material->cutoff > 1 || (fades(&map) && fabs(map.area) < 1);
        if (!(is_linear ? slice_card(deck, card, &map) : cut_card(&self, card, &map)) ||
            (i % CARDS_PER_POLL == 0 && !nf_host_continues(&deck->options.host, scratch->error)))
            return false;
        scratch->top = mark;
    }
    return !deck->patterns.failed;
}
