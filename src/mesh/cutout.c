// Cut-outs: each card replaced by its pattern's pieces.
#include "base/error.h"
#include "base/vector.h"
#include "mesh/cutout_cards.h"

/// A part that loses less of its area than this may still be a solid with small openings.
#define SHEET_LOSS 0.02

struct nf_cutout {
    nf_arena store; ///< Holds this struct too.
    nf_point *vertices;
    uint32_t *indices;
    bool *sheets;
    size_t vertex_count, count;
    nf_cutout_info info;
};

typedef struct part {
    double area, lost;
    /// A part that would lose only hairlines stays whole. Those come of a solid whose texture
    /// islands lie on a clear background.
    bool is_cut;
} part;

static const nf_pattern *pattern_of(const nf_deck *deck, const nf_card *card)
{
    return (const nf_pattern *)deck->patterns.items + card->pattern;
}

static double card_area(const nf_deck *deck, const nf_card *card)
{
    nf_corners triangle;
    for (int corner = 0; corner < 3; corner++)
        triangle.at[corner] = nf_points_get(deck->input.vertices, card->vertices[corner]);
    return nf_area(&triangle);
}

/// Each part is under its first card.
static void weigh_parts(const nf_deck *deck, part *parts)
{
    for (size_t i = 0; i < deck->count; i++) {
        const nf_card *card = &deck->cards[i];
        double area = card_area(deck, card);
        parts[i] = (part){0};
        parts[card->part].area += area;
        parts[card->part].lost += area * (1 - pattern_of(deck, card)->kept);
        parts[card->part].is_cut |= !pattern_of(deck, card)->hairline;
    }
}

static bool stays_whole(const nf_deck *deck, const part *parts, const nf_card *card)
{
    const nf_pattern *pattern = pattern_of(deck, card);
    return !parts[card->part].is_cut || (pattern->piece_count == 0 && pattern->kept == 1);
}

static bool make_room(nf_cutout *made, const nf_deck *deck, const part *parts, nf_arena *store)
{
    size_t vertices = deck->input.vertices.count;
    for (size_t i = 0; i < deck->count; i++) {
        const nf_pattern *pattern = pattern_of(deck, &deck->cards[i]);
        if (stays_whole(deck, parts, &deck->cards[i]))
            continue;
        *(pattern->piece_count ? &made->info.cut : &made->info.removed) += 1;
        made->info.pieces += pattern->piece_count;
        vertices += pattern->point_count;
    }
    size_t count = deck->input.count - made->info.cut - made->info.removed + made->info.pieces;
    if (count > NF_MAX_TRIANGLES || vertices > UINT32_MAX)
        return NF_FAIL(store->error, NF_ERROR_LIMIT,
                       "its cut-outs come to %zu triangles, past the limit of %d; "
                       "do not ask for exact cut-outs, or turn them off",
                       count, NF_MAX_TRIANGLES);
    made->vertices = nf_arena_take(store, vertices, sizeof *made->vertices);
    made->indices = nf_arena_take(store, 3 * count, sizeof *made->indices);
    made->sheets = nf_arena_take(store, count, sizeof *made->sheets);
    return made->vertices && made->indices && made->sheets;
}

static void add_pieces(nf_cutout *made, const nf_card *card, const nf_pattern *pattern)
{
    uint32_t first = (uint32_t)made->vertex_count;
    for (size_t i = 0; i < pattern->point_count; i++) {
        nf_blend blend = pattern->points[i];
        const double *a = made->vertices[card->vertices[blend.order[0]]].at;
        const double *b = made->vertices[card->vertices[blend.order[1]]].at;
        const double *c = made->vertices[card->vertices[blend.order[2]]].at;
        double *point = made->vertices[made->vertex_count++].at;
        for (int axis = 0; axis < 3; axis++)
            point[axis] = a[axis] + blend.shares[0] * (b[axis] - a[axis]) +
                          blend.shares[1] * (c[axis] - a[axis]);
    }
    for (size_t i = 0; i < pattern->piece_count; i++, made->count++) {
        for (int k = 0; k < 3; k++) {
            uint32_t corner = pattern->pieces[i][k];
            made->indices[3 * made->count + (size_t)k] =
                corner < 3 ? card->vertices[corner] : first + corner - 3;
        }
    }
}

static void assemble(nf_cutout *made, const nf_deck *deck, const part *parts)
{
    for (; made->vertex_count < deck->input.vertices.count; made->vertex_count++)
        made->vertices[made->vertex_count] =
            nf_points_get(deck->input.vertices, made->vertex_count);
    for (size_t triangle = 0, next = 0; triangle < deck->input.count; triangle++) {
        bool is_card = next < deck->count && deck->cards[next].triangle == triangle;
        const nf_card *card = is_card ? &deck->cards[next++] : NULL;
        size_t first = made->count;
        if (card && !stays_whole(deck, parts, card)) {
            add_pieces(made, card, pattern_of(deck, card));
        } else {
            for (int k = 0; k < 3; k++)
                made->indices[3 * first + (size_t)k] =
                    (uint32_t)nf_triangles_index(deck->input, triangle, k);
            made->count++;
        }
        const part *whole = card ? &parts[card->part] : NULL;
        bool is_sheet = (deck->input.sheets && deck->input.sheets[triangle]) ||
                        (whole && whole->is_cut && whole->lost >= SHEET_LOSS * whole->area);
        made->info.sheets += is_sheet ? made->count - first : 0;
        memset(made->sheets + first, is_sheet, made->count - first);
    }
}

static bool cut(nf_cutout *made, nf_deck *deck, nf_arena *store, nf_arena *scratch)
{
    if (!nf_deck_gather(deck, scratch) || !nf_deck_trace(deck, scratch))
        return false;
    part *parts = nf_arena_take(scratch, deck->count, sizeof *parts);
    if (!parts)
        return false;
    weigh_parts(deck, parts);
    *made = (nf_cutout){.info.coarse = deck->coarse};
    if (!make_room(made, deck, parts, store))
        return false;
    assemble(made, deck, parts);
    return true;
}

static bool check_arguments(const nf_deck *deck, nf_error *error)
{
    if (!deck->paint || !deck->paint->materials || !deck->input.vertices.coordinates)
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "the vertices and materials must not be NULL");
    if (!(deck->options.voxel >= 0))
        return NF_FAIL(error, NF_ERROR_ARGUMENT, "the voxel is %g; it must be 0 or more",
                       deck->options.voxel);
    return deck->input.count <= NF_MAX_TRIANGLES ||
           NF_FAIL(error, NF_ERROR_LIMIT, "there are %zu triangles, past the limit of %d",
                   deck->input.count, NF_MAX_TRIANGLES);
}

nf_cutout *nf_cutout_create(nf_triangles triangles, const nf_cutout_paint *paint,
                            const nf_cutout_options *options, nf_error *error)
{
    nf_deck deck = {.input = triangles, .paint = paint};
    if (options)
        deck.options = *options;
    if (!check_arguments(&deck, error))
        return NULL;
    nf_arena store = {.allocator = deck.options.host.allocator, .error = error};
    nf_arena working = store, scratch = store;
    deck.store = &working;
    nf_cutout *made = nf_arena_take(&store, 1, sizeof *made);
    bool done = made && cut(made, &deck, &store, &scratch);
    nf_arena_clear(&working);
    nf_arena_clear(&scratch);
    if (!done) {
        nf_arena_clear(&store);
        return NULL;
    }
    made->store = store;
    made->store.error = NULL;
    return made;
}

void nf_cutout_free(nf_cutout *cutout)
{
    if (!cutout)
        return;
    nf_arena store = cutout->store;
    nf_arena_clear(&store);
}

nf_triangles nf_cutout_triangles(const nf_cutout *cutout)
{
    return (nf_triangles){.vertices = {cutout->vertices, cutout->vertex_count, NF_DOUBLE},
                          .indices = cutout->indices,
                          .count = cutout->count,
                          .sheets = cutout->sheets};
}

nf_cutout_info nf_cutout_describe(const nf_cutout *cutout)
{
    return cutout->info;
}
